//! Randomly generated rigs and scripts, against what the official runtime of each version made of
//! them. Each script file holds the recorded poses; a clipped draw is recorded as its area.
//!
//! The 3.x rigs also have binary twins, which must give the poses recorded from the JSON. The official runtime
//! of 3.8 agrees that they do; its earlier JavaScript versions read no binary files.

use glam::Vec2;
use marionet_core::{AlphaMode, Limits};
use marionet_skeleton::script::dump_script;
use marionet_skeleton::{Rig, Skeleton};
use serde_json::Value;

use super::{bound, skeleton};

macro_rules! cases {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("recorded/", $name, ".rig.json")), include_str!(concat!("recorded/", $name, ".script.json")))),*]
    };
}

/// Name, rig and script.
pub(super) const CASES: [(&str, &str, &str); 14] = cases![
    "constraints-3.6",
    "constraints-3.7",
    "constraints-3.8",
    "constraints-4.0",
    "constraints-4.1",
    "constraints-4.2",
    "constraints-4.3",
    "playback-3.6",
    "playback-3.7",
    "playback-3.8",
    "playback-4.0",
    "playback-4.1",
    "playback-4.2",
    "playback-4.3"
];

fn numbers(value: &Value) -> Vec<f32> {
    serde_json::from_value::<Option<_>>(value.clone()).unwrap().unwrap_or_default()
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap()
}

fn list<'a>(value: &'a Value, key: &str) -> Vec<&'a Value> {
    value[key].as_array().unwrap().iter().collect()
}

fn is_near(expected: &[f32], found: &[f32], limits: &[f32]) -> bool {
    expected.len() == found.len()
        && expected.iter().zip(found).zip(limits).all(|((a, b), limit)| (a - b).abs() <= *limit)
}

fn area(draw: &Value) -> f32 {
    let vertices: Vec<Vec2> =
        list(draw, "vertices").into_iter().map(|vertex| Vec2::from_slice(&numbers(vertex))).collect();
    let corners: Vec<Vec2> = numbers(&draw["indices"]).iter().map(|&at| vertices[at as usize]).collect();
    corners
        .chunks(3)
        .map(|triangle| (triangle[1] - triangle[0]).perp_dot(triangle[2] - triangle[0]).abs() / 2.0)
        .sum()
}

fn check_draw(place: &str, expected: &Value, found: &Value) {
    for key in ["slot", "attachment"] {
        assert_eq!(text(expected, key), text(found, key), "{place}");
    }
    for key in ["color", "dark"] {
        let [expected, found] = [expected, found].map(|draw| numbers(&draw[key]));
        assert!(is_near(&expected, &found, &[1e-3; 4]), "{place}: {key} {found:?}, not {expected:?}");
    }
    if let Some(expected) = expected.get("area").map(|area| area.as_f64().unwrap() as f32) {
        return assert!(
            (area(found) - expected).abs() < 0.5,
            "{place}: area {}, not {expected}",
            area(found)
        );
    }
    let [expected, found] =
        [expected, found].map(|draw| list(draw, "vertices").into_iter().map(numbers).collect::<Vec<_>>());
    assert_eq!(expected.len(), found.len(), "{place}");
    for vertex in expected {
        let has_twin = found.iter().any(|twin| is_near(&vertex, twin, &[0.02, 0.02, 2e-5, 2e-5]));
        assert!(has_twin, "{place}: {vertex:?} is not among {found:?}");
    }
}

fn check_pose(place: &str, expected: &Value, found: &Value) {
    for (name, bone) in expected["bones"].as_object().unwrap() {
        let (wanted, got) = (numbers(bone), numbers(&found["bones"][name]));
        assert!(
            is_near(&wanted, &got, &[3e-4, 3e-4, 3e-4, 3e-4, 0.02, 0.02]),
            "{place}, {}: {got:?}, not {wanted:?}",
            name
        );
    }
    let label =
        |event: &Value| format!("{} {} {}", text(event, "type"), event["track"], text(event, "animation"));
    let events: Vec<&str> = list(expected, "events").iter().map(|event| event.as_str().unwrap()).collect();
    assert_eq!(events, list(found, "events").into_iter().map(label).collect::<Vec<_>>(), "{place}");
    let (wanted, got) = (list(expected, "draws"), list(found, "draws"));
    assert_eq!(wanted.len(), got.len(), "{place}");
    wanted.into_iter().zip(got).for_each(|(wanted, got)| check_draw(place, wanted, got));
}

fn check_script(name: &str, skeleton: &Skeleton, script: &str) {
    let dump = dump_script(skeleton, name, script.as_bytes(), &Limits::default()).unwrap();
    let [recording, dump] = [script, &dump].map(|json| json.parse::<Value>().unwrap());
    let (expected, found) = (list(&recording, "poses"), dump.as_array().unwrap());
    assert_eq!(expected.len(), found.len(), "{name}");
    for (index, (expected, found)) in expected.into_iter().zip(found).enumerate() {
        check_pose(&format!("{name}, pose {index}"), expected, found);
    }
}

#[test]
fn poses_match_the_official_runtimes() {
    for (name, rig, script) in CASES {
        check_script(name, &skeleton(rig), script);
    }
}

#[test]
fn binary_twins_match_them_too() {
    for (name, _, script) in CASES.into_iter().filter(|case| case.0.contains("-3.")) {
        let path = format!("{}/tests/it/posing/recorded/{name}.rig.skel", env!("CARGO_MANIFEST_DIR"));
        let rig = Rig::from_bytes(name, &std::fs::read(path).unwrap(), &Limits::default()).unwrap();
        assert!(rig.warnings().is_empty(), "{name}");
        check_script(name, &Skeleton::new(bound(rig, AlphaMode::Premultiplied)), script);
    }
}

#[test]
fn a_faulty_script_says_what_is_wrong() {
    let hero = skeleton(super::ARM);
    let fault = |step: &str| {
        let script = format!(r#"{{"steps": [{step}]}}"#);
        dump_script(&hero, "s.json", script.as_bytes(), &Limits::default()).unwrap_err().to_string()
    };
    assert!(fault(r#"{"op": "advnce"}"#).contains(r#"did you mean "advance""#));
    assert!(fault(r#"{"op": "set", "animation": "walk", "lop": true}"#).contains(r#"no option "lop""#));
    assert!(fault(r#"{"op": "advance", "dt": 1, "n": 2000000000}"#).contains("over the limit"));
    assert!(fault(r#"{"op": "entry", "track": 3}"#).starts_with("s.json"));
}
