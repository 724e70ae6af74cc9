//! Cutting pictures out, and nine-patch markers.

use glam::Vec2;
use marionet_atlas::{PackOptions, cut_out, is_nine_patch_name, nine_patch, pack};
use marionet_core::{Color, Image, Limits, PixelRect, Rect, Region, RegionMesh, Turn};

/// Rows of letters, each a colour; `.` is clear.
fn drawn(rows: &str) -> Image {
    let rows: Vec<&[u8]> = rows.split(' ').map(str::as_bytes).collect();
    Image::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| match rows[y as usize][x as usize] {
        b'.' => Color::TRANSPARENT,
        letter => Color::rgb(letter, 0, 0),
    })
}

fn cut(page: &str, region: &Region) -> Image {
    cut_out(&drawn(page), region, &Limits::default()).unwrap()
}

#[test]
fn every_turn_is_undone_and_the_margins_come_back() {
    let region = Region::new(1.0, 0.0, 3.0, 2.0).trimmed(Vec2::new(1.0, 0.0), Vec2::new(4.0, 3.0));
    for (turn, page) in [
        (Turn::None, "xabc xdef"),
        (Turn::Clockwise, "xda xeb xfc"),
        (Turn::Half, "xfed xcba"),
        (Turn::CounterClockwise, "xcf xbe xad"),
    ] {
        assert_eq!(cut(page, &region.clone().turned(turn)), drawn(".abc .def ...."), "{turn:?}");
    }
}

#[test]
fn what_lies_off_the_page_is_clear() {
    assert_eq!(cut("ab cd", &Region::new(-1.0, 1.0, 3.0, 2.0)), drawn(".cd ..."));
}

#[test]
fn a_resized_page_gives_the_stated_size() {
    let mut region = Region::new(2.0, 0.0, 2.0, 3.0);
    region.page_size = Some(Vec2::splat(4.0));
    assert_eq!(cut("ab cd", &region), drawn("bb bb dd"));
}

#[test]
fn a_polygon_frame_leaves_out_its_neighbour() {
    let corners = vec![Vec2::ZERO, Vec2::new(3.0, 0.0), Vec2::new(0.0, 3.0)];
    let mesh = RegionMesh::new(corners.clone(), corners, vec![0, 1, 2]).unwrap();
    assert_eq!(cut("abc dex fxx", &Region::new(0.0, 0.0, 3.0, 3.0).with_mesh(mesh)), drawn("abc de. f.."));
}

#[test]
fn the_first_runs_mark_the_centre_however_the_frame_is_stored() {
    let marked = drawn("..xx.x. .abcde. xfghij. .klmno. .......");
    let mut turns = Vec::new();
    for (width, height) in [(9, 5), (4, 9)] {
        let mut options = PackOptions::default();
        options.max_size = [width, height].into();
        let packed = pack(&[("panel.9.png", &marked)], &options).unwrap();
        let (page, region) = (&packed.pages[0], &packed.atlas.frames[0].region);
        let patch = nine_patch(page, region).unwrap();
        assert_eq!(patch.center, Rect::new(1.0, 1.0, 2.0, 1.0));
        assert_eq!(
            cut_out(page, &patch.region, &Limits::default()),
            Ok(marked.crop(PixelRect::new(1, 1, 5, 3)))
        );
        turns.push(region.turn);
    }
    assert_eq!(turns, [Turn::None, Turn::Clockwise]);
    assert!(is_nine_patch_name("panel.9.png") && !is_nine_patch_name("frame9.png"));
}

#[test]
fn a_side_without_a_marker_stretches_whole() {
    let patch = nine_patch(&drawn("..x. .ab. .cd. ...."), &Region::new(0.0, 0.0, 4.0, 4.0)).unwrap();
    assert_eq!(patch.center, Rect::new(1.0, 0.0, 1.0, 2.0));
    assert_eq!(nine_patch(&drawn("ab"), &Region::new(0.0, 0.0, 2.0, 1.0)), None);
}
