use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CompositingSpace, Hdr};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::sprite_render::AlphaMode2d;
use marionet::{Scene, Skeleton, Swap};
use marionet_bevy::Character;

use crate::game::{BACKGROUND, Game, SIDE, bevy_image, scene_of};

/// A slot in each blend mode, plain and with two-colour tint, that overlap.
fn blend_rig() -> String {
    let cases = ["normal", "additive", "multiply", "screen"].into_iter().flat_map(|blend| {
        [r#""color": "ffffffff""#, r#""color": "ffc060b0", "dark": "2050c0""#].map(|tint| (blend, tint))
    });
    let (slots, skin): (Vec<_>, Vec<_>) = cases
        .enumerate()
        .map(|(n, (blend, tint))| {
            let (x, y) = (n % 2 * 90, 60 + n / 2 * 70);
            (
                format!(r#"{{"name": "s{n}", "bone": "root", "attachment": "cap", "blend": "{blend}", {tint}}}"#),
                format!(r#""s{n}": {{"cap": {{"x": {x}, "y": {y}, "rotation": 10, "width": 150, "height": 110}}}}"#),
            )
        })
        .unzip();
    format!(
        r#"{{"skeleton": {{"spine": "4.2"}}, "bones": [{{"name": "root"}}], "slots": [{}],
            "skins": [{{"name": "default", "attachments": {{{}}}}}]}}"#,
        slots.join(", "),
        skin.join(", ")
    )
}

#[test]
fn characters_look_as_the_cpu_painter_paints_them() {
    let mut game = Game::drawing();
    let hero = game.puppet();
    let mut plain = Skeleton::new(game.plain_assets().rig("puppet.json").unwrap());
    game.expect_picture("setup", &mut scene_of(&plain), 2);

    let change = |skeleton: &mut Skeleton| {
        skeleton.set_skin("wizard")?;
        skeleton.set_color(marionet::Color::rgba(255, 200, 160, 220));
        skeleton.play("dance").map(drop)
    };
    game.character(hero).edit(change);
    change(&mut plain).unwrap();
    for frame in ["dance-1", "dance-2"] {
        game.step(0.2);
        plain.advance(0.2);
        game.expect_picture(frame, &mut scene_of(&plain), 3);
    }

    game.write("blends.json", blend_rig());
    let blends = Character::new(game.load("blends.json"));
    game.entity(hero).insert(blends);
    game.settle();
    let plain = Skeleton::new(game.plain_assets().rig("blends.json").unwrap());
    game.expect_picture("blends", &mut scene_of(&plain), 3);
}

#[test]
fn characters_are_sorted_placed_and_hidden_as_sprites_are() {
    let mut game = Game::drawing();
    let plain = Skeleton::new(game.plain_assets().rig("puppet.json").unwrap());
    let mut scene = Scene::new();
    // Spawned out of order. Those at 2 and 3 are neighbours, and share a batch.
    for (z, x, scale) in [(3, 300.0, -0.75), (0, 120.0, 1.0), (2, 220.0, 1.0), (5, 440.0, 0.5)] {
        let parent = game.spawn((Transform::from_xyz(x, 0.0, z as f32), Visibility::default()));
        let place = Transform::from_xyz(0.0, 30.0, 0.0).with_scale(Vec3::new(scale, scale.abs(), 1.0));
        game.spawn((Character::new(game.load("puppet.json")), place, ChildOf(parent)));
        scene.add(plain.clone()).position(x, 30.0).scale(scale, scale.abs()).z(z);
    }
    for (z, y, [r, g, b]) in [(-1, 260.0, [0, 0, 0]), (4, 100.0, [255, 0, 0]), (1, 180.0, [0, 255, 0])] {
        let bar = Sprite::from_color(Color::srgb_u8(r, g, b), Vec2::new(400.0, 40.0));
        game.spawn((bar, Transform::from_xyz(224.0, y, z as f32)));
        scene.add(marionet::Sprite::solid(400.0, 40.0)).position(224.0, y).color([r, g, b]).z(z);
    }
    let material = ColorMaterial { alpha_mode: AlphaMode2d::Blend, ..Color::srgb_u8(0, 0, 255).into() };
    let mesh = (Mesh2d(game.add(Rectangle::new(400.0, 20.0).into())), MeshMaterial2d(game.add(material)));
    game.spawn((mesh, Transform::from_xyz(224.0, 140.0, 0.5)));
    scene.add(marionet::Sprite::solid(400.0, 20.0)).position(224.0, 140.0).color([0, 0, 255]).z(1);
    let in_front = Transform::from_xyz(224.0, 20.0, 9.0);
    game.spawn((Character::new(game.load("puppet.json")), in_front, Visibility::Hidden));
    game.spawn((Character::new(game.load("puppet.json")), in_front, RenderLayers::layer(1)));
    let outside =
        game.spawn((Character::new(game.load("puppet.json")), Transform::from_xyz(900.0, 0.0, 0.0)));
    game.settle();
    game.expect_picture("order", &mut scene, 3);
    assert!(!game.entity(outside).get::<ViewVisibility>().unwrap().get());
}

#[test]
fn a_part_has_a_sprites_colour_under_any_camera() {
    let mut game = Game::drawing();
    let hero = game.puppet();
    let pane = marionet::Image::filled(8, 8, marionet::Color::rgba(230, 120, 40, 160));
    let image = game.add(bevy_image(&pane));
    // Clear of the body: one of Bevy's images, one of Marionet's textures, and a sprite.
    game.character(hero).overlay_with("badge", &image, |swap| swap.offset(-150.0, -20.0));
    game.character(hero).edit(|hero| hero.overlay("badge", Swap::new(pane).offset(180.0, 20.0)));
    game.spawn((Sprite::from_image(image), Transform::from_xyz(20.0, 20.0, 0.0)));
    game.settle();
    let across = game.skeleton(hero).slot_bounds("badge").unwrap().unwrap();
    let corners = [across.min + 4.0, across.max - 4.0];

    let cameras: [fn(&mut EntityWorldMut); 5] = [
        |_| {},
        |camera| _ = camera.remove::<CompositingSpace>().insert(Msaa::Sample4),
        |camera| _ = camera.insert((Tonemapping::Reinhard, Msaa::Off)),
        |camera| _ = camera.insert((Hdr, Tonemapping::None)),
        |camera| _ = camera.insert(CompositingSpace::Oklab),
    ];
    for (number, change) in cameras.into_iter().enumerate() {
        change(&mut game.entity(game.camera));
        let picture = game.picture();
        let at = |x: f32, y: f32| picture.pixel(x as u32, SIDE - 1 - y as u32).unwrap().to_array();
        let sprite = at(20.0, 20.0);
        assert!(sprite[0] > BACKGROUND[0] + 30, "camera {number} shows no sprite: {sprite:?}");
        for part in corners.map(|corner| at(200.0 + corner.x, 20.0 + corner.y)) {
            let is_alike = part.iter().zip(sprite).all(|(a, b)| a.abs_diff(b) <= 2);
            assert!(is_alike, "camera {number}: {part:?}, and the sprite is {sprite:?}");
        }
    }
    game.expect_no_errors();
}
