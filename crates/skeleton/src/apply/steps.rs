//! Timelines that jump from key to key, whatever their weight: attachments, draw order, inherit
//! modes, flips and sequence frames.

use super::{Base, Mix, PoseWriter};
use crate::rig::{Attachment, BoneId, Inherit, Key, OrderKey, Owner, PlaceholderId, SequenceKey, SlotId};

/// What such a timeline does to its state.
enum Outcome {
    /// Takes the key with this index.
    Keyed(usize),
    Restored,
    Untouched,
}

impl PoseWriter<'_> {
    fn outcome(&self, key: Option<Key>, mix: Mix) -> Outcome {
        let switches = &self.rig.switches;
        let restores_if = |first_does: bool| match mix.base {
            Base::Setup => Outcome::Restored,
            Base::First if first_does => Outcome::Restored,
            _ => Outcome::Untouched,
        };
        if mix.out && (mix.base == Base::Setup || !switches.steps_apply_going_out) {
            return restores_if(switches.first_writer_restores_going_out);
        }
        key.map_or_else(|| restores_if(switches.first_writer_restores), |key| Outcome::Keyed(key.index))
    }

    pub(super) fn apply_inherit(&mut self, bone: BoneId, modes: &[Inherit], key: Option<Key>, mix: Mix) {
        let inherit = match self.outcome(key, mix) {
            _ if !self.plan.has_bone(bone) => return,
            Outcome::Keyed(index) => modes[index],
            Outcome::Restored => self.rig.bones[bone.index()].setup.inherit,
            Outcome::Untouched => return,
        };
        self.pose.numbers.bones[bone.index()].set_inherit(inherit);
    }

    pub(super) fn apply_flip(&mut self, bone: BoneId, axis: u8, keys: &[bool], key: Option<Key>, mix: Mix) {
        let is_flipped = match self.outcome(key, mix) {
            Outcome::Keyed(index) => keys[index],
            Outcome::Restored => self.rig.bones[bone.index()].flips[usize::from(axis)],
            Outcome::Untouched => return,
        };
        self.pose.numbers.bones[bone.index()].set_flip(axis, is_flipped);
    }

    pub(super) fn apply_attachment(
        &mut self,
        slot: SlotId,
        keys: &[Option<PlaceholderId>],
        key: Option<Key>,
        mix: Mix,
    ) {
        match self.outcome(key, mix) {
            _ if !self.plan.has_slot(slot) => {}
            Outcome::Keyed(index) => self.show(slot, keys[index]),
            Outcome::Restored => self.show_setup(slot),
            Outcome::Untouched => {}
        }
    }

    #[inline]
    pub(crate) fn show(&mut self, slot: SlotId, placeholder: Option<PlaceholderId>) {
        self.pose.show(self.rig, self.plan, slot, placeholder);
    }

    pub(crate) fn show_setup(&mut self, slot: SlotId) {
        self.show(slot, self.rig.slots[slot.index()].attachment);
    }

    pub(super) fn apply_draw_order(&mut self, keys: &[OrderKey], key: Option<Key>, mix: Mix) {
        match self.outcome(key, mix) {
            Outcome::Keyed(index) => match &keys[index] {
                Some(order) if *self.pose.order == **order => {}
                Some(order) => {
                    self.pose.order.copy_from_slice(order);
                    self.pose.revisions.layout.note_all();
                }
                None => self.pose.reset_order(),
            },
            Outcome::Restored => self.pose.reset_order(),
            Outcome::Untouched => {}
        }
    }

    /// Refills the places that a folder's slots now hold. Other slots stay where they are.
    pub(super) fn apply_folder(&mut self, slots: &[SlotId], keys: &[OrderKey], key: Option<Key>, mix: Mix) {
        let order = match self.outcome(key, mix) {
            Outcome::Keyed(index) => keys[index].as_deref().unwrap_or(slots),
            Outcome::Restored => slots,
            Outcome::Untouched => return,
        };
        // Editors list a folder in setup order, which spares large ones a quadratic search.
        let is_sorted = slots.is_sorted();
        let is_member =
            |slot: &SlotId| if is_sorted { slots.binary_search(slot).is_ok() } else { slots.contains(slot) };
        let places = self.pose.order.iter_mut().filter(|slot| is_member(slot));
        for (place, &slot) in places.zip(order) {
            if std::mem::replace(place, slot) != slot {
                self.pose.revisions.layout.note_all();
            }
        }
    }

    pub(super) fn apply_sequence(
        &mut self,
        owner: &Owner,
        keys: &[SequenceKey],
        key: Option<Key>,
        seconds: f64,
        mix: Mix,
    ) {
        let rig = self.rig;
        let mix = Mix { out: mix.out && !rig.switches.sequence_applies_going_out, ..mix };
        for &slot in &owner.slots {
            let Some(shown) = self.owned(owner, slot) else { continue };
            let counted: &Attachment = if rig.switches.sequence_length_is_shown_attachments {
                shown
            } else {
                &rig.attachments[owner.attachment.index()]
            };
            let frame = match (self.outcome(key, mix), key) {
                (Outcome::Keyed(index), Some(key)) => {
                    let frames = counted.art().map_or(1, |art| art.frame_count());
                    Some(keys[index].frame(seconds - f64::from(key.time), frames))
                }
                (Outcome::Restored, _) => None,
                _ => continue,
            };
            let before = std::mem::replace(&mut self.pose.slots[slot.index()].frame, frame);
            self.pose.revisions.layout.note_if(before != frame, slot);
        }
    }
}
