//! Colours worked out by hand, which the kernels and the reference must both give.

use marionet_core::{
    AlphaMode, Blend, BlendFactor, Color, Filter, Image, Sampling, Texture, TextureData, Vertex, View,
};

use crate::scenes::{noise, one_quad, paint_exactly, rectangle, reds, texture_of};

fn red_row(reds: &[u8]) -> Image {
    Image::from_fn(reds.len() as u32, 2, |x, _| Color::rgb(reds[x as usize], 0, 0))
}

/// One row of `width` pixels that shows `u` from `from` to `to`.
fn strip(texture: &Texture, width: u32, from: f32, to: f32) -> Vec<u8> {
    let quad = rectangle(0.0, 0.0, width as f32, 1.0, Color::WHITE)
        .map(|corner| Vertex { uv: [from + (to - from) * corner.uv[0], 0.5], ..corner });
    reds(&paint_exactly(&one_quad(View::new(width, 1), Some(texture), Blend::DISABLE, quad)))
}

fn one_pixel(
    texel: Option<(Color, AlphaMode)>,
    blend: Blend,
    [color, dark, background]: [Color; 3],
) -> Color {
    let texture = texel.map(|(texel, alpha)| texture_of(Image::filled(2, 2, texel), alpha));
    let quad = rectangle(0.0, 0.0, 1.0, 1.0, color).map(|corner| Vertex { dark, ..corner });
    let view = View::new(1, 1).with_background(background);
    paint_exactly(&one_quad(view, texture.as_ref(), blend, quad)).pixels()[0]
}

#[test]
fn an_unscaled_picture_comes_through_unchanged_whichever_way_it_faces() {
    let image = noise(37, 21, 1);
    let texture = texture_of(image.clone(), AlphaMode::Straight);
    let view = View::new(37, 21);
    let upright = rectangle(0.0, 0.0, 37.0, 21.0, Color::WHITE);
    assert_eq!(paint_exactly(&one_quad(view, Some(&texture), Blend::DISABLE, upright)), image);
    let turned = rectangle(37.0, 21.0, -37.0, -21.0, Color::WHITE);
    let picture = paint_exactly(&one_quad(view, Some(&texture), Blend::DISABLE, turned));
    assert!(picture.pixels().iter().eq(image.pixels().iter().rev()));
}

#[test]
fn bilinear_runs_between_texel_centres_and_clamps_or_repeats_beyond() {
    let texture = texture_of(red_row(&[0, 200]), AlphaMode::Straight);
    assert_eq!(strip(&texture, 4, 0.0, 1.0), [0, 50, 150, 200]);
    assert_eq!(strip(&texture, 6, -1.0, 2.0), [0, 0, 0, 200, 200, 200]);
    let mut sampling = Sampling::default();
    sampling.repeat_x = true;
    texture.set_sampling(sampling);
    assert_eq!(strip(&texture, 4, 0.0, 1.0), [50, 50, 150, 150]);
    assert_eq!(strip(&texture, 6, -1.0, 2.0), [0, 200, 0, 200, 0, 200]);
}

#[test]
fn nearest_takes_the_later_texel_when_exactly_between_two() {
    let texture = texture_of(red_row(&[10, 20, 30]), AlphaMode::Straight);
    texture.set_filter(Filter::Nearest);
    assert_eq!(strip(&texture, 6, 0.0, 1.0), [10, 10, 20, 20, 30, 30]);
    assert_eq!(strip(&texture, 3, -1.0 / 6.0, 5.0 / 6.0), [10, 20, 30]);
}

#[test]
fn the_nearest_mipmap_is_sampled() {
    let level = |side: u32| Image::filled(side, side, Color::rgb(side as u8, 0, 0));
    let data = TextureData::new(level(64), AlphaMode::Straight).with_mipmaps([32, 16].map(level)).unwrap();
    let texture = Texture::new("mipmapped", data);
    // The level changes at 64 / √2 and 64 / √8 pixels.
    let shown = [128, 46, 45, 23, 22, 2].map(|width| strip(&texture, width, 0.0, 1.0)[0]);
    assert_eq!(shown, [64, 64, 32, 32, 16, 16]);
}

#[test]
fn colour_is_multiplied_after_filtering_only_in_that_mode() {
    let image = Image::from_fn(2, 2, |x, _| if x == 0 { Color::rgb(200, 0, 0) } else { Color::TRANSPARENT });
    assert_eq!(strip(&texture_of(image.clone(), AlphaMode::Premultiplied), 1, 0.0, 1.0), [100]);
    assert_eq!(strip(&texture_of(image, AlphaMode::MultiplyAfterFilter), 1, 0.0, 1.0), [50]);
}

#[test]
fn the_dark_colour_fills_what_the_texel_lacks() {
    let texel = Color::rgba(51, 51, 51, 153);
    let tinted = |alpha, flag| {
        let tints = [Color::rgb(255, 0, 0), Color::rgba(0, 255, 100, flag), Color::BLACK];
        one_pixel(Some((texel, alpha)), Blend::DISABLE, tints)
    };
    assert_eq!(tinted(AlphaMode::Premultiplied, 255), Color::rgba(51, 102, 40, 153));
    assert_eq!(tinted(AlphaMode::Straight, 0), Color::rgba(51, 204, 80, 153));
}

#[test]
fn each_blend_gives_its_sum() {
    use BlendFactor::*;
    let colors = [Color::rgba(100, 50, 0, 102), Color::BLACK, Color::rgba(200, 100, 50, 204)];
    for (src, dst, expected) in [
        (One, OneMinusSrcAlpha, [220, 110, 30, 224]),
        (SrcAlpha, OneMinusSrcAlpha, [160, 80, 30, 224]),
        (One, One, [255, 150, 50, 204]),
        (SrcAlpha, One, [240, 120, 50, 204]),
        (DstColor, OneMinusSrcAlpha, [198, 80, 30, 204]),
        (One, OneMinusSrcColor, [222, 130, 50, 204]),
        (Zero, OneMinusSrcAlpha, [120, 60, 30, 122]),
        // These read the canvas's alpha, so alpha takes the colour's factors.
        (DstAlpha, Zero, [80, 40, 0, 82]),
        (SrcAlphaSaturate, Zero, [20, 10, 0, 102]),
    ] {
        assert_eq!(one_pixel(None, Blend::new(src, dst), colors).to_array(), expected, "{src:?}, {dst:?}");
    }
}

#[test]
fn vertex_colours_are_interpolated() {
    let quad = rectangle(0.0, 0.0, 5.0, 1.0, Color::BLACK)
        .map(|corner| Vertex { color: Color::rgb((corner.uv[0] * 250.0) as u8, 0, 0), ..corner });
    let picture = paint_exactly(&one_quad(View::new(5, 1), None, Blend::DISABLE, quad));
    assert_eq!(reds(&picture), [25, 75, 125, 175, 225]);
}
