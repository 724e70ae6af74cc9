//! What the samplers share: finding texels, weighing them, and the loop over stamps.

use bytemuck::Zeroable;
use marionet_core::{Color, Image};

use crate::kernels::channels::Channels;
use crate::kernels::lanes::{Lanes, MOST_PIXELS};
use crate::kernels::stamps::{Face, Stamp, Stamps};
use crate::kernels::tiles::Tile;

/// An image's fields as values, which a loop can keep in registers.
#[derive(Clone, Copy)]
pub(super) struct Texels<'a> {
    pub(super) pixels: &'a [Color],
    pub(super) width: u32,
    pub(super) height: u32,
}

impl<'a> Texels<'a> {
    pub(super) fn of(image: &'a Image) -> Self {
        Self { pixels: image.pixels(), width: image.width(), height: image.height() }
    }
}

/// Where a stamp's samples lie. A loop of its own works this out, so that the loads do not wait for it.
#[derive(Clone, Copy, Zeroable)]
pub(in crate::kernels) struct Footprint {
    /// Of each pixel's texel, or the top left of its four.
    pub(super) offsets: Tile,
    /// As in [`Weights`].
    pub(super) right: Tile,
    pub(super) rows: Tile,
}

/// How the four texels round each pixel are mixed, in the low half of its lane.
///
/// Rows are mixed first, as bytes. Their weights have 7 bits, so a sample is off by at most one level, and that
/// only between black and white. Columns get 15 bits.
#[derive(Clone, Copy)]
pub(super) struct Weights<L> {
    /// The right column's factor.
    pub(super) right: L,
    /// From [`Lanes::row_weights`].
    pub(super) rows: L,
}

impl<L: Lanes> Weights<L> {
    /// From coordinates whose low 16 bits are the fraction.
    #[inline(always)]
    pub(super) fn new([x, y]: [L; 2]) -> Self {
        Self {
            right: x.shift_right16::<1>(),
            rows: y.shift_right16::<1>().scale16(L::splat16(128)).row_weights(),
        }
    }

    /// Mixes a left and a right column, each of which is a top and a bottom texel for every pixel.
    #[inline(always)]
    pub(super) fn mix_corners(self, left: [L; 2], right: [L; 2]) -> Channels<L> {
        let rows = Channels::spread(self.rows).0;
        self.mix_columns(L::mix_rows(left[0], left[1], rows), L::mix_rows(right[0], right[1], rows))
    }

    /// Mixes a top and a bottom row for the first two pixels of each block, and for the last two.
    /// A row has the two pixels' left texels, and then their right ones.
    #[inline(always)]
    pub(super) fn mix_pairs(self, first: [L; 2], last: [L; 2]) -> Channels<L> {
        let rows = Channels::spread(self.rows).0;
        let first = L::mix_rows(first[0], first[1], [rows[0]; 2]);
        let last = L::mix_rows(last[0], last[1], [rows[1]; 2]);
        self.mix_columns([first[0], last[0]], [first[1], last[1]])
    }

    #[inline(always)]
    fn mix_columns(self, left: [L; 2], right: [L; 2]) -> Channels<L> {
        let (left, right, share) = (Channels(left), Channels(right), Channels::spread(self.right));
        if L::MIX_IS_NEGATIVE { (left - right) * share - left } else { (right - left) * share + left }
    }
}

/// A sampler that needs no loop of its own.
pub(super) trait Source {
    fn levels<L: Lanes>(&self, stamp: &Stamp, face: &Face, part: usize) -> Channels<L>;
}

#[inline(always)]
pub(super) fn sample_all<L: Lanes>(source: impl Source, stamps: Stamps<'_>, fragments: &mut [Channels<L>]) {
    L::compile(
        #[inline(always)]
        move || {
            let source = source;
            fill(
                stamps,
                std::iter::repeat(()),
                fragments,
                #[inline(always)]
                |stamp, face, (), part| source.levels(stamp, face, part),
            );
        },
    );
}

/// Tints the `levels` of each part of each stamp into `fragments`. Each stamp comes with one of `extras`.
#[inline(always)]
pub(super) fn fill<L: Lanes, T: Copy>(
    stamps: Stamps<'_>,
    extras: impl Iterator<Item = T>,
    fragments: &mut [Channels<L>],
    mut levels: impl FnMut(&Stamp, &Face, T, usize) -> Channels<L>,
) {
    for ((stamp, fragments), extra) in
        stamps.list.iter().zip(fragments.chunks_exact_mut(L::PARTS)).zip(extras)
    {
        // It will be blended next.
        L::prefetch(stamps.tiles, stamp.tile as usize);
        let face = stamps.face_of(stamp);
        let tint = Channels::splat(face.tint);
        for (part, fragment) in fragments.iter_mut().enumerate() {
            *fragment = levels(stamp, face, extra, part) * tint;
        }
    }
}

/// Keeps coordinates from 0 to just short of `texels`.
#[inline(always)]
pub(super) fn below<L: Lanes>(coordinates: L, texels: u32) -> L {
    coordinates.clamp32(L::zeroed(), L::splat32((texels << 16) - 1))
}

/// The coordinates, kept `margin` texels from the right and bottom, and each pixel's texel's offset.
#[inline(always)]
pub(super) fn locate<L: Lanes>([x, y]: [L; 2], image: Texels<'_>, margin: u32) -> ([L; 2], L) {
    let (x, y) = (below(x, image.width - margin), below(y, image.height - margin));
    ([x, y], y.shift_right32::<16>().mul32(L::splat32(image.width)).add32(x.shift_right32::<16>()))
}

/// The texel at each offset.
#[inline(always)]
pub(super) fn gather<L: Lanes>(image: Texels<'_>, offsets: &L) -> L {
    let mut found = [Color::TRANSPARENT; MOST_PIXELS];
    for (found, &offset) in found.iter_mut().zip(offsets.as_u32s()) {
        *found = image.pixels[offset as usize];
    }
    L::read(&found)
}
