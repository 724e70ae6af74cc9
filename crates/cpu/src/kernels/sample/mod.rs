//! The first stage: from texel coordinates to tinted samples.
//!
//! Texels are read where the texture keeps them. Nothing is converted or cached, so the first frame is as
//! fast as the rest and a texture costs its memory once.

mod anywhere;
mod bilinear;
mod texels;

use marionet_core::Color;

use super::blend::Sink;
use super::channels::{Channels, FULL_LEVEL};
use super::groups::Group;
use super::lanes::{Lanes, MOST_PIXELS};
use super::pass::{Pass, Sampler};
pub(super) use anywhere::sample_anywhere;
pub(super) use texels::Footprint;
use texels::{Source, Texels, gather, locate, sample_all};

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
