//! Packing, writing, and reading back.

use glam::{UVec2, Vec2};
use marionet_atlas::{AtlasFrame, PackOptions, Packed, cut_out, pack, write_plist, write_spine};
use marionet_core::{Color, Image, Limits, Rect, Turn};
use marionet_outline::TraceOptions;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::read;

fn packed(pictures: &[Image], options: &PackOptions) -> Packed {
    let names: Vec<String> = (0..pictures.len()).map(|at| format!("<{at}> & 图.png")).collect();
    let mut packed =
        pack(&names.iter().map(String::as_str).zip(pictures).collect::<Vec<_>>(), options).unwrap();
    packed.atlas.pages.iter_mut().for_each(|page| page.file = "page.png".to_owned());
    packed
}

/// The frames as another program finds them in the written files, with their page numbers.
fn read_back(packed: &Packed, turn: Turn) -> Vec<(usize, AtlasFrame)> {
    if turn == Turn::CounterClockwise {
        let frames = read(write_spine(&packed.atlas).unwrap()).unwrap().frames;
        return frames.into_iter().map(|frame| (frame.page, frame)).collect();
    }
    let frames = |page| read(write_plist(&packed.atlas, page).unwrap()).unwrap().frames;
    (0..packed.pages.len())
        .flat_map(|page| frames(page).into_iter().map(move |frame| (page, frame)))
        .collect()
}

/// Ragged blobs with clear margins, from few enough seeds that some are alike.
fn picture() -> impl Strategy<Value = Image> {
    ([0..4u32, 0..4, 0..4, 0..4], 0..5u32, 0..5u32, 0..3u32).prop_map(
        |([left, top, right, bottom], w, h, seed)| {
            let (width, height) = (w * w + w, h * h);
            Image::from_fn((left + width + right).max(1), (top + height + bottom).max(1), |x, y| {
                let (x, y) = (x.wrapping_sub(left), y.wrapping_sub(top));
                let is_visible = x < width && y < height && x + y >= seed * 3 && (x * 7 + y * 3) % 11 != 0;
                if is_visible {
                    Color::rgba(x as u8, y as u8, 200, 1 + 127 * seed as u8)
                } else {
                    Color::TRANSPARENT
                }
            })
        },
    )
}

fn options() -> impl Strategy<Value = PackOptions> {
    ([32..90u32, 32..90], [0..3u32, 0..3, 0..3, 0..3], any::<[bool; 7]>()).prop_map(
        |(size, spacing, flags)| {
            let mut options = PackOptions::default();
            (options.max_size, options.allow_oversize) = (size.into(), true);
            [options.padding, options.border, options.extrude, options.trim_margin] = spacing;
            let (spine, polygons);
            [
                options.rotate,
                options.trim,
                options.share_duplicates,
                options.power_of_two,
                options.square,
                spine,
                polygons,
            ] = flags;
            options.turn = if spine { Turn::CounterClockwise } else { Turn::Clockwise };
            options.polygons = (polygons && !spine).then(|| TraceOptions::with_epsilon(0.5));
            options
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(96))]

    #[test]
    fn what_is_packed_unpacks_exactly(pictures in vec(picture(), 1..14), options in options()) {
        let packed = packed(&pictures, &options);
        let frames = read_back(&packed, options.turn);
        prop_assert_eq!(frames.len(), pictures.len());
        for (page, frame) in &frames {
            let at = packed.atlas.frames.iter().position(|ours| ours.name == frame.name).unwrap();
            let picture = cut_out(&packed.pages[*page], &marionet_atlas::whole_pixel_region(frame), &Limits::default()).unwrap();
            prop_assert_eq!(picture.pixels(), pictures[at].pixels());
            prop_assert_eq!(frame.region.kept_rect(), packed.atlas.frames[at].region.kept_rect());
        }
    }

    #[test]
    fn pages_keep_their_shape_and_spacing(pictures in vec(picture(), 1..14), options in options()) {
        let packed = packed(&pictures, &options);
        prop_assert_eq!(&packed, &self::packed(&pictures, &options));
        let grown = |frame: &AtlasFrame, by: f32| {
            let area = frame.region.page_rect();
            Rect { min: area.min - by, max: area.max + by }
        };
        for (at, frame) in packed.atlas.frames.iter().enumerate() {
            let size = packed.atlas.pages[frame.page].size.unwrap();
            let outer = grown(frame, (options.extrude + options.border) as f32);
            prop_assert!(outer.min.min_element() >= 0.0 && outer.max.cmple(size.as_vec2()).all());
            prop_assert!(!options.power_of_two || (size.x.is_power_of_two() && size.y.is_power_of_two()));
            prop_assert!((!options.square || size.x == size.y) && (options.rotate || frame.region.turn == Turn::None));
            for other in packed.atlas.frames[..at].iter().filter(|other| other.page == frame.page) {
                let reach = options.extrude as f32 + options.padding as f32 / 2.0;
                let is_apart = grown(frame, reach).intersection(grown(other, reach)).size().min_element() == 0.0;
                prop_assert!(is_apart || (options.share_duplicates && other.region.origin == frame.region.origin));
                prop_assert!(!is_apart || size.cmple(options.max_size).all());
            }
        }
    }
}

fn page_sizes(packed: &Packed) -> Vec<u32> {
    packed.pages.iter().map(|page| page.width() * page.height()).collect()
}

#[test]
fn pieces_that_make_a_rectangle_leave_no_gap() {
    let sizes = [(60, 40), (40, 25), (15, 40), (100, 10), (30, 50), (70, 30), (20, 70)];
    let pictures = sizes.map(|(width, height)| Image::filled(width, height, Color::WHITE));
    let mut options = PackOptions::default();
    options.padding = 0;
    assert_eq!(page_sizes(&packed(&pictures, &options)), [10_000]);
}

#[test]
fn pictures_that_are_alike_once_trimmed_share_their_pixels() {
    let dot = |at| Image::from_fn(9, 9, |x, y| if (x, y) == at { Color::WHITE } else { Color::TRANSPARENT });
    let packed = packed(&[dot((1, 2)), dot((7, 7))], &PackOptions::default());
    assert_eq!((page_sizes(&packed), packed.atlas.frames[1].region.trim), (vec![1], Vec2::splat(7.0)));
}

#[test]
fn extrusion_repeats_edges_and_corners() {
    let mut options = PackOptions::default();
    (options.extrude, options.rotate) = (2, false);
    let color = |x: u32, y: u32| Color::rgb(x as u8, y as u8, 0);
    let expected = Image::from_fn(7, 6, |x, y| color(x.clamp(2, 4) - 2, y.clamp(2, 3) - 2));
    assert_eq!(packed(&[Image::from_fn(3, 2, color)], &options).pages, [expected]);
}

#[test]
fn bleeding_colours_only_the_clear_pixels_next_to_visible_ones() {
    let mut options = PackOptions::default();
    (options.bleed, options.border) = (true, 2);
    let page = packed(&[Image::filled(1, 1, Color::rgba(9, 8, 7, 6))], &options).pages.remove(0);
    assert_eq!(page.row(2)[..3], [Color::TRANSPARENT, Color::rgba(9, 8, 7, 0), Color::rgba(9, 8, 7, 6)]);
}

#[test]
fn a_premultiplied_glow_is_not_trimmed_away() {
    let mut options = PackOptions::default();
    options.premultiplied = true;
    assert_eq!(page_sizes(&packed(&[Image::filled(4, 4, Color::rgba(90, 0, 0, 0))], &options)), [16]);
}

#[test]
fn what_cannot_be_packed_or_written_is_refused_by_name() {
    let (mut options, wall) = (PackOptions::default(), Image::filled(40, 9, Color::WHITE));
    options.max_size = UVec2::splat(32);
    let too_large = pack(&[("wall", &wall)], &options).unwrap_err();
    assert_eq!(too_large.message(), "\"wall\" is 40×9, too large for a page of 32×32");
    let mut twice = pack(&[("a:b", &wall), ("a:b", &wall)], &PackOptions::default()).unwrap().atlas;
    assert_eq!(write_plist(&twice, 0).unwrap_err().message(), "two frames are called \"a:b\"");
    twice.pages[0].file = "page.png".to_owned();
    twice.frames.pop();
    assert!(write_spine(&twice).unwrap_err().message().contains("\"a:b\""));
    assert!(pack(&[], &options).unwrap().pages.is_empty());
}
