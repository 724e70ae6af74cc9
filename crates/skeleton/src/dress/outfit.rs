//! Outfits: what a character wears, as a value that holds only names.

use std::collections::BTreeSet;
use std::sync::Arc;

use marionet_core::{Color, Error, Frame, Result};

use super::{GroupLoan, Swap};
use crate::Rig;

/// Finds the pictures that an [`Outfit`] names. `Assets` is one, and so is any closure from a key
/// to a frame.
pub trait Pictures {
    /// The picture called `key`.
    fn picture(&self, key: &str) -> Result<Frame>;

    /// The rig that a [`GroupLoan`] names by `path`, bound to `atlas` or to the one beside it. By default, an error.
    fn lender(&self, path: &str, atlas: Option<&str>) -> Result<Arc<Rig>> {
        let _ = atlas;
        Err(Error::unsupported(format!("it borrows from {path:?}, and its source of pictures gives no rigs")))
    }

    /// What to ask in place of `self` for all the pictures of one outfit or item, so that they can share
    /// their look-ups and one budget.
    fn for_one_outfit(&self) -> Option<Box<dyn Pictures + '_>> {
        None
    }
}

impl<F: Fn(&str) -> Result<Frame>> Pictures for F {
    fn picture(&self, key: &str) -> Result<Frame> {
        self(key)
    }
}

/// [`Pictures`] from one closure for pictures and one for lenders.
#[derive(Debug)]
pub struct WithLenders<P, L>(pub P, pub L);

impl<P: Fn(&str) -> Result<Frame>, L: Fn(&str, Option<&str>) -> Result<Arc<Rig>>> Pictures
    for WithLenders<P, L>
{
    fn picture(&self, key: &str) -> Result<Frame> {
        self.0(key)
    }

    fn lender(&self, path: &str, atlas: Option<&str>) -> Result<Arc<Rig>> {
        self.1(path, atlas)
    }
}

/// One thing to wear, which is put on and taken off as a whole.
///
/// ```
/// # use marionet_core::Color;
/// # use marionet_skeleton::Item;
/// let helmet = Item::new("helmet").swap("hat", "viking.png").hide("hair").dye("cape", Color::rgb(200, 40, 40));
/// assert!(helmet.slots().eq(["hat", "cape", "hair"]) && helmet.skins().next().is_none());
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Item {
    pub(super) name: String,
    pub(super) skins: Vec<String>,
    pub(super) loans: Vec<GroupLoan<String>>,
    /// These three pair a slot's name with what is done to it.
    pub(super) swaps: Vec<(String, Swap<String>)>,
    pub(super) overlays: Vec<(String, Swap<String>)>,
    pub(super) dyes: Vec<(String, Color)>,
    pub(super) hides: Vec<String>,
    /// A slot in both lists is shown.
    pub(super) shows: Vec<String>,
}

impl Item {
    /// An item that changes nothing yet. An outfit holds at most one item of each name.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The name that it is taken off by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The skins that it puts on.
    pub fn skins(&self) -> impl Iterator<Item = &str> {
        self.skins.iter().map(String::as_str)
    }

    /// The slot of each of its swaps, overlays, dyes, hides, shows and loans, so a slot can come more than once.
    pub fn slots(&self) -> impl Iterator<Item = &str> {
        let pictured = self.swaps.iter().chain(&self.overlays).map(|(slot, _)| slot);
        let dyed = self.dyes.iter().map(|(slot, _)| slot);
        let lent = self.loans.iter().flat_map(|loan| &loan.members).map(|member| &member.slot);
        pictured.chain(dyed).chain(&self.hides).chain(&self.shows).chain(lent).map(String::as_str)
    }

    /// Its swaps, each with its slot.
    pub fn swaps(&self) -> impl Iterator<Item = (&str, &Swap<String>)> {
        self.swaps.iter().map(|(slot, swap)| (slot.as_str(), swap))
    }

    /// Its overlays, each with its slot.
    pub fn overlays(&self) -> impl Iterator<Item = (&str, &Swap<String>)> {
        self.overlays.iter().map(|(slot, swap)| (slot.as_str(), swap))
    }

    /// Its dyes, each with its slot.
    pub fn dyes(&self) -> impl Iterator<Item = (&str, Color)> {
        self.dyes.iter().map(|(slot, color)| (slot.as_str(), *color))
    }

    /// The slots that it hides.
    pub fn hidden_slots(&self) -> impl Iterator<Item = &str> {
        self.hides.iter().map(String::as_str)
    }

    /// The slots that it [shows](Self::show), even if it hides them too.
    pub fn shown_slots(&self) -> impl Iterator<Item = &str> {
        self.shows.iter().map(String::as_str)
    }

    /// Shows slots of another rig, as [`Skeleton::borrow_slots`](crate::Skeleton::borrow_slots) does. The item's
    /// swaps go over its loans.
    pub fn borrow(mut self, loan: GroupLoan<String>) -> Self {
        self.loans.push(loan);
        self
    }

    /// Adds one of the rig's skins, over the character's own and those of earlier items.
    pub fn skin(mut self, name: impl Into<String>) -> Self {
        self.skins.push(name.into());
        self
    }

    /// Replaces a slot's picture, as [`Skeleton::swap`](crate::Skeleton::swap) does.
    pub fn swap(mut self, slot: impl Into<String>, picture: impl Into<Swap<String>>) -> Self {
        self.swaps.push((slot.into(), picture.into()));
        self
    }

    /// Adds a picture to a slot, as [`Skeleton::overlay`](crate::Skeleton::overlay) does.
    pub fn overlay(mut self, slot: impl Into<String>, picture: impl Into<Swap<String>>) -> Self {
        self.overlays.push((slot.into(), picture.into()));
        self
    }

    /// Multiplies a slot's colour, in place of any earlier item's dye.
    pub fn dye(mut self, slot: impl Into<String>, color: Color) -> Self {
        let slot = slot.into();
        self.dyes.retain(|dye| dye.0 != slot);
        self.dyes.push((slot, color));
        self
    }

    /// Keeps a slot from being drawn, whatever other items put on it.
    pub fn hide(mut self, slot: impl Into<String>) -> Self {
        self.hides.push(slot.into());
        self
    }

    /// Brings back a slot that an earlier item hides.
    pub fn show(mut self, slot: impl Into<String>) -> Self {
        self.shows.push(slot.into());
        self
    }
}

/// An ordered list of [`Item`]s, in which later ones win.
///
/// It belongs to no rig and holds no pixels, so it is cheap to clone, can dress a crowd, and can be
/// [saved](Self::to_json) and [loaded](Self::from_bytes).
///
/// ```
/// # use marionet_skeleton::{Item, Outfit};
/// let mut outfit = Outfit::new()
///     .with(Item::new("uniform").skin("sailor"))
///     .with(Item::new("helmet").swap("hat", "viking.png").hide("hair"));
/// outfit.take_off("uniform");
/// assert_eq!(outfit.picture_keys(), ["viking.png"]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outfit {
    pub(super) items: Vec<Arc<Item>>,
}

impl Outfit {
    /// An outfit of no items.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same outfit with `item` [put on](Self::put_on).
    #[must_use]
    pub fn with(mut self, item: Item) -> Self {
        self.put_on(item);
        self
    }

    /// Adds `item` over all others, and takes off any that has its name.
    pub fn put_on(&mut self, item: Item) {
        self.take_off(item.name());
        self.items.push(Arc::new(item));
    }

    /// Removes the item called `name`, and says whether there was one.
    pub fn take_off(&mut self, name: &str) -> bool {
        let place = self.items.iter().position(|item| item.name == name);
        place.map(|place| self.items.remove(place)).is_some()
    }

    /// The items, undermost first.
    pub fn items(&self) -> impl ExactSizeIterator<Item = &Item> {
        self.items.iter().map(|item| &**item)
    }

    /// The same outfit with each picture's key and each lender's paths passed through `rename`,
    /// as when its file moves to another folder.
    #[must_use]
    pub fn with_picture_keys(&self, rename: impl Fn(&str) -> String) -> Self {
        let mut outfit = self.clone();
        for item in outfit.items.iter_mut().map(Arc::make_mut) {
            item.swaps
                .iter_mut()
                .chain(&mut item.overlays)
                .for_each(|(_, swap)| swap.picture = rename(&swap.picture));
            for loan in &mut item.loans {
                (loan.lender, loan.atlas) = (rename(&loan.lender), loan.atlas.as_deref().map(&rename));
            }
        }
        outfit
    }

    /// The path of each loan's skeleton file, with that of its atlas if one is named. Sorted, and each once.
    pub fn lenders(&self) -> Vec<(&str, Option<&str>)> {
        let loans = self.items().flat_map(|item| &item.loans);
        let lenders: BTreeSet<_> = loans.map(|loan| (loan.lender.as_str(), loan.atlas.as_deref())).collect();
        lenders.into_iter().collect()
    }

    /// The asset keys of all its pictures, sorted and each once: what to download before wearing it.
    pub fn picture_keys(&self) -> Vec<&str> {
        let swaps = self.items().flat_map(|item| item.swaps.iter().chain(&item.overlays));
        let mut keys: Vec<&str> = swaps.map(|(_, swap)| swap.picture.as_str()).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}
