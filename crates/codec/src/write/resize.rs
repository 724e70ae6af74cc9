//! A picture at another size.

use image::Rgba32FImage;
use image::imageops::{FilterType, resize as resample};
use marionet_core::{Color, Image};

/// Resamples with a Catmull-Rom filter, or from the `nearest` pixels. Clear pixels lend no colour.
pub fn resize(picture: &Image, [width, height]: [u32; 2], premultiplied: bool, nearest: bool) -> Image {
    let weighted = picture.pixels().iter().flat_map(|pixel| {
        let [r, g, b, a] = pixel.to_array().map(|channel| f32::from(channel) / 255.0);
        let weight = if premultiplied { 1.0 } else { a };
        [r * weight, g * weight, b * weight, a]
    });
    let source = Rgba32FImage::from_raw(picture.width(), picture.height(), weighted.collect())
        .expect("there are four numbers for each pixel");
    let resized =
        resample(&source, width, height, if nearest { FilterType::Nearest } else { FilterType::CatmullRom });
    // The filter overshoots at edges. Only a picture with a glow may have colour above its alpha.
    let exceeds = |pixel: &Color| pixel.r.max(pixel.g).max(pixel.b) > pixel.a;
    let has_glow = premultiplied && picture.pixels().iter().any(exceeds);
    Image::from_fn(width, height, |x, y| {
        let [r, g, b, a] = resized.get_pixel(x, y).0;
        let byte = |share: f32| (share * 255.0 + 0.5) as u8;
        let color = |channel: f32| match premultiplied {
            true => byte(if has_glow { channel } else { channel.min(a) }),
            false if byte(a) == 0 => 0,
            false => byte(channel / a),
        };
        Color::rgba(color(r), color(g), color(b), byte(a))
    })
}
