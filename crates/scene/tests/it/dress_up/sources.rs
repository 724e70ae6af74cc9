//! Where the pictures of swaps and outfits come from.

use marionet_assets::{Assets, MemorySource};
use marionet_codec::{Save, StillFormat};
use marionet_core::ErrorKind;
use marionet_skeleton::{Fit, Swap};

use super::*;
use crate::fixtures::{frame_xml, plist, png};

fn halves() -> Image {
    Image::from_fn(32, 16, |x, _| if x < 16 { YELLOW } else { CYAN })
}

fn body_color(picture: Frame, point: [f32; 2]) -> Color {
    let mut hero = doll();
    hero.swap("body", Swap::new(picture).fit(Fit::Stretch)).unwrap();
    color_at(&hero, point)
}

#[test]
fn a_photo_is_turned_upright_as_a_file_and_as_bytes_but_not_as_a_sprite() {
    let plain = halves().encode(StillFormat::jpeg(95, Color::WHITE)).unwrap();
    let turn_clockwise =
        b"\xFF\xE1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let photo = [&plain[..2], turn_clockwise, &plain[2..]].concat();
    let source = MemorySource::new();
    source.insert("me.jpg", photo.clone());
    let assets = Assets::new(source);
    assert_eq!(assets.texture("me.jpg").unwrap().size().to_array(), [32, 16]);
    for picture in [assets.picture("me.jpg"), assets.decode_picture("upload", &photo)].map(Result::unwrap) {
        assert_eq!(picture.size(), Vec2::new(16.0, 32.0));
        let [top, bottom] = [[15.0, 18.0], [-15.0, 2.0]].map(|point| body_color(picture.clone(), point));
        assert!(top.r > 240 && top.b < 16 && bottom.r < 16 && bottom.b > 240, "{top:?} {bottom:?}");
    }
}

#[test]
fn a_frame_of_any_kind_of_atlas_needs_only_its_own_page() {
    let source = MemorySource::new();
    let json = r#"{"frames": {"part": {"frame": {"x": 16, "y": 0, "w": 16, "h": 16}}}, "meta": {"image": "page.png"}}"#;
    let spine = "gone.png\nsize: 8, 8\nother\nbounds: 0, 0, 8, 8\n\npage.png\nsize: 32, 16\npart\nbounds: 16, 0, 16, 16\n";
    source
        .insert("page.png", png(&halves()))
        .insert("a.json", json.as_bytes())
        .insert("a.atlas", spine.as_bytes());
    source.insert("a.plist", plist("page.png", &[frame_xml("part", [16, 0, 16, 16], "")]));
    let assets = Assets::new(source);
    for key in ["a.plist#part", "a.json#part", "A.Atlas#part"] {
        assert_eq!(body_color(assets.picture(key).unwrap(), [-19.0, 4.0]), CYAN, "{key}");
    }
    assert_eq!(assets.picture("a.atlas#other").unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(assets.picture("a.json#prat").unwrap_err().help(), Some("did you mean \"part\"?"));
}

#[test]
fn a_key_follows_its_atlas_when_the_file_changes() {
    let source = MemorySource::new();
    let assets = Assets::new(source.insert("page.png", png(&halves())).clone());
    for (left, expected) in [(0, YELLOW), (16, CYAN), (16, CYAN), (0, YELLOW)] {
        source.insert("a.plist", plist("page.png", &[frame_xml("part", [left, 0, 16, 16], "")]));
        assert_eq!(body_color(assets.picture("a.plist#part").unwrap(), ON_BODY), expected);
    }
}

#[test]
fn an_outfits_pictures_are_looked_for_beside_it_and_then_at_the_top() {
    let source = MemorySource::new();
    let assets = Assets::new(source.clone());
    source
        .insert("both.png", png(&Image::filled(20, 10, CYAN)))
        .insert("top.png", png(&Image::filled(20, 10, MAGENTA)));
    source
        .insert("looks/both.png", png(&Image::filled(20, 10, YELLOW)))
        .insert("damaged.png", b"\x89PNG".as_slice());
    let dressed_in = |key: &str| {
        let swap = format!(r#"{{"slot": "body", "picture": "{key}"}}"#);
        let outfit = format!(r#"{{"version": 1, "items": [{{"name": "shirt", "swap": [{swap}]}}]}}"#);
        source.insert("looks/a.outfit.json", outfit.into_bytes());
        let mut hero = doll();
        assets.dress(&mut hero, "looks/a.outfit.json").map(|()| color_at(&hero, ON_BODY))
    };
    let found = ["both.png", "BOTH.png", "top.png", r"..\\Top.PNG"].map(|key| dressed_in(key).unwrap());
    assert_eq!(found, [YELLOW, YELLOW, MAGENTA, MAGENTA]);
    assert_eq!(dressed_in("absent.png").unwrap_err().file(), Some("looks/absent.png"));
    assert_eq!(dressed_in("damaged.png").unwrap_err().file(), Some("damaged.png"));
}

#[test]
fn an_outfits_own_file_wins_over_a_frame_of_its_name_and_stays_found() {
    let source = MemorySource::new();
    let outfit =
        r#"{"version": 1, "items": [{"name": "i", "swap": [{"slot": "body", "picture": "a.png"}]}]}"#;
    source.insert("u/o.json", Vec::from(outfit)).insert("u/a.png", png(&Image::filled(20, 10, CYAN)));
    let mut assets = Assets::new(source);
    assets.add_frame("a.png", solid(YELLOW));
    let (mut hero, mut twin) = (doll(), doll());
    assets.dress(&mut hero, "u/o.json").unwrap();
    twin.wear(&hero.outfit(), &assets).unwrap();
    assert_eq!([&hero, &twin].map(|one| color_at(one, ON_BODY)), [CYAN; 2]);
}
