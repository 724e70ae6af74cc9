//! Putting pictures on a slot, placing them and taking them off.
//!
//! A change is tried on a copy of the posed character, which edits its outfit in place. That outfit is then kept.

use marionet::path;
use marionet::{Assets, Color, Error, Frame, Item, Placing, Result, Skeleton, Swap, WornPicture};

use super::attire::{Attire, unused_name};
use super::first_placing::first_placing;
use super::{Notice, Session};

/// What a picture does on its slot.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Role {
    pub(crate) is_overlay: bool,
    /// The one attachment that it acts on, instead of all.
    pub(crate) attachment: Option<String>,
}

impl Role {
    pub(crate) fn of(picture: &WornPicture) -> Self {
        Self { is_overlay: picture.is_overlay, attachment: picture.attachment.clone() }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Fitting {
    pub(super) skeleton: Skeleton,
    pub(super) slot: String,
    attire: Attire,
    /// Items that cannot be worn at present, such as one whose picture has gone. They are not forgotten.
    unworn: Vec<Item>,
}

impl Fitting {
    /// Each picture is an item of its own, so the new one comes last on its slot.
    pub(super) fn add(&mut self, key: &str, role: Role, placing: Placing, assets: &Assets) -> Result<()> {
        let mut outfit = self.skeleton.outfit();
        // An item that has just lost its last picture gives up its name.
        let empty: Vec<Item> = outfit.items().filter(|item| is_empty(item)).cloned().collect();
        empty.iter().for_each(|item| _ = outfit.take_off(item.name()));
        self.unworn.iter().for_each(|item| outfit.put_on(item.clone()));
        let swap = role.attachment.into_iter().fold(Swap::named(key).with_placing(placing), Swap::attachment);
        let item = Item::new(unused_name(&outfit, &self.slot));
        let item = if role.is_overlay { item.overlay(&self.slot, swap) } else { item.swap(&self.slot, swap) };
        self.skeleton.put_on(item, assets)
    }

    pub(super) fn placing(&self, index: usize) -> Result<Placing> {
        let picture = self.skeleton.worn_pictures(&self.slot)?.into_iter().nth(index);
        Ok(picture.ok_or_else(|| Error::invalid_argument("the picture has been taken off"))?.placing)
    }

    fn into_attire(self) -> Attire {
        let outfit = self.unworn.into_iter().fold(self.skeleton.outfit(), marionet::Outfit::with);
        let mut attire = Attire { outfit, ..self.attire };
        attire.take_off_if(is_empty);
        attire
    }
}

fn is_empty(item: &Item) -> bool {
    *item == Item::new(item.name())
}

impl Session {
    /// The swaps and overlays of the selected slot.
    pub(crate) fn worn_pictures(&self) -> Vec<WornPicture> {
        let worn =
            self.skeleton().zip(self.slot()).and_then(|(skeleton, slot)| skeleton.worn_pictures(slot).ok());
        worn.unwrap_or_default()
    }

    /// The one that handles and controls adjust, and its place among them.
    pub(crate) fn selected_picture(&self) -> Option<(usize, WornPicture)> {
        let mut worn = self.worn_pictures();
        let index = (self.picture.filter(|&index| index < worn.len()))
            .or_else(|| worn.iter().rposition(|picture| picture.to_skeleton.is_some()))
            .or(worn.len().checked_sub(1))?;
        Some((index, worn.swap_remove(index)))
    }

    /// Puts a picture on the selected slot: in place of the selected one, or else as a new swap or overlay.
    pub(crate) fn put_on(&mut self, key: &str) {
        let old = self.selected_picture().filter(|_| !self.adding_overlay);
        let (adding_overlay, room) =
            (std::mem::take(&mut self.adding_overlay), self.subject().size().max_element());
        self.picture = None;
        self.refit(|fitting, assets| {
            let size = assets.picture(key)?.size();
            let is_overlay = adding_overlay || !fitting.skeleton.can_swap(&fitting.slot)?;
            let role = old.as_ref().map_or(Role { is_overlay, attachment: None }, |(_, old)| Role::of(old));
            if let Some((index, _)) = old {
                fitting.skeleton.remove_picture(&fitting.slot, index)?;
            }
            let mut placing = first_placing(&fitting.skeleton, &fitting.slot, &role, size, room)?;
            match old {
                Some((_, old)) if old.frame.size() == size => placing = old.placing,
                Some((_, old)) => placing.order = old.placing.order,
                None => {}
            }
            fitting.add(key, role, placing, assets)
        });
    }

    pub(crate) fn set_role(&mut self, role: Role) {
        let Some((index, old)) = self.selected_picture() else { return };
        let key = self.key_of(&old);
        self.refit(|fitting, assets| {
            fitting.skeleton.remove_picture(&fitting.slot, index)?;
            fitting.add(&key, role, old.placing, assets)
        });
        self.picture = self.worn_pictures().len().checked_sub(1);
    }

    pub(crate) fn set_placing(&mut self, placing: Placing) {
        let Some((index, _)) = self.selected_picture() else { return };
        self.refit(|fitting, _| fitting.skeleton.place_picture(&fitting.slot, index, placing));
    }

    pub(crate) fn remove_picture(&mut self) {
        let Some((index, _)) = self.selected_picture() else { return };
        self.picture = None;
        self.refit(|fitting, _| fitting.skeleton.remove_picture(&fitting.slot, index));
    }

    pub(crate) fn set_hidden(&mut self, slot: &str, hidden: bool) {
        self.choose(|character| character.attire.set_hidden(slot, hidden));
    }

    pub(crate) fn set_dye(&mut self, slot: &str, color: Color) {
        self.choose(|character| character.attire.set_dye(slot, color));
    }

    /// Takes everything off the selected slot.
    pub(crate) fn restore_slot(&mut self) {
        let Some(slot) = self.slot.clone() else { return };
        let count = self.worn_pictures().len();
        self.refit(|fitting, _| {
            (0..count).try_for_each(|_| fitting.skeleton.remove_picture(&fitting.slot, 0))
        });
        self.set_hidden(&slot, false);
        self.set_dye(&slot, Color::WHITE);
    }

    /// Makes a change to the selected slot. One that fails is reported, and changes nothing.
    pub(super) fn refit(&mut self, change: impl FnOnce(&mut Fitting, &Assets) -> Result<()>) {
        let outcome =
            self.fitting().and_then(|mut fitting| change(&mut fitting, &self.assets).map(|()| fitting));
        self.keep(outcome);
    }

    pub(super) fn keep(&mut self, outcome: Result<Fitting>) {
        match outcome {
            Ok(fitting) => self.choose(|character| character.attire = fitting.into_attire()),
            Err(error) => self.notice = Some(Notice::Failed(error)),
        }
    }

    pub(super) fn fitting(&self) -> Result<Fitting> {
        let (Some(character), Some(skeleton), Some(slot)) = (self.character(), self.skeleton(), self.slot())
        else {
            return Err(Error::invalid_argument("no slot of a skeleton is selected"));
        };
        let (attire, worn) = (character.attire.clone(), skeleton.outfit());
        let is_unworn = |item: &&Item| worn.items().all(|other| other.name() != item.name());
        let unworn = attire.outfit.items().filter(is_unworn).cloned().collect();
        let mut fitting = Fitting { skeleton: skeleton.clone(), slot: slot.to_owned(), attire, unworn };
        // A scene file's own pictures are in no outfit, and would lie over it.
        for picture in skeleton.worn_pictures(slot)?.into_iter().filter(|picture| picture.item.is_none()) {
            fitting.attire.taken_over.insert(slot.to_owned());
            fitting.skeleton.unswap(slot)?;
            fitting.skeleton.remove_overlays(slot)?;
            fitting.add(&self.key_of(&picture), Role::of(&picture), picture.placing, &self.assets)?;
        }
        Ok(fitting)
    }

    /// For a scene file's picture, a key that also works without that scene, if there is one beside it.
    fn key_of(&self, picture: &WornPicture) -> String {
        let find = |frame: &Frame| {
            let in_atlases =
                self.shelf_sources().into_iter().map(|atlas| format!("{atlas}#{}", frame.name()));
            let is_same = |other: Frame| other.texture().name() == frame.texture().name();
            let mut keys = std::iter::once(path::join(self.folder(), frame.name())).chain(in_atlases);
            keys.find(|key| self.assets.picture(key).is_ok_and(is_same))
        };
        picture
            .key
            .clone()
            .or_else(|| find(&picture.frame))
            .unwrap_or_else(|| picture.frame.name().to_owned())
    }
}
