//! Finding a frame by any of the names that it answers to.

use std::collections::HashMap;

use marionet_core::Error;

use crate::{AtlasFile, AtlasFrame};

impl AtlasFile {
    /// The first frame of this name, or else the last that has it as an alias. Failing those, spaces round a name
    /// do not count, and `run_2` finds the frame `run` of index 2.
    pub fn frame(&self, name: &str) -> Option<&AtlasFrame> {
        let by_index = || Some(&self.frames[FrameIndex::new(&self.frames).frame(name)?]);
        self.frames.iter().find(|frame| frame.name == name).or_else(by_index)
    }
}

/// The error for a name that finds no frame, with the nearest names that would.
pub fn unknown_frame(atlas: &AtlasFile, name: &str) -> Error {
    let names: Vec<_> = atlas.frames.iter().map(AtlasFrame::numbered_name).collect();
    Error::unknown_name("frame", name, names.iter().map(|name| &**name))
}

/// The places of an atlas's frames, by name.
#[derive(Debug, Default)]
pub struct FrameIndex {
    /// Names, aliases, and both without the spaces round them.
    named: HashMap<Box<str>, usize>,
    numbered: HashMap<(Box<str>, u32), usize>,
}

impl FrameIndex {
    /// The first frame of a name wins, then the last that has it as an alias.
    pub fn new(frames: &[AtlasFrame]) -> Self {
        let mut index = Self::default();
        let places = || frames.iter().enumerate();
        let names = || places().map(|(place, frame)| (frame.name.as_str(), place));
        let aliases = || {
            places().rev().flat_map(|(place, frame)| frame.aliases.iter().map(move |alias| (&**alias, place)))
        };
        let spaced = names().chain(aliases()).filter(|(name, _)| name.trim() != *name);
        for (name, place) in names().chain(aliases()).chain(spaced.map(|(name, place)| (name.trim(), place)))
        {
            index.named.entry(name.into()).or_insert(place);
        }
        for (place, frame) in places() {
            if let Some(number) = frame.index {
                index.numbered.entry((frame.name.trim().into(), number)).or_insert(place);
            }
        }
        index
    }

    /// The frame that a person means, who may give the index as its file had it: `run_2` or `run_02`.
    pub fn frame(&self, name: &str) -> Option<usize> {
        self.by_name(name).or_else(|| {
            let (stem, digits) = name.trim().rsplit_once('_')?;
            let number = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
            self.numbered.get(&(stem.trim().into(), number)).copied()
        })
    }

    /// The frame that a skeleton means. Plist and JSON atlases keep the extension that Spine leaves off.
    pub fn region(&self, name: &str) -> Option<usize> {
        self.by_name(name).or_else(|| self.by_name(&format!("{name}.png")))
    }

    /// Some runtimes drop the spaces round a name in an atlas and some keep them, so they count only to tell
    /// two frames apart.
    fn by_name(&self, name: &str) -> Option<usize> {
        self.named.get(name).or_else(|| self.named.get(name.trim())).copied()
    }
}
