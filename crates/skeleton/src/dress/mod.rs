//! Dress-up: any picture on any slot of one character.
//!
//! Nothing here writes to the rig or to the pose. What a character wears is a list of changes for each
//! slot, consulted when that slot is drawn. So no key, crossfade or skin can undo a change, no other
//! character sees it, and taking it off leaves exactly what was there.
//!
//! [`layout`] places a picture on an attachment, [`sheet`] and [`cut`] keep it clear of its atlas
//! neighbours, and the resulting [`part`]s are kept in a [`memo`] for all later frames. [`grow`] takes a mesh
//! beyond its outline, and [`rest`] finds a mesh's place for a picture that does not bend.

mod borrow;
mod changes;
mod cut;
mod group;
mod grow;
mod handles;
mod inventory;
mod layout;
mod memo;
mod outfit;
mod outfit_file;
mod outfit_text;
mod part;
mod placing;
mod rest;
mod reweigh;
mod sheet;
mod slot;
mod stencil;
mod swap;
mod warnings;
mod wear;

use std::sync::Arc;

pub use borrow::Loan;
pub use group::GroupLoan;
pub use handles::{Adjustment, WornPicture};
pub use inventory::{Costume, Layer, Move, Piece, RegionUse, Relocation, costume, pieces, relocate};
pub use outfit::{Item, Outfit, Pictures, WithLenders};
pub use outfit_file::{read_outfit, read_swap};
pub(crate) use part::own_shape;
pub use placing::{Order, Pivot, Placing};
pub(crate) use rest::heaviest_bone;
pub(crate) use slot::Drawing;
pub use stencil::{Stencil, stencil};
pub use swap::{Fit, Swap};
pub use wear::wear_within;

use crate::Skeleton;
use crate::rig::{Beside, SkinId, SlotId};
use slot::{Changes, SlotDress};
use wear::Worn;

/// All that one character wears.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dress {
    /// By slot, or empty. Clones of a character share these, and what they have worked out.
    slots: Vec<Option<Arc<SlotDress>>>,
    items: Box<[Arc<Worn>]>,
    /// Each place where a slot may draw besides its own, with that slot. Sorted.
    guests: Option<Arc<Vec<(Beside, SlotId)>>>,
    /// The items' skins, which go over the character's own.
    pub(crate) skins: Vec<SkinId>,
    baked: Option<Arc<Relocation>>,
}

impl Dress {
    #[inline(always)]
    pub(crate) fn slot(&self, slot: SlotId) -> Option<&SlotDress> {
        self.slots.get(slot.index())?.as_deref()
    }

    #[inline(always)]
    pub(crate) fn guests(&self) -> Option<&[(Beside, SlotId)]> {
        self.guests.as_deref().map(Vec::as_slice)
    }
}

impl Skeleton {
    /// Edits one slot's changes. What was worked out from the old ones is dropped.
    fn edit_dress(&mut self, slot: SlotId, edit: impl FnOnce(&mut Changes)) {
        self.retained.forget();
        let Dress { slots, baked, guests, .. } = &mut self.dress;
        if slots.len() <= slot.index() {
            slots.resize(slot.index() + 1, None);
        }
        let mut changes = slots[slot.index()].take().map(SlotDress::into_changes).unwrap_or_default();
        let places_before = changes.places();
        edit(&mut changes);
        let places = changes.places();
        if places != places_before {
            let mut all = guests.take().map(Arc::unwrap_or_clone).unwrap_or_default();
            all.retain(|guest| guest.1 != slot);
            all.extend(places.into_iter().map(|place| (place, slot)));
            all.sort_unstable();
            *guests = (!all.is_empty()).then(|| Arc::new(all));
        }
        if !changes.is_empty() || baked.is_some() {
            slots[slot.index()] = Some(Arc::new(SlotDress::new(changes, baked.clone())));
        }
    }
}
