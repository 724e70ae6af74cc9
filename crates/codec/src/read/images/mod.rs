//! Ordinary picture files.

mod bitmaps;
mod tiff;
mod web;

use glam::UVec2;
use marionet_core::{Error, Image, Limits, Result};

use super::allowance::Allowance;
use crate::memory::{bytes_for, zeroed};
use crate::{FileFormat, TextureHeader};

/// For the formats whose headers are not read in every build.
pub(super) fn header(format: FileFormat, bytes: &[u8], limits: &Limits) -> Result<TextureHeader> {
    match format {
        FileFormat::Tiff => Ok(tiff::Tiff::read(bytes, limits)?.header),
        _ => bitmaps::tga_header(bytes),
    }
}

/// The pixels as stored. The size in the file's header has passed the limits.
pub(super) fn decode(format: FileFormat, bytes: &[u8], allowance: &mut Allowance<'_>) -> Result<Image> {
    match format {
        FileFormat::Png => web::png(bytes, allowance),
        FileFormat::Jpeg => web::jpeg(bytes, allowance),
        FileFormat::WebP => web::webp(bytes, allowance),
        FileFormat::Gif => web::gif(bytes, allowance),
        FileFormat::Bmp => bitmaps::bmp(bytes, allowance),
        FileFormat::Tiff => tiff::Tiff::read(bytes, allowance.limits)?.decode(allowance),
        _ => bitmaps::tga(bytes, allowance),
    }
}

/// Refuses a file that is too small for its claimed size even at its format's best compression.
fn check_plausible(format: FileFormat, file: &[u8], size: UVec2, pixels_per_byte: u64) -> Result<()> {
    if bytes_for(size, 1) > file.len() as u64 * pixels_per_byte {
        let (name, length) = (format.name(), file.len());
        return Err(Error::malformed(format!(
            "the {name} is cut short: {length} bytes cannot hold {}×{} pixels",
            size.x, size.y
        )));
    }
    Ok(())
}

/// Lets `fill` write `channels` bytes for each pixel (grey, grey and alpha, RGB or RGBA), and widens them in place.
fn from_channels(size: UVec2, channels: usize, fill: impl FnOnce(&mut [u8]) -> Result<()>) -> Result<Image> {
    let mut bytes = zeroed(bytes_for(size, 4))?;
    let pixels = bytes.len() / 4;
    fill(&mut bytes[..pixels * channels])?;
    for index in (0..if channels == 4 { 0 } else { pixels }).rev() {
        let pixel = match bytes[index * channels..][..channels] {
            [grey, alpha] => [grey, grey, grey, alpha],
            [r, g, b] => [r, g, b, 255],
            ref grey => [grey[0], grey[0], grey[0], 255],
        };
        bytes[index * 4..][..4].copy_from_slice(&pixel);
    }
    Image::from_rgba(size.x, size.y, bytes)
}
