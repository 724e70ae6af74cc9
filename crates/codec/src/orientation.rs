//! Turning a picture upright as its file asks.

use glam::{UVec2, Vec2Swizzles};
pub(crate) use image::metadata::Orientation;
use image::{RgbaImage, imageops};
use marionet_core::Image;

/// For a file whose columns run from the right, or whose rows run from the bottom.
pub(crate) fn mirrored(columns: bool, rows: bool) -> Orientation {
    match (columns, rows) {
        (false, false) => Orientation::NoTransforms,
        (true, false) => Orientation::FlipHorizontal,
        (false, true) => Orientation::FlipVertical,
        (true, true) => Orientation::Rotate180,
    }
}

pub(crate) fn upright_size(stored: UVec2, orientation: Orientation) -> UVec2 {
    // EXIF numbers the quarter turns from 5.
    if orientation.to_exif() >= 5 { stored.yx() } else { stored }
}

pub(crate) fn upright(image: Image, orientation: Orientation) -> Image {
    const WHOLE: &str = "both kinds of image hold four bytes for each pixel";
    let mut pixels = RgbaImage::from_raw(image.width(), image.height(), image.into_bytes()).expect(WHOLE);
    // `DynamicImage::apply_orientation` would link all this for ten kinds of pixel.
    let number = orientation.to_exif();
    if number >= 5 {
        pixels = imageops::rotate90(&pixels);
    }
    if matches!(number, 2 | 3 | 5 | 8) {
        imageops::flip_horizontal_in_place(&mut pixels);
    }
    if matches!(number, 3 | 4 | 7 | 8) {
        imageops::flip_vertical_in_place(&mut pixels);
    }
    Image::from_rgba(pixels.width(), pixels.height(), pixels.into_raw()).expect(WHOLE)
}
