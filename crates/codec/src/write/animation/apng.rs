//! The chunks of an animated PNG.

use glam::UVec2;
use marionet_core::{PixelRect, Result};

use super::Timing;
use super::changes::Patch;
use crate::write::png::{self, push_chunk};

pub(super) fn header(size: UVec2, timing: Timing) -> Vec<u8> {
    let mut bytes = png::header(size.x, size.y);
    push_chunk(
        &mut bytes,
        b"acTL",
        &[&(timing.frames() as u32).to_be_bytes(), &u32::from(timing.plays()).to_be_bytes()],
    );
    bytes
}

pub(super) fn frame(index: usize, patch: &Patch, timing: Timing) -> Result<Vec<u8>> {
    const KEEP_AFTERWARDS: u8 = 0;
    // The format holds any fraction, but players cut each delay to whole milliseconds, and would drift.
    const MILLISECONDS: u16 = 1000;
    // Control and data chunks share one count, which the first frame's data is left out of.
    let sequence = (2 * index as u32).saturating_sub(1);
    let PixelRect { x, y, width, height } = patch.area;
    let place = [sequence, width, height, x, y].map(u32::to_be_bytes);
    let delay = [timing.ticks(index, MILLISECONDS), MILLISECONDS].map(u16::to_be_bytes);
    let mut bytes = Vec::new();
    push_chunk(
        &mut bytes,
        b"fcTL",
        &[place.as_flattened(), delay.as_flattened(), &[KEEP_AFTERWARDS, patch.blends.into()]],
    );
    let data = png::compress(&patch.pixels)?;
    match index {
        0 => push_chunk(&mut bytes, b"IDAT", &[&data]),
        _ => push_chunk(&mut bytes, b"fdAT", &[&(sequence + 1).to_be_bytes(), &data]),
    }
    Ok(bytes)
}

pub(super) fn trailer() -> Vec<u8> {
    let mut bytes = Vec::new();
    push_chunk(&mut bytes, b"IEND", &[]);
    bytes
}
