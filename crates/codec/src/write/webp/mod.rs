//! WebP: lossless by our own encoder, and lossy by libwebp.

mod lossless;
pub(super) mod lossy;

use marionet_core::{Image, Result};

use super::check_size;
use super::spread::with_colors_spread;

pub(super) const LONGEST_SIDE: u32 = 16_384;

pub(super) fn encode(image: &Image) -> Result<Vec<u8>> {
    Ok(chunk(b"RIFF", &[b"WEBP", &picture_chunk(image)?]))
}

pub(super) fn encode_lossy(image: &Image, quality: u8) -> Result<Vec<u8>> {
    lossy::encode(&with_colors_spread(image), quality.clamp(1, 100))
}

pub(super) fn picture_chunk(image: &Image) -> Result<Vec<u8>> {
    check_size("WebP", [image.width(), image.height()], LONGEST_SIDE)?;
    crate::check_memory(glam::UVec2::new(image.width(), image.height()), 24)?;
    Ok(chunk(b"VP8L", &[&lossless::encode(image.as_bytes().as_chunks().0, image.width() as usize)]))
}

/// The chunks of a lossy picture's alpha and colour, as a frame of an animation holds them.
pub(super) fn lossy_picture_chunks(image: &Image, quality: u8) -> Result<Vec<u8>> {
    const FILE_HEADER: usize = 12;
    const FEATURES_CHUNK: usize = 18;
    let mut chunks = encode_lossy(image, quality)?.split_off(FILE_HEADER);
    Ok(if chunks.starts_with(b"VP8X") { chunks.split_off(FEATURES_CHUNK) } else { chunks })
}

pub(super) fn chunk(tag: &[u8; 4], parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    [tag, &(content.len() as u32).to_le_bytes(), &content[..], &[0][..content.len() % 2]].concat()
}
