//! Pictures for a variant of another size.

use glam::{UVec2, Vec2};
use marionet_atlas::is_nine_patch_name;
use marionet_codec::resize;
use marionet_core::{Budget, Color, Image, Limits, PixelRect, Result};

#[derive(Clone, Copy)]
pub(super) struct Scaling {
    pub(super) scale: f32,
    pub(super) premultiplied: bool,
    /// For pixel art.
    pub(super) nearest: bool,
}

impl Scaling {
    /// The whole picture at the nearest size in whole pixels. A `.9.png` keeps its border of one pixel.
    pub(super) fn apply(self, name: &str, picture: Image, limits: &Limits, budget: &Budget) -> Result<Image> {
        /// Four floats for each pixel of the picture, of a copy resized in one direction, and of the result.
        const BYTES_FOR_A_PIXEL: u64 = 48;
        const STEPS_FOR_A_PIXEL: u64 = 8;
        if self.scale == 1.0 {
            return Ok(picture);
        }
        let whole = UVec2::new(picture.width(), picture.height());
        let markers = u32::from(is_nine_patch_name(name) && whole.min_element() > 2);
        let old = whole - 2 * markers;
        let new = (old.as_vec2() * self.scale).round().max(Vec2::ONE).as_uvec2();
        limits.check_texture(new.x, new.y)?;
        let pixels = old.max(new).as_dvec2().element_product() as u64;
        budget.work("resizing it", STEPS_FOR_A_PIXEL * pixels)?;
        let _held = budget.reserve("resizing it", BYTES_FOR_A_PIXEL * pixels)?;
        let resized = |inner: &Image| resize(inner, new.to_array(), self.premultiplied, self.nearest);
        if markers == 0 {
            return Ok(resized(&picture));
        }
        let inner = resized(&picture.crop(PixelRect::new(1, 1, old.x, old.y)));
        // The old columns or rows that a new one covers. Any marker among them is kept.
        let span = |at: u32, old: u32, new: u32| match u64::from(at) {
            0 => 0..1,
            _ if at == new + 1 => old + 1..old + 2,
            at => {
                let (old, new) = (u64::from(old), u64::from(new));
                1 + ((at - 1) * old / new) as u32..1 + (at * old).div_ceil(new) as u32
            }
        };
        Ok(Image::from_fn(new.x + 2, new.y + 2, |x, y| {
            inner.pixel(x.wrapping_sub(1), y.wrapping_sub(1)).unwrap_or_else(|| {
                let places = span(y, old.y, new.y).flat_map(|y| span(x, old.x, new.x).map(move |x| (x, y)));
                let mut border = places.filter_map(|(x, y)| picture.pixel(x, y));
                border.find(|pixel| pixel.a > 0).unwrap_or(Color::TRANSPARENT)
            })
        }))
    }
}
