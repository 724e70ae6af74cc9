//! PNG, JPEG, WebP and GIF, through their crates.

use std::fmt::Display;
use std::io::Cursor;

use glam::UVec2;
use marionet_core::{Color, Error, Image, Result};
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{check_plausible, from_channels};
use crate::FileFormat;
use crate::memory::blank_image;
use crate::read::allowance::Allowance;
use crate::read::refusals::{self, unsupported};
use crate::read::web_headers::{self, webp_chunks};

fn damaged<E: Display>(format: FileFormat) -> impl Fn(E) -> Error {
    move |cause| refusals::damaged(format, cause)
}

pub(super) fn png(bytes: &[u8], allowance: &mut Allowance<'_>) -> Result<Image> {
    const BEST_DEFLATE_RATIO: u64 = 1032;
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(damaged(FileFormat::Png))?;
    let size = UVec2::from(reader.info().size());
    let pixels_per_byte = (BEST_DEFLATE_RATIO * 8).div_ceil(reader.info().bits_per_pixel() as u64);
    check_plausible(FileFormat::Png, bytes, size, pixels_per_byte)?;
    allowance.take_pixels(size, 4)?;
    from_channels(size, reader.output_color_type().0.samples(), |pixels| {
        reader.next_frame(pixels).map(drop).map_err(damaged(FileFormat::Png))
    })
}

pub(super) fn jpeg(bytes: &[u8], allowance: &mut Allowance<'_>) -> Result<Image> {
    // A block of 64 pixels takes at least a bit.
    const MOST_PIXELS_PER_BYTE: u64 = 512;
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let options = options.set_strict_mode(false).jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged(FileFormat::Jpeg))?;
    let size =
        decoder.dimensions().map_or(UVec2::ZERO, |(width, height)| UVec2::new(width as u32, height as u32));
    check_plausible(FileFormat::Jpeg, bytes, size, MOST_PIXELS_PER_BYTE)?;
    // A progressive file keeps two bytes for every sample beside the pixels.
    allowance.take_pixels(size, 12)?;
    from_channels(size, 3, |pixels| decoder.decode_into(pixels).map_err(damaged(FileFormat::Jpeg)))
}

pub(super) fn webp(bytes: &[u8], allowance: &mut Allowance<'_>) -> Result<Image> {
    let refusal = |cause| match cause {
        image_webp::DecodingError::UnsupportedFeature(feature) => unsupported(FileFormat::WebP, feature),
        cause => refusals::damaged(FileFormat::WebP, cause),
    };
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(bytes)).map_err(refusal)?;
    let size = UVec2::from(decoder.dimensions());
    // A lossy frame is decoded at the size that it states, before that is compared with the file's.
    let first_frame = webp_chunks(bytes, 12).find(|chunk| chunk.tag == b"ANMF");
    let mut parts = first_frame.map_or(webp_chunks(bytes, 12), |frame| webp_chunks(frame.content, 16));
    if let Some(lossy) = parts.find(|chunk| chunk.tag == b"VP8 ")
        && web_headers::lossy_webp_size(lossy.content)?.cmpgt(size).any()
    {
        return Err(Error::malformed("the WebP's frame is larger than its canvas"));
    }
    // The decoder may keep a frame and a canvas of its own beside the pixels.
    allowance.take_pixels(size, if decoder.is_animated() { 16 } else { 10 })?;
    from_channels(size, if decoder.has_alpha() { 4 } else { 3 }, |pixels| {
        decoder.read_image(pixels).map_err(refusal)
    })
}

pub(super) fn gif(bytes: &[u8], allowance: &mut Allowance<'_>) -> Result<Image> {
    // A code of 12 bits stands for at most 4,096 pixels.
    const MOST_PIXELS_PER_BYTE: u64 = 2731;
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(bytes).map_err(damaged(FileFormat::Gif))?;
    let frame = decoder.next_frame_info().map_err(damaged(FileFormat::Gif))?;
    let frame = frame.ok_or_else(|| Error::malformed("the GIF has no frame"))?;
    let (left, top) = (usize::from(frame.left), u32::from(frame.top));
    let size = UVec2::new(frame.width.into(), frame.height.into());
    allowance.limits.check_texture(size.x, size.y)?;
    check_plausible(FileFormat::Gif, bytes, size, MOST_PIXELS_PER_BYTE)?;
    let canvas = web_headers::gif(bytes)?.size;
    allowance.take_pixels(size, 5)?;
    allowance.take_pixels(canvas, 4)?;
    let part =
        from_channels(size, 4, |pixels| decoder.read_into_buffer(pixels).map_err(damaged(FileFormat::Gif)))?;
    let mut image = blank_image(canvas)?;
    for (from, to) in (0..part.height()).zip(top..image.height()) {
        for (pixel, &color) in image.row_mut(to).iter_mut().skip(left).zip(part.row(from)) {
            *pixel = if color.a == 0 { Color::TRANSPARENT } else { color };
        }
    }
    Ok(image)
}
