use glam::Vec2;
use marionet_core::{Blend, Color, ErrorKind, Rect, View};
use marionet_scene::{Content, NodeId, Scene, Sprite};

use crate::fixtures::*;

/// A sprite whose red channel tells it from the others in a list.
fn tagged(scene: &mut Scene, parent: NodeId, tag: u8) -> NodeId {
    scene.add_to(parent, Sprite::solid(10.0, 10.0)).unwrap().color([tag, 0, 0]).id()
}

fn tags(scene: &mut Scene) -> Vec<u8> {
    scene.draw(&view()).vertices().iter().step_by(4).map(|vertex| vertex.color.r).collect()
}

#[test]
fn siblings_go_by_z_and_the_whole_list_by_global_z() {
    let mut scene = Scene::new();
    let root = scene.root();
    let [one, two] = [1, 2].map(|tag| tagged(&mut scene, root, tag));
    let [three, four, _] = [3, 4, 5].map(|tag| tagged(&mut scene, one, tag));
    assert_eq!(tags(&mut scene), [1, 3, 4, 5, 2]);
    scene.node_mut(four).unwrap().z(-1);
    scene.node_mut(three).unwrap().z(1);
    assert_eq!(tags(&mut scene), [4, 1, 5, 3, 2]);
    scene.node_mut(one).unwrap().global_z(0.5);
    scene.node_mut(two).unwrap().global_z(-0.0);
    assert_eq!(tags(&mut scene), [4, 5, 3, 2, 1]);
    scene.node_mut(one).unwrap().visible(false);
    assert_eq!(tags(&mut scene), [2]);
}

#[test]
fn a_stale_handle_fails_even_when_its_place_is_taken() {
    let mut scene = Scene::new();
    let parent = scene.add(Content::Group).id();
    let child = tagged(&mut scene, parent, 1);
    scene.remove(parent).unwrap();
    let root = scene.root();
    let [new, _] = [2, 3].map(|tag| tagged(&mut scene, root, tag));
    for stale in [parent, child] {
        assert_eq!(scene.node(stale).unwrap_err().kind(), ErrorKind::StaleHandle);
        assert!(scene.remove(stale).is_err() && scene.reparent(new, stale).is_err());
        assert!(scene.add_to(stale, Content::Group).is_err());
    }
    assert_eq!((tags(&mut scene), scene.node_count()), (vec![2, 3], 2));
}

#[test]
fn reparenting_refuses_cycles_and_the_root() {
    let mut scene = Scene::new();
    let top = scene.add(Content::Group).position(30.0, 0.0).id();
    let middle = tagged(&mut scene, top, 1);
    assert!(scene.reparent(top, middle).is_err() && scene.reparent(top, top).is_err());
    assert!(scene.remove(scene.root()).is_err() && scene.reparent(scene.root(), top).is_err());
    assert_eq!(extent(scene.draw(&view())).center(), Vec2::new(30.0, 0.0));
    scene.reparent(middle, scene.root()).unwrap();
    assert_eq!(extent(scene.draw(&view())).center(), Vec2::ZERO);
}

#[test]
fn colour_cascades_only_from_a_parent_that_asks_and_rounds_down() {
    let mut scene = Scene::new();
    let top = scene.add(Content::Group).color([200, 100, 255]).opacity(200).cascade_color(true).id();
    let middle = scene.add_to(top, Content::Group).unwrap().opacity(100).cascade_opacity(true).id();
    let leaf = scene.add_to(middle, texture(4, 4)).unwrap().color([100, 100, 100]).opacity(200).id();
    assert_eq!(scene.node(middle).unwrap().displayed_color(), Color::rgb(200, 100, 255));
    let node = scene.node(leaf).unwrap();
    assert_eq!((node.displayed_color(), node.displayed_opacity()), (Color::rgb(100, 100, 100), 78));
    assert_eq!(scene.draw(&view()).vertices()[0].color, Color::rgba(30, 30, 30, 78));
}

#[test]
fn points_convert_through_anchor_skew_scale_rotation_and_camera() {
    let mut scene = Scene::new();
    let mut node = scene.add(texture(10, 20));
    let id = node.position(50.0, 40.0).rotation(90.0).scale(2.0, 1.0).skew(45.0, 0.0).id();
    let (node, view) = (scene.node(id).unwrap(), view().looking_at(Vec2::new(50.0, 40.0), 0.5));
    // The top right is (5, 10) from the anchor, (15, 10) skewed, (30, 10) scaled and (10, −30) turned.
    let corner = node.to_canvas(Vec2::new(10.0, 20.0), &view);
    assert!(corner.abs_diff_eq(Vec2::new(55.0, 35.0), 1e-4), "{corner}");
    assert!(node.to_local(corner, &view).unwrap().abs_diff_eq(Vec2::new(10.0, 20.0), 1e-3));
    assert!(node.bounds().size().abs_diff_eq(Vec2::new(20.0, 60.0), 1e-3));
    assert_eq!(scene.node_mut(id).unwrap().scale(0.0, 1.0).get().to_local(corner, &view), None);
}

#[test]
fn picking_finds_the_topmost_triangle_inside_its_scissor() {
    let mut scene = Scene::new();
    let below = scene.add(texture(40, 40)).anchor(0.0, 0.0).id();
    let above = scene.add(triangle_frame(&texture(32, 32))).anchor(0.0, 0.0).id();
    let picks =
        |scene: &mut Scene| [(2.0, 18.0), (9.0, 2.0), (50.0, 2.0)].map(|point| scene.pick(point.into()));
    assert_eq!(picks(&mut scene), [Some(above), Some(below), None]);
    scene.node_mut(above).unwrap().scissor(Rect::new(0.0, 0.0, 10.0, 10.0));
    assert_eq!(picks(&mut scene)[0], Some(below));
}

#[test]
fn culling_keeps_a_sprite_whose_box_or_picture_touches_the_canvas() {
    let mut scene = Scene::new();
    let mut spilling = Sprite::new(texture(40, 40));
    spilling.set_stretch(false);
    scene.add(spilling).content_size(2.0, 2.0).position(-10.0, 50.0);
    scene.add(texture(10, 10)).position(-5.0, 50.0);
    scene.add(texture(10, 10)).position(-6.0, 50.0);
    assert_eq!((scene.draw(&view()).vertices().len(), scene.stats().sprites_culled), (8, 1));
    assert_eq!(scene.draw(&view().looking_at(Vec2::ZERO, 1.0)).vertices().len(), 12);
    scene.set_culling(false);
    assert_eq!(scene.draw(&View::new(1, 1)).vertices().len(), 12);
}

#[test]
fn a_batch_takes_only_its_own_sprites_and_overrides_their_blend() {
    let page = texture(8, 8);
    let mut scene = Scene::new();
    let batch = scene.add(Content::Batch(page.clone())).id();
    let inside = scene.add_to(batch, page.clone()).unwrap().position(-500.0, 0.0).id();
    let stranger = scene.add(texture(8, 8)).visible(false).id();
    assert!(scene.add_to(inside, texture(8, 8)).is_err() && scene.add_to(batch, Content::Group).is_err());
    assert!(scene.reparent(stranger, inside).is_err());
    assert!(scene.node_mut(inside).unwrap().set_frame(texture(8, 8)).is_err());
    scene.node_mut(inside).unwrap().blend(Blend::DISABLE).unwrap();
    scene.node_mut(batch).unwrap().blend(Blend::ADDITIVE).unwrap();
    assert_eq!(scene.draw(&view()).runs()[0].state().blend, Blend::ADDITIVE);
    scene.reparent(inside, scene.root()).unwrap();
    assert!(scene.draw(&view()).runs().is_empty(), "outside the batch it is culled");
}

#[test]
fn scissors_nest_and_move_and_materials_are_inherited() {
    let mut scene = Scene::new();
    let panel = scene.add(Content::Group).scissor(Rect::new(0.0, 0.0, 20.0, 20.0)).material(7).id();
    scene
        .add_to(panel, Sprite::solid(200.0, 200.0))
        .unwrap()
        .anchor(0.0, 0.0)
        .scissor(Rect::new(10.0, 0.0, 50.0, 50.0));
    scene.draw(&view());
    scene.node_mut(panel).unwrap().position(30.0, 0.0);
    let state = scene.draw(&view()).runs()[0].state();
    assert_eq!((state.scissor, state.material), (Some(Rect::new(40.0, 0.0, 10.0, 20.0)), 7));
    assert_eq!([39, 40, 49, 50].map(|x| color_at(&mut scene, x, 5).a), [0, 255, 255, 0]);
}

#[test]
fn a_tree_ten_thousand_deep_needs_no_stack() {
    let work = || {
        let mut scene = Scene::new();
        let top = scene.add(Content::Group).id();
        let add = |parent, _| {
            scene.add_to(parent, Sprite::solid(0.0, 0.0)).unwrap().position(1.0 / 128.0, 0.0).id()
        };
        let deepest = (0..10_000).fold(top, add);
        assert_eq!(scene.clone().draw(&view()).vertices().len(), 40_000);
        assert_eq!(scene.node(deepest).unwrap().to_scene().translation.x, 78.125);
        assert_eq!((scene.nodes().count(), scene.node(deepest).unwrap().displayed_opacity()), (10_001, 255));
        scene.remove(top).unwrap();
        assert!(scene.draw(&view()).vertices().is_empty());
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}
