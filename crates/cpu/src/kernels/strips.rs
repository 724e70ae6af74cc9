//! Cutting shapes into strips, which are short rows of tiles, and strips into stamps.
//!
//! The first step has a row of pixels in each lane, and so a strip in each block. The second has a tile in each.

use bytemuck::{Pod, Zeroable, cast};
use glam::DVec2;

use super::lanes::{Lanes, MOST_PIXELS};
use super::stamps::{Face, Stamp, TEXEL};
use super::tiles::{COLUMNS, Grid, ROWS, SIDE};
use crate::rules::ROUNDER;
use crate::shape::{Plane, Spans, round_wrapping};

/// The most tiles in a strip.
pub(super) const LONGEST: usize = MOST_PIXELS;
const LONGEST_PIXELS: u32 = LONGEST as u32 * SIDE;

/// A strip starts from steps that have this many more bits than a stamp's, so that they hold across a canvas.
const EXTRA_BITS: i32 = 8;

/// Set in the start of a span that has no pixels left, which puts it beyond any canvas.
const SPENT: u32 = 1 << 30;

/// Where a strip's spans lie, and how its stamps differ.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct Course {
    /// A byte for each row, counted from the strip's left edge.
    starts: u32,
    ends: u32,
    /// The change in coordinates from one tile to the next.
    step: [u32; 2],
}

/// A queue of strips.
#[derive(Default)]
pub(super) struct Strips {
    /// Each one's first stamp, with the number of its tiles in place of the coverage.
    heads: Vec<Stamp>,
    courses: Vec<Course>,
    pub(super) queued: usize,
}

impl Strips {
    /// Queues the strips of a shape.
    #[inline(always)]
    pub(super) fn add<L: Lanes>(&mut self, spans: &Spans, cutter: &Cutter<L>) {
        let is_wide = spans.bounds.end > spans.bounds.start / SIDE * SIDE + LONGEST_PIXELS;
        let mut top = spans.rows.start / SIDE * SIDE;
        while top < spans.rows.end {
            let count = (spans.rows.end - top).div_ceil(SIDE).min(L::BLOCKS as u32) as usize;
            let [mut starts, ends] = spans_from::<L>(spans, top);
            starts = spend_empty(starts, ends);
            loop {
                if self.queued + L::BLOCKS > self.heads.len() {
                    self.grow();
                }
                let (heads, courses, lefts) = cutter.strips(starts, ends, top);
                heads.write(&mut self.heads[self.queued..]);
                courses.write(&mut self.courses[self.queued..]);
                self.queued += count;
                if !is_wide {
                    break;
                }
                // The next strip starts at the next pixel, so a gap between a sliver's spans takes no time.
                starts = spend_empty(starts.max32(lefts.add32(L::splat32(LONGEST_PIXELS))), ends);
                if starts.as_u32s().iter().fold(SPENT, |all, start| all & start) != 0 {
                    break;
                }
            }
            top += L::PIXELS as u32;
        }
    }

    #[cold]
    fn grow(&mut self) {
        let length = self.queued + 256;
        self.heads.resize(length, Stamp::zeroed());
        self.courses.resize(length, Course::zeroed());
    }

    /// Writes the stamps of these strips from `stamps[queued]` on, and some that are not meant after them.
    /// Gives where they end.
    #[inline(always)]
    pub(super) fn cut<L: Lanes>(
        &self,
        strips: std::ops::Range<usize>,
        stamps: &mut Vec<Stamp>,
        mut queued: usize,
    ) -> usize {
        for (head, course) in self.heads[strips.clone()].iter().zip(&self.courses[strips]) {
            if queued + LONGEST > stamps.len() {
                std::hint::cold_path();
                lengthen(stamps);
            }
            cut_strip::<L>(head, course, &mut stamps[queued..queued + LONGEST]);
            queued += usize::from(head.coverage);
        }
        queued
    }
}

#[inline(never)]
fn lengthen(stamps: &mut Vec<Stamp>) {
    stamps.resize(stamps.len() + 1024, Stamp::zeroed());
}

/// The start and the end of the span in each row from `top` on. Rows outside the shape end at 0.
#[inline(always)]
fn spans_from<L: Lanes>(spans: &Spans, top: u32) -> [L; 2] {
    let [mut starts, mut ends] = [[0; MOST_PIXELS]; 2];
    let rows = L::splat32(top).add32(ROWS.part::<L>(0).shift_left32::<2>().add32(COLUMNS.part(0)));
    for (lane, &row) in rows.as_u32s().iter().enumerate() {
        let (start, end) = spans.ends(f64::from(row as i32));
        (starts[lane], ends[lane]) = (round_wrapping(start), round_wrapping(end));
    }
    let outside = rows.sub32(L::splat32(spans.rows.start)) | L::splat32(spans.rows.end - 1).sub32(rows);
    [L::read(&starts), L::read(&ends).min32(spent_if_negative(outside) ^ L::splat32(SPENT))]
}

#[inline(always)]
fn spent_if_negative<L: Lanes>(numbers: L) -> L {
    numbers.shift_right32::<1>() & L::splat32(SPENT)
}

#[inline(always)]
fn spend_empty<L: Lanes>(starts: L, ends: L) -> L {
    starts | spent_if_negative(ends.sub32(starts).sub32(L::splat32(1)))
}

/// Makes the strips of one shape. Each block of its vectors is laid out as a [`Stamp`] is.
pub(super) struct Cutter<L> {
    /// The stamp that the tile at the canvas's top left would have.
    origin: L,
    /// The change from one tile to the next, and the [`EXTRA_BITS`] below that.
    across: [L; 2],
    down: [L; 2],
}

impl<L: Lanes> Cutter<L> {
    /// Also fills in the ramps of the shape's face, which has the number `number`.
    #[inline(always)]
    pub(super) fn new(texels: &Plane<DVec2>, grid: Grid, number: u16, face: &mut Face) -> Self {
        const FINE: f64 = TEXEL * (SIDE << EXTRA_BITS) as f64;
        let steps = [texels.across.x, texels.across.y, texels.down.x, texels.down.y];
        let fine = steps.map(|step| (step * FINE + ROUNDER).to_bits());
        let for_tile = L::splat_words(fine.map(|step| (step >> EXTRA_BITS) as u32));
        let extra = L::splat_words(fine.map(|step| step as u32)) & L::splat32((1 << EXTRA_BITS) - 1);
        let for_pixel = L::splat_words(steps.map(|step| round_wrapping(step * TEXEL)));

        let falls = for_pixel.min32(L::zeroed());
        let fall = falls.add32(falls.shuffle32([2, 3, 0, 1]));
        let to_lowest = fall.add32(fall).add32(fall);
        for (axis, ramps) in (0..).zip(&mut face.ramps) {
            let (across, down) = (for_pixel.shuffle32([axis; 4]), for_pixel.shuffle32([2 + axis; 4]));
            for part in 0..L::PARTS {
                let ramp = across.mul32(COLUMNS.part(part)).add32(down.mul32(ROWS.part(part)));
                ramps.set_part(part, ramp.sub32(to_lowest.shuffle32([axis; 4])));
            }
        }

        let texel = L::splat_words([u32::MAX, u32::MAX, 0, 0]);
        let [x, y] = (texels.origin * TEXEL).to_array().map(round_wrapping);
        let first_tile = (grid.top / SIDE * grid.tiles_across).wrapping_neg();
        Self {
            origin: L::splat_words([x, y, first_tile, u32::from(number) << 16]).add32(to_lowest & texel),
            across: [for_tile & texel | L::splat_words([0, 0, 1, 0]), extra & texel],
            down: [
                for_tile.shuffle32([2, 3, 0, 1]) & texel | L::splat_words([0, 0, grid.tiles_across, 0]),
                extra.shuffle32([2, 3, 0, 1]) & texel,
            ],
        }
    }

    /// The head and the course of the first strip that each block's spans touch, and its left edge.
    #[inline(always)]
    fn strips(&self, starts: L, ends: L, top: u32) -> (L, L, L) {
        let (first, end) =
            (starts.min32(starts.shuffle32([1, 0, 3, 2])), ends.max32(ends.shuffle32([1, 0, 3, 2])));
        let (first, end) =
            (first.min32(first.shuffle32([2, 3, 0, 1])), end.max32(end.shuffle32([2, 3, 0, 1])));
        let (column, lefts) = (first.shift_right32::<2>(), first & L::splat32(!(SIDE - 1)));
        let within = |columns: L| columns.sub32(lefts).clamp32(L::zeroed(), L::splat32(LONGEST_PIXELS));
        let tiles = within(end.add32(L::splat32(SIDE - 1))).shift_right32::<2>();

        let row = L::splat32(top / SIDE).add32(ROWS.part(0));
        let change = |part: usize| self.across[part].mul32(column).add32(self.down[part].mul32(row));
        let heads = self.origin.add32(change(0)).add32(change(1).shift_right32::<EXTRA_BITS>());

        let bytes = within(starts) | within(ends).shift_left32::<8>();
        let bytes = bytes.shuffle8([0, 4, 8, 12, 1, 5, 9, 13, 2, 2, 2, 2, 2, 2, 2, 2]);
        let steps = self.across[0].shuffle32([3, 3, 0, 1]);
        (heads | tiles & L::splat_words([0, 0, 0, u32::MAX]), bytes | steps, lefts)
    }
}

/// Writes whole vectors of stamps, until there are enough.
#[inline(always)]
fn cut_strip<L: Lanes>(head: &Stamp, course: &Course, stamps: &mut [Stamp]) {
    let [x, y, first_tile, last_word]: [u32; 4] = cast(*head);
    for (part, stamps) in stamps.chunks_exact_mut(L::PIXELS).enumerate() {
        // Numbered so that they are in order once transposed.
        let numbers = COLUMNS.part::<L>(0).mul32(L::splat32(L::BLOCKS as u32)).add32(ROWS.part(0));
        let numbers = numbers.add32(L::splat32((part * L::PIXELS) as u32));
        let x = L::splat32(x).add32(numbers.mul32(L::splat32(course.step[0])));
        let y = L::splat32(y).add32(numbers.mul32(L::splat32(course.step[1])));
        let last_words = coverage(course, numbers) | L::splat32(last_word) & L::splat32(0xFFFF_0000);
        let (even, odd) = (x.interleave32(L::splat32(first_tile).add32(numbers)), y.interleave32(last_words));
        let ([a, b], [c, d]) = (even[0].interleave32(odd[0]), even[1].interleave32(odd[1]));
        for (vector, stamps) in [a, b, c, d].into_iter().zip(stamps.chunks_exact_mut(L::BLOCKS)) {
            vector.write(stamps);
        }
        if usize::from(head.coverage) <= (part + 1) * L::PIXELS {
            break;
        }
    }
}

/// The coverage of the strip's tiles with these numbers.
#[inline(always)]
fn coverage<L: Lanes>(course: &Course, numbers: L) -> L {
    const EACH_BYTE: u32 = 0x0101_0101;
    let side = L::splat32(SIDE * EACH_BYTE);
    let low_bits = L::splat_block([0, 1, 3, 7, 15, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let before = |columns: u32| low_bits.look_up8(L::splat32(columns).sub8(numbers.mul32(side)).min8(side));
    let rows = before(course.ends).sub8(before(course.starts));
    let pairs = (rows | rows.shift_right32::<4>()) & L::splat32(0x00FF_00FF);
    (pairs | pairs.shift_right32::<8>()) & L::splat32(0xFFFF)
}
