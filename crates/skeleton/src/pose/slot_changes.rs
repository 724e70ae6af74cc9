//! Which slots have changed, so that only their part of the output need be made again.

use crate::rig::{FromIndex, SlotId};

/// Counts changes, and remembers the slots of the latest few.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SlotChanges {
    count: u32,
    /// Each at its count, modulo the length.
    latest: [u32; REMEMBERED as usize],
}

const REMEMBERED: u32 = 16;

impl SlotChanges {
    #[inline]
    pub(crate) fn count(&self) -> u32 {
        self.count
    }

    #[inline]
    pub(crate) fn note(&mut self, slot: SlotId) {
        self.latest[(self.count % REMEMBERED) as usize] = slot.index() as u32;
        self.count = self.count.wrapping_add(1);
    }

    #[inline]
    pub(crate) fn note_if(&mut self, has_changed: bool, slot: SlotId) {
        if has_changed {
            self.note(slot);
        }
    }

    /// Counts more changes than are remembered, so that any slot may have had one.
    #[inline]
    pub(crate) fn note_all(&mut self) {
        self.count = self.count.wrapping_add(REMEMBERED + 1);
    }

    /// The slots that have changed since the count was `earlier`, some perhaps twice. `None` if any may have.
    #[inline]
    pub(crate) fn since(&self, earlier: u32) -> Option<impl Iterator<Item = SlotId>> {
        let changes = self.count.wrapping_sub(earlier);
        let slot = move |change: u32| self.latest[(earlier.wrapping_add(change) % REMEMBERED) as usize];
        (changes <= REMEMBERED).then(|| (0..changes).map(move |change| SlotId::new(slot(change) as usize)))
    }
}
