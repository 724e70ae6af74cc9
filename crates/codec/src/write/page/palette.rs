//! Pages of at most 256 colours.

use std::collections::HashMap;

use marionet_core::{Color, Image};

const MOST_COLORS: usize = 256;

/// The page's colours and each pixel's place among them, unless there are more than 256.
pub(super) fn exact(page: &Image, premultiplied: bool) -> Option<(Vec<Color>, Vec<u8>)> {
    indexed(page.pixels().iter().copied()).or_else(|| {
        // Padding adds a clear colour to the one of a full palette, and either will do for it.
        let is_other_clear = |pixel: &&Color| pixel.a == 0 && **pixel != Color::TRANSPARENT;
        let clear = *page.pixels().iter().find(is_other_clear).filter(|_| !premultiplied)?;
        indexed(page.pixels().iter().map(|&pixel| if pixel == Color::TRANSPARENT { clear } else { pixel }))
    })
}

fn indexed(pixels: impl Iterator<Item = Color>) -> Option<(Vec<Color>, Vec<u8>)> {
    let (mut colors, mut places, mut indices) = (Vec::new(), HashMap::new(), Vec::new());
    let mut last = None;
    for pixel in pixels {
        let place = match last {
            Some((color, place)) if color == pixel => place,
            _ => *places.entry(pixel).or_insert_with(|| {
                colors.push(pixel);
                colors.len() - 1
            }),
        };
        if place == MOST_COLORS {
            return None;
        }
        last = Some((pixel, place));
        indices.push(place as u8);
    }
    Some((colors, indices))
}

/// The page in 256 colours, dithered. What is clear stays clear.
#[cfg(feature = "encoders")]
pub(super) fn reduced(page: &Image) -> marionet_core::Result<Image> {
    use crate::write::encoder_fault;
    /// A mean of opaque and nearly opaque pixels would let the background through.
    const NEARLY_OPAQUE: u8 = 250;
    const DITHER: f32 = 0.8;

    if indexed(page.pixels().iter().copied()).is_some() {
        return Ok(page.clone());
    }
    let source = quantizr::Image::new(page.as_bytes(), page.width() as usize, page.height() as usize)
        .map_err(encoder_fault)?;
    let mut options = quantizr::Options::default();
    options.set_max_colors(MOST_COLORS as i32 - 1).map_err(encoder_fault)?;
    let mut result = quantizr::QuantizeResult::quantize(&source, &options);
    let mut indices = vec![0; page.pixels().len()];
    result.set_dithering_level(DITHER).map_err(encoder_fault)?;
    result.remap_image(&source, &mut indices).map_err(encoder_fault)?;
    let colors = result.get_palette().entries.map(|color| {
        Color::rgba(color.r, color.g, color.b, if color.a >= NEARLY_OPAQUE { 255 } else { color.a })
    });
    let mut reduced = page.clone();
    for (pixel, index) in reduced.pixels_mut().iter_mut().zip(indices) {
        *pixel = if pixel.a == 0 { Color::TRANSPARENT } else { colors[usize::from(index)] };
    }
    Ok(reduced)
}
