//! Copying one texture's texels to the device.

use glam::UVec2;
use marionet_core::{BlockFormat, Image, Result, TextureData};
use wgpu::{AstcBlock, TextureFormat};

use crate::device::{Gpu, describe_texture};

/// A texture on the device.
#[derive(Debug)]
pub(crate) struct Planes {
    pub(crate) color: wgpu::TextureView,
    /// The `@alpha` companion, where both stay compressed.
    pub(crate) alpha: Option<wgpu::TextureView>,
    pub(crate) bytes: u64,
}

/// Uploads the file's compressed blocks if the device takes them, and the decoded pixels if not.
pub(crate) fn upload(gpu: &Gpu, name: &str, data: &TextureData) -> Result<Planes> {
    gpu.check_size("texture", data.size())?;
    let (format, color, alpha) = match (data.blocks(), compressed_format(data, gpu.device.features())) {
        (Some(blocks), Some(format)) => {
            (format, slices(&blocks.levels), blocks.alpha_levels.as_deref().map(slices))
        }
        _ => (TextureFormat::Rgba8Unorm, data.levels().iter().map(Image::as_bytes).collect(), None),
    };
    let write = |levels: &[&[u8]]| write_levels(gpu, name, format, data.size(), levels);
    let bytes = color.iter().chain(alpha.iter().flatten()).map(|level| level.len() as u64).sum();
    gpu.checked(|| Planes { color: write(&color), alpha: alpha.as_deref().map(write), bytes })
}

fn slices(levels: &[Vec<u8>]) -> Vec<&[u8]> {
    levels.iter().map(Vec::as_slice).collect()
}

fn write_levels(
    gpu: &Gpu,
    name: &str,
    format: TextureFormat,
    size: UVec2,
    levels: &[&[u8]],
) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let descriptor = wgpu::TextureDescriptor {
        format,
        mip_level_count: levels.len() as u32,
        ..describe_texture(name, size, usage)
    };
    let texture = gpu.device.create_texture(&descriptor);
    for (mip_level, bytes) in (0..).zip(levels) {
        let row_bytes = blocks_in_level(format, size, mip_level).x * block_bytes(format);
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
            bytes,
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() },
            descriptor.size.mip_level_size(mip_level, descriptor.dimension).physical_size(format),
        );
    }
    texture.create_view(&Default::default())
}

fn block_bytes(format: TextureFormat) -> u32 {
    format.block_copy_size(None).unwrap_or(0)
}

fn blocks_in_level(format: TextureFormat, size: UVec2, level: u32) -> UVec2 {
    let block = UVec2::from(format.block_dimensions());
    ((size >> level).max(UVec2::ONE) + block - 1) / block
}

/// The format to upload the blocks in, if a device with `features` takes them as they are.
fn compressed_format(data: &TextureData, features: wgpu::Features) -> Option<TextureFormat> {
    let blocks = data.blocks()?;
    let format = wgpu_format(blocks.format).filter(|format| features.contains(format.required_features()))?;
    // wgpu wants whole blocks, and padding would move the texture's edge.
    let whole_blocks = data.size() % UVec2::from(format.block_dimensions()) == UVec2::ZERO;
    let complete = |levels: &Vec<Vec<u8>>| {
        levels.len() == data.levels().len()
            && (0..).zip(levels).all(|(level, bytes)| {
                let blocks = blocks_in_level(format, data.size(), level);
                bytes.len() as u64 >= u64::from(blocks.x) * u64::from(blocks.y * block_bytes(format))
            })
    };
    (whole_blocks && complete(&blocks.levels) && blocks.alpha_levels.iter().all(complete)).then_some(format)
}

fn wgpu_format(format: BlockFormat) -> Option<TextureFormat> {
    use AstcBlock::*;
    Some(match format {
        BlockFormat::Etc1 | BlockFormat::Etc2Rgb => TextureFormat::Etc2Rgb8Unorm,
        BlockFormat::Etc2RgbA1 => TextureFormat::Etc2Rgb8A1Unorm,
        BlockFormat::Etc2Rgba => TextureFormat::Etc2Rgba8Unorm,
        BlockFormat::Bc1 => TextureFormat::Bc1RgbaUnorm,
        BlockFormat::Bc2 => TextureFormat::Bc2RgbaUnorm,
        BlockFormat::Bc3 => TextureFormat::Bc3RgbaUnorm,
        BlockFormat::Astc { width, height } => {
            [B4x4, B5x4, B5x5, B6x5, B6x6, B8x5, B8x6, B8x8, B10x5, B10x6, B10x8, B10x10, B12x10, B12x12]
                .into_iter()
                .map(|block| TextureFormat::Astc { block, channel: wgpu::AstcChannel::Unorm })
                .find(|format| format.block_dimensions() == (width.into(), height.into()))?
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use marionet_core::{AlphaMode, Blocks};
    use wgpu::Features;

    use super::*;
    use crate::device::COMPRESSIONS;

    fn chosen(format: BlockFormat, side: u32, bytes: usize, features: Features) -> Option<TextureFormat> {
        let data = TextureData::new(Image::new(side, side), AlphaMode::Straight);
        compressed_format(&data.with_blocks(Blocks::new(format, vec![vec![0; bytes]])), features)
    }

    #[test]
    fn blocks_are_kept_only_where_the_device_takes_them_unchanged() {
        let astc = TextureFormat::Astc { block: AstcBlock::B6x6, channel: wgpu::AstcChannel::Unorm };
        assert_eq!(chosen(BlockFormat::Astc { width: 6, height: 6 }, 12, 64, COMPRESSIONS), Some(astc));
        assert_eq!(chosen(BlockFormat::Etc1, 8, 32, COMPRESSIONS), Some(TextureFormat::Etc2Rgb8Unorm));
        assert_eq!(chosen(BlockFormat::Etc1, 8, 32, Features::TEXTURE_COMPRESSION_BC), None);
        assert_eq!(chosen(BlockFormat::Etc1, 7, 32, COMPRESSIONS), None, "not whole blocks");
        assert_eq!(chosen(BlockFormat::Etc1, 8, 31, COMPRESSIONS), None, "cut short");
        assert_eq!(chosen(BlockFormat::Pvrtc4, 8, 32, COMPRESSIONS), None);
    }
}
