//! The colour under alpha 0, which shows where straight pixels are filtered or compressed.

use glam::UVec4;
use marionet_core::{Color, Image};

/// Gives each clear pixel the mean colour of the visible ones that touch it. Bilinear filtering reaches no further.
pub(crate) fn bleed(page: &mut Image) {
    let (width, height) = (page.width() as usize, page.height() as usize);
    let pixels = page.pixels_mut();
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        if pixels[y * width + x].a == 0 {
            let rows = (y.saturating_sub(1)..height.min(y + 2)).map(|y| &pixels[y * width..][..width]);
            let around = rows.flat_map(|row| &row[x.saturating_sub(1)..width.min(x + 2)]);
            if let Some(mean) = mean_of_visible(around) {
                pixels[y * width + x] = mean;
            }
        }
    }
}

/// Gives the clear pixels of each block the mean colour of its visible ones, which costs an encoder least.
#[cfg(feature = "repack")]
pub(crate) fn fill_blocks(page: &mut Image, block: glam::UVec2) {
    let (width, across) = (page.width() as usize, block.x as usize);
    for band in page.pixels_mut().chunks_mut(width * block.y as usize) {
        for left in (0..width).step_by(across) {
            let columns = left..width.min(left + across);
            let mean = mean_of_visible(band.chunks(width).flat_map(|row| &row[columns.clone()]));
            let pixels = band.chunks_mut(width).flat_map(|row| &mut row[columns.clone()]);
            pixels.filter(|pixel| pixel.a == 0).for_each(|pixel| *pixel = mean.unwrap_or_default());
        }
    }
}

/// Wipes the colour of clear pixels, which only costs bytes. Those that touch a visible one may be spared.
#[cfg(feature = "repack")]
pub(crate) fn wipe(page: &mut Image, spare_edges: bool) {
    let (width, height) = (page.width() as usize, page.height() as usize);
    let pixels = page.pixels_mut();
    for at in 0..pixels.len() {
        if matches!(pixels[at], Color { a: 1.., .. } | Color { r: 0, g: 0, b: 0, .. }) {
            continue;
        }
        let (x, y) = (at % width, at / width);
        let shows = |y: usize| {
            pixels[y * width..][x.saturating_sub(1)..width.min(x + 2)].iter().any(|pixel| pixel.a > 0)
        };
        if !(spare_edges && (y.saturating_sub(1)..height.min(y + 2)).any(shows)) {
            pixels[at] = Color::TRANSPARENT;
        }
    }
}

/// With alpha 0.
#[inline]
fn mean_of_visible<'a>(pixels: impl Iterator<Item = &'a Color>) -> Option<Color> {
    let visible = pixels.filter(|pixel| pixel.a > 0);
    let sum: UVec4 = visible.map(|pixel| UVec4::new(pixel.r.into(), pixel.g.into(), pixel.b.into(), 1)).sum();
    (sum.w > 0).then(|| (sum / sum.w).with_w(0).to_array().map(|mean| mean as u8).into())
}
