//! TIFF as image editors write it: grey, palette or RGB, with alpha, in strips or tiles.

use std::borrow::Cow;

use glam::UVec2;
use marionet_core::{Color, Error, Image, Limits, Result};
use miniz_oxide::DataFormat;

use super::tags::{Tags, Values};
use super::{check_plausible, packed_sample};
use crate::memory::{blank_image, zeroed};
use crate::pixel_format::widen;
use crate::read::fields::Fields;
use crate::read::inflate::inflate_within;
use crate::{FileFormat, TextureHeader};

mod tag {
    pub(super) const WIDTH: u32 = 256;
    pub(super) const HEIGHT: u32 = 257;
    pub(super) const BITS_PER_SAMPLE: u32 = 258;
    pub(super) const COMPRESSION: u32 = 259;
    pub(super) const PHOTOMETRIC: u32 = 262;
    pub(super) const STRIP_OFFSETS: u32 = 273;
    pub(super) const SAMPLES_PER_PIXEL: u32 = 277;
    pub(super) const ROWS_PER_STRIP: u32 = 278;
    pub(super) const STRIP_LENGTHS: u32 = 279;
    pub(super) const PLANAR: u32 = 284;
    pub(super) const PREDICTOR: u32 = 317;
    pub(super) const PALETTE: u32 = 320;
    pub(super) const TILE_WIDTH: u32 = 322;
    pub(super) const TILE_HEIGHT: u32 = 323;
    pub(super) const TILE_OFFSETS: u32 = 324;
    pub(super) const TILE_LENGTHS: u32 = 325;
    pub(super) const EXTRA_SAMPLES: u32 = 338;
    pub(super) const SAMPLE_FORMAT: u32 = 339;
}

#[derive(Clone, Copy)]
enum Colors<'a> {
    WhiteIsZero,
    BlackIsZero,
    Rgb,
    /// All the reds, then the greens, then the blues.
    Palette(Values<'a>),
}

pub(super) struct Tiff<'a> {
    bytes: &'a [u8],
    tags: Tags<'a>,
    size: UVec2,
    colors: Colors<'a>,
    bits: usize,
    samples: usize,
    /// Which sample is alpha.
    alpha: Option<usize>,
    premultiplied: bool,
}

fn unsupported(what: &str) -> Error {
    Error::unsupported(format!("a TIFF with {what} is not supported")).with_help("save it as PNG")
}

impl<'a> Tiff<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> Result<Self> {
        let tags = Tags::read(bytes)?;
        let (colors, color_samples) = match tags.first_or(tag::PHOTOMETRIC, 1)? {
            0 => (Colors::WhiteIsZero, 1),
            1 => (Colors::BlackIsZero, 1),
            2 => (Colors::Rgb, 3),
            3 => (Colors::Palette(tags.values(tag::PALETTE)?), 1),
            _ => return Err(unsupported("CMYK, YCbCr or Lab colour")),
        };
        let bits = tags.first_or(tag::BITS_PER_SAMPLE, 1)? as usize;
        let samples = tags.first_or(tag::SAMPLES_PER_PIXEL, 1)? as usize;
        let whole_numbers = tags.first_or(tag::SAMPLE_FORMAT, 1)? == 1;
        if !whole_numbers || !matches!(bits, 1 | 2 | 4 | 8 | 16) || !(color_samples..=8).contains(&samples) {
            return Err(unsupported(&format!("{samples} samples of this {bits}-bit kind")));
        }
        if samples > 1 && tags.first_or(tag::PLANAR, 1)? != 1 {
            return Err(unsupported("a plane for each channel"));
        }
        let size = UVec2::new(tags.first_or(tag::WIDTH, 0)?, tags.first_or(tag::HEIGHT, 0)?);
        let alpha = (samples > color_samples).then_some(color_samples);
        let premultiplied = tags.first_or(tag::EXTRA_SAMPLES, 0)? == 1;
        Ok(Self { bytes, tags, size, colors, bits, samples, alpha, premultiplied })
    }

    pub(super) fn header(&self) -> TextureHeader {
        let header = TextureHeader::true_color(FileFormat::Tiff, self.size, self.alpha.is_some());
        TextureHeader { premultiplied: self.alpha.map(|_| self.premultiplied), ..header }
    }

    pub(super) fn decode(&self, limits: &Limits) -> Result<Image> {
        const BEST_LZW_RATIO: u64 = 2731;
        let pixel_bits = (self.bits * self.samples) as u64;
        check_plausible(FileFormat::Tiff, self.bytes, self.size.into(), BEST_LZW_RATIO * 8 / pixel_bits)?;
        let (piece, offsets, lengths) = self.pieces()?;
        limits.check_texture(piece.x, piece.y)?;
        let row_bytes = (u64::from(piece.x) * pixel_bits).div_ceil(8);
        let (method, predicted) =
            (self.tags.first_or(tag::COMPRESSION, 1)?, self.tags.first_or(tag::PREDICTOR, 1)? == 2);
        let mut image = blank_image(self.size)?;
        // Pieces may share their bytes, so the work is bounded as a whole.
        let mut budget = limits.clone();
        let across = u64::from(self.size.x.div_ceil(piece.x));
        for index in 0..across * u64::from(self.size.y.div_ceil(piece.y)) {
            let corner = UVec2::new((index % across) as u32, (index / across) as u32) * piece;
            let (Some(offset), Some(length)) = (offsets.get(index), lengths.get(index)) else {
                return Err(Error::malformed("the TIFF does not say where all its pixels are"));
            };
            let rows = piece.y.min(self.size.y - corner.y);
            let needed = row_bytes * u64::from(rows);
            budget.check_bytes(needed.max(length.into()))?;
            let stored =
                decompress(method, self.tags.file.slice(offset.into(), length.into())?, needed, &budget)?;
            budget.unpacked_bytes =
                budget.unpacked_bytes.saturating_sub((stored.len() as u64).max(length.into()));
            let stored = Fields::little_endian(&stored).slice(0, needed).map_err(|_| damaged())?;
            for (y, row) in (corner.y..).zip(stored.chunks(row_bytes as usize)) {
                let pixels = image.row_mut(y)[corner.x as usize..].iter_mut().take(piece.x as usize);
                self.read_row(row, predicted, pixels);
            }
        }
        Ok(image)
    }

    /// The size of a strip or tile, and where each one starts and how long it is.
    fn pieces(&self) -> Result<(UVec2, Values<'a>, Values<'a>)> {
        let tags = self.tags;
        let tile = UVec2::new(tags.first_or(tag::TILE_WIDTH, 0)?, tags.first_or(tag::TILE_HEIGHT, 0)?);
        if tile.min_element() > 0 {
            return Ok((tile, tags.values(tag::TILE_OFFSETS)?, tags.values(tag::TILE_LENGTHS)?));
        }
        let strip = self.size.with_y(tags.first_or(tag::ROWS_PER_STRIP, u32::MAX)?.clamp(1, self.size.y));
        Ok((strip, tags.values(tag::STRIP_OFFSETS)?, tags.values(tag::STRIP_LENGTHS)?))
    }

    /// With `predicted`, each sample is stored as its difference from the pixel before.
    fn read_row<'p>(&self, row: &[u8], predicted: bool, pixels: impl Iterator<Item = &'p mut Color>) {
        let from_bytes = if self.bytes.starts_with(b"MM") { u16::from_be_bytes } else { u16::from_le_bytes };
        let mut samples = [0_u32; 8];
        for (x, pixel) in pixels.enumerate() {
            for (index, sample) in (x * self.samples..).zip(&mut samples[..self.samples]) {
                let stored: u32 = match self.bits {
                    16 => from_bytes([row[2 * index], row[2 * index + 1]]).into(),
                    bits => packed_sample(row, index, bits).into(),
                };
                *sample = (stored + if predicted { *sample } else { 0 }) & ((1 << self.bits) - 1);
            }
            let byte = |index: usize| widen(samples[index], self.bits as u32);
            let color = match self.colors {
                Colors::WhiteIsZero => [!byte(0); 3],
                Colors::BlackIsZero => [byte(0); 3],
                Colors::Rgb => [0, 1, 2].map(byte),
                Colors::Palette(palette) => [0, 1, 2].map(|channel: u64| {
                    (palette.get((channel << self.bits) + u64::from(samples[0])).unwrap_or(0) >> 8) as u8
                }),
            };
            *pixel = Color { a: self.alpha.map_or(255, byte), ..color.into() };
        }
    }
}

fn damaged() -> Error {
    Error::malformed("the TIFF's pixels are damaged or cut short")
}

fn decompress<'a>(method: u32, stored: &'a [u8], needed: u64, limits: &Limits) -> Result<Cow<'a, [u8]>> {
    Ok(match method {
        1 => stored.into(),
        5 => lzw(stored, needed)?.into(),
        8 | 32946 => inflate_within(stored, DataFormat::Zlib, limits)?.0.into(),
        32773 => pack_bits(stored, needed).ok_or_else(damaged)?.into(),
        _ => return Err(unsupported(&format!("compression method {method}"))),
    })
}

fn lzw(mut stored: &[u8], needed: u64) -> Result<Vec<u8>> {
    let mut output = zeroed(needed)?;
    let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
    let mut filled = 0;
    while filled < output.len() {
        let step = decoder.decode_bytes(stored, &mut output[filled..]);
        (stored, filled) = (&stored[step.consumed_in..], filled + step.consumed_out);
        if filled < output.len() && !matches!(step.status, Ok(weezl::LzwStatus::Ok)) {
            return Err(damaged());
        }
    }
    Ok(output)
}

fn pack_bits(mut stored: &[u8], needed: u64) -> Option<Vec<u8>> {
    let mut output = Vec::new();
    while (output.len() as u64) < needed {
        match usize::from(*stored.split_off_first()?) {
            count @ ..128 => output.extend_from_slice(stored.split_off(..count + 1)?),
            128 => {}
            count => output.extend(std::iter::repeat_n(*stored.split_off_first()?, 257 - count)),
        }
    }
    Some(output)
}
