//! PKM and `.astc`: a 16-byte header and one level of blocks.

use marionet_core::{Error, Limits, Result};

use super::{Surface, unknown_pixel_format};
use crate::FileFormat;
use crate::blocks::{Compression, FOOTPRINTS};
use crate::read::fields::Fields;

const HEADER_BYTES: u64 = 16;

pub(super) fn pkm<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Surface<'a>> {
    let file = Fields::big_endian(bytes);
    let compression = match file.u16(6)? {
        0 => Compression::Etc1,
        1 | 9 => Compression::Etc2Rgb,
        2 | 3 | 10 => Compression::Etc2Rgba,
        4 | 11 => Compression::Etc2RgbA1,
        other => return Err(unknown_pixel_format(FileFormat::Pkm, other.into())),
    };
    let (padded_width, width, height) = (file.u16(8)?, file.u16(12)?, file.u16(14)?);
    if padded_width.div_ceil(4) != width.div_ceil(4) {
        return Err(Error::malformed(format!("the PKM is {width} pixels wide but padded to {padded_width}")));
    }
    let mut surface = Surface::new(width, height, compression.into(), limits)?;
    surface.take_level(file, HEADER_BYTES)?;
    Ok(surface)
}

pub(super) fn astc<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Surface<'a>> {
    let file = Fields::little_endian(bytes);
    let [width, height, depth] = [file.u8(4)?, file.u8(5)?, file.u8(6)?];
    let footprint = FOOTPRINTS
        .iter()
        .find(|footprint| footprint.size.to_array() == [width, height] && depth <= 1)
        .ok_or_else(|| {
            Error::unsupported(format!("ASTC blocks of {width}×{height}×{depth} are not supported"))
        })?;
    let mut surface = Surface::new(file.u24(7)?, file.u24(10)?, Compression::Astc(footprint).into(), limits)?;
    surface.take_level(file, HEADER_BYTES)?;
    Ok(surface)
}
