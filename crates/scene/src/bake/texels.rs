//! Reading a texture's pixels as a painter would.

use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2, Vec4};
use marionet_core::{AlphaMode, Budget, Color, Filter, Image, Result, Sampling, Texture, TextureData};

/// One mipmap level of a texture.
pub(super) struct Texels {
    data: Arc<TextureData>,
    level: usize,
    sampling: Sampling,
}

impl Texels {
    /// `None` for a texture that the host owns.
    pub(super) fn of(texture: &Texture, level: usize) -> Option<Self> {
        let data = texture.data();
        Some(Self {
            level: level.min(data.levels().len().checked_sub(1)?),
            data,
            sampling: texture.sampling(),
        })
    }

    fn image(&self) -> &Image {
        &self.data.levels()[self.level]
    }

    pub(super) fn size(&self) -> Vec2 {
        UVec2::new(self.image().width(), self.image().height()).as_vec2()
    }

    /// The premultiplied texel at `place`, clamped or repeated beyond the edges.
    pub(super) fn at(&self, place: IVec2) -> Color {
        let image = self.image();
        let within = |at: i32, count: u32, repeats| {
            (if repeats { at.rem_euclid(count as i32) } else { at.clamp(0, count as i32 - 1) }) as u32
        };
        let row = image.row(within(place.y, image.height(), self.sampling.repeat_y));
        let texel = row[within(place.x, image.width(), self.sampling.repeat_x) as usize];
        if self.data.alpha_mode() == AlphaMode::Premultiplied { texel } else { texel.premultiplied() }
    }

    /// The filtered colour at `uv`: premultiplied, 0 to 255.
    pub(super) fn sample(&self, uv: Vec2) -> Vec4 {
        let channels = |place: Vec2| Vec4::from_array(self.at(place.as_ivec2()).to_array().map(f32::from));
        if self.sampling.filter == Filter::Nearest {
            return channels((uv * self.size()).floor());
        }
        // Rounded as painters do, so that a sample on a texel's centre is that texel.
        let place = ((uv * self.size() - 0.5) * 256.0).round() / 256.0;
        let (first, along) = (place.floor(), place - place.floor());
        let row = |start: Vec2| channels(start).lerp(channels(start + Vec2::X), along.x);
        row(first).lerp(row(first + Vec2::Y), along.y)
    }
}

/// Charges a picture that is about to be painted at so many steps a pixel, and its place on a page.
pub(super) fn charge_picture(size: UVec2, steps: u64, budget: &Budget) -> Result<()> {
    // Pages are seldom packed full.
    const BYTES_FOR_A_PIXEL: u64 = 4 + 6;
    let pixels = u64::from(size.x) * u64::from(size.y);
    budget.charge("baking", pixels.saturating_mul(BYTES_FOR_A_PIXEL))?;
    budget.work("baking", pixels.saturating_mul(steps))
}
