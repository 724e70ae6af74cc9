//! Queueing groups, and running the stages when there are enough.

use bytemuck::Zeroable;
use glam::DVec2;
use marionet_core::{Color, PixelRect, Vertex};

use super::blend::{Onto, Over};
use super::channels::{Channels, factors_of};
use super::groups::{Band, Cutter, FirstPieces, Group, PIECE, Piece, Rows};
use super::lanes::Lanes;
use super::pass::{Pass, Sampler};
use super::sample::{Footprint, sample, sample_anywhere};
use super::shade::Shading;
use crate::brush::{Blender, Brush};
use crate::shape::{Plane, Shape, Spans};

/// Groups in a batch. With their footprints and fragments they fit a first-level cache.
const CAPACITY: usize = 96;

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
            footprints: [Footprint::zeroed(); CAPACITY],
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
        let tint = factors_of(if is_plain { color } else { Color::WHITE });
        self.queue(&shape.spans(clip), &Cutter::new(&texels, tint, self.rows()));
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
    fn queue(&mut self, spans: &Spans, cutter: &Cutter) {
        // A copy of the field can stay in a register.
        let (mut row, mut queued) = (spans.rows.start, self.queued);
        while row < spans.rows.end {
            let FirstPieces { starts, lengths, pieces } = cutter.first_pieces(spans, row);
            for ((mut piece, mut column), mut length) in pieces.into_iter().zip(starts).zip(lengths) {
                while length > PIECE {
                    queued = self.queue_piece(queued, cutter, piece, PIECE);
                    (column, length) = (column + PIECE, length - PIECE);
                    piece = cutter.piece(column, row, length);
                }
                queued = self.queue_piece(queued, cutter, piece, length);
                row += 1;
            }
        }
        self.queued = queued;
    }

    /// Gives the new number of groups in the queue.
    #[inline(always)]
    fn queue_piece(&mut self, mut queued: usize, cutter: &Cutter, piece: Piece, length: u32) -> usize {
        if queued > CAPACITY - PIECE as usize / L::PIXELS {
            std::hint::cold_path();
            self.queued = std::mem::take(&mut queued);
            self.flush();
        }
        cutter.cut::<L>(piece, &mut self.groups[queued..]);
        queued + (length as usize).div_ceil(L::PIXELS)
    }

    fn rows(&self) -> Rows {
        Rows { top: self.band.top, width: self.band.width }
    }

    /// Paints what is queued.
    #[inline(never)]
    pub(super) fn flush(&mut self) {
        let groups = &self.groups[..std::mem::take(&mut self.queued)];
        let Some(pass) = self.pass.as_ref().filter(|_| !groups.is_empty()) else { return };
        let rows = self.rows();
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
