//! The vector code that paints one band.
//!
//! Sprites and mesh triangles are a few vectors wide, so a loop that does everything for one span spends
//! its time on mispredicted exits and on waiting for texels. Here spans are first cut into [`groups`] of
//! one vector's worth of pixels, and those from many rows and shapes are queued in a [`batch`]. Then
//! short, branchless stages each run over the whole batch: [`sample`], at times [`shade`], and [`blend`].
//! So any sampler goes with any blend, and only normal blending is compiled into each sampler's loop.
//!
//! No group is skipped for being clear or opaque. The test can only follow the texel loads, and a
//! mispredicted branch there costs more than the arithmetic that it saves.
//!
//! The stages are written once, over [`lanes`], in integers. Every instruction set gives the same bytes.

mod batch;
mod blend;
mod channels;
mod groups;
mod lanes;
mod pass;
mod sample;
mod shade;

use marionet_core::{CancelToken, DrawList, PixelRect};

use crate::bins::Primitive;
use crate::brush::Brush;
use crate::rules::Projection;
use crate::shape::Shape;
use batch::Batch;
pub(crate) use groups::Band;
pub(crate) use lanes::InstructionSet;
use lanes::{Job, Lanes};

impl InstructionSet {
    /// Paints the part of each primitive that lies in the band. Stops early if cancelled.
    pub(crate) fn paint(
        self,
        band: Band<'_>,
        primitives: &[Primitive],
        list: &DrawList,
        brushes: &[Brush],
        cancel: &CancelToken,
    ) {
        if !primitives.is_empty() {
            self.run(PaintBand { band, primitives, list, brushes, cancel });
        }
    }
}

struct PaintBand<'a> {
    band: Band<'a>,
    primitives: &'a [Primitive],
    list: &'a DrawList,
    brushes: &'a [Brush],
    cancel: &'a CancelToken,
}

impl Job for PaintBand<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { band, primitives, list, brushes, cancel } = self;
        let (top, bottom) = (band.top, band.top + (band.pixels.len() / band.width as usize) as u32);
        let (projection, vertices) = (Projection::new(list.view()), list.vertices());
        let mut batch = Batch::<L>::new(band);
        for (number, primitive) in primitives.iter().enumerate().take_while(|_| !cancel.is_cancelled()) {
            // A band's primitives are scattered over the list, so each one's vertices miss the cache.
            if let Some(soon) = primitives.get(number + 2) {
                soon.corners.into_iter().for_each(|corner| L::prefetch(vertices, corner as usize));
            }
            let brush = &brushes[primitive.run as usize];
            let y = brush.clip.y.max(top);
            let height = (brush.clip.y + brush.clip.height).min(bottom).saturating_sub(y);
            let clip = PixelRect { y, height, ..brush.clip };
            let [a, b, c, d] = primitive.corners.map(|corner| &vertices[corner as usize]);
            let is_triangle = primitive.corners[2] == primitive.corners[3];
            if !is_triangle && let Some(shape) = Shape::parallelogram([a, b, c, d], &projection) {
                batch.add(&shape, brush, clip);
                continue;
            }
            for &corners in &[[a, b, c], [c, d, a]][..if is_triangle { 1 } else { 2 }] {
                if let Some(shape) = Shape::triangle(corners, &projection) {
                    batch.add(&shape, brush, clip);
                }
            }
        }
        batch.flush();
    }
}
