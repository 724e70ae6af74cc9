//! The chunks of an animated WebP.

use glam::UVec2;
use marionet_core::{PixelRect, Result};

use super::Timing;
use super::changes::Patch;
use crate::write::webp::{chunk, lossy_picture_chunks, picture_chunk};

/// Lossy frames are coded in squares of this side. If those stay in place, still areas shimmer less.
pub(super) const LOSSY_BLOCK: u32 = 16;

/// The file's length is left at zero, to be written at the end.
pub(super) fn header(size: UVec2, timing: Timing) -> Vec<u8> {
    const ANIMATED_WITH_ALPHA: [u8; 4] = [0x12, 0, 0, 0];
    const CLEAR_BACKGROUND: [u8; 4] = [0; 4];
    let features =
        chunk(b"VP8X", &[&ANIMATED_WITH_ALPHA, [size.x - 1, size.y - 1].map(three_bytes).as_flattened()]);
    let playback = chunk(b"ANIM", &[&CLEAR_BACKGROUND, &timing.plays().to_le_bytes()]);
    [b"RIFF\0\0\0\0WEBP", &features[..], &playback].concat()
}

pub(super) fn frame(index: usize, patch: &Patch, timing: Timing, quality: Option<u8>) -> Result<Vec<u8>> {
    const REPLACES: u8 = 2;
    let PixelRect { x, y, width, height } = patch.area;
    let fields = [x / 2, y / 2, width - 1, height - 1, timing.ticks(index, 1000).into()].map(three_bytes);
    let flags = if patch.blends { 0 } else { REPLACES };
    let picture = match quality {
        Some(quality) => lossy_picture_chunks(&patch.pixels, quality),
        None => picture_chunk(&patch.pixels),
    }?;
    Ok(chunk(b"ANMF", &[fields.as_flattened(), &[flags], &picture]))
}

fn three_bytes(value: u32) -> [u8; 3] {
    let [low, middle, high, _] = value.to_le_bytes();
    [low, middle, high]
}
