//! From pixels to the bytes of a file.

mod animation;
mod downscale;
pub mod page;
mod parallel;
mod png;
mod psd;
mod quick_png;
mod resize;
mod spread;
mod still;
mod webp;

pub use self::animation::{AnimationEncoder, AnimationFormat, AnimationOptions, Timing};
pub use self::downscale::downscale;
pub use self::psd::{LayerBlend, PsdEncoder};
pub use self::resize::resize;
pub use self::still::{Save, StillFormat};

use marionet_core::{Color, Error, ErrorKind};

/// A straight-alpha colour laid over an opaque one.
#[inline]
fn over(color: Color, background: Color) -> Color {
    let alpha = u32::from(color.a);
    let mix = |top: u8, bottom: u8| {
        ((u32::from(top) * alpha + u32::from(bottom) * (255 - alpha) + 127) / 255) as u8
    };
    Color::rgb(mix(color.r, background.r), mix(color.g, background.g), mix(color.b, background.b))
}

/// Refuses a size that the format called `name` cannot hold.
fn check_size(name: &str, [width, height]: [u32; 2], longest_side: u32) -> marionet_core::Result<()> {
    if width.min(height) == 0 || width.max(height) > longest_side {
        let cause =
            format!("a {name} has sides of 1 to {longest_side} pixels, so it cannot be {width}×{height}");
        return Err(Error::invalid_argument(cause));
    }
    Ok(())
}

/// An encoder that writes to memory fails only if it was called wrongly.
fn encoder_fault(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Internal, format!("the encoder failed: {cause}"))
}

/// The error for `what`, in a build without the feature `encoders`.
fn missing_encoder(what: &str) -> Error {
    Error::unsupported(format!("this build cannot write {what}"))
        .with_help("build Marionet with the Cargo feature `encoders`")
}
