//! Dressing the current character: picking slots, offering pictures, dropped files and outfit files.

use std::path::Path;

use marionet::glam::Vec2;
use marionet::path;
use marionet::tools::is_picture_name;
use marionet::{AssetKind, Error, ErrorKind, Frame, Rect, Result};

use super::files::{ATLAS_ENDINGS, absolute, has_ending, relative_key, short_name};
use super::pick::visible_slot;
use super::{Contents, Notice, Session, SlotEdit};
use crate::Options;

/// Pictures on offer for swaps: the frames of an atlas, or the picture files of a folder.
#[derive(Clone, Debug)]
pub(crate) struct Shelf {
    pub(crate) source: String,
    /// Each asset key, and its picture if that is loaded already.
    pub(crate) pictures: Vec<(String, Option<Frame>)>,
}

impl Session {
    /// Applies what the command line asked for.
    pub(super) fn choose_from(&mut self, options: &Options) {
        if !options.skins.is_empty() {
            self.set_skins(options.skins.clone());
        }
        if let Some(name) = &options.animation {
            match self.contents().entries().iter().position(|entry| entry == name) {
                Some(entry) => self.show_entry(entry, false),
                None => self.play(Some(name)),
            }
        }
        if let Some(outfit) = &options.outfit {
            self.wear(Some(absolute(outfit)));
        }
        for (target, picture) in &options.swaps {
            let key =
                if self.assets.has_frame(picture) { picture.clone() } else { absolute(Path::new(picture)) };
            // A slot's own name may hold a colon.
            let is_slot = self.skeleton().is_some_and(|skeleton| skeleton.rig().slot(target).is_ok());
            let parts = target.split_once(':').filter(|_| !is_slot);
            let attachment = parts.map(|(_, attachment)| attachment.to_owned());
            let edit = SlotEdit { picture: Some(key), attachment, fit: options.fit, ..SlotEdit::default() };
            self.edit(parts.map_or(target, |(slot, _)| slot), edit);
        }
    }

    /// The frontmost character and slot under a point of the scene.
    pub(crate) fn slot_at(&self, point: Vec2) -> Option<(usize, String)> {
        self.characters.iter().enumerate().rev().find_map(|(place, character)| {
            let node = self.player.scene.node(character.node).ok().filter(|node| node.is_visible())?;
            let skeleton = node.skeleton()?;
            let slot = visible_slot(skeleton, node.to_scene().inverse().transform_point2(point))?;
            Some((place, skeleton.rig().slot(slot).ok()?.name().to_owned()))
        })
    }

    /// In scene space. An empty slot is the point where its bone is.
    pub(crate) fn slot_bounds(&self, character: usize, slot: &str) -> Option<Rect> {
        let node = self.player.scene.node(self.characters.get(character)?.node).ok()?;
        let skeleton = node.skeleton()?;
        let bounds = skeleton
            .slot_bounds(slot)
            .ok()?
            .or(Rect::around([skeleton.slot_world(slot).ok()?.translation]))?;
        Some(bounds.transformed(&node.to_scene()))
    }

    pub(crate) fn edit_of(&self, slot: &str) -> Option<&SlotEdit> {
        self.characters.get(self.current)?.edits.get(slot)
    }

    pub(crate) fn edit(&mut self, slot: &str, edit: SlotEdit) {
        self.choose(|character| {
            character.edits.insert(slot.to_owned(), edit);
            character.edits.retain(|_, edit| *edit != SlotEdit::default());
        });
    }

    /// A slot that never shows anything has nothing to swap, so the picture is laid on it.
    pub(crate) fn swap(&mut self, slot: &str, key: &str) {
        let info = self.skeleton().and_then(|skeleton| skeleton.rig().slot(slot).ok());
        let always_empty = info.is_some_and(|info| info.attachments().next().is_none());
        let edit = self.edit_of(slot).cloned().unwrap_or_default();
        self.edit(
            slot,
            SlotEdit { picture: Some(key.to_owned()), overlay: edit.overlay || always_empty, ..edit },
        );
    }

    /// Wears an outfit file, or none, in place of all edits.
    pub(crate) fn wear(&mut self, outfit_file: Option<String>) {
        self.choose(|character| {
            character.outfit_file = outfit_file;
            character.edits.clear();
        });
    }

    pub(crate) fn save_outfit(&mut self, file: &str) {
        self.notice = Some(match self.write_outfit(file) {
            Ok(()) => Notice::Done(format!("Saved {}", short_name(file))),
            Err(error) => Notice::Failed(error),
        });
    }

    fn write_outfit(&self, file: &str) -> Result<()> {
        let refuse = |cause| Error::new(ErrorKind::InvalidArgument, cause).in_file(file);
        let (character, skeleton) = self
            .characters
            .get(self.current)
            .zip(self.skeleton())
            .ok_or_else(|| refuse("no skeleton is open"))?;
        // Skeletons and scenes end in `.json` too.
        if Path::new(file).exists() && self.assets.identify(file)? != AssetKind::Outfit {
            return Err(
                refuse("this is not an outfit, so it is not overwritten").with_help("choose another name")
            );
        }
        let outfit = character.outfit(skeleton, &self.assets)?;
        let json = outfit.with_picture_keys(|key| relative_key(path::folder(file), key)).to_json();
        // Unguarded, because saving over the outfit that was loaded is what the user asked for.
        let outputs = marionet::OutputFiles::default();
        outputs.write(file, json.as_bytes())?;
        outputs.commit()
    }

    /// Does the likeliest thing with a file that was dropped or chosen: wears it, swaps it in, or opens it.
    pub(crate) fn take_file(&mut self, file: &str) {
        self.notice = None;
        let lacks_pictures = matches!(self.contents(), Contents::Skeleton(skeleton) if !skeleton.rig().missing_regions().is_empty());
        let dressing = !self.characters.is_empty();
        match (self.assets.identify(file), self.slot.clone()) {
            (Ok(AssetKind::Outfit), _) if dressing => self.wear(Some(file.to_owned())),
            (Ok(AssetKind::Atlas), _) if lacks_pictures => self.set_atlas(file),
            (Ok(AssetKind::Atlas), Some(_)) => self.stock(file),
            (Ok(AssetKind::Texture | AssetKind::Unknown), Some(slot)) => self.swap(&slot, file),
            // Opening it would throw the user's work away.
            (Ok(AssetKind::Texture), None) if dressing => {
                let error =
                    Error::new(ErrorKind::InvalidArgument, "no slot is selected to wear this picture");
                self.notice = Some(Notice::Failed(
                    error.with_help("click a part of the character, then drop it again"),
                ));
            }
            _ => self.open(file),
        }
    }

    pub(crate) fn picture(&self, key: &str) -> Result<Frame> {
        self.assets.picture(key)
    }

    /// The atlases beside the open file, and the folder itself.
    pub(crate) fn shelf_sources(&self) -> Vec<String> {
        let mut sources = self.files_in(self.folder());
        sources.retain(|file| has_ending(file, &ATLAS_ENDINGS));
        // The skeleton's own parts are the least likely to be wanted.
        sources.sort_by_key(|file| !has_ending(file, &["plist"]));
        sources.push(self.folder().to_owned());
        sources
    }

    pub(crate) fn stock(&mut self, source: &str) {
        match self.read_shelf(source) {
            Ok(shelf) => self.shelf = Some(shelf),
            Err(error) => self.notice = Some(Notice::Failed(error)),
        }
    }

    /// Reads the shelf again, or finds a first one.
    pub(super) fn restock(&mut self) {
        let held = self.shelf.take().map(|shelf| shelf.source);
        if !self.characters.is_empty() {
            self.shelf =
                held.into_iter().chain(self.shelf_sources()).find_map(|source| self.read_shelf(&source).ok());
        }
    }

    fn read_shelf(&self, source: &str) -> Result<Shelf> {
        let pictures = if source == self.folder() {
            let files = self.files_in(source).into_iter();
            files.filter(|file| is_picture_name(file)).map(|file| (file, None)).collect()
        } else {
            let frames = self.assets.atlas_frames(source)?.into_iter();
            frames.map(|frame| (format!("{source}#{}", frame.name()), Some(frame))).collect()
        };
        Ok(Shelf { source: source.to_owned(), pictures })
    }
}
