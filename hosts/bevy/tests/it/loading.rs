use std::sync::Arc;

use bevy::prelude::*;
use marionet::Skeleton;
use marionet_bevy::{AtlasAsset, Character, RigAsset, RigSettings};

use crate::game::{Game, scene_of};

fn region_count(game: &mut Game, rig: &Handle<RigAsset>) -> usize {
    game.until(|game| game.assets().contains(rig));
    let skeleton = Skeleton::new(Arc::clone(game.assets().get(rig).unwrap().rig()));
    skeleton.geometry().unwrap().slots().filter(|slot| !slot.indices().is_empty()).count()
}

#[test]
fn an_atlas_and_its_pages_are_found_as_on_disk() {
    let mut game = Game::headless();
    let plain = game.load("puppet.json");
    let all = region_count(&mut game, &plain);
    assert!(all > 15);

    // The only atlas in the folder, whose page is in another letter case.
    for (from, to) in [
        ("puppet.json", "英雄/hero.json"),
        ("puppet.atlas", "英雄/parts.atlas.txt"),
        ("puppet.png", "英雄/PUPPET.png"),
    ] {
        game.write(to, game.read(from));
    }
    let renamed = game.load("英雄/hero.json");
    assert_eq!(region_count(&mut game, &renamed), all);

    game.write("apart/hero.json", game.read("puppet.json"));
    game.write("lacking.atlas", game.read("puppet.atlas"));
    game.replace_in("lacking.atlas", "\ncap\n", "\nother\n");
    let settings = |settings: &mut RigSettings| {
        settings.atlas = Some("../lacking.atlas".into());
        settings.allow_missing = true;
    };
    let apart = game.server().load_builder().with_settings(settings).load("apart/hero.json");
    assert_eq!(region_count(&mut game, &apart), all - 1);
    game.expect_logged(&["apart/hero.json", "\"cap\""]);

    let props: Handle<AtlasAsset> = game.load("props.plist");
    game.until(|game| game.assets().contains(&props));
    assert_eq!(game.assets().get(&props).unwrap().frame_names().next(), Some("badge-heart.png"));
    game.expect_no_errors();
}

#[test]
fn a_bad_file_is_logged_with_its_cause_and_the_game_goes_on() {
    let mut game = Game::headless();
    let (skeleton, atlas, page) =
        (game.read("puppet.json"), game.read("puppet.atlas"), game.read("puppet.png"));
    game.write("cut/hero.json", &skeleton[..skeleton.len() / 2]);
    game.write("empty/hero.skel", "");
    for folder in ["alone", "pageless", "torn"] {
        game.write(&format!("{folder}/hero.json"), &skeleton);
    }
    game.write("pageless/hero.atlas", &atlas);
    game.write("torn/hero.atlas", &atlas);
    game.write("torn/puppet.png", &page[..40]);
    for (file, words) in [
        ("nowhere.json", &["nowhere.json", "not found"][..]),
        ("cut/hero.json", &["cut/hero.json: line"]),
        ("empty/hero.skel", &["empty/hero.skel", "is empty"]),
        ("alone/hero.json", &["alone/hero.json", "no atlas beside it"]),
        ("pageless/hero.json", &["pageless/hero.atlas", "puppet.png"]),
        ("torn/hero.json", &["torn/puppet.png"]),
    ] {
        let mut character = Character::new(game.load(file));
        character.play("walk").swap("hat", "backdrop.png");
        let broken = game.spawn(character);
        game.expect_logged(words);
        assert!(game.character(broken).skeleton().is_none());
        game.entity(broken).despawn();
    }
    game.puppet();
    game.expect_no_errors();
}

#[test]
fn a_changed_rig_carries_on_as_it_was() {
    let mut game = Game::watching();
    let character = Character::new(game.load("puppet.json")).with_setup(|hero| hero.hide("scarf"));
    let hero = game.spawn(character);
    game.character(hero)
        .edit(|hero| hero.set_skin("sailor"))
        .edit(|hero| hero.track(3).play("wave").map(drop))
        .play_looping("walk")
        .swap("hat", "props.plist#hat-top.png")
        .overlay("badge", "props.plist#badge-star.png");
    game.settle();
    game.step(0.2);
    let hand = game.skeleton(hero).bone_world("front-hand").unwrap();

    game.replace_in("puppet.json", "\"badge\"", "\"medal\"");
    game.until(|game| game.skeleton(hero).rig().slot("medal").is_ok());
    game.expect_logged(&["no slot \"badge\""]);
    let skeleton = game.skeleton(hero);
    assert_eq!(skeleton.bone_world("front-hand").unwrap(), hand);
    assert!(skeleton.skins().eq(["sailor"]) && skeleton.playing(0).unwrap().is_looping());
    assert_eq!(skeleton.outfit().picture_keys(), ["props.plist#hat-top.png"]);
    assert_eq!(skeleton.slot_bounds("scarf").unwrap(), None);

    // A file that is saved half-way leaves the character as it is.
    game.write("puppet.json", "{\"skeleton\":");
    game.expect_logged(&["puppet.json"]);
    assert!(game.skeleton(hero).rig().slot("medal").is_ok());
}

#[test]
fn changed_pages_and_atlases_show() {
    let mut game = Game::drawing();
    let hero = game.puppet();
    game.character(hero).swap("hat", "props.plist#hat-top.png");
    game.settle();
    let before = game.picture();
    let expected = |game: &Game| {
        let assets = game.plain_assets();
        let mut plain = Skeleton::new(assets.rig("puppet.json").unwrap());
        plain.swap("hat", assets.picture("props.plist#hat-top.png").unwrap()).unwrap();
        scene_of(&plain)
    };

    game.replace_in("props.plist", "hat-top.png", "hat-old.png");
    game.replace_in("props.plist", "hat-crown.png", "hat-top.png");
    game.until(|game| game.picture() != before);
    game.expect_picture("new-atlas", &mut expected(&game), 3);

    let old = Arc::clone(game.skeleton(hero).rig());
    game.write("puppet.png", repainted(&game.plain_assets().texture("puppet.png").unwrap()));
    game.until(|game| !Arc::ptr_eq(game.skeleton(hero).rig(), &old));
    game.expect_picture("new-page", &mut expected(&game), 3);
}

/// An opaque red TGA of the same size. Files are told by their content, not their name.
fn repainted(page: &marionet::Texture) -> Vec<u8> {
    let [width, height] = page.size().to_array().map(|side| (side as u16).to_le_bytes());
    let header = [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0][..], &width, &height, &[32, 0x28]].concat();
    [header, [0, 0, 255, 255].repeat(page.size().element_product() as usize)].concat()
}
