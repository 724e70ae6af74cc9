//! Decoders for the block compressions of GPUs.
//!
//! They are written here because the crates that exist index out of bounds on some bit patterns, and a
//! browser cannot survive a panic. Every bit pattern decodes to something.

mod astc;
mod dxt;
pub(crate) mod etc;
mod pvrtc;

use glam::UVec2;
use marionet_core::{BlockFormat, Color, Image, Result};

pub(crate) use self::astc::{FOOTPRINTS, Footprint};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compression {
    Etc1,
    Etc2Rgb,
    Etc2RgbA1,
    Etc2Rgba,
    Astc(&'static Footprint),
    Pvrtc2,
    Pvrtc4,
    Dxt1,
    /// DXT1 whose clear texels are black instead.
    Dxt1Opaque,
    Dxt3,
    Dxt5,
    Atc,
    AtcExplicitAlpha,
    AtcInterpolatedAlpha,
}

impl Compression {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Etc1 => "ETC1",
            Self::Etc2Rgb => "ETC2 RGB",
            Self::Etc2RgbA1 => "ETC2 RGB A1",
            Self::Etc2Rgba => "ETC2 RGBA",
            Self::Astc(footprint) => footprint.name,
            Self::Pvrtc2 => "PVRTC 2bpp",
            Self::Pvrtc4 => "PVRTC 4bpp",
            Self::Dxt1 | Self::Dxt1Opaque => "DXT1",
            Self::Dxt3 => "DXT3",
            Self::Dxt5 => "DXT5",
            Self::Atc => "ATC RGB",
            Self::AtcExplicitAlpha | Self::AtcInterpolatedAlpha => "ATC RGBA",
        }
    }

    /// The form in which a GPU can take the blocks.
    pub(crate) fn block_format(self) -> Option<BlockFormat> {
        Some(match self {
            Self::Etc1 => BlockFormat::Etc1,
            Self::Etc2Rgb => BlockFormat::Etc2Rgb,
            Self::Etc2RgbA1 => BlockFormat::Etc2RgbA1,
            Self::Etc2Rgba => BlockFormat::Etc2Rgba,
            Self::Astc(Footprint { size, .. }) => {
                BlockFormat::Astc { width: size.x as u8, height: size.y as u8 }
            }
            Self::Pvrtc2 => BlockFormat::Pvrtc2,
            Self::Pvrtc4 => BlockFormat::Pvrtc4,
            Self::Dxt1 => BlockFormat::Bc1,
            Self::Dxt3 => BlockFormat::Bc2,
            Self::Dxt5 => BlockFormat::Bc3,
            Self::Dxt1Opaque | Self::Atc | Self::AtcExplicitAlpha | Self::AtcInterpolatedAlpha => {
                return None;
            }
        })
    }

    fn block_size(self) -> UVec2 {
        match self {
            Self::Astc(footprint) => footprint.size,
            Self::Pvrtc2 => UVec2::new(8, 4),
            _ => UVec2::splat(4),
        }
    }

    fn block_bytes(self) -> usize {
        match self {
            Self::Etc1 | Self::Etc2Rgb | Self::Etc2RgbA1 | Self::Pvrtc2 | Self::Pvrtc4 => 8,
            Self::Dxt1 | Self::Dxt1Opaque | Self::Atc => 8,
            _ => 16,
        }
    }

    /// Blocks across and down. PVRTC blends between blocks, so it has at least two each way.
    fn grid(self, size: UVec2) -> UVec2 {
        let least = if matches!(self, Self::Pvrtc2 | Self::Pvrtc4) { 2 } else { 1 };
        UVec2::new(size.x.div_ceil(self.block_size().x), size.y.div_ceil(self.block_size().y))
            .max(UVec2::splat(least))
    }

    pub(crate) fn bytes_for(self, size: UVec2) -> u64 {
        let grid = self.grid(size);
        (u64::from(grid.x) * u64::from(grid.y)).saturating_mul(self.block_bytes() as u64)
    }

    /// Fills `image` from exactly as many bytes as [`bytes_for`](Self::bytes_for) its size.
    pub(crate) fn decode(self, blocks: &[u8], image: &mut Image) -> Result<()> {
        let grid = self.grid(UVec2::new(image.width(), image.height()));
        if matches!(self, Self::Pvrtc2 | Self::Pvrtc4) {
            return pvrtc::decode(blocks, grid, self.block_size(), image);
        }
        let width = image.width() as usize;
        let [block_width, block_height] = self.block_size().to_array().map(|side| side as usize);
        let decode_band = |(band, blocks): (&mut [Color], &[u8])| {
            let mut texels = [Color::TRANSPARENT; astc::MOST_TEXELS];
            for (column, block) in blocks.chunks_exact(self.block_bytes()).enumerate() {
                self.decode_block(block, &mut texels[..block_width * block_height]);
                let left = column * block_width;
                let kept = block_width.min(width - left);
                for (row, texels) in band.chunks_exact_mut(width).zip(texels.chunks_exact(block_width)) {
                    row[left..left + kept].copy_from_slice(&texels[..kept]);
                }
            }
        };
        let bands = image.pixels_mut().chunks_mut(width * block_height);
        bands.zip(blocks.chunks(grid.x as usize * self.block_bytes())).for_each(decode_band);
        Ok(())
    }

    /// Writes the block's texels row by row. Alpha, where it has a half of its own, comes first.
    fn decode_block(self, block: &[u8], texels: &mut [Color]) {
        let (halves, _) = block.as_chunks::<8>();
        let (first, last) = (u64::from_le_bytes(halves[0]), u64::from_le_bytes(halves[halves.len() - 1]));
        match self {
            Self::Astc(footprint) => {
                astc::decode(u128::from(last) << 64 | u128::from(first), footprint.size, texels)
            }
            Self::Etc1 | Self::Etc2Rgb | Self::Etc2Rgba => etc::color(last.swap_bytes(), false, texels),
            Self::Etc2RgbA1 => etc::color(last.swap_bytes(), true, texels),
            Self::Dxt1 => dxt::color(last, Some(Color::TRANSPARENT), texels),
            Self::Dxt1Opaque => dxt::color(last, Some(Color::BLACK), texels),
            Self::Dxt3 | Self::Dxt5 => dxt::color(last, None, texels),
            Self::Atc | Self::AtcExplicitAlpha | Self::AtcInterpolatedAlpha => dxt::atc_color(last, texels),
            Self::Pvrtc2 | Self::Pvrtc4 => {}
        }
        match self {
            Self::Etc2Rgba => etc::alpha(first.swap_bytes(), texels),
            Self::Dxt3 | Self::AtcExplicitAlpha => dxt::explicit_alpha(first, texels),
            Self::Dxt5 | Self::AtcInterpolatedAlpha => dxt::interpolated_alpha(first, texels),
            _ => {}
        }
    }
}

/// `count` bits of `word`, from bit `lowest` up.
#[inline]
fn bits(word: u64, lowest: u32, count: u32) -> i32 {
    (word >> lowest & ((1 << count) - 1)) as i32
}

/// Widens a value of `from` bits to `to` bits by repeating it.
#[inline]
fn repeat_bits(value: i32, from: u32, to: u32) -> i32 {
    let (mut wide, mut filled) = (value << (to - from), from);
    while filled < to {
        wide |= wide >> filled;
        filled *= 2;
    }
    wide
}

#[inline]
fn opaque(color: glam::IVec3) -> Color {
    color.to_array().map(|channel| channel.clamp(0, 255) as u8).into()
}
