//! From a file's pixels to a texture's.

use marionet_codec::AlphaPolicy::{Cocos, CocosPremultipliedPvr, Guess, Premultiplied, Straight};
use marionet_codec::{AlphaPolicy, PageLayout, PixelFormat, TextureFile, Verdict};
use marionet_core::{AlphaMode, Color, Image};
use png::{BitDepth, ColorType};

use crate::files::*;

const BRIGHT_EDGE: Color = Color::rgba(200, 100, 0, 128);
const DIM_EDGE: Color = Color::rgba(100, 50, 0, 128);
const SPECK: Color = Color::rgba(71, 112, 76, 0);

/// The texture's mode and first texel.
fn load(file: &[u8], policy: AlphaPolicy) -> (AlphaMode, Color) {
    let texture = open(file).into_texture(policy, None);
    (texture.alpha_mode(), texture.levels()[0].pixels()[0])
}

#[test]
fn sprites_are_premultiplied_where_the_engine_does_it() {
    assert_eq!(load(&png(&row_of(&[BRIGHT_EDGE])), Cocos), (AlphaMode::Premultiplied, DIM_EDGE));
    let row = |color, clear, row: &[u8]| load(&png_row(color, BitDepth::Eight, clear, row), Cocos);
    assert_eq!(
        row(ColorType::Rgb, Some(&[0, 1, 0, 2, 0, 3]), &[1, 2, 3]),
        (AlphaMode::Premultiplied, Color::TRANSPARENT)
    );
    assert_eq!(row(ColorType::Rgb, None, &[1, 2, 3]).0, AlphaMode::Straight);
    assert_eq!(
        row(ColorType::GrayscaleAlpha, None, &[200, 9]),
        (AlphaMode::Straight, Color::rgba(200, 200, 200, 9))
    );
    assert_eq!(
        row(ColorType::Grayscale, Some(&[0, 7]), &[7]),
        (AlphaMode::Straight, Color::rgba(7, 7, 7, 0))
    );
}

#[test]
fn a_pvr_is_marked_but_never_multiplied() {
    let data = BRIGHT_EDGE.to_array();
    let new = |flags| pvr3(RGBA8888, flags, [1, 1], 1, &data);
    assert_eq!(load(&new(2), Cocos), (AlphaMode::Premultiplied, BRIGHT_EDGE));
    assert_eq!(load(&new(2), Straight), (AlphaMode::Premultiplied, BRIGHT_EDGE));
    assert_eq!(load(&new(0), CocosPremultipliedPvr), (AlphaMode::Straight, BRIGHT_EDGE));
    assert_eq!(load(&pvr2(0x12, [1, 1], &data), Cocos), (AlphaMode::Straight, BRIGHT_EDGE));
    assert_eq!(
        load(&pvr2(0x12, [1, 1], &data), CocosPremultipliedPvr),
        (AlphaMode::Premultiplied, BRIGHT_EDGE)
    );
}

#[test]
fn a_page_is_guessed_by_its_edges_and_premultiplied_once() {
    let page = |edge| png(&row_of(&[edge, Color::WHITE, Color::TRANSPARENT]));
    assert_eq!(load(&page(BRIGHT_EDGE), Guess), (AlphaMode::Premultiplied, DIM_EDGE));
    assert_eq!(load(&page(DIM_EDGE), Guess), (AlphaMode::Premultiplied, DIM_EDGE));
    assert_eq!(load(&page(DIM_EDGE), Straight), (AlphaMode::Premultiplied, Color::rgba(50, 25, 0, 128)));
    // A glow is brighter than its alpha, and does not refute the claim.
    assert_eq!(load(&page(BRIGHT_EDGE), Premultiplied), (AlphaMode::Premultiplied, BRIGHT_EDGE));
    assert_eq!(open(&page(DIM_EDGE)).into_straight_image(Guess).pixels()[0], Color::rgba(199, 100, 0, 128));
}

#[test]
fn colour_under_alpha_0_never_shows() {
    for policy in [Premultiplied, Guess] {
        let page = |edge, edges| png(&row_of(&[vec![SPECK], vec![edge; edges]].concat()));
        // Where every edge fits under its alpha, an optimiser has been at a premultiplied page.
        for (edge, is_premultiplied) in [(BRIGHT_EDGE, false), (Color::WHITE, false), (DIM_EDGE, true)] {
            assert_eq!(open(&page(edge, 500)).is_premultiplied(policy), is_premultiplied);
            assert_eq!(load(&page(edge, 500), policy), (AlphaMode::Premultiplied, Color::TRANSPARENT));
        }
    }
}

#[test]
fn a_companion_gives_its_red_as_alpha_which_is_multiplied_once() {
    let etc1 = |color| open(&pkm("10", 0, [4, 4], &flat_etc1(color)));
    let paired = |color| etc1(color).with_alpha_companion(etc1([4, 9, 9]));
    assert!(!paired([15; 3]).takes_alpha_companion());
    let sprite = paired([15; 3]).into_texture(Cocos, None);
    assert_eq!(sprite.alpha_mode(), AlphaMode::MultiplyAfterFilter);
    assert_eq!(sprite.levels()[0].pixels()[5], Color::rgba(255, 255, 255, 70));
    assert_eq!(sprite.blocks().unwrap().alpha_levels, Some(vec![flat_etc1([4, 9, 9]).to_vec()]));
    for policy in [Straight, Guess] {
        let page = paired([15; 3]).into_texture(policy, None);
        assert_eq!((page.alpha_mode(), page.blocks()), (AlphaMode::Premultiplied, None));
        assert_eq!(page.levels()[0].pixels()[5], Color::rgba(70, 70, 70, 70));
    }
    assert_eq!(paired([3; 3]).into_texture(Premultiplied, None).alpha_mode(), AlphaMode::Premultiplied);
}

#[test]
fn a_companion_of_another_size_is_stretched() {
    let companion = TextureFile::from_image(row_of(&[Color::BLACK, Color::rgb(200, 0, 0)]));
    let paired = open(&pkm("10", 0, [4, 4], &flat_etc1([1; 3]))).with_alpha_companion(companion);
    let alphas: Vec<u8> = paired.image().row(3).iter().map(|pixel| pixel.a).collect();
    assert_eq!(alphas, [0, 50, 150, 200]);
    assert!(paired.blocks().is_none());
}

#[test]
fn a_pixel_format_reduces_after_premultiplying() {
    let file = TextureFile::from_image(Image::filled(1, 1, Color::rgba(255, 130, 60, 200)));
    for (name, expected) in [
        ("RGBA8888", [200, 102, 47, 200]),
        ("RGBA4444", [204, 102, 34, 204]),
        ("RGB5A1", [206, 99, 41, 255]),
        ("RGB565", [206, 101, 41, 255]),
        ("RGB888", [200, 102, 47, 255]),
        ("A8", [0, 0, 0, 200]),
        ("I8", [125, 125, 125, 255]),
        ("ALPHA_INTENSITY", [125, 125, 125, 200]),
    ] {
        let texture = file.clone().into_texture(Cocos, PixelFormat::from_name(name));
        assert_eq!(
            (texture.alpha_mode(), texture.levels()[0].as_bytes()),
            (AlphaMode::Premultiplied, &expected[..]),
            "{name}"
        );
    }
}

#[test]
fn a_pixel_format_leaves_mipmapped_compressed_and_reduced_textures_alone() {
    for file in [
        pvr2(0x12, [2, 1], &[99; 12]),
        pkm("10", 0, [4, 4], &flat_etc1([5; 3])),
        pvr2(0x10, [1, 1], &[0x55; 2]),
    ] {
        assert_eq!(&open(&file).into_texture(Cocos, Some(PixelFormat::A8)).levels()[0], open(&file).image());
    }
}

#[test]
fn pvrtc_is_parted_although_its_halves_bleed_into_each_other() {
    const RED: u64 = 0xFC00_FC00 << 32;
    const BLACK: u64 = 0x8000_8000 << 32;
    const WHITE: u64 = 0xFFFF_FFFE << 32;
    // Of 8 × 8 blocks in Morton order, the even bits of the index are the row and the odd ones the column.
    let block = |index: u32| match (index & 0b01_0000, index & 0b10_0000) {
        (0, _) => RED,
        (_, 0) => BLACK,
        _ => WHITE,
    };
    let blocks: Vec<u8> = (0..64).flat_map(|index| block(index).to_le_bytes()).collect();
    let file = open(&pvr3(2, 0, [32, 32], 1, &blocks));
    let page = PageLayout { size: Some(glam::UVec2::new(30, 14)), rows_used: 14, is_relative: true };
    assert_eq!((file.is_opaque(), file.has_alpha_below(Some(page))), (true, Verdict::Yes));
    let joined = file.with_alpha_below(Some(page));
    assert_eq!((joined.header().size().to_array(), joined.blocks()), ([30, 14], None));
    assert_eq!(
        [8, 24].map(|x| joined.image().row(8)[x]),
        [0, 255].map(|alpha| Color::rgba(255, 0, 0, alpha))
    );
}
