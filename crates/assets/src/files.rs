//! Files as they are stored, for the crates that inspect, unpack and pack them.

use marionet_atlas::AtlasFile;
use marionet_codec::{AlphaPolicy, DecodeOptions, TextureFile};
use marionet_core::{Error, Frame, Result};

use crate::Assets;
use crate::decoding::{Decoded, Role};

/// What Marionet's other crates ask of [`Assets`]. Paths of atlases and skeletons have been
/// [located](Assets::locate), unless the method reads them.
pub trait AssetFiles {
    /// Names the file in an error, as the source shows it.
    fn blame<'a>(&'a self, path: &'a str) -> impl Fn(Error) -> Error + 'a;

    /// Gives the [warning handler](Assets::with_warning_handler) a sentence about a file.
    fn warn(&self, path: &str, warning: &str);

    /// Whether a located path is an asset of a Cocos Creator folder, and not a plain file.
    fn is_in_creator(&self, path: &str) -> bool;

    /// Reads an atlas without its pages. It is not cached.
    fn read_atlas(&self, path: &str) -> Result<AtlasFile>;

    /// As [`Assets::load_atlas`], and returns what [`Assets::atlas_warnings`] would if the atlas was new.
    fn load_atlas_with_warnings(&mut self, path: &str) -> Result<Vec<String>>;

    /// The path of one page's image.
    fn locate_page(&self, atlas_path: &str, atlas: &AtlasFile, page: usize) -> Result<String>;

    /// How a page relates to alpha. `premultiplied` overrides what the file says.
    fn page_alpha(
        &self,
        atlas_path: &str,
        atlas: &AtlasFile,
        page: usize,
        premultiplied: Option<bool>,
    ) -> AlphaPolicy;

    /// The path of the atlas that belongs to a skeleton.
    fn find_atlas(&self, skeleton: &str) -> Result<String>;

    /// An image file or `ATLAS#FRAME`, from the first of `folders` that has it. Cached names do not count.
    fn file_picture(&self, folders: &[&str], key: &str) -> Result<Frame>;

    /// Charges the load under way for the copies that swapping this frame in may make of it.
    fn charge_swapped(&self, frame: &Frame) -> Result<()>;

    /// Reads a file's pixels as stored, joined with any alpha that is stored apart.
    fn decode(&self, path: &str) -> Result<TextureFile>;

    /// As [`decode`](Self::decode), but any warning is returned. `page` is an atlas and the file's place in it.
    fn examine(&self, path: &str, page: Option<(&AtlasFile, usize)>) -> Result<Decoded>;

    /// What the decoders need to know of [`Assets::options`].
    fn decode_options(&self) -> DecodeOptions;
}

impl AssetFiles for Assets {
    fn blame<'a>(&'a self, path: &'a str) -> impl Fn(Error) -> Error + 'a {
        move |error| error.in_file(self.source().display(path))
    }

    fn warn(&self, path: &str, warning: &str) {
        if let Some(handler) = &self.on_warning {
            handler(&format!("{}: {warning}", self.source().display(path)));
        }
    }

    #[cfg_attr(not(feature = "creator"), expect(unused_variables, reason = "no path is then Creator's"))]
    fn is_in_creator(&self, path: &str) -> bool {
        #[cfg(feature = "creator")]
        if let Ok(Some(_)) = self.creator_asset(path) {
            return true;
        }
        false
    }

    fn read_atlas(&self, path: &str) -> Result<AtlasFile> {
        let located = self.locate(path)?;
        let read = || AtlasFile::read(&self.read_located(&located)?, self.limits()).map_err(self.blame(path));
        self.described_atlas(&located)?.map_or_else(read, Ok)
    }

    fn load_atlas_with_warnings(&mut self, path: &str) -> Result<Vec<String>> {
        self.load_atlas_by(
            path,
            if self.load().defers_pages { Self::deferred_entries } else { Self::ready_entries },
        )
    }

    fn locate_page(&self, atlas_path: &str, atlas: &AtlasFile, page: usize) -> Result<String> {
        self.in_one_load().page_path(atlas_path, atlas, page)
    }

    fn page_alpha(
        &self,
        atlas_path: &str,
        atlas: &AtlasFile,
        page: usize,
        premultiplied: Option<bool>,
    ) -> AlphaPolicy {
        self.page_recipe(atlas_path, atlas, page, premultiplied).alpha
    }

    fn find_atlas(&self, skeleton: &str) -> Result<String> {
        self.in_one_load().atlas_beside(skeleton)
    }

    fn file_picture(&self, folders: &[&str], key: &str) -> Result<Frame> {
        self.in_one_load().picture_in_files(folders, key)
    }

    fn charge_swapped(&self, frame: &Frame) -> Result<()> {
        self.load().charge_copies(frame)
    }

    fn decode(&self, path: &str) -> Result<TextureFile> {
        Ok(self.accept(path, self.examine(path, None)?))
    }

    fn examine(&self, path: &str, page: Option<(&AtlasFile, usize)>) -> Result<Decoded> {
        let assets = self.in_one_load();
        assets.decode_located(
            &assets.locate(path)?,
            page.map_or(Role::Loose, |(atlas, page)| Role::page_of(atlas, page)),
        )
    }

    fn decode_options(&self) -> DecodeOptions {
        let mut options = DecodeOptions::default();
        options.limits = self.limits().clone();
        options.ccz_key = self.options().ccz_key;
        options.budget = Some(self.load().budget.clone());
        options
    }
}
