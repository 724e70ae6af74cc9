//! The code of `docs/bevy.md`, word for word.

use bevy::ecs::system::RunSystemOnce;

use crate::game::{Game, repository};

use bevy::prelude::*;
use marionet_bevy::marionet::{Fit, Item};
use marionet_bevy::{Character, CharacterEvent, FollowBone, MarionetPlugin, RigSettings, SheetFrame};

#[expect(dead_code, reason = "it opens a window")]
fn main() {
    App::new().add_plugins((DefaultPlugins, MarionetPlugin::default())).add_systems(Startup, start).run();
}

fn start(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    let mut hero = Character::new(assets.load("puppet.json"));
    hero.play_looping("walk").swap("hat", "props.plist#hat-pirate.png");
    commands.spawn((hero, Transform::from_xyz(0.0, -200.0, 0.0)));
}

fn spawn_guard(mut commands: Commands, assets: Res<AssetServer>) {
    let settings = |settings: &mut RigSettings| settings.atlas = Some("puppet.atlas".into());
    let rig = assets.load_builder().with_settings(settings).load("puppet.json");
    commands.spawn(Character::new(rig).with_setup(|guard| {
        guard.set_default_fade(0.2);
        guard.set_skin("sailor")
    }));
}

fn jump(mut hero: Single<&mut Character>) {
    hero.edit(|hero| {
        hero.play("jump")?;
        hero.queue("walk")?.looping();
        Ok(())
    });
}

fn listen(mut events: MessageReader<CharacterEvent>) {
    for event in events.read().filter(|event| event.cue_name() == Some("footstep")) {
        info!("{} took a step", event.entity);
    }
}

fn dress(mut hero: Single<&mut Character>, assets: Res<AssetServer>) {
    let photo: Handle<Image> = assets.load("backdrop.png");
    hero.wear(assets.load("guard.outfit.json"))
        .put_on(Item::new("robe").skin("wizard").hide("hair"))
        .swap_with("face", photo, |swap| swap.fit(Fit::Cover))
        .overlay("badge", "props.plist#badge-star.png")
        .unswap("hat");
}

fn hold_lantern(mut commands: Commands, hero: Single<Entity, With<Character>>, assets: Res<AssetServer>) {
    let lantern = SheetFrame::new(assets.load("props.plist"), "tool-lantern.png");
    let in_front = Transform::from_xyz(0.0, 0.0, 0.1);
    commands.entity(*hero).with_child((FollowBone::new("front-hand"), lantern, in_front));
}

#[test]
fn the_manuals_code_is_this_files() {
    let manual = std::fs::read_to_string(repository().join("docs/bevy.md")).unwrap();
    let blocks = manual.split("```rs\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let items: Vec<_> = blocks.flat_map(|block| block.split("\n\n")).collect();
    assert!(items.len() >= 8);
    for item in items {
        assert!(include_str!("manual.rs").contains(item), "this is not tested:\n{item}");
    }
}

#[test]
fn the_manuals_code_runs() {
    let mut game = Game::headless();
    game.write("guard.outfit.json", r#"{"version": 1, "items": [{"name": "uniform", "hide": ["scarf"]}]}"#);
    // Without it, nothing could load a `Handle<Image>`.
    game.app.register_asset_loader(bevy::image::ImageLoader::new(default())).add_systems(Update, listen);
    let world = game.app.world_mut();
    world.run_system_once(start).unwrap();
    world.run_system_once(jump).unwrap();
    world.run_system_once(dress).unwrap();
    world.run_system_once(hold_lantern).unwrap();
    let hero = world.query_filtered::<Entity, With<Character>>().single(world).unwrap();
    world.run_system_once(spawn_guard).unwrap();
    game.settle();
    game.step(0.1);
    assert_eq!(game.skeleton(hero).outfit().picture_keys(), ["backdrop.png", "props.plist#badge-star.png"]);
    assert_eq!(game.skeleton(hero).playing(0).unwrap().name(), "jump");
    game.expect_no_errors();
}
