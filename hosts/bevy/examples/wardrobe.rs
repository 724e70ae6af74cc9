//! A wardrobe: `cargo run --example wardrobe`. Click a prop to put it on the left puppet, and again to take it
//! off. Space changes its skin, Enter makes it jump, and Backspace undresses it.
//!
//! Save any of the demo's files while it runs, and the change shows.

use bevy::camera::CompositingSpace;
use bevy::prelude::*;
use marionet_bevy::marionet::Item;
use marionet_bevy::{AtlasAsset, Character, MarionetPlugin, SheetFrame};

const PROPS: [(&str, &[&str]); 4] = [
    ("hat", &["hat-crown", "hat-pirate", "hat-straw", "hat-top", "hat-viking", "hat-wizard"]),
    ("weapon", &["tool-axe", "tool-flower", "tool-lantern", "tool-lollipop", "tool-sword", "tool-wand"]),
    ("face", &["face-cat", "face-clown", "face-robot"]),
    ("badge", &["badge-heart", "badge-star"]),
];
const SKINS: [&str; 3] = ["sailor", "wizard", "default"];
const CELL: f32 = 84.0;

/// It holds the props' atlas, which would otherwise be unloaded whenever no prop is worn.
#[derive(Component)]
struct Hero {
    _props: Handle<AtlasAsset>,
}

#[derive(Component)]
struct Prop {
    slot: &'static str,
    key: String,
}

fn main() {
    let window = Window {
        title: "Click a prop; try Space, Enter and Backspace".into(),
        resolution: (1100, 480).into(),
        ..default()
    };
    let plugins = DefaultPlugins
        .set(AssetPlugin {
            file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/../../crates/marionet/demo").into(),
            ..default()
        })
        .set(WindowPlugin { primary_window: Some(window), ..default() });
    App::new()
        .add_plugins((plugins, MarionetPlugin::default()))
        .insert_resource(ClearColor(Color::srgb_u8(36, 32, 74)))
        .add_systems(Startup, set_stage)
        .add_systems(Update, (pick_prop, obey_keys))
        .run();
}

fn set_stage(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera2d, CompositingSpace::Srgb));
    let puppet = || {
        Character::new(assets.load("puppet.json")).with_setup(|puppet| {
            puppet.set_default_fade(0.2);
            puppet.play("idle")?.looping();
            Ok(())
        })
    };
    let hero = Hero { _props: assets.load("props.plist") };
    commands.spawn((hero, puppet(), Transform::from_xyz(-410.0, -210.0, 0.0)));
    commands.spawn((puppet(), Transform::from_xyz(-160.0, -210.0, 0.0)));

    for (row, (slot, names)) in PROPS.into_iter().enumerate() {
        for (column, name) in names.iter().enumerate() {
            let image_mode = SpriteImageMode::Scale(SpriteScalingMode::FitCenter);
            commands.spawn((
                Prop { slot, key: format!("props.plist#{name}.png") },
                SheetFrame::new(assets.load("props.plist"), format!("{name}.png")),
                Sprite { custom_size: Some(Vec2::splat(CELL - 8.0)), image_mode, ..default() },
                Transform::from_xyz(70.0 + CELL * column as f32, 150.0 - 1.2 * CELL * row as f32, 0.0),
            ));
        }
    }
}

fn pick_prop(
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    props: Query<(&Prop, &Transform)>,
    mut hero: Single<&mut Character, With<Hero>>,
) {
    let click = window.cursor_position().filter(|_| buttons.just_pressed(MouseButton::Left));
    let Some(point) = click.and_then(|click| camera.0.viewport_to_world_2d(camera.1, click).ok()) else {
        return;
    };
    let is_hit = |place: &Transform| (place.translation.truncate() - point).abs().max_element() < CELL / 2.0;
    let Some((Prop { slot, key }, _)) = props.iter().find(|(_, place)| is_hit(place)) else { return };

    let is_worn =
        hero.skeleton().is_some_and(|skeleton| skeleton.outfit().picture_keys().contains(&key.as_str()));
    // An item replaces any other of its name, so each slot wears one prop. The badge's slot has no picture to swap.
    match (is_worn, *slot) {
        (true, _) => hero.take_off(*slot),
        (false, "badge") => hero.put_on(Item::new(*slot).overlay(*slot, key)),
        (false, _) => hero.put_on(Item::new(*slot).swap(*slot, key)),
    };
}

fn obey_keys(
    keys: Res<ButtonInput<KeyCode>>,
    mut hero: Single<&mut Character, With<Hero>>,
    mut skin: Local<usize>,
) {
    if keys.just_pressed(KeyCode::Space) {
        hero.put_on(Item::new("clothes").skin(SKINS[*skin]));
        *skin = (*skin + 1) % SKINS.len();
    }
    if keys.just_pressed(KeyCode::Enter) {
        hero.play("jump").edit(|hero| {
            hero.queue("idle")?.looping();
            Ok(())
        });
    }
    if keys.just_pressed(KeyCode::Backspace) {
        hero.undress();
    }
}
