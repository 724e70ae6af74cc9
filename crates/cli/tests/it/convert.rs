//! `marionet convert`.

use std::fs;

use serde_json::{Value, json};

use crate::studio::Studio;

const CONVERT: &str = "convert hero.json -o out/hero.json --json --to";

/// The studio's rig, as another version and with other members.
fn studio_with(version: &str, members: Value) -> Studio {
    let studio = Studio::new();
    let mut rig = read(&studio, "hero.json");
    (rig["skeleton"]["spine"], rig["animations"]) = (version.into(), json!({}));
    rig.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    studio.write("hero.json", &rig.to_string());
    studio
}

fn text(studio: &Studio, name: &str) -> String {
    fs::read_to_string(studio.path(name)).unwrap()
}

fn read(studio: &Studio, name: &str) -> Value {
    serde_json::from_str(&text(studio, name)).unwrap()
}

/// The result of a conversion that loses nothing.
fn converted(studio: &Studio, to: &str) -> Value {
    assert_eq!(studio.json(&format!("{CONVERT} {to}"))["losses"], json!([]));
    read(studio, "out/hero.json")
}

fn losses(studio: &Studio, to: &str) -> Value {
    studio.json(&format!("{CONVERT} {to} --partial"))["losses"].take()
}

fn pose(studio: &Studio, time: f64) -> Value {
    studio.json(&format!("dump out/hero.json --animation a --time {time}"))[0].take()
}

#[track_caller]
fn assert_near(found: &Value, wanted: &[f64]) {
    let found: Vec<f64> = serde_json::from_value(found.clone()).unwrap();
    assert!(
        found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 0.005),
        "{found:?}"
    );
}

fn keying_root(version: &str, timelines: Value) -> Studio {
    studio_with(version, json!({"animations": {"a": {"bones": {"root": timelines}}}}))
}

#[test]
fn every_version_draws_the_same_and_comes_back() {
    let studio = Studio::new();
    let wanted = studio.render("hero.json --animation slide --time 0.5");
    for to in ["3.8", "4.0", "4.1", "4.2", "4.3"] {
        let outcome = studio.json(&format!("convert hero.json --to {to} -o {to}/a.json --json"));
        assert!(outcome["to"].as_str().unwrap().starts_with(to) && outcome["distance"] == 0.0, "{outcome}");
        assert_eq!(studio.list(to), ["a.atlas", "a.json", "hero.png"]);
        studio.run(0, &format!("convert {to}/a.json --to 4.2 -o back/a.json"));
        for folder in [to, "back"] {
            assert!(
                studio.render(&format!("{folder}/a.json --animation slide --time 0.5")) == wanted,
                "{to}"
            );
        }
    }
}

#[test]
fn the_atlas_changes_its_dialect() {
    let studio = Studio::new();
    let page = "hero.png\nformat: RGBA4444\nfilter: MipMapLinearLinear, Linear\npma: true\n";
    studio.write(
        "hero.atlas",
        &format!(
            "{page}body\nbounds: 0,0,8,6\noffsets: 1,2,9,10\nrotate: 90\nhead\nbounds: 14,2,4,4\nindex: 3"
        ),
    );
    let page = "hero.png\nsize: 20, 8\nformat: RGBA4444\nfilter: MipMapLinearLinear, Linear\n";
    assert!(studio.run(0, "convert hero.json --to 3.8 -o old/a.json").contains("pages are premultiplied"));
    let body = "body\n  rotate: true\n  xy: 0, 0\n  size: 8, 6\n  orig: 9, 10\n  offset: 1, 2\n  index: -1\n";
    let head = "head\n  rotate: false\n  xy: 14, 2\n  size: 4, 4\n  orig: 4, 4\n  offset: 0, 0\n  index: 3\n";
    assert_eq!(text(&studio, "old/a.atlas"), format!("\n{page}repeat: none\n{body}{head}"));
    studio.run(0, "convert old/a.json --to 4.2 -o new/a.json --premultiplied-alpha true");
    let regions = "body\n  bounds: 0, 0, 8, 6\n  offsets: 1, 2, 9, 10\n  rotate: 90\nhead\n  bounds: 14, 2, 4, 4\n  index: 3\n";
    assert_eq!(text(&studio, "new/a.atlas"), format!("{page}pma: true\n{regions}"));
}

#[test]
fn the_short_way_becomes_a_plain_difference() {
    let keys = json!([{"angle": 350, "curve": 0.25, "c3": 0.75}, {"time": 2, "angle": 10}]);
    let rig = converted(&keying_root("3.8.99", json!({"rotate": keys})), "4.2");
    let wanted = json!([{"value": -10, "curve": [0.5, -10, 1.5, 10]}, {"time": 2, "value": 10}]);
    assert_eq!(rig["animations"]["a"]["bones"]["root"]["rotate"], wanted);
}

#[test]
fn a_whole_turn_is_cut_into_short_ways() {
    let rig = converted(&keying_root("4.2", json!({"rotate": [{}, {"time": 3, "value": 360}]})), "3.8");
    let wanted = json!([{}, {"time": 1, "angle": 120}, {"time": 2, "angle": 240}, {"time": 3, "angle": 360}]);
    assert_eq!(rig["animations"]["a"]["bones"]["root"]["rotate"], wanted);
}

#[test]
fn channels_share_a_curve_only_if_it_is_the_same() {
    let keys = |y: [f64; 4]| json!({"translate": [{"curve": [0.5, 0, 1.5, 10, y[0], y[1], y[2], y[3]]}, {"time": 2, "x": 10, "y": 40}]});
    let rig = converted(&keying_root("4.2", keys([0.5, 0.0, 1.5, 40.0])), "3.8");
    assert_eq!(
        rig["animations"]["a"]["bones"]["root"]["translate"][0],
        json!({"curve": 0.25, "c2": 0, "c3": 0.75, "c4": 1})
    );
    let studio = keying_root("4.2", keys([0.5, 40.0, 1.5, 40.0]));
    assert_eq!(
        converted(&studio, "3.8")["animations"]["a"]["bones"]["root"]["translate"].as_array().unwrap().len(),
        11
    );
    assert_near(&pose(&studio, 1.0)["bones"]["root"], &[1.0, 0.0, 0.0, 1.0, 5.0, 35.0]);
}

#[test]
fn separate_axes_are_joined_with_their_jumps() {
    let (x, y) = (json!([{}, {"time": 2, "value": 20}]), json!([{"time": 1, "value": 5}]));
    let rig = converted(&keying_root("4.2", json!({"translatex": x, "translatey": y})), "3.8");
    let wanted = json!([{}, {"time": 1, "x": 10, "curve": "stepped"}, {"time": 1, "x": 10, "y": 5}, {"time": 2, "x": 20, "y": 5}]);
    assert_eq!(rig["animations"]["a"]["bones"]["root"]["translate"], wanted);
}

#[test]
fn alpha_takes_the_setup_colour_along() {
    let slots =
        json!([{"name": "body", "bone": "root", "color": "102030ff"}, {"name": "head", "bone": "root"}]);
    let fade = json!({"a": {"slots": {"body": {"alpha": [{"value": 1}, {"time": 1}]}}}});
    let studio = studio_with("4.1", json!({"slots": slots, "animations": fade}));
    let wanted = json!({"color": [{"color": "102030ff"}, {"time": 1, "color": "10203000"}]});
    assert_eq!(converted(&studio, "3.8")["animations"]["a"]["slots"]["body"], wanted);
    assert!(studio.run(0, "convert hero.json --to 3.8 -o out/hero.json").contains("colour with alpha"));
}

#[test]
fn a_sequence_becomes_attachment_keys() {
    let body = json!({"body": {"body": {"path": "f", "width": 8, "height": 8, "sequence": {"count": 2}}}});
    let keys = json!([{"mode": "loop", "delay": 0.25}, {"time": 0.6, "index": 1}]);
    let animations = json!({"a": {"attachments": {"default": {"body": {"body": {"sequence": keys}}}}}});
    let studio = studio_with(
        "4.1",
        json!({"skins": [{"name": "default", "attachments": body}], "animations": animations}),
    );
    studio.write("hero.atlas", "hero.png\nsize:20,8\nf1\nbounds:0,0,8,8\nf2\nbounds:10,0,8,8\n");
    let rig = converted(&studio, "3.8");
    let keys = rig["animations"]["a"]["slots"]["body"]["attachment"].as_array().unwrap();
    let shown = |key: &Value| &rig["skins"][0]["attachments"]["body"][key["name"].as_str().unwrap()]["path"];
    assert_eq!(keys.iter().map(shown).collect::<Vec<_>>(), ["f1", "f2", "f1", "f2"]);
    assert_near(&keys[1..].iter().map(|key| key["time"].clone()).collect(), &[0.25, 0.5, 0.6]);
}

#[test]
fn weighted_deform_keys_and_links_survive() {
    let mesh = json!({"type": "mesh", "uvs": [0, 0, 1, 0, 0, 1], "triangles": [0, 1, 2], "hull": 3,
        "vertices": [1, 0, 0, 0, 1, 2, 0, 8, 0, 0.3, 1, 8, 0, 0.7, 1, 1, 0, 8, 1]});
    let link = json!({"type": "linkedmesh", "path": "head", "parent": "body", "deform": true});
    let skins = json!([{"name": "default", "attachments": {"body": {"body": mesh, "twin": link}}}]);
    let keys = json!([{"offset": 2, "vertices": [1.1, 0, -2.3, 4]}]);
    let animations = json!({"a": {"deform": {"default": {"body": {"body": keys}}}}});
    let bones = json!([{"name": "root"}, {"name": "arm", "parent": "root"}]);
    let rig = converted(
        &studio_with("3.8.99", json!({"bones": bones, "skins": skins, "animations": animations})),
        "4.3",
    );
    let link = json!({"type": "linkedmesh", "path": "head", "source": "body", "timelines": true});
    assert_eq!(rig["skins"][0]["attachments"]["body"], json!({"body": mesh, "twin": link}));
    assert_eq!(rig["animations"]["a"]["attachments"]["default"]["body"]["body"]["deform"], keys);
}

#[test]
fn the_scales_and_flips_of_2_1_get_new_keys() {
    let bones = json!([{"name": "root", "scaleX": 2}, {"name": "arm", "parent": "root", "x": 5}]);
    let arm = json!({"rotate": [{"angle": 0}, {"time": 1, "angle": 90}], "flipX": [{"time": 2, "x": true}], "translate": [{"time": 3}]});
    let studio = studio_with("2.1.27", json!({"bones": bones, "animations": {"a": {"bones": {"arm": arm}}}}));
    for to in ["3.8", "4.2"] {
        converted(&studio, to);
        // The arm is stretched along its own length, wherever it points.
        let (sine, cosine) = 27f64.to_radians().sin_cos();
        assert_near(
            &pose(&studio, 0.3)["bones"]["arm"],
            &[2.0 * cosine, -sine, 2.0 * sine, cosine, 10.0, 0.0],
        );
        assert_near(&pose(&studio, 1.99)["bones"]["arm"], &[0.0, -1.0, 2.0, 0.0, 10.0, 0.0]);
        assert_near(&pose(&studio, 2.0)["bones"]["arm"], &[0.0, 1.0, 2.0, 0.0, 10.0, 0.0]);
    }
}

#[test]
fn meshes_of_3_6_go_on_ignoring_margins() {
    let mesh = json!({"type": "mesh", "uvs": [0, 0, 1, 0, 0, 1], "triangles": [0, 1, 2], "vertices": [0, 0, 8, 0, 0, 8]});
    let studio = studio_with(
        "3.6.53",
        json!({"skins": {"default": {"body": {"body": mesh}}}, "animations": {"a": {}}}),
    );
    studio.write("hero.atlas", "hero.png\nsize:20,8\nbody\nbounds:2,0,8,8\noffsets:1,1,12,12\n");
    converted(&studio, "4.2");
    assert_near(&pose(&studio, 0.0)["draws"][0]["vertices"][1], &[8.0, 0.0, 0.5, 0.0]);
}

#[test]
fn a_loss_is_named_and_stops_the_writing() {
    let physics = json!([{"name": "sway", "bone": "root", "rotate": 1}]);
    let gust = json!({"a": {"physics": {"sway": {"wind": [{"time": 2, "value": 3}]}}}});
    let studio = studio_with("4.2", json!({"physics": physics, "animations": gust}));
    let said = studio.run(1, "convert hero.json --to 3.8 -o out/hero.json");
    assert!(
        said.contains("\"sway\"") && said.contains("--partial") && !studio.path("out").exists(),
        "{said}"
    );
    let refused = studio.command(&format!("{CONVERT} 3.8")).assert().code(1);
    assert_eq!(serde_json::from_slice::<Value>(&refused.get_output().stdout).unwrap()["written"], json!([]));
    assert_eq!(losses(&studio, "3.8"), json!(["Spine 3.8 has no physics constraints: \"sway\""]));
    assert_eq!(studio.json("inspect out/hero.json --json")["animations"][0]["duration"], 2);
}

#[test]
fn a_constraint_that_is_solved_differently_is_found_by_posing() {
    // 4.3 takes the target's local scale, and 4.2 divides that by the bone's own.
    let bones = json!([{"name": "root"}, {"name": "arm", "parent": "root", "scaleX": 2}, {"name": "model", "parent": "root", "scaleX": 3}]);
    let constraint = json!({"type": "transform", "name": "copy", "bones": ["arm"], "source": "model",
        "localSource": true, "localTarget": true, "properties": {"scaleX": {"to": {"scaleX": {}}}}});
    let studio =
        studio_with("4.3", json!({"bones": bones, "constraints": [constraint], "animations": {"a": {}}}));
    let wanted = [
        "Spine 4.2 solves constraint \"copy\" differently, so keys stand in for it in animations: \"a\"",
        "the setup pose is off by up to 96.00 units: bone \"arm\"",
    ];
    assert_eq!(losses(&studio, "4.2"), json!(wanted));
    assert_near(&pose(&studio, 0.0)["bones"]["arm"], &[3.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
}

#[test]
fn no_input_and_no_stranger_is_replaced() {
    let studio = Studio::new();
    assert!(studio.run(1, "convert hero.json --to 3.8 -o ./hero.json").contains("hero.json"));
    fs::copy(studio.path("hero.json"), studio.path("other.txt")).unwrap();
    fs::remove_file(studio.path("hero.json")).unwrap();
    assert!(studio.run(1, "convert other.txt --to 3.8 -o hero.json").contains("hero.atlas"));
    studio.run(0, "convert other.txt --to 3.8 -o beside.json");
    assert_eq!(
        studio.list(""),
        ["beside.atlas", "beside.json", "blue.png", "hero.atlas", "hero.png", "other.txt"]
    );
    fs::create_dir(studio.path("out")).unwrap();
    studio.write("out/hero.png", "mine");
    assert!(studio.run(1, "convert beside.json --to 4.2 -o out/a.json").contains("would be overwritten"));
    assert_eq!((studio.list("out"), text(&studio, "out/hero.png")), (vec!["hero.png".into()], "mine".into()));
}

#[test]
fn wrong_calls_and_missing_pages_are_refused() {
    let studio = Studio::new();
    assert!(studio.run(2, "convert hero.json --to 3.7 -o out/a.json").contains("3.8, 4.0, 4.1, 4.2, 4.3"));
    assert!(studio.run(2, "convert hero.json --to 3.8 -o out/a.skel").contains(".json"));
    fs::remove_file(studio.path("hero.png")).unwrap();
    assert!(studio.run(1, "convert hero.json --to 3.8 -o out/a.json").contains("--allow-missing"));
    assert!(!studio.path("out").exists());
    studio.run(0, "convert hero.json --to 3.8 -o out/a.json --allow-missing");
    assert_eq!(studio.list("out"), ["a.atlas", "a.json"]);
}

#[test]
fn a_constraint_that_3_8_would_undo_runs_later() {
    let bone = |name: &str, parent: &str, x: i32| json!({"name": name, "parent": parent, "x": x});
    let bones = json!([{"name": "root"}, bone("torso", "root", 0), bone("left", "torso", 10), bone("right", "torso", 0), bone("aim", "root", 7)]);
    let follow = |name: &str, order: u32, bone: &str, target: &str| json!({"name": name, "order": order, "bones": [bone], "target": target});
    let constraints = json!([follow("mirror", 0, "right", "left"), follow("lean", 1, "torso", "aim")]);
    let studio =
        studio_with("4.2", json!({"bones": bones, "transform": constraints, "animations": {"a": {}}}));
    assert_eq!(converted(&studio, "3.8")["transform"][0]["name"], "lean");
    assert_near(&pose(&studio, 0.0)["bones"]["right"], &[1.0, 0.0, 0.0, 1.0, 17.0, 0.0]);
}

#[test]
fn a_stretching_chain_is_straightened_by_keys_for_3_8() {
    let bones = json!([{"name": "root"}, {"name": "upper", "parent": "root", "length": 10},
        {"name": "lower", "parent": "upper", "x": 10, "y": 3, "length": 10}, {"name": "goal", "parent": "root", "x": 40}]);
    let ik = json!([{"name": "reach", "bones": ["upper", "lower"], "target": "goal"}]);
    let studio = studio_with(
        "4.2",
        json!({"bones": bones, "ik": ik, "animations": {"a": {"ik": {"reach": [{"stretch": true}]}}}}),
    );
    let wanted =
        json!({"bones": {"lower": {"translate": [{"y": -3}]}}, "ik": {"reach": [{"stretch": true}]}});
    assert_eq!(converted(&studio, "3.8")["animations"]["a"], wanted);
}

#[test]
fn following_along_one_axis_becomes_keys_in_3_8() {
    let bones = json!([{"name": "root"}, {"name": "hip", "parent": "root", "x": 3, "y": 50}, {"name": "shadow", "parent": "root"}]);
    let follow = json!([{"name": "follow", "bones": ["shadow"], "target": "hip", "mixY": 0}]);
    let leap = json!({"a": {"bones": {"hip": {"translate": [{}, {"time": 1, "x": 20, "y": 9}]}}}});
    let studio = studio_with("4.2", json!({"bones": bones, "transform": follow, "animations": leap}));
    assert_eq!(
        losses(&studio, "3.8"),
        json!(["Spine 3.8 has one mix for x and y, which differ in constraints: \"follow\""])
    );
    assert_near(&pose(&studio, 0.5)["bones"]["shadow"], &[1.0, 0.0, 0.0, 1.0, 13.0, 0.0]);
}
