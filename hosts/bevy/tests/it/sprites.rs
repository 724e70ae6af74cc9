use bevy::prelude::*;
use bevy::sprite::Anchor;
use marionet::Scene;
use marionet_bevy::{SheetFrame, SpriteSheet};

use crate::game::{Game, repository};

/// Shows every frame of an atlas in a grid, every other one flipped.
fn expect_frames(game: &mut Game, atlas: &str, picture: &str) {
    let sheet: Handle<SpriteSheet> = game.load(atlas);
    let (mut scene, mut sprites, mut assets) = (Scene::new(), Vec::new(), game.plain_assets());
    assets.load_atlas(atlas).unwrap();
    for (number, name) in assets.frame_names().enumerate() {
        let (x, y, flip_x) = ((number % 5 * 80) as f32, (number / 5 * 90) as f32, number % 2 == 1);
        let place = Transform::from_xyz(x, y, number as f32);
        sprites.push(game.spawn((
            SheetFrame::new(sheet.clone(), name),
            Sprite { flip_x, ..default() },
            Anchor::BOTTOM_LEFT,
            place,
        )));
        let mut plain = marionet::Sprite::new(assets.frame(name).unwrap());
        plain.set_flip(flip_x, false);
        scene.add(plain).anchor(0.0, 0.0).position(x, y);
    }
    game.until(|game| game.assets().contains(&sheet));
    game.expect_picture(picture, &mut scene, 2);
    sprites.into_iter().for_each(|sprite| game.entity(sprite).despawn());
}

#[test]
fn trimmed_rotated_and_polygon_frames_are_bevy_sprites() {
    let mut game = Game::drawing();
    expect_frames(&mut game, "props.plist", "props");
    for file in ["polygons.plist", "polygons.png"] {
        game.write(
            file,
            std::fs::read(repository().join("crates/marionet/tests/fixtures/packed-1").join(file)).unwrap(),
        );
    }
    expect_frames(&mut game, "polygons.plist", "polygons");
}

#[test]
fn a_sprite_follows_its_frames_name_and_its_file() {
    let mut game = Game::watching();
    let sprite = game.spawn(SheetFrame::new(game.load("props.plist"), "badge-heart"));
    let size = |game: &mut Game| game.entity(sprite).get::<Sprite>().unwrap().rect.map(|rect| rect.size());
    game.until(|game| size(game) == Some(Vec2::splat(42.0)));

    game.entity(sprite).get_mut::<SheetFrame>().unwrap().name = "badge-hart.png".into();
    game.expect_logged(&["props.plist", "\"badge-hart.png\"", "badge-heart.png"]);
    game.entity(sprite).get_mut::<SheetFrame>().unwrap().name = "badge-star.png".into();
    game.replace_in(
        "props.plist",
        "<string>{42,42}</string>",
        "<string>{60,50}</string><key>anchor</key><string>{0,1}</string>",
    );
    game.until(|game| size(game) == Some(Vec2::new(60.0, 50.0)));
    assert_eq!(game.entity(sprite).get::<Anchor>(), Some(&Anchor::TOP_LEFT));
    game.expect_no_errors();
}

#[test]
fn frames_that_outgrow_a_page_go_on_to_the_next() {
    let mut game = Game::headless();
    let frame =
        |(name, width, height)| format!("{name}\nbounds: 0, 0, 4, 4\noffsets: 0, 0, {width}, {height}\n");
    let frames =
        [("tall", 4, 2100), ("wide", 2044, 20), ("second", 30, 12), ("third", 30, 10)].map(frame).concat();
    game.write("large.atlas", format!("backdrop.png\n{frames}"));
    let sheet: Handle<SpriteSheet> = game.load("large.atlas");
    game.until(|game| game.assets().contains(&sheet));
    let [tall, wide, second, third] = ["tall", "wide", "second", "third"]
        .map(|name| game.assets().get(&sheet).unwrap().sprite(name).unwrap());
    assert!(tall.image != wide.image && wide.image == second.image && second.image == third.image);
    let corners = [&tall, &wide, &second, &third].map(|sprite| sprite.rect.unwrap().min.to_array());
    assert_eq!(corners, [[1.0, 1.0], [1.0, 1.0], [1.0, 23.0], [33.0, 23.0]]);
    assert_eq!(game.assets().get(&wide.image).unwrap().size(), UVec2::new(2046, 36));
}
