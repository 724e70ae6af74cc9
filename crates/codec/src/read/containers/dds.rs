//! DirectDraw surfaces: DXT1, DXT3, DXT5 and uncompressed pixels.

use marionet_core::{Error, Limits, Result};

use super::{Encoding, Surface, unknown_pixel_format};
use crate::FileFormat;
use crate::blocks::Compression;
use crate::read::fields::Fields;
use crate::read::masks::Masks;

const HAS_ALPHA: u32 = 0x3;
const HAS_TAG: u32 = 0x4;
const IS_GREY: u32 = 0x2_0000;

pub(super) fn read<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Surface<'a>> {
    let file = Fields::little_endian(bytes);
    let flags = file.u32(80)?;
    let tag = if flags & HAS_TAG == 0 { &[] } else { file.slice(84, 4)? };
    let encoding = match tag {
        [] => plain(file, flags)?,
        b"DXT1" => Compression::Dxt1.into(),
        b"DXT2" | b"DXT3" => Compression::Dxt3.into(),
        b"DXT4" | b"DXT5" => Compression::Dxt5.into(),
        b"DX10" => dxgi(file.u32(128)?)?,
        _ => return Err(unknown_pixel_format(FileFormat::Dds, file.u32(84)?.into())),
    };
    let mut surface = Surface::new(file.u32(16)?, file.u32(12)?, encoding, limits)?;
    surface.premultiplied = matches!(tag, b"DXT2" | b"DXT4").then_some(true);
    surface.take_levels(file, if tag == b"DX10" { 148 } else { 128 }, file.u32(28)?, 1)?;
    Ok(surface)
}

fn plain(file: Fields<'_>, flags: u32) -> Result<Encoding> {
    let bits = file.u32(88)?;
    if !matches!(bits, 8 | 16 | 24 | 32) {
        return Err(Error::unsupported(format!("DDS with {bits} bits to a pixel is not supported")));
    }
    if flags & IS_GREY != 0 && bits <= 16 && (bits == 16) == (flags & HAS_ALPHA != 0) {
        // Writers disagree on the masks of grey.
        return Ok(if bits == 8 { Encoding::I8 } else { Encoding::AI88 });
    }
    let red = file.u32(92)?;
    let [green, blue] = if flags & IS_GREY == 0 { [file.u32(96)?, file.u32(100)?] } else { [red; 2] };
    let alpha = if flags & HAS_ALPHA == 0 { 0 } else { file.u32(104)? };
    Ok(Encoding::Plain("uncompressed", Masks::new(bits as usize / 8, [red, green, blue, alpha])))
}

/// By Direct3D 10's number for a format.
fn dxgi(format: u32) -> Result<Encoding> {
    Ok(match format {
        27..=29 => Encoding::RGBA8888,
        87 | 90 | 91 => Encoding::BGRA8888,
        70..=72 => Compression::Dxt1.into(),
        73..=75 => Compression::Dxt3.into(),
        76..=78 => Compression::Dxt5.into(),
        _ => return Err(unknown_pixel_format(FileFormat::Dds, format.into())),
    })
}
