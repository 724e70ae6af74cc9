use glam::Vec2;
use marionet_core::Color;
use marionet_scene::{NodeId, Scene, Sprite};
use marionet_skeleton::Skeleton;

use crate::fixtures::*;

fn hero_scene() -> (Scene, NodeId) {
    let mut hero = Skeleton::new(assets().rig("hero.json").unwrap());
    hero.play("reach").unwrap();
    let mut scene = Scene::new();
    let id = scene.add(hero).position(50.0, 50.0).id();
    (scene, id)
}

#[test]
fn a_node_follows_a_bone_until_it_is_reparented() {
    let (mut scene, hero) = hero_scene();
    let prop = scene
        .add_to(hero, Sprite::solid(2.0, 2.0))
        .unwrap()
        .position(0.0, 10.0)
        .follow_bone("arm")
        .unwrap()
        .id();
    scene.advance(0.25);
    assert_eq!(scene.node(prop).unwrap().bounds().center(), Vec2::new(55.0, 60.0));
    assert_eq!(color_at(&mut scene, 55, 60), Color::WHITE);
    let error = scene.node_mut(prop).unwrap().follow_bone("arn").unwrap_err();
    assert_eq!(error.help(), Some("did you mean \"arm\"?"));
    scene.reparent(prop, scene.root()).unwrap();
    assert_eq!(scene.node(prop).unwrap().bounds().center(), Vec2::new(0.0, 10.0));
    assert!(scene.node_mut(prop).unwrap().follow_bone("arm").is_err());
}

#[test]
fn a_prop_keeps_its_slots_place_as_the_order_changes() {
    let (mut scene, hero) = hero_scene();
    scene.add_to(hero, Sprite::solid(60.0, 2.0)).unwrap().color(BLUE).draw_at_slot("body").unwrap();
    scene.advance(0.25);
    assert_eq!(
        [48, 56].map(|x| color_at(&mut scene, x, 50)),
        [BLUE, GREEN],
        "over the body, behind the hand"
    );
    scene.advance(0.5);
    assert_eq!(color_at(&mut scene, 65, 50), BLUE, "the hand has gone to the back");
    scene.advance(0.1);
    assert_eq!(color_at(&mut scene, 48, 50), BLUE, "an empty slot still has its place");
}

#[test]
fn props_nested_without_end_are_all_drawn() {
    let (mut scene, top) = hero_scene();
    let hero = scene.node(top).unwrap().skeleton().unwrap().clone();
    (0..2000).fold(top, |parent, _| {
        scene.add_to(parent, hero.clone()).unwrap().draw_at_slot("body").unwrap().id()
    });
    assert_eq!(scene.draw(&view()).vertices().len(), 2001 * 8);
}

#[test]
fn a_skeleton_takes_its_nodes_tint_and_counts_in_bounds_and_picks() {
    let (mut scene, hero) = hero_scene();
    scene.node_mut(hero).unwrap().scale(2.0, 2.0).color([255, 128, 255]);
    assert_eq!(color_at(&mut scene, 50, 50), Color::rgb(0, 128, 0));
    assert_eq!(scene.bounds().unwrap().size(), Vec2::splat(16.0));
    assert_eq!([57.0, 59.0].map(|x| scene.pick(Vec2::new(x, 50.0))), [Some(hero), None]);
    assert_eq!(scene.duration(), 1.0);
}
