//! What a painter leaves behind.

use crate::{Color, Image};

/// Painted pixels, with premultiplied alpha, as blending left them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Canvas {
    pixels: Image,
    opaque: bool,
}

impl Canvas {
    /// For a painter of your own: the premultiplied `pixels` that it painted, and the `background` that it had
    /// cleared them to.
    pub fn from_painted(pixels: Image, background: Color) -> Self {
        Self { pixels, opaque: background.a == 255 }
    }

    /// Columns.
    pub fn width(&self) -> u32 {
        self.pixels.width()
    }

    /// Rows.
    pub fn height(&self) -> u32 {
        self.pixels.height()
    }

    /// The pixels as they were painted. A glow's colour may exceed its alpha.
    pub fn premultiplied(&self) -> &Image {
        &self.pixels
    }

    /// Gives up the pixels as they were painted.
    pub fn into_premultiplied(self) -> Image {
        self.pixels
    }

    /// The picture with straight alpha, as files want it.
    ///
    /// Laid over black it shows the canvas's colours. An opaque background gives an opaque picture,
    /// whatever blending did to the canvas's alpha.
    pub fn into_image(mut self) -> Image {
        if !self.opaque {
            return self.pixels.unpremultiplied();
        }
        self.pixels.pixels_mut().iter_mut().for_each(|pixel| pixel.a = 255);
        self.pixels
    }

    /// As [`into_image`](Self::into_image), keeping the canvas.
    pub fn to_image(&self) -> Image {
        self.clone().into_image()
    }
}

/// Whether [`Canvas::into_image`] makes every pixel opaque, where it would otherwise unpremultiply them.
pub fn has_opaque_background(canvas: &Canvas) -> bool {
    canvas.opaque
}
