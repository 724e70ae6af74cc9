//! Dressing a character slot by slot.

use marionet_core::{Color, Error, Result};

use super::placing::Fitting;
use super::slot::{Change, Substitute};
use super::{Dress, Swap};
use crate::draw::from_bytes;
use crate::rig::PlaceholderId;
use crate::{Find, Rig, Skeleton, SlotId};

impl Skeleton {
    /// Shows another picture in a slot of this character alone.
    ///
    /// The swap stays through attachment keys, crossfades, skin changes and the setup pose. It
    /// replaces whatever region or mesh the slot shows, or with [`Swap::attachment`] just one of
    /// them; an empty slot stays empty. The picture takes the slot's colour, blend mode and clip, and
    /// a mesh keeps its weights and deform keys. A later swap wins over an earlier one.
    ///
    /// ```
    /// # use marionet_core::{Color, Image, Limits};
    /// # use marionet_skeleton::{Fit, Rig, Skeleton, Swap};
    /// # let json = br#"{"bones": [{"name": "root"}], "slots": [{"name": "weapon", "bone": "root", "attachment": "sword"}],
    /// #     "skins": {"default": {"weapon": {"sword": {"width": 20, "height": 90}}}}}"#;
    /// # let mut hero = Skeleton::new(Rig::from_bytes("hero.json", json, &Limits::default())?);
    /// let axe = Image::filled(40, 60, Color::WHITE);
    /// hero.swap("weapon", Swap::new(axe).fit(Fit::Natural))?;
    /// assert_eq!(hero.slot_bounds("weapon")?.unwrap().size().to_array(), [40.0, 60.0]);
    /// hero.unswap("weapon")?;
    /// # Ok::<(), marionet_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A wrong slot, bone or attachment name lists the nearest ones, and changes nothing.
    pub fn swap(&mut self, slot: impl Find<SlotId>, picture: impl Into<Swap>) -> Result<()> {
        let (slot, swap) = (self.rig.find(slot)?, picture.into());
        let only = self.rig.find_key(slot, swap.attachment.as_deref())?;
        let fitting = Fitting::of(&swap, swap.picture.clone(), &self.rig)?;
        self.substitute(slot, only, Substitute::Picture(fitting));
        Ok(())
    }

    /// Undoes all of a slot's swaps and borrowed attachments. Those of the outfit stay.
    pub fn unswap(&mut self, slot: impl Find<SlotId>) -> Result<()> {
        self.undo_changes(self.rig.find(slot)?, &|change| matches!(change, Change::Swap(..)));
        Ok(())
    }

    /// Undoes the swap that was made for the attachment called `name`.
    pub fn unswap_attachment(&mut self, slot: impl Find<SlotId>, name: &str) -> Result<()> {
        let slot = self.rig.find(slot)?;
        let key = self.rig.find_key(slot, Some(name))?;
        self.undo_changes(slot, &|change| matches!(change, Change::Swap(only, _) if *only == key));
        Ok(())
    }

    /// Adds a picture to a slot, over its own and any added before.
    ///
    /// - Over a region it is placed as a swap would be: a badge.
    /// - Over a mesh it is placed within the mesh's picture, bends with it and ends at its outline: a tattoo.
    /// - On a slot that shows no picture it has its natural size, or fits its [box](Swap::box_size), and is centred on the bone: a hat.
    ///
    /// If the slot has a picture in the setup pose, whatever empties the slot hides the overlay too.
    pub fn overlay(&mut self, slot: impl Find<SlotId>, picture: impl Into<Swap>) -> Result<()> {
        let (slot, swap) = (self.rig.find(slot)?, picture.into());
        let only = self.rig.find_key(slot, swap.attachment.as_deref())?;
        let change = Change::Overlay(only, Fitting::of(&swap, swap.picture.clone(), &self.rig)?);
        self.edit_dress(slot, |changes| changes.direct.push(change));
        Ok(())
    }

    /// Removes the pictures that [`overlay`](Self::overlay) added to a slot.
    pub fn remove_overlays(&mut self, slot: impl Find<SlotId>) -> Result<()> {
        self.undo_changes(self.rig.find(slot)?, &|change| matches!(change, Change::Overlay(..)));
        Ok(())
    }

    /// Multiplies all that a slot draws by a colour with straight alpha. Unlike
    /// [`set_slot_color`](Self::set_slot_color), it stays when an animation keys the colour.
    pub fn dye(&mut self, slot: impl Find<SlotId>, color: Color) -> Result<()> {
        let is_dye = |change: &Change| matches!(change, Change::Dye(_));
        self.replace_changes(self.rig.find(slot)?, &is_dye, Some(Change::Dye(from_bytes(color))));
        Ok(())
    }

    /// Undoes [`dye`](Self::dye).
    pub fn undye(&mut self, slot: impl Find<SlotId>) -> Result<()> {
        self.undo_changes(self.rig.find(slot)?, &|change| matches!(change, Change::Dye(_)));
        Ok(())
    }

    /// Keeps a slot's pictures from being drawn, whatever animations put there.
    pub fn hide(&mut self, slot: impl Find<SlotId>) -> Result<()> {
        let is_hiding = |change: &Change| matches!(change, Change::Hidden(_));
        self.replace_changes(self.rig.find(slot)?, &is_hiding, Some(Change::Hidden(true)));
        Ok(())
    }

    /// Undoes [`hide`](Self::hide).
    pub fn unhide(&mut self, slot: impl Find<SlotId>) -> Result<()> {
        self.undo_changes(self.rig.find(slot)?, &|change| matches!(change, Change::Hidden(_)));
        Ok(())
    }

    /// Undoes every swap, overlay, dye and hidden slot, takes off the outfit and lets go of any baked page.
    pub fn undress(&mut self) {
        self.wear_items(Vec::new());
        self.dress = Dress::default();
        self.retained.forget();
    }

    /// Swaps that the new one would always cover are dropped, so repeating it holds nothing more.
    pub(super) fn substitute(&mut self, slot: SlotId, only: Option<PlaceholderId>, substitute: Substitute) {
        let is_covered =
            |change: &Change| matches!(change, Change::Swap(key, _) if only.is_none() || *key == only);
        self.replace_changes(slot, &is_covered, Some(Change::Swap(only, substitute)));
    }

    fn undo_changes(&mut self, slot: SlotId, is_undone: &dyn Fn(&Change) -> bool) {
        self.replace_changes(slot, is_undone, None);
    }

    fn replace_changes(&mut self, slot: SlotId, is_undone: &dyn Fn(&Change) -> bool, new: Option<Change>) {
        self.edit_dress(slot, |changes| {
            changes.direct.retain(|change| !is_undone(change));
            changes.direct.extend(new);
        });
    }
}

impl Rig {
    /// The placeholder called `name`, which need not be in a skin that is worn.
    pub(super) fn find_key(&self, slot: SlotId, name: Option<&str>) -> Result<Option<PlaceholderId>> {
        name.map(|name| self.find_placeholder(slot, name).ok_or_else(|| self.unknown_key(slot, name)))
            .transpose()
    }

    fn unknown_key(&self, slot: SlotId, name: &str) -> Error {
        let mut known = self.placeholders_of(slot).iter().map(|key| &*self.placeholders[key.index()].name);
        self.unknown("attachment", name, &mut known).at(format!("slot {:?}", self.slots[slot.index()].name))
    }
}
