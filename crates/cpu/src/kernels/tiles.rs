//! A band's pixels as tiles of 4 × 4, which is how they are kept while it is painted.

use bytemuck::{Pod, Zeroable};
use marionet_core::Color;

use super::lanes::Lanes;

/// Pixels along a side of a tile.
pub(super) const SIDE: u32 = 4;

/// A word for each pixel of a tile, row by row.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Tile(pub(super) [u32; 16]);

/// Each pixel's column in its tile.
pub(super) const COLUMNS: Tile = Tile([0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3]);
/// Each pixel's row in its tile.
pub(super) const ROWS: Tile = Tile([0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3]);

impl Tile {
    /// One of its [`Lanes::PARTS`].
    #[inline(always)]
    pub(super) fn part<L: Lanes>(&self, part: usize) -> L {
        L::read(&self.0[part * L::PIXELS..])
    }

    #[inline(always)]
    pub(super) fn set_part<L: Lanes>(&mut self, part: usize, words: L) {
        words.write(&mut self.0[part * L::PIXELS..]);
    }
}

/// For a part of a tile, a value that is `start` at the tile's top left and changes evenly, wrapping.
#[inline(always)]
pub(super) fn ramp<L: Lanes>(start: u32, across: u32, down: u32, part: usize) -> L {
    let change = L::splat32(across).mul32(COLUMNS.part(part)).add32(L::splat32(down).mul32(ROWS.part(part)));
    change.add32(L::splat32(start))
}

/// Where a band's tiles lie on the canvas.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub(super) top: u32,
    pub(super) tiles_across: u32,
}

impl Grid {
    /// The column and row of the tile's top left pixel.
    #[inline(always)]
    pub(super) fn corner_of(self, tile: u32) -> (u32, u32) {
        (tile % self.tiles_across * SIDE, self.top + tile / self.tiles_across * SIDE)
    }
}

/// Whole rows of the canvas.
pub(crate) struct Band<'a> {
    pub(crate) pixels: &'a mut [Color],
    /// The canvas's row that it starts with, which is the first of a tile.
    pub(crate) top: u32,
    pub(crate) width: u32,
    /// `None` if it is painted over what it holds.
    pub(crate) clear_to: Option<Color>,
}

impl Band<'_> {
    pub(super) fn height(&self) -> u32 {
        (self.pixels.len() / self.width as usize) as u32
    }

    pub(super) fn grid(&self) -> Grid {
        Grid { top: self.top, tiles_across: self.width.div_ceil(SIDE) }
    }

    /// All that there is to do if nothing is painted on it.
    pub(super) fn clear(self) {
        if let Some(color) = self.clear_to {
            bytemuck::cast_slice_mut::<_, [u8; 4]>(self.pixels).fill(color.to_array());
        }
    }

    /// Makes `tiles` hold what painting starts from.
    #[inline(always)]
    pub(super) fn load(&self, tiles: &mut Vec<Tile>) {
        let across = self.grid().tiles_across as usize;
        let blank = Tile([bytemuck::cast(self.clear_to.unwrap_or(Color::TRANSPARENT)); 16]);
        tiles.clear();
        tiles.resize(across * self.height().div_ceil(SIDE) as usize, blank);
        if self.clear_to.is_none() {
            for (y, row) in self.pixels.chunks(self.width as usize).enumerate() {
                for (tile, pixels) in tiles[y / 4 * across..].iter_mut().zip(row.chunks(4)) {
                    bytemuck::cast_slice_mut(&mut tile.0[y % 4 * 4..][..pixels.len()])
                        .copy_from_slice(pixels);
                }
            }
        }
    }

    /// Asks for a few cache lines from `pixel` on, and gives the pixel after them. Fetched bit by bit as
    /// shapes are set up, the canvas is near by the time of [`store`](Self::store).
    #[inline(always)]
    pub(super) fn prefetch<L: Lanes>(&self, pixel: usize) -> usize {
        const LINE: usize = size_of::<Tile>() / size_of::<Color>();
        for line in 0..4 {
            L::prefetch_for_later(self.pixels, pixel + line * LINE);
        }
        (pixel + 4 * LINE).min(self.pixels.len())
    }

    /// Takes its pixels from `tiles`.
    #[inline(always)]
    pub(super) fn store<L: Lanes>(self, tiles: &[Tile]) {
        let (width, across) = (self.width as usize, self.grid().tiles_across as usize);
        for (y, row) in self.pixels.chunks_mut(width).enumerate() {
            let (tiles, start) = (&tiles[y / 4 * across..][..across], y % 4 * 4);
            let (whole, rest) = row.split_at_mut(width / L::PIXELS * L::PIXELS);
            for (pixels, tiles) in whole.chunks_exact_mut(L::PIXELS).zip(tiles.chunks_exact(L::BLOCKS)) {
                #[expect(
                    unsafe_code,
                    reason = "there is no safe way to load a block from each of several places"
                )]
                // SAFETY: each block is a row of one of these tiles.
                unsafe { L::load_blocks(tiles.as_ptr().cast(), |tile| 16 * tile + start) }.write(pixels);
            }
            for (pixel, x) in rest.iter_mut().zip(whole.len()..) {
                *pixel = bytemuck::cast(tiles[x / 4].0[start + x % 4]);
            }
        }
    }
}
