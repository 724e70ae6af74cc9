//! What the evaluator works out from a rig once, at load.

use std::sync::{Arc, OnceLock};

use super::{
    Animation, AnimationData, AnimationId, AttachmentId, BoneId, ConstraintKind, FromIndex, Local, Rest, Rig,
    SkinId,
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
}
