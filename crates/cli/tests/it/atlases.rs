//! `marionet unpack`, `pack`, `trace` and `inspect`.

use std::fs;

use marionet::prelude::*;
use serde_json::json;

use crate::studio::{BLUE, GREEN, RED, Studio, count, size};

/// A red block at (2, 1) of 4×3, in a clear picture of 9×7.
fn block() -> Image {
    let is_inside = |x, y| (2..6).contains(&x) && (1..4).contains(&y);
    Image::from_fn(9, 7, |x, y| if is_inside(x, y) { RED } else { Color::TRANSPARENT })
}

#[test]
fn a_folder_is_unpacked_past_a_broken_atlas_and_a_particle_system() {
    let studio = Studio::new();
    studio.add_rig("game/cast/one");
    studio.write("game/cut.plist", "<plist><dict><key>frames</key><dict>");
    studio.write("game/fire.plist", "<plist><dict><key>maxParticles</key><real>9</real></dict></plist>");
    let said = studio.run(1, "unpack game -o out");
    assert!(said.contains("cut.plist") && said.contains("cut short"), "{said}");
    assert!(said.contains("skipped game/fire.plist: this is a particle system"), "{said}");
    assert_eq!(studio.list("out"), ["cast"]);
    assert_eq!(studio.picture("out/cast/one/body.png"), Image::filled(8, 8, RED));
    assert_eq!(studio.picture("out/cast/one/head.png"), Image::filled(4, 4, GREEN));
}

#[test]
fn one_atlas_goes_straight_into_the_folder() {
    let studio = Studio::new();
    assert_eq!(studio.output("unpack hero.atlas -o out"), "2 frames from 1 page to out\n");
    assert_eq!(studio.list("out"), ["body.png", "head.png"]);
}

#[test]
fn what_is_packed_comes_back_whatever_the_options() {
    let studio = Studio::new();
    block().save(studio.path("in/图 1.png")).unwrap();
    Image::filled(3, 11, BLUE).save(studio.path("in/deep/bar.png")).unwrap();
    for (at, (end, options)) in [
        ("plist", "--padding 0"),
        ("plist", "--polygons --epsilon 1"),
        ("plist", "--extrude 2 --border 1 --pot --square --no-trim"),
        ("atlas", "--max-size 11 --no-rotate"),
        ("atlas", "--premultiply"),
    ]
    .into_iter()
    .enumerate()
    {
        studio.run(0, &format!("pack in -o {at}/sheet.{end} {options}"));
        studio.run(0, &format!("unpack {at}/sheet.{end} -o {at}/out"));
        assert_eq!(studio.picture(&format!("{at}/out/图 1.png")), block(), "{options}");
        assert_eq!(studio.picture(&format!("{at}/out/deep/bar.png")), Image::filled(3, 11, BLUE));
    }
    assert_eq!(size(&studio.picture("2/sheet.png")), (32, 32));
}

#[test]
fn a_trace_is_measured_from_the_images_top_left() {
    let studio = Studio::new();
    block().save(studio.path("block.png")).unwrap();
    for area in ["", " --rect 1,1,7,5"] {
        let mesh = studio.json(&format!("trace block.png --max-vertices 4 --json{area}"));
        let mut corners: Vec<[f32; 2]> = serde_json::from_value(mesh["vertices"].clone()).unwrap();
        corners.sort_by(|one, other| one.partial_cmp(other).unwrap());
        assert_eq!(corners, [[2.0, 1.0], [2.0, 4.0], [6.0, 1.0], [6.0, 4.0]]);
        assert_eq!(mesh["indices"].as_array().unwrap().len(), 6);
    }
    assert_eq!(studio.json("trace block.png --threshold 255 --json")["vertices"], json!([]));
    let summary = studio.output("trace block.png --max-vertices 4 -o mesh.png");
    assert!(summary.starts_with("4 vertices, 2 triangles; saves 81.0%"), "{summary}");
    assert_eq!(size(&studio.picture("mesh.png")), (9 * 16, 7 * 16));
    assert_eq!(studio.json("trace hero.atlas#head --json")["area"], 16);
}

#[test]
fn inspect_has_the_keys_of_each_kind() {
    let studio = Studio::new();
    let atlas = studio.json("inspect hero.atlas --json");
    assert_eq!([&atlas["kind"], &atlas["pages"][0]["name"]], ["atlas", "hero.png"]);
    assert_eq!([&atlas["frames"][1]["name"], &atlas["frames"][1]["size"]], [&json!("head"), &json!([4, 4])]);

    let rig = studio.json("inspect hero.json --json");
    assert_eq!([&rig["kind"], &rig["version"], &rig["bones"][0]["name"]], ["skeleton", "4.2.00", "root"]);
    assert_eq!([&rig["slots"][1]["name"], &rig["skins"][0]["name"]], ["head", "default"]);
    assert_eq!(rig["animations"][1]["duration"], 1);

    fs::rename(studio.path("blue.png"), studio.path("lies.plist")).unwrap();
    let texture = studio.json("inspect lies.plist --json");
    assert_eq!([&texture["kind"], &texture["format"]], ["texture", "PNG RGBA8888"]);
    assert_eq!([&texture["size"], &texture["premultiplied"]], [&json!([4, 4]), &json!(false)]);
}

#[test]
fn a_warning_fails_inspect_only_when_strict() {
    let studio = Studio::new();
    assert_eq!(studio.run(0, "inspect hero.json --strict"), "");
    studio.write("hero.atlas", "hero.png\nsize:20,8\nbody\nbounds:0,0,8,8\n");
    assert!(studio.run(0, "inspect hero.json").contains("missing from the atlas: head"));
    studio.run(1, "inspect hero.json --strict");
}

#[test]
fn a_contact_sheet_shows_every_frame() {
    let sheet = Studio::new().render("hero.atlas");
    assert_eq!([RED, GREEN].map(|color| count(&sheet, color)), [32 * 32, 16 * 16]);
}

#[test]
fn mistakes_are_explained_and_write_nothing() {
    let studio = Studio::new();
    fs::create_dir(studio.path("empty")).unwrap();
    let (before, picture) = (studio.list(""), fs::read(studio.path("blue.png")).unwrap());
    for (status, words, advice) in [
        (1, "unpack hero.json -o out", "this is a Spine skeleton, not an atlas"),
        (1, "unpack hero.atlsa -o out", "did you mean \"hero.atlas\"?"),
        (1, "unpack empty -o out", "there is no atlas here"),
        (1, "pack empty -o out.plist", "there is no picture here"),
        (1, "pack hero.png --max-size 16 -o out.plist", "too large for a page of 16×16"),
        (1, "pack blue.png -o blue.plist", "this is an input"),
        (2, "pack blue.png -o out.xml", ".plist or .atlas"),
        (2, "pack blue.png --polygons -o out.atlas", "cannot hold meshes"),
        (1, "trace blue.png -o blue.png", "this is an input"),
        (1, "trace blue.png --rect 2,2,3,3", "reaches outside the image"),
        (1, "trace hero.atlas#hed", "did you mean \"head\"?"),
        (2, "trace blue.png --epsilon 1 --max-vertices 8", "cannot be used with"),
        (1, "inspect empty", "empty"),
    ] {
        let said = studio.run(status, words);
        assert!(said.contains(advice), "{words}: {said}");
    }
    assert_eq!((studio.list(""), fs::read(studio.path("blue.png")).unwrap()), (before, picture));
}

#[test]
fn no_command_replaces_a_file_that_it_reads() {
    let studio = Studio::new();
    studio.write(
        "hero.atlas",
        &(fs::read_to_string(studio.path("hero.atlas")).unwrap() + "\nspare.png\nsize:4,4\n"),
    );
    fs::copy(studio.path("blue.png"), studio.path("spare.png")).unwrap();
    studio.write(
        "o.json",
        r#"{"version": 1, "items": [{"name": "a", "swap": [{"slot": "head", "image": "blue.png"}]}]}"#,
    );
    let files =
        || studio.list("").into_iter().map(|name| fs::read(studio.path(&name)).unwrap()).collect::<Vec<_>>();
    let before = files();
    for words in [
        "bake hero.json -o new/../hero.atlas",
        "bake hero.json --outfit o.json -o new/../blue.atlas",
        "pack blue.png -o new/../blue.plist",
        "trace hero.atlas#head -o new/../hero.png",
        "trace hero.atlas#head -o spare.png",
        "render hero.json -o new/../hero.png",
        "render hero.json -o spare.png",
        "render hero.json --outfit o.json -o a/b/../../blue.png",
        "render hero.json --format gif -o new/../hero.atlas",
    ] {
        assert!(studio.run(1, words).contains("this is an input"), "{words}");
    }
    assert_eq!(files(), before);
}

#[test]
fn inspect_takes_a_frame_or_a_folder() {
    let studio = Studio::new();
    let frame = studio.json("inspect hero.atlas#head --json");
    assert_eq!([&frame["kind"], &frame["name"], &frame["pages"][0]["name"]], ["frame", "head", "hero.png"]);
    assert_eq!([&frame["size"], &frame["position"]], [&json!([4, 4]), &json!([14, 2])]);
    assert!(studio.run(1, "inspect hero.atlas#hed").contains("did you mean \"head\"?"));

    studio.add_rig("game/cast/one");
    studio.write("game/notes.txt", "no file of ours");
    studio.write("game/Info.plist", "<plist><dict><key>name</key><string>game</string></dict></plist>");
    assert!(studio.run(1, "inspect game/Info.plist").contains("this is not an atlas, texture"));
    let folder = studio.json("inspect game --json --strict");
    let files =
        folder["files"].as_array().unwrap().iter().map(|file| format!("{} {}", file["name"], file["kind"]));
    let expected = [("atlas", "atlas"), ("json", "skeleton"), ("png", "texture")];
    assert_eq!(
        files.collect::<Vec<_>>(),
        expected.map(|(end, kind)| format!("\"cast/one.{end}\" \"{kind}\""))
    );
    studio.write("game/cut.plist", "<plist><dict><key>frames</key><dict>");
    assert!(studio.run(1, "inspect game").contains("cut.plist"));
}

#[test]
fn json_keeps_the_order_of_its_keys() {
    let studio = Studio::new();
    for (words, keys) in [
        ("inspect hero.atlas --json", ["kind", "file", "format", "related", "pages", "warnings"]),
        ("trace blue.png --json", ["vertices", "indices", "size", "area", "visible_pixels", "saved"]),
    ] {
        let text = studio.output(words);
        assert!(keys.map(|key| text.find(&format!("\"{key}\":")).unwrap()).is_sorted(), "{text}");
    }
}

#[test]
fn a_sheet_plays_its_tags_for_their_durations() {
    let studio = Studio::new();
    let frame = |(x, millis)| json!({"frame": {"x": x, "y": 0, "w": 4, "h": 4}, "duration": millis});
    let tags = json!([{"name": "back", "from": 0, "to": 1, "direction": "reverse"}, {"name": "red", "from": 0, "to": 0}]);
    let frames = [(0, 100), (12, 200)].map(frame);
    studio.write(
        "cat.json",
        &json!({"frames": frames, "meta": {"image": "hero.png", "frameTags": tags}}).to_string(),
    );
    studio.run(0, "render cat.json --animation back --fps 10 -o back/%d.png");
    let shown =
        studio.list("back").into_iter().map(|name| studio.picture(&format!("back/{name}")).pixels()[5]);
    assert_eq!(shown.collect::<Vec<_>>(), [GREEN, GREEN, RED]);
    studio.run(0, "render cat.json --all-animations -o all/{animation}.gif");
    assert_eq!(studio.list("all"), ["back.gif", "red.gif"]);
}

#[test]
fn control_characters_in_names_never_reach_the_terminal() {
    let studio = Studio::new();
    let name = "a\u{1B}[2J\u{9B}\u{7}";
    let frames = json!([{"filename": name, "frame": {"x": 90, "y": 0, "w": 4, "h": 4}}]);
    studio.write("odd.json", &json!({"frames": frames, "meta": {"image": "hero.png"}}).to_string());
    assert_eq!(studio.json("inspect odd.json --json")["frames"][0]["name"], name);
    let rig = fs::read_to_string(studio.path("hero.json")).unwrap();
    studio.write("hero.json", &rig.replace("\"root\"", &json!(name).to_string()));
    let calls = [
        "inspect odd.json",
        "inspect odd.json --json",
        "inspect .",
        "unpack odd.json -o out",
        "dump hero.json",
    ];
    let with_name =
        ["inspect NAME", "inspect a NAME", "trace odd.json#NAMEs", "pack blue.png -o NAME/a.plist"];
    for words in calls.map(String::from).into_iter().chain(with_name.map(|words| words.replace("NAME", name)))
    {
        let output = studio.command(&words).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            !said.is_empty() && !said.replace('\n', "").contains(char::is_control),
            "{words:?}: {said:?}"
        );
    }
}

#[test]
fn an_option_that_does_nothing_says_so() {
    let studio = Studio::new();
    assert!(studio.run(0, "bake hero.json --fit cover -o out/a.atlas").contains("--fit does nothing"));
    Image::filled(20, 8, Color::rgba(9, 9, 9, 0)).save(studio.path("hero.png")).unwrap();
    let said = studio.run(0, "unpack hero.atlas --premultiplied-alpha true -o out");
    assert!(said.contains("is not taken as premultiplied"), "{said}");
}
