//! Sorting triangles and quads into bands of rows.
//!
//! A band is as wide as the canvas. It fits the second-level cache, it is a plain slice of the
//! canvas that one thread can own, and it never cuts a span. No band can start until sorting ends,
//! so that does the least it can: it finds the rows and leaves all other set-up to the band.

use std::ops::Range;

use marionet_core::{DrawList, PixelRect, Result};

use crate::pool::Pool;
use crate::rules::{self, Projection};
use crate::shape;

/// A longer list is sorted and painted in several rounds, which bounds memory at some tens of megabytes.
const MOST_ENTRIES: usize = 1 << 20;

/// A triangle, or the two triangles of a quad.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Primitive {
    /// Places in the list's vertices. A triangle's third is there twice.
    pub(crate) corners: [u32; 4],
    pub(crate) run: u32,
}

impl Primitive {
    #[inline(always)]
    pub(crate) fn is_quad(&self) -> bool {
        self.corners[2] != self.corners[3]
    }
}

/// Sorting this many indices takes about as long as handing them to a thread does.
const FEWEST_SHARED_INDICES: usize = 3 * 2048;

/// For each band, what touches it, in drawing order.
#[derive(Debug, Default)]
pub(crate) struct Bins {
    /// The first `used` follow each other in the list.
    parts: Vec<Part>,
    used: usize,
}

impl Bins {
    /// Sorts some of the list's `indices`, from the first on, into bands of `band_rows`, which is a power of two.
    /// Leaves the rest in `indices`.
    pub(crate) fn sort(
        &mut self,
        list: &DrawList,
        indices: &mut Range<usize>,
        band_rows: u32,
        pool: &mut Pool,
        threads: usize,
    ) -> Result<()> {
        let count = threads.min(indices.len() / FEWEST_SHARED_INDICES).max(1);
        self.parts.resize_with(count.max(self.parts.len()), Part::default);
        let (parts, mut start) = (&mut self.parts[..count], indices.start);
        for (part, left) in parts.iter_mut().zip((1..=count).rev()) {
            let end = between_primitives(
                &list.indices()[..indices.end],
                start + (indices.end - start) / 3 / left * 3,
            );
            (part.indices, start) = (start..end, end);
        }
        let sort = |part: &mut Part, (): &mut ()| part.sort(list, band_rows, MOST_ENTRIES / count);
        pool.share(parts.iter_mut(), &mut vec![(); count], sort)?;
        // Those after one that is full must wait for the rest of it.
        self.used = parts.iter().position(|part| !part.indices.is_empty()).unwrap_or(count - 1) + 1;
        indices.start = parts[self.used - 1].indices.start;
        Ok(())
    }

    pub(crate) fn band(&self, number: usize) -> impl Iterator<Item = &[Primitive]> + Clone {
        self.parts[..self.used].iter().map(move |part| &part.bands[number][..])
    }
}

/// A stretch of the list, which one thread sorts.
#[derive(Debug, Default)]
struct Part {
    /// What is still to be sorted.
    indices: Range<usize>,
    bands: Vec<Vec<Primitive>>,
}

impl Part {
    fn sort(&mut self, list: &DrawList, band_rows: u32, most_entries: usize) {
        let band_count = list.view().pixel_size().y.div_ceil(band_rows) as usize;
        self.bands.resize_with(band_count.max(self.bands.len()), Vec::new);
        self.bands.iter_mut().for_each(Vec::clear);
        let (projection, band_shift, bands) =
            (Projection::new(list.view()), band_rows.ilog2(), &mut self.bands[..]);
        let first_run = list.runs().partition_point(|run| run.indices().end <= self.indices.start);
        let mut entries = 0;
        for (run, number) in list.runs()[first_run..].iter().zip(first_run as u32..) {
            let (clip, end) =
                (rules::clip(list.view(), run.state().scissor), run.indices().end.min(self.indices.end));
            let mut indices = &list.indices()[self.indices.start..end];
            while let Some((corners, rest)) = split_primitive(indices).filter(|_| entries < most_entries) {
                indices = rest;
                if let Some(rows) = rows_touched(list, corners, &projection, clip) {
                    for band in rows.start >> band_shift..((rows.end - 1) >> band_shift) + 1 {
                        bands[band as usize].push(Primitive { corners, run: number });
                        entries += 1;
                    }
                }
            }
            self.indices.start = end - indices.len();
            if self.indices.is_empty() || !indices.is_empty() {
                break;
            }
        }
    }
}

/// The first place from `at` on that cannot be the middle of a quad. Quads are then the same however a list is shared.
fn between_primitives(indices: &[u32], mut at: usize) -> usize {
    let starts_with_quad =
        |indices: &[u32]| split_primitive(indices).is_some_and(|(_, rest)| indices.len() - rest.len() > 3);
    while at >= 3 && starts_with_quad(&indices[at - 3..]) {
        at += 3;
    }
    at
}

/// The corners of the first quad or triangle, and the indices after it.
#[inline(always)]
pub(crate) fn split_primitive(indices: &[u32]) -> Option<([u32; 4], &[u32])> {
    match *indices {
        [a, b, c, c_again, d, a_again, ref rest @ ..] if (c, a) == (c_again, a_again) => {
            Some(([a, b, c, d], rest))
        }
        [a, b, c, ref rest @ ..] => Some(([a, b, c, c], rest)),
        _ => None,
    }
}

/// The rows of `clip` that a quad or triangle reaches, unless its bounds hold no pixel's centre.
#[inline(always)]
pub(crate) fn rows_touched(
    list: &DrawList,
    corners: [u32; 4],
    projection: &Projection,
    clip: PixelRect,
) -> Option<Range<u32>> {
    let place = |corner: usize| projection.place(&list.vertices()[corners[corner] as usize]);
    let [columns, rows] = shape::pixel_bounds(&[place(0), place(1), place(2), place(3)], clip);
    (!columns.is_empty() && !rows.is_empty()).then_some(rows)
}
