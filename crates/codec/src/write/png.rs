//! PNG. The `png` crate filters and compresses; chunks are also written here, so that an animation's frames
//! can be compressed side by side.

use marionet_core::{Image, Result};

use super::{check_size, encoder_fault};
use crate::read::png_chunks;

pub(super) const LONGEST_SIDE: u32 = i32::MAX as u32;

pub(super) fn encode(image: &Image, compression: png::Compression) -> Result<Vec<u8>> {
    check_size("PNG", [image.width(), image.height()], LONGEST_SIDE)?;
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(compression);
    let mut writer = encoder.write_header().map_err(encoder_fault)?;
    writer.write_image_data(image.as_bytes()).and_then(|()| writer.finish()).map_err(encoder_fault)?;
    Ok(bytes)
}

/// The content of the image's data chunks.
pub(super) fn compress(image: &Image) -> Result<Vec<u8>> {
    let file = encode(image, png::Compression::Balanced)?;
    let data: Vec<&[u8]> =
        png_chunks(&file).filter(|chunk| chunk.tag == b"IDAT").map(|chunk| chunk.content).collect();
    Ok(data.concat())
}

/// The signature and the header chunk of an RGBA file.
pub(super) fn header(width: u32, height: u32) -> Vec<u8> {
    const EIGHT_BIT_RGBA: [u8; 5] = [8, 6, 0, 0, 0];
    let mut bytes = b"\x89PNG\r\n\x1A\n".to_vec();
    push_chunk(&mut bytes, b"IHDR", &[&width.to_be_bytes(), &height.to_be_bytes(), &EIGHT_BIT_RGBA]);
    bytes
}

pub(super) fn push_chunk(file: &mut Vec<u8>, tag: &[u8; 4], parts: &[&[u8]]) {
    file.extend((parts.iter().map(|part| part.len()).sum::<usize>() as u32).to_be_bytes());
    let start = file.len();
    file.extend(tag);
    parts.iter().for_each(|part| file.extend_from_slice(part));
    let mut checksum = flate2::Crc::new();
    checksum.update(&file[start..]);
    file.extend(checksum.sum().to_be_bytes());
}
