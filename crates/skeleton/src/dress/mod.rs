//! Dress-up: any picture on any slot of one character.
//!
//! Nothing here writes to the rig or to the pose. What a character wears is a list of changes for each
//! slot, consulted when that slot is drawn. So no key, crossfade or skin can undo a change, no other
//! character sees it, and taking it off leaves exactly what was there.
//!
//! [`layout`] places a picture on an attachment, [`sheet`] and [`cut`] keep it clear of its atlas
//! neighbours, and the resulting [`part`]s are kept in a [`memo`] for all later frames.

mod borrow;
mod changes;
mod cut;
mod inventory;
mod layout;
mod memo;
mod outfit;
mod outfit_file;
mod part;
mod reweigh;
mod sheet;
mod slot;
mod swap;
mod wear;

use std::sync::Arc;

pub use borrow::Loan;
pub use inventory::{Costume, Layer, Move, Piece, RegionUse, Relocation, costume, pieces, relocate};
pub use outfit::{Item, Outfit, Pictures};
pub use outfit_file::{read_outfit, read_swap};
pub(crate) use part::own_shape;
pub(crate) use slot::Drawing;
pub use swap::{Fit, Swap};
pub use wear::wear_within;

use crate::Skeleton;
use crate::rig::{SkinId, SlotId};
use slot::{Changes, SlotDress};
use wear::Worn;

/// All that one character wears.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dress {
    /// By slot, or empty. Clones of a character share these, and what they have worked out.
    slots: Vec<Option<Arc<SlotDress>>>,
    items: Vec<Arc<Worn>>,
    /// The items' skins, which go over the character's own.
    pub(crate) skins: Vec<SkinId>,
    baked: Option<Arc<Relocation>>,
}

impl Dress {
    #[inline(always)]
    pub(crate) fn slot(&self, slot: SlotId) -> Option<&SlotDress> {
        self.slots.get(slot.index())?.as_deref()
    }
}

impl Skeleton {
    /// Edits one slot's changes. What was worked out from the old ones is dropped.
    fn edit_dress(&mut self, slot: SlotId, edit: impl FnOnce(&mut Changes)) {
        self.retained.forget();
        let Dress { slots, baked, .. } = &mut self.dress;
        if slots.len() <= slot.index() {
            slots.resize(slot.index() + 1, None);
        }
        let mut changes = slots[slot.index()].take().map(SlotDress::into_changes).unwrap_or_default();
        edit(&mut changes);
        if !changes.is_empty() || baked.is_some() {
            slots[slot.index()] = Some(Arc::new(SlotDress::new(changes, baked.clone())));
        }
    }
}
