//! Triangles and parallelograms, and the span of pixels that each covers in a row.
//!
//! An edge is kept as its x in each row. That is a fraction whose denominator is the edge's height in
//! subpixels, so it is either exactly on a pixel centre or at least a known distance from one. Moving
//! the edge left by half that distance settles the ties as the fill rule does, and leaves room for far
//! more error than `f64` makes. So spans are exact without integer edge functions, which would need
//! clipping before they could take a huge triangle. Only edges of millions of pixels can be misjudged,
//! and then both of an edge's triangles judge it alike.

use std::ops::{Add, Mul, Range, Sub};

use glam::DVec2;
use marionet_core::{PixelRect, Vertex};
use wide::f64x4;

use crate::rules::{self, Projection, SUBPIXELS};

/// Something that is interpolated across a shape.
pub(crate) trait Varying:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self>
{
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>> Varying for T {}

/// A value that changes evenly over the canvas.
#[derive(Clone, Copy, Default)]
pub(crate) struct Plane<T> {
    /// At the centre of the top left pixel.
    pub(crate) origin: T,
    /// The change from one column to the next.
    pub(crate) across: T,
    /// The change from one row to the next.
    pub(crate) down: T,
}

impl<T: Varying> Plane<T> {
    #[inline(always)]
    pub(crate) fn at(&self, column: f64, row: f64) -> T {
        self.origin + self.down * row + self.across * column
    }
}

impl Plane<DVec2> {
    #[inline(always)]
    pub(crate) fn scaled(&self, by: DVec2) -> Self {
        Self { origin: self.origin * by, across: self.across * by, down: self.down * by }
    }
}

/// A point of a shape and its two sides, in any varying's terms.
#[derive(Clone, Copy)]
struct Basis<T> {
    point: T,
    sides: [T; 2],
}

impl<T: Varying> Basis<T> {
    /// Snapping leaves a quad not quite a parallelogram. The mean of its sides fits all corners best.
    #[inline(always)]
    fn new([a, b, c, d]: [T; 4], is_quad: bool) -> Self {
        if is_quad {
            Self { point: (a + b + c + d) * 0.25, sides: [(b - a + c - d) * 0.5, (d - a + c - b) * 0.5] }
        } else {
            Self { point: a, sides: [b - a, c - a] }
        }
    }
}

#[derive(Clone, Copy)]
struct Edge {
    /// In row 0. Rounded, it is the first pixel to the right of the edge.
    x: f64,
    slope: f64,
}

impl Edge {
    /// The `x` and `slope` of four edges, from their ends' x and y. They come out the same whichever end
    /// is given first, so two shapes that share an edge neither overlap nor gape.
    #[inline(always)]
    fn four([x, y]: [f64x4; 2], [other_x, other_y]: [f64x4; 2]) -> [f64x4; 2] {
        const SMALLEST_NUDGE: f64 = 1.0 / (1u64 << 36) as f64;
        let per_row = 1.0 / (other_y - y);
        let slope = (other_x - x) * per_row;
        let nudge = (per_row.abs() * (0.5 / (SUBPIXELS * SUBPIXELS))).fast_max(f64x4::splat(SMALLEST_NUDGE));
        // The end nearer to the canvas loses the fewest digits. Measuring from off the grid rules out a tie.
        let is_nearer = (y - 0.25 / SUBPIXELS).abs().simd_lt((other_y - 0.25 / SUBPIXELS).abs());
        [is_nearer.select(x, other_x) + (0.5 - is_nearer.select(y, other_y)) * slope - nudge, slope]
    }

    #[inline(always)]
    fn at(self, row: f64) -> f64 {
        self.x + self.slope * row
    }
}

/// A triangle or a parallelogram, in pixels.
pub(crate) struct Shape<'a> {
    /// A triangle's third corner is there twice.
    pub(crate) corners: [&'a Vertex; 4],
    pub(crate) places: [DVec2; 4],
    is_quad: bool,
    basis: Basis<DVec2>,
    /// Of the basis's sides: positive if the shape winds clockwise on the canvas.
    area: f64,
}

impl<'a> Shape<'a> {
    /// `None` if it has no area or a corner is not finite.
    #[inline(always)]
    pub(crate) fn triangle([a, b, c]: [&'a Vertex; 3], projection: &Projection) -> Option<Self> {
        let shape = Self::new([a, b, c, c], false, projection);
        shape.area.is_normal().then_some(shape)
    }

    /// `None` unless one shape paints the quad as its two triangles would.
    #[inline(always)]
    pub(crate) fn parallelogram(corners: [&'a Vertex; 4], projection: &Projection) -> Option<Self> {
        const UV_NOISE: f64 = 4.0 * f32::EPSILON as f64;
        let shape = Self::new(corners, true, projection);
        let twist = |[a, b, c, d]: [DVec2; 4]| (a - b + c - d).abs();
        let [first, second] = shape.basis.sides;
        let [a, b, c, d] = shape.places;
        // Snapping can fold a very thin quad, and can tilt two level edges opposite ways, which puts
        // three edges on one side.
        let is_thick = shape.area.abs() > (first.abs() + second.abs()).element_sum();
        let is_lopsided = (b.y - a.y) * (c.y - d.y) < 0.0 || (d.y - a.y) * (c.y - b.y) < 0.0;
        let is_even = twist(shape.places).cmple(DVec2::splat(2.0 / SUBPIXELS)).all()
            && twist(shape.uvs()).cmple(DVec2::splat(UV_NOISE)).all()
            && shape.is_one_color();
        (is_even && is_thick && !is_lopsided && shape.area.is_finite()).then_some(shape)
    }

    #[inline(always)]
    fn new(corners @ [a, b, c, d]: [&'a Vertex; 4], is_quad: bool, projection: &Projection) -> Self {
        let places = [projection.place(a), projection.place(b), projection.place(c), projection.place(d)];
        let basis = Basis::new(places, is_quad);
        Self { corners, places, is_quad, basis, area: basis.sides[0].perp_dot(basis.sides[1]) }
    }

    #[inline(always)]
    pub(crate) fn uvs(&self) -> [DVec2; 4] {
        let [a, b, c, d] = self.corners;
        [rules::uv(a), rules::uv(b), rules::uv(c), rules::uv(d)]
    }

    #[inline(always)]
    pub(crate) fn is_one_color(&self) -> bool {
        let colors = |corner: &Vertex| bytemuck::cast::<_, u64>([corner.color, corner.dark]);
        let [a, b, c, d] = self.corners;
        (colors(a) ^ colors(b)) | (colors(a) ^ colors(c)) | (colors(a) ^ colors(d)) == 0
    }

    /// The plane that has these values at the corners.
    #[inline(always)]
    pub(crate) fn plane<T: Varying>(&self, values: [T; 4]) -> Plane<T> {
        let Basis { point: value, sides: [first_change, second_change] } = Basis::new(values, self.is_quad);
        let per_area = self.area.recip();
        let (first, second) = (self.basis.sides[0] * per_area, self.basis.sides[1] * per_area);
        let across = first_change * second.y - second_change * first.y;
        let down = second_change * first.x - first_change * second.x;
        let to_origin = 0.5 - self.basis.point;
        Plane { origin: value + across * to_origin.x + down * to_origin.y, across, down }
    }

    /// The pixels that it covers within `clip`.
    #[inline(always)]
    pub(crate) fn spans(&self, clip: PixelRect) -> Spans {
        let [a, b, c, d] = self.places;
        let from = [f64x4::from_array([a.x, b.x, c.x, d.x]), f64x4::from_array([a.y, b.y, c.y, d.y])];
        let to = [f64x4::from_array([b.x, c.x, d.x, a.x]), f64x4::from_array([b.y, c.y, d.y, a.y])];
        let [x, slope] = Edge::four(from, to).map(f64x4::to_array);
        let fall = (to[1] - from[1]) * self.area.signum();
        // A side has one or two edges: the first and the last of those that run its way.
        let side = |runs_its_way: f64x4| {
            let edges = runs_its_way.to_bitmask();
            let edge = |number: u32| Edge { x: x[number as usize % 4], slope: slope[number as usize % 4] };
            [edge(edges.trailing_zeros()), edge((edges | 1).ilog2())]
        };
        let (left, right) = (side(fall.simd_lt(f64x4::ZERO)), side(fall.simd_gt(f64x4::ZERO)));
        let columns = f64::from(clip.x)..f64::from(clip.x + clip.width);
        let [bounds, rows] = pixel_bounds(&self.places, clip);
        Spans { rows: if bounds.is_empty() { 0..0 } else { rows }, left, right, columns }
    }
}

/// The columns and the rows of `clip` whose centres the bounds of a triangle or quad hold. A NaN in the
/// second or the last corner spoils only one triangle of a quad, and is passed over.
#[inline(always)]
pub(crate) fn pixel_bounds(&[a, b, c, d]: &[DVec2; 4], clip: PixelRect) -> [Range<u32>; 2] {
    // Less than a subpixel, towards the side that the fill rule gives a tie to.
    const TIE_BREAK: DVec2 = DVec2::new(-0.25 / SUBPIXELS, 0.25 / SUBPIXELS);
    let low = |a: DVec2, b: DVec2| DVec2::new(smaller(a.x, b.x), smaller(a.y, b.y));
    let high = |a: DVec2, b: DVec2| DVec2::new(larger(a.x, b.x), larger(a.y, b.y));
    let first = DVec2::new(clip.x.into(), clip.y.into());
    let end = first + DVec2::new(clip.width.into(), clip.height.into());
    let pixel = |place: DVec2| low(high(place + TIE_BREAK, first), end).to_array().map(round_wrapping);
    let [left, top] = pixel(low(low(b, a), low(d, c)));
    let [right, bottom] = pixel(high(high(b, a), high(d, c)));
    [left..right, top..bottom]
}

/// Neighbouring pixels of one row.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub(crate) row: u32,
    pub(crate) start: u32,
    /// May be 0.
    pub(crate) length: u32,
}

/// One span for each row of a shape, from the top.
pub(crate) struct Spans {
    pub(crate) rows: Range<u32>,
    left: [Edge; 2],
    right: [Edge; 2],
    columns: Range<f64>,
}

impl Spans {
    /// Where the span of a row starts and ends, before rounding. The end is not before the start.
    #[inline(always)]
    pub(crate) fn ends(&self, row: f64) -> (f64, f64) {
        let start = within(larger(self.left[0].at(row), self.left[1].at(row)), &self.columns);
        (start, within(smaller(self.right[0].at(row), self.right[1].at(row)), &(start..self.columns.end)))
    }
}

impl Iterator for Spans {
    type Item = Span;

    fn next(&mut self) -> Option<Span> {
        let row = self.rows.next()?;
        let (start, end) = self.ends(row.into());
        Some(Span { row, start: round_wrapping(start), length: round_wrapping(end) - round_wrapping(start) })
    }
}

/// The nearest whole number, modulo 2³². Unlike a cast, this is one instruction, and it vectorises.
#[inline(always)]
pub(crate) fn round_wrapping(value: f64) -> u32 {
    (value + rules::ROUNDER).to_bits() as u32
}

/// NaN gives the start of the range.
#[inline(always)]
fn within(value: f64, range: &Range<f64>) -> f64 {
    smaller(larger(value, range.start), range.end)
}

/// Gives `b` if either is NaN, which makes it one instruction where `f64::max` is several.
#[inline(always)]
pub(crate) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// As [`larger`].
#[inline(always)]
pub(crate) fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
