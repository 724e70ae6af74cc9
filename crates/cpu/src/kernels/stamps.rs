//! Stamps, which are what the stages work on, and what those of one shape share.

use bytemuck::{Pod, Zeroable};
use glam::DVec2;

use super::lanes::Lanes;
use super::tiles::{SIDE, Tile};
use crate::shape::{Plane, larger};

/// A stamp's coordinates count texels in steps of one over this.
pub(super) const TEXEL: f64 = 65_536.0;
/// So they reach this far, with some room to spare.
pub(super) const FARTHEST_TEXEL: f32 = 32_000.0;

/// Stamps that go through the stages together. With their footprints and fragments they fit a first-level cache.
pub(super) const CHUNK: usize = 48;

/// The part of a shape that lies on one tile. It is as large as a block of a vector.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub(super) struct Stamp {
    /// The lowest coordinates that any pixel of the tile has on the texture, in steps of 1 / [`TEXEL`].
    pub(super) texel: [i32; 2],
    pub(super) tile: u32,
    /// A bit for each pixel to paint, row by row.
    pub(super) coverage: u16,
    pub(super) face: u16,
}

/// What all stamps of a shape share.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Face {
    /// For x and y, what each pixel adds to a stamp's `texel`.
    pub(super) ramps: [Tile; 2],
    /// Factors.
    pub(super) tint: u64,
}

impl Face {
    /// The coordinates of a stamp's top left pixel.
    #[inline(always)]
    pub(super) fn corner(&self, [x, y]: [i32; 2]) -> [i32; 2] {
        [x.wrapping_add_unsigned(self.ramps[0].0[0]), y.wrapping_add_unsigned(self.ramps[1].0[0])]
    }

    /// The coordinates of each pixel in a part of a stamp.
    #[inline(always)]
    pub(super) fn coordinates<L: Lanes>(&self, &[x, y]: &[i32; 2], part: usize) -> [L; 2] {
        [
            L::splat32(x as u32).add32(self.ramps[0].part(part)),
            L::splat32(y as u32).add32(self.ramps[1].part(part)),
        ]
    }
}

/// At most a [`CHUNK`] of stamps in drawing order, and the faces and tiles that they name.
#[derive(Clone, Copy)]
pub(super) struct Stamps<'a> {
    pub(super) list: &'a [Stamp],
    pub(super) faces: &'a [Face],
    pub(super) tiles: &'a [Tile],
}

impl<'a> Stamps<'a> {
    #[inline(always)]
    pub(super) fn face_of(&self, stamp: &Stamp) -> &'a Face {
        &self.faces[usize::from(stamp.face)]
    }
}

/// How far apart the coordinates of a tile's pixels lie, in texels, along the axis where that is more.
#[inline(always)]
pub(super) fn reach(texels: &Plane<DVec2>) -> f64 {
    // More than rounding the steps can add.
    const SLACK: f64 = 4.0 / TEXEL;
    let reach = texels.across.abs() + texels.down.abs();
    larger(reach.x, reach.y) * f64::from(SIDE - 1) + SLACK
}
