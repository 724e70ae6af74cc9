//! The values that animations and the game write: bones, slots, draw order and constraint settings.

mod physics;
mod slot_changes;

use std::num::Wrapping;

use glam::{Vec3, Vec4};

pub use physics::PhysicsMode;
pub(crate) use physics::{Body, Physics};
use slot_changes::SlotChanges;

use crate::rig::{AttachmentId, FromIndex, Numbers, PlaceholderId, Plan, Rig, SlotId};

#[derive(Clone, Debug, Default)]
pub(crate) struct Pose {
    pub(crate) numbers: Numbers,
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
    /// What slots show: their attachments, sequence frames and order, and which are deformed or wholly clear.
    pub(crate) layout: SlotChanges,
    /// Of slots, and the skeleton's own.
    pub(crate) colors: SlotChanges,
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
    /// Offsets in the layout of the attachment's vertices, or empty.
    pub(crate) deform: Vec<Vec4>,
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
        self.numbers.clone_from(&rig.program().setup);
    }

    pub(crate) fn reset_slots(&mut self, rig: &Rig, plan: &Plan) {
        self.reset_order();
        self.revisions.layout.note_all();
        self.revisions.colors.note_all();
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
            self.revisions.layout.note_all();
        }
    }

    /// Shows on a slot what the worn skins offer under `placeholder`.
    #[inline]
    pub(crate) fn show(&mut self, rig: &Rig, plan: &Plan, id: SlotId, placeholder: Option<PlaceholderId>) {
        let slot = &mut self.slots[id.index()];
        let before = (slot.placeholder, slot.attachment);
        slot.show(rig, plan, placeholder);
        self.revisions.layout.note_if(before != (slot.placeholder, slot.attachment), id);
    }

    /// Gives a slot a colour and a dark colour.
    #[inline]
    pub(crate) fn tint(&mut self, id: SlotId, color: Vec4, dark: Vec3) {
        let slot = &mut self.slots[id.index()];
        if (color, dark) != (slot.color, slot.dark) {
            self.revisions.layout.note_if((color.w > 0.0) != (slot.color.w > 0.0), id);
            self.revisions.colors.note(id);
            (slot.color, slot.dark) = (color, dark);
        }
    }

    /// Copies all but the revisions, reusing the memory.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.numbers.clone_from(&source.numbers);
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
