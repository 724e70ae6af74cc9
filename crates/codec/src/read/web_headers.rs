//! The headers of the formats that browsers know. They are read in every build, also where the host decodes.

use std::ops::Range;

use glam::UVec2;
use marionet_core::{Error, Result};

use super::fields::Fields;
use super::refusals::unsupported;
use crate::{FileFormat, TextureHeader};

/// The bits of a WebP's width or height.
const WEBP_SIDE: u32 = 0x3FFF;

/// A chunk of a PNG or WebP, or a segment of a JPEG.
pub(crate) struct Chunk<'a> {
    /// Four letters, or a JPEG's marker.
    pub(crate) tag: &'a [u8],
    pub(crate) content: &'a [u8],
    /// Where it lies with its tag, length and padding. The file may end before the padding does.
    pub(super) whole: Range<usize>,
}

/// The chunks of a PNG, as far as they are whole.
pub(crate) fn png_chunks(bytes: &[u8]) -> impl Iterator<Item = Chunk<'_>> {
    let fields = Fields::big_endian(bytes);
    let mut at = 8;
    std::iter::from_fn(move || {
        let (start, length) = (at, u64::from(fields.u32(at).ok()?));
        let (tag, content) = fields.slice(at + 4, 4 + length).ok()?.split_at(4);
        at += 12 + length;
        Some(Chunk { tag, content, whole: start as usize..at as usize })
    })
}

/// The chunks of a WebP that start `at`, as far as they are whole.
pub(super) fn webp_chunks(bytes: &[u8], mut at: u64) -> impl Iterator<Item = Chunk<'_>> {
    let fields = Fields::little_endian(bytes);
    std::iter::from_fn(move || {
        let (start, length) = (at, u64::from(fields.u32(at + 4).ok()?));
        let (tag, content) = (fields.slice(at, 4).ok()?, fields.slice(at + 8, length).ok()?);
        at += 8 + length.next_multiple_of(2);
        Some(Chunk { tag, content, whole: start as usize..at as usize })
    })
}

pub(super) fn png(bytes: &[u8]) -> Result<TextureHeader> {
    let fields = Fields::big_endian(bytes);
    match fields.slice(12, 4)? {
        b"IHDR" => {}
        b"CgBI" => {
            return Err(Error::unsupported(
                "this is Apple's private form of PNG (CgBI), from a built iOS app",
            )
            .with_help("use the original, or restore it with `pngcrush -revert-iphone-optimizations`"));
        }
        _ => return Err(Error::malformed("the PNG does not start with its header")),
    }
    let size = UVec2::new(fields.u32(16)?, fields.u32(20)?);
    let color_type = fields.u8(25)?;
    let has_alpha = color_type & 4 != 0
        || png_chunks(bytes)
            .map(|chunk| chunk.tag)
            .take_while(|tag| tag != b"IDAT")
            .any(|tag| tag == b"tRNS");
    let header = if color_type & 2 == 0 { TextureHeader::grey } else { TextureHeader::true_color };
    Ok(header(FileFormat::Png, size, has_alpha))
}

/// The segments of a JPEG, up to its first scan.
pub(super) fn jpeg_segments(bytes: &[u8]) -> impl Iterator<Item = Chunk<'_>> {
    const START_OF_SCAN: u8 = 0xDA;
    let mut next = Some(2);
    std::iter::from_fn(move || {
        let from = next?;
        let is_marker = |pair: &[u8]| pair[0] == 0xFF && !matches!(pair[1], 0 | 1 | 0xD0..=0xD8 | 0xFF);
        let at = from + bytes.get(from..)?.windows(2).position(is_marker)?;
        let length = Fields::big_endian(bytes).u16(at as u64 + 2).ok()? as usize;
        let (marker, end) = (bytes[at + 1], at + 2 + length);
        next = (marker != START_OF_SCAN).then_some(end);
        Some(Chunk { tag: &bytes[at + 1..at + 2], content: bytes.get(at + 4..end)?, whole: at..end })
    })
}

pub(super) fn jpeg(bytes: &[u8]) -> Result<TextureHeader> {
    let start = jpeg_segments(bytes)
        .find(|segment| {
            matches!(segment.tag, [0xC0..=0xC3 | 0xC5..=0xC7 | 0xC9..=0xCB | 0xCD..=0xCF | 0xDE | 0xF7])
        })
        .ok_or_else(|| Error::malformed("the JPEG is cut short or damaged: it states no size"))?;
    let frame = Fields::big_endian(start.content);
    let (bits, size, channels) = (frame.u8(0)?, UVec2::new(frame.u16(3)?, frame.u16(1)?), frame.u8(5)?);
    let feature = match start.tag[0] {
        0xC9..=0xCF => "arithmetic coding",
        0xC3 | 0xF7 => "lossless coding",
        0xC5..=0xC7 | 0xDE => "hierarchical coding",
        _ if bits == 12 => "12-bit samples",
        _ if size.y == 0 => "its height stated after its pixels",
        _ if channels == 1 => return Ok(TextureHeader::grey(FileFormat::Jpeg, size, false)),
        _ => return Ok(TextureHeader::true_color(FileFormat::Jpeg, size, false)),
    };
    Err(unsupported(FileFormat::Jpeg, feature))
}

/// From the content of a `VP8 ` chunk.
pub(super) fn lossy_webp_size(frame: &[u8]) -> Result<UVec2> {
    let fields = Fields::little_endian(frame);
    Ok(UVec2::new(fields.u16(6)?, fields.u16(8)?) & WEBP_SIDE)
}

pub(super) fn webp(bytes: &[u8]) -> Result<TextureHeader> {
    let fields = Fields::little_endian(bytes);
    let (size, has_alpha) = match fields.slice(12, 4)? {
        b"VP8 " => (lossy_webp_size(fields.slice(20, 10)?)?, false),
        b"VP8L" => {
            let bits = fields.u32(21)?;
            ((UVec2::new(bits, bits >> 14) & WEBP_SIDE) + 1, bits >> 28 & 1 == 1)
        }
        b"VP8X" => (UVec2::new(fields.u24(24)?, fields.u24(27)?) + 1, fields.u8(20)? & 0x10 != 0),
        _ => return Err(Error::malformed("the WebP does not start with a picture")),
    };
    Ok(TextureHeader::true_color(FileFormat::WebP, size, has_alpha))
}

pub(super) fn gif(bytes: &[u8]) -> Result<TextureHeader> {
    let file = Fields::little_endian(bytes);
    Ok(TextureHeader::true_color(FileFormat::Gif, UVec2::new(file.u16(6)?, file.u16(8)?), true))
}

/// Also refuses one whose rows do not fit in the file.
pub(super) fn bmp(bytes: &[u8]) -> Result<TextureHeader> {
    const PLAIN: u32 = 0;
    const MASKED: u32 = 3;
    let file = Fields::little_endian(bytes);
    let header_bytes = file.u32(14)?;
    let (size, bits, method) = match header_bytes {
        ..40 => (UVec2::new(file.u16(18)?, file.u16(20)?), file.u16(24)?, PLAIN),
        _ => (
            UVec2::new(file.u32(18)?, file.u32(22)?.cast_signed().unsigned_abs()),
            file.u16(28)?,
            file.u32(30)?,
        ),
    };
    let row_bytes = (u64::from(size.x) * u64::from(bits)).div_ceil(32) * 4;
    let length = match method {
        PLAIN | MASKED => row_bytes.saturating_mul(size.y.into()),
        _ => file.u32(34)?.into(),
    };
    file.slice(file.u32(10)?.into(), length)?;
    let has_alpha = method == MASKED && header_bytes >= 56 && file.u32(66)? != 0;
    Ok(TextureHeader::true_color(FileFormat::Bmp, size, has_alpha))
}
