//! PNG for servers, in a third of the time that the `png` crate's fastest setting takes, and about as small.
//!
//! Most of a painted picture is the same as the row above. Such pixels cost one comparison here: they are not
//! given straight alpha, filtered or copied. All rows take the Paeth filter, and [`deflate`] knows of no
//! repeats but runs of zeros.

mod deflate;

use std::ops::Range;

use bytemuck::{cast, cast_slice};
use marionet_core::{Color, Image, Result};
use wide::{f32x4, i32x4, u8x16, u32x4};

use super::check_size;
use super::png::{LONGEST_SIDE, header, push_chunk};
use deflate::Deflate;

/// Four pixels.
type Group = u32x4;

const ALPHA: Group = Group::splat(u32::from_ne_bytes([0, 0, 0, 255]));

/// What is done to pixels on their way to the file.
#[derive(Clone, Copy)]
pub(super) enum Alpha {
    Keep,
    Unpremultiply,
    MakeOpaque,
}

/// Whether the picture is large enough to make up for the 150 bytes that a block's code takes.
pub(super) fn suits(image: &Image) -> bool {
    image.pixels().len() >= 64 * 64
}

pub(super) fn encode(image: &Image, alpha: Alpha) -> Result<Vec<u8>> {
    check_size("PNG", [image.width(), image.height()], LONGEST_SIDE)?;
    let mut file = header(image.width(), image.height());
    let (mut rows, mut deflate) = (Rows::new(image.width() as usize, alpha), Deflate::new());
    for y in 0..image.height() {
        rows.add(image.row(y), y.checked_sub(1).map(|y| image.row(y)), &mut deflate);
        let is_last = y + 1 == image.height();
        if is_last || deflate.has_a_block() {
            // A chunk's length has 31 bits.
            deflate.block(is_last).chunks(1 << 30).for_each(|data| push_chunk(&mut file, b"IDAT", &[data]));
        }
    }
    push_chunk(&mut file, b"IEND", &[]);
    Ok(file)
}

/// Filters one row after another.
struct Rows {
    alpha: Alpha,
    /// The last row as the file has it, after a group of zeros.
    above: Vec<Group>,
    /// The same for the present row, where it is filtered.
    current: Vec<Group>,
    /// The groups of the present row that are filtered.
    stretches: Vec<Range<usize>>,
    /// The filter's number, and what it leaves of a row.
    filtered: Vec<u8>,
    /// Where `filtered` goes from groups that are not all zeros to those that are, and back.
    changes: Vec<usize>,
}

impl Rows {
    fn new(width: usize, alpha: Alpha) -> Self {
        const PAETH: u8 = 4;
        let above = vec![Group::ZERO; 1 + width.div_ceil(4)];
        let mut filtered = vec![0; 1 + size_of_val(&above[1..])];
        filtered[0] = PAETH;
        Self {
            alpha,
            changes: vec![0; above.len() + 1],
            stretches: Vec::new(),
            current: above.clone(),
            above,
            filtered,
        }
    }

    fn add(&mut self, row: &[Color], above: Option<&[Color]>, deflate: &mut Deflate) {
        self.find_stretches(row, above);
        self.straighten(row);
        let changes = self.filter(row.len() / 4);
        deflate.add(&self.filtered[..1 + size_of_val(row)], &self.changes[..changes]);
        for Range { start, end } in self.stretches.drain(..) {
            self.above[start + 1..=end].copy_from_slice(&self.current[start + 1..=end]);
        }
    }

    /// Leaves out whole groups that are, like the one before them, the same as those above. The filter would
    /// make zeros of them.
    fn find_stretches(&mut self, row: &[Color], above: Option<&[Color]>) {
        let (all, groups) = (row.len().div_ceil(4), row.as_chunks::<4>().0);
        let Some(above) = above else { return self.stretches.push(0..all) };
        let above = above.as_chunks::<4>().0;
        let is_same =
            |group: &[Color; 4], above: &[Color; 4]| cast::<_, Group>(*group) == cast::<_, Group>(*above);
        let next_other = |from: usize| {
            let fours = groups[from..].as_chunks::<4>().0.iter().zip(above[from..].as_chunks::<4>().0);
            let from = from + 4 * fours.take_while(|(four, above)| are_same(four, above)).count();
            from + groups[from..]
                .iter()
                .zip(&above[from..])
                .take_while(|(group, above)| is_same(group, above))
                .count()
        };
        let mut start = next_other(0);
        while start < all {
            // To filter a few groups more than need it costs less than to look at each.
            let last = (start + 1..groups.len()).step_by(3).find(|&x| is_same(&groups[x], &above[x]));
            let end = last.map_or(all, |last| last + 1);
            self.stretches.push(start..end);
            start = if end < all { next_other(end) } else { all };
        }
    }

    fn straighten(&mut self, row: &[Color]) {
        let (groups, rest) = row.as_chunks::<4>();
        for &Range { start, end } in &self.stretches {
            self.current[start] = self.above[start];
            let straight = self.current[start + 1..].iter_mut().zip(&groups[start..end.min(groups.len())]);
            straight.for_each(|(straight, &group)| *straight = self.alpha.apply(cast(group)));
        }
        if let Some(last) = self.current.get_mut(1 + groups.len()) {
            *last = self
                .alpha
                .apply(cast(std::array::from_fn::<_, 4, _>(|x| *rest.get(x).unwrap_or(&Color::BLACK))));
        }
    }

    /// Gives the number of `changes`. A group after the `whole` ones never counts as zeros.
    fn filter(&mut self, whole: usize) -> usize {
        self.filtered[1..].fill(0);
        let (mut count, mut done, changes) = (0, 0, &mut self.changes[..]);
        let mut note = |group: usize, is_zero: bool| {
            changes[count] = 1 + group * size_of::<Group>();
            count += (count ^ usize::from(is_zero)) & 1;
        };
        for &Range { start, end } in &self.stretches {
            if done < start {
                note(done, true);
            }
            // Each group of a row, from this many pixels to the left.
            let shifted = |row, by: usize| {
                cast_slice::<Group, u8>(row)[16 * (start + 1) - 4 * by..][..16 * (end - start)]
                    .as_chunks::<16>()
                    .0
            };
            let (pixels, lefts) = (shifted(&self.current[..], 0), shifted(&self.current[..], 1));
            let (ups, corners) = (shifted(&self.above[..], 0), shifted(&self.above[..], 1));
            let filtered = &mut self.filtered[1..].as_chunks_mut::<16>().0[start..end];
            for x in 0..end - start {
                filtered[x] =
                    (u8x16::from_array(pixels[x]) - paeth(cast([lefts[x], ups[x], corners[x]]))).to_array();
            }
            for (&bytes, group) in filtered.iter().zip(start..whole) {
                note(group, u128::from_ne_bytes(bytes) == 0);
            }
            done = end;
        }
        if done != whole {
            note(done.min(whole), done < whole);
        }
        count
    }
}

#[inline(always)]
fn are_same(groups: &[[Color; 4]; 4], others: &[[Color; 4]; 4]) -> bool {
    let ([a, b, c, d], [e, f, g, h]): ([Group; 4], [Group; 4]) = (cast(*groups), cast(*others));
    (a ^ e) | (b ^ f) | (c ^ g) | (d ^ h) == Group::ZERO
}

/// For each byte, the neighbour that is nearest to `left + up − corner`.
#[inline(always)]
fn paeth([left, up, corner]: [u8x16; 3]) -> u8x16 {
    let distance = |a: u8x16, b: u8x16| a.max(b) - a.min(b);
    let at_most = |a: u8x16, b: u8x16| a.min(b).simd_eq(a);
    let (from_left, from_up) = (distance(up, corner), distance(left, corner));
    // With both on one side of the corner it is the sum, and any large number will do.
    let from_corner = distance(from_left, from_up) | at_most(corner, left).simd_eq(at_most(corner, up));
    let other = at_most(from_up, from_corner).bitselect(up, corner);
    at_most(from_left, from_up.min(from_corner)).bitselect(left, other)
}

impl Alpha {
    #[inline(always)]
    fn apply(self, pixels: Group) -> Group {
        match self {
            Self::Keep => pixels,
            Self::MakeOpaque => pixels | ALPHA,
            Self::Unpremultiply if pixels & ALPHA == ALPHA => pixels,
            Self::Unpremultiply => unpremultiplied(pixels),
        }
    }
}

/// As [`Color::unpremultiplied`].
#[inline(always)]
fn unpremultiplied(pixels: Group) -> Group {
    let shifts = if cfg!(target_endian = "little") { [0, 8, 16, 24] } else { [24, 16, 8, 0] };
    let channel = |number: usize| f32x4::from_i32x4(cast(pixels >> shifts[number] & Group::splat(255)));
    let (red, green, blue) = (channel(0), channel(1), channel(2));
    let alpha = channel(3).fast_max(red).fast_max(green.fast_max(blue));
    let scale = 255.0 / alpha.fast_max(f32x4::ONE);
    // A half goes up. No other quotient is within 1/510 of one.
    let scaled = |channel: f32x4, number: usize| (channel * scale + 0.501).fast_trunc_int() << shifts[number];
    cast::<i32x4, _>(
        scaled(red, 0) | scaled(green, 1) | scaled(blue, 2) | alpha.fast_trunc_int() << shifts[3],
    )
}
