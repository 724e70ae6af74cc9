//! What follows from the skins that an instance wears.

use marionet_core::sort;

use super::SlotPose;
use super::schedule::Schedule;
use crate::rig::{
    AttachmentId, AttachmentKind, BoneId, ConstraintId, ConstraintKind, FromIndex, PlaceholderId, Rig,
    SkinId, SlotId,
};

/// The attachments on offer, the active bones and constraints, and the order in which they are
/// posed. It changes only with the skins, and instances without any share the rig's.
#[derive(Debug)]
pub(crate) struct Plan {
    /// Later ones win.
    pub(crate) skins: Box<[SkinId]>,
    /// By placeholder, falling back on the default skin.
    offered: Box<[Option<AttachmentId>]>,
    active: Active,
    pub(crate) schedule: Schedule,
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

impl Plan {
    /// `slots` says what is shown now; it is empty for a new instance.
    pub(crate) fn new(rig: &Rig, skins: &[SkinId], slots: &[SlotPose]) -> Self {
        let offered = rig.offered_by(&[rig.default_skin.as_slice(), skins].concat());
        let is_path = |id: AttachmentId| matches!(rig.attachments[id.index()].kind, AttachmentKind::Path(_));
        let paths = (offered.iter().enumerate())
            .filter_map(|(index, id)| Some((PlaceholderId::new(index), id.filter(|&id| is_path(id))?)))
            .collect();
        let active = Active::new(rig, skins);
        let running = || rig.constraints.iter().zip(&active.constraints).filter(|(_, active)| **active);
        Self {
            skins: skins.into(),
            offered: offered.into(),
            schedule: Schedule::new(rig, &active, &possible_paths(rig, skins, slots)),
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
fn possible_paths(rig: &Rig, worn: &[SkinId], slots: &[SlotPose]) -> Vec<(SlotId, AttachmentId)> {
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
    let shown =
        slots.iter().enumerate().filter_map(|(index, slot)| Some((SlotId::new(index), slot.attachment?)));
    let mut paths: Vec<_> = in_skins
        .chain(shown)
        .filter(|(_, id)| matches!(rig.attachments[id.index()].kind, AttachmentKind::Path(_)))
        .collect();
    sort::all(&mut paths);
    paths
}
