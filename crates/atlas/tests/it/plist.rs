//! Sprite-sheet plists.

use glam::{UVec2, Vec2};
use marionet_atlas::AtlasFormat;
use marionet_core::{ErrorKind, Turn};

use crate::{arm, read, refusal, saved_variously};

pub(crate) const XML: &str = include_str!("../fixtures/hero.plist");
pub(crate) const BINARY: &[u8] = include_bytes!("../fixtures/hero-binary.plist");

/// A plist with one frame, whose values are all strings.
fn sheet(format: u8, values: &[(&str, &str)]) -> String {
    let frame: String =
        values.iter().map(|(key, value)| format!("<key>{key}</key><string>{value}</string>")).collect();
    format!(
        "<plist><dict><key>frames</key><dict><key>arm</key><dict>{frame}</dict></dict>\
         <key>metadata</key><dict><key>format</key><integer>{format}</integer></dict></dict></plist>"
    )
}

const FORMAT_2: [(&str, &str); 4] =
    [("frame", "{{2, 4}, {30, 50}}"), ("offset", "{-2,-2}"), ("sourceSize", "{40,64}"), ("rotated", "true")];

#[test]
fn format_3_has_aliases_anchors_and_meshes() {
    let atlas = read(XML).unwrap();
    let mut expected = arm().turned(Turn::Clockwise);
    expected.anchor = Some(Vec2::new(0.25, 1.0));
    assert_eq!(atlas.frame("手臂").unwrap().region, expected);
    let mesh = atlas.frame("ui/按钮 & more.png").unwrap().region.mesh.clone().unwrap();
    assert_eq!((mesh.positions()[1], mesh.page_positions()[1]), (Vec2::new(8.0, 0.0), Vec2::new(68.0, 0.0)));
    assert_eq!(mesh.page_size(), Some(Vec2::new(128.0, 64.0)));
    let page = &atlas.pages[0];
    assert_eq!((page.size, page.pixel_format.as_deref()), (Some(UVec2::new(128, 64)), Some("RGBA4444")));
    assert_eq!((page.premultiplied, page.claims_premultiplied), (None, true));
    assert!(atlas.warnings.is_empty());
}

#[test]
fn the_older_formats_spell_the_same_frame() {
    let format_0 = [
        ("x", "2"),
        ("y", "4"),
        ("width", "30"),
        ("height", "50"),
        ("offsetX", "-2"),
        ("offsetY", "-2"),
        ("originalWidth", "40.9"),
        ("originalHeight", "-64"),
    ];
    let region = |text: String| read(text).unwrap().frames.remove(0).region;
    assert_eq!(region(sheet(0, &format_0)), arm());
    assert_eq!(region(sheet(1, &FORMAT_2)), arm(), "format 1 ignores `rotated`");
    assert_eq!(region(sheet(2, &FORMAT_2)), arm().turned(Turn::Clockwise));
    assert_eq!(region(sheet(2, &FORMAT_2[..1])).source_size, arm().size);
}

#[test]
fn the_keys_outweigh_the_stated_format() {
    let atlas = read(sheet(3, &FORMAT_2)).unwrap();
    assert_eq!(atlas.frames[0].region, arm().turned(Turn::Clockwise));
    assert_eq!(atlas.format, AtlasFormat::Plist { format: 2 });
    assert_eq!(atlas.warnings, ["the plist says format 3, but its keys are those of format 2"]);
    assert_eq!(read(sheet(4, &FORMAT_2)).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn binary_and_every_way_of_saving_give_the_same_atlas() {
    for bytes in saved_variously(XML).iter().map(Vec::as_slice).chain([BINARY]) {
        assert_eq!(read(bytes), read(XML));
    }
}

#[test]
fn xml_that_only_the_engine_accepts_gives_the_same_atlas() {
    for (clean, sloppy) in [
        ("&amp;", "&"),
        ("&amp;", "&#x26;"),
        ("ui/按钮 &amp; more.png", "<![CDATA[ui/按钮 & ]]>more<!-- -->.png"),
        ("<key>frames", "<!-- a -- b <dict> --><key>frames"),
        ("limb</string>", "limb</key>"),
        ("<true/>", "<true ></true>"),
        ("<plist version=\"1.0\">", ""),
        ("</plist>", ""),
        ("</plist>", "</plist>\0\0 <junk"),
    ] {
        assert!(XML.contains(clean));
        assert_eq!(read(XML.replace(clean, sloppy)), read(XML), "{sloppy}");
    }
}

#[test]
fn a_legacy_encoding_opens_with_a_warning() {
    let text = sheet(2, &FORMAT_2);
    let (before, after) = text.split_once("arm").unwrap();
    let atlas = read([before.as_bytes(), b"caf\xE9", after.as_bytes()].concat()).unwrap();
    assert_eq!(atlas.frames[0].name, "café");
    assert!(atlas.warnings[0].contains("UTF-8"));
}

#[test]
fn of_a_repeated_key_the_last_counts() {
    let atlas = read(XML.replace("ui/按钮 &amp; more.png", "arm")).unwrap();
    assert_eq!((atlas.frames.len(), atlas.frames[0].region.size), (1, Vec2::splat(8.0)));
    assert_eq!(atlas.warnings.len(), 1);
}

#[test]
fn a_rounded_offset_is_drawn_as_written_and_unpacked_by_the_color_rect() {
    let values = [
        ("frame", "{{0,0},{5,5}}"),
        ("offset", "{0,0}"),
        ("sourceSize", "{8,8}"),
        ("sourceColorRect", "{{2,1},{5,5}}"),
    ];
    let frame = read(sheet(2, &values)).unwrap().frames.remove(0);
    assert_eq!(
        (frame.region.trim, marionet_atlas::whole_pixel_region(&frame).trim),
        (Vec2::splat(1.5), Vec2::new(2.0, 1.0))
    );
}

#[test]
fn faults_name_their_frame_or_line() {
    assert_eq!(
        refusal(XML.replace("0 1 2", "0 1 3")),
        "frame \"ui/按钮 & more.png\": mesh index 3 is out of range for 3 vertices"
    );
    assert_eq!(refusal(XML.replace("{40,64}", "{1e99,64}")), "frame \"arm\": a number is out of range");
    assert_eq!(refusal(XML.replace("limb</string>", "limb")), "line 12: a <string> is never closed");
    assert!(refusal(&XML[..XML.find("<key>metadata").unwrap()]).ends_with("the plist is cut short"));
    assert!(read(XML.replace("{30,50}", "30,50")).unwrap().warnings[0].contains("`spriteSize` is \"30,50\""));
}

#[test]
fn pages_are_sought_under_the_stated_name_and_then_the_atlas_s_own() {
    let candidates = read(XML).unwrap().page_candidates(0, "art/ui.v2.plist");
    assert_eq!(candidates[..3], ["sheets/hero.png", "hero.png", "sheets/hero.pvr.ccz"]);
    assert!(candidates.contains(&"ui.v2.png".to_owned()));
    assert_eq!(read(sheet(2, &FORMAT_2)).unwrap().page_candidates(0, "ui.v2.plist")[0], "ui.v2.png");
}
