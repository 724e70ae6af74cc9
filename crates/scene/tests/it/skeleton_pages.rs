//! A skeleton's pages, as games ship them.

use marionet_assets::{Assets, MemorySource};
use marionet_core::{Color, Image};
use marionet_scene::Scene;
use marionet_skeleton::Skeleton;

use crate::fixtures::*;

/// The painted colours of the body and of the hand, once that has moved off it.
fn colors(source: &MemorySource) -> [Color; 2] {
    let mut hero = Skeleton::new(Assets::new(source.clone()).rig("hero.json").unwrap());
    hero.play("reach").unwrap();
    let mut scene = Scene::new();
    scene.add(hero).position(50.0, 50.0);
    scene.advance(0.75);
    [52, 63].map(|x| color_at(&mut scene, x, 50))
}

/// Red and green squares of `side` in the corner of a page that is otherwise clear.
fn page(side: u32, [width, height]: [u32; 2]) -> Vec<u8> {
    png(&Image::from_fn(width, height, |x, y| match (x / side, y / side) {
        (0, 0) => RED,
        (1, 0) => GREEN,
        _ => Color::TRANSPARENT,
    }))
}

#[test]
fn a_page_may_be_resized_padded_or_of_no_stated_size() {
    for (stated, side, real) in [
        ("size: 16, 8\n", 4, [8, 4]),
        ("size: 16, 8\n", 16, [32, 16]),
        ("size: 16, 8\n", 8, [32, 32]),
        ("size: 0, 0\n", 8, [32, 32]),
        ("", 8, [32, 32]),
    ] {
        let source = files();
        source.insert("hero.atlas", RIG_ATLAS.replace("size: 16, 8\n", stated).into_bytes());
        source.insert("hero.png", page(side, real));
        assert_eq!(colors(&source), [RED, GREEN], "{stated:?} {real:?}");
        let hand = Assets::new(source).picture("hero.atlas#hand").unwrap();
        let corner = hand.picture_to_uv().transform_point2(hand.size()) * hand.texture().size().as_vec2();
        assert_eq!(corner.to_array(), [2.0 * side as f32, side as f32]);
    }
}

#[test]
fn an_etc1_page_takes_its_alpha_companion_and_is_multiplied_once() {
    // Sixteen by eight texels of one colour, each channel `17 × level + 2`.
    let flat = |[r, g, b]: [u8; 3]| {
        let block = [r * 17, g * 17, b * 17, 0, 0, 0, 0, 0];
        [b"PKM 10\0\0\0\x10\0\x08\0\x10\0\x08".as_slice(), &block.repeat(8)].concat()
    };
    let source = files();
    source.remove("hero.png");
    source.insert("hero.pkm", flat([15, 6, 0])).insert("hero.pkm@alpha", flat([8, 0, 0]));
    for color in colors(&source) {
        assert!(
            color.to_array().iter().zip([255, 104, 2, 138]).all(|(a, b)| a.abs_diff(b) <= 1),
            "{color:?}"
        );
    }
}

#[test]
fn colour_under_alpha_0_shows_no_specks_whatever_the_atlas_claims() {
    let source = files();
    source.insert("hero.atlas", RIG_ATLAS.replace("size: 16, 8\n", "size: 16, 8\npma: true\n").into_bytes());
    source.insert(
        "hero.png",
        png(&Image::from_fn(16, 8, |x, _| if x < 8 { RED } else { Color { a: 0, ..GREEN } })),
    );
    assert_eq!(colors(&source), [RED, Color::TRANSPARENT]);
}

#[test]
fn every_missing_region_is_named_and_names_and_durations_need_no_atlas() {
    let source = files();
    source.insert("hero.atlas", b"hero.png\nother\nbounds: 0, 0, 8, 8\n".as_slice());
    let assets = Assets::new(source.clone());
    let error = assets.rig("hero.json").unwrap_err();
    assert!(["body", "hand"].iter().all(|name| error.message().contains(name)), "{error}");
    assert!(source.remove("hero.atlas") && source.remove("hero.png"));
    assert_eq!(assets.bare_rig("hero.json").unwrap().animation("reach").unwrap().duration(), 1.0);
}
