//! Cutting spans into groups, and running the stages when enough are queued.

use marionet_core::PixelRect;

use super::Band;
use super::channels::Channels;
use super::lanes::Lanes;
use super::pass::{Fill, Pass};
use super::sample::{Footprint, Sampled, TEXEL};
use crate::brush::Brush;
use crate::shape::{Plane, Shape, Spans, round_wrapping};

/// Groups in a batch. With their footprints and fragments they fill half of a first-level cache.
pub(super) const CAPACITY: usize = 96;

/// Spans are cut into pieces of this many pixels. All of a piece's groups are written and only those
/// in the span are kept, so most spans take no branch. Each piece starts from exact coordinates.
const PIECE: u32 = 32;

/// Neighbouring pixels of one row, as many as a vector holds.
#[derive(Clone, Copy, Default)]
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

impl Group {
    #[inline(always)]
    fn advanced(self, pixels: u32) -> Self {
        let texel = |axis: usize| self.texel[axis].wrapping_add(self.step[axis].wrapping_mul(pixels));
        let (at, remaining) = (self.at.wrapping_add(pixels), self.remaining.wrapping_sub(pixels));
        Self { texel: [texel(0), texel(1)], at, remaining, ..self }
    }
}

/// Where a band lies on the canvas.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    top: u32,
    width: u32,
}

impl Rows {
    /// The column and row of the group's first pixel.
    #[inline(always)]
    pub(super) fn place_of(self, group: &Group) -> (u32, u32) {
        (group.at % self.width, self.top + group.at / self.width)
    }
}

/// Groups that wait to be painted on a band.
pub(super) struct Batch<'a, L> {
    band: Band<'a>,
    pass: Option<Pass<'a>>,
    queued: usize,
    groups: [Group; CAPACITY],
    footprints: [Footprint<L>; CAPACITY],
    fragments: [Channels<L>; CAPACITY],
}

impl<'a, L: Lanes> Batch<'a, L> {
    #[inline(always)]
    pub(super) fn new(band: Band<'a>) -> Self {
        Self {
            band,
            pass: None,
            queued: 0,
            groups: [Group::default(); CAPACITY],
            footprints: [Footprint::blank(); CAPACITY],
            fragments: [Channels::all(0); CAPACITY],
        }
    }

    /// Queues the part of the shape that lies in `clip`, which lies in the band.
    #[inline(always)]
    pub(super) fn add(&mut self, shape: &Shape<'_>, brush: &'a Brush, clip: PixelRect) {
        let (pass, fill) = Pass::choose(shape, brush);
        if self.pass.as_ref() != Some(&pass) {
            self.flush();
            self.pass = Some(pass);
        }
        self.queue(shape.spans(clip), &fill);
    }

    #[inline(always)]
    fn queue(&mut self, spans: Spans, fill: &Fill) {
        let groups_in_piece = PIECE as usize / L::PIXELS;
        let Plane { origin, across, down } = fill.texels;
        let texels = Plane { origin: origin * TEXEL, across: across * TEXEL, down: down * TEXEL };
        let step = [round_wrapping(texels.across.x), round_wrapping(texels.across.y)];
        let (top, width, mut queued) = (self.band.top, self.band.width, self.queued);
        for span in spans {
            let (mut column, mut remaining) = (span.start, span.length);
            loop {
                if queued > CAPACITY - groups_in_piece {
                    self.queued = std::mem::take(&mut queued);
                    self.flush();
                }
                let texel = texels.at(column.into(), span.row.into());
                let texel = [round_wrapping(texel.x), round_wrapping(texel.y)];
                let first =
                    Group { texel, at: (span.row - top) * width + column, remaining, step, tint: fill.tint };
                for (number, group) in self.groups[queued..][..groups_in_piece].iter_mut().enumerate() {
                    *group = first.advanced((number * L::PIXELS) as u32);
                }
                queued += (remaining.min(PIECE) as usize).div_ceil(L::PIXELS);
                if remaining <= PIECE {
                    break;
                }
                (column, remaining) = (column + PIECE, remaining - PIECE);
            }
        }
        self.queued = queued;
    }

    /// Paints what is queued.
    #[inline(never)]
    pub(super) fn flush(&mut self) {
        let groups = &self.groups[..std::mem::take(&mut self.queued)];
        let Some(pass) = self.pass.as_ref().filter(|_| !groups.is_empty()) else { return };
        let rows = Rows { top: self.band.top, width: self.band.width };
        let sampled = Sampled { groups, rows, footprints: &mut self.footprints };
        pass.sampler.sample(pass.image(), pass.brush.sampling, sampled, &mut self.fragments);
        if let Some(shading) = &pass.shading {
            shading.shade(groups, rows, &mut self.fragments);
        }
        pass.brush.blender.blend(groups, &self.fragments, self.band.pixels);
    }
}
