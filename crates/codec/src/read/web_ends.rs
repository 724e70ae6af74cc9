//! Whether a file holds all of its first picture. Some decoders draw what there is and say nothing.

use marionet_core::{Error, Result};

use super::fields::Fields;
use super::web_headers::{jpeg_segments, png_chunks};
use crate::FileFormat;

pub(super) fn check_whole(format: FileFormat, bytes: &[u8]) -> Result<()> {
    let file = Fields::little_endian(bytes);
    match format {
        FileFormat::Png => png(bytes),
        FileFormat::Jpeg => jpeg(bytes),
        FileFormat::WebP => file.slice(8, u64::from(file.u32(4)?) & !1).map(drop),
        FileFormat::Gif => gif(file),
        _ => Ok(()),
    }
}

fn png(bytes: &[u8]) -> Result<()> {
    let last = png_chunks(bytes).filter(|chunk| chunk.tag == b"IDAT").last();
    let next_tag = last.map(|chunk| bytes.get(chunk.whole.end + 4..chunk.whole.end + 8));
    match next_tag {
        None | Some(Some(b"IDAT")) => {
            Err(Error::malformed("the PNG is damaged or cut short: its pixels do not end"))
        }
        Some(_) => Ok(()),
    }
}

fn jpeg(bytes: &[u8]) -> Result<()> {
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    let scan = jpeg_segments(bytes).last().map_or(0, |segment| segment.whole.start);
    if !bytes[scan..].windows(2).rev().any(|pair| pair == END_OF_IMAGE) {
        return Err(Error::malformed("the JPEG is cut short: it has no end marker"));
    }
    Ok(())
}

fn gif(file: Fields<'_>) -> Result<()> {
    const EXTENSION: u32 = 0x21;
    let palette_bytes = |flags: u32| if flags & 0x80 == 0 { 0 } else { 6_u64 << (flags & 7) };
    let skip_blocks = |mut at: u64| -> Result<u64> {
        while let length @ 1.. = file.u8(at)? {
            at += 1 + u64::from(length);
        }
        Ok(at + 1)
    };
    let mut at = 13 + palette_bytes(file.u8(10)?);
    while file.u8(at)? == EXTENSION {
        at = skip_blocks(at + 2)?;
    }
    skip_blocks(at + 11 + palette_bytes(file.u8(at + 9)?)).map(drop)
}
