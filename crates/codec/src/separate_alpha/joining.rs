//! Making one picture of colour and alpha, in its pixels, its mipmaps and its blocks alike.

use glam::{UVec2, Vec2};
use marionet_core::{BlockFormat, Blocks, Color, Image, PixelRect};

use super::PageLayout;
use super::evidence::alpha_channel;
use crate::TextureFile;
use crate::texture_file::size_of;

impl TextureFile {
    /// Whether this is ETC1, whose alpha Cocos2d-x takes from a file of the same path plus `@alpha`.
    pub fn takes_alpha_companion(&self) -> bool {
        !self.has_separate_alpha && self.header.pixel_format == "ETC1"
    }

    /// Takes alpha from the mask `companion`, which is stretched if it is of another size.
    #[must_use]
    pub fn with_alpha_companion(mut self, companion: Self) -> Self {
        let alpha_of = alpha_channel(&companion.image);
        let sources = || std::iter::once(&companion.image).chain(&companion.mipmaps);
        for level in std::iter::once(&mut self.image).chain(&mut self.mipmaps) {
            let smallest_that_covers = sources().rfind(|source| source.width() >= level.width());
            take_alpha(level, smallest_that_covers.unwrap_or(&companion.image), alpha_of);
        }
        let same_size = self.header.size == companion.header.size;
        self.blocks = self.blocks.zip(companion.blocks).and_then(|(mut color, alpha)| {
            let pairs = same_size && color.format == alpha.format && color.levels.len() == alpha.levels.len();
            color.alpha_levels = Some(alpha.levels);
            (pairs && is_etc_color(color.format)).then_some(color)
        });
        self.has_separate_alpha = true;
        self
    }

    /// The upper half, with the lower as its alpha. A page whose frames are relative also loses its padding.
    #[must_use]
    pub fn with_alpha_below(self, page: Option<PageLayout>) -> Self {
        let half = (self.header.size / UVec2::new(1, 2)).max(UVec2::ONE);
        let is_unscaled = |page: &PageLayout| page.is_padded_to(half) || page.size == Some(self.header.size);
        let stated = page.filter(|page| page.is_relative && is_unscaled(page)).and_then(|page| page.size);
        let size = stated.unwrap_or(half).max(UVec2::ONE);
        let (color, alpha) = (self.rows_from(0, size), self.rows_from(half.y, size));
        drop(self);
        color.with_alpha_companion(alpha)
    }

    /// The picture of `size` that starts at row `top`, with the mipmaps in which the halves are still apart.
    fn rows_from(&self, top: u32, size: UVec2) -> Self {
        let apart = self.header.size.y.trailing_zeros().min(size.max_element().ilog2() + 1).max(1);
        let levels = || (0..apart).zip(std::iter::once(&self.image).chain(&self.mipmaps));
        let area =
            |level: u32| PixelRect::new(0, top >> level, (size.x >> level).max(1), (size.y >> level).max(1));
        let blocks = self.blocks.as_ref().filter(|blocks| is_etc_color(blocks.format)).and_then(|blocks| {
            let cut = levels()
                .zip(&blocks.levels)
                .map(|((level, whole), stored)| cut_blocks(stored, whole.width(), area(level)));
            Some(Blocks::new(blocks.format, cut.collect::<Option<_>>()?))
        });
        let mut mipmaps: Vec<Image> = levels().map(|(level, whole)| whole.crop(area(level))).collect();
        let header = crate::TextureHeader { size, levels: mipmaps.len(), ..self.header.clone() };
        Self::new(header, mipmaps.remove(0), mipmaps, blocks)
    }
}

/// The blocks that go to a GPU in pairs. PVRTC's are blended with their neighbours, and cannot be parted.
fn is_etc_color(format: BlockFormat) -> bool {
    matches!(format, BlockFormat::Etc1 | BlockFormat::Etc2Rgb)
}

/// The ETC blocks of an area at the left edge of a picture, if it starts between two rows of them.
fn cut_blocks(stored: &[u8], width: u32, area: PixelRect) -> Option<Vec<u8>> {
    let row_bytes = |width: u32| width.div_ceil(4) as usize * 8;
    let mut rows = stored.chunks(row_bytes(width)).skip(area.y as usize / 4);
    let kept = (0..area.height.div_ceil(4)).map(|_| rows.next()?.get(..row_bytes(area.width)));
    Some(kept.collect::<Option<Vec<_>>>().filter(|_| area.y.is_multiple_of(4))?.concat())
}

/// Sets the alpha of `level` from `source`, sampled as a GPU would at the same coordinates.
fn take_alpha(level: &mut Image, source: &Image, alpha_of: fn(Color) -> u8) {
    if source.pixels().is_empty() {
        return;
    }
    if size_of(level) == size_of(source) {
        level
            .pixels_mut()
            .iter_mut()
            .zip(source.pixels())
            .for_each(|(pixel, &mask)| pixel.a = alpha_of(mask));
        return;
    }
    let step = size_of(source).as_vec2() / size_of(level).as_vec2();
    let last = size_of(source) - 1;
    for y in 0..level.height() {
        for (x, pixel) in level.row_mut(y).iter_mut().enumerate() {
            let place = ((Vec2::new(x as f32, y as f32) + 0.5) * step - 0.5).max(Vec2::ZERO);
            let low = place.as_uvec2().min(last);
            let (high, blend) = ((low + 1).min(last), place.fract());
            let along = |y: u32| {
                let [left, right] = [low.x, high.x].map(|x| f32::from(alpha_of(source.row(y)[x as usize])));
                left + (right - left) * blend.x
            };
            pixel.a = (along(low.y) * (1.0 - blend.y) + along(high.y) * blend.y + 0.5) as u8;
        }
    }
}
