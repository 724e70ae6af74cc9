//! Turning a picture upright as its file asks.

use glam::{UVec2, Vec2Swizzles};
pub(crate) use image::metadata::Orientation;
use image::{DynamicImage, RgbaImage};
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
    let stored = RgbaImage::from_raw(image.width(), image.height(), image.into_bytes()).expect(WHOLE);
    let mut turned = DynamicImage::from(stored);
    turned.apply_orientation(orientation);
    Image::from_rgba(turned.width(), turned.height(), turned.into_bytes()).expect(WHOLE)
}
