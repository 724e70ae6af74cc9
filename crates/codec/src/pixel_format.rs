//! The smaller pixel formats that a plist can ask its texture to be reduced to.

use marionet_core::{Color, Image};

/// An uncompressed format that is smaller than RGBA8888, as a plist's `pixelFormat` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PixelFormat {
    /// Four bits for each channel.
    Rgba4444,
    /// Five bits for each colour and one for alpha.
    Rgba5551,
    /// Five, six and five bits, and no alpha.
    Rgb565,
    /// No alpha.
    Rgb888,
    /// Alpha alone, over black.
    A8,
    /// Grey alone.
    I8,
    /// Grey and alpha.
    Ai88,
}

impl PixelFormat {
    /// The format that a plist means by `name`. `RGBA8888` and unknown names reduce nothing.
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "RGBA4444" => Self::Rgba4444,
            "RGBA5551" | "RGB5A1" => Self::Rgba5551,
            "RGB565" => Self::Rgb565,
            "RGB888" => Self::Rgb888,
            "A8" | "ALPHA" => Self::A8,
            "I8" => Self::I8,
            "AI88" | "ALPHA_INTENSITY" => Self::Ai88,
            _ => return None,
        })
    }

    pub(crate) fn reduce(self, image: &mut Image) {
        let top = |channel: u8, bits: u32| widen(u32::from(channel) >> (8 - bits), bits);
        for pixel in image.pixels_mut() {
            let Color { r, g, b, a } = *pixel;
            *pixel = match self {
                Self::Rgba4444 => Color::rgba(top(r, 4), top(g, 4), top(b, 4), top(a, 4)),
                Self::Rgba5551 => Color::rgba(top(r, 5), top(g, 5), top(b, 5), top(a, 1)),
                Self::Rgb565 => Color::rgb(top(r, 5), top(g, 6), top(b, 5)),
                Self::Rgb888 => Color::rgb(r, g, b),
                Self::A8 => Color::rgba(0, 0, 0, a),
                Self::I8 => [grey(*pixel); 3].into(),
                Self::Ai88 => Color { a, ..[grey(*pixel); 3].into() },
            };
        }
    }
}

pub(crate) fn grey(Color { r, g, b, .. }: Color) -> u8 {
    ((299 * u32::from(r) + 587 * u32::from(g) + 114 * u32::from(b) + 500) / 1000) as u8
}

/// The byte nearest to a channel of 1 to 16 bits, which stands for `value / (2^bits − 1)`.
#[inline]
pub(crate) fn widen(value: u32, bits: u32) -> u8 {
    let most = (1 << bits) - 1;
    ((value * 255 + most / 2) / most) as u8
}
