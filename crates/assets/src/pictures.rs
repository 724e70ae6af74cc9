//! Pictures by asset key, which is how outfits and the command line name them.

use marionet_codec::FileFormat;
use marionet_core::{Error, ErrorKind, Frame, Result, Texture};
use marionet_skeleton::{Outfit, Pictures, Skeleton};

use crate::held::Recipe;
use crate::source::path;
use crate::{AssetKind, Assets};

impl Assets {
    /// The picture that an asset key names. The key is tried as
    ///
    /// 1. the name of a cached frame, which includes what [`add_picture`](Self::add_picture) registered;
    /// 2. the path of an image file, turned upright if it is a photo;
    /// 3. `ATLAS#FRAME`, a frame of a plist, JSON or Spine atlas that need not be loaded.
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
        let mut options = self.decode_options();
        options.obey_orientation = true;
        let file = self.source().decode(name, bytes, &options).map_err(|error| error.in_file(name))?;
        Ok(Texture::new(name, file.into_texture(self.sprite_recipe().alpha, None)).into())
    }

    /// As [`picture`](Self::picture), with paths starting at `folder`.
    #[doc(hidden)]
    pub fn picture_from(&self, folder: &str, key: &str) -> Result<Frame> {
        self.picture_in(&[folder], key)
    }

    /// Reads an outfit file.
    pub fn outfit(&self, path: &str) -> Result<Outfit> {
        Outfit::from_bytes(&self.source().display(path), &self.read(path)?, self.limits())
    }

    /// Reads an outfit file and puts it on. Its pictures are looked for beside the file first, and
    /// [`Skeleton::outfit`] then names those by their whole paths.
    pub fn dress(&self, skeleton: &mut Skeleton, outfit_path: &str) -> Result<()> {
        let located = self.locate(outfit_path)?;
        self.wear_from(skeleton, &self.outfit(&located)?, path::folder(&located))
    }

    /// Puts on an outfit whose pictures are looked for in `folder` first.
    #[doc(hidden)]
    pub fn wear_from(&self, skeleton: &mut Skeleton, outfit: &Outfit, folder: &str) -> Result<()> {
        let folders = if folder.is_empty() { &[""][..] } else { &[folder, ""] };
        let file = |path: &str| self.find_as_written(path).ok().flatten();
        let outfit = outfit.with_picture_keys(|key| {
            let (name, frame) = key.split_at(key.find('#').unwrap_or(key.len()));
            file(&path::join(folder, name)).map_or_else(|| key.to_owned(), |found| found + frame)
        });
        skeleton.wear(&outfit, &|key: &str| match file(key) {
            Some(file) => self.upright_picture(&file),
            None => self.picture_in(folders, key),
        })
    }

    fn picture_in(&self, folders: &[&str], key: &str) -> Result<Frame> {
        if self.has_frame(key) { self.frame(key) } else { self.file_picture(folders, key) }
    }

    /// An image file, or `ATLAS#FRAME`, from the first of `folders` that has it.
    #[doc(hidden)]
    pub fn file_picture(&self, folders: &[&str], key: &str) -> Result<Frame> {
        // Another letter case comes last, since finding it lists folders that may hold thousands of outfits.
        for find in [Self::find_as_written, Self::find] {
            for folder in folders {
                if let Some(file) = find(self, &path::join(folder, key))? {
                    return self.upright_picture(&file);
                }
                // Both a path and a frame's name may hold a `#` of their own.
                for (split, _) in key.match_indices('#') {
                    if let Some(atlas) = find(self, &path::join(folder, &key[..split]))? {
                        return self.frame_of(&atlas, &key[split + 1..]);
                    }
                }
            }
        }
        Err(self.no_picture(folders.first().unwrap_or(&""), key))
    }

    fn no_picture(&self, folder: &str, key: &str) -> Error {
        let file = key.split_once('#').map_or(key, |(atlas, _)| atlas);
        let no_file = crate::source::not_found(self.source(), &path::join(folder, file));
        match self.frame(key) {
            Err(no_frame) if file == key && no_file.help().is_none() && self.frames.len() > 0 => {
                let error = Error::new(ErrorKind::NotFound, "no such file, and no frame of that name");
                error.in_file(no_file.file().unwrap_or(key)).with_help(no_frame.help().unwrap_or_default())
            }
            _ => no_file,
        }
    }

    /// A whole image file as a picture for a swap.
    fn upright_picture(&self, path: &str) -> Result<Frame> {
        let path = self.locate(path)?;
        let (plain, upright) = (self.sprite_recipe(), Recipe { upright: true, ..self.sprite_recipe() });
        if let Some(texture) = self.held().texture(&path, upright) {
            return Ok(texture.into());
        }
        // A file that sprites use already is not held a second time, unless it may be a turned photo.
        let is_cached = self.held().texture(&path, plain).is_some();
        let may_be_photo = || {
            let format = self.read(&path).ok().and_then(|bytes| marionet_codec::sniff(&bytes));
            matches!(format, Some(FileFormat::Jpeg | FileFormat::WebP | FileFormat::Tiff))
        };
        let texture =
            self.load_texture(&path, if is_cached && !may_be_photo() { plain } else { upright }, None);
        texture.map(Frame::from).map_err(|error| match self.identify(&path) {
            Ok(AssetKind::Atlas) => {
                self.blame(&path)(Error::invalid_argument("this is an atlas, not one picture"))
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
}
