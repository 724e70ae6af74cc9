//! The headers of PNG, JPEG and WebP. They are read in every build, also where a browser does the decoding.

use glam::UVec2;
use marionet_core::{Error, Result};

use super::fields::Fields;
use crate::{FileFormat, TextureHeader};

/// The tag and content of each chunk of a PNG, as far as they are whole.
pub(crate) fn png_chunks(bytes: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let fields = Fields::big_endian(bytes);
    let mut at = 8;
    std::iter::from_fn(move || {
        let length = u64::from(fields.u32(at).ok()?);
        let chunk = fields.slice(at + 4, 4 + length).ok()?.split_at(4);
        at += 12 + length;
        Some(chunk)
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
        || png_chunks(bytes).take_while(|(tag, _)| tag != b"IDAT").any(|(tag, _)| tag == b"tRNS");
    let header = if color_type & 2 == 0 { TextureHeader::grey } else { TextureHeader::true_color };
    Ok(header(FileFormat::Png, size, has_alpha))
}

/// The marker and content of each segment of a JPEG, up to its first scan, and where that content starts.
pub(super) fn jpeg_segments(bytes: &[u8]) -> impl Iterator<Item = (u8, &[u8], usize)> {
    const START_OF_SCAN: u8 = 0xDA;
    let mut next = Some(2);
    std::iter::from_fn(move || {
        let from = next?;
        let is_marker = |pair: &[u8]| pair[0] == 0xFF && !matches!(pair[1], 0 | 1 | 0xD0..=0xD8 | 0xFF);
        let at = from + bytes.get(from..)?.windows(2).position(is_marker)?;
        let length = Fields::big_endian(bytes).u16(at as u64 + 2).ok()? as usize;
        let (marker, end) = (bytes[at + 1], at + 2 + length);
        next = (marker != START_OF_SCAN).then_some(end);
        Some((marker, bytes.get(at + 4..end)?, at + 4))
    })
}

pub(super) fn jpeg(bytes: &[u8]) -> Result<TextureHeader> {
    let (_, frame, _) = jpeg_segments(bytes)
        .find(|(marker, ..)| matches!(marker, 0xC0..=0xC3 | 0xC5..=0xC7 | 0xC9..=0xCB | 0xCD..=0xCF))
        .ok_or_else(|| Error::malformed("the JPEG is cut short or damaged: it states no size"))?;
    let frame = Fields::big_endian(frame);
    let header = if frame.u8(5)? == 1 { TextureHeader::grey } else { TextureHeader::true_color };
    Ok(header(FileFormat::Jpeg, UVec2::new(frame.u16(3)?, frame.u16(1)?), false))
}

pub(super) fn webp(bytes: &[u8]) -> Result<TextureHeader> {
    const SIDE: u32 = 0x3FFF;
    let fields = Fields::little_endian(bytes);
    let (size, has_alpha) = match fields.slice(12, 4)? {
        b"VP8 " => (UVec2::new(fields.u16(26)?, fields.u16(28)?) & SIDE, false),
        b"VP8L" => {
            let bits = fields.u32(21)?;
            ((UVec2::new(bits, bits >> 14) & SIDE) + 1, bits >> 28 & 1 == 1)
        }
        b"VP8X" => (UVec2::new(fields.u24(24)?, fields.u24(27)?) + 1, fields.u8(20)? & 0x10 != 0),
        _ => return Err(Error::malformed("the WebP does not start with a picture")),
    };
    Ok(TextureHeader::true_color(FileFormat::WebP, size, has_alpha))
}
