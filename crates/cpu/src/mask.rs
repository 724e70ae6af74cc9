//! Where a texture is clear and where it is opaque.
//!
//! A mask has a byte for each *cell* of 2 × 2 texels. It is the side, in cells, of the largest square that has
//! this cell at its top left and is all opaque, or minus that of the largest that is all clear. So one byte
//! answers for a square of any size. The edges of the texture go on for ever, as they do for a sampler that clamps.

use marionet_core::{AlphaMode, Color, Image, TextureData, alpha_masks};

use crate::shape::{round_wrapping, smaller};

/// Texels along a side of a cell.
const CELL: usize = 1 << CELL_BITS;
pub(crate) const CELL_BITS: i32 = 1;

/// No square is said to be larger.
const LARGEST_SIDE: i8 = i8::MAX - 1;

/// About what a tile of pixels needs, on a picture that is not enlarged.
const USEFUL_SIDE: i8 = 4;

/// A side that no square reaches.
pub(crate) const NEVER: i8 = i8::MAX;

/// The mask of one mipmap level.
#[derive(Clone, Copy)]
pub(crate) struct Mask<'a> {
    /// Above 0 if opaque, and below if clear.
    pub(crate) cells: &'a [i8],
    pub(crate) cells_across: u32,
    /// The last column and row at which a filter's 2 × 2 texels can start.
    pub(crate) last: [u32; 2],
}

impl<'a> Mask<'a> {
    /// `None` if too little of it is clear or opaque.
    pub(crate) fn of(data: &'a TextureData, level: usize) -> Option<Self> {
        let cells = &alpha_masks(data, |image| measure(image, data.alpha_mode()))[level];
        let image = &data.levels()[level];
        let last = [image.width(), image.height()].map(|side| side.saturating_sub(2));
        (!cells.is_empty()).then_some(Self { cells, cells_across: image.width().div_ceil(CELL as u32), last })
    }

    /// The side of a square that holds all texels filtered for coordinates up to `reach` from the first.
    #[inline(always)]
    pub(crate) fn side_for(reach: f64) -> i8 {
        // A texel each for the first itself, for the filter's second and for the way into the cell; and rounded up.
        let texels = reach + (2 + (CELL - 1)) as f64;
        round_wrapping(smaller(texels / CELL as f64 + 0.5, NEVER.into())) as i8
    }
}

/// Empty if looking at it would cost more than it saves.
fn measure(image: &Image, alpha: AlphaMode) -> Vec<i8> {
    let (width, across) = (image.width() as usize, (image.width() as usize).div_ceil(CELL));
    // A premultiplied texel with colour and no alpha glows.
    let shows = if alpha == AlphaMode::Premultiplied { Color::WHITE } else { Color::BLACK };
    let mut cells = vec![0; across * (image.height() as usize).div_ceil(CELL)];
    let mut below: Option<&[i8]> = None;
    for (row, texels) in cells.chunks_mut(across).zip(image.pixels().chunks(width * CELL)).rev() {
        classify(row, &texels[..width], &texels[texels.len() - width..], shows);
        grow_squares(row, below);
        below = Some(row);
    }
    let useful = cells.iter().filter(|side| side.abs() >= USEFUL_SIDE).count();
    if useful * 8 < cells.len() { Vec::new() } else { cells }
}

/// Marks opaque cells 1 and clear ones −1. `shows` has the channels that must be 0 in a clear texel.
fn classify(cells: &mut [i8], top: &[Color], bottom: &[Color], shows: Color) {
    let bits = |texel: Color| bytemuck::cast::<_, u32>(texel);
    let (shows, alpha) = (bits(shows), bits(Color::BLACK));
    let kind = |texels: [Color; 4]| {
        let [a, b, c, d] = texels.map(bits);
        i8::from(a & b & c & d & alpha == alpha) - i8::from((a | b | c | d) & shows == 0)
    };
    let ((top, last_top), (bottom, last_bottom)) = (top.as_chunks::<CELL>(), bottom.as_chunks::<CELL>());
    for ((cell, &[a, b]), &[c, d]) in cells.iter_mut().zip(top).zip(bottom) {
        *cell = kind([a, b, c, d]);
    }
    if let (&[a], &[b]) = (last_top, last_bottom) {
        cells[top.len()] = kind([a, a, b, b]);
    }
}

/// A square is one larger than the smallest of those to its right, below it, and both.
fn grow_squares(row: &mut [i8], below: Option<&[i8]>) {
    let mut right = None;
    for (x, cell) in row.iter_mut().enumerate().rev() {
        let kind = *cell;
        let alike = |square: Option<i8>| square.map_or(LARGEST_SIDE, |square| square * kind);
        let under = |x: usize| alike(below.and_then(|below| below.get(x).copied()));
        *cell = kind * (under(x).min(under(x + 1)).min(alike(right)).clamp(0, LARGEST_SIDE - 1) + 1);
        right = Some(*cell);
    }
}
