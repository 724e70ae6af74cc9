//! BMP and TGA, through the `image` crate.

use std::borrow::Cow;
use std::io::{Cursor, Read};

use glam::UVec2;
use image::ImageDecoder;
use image::codecs::bmp::BmpDecoder;
use image::codecs::tga::TgaDecoder;
use marionet_core::{Color, Error, Image, Result};

use super::{check_plausible, from_channels};
use crate::header::Storage;
use crate::read::allowance::Allowance;
use crate::read::fields::Fields;
use crate::read::masks::Masks;
use crate::read::refusals::{damaged, unsupported};
use crate::{FileFormat, TextureHeader};

const TGA_HEADER_BYTES: usize = 18;
const TGA_ALPHA_BITS: u8 = 0x0F;

pub(super) fn bmp(bytes: &[u8], allowance: &mut Allowance<'_>) -> Result<Image> {
    let bytes = with_true_counts(bytes, allowance)?;
    let decoder =
        BmpDecoder::new(Cursor::new(&*bytes)).map_err(|cause| from_image_crate(FileFormat::Bmp, cause))?;
    allowance.take_pixels(decoder.dimensions().into(), 4)?;
    read(FileFormat::Bmp, decoder)
}

/// Writers miscount a BMP's planes and colours, which the crate refuses. The layout tells both.
fn with_true_counts<'a>(bytes: &'a [u8], allowance: &mut Allowance<'_>) -> Result<Cow<'a, [u8]>> {
    let (file, mut bytes) = (Fields::little_endian(bytes), Cow::Borrowed(bytes));
    let header_bytes = file.u32(14)?;
    if header_bytes < 40 {
        return Ok(bytes);
    }
    let (bits, stated) = (file.u16(28)?, file.u32(46)?);
    let room = file.u32(10)?.saturating_sub(header_bytes.saturating_add(14)) / 4;
    let colors = if bits <= 8 && (stated != 0 || room < 1 << bits) { room.min(1 << bits) } else { stated };
    if file.u16(26)? != 1 || colors != stated {
        allowance.take_bytes(bytes.len() as u64)?;
        bytes.to_mut()[26..28].copy_from_slice(&[1, 0]);
        bytes.to_mut()[46..50].copy_from_slice(&colors.to_le_bytes());
    }
    Ok(bytes)
}

pub(super) fn tga_header(bytes: &[u8]) -> Result<TextureHeader> {
    let file = Fields::little_endian(bytes);
    let size = UVec2::new(file.u16(12)?, file.u16(14)?);
    let (has_palette, is_grey) = (file.u8(1)? == 1, file.u8(2)? & 7 == 3);
    Ok(match file.u8(if has_palette { 7 } else { 16 })? {
        bits if is_grey => TextureHeader::grey(FileFormat::Tga, size, bits == 16),
        15 | 16 => TextureHeader::new(FileFormat::Tga, size, "RGBA5551", Storage::Reduced),
        bits => TextureHeader::true_color(FileFormat::Tga, size, bits == 32),
    })
}

/// The file has been recognised, so it holds a whole header.
pub(super) fn tga(bytes: &[u8], allowance: &mut Allowance<'_>) -> Result<Image> {
    const MOST_PIXELS_PER_BYTE: u64 = 64;
    let header = tga_header(bytes)?;
    check_plausible(FileFormat::Tga, bytes, header.size, MOST_PIXELS_PER_BYTE)?;
    allowance.take_pixels(header.size, 6)?;
    let (fields, body) = bytes.split_at(TGA_HEADER_BYTES);
    let mut fields = fields.to_vec();
    let has_alpha_bit = header.storage == Storage::Reduced && fields[17] & TGA_ALPHA_BITS != 0;
    let (palette, body) = if has_alpha_bit { relabel_as_grey(&mut fields, body)? } else { (&[][..], body) };
    // Writers often miscount the alpha bits, which the crate refuses. The depth says all.
    let is_grey_with_alpha = fields[2] & 7 == 3 && fields[16] == 16;
    fields[17] = fields[17] & !TGA_ALPHA_BITS | if is_grey_with_alpha { 8 } else { 0 };
    let decoder =
        TgaDecoder::new(fields.chain(body)).map_err(|cause| from_image_crate(FileFormat::Tga, cause))?;
    let mut image = read(FileFormat::Tga, decoder)?;
    if has_alpha_bit {
        let reader = Masks::new(2, [0x7C00, 0x3E0, 0x1F, 0x8000]).reader();
        let mut colors = [Color::BLACK; 256];
        reader.read(palette, &mut colors[(Fields::little_endian(bytes).u16(3)? as usize).min(256)..]);
        for pixel in image.pixels_mut() {
            match palette {
                [] => reader.read(&[pixel.r, pixel.a], std::slice::from_mut(pixel)),
                _ => *pixel = colors[usize::from(pixel.r)],
            }
        }
    }
    Ok(image)
}

/// The crate drops the alpha bit of 16-bit colour, which Cocos2d-x obeys. As grey, the stored bytes come
/// through unchanged. Returns the palette and what follows it.
fn relabel_as_grey<'a>(fields: &mut [u8], body: &'a [u8]) -> Result<(&'a [u8], &'a [u8])> {
    let (name_bytes, entries) = (u64::from(fields[0]), Fields::little_endian(fields).u16(5)?);
    let palette =
        Fields::little_endian(body).slice(name_bytes, u64::from(u32::from(fields[1]) * entries * 2))?;
    (fields[0], fields[1], fields[2]) = (0, 0, fields[2] | 3);
    fields[16] = fields[16].next_multiple_of(8);
    Ok((palette, &body[name_bytes as usize + palette.len()..]))
}

fn read(format: FileFormat, decoder: impl ImageDecoder) -> Result<Image> {
    from_channels(decoder.dimensions().into(), decoder.color_type().channel_count().into(), |pixels| {
        decoder.read_image(pixels).map_err(|cause| from_image_crate(format, cause))
    })
}

fn from_image_crate(format: FileFormat, error: image::ImageError) -> Error {
    match error {
        image::ImageError::Unsupported(cause) => unsupported(format, format_args!("this layout ({cause})")),
        cause => damaged(format, cause),
    }
}
