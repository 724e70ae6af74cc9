//! TIFF as image editors write it: grey, palette or RGB, with alpha.
//!
//! `image` refuses palettes, grey with alpha, and grey of 2 or 4 bits. Its decoder, `tiff`, gives the samples
//! of them all once the file is relabelled as grey, so only their meaning is worked out here.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use glam::UVec2;
use marionet_core::{Color, Error, Image, Limits, Result};
use tiff::TiffError;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::check_plausible;
use crate::memory::{blank_image, zeroed};
use crate::orientation::Orientation;
use crate::pixel_format::widen;
use crate::read::allowance::Allowance;
use crate::read::fields::Fields;
use crate::read::refusals::{damaged, unsupported};
use crate::{FileFormat, TextureHeader};

enum Colors {
    WhiteIsZero,
    BlackIsZero,
    Rgb,
    /// All the reds, then the greens, then the blues.
    Palette(Vec<u16>),
}

pub(super) struct Tiff<'a> {
    pub(super) header: TextureHeader,
    decoder: Decoder<AsGrey<'a>>,
    colors: Colors,
    bits: usize,
    samples: usize,
    /// Which sample is alpha.
    alpha: Option<usize>,
}

impl<'a> Tiff<'a> {
    pub(super) fn read(bytes: &'a [u8], limits: &Limits) -> Result<Self> {
        let refuse = |feature: &str| Err(unsupported(FileFormat::Tiff, feature));
        let label = color_label(bytes)?;
        let bytes_left = limits.unpacked_bytes.saturating_add(bytes.len() as u64);
        let mut decoder =
            Decoder::new(AsGrey { file: Cursor::new(bytes), label, bytes_left }).map_err(refusal)?;
        let size = UVec2::from(decoder.dimensions().map_err(refusal)?);
        let mut values = |tag| decoder.find_tag_unsigned_vec::<u16>(tag).map(Option::unwrap_or_default);
        let (colors, color_samples) = match bytes[label as usize] {
            0 => (Colors::WhiteIsZero, 1),
            1 => (Colors::BlackIsZero, 1),
            2 => (Colors::Rgb, 3),
            3 => (Colors::Palette(values(Tag::ColorMap).map_err(refusal)?), 1),
            _ => return refuse("CMYK, YCbCr or Lab colour"),
        };
        let mut first = |tag| values(tag).ok().and_then(|values| values.first().copied()).map(usize::from);
        let [bits, samples, sample_format, planar, method, turn] = [
            Tag::BitsPerSample,
            Tag::SamplesPerPixel,
            Tag::SampleFormat,
            Tag::PlanarConfiguration,
            Tag::Compression,
            Tag::Orientation,
        ]
        .map(|tag| first(tag).unwrap_or(1));
        if sample_format != 1 {
            return refuse("signed or floating-point samples");
        } else if !matches!(bits, 1 | 2 | 4 | 8 | 16) || !(color_samples..=8).contains(&samples) {
            return refuse(&format!("{samples} samples of {bits} bits"));
        } else if samples > 1 && planar != 1 {
            return refuse("a plane for each channel");
        }
        match method {
            2..=4 => return refuse("fax compression"),
            6 | 7 => return refuse("JPEG compression"),
            _ => {}
        }
        let alpha = (samples > color_samples).then_some(color_samples);
        let mut header = TextureHeader::true_color(FileFormat::Tiff, size, alpha.is_some());
        header.premultiplied = alpha.map(|_| first(Tag::ExtraSamples) == Some(1));
        // Unlike a photo's, this tag describes the file's own layout, so it is always obeyed.
        header.orientation = Orientation::from_exif(turn.min(255) as u8).unwrap_or(header.orientation);
        Ok(Self { header, decoder, colors, bits, samples, alpha })
    }

    pub(super) fn decode(mut self, allowance: &mut Allowance<'_>) -> Result<Image> {
        const BEST_LZW_RATIO: u64 = 2731;
        let (size, pixel_bits) = (self.header.size, (self.bits * self.samples) as u64);
        let bytes = *self.decoder.inner().file.get_ref();
        check_plausible(FileFormat::Tiff, bytes, size, BEST_LZW_RATIO * 8 / pixel_bits)?;
        // A tile is unpacked whole, however far it reaches past the picture.
        let widest = size.x.max(self.decoder.chunk_dimensions().0);
        allowance.take_pixels(size.with_x(widest), 4 + pixel_bits.div_ceil(8))?;
        let row_bytes = (u64::from(size.x) * pixel_bits).div_ceil(8);
        let mut stored = zeroed(row_bytes * u64::from(size.y))?;
        let mut decoder = self.decoder.with_limits(tiff::decoder::Limits::unlimited());
        decoder.read_image_bytes(&mut stored).map_err(refusal)?;
        self.decoder = decoder;
        let mut image = blank_image(size)?;
        for (y, row) in (0..).zip(stored.chunks(row_bytes as usize)) {
            image.row_mut(y).iter_mut().enumerate().for_each(|(x, pixel)| *pixel = self.color(row, x));
        }
        Ok(image)
    }

    fn color(&self, row: &[u8], x: usize) -> Color {
        let sample = |index: usize| match (x * self.samples + index, self.bits) {
            (at, 16) => u32::from(u16::from_ne_bytes([row[2 * at], row[2 * at + 1]])),
            (at, bits) => u32::from(row[at * bits / 8] << (at * bits % 8) >> (8 - bits)),
        };
        let byte = |index: usize| widen(sample(index), self.bits as u32);
        let color = match &self.colors {
            Colors::WhiteIsZero => [!byte(0); 3],
            Colors::BlackIsZero => [byte(0); 3],
            Colors::Rgb => [0, 1, 2].map(byte),
            Colors::Palette(palette) => [0, 1, 2].map(|channel: usize| {
                palette.get((channel << self.bits) + sample(0) as usize).map_or(0, |wide| (wide >> 8) as u8)
            }),
        };
        Color { a: self.alpha.map_or(255, byte), ..color.into() }
    }
}

fn refusal(error: TiffError) -> Error {
    match error {
        TiffError::UnsupportedError(cause) => {
            unsupported(FileFormat::Tiff, format_args!("this layout ({cause})"))
        }
        cause => damaged(FileFormat::Tiff, cause),
    }
}

/// Where the byte lies that says what the samples mean.
fn color_label(bytes: &[u8]) -> Result<u64> {
    const LONG: u32 = 4;
    let is_big_endian = bytes.starts_with(b"MM");
    let file = if is_big_endian { Fields::big_endian(bytes) } else { Fields::little_endian(bytes) };
    let (directory, mut label) = (u64::from(file.u32(4)?), None);
    for entry in (0..u64::from(file.u16(directory)?)).map(|index| directory + 2 + index * 12) {
        let (tag, kind, count) = (file.u16(entry)?, file.u16(entry + 2)?, file.u32(entry + 4)?);
        file.slice(entry, 12)?;
        if tag == u32::from(Tag::PhotometricInterpretation.to_u16()) && count == 1 {
            label = Some(
                entry
                    + if !is_big_endian {
                        8
                    } else if kind == LONG {
                        11
                    } else {
                        9
                    },
            );
        } else if matches!(tag, 256..=259 | 262 | 273 | 274 | 277..=279 | 284 | 317 | 320..=325 | 338 | 339 | 347 | 530)
        {
            // The crate reads these tags, and makes room for their values first.
            file.slice(0, count.into())?;
        }
    }
    label.ok_or_else(|| damaged(FileFormat::Tiff, "it does not say what its samples mean"))
}

/// The file, relabelled as grey.
struct AsGrey<'a> {
    file: Cursor<&'a [u8]>,
    label: u64,
    /// Strips may share their bytes, so reading is bounded as a whole.
    bytes_left: u64,
}

impl Read for AsGrey<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const BLACK_IS_ZERO: u8 = 1;
        // Short reads keep what the crate reads ahead of each strip from counting for much.
        let (start, most) = (self.file.position(), buffer.len().min(256));
        let length = self.file.read(&mut buffer[..most])?;
        if (start..start + length as u64).contains(&self.label) {
            buffer[(self.label - start) as usize] = BLACK_IS_ZERO;
        }
        let left = self.bytes_left.checked_sub(length as u64);
        self.bytes_left = left.ok_or_else(|| io::Error::other("its strips overlap"))?;
        Ok(length)
    }
}

impl Seek for AsGrey<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
