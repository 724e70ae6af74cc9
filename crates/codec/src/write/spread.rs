//! The colour under alpha 0, for lossy encoders.

use marionet_core::{Color, Image};

/// Gives clear pixels near the picture its nearest colour. Their black would otherwise be smeared into its rim.
pub(super) fn with_colors_spread(frame: &Image) -> Image {
    // The side of an encoder's block.
    const REACH: u8 = 16;
    let (mut spread, width) = (frame.clone(), frame.width() as usize);
    let pixels = spread.pixels_mut();
    let mut distances: Vec<u8> = pixels.iter().map(|pixel| if pixel.a > 0 { 0 } else { REACH }).collect();
    // Down from the top left, then up from the bottom right.
    for _ in 0..2 {
        for row in (0..pixels.len()).step_by(width.max(1)) {
            for here in row..row + width {
                for from in
                    [if here > row { here - 1 } else { here }, here.checked_sub(width).unwrap_or(here)]
                {
                    if distances[from] + 1 < distances[here] {
                        (distances[here], pixels[here]) =
                            (distances[from] + 1, Color { a: 0, ..pixels[from] });
                    }
                }
            }
        }
        pixels.reverse();
        distances.reverse();
    }
    spread
}
