//! Putting an outfit on a character.

use std::collections::BTreeMap;
use std::sync::Arc;

use marionet_core::{Budget, Error, ErrorKind, Frame, Result, gather};

use super::grow::LATTICE_POINTS;
use super::placing::Fitting;
use super::slot::{Change, Substitute};
use super::{Item, Outfit, Pictures, Placing, Swap};
use crate::cost::{charge_character, charge_fitting};
use crate::draw::from_bytes;
use crate::rig::SkinId;
use crate::{Rig, Skeleton, SlotId};

/// An overlay on a mesh is a copy of that mesh, so a small file could otherwise ask for any amount of memory.
const MOST_OVERLAYS: usize = 1024;

/// An item with its names looked up and its pictures loaded.
#[derive(Clone, Debug)]
pub(super) struct Worn {
    item: Arc<Item>,
    skins: Vec<SkinId>,
    /// Its pictures come in the order of the item's swaps and overlays.
    changes: Vec<(SlotId, Change)>,
    /// The most that its pictures add to a pose.
    vertices: u64,
}

impl Worn {
    /// `under` are the skins of the character and of earlier items, to which it adds its own.
    fn new(
        item: &Arc<Item>,
        rig: &Arc<Rig>,
        under: &mut Vec<SkinId>,
        pictures: &dyn Pictures,
        budget: &Budget,
    ) -> Result<Arc<Self>> {
        let mut resolve = || {
            let skins: Vec<_> = item.skins.iter().map(|name| rig.find(name)).collect::<Result<_>>()?;
            under.extend(&skins);
            let loans = item.loans.iter().map(|loan| {
                let lender = pictures.lender(&loan.lender, loan.atlas.as_deref())?;
                // Both rigs are posed, and each member may be copied for every key of its slot.
                charge_character(&lender, loan.skins.iter().map(String::as_str), budget)?;
                charge_character(rig, [], budget)?;
                rig.charge_skins(under, budget)?;
                for member in &loan.members {
                    let keys = rig.find(&member.slot).map_or(0, |slot| rig.placeholders_of(slot).len());
                    let vertices = lender.find(&member.from).map_or(0, |slot| lender.most_vertices(slot));
                    charge_fitting(vertices.saturating_mul(1 + keys as u64), budget)?;
                }
                loan.changes(&lender, rig, &rig.plan(under, []))
            });
            let changes = gather(loans.chain([changes_of(item, rig, pictures)]))?.concat();
            let vertices = vertices_of_all(&changes, rig);
            charge_fitting(vertices, budget)?;
            Ok(Arc::new(Self { item: Arc::clone(item), skins, changes, vertices }))
        };
        resolve().map_err(|error: Error| error.at(format!("item {:?}", item.name)))
    }

    /// The place of a picture among the item's swaps and overlays.
    fn place_of(&self, fitting: &Arc<Fitting>) -> Option<usize> {
        let mut pictures = self.changes.iter().filter_map(|(_, change)| change.picture());
        pictures.position(|(_, own, _)| Arc::ptr_eq(own, fitting))
    }
}

/// The most that a change adds to a pose, or takes to fit if that is more.
fn vertices_of((slot, change): &(SlotId, Change), rig: &Rig) -> u64 {
    match change {
        Change::Swap(_, Substitute::Picture(fitting)) | Change::Overlay(_, fitting) => {
            rig.placed_vertices(*slot, &fitting.frame, &fitting.placing)
        }
        Change::Swap(_, Substitute::Lent(shapes)) => {
            shapes.iter().map(|shape| shape.body.vertex_count() as u64).sum()
        }
        Change::Swap(_, Substitute::Borrowed(loan)) => {
            loan.vertices().map_or(4, |vertices| vertices.count() as u64)
        }
        _ => 1,
    }
}

fn vertices_of_all(changes: &[(SlotId, Change)], rig: &Rig) -> u64 {
    changes.iter().map(|change| vertices_of(change, rig)).fold(1, u64::saturating_add)
}

impl Rig {
    /// As [`fitted_vertices`](Self::fitted_vertices), with what growing a mesh and finding the setup pose add.
    pub(crate) fn placed_vertices(&self, slot: SlotId, picture: &Frame, placing: &Placing) -> u64 {
        let vertices = self.fitted_vertices(slot, picture);
        let posing = if placing.is_basic() { 0 } else { self.rest_vertices() };
        let grown =
            if placing.extend { vertices.saturating_add(LATTICE_POINTS).saturating_mul(4) } else { 0 };
        vertices.saturating_add(posing).saturating_add(grown)
    }
}

fn changes_of(item: &Item, rig: &Rig, pictures: &dyn Pictures) -> Result<Vec<(SlotId, Change)>> {
    let load = |(slot, swap): &(String, Swap<String>)| -> Result<_> {
        let slot: SlotId = rig.find(slot)?;
        let only = rig.find_key(slot, swap.attachment.as_deref())?;
        Ok((slot, only, Fitting::of(swap, pictures.picture(&swap.picture)?, rig)?))
    };
    let pictured = gather(item.swaps.iter().chain(&item.overlays).map(load))?;
    let mut changes = Vec::new();
    for (place, (slot, only, fitting)) in pictured.into_iter().enumerate() {
        let change = if place < item.swaps.len() {
            Change::Swap(only, Substitute::Picture(fitting))
        } else {
            Change::Overlay(only, fitting)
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
    let mut under = skeleton.skins_under(&[]);
    let items =
        gather(outfit.items.iter().map(|item| Worn::new(item, &skeleton.rig, &mut under, pictures, budget)))?;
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
        let mut under = self.skins_under(&items);
        let worn =
            Worn::new(&Arc::new(item), &self.rig, &mut under, batch.as_deref().unwrap_or(pictures), &budget)?;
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

    /// The name of the item that has a picture, and the picture's key.
    pub(super) fn entry_of(&self, fitting: &Arc<Fitting>) -> Option<(&str, &str)> {
        self.dress.items.iter().find_map(|worn| {
            let (_, swap) = worn.item.swaps().chain(worn.item.overlays()).nth(worn.place_of(fitting)?)?;
            Some((worn.item.name(), swap.picture.as_str()))
        })
    }

    /// Edits or removes a picture in the item that has it, if any does. The slot's own changes stay as they are.
    pub(super) fn replace_entry(&mut self, old: &Arc<Fitting>, new: Option<&Arc<Fitting>>) {
        let found = self.dress.items.iter_mut().find_map(|worn| Some((worn.place_of(old)?, worn)));
        let Some((place, worn)) = found else { return };
        let worn = Arc::make_mut(worn);
        worn.changes.retain_mut(|(_, change)| change.replace(old, new));
        worn.vertices = vertices_of_all(&worn.changes, &self.rig);
        let item = Arc::make_mut(&mut worn.item);
        let (entries, place) = match place.checked_sub(item.swaps.len()) {
            Some(place) => (&mut item.overlays, place),
            None => (&mut item.swaps, place),
        };
        let (slot, swap) = entries.remove(place);
        new.inspect(|new| entries.insert(place, (slot, swap.with_placing(new.placing.clone()))));
    }

    /// The character's own skins, and those of `items`.
    fn skins_under(&self, items: &[Arc<Worn>]) -> Vec<SkinId> {
        let own = &self.plan.skins[..self.plan.skins.len() - self.dress.skins.len()];
        own.iter().chain(items.iter().flat_map(|worn| &worn.skins)).copied().collect()
    }

    fn items_except(&self, name: &str) -> Vec<Arc<Worn>> {
        self.dress.items.iter().filter(|worn| worn.item.name != name).cloned().collect()
    }

    pub(super) fn wear_items(&mut self, items: Vec<Arc<Worn>>) {
        let before = self.dress.items.iter().flat_map(|worn| &worn.changes);
        let mut by_slot: BTreeMap<_, _> = before.map(|(slot, _)| (*slot, Vec::new())).collect();
        for (slot, change) in items.iter().flat_map(|worn| &worn.changes) {
            by_slot.entry(*slot).or_default().push(change.clone());
        }
        for (slot, outfit) in by_slot {
            self.edit_dress(slot, |changes| changes.outfit = outfit);
        }
        let skins: Vec<SkinId> = items.iter().flat_map(|worn| worn.skins.iter().copied()).collect();
        self.dress.items = items.into();
        if skins != self.dress.skins {
            self.set_outfit_skins(skins);
        }
    }
}
