//! A run's state, looked up once for a frame so that all threads see the same.

use std::sync::Arc;

use marionet_core::{
    AlphaMode, AlphaRule, Blend, BlendFactor, DrawState, PixelRect, Result, Sampling, TextureData, View,
};

use crate::mask::Mask;
use crate::rules;

#[derive(Debug)]
pub(crate) struct Brush {
    /// Has at least one level.
    pub(crate) texture: Option<Arc<TextureData>>,
    pub(crate) sampling: Sampling,
    /// Whether samples are multiplied by their alpha after filtering.
    pub(crate) premultiplies: bool,
    pub(crate) blender: Blender,
    /// Lies within the canvas.
    pub(crate) clip: PixelRect,
}

impl Brush {
    pub(crate) fn new(state: DrawState<'_>, view: &View, alpha_rule: AlphaRule) -> Result<Self> {
        let texture = state.texture.map(rules::texels_of).transpose()?;
        Ok(Self {
            premultiplies: texture
                .as_ref()
                .is_some_and(|data| data.alpha_mode() == AlphaMode::MultiplyAfterFilter),
            texture,
            sampling: state.texture.map(|texture| texture.sampling()).unwrap_or_default(),
            blender: Blender::new(state.blend, state.blend.for_alpha(alpha_rule)),
            clip: rules::clip(view, state.scissor),
        })
    }

    /// The mask of a mipmap level, if it has a use and clear texels leave the canvas as it is.
    pub(crate) fn mask(&self, level: usize) -> Option<Mask<'_>> {
        let data = self.texture.as_deref()?;
        let clear_does_nothing = match self.blender {
            Blender::Over | Blender::Add => data.alpha_mode() == AlphaMode::Premultiplied,
            Blender::StraightOver | Blender::StraightAdd => true,
            Blender::Any { .. } => false,
        };
        clear_does_nothing.then(|| Mask::of(data, level)).flatten()
    }
}

/// Which kernel blends a run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Blender {
    /// Normal blending of premultiplied colour.
    Over,
    /// Normal blending of straight colour.
    StraightOver,
    /// Adds colour and leaves the canvas's alpha.
    Add,
    /// The same, with the colour times its alpha.
    StraightAdd,
    Any {
        color: Blend,
        alpha: Blend,
    },
}

impl Blender {
    fn new(color: Blend, alpha: Blend) -> Self {
        const ADD: Blend = Blend::new(BlendFactor::One, BlendFactor::One);
        const KEEP: Blend = Blend::new(BlendFactor::Zero, BlendFactor::One);
        match (color, alpha) {
            (Blend::PREMULTIPLIED, Blend::PREMULTIPLIED) => Self::Over,
            (Blend::STRAIGHT, Blend::PREMULTIPLIED) => Self::StraightOver,
            (ADD, KEEP) => Self::Add,
            (Blend::ADDITIVE, KEEP) => Self::StraightAdd,
            _ => Self::Any { color, alpha },
        }
    }

    /// Whether an opaque fragment leaves no trace of what was behind it.
    #[inline(always)]
    pub(crate) fn can_hide(self) -> bool {
        matches!(self, Self::Over | Self::StraightOver)
    }
}
