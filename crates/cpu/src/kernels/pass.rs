//! Choosing the kernels for a shape.

use glam::DVec2;
use marionet_core::{AlphaMode, Color, Filter, Image, Sampling};

use super::channels::factors_of;
use super::sample::{self, Sampler};
use super::shade::Shading;
use crate::brush::Brush;
use crate::rules::{self, NEAREST_BIAS};
use crate::shape::{Plane, Shape};

/// What all groups of a batch have in common.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub(super) brush: &'a Brush,
    /// The mipmap level.
    pub(super) level: usize,
    pub(super) sampler: Sampler,
    pub(super) shading: Option<Shading>,
}

impl PartialEq for Pass<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.brush, other.brush)
            && self.level == other.level
            && self.sampler == other.sampler
            && self.shading == other.shading
    }
}

/// What differs between the shapes of a batch.
pub(super) struct Fill {
    /// The texel coordinates, as the sampler wants them.
    pub(super) texels: Plane<DVec2>,
    /// Factors.
    pub(super) tint: u64,
}

impl<'a> Pass<'a> {
    #[inline(always)]
    pub(super) fn choose(shape: &Shape<'_>, brush: &'a Brush) -> (Self, Fill) {
        let [corner, ..] = shape.corners;
        let premultiply =
            brush.texture.as_ref().is_some_and(|data| data.alpha_mode() == AlphaMode::MultiplyAfterFilter);
        let is_plain =
            shape.is_one_color() && Color { a: 0, ..corner.dark } == Color::TRANSPARENT && !premultiply;
        let shading = if is_plain { None } else { Some(Shading::new(shape, premultiply)) };
        let tint = factors_of(if is_plain { corner.color } else { Color::WHITE });
        let uv = shape.plane(shape.uvs());
        let Some(data) = &brush.texture else {
            return (Self { brush, level: 0, sampler: Sampler::White, shading }, Fill { texels: uv, tint });
        };
        let level = rules::mip_level(data, uv.across, uv.down);
        let (sampler, texels) = choose_sampler(shape, &uv, &data.levels()[level], brush.sampling);
        (Self { brush, level, sampler, shading }, Fill { texels, tint })
    }

    #[inline(always)]
    pub(super) fn image(&self) -> Option<&'a Image> {
        Some(&self.brush.texture.as_ref()?.levels()[self.level])
    }
}

/// The fastest sampler that is right for the whole shape, and the plane to give it.
#[inline(always)]
fn choose_sampler(
    shape: &Shape<'_>,
    uv: &Plane<DVec2>,
    image: &Image,
    sampling: Sampling,
) -> (Sampler, Plane<DVec2>) {
    let size = DVec2::new(image.width().into(), image.height().into());
    let shifted =
        |by: f64| Plane { origin: uv.origin * size + by, across: uv.across * size, down: uv.down * size };
    let (sampler, texels) = match sampling.filter {
        Filter::Nearest => (Sampler::Nearest, shifted(NEAREST_BIAS)),
        _ => (Sampler::Bilinear, shifted(-0.5)),
    };
    let [a, b, c, d] = shape.uvs();
    let (low, high) = (a.min(b).min(c.min(d)) * size, a.max(b).max(c.max(d)) * size);
    let stays_within = |margin: DVec2| (low.cmpge(margin) & high.cmple(size - margin)).all();
    if size.max_element() <= sample::FARTHEST_TEXEL {
        if is_texel_for_pixel(shape, &texels, size) && stays_within(DVec2::splat(-0.25)) {
            return (Sampler::Copy, shifted(0.0));
        }
        // Where a texture repeats, clamping is still right up to the centres of its outer texels.
        let margin = |repeats: bool, size: f64| if repeats { 0.5 } else { size - sample::FARTHEST_TEXEL };
        let margins = DVec2::new(margin(sampling.repeat_x, size.x), margin(sampling.repeat_y, size.y));
        if stays_within(margins) && size.min_element() >= 2.0 {
            return (sampler, texels);
        }
    }
    (Sampler::Anywhere(texels), texels)
}

/// Whether each pixel's centre falls on a texel's centre, with the texture upright and unscaled.
#[inline(always)]
fn is_texel_for_pixel(shape: &Shape<'_>, texels: &Plane<DVec2>, size: DVec2) -> bool {
    // Too little to move a filter weight.
    const SLACK: f64 = 1.0 / 1024.0;
    if !texels.across.abs_diff_eq(DVec2::X, SLACK) {
        return false;
    }
    let offset = |corner: usize| rules::uv(shape.corners[corner]) * size - shape.places[corner];
    let whole = offset(0).round();
    (0..4).all(|corner| offset(corner).abs_diff_eq(whole, SLACK))
}
