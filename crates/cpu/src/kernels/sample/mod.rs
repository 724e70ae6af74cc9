//! The stage that goes from texel coordinates to tinted samples.
//!
//! Texels are read where the texture keeps them. They are not converted or copied, so a texture costs its
//! memory once.

mod anywhere;
mod bilinear;
mod nearest;
mod texels;
mod upright;
mod window;

use marionet_core::Image;

use super::channels::{Channels, FULL_LEVEL};
use super::lanes::Lanes;
use super::pass::Sampler;
use super::stamps::{Face, Stamp, Stamps};
pub(super) use anywhere::sample_anywhere;
pub(super) use texels::Footprint;
use texels::{Source, Texels, sample_all};
pub(super) use upright::fits_upright;
pub(super) use window::fits_window;

/// Fills `fragments` with each stamp's levels: the texture's samples times the tint.
/// [`Sampler::Anywhere`] needs more, and is left to [`sample_anywhere`].
#[inline(always)]
pub(super) fn sample<L: Lanes>(
    sampler: Sampler,
    image: Option<&Image>,
    stamps: Stamps<'_>,
    footprints: &mut [Footprint],
    fragments: &mut [Channels<L>],
) {
    match (sampler, image.map(Texels::of)) {
        (Sampler::Copy, Some(image)) => sample_all(nearest::Copied(image), stamps, fragments),
        (Sampler::Nearest, Some(image)) => nearest::sample(image, stamps, footprints, fragments),
        (Sampler::Bilinear, Some(image)) => bilinear::sample(image, stamps, footprints, fragments),
        (Sampler::Window, Some(image)) if L::PARTS == 1 => window::sample(image, stamps, fragments),
        (Sampler::Upright, Some(image)) => upright::sample(image, stamps, fragments),
        _ => sample_all(White, stamps, fragments),
    }
}

struct White;

impl Source for White {
    #[inline(always)]
    fn levels<L: Lanes>(&self, _: &Stamp, _: &Face, _: usize) -> Channels<L> {
        Channels::all(FULL_LEVEL)
    }
}
