//! GIF, with one palette for all frames.
//!
//! A palette for each frame would match each a little better, but still areas would flicker as their colours
//! moved from one entry to another. For the same reason, dithering depends only on a pixel's colour and place.

mod dither;
mod histogram;
mod palette;

use std::ops::Range;

use glam::UVec2;
use marionet_core::{Image, PixelRect, Result};

use self::dither::Dither;
use self::histogram::Histogram;
use super::Timing;
use super::changes::{ONE_PIXEL, area_where, leave_out_unchanged, union};
use crate::write::{encoder_fault, parallel};

/// The palette entry of clear pixels. In a stored frame it also means "unchanged".
const CLEAR: u8 = 0;
/// GIF has no translucency: pixels with less alpha than this are clear, and the rest opaque.
const LEAST_ALPHA: u8 = 128;

#[derive(Debug)]
pub(super) struct GifEncoder {
    size: UVec2,
    timing: Timing,
    histogram: Histogram,
    /// Made when the first frame is pushed.
    dither: Option<Dither>,
    /// The palette indices that a viewer shows before it draws the waiting frame.
    screen: Vec<u8>,
    /// The latest frame. How it is stored depends on the next.
    waiting: Option<Vec<u8>>,
    /// What follows the last frame in a loop.
    first: Vec<u8>,
    placed: usize,
}

/// A frame that is ready to be compressed.
struct Placed {
    index: usize,
    area: PixelRect,
    pixels: Vec<u8>,
    /// Whether its area is cleared afterwards, which is the only way to make a pixel clear again.
    wiped: bool,
}

impl GifEncoder {
    pub(super) fn new(size: UVec2, timing: Timing, colors: u16) -> Self {
        let (screen, first) = (Vec::new(), Vec::new());
        Self {
            size,
            timing,
            histogram: Histogram::new(colors),
            dither: None,
            screen,
            waiting: None,
            first,
            placed: 0,
        }
    }

    pub(super) fn survey(&mut self, frame: &Image) {
        self.histogram.add(frame);
    }

    /// The next pieces of the file.
    pub(super) fn push(&mut self, frames: &[Image]) -> Result<Vec<Vec<u8>>> {
        let mut pieces = Vec::new();
        let dither = self.dither.get_or_insert_with(|| {
            let dither = Dither::new(&self.histogram);
            pieces.push(header(self.size, self.timing, &dither));
            dither
        });
        let code_bits = dither.index_bits();
        let mut placed = Vec::new();
        for frame in parallel::map(frames, |frame| dither.indices(frame)) {
            match self.waiting.take() {
                Some(waiting) => placed.push(self.place(waiting, &frame)),
                None => (self.first, self.screen) = (frame.clone(), vec![CLEAR; frame.len()]),
            }
            self.waiting = Some(frame);
        }
        for piece in parallel::map(&placed, |frame| frame.encode(self.timing, code_bits)) {
            pieces.push(piece?);
        }
        Ok(pieces)
    }

    /// The last frame and the end of the file.
    pub(super) fn finish(mut self) -> Result<Vec<u8>> {
        const TRAILER: u8 = 0x3B;
        let mut bytes = Vec::new();
        if let (Some(last), Some(dither)) = (self.waiting.take(), self.dither.take()) {
            let first = std::mem::take(&mut self.first);
            bytes = self.place(last, &first).encode(self.timing, dither.index_bits())?;
        }
        bytes.push(TRAILER);
        Ok(bytes)
    }

    fn place(&mut self, frame: Vec<u8>, next: &[u8]) -> Placed {
        let width = self.size.x;
        let changed = match self.placed {
            0 => Some(PixelRect::new(0, 0, width, self.size.y)),
            _ => area_where(&self.screen, &frame, width, |old, new| old != new),
        };
        let vanishing = area_where(&frame, next, width, |now, next| now != CLEAR && next == CLEAR);
        let area = changed.into_iter().chain(vanishing).reduce(union).unwrap_or(ONE_PIXEL);
        let crop = |whole: &[u8]| rows(area, width).map(|row| &whole[row]).collect::<Vec<_>>().concat();
        let mut pixels = crop(&frame);
        leave_out_unchanged(&crop(&self.screen), &mut pixels, CLEAR);
        self.screen = frame;
        if vanishing.is_some() {
            rows(area, width).for_each(|row| self.screen[row].fill(CLEAR));
        }
        self.placed += 1;
        Placed { index: self.placed - 1, area, pixels, wiped: vanishing.is_some() }
    }
}

/// Where the rows of `area` lie in a picture that is `width` wide.
fn rows(area: PixelRect, width: u32) -> impl Iterator<Item = Range<usize>> {
    (area.y..area.y + area.height).map(move |y| {
        let start = y as usize * width as usize + area.x as usize;
        start..start + area.width as usize
    })
}

fn header(size: UVec2, timing: Timing, dither: &Dither) -> Vec<u8> {
    const HAS_PALETTE_OF_8_BIT_CHANNELS: u8 = 0xF0;
    let mut bytes = b"GIF89a".to_vec();
    bytes.extend(size.to_array().map(|side| (side as u16).to_le_bytes()).as_flattened());
    bytes.extend([HAS_PALETTE_OF_8_BIT_CHANNELS | (dither.index_bits() - 1), CLEAR, 0]);
    let end = bytes.len() + (3 << dither.index_bits());
    bytes.extend([[0; 3]].into_iter().chain(dither.colors()).flatten());
    bytes.resize(end, 0);
    // The extension counts repeats, where 0 is for ever; a file without it plays once.
    if timing.plays() != 1 {
        bytes.extend(b"\x21\xFF\x0BNETSCAPE2.0\x03\x01");
        bytes.extend(timing.plays().saturating_sub(1).to_le_bytes());
        bytes.push(0);
    }
    bytes
}

impl Placed {
    fn encode(&self, timing: Timing, index_bits: u8) -> Result<Vec<u8>> {
        const HAS_CLEAR: u8 = 1;
        const KEEP: u8 = 1 << 2;
        const WIPE: u8 = 2 << 2;
        let mut bytes = vec![0x21, 0xF9, 4, HAS_CLEAR | if self.wiped { WIPE } else { KEEP }];
        bytes.extend(timing.ticks(self.index, 100).to_le_bytes());
        bytes.extend([CLEAR, 0, b',']);
        let PixelRect { x, y, width, height } = self.area;
        bytes.extend([x, y, width, height].map(|number| (number as u16).to_le_bytes()).as_flattened());
        bytes.extend([0, index_bits]);
        let mut encoder = weezl::encode::Encoder::new(weezl::BitOrder::Lsb, index_bits);
        for block in encoder.encode(&self.pixels).map_err(encoder_fault)?.chunks(255) {
            bytes.push(block.len() as u8);
            bytes.extend_from_slice(block);
        }
        bytes.push(0);
        Ok(bytes)
    }
}
