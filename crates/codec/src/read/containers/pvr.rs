//! PowerVR textures, versions 2 and 3.

use marionet_core::{Limits, Result};

use super::{Encoding, Surface, unknown_pixel_format};
use crate::FileFormat;
use crate::blocks::Compression;
use crate::orientation::{Orientation, mirrored};
use crate::read::fields::Fields;

const HEADER_BYTES: u64 = 52;

pub(super) fn version_2<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Surface<'a>> {
    const ROWS_RUN_UP: u32 = 0x1_0000;
    let file = Fields::little_endian(bytes);
    let encoding = match file.u8(16)? {
        0x10 => Encoding::RGBA4444,
        0x11 => Encoding::RGBA5551,
        0x12 => Encoding::RGBA8888,
        0x13 => Encoding::RGB565,
        0x15 => Encoding::RGB888,
        0x16 => Encoding::I8,
        0x17 => Encoding::AI88,
        0x0C | 0x18 => Compression::Pvrtc2.into(),
        0x0D | 0x19 => Compression::Pvrtc4.into(),
        0x1A => Encoding::BGRA8888,
        0x1B => Encoding::A8,
        0x36 => Compression::Etc1.into(),
        other => return Err(unknown_pixel_format(FileFormat::Pvr2, other.into())),
    };
    let mut surface = Surface::new(file.u32(8)?, file.u32(4)?, encoding, limits)?;
    surface.orientation = mirrored(false, file.u32(16)? & ROWS_RUN_UP != 0);
    // The engine goes by the data's length, not by the stated count, which only parts several surfaces.
    let stated = if file.u32(48)? > 1 { file.u32(12)?.saturating_add(1) } else { u32::MAX };
    let end = HEADER_BYTES + u64::from(file.u32(20)?);
    let mut at = HEADER_BYTES + surface.take_level(file, HEADER_BYTES)?;
    for _ in 1..surface.level_count(stated) {
        if at + surface.next_level_bytes() > end {
            break;
        }
        at += surface.take_level(file, at)?;
    }
    Ok(surface)
}

pub(super) fn version_3<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Surface<'a>> {
    const PREMULTIPLIED: u32 = 2;
    let file = Fields::little_endian(bytes);
    let code = file.number(8, 8)?;
    let encoding = encoding_3(code).ok_or_else(|| unknown_pixel_format(FileFormat::Pvr3, code))?;
    let mut surface = Surface::new(file.u32(28)?, file.u32(24)?, encoding, limits)?;
    surface.premultiplied = Some(file.u32(4)? & PREMULTIPLIED != 0);
    let copies = u64::from(file.u32(36)?.max(1)) * u64::from(file.u32(40)?.max(1));
    let levels = if file.u32(32)? > 1 { 1 } else { file.u32(44)? };
    surface.take_levels(file, HEADER_BYTES + u64::from(file.u32(48)?), levels, copies)?;
    let metadata = file.slice(HEADER_BYTES, file.u32(48)?.into())?;
    surface.orientation = orientation_3(Fields::little_endian(metadata)).unwrap_or(surface.orientation);
    Ok(surface)
}

/// Each entry of the metadata is its maker's tag, a key, a length and that many bytes.
fn orientation_3(metadata: Fields<'_>) -> Option<Orientation> {
    let mut at = 0;
    while metadata.slice(at, 8).ok()? != b"PVR\x03\x03\0\0\0" {
        at += 12 + u64::from(metadata.u32(at + 8).ok()?);
    }
    let reversed = metadata.slice(at + 12, 2).ok()?;
    Some(mirrored(reversed[0] != 0, reversed[1] != 0))
}

/// The code is a number, or four channel letters and their four widths.
fn encoding_3(code: u64) -> Option<Encoding> {
    Some(match &code.to_le_bytes() {
        b"rgba\x08\x08\x08\x08" => Encoding::RGBA8888,
        b"bgra\x08\x08\x08\x08" => Encoding::BGRA8888,
        b"rgba\x04\x04\x04\x04" => Encoding::RGBA4444,
        b"rgba\x05\x05\x05\x01" => Encoding::RGBA5551,
        b"rgb\0\x05\x06\x05\0" => Encoding::RGB565,
        b"rgb\0\x08\x08\x08\0" => Encoding::RGB888,
        b"l\0\0\0\x08\0\0\0" => Encoding::I8,
        b"la\0\0\x08\x08\0\0" => Encoding::AI88,
        b"a\0\0\0\x08\0\0\0" => Encoding::A8,
        _ => match code {
            0 | 1 => Compression::Pvrtc2.into(),
            2 | 3 => Compression::Pvrtc4.into(),
            6 => Compression::Etc1.into(),
            7 => Compression::Dxt1.into(),
            8 | 9 => Compression::Dxt3.into(),
            10 | 11 => Compression::Dxt5.into(),
            22 => Compression::Etc2Rgb.into(),
            23 => Compression::Etc2Rgba.into(),
            24 => Compression::Etc2RgbA1.into(),
            27..=40 => Encoding::astc(code as u32 - 27),
            _ => return None,
        },
    })
}
