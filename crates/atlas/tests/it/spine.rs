//! Spine atlases.

use glam::Vec2;
use marionet_atlas::AtlasFile;
use marionet_core::{Color, Filter, Image, Limits, Turn};

use crate::{arm, read, refusal, saved_variously};

pub(crate) const NEW: &str = include_str!("../fixtures/hero.atlas");
const OLD: &str = "\nhero.png\nsize: 256,128\nformat: RGBA8888\nfilter: Linear,Linear\nrepeat: none\n\
                   arm\n  rotate: true\n  xy: 2, 4\n  size: 30, 50\n  orig: 40, 64\n  offset: 3, 5\n  index: -1\n";

#[test]
fn both_dialects_spell_the_same_region() {
    let (old, new) = (read(OLD).unwrap(), read(NEW).unwrap());
    let mut expected = arm().turned(Turn::CounterClockwise);
    expected.page_size = Some(Vec2::new(256.0, 128.0));
    assert_eq!((&old.frames[0].region, &old.frames[0]), (&expected, &new.frames[0]));
    assert_eq!((old.pages[0].premultiplied, new.pages[0].premultiplied), (None, Some(true)));
    assert!(old.warnings.is_empty() && new.warnings.is_empty());
}

#[test]
fn pages_and_regions_keep_their_other_keys() {
    let atlas = read(NEW).unwrap();
    let [first, second] = [0, 1].map(|page| atlas.pages[page].sampling);
    assert_eq!((first.filter, first.repeat_x, first.repeat_y), (Filter::Linear, false, true));
    assert_eq!((second.filter, atlas.pages[1].size), (Filter::Nearest, None));
    let leg = atlas.frame("run/腿").unwrap();
    assert_eq!(
        (leg.page, leg.index, leg.split, leg.region.turn),
        (1, Some(3), Some([1, 2, 3, 4]), Turn::Clockwise)
    );
    assert_eq!(leg.values, [("origin".to_owned(), vec!["5".to_owned(), "6".to_owned()])]);
}

#[test]
fn every_way_of_saving_gives_the_same_atlas() {
    for bytes in saved_variously(NEW) {
        assert_eq!(read(bytes), read(NEW));
    }
}

#[test]
fn gained_and_lost_blank_lines_change_nothing_but_warn() {
    let twice = OLD.repeat(2);
    for (clean, untidy) in [(NEW, NEW.replace('\n', "\n\n")), (&twice, twice.replace("\n\n", "\n"))] {
        let (clean, untidy) = (read(clean).unwrap(), read(untidy).unwrap());
        assert_eq!((untidy.pages, untidy.frames), (clean.pages, clean.frames));
        assert!(untidy.warnings[0].contains("blank line"));
    }
}

#[test]
fn names_may_hold_colons_and_braces() {
    for text in [OLD, NEW] {
        let atlas = read(text.replace("arm", "left:arm").replace("hero.png", "{C}:hero.png")).unwrap();
        assert_eq!((&*atlas.pages[0].file, &*atlas.frames[0].name), ("{C}:hero.png", "left:arm"));
    }
}

#[test]
fn faults_name_their_line() {
    assert_eq!(refusal(OLD.replace("2, 4", "2")), "line 9: \"xy: 2\" needs 2 values, with commas between");
    assert!(refusal(OLD.replace("2, 4", "2, NaN")).starts_with("line 9: \"NaN\""));
    assert!(refusal(OLD.replace("true", "45")).starts_with("line 8: the rotation \"45\""));
    assert!(refusal(OLD.replace("hero.png", "")).starts_with("line 7: region \"arm\" comes before any page"));
    assert!(read(OLD.replace("2, 4", "250, 4")).unwrap().warnings[0].contains("leaves the page"));
    assert!(read(OLD.replace("Linear,", "Cubic,")).unwrap().warnings[0].contains("Cubic"));
    assert!(AtlasFile::read_spine(b"\n", &Limits::default()).unwrap().pages.is_empty());
}

#[test]
fn a_larger_page_was_padded_only_if_it_is_empty_outside() {
    for (drawn, page_size) in [(256, None), (257, Some(Vec2::new(256.0, 128.0)))] {
        let image =
            Image::from_fn(
                512,
                256,
                |x, y| if x < drawn && y < 9 { Color::WHITE } else { Color::TRANSPARENT },
            );
        let mut atlas = read(OLD).unwrap();
        atlas.fit_page(0, &image);
        assert_eq!(atlas.frames[0].region.page_size, page_size);
    }
}
