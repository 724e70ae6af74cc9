//! The frame cache: frames and aliases by name.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use marionet_core::{Error, Frame, Result, Texture};

use crate::Assets;
use crate::held::Asset;
use crate::pages::Page;
use crate::parsed_atlas::ParsedAtlas;

#[derive(Clone, Debug, Default)]
pub(crate) struct FrameNames {
    entries: BTreeMap<String, Entry>,
    /// An alias stores a name, so it follows whatever frame has that name now.
    aliases: BTreeMap<String, String>,
    /// The names that each loaded atlas lists.
    atlases: BTreeMap<String, Arc<[String]>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Entry {
    Ready(Frame),
    /// Its page is loaded when it is first asked for.
    Lazy {
        page: Arc<LazyPage>,
        /// Among the atlas's frames.
        place: usize,
        frame: OnceLock<Frame>,
    },
}

#[derive(Debug)]
pub(crate) struct LazyPage {
    pub(crate) page: Page,
    pub(crate) atlas: Arc<ParsedAtlas>,
}

impl Entry {
    pub(crate) fn lazy(page: &Arc<LazyPage>, place: usize) -> Self {
        Self::Lazy { page: Arc::clone(page), place, frame: OnceLock::new() }
    }

    fn loaded(&self) -> Option<&Frame> {
        match self {
            Self::Ready(frame) => Some(frame),
            Self::Lazy { frame, .. } => frame.get(),
        }
    }
}

/// The names that an atlas's frames are cached under. One with an index has two, such as `run` and `run_2`.
pub(crate) fn cached_names(frames: &[marionet_atlas::AtlasFrame]) -> Vec<String> {
    let numbered =
        frames.iter().filter(|frame| frame.index.is_some()).map(|frame| frame.numbered_name().into());
    frames.iter().map(|frame| frame.name.clone()).chain(numbered).collect()
}

impl FrameNames {
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn atlases(&self) -> impl Iterator<Item = &str> {
        self.atlases.keys().map(String::as_str).filter(|atlas| self.is_complete(atlas))
    }

    /// An atlas counts as loaded while none of its frames has been removed.
    pub(crate) fn is_complete(&self, atlas: &str) -> bool {
        self.atlases.get(atlas).is_some_and(|names| names.iter().all(|name| self.entries.contains_key(name)))
    }

    pub(crate) fn listed_by(&self, atlas: &str) -> Option<Arc<[String]>> {
        self.atlases.get(atlas).cloned()
    }

    /// The first frame of a name wins, and the last alias.
    pub(crate) fn add_atlas(
        &mut self,
        atlas: String,
        frames: &[marionet_atlas::AtlasFrame],
        entries: Vec<Entry>,
    ) {
        for (frame, entry) in frames.iter().zip(entries) {
            if frame.index.is_some() {
                self.entries.entry(frame.numbered_name().into()).or_insert_with(|| entry.clone());
            }
            if !self.entries.contains_key(&frame.name) {
                self.entries.insert(frame.name.clone(), entry);
                self.aliases.extend(frame.aliases.iter().map(|alias| (alias.clone(), frame.name.clone())));
            }
        }
        self.atlases.insert(atlas, cached_names(frames).into());
    }

    pub(crate) fn remove_listed(&mut self, atlas: &str, names: &[String]) -> usize {
        self.atlases.remove(atlas);
        names.iter().filter(|name| self.entries.remove(*name).is_some()).count()
    }

    fn remove_where(&mut self, unwanted: impl Fn(&Entry) -> bool) -> usize {
        let before = self.entries.len();
        self.entries.retain(|_, entry| !unwanted(entry));
        before - self.entries.len()
    }

    fn get(&self, name: &str) -> Option<&Entry> {
        let exactly = |name| self.entries.get(name).or_else(|| self.entries.get(self.aliases.get(name)?));
        exactly(name).or_else(|| exactly(name.trim()))
    }
}

impl Assets {
    /// The cached frame with this name or alias. An unknown name gives an error with the nearest ones.
    pub fn frame(&self, name: &str) -> Result<Frame> {
        let Some(entry) = self.frames.get(name) else {
            let aliases =
                self.frames.aliases.keys().map(String::as_str).filter(|alias| self.has_frame(alias));
            let error = Error::unknown_name("frame", name, self.frame_names().chain(aliases));
            return Err(if self.frames.len() == 0 { error.with_help("load its atlas first") } else { error });
        };
        match entry {
            Entry::Ready(frame) => Ok(frame.clone()),
            Entry::Lazy { page, place, frame } => {
                if let Some(frame) = frame.get() {
                    return Ok(frame.clone());
                }
                let LazyPage { page, atlas } = &**page;
                let made = atlas.frame_on(&atlas.file.frames[*place], &self.load_page(page)?);
                Ok(frame.get_or_init(|| made).clone())
            }
        }
    }

    /// Whether a cached frame has this name or alias.
    pub fn has_frame(&self, name: &str) -> bool {
        self.frames.get(name).is_some()
    }

    /// The names of the cached frames, sorted, without aliases.
    pub fn frame_names(&self) -> impl Iterator<Item = &str> {
        self.frames.entries.keys().map(String::as_str)
    }

    /// Caches one frame, in place of any of that name.
    pub fn add_frame(&mut self, name: &str, frame: impl Into<Frame>) {
        self.frames_mut().entries.insert(name.to_owned(), Entry::Ready(frame.into()));
    }

    /// Forgets a frame, and says whether there was one. An alias removes nothing.
    pub fn remove_frame(&mut self, name: &str) -> bool {
        self.frames_mut().entries.remove(name).is_some()
    }

    /// Forgets the frames that only the cache holds, and returns how many. Their textures stay.
    pub fn remove_unused_frames(&mut self) -> usize {
        self.frames_mut()
            .remove_where(|entry| entry.loaded().is_none_or(|frame| marionet_core::frame_holders(frame) == 1))
    }

    /// Forgets the frames on this texture, and returns how many.
    pub fn remove_frames_on(&mut self, texture: &Texture) -> usize {
        let is_it = |asset: &Asset| asset.texture().is_some_and(|cached| cached.texture == *texture);
        let path = self.held().all().find(|(_, asset)| is_it(asset)).map(|(path, _)| path.clone());
        self.frames_mut().remove_where(|entry| match entry {
            Entry::Lazy { page, frame, .. } if frame.get().is_none() => {
                path.as_ref() == Some(&page.page.path)
            }
            _ => entry.loaded().is_some_and(|frame| frame.texture() == texture),
        })
    }

    /// Forgets all frames and aliases.
    pub fn remove_all_frames(&mut self) {
        self.frames = Arc::default();
    }

    pub(crate) fn frames_mut(&mut self) -> &mut FrameNames {
        Arc::make_mut(&mut self.frames)
    }
}
