//! Ordinary picture files.

mod bmp;
mod orientation;
mod tags;
mod tga;
mod tiff;
mod web;

use marionet_core::{Error, Image, Result};

pub(super) use self::orientation::Orientation;
use super::DecodeOptions;
use crate::{FileFormat, TextureHeader};

/// For the formats whose headers are not read in every build.
pub(super) fn header(format: FileFormat, bytes: &[u8]) -> Result<TextureHeader> {
    match format {
        FileFormat::Gif => web::gif_header(bytes),
        FileFormat::Bmp => Ok(bmp::Bitmap::read(bytes)?.header()),
        FileFormat::Tiff => Ok(tiff::Tiff::read(bytes)?.header()),
        _ => Ok(tga::Targa::read(bytes)?.header()),
    }
}

/// The size in the file's header has passed the limits.
pub(super) fn decode(format: FileFormat, bytes: &[u8], options: &DecodeOptions) -> Result<Image> {
    let limits = &options.limits;
    let image = match format {
        FileFormat::Png => web::png(bytes),
        FileFormat::Jpeg => web::jpeg(bytes, limits),
        FileFormat::WebP => web::webp(bytes, limits),
        FileFormat::Gif => web::gif(bytes, limits),
        FileFormat::Bmp => bmp::Bitmap::read(bytes)?.decode(),
        FileFormat::Tiff => tiff::Tiff::read(bytes)?.decode(limits),
        _ => tga::Targa::read(bytes)?.decode(),
    }?;
    Ok(Orientation::of(format, bytes, options).apply(image))
}

/// Refuses a file that is too small for its claimed size even at its format's best compression.
fn check_plausible(
    format: FileFormat,
    file: &[u8],
    [width, height]: [u32; 2],
    pixels_per_byte: u64,
) -> Result<()> {
    if u64::from(width) * u64::from(height) > file.len() as u64 * pixels_per_byte {
        let (name, length) = (format.name(), file.len());
        return Err(Error::malformed(format!(
            "the {name} is cut short: {length} bytes cannot hold {width}×{height} pixels"
        )));
    }
    Ok(())
}

/// Sample `index` of a row that packs samples of 1, 2, 4 or 8 bits from the top of each byte.
fn packed_sample(row: &[u8], index: usize, bits: usize) -> u8 {
    row[index * bits / 8] << (index * bits % 8) >> (8 - bits)
}
