use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use marionet::{Fit, GroupLoan, Item, Skeleton, Swap};
use marionet_bevy::{Character, CharacterReady};

use crate::game::{Game, bevy_image, scene_of};

const GUARD: &str = r##"{"version": 1, "items": [
    {"name": "uniform", "skins": ["sailor"], "dye": {"cape": "#c03030"}},
    {"name": "helmet", "swap": [{"slot": "hat", "picture": "props.plist#hat-viking.png"}], "hide": ["hair"]},
    {"name": "mask", "swap": [{"slot": "face", "picture": "photo.png", "fit": "cover"}]}
]}"##;

fn worn(game: &Game, hero: Entity) -> Vec<String> {
    game.skeleton(hero).outfit().items().map(|item| item.name().to_owned()).collect()
}

fn with_guard(mut game: Game) -> (Game, Entity) {
    game.write("outfits/guard.outfit.json", GUARD);
    game.write("outfits/photo.png", game.read("backdrop.png"));
    let hero = game.puppet();
    (game, hero)
}

/// Smooth, since Bevy's images are filtered in linear light and the CPU painter's are not.
fn gradient(width: u32, height: u32, blue: u8) -> marionet::Image {
    marionet::Image::from_fn(width, height, |x, y| {
        marionet::Color::rgba(60 + 3 * x as u8, 220 - 3 * y as u8, blue, 200)
    })
}

#[test]
fn outfits_and_atlas_frames_look_as_without_bevy() {
    let (mut game, hero) = with_guard(Game::drawing());
    let guard = game.load("outfits/guard.outfit.json");
    game.character(hero)
        .swap_with("weapon", "props.plist#tool-axe.png", |swap| swap.fit(Fit::Natural).rotation(15.0))
        .wear(guard)
        .overlay("badge", "props.plist#badge-star");
    game.settle();

    let assets = game.plain_assets();
    let mut plain = Skeleton::new(assets.rig("puppet.json").unwrap());
    assets.dress(&mut plain, "outfits/guard.outfit.json").unwrap();
    let axe = Swap::new(assets.picture("props.plist#tool-axe.png").unwrap());
    plain.swap("weapon", axe.fit(Fit::Natural).rotation(15.0)).unwrap();
    plain.overlay("badge", assets.picture("props.plist#badge-star.png").unwrap()).unwrap();
    game.expect_picture("outfit", &mut scene_of(&plain), 3);

    game.write("saved/hero.outfit.json", game.skeleton(hero).outfit().to_json());
    let saved = game.load("saved/hero.outfit.json");
    game.character(hero).undress().wear(saved);
    game.settle();
    game.expect_picture("saved", &mut scene_of(&plain), 3);
}

#[test]
fn bevys_images_are_worn_and_followed_as_they_change() {
    let mut game = Game::drawing();
    let hero = game.puppet();
    let mut plain = Skeleton::new(game.plain_assets().rig("puppet.json").unwrap());
    let undressed = plain.clone();
    let image = game.add(bevy_image(&gradient(40, 40, 0)));
    game.character(hero).swap("hat", &image).swap("cape", &image);
    for (name, picture) in [
        ("image", gradient(40, 40, 0)),
        ("repainted", gradient(40, 40, 255)),
        ("resized", gradient(20, 50, 90)),
    ] {
        game.assets().insert(&image, bevy_image(&picture)).unwrap();
        ["hat", "cape"].into_iter().for_each(|slot| plain.swap(slot, picture.clone()).unwrap());
        game.app.update();
        game.expect_picture(name, &mut scene_of(&plain), 3);
    }
    game.character(hero).unswap("hat").unswap("cape");
    game.expect_picture("unswapped", &mut scene_of(&undressed), 2);
}

#[test]
fn calls_made_before_anything_has_loaded_take_effect_in_order() {
    let (mut game, _) = with_guard(Game::headless());
    let mut character = Character::new(game.load("puppet.json"));
    character
        .swap("weapon", "props.plist#tool-axe.png")
        .swap("cape", "backdrop.png")
        .wear(game.load("outfits/guard.outfit.json"))
        .unswap("weapon")
        .take_off("mask")
        .put_on(Item::new("lamp").swap("weapon", "props.plist#tool-lantern.png"))
        .play_looping("walk");
    let hero = game.spawn(character);
    game.entity(hero).observe(|ready: On<CharacterReady>, all: Query<&Character>, mut commands: Commands| {
        let items = all.get(ready.entity).unwrap().skeleton().unwrap().outfit().items().len();
        commands.entity(ready.entity).insert(Name::new(format!("ready in {items} items")));
    });
    game.settle();
    assert_eq!(worn(&game, hero), ["uniform", "helmet", "lamp", "swap:cape"]);
    assert_eq!(game.entity(hero).get::<Name>().unwrap().as_str(), "ready in 4 items");
    assert_eq!(game.skeleton(hero).playing(0).unwrap().name(), "walk");
    game.expect_no_errors();
}

#[test]
fn a_swap_replaces_only_those_that_it_covers() {
    let mut game = Game::headless();
    let hero = game.puppet();
    for _ in 0..3 {
        game.character(hero).swap("face", "props.plist#face-cat.png");
        game.character(hero).swap_with("face", "props.plist#face-clown.png", |swap| swap.attachment("laugh"));
        game.character(hero).overlay("hat", "props.plist#badge-star.png");
    }
    game.settle();
    assert_eq!(
        worn(&game, hero),
        ["overlay:hat:1", "overlay:hat:2", "swap:face", "swap:face:laugh", "overlay:hat:3"]
    );
    game.character(hero).swap("face", "props.plist#face-robot.png").remove_overlays("hat");
    game.settle();
    assert_eq!(game.skeleton(hero).outfit().picture_keys(), ["props.plist#face-robot.png"]);
}

#[test]
fn a_wrong_call_is_logged_with_its_cause_and_changes_nothing() {
    let mut game = Game::headless();
    let hero = game.puppet();
    let depth = game.add(Image::new_target_texture(4, 4, TextureFormat::R32Uint, None));
    let unfilled = game.assets::<Image>().reserve_handle();
    game.write(
        "bad.outfit.json",
        r#"{"version": 1, "items": [{"name": "a", "swap": [{"slot": "hat", "picture": "gone.png"}]}]}"#,
    );
    let bad = game.load("bad.outfit.json");
    game.character(hero)
        .swap("hat", "props.plist#hat-top.png")
        .swap("hatt", "props.plist#hat-straw.png")
        .swap("hat", "props.plist#hat-stra.png")
        .swap_with("hat", "props.plist#hat-straw.png", |swap| swap.attachment("cop"))
        .swap("hat", "props.plist")
        .swap("hat", "backdrop.png#hat")
        .swap("hat", "nowhere.png")
        .swap("hat", "../outside.png")
        .swap("hat", "")
        .swap("hat", depth)
        .swap("hat", unfilled)
        .wear(bad)
        .put_on(Item::new("robe").skin("wizzard"))
        .take_off("boots")
        .unswap("wepon")
        .play("wlak");
    game.settle();
    for words in [
        &["puppet.json", "\"hatt\"", "did you mean \"hat\""][..],
        &["props.plist", "\"hat-stra.png\"", "hat-straw.png"],
        &["attachment \"cop\"", "\"cap\""],
        &["props.plist", "this is an atlas"],
        &["backdrop.png", "not an atlas"],
        &["character", "nowhere.png", "not found"],
        &["../outside.png", "leads out"],
        &["names no file"],
        &["R32Uint"],
        &["neither loaded nor loading"],
        &["character", "bad.outfit.json", "gone.png", "no such file"],
        &["\"wizzard\"", "\"wizard\""],
        &["\"boots\""],
        &["\"wepon\"", "\"weapon\""],
        &["\"wlak\"", "walk"],
    ] {
        game.expect_logged(words);
    }
    assert_eq!(game.skeleton(hero).outfit().picture_keys(), ["props.plist#hat-top.png"]);
}

#[test]
fn a_saved_outfit_file_is_worn_again() {
    let (mut game, hero) = with_guard(Game::watching());
    let guard = game.load("outfits/guard.outfit.json");
    game.character(hero).wear(guard).put_on(Item::new("own").hide("scarf")).swap("cape", "backdrop.png");
    game.settle();
    game.replace_in("outfits/guard.outfit.json", "\"helmet\"", "\"horns\"");
    game.until(|game| worn(game, hero) == ["uniform", "horns", "mask", "own", "swap:cape"]);
    game.expect_no_errors();
}

#[test]
fn outfits_borrow_from_other_rigs_and_swaps_take_every_option() {
    let mut game = Game::drawing();
    game.write("cast/lender.json", game.read("puppet.json"));
    let loan = r#"{"rig": "lender.json", "atlas": "../puppet.atlas", "skins": ["wizard"], "slots": ["hair", "torso"]}"#;
    game.write(
        "cast/wig.outfit.json",
        format!(r#"{{"version": 2, "items": [{{"name": "wig", "borrow": [{loan}]}}]}}"#),
    );
    let (hero, wig) = (game.puppet(), game.load("cast/wig.outfit.json"));
    game.character(hero)
        .wear(wig)
        .swap_with("cape", "props.plist#hat-top.png", |swap| swap.rigid().after("hat"));
    game.settle();

    let assets = game.plain_assets();
    let mut plain = Skeleton::new(assets.rig("puppet.json").unwrap());
    assets.dress(&mut plain, "cast/wig.outfit.json").unwrap();
    plain
        .swap("cape", Swap::new(assets.picture("props.plist#hat-top.png").unwrap()).rigid().after("hat"))
        .unwrap();
    game.expect_picture("loan", &mut scene_of(&plain), 3);

    let other_atlas = GroupLoan::named("cast/lender.json").atlas("stage.plist").slot("hat");
    game.character(hero).put_on(Item::new("hat").borrow(other_atlas)).swap("badge", "backdrop.png");
    game.expect_logged(&["cast/lender.json", "stage.plist", "another atlas"]);
    game.expect_logged(&["puppet.json", "\"badge\""]);
}
