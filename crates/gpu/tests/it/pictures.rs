use glam::Vec2;
use marionet_core::{AlphaMode, Blend, BlendFactor, Canvas, Color, DrawList, DrawState, Rect, Vertex, View};

use crate::support::*;

#[test]
fn every_blend_function_matches_the_cpu() {
    let Some(mut painter) = painter() else { return };
    let texture = gradient(3, AlphaMode::Straight);
    for &src in BlendFactor::ALL {
        for &dst in BlendFactor::ALL.iter().filter(|&&dst| dst != BlendFactor::SrcAlphaSaturate) {
            let mut list = empty_list(Color::rgba(40, 90, 130, 160));
            let state = DrawState::new(Some(&texture), Blend::new(src, dst));
            list.push_quad(state, quad(8.0, 8.0, 32.0, 32.0, Color::rgba(255, 200, 150, 220)));
            assert_matches_cpu(&mut painter, &list, state.blend);
        }
    }
}

#[test]
fn a_pixel_centre_on_an_edge_belongs_to_the_left_and_bottom_edges() {
    let Some(mut painter) = painter() else { return };
    let mut list = empty_list(Color::BLACK);
    list.push_quad(DrawState::new(None, Blend::ADDITIVE), quad(10.5, 20.5, 3.0, 5.0, Color::rgb(100, 0, 0)));
    let expected = marionet_core::Image::from_fn(64, 48, |x, row| {
        let inside = (10..13).contains(&x) && (20..25).contains(&(47 - row));
        Color::rgb(if inside { 100 } else { 0 }, 0, 0)
    });
    assert_eq!(on_gpu(&mut painter, &list).pixels(), expected.pixels());
}

#[test]
fn two_colour_tint_matches_the_cpu_in_every_alpha_mode() {
    let Some(mut painter) = painter() else { return };
    for alpha in [AlphaMode::Straight, AlphaMode::Premultiplied, AlphaMode::MultiplyAfterFilter] {
        let dark = Color::rgba(20, 160, 90, if alpha.samples_premultiplied() { 255 } else { 0 });
        let corners = turned_square(30.0, 24.0, 30.0, 0.4);
        let mut list = empty_list(SLATE);
        let tinted = corners.map(|corner| Vertex { color: Color::rgb(255, 120, 40), dark, ..corner });
        list.push_quad(normal(&gradient(1, alpha)), tinted);
        assert_matches_cpu(&mut painter, &list, alpha);
    }
}

#[test]
fn scissors_follow_the_camera_and_the_pixel_ratio() {
    let Some(mut painter) = painter() else { return };
    let texture = gradient(2, AlphaMode::Premultiplied);
    let mut list =
        DrawList::new(View::new(40, 30).with_pixel_ratio(2.0).looking_at(Vec2::new(30.0, 20.0), 0.5));
    for scissor in [Rect::new(10.0, 5.0, 20.0, 12.0), Rect::new(40.0, 30.0, 900.0, 900.0), Rect::default()] {
        let mut state = normal(&texture);
        state.scissor = Some(scissor);
        list.push_quad(state, whole_canvas());
    }
    assert_matches_cpu(&mut painter, &list, "scissors");
    assert_eq!(painter.stats().draw_calls, 2, "an empty scissor draws nothing");
}

#[test]
fn many_textures_of_mixed_alpha_modes_share_draw_calls() {
    let Some(mut painter) = painter() else { return };
    let modes = [AlphaMode::Premultiplied, AlphaMode::Straight, AlphaMode::MultiplyAfterFilter];
    for (count, calls) in [(1, 1), (3, 1), (9, 1), (16, 1), (17, 2), (40, 3)] {
        let mut list = empty_list(Color::TRANSPARENT);
        for seed in 0..count {
            let corners = quad((seed % 8 * 7) as f32, (seed / 8 * 8) as f32, 10.0, 10.0, Color::WHITE);
            list.push_quad(normal(&gradient(seed, modes[seed as usize % 3])), corners);
        }
        list.push_quad(
            DrawState::new(None, Blend::STRAIGHT),
            quad(2.0, 2.0, 4.0, 4.0, Color::rgba(9, 200, 9, 99)),
        );
        assert_matches_cpu(&mut painter, &list, count);
        assert_eq!(painter.stats().draw_calls, calls, "{count} textures");
    }
}

#[test]
fn triangles_with_coordinates_that_are_not_finite_are_dropped() {
    let Some(mut painter) = painter() else { return };
    let plain = DrawState::new(None, Blend::PREMULTIPLIED);
    let mut clean = empty_list(SLATE);
    clean.push_quad(plain, quad(4.0, 4.0, 9.0, 9.0, Color::WHITE));
    let mut list = clean.clone();
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for position in [[bad, 20.0], [20.0, bad], [bad, bad]] {
            let mut corners = quad(20.5, 10.5, 30.0, 30.0, Color::BLACK);
            corners[1].position = position;
            list.push_mesh(plain, corners, &[0u32, 1, 2]);
        }
    }
    assert_eq!(on_gpu(&mut painter, &list).pixels(), on_gpu(&mut painter, &clean).pixels());
}

#[test]
fn an_enormous_quad_covers_the_canvas() {
    let Some(mut painter) = painter() else { return };
    let mut list = empty_list(SLATE);
    list.push_quad(DrawState::new(None, Blend::PREMULTIPLIED), quad(-1e6, -2e6, 3e6, 3e6, Color::WHITE));
    assert!(on_gpu(&mut painter, &list).pixels().iter().all(|&pixel| pixel == Color::WHITE));
}

#[test]
fn a_million_sprites_take_one_draw_call() {
    let Some(mut painter) = painter() else { return };
    let texture = solid(Color::WHITE);
    let mut list = empty_list(Color::BLACK);
    let out_of_sight = quad(-9.0, -9.0, 1.0, 1.0, Color::WHITE);
    (1..1_000_000).for_each(|_| list.push_quad(normal(&texture), out_of_sight));
    list.push_quad(normal(&texture), quad(0.0, 47.0, 1.0, 1.0, Color::WHITE));
    assert_eq!(on_gpu(&mut painter, &list).pixels()[..2], [Color::WHITE, Color::BLACK]);
    assert_eq!(painter.stats().draw_calls, 1);
}

#[test]
fn one_canvas_takes_pictures_of_any_size() {
    let Some(mut painter) = painter() else { return };
    let mut canvas = Canvas::default();
    // The last is read back in two bands.
    for (width, height) in [(3, 5), (0, 7), (65, 2), (2048, 4100)] {
        let mut list = DrawList::new(View::new(width, height).with_background(SLATE));
        list.push_quad(DrawState::new(None, Blend::PREMULTIPLIED), quad(0.0, 0.0, 1.0, 1.0, Color::WHITE));
        painter.paint_into(&list, &mut canvas).unwrap();
        assert_eq!((canvas.width(), canvas.height()), (width, height));
        let corners =
            [(0, height - 1), (1, height - 1), (0, 0)].map(|(x, y)| canvas.premultiplied().pixel(x, y));
        assert_eq!(corners, [Color::WHITE, SLATE, SLATE].map(|color| (width > 0).then_some(color)));
    }
}
