//! Which attachments outlast a frame.
//!
//! An entry that is fading out still has to put its attachments on the slots, or its deform timelines would
//! not find them. But it only borrows those slots: once all tracks have been applied, each slot that was
//! borrowed and that no entry kept goes back to its setup attachment.

use crate::apply::{Base, PoseWriter};
use crate::rig::{FromIndex, Mixer, PlaceholderId, SlotId};

/// What the tracks have done with the slots, 64 slots to an item.
#[derive(Clone, Debug, Default)]
pub(super) struct SlotLoans(Vec<Sets>);

#[derive(Clone, Copy, Debug, Default)]
struct Sets {
    /// In this frame.
    borrowed: u64,
    kept: u64,
    /// In any frame.
    ever_kept: u64,
}

impl SlotLoans {
    pub(super) fn reserve(&mut self, slots: usize) {
        self.0.resize(slots.div_ceil(64), Sets::default());
    }

    /// Applies an attachment timeline whose entry either `keeps` the slot or borrows it. `keyed` is `None`
    /// before the first key.
    #[inline]
    pub(super) fn show(
        &mut self,
        writer: &mut PoseWriter<'_>,
        slot: SlotId,
        mut keyed: Option<Option<PlaceholderId>>,
        base: Base,
        keeps: bool,
    ) {
        if !writer.plan.has_slot(slot) {
            return;
        }
        let (sets, bit) = (&mut self.0[slot.index() / 64], 1 << (slot.index() % 64));
        // A 4.3 entry borrows only a slot that is free, and only to show something on it.
        let borrows_sparingly = writer.rig.switches.mixer == Mixer::Ownership;
        if borrows_sparingly && !keeps {
            if sets.kept & bit != 0 {
                return;
            }
            keyed = keyed.filter(Option::is_some);
        }
        let setup = || (base != Base::Current).then(|| writer.rig.slots[slot.index()].attachment);
        let shown = keyed.or_else(setup);
        if let Some(placeholder) = shown {
            writer.show(slot, placeholder);
        }
        if keeps && shown.is_some() {
            sets.kept |= bit;
        } else if keyed.is_some() || !borrows_sparingly {
            sets.borrowed |= bit;
        }
    }

    /// Ends the frame, and gives the borrowed slots back.
    #[inline]
    pub(super) fn settle(&mut self, writer: &mut PoseWriter<'_>) {
        let always_due = if writer.rig.switches.untouched_slots_keep_attachment { 0 } else { u64::MAX };
        for (group, sets) in self.0.iter_mut().enumerate() {
            let mut due = sets.borrowed & !sets.kept & (sets.ever_kept | always_due);
            *sets = Sets { ever_kept: sets.ever_kept | sets.kept, ..Sets::default() };
            while due != 0 {
                writer.show_setup(SlotId::new(group * 64 + due.trailing_zeros() as usize));
                due &= due - 1;
            }
        }
    }
}
