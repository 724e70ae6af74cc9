//! Atlas files: finding and loading their pages, and caching their frames.

use std::sync::{Arc, OnceLock};

use marionet_atlas::{AtlasFile, AtlasFormat};
use marionet_codec::{AlphaPolicy, PixelFormat};
use marionet_core::{Error, ErrorKind, Frame, Remedy, Result, Sampling, Texture};

use crate::Assets;
use crate::frames::Entry;
use crate::held::{Asset, Recipe};
use crate::source::path;

/// All that is needed to load one page of an atlas.
#[derive(Debug)]
pub(crate) struct Page {
    path: String,
    recipe: Recipe,
    pixel_format: Option<PixelFormat>,
    sampling: Option<Sampling>,
}

impl Assets {
    /// Loads a plist, JSON or Spine atlas and its pages, and caches its frames by name.
    ///
    /// A name that is cached already keeps its frame. Loading an atlas again does nothing, except to
    /// bring back frames that were removed. If a page does not load, no frame is added.
    pub fn load_atlas(&mut self, path: &str) -> Result<()> {
        self.load_atlas_with_warnings(path).map(drop)
    }

    #[doc(hidden)]
    pub fn load_atlas_with_warnings(&mut self, path: &str) -> Result<Vec<String>> {
        self.load_atlas_by(path, Self::ready_entries)
    }

    /// What is odd about an atlas that loads all the same. `path` has been located.
    #[doc(hidden)]
    pub fn atlas_warnings(&self, path: &str, atlas: &AtlasFile) -> Vec<String> {
        let stem =
            |name: &str| path::file_name(&path::tidy(name)).split('.').next().map(str::to_ascii_lowercase);
        let mut warnings = atlas.warnings.clone();
        for (index, page) in atlas.pages.iter().enumerate().filter(|(_, page)| !page.file.is_empty()) {
            if let Ok(found) = self.locate_page(path, atlas, index)
                && stem(&found) != stem(&page.file)
            {
                warnings.push(format!("its page {:?} is missing, so {found} stands in", page.file));
            }
        }
        warnings
    }

    /// As [`load_atlas`](Self::load_atlas), but a page is loaded only when one of its frames is first
    /// asked for. A Spine atlas is loaded at once, because its rectangles depend on its pages.
    pub fn load_atlas_lazily(&mut self, path: &str) -> Result<()> {
        self.load_atlas_by(path, Self::lazy_entries).map(drop)
    }

    /// As [`load_atlas`](Self::load_atlas), with `texture` in place of the page that the file names.
    pub fn load_atlas_with(&mut self, path: &str, texture: &Texture) -> Result<()> {
        self.load_atlas_by(path, |_, _, atlas| entries_on(atlas, texture)).map(drop)
    }

    /// Caches the frames of a one-page atlas that is in memory. `name` stands for its path.
    pub fn load_atlas_bytes(&mut self, name: &str, bytes: &[u8], texture: &Texture) -> Result<()> {
        let atlas = AtlasFile::read(bytes, self.limits()).map_err(|error| error.in_file(name))?;
        let entries = entries_on(&atlas, texture).map_err(|error| error.in_file(name))?;
        self.frames.add_atlas(path::tidy(name), &atlas.frames, entries);
        Ok(())
    }

    /// Whether the atlas was loaded and still has all its frames.
    pub fn is_atlas_loaded(&self, path: &str) -> bool {
        self.frames.is_complete(&self.atlas_key(path))
    }

    /// Reads a loaded atlas and its pages again, and replaces its frames. Existing sprites see the new
    /// pixels but keep their old rectangles. On failure the frames stay as they were.
    pub fn reload_atlas(&mut self, path: &str) -> Result<()> {
        let path = self.locate(path)?;
        let Some(old_names) = self.frames.listed_by(&path) else {
            return Err(self.blame(&path)(Error::invalid_argument(
                "the atlas is not loaded, so it cannot be reloaded",
            )));
        };
        let mut atlas = self.read_atlas(&path)?;
        for page in self.pages(&path, &atlas, None)? {
            if self.held().at(&page.path).any(Asset::is_texture) {
                self.reload_texture(&page.path)?;
            }
        }
        let entries = self.ready_entries(&path, &mut atlas)?;
        self.frames.remove_listed(&path, &old_names);
        self.frames.remove_listed(&path, &names(&atlas));
        self.frames.add_atlas(path, &atlas.frames, entries);
        Ok(())
    }

    /// Forgets every frame name that the atlas lists, whichever atlas supplied the frame. Returns how many.
    pub fn remove_atlas(&mut self, path: &str) -> Result<usize> {
        let key = self.atlas_key(path);
        let listed = match self.frames.listed_by(&key) {
            Some(listed) => listed,
            None => names(&self.read_atlas(path)?).into(),
        };
        Ok(self.frames.remove_listed(&key, &listed))
    }

    /// The frames of an atlas in file order, without caching their names.
    pub fn atlas_frames(&self, path: &str) -> Result<Vec<Frame>> {
        let path = self.locate(path)?;
        self.frames_of(&path, &mut self.read_atlas(&path)?, None)
    }

    #[doc(hidden)]
    pub fn read_atlas(&self, path: &str) -> Result<AtlasFile> {
        AtlasFile::read(&self.read(path)?, self.limits()).map_err(self.blame(path))
    }

    /// One frame of an atlas, for which only its own page is loaded. `path` has been located.
    pub(crate) fn frame_of(&self, path: &str, name: &str) -> Result<Frame> {
        let atlas = self.remembered_atlas(path)?;
        let Some(frame) = atlas.frame(name) else {
            let names = atlas.frames.iter().map(|frame| frame.name.as_str());
            return Err(self.blame(path)(Error::unknown_name("frame", name, names)));
        };
        let texture = self.load_page(&self.page(path, &atlas, frame.page, None)?)?;
        let mut alone = atlas.with_only(frame);
        fit_page(&mut alone, frame.page, &texture);
        Ok(Frame::new(&frame.name, texture, alone.frames.swap_remove(0).region))
    }

    /// As [`read_atlas`](Self::read_atlas), but parsed again only if the file has changed.
    fn remembered_atlas(&self, path: &str) -> Result<Arc<AtlasFile>> {
        let file = self.read_located(path)?;
        if let Some(atlas) = self.held().atlas(path, &file) {
            return Ok(atlas);
        }
        let atlas = Arc::new(AtlasFile::read(&file, self.limits()).map_err(self.blame(path))?);
        let mut held = self.held();
        held.remove(&|at, asset| at == path && asset.is_atlas());
        held.keep(path, Asset::Atlas { atlas: Arc::clone(&atlas), file });
        Ok(atlas)
    }

    /// The path of one page's image. `atlas_path` has been located.
    #[doc(hidden)]
    pub fn locate_page(&self, atlas_path: &str, atlas: &AtlasFile, page: usize) -> Result<String> {
        let may_leave = atlas.format != AtlasFormat::Spine || self.options().trust_page_paths;
        let (tried, refused): (Vec<_>, Vec<_>) = atlas
            .page_candidates(page, atlas_path)
            .into_iter()
            .partition(|name| may_leave || !path::leaves_folder(name));
        let mut first_error = None;
        for name in &tried {
            match self.find(&path::beside(atlas_path, name)) {
                Ok(Some(found)) => return Ok(found),
                Ok(None) => {}
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        let error = match (first_error, refused.first()) {
            (Some(error), _) => error,
            (None, Some(name)) => {
                Error::new(ErrorKind::Forbidden, format!("its page {name:?} lies outside its folder"))
                    .with_help("put the page beside the atlas, or turn on the option to trust page paths")
                    .with_remedy(Remedy::TrustPagePaths)
            }
            (None, None) => {
                let name = tried.first().map_or("", String::as_str);
                Error::new(ErrorKind::NotFound, format!("its page {name:?} is missing"))
                    .with_help(format!("tried {}, in any letter case", tried.join(", ")))
            }
        };
        Err(self.blame(atlas_path)(error))
    }

    /// How the pages of an atlas relate to alpha. `premultiplied` overrides what the file says.
    #[doc(hidden)]
    pub fn page_alpha(
        &self,
        atlas_path: &str,
        atlas: &AtlasFile,
        page: usize,
        premultiplied: Option<bool>,
    ) -> AlphaPolicy {
        if atlas.format != AtlasFormat::Spine && premultiplied.is_none() {
            return self.sprite_recipe().alpha;
        }
        let stated = &atlas.pages[page];
        let says_pma = |name: &str| path::file_name(name).to_ascii_lowercase().contains("-pma");
        match premultiplied.or(stated.premultiplied) {
            Some(true) => AlphaPolicy::Premultiplied,
            Some(false) => AlphaPolicy::Straight,
            None if says_pma(atlas_path) || says_pma(&stated.file) => AlphaPolicy::Premultiplied,
            None => AlphaPolicy::Guess,
        }
    }

    pub(crate) fn page(
        &self,
        atlas_path: &str,
        atlas: &AtlasFile,
        index: usize,
        premultiplied: Option<bool>,
    ) -> Result<Page> {
        let stated = &atlas.pages[index];
        Ok(Page {
            path: self.locate_page(atlas_path, atlas, index)?,
            recipe: Recipe {
                alpha: self.page_alpha(atlas_path, atlas, index, premultiplied),
                upright: false,
            },
            pixel_format: stated.pixel_format.as_deref().and_then(PixelFormat::from_name),
            sampling: (atlas.format == AtlasFormat::Spine).then_some(stated.sampling),
        })
    }

    pub(crate) fn load_page(&self, page: &Page) -> Result<Texture> {
        let is_new =
            self.held().texture(&page.path, page.recipe).is_none_or(|held| held.data().host_id().is_some());
        let texture = self.load_texture(&page.path, page.recipe, page.pixel_format)?;
        if let Some(sampling) = page.sampling.filter(|_| is_new) {
            texture.set_sampling(sampling);
        }
        Ok(texture)
    }

    /// Finds all pages, or names all that are missing.
    fn pages(&self, atlas_path: &str, atlas: &AtlasFile, premultiplied: Option<bool>) -> Result<Vec<Page>> {
        let found: Vec<_> =
            (0..atlas.pages.len()).map(|index| self.page(atlas_path, atlas, index, premultiplied)).collect();
        let is_missing =
            |page: &Result<Page>| page.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound);
        let missing = found.iter().zip(&atlas.pages).filter(|(page, _)| is_missing(page));
        let missing: Vec<String> = missing.map(|(_, stated)| format!("{:?}", stated.file)).collect();
        if missing.len() > 1 {
            let cause = format!("its pages {} are missing", missing.join(", "));
            return Err(self.blame(atlas_path)(Error::new(ErrorKind::NotFound, cause)));
        }
        found.into_iter().collect()
    }

    pub(crate) fn frames_of(
        &self,
        atlas_path: &str,
        atlas: &mut AtlasFile,
        premultiplied: Option<bool>,
    ) -> Result<Vec<Frame>> {
        let pages = self.pages(atlas_path, atlas, premultiplied)?;
        let textures = pages.iter().map(|page| self.load_page(page)).collect::<Result<Vec<_>>>()?;
        Ok(frames_on(atlas, &textures))
    }

    /// Returns the warnings.
    fn load_atlas_by(
        &mut self,
        path: &str,
        entries: impl Fn(&Self, &str, &mut AtlasFile) -> Result<Vec<Entry>>,
    ) -> Result<Vec<String>> {
        if self.is_atlas_loaded(path) {
            return Ok(Vec::new());
        }
        let path = self.locate(path)?;
        let mut atlas = self.read_atlas(&path)?;
        let entries = entries(self, &path, &mut atlas).map_err(self.blame(&path))?;
        let warnings = self.atlas_warnings(&path, &atlas);
        self.frames.add_atlas(path, &atlas.frames, entries);
        Ok(warnings)
    }

    fn ready_entries(&self, path: &str, atlas: &mut AtlasFile) -> Result<Vec<Entry>> {
        Ok(self.frames_of(path, atlas, None)?.into_iter().map(Entry::Ready).collect())
    }

    fn lazy_entries(&self, path: &str, atlas: &mut AtlasFile) -> Result<Vec<Entry>> {
        if atlas.format == AtlasFormat::Spine {
            return self.ready_entries(path, atlas);
        }
        let pages: Vec<_> = self.pages(path, atlas, None)?.into_iter().map(Arc::new).collect();
        let entries = atlas.frames.iter().map(|frame| Entry::Lazy {
            page: Arc::clone(&pages[frame.page]),
            region: Box::new(frame.region.clone()),
            frame: OnceLock::new(),
        });
        Ok(entries.collect())
    }

    /// What an atlas is remembered under, even if its file has gone or never existed.
    fn atlas_key(&self, path: &str) -> String {
        self.locate(path).unwrap_or_else(|_| path::tidy(path))
    }
}

/// The atlas's frames on its loaded pages.
pub(crate) fn frames_on(atlas: &mut AtlasFile, textures: &[Texture]) -> Vec<Frame> {
    textures.iter().enumerate().for_each(|(index, texture)| fit_page(atlas, index, texture));
    atlas.to_frames(textures)
}

fn fit_page(atlas: &mut AtlasFile, index: usize, texture: &Texture) {
    if let Some(image) = texture.data().levels().first() {
        atlas.fit_page(index, image);
    }
}

fn entries_on(atlas: &AtlasFile, texture: &Texture) -> Result<Vec<Entry>> {
    if atlas.pages.len() > 1 {
        return Err(Error::invalid_argument(format!(
            "it has {} pages, but one texture was given",
            atlas.pages.len()
        )));
    }
    Ok(frames_on(&mut atlas.clone(), std::slice::from_ref(texture)).into_iter().map(Entry::Ready).collect())
}

fn names(atlas: &AtlasFile) -> Vec<String> {
    atlas.frames.iter().map(|frame| frame.name.clone()).collect()
}
