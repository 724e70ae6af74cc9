//! The frame animations that an atlas itself defines: Aseprite's tags, PixiJS's lists and libGDX's indices.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::playlist::{Direction, Listed, Playlist};
use crate::{AtlasFile, AtlasFrame};

/// One animation of an atlas.
#[derive(Clone, Debug, PartialEq)]
pub struct SheetAnimation(pub(crate) Listed);

/// The frame that one step of a [`SheetAnimation`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shown<'a> {
    /// By its place among [`every_frame`].
    Place(usize),
    /// By name. It may be in another atlas of a multi-pack.
    Named(&'a str),
}

impl SheetAnimation {
    /// The frames whose numbered names start with `prefix`: in file order if they are timed, as Aseprite's are,
    /// and else by name, with `walk_2` before `walk_10`.
    pub fn starting_with(atlas: &AtlasFile, prefix: &str) -> Self {
        let frames = every_frame(atlas);
        let mut places: Vec<usize> =
            (0..frames.len()).filter(|&place| frames[place].numbered_name().starts_with(prefix)).collect();
        if places.iter().any(|&place| frames[place].seconds.is_none()) {
            places.sort_by_cached_key(|&place| natural_order(&frames[place].numbered_name()));
        }
        Self(Listed { name: prefix.to_owned(), frames: Playlist::Places(places) })
    }

    /// The same under another name.
    #[must_use]
    pub fn called(self, name: &str) -> Self {
        Self(Listed { name: name.to_owned(), ..self.0 })
    }

    /// Its name, which no other animation of its atlas has.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// How many passes it makes, or `None` for ever.
    pub fn loops(&self) -> Option<u32> {
        match self.0.frames {
            Playlist::Span { direction: Direction::Forward | Direction::Reverse, repeat, .. } => repeat,
            Playlist::Span { repeat, ref places, .. } if places.len() == 1 => repeat,
            Playlist::Span { repeat: Some(_), .. } => Some(1),
            _ => None,
        }
    }

    /// The steps in one pass.
    pub fn step_count(&self) -> usize {
        match &self.0.frames {
            Playlist::Names(names) => names.len(),
            Playlist::Places(places) => places.len(),
            Playlist::Span { places, direction: Direction::Forward | Direction::Reverse, .. } => places.len(),
            // Aseprite counts each way as one repeat, and shows the frame at a turn once.
            Playlist::Span { places, repeat: Some(ways), .. } => {
                (places.len() - 1).saturating_mul(*ways as usize).saturating_add(1)
            }
            Playlist::Span { places, .. } => (2 * places.len() - 2).max(1),
        }
    }

    /// What each step of one pass shows.
    pub fn steps(&self) -> impl Iterator<Item = Shown<'_>> {
        (0..self.step_count()).map(|step| match &self.0.frames {
            Playlist::Names(names) => Shown::Named(&names[step]),
            Playlist::Places(places) => Shown::Place(places[step]),
            Playlist::Span { places, direction, .. } => {
                let there_and_back = (2 * places.len() - 2).max(1);
                let along = step % there_and_back;
                let along = along.min(there_and_back - along);
                Shown::Place(match direction {
                    Direction::Forward | Direction::PingPong => places.start + along,
                    Direction::Reverse | Direction::PingPongReverse => places.end - 1 - along,
                })
            }
        })
    }
}

/// The animations that the file lists, in its order, and then one for each name that has indices. A name that
/// is used again gets a number, as in `walk~2`.
pub fn sheet_animations(atlas: &AtlasFile) -> Vec<SheetAnimation> {
    let mut indexed: BTreeMap<&str, Vec<(u32, usize)>> = BTreeMap::new();
    for (place, frame) in every_frame(atlas).into_iter().enumerate() {
        if let Some(index) = frame.index {
            indexed.entry(&frame.name).or_default().push((index, place));
        }
    }
    let indexed = indexed.into_iter().filter(|(_, frames)| frames.len() > 1).map(|(name, mut frames)| {
        frames.sort_unstable();
        Listed {
            name: name.to_owned(),
            frames: Playlist::Places(frames.iter().map(|frame| frame.1).collect()),
        }
    });
    let (mut taken, mut uses) = (HashSet::new(), HashMap::new());
    let named_apart = |mut listed: Listed| {
        let stated = listed.name.clone();
        while !taken.insert(listed.name.clone()) {
            let number = uses.entry(stated.clone()).or_insert(1);
            *number += 1;
            listed.name = format!("{stated}~{number}");
        }
        SheetAnimation(listed)
    };
    atlas.animations.iter().cloned().chain(indexed).map(named_apart).collect()
}

/// All frames in file order, with those that a later one of the same key hides from look-ups.
pub fn every_frame(atlas: &AtlasFile) -> Vec<&AtlasFrame> {
    let (mut all, mut found) = (Vec::new(), atlas.frames.iter());
    for (place, hidden) in &atlas.replaced {
        all.extend(found.by_ref().take(place - all.len().min(*place)));
        all.push(hidden);
    }
    all.extend(found);
    all
}

fn natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| match run[0].is_ascii_digit() {
        true => {
            let digits: Vec<u8> = run.iter().copied().skip_while(|&digit| digit == b'0').collect();
            (digits.len(), digits)
        }
        false => (usize::MAX, run.to_vec()),
    })
    .collect()
}
