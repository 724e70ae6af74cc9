//! Deform timelines.
//!
//! A slot holds offsets from the setup vertices, so every way of blending comes to the same thing:
//! keep some share of what is there, and add a share of each of two sparse keys.

use glam::Vec4;

use super::{Base, Mix, PoseWriter};
use crate::rig::{Attachment, DeformKey, Owner, SlotId, Vertices};

impl<'a> PoseWriter<'a> {
    /// What `slot` shows, if `owner`'s timelines act on it.
    pub(super) fn owned(&self, owner: &Owner, slot: SlotId) -> Option<&'a Attachment> {
        let attachment = &self.rig.attachments[self.pose.slots[slot.index()].attachment?.index()];
        (attachment.timeline_owner == owner.attachment && self.plan.has_slot(slot)).then_some(attachment)
    }

    /// `reached` holds the keys from the present one on, and the progress towards the next.
    pub(super) fn apply_deform(&mut self, owner: &Owner, reached: Option<(&[DeformKey], f32)>, mix: Mix) {
        for &slot in &owner.slots {
            if let Some(vertices) = self.owned(owner, slot).and_then(|attachment| attachment.vertices()) {
                let was_empty = self.pose.slots[slot.index()].deform.is_empty();
                self.deform_slot(slot, vertices, reached, mix);
                let is_empty = self.pose.slots[slot.index()].deform.is_empty();
                self.pose.revisions.layout.note_if(was_empty != is_empty, slot);
            }
        }
    }

    fn deform_slot(
        &mut self,
        slot: SlotId,
        vertices: &Vertices,
        reached: Option<(&[DeformKey], f32)>,
        mut mix: Mix,
    ) {
        let switches = &self.rig.switches;
        let deform = &mut self.pose.slots[slot.index()].deform;
        if deform.is_empty() && switches.deform_snaps_in {
            mix.weight = 1.0;
        } else if deform.is_empty() {
            mix.base = Base::Setup;
        }
        let Some((keys, progress)) = reached else {
            match mix.base {
                Base::First if mix.weight != 1.0 => scale(deform, 1.0 - mix.weight),
                Base::Setup | Base::First => deform.clear(),
                Base::Current => {}
            }
            return;
        };
        let mut weight = mix.weight;
        if mix.base == Base::Setup || weight == 1.0 && !mix.additive {
            deform.clear();
        } else if !mix.additive {
            scale(deform, 1.0 - weight);
            if keys.len() == 1 && switches.last_deform_key_adds_again {
                weight *= 2.0;
            }
        }
        deform.resize(vertices.deform_len(), Vec4::ZERO);
        for (key, share) in keys.iter().zip([1.0 - progress, progress]).filter(|(_, share)| *share != 0.0) {
            let run = deform.get_mut(key.start..).unwrap_or_default();
            run.iter_mut().zip(&key.offsets).for_each(|(sum, &offset)| *sum += offset * (share * weight));
        }
    }
}

fn scale(deform: &mut [Vec4], factor: f32) {
    deform.iter_mut().for_each(|offset| *offset *= factor);
}
