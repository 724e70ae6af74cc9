//! What follows from the skins that a character wears.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use super::Schedule;
use crate::rig::{
    AttachmentId, AttachmentKind, BoneId, ConstraintId, ConstraintKind, FromIndex, PlaceholderId, Rig,
    SkinId, SlotId,
};

/// The attachments on offer, the active bones and constraints, and the order in which they are posed.
#[derive(Debug)]
pub(crate) struct Plan {
    /// Later ones win.
    pub(crate) skins: Box<[SkinId]>,
    /// The paths that slots showed when it was made, which these skins may not offer.
    kept_paths: Vec<(SlotId, AttachmentId)>,
    /// By placeholder, falling back on the default skin.
    offered: Box<[Option<AttachmentId>]>,
    active: Active,
    /// Most skins change only pictures, and their plans have one schedule between them.
    pub(crate) schedule: Arc<Schedule>,
    /// The path attachments on offer, which are the only ones that can move a bone.
    paths: Box<[(PlaceholderId, AttachmentId)]>,
    /// Whether an active slider can edit slots while bones are being posed.
    pub(crate) has_sliders: bool,
    pub(crate) has_physics: bool,
}

#[derive(Debug, PartialEq)]
pub(super) struct Active {
    pub(super) bones: Box<[bool]>,
    pub(super) constraints: Box<[bool]>,
    slots: Box<[bool]>,
}

/// A rig's latest plans, for characters that are dressed alike to share.
#[derive(Debug, Default)]
pub(crate) struct RecentPlans(Mutex<VecDeque<Arc<Plan>>>);

const MOST_RECENT_PLANS: usize = 32;

impl Clone for RecentPlans {
    /// A rig is copied to be given more skins, which its plans would not know.
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Rig {
    /// The plan for some skins. `shown` is what each slot goes on showing, and may stop short.
    pub(crate) fn plan(
        &self,
        skins: &[SkinId],
        shown: impl IntoIterator<Item = Option<AttachmentId>>,
    ) -> Arc<Plan> {
        let kept_paths: Vec<_> = (shown.into_iter().enumerate())
            .filter_map(|(slot, id)| Some((SlotId::new(slot), id.filter(|&id| self.is_path(id))?)))
            .collect();
        let mut recent = self.recent_plans.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(plan) = recent.iter().find(|plan| *plan.skins == *skins && plan.kept_paths == kept_paths)
        {
            return Arc::clone(plan);
        }
        let mut plan = Plan::new(self, skins, kept_paths);
        if let Some(twin) = recent.iter().find(|twin| twin.schedule == plan.schedule) {
            plan.schedule = Arc::clone(&twin.schedule);
        }
        recent.truncate(MOST_RECENT_PLANS - 1);
        Arc::clone(recent.push_front_mut(Arc::new(plan)))
    }

    pub(crate) fn is_path(&self, id: AttachmentId) -> bool {
        matches!(self.attachments[id.index()].kind, AttachmentKind::Path(_))
    }
}

impl Plan {
    fn new(rig: &Rig, skins: &[SkinId], kept_paths: Vec<(SlotId, AttachmentId)>) -> Self {
        let offered = rig.offered_by(&[rig.default_skin.as_slice(), skins].concat());
        let paths = (offered.iter().enumerate())
            .filter_map(|(index, id)| Some((PlaceholderId::new(index), id.filter(|&id| rig.is_path(id))?)))
            .collect();
        let active = Active::new(rig, skins);
        let running = || rig.constraints.iter().zip(&active.constraints).filter(|(_, active)| **active);
        Self {
            skins: skins.into(),
            offered: offered.into(),
            schedule: Arc::new(Schedule::new(rig, &active, &possible_paths(rig, skins, &kept_paths))),
            kept_paths,
            paths,
            has_sliders: running().any(|(data, _)| matches!(data.kind, ConstraintKind::Slider(_))),
            has_physics: running().any(|(data, _)| matches!(data.kind, ConstraintKind::Physics(_))),
            active,
        }
    }

    #[inline]
    pub(crate) fn lookup(&self, placeholder: PlaceholderId) -> Option<AttachmentId> {
        self.offered.get(placeholder.index()).copied().flatten()
    }

    #[inline]
    pub(crate) fn has_bone(&self, bone: BoneId) -> bool {
        self.active.bones[bone.index()]
    }

    #[inline]
    pub(crate) fn has_slot(&self, slot: SlotId) -> bool {
        self.active.slots[slot.index()]
    }

    #[inline]
    pub(crate) fn active_bones(&self) -> &[bool] {
        &self.active.bones
    }

    #[inline]
    pub(crate) fn active_slots(&self) -> &[bool] {
        &self.active.slots
    }

    #[inline]
    pub(crate) fn has_constraint(&self, constraint: ConstraintId) -> bool {
        self.active.constraints[constraint.index()]
    }

    /// Whether the same animation puts the bones in the same places under both plans.
    pub(crate) fn poses_like(&self, other: &Self) -> bool {
        self.active == other.active && self.schedule == other.schedule && self.paths == other.paths
    }
}

impl Active {
    fn new(rig: &Rig, skins: &[SkinId]) -> Self {
        let mut bones: Box<[bool]> = rig.bones.iter().map(|bone| !bone.skin_required).collect();
        let mut constraints: Box<[bool]> = rig.constraints.iter().map(|data| !data.skin_required).collect();
        let mut listed = vec![false; bones.len()];
        for skin in skins.iter().map(|skin| &rig.skins[skin.index()]) {
            skin.bones.iter().for_each(|bone| listed[bone.index()] = true);
            skin.constraints.iter().for_each(|constraint| constraints[constraint.index()] = true);
        }
        for (index, data) in rig.bones.iter().enumerate().rev() {
            bones[index] |= listed[index];
            if let Some(parent) = data.parent {
                listed[parent.index()] |= listed[index];
            }
        }
        for (active, data) in constraints.iter_mut().zip(&rig.constraints) {
            let driver = match &data.kind {
                ConstraintKind::Ik(ik) => Some(ik.target),
                ConstraintKind::Transform(transform) => Some(transform.target),
                ConstraintKind::Mapped(mapped) => Some(mapped.source),
                ConstraintKind::Path(path) => Some(rig.slots[path.slot.index()].bone),
                ConstraintKind::Physics(physics) => Some(physics.bone),
                ConstraintKind::Slider(_) => None,
            };
            *active &= data.runs && driver.is_none_or(|bone| bones[bone.index()]);
        }
        let slots = rig.slots.iter().map(|slot| bones[slot.bone.index()]).collect();
        Self { bones, constraints, slots }
    }
}

/// The paths that path constraints must be ready for, sorted by slot.
fn possible_paths(
    rig: &Rig,
    worn: &[SkinId],
    kept: &[(SlotId, AttachmentId)],
) -> Vec<(SlotId, AttachmentId)> {
    if !rig.constraints.iter().any(|data| matches!(data.kind, ConstraintKind::Path(_))) {
        return Vec::new();
    }
    let counts = |skin: SkinId| {
        rig.switches.path_requires_all_skins || worn.contains(&skin) || rig.default_skin == Some(skin)
    };
    let in_skins = (rig.skins.iter().enumerate())
        .filter(|(index, _)| counts(SkinId::new(*index)))
        .flat_map(|(_, skin)| &skin.entries)
        .map(|&(placeholder, attachment)| (rig.placeholders[placeholder.index()].slot, attachment));
    let mut paths: Vec<_> = in_skins.filter(|&(_, id)| rig.is_path(id)).chain(kept.iter().copied()).collect();
    paths.sort_unstable();
    paths
}
