//! Uncompressed Windows bitmaps.

use glam::UVec2;
use marionet_core::{Color, Error, Image, Result};

use super::{Orientation, packed_sample};
use crate::memory::blank_image;
use crate::read::fields::Fields;
use crate::read::masks::Masks;
use crate::{FileFormat, TextureHeader};

pub(super) struct Bitmap<'a> {
    size: UVec2,
    bottom_up: bool,
    bits: usize,
    /// Of the pixels, or of the palette's entries.
    masks: Masks,
    palette: &'a [u8],
    rows: &'a [u8],
}

impl<'a> Bitmap<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> Result<Self> {
        const PLAIN: u32 = 0;
        const MASKED: u32 = 3;
        let file = Fields::little_endian(bytes);
        let (header_bytes, bits, method) = (file.u32(14)?, file.u16(28)?, file.u32(30)?);
        let [red, green, blue, _] = Masks::BGRA8888.channels;
        let masks = match (method, bits) {
            _ if header_bytes < 40 => return Err(Error::unsupported("OS/2 bitmaps are not supported")),
            (PLAIN, 1 | 2 | 4 | 8 | 32) => Masks::new(4, [red, green, blue, 0]),
            (PLAIN, 16) => Masks::new(2, [0x7C00, 0x3E0, 0x1F, 0]),
            (PLAIN, 24) => Masks::new(3, [red, green, blue, 0]),
            (MASKED, 16 | 32) => {
                let alpha = if header_bytes >= 56 { file.u32(66)? } else { 0 };
                Masks::new(bits as usize / 8, [file.u32(54)?, file.u32(58)?, file.u32(62)?, alpha])
            }
            _ => {
                let cause = format!("a BMP of {bits} bits with compression method {method} is not supported");
                return Err(Error::unsupported(cause).with_help("save it as PNG"));
            }
        };
        let height = file.u32(22)?.cast_signed();
        let size = UVec2::new(file.u32(18)?, height.unsigned_abs());
        let row_bytes = (u64::from(size.x) * u64::from(bits)).div_ceil(32) * 4;
        let (palette_start, rows_start) = (14 + u64::from(header_bytes), u64::from(file.u32(10)?));
        Ok(Self {
            size,
            bottom_up: height > 0,
            bits: bits as usize,
            masks,
            palette: file.slice(palette_start, rows_start.saturating_sub(palette_start))?,
            rows: file.slice(rows_start, row_bytes.saturating_mul(size.y.into()))?,
        })
    }

    pub(super) fn header(&self) -> TextureHeader {
        TextureHeader::true_color(FileFormat::Bmp, self.size, self.masks.has_alpha())
    }

    pub(super) fn decode(&self) -> Result<Image> {
        let reader = self.masks.reader();
        let mut palette = [Color::BLACK; 256];
        reader.read(self.palette, &mut palette);
        let mut image = blank_image(self.size)?;
        for (y, stored) in (0..).zip(self.rows.chunks(self.rows.len() / self.size.y as usize)) {
            if self.bits > 8 {
                reader.read(stored, image.row_mut(y));
                continue;
            }
            for (x, pixel) in image.row_mut(y).iter_mut().enumerate() {
                *pixel = palette[usize::from(packed_sample(stored, x, self.bits))];
            }
        }
        Ok(Orientation::mirrored(false, self.bottom_up).apply(image))
    }
}
