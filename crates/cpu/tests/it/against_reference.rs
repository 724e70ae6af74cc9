//! Random lists, painted by every instruction set and by the reference.

use std::f32::consts::TAU;

use glam::{Affine2, Vec2};
use marionet_core::{
    AlphaMode, Blend, BlendFactor, Color, DrawList, DrawState, Filter, Rect, Sampling, Texture, TextureData,
    Vertex, View,
};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::scenes::{
    errors, noise, one_quad, paint, paint_exactly, rectangle, reference, texture_of, vertex,
};

const SIDE: u32 = 70;

/// Rounding errors have no hard bound, so a fresh seed could fail once in a great while.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() }
}

fn color() -> impl Strategy<Value = Color> {
    prop_oneof![1 => Just(Color::WHITE), 3 => any::<[u8; 4]>().prop_map(Color::from)]
}

pub(crate) fn blend() -> impl Strategy<Value = Blend> {
    let add = Blend::new(BlendFactor::One, BlendFactor::One);
    prop_oneof![
        select(vec![Blend::PREMULTIPLIED, Blend::STRAIGHT, Blend::ADDITIVE, add]),
        (select(BlendFactor::ALL), select(BlendFactor::ALL)).prop_map(|(src, dst)| Blend::new(src, dst)),
    ]
}

prop_compose! {
    pub(crate) fn texture()(
        size in prop::array::uniform2(prop_oneof![1 => 1..4u32, 4 => 4..40u32]),
        seed: u32,
        alpha in select(vec![AlphaMode::Straight, AlphaMode::Premultiplied, AlphaMode::MultiplyAfterFilter]),
        [nearest, repeat_x, repeat_y, mipmapped] in prop::array::uniform4(prop::bool::weighted(0.25)),
    ) -> Texture {
        let levels = if mipmapped { size[0].max(size[1]).ilog2() } else { 0 };
        let level = |level: u32| noise((size[0] >> level).max(1), (size[1] >> level).max(1), seed ^ level);
        let data = TextureData::new(level(0), alpha).with_mipmaps((1..=levels).map(level)).unwrap();
        let texture = Texture::new("noise", data);
        let mut sampling = Sampling::default();
        sampling.filter = if nearest { Filter::Nearest } else { Filter::Linear };
        (sampling.repeat_x, sampling.repeat_y) = (repeat_x, repeat_y);
        texture.set_sampling(sampling);
        texture
    }
}

prop_compose! {
    /// A parallelogram on the subpixel grid, or any four points; evenly tinted, or not.
    fn quad()(
        points in prop::array::uniform4(prop::array::uniform2(-2560..20480)),
        uvs in prop_oneof![
            4 => prop::array::uniform4(prop::array::uniform2(0.0f32..1.0)),
            1 => prop::array::uniform4(prop::array::uniform2(-3.0f32..3.0)),
        ],
        tints in prop::array::uniform4((color(), color())),
        [is_free, is_gradient, has_dark] in prop::array::uniform3(prop::bool::weighted(0.3)),
    ) -> [Vertex; 4] {
        let mut quad = [0, 1, 2, 3].map(|corner| {
            let (color, dark) = tints[if is_gradient { corner } else { 0 }];
            let position = points[corner].map(|subpixels: i32| subpixels as f32 / 256.0);
            Vertex { position, uv: uvs[corner], color, dark: if has_dark { dark } else { Color::BLACK } }
        });
        if !is_free {
            let [a, b, c, _] = quad;
            quad[3].position = [0, 1].map(|axis| a.position[axis] - b.position[axis] + c.position[axis]);
            quad[3].uv = [0, 1].map(|axis| a.uv[axis] - b.uv[axis] + c.uv[axis]);
        }
        quad
    }
}

/// Rounding can put a pixel on the other side of a texel's border, so nearest sampling has a few strays.
fn strays_allowed(texture: Option<&Texture>) -> usize {
    if texture.is_some_and(|texture| texture.sampling().filter == Filter::Nearest) { 8 } else { 0 }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn one_layer_is_within_rounding(
        texture in prop::option::weighted(0.9, texture()),
        quad in quad(),
        blend in blend(),
        background in color(),
        scissor in prop::option::weighted(0.2, prop::array::uniform4(0.0f32..50.0)),
    ) {
        let mut list = DrawList::new(View::new(SIDE, SIDE).with_background(background));
        let mut state = DrawState::new(texture.as_ref(), blend);
        state.scissor = scissor.map(|[x, y, width, height]| Rect::new(x, y, width, height));
        list.push_quad(state, quad);
        // A filter weight is off by up to a level, a blend can count that three times, and a quad can
        // fold over itself.
        let levels = if [Blend::PREMULTIPLIED, Blend::STRAIGHT].contains(&blend) { 3 } else { 4 };
        let strays = errors(&paint(&list), &reference(&list)).filter(|&error| error > levels).count();
        prop_assert!(strays <= strays_allowed(texture.as_ref()), "{strays} pixels are off");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn an_upright_picture_of_any_scale_is_within_rounding(
        [width, height] in prop::array::uniform2(2..40u32),
        corner in prop::array::uniform2(-2560..5120),
        texels_for_a_pixel in prop::array::uniform2(prop_oneof![4 => -2.3f32..2.3, 1 => select(vec![-2.0, -1.0, 1.0, 2.0])]),
        middle in prop::array::uniform2(0.0f32..1.0),
    ) {
        let texture = texture_of(noise(width, height, 3), AlphaMode::Straight);
        let reach = Vec2::from(texels_for_a_pixel) * 64.0 / texture.size().as_vec2();
        let [x, y] = corner.map(|subpixels: i32| subpixels as f32 / 256.0);
        let quad = rectangle(x, y, 64.0, 64.0, Color::WHITE)
            .map(|corner| Vertex { uv: (Vec2::from(middle) + (Vec2::from(corner.uv) - 0.5) * reach).into(), ..corner });
        let list = one_quad(View::new(SIDE, SIDE), Some(&texture), Blend::DISABLE, quad);
        prop_assert!(errors(&paint(&list), &reference(&list)).all(|error| error <= 2));
    }
}

#[test]
fn a_sliver_whose_spans_lie_far_apart_is_painted_whole() {
    let corners = [(0.0, 0.0), (40.0, 0.0), (2000.0, 9.0)].map(|(x, y)| vertex(x, y, 0.0, 0.0, Color::WHITE));
    let mut list = DrawList::new(View::new(2000, 9));
    list.push_mesh(DrawState::new(None, Blend::DISABLE), corners, &[0u32, 1, 2]);
    let picture = paint_exactly(&list);
    assert!((0..9).all(|y| picture.row(y).contains(&Color::WHITE)));
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn errors_do_not_pile_up_over_many_layers(
        sprites in prop::collection::vec((0.0f32..70.0, 0.0f32..70.0, 0.0..TAU, 0.9f32..2.0, any::<u8>()), 150),
        alpha in select(vec![AlphaMode::Straight, AlphaMode::Premultiplied]),
    ) {
        let image = noise(32, 32, 7);
        let texture = texture_of(if alpha == AlphaMode::Straight { image } else { image.premultiplied() }, alpha);
        let mut list = DrawList::new(View::new(SIDE, SIDE));
        for (x, y, angle, scale, opacity) in sprites {
            let placed = Affine2::from_scale_angle_translation(Vec2::splat(scale), angle, Vec2::new(x, y));
            let quad = rectangle(-16.0, -16.0, 32.0, 32.0, Color::from([opacity; 4]))
                .map(|corner| Vertex { position: placed.transform_point2(corner.position.into()).into(), ..corner });
            list.push_quad(DrawState::new(Some(&texture), alpha.normal_blend()), quad);
        }
        let (picture, expected) = (paint(&list), reference(&list));
        prop_assert!(errors(&picture, &expected).all(|error| error <= 3));
        let sum = |bytes: &[u8]| bytes.iter().copied().map(f64::from).sum::<f64>() / bytes.len() as f64;
        prop_assert!((sum(picture.as_bytes()) - sum(expected.as_bytes())).abs() < 0.05, "the error has a bias");
    }
}

#[test]
fn a_long_span_keeps_its_place_on_the_texture() {
    for texture_width in [16_000, 40_000] {
        let texture = texture_of(noise(texture_width, 2, 3), AlphaMode::Straight);
        let mut list = DrawList::new(View::new(16_384, 2));
        list.push_quad(
            DrawState::new(Some(&texture), Blend::DISABLE),
            rectangle(0.25, 0.0, 16_381.0, 2.0, Color::WHITE),
        );
        assert_eq!(errors(&paint(&list), &reference(&list)).max(), Some(1));
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn every_instruction_set_of_this_processor_is_tested() {
    let tested: Vec<_> =
        marionet_cpu::painter_for_each_instruction_set().map(|painter| painter.instruction_set()).collect();
    assert_eq!(tested.contains(&"avx512"), is_x86_feature_detected!("avx512bw"));
    assert_eq!(tested.contains(&"avx2"), is_x86_feature_detected!("avx2"));
    assert_eq!(tested.contains(&"sse4.1"), is_x86_feature_detected!("sse4.1"));
    assert_eq!(tested[0], marionet_cpu::CpuPainter::new().instruction_set());
}

#[cfg(target_arch = "aarch64")]
#[test]
fn neon_is_tested_and_used() {
    let tested: Vec<_> =
        marionet_cpu::painter_for_each_instruction_set().map(|painter| painter.instruction_set()).collect();
    assert_eq!(tested, ["neon"]);
    assert_eq!(marionet_cpu::CpuPainter::new().instruction_set(), "neon");
}
