//! Sorting triangles and quads into bands of rows.
//!
//! A band is a tile as wide as the canvas. It fits the second-level cache, it is a plain slice of the
//! canvas that one thread can own, and it never cuts a span. Sorting is the only step that threads
//! cannot share, so it does the least it can: it finds the rows and leaves all other set-up to the band.

use std::ops::Range;

use marionet_core::{DrawList, PixelRect};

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

/// How far through a list the sorting has come.
#[derive(Default)]
pub(crate) struct Progress {
    run: usize,
    index: usize,
}

impl Progress {
    pub(crate) fn is_done(&self, list: &DrawList) -> bool {
        self.run == list.runs().len()
    }
}

/// For each band, what touches it, in drawing order.
#[derive(Debug, Default)]
pub(crate) struct Bins {
    bands: Vec<Vec<Primitive>>,
}

impl Bins {
    /// Sorts the next part of the list into bands of `band_rows`, which is a power of two.
    pub(crate) fn sort(
        &mut self,
        list: &DrawList,
        band_rows: u32,
        progress: &mut Progress,
    ) -> &[Vec<Primitive>] {
        let band_count = list.view().pixel_size().y.div_ceil(band_rows) as usize;
        self.bands.resize_with(band_count.max(self.bands.len()), Vec::new);
        self.bands.iter_mut().for_each(Vec::clear);
        let projection = Projection::new(list.view());
        let band_shift = band_rows.ilog2();
        let mut entries = 0;
        while let Some(run) = list.runs().get(progress.run).filter(|_| entries < MOST_ENTRIES) {
            let clip = rules::clip(list.view(), run.state().scissor);
            let mut indices = &list.indices()[progress.index..run.indices().end];
            while let Some((corners, rest)) = split_primitive(indices).filter(|_| entries < MOST_ENTRIES) {
                indices = rest;
                if let Some(rows) = rows_touched(list, corners, &projection, clip) {
                    for band in rows.start >> band_shift..((rows.end - 1) >> band_shift) + 1 {
                        self.bands[band as usize].push(Primitive { corners, run: progress.run as u32 });
                        entries += 1;
                    }
                }
            }
            progress.index = run.indices().end - indices.len();
            progress.run += usize::from(indices.is_empty());
        }
        &self.bands[..band_count]
    }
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
