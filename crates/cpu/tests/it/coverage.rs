//! Which pixels a triangle takes.

use marionet_core::{Blend, BlendFactor, Color, DrawList, DrawState, Rect, View};
use marionet_cpu::CpuPainter;
use proptest::prelude::*;

use crate::scenes::{one_quad, paint_exactly, rectangle, reds, vertex};

/// With [`ONE_LEVEL`], each layer adds 1 to red.
const COUNT: Blend = Blend::new(BlendFactor::One, BlendFactor::One);
const ONE_LEVEL: Color = Color::rgb(1, 0, 0);

/// Half pixels, so that edges often run exactly through centres, or anywhere at all.
fn coordinate(low: i16, high: i16) -> impl Strategy<Value = f32> {
    prop_oneof![
        (low * 2..high * 2).prop_map(|halves| f32::from(halves) / 2.0),
        f32::from(low)..f32::from(high)
    ]
}

#[test]
fn a_centre_on_an_edge_goes_to_the_left_and_the_bottom_edge() {
    let list = one_quad(View::new(3, 3), None, COUNT, rectangle(0.5, 0.5, 2.0, 2.0, ONE_LEVEL));
    assert_eq!(reds(&paint_exactly(&list)), [0, 0, 0, 1, 1, 0, 1, 1, 0]);
}

#[test]
fn vertices_snap_to_a_256th_of_a_pixel() {
    let first_pixel = |left: f32| {
        reds(&paint_exactly(&one_quad(
            View::new(1, 1),
            None,
            COUNT,
            rectangle(left, -1.0, 4.0, 4.0, ONE_LEVEL),
        )))
    };
    assert_eq!([first_pixel(0.5 + 0.4 / 256.0), first_pixel(0.5 + 0.6 / 256.0)], [[1], [0]]);
}

#[test]
fn the_scissor_and_the_camera_apply() {
    let mut list = DrawList::new(View::new(2, 2).with_pixel_ratio(2.0));
    let mut state = DrawState::new(None, COUNT);
    state.scissor = Some(Rect::new(0.5, 0.0, 9.0, 1.0));
    list.push_quad(state, rectangle(-5.0, -5.0, 6.5, 20.0, ONE_LEVEL));
    assert_eq!(reds(&paint_exactly(&list)), [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 1, 0]);
}

#[test]
fn overdraw_counts_layers() {
    let mut list = one_quad(View::new(4, 2), None, COUNT, rectangle(1.0, 0.0, 9.0, 2.0, ONE_LEVEL));
    list.push_quad(DrawState::new(None, COUNT), rectangle(2.0, 0.0, 2.0, 1.0, ONE_LEVEL));
    let overdraw = CpuPainter::new().overdraw(&list).unwrap();
    assert_eq!((overdraw.pixels_drawn(), overdraw.deepest(), overdraw.average()), (8, 2, 1.0));
    assert_eq!([0, 1, 3, 4].map(|x| overdraw.layers(x, 1)), [Some(0), Some(1), Some(2), None]);
    let heat = overdraw.heat_map();
    assert!(heat.pixel(3, 0) == heat.pixel(1, 1) && heat.pixel(3, 0) != heat.pixel(3, 1));
}

proptest! {
    #[test]
    fn a_fan_covers_each_pixel_exactly_once(
        hub in (coordinate(0, 40), coordinate(0, 40)),
        stops in prop::array::uniform4(coordinate(-3, 43)),
        reach in prop::sample::select(vec![3.0, 3.5, 2e4, 1e6, 1e7]),
    ) {
        let (low, high) = (-reach, 40.0 + reach);
        let rim = [
            (low, low), (stops[0], low), (high, low), (high, stops[1]),
            (high, high), (stops[2], high), (low, high), (low, stops[3]),
        ];
        let corners = rim.into_iter().chain([hub]).map(|(x, y)| vertex(x, y, 0.0, 0.0, ONE_LEVEL));
        let indices: Vec<u32> = (0..8).flat_map(|corner| [8, corner, (corner + 1) % 8]).collect();
        let mut list = DrawList::new(View::new(40, 40));
        list.push_mesh(DrawState::new(None, COUNT), corners, &indices);
        prop_assert_eq!(reds(&crate::scenes::paint(&list)), [1; 1600]);
    }

    #[test]
    fn quads_and_triangles_cover_what_the_reference_covers(
        points in prop::collection::vec(prop::array::uniform4((coordinate(-10, 60), coordinate(-10, 60))), 1..6),
        twist in prop::option::of((-0.01f32..0.01, -0.01f32..0.01)),
        squash in prop::sample::select(vec![1.0, 0.05, 0.001]),
    ) {
        let mut list = DrawList::new(View::new(45, 50));
        for [a, mut b, c, d] in points {
            b.1 = a.1 + (b.1 - a.1) * squash;
            let d = twist.map_or(d, |twist| (a.0 - b.0 + c.0 + twist.0, a.1 - b.1 + c.1 + twist.1));
            list.push_quad(DrawState::new(None, COUNT), [a, b, c, d].map(|(x, y)| vertex(x, y, 0.0, 0.0, ONE_LEVEL)));
        }
        let layers = reds(&paint_exactly(&list));
        let overdraw = CpuPainter::new().overdraw(&list).unwrap();
        prop_assert!((0..45 * 50).all(|at| overdraw.layers(at % 45, at / 45) == Some(layers[at as usize].into())));
    }
}
