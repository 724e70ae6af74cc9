//! A slot's colours and blend mode, as a painter wants them for one texture.

use glam::{Vec3, Vec4};
use marionet_core::{Blend, BlendFactor, Color};

use crate::rig::BlendMode;

/// The two colours of a [`Vertex`](marionet_core::Vertex).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tint {
    pub(crate) color: Color,
    pub(crate) dark: Color,
}

impl Tint {
    /// From straight colours, for a texture whose samples are premultiplied or not.
    #[inline(always)]
    pub(super) fn new(light: Vec4, dark: Vec3, premultiplied: bool) -> Self {
        let light = light.clamp(Vec4::ZERO, Vec4::ONE);
        let (alpha, flag) = if premultiplied { (light.w, 1.0) } else { (1.0, 0.0) };
        Self {
            color: to_bytes(light * Vec4::new(alpha, alpha, alpha, 1.0)),
            dark: to_bytes((dark * alpha).extend(flag)),
        }
    }

    /// The same at a share of its opacity.
    #[inline]
    pub(super) fn faded(self, opacity: f32) -> Self {
        let rgb = if self.dark.a == 0 { 1.0 } else { opacity };
        Self {
            color: to_bytes(from_bytes(self.color) * Vec4::new(rgb, rgb, rgb, opacity)),
            dark: to_bytes(from_bytes(self.dark) * Vec4::new(rgb, rgb, rgb, 1.0)),
        }
    }
}

#[inline]
pub(super) fn blend_factors(mode: BlendMode, premultiplied: bool) -> Blend {
    use BlendFactor::{DstColor, One, OneMinusSrcAlpha, OneMinusSrcColor, SrcAlpha};
    let source = if premultiplied { One } else { SrcAlpha };
    match mode {
        BlendMode::Additive => Blend::new(source, One),
        BlendMode::Multiply => Blend::new(DstColor, OneMinusSrcAlpha),
        BlendMode::Screen => Blend::new(One, OneMinusSrcColor),
        _ => Blend::new(source, OneMinusSrcAlpha),
    }
}

/// Rounds channels of 0 to 1.
#[inline(always)]
pub(crate) fn to_bytes(color: Vec4) -> Color {
    // Adding 2²³ rounds to a whole number and leaves it in the lowest bits.
    let rounded = color.clamp(Vec4::ZERO, Vec4::ONE) * 255.0 + 8_388_608.0;
    rounded.to_array().map(|channel| channel.to_bits() as u8).into()
}

#[inline]
pub(crate) fn from_bytes(color: Color) -> Vec4 {
    Vec4::from_array(color.to_array().map(f32::from)) / 255.0
}
