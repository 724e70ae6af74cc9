//! Choosing the sampler for a shape.

use glam::{DVec2, Vec2, Vec4};
use marionet_core::{Filter, Image, Sampling};

use super::groups::FARTHEST_TEXEL;
use crate::brush::Brush;
use crate::rules::{self, NEAREST_BIAS};
use crate::shape::{Plane, Shape};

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

/// What all groups of a batch have in common.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub(super) brush: &'a Brush,
    /// The mipmap level to sample.
    pub(super) image: Option<&'a Image>,
    pub(super) sampler: Sampler,
}

impl PartialEq for Pass<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.brush, other.brush)
            && self.image.map(std::ptr::from_ref) == other.image.map(std::ptr::from_ref)
            && self.sampler == other.sampler
    }
}

impl<'a> Pass<'a> {
    /// The fastest pass that is right for the whole shape, and its texel coordinates as that wants them.
    #[inline(always)]
    pub(super) fn choose(shape: &Shape<'_>, brush: &'a Brush) -> (Self, Plane<DVec2>) {
        let uv = shape.plane(shape.uvs());
        let Some(data) = &brush.texture else {
            return (Self { brush, image: None, sampler: Sampler::White }, uv);
        };
        let image = &data.levels()[rules::mip_level(data, uv.across, uv.down)];
        let size = DVec2::new(image.width().into(), image.height().into());
        let texels = uv.scaled(size);
        let sampler = choose_sampler(shape, texels.across, size, brush.sampling);
        let shift = match (sampler, brush.sampling.filter) {
            (Sampler::Copy, _) | (_, Filter::Nearest) => NEAREST_BIAS,
            _ => -0.5,
        };
        (Self { brush, image: Some(image), sampler }, Plane { origin: texels.origin + shift, ..texels })
    }
}

#[inline(always)]
fn choose_sampler(shape: &Shape<'_>, texels_across: DVec2, size: DVec2, sampling: Sampling) -> Sampler {
    let twice = |pair: Vec2| Vec4::new(pair.x, pair.y, pair.x, pair.y);
    let half = twice(size.as_vec2() / 2.0);
    if !half.cmple(Vec4::splat(FARTHEST_TEXEL / 2.0)).all() {
        return Sampler::Anywhere;
    }
    // How far two corners at a time lie outside the texture, in texels. Inside is negative.
    let [a, b, c, d] = shape.corners;
    let beyond = |[u, v]: [f32; 2], [other_u, other_v]: [f32; 2]| {
        ((Vec4::new(u, v, other_u, other_v) * 2.0 - 1.0).abs() - 1.0) * half
    };
    let stays_within =
        |reach: Vec4| (beyond(a.uv, b.uv).cmple(reach) & beyond(c.uv, d.uv).cmple(reach)).all();
    if is_texel_for_pixel(shape, texels_across, size) && stays_within(Vec4::splat(0.25)) {
        return Sampler::Copy;
    }
    let mut reach = FARTHEST_TEXEL - half * 2.0;
    if sampling.repeat_x || sampling.repeat_y {
        // Clamping is still right up to the centres of the outer texels.
        let or_centres = |repeats: bool, reach: f32| if repeats { -0.5 } else { reach };
        reach =
            twice(Vec2::new(or_centres(sampling.repeat_x, reach.x), or_centres(sampling.repeat_y, reach.y)));
    }
    match sampling.filter {
        _ if !stays_within(reach) => Sampler::Anywhere,
        Filter::Nearest => Sampler::Nearest,
        _ if half.cmpge(Vec4::ONE).all() => Sampler::Bilinear,
        _ => Sampler::Anywhere,
    }
}

/// Whether each pixel's centre falls on a texel's centre, with the texture upright and unscaled.
#[inline(always)]
fn is_texel_for_pixel(shape: &Shape<'_>, texels_across: DVec2, size: DVec2) -> bool {
    // Too little to move a filter weight.
    const SLACK: f64 = 1.0 / 1024.0;
    if !texels_across.abs_diff_eq(DVec2::X, SLACK) {
        return false;
    }
    let offset = |corner: usize| rules::uv(shape.corners[corner]) * size - shape.places[corner];
    let whole = offset(0).round();
    (0..4).all(|corner| offset(corner).abs_diff_eq(whole, SLACK))
}
