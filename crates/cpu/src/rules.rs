//! The rules of rasterising that the fast painter and the reference painter share.

use std::sync::Arc;

use glam::{DAffine2, DVec2};
use marionet_core::{Error, PixelRect, Rect, Result, Texture, TextureData, Vertex, View};

/// Vertices snap to this many steps in a pixel.
pub(crate) const SUBPIXELS: f64 = 256.0;

/// Added to a texel coordinate before the nearest texel is taken. An odd-sized sprite puts pixel
/// centres exactly between texels, where rounding noise would pick a different side for each pixel.
pub(crate) const NEAREST_BIAS: f64 = 1.0 / 512.0;

/// A sum of this size has no bits for a fraction, so adding it rounds. `round` is a call on some targets.
pub(crate) const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

/// Takes vertices to pixels: from the canvas's top left, y down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Projection(DAffine2);

impl Projection {
    pub(crate) fn new(view: &View) -> Self {
        Self(view.scene_to_pixels().as_daffine2())
    }

    /// The vertex's place, snapped to a subpixel.
    #[inline(always)]
    pub(crate) fn place(&self, vertex: &Vertex) -> DVec2 {
        self.snap(vertex.position[0], vertex.position[1])
    }

    /// The same from a vertex's position.
    #[inline(always)]
    pub(crate) fn snap(&self, x: f32, y: f32) -> DVec2 {
        (self.0.transform_point2(DVec2::new(x.into(), y.into())) + ROUNDER / SUBPIXELS) - ROUNDER / SUBPIXELS
    }
}

/// The vertex's texture coordinates.
#[inline(always)]
pub(crate) fn uv(vertex: &Vertex) -> DVec2 {
    DVec2::new(vertex.uv[0].into(), vertex.uv[1].into())
}

/// The pixels that a run may paint.
pub(crate) fn clip(view: &View, scissor: Option<Rect>) -> PixelRect {
    let size = view.pixel_size();
    scissor.map_or(PixelRect::new(0, 0, size.x, size.y), |scissor| view.scissor_pixels(scissor))
}

/// The texture's present pixels.
pub(crate) fn texels_of(texture: &Texture) -> Result<Arc<TextureData>> {
    let data = texture.data();
    if data.levels().is_empty() {
        let cause = format!("the texture {:?} belongs to the host and has no pixels", texture.name());
        return Err(Error::invalid_argument(cause)
            .with_help("paint it on the GPU, or make the texture from an image"));
    }
    Ok(data)
}

/// The mipmap level nearest to one texel a pixel, given how far UVs move for a pixel across and down.
#[inline(always)]
pub(crate) fn mip_level(data: &TextureData, uv_across: DVec2, uv_down: DVec2) -> usize {
    let last = data.levels().len() - 1;
    if last == 0 {
        return 0;
    }
    let size = data.size().as_dvec2();
    let texels_squared = (uv_across * size).length_squared().max((uv_down * size).length_squared());
    // round(log2(texels)) is floor(log2(2 × texels²) / 2).
    (((2.0 * texels_squared) as u64).max(1).ilog2() as usize / 2).min(last)
}
