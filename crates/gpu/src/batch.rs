//! Merging a list's runs into as few draw calls as their states allow.

use std::ops::Range;

use marionet_core::{DrawList, Rect, Result, Sampling, Texture};

use crate::blending::Blending;
use crate::recipe::{self, MOST_SLOTS, Recipe};

/// One texture binding of a draw call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    pub(crate) texture: u64,
    pub(crate) sampling: Sampling,
    /// Whether this is the texture's separate alpha plane.
    pub(crate) alpha_plane: bool,
}

/// What all runs of a batch have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SharedState {
    pub(crate) blending: Blending,
    pub(crate) scissor: Option<Rect>,
    pub(crate) material: u32,
}

/// One draw call.
#[derive(Debug)]
pub(crate) struct Batch {
    pub(crate) state: SharedState,
    pub(crate) indices: Range<u32>,
    pub(crate) slots: Range<usize>,
    /// `None` if the runs differ in recipe.
    pub(crate) recipe: Option<Recipe>,
    runs: Range<usize>,
}

/// The draw calls for one list. Its memory is kept from frame to frame.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub(crate) batches: Vec<Batch>,
    pub(crate) slots: Vec<Slot>,
    /// One for each vertex, filled in for mixed batches. Empty if there is no such batch.
    pub(crate) vertex_recipes: Vec<Recipe>,
    slot_recipes: Vec<Recipe>,
    run_recipes: Vec<Recipe>,
}

impl Plan {
    /// `upload` makes a texture ready and gives the flags for sampling it. A material that is not
    /// `known` is drawn plain.
    pub(crate) fn make(
        &mut self,
        list: &DrawList,
        mut upload: impl FnMut(&Texture) -> Result<Recipe>,
        known: impl Fn(u32) -> bool,
    ) -> Result<()> {
        self.batches.clear();
        self.slots.clear();
        self.slot_recipes.clear();
        self.run_recipes.clear();
        let rule = list.alpha_rule();
        for run in list.runs() {
            let state = run.state();
            let (blending, output) = Blending::of(state.blend, rule);
            let material = if state.material != 0 && known(state.material) { state.material } else { 0 };
            let shared = SharedState { blending, scissor: state.scissor, material };
            let indices = run.indices().start as u32..run.indices().end as u32;
            if self.batches.last().is_none_or(|batch| batch.state != shared) {
                self.start_batch(shared, indices.start);
            }
            let sampling = match state.texture {
                None => recipe::UNTEXTURED,
                Some(texture) => match self.find_slot(texture) {
                    Some(found) => found,
                    None => self.add_slots(texture, upload(texture)?, shared, indices.start),
                },
            };
            self.add_run(indices, sampling | output);
        }
        self.spread_recipes(list);
        Ok(())
    }

    fn start_batch(&mut self, state: SharedState, first_index: u32) {
        let (slot, run) = (self.slots.len(), self.run_recipes.len());
        let indices = first_index..first_index;
        self.batches.push(Batch { state, indices, slots: slot..slot, recipe: None, runs: run..run });
    }

    fn first_open_slot(&self) -> usize {
        self.batches.last().map_or(0, |batch| batch.slots.start)
    }

    fn find_slot(&self, texture: &Texture) -> Option<Recipe> {
        let first = self.first_open_slot();
        let place = self.slots[first..].iter().position(|slot| slot.texture == texture.id())?;
        Some(self.slot_recipes[first + place])
    }

    /// Binds a texture in the open batch, or in a new one if that is full.
    fn add_slots(
        &mut self,
        texture: &Texture,
        flags: Recipe,
        state: SharedState,
        first_index: u32,
    ) -> Recipe {
        let planes: &[bool] = if flags & recipe::ALPHA_PLANE == 0 { &[false] } else { &[false, true] };
        if self.slots.len() - self.first_open_slot() + planes.len() > MOST_SLOTS {
            self.start_batch(state, first_index);
        }
        let recipe = flags | (self.slots.len() - self.first_open_slot()) as Recipe;
        for &alpha_plane in planes {
            self.slots.push(Slot { texture: texture.id(), sampling: texture.sampling(), alpha_plane });
            self.slot_recipes.push(recipe);
        }
        recipe
    }

    fn add_run(&mut self, indices: Range<u32>, recipe: Recipe) {
        let Some(batch) = self.batches.last_mut() else { return };
        batch.recipe = (batch.runs.is_empty() || batch.recipe == Some(recipe)).then_some(recipe);
        batch.indices.end = indices.end;
        batch.slots.end = self.slots.len();
        batch.runs.end += 1;
        self.run_recipes.push(recipe);
    }

    /// No two runs share a vertex, so each vertex has one recipe.
    fn spread_recipes(&mut self, list: &DrawList) {
        let mut mixed = self.batches.iter().filter(|batch| batch.recipe.is_none()).peekable();
        self.vertex_recipes.resize(if mixed.peek().is_some() { list.vertices().len() } else { 0 }, 0);
        for run in mixed.flat_map(|batch| batch.runs.clone()) {
            let recipe = self.run_recipes[run];
            for &index in &list.indices()[list.runs()[run].indices()] {
                self.vertex_recipes[index as usize] = recipe;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use marionet_core::{Blend, BlendFactor, DrawState, Image};

    use super::*;

    fn textures(count: usize) -> Vec<Texture> {
        (0..count).map(|_| Texture::from_image("t", Image::new(1, 1))).collect()
    }

    fn plan<'a>(states: impl IntoIterator<Item = DrawState<'a>>, flags: impl Fn(&Texture) -> Recipe) -> Plan {
        let mut list = DrawList::default();
        states.into_iter().for_each(|state| list.push_quad(state, Default::default()));
        let mut plan = Plan::default();
        plan.make(&list, |texture| Ok(flags(texture)), |tag| tag == 1).unwrap();
        plan
    }

    fn normal(texture: &Texture) -> DrawState<'_> {
        DrawState::new(Some(texture), Blend::PREMULTIPLIED)
    }

    fn quads_in_each_call(plan: &Plan) -> Vec<usize> {
        plan.batches.iter().map(|batch| batch.indices.len() / 6).collect()
    }

    #[test]
    fn one_texture_needs_no_recipes_in_vertices() {
        let page = textures(1);
        let plan = plan([normal(&page[0]); 3], |_| 0);
        assert_eq!((plan.batches[0].recipe, plan.vertex_recipes.len()), (Some(0), 0));
    }

    #[test]
    fn straight_premultiplied_and_untextured_runs_share_a_call() {
        let pages = textures(2);
        let straight = DrawState::new(Some(&pages[1]), Blend::STRAIGHT);
        let plain = DrawState::new(None, Blend::PREMULTIPLIED);
        let plan = plan([normal(&pages[0]), straight, plain, normal(&pages[0])], |_| 0);
        assert_eq!(quads_in_each_call(&plan), [4]);
        let recipes: Vec<_> = plan.vertex_recipes.iter().copied().step_by(4).collect();
        assert_eq!(recipes, [0, 1 | recipe::MULTIPLY_OUTPUT, recipe::UNTEXTURED, 0]);
    }

    #[test]
    fn straight_and_premultiplied_stay_apart_when_alpha_follows_colour() {
        let masked = Blend::new(BlendFactor::DstAlpha, BlendFactor::Zero);
        let states = [Blend::PREMULTIPLIED, Blend::STRAIGHT, masked].map(|blend| DrawState::new(None, blend));
        assert_eq!(quads_in_each_call(&plan(states, |_| 0)), [1, 1, 1]);
    }

    #[test]
    fn a_call_ends_when_its_slots_are_full_and_never_splits_a_pair_of_planes() {
        let pages = textures(20);
        assert_eq!(quads_in_each_call(&plan(pages.iter().map(normal), |_| 0)), [16, 4]);
        let paired = |texture: &Texture| if *texture == pages[15] { recipe::ALPHA_PLANE } else { 0 };
        assert_eq!(quads_in_each_call(&plan(pages.iter().map(normal), paired)), [15, 5]);
    }

    #[test]
    fn a_glow_does_not_split_a_call() {
        let plan =
            plan([Blend::PREMULTIPLIED, Blend::ADDITIVE].map(|blend| DrawState::new(None, blend)), |_| 0);
        assert_eq!(quads_in_each_call(&plan), [2]);
        assert_eq!(
            plan.vertex_recipes[4],
            recipe::UNTEXTURED | recipe::MULTIPLY_OUTPUT | recipe::CLEAR_ALPHA
        );
    }

    #[test]
    fn only_a_known_material_splits_a_call() {
        let states = [0, 7, 1].map(|material| {
            let mut state = DrawState::new(None, Blend::PREMULTIPLIED);
            state.material = material;
            state
        });
        assert_eq!(quads_in_each_call(&plan(states, |_| 0)), [2, 1]);
    }
}
