//! The values that animations and the game write: bones, slots, draw order and constraint settings.

mod plan;
mod schedule;

use std::num::Wrapping;

use glam::{Vec3, Vec4};

pub(crate) use plan::Plan;
pub(crate) use schedule::{Link, Step};

use crate::rig::{AttachmentId, ConstraintKind, FromIndex, IkFlags, Local, PlaceholderId, Rig, SlotId};

#[derive(Clone, Debug, Default)]
pub(crate) struct Pose {
    pub(crate) locals: Vec<Local>,
    pub(crate) settings: Vec<Settings>,
    pub(crate) slots: Vec<SlotPose>,
    /// Back to front.
    pub(crate) order: Vec<SlotId>,
    pub(crate) revisions: Revisions,
}

/// Counters that tell retained output what has changed. They may count a change that was undone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Revisions {
    /// World transforms and deforms.
    pub(crate) pose: Wrapping<u32>,
    /// Skins, attachments, sequence frames, the draw order, and which slots are deformed.
    pub(crate) layout: Wrapping<u32>,
    /// Of slots, and the skeleton's own.
    pub(crate) colors: Wrapping<u32>,
}

/// A constraint's animated settings. The constants say which number means what for each kind; a
/// transform constraint has its six mixes, and a physics constraint its seven settings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub(crate) numbers: [f32; 7],
    pub(crate) flags: IkFlags,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SlotPose {
    /// Straight RGBA.
    pub(crate) color: Vec4,
    /// Black for a slot without two-colour tint.
    pub(crate) dark: Vec3,
    /// The name last asked for, even if no worn skin offers it.
    pub(crate) placeholder: Option<PlaceholderId>,
    pub(crate) attachment: Option<AttachmentId>,
    /// The sequence frame that a timeline has set.
    pub(crate) frame: Option<u32>,
    /// When a track last wrote the attachment, and how firmly. 0 is never.
    pub(crate) stamp: u32,
    /// Offsets in the layout of the attachment's vertices, or empty.
    pub(crate) deform: Vec<Vec4>,
}

impl Settings {
    pub(crate) const IK_MIX: usize = 0;
    pub(crate) const IK_SOFTNESS: usize = 1;
    /// Rotate, x, y.
    pub(crate) const PATH_MIXES: usize = 0;
    pub(crate) const PATH_POSITION: usize = 3;
    pub(crate) const PATH_SPACING: usize = 4;
    pub(crate) const SLIDER_MIX: usize = 0;
    pub(crate) const SLIDER_TIME: usize = 1;

    pub(crate) fn setup(kind: &ConstraintKind) -> Self {
        let mut settings = Self {
            numbers: [0.0; 7],
            flags: IkFlags { bend_positive: true, compress: false, stretch: false },
        };
        let numbers: &[f32] = match kind {
            ConstraintKind::Ik(ik) => {
                settings.flags = ik.flags;
                &[ik.mix, ik.softness]
            }
            ConstraintKind::Transform(transform) => &transform.mixes,
            ConstraintKind::Mapped(mapped) => &mapped.mixes,
            ConstraintKind::Path(path) => {
                &[path.mixes[0], path.mixes[1], path.mixes[2], path.position, path.spacing]
            }
            ConstraintKind::Physics(physics) => &physics.settings,
            ConstraintKind::Slider(slider) => &[slider.mix, slider.time],
        };
        settings.numbers[..numbers.len()].copy_from_slice(numbers);
        settings
    }
}

impl Pose {
    pub(crate) fn setup(rig: &Rig, plan: &Plan) -> Self {
        let mut pose = Self { slots: vec![SlotPose::default(); rig.slots.len()], ..Self::default() };
        pose.reset_bones(rig);
        pose.reset_slots(rig, plan);
        pose
    }

    /// Returns bones and constraint settings to the setup pose.
    pub(crate) fn reset_bones(&mut self, rig: &Rig) {
        self.locals.clone_from(&rig.derived.locals);
        self.settings.clone_from(&rig.derived.settings);
    }

    pub(crate) fn reset_slots(&mut self, rig: &Rig, plan: &Plan) {
        self.reset_order();
        self.revisions.layout += 1;
        self.revisions.colors += 1;
        for (slot, data) in self.slots.iter_mut().zip(&rig.slots) {
            slot.color = data.color;
            slot.dark = data.dark.unwrap_or_default();
            slot.attachment = None;
            slot.show(rig, plan, data.attachment);
            slot.frame = None;
            slot.deform.clear();
        }
    }

    pub(crate) fn reset_order(&mut self) {
        if self.order.len() != self.slots.len() || !self.order.is_sorted() {
            self.order.clear();
            self.order.extend((0..self.slots.len()).map(SlotId::new));
            self.revisions.layout += 1;
        }
    }

    /// Shows on `slot` what the worn skins offer under `placeholder`.
    #[inline]
    pub(crate) fn show(&mut self, rig: &Rig, plan: &Plan, slot: SlotId, placeholder: Option<PlaceholderId>) {
        let slot = &mut self.slots[slot.index()];
        let before = (slot.placeholder, slot.attachment);
        slot.show(rig, plan, placeholder);
        self.revisions.layout += u32::from(before != (slot.placeholder, slot.attachment));
    }

    pub(crate) fn copy_bones(&mut self, source: &Self) {
        self.locals.clone_from(&source.locals);
        self.settings.clone_from(&source.settings);
    }

    /// Copies slots and draw order, reusing the memory of each deform.
    pub(crate) fn copy_slots(&mut self, source: &Self) {
        self.order.clone_from(&source.order);
        self.slots.resize_with(source.slots.len(), SlotPose::default);
        for (slot, source) in self.slots.iter_mut().zip(&source.slots) {
            let mut deform = std::mem::take(&mut slot.deform);
            deform.clone_from(&source.deform);
            *slot = SlotPose { deform, ..*source };
        }
    }
}

impl SlotPose {
    /// Shows what the worn skins offer under `placeholder`.
    #[inline]
    pub(crate) fn show(&mut self, rig: &Rig, plan: &Plan, placeholder: Option<PlaceholderId>) {
        self.placeholder = placeholder;
        self.attach(rig, placeholder.and_then(|placeholder| plan.lookup(placeholder)));
    }

    #[inline]
    pub(crate) fn attach(&mut self, rig: &Rig, attachment: Option<AttachmentId>) {
        if attachment == self.attachment {
            return;
        }
        let owner = |id: Option<AttachmentId>| id.map(|id| rig.attachments[id.index()].timeline_owner);
        if !rig.switches.deform_survives_attachment_change || owner(attachment) != owner(self.attachment) {
            self.deform.clear();
        }
        self.attachment = attachment;
        self.frame = None;
    }
}
