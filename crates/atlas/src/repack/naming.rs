//! Taking over an atlas's names, numbers and animations, in the terms of the new format.

use std::collections::{HashMap, HashSet};

use glam::Vec2;
use marionet_core::file_name::strip_ending;
use marionet_core::{Budget, Error, Result};

use super::AtlasBuilder;
use crate::playlist::{Listed, Playlist};
use crate::{AtlasFile, AtlasFormat, AtlasFrame, every_frame, sheet_animations, whole_pixel_region};

/// What the new atlas lacks of an old one.
#[derive(Debug)]
pub struct Loss {
    /// A sentence that the names complete.
    pub what: &'static str,
    /// Of the frames or animations concerned.
    pub names: Vec<String>,
}

impl AtlasBuilder {
    /// Adds [every frame](every_frame) of an atlas, without its pixels, under the next numbers.
    /// Returns the first of those, and what is lost.
    pub fn add_atlas(&mut self, old: &AtlasFile, budget: &Budget) -> Result<(usize, Vec<Loss>)> {
        let first = self.atlas.frames.len();
        let (is_for_spine, is_for_json) = (self.is_for_spine(), self.plan.format == AtlasFormat::Json);
        let is_for_plist = !is_for_spine && !is_for_json;
        let mut frames: Vec<AtlasFrame> = every_frame(old).into_iter().cloned().collect();
        for frame in frames.iter_mut().filter(|_| !is_for_spine) {
            (frame.name, frame.index) = (frame.numbered_name().into_owned(), None);
        }
        let renamed = name_apart(&mut frames, old.replaced.iter().map(|(place, _)| *place).collect());
        if let Some(twin) = frames.iter().find(|frame| !self.names.insert((frame.name.clone(), frame.index)))
        {
            let cause = format!("another input has a frame called {:?} too", twin.name);
            return Err(Error::invalid_argument(cause).with_help("pack them into separate atlases"));
        }

        let mut losses =
            vec![Loss { what: "names repeat, so the frames that no look-up found are now", names: renamed }];
        let mut lose = |what, is_lost: bool, has: fn(&AtlasFrame) -> bool| {
            let names = frames.iter().filter(|frame| is_lost && has(frame)).map(|frame| frame.name.clone());
            losses.push(Loss { what, names: names.collect() });
        };
        let is_from_spine = old.format == AtlasFormat::Spine;
        let is_untimed = !is_from_spine && (is_for_spine || (is_for_plist && old.animations.is_empty()));
        lose("a Spine atlas cannot hold the meshes of", is_for_spine, |frame| frame.region.mesh.is_some());
        lose("a Spine atlas cannot hold the anchors of", is_for_spine, |frame| {
            frame.region.anchor.is_some_and(|anchor| anchor != Vec2::splat(0.5))
        });
        lose("a plist cannot hold the nine-slice borders of", is_for_plist, |frame| frame.split.is_some());
        lose("only a Spine atlas can hold the other keys of", !is_for_spine, |frame| {
            !frame.values.is_empty()
        });
        lose("the new atlas cannot hold the durations of", is_untimed, |frame| frame.seconds.is_some());
        if is_for_spine {
            let names = old.animations.iter().map(|animation| animation.name.clone()).collect();
            losses.push(Loss { what: "a Spine atlas cannot hold the animations", names });
        } else {
            self.add_animations(old, first, budget)?;
        }
        // Slices are in the old pixels, and count the old frames.
        if is_for_json && first == 0 && self.plan.scale == 1.0 {
            self.atlas.other_meta.clone_from(&old.other_meta);
        } else {
            let names = old.other_meta.iter().map(|(key, _)| (*key).to_owned()).collect();
            losses.push(Loss { what: "the new atlas cannot hold Aseprite's", names });
        }

        let is_same_format = std::mem::discriminant(&old.format) == std::mem::discriminant(&self.plan.format);
        let is_changed = self.plan.retrim || self.plan.scale != 1.0 || self.plan.layout.polygons.is_some();
        for frame in &mut frames {
            if !is_same_format || is_changed {
                (frame.region, frame.stated_trim) = (whole_pixel_region(frame), None);
            }
            scale_numbers(frame, self.plan.scale);
        }
        self.atlas.frames.extend(frames);
        Ok((first, losses))
    }

    fn add_animations(&mut self, old: &AtlasFile, first: usize, budget: &Budget) -> Result<()> {
        const BYTES_FOR_A_STEP: u64 = 256;
        for animation in sheet_animations(old) {
            budget
                .charge("its animations", (animation.step_count() as u64).saturating_mul(BYTES_FOR_A_STEP))?;
            let Listed { name, mut frames } = animation.0;
            match &mut frames {
                Playlist::Names(_) => {}
                Playlist::Places(places) => places.iter_mut().for_each(|place| *place += first),
                Playlist::Span { places, .. } => *places = places.start + first..places.end + first,
            }
            self.atlas.animations.push(Listed { name, frames });
        }
        Ok(())
    }

    /// Only a plist has aliases. The last frame to have one gets it, unless it is a frame's name.
    pub(super) fn make_frames_of_aliases(&mut self, budget: &Budget) -> Result<()> {
        for number in (0..self.atlas.frames.len()).rev() {
            for name in std::mem::take(&mut self.atlas.frames[number].aliases) {
                if !name.is_empty() && self.names.insert((name.clone(), None)) {
                    let frame = &self.atlas.frames[number];
                    let mesh = frame
                        .region
                        .mesh
                        .as_ref()
                        .map_or(0, |mesh| mesh.indices().len() + mesh.positions().len());
                    budget.charge("its aliases", (size_of::<AtlasFrame>() + 16 * mesh) as u64)?;
                    self.atlas.frames.push(AtlasFrame { name, ..frame.clone() });
                }
            }
        }
        Ok(())
    }
}

/// Numbers the frames whose names find another, as unpacking does: `hat~2.png`. Returns the new names.
fn name_apart(frames: &mut [AtlasFrame], replaced: HashSet<usize>) -> Vec<String> {
    let (mut taken, mut uses) = (HashSet::new(), HashMap::new());
    let is_hidden =
        |&at: &usize| replaced.contains(&at) || !taken.insert((frames[at].name.clone(), frames[at].index));
    let hidden: Vec<usize> = (0..frames.len()).filter(is_hidden).collect();
    let rename = |at: usize| {
        let frame = &mut frames[at];
        let old = frame.name.clone();
        let (stem, extension) = old.split_at(strip_ending(&old, &[".png"]).unwrap_or(&old).len());
        while frame.name == old || !taken.insert((frame.name.clone(), frame.index)) {
            let number = uses.entry(old.clone()).or_insert(1);
            *number += 1;
            frame.name = format!("{stem}~{number}{extension}");
        }
        frame.name.clone()
    };
    hidden.into_iter().map(rename).collect()
}

/// Scales the lengths that a frame has besides its region.
fn scale_numbers(frame: &mut AtlasFrame, scale: f32) {
    if scale == 1.0 {
        return;
    }
    let scaled = |pixels: i32| (pixels as f32 * scale).round() as i32;
    frame.split = frame.split.map(|borders| borders.map(scaled));
    for (key, values) in frame.values.iter_mut().filter(|(key, _)| key == "pad" || key == "origin") {
        for value in values {
            // A padding of −1 is one that is not set.
            if let Some(pixels) = value.parse().ok().filter(|&pixels| pixels != -1 || key != "pad") {
                *value = scaled(pixels).to_string();
            }
        }
    }
}
