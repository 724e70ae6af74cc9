//! Triangles and parallelograms, and the span of pixels that each covers in a row.
//!
//! An edge is kept as its x in each row. That is a fraction whose denominator is the edge's height in
//! subpixels, so it is either exactly on a pixel centre or at least a known distance from one. Moving
//! the edge left by half that distance settles the ties as the fill rule does, and leaves room for far
//! more error than `f64` makes. So spans are exact without integer edge functions, which would need
//! clipping before they could take a huge triangle. Only edges of millions of pixels can be misjudged,
//! and then both of an edge's triangles judge it alike.

use std::hint::select_unpredictable as either;
use std::ops::{Add, Mul, Range, Sub};

use glam::DVec2;
use marionet_core::{PixelRect, Vertex};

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
pub(crate) struct Edge {
    /// In row 0. Rounded, it is the first pixel to the right of the edge.
    pub(crate) x: f64,
    pub(crate) slope: f64,
}

impl Edge {
    /// It comes out the same whichever end is given first, so two shapes that share it neither overlap nor gape.
    #[inline(always)]
    fn new(from: DVec2, to: DVec2) -> Self {
        const SMALLEST_NUDGE: f64 = 1.0 / (1u64 << 36) as f64;
        let per_row = 1.0 / (to.y - from.y);
        let slope = (to.x - from.x) * per_row;
        let nudge = larger(per_row.abs() * (0.5 / (SUBPIXELS * SUBPIXELS)), SMALLEST_NUDGE);
        // The end nearer to the canvas loses the fewest digits. Measuring from off the grid rules out a tie.
        let is_nearer = (from.y - 0.25 / SUBPIXELS).abs() < (to.y - 0.25 / SUBPIXELS).abs();
        let near = either_point(is_nearer, from, to);
        Self { x: near.x + (0.5 - near.y) * slope - nudge, slope }
    }

    #[inline(always)]
    fn unless(self, take_other: bool, other: Self) -> Self {
        Self { x: either(take_other, other.x, self.x), slope: either(take_other, other.slope, self.slope) }
    }

    /// A side has one or two edges: the first and the last of those that run its way.
    #[inline(always)]
    fn side([a, b, c, d]: [Self; 4], runs_its_way: [bool; 4]) -> [Self; 2] {
        let [a_does, b_does, c_does, d_does] = runs_its_way;
        [
            d.unless(c_does, c).unless(b_does, b).unless(a_does, a),
            a.unless(b_does, b).unless(c_does, c).unless(d_does, d),
        ]
    }

    #[inline(always)]
    fn at(self, row: f64) -> f64 {
        self.x + self.slope * row
    }
}

/// A triangle or a parallelogram, in pixels. Its methods take no branch, so that a loop over many is vectorised.
pub(crate) struct Shape {
    /// A triangle's third corner is there twice.
    places: [DVec2; 4],
    pub(crate) uvs: [DVec2; 4],
    is_quad: bool,
    basis: Basis<DVec2>,
    /// Of the basis's sides: positive if the shape winds clockwise on the canvas.
    area: f64,
}

impl Shape {
    /// A triangle's third corner is given twice.
    #[inline(always)]
    pub(crate) fn new(corners: [&Vertex; 4], is_quad: bool, projection: &Projection) -> Self {
        let numbers = corners.map(|corner| bytemuck::cast([corner.position, corner.uv]));
        Self::from_numbers(numbers.each_ref(), is_quad, projection)
    }

    /// From each corner's position and UV.
    #[inline(always)]
    pub(crate) fn from_numbers([a, b, c, d]: [&[f32; 4]; 4], is_quad: bool, projection: &Projection) -> Self {
        let place = |corner: &[f32; 4]| projection.snap(corner[0], corner[1]);
        let uv = |corner: &[f32; 4]| DVec2::new(corner[2].into(), corner[3].into());
        let (places, uvs) = ([place(a), place(b), place(c), place(d)], [uv(a), uv(b), uv(c), uv(d)]);
        let basis = Basis::new(places, is_quad);
        Self { places, uvs, is_quad, basis, area: basis.sides[0].perp_dot(basis.sides[1]) }
    }

    /// For a triangle, whether it has an area and finite corners. For a quad of one colour, whether one
    /// shape paints it as its two triangles would.
    #[inline(always)]
    pub(crate) fn is_whole(&self) -> bool {
        const UV_NOISE: f64 = 4.0 * f32::EPSILON as f64;
        let twists_within = |[a, b, c, d]: [DVec2; 4], most: f64| {
            let twist = (a - b + c - d).abs();
            (twist.x <= most) & (twist.y <= most)
        };
        let ([first, second], [a, b, c, d], area) = (self.basis.sides, self.places, self.area.abs());
        // Snapping can fold a very thin quad, and can tilt two level edges opposite ways, which puts
        // three edges on one side.
        let is_thick = area > (first.abs() + second.abs()).element_sum();
        let is_lopsided = ((b.y - a.y) * (c.y - d.y) < 0.0) | ((d.y - a.y) * (c.y - b.y) < 0.0);
        let is_even = twists_within(self.places, 2.0 / SUBPIXELS) & twists_within(self.uvs, UV_NOISE);
        (f64::MIN_POSITIVE..=f64::MAX).contains(&area) & (!self.is_quad | is_even & is_thick & !is_lopsided)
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
        let edges = [Edge::new(a, b), Edge::new(b, c), Edge::new(c, d), Edge::new(d, a)];
        let turn = 1f64.copysign(self.area);
        let [ab, bc, cd, da] =
            [(b.y - a.y) * turn, (c.y - b.y) * turn, (d.y - c.y) * turn, (a.y - d.y) * turn];
        let left = Edge::side(edges, [ab < 0.0, bc < 0.0, cd < 0.0, da < 0.0]);
        let right = Edge::side(edges, [ab > 0.0, bc > 0.0, cd > 0.0, da > 0.0]);
        let columns = f64::from(clip.x)..f64::from(clip.x + clip.width);
        let [bounds, rows] = pixel_bounds(&self.places, clip);
        Spans { rows: rows.start..either(bounds.is_empty(), 0, rows.end), bounds, left, right, columns }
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
    let pixel = |place: DVec2| low(high(place + TIE_BREAK, first), end);
    let (least, most) = (pixel(low(low(b, a), low(d, c))), pixel(high(high(b, a), high(d, c))));
    [round_wrapping(least.x)..round_wrapping(most.x), round_wrapping(least.y)..round_wrapping(most.y)]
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
    /// The columns that any of them can have.
    pub(crate) bounds: Range<u32>,
    pub(crate) left: [Edge; 2],
    pub(crate) right: [Edge; 2],
    /// Of the clip.
    pub(crate) columns: Range<f64>,
}

impl Spans {
    /// Where the span of a row starts and ends, before rounding. The end is not before the start.
    #[inline(always)]
    pub(crate) fn ends(&self, row: f64) -> (f64, f64) {
        let (first, end) = (self.columns.start, self.columns.end);
        let start = smaller(larger(self.left[1].at(row), larger(self.left[0].at(row), first)), end);
        (start, larger(smaller(self.right[1].at(row), smaller(self.right[0].at(row), end)), start))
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

#[inline(always)]
fn either_point(condition: bool, chosen: DVec2, other: DVec2) -> DVec2 {
    DVec2::new(either(condition, chosen.x, other.x), either(condition, chosen.y, other.y))
}

/// Whether the corners are all tinted alike.
#[inline(always)]
pub(crate) fn is_one_color([a, b, c, d]: [&Vertex; 4]) -> bool {
    let colors = |corner: &Vertex| bytemuck::cast::<_, u64>([corner.color, corner.dark]);
    (colors(a) ^ colors(b)) | (colors(a) ^ colors(c)) | (colors(a) ^ colors(d)) == 0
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
