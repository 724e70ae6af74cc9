//! The vector code that paints one band.
//!
//! Sprites and mesh triangles are a few vectors wide, so a loop that does everything for one span spends
//! its time on mispredicted exits and on waiting for texels. Here the band is kept as [`tiles`] of 4 × 4 pixels,
//! each a cache line. Shapes are set up as [`outlines`], and cut into [`strips`] and then into [`stamps`], one for
//! each tile that they touch. Those of many shapes are queued in a [`batch`]. Then short, branchless stages each run
//! over many stamps: [`cull`], [`sample`], at times [`shade`], and [`blend`]. So any sampler goes with any blend.
//!
//! A square of pixels shows a small square of the texture, however that is turned. So one look at a mask tells
//! whether a stamp is clear or opaque, and the widest vectors can hold all of its texels.
//!
//! The stages are written once, over [`lanes`], in integers. Every instruction set gives the same bytes.

mod batch;
mod blend;
mod channels;
mod cull;
mod lanes;
mod outlines;
mod pass;
mod sample;
mod shade;
mod stamps;
mod strips;
mod tiles;

use bytemuck::Zeroable;
use marionet_core::{CancelToken, DrawList, PixelRect, Vertex};

use crate::bins::Primitive;
use crate::brush::Brush;
use crate::rules::Projection;
use crate::shape::is_one_color;
pub(crate) use batch::Workspace;
use batch::{Batch, Figure};
pub(crate) use lanes::InstructionSet;
use lanes::{Job, Lanes};
use outlines::{AT_ONCE, Outlines, Verdict};
pub(crate) use tiles::Band;

/// What all bands are painted from.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub(crate) list: &'a DrawList,
    /// One for each of the list's runs.
    pub(crate) brushes: &'a [Brush],
    pub(crate) cancel: &'a CancelToken,
}

impl InstructionSet {
    /// Paints the part of each primitive that lies in the band. Stops early if cancelled.
    pub(crate) fn paint<'a>(
        self,
        band: Band<'a>,
        mut primitives: impl Iterator<Item = &'a [Primitive]> + Clone,
        frame: Frame<'a>,
        workspace: &'a mut Workspace,
    ) {
        if primitives.clone().all(<[_]>::is_empty) {
            band.clear();
        } else {
            self.run(PaintBand { band, primitives: &mut primitives, frame, workspace });
        }
    }
}

struct PaintBand<'a, 'b> {
    band: Band<'a>,
    primitives: &'b mut dyn Iterator<Item = &'a [Primitive]>,
    frame: Frame<'a>,
    workspace: &'a mut Workspace,
}

impl Job for PaintBand<'_, '_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { band, primitives, frame: Frame { list, brushes, cancel }, workspace } = self;
        let (top, bottom) = (band.top, band.top + band.height());
        let (projection, vertices) = (Projection::new(list.view()), list.vertices());
        let corners_of = |primitive: &Primitive| -> [&Vertex; 4] {
            let [a, b, c, d] = primitive.corners;
            [&vertices[a as usize], &vertices[b as usize], &vertices[c as usize], &vertices[d as usize]]
        };
        let clip_of = |primitive: &Primitive| {
            let clip = brushes[primitive.run as usize].clip;
            let y = clip.y.max(top);
            PixelRect { y, height: (clip.y + clip.height).min(bottom).saturating_sub(y), ..clip }
        };
        let mut batch = Batch::<L>::new(&band, brushes, projection, workspace);
        let ([mut outlines, mut halves], mut fetched) = (<[Outlines; 2]>::zeroed(), 0);
        let mut chunks = primitives.flat_map(|primitives| primitives.chunks(AT_ONCE)).peekable();
        while let Some(some) = chunks.next() {
            let next = chunks.peek().copied().unwrap_or_default();
            for (shape, primitive) in some.iter().enumerate() {
                outlines.set(shape, corners_of(primitive), primitive.is_quad(), clip_of(primitive));
            }
            outlines.measure::<L>(some.len(), projection);
            for (shape, primitive) in some.iter().enumerate().take_while(|_| !cancel.is_cancelled()) {
                // A band's primitives are scattered over the list, so each one's vertices miss the cache.
                if let Some(soon) = next.get(shape) {
                    soon.corners.into_iter().for_each(|corner| L::prefetch(vertices, corner as usize));
                }
                fetched = band.prefetch::<L>(fetched);
                let (corners @ [a, b, c, d], run) = (corners_of(primitive), primitive.run);
                let verdict = outlines.verdict(shape, is_one_color(corners));
                if verdict == Verdict::Paint {
                    batch.add(Figure {
                        outlines: &outlines,
                        shape,
                        corners,
                        is_quad: primitive.is_quad(),
                        run,
                    });
                } else if verdict == Verdict::Split {
                    let triangles = [[a, b, c, c], [c, d, a, a]];
                    (0..2).for_each(|half| halves.set(half, triangles[half], false, clip_of(primitive)));
                    halves.measure::<L>(2, projection);
                    for (shape, corners) in triangles.into_iter().enumerate() {
                        if halves.verdict(shape, false) == Verdict::Paint {
                            batch.add(Figure { outlines: &halves, shape, corners, is_quad: false, run });
                        }
                    }
                }
            }
        }
        batch.finish(band);
    }
}
