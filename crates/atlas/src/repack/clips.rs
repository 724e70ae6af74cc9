//! Filmed animations as frames that share a box and an origin.

use glam::{UVec2, Vec2};
use marionet_core::{Error, Image, Region, Result};

use super::{AtlasBuilder, Shape, size_of};
use crate::AtlasFrame;
use crate::playlist::{Listed, Playlist};

/// One animation of a sprite sheet.
#[derive(Clone, Debug)]
pub struct SheetClip {
    /// Its name, from which its frames get theirs.
    pub name: String,
    /// In order.
    pub frames: Vec<SheetFrame>,
}

/// One step of a [`SheetClip`].
#[derive(Clone, Debug)]
pub struct SheetFrame {
    /// Trimmed, with straight alpha. It may be empty.
    pub image: Image,
    /// Its top left corner in the box that all frames share.
    pub corner: UVec2,
    /// How long it shows.
    pub seconds: f64,
}

impl AtlasBuilder {
    /// Adds a clip whose frames lie in a box of `size`, with their `origin` in pixels from its top left.
    pub fn add_clip(&mut self, clip: SheetClip, size: UVec2, origin: Vec2) -> Result<()> {
        let (size, first) = (size.max(UVec2::ONE).as_vec2(), self.atlas.frames.len());
        let from_bottom = Vec2::new(origin.x, size.y - origin.y);
        for (step, SheetFrame { image, corner, seconds }) in (0..).zip(clip.frames) {
            let is_empty = image.pixels().is_empty();
            let (image, corner) = if is_empty { (Image::new(1, 1), UVec2::ZERO) } else { (image, corner) };
            let kept = size_of(&image).as_vec2();
            let region = Region::new(0.0, 0.0, kept.x, kept.y).trimmed(corner.as_vec2(), size);
            let mut frame = AtlasFrame::new(&format!("{}_{step:03}.png", clip.name), 0, region);
            (frame.region.anchor, frame.seconds) = (Some(from_bottom / size), Some(seconds));
            if self.is_for_spine() {
                (frame.name, frame.index) = (clip.name.clone(), Some(step));
                let origin =
                    from_bottom.as_dvec2().round().to_array().map(|pixels| (pixels as i64).to_string());
                let millis = ((seconds * 1000.0) as f32).to_string();
                frame.values = vec![("origin".into(), origin.into()), ("duration".into(), vec![millis])];
            }
            if !self.names.insert((frame.name.clone(), frame.index)) {
                return Err(Error::invalid_argument(format!("two clips are called {:?}", clip.name)));
            }
            self.add_straight(frame, image, Shape::Cut);
        }
        let places: Vec<usize> = (first..self.atlas.frames.len()).collect();
        if !places.is_empty() {
            self.atlas.animations.push(Listed { name: clip.name, frames: Playlist::Places(places) });
        }
        Ok(())
    }
}
