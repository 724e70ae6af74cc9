//! Numbers that no sound file holds.

use marionet_core::{AlphaMode, Blend, Color, DrawList, DrawState, Image, Rect, Vertex, View};
use marionet_cpu::CpuPainter;
use proptest::prelude::*;

use crate::against_reference::{blend, texture};
use crate::scenes::{one_quad, paint, paint_exactly, rectangle, reds, texture_of};

fn wild(tame: std::ops::Range<f32>) -> impl Strategy<Value = f32> {
    let special =
        vec![f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e-40, 32_768.0, -3e9, 1e20];
    prop_oneof![6 => tame, 1 => prop::sample::select(special), 1 => any::<u32>().prop_map(f32::from_bits)]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(400))]

    #[test]
    fn nothing_outside_the_scissor_is_touched(
        corners in prop::array::uniform4((prop::array::uniform2(wild(-20.0..60.0)), prop::array::uniform2(wild(-1.0..2.0)))),
        colors in prop::array::uniform4(prop::sample::select(vec![Color::WHITE, Color::WHITE, Color::BLACK])),
        texture in texture(),
        blend in blend(),
    ) {
        let background = Color::rgba(1, 2, 3, 4);
        let mut list = DrawList::new(View::new(41, 40).with_background(background));
        let mut state = DrawState::new(Some(&texture), blend);
        state.scissor = Some(Rect::new(3.0, 0.0, 36.0, 38.0));
        let corner = |at: usize| Vertex { position: corners[at].0, uv: corners[at].1, color: colors[at], dark: Color::BLACK };
        list.push_quad(state, [0, 1, 2, 3].map(corner));
        let picture = paint(&list);
        let overdraw = CpuPainter::new().overdraw(&list).unwrap();
        for (x, y) in (0..41).flat_map(|x| (0..40).map(move |y| (x, y))) {
            if !(3..39).contains(&x) || y < 2 {
                prop_assert_eq!((picture.pixel(x, y), overdraw.layers(x, y)), (Some(background), Some(0)));
            }
        }
    }
}

#[test]
fn only_the_triangle_with_the_unsound_corner_is_left_out() {
    for unsound in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for (corner, axis) in [(1, 0), (1, 1), (3, 0), (3, 1)] {
            let mut quad = rectangle(0.0, 0.0, 2.0, 2.0, Color::WHITE);
            quad[corner].position[axis] = unsound;
            let expected = if corner == 1 { [0, 255, 255, 255] } else { [255, 0, 0, 0] };
            assert_eq!(
                reds(&paint_exactly(&one_quad(View::new(2, 2), None, Blend::DISABLE, quad))),
                expected
            );
        }
    }
}

#[test]
fn an_enormous_quad_fills_the_canvas() {
    let texture = texture_of(Image::filled(4, 4, Color::rgb(9, 0, 0)), AlphaMode::Straight);
    for reach in [1e6, 1e15, 1e38] {
        let quad = rectangle(-reach, -reach, 2.0 * reach, 2.0 * reach, Color::WHITE);
        assert_eq!(reds(&paint(&one_quad(View::new(9, 9), Some(&texture), Blend::DISABLE, quad))), [9; 81]);
    }
}

#[test]
fn unsound_views_and_scissors_paint_nothing() {
    let quad = rectangle(0.0, 0.0, 4.0, 4.0, Color::WHITE);
    for view in [View::new(0, 4), View::new(4, 0), View::new(4, 4).with_pixel_ratio(f32::NAN)] {
        assert!(paint(&one_quad(view, None, Blend::DISABLE, quad)).pixels().is_empty());
    }
    let mut list = one_quad(View::new(4, 4).looking_at(glam::Vec2::NAN, 1.0), None, Blend::DISABLE, quad);
    assert_eq!(reds(&paint(&list)), [0; 16]);
    list = DrawList::new(View::new(4, 4));
    let mut state = DrawState::new(None, Blend::DISABLE);
    state.scissor = Some(Rect::new(f32::NAN, 0.0, 4.0, 4.0));
    list.push_quad(state, quad);
    assert_eq!(reds(&paint(&list)), [0; 16]);
}
