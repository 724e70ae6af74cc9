//! Cutting spans into groups, and running the stages when enough are queued.

use bytemuck::{Pod, Zeroable};
use glam::DVec2;
use marionet_core::{Color, PixelRect, Vertex};
use wide::u32x4;

use super::Band;
use super::blend::{Blender, Onto, Over};
use super::channels::{Channels, factors_of};
use super::lanes::Lanes;
use super::pass::Pass;
use super::sample::{Footprint, Sampler, TEXEL, sample, sample_anywhere};
use super::shade::Shading;
use crate::brush::Brush;
use crate::shape::{Plane, Shape, Spans, round_wrapping};

/// Groups in a batch. With their footprints and fragments they fill half of a first-level cache.
pub(super) const CAPACITY: usize = 96;

/// Spans are cut into pieces of this many pixels. All of a piece's groups are written and only those
/// in the span are kept, so most spans take no branch. Each piece starts from exact coordinates.
const PIECE: u32 = 32;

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
    shading: Option<Shading>,
    /// The coordinates of the one shape that [`Sampler::Anywhere`] samples.
    texels: Plane<DVec2>,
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
            shading: None,
            texels: Plane::default(),
            queued: 0,
            groups: [Group::zeroed(); CAPACITY],
            footprints: [Footprint::blank(); CAPACITY],
            fragments: [Channels::all(0); CAPACITY],
        }
    }

    /// Queues the part of the shape that lies in `clip`, which lies in the band.
    #[inline(always)]
    pub(super) fn add(&mut self, shape: &Shape<'_>, brush: &'a Brush, clip: PixelRect) {
        let (pass, texels) = Pass::choose(shape, brush);
        let Vertex { color, dark, .. } = *shape.corners[0];
        let is_plain = shape.is_one_color() && dark.r | dark.g | dark.b == 0 && !brush.premultiplies;
        if !is_plain || self.shading.is_some() || self.pass != Some(pass) || pass.sampler == Sampler::Anywhere
        {
            self.change(pass, &texels, (!is_plain).then_some(shape));
        }
        self.queue(&shape.spans(clip), &texels, factors_of(if is_plain { color } else { Color::WHITE }));
    }

    /// Paints what is queued, unless the next shape can share its stages.
    #[inline(never)]
    fn change(&mut self, pass: Pass<'a>, texels: &Plane<DVec2>, shaded: Option<&Shape<'_>>) {
        let shading = shaded.map(|shape| Shading::new(shape, pass.brush.premultiplies));
        if self.pass != Some(pass) || self.shading != shading || pass.sampler == Sampler::Anywhere {
            self.flush();
            (self.pass, self.shading, self.texels) = (Some(pass), shading, *texels);
        }
    }

    #[inline(always)]
    fn queue(&mut self, spans: &Spans, &Plane { origin, across, down }: &Plane<DVec2>, tint: u64) {
        let texels = Plane { origin: origin * TEXEL, across: across * TEXEL, down: down * TEXEL };
        let step = [round_wrapping(texels.across.x), round_wrapping(texels.across.y)];
        // A group is two small vectors: what changes along a span, and what the whole shape shares.
        let advance = u32x4::from_array([step[0], step[1], 1, u32::MAX]) * L::PIXELS as u32;
        let shared = u32x4::from_array([step[0], step[1], tint as u32, (tint >> 32) as u32]);
        let (top, width, mut queued) = (self.band.top, self.band.width, self.queued);
        let mut row = spans.rows.start;
        while row < spans.rows.end {
            let mut firsts = [[0; ROWS_AT_ONCE]; 4];
            for ahead in 0..ROWS_AT_ONCE {
                let y = f64::from(row) + ahead as f64;
                let (start, end) = spans.ends(y);
                let texel = texels.at(start.round_ties_even(), y);
                firsts[0][ahead] = round_wrapping(texel.x);
                firsts[1][ahead] = round_wrapping(texel.y);
                firsts[2][ahead] = round_wrapping(start);
                firsts[3][ahead] = round_wrapping(end);
            }
            let [x, y, start, end] = firsts.map(u32x4::from_array);
            let rows = u32x4::from_array([0, 1, 2, 3]) + row;
            let lengths = (end - start) & rows.simd_lt(u32x4::splat(spans.rows.end));
            let firsts = u32x4::transpose([x, y, start + (rows - top) * width, lengths]);
            for ahead in 0..ROWS_AT_ONCE {
                let (mut first, mut length) = (firsts[ahead], lengths.as_array()[ahead]);
                let mut column = start.as_array()[ahead];
                while length > PIECE {
                    queued = self.queue_piece(queued, [first, advance, shared], PIECE);
                    (column, length) = (column + PIECE, length - PIECE);
                    let texel = texels.at(column.into(), (row + ahead as u32).into());
                    first = u32x4::from_array([
                        round_wrapping(texel.x),
                        round_wrapping(texel.y),
                        first.as_array()[2] + PIECE,
                        length,
                    ]);
                }
                queued = self.queue_piece(queued, [first, advance, shared], length);
            }
            row += ROWS_AT_ONCE as u32;
        }
        self.queued = queued;
    }

    #[inline(always)]
    fn queue_piece(
        &mut self,
        mut queued: usize,
        [mut first, advance, shared]: [u32x4; 3],
        length: u32,
    ) -> usize {
        let groups_in_piece = PIECE as usize / L::PIXELS;
        if queued > CAPACITY - groups_in_piece {
            std::hint::cold_path();
            self.queued = std::mem::take(&mut queued);
            self.flush();
        }
        for group in &mut self.groups[queued..][..groups_in_piece] {
            *group = bytemuck::cast([first, shared]);
            first += advance;
        }
        queued + (length as usize).div_ceil(L::PIXELS)
    }

    /// Paints what is queued.
    #[inline(never)]
    pub(super) fn flush(&mut self) {
        let groups = &self.groups[..std::mem::take(&mut self.queued)];
        let Some(pass) = self.pass.as_ref().filter(|_| !groups.is_empty()) else { return };
        let rows = Rows { top: self.band.top, width: self.band.width };
        let (footprints, fragments, pixels) =
            (&mut self.footprints, &mut self.fragments, &mut *self.band.pixels);
        match (pass.sampler, pass.image, &self.shading, pass.brush.blender) {
            (Sampler::Anywhere, Some(image), ..) => {
                sample_anywhere(image, pass.brush.sampling, &self.texels, rows, groups, fragments.iter_mut());
            }
            // Nearly everything is painted with these two, so they blend in the loop that samples.
            (.., None, Blender::Over) => {
                return sample(pass, groups, footprints, Onto(Over::<false>, pixels));
            }
            (.., None, Blender::StraightOver) => {
                return sample(pass, groups, footprints, Onto(Over::<true>, pixels));
            }
            _ => sample(pass, groups, footprints, fragments.iter_mut()),
        }
        if let Some(shading) = &self.shading {
            shading.shade(groups, rows, fragments);
        }
        pass.brush.blender.blend(groups, fragments, pixels);
    }
}
