use marionet_assets::Assets;
use marionet_core::{Color, ErrorKind, Result};
use marionet_cpu::CpuPainter;
use marionet_scene::SceneFile;

use crate::fixtures::*;

/// Uses every key. It stands for the files that users have stored, so it must never be edited.
const VERSION_1: &str = include_str!("../fixtures/version-1.scene.json");

fn load(bytes: &[u8]) -> Result<SceneFile> {
    SceneFile::from_bytes(&mut Assets::new(files()), "level.scene.json", bytes)
}

fn with_node(node: &str) -> Result<SceneFile> {
    load(
        format!("{{\"version\": 1, \"size\": [9, 9], \"atlases\": [\"a.plist\"],\n\"nodes\": [\n{node}]}}")
            .as_bytes(),
    )
}

fn dump(bytes: &[u8]) -> String {
    let mut file = load(bytes).unwrap();
    file.scene.dump(&file.view)
}

#[test]
fn a_version_1_file_opens_whole() {
    let SceneFile { mut scene, view, warnings, .. } = load(VERSION_1.as_bytes()).unwrap();
    assert_eq!((warnings, view.background()), (vec![], Color::BLACK));
    scene.fast_forward(1.0);
    let picture = paint(&mut scene);
    let at = |x, y: u32| picture.pixel(x, 99 - y).unwrap();
    assert_eq!([10, 30, 56, 70, 90].map(|x| at(x, 90)), [RED, GREEN, BLUE, BLUE, BLUE]);
    assert_eq!(
        [11, 12, 30, 50, 70].map(|x| at(x, 70)),
        [Color::rgb(255, 0, 255), Color::TRANSPARENT, GREEN, GREEN, BLUE]
    );
    assert_eq!([at(20, 30), at(35, 30), at(35, 42)], [GREEN, BLUE, RED]);
}

#[test]
fn a_misspelt_key_is_an_error_with_its_line() {
    let error = with_node(r#"{"children": [{"frame": "red", "postion": [1, 2]}]}"#).unwrap_err();
    assert_eq!(
        error.to_string(),
        "level.scene.json: line 3, nodes[0].children[0].postion: there is no key \"postion\"\n help: did you mean \"position\"?"
    );
    for node in [
        r#"{"image": "a.png", "polygon": {"epsylon": 1}}"#,
        r#"{"skeleton": "hero.json", "swap": [{"slot": "hand", "imag": "a.png"}]}"#,
        r#"{"animation": {"frames": [], "dely": 1}}"#,
    ] {
        assert!(with_node(node).unwrap_err().help().unwrap().starts_with("did you mean"), "{node}");
    }
}

#[test]
fn a_wrong_value_is_an_error_with_its_line_and_cause() {
    for (node, cause) in [
        (r#"{"position": [1]}"#, "a list of 2 numbers"),
        (r#"{"opacity": 0.5}"#, "from 0 to 255"),
        (r#"{"color": [300, 0, 0]}"#, "from 0 to 255"),
        (r#"{"frame": "rad"}"#, "there is no frame \"rad\""),
        (r#"{"frame": "red", "image": "a.png"}"#, "cannot have both"),
        (r#"{"frame": "red", "blend": ["one", "src_alpha_saturate"]}"#, "source factor only"),
        (r#"{"batch": "b.png", "children": [{"frame": "red"}]}"#, "only sprites of b.png, not of a.png"),
        (r#"{"bone": "arm"}"#, "not a skeleton"),
        (r#"{"z": 1, "z": 2}"#, "twice"),
    ] {
        let error = with_node(node).unwrap_err();
        assert!(
            error.message().contains(cause) && error.place().unwrap().starts_with("line 3"),
            "{node}: {error}"
        );
    }
}

#[test]
fn a_fault_in_another_file_names_that_file_and_the_line_that_asked_for_it() {
    let error = with_node(r#"{"image": "gone.png"}"#).unwrap_err();
    assert_eq!((error.kind(), error.file(), error.place()), (ErrorKind::NotFound, Some("gone.png"), None));
    assert!(error.help().unwrap().ends_with("level.scene.json: line 3, nodes[0].image"), "{error}");
}

#[test]
fn a_skeletons_own_warning_is_given_once() {
    let files = files();
    files.insert("old.json", br#"{"skeleton": {"spine": "3.8.75"}, "bones": [{"name": "root"}]}"#.to_vec());
    let scene =
        br#"{"version": 1, "size": [9, 9], "nodes": [{"skeleton": "old.json"}, {"skeleton": "old.json"}]}"#;
    let warnings = SceneFile::from_bytes(&mut Assets::new(files), "a.scene.json", scene).unwrap().warnings;
    assert!(
        matches!(&*warnings, [one] if one.contains("nodes[0].skeleton") && one.contains("3.8.75")),
        "{warnings:?}"
    );
}

#[test]
fn a_key_that_has_no_effect_is_a_warning() {
    let warnings = with_node(r#"{"flip_x": true}"#).unwrap().warnings;
    assert_eq!(warnings, ["level.scene.json: line 3, nodes[0].flip_x: \"flip_x\" has no effect on a group"]);
}

#[test]
fn a_newer_version_and_a_huge_canvas_are_refused() {
    assert_eq!(load(br#"{"version": 2, "novelty": 1}"#).unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(load(br#"{"version": 1, "size": [1e9, 1]}"#).unwrap_err().kind(), ErrorKind::LimitExceeded);
    let deep = format!("{}{}", "{\"children\": [".repeat(10_000), "]}".repeat(10_000));
    assert_eq!(with_node(&deep).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn a_file_as_people_save_it_reads_the_same() {
    let clean = dump(VERSION_1.as_bytes());
    let utf16: Vec<u8> = format!("\u{FEFF}{VERSION_1}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let messy = format!("\u{FEFF}\n {VERSION_1}\n\n")
        .replace('\n', "\r\n")
        .replace("90", "\"90\"")
        .replace("b.png", ".\\\\B.PNG");
    assert_eq!(dump(&utf16), clean);
    assert_eq!(dump(messy.as_bytes()), clean);
}

#[test]
fn a_dump_has_a_draw_for_each_sprite_and_slot() {
    let dump: serde_json::Value = dump(VERSION_1.as_bytes()).parse().unwrap();
    let draws = dump["draws"].as_array().unwrap();
    let slots: Vec<_> = draws.iter().filter_map(|draw| draw["slot"].as_str()).collect();
    assert_eq!((draws.len(), slots), (12, vec!["body", "hand"]));
    let corner = draws[0]["vertices"][0].as_array().unwrap();
    assert_eq!(
        corner.iter().map(|value| value.as_f64().unwrap().round()).collect::<Vec<_>>(),
        [2.0, 98.0, 0.0, 1.0, 255.0, 255.0, 255.0, 255.0]
    );
}

#[test]
fn damaged_files_are_refused_or_painted() {
    let mut seed = 0x2545_F491_u32;
    let mut random = |below: usize| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 8) as usize % below
    };
    let digits: Vec<usize> = VERSION_1.match_indices(char::is_numeric).map(|(at, _)| at).collect();
    let (mut painted, mut refused) = (0, 0);
    for round in 0..300 {
        let mut bytes = VERSION_1.as_bytes().to_vec();
        let at = if round % 3 == 0 { random(bytes.len()) } else { digits[3 + random(digits.len() - 3)] };
        let damage = ["-1", "0", "3e38", "-3e38", "1e-40", "0.5", "null", "[]", "\"", ""][random(10)];
        bytes.splice(at..=at, damage.bytes());
        match load(&bytes) {
            Ok(mut file) => {
                file.scene.advance(0.3);
                CpuPainter::new().paint(file.scene.draw(&view())).unwrap();
                painted += 1;
            }
            Err(error) => {
                assert!(error.file().is_some() && error.kind().is_bad_input(), "{error}");
                refused += 1;
            }
        }
    }
    assert!(painted > 30 && refused > 30, "{painted} painted, {refused} refused");
}
