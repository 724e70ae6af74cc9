//! Making the mipmap levels of a picture.
//!
//! Each texel is the plain average of the area that it covers. A wider filter would be a little smoother, but
//! would reach further into a frame's neighbours on its page.

use glam::{Vec3, Vec4};

use crate::{AlphaMode, Color, Image};

/// After so many a texel spans 32, a small frame's size. Coarser levels would show mostly its neighbours, all
/// along any part that is squashed flat.
const MOST_HALVINGS: usize = 5;

/// The weight of a straight texel's colour beyond its alpha, so that an area of clear ones keeps its colour.
const LEAST_WEIGHT: f32 = 1.0 / 1024.0;

/// The levels below `full`, in its own alpha mode.
pub(crate) fn levels_below(full: &Image, alpha: AlphaMode) -> Vec<Image> {
    let mut levels: Vec<Image> = Vec::new();
    for _ in 0..MOST_HALVINGS.min(full.width().max(full.height()).ilog2() as usize) {
        let above = levels.last().unwrap_or(full);
        levels.push(match alpha {
            AlphaMode::Premultiplied => halved(above, channels, rounded),
            _ => bled(halved(above, weighted, unweighted)),
        });
    }
    levels
}

/// Averages what `read` makes of the texels, and stores what `write` makes of that.
fn halved(image: &Image, read: impl Fn(Color) -> Vec4, write: impl Fn(Vec4) -> Color) -> Image {
    let mut half = Image::new((image.width() / 2).max(1), (image.height() / 2).max(1));
    let columns: Vec<_> = (0..half.width()).map(|x| shares(x, image.width())).collect();
    // The last texel's shares may reach past the row, with no weight.
    let mut blended = vec![Vec4::ZERO; image.width() as usize + 2];
    for y in 0..half.height() {
        blended.fill(Vec4::ZERO);
        for (row, share) in (2 * y..).zip(shares(y, image.height())).filter(|&(_, share)| share > 0.0) {
            blended.iter_mut().zip(image.row(row)).for_each(|(sum, &texel)| *sum += read(texel) * share);
        }
        for ((texel, share), sums) in
            half.row_mut(y).iter_mut().zip(&columns).zip(blended.windows(3).step_by(2))
        {
            *texel = write(sums[0] * share[0] + sums[1] * share[1] + sums[2] * share[2]);
        }
    }
    half
}

/// How much of texel `at` is made of the three from `2 × at` on, when a side of `length` is halved. Dropping an odd
/// side's last texel instead would stretch the picture.
fn shares(at: u32, length: u32) -> [f32; 3] {
    let half = length / 2;
    match length {
        1 => [1.0, 0.0, 0.0],
        _ if length.is_multiple_of(2) => [0.5, 0.5, 0.0],
        _ => [half - at, half, at + 1].map(|share| share as f32 / length as f32),
    }
}

/// Gives clear texels the colour of the visible ones beside them, as filtering straight texels mixes it in.
fn bled(mut image: Image) -> Image {
    let around = |at: u32, length: u32| at.saturating_sub(1)..(at + 2).min(length);
    for y in 0..image.height() {
        for x in 0..image.width() {
            if image.row(y)[x as usize].a > 0 {
                continue;
            }
            let columns = around(x, image.width());
            let near = around(y, image.height())
                .flat_map(|row| &image.row(row)[columns.start as usize..columns.end as usize]);
            let sum: Vec4 = near.filter(|texel| texel.a > 0).map(|&texel| weighted(texel)).sum();
            if sum.w > 0.0 {
                image.row_mut(y)[x as usize] = Color { a: 0, ..unweighted(sum) };
            }
        }
    }
    image
}

#[inline]
fn channels(texel: Color) -> Vec4 {
    Vec4::new(texel.r.into(), texel.g.into(), texel.b.into(), texel.a.into())
}

#[inline]
fn rounded(channels: Vec4) -> Color {
    let [red, green, blue, alpha] = (channels + 0.5).to_array();
    Color::rgba(red as u8, green as u8, blue as u8, alpha as u8)
}

#[inline]
fn weighted(straight: Color) -> Vec4 {
    channels(straight) * Vec3::splat(f32::from(straight.a) + LEAST_WEIGHT).extend(1.0)
}

#[inline]
fn unweighted(mean: Vec4) -> Color {
    rounded(mean / Vec3::splat(mean.w + LEAST_WEIGHT).extend(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED: Color = Color::rgb(200, 0, 0);

    #[test]
    fn sides_are_halved_five_times_at_most_and_never_below_one() {
        let sizes = |width, height| -> Vec<_> {
            let levels = levels_below(&Image::filled(width, height, RED), AlphaMode::Premultiplied);
            assert!(levels.iter().flat_map(Image::pixels).all(|&texel| texel == RED));
            levels.iter().map(|level| (level.width(), level.height())).collect()
        };
        assert_eq!(sizes(1, 1), []);
        assert_eq!(sizes(1, 7), [(1, 3), (1, 1)]);
        assert_eq!(sizes(301, 6), [(150, 3), (75, 1), (37, 1), (18, 1), (9, 1)]);
    }

    #[test]
    fn every_texel_of_an_odd_side_counts_alike() {
        for (lit, expected) in [[100, 0], [100, 0], [50, 50], [0, 100], [0, 100]].into_iter().enumerate() {
            let grey = |at: u32| if at as usize == lit { Color::rgb(250, 250, 250) } else { Color::BLACK };
            for line in [Image::from_fn(5, 1, |x, _| grey(x)), Image::from_fn(1, 5, |_, y| grey(y))] {
                let levels = levels_below(&line, AlphaMode::Premultiplied);
                assert_eq!(levels[0].pixels().iter().map(|texel| texel.r).collect::<Vec<_>>(), expected);
            }
        }
    }

    #[test]
    fn colour_under_clear_texels_stays_out_unless_it_is_a_premultiplied_glow() {
        let edge = Image::from_fn(6, 1, |x, _| if x == 0 { RED } else { Color::rgba(0, 80, 0, 0) });
        for mode in [AlphaMode::Straight, AlphaMode::MultiplyAfterFilter] {
            let expected = [Color { a: 128, ..RED }, Color { a: 0, ..RED }, Color::rgba(0, 80, 0, 0)];
            assert_eq!(levels_below(&edge, mode)[0].pixels(), expected);
        }
        assert_eq!(
            levels_below(&edge, AlphaMode::Premultiplied)[0].pixels()[0],
            Color::rgba(100, 40, 0, 128)
        );
    }
}
