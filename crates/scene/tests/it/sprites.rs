use glam::Vec2;
use marionet_assets::Assets;
use marionet_core::{
    AlphaMode, Blend, Color, DrawList, Filter, Frame, Image, Rect, Region, Texture, TextureData, Turn,
};
use marionet_outline::TraceOptions;
use marionet_scene::{Content, Scene, Sprite};

use crate::fixtures::*;

/// The sprite with its box at the origin.
fn scene_of(sprite: Sprite, size: Option<[f32; 2]>) -> Scene {
    let mut scene = Scene::new();
    let mut node = scene.add(sprite);
    node.anchor(0.0, 0.0);
    if let Some([width, height]) = size {
        node.content_size(width, height);
    }
    scene
}

fn drawn(sprite: Sprite, size: Option<[f32; 2]>) -> DrawList {
    scene_of(sprite, size).draw(&view()).clone()
}

fn columns(list: &DrawList) -> Vec<f32> {
    list.vertices()[..4].iter().map(|vertex| vertex.position[0]).collect()
}

/// A 20×10 picture with 2, 1, 6 and 3 pixels trimmed from its left, top, right and bottom.
fn trimmed_frame(texture: &Texture, turn: Turn) -> Frame {
    let region =
        Region::new(4.0, 8.0, 12.0, 6.0).turned(turn).trimmed(Vec2::new(2.0, 1.0), Vec2::new(20.0, 10.0));
    Frame::new("trimmed", texture.clone(), region)
}

#[test]
fn a_rotated_trimmed_quad_has_its_corners_in_place() {
    let list = drawn(Sprite::new(trimmed_frame(&texture(32, 32), Turn::Clockwise)), None);
    let corners: Vec<_> =
        list.vertices().iter().map(|vertex| (vertex.position, vertex.uv.map(|uv| uv * 32.0))).collect();
    assert_eq!(
        corners,
        [
            ([2.0, 3.0], [4.0, 8.0]),
            ([2.0, 9.0], [10.0, 8.0]),
            ([14.0, 9.0], [10.0, 20.0]),
            ([14.0, 3.0], [4.0, 20.0])
        ]
    );
}

#[test]
fn flips_mirror_the_trim_also_inside_a_batch() {
    let page = texture(32, 32);
    let mut scene = Scene::new();
    let batch = scene.add(Content::Batch(page.clone())).id();
    let sprite = scene.add_to(batch, trimmed_frame(&page, Turn::None)).unwrap().anchor(0.0, 0.0).id();
    scene.draw(&view());
    scene.node_mut(sprite).unwrap().sprite().unwrap().set_flip(true, true);
    assert_eq!(extent(scene.draw(&view())), Rect::new(6.0, 1.0, 12.0, 6.0));
}

#[test]
fn stretch_scales_the_picture_or_only_its_margin() {
    let mut sprite = Sprite::new(trimmed_frame(&texture(32, 32), Turn::None));
    assert_eq!(extent(&drawn(sprite.clone(), Some([40.0, 10.0]))), Rect::new(4.0, 3.0, 24.0, 6.0));
    sprite.set_stretch(false);
    assert_eq!(extent(&drawn(sprite, Some([40.0, 10.0]))), Rect::new(14.0, 3.0, 12.0, 6.0));
}

#[test]
fn texel_stretch_pulls_in_half_a_texel_and_moves_nothing() {
    let mut sprite = Sprite::from_rect(texture(64, 64), Rect::new(2.0, 0.0, 40.0, 8.0), false);
    sprite.set_texel_stretch(true);
    let list = drawn(sprite, None);
    assert_eq!(
        [0, 2].map(|corner| list.vertices()[corner].uv.map(|uv| uv * 64.0)),
        [[2.5, 7.5], [41.5, 0.5]]
    );
    assert_eq!(extent(&list), Rect::new(0.0, 0.0, 40.0, 8.0));
}

#[test]
fn content_scale_makes_texels_smaller() {
    let mut scene = scene_of(Sprite::new(trimmed_frame(&texture(32, 32), Turn::None)), None);
    scene.draw(&view());
    scene.set_content_scale(2.0).unwrap();
    assert_eq!(extent(scene.draw(&view())), Rect::new(1.0, 1.5, 6.0, 3.0));
    assert!(scene.set_content_scale(0.0).is_err());
}

#[test]
fn nine_slice_borders_keep_their_size_until_the_box_is_too_small() {
    let mut sprite = Sprite::new(texture(16, 16));
    sprite.set_center_rect(Rect::new(0.125, 0.25, 0.5, 0.5));
    assert_eq!(columns(&drawn(sprite.clone(), Some([50.0, 16.0]))), [0.0, 2.0, 44.0, 50.0]);
    assert_eq!(columns(&drawn(sprite.clone(), Some([6.0, 16.0]))), [0.0, 3.0, 3.0, 6.0]);
    sprite.set_flip(true, false);
    assert_eq!(columns(&drawn(sprite.clone(), Some([50.0, 16.0]))), [0.0, 6.0, 48.0, 50.0]);
    sprite.set_stretch(false);
    assert_eq!(drawn(sprite, None).vertices().len(), 4);
}

#[test]
fn a_centre_of_no_width_still_fills_the_box() {
    let mut sprite = Sprite::new(texture(16, 16));
    sprite.set_center_rect(Rect::new(0.5, 0.5, 0.0, 0.0));
    let picture = paint(&mut scene_of(sprite, Some([100.0, 100.0])));
    assert!(picture.pixels().iter().all(|pixel| *pixel == Color::WHITE));
}

#[test]
fn insets_on_a_turned_trimmed_frame_look_as_on_the_loose_picture() {
    let in_picture = |x: u32, y: u32| Color::rgb(x as u8 * 12, y as u8 * 25, 200);
    let is_kept = |x, y| (2..14).contains(&x) && (1..7).contains(&y);
    let loose =
        Image::from_fn(20, 10, |x, y| if is_kept(x, y) { in_picture(x, y) } else { Color::TRANSPARENT });
    let is_packed = |x, y| (4..10).contains(&x) && (8..20).contains(&y);
    let page = Image::from_fn(32, 32, |x, y| if is_packed(x, y) { in_picture(y - 6, 10 - x) } else { RED });
    let frames = [Frame::from(loose), trimmed_frame(&Texture::from_image("page", page), Turn::Clockwise)];
    // The trim ends inside a border, inside the centre, and beyond a whole border.
    for (insets, size) in [([4.0, 2.0, 8.0, 4.0], [44.0, 22.0]), ([1.0, 3.0, 3.0, 1.0], [52.0, 22.0])] {
        for flip in [false, true] {
            let [loose, packed] = frames.clone().map(|frame| {
                frame.texture().set_filter(Filter::Nearest);
                let mut sprite = Sprite::new(frame);
                sprite.set_insets(insets[0], insets[1], insets[2], insets[3]).set_flip(flip, flip);
                paint(&mut scene_of(sprite, Some(size)))
            });
            assert!(
                loose == packed && loose.pixels().iter().any(|pixel| pixel.a > 0),
                "{insets:?}, flipped: {flip}"
            );
        }
    }
}

#[test]
fn a_nine_patch_loses_exactly_its_border_whether_turned_or_not() {
    let marked = |x: u32, y: u32| match (x, y) {
        (3..=4, 0) | (0, 2) => Color::BLACK,
        (0 | 11, _) | (_, 0 | 7) => Color::TRANSPARENT,
        _ => GREEN,
    };
    let upright = Frame::from(Image::from_fn(12, 8, marked));
    let turned_page = Texture::from_image("turned", Image::from_fn(8, 12, |x, y| marked(y, 7 - x)));
    let turned = Frame::new("turned", turned_page, Region::new(0.0, 0.0, 12.0, 8.0).turned(Turn::Clockwise));
    for frame in [upright, turned] {
        let sprite = Sprite::nine_patch(frame).unwrap();
        assert_eq!(extent(&drawn(sprite.clone(), None)), Rect::new(0.0, 0.0, 10.0, 6.0));
        let list = drawn(sprite, Some([30.0, 20.0]));
        assert_eq!(columns(&list), [0.0, 2.0, 24.0, 30.0]);
        assert_eq!([4, 8].map(|vertex| list.vertices()[vertex].position[1]), [4.0, 19.0]);
    }
}

#[test]
fn a_polygon_frame_is_neither_stretched_nor_sliced() {
    let mut sprite = Sprite::new(triangle_frame(&texture(32, 32)));
    sprite.set_insets(2.0, 2.0, 2.0, 2.0).set_flip(true, false);
    let list = drawn(sprite, Some([50.0, 50.0]));
    assert_eq!((list.indices().len(), extent(&list)), (3, Rect::new(40.0, 0.0, 10.0, 20.0)));
    assert_eq!(list.vertices()[1].uv, [10.0 / 32.0, 0.0], "with no stated page size, the texture's is used");
}

#[test]
fn a_sprite_keeps_flip_and_tint_from_polygon_to_polygon_and_becomes_a_quad_again() {
    let page = texture(32, 32);
    let mut scene = Scene::new();
    let id = scene.add(triangle_frame(&page)).anchor(0.0, 0.0).color(RED).opacity(128).id();
    scene.node_mut(id).unwrap().sprite().unwrap().set_flip(true, true);
    let before = scene.draw(&view()).clone();
    scene.node_mut(id).unwrap().set_frame(triangle_frame(&page)).unwrap();
    assert_eq!(scene.draw(&view()), &before);
    assert_eq!(
        (before.vertices()[0].position, before.vertices()[0].color),
        ([10.0, 0.0], Color::rgba(128, 0, 0, 128))
    );
    scene.node_mut(id).unwrap().set_frame(page).unwrap();
    assert_eq!(scene.draw(&view()).vertices().len(), 4);
}

#[test]
fn a_new_frame_resets_the_size_and_a_new_texture_the_blend() {
    let page = texture(32, 32);
    let mut scene = Scene::new();
    let mut node = scene.add(page.clone());
    node.content_size(5.0, 5.0).anchor(0.25, 0.25).blend(Blend::ADDITIVE).unwrap();
    node.set_rect(Rect::new(0.0, 0.0, 6.0, 7.0), false).unwrap();
    assert_eq!((node.get().content_size(), node.get().anchor()), (Vec2::new(6.0, 7.0), Vec2::splat(0.25)));
    assert_eq!(node.get().sprite().unwrap().blend(), Blend::ADDITIVE);

    let mut anchored = Region::new(0.0, 0.0, 1.0, 1.0);
    anchored.anchor = Some(Vec2::Y);
    let straight = Texture::new("straight", TextureData::new(Image::new(1, 1), AlphaMode::Straight));
    node.set_frame(Frame::new("anchored", straight, anchored)).unwrap();
    let sprite = node.get().sprite().unwrap();
    assert_eq!(
        (node.get().anchor(), sprite.blend(), sprite.opacity_modify_rgb()),
        (Vec2::Y, Blend::STRAIGHT, false)
    );
}

#[test]
fn a_live_sprite_takes_a_mesh() {
    let page = texture(10, 20);
    let mesh = (**triangle_frame(&page).region().mesh.as_ref().unwrap()).clone();
    let mut scene = Scene::new();
    scene.add(page).set_mesh(mesh).unwrap();
    assert_eq!(scene.draw(&view()).indices().len(), 3);
}

#[test]
fn a_solid_sprite_paints_its_colour_with_no_texture() {
    let mut scene = Scene::new();
    scene.add(Sprite::solid(10.0, 10.0)).position(50.0, 50.0).color(BLUE);
    assert_eq!([50, 56].map(|x| color_at(&mut scene, x, 50)), [BLUE, Color::TRANSPARENT]);
    assert_eq!(scene.draw(&view()).runs()[0].state().texture, None);
}

#[test]
fn a_traced_sprite_paints_every_island_and_an_empty_one_nothing() {
    let islands =
        Image::from_fn(60, 40, |x, y| if x % 40 < 6 && y % 30 < 6 { GREEN } else { Color::TRANSPARENT });
    let frame = Frame::from(islands);
    let traced = Sprite::traced(&frame, &TraceOptions::default()).unwrap();
    assert!(traced.frame().unwrap().region().mesh.is_some());
    assert!(paint(&mut scene_of(traced, None)) == paint(&mut scene_of(Sprite::new(frame), None)));
    let empty = Sprite::traced(Image::new(8, 8), &TraceOptions::default()).unwrap();
    assert_eq!(drawn(empty, None).indices(), [0u32; 0]);
}

#[test]
fn a_frame_without_aliases_or_an_untrimmed_size_is_drawn() {
    let source = files();
    let frame =
        frame_xml("bare", [0, 0, 8, 8], "").replace("<key>spriteSourceSize</key><string>{8,8}</string>", "");
    source.insert("c.plist", plist("a.png", &[frame]));
    let frame = Assets::new(source).picture("c.plist#bare").unwrap();
    assert_eq!(extent(&drawn(Sprite::new(frame), None)), Rect::new(0.0, 0.0, 8.0, 8.0));
}
