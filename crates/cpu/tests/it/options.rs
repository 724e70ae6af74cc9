//! Threads, limits, budgets, cancelling, and reuse.

use marionet_core::{
    AlphaMode, Blend, BlendFactor, CancelToken, Canvas, Color, DrawList, DrawState, ErrorKind, Image, Limits,
    Texture, TextureData, View,
};
use marionet_cpu::CpuPainter;

use crate::scenes::{noise, one_quad, rectangle, reds, texture_of, vertex};

/// Overlapping, translucent triangles, so that any change of order shows.
pub(crate) fn crowd(width: u32, height: u32) -> DrawList {
    let texture = texture_of(noise(20, 20, 5).premultiplied(), AlphaMode::Premultiplied);
    let mut list = DrawList::new(View::new(width, height));
    for triangle in noise(3, 60, 9).pixels().as_chunks::<3>().0 {
        let corners = triangle.map(|random| {
            let [x, y, u, v] = random.to_array().map(|byte| f32::from(byte) / 255.0);
            vertex(x * width as f32, y * height as f32, u, v, Color::WHITE)
        });
        list.push_mesh(DrawState::new(Some(&texture), Blend::PREMULTIPLIED), corners, &[0u32, 1, 2]);
    }
    list
}

fn plain_square(side: u32) -> DrawList {
    one_quad(View::new(side, side), None, Blend::DISABLE, rectangle(0.0, 0.0, 99.0, 99.0, Color::WHITE))
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    let list = crowd(301, 407);
    let alone = CpuPainter::new().with_threads(1).paint(&list).unwrap();
    for threads in [0, 2, 3, 7] {
        assert!(CpuPainter::new().with_threads(threads).paint(&list).unwrap() == alone, "{threads} threads");
    }
}

#[test]
fn threads_that_share_the_sorting_keep_the_picture() {
    let texture = texture_of(noise(20, 20, 5), AlphaMode::Straight);
    let mut list = DrawList::new(View::new(200, 200));
    for (number, &random) in noise(4001, 1, 2).pixels().iter().enumerate() {
        let blend = if number / 700 % 2 == 0 { Blend::STRAIGHT } else { Blend::PREMULTIPLIED };
        let quad = rectangle(f32::from(random.r) * 0.7, f32::from(random.g) * 0.7, 11.1, 9.3, random);
        list.push_quad(DrawState::new(Some(&texture), blend), quad);
    }
    let [alone, shared] = [1, 3].map(|threads| CpuPainter::new().with_threads(threads).paint(&list).unwrap());
    assert!(alone == shared);
}

#[test]
fn what_threads_sort_beyond_the_end_of_a_round_is_painted_once_and_in_order() {
    // With 32 bands, the first thread's half of these fills a round.
    let mut list = DrawList::new(View::new(1, 512));
    let add = DrawState::new(None, Blend::new(BlendFactor::One, BlendFactor::One));
    for quad in 0..34_000 {
        let state = if quad == 16_500 { DrawState::new(None, Blend::DISABLE) } else { add };
        list.push_quad(state, rectangle(0.0, 0.0, 1.0, 512.0, Color::rgb(u8::from(quad % 100 == 0), 0, 0)));
    }
    assert_eq!(reds(CpuPainter::new().with_threads(2).paint(&list).unwrap().premultiplied()), [175; 512]);
}

#[test]
fn a_reused_canvas_keeps_nothing_of_the_frame_before() {
    let (mut painter, mut canvas) = (CpuPainter::new(), Canvas::default());
    for list in [crowd(90, 300), crowd(33, 17), DrawList::new(View::new(50, 50)), crowd(100, 310)] {
        painter.paint_into(&list, &mut canvas).unwrap();
        assert_eq!(canvas, CpuPainter::new().paint(&list).unwrap());
    }
}

#[test]
fn a_list_too_long_for_one_round_is_painted_whole_and_in_order() {
    let mut list = DrawList::new(View::new(1, 1));
    let add = DrawState::new(None, Blend::new(BlendFactor::One, BlendFactor::One));
    let pixel = |red| rectangle(-1.0, -1.0, 3.0, 3.0, Color::rgb(red, 0, 0));
    list.push_quad(DrawState::new(None, Blend::DISABLE), pixel(100));
    let round = 1 << 20;
    for quad in 1..round + 50 {
        list.push_quad(add, pixel(u8::from(quad >= round - 50)));
    }
    assert_eq!(reds(CpuPainter::new().paint(&list).unwrap().premultiplied()), [200]);
}

#[test]
fn replaced_pixels_show_and_the_painter_keeps_no_texture_alive() {
    let texture = texture_of(Image::filled(2, 2, Color::rgb(1, 0, 0)), AlphaMode::Straight);
    let list = one_quad(
        View::new(1, 1),
        Some(&texture),
        Blend::DISABLE,
        rectangle(0.0, 0.0, 1.0, 1.0, Color::WHITE),
    );
    let mut painter = CpuPainter::new();
    assert_eq!(reds(painter.paint(&list).unwrap().premultiplied()), [1]);
    let old_pixels = std::sync::Arc::downgrade(&texture.data());
    texture.replace(TextureData::new(Image::filled(9, 9, Color::rgb(2, 0, 0)), AlphaMode::Straight));
    assert!(old_pixels.upgrade().is_none());
    assert_eq!(reds(painter.paint(&list).unwrap().premultiplied()), [2]);
}

#[test]
fn a_texture_of_the_host_is_refused_by_name() {
    let texture = Texture::external("video", 7, 8, 8, AlphaMode::Straight);
    let list = one_quad(View::new(4, 4), Some(&texture), Blend::DISABLE, Default::default());
    let mut painter = CpuPainter::new();
    let mut canvas = painter.paint(&plain_square(4)).unwrap();
    let error = painter.paint_into(&list, &mut canvas).unwrap_err();
    assert_eq!(error.message(), "the texture \"video\" belongs to the host and has no pixels");
    assert_eq!(canvas, Canvas::default());
}

#[test]
fn a_canvas_over_the_limit_is_refused() {
    let huge = CpuPainter::new().paint(&plain_square(4_000_000_000)).unwrap_err();
    assert_eq!(huge.kind(), ErrorKind::LimitExceeded);
    let mut limits = Limits::default();
    limits.canvas_side = 10;
    let mut painter = CpuPainter::new().with_limits(limits);
    assert!(painter.paint(&plain_square(10)).is_ok());
    assert_eq!(painter.overdraw(&plain_square(11)).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn the_budget_counts_pixels_on_the_canvas() {
    let mut list = DrawList::new(View::new(10, 10));
    let corners =
        [(-9.0, -9.0), (90.0, -9.0), (-9.0, 90.0)].map(|(x, y)| vertex(x, y, 0.0, 0.0, Color::WHITE));
    list.push_mesh(DrawState::new(None, Blend::DISABLE), corners, &[0u32, 1, 2, 0, 1, 2]);
    assert!(CpuPainter::new().with_pixel_budget(200).paint(&list).is_ok());
    let error = CpuPainter::new().with_pixel_budget(199).paint(&list).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
}

#[test]
fn the_budget_counts_the_height_of_what_has_no_area() {
    let mut list = DrawList::new(View::new(10, 10));
    let line = [0.0, 5.0, 10.0].map(|at| vertex(at, at, 0.0, 0.0, Color::WHITE));
    list.push_mesh(DrawState::new(None, Blend::DISABLE), line, &[0u32, 1, 2]);
    let is_allowed = |budget| CpuPainter::new().with_pixel_budget(budget).paint(&list).is_ok();
    assert_eq!([9, 10].map(is_allowed), [false, true]);
}

#[test]
fn cancelling_stops_a_frame_that_would_take_many_minutes() {
    let mut list = DrawList::new(View::new(4000, 4000));
    for _ in 0..100_000 {
        list.push_quad(
            DrawState::new(None, Blend::STRAIGHT),
            rectangle(0.0, 0.0, 4000.0, 4000.0, Color::WHITE),
        );
    }
    let token = CancelToken::new();
    let mut painter = CpuPainter::new().with_cancel(token.clone());
    let painting = std::thread::spawn(move || painter.paint(&list));
    std::thread::sleep(std::time::Duration::from_millis(50));
    token.cancel();
    assert_eq!(painting.join().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
}
