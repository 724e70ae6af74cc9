//! Copying frames off their old page exactly, with the texels that filtering reads round them.
//!
//! Polygon packing nests frames, so that their rectangles overlap. Such frames move together, as they lie.

use std::collections::BTreeMap;

use glam::{Affine2, IVec2, UVec2, Vec2};
use marionet_core::cut_out::cut_out;
use marionet_core::{Budget, Color, Image, Limits, Rect, Region, Result, Turn};

use super::{
    AtlasBuilder, MeshReach, PageAlpha, PageKind, Patch, Shape, carried, may_turn, size_of, whole_texels,
};
use crate::pack::{clear_color, largest_page};
use crate::{AtlasFile, AtlasFormat, AtlasPage};

const MOVING: &str = "moving its frames";

/// A page of an atlas that has been added.
#[derive(Debug)]
pub struct OldPage<'a> {
    /// That atlas.
    pub atlas: &'a AtlasFile,
    /// The page's place in it.
    pub place: usize,
    /// The numbers of the frames on it.
    pub frames: &'a [usize],
    /// Its pixels, with the alpha that the new page is to have.
    pub image: Image,
    /// Whether those are premultiplied.
    pub premultiplied: bool,
    /// Whether they were so in the file.
    pub was_premultiplied: bool,
    /// Whether a plist's `pixelFormat` applies to them.
    pub is_reducible: bool,
    /// Where meshes reach.
    pub reach: &'a MeshReach,
}

/// Frames that have one rectangle and one turn.
struct Stack {
    own: Rect,
    frames: Vec<usize>,
}

impl AtlasBuilder {
    /// Takes the pixels of the frames that can be moved as they are. Returns the numbers of the others, whose
    /// [redrawn](Self::redrawn) patches are to be added, or `None` if the page stays as it is.
    pub fn add_page(
        &mut self,
        old: &mut OldPage<'_>,
        limits: &Limits,
        budget: &Budget,
    ) -> Result<Option<Vec<usize>>> {
        let real = size_of(&old.image).as_vec2();
        let is_padded = old.atlas.is_padded(old.place, &old.image);
        for &number in old.frames {
            let page_size = &mut self.atlas.frames[number].region.page_size;
            *page_size = page_size.filter(|&stated| !is_padded && stated != real);
        }
        let kind = self.kind_of(old);
        if !old.premultiplied {
            clear_color::wipe(&mut old.image, kind.is_bled);
        }
        let is_resized = old.frames.iter().any(|&number| self.frame(number).region.page_size.is_some());
        let is_changed = self.plan.retrim || self.plan.scale != 1.0;
        let repeats = kind.page.sampling.repeat_x || kind.page.sampling.repeat_y;
        let group = self.group(kind);
        if self.is_for_spine() && !is_changed && (is_resized || repeats) {
            budget.charge("its pages", old.image.as_bytes().len() as u64)?;
            let frames =
                old.frames.iter().map(|&number| (number, self.frame(number).region.clone())).collect();
            let image = std::mem::take(&mut old.image);
            self.groups[group].patches.push(Patch { image, frames, shape: Shape::Page, may_turn: false });
            return Ok(None);
        } else if is_changed || is_resized {
            return Ok(Some(old.frames.to_vec()));
        }

        let stacks = self.stacks(old.frames);
        let _held = budget.reserve(MOVING, old.image.as_bytes().len() as u64)?;
        let (owners, clusters) = clusters(&stacks, size_of(&old.image), budget)?;
        let mut others = Vec::new();
        for cluster in clusters {
            let cluster: Vec<&Stack> = cluster.into_iter().map(|stack| &stacks[stack]).collect();
            match self.moved(&cluster, old, &owners, limits, budget)? {
                Some(patches) => self.groups[group].patches.extend(patches),
                None => others.extend(cluster.iter().flat_map(|stack| &stack.frames)),
            }
        }
        Ok(Some(others))
    }

    /// Adds patches that were redrawn from a page.
    pub fn add_patches(&mut self, old: &OldPage<'_>, patches: Vec<Patch>) {
        let group = self.group(self.kind_of(old));
        self.groups[group].patches.extend(patches);
    }

    /// What of the old page's description the new format has a use for.
    fn kind_of(&self, old: &OldPage<'_>) -> PageKind {
        let (stated, premultiplied) = (&old.atlas.pages[old.place], old.premultiplied);
        let mut page = AtlasPage { claims_premultiplied: premultiplied, ..AtlasPage::named("") };
        let is_same_format = old.atlas.format == self.plan.format;
        let stays_spine = is_same_format && self.is_for_spine();
        let must_not_be_stated =
            stays_spine && stated.premultiplied.is_none() && premultiplied == old.was_premultiplied;
        let old_scale = Some(stated.scale).filter(|&scale| is_same_format && scale > 0.0).unwrap_or(1.0);
        match self.plan.format {
            AtlasFormat::Spine => {
                (page.sampling, page.filters, page.memory_format) =
                    (stated.sampling, stated.filters, stated.memory_format);
                let is_stated = !must_not_be_stated && (premultiplied || stated.premultiplied.is_some());
                (page.premultiplied, page.claims_premultiplied) = (is_stated.then_some(premultiplied), false);
                // Only an atlas that has the key already is sure to be for a runtime that knows it.
                page.scale = if old_scale == 1.0 { 1.0 } else { old_scale * self.plan.scale };
            }
            AtlasFormat::Json => page.scale = old_scale * self.plan.scale,
            _ => page.pixel_format = stated.pixel_format.clone().filter(|_| old.is_reducible),
        }
        // Older GPUs make mipmaps only for such sizes.
        let is_power_of_two =
            stated.size.is_some_and(|size| size.x.is_power_of_two() && size.y.is_power_of_two());
        let power_of_two =
            is_power_of_two && page.filters.is_some_and(|[minify, _]| minify.starts_with("MipMap"));
        let alpha = PageAlpha { premultiplied, must_not_be_stated };
        PageKind { page, alpha, power_of_two, is_bled: stays_spine && !premultiplied }
    }

    fn stacks(&self, frames: &[usize]) -> Vec<Stack> {
        let mut stacks = BTreeMap::new();
        for &number in frames {
            let region = &self.frame(number).region;
            let mesh =
                region.mesh.as_ref().and_then(|mesh| Rect::around(mesh.page_positions().iter().copied()));
            let own = whole_texels(mesh.map_or(region.page_rect(), |mesh| mesh.union(region.page_rect())));
            let key = ([own.min, own.max].map(|corner| corner.as_ivec2().to_array()), region.turn as u8);
            stacks.entry(key).or_insert(Stack { own, frames: Vec::new() }).frames.push(number);
        }
        stacks.into_values().collect()
    }

    /// `None` if the frames cannot move as they lie.
    fn moved(
        &self,
        cluster: &[&Stack],
        old: &OldPage<'_>,
        owners: &[u32],
        limits: &Limits,
        budget: &Budget,
    ) -> Result<Option<Vec<Patch>>> {
        let layout = &self.plan.layout;
        let numbers: Vec<usize> = cluster.iter().flat_map(|stack| &stack.frames).copied().collect();
        let regions = || numbers.iter().map(|&number| &self.frame(number).region);
        let real = Rect { min: Vec2::ZERO, max: size_of(&old.image).as_vec2() };
        let zone = |stack: &Stack| {
            let reaches = stack.frames.iter().filter_map(|number| {
                let reach = old.reach.get(number)?.transformed(&self.frame(*number).region.picture_to_page());
                // Past its edges a page repeats its last texels. A mesh that goes far is not followed.
                let near = real.grown(stack.own.size().max_element());
                reach.touches(near).then(|| whole_texels(reach.intersection(near)))
            });
            reaches.fold(stack.own, Rect::union).grown(1.0)
        };
        let zones: Vec<Rect> = cluster.iter().map(|stack| zone(stack)).collect();
        let whole = zones.iter().copied().fold(zones[0], Rect::union);
        let size = whole.size().as_uvec2();

        let is_on_texels =
            |region: &Region| region.origin.fract() == Vec2::ZERO && region.size.fract() == Vec2::ZERO;
        let is_rigid = cluster.len() > 1 || !regions().all(is_on_texels);
        let stays_spine = self.is_for_spine() && old.atlas.format == AtlasFormat::Spine;
        let is_allowed = |turn| turn == Turn::None || (layout.rotate && (turn == layout.turn || stays_spine));
        let may_stay_together = (self.plan.block, layout.extrude) == (UVec2::ONE, 0)
            && (layout.share_duplicates || numbers.len() == cluster.len())
            && (size.saturating_add(UVec2::splat(2 * layout.border)) - 2).cmple(largest_page(layout)).all()
            && regions().all(|region| is_allowed(region.turn));
        if (is_rigid && !may_stay_together)
            || (self.is_for_spine() && regions().any(|region| region.mesh.is_some()))
        {
            return Ok(None);
        }

        limits.check_texture(size.x - 2, size.y - 2)?;
        let copies = if layout.share_duplicates || is_rigid { 1 } else { numbers.len() };
        budget.charge(MOVING, 4 * copies as u64 * u64::from(size.x) * u64::from(size.y))?;
        let mut image = Image::new(size.x, size.y);
        for (stack, zone) in cluster.iter().zip(zones) {
            budget.work(MOVING, zone.size().as_dvec2().element_product() as u64)?;
            // A skeleton must draw as it did, but a sprite is better off without its neighbour's edge.
            let owners = (!stays_spine).then_some(owners);
            copy_surroundings(&old.image, owners, stack.own, zone, &mut image, whole.min.as_ivec2());
        }
        cluster.iter().for_each(|stack| copy_own(&old.image, stack.own, &mut image, whole.min.as_ivec2()));

        let mut to_patch = Affine2::from_translation(-whole.min);
        let turn = if is_rigid { Turn::None } else { self.frame(numbers[0]).region.turn };
        if turn != Turn::None {
            let upright = if turn.is_quarter() { UVec2::new(size.y, size.x) } else { size }.as_vec2();
            let all = Region::new(0.0, 0.0, upright.x, upright.y).turned(turn);
            let mut with_rim = limits.clone();
            with_rim.texture_side = with_rim.texture_side.saturating_add(2);
            (image, to_patch) =
                (cut_out(&image, &all, &with_rim)?, all.picture_to_page().inverse() * to_patch);
        }
        let patch = |numbers: &[usize]| {
            let on_patch = numbers.iter().map(|&number| {
                let region = carried(&self.frame(number).region, to_patch)?;
                Ok((number, if is_rigid { region } else { region.turned(Turn::None) }))
            });
            let may_turn = !is_rigid && numbers.iter().all(|&number| may_turn(self.frame(number)));
            Ok(Patch {
                image: image.clone(),
                frames: on_patch.collect::<Result<_>>()?,
                shape: Shape::Moved,
                may_turn,
            })
        };
        numbers.chunks(numbers.len() / copies).map(patch).collect::<Result<_>>().map(Some)
    }
}

/// For each texel of the page, one more than the place of a stack that covers it; and the stacks that overlap.
fn clusters(stacks: &[Stack], page: UVec2, budget: &Budget) -> Result<(Vec<u32>, Vec<Vec<usize>>)> {
    let mut owners = vec![0; page.x as usize * page.y as usize];
    let mut parents: Vec<usize> = (0..stacks.len()).collect();
    for (at, stack) in stacks.iter().enumerate() {
        let [min, max] = [stack.own.min, stack.own.max].map(|corner| corner.as_uvec2().min(page));
        budget.work(MOVING, u64::from(max.x - min.x) * u64::from(max.y - min.y))?;
        for y in min.y..max.y {
            let mut last = 0;
            for owner in &mut owners[y as usize * page.x as usize..][min.x as usize..max.x as usize] {
                if *owner != 0 && *owner != last {
                    last = *owner;
                    let root = root(&mut parents, last as usize - 1);
                    parents[root] = at;
                }
                *owner = at as u32 + 1;
            }
        }
    }
    let mut clusters: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    (0..stacks.len()).for_each(|at| clusters.entry(root(&mut parents, at)).or_default().push(at));
    Ok((owners, clusters.into_values().collect()))
}

fn root(parents: &mut [usize], mut at: usize) -> usize {
    while parents[at] != at {
        parents[at] = parents[parents[at]];
        at = parents[at];
    }
    at
}

/// Copies the texels of `zone` that lie outside `own`, as a GPU reads them. With `owners`, the frame's own edge
/// stands in for those of other frames. `corner` is where the patch lies on the page.
fn copy_surroundings(
    page: &Image,
    owners: Option<&[u32]>,
    own: Rect,
    zone: Rect,
    patch: &mut Image,
    corner: IVec2,
) {
    let [own_min, own_max, min, max] = [own.min, own.max, zone.min, zone.max].map(|corner| corner.as_ivec2());
    let on_page = |texel: IVec2| {
        let texel = texel.clamp(IVec2::ZERO, size_of(page).as_ivec2() - 1);
        texel.y as usize * page.width() as usize + texel.x as usize
    };
    for y in min.y..max.y {
        let inside = if (own_min.y..own_max.y).contains(&y) { own_min.x..own_max.x } else { max.x..max.x };
        for x in (min.x..inside.start).chain(inside.end..max.x) {
            let texel = IVec2::new(x, y);
            let is_foreign = owners.is_some_and(|owners| owners[on_page(texel)] != 0);
            let from = on_page(if is_foreign { texel.clamp(own_min, own_max - 1) } else { texel });
            patch.row_mut((y - corner.y) as u32)[(x - corner.x) as usize] = page.pixels()[from];
        }
    }
}

/// What lies outside the page is clear, as in unpacking.
fn copy_own(page: &Image, own: Rect, patch: &mut Image, corner: IVec2) {
    let (min, max) = (own.min.as_ivec2(), own.max.as_ivec2());
    let [left, right] = [min.x, max.x].map(|x| x.clamp(0, page.width() as i32));
    for y in min.y..max.y {
        let row = &mut patch.row_mut((y - corner.y) as u32)
            [(min.x - corner.x) as usize..(max.x - corner.x) as usize];
        row.fill(Color::TRANSPARENT);
        if left < right && (0..page.height() as i32).contains(&y) {
            let from = &page.row(y as u32)[left as usize..right as usize];
            row[(left - min.x) as usize..][..from.len()].copy_from_slice(from);
        }
    }
}
