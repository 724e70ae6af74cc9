//! Setting shapes up, many at a time.
//!
//! A mesh's triangle is a few tiles large, so finding its edges and its plane costs as much as painting it.
//! That arithmetic has no branch, and here it runs in a loop over arrays, which the compiler turns into vector
//! code with a shape in each lane.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::DVec2;
use marionet_core::{PixelRect, Vertex};

use super::lanes::Lanes;
use crate::rules::Projection;
use crate::shape::{Edge, Plane, Shape, Spans};

/// Shapes that are set up together.
pub(super) const AT_ONCE: usize = 32;

/// What can be done with a triangle or a quad.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Paint,
    /// It is a triangle with no area, or with a corner that is not finite.
    Skip,
    /// It is a quad that must be painted as two triangles.
    Split,
}

/// Shapes that are set up together. Each array has an entry for each.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Outlines {
    given: Given,
    found: Found,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct Given {
    /// For each corner, its position and UV.
    corners: [[[f32; 4]; AT_ONCE]; 4],
    clips: [[u32; 4]; AT_ONCE],
    is_quad: [u32; AT_ONCE],
}

/// The entries are all of one size, or the compiler could not tell that the stores never overlap.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct Found {
    /// The rows and the columns that it can touch, each with the start in the low half. [`NOT_WHOLE`] if it is not.
    bounds: [[u64; 2]; AT_ONCE],
    clip_columns: [[f64; 2]; AT_ONCE],
    /// The `x` and `slope` of the two left edges and the two right ones.
    edges: [[[f64; 2]; AT_ONCE]; 4],
    /// The plane's origin and its two changes.
    uv: [[[f64; 2]; AT_ONCE]; 3],
}

const NOT_WHOLE: u64 = u64::MAX;

impl Outlines {
    /// Makes the shape with this number a quad or, with its third corner given twice, a triangle.
    #[inline(always)]
    pub(super) fn set(&mut self, shape: usize, corners: [&Vertex; 4], is_quad: bool, clip: PixelRect) {
        for (all, corner) in self.given.corners.iter_mut().zip(corners) {
            all[shape] = bytemuck::cast([corner.position, corner.uv]);
        }
        self.given.clips[shape] = [clip.x, clip.y, clip.width, clip.height];
        self.given.is_quad[shape] = is_quad.into();
    }

    /// Sets up the first `count` shapes.
    #[inline(always)]
    pub(super) fn measure<L: Lanes>(&mut self, count: usize, projection: Projection) {
        let (given, found) = (&self.given, &mut self.found);
        L::compile(
            #[inline(always)]
            move || {
                let (given, found, projection) = (given, found, projection);
                for shape in 0..count.min(AT_ONCE) {
                    measure_one(given, found, shape, &projection);
                }
            },
        );
    }

    #[inline(always)]
    pub(super) fn verdict(&self, shape: usize, is_one_color: bool) -> Verdict {
        match (self.given.is_quad[shape] != 0, self.found.bounds[shape][0] != NOT_WHOLE) {
            (false, true) => Verdict::Paint,
            (false, false) => Verdict::Skip,
            (true, true) if is_one_color => Verdict::Paint,
            (true, _) => Verdict::Split,
        }
    }

    #[inline(always)]
    pub(super) fn spans(&self, shape: usize) -> Spans {
        let Found { bounds, clip_columns, edges, .. } = &self.found;
        let range = |axis: usize| bounds[shape][axis] as u32..(bounds[shape][axis] >> 32) as u32;
        let edge = |number: usize| Edge { x: edges[number][shape][0], slope: edges[number][shape][1] };
        let columns = clip_columns[shape][0]..clip_columns[shape][1];
        Spans {
            rows: range(0),
            bounds: range(1),
            left: [edge(0), edge(1)],
            right: [edge(2), edge(3)],
            columns,
        }
    }

    #[inline(always)]
    pub(super) fn uv(&self, shape: usize) -> Plane<DVec2> {
        let part = |number: usize| DVec2::from_array(self.found.uv[number][shape]);
        Plane { origin: part(0), across: part(1), down: part(2) }
    }
}

#[inline(always)]
fn measure_one(given: &Given, found: &mut Found, at: usize, projection: &Projection) {
    let ([a, b, c, d], [x, y, width, height]) = (&given.corners, &given.clips[at]);
    let shape = Shape::from_numbers([&a[at], &b[at], &c[at], &d[at]], given.is_quad[at] != 0, projection);
    let spans = shape.spans(PixelRect::new(*x, *y, *width, *height));
    let joined = |range: &Range<u32>| u64::from(range.start) | u64::from(range.end) << 32;
    found.bounds[at][0] = joined(&spans.rows) | if shape.is_whole() { 0 } else { NOT_WHOLE };
    found.bounds[at][1] = joined(&spans.bounds);
    let put = |pairs: &mut [[f64; 2]; AT_ONCE], first: f64, second: f64| {
        (pairs[at][0], pairs[at][1]) = (first, second)
    };
    put(&mut found.clip_columns, spans.columns.start, spans.columns.end);
    for side in 0..2 {
        put(&mut found.edges[side], spans.left[side].x, spans.left[side].slope);
        put(&mut found.edges[2 + side], spans.right[side].x, spans.right[side].slope);
    }
    let Plane { origin, across, down } = shape.plane(shape.uvs);
    put(&mut found.uv[0], origin.x, origin.y);
    put(&mut found.uv[1], across.x, across.y);
    put(&mut found.uv[2], down.x, down.y);
}
