//! Outfits: wearing them, and their files.

use marionet_assets::{Assets, MemorySource};
use marionet_core::{ErrorKind, Result};
use marionet_skeleton::{Fit, Item, Outfit, Swap};

use super::*;
use crate::fixtures::png;

fn wardrobe() -> Assets {
    let source = MemorySource::new();
    source.insert("yellow.png", png(&Image::filled(20, 10, YELLOW)));
    let mut assets = Assets::new(source);
    assets.add_picture("download:7", &png(&Image::filled(20, 10, CYAN))).unwrap();
    assets
}

fn read(text: &str) -> Result<Outfit> {
    Outfit::from_bytes("my.outfit.json", text.as_bytes(), &Limits::default())
}

#[test]
fn later_items_win_and_each_comes_off_alone() {
    let shirt = Item::new("shirt").swap("body", "yellow.png").overlay("hat", "yellow.png");
    let coat = Item::new("coat").swap("body", "download:7").hide("eyes").hide("hat");
    let (mut hero, assets) = (doll(), wardrobe());
    let colors = |hero: &Skeleton| [ON_BODY, ON_EYES, ON_HAT].map(|point| color_at(hero, point));
    let [body, eyes, nothing] = colors(&hero);
    hero.wear(&Outfit::new().with(shirt.clone()).with(coat), &assets).unwrap();
    assert_eq!(colors(&hero), [CYAN, CYAN, nothing]);
    hero.put_on(shirt, &assets).unwrap();
    assert_eq!(colors(&hero), [YELLOW, YELLOW, nothing]);
    hero.put_on(Item::new("visor").show("eyes").dye("body", MAGENTA), &assets).unwrap();
    assert_eq!(colors(&hero), [Color::rgb(255, 0, 0), eyes, nothing]);
    assert_eq!(hero.outfit().items().map(Item::name).collect::<Vec<_>>(), ["coat", "shirt", "visor"]);
    ["coat", "visor"].iter().for_each(|name| hero.take_off(name).unwrap());
    assert_eq!(colors(&hero), [YELLOW, eyes, YELLOW]);
    assert_eq!(hero.take_off("shrit").unwrap_err().help(), Some("did you mean \"shirt\"?"));
    hero.wear(&Outfit::new(), &assets).unwrap();
    assert_eq!(colors(&hero), [body, eyes, nothing]);
}

#[test]
fn an_items_skin_comes_and_goes_without_disturbing_the_pose() {
    let (mut plain, mut red) = (doll(), doll());
    red.set_skin("red").unwrap();
    for one in [&mut plain, &mut red] {
        one.play("blink").unwrap();
        one.advance(0.3);
    }
    let mut hero = plain.clone();
    hero.put_on(Item::new("uniform").skin("red"), &wardrobe()).unwrap();
    assert_eq!(paint(&hero), paint(&red));
    let mut reskinned = hero.clone();
    reskinned.set_skin("default").unwrap();
    assert_eq!(reskinned.skins().collect::<Vec<_>>(), ["default", "red"]);
    reskinned.undress();
    assert_eq!(reskinned.skins().collect::<Vec<_>>(), ["default"]);
    hero.take_off("uniform").unwrap();
    assert_eq!(paint(&hero), paint(&plain));
}

#[test]
fn what_an_items_skin_brings_is_in_its_animated_pose_at_once() {
    let json = DOLL
        .replace(r#""rotation": -10 }"#, r#""rotation": -10, "skin": true }"#)
        .replace(r#"{ "name": "red", "#, r#"{ "name": "red", "bones": ["tail"], "#)
        .replace(r#""parent": "cape", "#, r#""parent": "cape", "timelines": false, "#);
    let (mut hero, mut red) = (Skeleton::new(rig_of(&json)), Skeleton::new(rig_of(&json)));
    red.set_skin("red").unwrap();
    for one in [&mut hero, &mut red] {
        one.play("fight").unwrap();
        one.advance(0.8);
    }
    hero.put_on(Item::new("uniform").skin("red"), &wardrobe()).unwrap();
    assert_eq!(paint(&hero), paint(&red));
    hero.take_off("uniform").unwrap();
    let at_once = paint(&hero);
    hero.advance(0.0);
    assert_eq!(at_once, paint(&hero));
}

#[test]
fn direct_changes_stay_on_top_of_the_outfit() {
    let mut hero = doll();
    hero.swap("body", solid(MAGENTA)).unwrap();
    hero.put_on(Item::new("shirt").swap("body", "yellow.png"), &wardrobe()).unwrap();
    assert_eq!(color_at(&hero, ON_BODY), MAGENTA);
    hero.unswap("body").unwrap();
    assert_eq!(color_at(&hero, ON_BODY), YELLOW);
}

#[test]
fn an_outfit_with_any_wrong_name_changes_nothing() {
    let mut hero = doll();
    hero.put_on(Item::new("shirt").swap("body", "yellow.png"), &wardrobe()).unwrap();
    let (before, outfit) = (paint(&hero), hero.outfit());
    let bad = || Item::new("bad").skin("red");
    let wrong = [
        (bad().skin("rde"), "\"rde\""),
        (bad().hide("hta"), "\"hta\""),
        (bad().swap("eyes", Swap::named("yellow.png").attachment("shot")), "\"shot\""),
        (bad().swap("eyes", "blue.png"), "blue.png"),
    ];
    for (item, name) in wrong {
        let message = hero
            .wear(&Outfit::new().with(Item::new("fine").hide("cape")).with(item), &wardrobe())
            .unwrap_err();
        assert!(
            message.to_string().contains(name) && message.to_string().contains("item \"bad\""),
            "{message}"
        );
        assert_eq!((paint(&hero), hero.outfit()), (before.clone(), outfit.clone()));
    }
}

/// Files of this version must open in all later releases, so this one is never edited.
const VERSION_1: &str = include_str!("../../fixtures/version-1.outfit.json");

#[test]
fn an_outfit_is_saved_and_loaded_unchanged() {
    let eyes =
        Swap::named("a.plist#b.png").attachment("shut").fit(Fit::Cover).offset(1.5, -2.0).rotation(0.1);
    let helmet =
        Item::new("头盔 \"A\"").skin("red").swap("body", "yellow.png").swap("eyes", eyes.scale(2.0, -1.0));
    let helmet =
        helmet.overlay("hat", "download:7").dye("cape", MAGENTA).dye("body", Color::rgba(1, 2, 3, 128));
    let outfit = Outfit::new().with(helmet.show("weapon").hide("spark")).with(Item::new("nothing"));
    let compact = |json: &str| json.split_whitespace().collect::<String>().replace(".0", "");
    assert_eq!(compact(&outfit.to_json()), compact(VERSION_1));
    assert_eq!(read(VERSION_1).unwrap(), outfit);
    assert_eq!(read(&Outfit::new().to_json()).unwrap(), Outfit::new());
    assert_eq!(outfit.picture_keys(), ["a.plist#b.png", "download:7", "yellow.png"]);
}

#[test]
fn other_spellings_mean_the_same() {
    let messy = VERSION_1.replacen("\"picture\"", "\"image\"", 1).replacen("\"picture\"", "\"frame\"", 1);
    let messy = messy.replace("\"#ff00ff\"", "[255, 0, 255]").replace("0.1", "\"0.1\"").replace('\n', "\r\n");
    assert_eq!(read(&format!("\u{feff}{messy}")), read(VERSION_1));
}

#[test]
fn faults_in_an_outfit_file_name_their_line() {
    let cases = [
        (
            "\"hide\"",
            "\"hdie\"",
            "line 18, items[0].hdie: there is no key \"hdie\"\n help: did you mean \"hide\"?",
        ),
        ("\"cover\"", "\"fill\"", "line 9, column 84, items[0].swap[1].fit: there is no fit \"fill\""),
        ("[1.5, -2]", "[1]", "line 9, column 103, items[0].swap[1].offset: expected a list of 2 numbers"),
        ("\"#ff00ff\"", "[256, 0, 0]", "line 15, items[0].dye.cape: expected a colour"),
        ("\"slot\": \"hat\", ", "", "line 12, items[0].overlay[0]: \"slot\" is missing"),
        (
            "\"slot\": \"hat\"",
            "\"slot\": \"hat\", \"image\": \"a\"",
            "line 12, items[0].overlay[0].image: it cannot have both",
        ),
        ("\"nothing\"", "\"头盔 \\\"A\\\"\"", "line 22, items[1].name: there is already an item"),
        ("\"version\": 1,", "", "line 1: \"version\" is missing"),
    ];
    for (good, bad, expected) in cases {
        let message = read(&VERSION_1.replace(good, bad)).unwrap_err().to_string();
        assert!(message.starts_with(&format!("my.outfit.json: {expected}")), "{message}");
    }
    assert_eq!(read(r#"{"version": 3, "shoes": []}"#).unwrap_err().kind(), ErrorKind::Unsupported);
    assert!(
        (0..VERSION_1.len() - 2).all(|end| Outfit::from_bytes(
            "a",
            &VERSION_1.as_bytes()[..end],
            &Limits::default()
        )
        .is_err())
    );
}
