//! Blend functions as a pipeline wants them.

use marionet_core::{AlphaRule, Blend, BlendFactor};

use crate::recipe::{self, Recipe};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Blending {
    pub(crate) color: Blend,
    pub(crate) alpha: Blend,
}

impl Blending {
    pub(crate) const OVER: Self = Self::uniform(Blend::PREMULTIPLIED);
    pub(crate) const ADD: Self = Self::uniform(Blend::new(BlendFactor::One, BlendFactor::One));
    pub(crate) const MULTIPLY: Self = Self::uniform(Blend::new(BlendFactor::Zero, BlendFactor::SrcColor));
    pub(crate) const ALPHA_ONLY: Self = Self { color: KEEP, alpha: Blend::DISABLE };

    const fn uniform(blend: Blend) -> Self {
        Self { color: blend, alpha: blend }
    }

    /// Also gives the flags for what the shader must do to its output.
    ///
    /// Multiplying colour by alpha there gives straight and premultiplied textures one blend function, and
    /// adding is laying over with no alpha. So all of these share a draw call.
    pub(crate) fn of(blend: Blend, rule: AlphaRule) -> (Self, Recipe) {
        let reads_color = matches!(blend.dst, BlendFactor::SrcColor | BlendFactor::OneMinusSrcColor);
        let premultiplies = blend.src == BlendFactor::SrcAlpha && !reads_color;
        let color = if premultiplies { Blend::new(BlendFactor::One, blend.dst) } else { blend };
        let flags = if premultiplies { recipe::MULTIPLY_OUTPUT } else { 0 };
        match (Self { color, alpha: blend.for_alpha(rule) }) {
            Self { alpha: KEEP, .. } if color == Self::ADD.color => (Self::OVER, flags | recipe::CLEAR_ALPHA),
            blending => (blending, flags),
        }
    }

    /// Whether an opaque canvas is sure to stay opaque.
    pub(crate) fn keeps_opaque(self) -> bool {
        self.alpha == Blend::PREMULTIPLIED || self.alpha.dst == BlendFactor::One
    }

    pub(crate) fn state(self) -> wgpu::BlendState {
        let component = |blend: Blend, saturate| wgpu::BlendComponent {
            src_factor: factor(blend.src, saturate),
            dst_factor: factor(blend.dst, saturate),
            operation: wgpu::BlendOperation::Add,
        };
        wgpu::BlendState {
            color: component(self.color, wgpu::BlendFactor::SrcAlphaSaturated),
            alpha: component(self.alpha, wgpu::BlendFactor::One),
        }
    }
}

const KEEP: Blend = Blend::new(BlendFactor::Zero, BlendFactor::One);

fn factor(factor: BlendFactor, saturate: wgpu::BlendFactor) -> wgpu::BlendFactor {
    use wgpu::BlendFactor as Wgpu;
    match factor {
        BlendFactor::Zero => Wgpu::Zero,
        BlendFactor::SrcColor => Wgpu::Src,
        BlendFactor::OneMinusSrcColor => Wgpu::OneMinusSrc,
        BlendFactor::SrcAlpha => Wgpu::SrcAlpha,
        BlendFactor::OneMinusSrcAlpha => Wgpu::OneMinusSrcAlpha,
        BlendFactor::DstColor => Wgpu::Dst,
        BlendFactor::OneMinusDstColor => Wgpu::OneMinusDst,
        BlendFactor::DstAlpha => Wgpu::DstAlpha,
        BlendFactor::OneMinusDstAlpha => Wgpu::OneMinusDstAlpha,
        BlendFactor::SrcAlphaSaturate => saturate,
        _ => Wgpu::One,
    }
}
