//! Dressing from outside: the command line, dropped files and outfit files.

use std::path::Path;

use marionet::path;
use marionet::{AssetKind, Error, ErrorKind, Result};

use super::attire::Attire;
use super::catalog::is_folder;
use super::files::{absolute, relative_key, short_name};
use super::history::History;
use super::{Contents, Notice, Role, Session};
use crate::Options;

impl Session {
    /// Applies what the command line asked for, which is where undoing ends.
    pub(super) fn choose_from(&mut self, options: &Options) {
        if let Some(name) = &options.animation {
            let entry = self.contents().entries().position(|entry| entry == name);
            match entry {
                Some(entry) => self.show_entry(entry, false),
                None => self.play(Some(name)),
            }
        }
        if !options.skins.is_empty() {
            self.set_skins(options.skins.clone());
        }
        if let Some(outfit) = &options.outfit {
            self.wear(Some(absolute(outfit)));
            // The outfit's list of skins goes over those that were named, as in `render`.
            let listed = self.character().and_then(|character| character.attire.skins.clone());
            if let Some(mut skins) = listed {
                skins.retain(|skin| !options.skins.contains(skin));
                self.set_skins([options.skins.clone(), skins].concat());
            }
        }
        let swaps = if self.characters.is_empty() { &[] } else { options.swaps.as_slice() };
        for (target, picture) in swaps {
            let key =
                if self.assets.has_frame(picture) { picture.clone() } else { absolute(Path::new(picture)) };
            // A slot's own name may hold a colon.
            let is_slot = self.skeleton().is_some_and(|skeleton| skeleton.rig().slot(target).is_ok());
            let parts = target.split_once(':').filter(|_| !is_slot);
            let role =
                Role { is_overlay: false, attachment: parts.map(|(_, attachment)| attachment.to_owned()) };
            let mut placing = options.placing.clone();
            placing.fit = options.fit;
            self.select(Some(parts.map_or(target.as_str(), |(slot, _)| slot).to_owned()));
            self.refit(|fitting, assets| fitting.add(&key, role, placing, assets));
        }
        self.select(None);
        self.end_step();
        self.give_up_work();
        self.history = History::starting_at(self.attires());
    }

    /// Wears an outfit file, or only what the open file gives, in place of all changes.
    pub(crate) fn wear(&mut self, outfit_file: Option<String>) {
        let Some(character) = self.character() else { return };
        let mut attire = Attire { skins: character.attire.skins.clone(), outfit_file, ..Attire::default() };
        let as_opened = self.contents().scene(0, false).unwrap_or_default();
        let Some(skeleton) = as_opened.node(character.node).ok().and_then(|node| node.skeleton()) else {
            return;
        };
        match attire.read_again(skeleton, &self.assets) {
            Ok(()) => self.choose(|character| {
                (character.saved, character.saved_as) = (attire.outfit.clone(), attire.outfit_file.clone());
                character.attire = attire;
            }),
            Err(error) => self.notice = Some(Notice::Failed(error)),
        }
    }

    pub(crate) fn save_outfit(&mut self, file: &str) {
        self.notice = Some(match self.write_outfit(file) {
            Ok(()) => {
                let character = &mut self.characters[self.current];
                (character.saved, character.saved_as) =
                    (character.attire.outfit.clone(), Some(file.to_owned()));
                Notice::Done(format!("Saved {}", short_name(file)))
            }
            Err(error) => Notice::Failed(error),
        });
    }

    fn write_outfit(&self, file: &str) -> Result<()> {
        let refuse = |cause| Error::new(ErrorKind::InvalidArgument, cause).in_file(file);
        let (character, skeleton) =
            self.character().zip(self.skeleton()).ok_or_else(|| refuse("no skeleton is open"))?;
        // Skeletons and scenes end in `.json` too.
        if Path::new(file).exists() && self.peek(file)? != AssetKind::Outfit {
            return Err(
                refuse("this is not an outfit, so it is not overwritten").with_help("choose another name")
            );
        }
        let outfit = character.attire.whole_outfit(skeleton);
        let json = outfit.with_picture_keys(|key| relative_key(path::folder(file), key)).to_json();
        // Unguarded, because saving over the outfit that was loaded is what the user asked for.
        let outputs = marionet::OutputFiles::default();
        outputs.write(file, json.as_bytes())?;
        outputs.commit()
    }

    /// What a file holds, without its being watched from then on.
    fn peek(&self, file: &str) -> Result<AssetKind> {
        self.assets_for_listing(path::folder(file)).identify(file)
    }

    /// Does the likeliest thing with a file that was dropped or chosen: wears it, swaps it in, or opens it.
    pub(crate) fn take_file(&mut self, file: &str) {
        self.notice = None;
        let lacks_pictures = matches!(self.contents(), Contents::Skeleton(skeleton) if !skeleton.rig().missing_regions().is_empty());
        let dressing = !self.characters.is_empty() && !self.browsing;
        let has_slot = dressing && self.slot.is_some();
        match self.peek(file) {
            _ if has_slot && is_folder(file) => self.stock(file),
            Ok(AssetKind::Outfit) if dressing => self.wear(Some(file.to_owned())),
            Ok(AssetKind::Atlas) if dressing && lacks_pictures => {
                self.rig_options.atlas = Some(file.to_owned());
                self.reload();
            }
            Ok(AssetKind::Atlas) if has_slot => self.stock(file),
            Ok(AssetKind::Texture | AssetKind::Unknown) if has_slot => self.put_on(file),
            // It was surely meant to be worn.
            Ok(AssetKind::Texture) if dressing => {
                let error =
                    Error::new(ErrorKind::InvalidArgument, "no slot is selected to wear this picture");
                self.notice = Some(Notice::Failed(
                    error.with_help("click a part of the character, then drop it again"),
                ));
            }
            _ => self.open(file),
        }
    }
}
