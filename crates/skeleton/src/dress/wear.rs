//! Putting an outfit on a character.

use std::sync::Arc;

use marionet_core::{Budget, Error, ErrorKind, Result, gather};

use super::slot::{Change, Substitute};
use super::{Item, Outfit, Pictures, Swap};
use crate::cost::charge_fitting;
use crate::draw::from_bytes;
use crate::rig::SkinId;
use crate::{Rig, Skeleton, SlotId};

/// An overlay on a mesh is a copy of that mesh, so a small file could otherwise ask for any amount of memory.
const MOST_OVERLAYS: usize = 1024;

/// An item with its names looked up and its pictures loaded.
#[derive(Debug)]
pub(super) struct Worn {
    item: Arc<Item>,
    skins: Vec<SkinId>,
    changes: Vec<(SlotId, Change)>,
    /// The most that its pictures add to a pose.
    vertices: u64,
}

impl Worn {
    fn new(item: &Arc<Item>, rig: &Rig, pictures: &dyn Pictures, budget: &Budget) -> Result<Arc<Self>> {
        let resolve = || {
            let skins = item.skins.iter().map(|name| rig.find(name)).collect::<Result<_>>()?;
            let changes = changes_of(item, rig, pictures)?;
            let vertices = changes.iter().map(|change| vertices_of(change, rig)).fold(1, u64::saturating_add);
            charge_fitting(vertices, budget)?;
            Ok(Arc::new(Self { item: Arc::clone(item), skins, changes, vertices }))
        };
        resolve().map_err(|error: Error| error.at(format!("item {:?}", item.name)))
    }
}

/// The most that a change adds to a pose.
fn vertices_of((slot, change): &(SlotId, Change), rig: &Rig) -> u64 {
    match change {
        Change::Swap(_, Substitute::Picture(picture, _)) | Change::Overlay(_, picture, _) => {
            rig.fitted_vertices(*slot, picture)
        }
        _ => 1,
    }
}

fn changes_of(item: &Item, rig: &Rig, pictures: &dyn Pictures) -> Result<Vec<(SlotId, Change)>> {
    let load = |(slot, swap): &(String, Swap<String>)| -> Result<_> {
        let slot: SlotId = rig.find(slot)?;
        let only = rig.find_key(slot, swap.attachment.as_deref())?;
        Ok((slot, only, pictures.picture(&swap.picture)?, swap.placing.checked()?))
    };
    let pictured = gather(item.swaps.iter().chain(&item.overlays).map(load))?;
    let mut changes = Vec::new();
    for (place, (slot, only, picture, placing)) in pictured.into_iter().enumerate() {
        let change = if place < item.swaps.len() {
            Change::Swap(only, Substitute::Picture(picture, placing))
        } else {
            Change::Overlay(only, picture, placing)
        };
        changes.push((slot, change));
    }
    for (slot, color) in &item.dyes {
        changes.push((rig.find(slot)?, Change::Dye(from_bytes(*color))));
    }
    for (slots, is_hidden) in [(&item.hides, true), (&item.shows, false)] {
        for slot in slots {
            changes.push((rig.find(slot)?, Change::Hidden(is_hidden)));
        }
    }
    Ok(changes)
}

fn check_overlays<'a>(items: impl Iterator<Item = &'a Item>) -> Result<()> {
    let count: usize = items.map(|item| item.overlays.len()).sum();
    if count > MOST_OVERLAYS {
        let cause = format!("the outfit has {count} overlays, and at most {MOST_OVERLAYS} can be worn");
        return Err(Error::new(ErrorKind::LimitExceeded, cause));
    }
    Ok(())
}

/// As [`Skeleton::wear`], charged to `budget`.
pub fn wear_within(
    skeleton: &mut Skeleton,
    outfit: &Outfit,
    pictures: &dyn Pictures,
    budget: &Budget,
) -> Result<()> {
    check_overlays(outfit.items())?;
    let items = gather(outfit.items.iter().map(|item| Worn::new(item, &skeleton.rig, pictures, budget)))?;
    let skins: Vec<SkinId> = items.iter().flat_map(|worn| worn.skins.iter().copied()).collect();
    skeleton.rig.charge_skins(&skins, budget)?;
    skeleton.wear_items(items);
    Ok(())
}

impl Skeleton {
    /// Wears `outfit` in place of the one before, with its pictures from `pictures`.
    ///
    /// Its skins go over those set with [`set_skins`](Self::set_skins), and changes made directly,
    /// such as with [`swap`](Self::swap), stay on top of it. Animations play on undisturbed.
    ///
    /// # Errors
    ///
    /// If a slot, attachment, skin or picture is not found, there are over 1,024 overlays, or it all takes more
    /// than the `memory_bytes` that the rig was read under. Nothing changes then.
    pub fn wear(&mut self, outfit: &Outfit, pictures: &impl Pictures) -> Result<()> {
        let (batch, budget) = (pictures.for_one_outfit(), Budget::new(&self.rig.limits));
        wear_within(self, outfit, batch.as_deref().unwrap_or(pictures), &budget)
    }

    /// Adds one item over the outfit, in place of any of the same name. An error changes nothing.
    pub fn put_on(&mut self, item: Item, pictures: &impl Pictures) -> Result<()> {
        let mut items = self.items_except(&item.name);
        check_overlays(items.iter().map(|worn| &*worn.item).chain([&item]))?;
        let (batch, budget) = (pictures.for_one_outfit(), Budget::new(&self.rig.limits));
        let worn = Worn::new(&Arc::new(item), &self.rig, batch.as_deref().unwrap_or(pictures), &budget)?;
        self.rig.charge_skins(&worn.skins, &budget)?;
        items.push(worn);
        self.wear_items(items);
        Ok(())
    }

    /// Takes off the item called `name`, which brings back whatever it covered.
    pub fn take_off(&mut self, name: &str) -> Result<()> {
        let items = self.items_except(name);
        if items.len() == self.dress.items.len() {
            return Err(Error::unknown_name("worn item", name, items.iter().map(|worn| worn.item.name())));
        }
        self.wear_items(items);
        Ok(())
    }

    /// The items that it wears now, to save or to put on another character. Changes that were made
    /// directly are not part of it.
    pub fn outfit(&self) -> Outfit {
        Outfit { items: self.dress.items.iter().map(|worn| Arc::clone(&worn.item)).collect() }
    }

    /// The most that the outfit's pictures add to a pose.
    pub(crate) fn outfit_vertices(&self) -> u64 {
        self.dress.items.iter().map(|worn| worn.vertices).fold(0, u64::saturating_add)
    }

    /// The slot of each change that the outfit makes, and the most that it adds to a pose.
    pub(crate) fn outfit_changes(&self) -> impl Iterator<Item = (SlotId, u64)> {
        let changes = self.dress.items.iter().flat_map(|worn| &worn.changes);
        changes.map(|change| (change.0, vertices_of(change, &self.rig)))
    }

    fn items_except(&self, name: &str) -> Vec<Arc<Worn>> {
        self.dress.items.iter().filter(|worn| worn.item.name != name).cloned().collect()
    }

    pub(super) fn wear_items(&mut self, items: Vec<Arc<Worn>>) {
        for (slot, _) in std::mem::take(&mut self.dress.items).iter().flat_map(|worn| &worn.changes) {
            self.edit_dress(*slot, |changes| changes.outfit.clear());
        }
        for (slot, change) in items.iter().flat_map(|worn| &worn.changes) {
            self.edit_dress(*slot, |changes| changes.outfit.push(change.clone()));
        }
        let skins: Vec<SkinId> = items.iter().flat_map(|worn| worn.skins.iter().copied()).collect();
        self.dress.items = items;
        if skins != self.dress.skins {
            self.set_outfit_skins(skins);
        }
    }
}
