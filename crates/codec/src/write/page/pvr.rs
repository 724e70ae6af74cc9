//! Uncompressed PVR v3, in Cocos2d's CCZ wrapper.

use std::io::Write;

use flate2::write::ZlibEncoder;
use marionet_core::{Color, Error, Image, Result};

use crate::PixelFormat;
use crate::pixel_format::{grey, widen};
use crate::write::encoder_fault;

const HEADER_BYTES: usize = 52;
/// An ordered dither leaves flat areas regular, which compresses well, and carries no error into the next frame.
const BAYER: [[u32; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// Its name in a plist, and its channels' letters and widths in the header.
pub(super) fn channels(pixels: Option<PixelFormat>) -> (&'static str, &'static [u8; 4], [u8; 4]) {
    match pixels {
        None => ("RGBA8888", b"rgba", [8, 8, 8, 8]),
        Some(PixelFormat::Rgba4444) => ("RGBA4444", b"rgba", [4, 4, 4, 4]),
        Some(PixelFormat::Rgba5551) => ("RGBA5551", b"rgba", [5, 5, 5, 1]),
        Some(PixelFormat::Rgb565) => ("RGB565", b"rgb\0", [5, 6, 5, 0]),
        Some(PixelFormat::Rgb888) => ("RGB888", b"rgb\0", [8, 8, 8, 0]),
        Some(PixelFormat::A8) => ("A8", b"a\0\0\0", [8, 0, 0, 0]),
        Some(PixelFormat::I8) => ("I8", b"l\0\0\0", [8, 0, 0, 0]),
        Some(PixelFormat::Ai88) => ("AI88", b"la\0\0", [8, 8, 0, 0]),
    }
}

pub(super) fn bytes_for_a_pixel(pixels: PixelFormat) -> usize {
    usize::from(channels(Some(pixels)).2.iter().sum::<u8>() / 8)
}

pub(super) fn encode(page: &Image, pixels: Option<PixelFormat>, premultiplied: bool) -> Result<Vec<u8>> {
    let (_, letters, widths) = channels(pixels);
    let unpacked = u32::try_from(HEADER_BYTES + page.pixels().len() * pixels.map_or(4, bytes_for_a_pixel))
        .map_err(|_| Error::invalid_argument("a CCZ file cannot hold 4 GB"))?;
    let is_packed = widths[0] < 8;
    // Unsigned and normalised: a short, or bytes.
    let channel_type = if is_packed { 4 } else { 0 };
    let flags: u32 = if premultiplied { 2 } else { 0 };
    let mut pvr = [*b"PVR\x03", flags.to_le_bytes(), *letters, widths].concat();
    let [color_space, depth, surfaces, faces, levels, metadata] = [0, 1, 1, 1, 1, 0];
    let fields =
        [color_space, channel_type, page.height(), page.width(), depth, surfaces, faces, levels, metadata];
    pvr.extend(fields.into_iter().flat_map(u32::to_le_bytes));
    for y in 0..page.height() {
        for (x, &pixel) in page.row(y).iter().enumerate() {
            match pixels {
                _ if is_packed => {
                    let threshold = BAYER[y as usize % 4][x % 4];
                    pvr.extend(packed(pixel, widths, threshold, premultiplied).to_le_bytes());
                }
                Some(PixelFormat::Rgb888) => pvr.extend([pixel.r, pixel.g, pixel.b]),
                Some(PixelFormat::A8) => pvr.push(pixel.a),
                Some(PixelFormat::I8) => pvr.push(grey(pixel)),
                Some(PixelFormat::Ai88) => pvr.extend([grey(pixel), pixel.a]),
                _ => pvr.extend(pixel.to_array()),
            }
        }
    }
    const ZLIB_AND_VERSION_2: [u8; 4] = [0, 0, 0, 2];
    let header = [*b"CCZ!", ZLIB_AND_VERSION_2, [0; 4], unpacked.to_be_bytes()].concat();
    let mut ccz = ZlibEncoder::new(header, flate2::Compression::best());
    ccz.write_all(&pvr).and_then(|()| ccz.finish()).map_err(encoder_fault)
}

/// Sixteen bits, red highest. `threshold` is in sixteenths of a step.
fn packed(pixel: Color, widths: [u8; 4], threshold: u32, premultiplied: bool) -> u16 {
    if premultiplied && widths[3] == 1 && pixel.a < 128 {
        return 0;
    }
    let level = |value: u8, bits: u32| match bits {
        0 => 0,
        // Dithered, one bit of alpha would fray every edge.
        1 => u32::from(value >> 7),
        _ => {
            let below = (u32::from(value) * ((1 << bits) - 1) / 255).min((1 << bits) - 2);
            let [low, high] = [below, below + 1].map(|level| u32::from(widen(level, bits)));
            below + u32::from(32 * u32::from(value).saturating_sub(low) > (2 * threshold + 1) * (high - low))
        }
    };
    let channels = pixel.to_array().into_iter().zip(widths);
    channels.fold(0, |word, (value, bits)| word << bits | level(value, bits.into())) as u16
}
