//! Pictures by asset key, which is how outfits and the command line name them.

use std::rc::Rc;
use std::sync::Arc;

use marionet_core::{Error, ErrorKind, Frame, Result, gather};
use marionet_skeleton::{Outfit, Pictures, Rig, Skeleton, WithLenders, wear_within};

#[cfg(feature = "creator")]
use crate::creator::{CreatorAsset, Wanted};
use crate::decoding::Role;
use crate::held::Recipe;
use crate::pages::ends_a_search;
use crate::source::path;
use crate::{AssetFiles, AssetKind, Assets, RigOptions};

/// How many of a key's `#` are tried as the end of an atlas's path. Each costs a look in the source.
pub(crate) const MOST_SPLITS: usize = 8;

impl Assets {
    /// The picture that an asset key names. The key is tried as
    ///
    /// 1. the name of a cached frame, which includes what [`add_picture`](Self::add_picture) registered;
    /// 2. the path of an image file, turned upright if it is a photo;
    /// 3. `ATLAS#FRAME`, a frame of a plist, JSON or Spine atlas that need not be loaded;
    /// 4. `FOLDER#NAME`, a sprite frame or a picture of a Cocos Creator project or build.
    pub fn picture(&self, key: &str) -> Result<Frame> {
        self.picture_from("", key)
    }

    /// Decodes an image file's bytes, turning a photo upright, and registers the picture under `key`.
    /// [`remove_frame`](Self::remove_frame) forgets it again.
    pub fn add_picture(&mut self, key: &str, bytes: &[u8]) -> Result<Frame> {
        let frame = self.decode_picture(key, bytes)?;
        self.add_frame(key, &frame);
        Ok(frame)
    }

    /// Decodes an image file's bytes, turning a photo upright. Nothing is cached: the texture is freed
    /// with its last user. `name` is for messages.
    pub fn decode_picture(&self, name: &str, bytes: &[u8]) -> Result<Frame> {
        let file = self.decode_swap_bytes(name, bytes)?;
        Ok(self.new_texture(name, file.into_texture(self.sprite_recipe().alpha, None)).into())
    }

    /// As [`picture`](Self::picture), with paths starting at `folder`.
    pub fn picture_from(&self, folder: &str, key: &str) -> Result<Frame> {
        self.in_one_load().picture_in(&[folder], key)
    }

    /// Reads an outfit file.
    pub fn outfit(&self, path: &str) -> Result<Outfit> {
        let assets = self.in_one_load();
        let (load, path) = (assets.load(), assets.locate(path)?);
        let read = || {
            let file = assets.read_located(&path)?;
            load.budget.work("reading it", 8 * file.len() as u64)?;
            load.budget.charge("its items", 4 * file.len() as u64)?;
            Outfit::from_bytes(&self.source().display(&path), &file, self.limits())
        };
        let copy = |outfit: Outfit| {
            load.budget.charge("its items", 8 * outfit.items().len() as u64)?;
            Ok(outfit)
        };
        load.once(|seen| &mut seen.outfits, &path, read).and_then(copy).map_err(self.blame(&path))
    }

    /// Reads an outfit file and puts it on. Its pictures are looked for beside the file first, and
    /// [`Skeleton::outfit`] then names those by their whole paths.
    pub fn dress(&self, skeleton: &mut Skeleton, outfit_path: &str) -> Result<()> {
        let assets = self.in_one_load();
        let located = assets.locate(outfit_path)?;
        assets
            .wear_from(skeleton, &assets.outfit(&located)?, path::folder(&located))
            .map_err(self.blame(&located))
    }

    /// Puts on an outfit whose pictures are looked for in `folder` first, as [`dress`](Self::dress) does with
    /// the folder of the outfit's file.
    pub fn wear_from(&self, skeleton: &mut Skeleton, outfit: &Outfit, folder: &str) -> Result<()> {
        let assets = self.in_one_load();
        let folders = if folder.is_empty() { &[""][..] } else { &[folder, ""] };
        let file = |path: &str| match assets.find_as_written(path) {
            Err(error) if !ends_a_search(&error) => Ok(None),
            found => found,
        };
        let keys = outfit.picture_keys();
        #[cfg(feature = "creator")]
        let lent: std::collections::HashSet<&str> =
            outfit.lenders().into_iter().flat_map(|(rig, atlas)| [Some(rig), atlas]).flatten().collect();
        let beside = |key: &str| {
            assets.load().budget.charge("its outfits", key.len() as u64)?;
            let (name, frame) = key.split_at(key.find('#').unwrap_or(key.len()));
            let found = file(&path::join(folder, name))?.map(|found| found + frame);
            #[cfg(feature = "creator")]
            if found.is_none() {
                let wanted = match (lent.contains(key), keys.binary_search(&key).is_ok()) {
                    // A short name can mean both a skeleton and its page, so it stays short.
                    (true, true) => return Ok(None),
                    (true, false) => Wanted::Any,
                    (false, _) => Wanted::Picture,
                };
                return Ok(assets
                    .find_in_creator(&path::join(folder, key), wanted)?
                    .map(|asset| asset.key()));
            }
            Ok(found)
        };
        // The character keeps a copy of its own, in which the keys are whole paths.
        let names = outfit.items().flat_map(|item| item.slots().chain(item.skins()).chain([item.name()]));
        let bytes: usize = names.map(|name| 256 + name.len() + folder.len()).sum();
        assets.load().budget.charge("its outfits", bytes as u64)?;
        gather(keys.iter().copied().map(beside))?;
        let outfit =
            outfit.with_picture_keys(|key| beside(key).ok().flatten().unwrap_or_else(|| key.to_owned()));
        let pictures = |key: &str| match file(key)? {
            Some(file) => assets.upright_picture(&file),
            None => assets.picture_in(folders, key),
        };
        let lenders = |rig: &str, atlas: Option<&str>| assets.lender_in(folder, rig, atlas);
        wear_within(skeleton, &outfit, &WithLenders(pictures, lenders), &assets.load().budget)
    }

    /// A lender's paths are as written if there are such files or assets, and else start at `folder`.
    fn lender_in(&self, folder: &str, rig: &str, atlas: Option<&str>) -> Result<Arc<Rig>> {
        let placed = |file: &str| -> Result<String> {
            if let Some(found) = self.find_as_written(file)? {
                return Ok(found);
            }
            #[cfg(feature = "creator")]
            if let Some(asset) = self.find_in_creator(&path::tidy(file), Wanted::Any)? {
                return Ok(asset.key());
            }
            Ok(path::join(folder, file))
        };
        let options = RigOptions { atlas: atlas.map(placed).transpose()?, ..RigOptions::default() };
        self.rig_with(&placed(rig)?, &options)
    }

    fn picture_in(&self, folders: &[&str], key: &str) -> Result<Frame> {
        let frame = if self.has_frame(key) { self.frame(key) } else { self.picture_in_files(folders, key) }?;
        self.charge_swapped(&frame).map(|()| frame)
    }

    pub(crate) fn picture_in_files(&self, folders: &[&str], key: &str) -> Result<Frame> {
        // Another letter case comes last, since finding it lists folders that may hold thousands of outfits.
        for is_as_written in [true, false] {
            let find = if is_as_written { Self::find_as_written } else { Self::find };
            for folder in folders {
                #[cfg(feature = "creator")]
                if !is_as_written
                    && let Some(asset) = self.find_in_creator(&path::join(folder, key), Wanted::Picture)?
                {
                    return self.creator_picture(&asset);
                }
                if let Some(file) = find(self, &path::join(folder, key))? {
                    return self.upright_picture(&file);
                }
                // Both a path and a frame's name may hold a `#` of their own.
                for (split, _) in key.match_indices('#').take(MOST_SPLITS) {
                    if let Some(atlas) = find(self, &path::join(folder, &key[..split]))? {
                        return self.frame_of(&atlas, &key[split + 1..]);
                    }
                }
            }
        }
        #[cfg(feature = "creator")]
        if let Some(asset) = self.find_in_creator_source(key, Wanted::Picture)? {
            return self.creator_picture(&asset);
        }
        Err(self.no_picture(folders.first().unwrap_or(&""), key))
    }

    #[cfg(feature = "creator")]
    fn creator_picture(&self, asset: &CreatorAsset) -> Result<Frame> {
        if asset.kind() == AssetKind::Frame { asset.frame(self) } else { self.upright_picture(&asset.key()) }
    }

    fn no_picture(&self, folder: &str, key: &str) -> Error {
        #[cfg(feature = "creator")]
        if let Some(error) = self.not_in_creator(&path::join(folder, key)) {
            return error;
        }
        let file = key.split_once('#').map_or(key, |(atlas, _)| atlas);
        let no_file = self.not_found(&path::join(folder, file));
        match self.frame(key) {
            Err(no_frame)
                if file == key
                    && no_file.kind() == ErrorKind::NotFound
                    && no_file.help().is_none()
                    && self.frames.len() > 0 =>
            {
                let error = Error::new(ErrorKind::NotFound, "no such file, and no frame of that name");
                error.in_file(no_file.file().unwrap_or(key)).with_help(no_frame.help().unwrap_or_default())
            }
            _ => no_file,
        }
    }

    /// A whole image file as a picture for a swap. `path` has been located.
    fn upright_picture(&self, path: &str) -> Result<Frame> {
        self.load().once(|seen| &mut seen.pictures, path, || self.load_upright(path))
    }

    fn load_upright(&self, path: &str) -> Result<Frame> {
        let (plain, upright) = (self.sprite_recipe(), Recipe { role: Role::Swap, ..self.sprite_recipe() });
        // A file that sprites use already is not held a second time, unless it is a turned photo.
        let is_cached = |recipe| self.held().texture(path, recipe).is_some();
        let is_turned = || self.read(path).is_ok_and(|bytes| marionet_codec::is_turned_photo(&bytes));
        let texture = self.load_texture(
            path,
            if !is_cached(upright) && is_cached(plain) && !is_turned() { plain } else { upright },
            None,
        );
        texture.map(Frame::from).map_err(|error| match self.identify(path) {
            Ok(AssetKind::Atlas) if !ends_a_search(&error) => {
                self.blame(path)(Error::invalid_argument("this is an atlas, not one picture"))
                    .with_help(format!("name one of its frames: {path}#FRAME"))
            }
            _ => error,
        })
    }
}

impl Pictures for Assets {
    fn picture(&self, key: &str) -> Result<Frame> {
        Self::picture(self, key)
    }

    fn lender(&self, path: &str, atlas: Option<&str>) -> Result<Arc<Rig>> {
        self.lender_in("", path, atlas)
    }

    fn for_one_outfit(&self) -> Option<Box<dyn Pictures + '_>> {
        let assets = Rc::new(self.in_one_load());
        let for_lenders = Rc::clone(&assets);
        Some(Box::new(WithLenders(
            move |key: &str| assets.picture_from("", key),
            move |path: &str, atlas: Option<&str>| for_lenders.lender_in("", path, atlas),
        )))
    }
}
