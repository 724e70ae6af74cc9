//! Frames copied to textures of their own, away from their neighbours and, if asked, reduced.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use glam::{UVec2, Vec4};
use marionet_core::cut_out::cut_out;
use marionet_core::{
    AlphaMode, Color, Frame, Image, Limits, Region, Texture, TextureData, WeakTexture, mipmapped_texture,
    texture_replacements,
};

/// The copies that a rig's characters wear, so that a crowd makes each only once. It keeps none alive.
#[derive(Debug, Default)]
pub(crate) struct Copies {
    recipes: Mutex<Vec<Recipe>>,
    /// What `texture_replacements` was when they last followed their pages.
    followed: AtomicU64,
}

/// How a copy was made.
#[derive(Debug)]
struct Recipe {
    page: WeakTexture,
    page_id: u64,
    generation: u64,
    region: Region,
    halvings: Option<UVec2>,
    copy: WeakTexture,
}

impl Copies {
    /// The same picture, upright and untrimmed on a texture of its own. With `halvings` it is
    /// halved that often on each axis and given mipmaps. It keeps its [`size`](Frame::size).
    ///
    /// `None` if the texture has no pixels, or the region is absurd.
    pub(crate) fn of(&self, frame: &Frame, halvings: Option<UVec2>) -> Option<Frame> {
        self.follow_reloads();
        let (page, region, size) = (frame.texture(), frame.region(), frame.size());
        let known = |recipes: &[Recipe]| {
            let is_alike = |recipe: &&Recipe| {
                (recipe.page_id, recipe.halvings, &recipe.region) == (page.id(), halvings, region)
            };
            recipes.iter().filter(is_alike).find_map(|recipe| recipe.copy.upgrade())
        };
        let earlier = known(&self.lock());
        // No lock is held while copying, so that threads can dress at once. Of two that race, the first wins.
        let texture = earlier.or_else(|| {
            let generation = page.generation();
            let data = copy_of(&page.data(), region, halvings)?;
            let copy = if page.mipmaps() {
                mipmapped_texture(frame.name(), data)
            } else {
                Texture::new(frame.name(), data)
            };
            copy.set_filter(page.sampling().filter);
            let mut recipes = self.lock();
            recipes.retain(|recipe| recipe.copy.upgrade().is_some());
            known(&recipes).or_else(|| {
                let (page_id, region) = (page.id(), region.clone());
                recipes.push(Recipe {
                    page: page.downgrade(),
                    page_id,
                    generation,
                    region,
                    halvings,
                    copy: copy.downgrade(),
                });
                Some(copy)
            })
        })?;
        let mut whole = Region::new(0.0, 0.0, size.x, size.y);
        whole.page_size = Some(size);
        Some(Frame::new(frame.name(), texture, whole))
    }

    /// Copies again from each page that has new pixels.
    #[inline]
    pub(crate) fn follow_reloads(&self) {
        let replacements = texture_replacements();
        if self.followed.load(Ordering::Acquire) == replacements {
            return;
        }
        for recipe in &mut *self.lock() {
            if let Some((page, copy)) = recipe.page.upgrade().zip(recipe.copy.upgrade())
                && std::mem::replace(&mut recipe.generation, page.generation()) != recipe.generation
                && let Some(data) = copy_of(&page.data(), &recipe.region, recipe.halvings)
            {
                copy.replace(data);
            }
        }
        self.followed.store(replacements, Ordering::Release);
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Recipe>> {
        self.recipes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whether a frame is all of its texture, upright and untrimmed.
pub(crate) fn is_whole_texture(frame: &Frame) -> bool {
    covers(frame.region(), frame.texture().size())
}

fn covers(region: &Region, texture_size: UVec2) -> bool {
    let size = region.page_size.unwrap_or(texture_size.as_vec2());
    let mut whole = Region::new(0.0, 0.0, size.x, size.y);
    (whole.page_size, whole.anchor) = (region.page_size, region.anchor);
    *region == whole
}

fn copy_of(page: &TextureData, region: &Region, halvings: Option<UVec2>) -> Option<TextureData> {
    let pixels = page.levels().first()?;
    let picture = if covers(region, page.size()) {
        Cow::Borrowed(pixels)
    } else {
        // Margins cost nothing in an atlas file, so bound them by the page that they came with.
        let mut limits = Limits::default();
        limits.texture_pixels = (4 * pixels.pixels().len() as u64).max(1 << 22);
        Cow::Owned(cut_out(pixels, region, &limits).ok()?)
    };
    let Some(halvings) = halvings.filter(|_| !picture.pixels().is_empty()) else {
        return Some(TextureData::new(picture.into_owned(), page.alpha_mode()));
    };
    let full_size = UVec2::new(picture.width(), picture.height());
    let mut size = (full_size >> halvings.min(UVec2::splat(31))).max(UVec2::ONE);
    let mut levels = vec![reduce(&picture, size, page.alpha_mode() != AlphaMode::Premultiplied)];
    while size != UVec2::ONE {
        size = (size / 2).max(UVec2::ONE);
        levels.push(reduce(levels.last()?, size, false));
    }
    let mut levels = levels.into_iter();
    TextureData::new(levels.next()?, AlphaMode::Premultiplied).with_mipmaps(levels).ok()
}

/// `image` at a `size` no larger than its own, premultiplied. It uses a tent filter: a plain
/// average leaves bands in fine stripes unless the sizes divide evenly.
fn reduce(image: &Image, size: UVec2, is_straight: bool) -> Image {
    let columns: Vec<_> = (0..size.x).map(|x| tent(x, size.x, image.width())).collect();
    let mut reduced = Image::new(size.x, size.y);
    let mut blended_row = vec![Vec4::ZERO; image.width() as usize];
    for y in 0..size.y {
        blended_row.fill(Vec4::ZERO);
        let (first_row, weights) = tent(y, size.y, image.height());
        for (row, weight) in (first_row as u32..).zip(weights) {
            for (sum, &pixel) in blended_row.iter_mut().zip(image.row(row)) {
                let pixel = if is_straight { pixel.premultiplied() } else { pixel };
                *sum += Vec4::from_array(pixel.to_array().map(f32::from)) * weight;
            }
        }
        for (pixel, (first, weights)) in reduced.row_mut(y).iter_mut().zip(&columns) {
            let sum: Vec4 =
                blended_row[*first..].iter().zip(weights).map(|(&sum, &weight)| sum * weight).sum();
            *pixel = Color::from((sum + 0.5).to_array().map(|channel| channel as u8));
        }
    }
    reduced
}

/// The first source pixel that counts towards pixel `at` of `count`, and the weights from there on.
fn tent(at: u32, count: u32, source_count: u32) -> (usize, Vec<f32>) {
    let radius = source_count as f32 / count as f32;
    let center = (at as f32 + 0.5) * radius - 0.5;
    let first = (center - radius + 1.0).floor().max(0.0) as usize;
    let end = ((center + radius).ceil() as usize).min(source_count as usize);
    let mut weights: Vec<f32> = (first..end).map(|source| radius - (source as f32 - center).abs()).collect();
    let total: f32 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    (first, weights)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stripes(width: u32, height: u32) -> Image {
        Image::from_fn(width, height, |x, _| if x % 2 == 0 { Color::WHITE } else { Color::BLACK })
    }

    #[test]
    fn fine_stripes_become_an_even_grey_when_an_odd_size_is_halved() {
        for width in [50, 25, 12, 6] {
            let reduced = reduce(&stripes(101, 3), UVec2::new(width, 1), false);
            let inner = &reduced.row(0)[1..width as usize - 1];
            assert!(
                inner.iter().all(|pixel| pixel.r.abs_diff(128) <= 2 && pixel.a == 255),
                "{width}: {inner:?}"
            );
        }
    }

    #[test]
    fn the_same_size_keeps_the_pixels_and_clear_colour_does_not_bleed() {
        assert_eq!(reduce(&stripes(5, 2), UVec2::new(5, 2), false), stripes(5, 2));
        let edge =
            Image::from_fn(
                2,
                1,
                |x, _| if x == 0 { Color::rgb(200, 0, 0) } else { Color::rgba(0, 255, 0, 0) },
            );
        assert_eq!(reduce(&edge, UVec2::ONE, true).pixels(), [Color::rgba(100, 0, 0, 128)]);
    }

    #[test]
    fn a_copy_is_made_once_follows_reloads_and_goes_with_its_last_user() {
        let page = Texture::from_image("photo", stripes(64, 32));
        let copies = Copies::default();
        let copy = || copies.of(&page.clone().into(), Some(UVec2::new(2, 1))).unwrap().texture().clone();
        let (reduced, watch) = (copy(), copy().downgrade());
        assert_eq!((reduced.size(), reduced.data().levels().len()), (UVec2::new(16, 16), 5));
        assert_eq!(reduced, copy());
        page.replace(TextureData::new(Image::filled(64, 32, Color::BLACK), AlphaMode::Straight));
        copies.follow_reloads();
        assert_eq!(reduced.data().levels()[0].pixel(3, 3), Some(Color::BLACK));
        drop(reduced);
        assert!(watch.upgrade().is_none());
    }
}
