//! Baking, for this runtime and for others.

use marionet_assets::{Assets, MemorySource};
use marionet_core::{AlphaMode, ErrorKind, TextureData};
use marionet_scene::{BakeOptions, Baked, SpineBake};
use marionet_skeleton::{Fit, Loan, Swap};

use super::*;
use crate::fixtures::png;

/// Every kind of change that an atlas can express.
fn dressed(json: &str) -> Skeleton {
    let mut hero = Skeleton::new(rig_of(json));
    let part = Region::new(4.0, 4.0, 20.0, 12.0).trimmed(Vec2::new(3.0, 5.0), Vec2::new(26.0, 20.0));
    let glass = Image::filled(6, 6, Color::rgba(0, 255, 255, 128));
    hero.set_skin("red").unwrap();
    hero.swap("cape", Frame::new("part", Texture::from_image("page", pattern(32, 32)), part)).unwrap();
    hero.swap("weapon", Swap::new(pattern(15, 24)).fit(Fit::Natural).offset(2.0, 6.0)).unwrap();
    hero.swap("eyes", Swap::new(pattern(20, 8)).attachment("shut")).unwrap();
    let badge = Swap::new(Texture::new("straight", TextureData::new(glass, AlphaMode::Straight)));
    hero.overlay("body", badge.scale(0.5, 0.5).offset(-10.0, 0.0)).unwrap();
    hero.dye("spark", Color::rgba(255, 128, 0, 200)).unwrap();
    hero
}

fn baked(hero: &Skeleton) -> (Skeleton, Baked) {
    let (mut copy, baked) = (hero.clone(), Baked::new(hero, &BakeOptions::default()).unwrap());
    baked.apply_to(&mut copy);
    (copy, baked)
}

#[test]
fn a_baked_character_looks_the_same_in_one_draw_call() {
    let mut hero = dressed(DOLL);
    hero.overlay("hat", solid(YELLOW)).unwrap();
    hero.borrow_attachment("eyes", Loan::new(&rig_of(DOLL), "sword").instead_of("open")).unwrap();
    let (one_page, _) = baked(&hero);
    assert_look_alike(&one_page, &hero, 2, 4);
    for (before, after) in moments(&hero).iter().zip(&moments(&one_page)) {
        assert_eq!((list_of(before).runs().len() > 4, list_of(after).runs().len()), (true, 1));
    }
}

#[test]
fn a_photo_is_baked_at_the_resolution_of_its_slot() {
    let mut hero = doll();
    hero.swap("spark", pattern(400, 400)).unwrap();
    let (one_page, baked) = baked(&hero);
    assert!(baked.pages()[0].size().element_product() < 80 * 80);
    assert_look_alike(&one_page, &hero, 8, 4);
}

#[test]
fn a_page_holds_only_what_can_be_shown() {
    let texels = |hero: &Skeleton| {
        let page = baked(hero).1.pages()[0].data();
        page.levels()[0].pixels().iter().filter(|texel| texel.a > 0).count()
    };
    let mut hero = doll();
    // Seven of the nine 20×20 pictures: not those of the red skin.
    assert_eq!(texels(&hero), 7 * 400);
    ["eyes", "spark"].iter().for_each(|&slot| hero.hide(slot).unwrap());
    assert_eq!(texels(&hero), 3 * 400);
}

#[test]
fn a_baked_character_can_still_be_changed_and_lets_go_of_its_page() {
    let mut hero = dressed(DOLL);
    let (mut one_page, page) = baked(&hero);
    let watch = page.pages()[0].downgrade();
    for one in [&mut hero, &mut one_page] {
        one.swap("spark", solid(CYAN)).unwrap();
        one.unswap("eyes").unwrap();
        one.set_skin("default").unwrap();
    }
    assert_look_alike(&one_page, &hero, 2, 4);
    drop(page);
    one_page.undress();
    assert!(watch.upgrade().is_none());
}

/// The untouched skeleton file, loaded with the baked atlas.
fn reloaded(json: &str, bake: &SpineBake) -> Skeleton {
    let source = MemorySource::new();
    source.insert("doll.json", Vec::from(json)).insert("doll.atlas", Vec::from(bake.atlas()));
    for (name, image) in bake.pages() {
        source.insert(name, png(image));
    }
    let mut hero = Skeleton::new(Assets::new(source).rig("doll.json").unwrap());
    hero.set_skins(bake.skins()).unwrap();
    hero
}

#[test]
fn a_spine_atlas_gives_the_look_to_the_untouched_file() {
    for version in ["4.2.00", "3.6.53"] {
        let json = DOLL.replace("4.2.00", version);
        let mut hero = dressed(&json);
        hero.hide("spark").unwrap();
        let bake = SpineBake::new(&hero, "dressed", &BakeOptions::default()).unwrap();
        assert_eq!(
            (bake.omissions(), bake.skins(), &*bake.pages()[0].0),
            (&[][..], &["red".to_owned()][..], "dressed.png")
        );
        assert_eq!(bake.atlas().contains("pma: true"), version.starts_with('4'));
        // Hard edges inside a region become filtered ones.
        assert_look_alike(&reloaded(&json, &bake), &hero, 24, 120);
    }
}

#[test]
fn untouched_stretched_and_dyed_pictures_are_baked_without_loss() {
    let mut hero = doll();
    hero.swap("cape", pattern(17, 23)).unwrap();
    hero.swap("body", Swap::new(pattern(31, 9)).fit(Fit::Stretch)).unwrap();
    hero.swap("spark", solid(Color::WHITE)).unwrap();
    hero.swap("spark", Swap::new(pattern(8, 8)).offset(20.0, 5.0)).unwrap();
    hero.dye("spark", Color::rgba(255, 128, 0, 200)).unwrap();
    let mut options = BakeOptions::default();
    options.all_skins = true;
    let mut other = reloaded(DOLL, &SpineBake::new(&hero, "doll", &options).unwrap());
    assert_look_alike(&other, &hero, 3, 4);
    [&mut other, &mut hero].into_iter().for_each(|one| one.set_skin("red").unwrap());
    assert_look_alike(&other, &hero, 3, 4);
    let (mut red, mut plain) = (doll(), reloaded(DOLL, &SpineBake::new(&doll(), "doll", &options).unwrap()));
    [&mut plain, &mut red].into_iter().for_each(|one| one.set_skin("red").unwrap());
    assert_eq!(color_at(&plain, ON_BODY), color_at(&red, ON_BODY));
    options.limits.texture_side = 16;
    assert_eq!(SpineBake::new(&hero, "doll", &options).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn what_an_atlas_cannot_express_is_said() {
    let json = DOLL.replace(r#""sword": { "#, r#""sword": { "path": "body", "#);
    let json = json.replace(r#""attachment": "open""#, r#""attachment": "open", "dark": "ff0000""#);
    let mut hero = Skeleton::new(rig_of(&json));
    hero.swap("weapon", solid(YELLOW)).unwrap();
    hero.overlay("hat", solid(YELLOW)).unwrap();
    hero.dye("eyes", CYAN).unwrap();
    hero.swap("spark", Texture::external("video", 1, 8, 8, AlphaMode::Straight)).unwrap();
    hero.borrow_attachment("cape", Loan::new(&rig_of(DOLL), "body")).unwrap();
    let bake = SpineBake::new(&hero, "doll", &BakeOptions::default()).unwrap();
    let expected = [
        "slot \"cape\" shows a borrowed attachment",
        "slot \"eyes\" has a dark colour",
        "slot \"hat\" has an overlay while it is empty",
        "slot \"spark\" shows a texture that the host owns",
        "slots \"body\" and \"weapon\" share the region \"body\"",
    ];
    assert_eq!(bake.omissions().len(), expected.len(), "{:?}", bake.omissions());
    assert!(
        bake.omissions().iter().zip(expected).all(|(said, start)| said.starts_with(start)),
        "{:?}",
        bake.omissions()
    );
    let untouched = Skeleton::new(rig_of(&json));
    assert_eq!(color_at(&reloaded(&json, &bake), ON_BODY), color_at(&untouched, ON_BODY));
}
