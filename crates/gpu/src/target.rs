//! What a layer will be drawn into.

use glam::UVec2;

use crate::device::is_linear_light;

/// Describes the render pass that a [`Layer`](crate::Layer) will be drawn in.
///
/// ```
/// # use marionet_gpu::{Target, wgpu::TextureFormat};
/// let target = Target::new(TextureFormat::Bgra8UnormSrgb, 1280, 720)
///     .with_samples(4)
///     .with_depth(TextureFormat::Depth32Float);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub(crate) attachments: Attachments,
    pub(crate) size: UVec2,
    pub(crate) origin: UVec2,
    smooth_edges: bool,
}

/// The part of a target that pipelines depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Attachments {
    pub(crate) format: wgpu::TextureFormat,
    pub(crate) samples: u32,
    pub(crate) depth: Option<wgpu::TextureFormat>,
}

impl Target {
    /// A pass with one colour attachment. `format` is that of the attachment's view, and the size is
    /// the whole attachment's, in pixels.
    pub fn new(format: wgpu::TextureFormat, width: u32, height: u32) -> Self {
        let attachments = Attachments { format, samples: 1, depth: None };
        Self { attachments, size: UVec2::new(width, height), origin: UVec2::ZERO, smooth_edges: false }
    }

    /// A pass that draws into `texture` through its default view.
    pub fn of(texture: &wgpu::Texture) -> Self {
        Self::new(texture.format(), texture.width(), texture.height()).with_samples(texture.sample_count())
    }

    /// The pass is multisampled.
    #[must_use]
    pub fn with_samples(self, samples: u32) -> Self {
        Self { attachments: Attachments { samples, ..self.attachments }, ..self }
    }

    /// The pass has a depth or stencil attachment. It is neither tested nor written.
    #[must_use]
    pub fn with_depth(self, format: wgpu::TextureFormat) -> Self {
        Self { attachments: Attachments { depth: Some(format), ..self.attachments }, ..self }
    }

    /// Puts the top left corner of the view's canvas on this pixel, instead of the first.
    #[must_use]
    pub fn at(self, x: u32, y: u32) -> Self {
        Self { origin: UVec2::new(x, y), ..self }
    }

    /// Draws triangles straight into a multisampled pass. Their edges are then antialiased, so the
    /// picture is no longer the CPU painter's. It has no effect on an sRGB or floating-point target.
    #[must_use]
    pub fn with_smooth_edges(self) -> Self {
        Self { smooth_edges: true, ..self }
    }

    /// Whether drawing straight into it would change the picture.
    pub(crate) fn needs_offscreen(&self) -> bool {
        is_linear_light(self.attachments.format) || (self.attachments.samples > 1 && !self.smooth_edges)
    }
}
