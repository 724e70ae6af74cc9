//! The names under which skins offer attachments.

use std::convert::Infallible;
use std::ops::Deref;

use smallvec::SmallVec;

use super::{FromIndex, Name, PlaceholderId, SlotId};

/// A name that setup data, keys and skins use for one slot's attachment.
#[derive(Clone, Debug)]
pub struct Placeholder {
    pub slot: SlotId,
    pub name: Name,
}

/// All of a rig's, by id.
#[derive(Clone, Debug, Default)]
pub struct Placeholders {
    all: Vec<Placeholder>,
    /// For each slot, its own sorted by name.
    by_slot: Vec<SmallVec<[PlaceholderId; 4]>>,
}

impl Placeholders {
    pub(crate) fn reserve(&mut self, slots: usize) {
        self.all.reserve(slots);
        self.by_slot.resize_with(slots, SmallVec::new);
    }

    /// The id for `name` in `slot`, made on first use.
    pub fn intern(&mut self, slot: SlotId, name: &str) -> PlaceholderId {
        let Ok(id) = self.try_intern(slot, name, || Ok::<_, Infallible>(()));
        id
    }

    /// The same, but a new one is made only if `allow` agrees.
    #[inline]
    pub(crate) fn try_intern<E>(
        &mut self,
        slot: SlotId,
        name: &str,
        allow: impl FnOnce() -> Result<(), E>,
    ) -> Result<PlaceholderId, E> {
        if self.by_slot.len() <= slot.index() {
            self.by_slot.resize_with(slot.index() + 1, SmallVec::new);
        }
        match self.search(slot, name) {
            Ok(place) => Ok(self.of_slot(slot)[place]),
            Err(place) => {
                allow()?;
                let id = PlaceholderId::new(self.all.len());
                self.all.push(Placeholder { slot, name: name.into() });
                self.by_slot[slot.index()].insert(place, id);
                Ok(id)
            }
        }
    }

    /// The id for `name` in `slot`, if a skin, a key or the setup pose uses it.
    pub fn find(&self, slot: SlotId, name: &str) -> Option<PlaceholderId> {
        self.search(slot, name).ok().map(|place| self.of_slot(slot)[place])
    }

    /// A slot's own, sorted by name.
    #[inline]
    pub fn of_slot(&self, slot: SlotId) -> &[PlaceholderId] {
        self.by_slot.get(slot.index()).map_or(&[], SmallVec::as_slice)
    }

    #[inline]
    fn search(&self, slot: SlotId, name: &str) -> Result<usize, usize> {
        self.of_slot(slot).binary_search_by(|id| (*self.all[id.index()].name).cmp(name))
    }
}

impl Deref for Placeholders {
    type Target = [Placeholder];

    #[inline]
    fn deref(&self) -> &[Placeholder] {
        &self.all
    }
}
