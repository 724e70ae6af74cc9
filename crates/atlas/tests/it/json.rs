//! JSON atlases.

use glam::Vec2;
use marionet_core::Turn;

use crate::{arm, read, refusal, saved_variously};

pub(crate) const HASH: &str = include_str!("../fixtures/hero.json");
const ARM: &str =
    r#""spriteSourceSize": {"x": 3, "y": 9, "w": 30, "h": 50}, "sourceSize": {"w": 40, "h": 64}"#;
const PACKED: &str = r#""x": 2, "y": 4, "w": 30, "h": 50"#;

#[test]
fn a_hash_has_pivots_borders_and_meshes() {
    let atlas = read(HASH).unwrap();
    assert_eq!(atlas.frames[0].region, arm().turned(Turn::Clockwise));
    let panel = &atlas.frames[1];
    assert_eq!((panel.region.anchor, panel.split), (Some(Vec2::new(0.25, 0.75)), Some([1, 3, 2, 4])));
    assert_eq!(panel.region.mesh.as_ref().unwrap().page_positions()[2], Vec2::new(60.0, 8.0));
    assert_eq!((atlas.pages[0].scale, &*atlas.related[0]), (0.5, "hero-1.json"));
}

#[test]
fn other_tools_spell_the_same_frame() {
    let listed = format!(r#"[{{"filename": "arm", "frame": {{{PACKED}}}, {ARM}}}]"#);
    for (text, page) in [
        (format!(r#"{{"frames": {listed}, "meta": {{"image": "b.png"}}}}"#), 0),
        (
            format!(
                r#"{{"textures": [{{"image": "a.png", "frames": []}}, {{"image": "b.png", "frames": {listed}}}]}}"#
            ),
            1,
        ),
        (
            format!(
                r#"{{"frames": {{"arm": {{"frame": {{{PACKED}, "idx": 1}}, {ARM}}}}}, "meta": {{"image": "a.png,b.png"}}}}"#
            ),
            1,
        ),
        (
            format!(
                r#"{{"file": "b.png", "frames": {{"arm": {{{PACKED}, "offX": 3, "offY": 9, "sourceW": 40, "sourceH": 64}}}}}}"#
            ),
            0,
        ),
    ] {
        let atlas = read(&text).unwrap();
        let frame = atlas.frame("arm").unwrap();
        assert_eq!((&frame.region, frame.page, &*atlas.pages[page].file), (&arm(), page, "b.png"), "{text}");
    }
}

#[test]
fn untidy_files_give_the_same_atlas() {
    let edits =
        [(r#""x": 2"#, r#""x": "2""#), ("true", "1"), (PACKED, r#""x": 2, "y": 4, "w": 50, "h": 30"#)];
    let edited = edits.map(|(clean, untidy)| HASH.replace(clean, untidy).into_bytes());
    for bytes in saved_variously(HASH).into_iter().chain(edited) {
        assert_eq!(read(bytes), read(HASH));
    }
}

#[test]
fn faults_name_their_line_and_member() {
    assert_eq!(
        refusal(HASH.replace(r#""x": 60"#, r#""x": "left""#)),
        "line 10, frames.panel.frame.x: expected a number, found \"left\""
    );
    assert!(refusal(HASH.replace("[0, 1, 2]", "[0, 1, -1]")).starts_with("line 9, frames.panel: mesh index"));
}

fn one_frame(members: &str) -> marionet_atlas::AtlasFile {
    read(format!(r#"{{"frames": {{"arm": {{{members}}}}}}}"#)).unwrap()
}

#[test]
fn inner_padding_is_no_part_of_the_picture() {
    for (packed, turn) in [
        (r#""frame": {"x": 0, "y": 2, "w": 34, "h": 54}"#, Turn::None),
        (r#""frame": {"x": 1, "y": 4, "w": 32, "h": 50}"#, Turn::None),
        (r#""frame": {"x": 2, "y": 3, "w": 32, "h": 50}, "rotated": true"#, Turn::Clockwise),
        (r#""frame": {"x": 1, "y": 3, "w": 52, "h": 32}, "rotated": true"#, Turn::Clockwise),
    ] {
        let atlas = one_frame(&format!("{packed}, {ARM}"));
        assert_eq!((&atlas.frames[0].region, atlas.warnings.len()), (&arm().turned(turn), 0), "{packed}");
    }
    let uneven = one_frame(&format!(r#""frame": {{"x": 2, "y": 4, "w": 31, "h": 50}}, {ARM}"#));
    assert_eq!((uneven.frames[0].region.size, uneven.warnings.len()), (Vec2::new(31.0, 50.0), 1));
}

#[test]
fn a_frame_that_says_it_is_not_trimmed_is_whole() {
    let whole = marionet_core::Region::new(2.0, 4.0, 30.0, 50.0);
    for (packed, flag) in
        [(PACKED, "false"), (PACKED, "0"), (r#""x": 1, "y": 3, "w": 32, "h": 52"#, r#""false""#)]
    {
        assert_eq!(
            one_frame(&format!(r#""frame": {{{packed}}}, "trimmed": {flag}, {ARM}"#)).frames[0].region,
            whole
        );
    }
}

#[test]
fn a_scale_that_is_not_applied_is_told() {
    assert!(read(HASH).unwrap().warnings[0].contains("`meta.scale` is 0.5"));
    assert_eq!(read(HASH.replace("0.5", "1")).unwrap().warnings, [""; 0]);
}

#[test]
fn a_comment_at_the_start_gets_its_line() {
    assert!(
        refusal(format!("\n// made by hand\n{HASH}")).starts_with("line 2: expected value, found a comment")
    );
}
