//! The first stage: from texel coordinates to tinted samples.
//!
//! Texels are read where the texture keeps them. Nothing is converted or cached, so the first frame is as
//! fast as the rest and a texture costs its memory once.

#![expect(unsafe_code, reason = "texels are read without bounds checks, at coordinates that were clamped")]

use glam::DVec2;
use marionet_core::{Color, Filter, Image, Sampling};

use super::batch::{Group, Rows};
use super::blend::Sink;
use super::channels::{Channels, FULL_LEVEL};
use super::lanes::{Lanes, MOST_PIXELS};
use super::pass::Pass;
use crate::shape::{Plane, larger, round_wrapping, smaller};

/// A group's coordinates count texels in steps of one over this.
pub(super) const TEXEL: f64 = 65_536.0;
/// So they reach this far, with some room to spare.
pub(super) const FARTHEST_TEXEL: f32 = 32_000.0;

/// Which kernel samples a batch.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sampler {
    /// There is no texture.
    White,
    /// Neighbouring pixels take neighbouring texels, all of them inside the texture.
    Copy,
    /// Clamps.
    Nearest,
    /// Clamps. The texture is at least 2 × 2.
    Bilinear,
    /// Takes any texture, filter, wrapping and coordinates, for one shape at a time.
    Anywhere,
}

/// Where a group's samples lie. Worked out ahead, so that the loads do not wait for it.
#[derive(Clone, Copy)]
pub(super) struct Footprint<L> {
    /// Of each top left texel.
    offsets: L,
    weights: Weights<L>,
}

impl<L: Lanes> Footprint<L> {
    #[inline(always)]
    pub(super) fn blank() -> Self {
        Self { offsets: L::zeroed(), weights: Weights { right: L::zeroed(), rows: L::zeroed() } }
    }
}

/// Gives `sink` each group's levels: the texture's samples times the group's tint.
#[inline(always)]
pub(super) fn sample<L: Lanes>(
    pass: &Pass<'_>,
    groups: &[Group],
    footprints: &mut [Footprint<L>],
    sink: impl Sink<L>,
) {
    match (pass.sampler, pass.image.map(Texels::of)) {
        (Sampler::Copy, Some(image)) => sample_all(Copied(image), groups, sink),
        (Sampler::Nearest, Some(image)) => sample_all(Nearest(image), groups, sink),
        (Sampler::Bilinear, Some(image)) => bilinear(image, groups, footprints, sink),
        _ => sample_all(White, groups, sink),
    }
}

/// As [`sample`], for [`Sampler::Anywhere`].
#[inline(always)]
pub(super) fn sample_anywhere<L: Lanes>(
    image: &Image,
    sampling: Sampling,
    texels: &Plane<DVec2>,
    rows: Rows,
    groups: &[Group],
    sink: impl Sink<L>,
) {
    sample_all(Anywhere { image: Texels::of(image), sampling, texels, rows }, groups, sink);
}

#[inline(always)]
fn sample_all<L: Lanes>(source: impl Source, groups: &[Group], sink: impl Sink<L>) {
    L::compile(
        #[inline(always)]
        move || {
            let mut sink = sink;
            for group in groups {
                sink.put(group, source.levels(group) * Channels::splat(group.tint));
            }
        },
    );
}

/// An image's fields as values, which a loop can keep in registers.
#[derive(Clone, Copy)]
struct Texels<'a> {
    pixels: &'a [Color],
    width: u32,
    height: u32,
}

impl<'a> Texels<'a> {
    fn of(image: &'a Image) -> Self {
        Self { pixels: image.pixels(), width: image.width(), height: image.height() }
    }
}

trait Source {
    fn levels<L: Lanes>(&self, group: &Group) -> Channels<L>;
}

struct White;

impl Source for White {
    #[inline(always)]
    fn levels<L: Lanes>(&self, _: &Group) -> Channels<L> {
        Channels::all(FULL_LEVEL)
    }
}

struct Copied<'a>(Texels<'a>);

impl Source for Copied<'_> {
    #[inline(always)]
    fn levels<L: Lanes>(&self, group: &Group) -> Channels<L> {
        let [x, y] = group.texel.map(|coordinate| (coordinate >> 16) as usize);
        let rest = self.0.pixels.get(y * self.0.width as usize + x..).unwrap_or_default();
        if rest.len() >= L::PIXELS {
            return Channels::levels(L::read(rest));
        }
        std::hint::cold_path();
        let mut padded = [Color::TRANSPARENT; MOST_PIXELS];
        padded[..rest.len()].copy_from_slice(rest);
        Channels::levels(L::read(&padded))
    }
}

struct Nearest<'a>(Texels<'a>);

impl Source for Nearest<'_> {
    #[inline(always)]
    fn levels<L: Lanes>(&self, group: &Group) -> Channels<L> {
        let (_, offsets) = locate::<L>(group, self.0, 0);
        Channels::levels(gather(self.0, offsets))
    }
}

/// Each pixel's coordinates, kept `margin` texels from the right and bottom, and its texel's offset.
#[inline(always)]
fn locate<L: Lanes>(group: &Group, image: Texels<'_>, margin: u32) -> ([L; 2], L) {
    let (last_x, last_y) = (((image.width - margin) << 16) - 1, ((image.height - margin) << 16) - 1);
    let x = L::ramp(group.texel[0], group.step[0]).clamp32(L::zeroed(), L::splat32(last_x));
    let y = L::ramp(group.texel[1], group.step[1]).clamp32(L::zeroed(), L::splat32(last_y));
    ([x, y], y.shift_right32::<16>().mul32(L::splat32(image.width)).add32(x.shift_right32::<16>()))
}

#[inline(always)]
fn gather<L: Lanes>(image: Texels<'_>, offsets: L) -> L {
    let (texels, mut found) = (image.pixels, [Color::TRANSPARENT; MOST_PIXELS]);
    for (found, &offset) in found.iter_mut().zip(as_offsets(&offsets)) {
        *found = texels[offset as usize];
    }
    L::read(&found)
}

#[inline(always)]
fn as_offsets<L: Lanes>(offsets: &L) -> &[u32] {
    bytemuck::cast_slice(std::slice::from_ref(offsets))
}

/// How the four texels round each pixel are mixed, in the low half of its lane.
#[derive(Clone, Copy)]
struct Weights<L> {
    /// The right column's factor.
    right: L,
    /// A byte each for the top and the bottom row. They add up to −128, since a byte cannot hold 128.
    rows: L,
}

impl<L: Lanes> Weights<L> {
    /// From coordinates whose low 16 bits are the fraction.
    #[inline(always)]
    fn new([x, y]: [L; 2]) -> Self {
        let whole = L::splat16(128);
        let bottom = y.shift_right16::<1>().scale16(whole);
        Self { right: x.shift_right16::<1>(), rows: (bottom ^ whole).sub16(bottom.shift_left16::<8>()) }
    }

    /// Mixes two columns of texels, in each of which the top and the bottom row's bytes alternate.
    #[inline(always)]
    fn mix(self, left: [L; 2], right: [L; 2]) -> Channels<L> {
        let rows = Channels::spread(self.rows).0;
        let minus_left = Channels([left[0].dot8(rows[0]), left[1].dot8(rows[1])]);
        let minus_right = Channels([right[0].dot8(rows[0]), right[1].dot8(rows[1])]);
        (minus_left - minus_right) * Channels::spread(self.right) - minus_left
    }
}

#[inline(always)]
fn bilinear<L: Lanes>(
    image: Texels<'_>,
    groups: &[Group],
    footprints: &mut [Footprint<L>],
    sink: impl Sink<L>,
) {
    let sides = 2..=FARTHEST_TEXEL as u32;
    assert!(sides.contains(&image.width) && sides.contains(&image.height));
    L::compile(
        #[inline(always)]
        move || {
            for (group, footprint) in groups.iter().zip(&mut *footprints) {
                let (coordinates, offsets) = locate(group, image, 1);
                *footprint = Footprint { offsets, weights: Weights::new(coordinates) };
            }
            // Each load takes 4 texels for the 2 that it needs, as that is cheaper than joining halves.
            // The top row's spare texels follow and the bottom row's go before, so all are in the image.
            let top = image.pixels.as_ptr();
            let bottom = top.wrapping_add(image.width as usize - 2);
            let mut sink = sink;
            for (group, footprint) in groups.iter().zip(&*footprints) {
                let offsets = as_offsets(&footprint.offsets);
                let (mut left, mut right) = ([L::zeroed(); 2], [L::zeroed(); 2]);
                for (half, lane) in [(0, 0), (1, 2)] {
                    // SAFETY: `locate` keeps each offset out of the last column and the last row. So it is
                    // at most `length − width − 2`, and the loads end at most `width + 2` texels later.
                    let ([above, _], [_, below]) = unsafe {
                        (
                            L::load_blocks(top, offsets, lane).interleave32(L::load_blocks(
                                top,
                                offsets,
                                lane + 1,
                            )),
                            L::load_blocks(bottom, offsets, lane).interleave32(L::load_blocks(
                                bottom,
                                offsets,
                                lane + 1,
                            )),
                        )
                    };
                    [left[half], right[half]] = above.interleave8(below);
                }
                sink.put(group, footprint.weights.mix(left, right) * Channels::splat(group.tint));
            }
        },
    );
}

struct Anywhere<'a> {
    image: Texels<'a>,
    sampling: Sampling,
    texels: &'a Plane<DVec2>,
    rows: Rows,
}

impl Source for Anywhere<'_> {
    #[inline(always)]
    fn levels<L: Lanes>(&self, group: &Group) -> Channels<L> {
        let Self { image, sampling, texels, rows } = *self;
        let (column, row) = rows.place_of(group);
        let start = texels.at(0.0, row.into());
        let x = Taps::<L>::new(start.x, texels.across.x, column, image.width, sampling.repeat_x);
        let y = Taps::<L>::new(start.y, texels.across.y, column, image.height, sampling.repeat_y);
        let width = L::splat32(image.width);
        let (top, bottom) = (y.first.mul32(width), y.second.mul32(width));
        let top_left = gather(image, top.add32(x.first));
        if sampling.filter == Filter::Nearest {
            return Channels::levels(top_left);
        }
        let left = top_left.interleave8(gather(image, bottom.add32(x.first)));
        let right = gather(image, top.add32(x.second)).interleave8(gather(image, bottom.add32(x.second)));
        Weights::new([x.fraction, y.fraction]).mix(left, right)
    }
}

/// For each pixel, the texels on either side of it along one axis.
struct Taps<L> {
    first: L,
    second: L,
    /// Of the way from the first to the second, in 16 bits.
    fraction: L,
}

impl<L: Lanes> Taps<L> {
    /// For the pixels from `column` on, where column 0 has the coordinate `start`.
    #[inline(always)]
    fn new(start: f64, step: f64, column: u32, size: u32, repeats: bool) -> Self {
        let (size, last) = (f64::from(size), f64::from(size - 1));
        let (period, per_period, after_last) =
            if repeats { (size, size.recip(), 0.0) } else { (0.0, 0.0, last) };
        let highest = if repeats { size.next_down() } else { last };
        let [mut first, mut second, mut fraction] = [[0; MOST_PIXELS]; 3];
        for lane in 0..L::PIXELS {
            let free = start + step * (f64::from(column) + lane as f64);
            let place = smaller(larger(free - (free * per_period).floor() * period, 0.0), highest);
            let whole = place.floor();
            first[lane] = round_wrapping(whole);
            second[lane] = round_wrapping(if whole < last { whole + 1.0 } else { after_last });
            fraction[lane] = round_wrapping((place - whole) * (TEXEL - 1.0));
        }
        Self { first: L::read(&first), second: L::read(&second), fraction: L::read(&fraction) }
    }
}
