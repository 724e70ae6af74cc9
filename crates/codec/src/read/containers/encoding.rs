//! The ways in which containers store texels.

use glam::UVec2;
use marionet_core::{BlockFormat, Image, Result};

use crate::blocks::{Compression, FOOTPRINTS};
use crate::header::Storage;
use crate::memory::blank_image;
use crate::read::masks::Masks;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Plain(&'static str, Masks),
    Compressed(Compression),
}

impl Encoding {
    pub(super) const RGBA8888: Self =
        Self::Plain("RGBA8888", Masks::new(4, [0xFF, 0xFF00, 0xFF_0000, 0xFF00_0000]));
    pub(super) const BGRA8888: Self = Self::Plain("BGRA8888", Masks::BGRA8888);
    pub(super) const RGB888: Self = Self::Plain("RGB888", Masks::new(3, [0xFF, 0xFF00, 0xFF_0000, 0]));
    pub(super) const RGBA4444: Self = Self::Plain("RGBA4444", Masks::new(2, [0xF000, 0xF00, 0xF0, 0xF]));
    pub(super) const RGBA5551: Self = Self::Plain("RGBA5551", Masks::new(2, [0xF800, 0x7C0, 0x3E, 1]));
    pub(super) const RGB565: Self = Self::Plain("RGB565", Masks::new(2, [0xF800, 0x7E0, 0x1F, 0]));
    pub(super) const I8: Self = Self::Plain("I8", Masks::I8);
    pub(super) const AI88: Self = Self::Plain("AI88", Masks::AI88);
    pub(super) const A8: Self = Self::Plain("A8", Masks::new(1, [0, 0, 0, 0xFF]));

    /// ASTC by its place in the list of block sizes that every container numbers alike.
    pub(super) fn astc(index: u32) -> Self {
        Compression::Astc(&FOOTPRINTS[index as usize]).into()
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Plain(name, _) => name,
            Self::Compressed(compression) => compression.name(),
        }
    }

    pub(super) fn storage(self) -> Storage {
        match self {
            Self::Compressed(_) => Storage::Blocks,
            Self::AI88 => Storage::GreyAlpha,
            Self::A8 | Self::Plain(_, Masks { bytes: 2, .. }) => Storage::Reduced,
            Self::Plain(_, masks) if masks.has_alpha() => Storage::ColorAlpha,
            Self::Plain(..) => Storage::Opaque,
        }
    }

    pub(super) fn block_format(self) -> Option<BlockFormat> {
        match self {
            Self::Plain(..) => None,
            Self::Compressed(compression) => compression.block_format(),
        }
    }

    /// Saturates, so that an absurd size is simply more than the file holds.
    pub(super) fn bytes_for(self, size: UVec2, row_alignment: u64) -> u64 {
        match self {
            Self::Plain(_, masks) => row_bytes(masks, size, row_alignment).saturating_mul(size.y.into()),
            Self::Compressed(compression) => compression.bytes_for(size),
        }
    }

    pub(super) fn decode(self, stored: &[u8], size: UVec2, row_alignment: u64) -> Result<Image> {
        let mut image = blank_image(size)?;
        match self {
            Self::RGBA8888 => image.pixels_mut().copy_from_slice(bytemuck::cast_slice(stored)),
            Self::Plain(_, masks) => {
                let reader = masks.reader();
                for (y, row) in (0..size.y).zip(stored.chunks(row_bytes(masks, size, row_alignment) as usize))
                {
                    reader.read(row, image.row_mut(y));
                }
            }
            Self::Compressed(compression) => compression.decode(stored, &mut image)?,
        }
        Ok(image)
    }
}

impl From<Compression> for Encoding {
    fn from(compression: Compression) -> Self {
        Self::Compressed(compression)
    }
}

fn row_bytes(masks: Masks, size: UVec2, alignment: u64) -> u64 {
    (u64::from(size.x) * masks.bytes as u64).next_multiple_of(alignment)
}
