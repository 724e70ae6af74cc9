//! Atlas frames and photos must look as their loose pictures would at their best.

use marionet_core::{AlphaMode, RegionMesh, Turn};
use marionet_skeleton::{Fit, Swap};

use super::*;

const SLOTS: [&str; 4] = ["cape", "body", "weapon", "spark"];
const TURNS: [Turn; 4] = [Turn::None, Turn::Clockwise, Turn::Half, Turn::CounterClockwise];

fn wearing(frame: &Frame, fit: Fit) -> Skeleton {
    let mut hero = doll();
    SLOTS.iter().for_each(|&slot| hero.swap(slot, Swap::new(frame).fit(fit)).unwrap());
    hero
}

/// A 14×12 picture that is clear outside `kept`, and that part of it on a page whose other texels are
/// magenta, but for `padding` clear ones round it.
fn loose_and_packed([left, top, width, height]: [u32; 4], turn: Turn, padding: f32) -> (Frame, Frame) {
    let (size, mut kept) = (Vec2::new(14.0, 12.0), pattern(width, height));
    // A cut rim is exact but for corners, which fade along two triangles where filtering would round them.
    for (x, y) in [(0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1)] {
        kept.row_mut(y)[x as usize] = Color::TRANSPARENT;
    }
    let at = |x: f32, y: f32| {
        kept.pixel((x.floor() as i32 - left as i32) as u32, (y.floor() as i32 - top as i32) as u32)
    };
    let loose = Image::from_fn(14, 12, |x, y| at(x as f32, y as f32).unwrap_or_default());
    let region = Region::new(9.0, 7.0, width as f32, height as f32).turned(turn);
    let region = region.trimmed(Vec2::new(left as f32, top as f32), size);
    let (to_picture, area) = (region.picture_to_page().inverse(), region.page_rect());
    let page = Image::from_fn(32, 32, |x, y| {
        let center = Vec2::new(x as f32, y as f32) + 0.5;
        let is_padding = center.cmpgt(area.min - padding).all() && center.cmplt(area.max + padding).all();
        let place = to_picture.transform_point2(center);
        at(place.x, place.y).unwrap_or(if is_padding { Color::TRANSPARENT } else { MAGENTA })
    });
    (loose.into(), Frame::new("packed", Texture::from_image("page", page), region))
}

/// The pictures swapped in have no blue, and the rest of the doll is hidden.
fn shows_a_neighbour(hero: &Skeleton) -> bool {
    let mut hero = hero.clone();
    hero.hide("eyes").unwrap();
    moments(&hero).iter().any(|moment| paint(moment).pixels().iter().any(|pixel| pixel.b > 0))
}

#[test]
fn a_trimmed_or_turned_frame_looks_like_its_loose_picture() {
    for (kept, turn) in [[3, 2, 8, 7], [0, 0, 14, 12], [0, 4, 9, 8], [5, 5, 1, 3]].into_iter().zip(TURNS) {
        for (turn, padding) in [(turn, 0.0), (turn, 1.0), (Turn::Clockwise, 2.0)] {
            let (loose, packed) = loose_and_packed(kept, turn, padding);
            let hero = wearing(&packed, Fit::Stretch);
            assert!(!shows_a_neighbour(&hero), "{kept:?} {turn:?} {padding}");
            assert_look_alike(&hero, &wearing(&loose, Fit::Stretch), 8, 4);
        }
    }
}

#[test]
fn every_fit_goes_by_the_untrimmed_picture() {
    let (loose, packed) = loose_and_packed([3, 2, 8, 7], Turn::CounterClockwise, 2.0);
    for fit in [Fit::Contain, Fit::Natural, Fit::Cover] {
        assert_look_alike(&wearing(&packed, fit), &wearing(&loose, fit), 8, 4);
    }
}

#[test]
fn the_old_pictures_trim_and_turn_make_no_difference() {
    let (loose, packed) = loose_and_packed([3, 2, 8, 7], Turn::CounterClockwise, 2.0);
    let [over_loose, over_packed] = [loose, packed].map(|old| {
        let mut rig = rig_of(DOLL);
        rig.bind(|_| Some(old.clone())).unwrap();
        let mut hero = Skeleton::new(rig);
        SLOTS.iter().chain(&["eyes"]).for_each(|&slot| hero.swap(slot, pattern(9, 13)).unwrap());
        hero
    });
    assert_look_alike(&over_packed, &over_loose, 0, 0);
}

#[test]
fn parts_of_one_atlas_take_one_draw_call_even_on_a_hosts_texture() {
    let (_, packed) = loose_and_packed([3, 2, 8, 7], Turn::Clockwise, 0.0);
    let hosts = Texture::external("host", 7, 32, 32, AlphaMode::Premultiplied);
    let [own, hosted] = [packed.clone(), Frame::new("hosted", hosts, packed.region().clone())].map(|frame| {
        let mut hero = wearing(&frame, Fit::Contain);
        hero.hide("eyes").unwrap();
        let list = list_of(&hero);
        assert_eq!(
            list.runs().iter().map(|run| run.state().texture).collect::<Vec<_>>(),
            [Some(frame.texture())]
        );
        list
    });
    assert_eq!(own.vertices(), hosted.vertices());
}

/// The top left half of a picture, as a polygon frame. Neighbours come within `gap` of its slanted edge.
fn polygon(gap: u32) -> (Frame, Frame) {
    let own = |x: u32, y: u32| pattern(16, 16).pixel(x, y).filter(|_| x + y < 14);
    let loose = Image::from_fn(16, 16, |x, y| own(x, y).unwrap_or_default());
    let other = |x, y| if x + y < 16 + gap && x < 16 && y < 16 { Color::TRANSPARENT } else { MAGENTA };
    let page = Image::from_fn(24, 24, |x, y| own(x, y).unwrap_or(other(x, y)));
    let corners = vec![Vec2::ZERO, Vec2::new(16.0, 0.0), Vec2::splat(8.0), Vec2::new(0.0, 16.0)];
    let mesh = RegionMesh::new(corners.clone(), corners, vec![0, 1, 2, 0, 3, 2]).unwrap();
    let region = Region::new(0.0, 0.0, 16.0, 16.0).with_mesh(mesh);
    (loose.into(), Frame::new("polygon", Texture::from_image("page", page), region))
}

#[test]
fn a_polygon_frame_shows_nothing_else_of_its_rectangle() {
    for gap in [0, 2] {
        let (loose, packed) = polygon(gap);
        let hero = wearing(&packed, Fit::Stretch);
        assert!(!shows_a_neighbour(&hero));
        assert_look_alike(&hero, &wearing(&loose, Fit::Stretch), 8, 4);
        // Only a neighbour that touches the outline calls for a copy.
        assert_eq!(list_of(&hero).runs()[0].state().texture == Some(packed.texture()), gap > 0);
    }
}

#[test]
fn a_photo_far_larger_than_its_slot_does_not_alias() {
    let stripes =
        Frame::from(Image::from_fn(
            601,
            403,
            |x, y| if (x + y / 3) % 2 == 0 { Color::WHITE } else { Color::BLACK },
        ));
    for fit in [Fit::Stretch, Fit::Cover] {
        let picture = paint(&wearing(&stripes, fit));
        for [x, y] in
            [[-15.0, 4.0], ON_CAPE, [40.0, -40.0]].map(|[x, y]| [140.0 + x * ZOOM, 140.0 - y * ZOOM])
        {
            let patch = picture.crop(marionet_core::PixelRect::new(x as u32 - 6, y as u32 - 6, 12, 12));
            assert_eq!(strays(&patch, &Image::filled(12, 12, Color::rgb(128, 128, 128)), 3), 0);
        }
    }
}
