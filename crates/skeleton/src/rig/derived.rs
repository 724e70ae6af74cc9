//! What the evaluator works out from a rig once, at load.

use std::sync::{Arc, OnceLock};

use marionet_core::{Limits, Result};

use super::{
    Animation, AnimationData, AnimationId, AttachmentId, AttachmentKind, BoneId, ConstraintKind, FromIndex,
    Local, Rest, Rig, SkinId, SlotId, Vertices,
};
use crate::pose::{Plan, Settings};

#[derive(Clone, Debug, Default)]
pub(crate) struct Derived {
    /// The setup pose, in the form that instances hold.
    pub(crate) locals: Vec<Local>,
    pub(crate) settings: Vec<Settings>,
    pub(crate) rests: Vec<Rest>,
    pub(crate) tree: Tree,
    /// For each constraint, how many physics constraints come before it.
    pub(crate) physics_index: Vec<u32>,
    pub(crate) physics_count: usize,
    /// What a track plays while it fades out.
    empty_animation: Animation,
    plain_plan: OnceLock<Arc<Plan>>,
    slots_by_name: OnceLock<Box<[SlotId]>>,
}

/// The bone hierarchy as links, so that walking it takes neither recursion nor memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tree(Vec<Relatives>);

#[derive(Clone, Copy, Debug)]
struct Relatives {
    parent: u32,
    first_child: u32,
    next_sibling: u32,
}

const NOBODY: u32 = u32::MAX;

impl Derived {
    pub(super) fn new(rig: &Rig) -> Self {
        let mut physics_count = 0;
        let physics_index = rig.constraints.iter().map(|data| {
            let index = physics_count as u32;
            physics_count += usize::from(matches!(data.kind, ConstraintKind::Physics(_)));
            index
        });
        Self {
            locals: rig.bones.iter().map(|bone| bone.setup).collect(),
            settings: rig.constraints.iter().map(|data| Settings::setup(&data.kind)).collect(),
            rests: rig.bones.iter().map(|bone| Rest::new(&bone.setup)).collect(),
            tree: Tree::new(rig),
            physics_index: physics_index.collect(),
            physics_count,
            empty_animation: Animation::new(AnimationData::empty("<empty>"), &rig.switches),
            plain_plan: OnceLock::new(),
            slots_by_name: OnceLock::new(),
        }
    }
}

impl Tree {
    fn new(rig: &Rig) -> Self {
        let alone = Relatives { parent: NOBODY, first_child: NOBODY, next_sibling: NOBODY };
        let mut bones = vec![alone; rig.bones.len()];
        for (index, data) in rig.bones.iter().enumerate().rev() {
            if let Some(parent) = data.parent {
                bones[index].parent = parent.index() as u32;
                bones[index].next_sibling =
                    std::mem::replace(&mut bones[parent.index()].first_child, index as u32);
            }
        }
        Self(bones)
    }

    /// The parent's index, or one that is out of range.
    #[inline]
    pub(crate) fn parent(&self, bone: BoneId) -> u32 {
        self.0[bone.index()].parent
    }

    /// Visits each child of `top`, and goes on below those for which `visit` returns true.
    #[inline]
    pub(crate) fn walk_below(&self, top: BoneId, mut visit: impl FnMut(BoneId) -> bool) {
        let mut at = self.0[top.index()].first_child;
        while let Some(mut relatives) = self.0.get(at as usize) {
            if visit(BoneId::new(at as usize)) && relatives.first_child != NOBODY {
                at = relatives.first_child;
                continue;
            }
            while relatives.next_sibling == NOBODY && relatives.parent != top.index() as u32 {
                relatives = &self.0[relatives.parent as usize];
            }
            at = relatives.next_sibling;
        }
    }
}

impl Rig {
    /// The first slot called `name`, found without looking at them all.
    pub(crate) fn search_slots(&self, name: &str) -> Option<SlotId> {
        let name_of = |slot: &SlotId| &*self.slots[slot.index()].name;
        let sorted = self.derived.slots_by_name.get_or_init(|| {
            let mut slots: Box<[SlotId]> = (0..self.slots.len()).map(SlotId::new).collect();
            slots.sort_unstable_by_key(|slot| (name_of(slot), *slot));
            slots
        });
        sorted
            .get(sorted.partition_point(|slot| name_of(slot) < name))
            .copied()
            .filter(|slot| name_of(slot) == name)
    }

    #[inline]
    pub(crate) fn animation_or_empty(&self, id: Option<AnimationId>) -> &Animation {
        id.and_then(|id| self.animations.get(id.index())).unwrap_or(&self.derived.empty_animation)
    }

    /// What some skins offer under each placeholder. Later skins win.
    pub(crate) fn offered_by(&self, skins: &[SkinId]) -> Vec<Option<AttachmentId>> {
        let mut offered = vec![None; self.placeholders.len()];
        for &(placeholder, attachment) in skins.iter().flat_map(|skin| &self.skins[skin.index()].entries) {
            offered[placeholder.index()] = Some(attachment);
        }
        offered
    }

    /// The plan of every instance that wears no skin.
    pub(crate) fn plain_plan(&self) -> &Arc<Plan> {
        self.derived.plain_plan.get_or_init(|| Arc::new(Plan::new(self, &[], &[])))
    }

    /// Refuses a rig whose parts multiply into too much work for one frame, however small its file.
    pub(crate) fn check_work(&self, limits: &Limits) -> Result<()> {
        let mut largest = vec![0; self.slots.len()];
        for &(placeholder, attachment) in self.skins.iter().flat_map(|skin| &skin.entries) {
            let attachment = &self.attachments[attachment.index()];
            let triangles = match &attachment.kind {
                AttachmentKind::Mesh { mesh, .. } => mesh.triangles.len() / 3,
                _ => 0,
            };
            let vertices = attachment.vertices().map_or(4, |vertices: &Vertices| vertices.deform_len() * 2);
            let slot = self.placeholders[placeholder.index()].slot;
            largest[slot.index()] = vertices.max(triangles).max(largest[slot.index()]);
        }
        limits.check_count(
            "vertices in one pose",
            largest.iter().fold(0, |sum, &count| count.saturating_add(sum)),
        )?;
        limits.check_count("steps to work out one pose", self.constraint_work(&largest))
    }

    /// An upper bound on the bones, vertices and timelines that constraints visit in one pass.
    fn constraint_work(&self, slot_vertices: &[usize]) -> usize {
        let mut family = vec![1usize; self.bones.len()];
        for (index, data) in self.bones.iter().enumerate().rev() {
            if let Some(parent) = data.parent {
                family[parent.index()] += family[index];
            }
        }
        let below = |bones: &mut dyn Iterator<Item = BoneId>| {
            bones.fold(0usize, |sum, bone| sum.saturating_add(family[bone.index()]))
        };
        let work = self.constraints.iter().map(|data| match &data.kind {
            ConstraintKind::Ik(ik) => family[ik.bone.index()],
            ConstraintKind::Physics(physics) => family[physics.bone.index()],
            ConstraintKind::Transform(transform) => below(&mut transform.bones.iter().copied()),
            ConstraintKind::Mapped(mapped) => below(&mut mapped.bones.iter().copied())
                .saturating_add(mapped.bones.len().saturating_mul(mapped.mappings.len())),
            ConstraintKind::Path(path) => {
                below(&mut path.bones.iter().copied()).saturating_add(slot_vertices[path.slot.index()])
            }
            ConstraintKind::Slider(slider) => {
                self.bones.len() + self.animations[slider.animation.index()].timelines.len()
            }
        });
        work.fold(0, usize::saturating_add)
    }
}
