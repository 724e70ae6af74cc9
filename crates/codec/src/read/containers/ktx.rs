//! Khronos textures, versions 1 and 2. Of an array or a cube, the first picture is read.

use marionet_core::{Error, Limits, Result};

use super::{Encoding, Surface, unknown_pixel_format};
use crate::FileFormat;
use crate::blocks::Compression;
use crate::orientation::{Orientation, mirrored};
use crate::read::fields::Fields;

pub(super) fn version_1<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Surface<'a>> {
    const HEADER_BYTES: u64 = 64;
    let swapped = Fields::little_endian(bytes).u32(12)? != 0x0403_0201;
    let file = if swapped { Fields::big_endian(bytes) } else { Fields::little_endian(bytes) };
    if swapped && (file.u32(12)? != 0x0403_0201 || file.u32(20)? > 1) {
        return Err(Error::unsupported("the KTX is not in a byte order that can be read"));
    }
    let (data_type, format, internal_format) = (file.u32(16)?, file.u32(24)?, file.u32(28)?);
    let encoding = gl_plain(format, data_type)
        .or_else(|| gl_compressed(internal_format))
        .ok_or_else(|| unknown_pixel_format(FileFormat::Ktx, internal_format.into()))?;
    let mut surface = Surface::new(file.u32(36)?, file.u32(40)?.max(1), encoding, limits)?;
    surface.row_alignment = 4;
    // A lone cube states the length of one face; anything else states that of the whole level.
    let copies = if file.u32(48)? == 0 && file.u32(52)? == 6 { 6 } else { 1 };
    let mut at = HEADER_BYTES + u64::from(file.u32(60)?);
    surface.orientation = orientation(file, HEADER_BYTES, at).unwrap_or(surface.orientation);
    for _ in 0..surface.level_count(file.u32(56)?) {
        let length = u64::from(file.u32(at)?).max(surface.take_level(file, at + 4)?);
        at += 4 + length.next_multiple_of(4) * copies;
    }
    Ok(surface)
}

/// From the keys and values between `at` and `end`. Version 1 writes `S=r,T=u`, and version 2 `ru`.
fn orientation(file: Fields<'_>, mut at: u64, end: u64) -> Option<Orientation> {
    const KEY: &[u8] = b"KTXorientation\0";
    while at < end {
        let entry = file.slice(at + 4, file.u32(at).ok()?.into()).ok()?;
        // Some writers spell it `KTXOrientation`.
        if let Some((key, directions)) = entry.split_at_checked(KEY.len())
            && key.eq_ignore_ascii_case(KEY)
        {
            return Some(mirrored(directions.contains(&b'l'), directions.contains(&b'u')));
        }
        at += 4 + (entry.len() as u64).next_multiple_of(4);
    }
    None
}

/// By OpenGL's numbers for a format and a data type.
fn gl_plain(format: u32, data_type: u32) -> Option<Encoding> {
    const BYTES: u32 = 0x1401;
    Some(match (format, data_type) {
        (0x1908, BYTES) => Encoding::RGBA8888,
        (0x80E1, BYTES) => Encoding::BGRA8888,
        (0x1907, BYTES) => Encoding::RGB888,
        (0x1906, BYTES) => Encoding::A8,
        (0x1909, BYTES) => Encoding::I8,
        (0x190A, BYTES) => Encoding::AI88,
        (0x1908, 0x8033) => Encoding::RGBA4444,
        (0x1908, 0x8034) => Encoding::RGBA5551,
        (0x1907, 0x8363) => Encoding::RGB565,
        _ => return None,
    })
}

/// By OpenGL's number for an internal format. sRGB twins hold the same bytes.
fn gl_compressed(internal_format: u32) -> Option<Encoding> {
    Some(Encoding::from(match internal_format {
        0x8D64 => Compression::Etc1,
        0x9274 | 0x9275 => Compression::Etc2Rgb,
        0x9276 | 0x9277 => Compression::Etc2RgbA1,
        0x9278 | 0x9279 => Compression::Etc2Rgba,
        0x8C00 | 0x8C02 => Compression::Pvrtc4,
        0x8C01 | 0x8C03 => Compression::Pvrtc2,
        0x83F0 | 0x8C4C => Compression::Dxt1Opaque,
        0x83F1 | 0x8C4D => Compression::Dxt1,
        0x83F2 | 0x8C4E => Compression::Dxt3,
        0x83F3 | 0x8C4F => Compression::Dxt5,
        0x8C92 => Compression::Atc,
        0x8C93 => Compression::AtcExplicitAlpha,
        0x87EE => Compression::AtcInterpolatedAlpha,
        0x93B0..=0x93BD | 0x93D0..=0x93DD => return Some(Encoding::astc(internal_format & 0xF)),
        _ => return None,
    }))
}

pub(super) fn version_2<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Surface<'a>> {
    const LEVEL_INDEX: u64 = 80;
    const LEVEL_ENTRY_BYTES: u64 = 24;
    const FLAGS_IN_DESCRIPTOR: u64 = 15;
    let file = Fields::little_endian(bytes);
    let format = file.u32(12)?;
    if format == 0 || file.u32(44)? != 0 {
        return Err(Error::unsupported("KTX 2 with Basis Universal or supercompression is not supported")
            .with_help("`ktx transcode` and `ktx extract` turn it into a plain texture"));
    }
    let encoding = vulkan(format).ok_or_else(|| unknown_pixel_format(FileFormat::Ktx2, format.into()))?;
    let mut surface = Surface::new(file.u32(20)?, file.u32(24)?.max(1), encoding, limits)?;
    if u64::from(file.u32(52)?) > FLAGS_IN_DESCRIPTOR {
        surface.premultiplied = Some(file.u8(u64::from(file.u32(48)?) + FLAGS_IN_DESCRIPTOR)? & 1 == 1);
    }
    let (start, length) = (u64::from(file.u32(56)?), u64::from(file.u32(60)?));
    surface.orientation = orientation(file, start, start + length).unwrap_or(surface.orientation);
    for level in 0..surface.level_count(file.u32(40)?) {
        surface.take_level(file, file.number(LEVEL_INDEX + u64::from(level) * LEVEL_ENTRY_BYTES, 8)?)?;
    }
    Ok(surface)
}

/// By Vulkan's number for a format.
fn vulkan(format: u32) -> Option<Encoding> {
    Some(match format {
        2 => Encoding::RGBA4444,
        4 => Encoding::RGB565,
        6 => Encoding::RGBA5551,
        23 | 29 => Encoding::RGB888,
        37 | 43 => Encoding::RGBA8888,
        44 | 50 => Encoding::BGRA8888,
        131 | 132 => Compression::Dxt1Opaque.into(),
        133 | 134 => Compression::Dxt1.into(),
        135 | 136 => Compression::Dxt3.into(),
        137 | 138 => Compression::Dxt5.into(),
        147 | 148 => Compression::Etc2Rgb.into(),
        149 | 150 => Compression::Etc2RgbA1.into(),
        151 | 152 => Compression::Etc2Rgba.into(),
        157..=184 => Encoding::astc((format - 157) / 2),
        1_000_054_000 | 1_000_054_004 => Compression::Pvrtc2.into(),
        1_000_054_001 | 1_000_054_005 => Compression::Pvrtc4.into(),
        _ => return None,
    })
}
