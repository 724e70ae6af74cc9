//! Lossless WebP.

use marionet_core::{Image, Result};

use super::{check_size, encoder_fault};

pub(super) const LONGEST_SIDE: u32 = 16_384;

pub(super) fn encode(image: &Image) -> Result<Vec<u8>> {
    Ok(chunk(b"RIFF", &[b"WEBP", &picture_chunk(image)?]))
}

pub(super) fn picture_chunk(image: &Image) -> Result<Vec<u8>> {
    check_size("WebP", [image.width(), image.height()], LONGEST_SIDE)?;
    let mut bytes = Vec::new();
    image_webp::WebPEncoder::new(&mut bytes)
        .encode(image.as_bytes(), image.width(), image.height(), image_webp::ColorType::Rgba8)
        .map_err(encoder_fault)?;
    Ok(bytes.split_off(12))
}

pub(super) fn chunk(tag: &[u8; 4], parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    [tag, &(content.len() as u32).to_le_bytes(), &content[..], &[0][..content.len() % 2]].concat()
}
