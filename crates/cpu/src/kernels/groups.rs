//! Cutting spans into groups: runs of as many pixels as a vector holds.

use bytemuck::{Pod, Zeroable};
use glam::DVec2;
use marionet_core::Color;
use wide::u32x4;

use super::lanes::Lanes;
use crate::rules::ROUNDER;
use crate::shape::{Plane, Spans, round_wrapping};

/// A group's coordinates count texels in steps of one over this.
pub(super) const TEXEL: f64 = 65_536.0;
/// So they reach this far, with some room to spare.
pub(super) const FARTHEST_TEXEL: f32 = 32_000.0;

/// Spans are cut into pieces of this many pixels. All of a piece's groups are written and only those
/// in the span are kept, so most spans take no branch. Each piece starts from exact coordinates.
pub(super) const PIECE: u32 = 32;

/// Spans are found for this many rows at once, which the compiler turns into vector code.
const ROWS_AT_ONCE: usize = 4;

/// Neighbouring pixels of one row, as many as a vector holds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Group {
    /// The first pixel's coordinates on the texture: signed, in steps of 1 / [`TEXEL`].
    pub(super) texel: [u32; 2],
    /// The first pixel's place in the band.
    pub(super) at: u32,
    /// Pixels from the first to the end of the span.
    pub(super) remaining: u32,
    /// The change in `texel` from one pixel to the next.
    pub(super) step: [u32; 2],
    /// Factors.
    pub(super) tint: u64,
}

/// Whole rows of the canvas.
pub(crate) struct Band<'a> {
    pub(crate) pixels: &'a mut [Color],
    /// The canvas's row that it starts with.
    pub(crate) top: u32,
    pub(crate) width: u32,
}

/// Where a band lies on the canvas.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub(super) top: u32,
    pub(super) width: u32,
}

impl Rows {
    /// The column and row of the group's first pixel.
    #[inline(always)]
    pub(super) fn place_of(self, group: &Group) -> (u32, u32) {
        (group.at % self.width, self.top + group.at / self.width)
    }
}

/// The first half of a [`Group`]: what changes along a span.
pub(super) type Piece = u32x4;

/// The spans of [`ROWS_AT_ONCE`] rows. Those below the shape have no length.
pub(super) struct FirstPieces {
    pub(super) starts: [u32; ROWS_AT_ONCE],
    pub(super) lengths: [u32; ROWS_AT_ONCE],
    pub(super) pieces: [Piece; ROWS_AT_ONCE],
}

/// Makes the groups of one shape.
pub(super) struct Cutter {
    /// In steps of 1 / [`TEXEL`].
    texels: Plane<DVec2>,
    rows: Rows,
    /// The change in a [`Piece`] from one pixel to the next.
    advance: u32x4,
    /// The second half of each [`Group`].
    shared: u32x4,
}

impl Cutter {
    #[inline(always)]
    pub(super) fn new(texels: &Plane<DVec2>, tint: u64, rows: Rows) -> Self {
        let texels = texels.scaled(DVec2::splat(TEXEL));
        let (x, y) = (round_wrapping(texels.across.x), round_wrapping(texels.across.y));
        let advance = u32x4::from_array([x, y, 1, u32::MAX]);
        Self { texels, rows, advance, shared: u32x4::from_array([x, y, tint as u32, (tint >> 32) as u32]) }
    }

    /// The piece that starts at this pixel.
    #[inline(always)]
    pub(super) fn piece(&self, column: u32, row: u32, remaining: u32) -> Piece {
        let texel = self.texels.at(column.into(), row.into());
        let at = (row - self.rows.top) * self.rows.width + column;
        u32x4::from_array([round_wrapping(texel.x), round_wrapping(texel.y), at, remaining])
    }

    /// The same as [`piece`](Self::piece) gives, for the start of each span from `row` on.
    #[inline(always)]
    pub(super) fn first_pieces(&self, spans: &Spans, row: u32) -> FirstPieces {
        let rows = u32x4::from_array([0, 1, 2, 3]) + row;
        let [mut x, mut y, mut starts, mut ends] = [[0; ROWS_AT_ONCE]; 4];
        for (ahead, &row) in rows.as_array().iter().enumerate() {
            let row = f64::from(row as i32);
            let (start, end) = spans.ends(row);
            let texel = self.texels.at((start + ROUNDER) - ROUNDER, row);
            (x[ahead], y[ahead]) = (round_wrapping(texel.x), round_wrapping(texel.y));
            (starts[ahead], ends[ahead]) = (round_wrapping(start), round_wrapping(end));
        }
        let starts = u32x4::from_array(starts);
        let lengths = (u32x4::from_array(ends) - starts) & rows.simd_lt(u32x4::splat(spans.rows.end));
        let at = (rows - self.rows.top) * self.rows.width + starts;
        let pieces = u32x4::transpose([u32x4::from_array(x), u32x4::from_array(y), at, lengths]);
        FirstPieces { starts: starts.to_array(), lengths: lengths.to_array(), pieces }
    }

    /// Writes all groups of a piece, whether the span reaches them or not.
    #[inline(always)]
    pub(super) fn cut<L: Lanes>(&self, piece: Piece, groups: &mut [Group]) {
        let advance: [u32; 8] = bytemuck::cast([self.advance * L::PIXELS as u32, u32x4::ZERO]);
        let mut words: [u32; 8] = bytemuck::cast([piece, self.shared]);
        for group in &mut groups[..PIECE as usize / L::PIXELS] {
            *group = bytemuck::cast(words);
            // A narrow vector reaches only the first half, which is all that changes.
            L::read(&words).add32(L::read(&advance)).write(&mut words);
        }
    }
}
