//! Frames and animations that atlases name.

use marionet::prelude::*;
use marionet::tools::SpriteSheet;
use marionet::{ErrorKind, FrameAnimation};

use crate::desk::Desk;

/// Where each step's frame lies on the page, and for how many milliseconds it shows.
fn steps(animation: &FrameAnimation) -> Vec<(u32, u32)> {
    let steps = animation.frames().iter();
    steps
        .map(|step| (step.frame().region().origin.x as u32, (step.seconds() * 1000.0).round() as u32))
        .collect()
}

fn frame(name: &str, x: u32, more: &str) -> String {
    format!(r#""{name}": {{"frame": {{"x": {x}, "y": 0, "w": 1, "h": 1}}{more}}}"#)
}

#[test]
fn an_aseprite_sheet_plays_by_its_tags_and_durations() {
    let desk = Desk::new();
    let frames = [("z", 0, 100), ("a", 1, 50), ("a", 2, 250)]
        .map(|(name, x, millis)| frame(name, x, &format!(r#", "duration": {millis}"#)))
        .join(",");
    let tags = r#", "frameTags": [{"name": "bob", "from": 0, "to": 2, "direction": "pingpong"}]"#;
    for (file, tags) in [("tagged.json", tags), ("cat.json", "")] {
        desk.write(file, &format!(r#"{{"frames": {{{frames}}}, "meta": {{"image": "page.png"{tags}}}}}"#));
    }
    let mut assets = desk.assets();
    assert!(assets.load_animations("tagged.json").unwrap().is_empty());
    assets.load_animations("cat.json").unwrap();
    assert_eq!(steps(&assets.animation("bob").unwrap()), [(0, 100), (1, 50), (2, 250), (1, 50)]);
    assert_eq!(steps(&assets.animation("cat").unwrap()), [(0, 100), (1, 50), (2, 250)]);
    assert_eq!(SpriteSheet::open(&assets, "tagged.json").unwrap().frames("bob").unwrap().len(), 3);
}

#[test]
fn a_pixi_animation_finds_its_frames_all_over_a_multi_pack() {
    let desk = Desk::new();
    let meta = r#""meta": {"image": "page.png", "related_multi_packs": ["two.json"]}"#;
    let animations = r#""animations": {"walk": ["far", "near", "far"], "lame": ["near", "gone"]}"#;
    desk.write("one.json", &format!(r#"{{"frames": {{{}}}, {animations}, {meta}}}"#, frame("near", 1, "")));
    desk.write("two.json", &format!(r#"{{"frames": {{{}}}, {meta}}}"#, frame("far", 2, "")));
    let mut assets = desk.assets();
    let sheet = SpriteSheet::open(&assets, "one.json").unwrap();
    assert_eq!(sheet.animation_names().collect::<Vec<_>>(), ["walk", "lame"]);
    assert_eq!(steps(&sheet.animation("walk", 0.5).unwrap()), [(2, 500), (1, 500), (2, 500)]);
    assert_eq!(sheet.animation("lame", 0.5).unwrap_err().kind(), ErrorKind::UnknownName);
    assert_eq!(assets.load_animations("one.json").unwrap(), ["gone"]);
    assert_eq!(steps(&assets.animation("lame").unwrap()), [(1, 33)]);
    assert!(assets.load_animations("two.json").unwrap_err().message().contains("no tags"));
}

#[test]
fn an_index_orders_frames_and_finds_them() {
    let desk = Desk::new();
    let regions = [10, 2, 0].map(|index| format!("run\nbounds: {index}, 0, 1, 1\nindex: {index}\n")).concat();
    desk.write("a.atlas", &format!("page.png\n{regions}\nnever-needed.png\nhat\nbounds: 0, 0, 1, 1\n"));
    let mut assets = desk.assets();
    let run = SpriteSheet::open(&assets, "a.atlas").unwrap().animation("run", 1.0).unwrap();
    assert_eq!(steps(&run), [(0, 1000), (2, 1000), (10, 1000)]);
    assert_eq!(assets.picture("a.atlas#run_2").unwrap().region().origin.x, 2.0);

    desk.write("b.atlas", &format!("page.png\n{regions}"));
    assets.load_atlas("b.atlas").unwrap();
    assert_eq!(["run", "run_2"].map(|name| assets.frame(name).unwrap().region().origin.x), [10.0, 2.0]);
    assets.remove_atlas("b.atlas").unwrap();
    assert_eq!(assets.frame_names().count(), 0);
}

#[test]
fn a_skeleton_finds_regions_that_have_spaces_round_their_names() {
    let desk = Desk::new();
    desk.write("a.atlas", "page.png\nbelly \nbounds: 1, 0, 1, 1\n eye\nbounds: 2, 0, 1, 1\n");
    let skin = r#"{"name": "default", "attachments": {"a": {"belly ": SIZE, " eye": SIZE}}}"#
        .replace("SIZE", r#"{"width": 1, "height": 1}"#);
    let parts = r#""skeleton": {"spine": "4.2.00"}, "bones": [{"name": "root"}], "slots": [{"name": "a", "bone": "root"}]"#;
    desk.write("a.json", &format!(r#"{{{parts}, "skins": [{skin}]}}"#));
    let rig = desk.assets().rig("a.json").unwrap();
    assert_eq!((rig.missing_regions(), desk.warnings("a.json")), (vec![], String::new()));

    let bake = marionet::SpineBake::new(&Skeleton::new(rig), "baked", &Default::default()).unwrap();
    assert!(bake.atlas().contains("\nbelly \n"), "{}", bake.atlas());
}
