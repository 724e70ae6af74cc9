//! Leaving out what is clear or hidden changes no byte.

use std::f32::consts::TAU;

use glam::{Affine2, Vec2};
use marionet_core::{
    AlphaMode, Blend, BlendFactor, Color, DrawList, DrawState, Filter, Image, Texture, TextureData, Vertex,
    View,
};
use proptest::prelude::*;
use proptest::sample::select;

use crate::against_reference::seeded;
use crate::scenes::{noise, one_quad, paint, rectangle, reds, texture_of};

const PAGE: u32 = 161;
const PICTURE: u32 = 36;

/// In its first and its last corner, a picture with clear, opaque and glowing parts, and specks in them.
/// The rest is clear or, so that the page gets no mask, noise.
fn page(alpha: AlphaMode, seed: u32, has_mask: bool) -> Texture {
    let noise = noise(PAGE, PAGE, seed);
    let image = Image::from_fn(PAGE, PAGE, |x, y| {
        let random = noise.row(y)[x as usize];
        let (x, y) = if x.min(y) >= PAGE - PICTURE { (PAGE - 1 - x, PAGE - 1 - y) } else { (x, y) };
        match ((x + seed % 4) / 17 + (y + seed % 3) / 17 * 2) % 5 {
            _ if x.max(y) >= PICTURE => [random, Color::TRANSPARENT][usize::from(has_mask)],
            _ if random.r == 0 => random,
            0 | 3 => Color::rgb(random.r, random.g, random.b),
            1 | 4 => Color::TRANSPARENT,
            _ => Color::rgba(random.r, 0, 0, 0),
        }
    });
    texture_of(image, alpha)
}

prop_compose! {
    /// Shows one of a page's pictures, and what lies beyond the page's edges there.
    fn sprite()(
        (x, y, angle) in (0.0f32..60.0, 0.0f32..60.0, prop_oneof![Just(0.0), 0.0..TAU]),
        scale in prop_oneof![Just(1.0), 0.4f32..3.0],
        color in select(vec![Color::WHITE, Color::rgb(200, 9, 90), Color::rgb(1, 2, 3), Color::rgba(254, 254, 254, 254)]),
        (is_last, is_snapped) in (any::<bool>(), any::<bool>()),
    ) -> [Vertex; 4] {
        let place = if is_snapped { Vec2::new(x, y).round() } else { Vec2::new(x, y) };
        let placed = Affine2::from_scale_angle_translation(Vec2::splat(scale), angle, place);
        let (first, side) = if is_snapped { (0.0, 34.0) } else { (-6.0, 40.0) };
        let first = if is_last { PAGE as f32 - first - side } else { first };
        rectangle(-side / 2.0, -side / 2.0, side, side, color).map(|corner| Vertex {
            position: placed.transform_point2(corner.position.into()).into(),
            uv: corner.uv.map(|share| (first + share * side) / PAGE as f32),
            ..corner
        })
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_page_with_a_mask_paints_as_one_without(
        sprites in prop::collection::vec((sprite(), 0..9usize), 30),
        alpha in select(vec![AlphaMode::Straight, AlphaMode::Premultiplied]),
        filter in select(vec![Filter::Linear, Filter::Linear, Filter::Nearest]),
        seed: u32,
    ) {
        let others = [Blend::PREMULTIPLIED, Blend::STRAIGHT, Blend::ADDITIVE, Blend::new(BlendFactor::DstColor, BlendFactor::Zero)];
        let [with, without] = [true, false].map(|has_mask| {
            let (texture, mut list) = (page(alpha, seed, has_mask), DrawList::new(View::new(61, 59)));
            texture.set_filter(filter);
            for &(quad, blend) in &sprites {
                list.push_quad(DrawState::new(Some(&texture), *others.get(blend).unwrap_or(&alpha.normal_blend())), quad);
            }
            let picture = paint(&list);
            assert_eq!(texture.data().byte_size() > (4 * PAGE * PAGE) as usize, has_mask);
            picture
        });
        prop_assert!(with == without);
    }
}

#[test]
fn a_mask_goes_with_its_pixels_and_is_counted() {
    let filled = |color| TextureData::new(Image::filled(32, 32, color), AlphaMode::Premultiplied);
    let texture = Texture::new("changing", filled(Color::TRANSPARENT));
    let mut list = one_quad(
        View::new(1, 1),
        None,
        Blend::PREMULTIPLIED,
        rectangle(0.0, 0.0, 1.0, 1.0, Color::rgb(100, 0, 0)),
    );
    list.push_quad(
        DrawState::new(Some(&texture), Blend::PREMULTIPLIED),
        rectangle(-9.0, -9.0, 30.0, 30.0, Color::WHITE),
    );
    for (color, red) in [(Color::TRANSPARENT, 100), (Color::rgb(7, 0, 0), 7), (Color::TRANSPARENT, 100)] {
        texture.replace(filled(color));
        assert_eq!(texture.data().byte_size(), 4096);
        assert_eq!(reds(&paint(&list)), [red]);
        assert_eq!(texture.data().byte_size(), 4096 + 256);
    }
    texture.replace(filled(Color::rgba(1, 0, 0, 51)));
    assert_eq!(reds(&paint(&list)), [81]);
}

#[test]
fn each_mipmap_level_has_a_mask_of_its_own() {
    let clear = TextureData::new(Image::filled(64, 64, Color::TRANSPARENT), AlphaMode::Premultiplied);
    let texture =
        Texture::new("levels", clear.with_mipmaps([Image::filled(32, 32, Color::rgb(7, 0, 0))]).unwrap());
    for (side, red) in [(60.0, 0), (30.0, 7)] {
        let quad = rectangle(-9.0, -9.0, side, side, Color::WHITE);
        assert_eq!(
            reds(&paint(&one_quad(View::new(1, 1), Some(&texture), Blend::PREMULTIPLIED, quad))),
            [red]
        );
    }
}
