//! Atlas files: reading them, and caching their frames.

use std::sync::Arc;

use marionet_atlas::{AtlasFile, AtlasFrame, overlapped_regions, unknown_frame};
use marionet_core::{Budget, Error, Frame, Result, Texture, gather};

use crate::frames::{Entry, LazyPage, cached_names};
use crate::held::{Asset, KeptAtlas};
use crate::pages::{Page, ends_a_search};
use crate::parsed_atlas::{ParsedAtlas, pages_under};
use crate::source::path;
use crate::{AssetFiles, Assets};

impl Assets {
    /// Loads a plist, JSON or Spine atlas and its pages, and caches its frames by name.
    ///
    /// A name that is cached already keeps its frame. Loading an atlas again does nothing, except to
    /// bring back frames that were removed. If a page does not load, no frame is added.
    pub fn load_atlas(&mut self, path: &str) -> Result<()> {
        self.load_atlas_with_warnings(path).map(drop)
    }

    /// What is odd about an atlas that loads all the same, a sentence each. No page is decoded.
    pub fn atlas_warnings(&self, path: &str) -> Result<Vec<String>> {
        let assets = self.in_one_load();
        let path = assets.locate(path)?;
        assets.warnings_of(&path, &assets.parsed_atlas(&path)?.file)
    }

    /// As [`load_atlas`](Self::load_atlas), but a page is loaded only when one of its frames is first
    /// asked for.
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
        let atlas = ParsedAtlas::new(atlas);
        let entries = entries_on(&atlas, texture).map_err(|error| error.in_file(name))?;
        self.frames_mut().add_atlas(path::tidy(name), &atlas.file.frames, entries);
        Ok(())
    }

    /// Whether the atlas was loaded and still has all its frames.
    pub fn is_atlas_loaded(&self, path: &str) -> bool {
        self.frames.is_complete(&self.atlas_key(path))
    }

    /// Reads a loaded atlas and its pages again, and replaces its frames. Existing sprites see the new
    /// pixels but keep their old rectangles. On failure the frames stay as they were.
    pub fn reload_atlas(&mut self, path: &str) -> Result<()> {
        self.during(self.load(), |assets| assets.replace_atlas(path))
    }

    fn replace_atlas(&mut self, path: &str) -> Result<()> {
        let path = self.locate(path)?;
        let Some(old_names) = self.frames.listed_by(&path) else {
            return Err(self.blame(&path)(Error::invalid_argument(
                "the atlas is not loaded, so it cannot be reloaded",
            )));
        };
        let atlas = self.parsed_atlas(&path)?;
        let pages = self.pages(&path, &atlas.file, &pages_under(&atlas.file.frames), None)?;
        let is_cached = |page: &&Page| self.held().at(&page.path).any(Asset::is_texture);
        gather(pages.iter().filter(is_cached).map(|page| self.reload_texture(&page.path)))?;
        let entries = self.ready_entries(&path, &atlas)?;
        let frames = self.frames_mut();
        frames.remove_listed(&path, &old_names);
        frames.remove_listed(&path, &cached_names(&atlas.file.frames));
        frames.add_atlas(path, &atlas.file.frames, entries);
        Ok(())
    }

    /// Forgets every frame name that the atlas lists, whichever atlas supplied the frame. Returns how many.
    pub fn remove_atlas(&mut self, path: &str) -> Result<usize> {
        let key = self.atlas_key(path);
        let listed = match self.frames.listed_by(&key) {
            Some(listed) => listed,
            None => cached_names(&self.read_atlas(path)?.frames).into(),
        };
        Ok(self.frames_mut().remove_listed(&key, &listed))
    }

    /// The frames of an atlas in file order, without caching their names.
    pub fn atlas_frames(&self, path: &str) -> Result<Vec<Frame>> {
        let assets = self.in_one_load();
        let path = assets.locate(path)?;
        let atlas = assets.parsed_atlas(&path)?;
        assets.all_frames(&path, &atlas)
    }

    /// One frame of an atlas, for which only its own page is loaded. `path` has been located.
    pub(crate) fn frame_of(&self, path: &str, name: &str) -> Result<Frame> {
        let load = self.load();
        let atlas = load.once(|seen| &mut seen.atlases, path, || self.remembered_atlas(path))?;
        let frame = atlas.find(name).ok_or_else(|| self.blame(path)(unknown_frame(&atlas.file, name)))?;
        self.frame_in(path, &atlas, frame)
    }

    pub(crate) fn frame_in(&self, path: &str, atlas: &ParsedAtlas, frame: &AtlasFrame) -> Result<Frame> {
        let load = self.load();
        let page = (path.to_owned(), frame.page);
        let known = load.seen().pages.get(&page).cloned();
        let texture =
            known.map_or_else(|| self.load_page(&self.page(path, &atlas.file, frame.page, None)?), Ok)?;
        load.seen().pages.insert(page, texture.clone());
        atlas.charged_frame_on(frame, &texture, &load.budget)
    }

    /// An atlas, which one load reads once. `path` has been located.
    pub(crate) fn parsed_atlas(&self, path: &str) -> Result<Arc<ParsedAtlas>> {
        let parse = || match self.described_atlas(path)? {
            Some(file) => self.charged_atlas(path, file).map_err(self.blame(path)),
            None => self.parse_atlas(path, &self.read_located(path)?),
        };
        self.load().once(|seen| &mut seen.atlases, path, parse)
    }

    /// An atlas that Creator describes, and that is no file. `path` has been located.
    #[cfg_attr(not(feature = "creator"), expect(unused_variables, reason = "only Creator has such atlases"))]
    pub(crate) fn described_atlas(&self, path: &str) -> Result<Option<AtlasFile>> {
        #[cfg(feature = "creator")]
        if let Some(asset) = self.creator_asset(path)? {
            return asset.to_atlas(self);
        }
        Ok(None)
    }

    /// An atlas that is kept from load to load, and parsed again only if the file has changed.
    fn remembered_atlas(&self, path: &str) -> Result<Arc<ParsedAtlas>> {
        if self.is_in_creator(path) {
            return self.parsed_atlas(path);
        }
        let revision = self.source().revision(path);
        let charged = |atlas: Arc<ParsedAtlas>| {
            self.load().budget.charge("its frames", atlas.bytes).map(|()| atlas).map_err(self.blame(path))
        };
        let unchanged = self.held().atlas(path, |kept| revision.is_some() && kept.revision == revision);
        if let Some(atlas) = unchanged {
            self.keep_input(path);
            return charged(atlas);
        }
        let file = self.read_located(path)?;
        let same = self.held().atlas(path, |kept| {
            let is_same = kept.file == file;
            kept.revision = revision.filter(|_| is_same);
            is_same
        });
        if let Some(atlas) = same {
            return charged(atlas);
        }
        let atlas = self.parse_atlas(path, &file)?;
        let mut held = self.held();
        held.remove_at(path, Asset::is_atlas);
        held.keep(path, Asset::Atlas(KeptAtlas { atlas: Arc::clone(&atlas), file, revision }));
        Ok(atlas)
    }

    fn parse_atlas(&self, path: &str, file: &[u8]) -> Result<Arc<ParsedAtlas>> {
        let parse = || {
            self.load().budget.work("reading it", 2 * file.len() as u64)?;
            self.charged_atlas(path, AtlasFile::read(file, self.limits())?)
        };
        parse().map_err(self.blame(path))
    }

    fn charged_atlas(&self, path: &str, file: AtlasFile) -> Result<Arc<ParsedAtlas>> {
        let atlas = ParsedAtlas::new(file);
        self.load().budget.charge("its frames", atlas.bytes)?;
        self.keep_pages(path, &atlas.file)?;
        Ok(Arc::new(atlas))
    }

    fn warnings_of(&self, path: &str, atlas: &AtlasFile) -> Result<Vec<String>> {
        let stem =
            |name: &str| path::file_name(&path::tidy(name)).split('.').next().map(str::to_ascii_lowercase);
        let stand_ins = gather(pages_under(&atlas.frames).into_iter().map(|index| {
            let stated = &atlas.pages[index].file;
            match self.page_path(path, atlas, index) {
                Ok(found)
                    if !stated.is_empty() && stem(&found) != stem(stated) && !self.is_in_creator(&found) =>
                {
                    Ok(Some(format!("its page {stated:?} is missing, so {found} stands in")))
                }
                Err(error) if ends_a_search(&error) => Err(error),
                _ => Ok(None),
            }
        }))?;
        let found = stand_ins.into_iter().flatten().chain(self.overlap_warning(atlas));
        Ok(atlas.warnings.iter().cloned().chain(found).collect())
    }

    /// A warning is not worth refusing an atlas for, so the search gives up at about the cost of reading it.
    fn overlap_warning(&self, atlas: &AtlasFile) -> Option<String> {
        const FOR_A_FRAME: u64 = 1024;
        let mut limits = self.limits().clone();
        limits.memory_bytes = FOR_A_FRAME * atlas.frames.len() as u64;
        let overlapped = overlapped_regions(atlas, &Budget::new(&limits)).ok()?;
        let first = &atlas.frames[overlapped.first()?.0].name;
        Some(format!(
            "{} regions overlap, such as {first:?}, so as sprites they may show pieces of their neighbours; \
             unpacking with the skeleton beside the atlas parts them",
            overlapped.len()
        ))
    }

    /// Returns the warnings.
    pub(crate) fn load_atlas_by(
        &mut self,
        path: &str,
        entries: impl Fn(&Self, &str, &Arc<ParsedAtlas>) -> Result<Vec<Entry>>,
    ) -> Result<Vec<String>> {
        self.during(self.load(), |assets| {
            let (key, load) = (assets.atlas_key(path), assets.load());
            let is_named = load.seen().named_atlases.contains(&key);
            let mut warnings = Vec::new();
            if !is_named && !assets.frames.is_complete(&key) {
                let path = assets.locate(path)?;
                let atlas = assets.parsed_atlas(&path)?;
                let entries = entries(assets, &path, &atlas).map_err(assets.blame(&path))?;
                warnings = assets.warnings_of(&path, &atlas.file)?;
                assets.frames_mut().add_atlas(path, &atlas.file.frames, entries);
            }
            load.seen().named_atlases.insert(key);
            Ok(warnings)
        })
    }

    fn all_frames(&self, path: &str, atlas: &ParsedAtlas) -> Result<Vec<Frame>> {
        self.for_each_frame(
            path,
            atlas,
            |page| self.load_page(&page),
            |_, frame, page| atlas.frame_on(frame, page),
        )
    }

    pub(crate) fn ready_entries(&self, path: &str, atlas: &Arc<ParsedAtlas>) -> Result<Vec<Entry>> {
        Ok(self.all_frames(path, atlas)?.into_iter().map(Entry::Ready).collect())
    }

    fn lazy_entries(&self, path: &str, atlas: &Arc<ParsedAtlas>) -> Result<Vec<Entry>> {
        let open = |page| Ok(Arc::new(LazyPage { page, atlas: Arc::clone(atlas) }));
        self.for_each_frame(path, atlas, open, |place, _, page| Entry::lazy(page, place))
    }

    /// Entries that decode nothing yet, and that like ready ones need nothing more of the source.
    pub(crate) fn deferred_entries(&self, path: &str, atlas: &Arc<ParsedAtlas>) -> Result<Vec<Entry>> {
        enum Opened {
            Cached(Texture),
            Read(Arc<LazyPage>),
        }
        let open = |page: Page| {
            if self.held().knows(&page.path) {
                return self.load_page(&page).map(Opened::Cached);
            }
            Ok(Opened::Read(Arc::new(LazyPage { page: self.read_page(page)?, atlas: Arc::clone(atlas) })))
        };
        self.for_each_frame(path, atlas, open, |place, frame, page| match page {
            Opened::Cached(texture) => Entry::Ready(atlas.frame_on(frame, texture)),
            Opened::Read(page) => Entry::lazy(page, place),
        })
    }

    /// Opens each page that has a frame, and then makes something of each frame, its place and its page.
    fn for_each_frame<P, T>(
        &self,
        path: &str,
        atlas: &ParsedAtlas,
        open: impl Fn(Page) -> Result<P>,
        make: impl Fn(usize, &AtlasFrame, &P) -> T,
    ) -> Result<Vec<T>> {
        let used = pages_under(&atlas.file.frames);
        let pages = gather(self.pages(path, &atlas.file, &used, None)?.into_iter().map(open))?;
        let page_of = |frame: &AtlasFrame| &pages[used.partition_point(|page| *page < frame.page)];
        Ok(atlas
            .file
            .frames
            .iter()
            .enumerate()
            .map(|(place, frame)| make(place, frame, page_of(frame)))
            .collect())
    }

    /// What an atlas is remembered under, even if its file has gone or never existed.
    fn atlas_key(&self, path: &str) -> String {
        self.find(path).ok().flatten().unwrap_or_else(|| path::tidy(path))
    }
}

fn entries_on(atlas: &ParsedAtlas, texture: &Texture) -> Result<Vec<Entry>> {
    let pages = atlas.file.pages.len();
    if pages > 1 {
        return Err(Error::invalid_argument(format!("it has {pages} pages, but one texture was given")));
    }
    Ok(atlas.file.frames.iter().map(|frame| Entry::Ready(atlas.frame_on(frame, texture))).collect())
}
