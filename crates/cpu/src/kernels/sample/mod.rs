//! The first stage: from texel coordinates to tinted samples.
//!
//! Texels are read where the texture keeps them. Nothing is converted or cached, so the first frame is as
//! fast as the rest and a texture costs its memory once.

mod anywhere;
mod bilinear;

use bytemuck::Zeroable;
use marionet_core::{Color, Image};

use super::blend::Sink;
use super::channels::{Channels, FULL_LEVEL};
use super::groups::Group;
use super::lanes::{Lanes, MOST_PIXELS};
use super::pass::Pass;
pub(super) use anywhere::sample_anywhere;
use bilinear::Weights;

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

/// Where a group's samples lie. A loop of its own works this out, so that the loads do not wait for it.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Footprint<L> {
    /// Of each pixel's texel, or the top left of its four.
    offsets: L,
    weights: Weights<L>,
}

/// Gives `sink` each group's levels: the texture's samples times the group's tint.
/// [`Sampler::Anywhere`] needs more, and is left to [`sample_anywhere`].
#[inline(always)]
pub(super) fn sample<L: Lanes>(
    pass: &Pass<'_>,
    groups: &[Group],
    footprints: &mut [Footprint<L>],
    sink: impl Sink<L>,
) {
    match (pass.sampler, pass.image.map(Texels::of)) {
        (Sampler::Copy, Some(image)) => sample_all(Copied(image), groups, sink),
        (Sampler::Nearest, Some(image)) => nearest(image, groups, footprints, sink),
        (Sampler::Bilinear, Some(image)) => bilinear::sample(image, groups, footprints, sink),
        _ => sample_all(White, groups, sink),
    }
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

#[inline(always)]
fn nearest<L: Lanes>(
    image: Texels<'_>,
    groups: &[Group],
    footprints: &mut [Footprint<L>],
    sink: impl Sink<L>,
) {
    L::compile(
        #[inline(always)]
        move || {
            for (group, footprint) in groups.iter().zip(&mut *footprints) {
                sink.prepare(group);
                (_, footprint.offsets) = locate(group, image, 0);
            }
            let mut sink = sink;
            for (group, footprint) in groups.iter().zip(&*footprints) {
                sink.put(
                    group,
                    Channels::levels(gather(image, &footprint.offsets)) * Channels::splat(group.tint),
                );
            }
        },
    );
}

/// Each pixel's coordinates, kept `margin` texels from the right and bottom, and its texel's offset.
#[inline(always)]
fn locate<L: Lanes>(group: &Group, image: Texels<'_>, margin: u32) -> ([L; 2], L) {
    let (last_x, last_y) = (((image.width - margin) << 16) - 1, ((image.height - margin) << 16) - 1);
    let x = L::ramp(group.texel[0], group.step[0]).clamp32(L::zeroed(), L::splat32(last_x));
    let y = L::ramp(group.texel[1], group.step[1]).clamp32(L::zeroed(), L::splat32(last_y));
    ([x, y], y.shift_right32::<16>().mul32(L::splat32(image.width)).add32(x.shift_right32::<16>()))
}

/// The texel at each offset.
#[inline(always)]
fn gather<L: Lanes>(image: Texels<'_>, offsets: &L) -> L {
    let mut found = [Color::TRANSPARENT; MOST_PIXELS];
    for (found, &offset) in found.iter_mut().zip(offsets.as_u32s()) {
        *found = image.pixels[offset as usize];
    }
    L::read(&found)
}
