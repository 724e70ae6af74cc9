//! The names that a frame answers to, and those that a file can hold.

use marionet_atlas::{FrameIndex, PackOptions, pack, write_plist, write_spine};
use marionet_core::{Color, Image};

use crate::read;

fn regions(names_and_indices: &[(&str, i32)]) -> marionet_atlas::AtlasFile {
    let region = |(name, index): &(&str, i32)| format!("{name}\nbounds: 0, 0, 1, 1\nindex: {index}\n");
    read(format!("page.png\n{}", names_and_indices.iter().map(region).collect::<String>())).unwrap()
}

#[test]
fn spaces_round_a_name_count_only_to_tell_two_apart() {
    let atlas = regions(&[("belly ", -1), (" wing", -1), ("eye ", -1), ("eye", -1), ("leg\u{3000}", -1)]);
    let index = FrameIndex::new(&atlas.frames);
    let found =
        ["belly ", "belly", " wing", "eye ", "eye", "leg\u{3000}", "be lly"].map(|name| index.region(name));
    assert_eq!(found, [Some(0), Some(0), Some(1), Some(2), Some(3), Some(4), None]);
    assert_eq!([&atlas.frames[0].name, &atlas.frames[2].name], ["belly", "eye "]);
}

#[test]
fn an_index_is_part_of_a_name_for_people_and_not_for_skeletons() {
    let atlas = regions(&[("run", 2), ("run", 0), ("hat", 7), ("run_0", -1)]);
    let index = FrameIndex::new(&atlas.frames);
    let found = ["run", "run_2", "run_02", "hat_7", "run_0", "run_1"].map(|name| index.frame(name));
    assert_eq!(found, [Some(0), Some(0), Some(0), Some(2), Some(3), None]);
    assert_eq!([index.region("run"), index.region("run_2")], [Some(0), None]);
    assert_eq!(atlas.frame("hat_7").unwrap().numbered_name(), "hat_7");
}

#[test]
fn a_plist_that_is_not_utf8_keeps_its_names_apart() {
    let frame = b"</key><dict><key>width</key><real>1</real></dict>".as_slice();
    let start = b"<plist><dict><key>frames</key><dict><key>caf\xE9".as_slice();
    let atlas = read([start, frame, b"<key>caf\xE8", frame, b"</dict></dict></plist>"].concat()).unwrap();
    assert_eq!([&atlas.frames[0].name, &atlas.frames[1].name], ["café", "cafè"]);
    assert!(atlas.warnings[0].contains("not UTF-8"));
}

#[test]
fn a_name_is_written_so_that_it_reads_back_or_is_refused() {
    let dot = Image::filled(1, 1, Color::WHITE);
    for (name, in_plist, in_spine) in [
        ("a\u{1B}[31m", false, false),
        ("a\0", false, false),
        ("a\u{FFFF}", false, true),
        ("a\tb\r\n\u{9B}", true, false),
        ("a\u{2028}b", true, false),
        ("belly ", true, true),
    ] {
        let mut atlas = pack(&[(name, &dot)], &PackOptions::default()).unwrap().atlas;
        atlas.pages[0].file = "page.png".to_owned();
        let reads_back = |text: String| read(text).unwrap().frame(name).is_some();
        assert_eq!(write_plist(&atlas, 0).ok().map(reads_back), in_plist.then_some(true), "{name:?}");
        assert_eq!(write_spine(&atlas).ok().map(reads_back), in_spine.then_some(true), "{name:?}");
    }
}
