//! Which slots have changed colour, so that only their vertices need be written again.

use crate::rig::{FromIndex, SlotId};

/// Counts changes of colour, and remembers the slots of the latest few.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Recolorings {
    count: u32,
    /// Each at its count, modulo the length.
    latest: [u32; REMEMBERED as usize],
}

const REMEMBERED: u32 = 8;

impl Recolorings {
    #[inline]
    pub(crate) fn count(&self) -> u32 {
        self.count
    }

    #[inline]
    pub(crate) fn note(&mut self, slot: SlotId) {
        self.latest[(self.count % REMEMBERED) as usize] = slot.index() as u32;
        self.count = self.count.wrapping_add(1);
    }

    /// Counts more changes than are remembered, so that any slot may have had one.
    #[inline]
    pub(crate) fn note_all(&mut self) {
        self.count = self.count.wrapping_add(REMEMBERED + 1);
    }

    /// Whether `slot` may have changed since the count was `earlier`.
    #[inline]
    pub(crate) fn may_include(&self, slot: SlotId, earlier: u32) -> bool {
        let changes = self.count.wrapping_sub(earlier);
        let changed = |change: u32| {
            SlotId::new(self.latest[(earlier.wrapping_add(change) % REMEMBERED) as usize] as usize)
        };
        changes > REMEMBERED || (0..changes).any(|change| changed(change) == slot)
    }
}
