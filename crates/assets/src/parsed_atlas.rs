//! An atlas file that has been read, ready to give any one frame without a search.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use marionet_atlas::{AtlasFile, AtlasFrame, FrameIndex, every_frame};
use marionet_core::{Budget, Frame, Region, Result, Texture};

#[derive(Debug)]
pub(crate) struct ParsedAtlas {
    pub(crate) file: AtlasFile,
    /// About what it holds, with a [`Frame`] made and cached by name for each of its own.
    pub(crate) bytes: u64,
    places: OnceLock<FrameIndex>,
    /// Telling takes a pass over the page. By page, with the id and generation of the texture asked about.
    padded: Mutex<HashMap<usize, ([u64; 2], bool)>>,
}

impl ParsedAtlas {
    pub(crate) fn new(file: AtlasFile) -> Self {
        const FOR_A_PAGE_OR_FRAME: usize = 768;
        const FOR_A_NAME: usize = 96;
        let name = |name: &String| FOR_A_NAME + 4 * name.len();
        let frames = every_frame(&file).into_iter().map(|frame| {
            let values = frame.values.iter().flat_map(|(key, values)| values.iter().chain([key]));
            let mesh = frame.region.mesh.as_ref();
            FOR_A_PAGE_OR_FRAME
                + values.chain(&frame.aliases).chain([&frame.name]).map(name).sum::<usize>()
                + mesh.map_or(0, |mesh| 2 * size_of_val(mesh.positions()) + size_of_val(mesh.indices()))
        });
        let pages = file.pages.iter().map(|page| FOR_A_PAGE_OR_FRAME + name(&page.file));
        let bytes = frames.chain(pages).map(|bytes| bytes as u64).sum();
        Self { file, bytes, places: OnceLock::new(), padded: Mutex::default() }
    }

    /// As [`AtlasFile::frame`].
    pub(crate) fn find(&self, name: &str) -> Option<&AtlasFrame> {
        Some(&self.file.frames[self.index().frame(name)?])
    }

    /// The frame that a skeleton means by this name.
    pub(crate) fn find_region(&self, name: &str) -> Option<&AtlasFrame> {
        Some(&self.file.frames[self.index().region(name)?])
    }

    fn index(&self) -> &FrameIndex {
        self.places.get_or_init(|| FrameIndex::new(&self.file.frames))
    }

    /// One of its frames on the texture of that frame's page.
    pub(crate) fn frame_on(&self, frame: &AtlasFrame, texture: &Texture) -> Frame {
        let mut region = frame.region.clone();
        if region.page_size.is_some() && self.is_padded(frame.page, texture) {
            region.page_size = None;
        }
        Frame::new(frame.numbered_name(), texture.clone(), region)
    }

    /// As [`frame_on`](Self::frame_on), for a frame that may be made any number of times.
    pub(crate) fn charged_frame_on(
        &self,
        frame: &AtlasFrame,
        texture: &Texture,
        budget: &Budget,
    ) -> Result<Frame> {
        budget.charge("its frames", (2 * size_of::<Region>() + frame.name.len()) as u64)?;
        Ok(self.frame_on(frame, texture))
    }

    fn is_padded(&self, page: usize, texture: &Texture) -> bool {
        let pixels = [texture.id(), texture.generation()];
        let mut known = self.padded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&(_, is_padded)) = known.get(&page).filter(|(asked, _)| *asked == pixels) {
            return is_padded;
        }
        let is_padded = texture.data().levels().first().is_some_and(|image| self.file.is_padded(page, image));
        known.insert(page, (pixels, is_padded));
        is_padded
    }
}

/// The pages that these frames lie on, in order and each once.
pub(crate) fn pages_under<'a>(frames: impl IntoIterator<Item = &'a AtlasFrame>) -> Vec<usize> {
    let mut pages: Vec<usize> = frames.into_iter().map(|frame| frame.page).collect();
    pages.sort_unstable();
    pages.dedup();
    pages
}
