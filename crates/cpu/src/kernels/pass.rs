//! Choosing the sampler for a shape.

use glam::{BVec2, DVec2, Vec2, Vec2Swizzles, Vec4};
use marionet_core::{Filter, Image, Sampling, Vertex};

use super::batch::Figure;
use super::lanes::Lanes;
use super::sample::{fits_upright, fits_window};
use super::stamps::FARTHEST_TEXEL;
use crate::brush::Brush;
use crate::rules::{self, NEAREST_BIAS, Projection, ROUNDER};
use crate::shape::Plane;

/// Which kernel samples a shape.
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
    /// The same bytes as `Bilinear`, where [`fits_window`].
    Window,
    /// The same bytes as `Bilinear`, where [`fits_upright`].
    Upright,
    /// Takes any texture, filter, wrapping and coordinates, for one shape at a time.
    Anywhere,
}

/// How a shape is sampled.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pass {
    /// Its run of the list, and so its brush.
    pub(super) run: u32,
    /// The mipmap level to sample.
    pub(super) level: u8,
    pub(super) sampler: Sampler,
}

/// Chooses passes, and remembers what it has worked out about the last image.
pub(super) struct Chooser {
    /// The run and the level that the rest is for.
    image: Option<(u32, usize)>,
    size: DVec2,
    /// How far from the middle UVs may lie for [`Sampler::Copy`]: for u, v, u and v.
    copy_reach: Vec4,
    /// The same for `clamping`.
    reach: Vec4,
    clamping: Sampler,
    /// From texel coordinates to what the filter wants.
    shift: f64,
}

impl Default for Chooser {
    fn default() -> Self {
        let (copy_reach, reach) = (Vec4::NEG_ONE, Vec4::NEG_ONE);
        Self { image: None, size: DVec2::ONE, copy_reach, reach, clamping: Sampler::Anywhere, shift: 0.0 }
    }
}

impl Chooser {
    /// The fastest pass that is right for the whole shape, and its texel coordinates as that wants them.
    #[inline(always)]
    pub(super) fn choose<L: Lanes>(
        &mut self,
        figure: &Figure<'_>,
        brush: &Brush,
        projection: &Projection,
    ) -> (Pass, Plane<DVec2>) {
        let (uv, run) = (figure.outlines.uv(figure.shape), figure.run);
        let Some(data) = &brush.texture else {
            return (Pass { run, level: 0, sampler: Sampler::White }, uv);
        };
        let level = rules::mip_level(data, uv.across, uv.down);
        if self.image != Some((run, level)) {
            *self = Self { image: Some((run, level)), ..Self::new(&data.levels()[level], brush.sampling) };
        }
        let texels = uv.scaled(self.size);
        let sampler = self.sampler::<L>(figure.corners, &texels, projection);
        let shift = if sampler == Sampler::Copy { NEAREST_BIAS } else { self.shift };
        (Pass { run, level: level as u8, sampler }, Plane { origin: texels.origin + shift, ..texels })
    }

    #[inline(never)]
    fn new(image: &Image, sampling: Sampling) -> Self {
        let size = DVec2::new(image.width().into(), image.height().into());
        let (sides, is_nearest) = (size.as_vec2(), sampling.filter == Filter::Nearest);
        let clamps_nowhere =
            Self { size, shift: if is_nearest { NEAREST_BIAS } else { -0.5 }, ..Self::default() };
        if sides.max_element() > FARTHEST_TEXEL {
            return clamps_nowhere;
        }
        let reach = |texels_beyond: Vec2| (texels_beyond / sides + 0.5).xyxy();
        // On a texture that repeats, clamping is still right up to the centres of the outer texels.
        let repeats = BVec2::new(sampling.repeat_x, sampling.repeat_y);
        Self {
            copy_reach: reach(Vec2::splat(0.25)),
            reach: reach(Vec2::select(repeats, Vec2::splat(-0.5), FARTHEST_TEXEL - sides)),
            clamping: match sides.min_element() {
                _ if is_nearest => Sampler::Nearest,
                2.0.. => Sampler::Bilinear,
                _ => Sampler::Anywhere,
            },
            ..clamps_nowhere
        }
    }

    #[inline(always)]
    fn sampler<L: Lanes>(
        &self,
        corners @ [a, b, c, d]: [&Vertex; 4],
        texels: &Plane<DVec2>,
        projection: &Projection,
    ) -> Sampler {
        let from_middle =
            |[u, v]: [f32; 2], [other_u, other_v]: [f32; 2]| (Vec4::new(u, v, other_u, other_v) - 0.5).abs();
        let stays_within =
            |reach: Vec4| (from_middle(a.uv, b.uv).cmple(reach) & from_middle(c.uv, d.uv).cmple(reach)).all();
        match self.clamping {
            _ if is_texel_for_pixel(corners, texels, self.size, projection)
                && stays_within(self.copy_reach) =>
            {
                Sampler::Copy
            }
            _ if !stays_within(self.reach) => Sampler::Anywhere,
            Sampler::Bilinear if fits_window::<L>(texels, self.size) => Sampler::Window,
            Sampler::Bilinear if fits_upright(texels, self.size) => Sampler::Upright,
            sampler => sampler,
        }
    }
}

/// Whether each pixel's centre falls on a texel's centre, with the texture upright and unscaled.
#[inline(always)]
fn is_texel_for_pixel(
    corners: [&Vertex; 4],
    texels: &Plane<DVec2>,
    size: DVec2,
    projection: &Projection,
) -> bool {
    // Too little to move a filter weight.
    const SLACK: f64 = 1.0 / 1024.0;
    if !(texels.across.abs_diff_eq(DVec2::X, SLACK) && texels.down.abs_diff_eq(DVec2::Y, SLACK)) {
        return false;
    }
    let offset = |corner: usize| rules::uv(corners[corner]) * size - projection.place(corners[corner]);
    let whole = (offset(0) + ROUNDER) - ROUNDER;
    (0..4).all(|corner| offset(corner).abs_diff_eq(whole, SLACK))
}
