//! Shapes whose outlines are known.

use glam::Vec2;
use marionet_core::{AlphaMode, Color, ErrorKind, Frame, Image, PixelRect, Rect, Region, Texture, Turn};
use marionet_outline::{Outline, TraceOptions, trace, trace_frame, trace_rect, trace_region};

use crate::contract::{checked_trace, picture};

fn ring(outer: f32, inner: f32) -> Image {
    picture(200, 200, |x, y| {
        (inner..outer).contains(&Vec2::new(x as f32, y as f32).distance(Vec2::splat(100.0)))
    })
}

fn bounds(outline: &Outline) -> Rect {
    Rect::around(outline.vertices().iter().copied()).unwrap()
}

#[test]
fn nothing_visible_gives_an_empty_mesh() {
    for image in [Image::new(0, 0), Image::new(9, 0), Image::new(20, 20)] {
        for options in [TraceOptions::default(), TraceOptions::with_max_vertices(8)] {
            assert!(checked_trace(&image, &options).indices().is_empty());
        }
    }
}

#[test]
fn an_opaque_image_gives_its_rectangle() {
    for side in [1, 63, 64, 65] {
        let outline = checked_trace(&Image::filled(side, 7, Color::WHITE), &TraceOptions::default());
        assert_eq!((outline.vertices().len(), outline.saved()), (4, 0.0));
    }
}

#[test]
fn the_threshold_is_on_the_alpha_byte() {
    let ramp = Image::from_fn(256, 1, |x, _| Color::rgba(0, 0, 0, x as u8));
    for (threshold, visible) in [(-1.0, 256), (0.0, 255), (0.99, 255), (1.0, 254), (254.5, 1), (255.0, 0)] {
        let mut options = TraceOptions::default();
        options.threshold = threshold;
        assert_eq!(checked_trace(&ramp, &options).visible_pixels(), visible);
    }
}

#[test]
fn a_larger_epsilon_trades_area_for_vertices_and_stays_near() {
    let epsilons = [0.5, 2.0, 8.0];
    let outlines =
        epsilons.map(|epsilon| checked_trace(&ring(80.0, 0.0), &TraceOptions::with_epsilon(epsilon)));
    assert!(outlines.is_sorted_by(|a, b| a.vertices().len() > b.vertices().len() && a.area() < b.area()));
    for (outline, epsilon) in outlines.iter().zip(epsilons) {
        let reach = outline.vertices().iter().map(|vertex| vertex.distance(Vec2::splat(100.5)) - 80.0);
        assert!(reach.fold(0.0, f32::max) < 1.5 * epsilon + 2.0);
    }
}

#[test]
fn holes_are_cut_out_only_when_they_pay() {
    let mut options = TraceOptions::default();
    let solid = checked_trace(&ring(80.0, 0.0), &options);
    assert!(checked_trace(&ring(80.0, 60.0), &options).area() < solid.area() - 10_000.0);
    assert_eq!(checked_trace(&ring(80.0, 4.0), &options).vertices(), solid.vertices());
    options.holes = false;
    assert_eq!(checked_trace(&ring(80.0, 60.0), &options).vertices(), solid.vertices());
}

#[test]
fn a_budget_joins_the_nearest_islands_first() {
    let corners = [(0, 0), (14, 0), (180, 180), (180, 166)];
    let squares = picture(200, 200, |x, y| {
        corners.iter().any(|&(left, top)| x.wrapping_sub(left) < 10 && y.wrapping_sub(top) < 10)
    });
    assert_eq!(checked_trace(&squares, &TraceOptions::with_max_vertices(16)).area(), 400.0);
    assert!(checked_trace(&squares, &TraceOptions::with_max_vertices(8)).area() <= 500.0);
}

#[test]
fn a_budget_comes_near_the_best_polygon_round_a_disc() {
    let area = checked_trace(&ring(80.0, 0.0), &TraceOptions::with_max_vertices(12)).area();
    let regular = 12.0 * 80.5f32.powi(2) * (std::f32::consts::PI / 12.0).tan();
    assert!(area < 1.015 * regular, "{area} against {regular}");
}

#[test]
fn a_field_of_specks_is_traced_from_larger_cells() {
    let specks = picture(1000, 1000, |x, y| x % 4 == 1 && y % 4 == 1 && x > 500);
    for options in [TraceOptions::with_epsilon(0.5), TraceOptions::with_max_vertices(30)] {
        let outline = trace(&specks, &options).unwrap();
        assert!(
            bounds(&outline).contains(Vec2::new(501.0, 1.0)) && bounds(&outline).contains(Vec2::splat(998.0))
        );
        assert!(outline.saved() > 0.45);
    }
}

#[test]
fn a_rectangle_is_read_alone_and_measured_from_its_own_corner() {
    let image = picture(40, 40, |x, y| x < 10 || (x, y) == (20, 25));
    let outline =
        trace_rect(&image, PixelRect::new(10, 20, 100, 10), &TraceOptions::with_epsilon(0.0)).unwrap();
    assert_eq!((bounds(&outline), outline.size()), (Rect::new(9.5, 4.5, 2.0, 2.0), Vec2::new(100.0, 10.0)));
}

#[test]
fn a_fractional_region_is_filled_to_its_edges() {
    let region = Region::new(1.75, 2.25, 5.5, 3.0);
    for options in [TraceOptions::default(), TraceOptions::with_max_vertices(6)] {
        let outline = trace_region(&Image::filled(9, 9, Color::WHITE), &region, &options).unwrap();
        assert_eq!((bounds(&outline), outline.area()), (Rect::new(0.0, 0.0, 5.5, 3.0), 16.5));
    }
}

#[test]
fn a_turned_and_trimmed_frame_is_traced_upright() {
    let region = Region::new(2.0, 3.0, 4.0, 6.0).turned(Turn::Clockwise).trimmed(Vec2::ONE, Vec2::splat(9.0));
    let texture = Texture::from_image("page", picture(10, 10, |x, y| (x, y) == (7, 3) || x == 9));
    let outline =
        trace_frame(&Frame::new("dot", texture, region.clone()), &TraceOptions::with_epsilon(0.0)).unwrap();
    assert_eq!(bounds(&outline), Rect::new(1.0, 1.0, 1.5, 1.5));
    let on_page = Rect::around(outline.to_mesh(&region).page_positions().iter().copied());
    assert_eq!(on_page, Some(Rect::new(6.5, 3.0, 1.5, 1.5)));
}

#[test]
fn senseless_requests_are_refused() {
    let image = ring(80.0, 0.0);
    for options in [-1.0, f32::NAN]
        .map(TraceOptions::with_epsilon)
        .into_iter()
        .chain([TraceOptions::with_max_vertices(3)])
    {
        assert_eq!(trace(&image, &options).unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
    let hosted = Texture::external("hosted", 1, 8, 8, AlphaMode::Straight);
    assert!(trace_frame(&hosted.into(), &TraceOptions::default()).is_err());
    assert!(checked_trace(&image, &TraceOptions::with_epsilon(f32::MAX)).vertices().len() <= 8);
}
