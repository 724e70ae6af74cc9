//! Aseprite's tags, PixiJS's lists and libGDX's indices.

use marionet_atlas::{AtlasFile, SheetAnimation, Shown, every_frame, sheet_animations};

use crate::read;

/// Four frames under one key, at x = 0 to 3, which last 100 to 400 ms.
fn aseprite(tags: &str) -> AtlasFile {
    let frame =
        |x| format!(r#""cat": {{"frame": {{"x": {x}, "y": 0, "w": 1, "h": 1}}, "duration": {}00}}"#, x + 1);
    read(format!(
        r#"{{"frames": {{{}}}, "meta": {{"frameTags": [{tags}]}}}}"#,
        [0, 1, 2, 3].map(frame).join(",")
    ))
    .unwrap()
}

fn places(animation: &SheetAnimation) -> Vec<usize> {
    animation.steps().map(|shown| if let Shown::Place(place) = shown { place } else { panic!() }).collect()
}

#[test]
fn repeated_keys_keep_their_places_and_times() {
    let atlas = aseprite("");
    let all: Vec<_> =
        every_frame(&atlas).iter().map(|frame| (frame.region.origin.x, frame.seconds.unwrap())).collect();
    assert_eq!(all, [(0.0, 0.1), (1.0, 0.2), (2.0, 0.3), (3.0, 0.4)]);
    assert_eq!(atlas.frame("cat").unwrap().region.origin.x, 3.0);
}

#[test]
fn a_tag_plays_in_its_direction_as_often_as_it_says() {
    for (members, shown, loops) in [
        (r#""from": 1, "to": 3"#, &[1, 2, 3][..], None),
        (r#""from": 1, "to": 3, "direction": "reverse", "repeat": "2""#, &[3, 2, 1], Some(2)),
        (r#""from": 0, "to": 3, "direction": "pingpong""#, &[0, 1, 2, 3, 2, 1], None),
        (r#""from": 1, "to": 3, "direction": "pingpong_reverse""#, &[3, 2, 1, 2], None),
        (r#""from": 0, "to": 2, "direction": "pingpong", "repeat": "3""#, &[0, 1, 2, 1, 0, 1, 2], Some(1)),
        (r#""from": 1, "to": 2, "direction": "pingpong""#, &[1, 2], None),
        (r#""from": 2, "to": 2, "direction": "pingpong", "repeat": 3"#, &[2], Some(3)),
        (r#""from": 2, "to": 9"#, &[2, 3], None),
    ] {
        let animation = sheet_animations(&aseprite(&format!(r#"{{"name": "walk", {members}}}"#))).remove(0);
        assert_eq!((&*places(&animation), animation.loops()), (shown, loops), "{members}");
    }
}

#[test]
fn a_bad_tag_is_a_warning_and_a_repeated_name_gets_a_number() {
    let tags = [("a", 0), ("far", 4), ("a", 1)]
        .map(|(name, at)| format!(r#"{{"name": "{name}", "from": {at}, "to": {at}}}"#));
    let atlas = aseprite(&tags.join(","));
    assert_eq!(sheet_animations(&atlas).iter().map(SheetAnimation::name).collect::<Vec<_>>(), ["a", "a~2"]);
    assert!(atlas.warnings.last().unwrap().contains("\"far\" marks none of the 4 frames"));
}

#[test]
fn indices_and_numbers_in_names_set_the_order() {
    let region = |(name, index)| format!("{name}\nbounds: 0, 0, 1, 1\nindex: {index}\n");
    let regions = [("run", 10), ("jump10", -1), ("run", 2), ("jump9", -1), ("run", 0)].map(region);
    let atlas = read(format!("page.png\n{}", regions.concat())).unwrap();
    let animations = sheet_animations(&atlas);
    assert_eq!((animations.len(), animations[0].name(), places(&animations[0])), (1, "run", vec![4, 2, 0]));
    assert_eq!(places(&SheetAnimation::starting_with(&atlas, "")), [3, 1, 4, 2, 0]);
}
