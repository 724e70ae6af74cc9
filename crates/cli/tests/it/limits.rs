//! Small files that ask for a great deal.

use std::fs;

use serde_json::json;

use crate::studio::Studio;

/// In KiB: enough for the program, and for none of the pictures below.
#[cfg(target_os = "linux")]
const MEMORY_CAP: &str = "ulimit -v 400000";

/// A JSON atlas of frames whose clear margins make them `side` pixels square.
fn atlas_of(frames: usize, side: u32) -> String {
    let frame = json!({"frame": {"x": 0, "y": 0, "w": 4, "h": 4}, "sourceSize": {"w": side, "h": side}});
    json!({"frames": vec![frame; frames], "meta": {"image": "blue.png"}}).to_string()
}

#[cfg(target_os = "linux")]
fn write_claims(studio: &Studio, side: u32) {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let write = |name: &str, parts: &[&[u8]]| fs::write(studio.path(name), parts.concat()).unwrap();
    let (short, rest) = ((side as u16).to_be_bytes(), &[0; 64][..]);
    write(
        "huge.webp",
        &[b"RIFF\x14\0\0\0WEBPVP8L\x08\0\0\0/", &words(&[(side - 1) | (side - 1) << 14]), &[0; 3]],
    );
    write("huge.pkm", &[b"PKM 10\0\0", &short, &short, &short, &short, rest]);
    write(
        "huge.pvr",
        &[b"PVR\x03\0\0\0\0rgba\x08\x08\x08\x08", &words(&[0, 0, side, side, 1, 1, 1, 1, 0]), rest],
    );
    studio.write("huge.scene.json", &json!({"version": 1, "size": [side, side]}).to_string());
    studio.write("huge.json", &atlas_of(1, side));
}

#[cfg(target_os = "linux")]
#[test]
fn a_size_over_a_limit_is_refused_by_name_before_memory_is_reserved() {
    let studio = Studio::new();
    write_claims(&studio, 16_000);
    fs::write(studio.path("huge.ccz"), b"CCZ!\0\0\0\x02\0\0\0\0\xF0\0\0\0x\x9C\x03\0\0\0\0\x01").unwrap();
    for (words, limit) in [
        ("render huge.webp -o a.png", "texture_pixels"),
        ("render huge.pkm -o a.png", "texture_pixels"),
        ("inspect huge.pvr", "texture_pixels"),
        ("trace huge.ccz", "unpacked_bytes"),
        ("render huge.scene.json -o a.gif", "canvas_pixels"),
        ("unpack huge.json -o out", "texture_pixels"),
        ("render huge.json -o a.png", "texture_pixels"),
    ] {
        let said = studio.run_after(MEMORY_CAP, 1, &format!("{words} --threads 1"));
        let file = words.split(' ').nth(1).unwrap();
        assert!(said.contains(file) && said.contains(&format!("limit `{limit}`")), "{words}: {said}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_size_within_the_limits_that_there_is_no_memory_for_is_an_error() {
    let studio = Studio::new();
    write_claims(&studio, 11_000);
    for (words, cause) in [
        ("render huge.scene.json -o a.png", "there is no memory"),
        ("render huge.scene.json -o a.gif", "there is no memory"),
        ("render huge.webp -o a.png", "there is no memory"),
        ("unpack huge.json -o out", "there is no memory"),
        ("render huge.json -o a.png", "there is no memory"),
        ("trace huge.json#0", "there is no memory"),
        ("render huge.pkm -o a.png", "cut short"),
        ("inspect huge.pvr", "cut short"),
    ] {
        let said = studio.run_after(MEMORY_CAP, 1, &format!("{words} --threads 1"));
        assert!(said.contains(cause), "{words}: {said}");
    }
}

#[test]
fn an_atlas_that_unpacks_to_hours_of_work_is_refused() {
    let studio = Studio::new();
    studio.write("many.json", &atlas_of(5000, 10_000));
    let said = studio.run(1, "unpack many.json -o out");
    assert!(said.contains("many.json") && said.contains("limit `unpacked_bytes`"), "{said}");
    assert!(!fs::exists(studio.path("out")).unwrap());
}

#[test]
fn a_scene_file_ten_thousand_deep_is_refused_and_one_a_hundred_deep_is_drawn() {
    let studio = Studio::new();
    let nest = |depth: usize| {
        let (open, close) = (r#"{"children": ["#.repeat(depth), "]}".repeat(depth));
        let leaf = r#"{"image": "blue.png", "position": [2, 2]}"#;
        studio.write(
            "deep.scene.json",
            &format!(r#"{{"version": 1, "size": [4, 4], "nodes": [{open}{leaf}{close}]}}"#),
        );
    };
    nest(100);
    assert_eq!(studio.render("deep.scene.json"), studio.picture("blue.png"));
    nest(10_000);
    assert!(studio.run(1, "render deep.scene.json -o a.png").contains("limit `nesting`"));
    assert!(studio.run(1, "render deep.scene.json --limit nesting=99999 -o a.png").contains("nested over"));
}

#[test]
fn a_limit_can_be_changed_and_a_wrong_name_gets_the_nearest() {
    let studio = Studio::new();
    studio.run(0, "inspect hero.png --limit texture_side=20");
    assert!(studio.run(1, "inspect hero.png --limit texture_side=19").contains("--limit NAME=VALUE"));
    assert!(studio.run(2, "inspect hero.png --limit texture_size=19").contains("\"texture_side\""));
}

#[test]
fn the_files_of_one_skeleton_share_a_budget_and_large_ones_take_turns() {
    let studio = Studio::new();
    let render = |status, outfits: usize| {
        studio.write("all.json", &json!(vec![json!({"items": []}); outfits]).to_string());
        let words = "--size 512x512 --threads 4 --limit memory_bytes=5000000";
        studio.run(status, &format!("render hero.json --outfits all.json {words} -o out{outfits}/"))
    };
    assert_eq!((render(0, 4), studio.list("out4").len()), (String::new(), 4));
    let said = render(1, 2000);
    assert!(said.contains("`memory_bytes`") && said.lines().count() < 30, "{said}");
    assert!((4..30).contains(&studio.list("out2000").len()));
}
