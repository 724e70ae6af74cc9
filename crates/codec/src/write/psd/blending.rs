//! Layers that an image editor composes to what the engines paint.
//!
//! An editor blends a layer fully and then fades the result by its alpha, and shows a layer as it is wherever nothing
//! lies below. So a faint glow would clip too early, and a shade would show on a clear canvas. The layers are
//! therefore composed here by the editor's formula, and each is fitted to what lies below it.

use glam::{UVec2, Vec3, Vec4};
use marionet_core::{Color, Image};

/// How a layer meets those below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerBlend {
    /// Covers them.
    Normal,
    /// Linear Dodge.
    Add,
    /// Darkens them.
    Multiply,
    /// Lightens them.
    Screen,
}

/// The layers so far as an editor composes them: premultiplied, from 0 to 1.
#[derive(Debug)]
pub(super) struct Backdrop {
    width: usize,
    pixels: Vec<Vec4>,
}

impl Backdrop {
    pub(super) fn new(size: UVec2) -> Self {
        Self { width: size.x as usize, pixels: vec![Vec4::ZERO; size.x as usize * size.y as usize] }
    }

    /// Lays `painted` on top, and gives the layer with straight alpha.
    pub(super) fn lay(&mut self, blend: LayerBlend, corner: UVec2, painted: &Image) -> Image {
        let mut layer = painted.clone();
        for y in 0..layer.height() {
            let start = (corner.y + y) as usize * self.width + corner.x as usize;
            let pairs = layer.row_mut(y).iter_mut().zip(&mut self.pixels[start..]);
            for (pixel, below) in pairs.filter(|(pixel, _)| **pixel != Color::TRANSPARENT) {
                *pixel = match blend {
                    LayerBlend::Add => glow(to_unit(*pixel).truncate(), *below),
                    LayerBlend::Multiply => shade(pixel.unpremultiplied(), *below),
                    LayerBlend::Normal | LayerBlend::Screen => pixel.unpremultiplied(),
                };
                *below = compose(blend, to_unit(*pixel), *below);
            }
        }
        layer
    }
}

/// `top` has straight alpha.
fn compose(blend: LayerBlend, top: Vec4, below: Vec4) -> Vec4 {
    let (color, under, coverage) = (top.truncate(), below.truncate(), below.w);
    let blended = match blend {
        LayerBlend::Normal => color * coverage,
        LayerBlend::Add => (under + color * coverage).min(Vec3::splat(coverage)),
        LayerBlend::Multiply => under * color,
        LayerBlend::Screen => under + color * (coverage - under),
    };
    below.lerp((color * (1.0 - coverage) + blended).extend(1.0), top.w)
}

/// The pixel of least alpha that adds `light` to what lies below.
fn glow(light: Vec3, below: Vec4) -> Color {
    let (under, coverage) = (below.truncate(), below.w);
    let room = (1.0 - under).max(Vec3::splat(f32::EPSILON));
    let gain = light.min(room);
    // Light that is lost in white stays in the layer, for when it is moved.
    let alpha = to_byte((gain / room).max(light).max_element());
    if alpha == 0 {
        return Color::TRANSPARENT;
    }
    let wanted = light * 255.0 / f32::from(alpha);
    // What would clip in the covered share of the pixel has to come from the uncovered share.
    let unclipped = (wanted - (coverage - under)) / (1.0 - coverage).max(f32::EPSILON);
    let color = if coverage < 0.999 { wanted.max(unclipped) } else { wanted };
    color.extend(f32::from(alpha) / 255.0).to_array().map(to_byte).into()
}

/// A multiply layer's pixel, faded so as to come closest to darkening `below` and adding no alpha.
fn shade(pixel: Color, below: Vec4) -> Color {
    let top = to_unit(pixel);
    let wanted = (below.truncate() * (top.truncate() - 1.0) * top.w).extend(0.0);
    let full = compose(LayerBlend::Multiply, top, below) - below;
    let share = if full.length_squared() < 1e-6 { below.w } else { full.dot(wanted) / full.length_squared() };
    Color { a: to_byte(top.w * share.min(1.0)), ..pixel }
}

fn to_unit(color: Color) -> Vec4 {
    Vec4::from(color.to_array().map(f32::from)) / 255.0
}

fn to_byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}
