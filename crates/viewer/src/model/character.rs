//! What the user has chosen for one skeleton. It is all by name, so it outlasts a reload.

use std::collections::BTreeMap;

use marionet::glam::Vec2;
use marionet::path;
use marionet::{Assets, Color, Error, Fit, Item, NodeId, Outfit, Result, Skeleton, Swap};

/// What has been done to one slot.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SlotEdit {
    /// An asset key.
    pub(crate) picture: Option<String>,
    /// The one attachment that the picture replaces, instead of all.
    pub(crate) attachment: Option<String>,
    /// Whether the picture is added over the slot's own.
    pub(crate) overlay: bool,
    pub(crate) fit: Fit,
    pub(crate) offset: Vec2,
    pub(crate) rotation: f32,
    pub(crate) scale: f32,
    pub(crate) dye: Color,
    pub(crate) hidden: bool,
}

impl Default for SlotEdit {
    fn default() -> Self {
        Self {
            picture: None,
            attachment: None,
            overlay: false,
            fit: Fit::default(),
            offset: Vec2::ZERO,
            rotation: 0.0,
            scale: 1.0,
            dye: Color::WHITE,
            hidden: false,
        }
    }
}

impl SlotEdit {
    fn item(&self, slot: &str) -> Item {
        let mut item = Item::new(slot);
        if let Some(picture) = &self.picture {
            let swap = Swap::named(picture.as_str()).fit(self.fit).offset(self.offset.x, self.offset.y);
            let swap = swap.rotation(self.rotation).scale(self.scale, self.scale);
            item = match &self.attachment {
                _ if self.overlay => item.overlay(slot, swap),
                Some(attachment) => item.swap(slot, swap.attachment(attachment.as_str())),
                None => item.swap(slot, swap),
            };
        }
        if self.dye != Color::WHITE {
            item = item.dye(slot, self.dye);
        }
        if self.hidden { item.hide(slot) } else { item }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Character {
    pub(crate) node: NodeId,
    pub(crate) label: String,
    /// `None` leaves what the file plays, and `Some(None)` is the setup pose.
    pub(crate) animation: Option<Option<String>>,
    /// `None` leaves the file's.
    pub(crate) skins: Option<Vec<String>>,
    pub(crate) outfit_file: Option<String>,
    pub(crate) edits: BTreeMap<String, SlotEdit>,
}

impl Character {
    pub(super) fn new(node: NodeId, label: String) -> Self {
        Self { node, label, animation: None, skins: None, outfit_file: None, edits: BTreeMap::new() }
    }

    /// Applies every choice that can be applied, and returns the errors of the others.
    pub(super) fn apply(&self, skeleton: &mut Skeleton, assets: &Assets, looping: bool) -> Vec<Error> {
        let mut outcomes = Vec::new();
        outcomes.extend(self.skins.as_ref().map(|skins| skeleton.set_skins(skins)));
        if self.outfit_file.is_some() {
            outcomes.push(self.loaded_outfit(assets).and_then(|outfit| {
                skeleton.undress();
                skeleton.wear(&outfit, assets)
            }));
        }
        for (slot, edit) in &self.edits {
            // A scene file's own swap would lie on top of the outfit's.
            let replaces = edit.picture.is_some() && !edit.overlay;
            let uncovered = if replaces { skeleton.unswap(slot) } else { Ok(()) };
            outcomes.push(uncovered.and_then(|()| skeleton.put_on(edit.item(slot), assets)));
        }
        if let Some(animation) = &self.animation {
            skeleton.clear_tracks();
            skeleton.reset_pose();
            skeleton.reset_physics();
            outcomes.extend(
                animation
                    .as_ref()
                    .map(|name| skeleton.play(name).map(|entry| _ = entry.set_looping(looping))),
            );
        }
        skeleton.advance(0.0);
        outcomes.into_iter().filter_map(Result::err).collect()
    }

    /// The skins, the outfit file's items, and an item for each edited slot.
    pub(super) fn outfit(&self, skeleton: &Skeleton, assets: &Assets) -> Result<Outfit> {
        let loaded = self.loaded_outfit(assets)?;
        let skins = self.skins.clone().unwrap_or_else(|| skeleton.skins().map(str::to_owned).collect());
        let has_skins = !skins.is_empty() && (self.skins.is_some() || self.outfit_file.is_none());
        let skin_item =
            has_skins.then(|| skins.iter().fold(Item::new("skins"), |item, skin| item.skin(skin.as_str())));
        let edits = self.edits.iter().map(|(slot, edit)| edit.item(slot));
        Ok(skin_item.into_iter().chain(edits).fold(loaded, Outfit::with))
    }

    /// With absolute keys for the pictures that lie beside the file.
    fn loaded_outfit(&self, assets: &Assets) -> Result<Outfit> {
        let Some(file) = &self.outfit_file else { return Ok(Outfit::new()) };
        Ok(assets.outfit(file)?.with_picture_keys(|key| {
            let beside = path::beside(file, key);
            let is_elsewhere =
                assets.has_frame(key) || (assets.picture(&beside).is_err() && assets.picture(key).is_ok());
            if is_elsewhere { key.to_owned() } else { beside }
        }))
    }
}
