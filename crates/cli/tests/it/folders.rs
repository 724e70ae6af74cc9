//! Cocos Creator's projects and builds, DragonBones' atlases, and the overview of a folder.

use std::fs;
use std::path::Path;

use marionet::prelude::*;
use marionet::tools::{Job, files_in, find_drawable, list_assets, thumbnail, unpack_picture};
use marionet::{AssetKind, AssetOptions, ErrorKind, Filter, Folder, FrameAnimation, MemorySource};
use serde_json::{Value, json};

use crate::studio::{BLUE, GREEN, RED, Studio};

const TAIL: &str = "345678-9abc-4def-8123-456789abcdef";
const PACK: &str = "build/assets/main/import/01/012345678.5e6f7.json";

/// Each pixel of a page says where it is.
fn at(x: u32, y: u32) -> Color {
    Color::rgb(30 * x as u8, 30 * y as u8, 0)
}

/// A studio with the fixtures, and the pictures that they describe.
fn games() -> Studio {
    let studio = Studio::new();
    for set in ["creator", "dragonbones"] {
        let fixtures =
            Assets::from_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(set));
        for name in files_in(&fixtures, "") {
            fs::create_dir_all(studio.path(&name).parent().unwrap()).unwrap();
            fs::write(studio.path(&name), fixtures.read(&name).unwrap()).unwrap();
        }
    }
    let built = [
        format!("build/assets/main/native/01/01{TAIL}.ab123.png"),
        format!("legacy/res/raw-assets/01/01{TAIL}.c0ffe.png"),
    ];
    let loose =
        ["page.png", "project/assets/sheet.png", "project/assets/ui/gem.png", "project/assets/ui/kite.png"];
    for page in built.iter().map(String::as_str).chain(loose) {
        Image::from_fn(8, 8, at).save(studio.path(page)).unwrap();
    }
    let stacked = Image::from_fn(2, 4, |_, y| if y < 2 { GREEN } else { Color::rgb(51, 51, 51) });
    stacked.save(studio.path(&format!("build/assets/main/native/08/08{TAIL}.png"))).unwrap();
    studio.add_rig("project/assets/parts/hero");
    fs::rename(studio.path("project/assets/parts/hero.json"), studio.path("project/assets/hero.json"))
        .unwrap();
    studio
}

fn assets_of(studio: &Studio) -> Assets {
    Assets::from_dir(studio.path(""))
}

/// The exit status, the output and the errors.
fn run(studio: &Studio, words: &str) -> (i32, String, String) {
    let done = studio.command(words).output().unwrap();
    let [output, errors] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (done.status.code().unwrap(), output, errors)
}

fn gem() -> Image {
    Image::from_fn(
        5,
        6,
        |x, y| if x >= 2 && (3..5).contains(&y) { at(x - 1, y - 1) } else { Color::TRANSPARENT },
    )
}

fn turned() -> Image {
    Image::from_fn(2, 3, |x, y| at(6 - y, x))
}

fn steps(animation: &FrameAnimation) -> Vec<(&str, i32)> {
    animation
        .frames()
        .iter()
        .map(|step| (step.frame().name(), (step.seconds() * 1000.0).round() as i32))
        .collect()
}

#[test]
fn a_frame_is_the_same_however_it_is_stored() {
    let studio = games();
    let assets = assets_of(&studio);
    let by_id = format!("build#02{TAIL}");
    for key in [
        "project#ui/gem",
        "project/assets#sheet/gem",
        "build#main/ui/gem",
        "build/assets/main#Gem.png",
        &by_id,
        "legacy#gem",
    ] {
        assert_eq!(unpack_picture(&assets, key).unwrap(), gem(), "{key}");
        assert_eq!(assets.picture(key).unwrap().region().borders, Some([3.0, 3.0, 1.0, 2.0]), "{key}");
    }
    for (key, picture) in [
        ("project#turned", turned()),
        ("build#sheet/turned", turned()),
        ("build#sheet.plist#turned", turned()),
        ("page_tex.json#gem", gem()),
        ("page_tex.xml#gem", gem()),
        ("page_tex.json#a&b/turned", turned()),
        ("page_tex.xml#a&b/turned", turned()),
        ("build#dragon.json#wing", Image::filled(3, 2, BLUE)),
        ("build#stacked", Image::filled(2, 2, Color::rgba(0, 255, 0, 51))),
    ] {
        assert_eq!(unpack_picture(&assets, key).unwrap(), picture, "{key}");
    }
    for frame in ["project#ui/gem", "build#gem"].map(|key| assets.picture(key).unwrap()) {
        assert_eq!((frame.name(), frame.region().anchor), ("gem", Some(Vec2::new(0.4, 0.5))));
        assert_eq!(frame.texture().sampling().filter, Filter::Nearest);
    }
    // A triangle over the top left half, of a picture that is imported upside down.
    let kite = unpack_picture(&assets, "project#kite").unwrap();
    assert_eq!([kite.pixel(0, 0), kite.pixel(3, 3)], [Some(at(2, 7)), Some(Color::TRANSPARENT)]);
}

#[test]
fn a_source_that_is_a_game_needs_only_names() {
    let (studio, memory) = (games(), MemorySource::new());
    let build = Assets::new(Folder::confined(studio.path("build")));
    files_in(&build, "").iter().for_each(|name| _ = memory.insert(name, build.read(name).unwrap()));
    for mut assets in [build, Assets::new(memory)] {
        let rig = assets.rig("hero").unwrap();
        assert_eq!(rig.animations().map(|animation| animation.name()).collect::<Vec<_>>(), ["z", "a"]);
        assert_eq!(assets.picture("ui/gem").unwrap().size(), Vec2::new(5.0, 6.0));
        assets.load_atlas("#sheet.plist").unwrap();
        assert_eq!(assets.frame_names().collect::<Vec<_>>(), ["turned"]);
    }
}

#[test]
fn clips_keep_their_times_speed_and_direction() {
    let studio = games();
    let mut assets = assets_of(&studio);
    for clip in ["project#walk", "build#run", "build#clips/blink.anim"] {
        assert_eq!(assets.load_animations(clip).unwrap(), [""; 0]);
    }
    let [walk, hand, run, blink] =
        ["walk", "walk/arm/hand", "run", "blink"].map(|name| assets.animation(name).unwrap());
    assert_eq!(
        steps(&walk),
        [("gem", 250), ("", 125), ("turned", 125), ("turned", 125), ("", 125), ("gem", 250)]
    );
    assert_eq!(steps(&hand), [("turned", 500), ("turned", 500)]);
    assert_eq!((steps(&run), run.loops()), (vec![("turned", 100), ("gem", 200)], None));
    assert_eq!((steps(&blink), blink.loops()), (vec![("turned", 375), ("gem", 125)], Some(1)));
}

#[test]
fn a_wrong_or_shared_name_says_what_to_write() {
    let studio = games();
    let assets = assets_of(&studio);
    assert_eq!(assets.picture("project#gem").unwrap_err().help(), Some("say which: sheet/gem, ui/gem"));
    assert!(assets.rig("build#herro").unwrap_err().help().unwrap().starts_with("did you mean \"hero\"?"));
    assert_eq!(assets.picture("build#run").unwrap_err().message(), "this is a clip, not a picture");
}

#[test]
fn keys_work_in_swaps_outfits_and_scenes() {
    let studio = games();
    let swap = json!({"slot": "head", "image": "../build#dragon.json#wing", "fit": "stretch"});
    fs::create_dir(studio.path("in")).unwrap();
    let nodes = json!([
        {"skeleton": "../project#hero", "position": [10, 4], "swap": [swap]},
        {"image": "../build#gem", "nine_patch": true, "anchor": [0, 0], "position": [20, 0], "content_size": [20, 6]},
        {"animation": "run", "anchor": [0, 0]},
    ]);
    let scene = json!({"version": 1, "size": [40, 12], "animations": ["../build#run"], "nodes": nodes});
    studio.write("in/a.scene.json", &scene.to_string());
    assert_eq!(run(&studio, "render in/a.scene.json -o scene.png").2, "");
    let assets = assets_of(&studio);
    let picture = assets.image("scene.png").unwrap();
    let seen =
        [(10, 8), (10, 2), (0, 9), (22, 9), (30, 9), (39, 9)].map(|(x, y)| picture.pixel(x, y).unwrap());
    assert_eq!(seen, [RED, BLUE, at(6, 0), at(1, 2), at(2, 2), at(3, 2)]);

    let (status, _, errors) = run(&studio, "render build#hero --swap body=legacy#gem -o swapped.png");
    assert_eq!(status, 0, "{errors}");
    let outfit = Outfit::new().with(Item::new("gem").swap("body", "../legacy#gem"));
    studio.write("in/gem.json", &outfit.to_json());
    assert_eq!(run(&studio, "render build#hero --outfit in/gem.json -o worn.png").0, 0);
    assert_eq!(assets.image("worn.png"), assets.image("swapped.png"));
    let mut hero = Skeleton::new(assets.rig("build#hero").unwrap());
    assets.dress(&mut hero, "in/gem.json").unwrap();
    assert_eq!(hero.outfit().picture_keys(), ["legacy#res/ui/gem"]);
}

#[test]
fn a_games_skeleton_lends_to_an_outfit_in_another_folder() {
    let studio = games();
    fs::create_dir(studio.path("in")).unwrap();
    let meta = json!({"importer": "image", "uuid": format!("0f{TAIL}"), "subMetas": {}});
    studio.write("project/assets/parts/hero.png.meta", &meta.to_string());
    let assets = assets_of(&studio);
    // `project#hero` also names the skeleton's page, and `project` is found from the assets' own folder.
    for (rig, picture) in [
        ("../project#hero", "../build#gem"),
        ("../project#hero", "../project#hero"),
        ("../build#hero.json", "../build#gem"),
        ("project#hero", "../build#gem"),
    ] {
        let loan = json!({"rig": rig, "slots": [{"slot": "head", "from": "body"}]});
        let item = json!({"name": "a", "borrow": [loan], "swap": [{"slot": "body", "picture": picture}]});
        studio.write("in/look.json", &json!({"version": 2, "items": [item]}).to_string());
        let mut hero = Skeleton::new(assets.rig("project#hero").unwrap());
        assets.dress(&mut hero, "in/look.json").unwrap_or_else(|error| panic!("{rig}: {error}"));
        let worn = hero.outfit();
        let lender = assets.locate(&marionet::path::join("in", rig)).or_else(|_| assets.locate(rig)).unwrap();
        assert!([&*lender, rig].contains(&worn.lenders()[0].0), "{:?}", worn.lenders());
    }
}

#[test]
fn a_build_unpacks_inside_the_folder_to_files_that_open() {
    let studio = games();
    let (status, output, errors) = run(&studio, "unpack build -o out");
    assert_eq!((status, &*output, &*errors), (0, "4 frames from 2 pages, and 1 skeleton, to out\n", ""));
    let out = Assets::from_dir(studio.path("out"));
    let expected = "main/hero/hero.atlas main/hero/hero.json main/hero/page.png main/sheet/turned.png main/stacked.png \
                    main/ui/gem.png zipped/dragon/wing.png";
    assert_eq!(files_in(&out, "").join(" "), expected);
    assert_eq!(out.image("main/ui/gem.png").unwrap(), gem());
    assert!(out.read("main/hero/hero.atlas").unwrap().starts_with(b"page.png\n"));
    assert!(thumbnail(&out, "main/hero/hero.json", 8).unwrap().pixels().iter().all(|pixel| *pixel == BLUE));

    assert_eq!(run(&studio, "unpack project#hero -o one").0, 0);
    assert_eq!(files_in(&assets_of(&studio), "one"), ["hero/hero.atlas", "hero/hero.json", "hero/hero.png"]);
}

#[test]
fn unpacking_a_project_into_itself_replaces_nothing() {
    let studio = games();
    assert_eq!(run(&studio, "unpack project -o project").0, 0);
    let assets = Assets::from_dir(studio.path("project/assets"));
    assert_eq!(assets.image("ui/gem.png").unwrap(), Image::from_fn(8, 8, at));
    assert_eq!(assets.image("ui/gem~2.png").unwrap(), gem());
}

#[test]
fn a_folder_lists_its_games_by_key() {
    let studio = games();
    let assets = assets_of(&studio);
    let listed = list_assets(&assets, "", &Job::new()).unwrap();
    let keys = |kind| listed.iter().filter(|one| one.kind == kind).map(|one| &*one.key).collect::<Vec<_>>();
    assert_eq!(keys(AssetKind::Skeleton), ["build#main/hero.json", "hero.json", "project/assets#hero.json"]);
    assert_eq!(
        keys(AssetKind::Animations),
        ["build#main/clips/blink.anim", "build#main/run.anim", "project/assets#walk.anim"]
    );
    for one in &listed {
        let picture = thumbnail(&assets, &one.key, 16).unwrap();
        assert!(one.error.is_none() && picture.width().max(picture.height()) <= 16, "{one:?}");
    }
    assert_eq!(find_drawable(&assets, "project"), [("assets#hero.json".to_owned(), Ok(AssetKind::Skeleton))]);
    assert_eq!(run(&studio, "render build -o each/").0, 0);
    assert_eq!(files_in(&assets, "each"), ["main/hero.png"]);

    let facts: Value = serde_json::from_str(&run(&studio, "inspect build --json").1).unwrap();
    assert_eq!(
        facts["games"],
        json!([{"name": ".", "type": "build", "frames": 2, "clips": 2, "skeletons": 1}])
    );
    assert_eq!(
        [&facts["frames"][1]["key"], &facts["frames"][1]["borders"]],
        [&json!("build#main/ui/gem"), &json!([3, 3, 1, 2])]
    );
    assert_eq!(facts["pictures"][0]["variants"], json!(["png", "astc", "jpg"]));
    assert_eq!([&facts["files"][0]["kind"], &facts["unreadable"]], [&json!("texture"), &json!([])]);
}

#[test]
fn scripts_and_models_are_not_taken_for_art() {
    let studio = Studio::new();
    studio.write("engine.js", "var a = {\n  size: 1,\n  offset: 0,\n}\nb\n  xy: 1, 2\n");
    studio.write("model.bin", "\0\0\u{1}\0\u{2}\0\u{3}\0");
    let facts = studio.json("inspect . --json");
    let names = facts["files"].as_array().unwrap().iter().map(|file| file["name"].as_str().unwrap());
    assert_eq!(names.collect::<Vec<_>>(), ["blue.png", "hero.atlas", "hero.json", "hero.png"]);
}

#[test]
fn one_damaged_asset_is_named_and_the_rest_is_finished() {
    let studio = games();
    let pack = fs::read_to_string(studio.path(PACK)).unwrap();
    studio.write(
        PACK,
        &pack.replace(r#""rect": {"x": 1, "y": 2, "width": 3"#, r#""rect": {"x": 1, "y": 2, "width": -3"#),
    );
    studio.write("project/assets/ui/kite.png.meta", "<<<<<<< HEAD");
    let (status, _, errors) = run(&studio, "unpack build project -o out");
    assert_eq!((status, errors.matches("error:").count()), (1, 2), "{errors}");
    assert!(
        errors.contains("build#main/ui/gem: its size is below zero")
            && errors.contains("kite.png.meta: line 1")
    );
    for written in ["build/main/sheet/turned.png", "build/main/hero/hero.json", "project/assets/ui/gem.png"] {
        assert!(studio.path("out").join(written).is_file(), "{written}");
    }
}

#[test]
fn encrypted_files_are_refused_as_such() {
    let page = format!("build/assets/main/native/01/01{TAIL}.ab123.png");
    for file in [PACK, &page, "build/assets/main/config.json", "build/assets/zipped/res.zip"] {
        let studio = games();
        fs::write(studio.path(file), b"XXTEA\x9f\x03\xe1\x88\x10\xfe\xc2\x07\x99\xa0\x41\x17").unwrap();
        let (status, output, _) = run(&studio, "inspect build --json");
        let facts: Value = serde_json::from_str(&output).unwrap();
        let first = facts["unreadable"][0].to_string();
        assert!(status == 1 && first.contains("seems to be encrypted") && first.contains(file), "{first}");
    }
}

#[test]
fn a_damaged_file_is_not_called_encrypted() {
    let studio = games();
    for (text, cause) in [
        ("// built\n{\"a\": 1}", "found a comment"),
        ("<!DOCTYPE html>404", "a web page, not JSON"),
        ("[1, [", "cut short"),
    ] {
        studio.write(PACK, text);
        assert!(studio.run(1, "unpack build -o out").contains(cause), "{cause}");
    }
}

#[test]
fn a_bundle_reads_nothing_outside_itself_and_obeys_the_budget() {
    let studio = games();
    let mut options = AssetOptions::default();
    options.limits.memory_bytes = 8000;
    let error =
        Assets::with_options(Folder::new(studio.path("")), options).picture("project#ui/gem").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);

    let config = fs::read_to_string(studio.path("build/assets/main/config.json")).unwrap();
    studio.write("build/assets/main/config.json", &config.replace(r#": "native""#, r#": "../../..""#));
    assert!(run(&studio, "unpack build -o out").2.contains("its `nativeBase` leads out of the bundle"));
}

#[test]
fn a_pack_with_any_number_changed_gives_assets_or_errors() {
    let (studio, memory) = (games(), MemorySource::new());
    let disk = assets_of(&studio);
    files_in(&disk, "build")
        .iter()
        .for_each(|name| _ = memory.insert(name, disk.read(&format!("build/{name}")).unwrap()));
    let (pack, mut faults) = (fs::read_to_string(studio.path(PACK)).unwrap(), 0);
    for (place, _) in pack.match_indices(|letter: char| letter.is_ascii_digit()) {
        let number = ["-1", "99", "-999999999999999"][place % 3];
        memory.insert(
            &PACK["build/".len()..],
            [&pack[..place], number, &pack[place + 1..]].concat().into_bytes(),
        );
        let listed = list_assets(&Assets::new(memory.clone()), "", &Job::new()).unwrap();
        assert!(listed.iter().any(|one| one.key == "#zipped/dragon.json"));
        faults += usize::from(listed.iter().any(|one| one.error.is_some()));
    }
    assert!(faults > 50, "{faults}");
}

#[test]
fn an_empty_folder_or_a_pattern_is_named_as_the_cause() {
    let studio = Studio::new();
    fs::create_dir(studio.path("none")).unwrap();
    for output in ["a.png", "out/"] {
        assert!(studio.run(1, &format!("render none -o {output}")).contains("holds no skeleton"));
    }
    assert!(studio.run(2, "render hero.json -o %d.mp4").contains("%d in -o"));
}

#[test]
fn a_folder_into_one_still_is_an_overview() {
    let studio = Studio::new();
    fs::create_dir(studio.path("cast")).unwrap();
    ["cast/ann", "cast/英雄", "cast/lost"].iter().for_each(|name| studio.add_rig(name));
    fs::remove_file(studio.path("cast/lost.png")).unwrap();
    let (status, output, errors) = run(&studio, "render cast --size 32x48 --background #0000ff -o sheet.png");
    assert_eq!((status, &*output), (1, "wrote sheet.png (432×111, 2 pictures); 1 file failed\n"));
    assert!(errors.contains("lost.atlas: its page \"lost.png\" is missing"), "{errors}");
    let sheet = assets_of(&studio).image("sheet.png").unwrap();
    for middle in [76, 356] {
        assert_eq!(
            [(middle, 44), (middle, 20), (middle - 14, 20)].map(|(x, y)| sheet.pixel(x, y).unwrap()),
            [RED, GREEN, BLUE]
        );
    }
    assert!(
        run(&studio, "render cast --animation fly -o sheet.png")
            .2
            .contains("no skeleton has the animation \"fly\"")
    );
    for wrong in ["-o sheet.gif", "--skin a -o sheet.png", "--all-animations -o sheet.png"] {
        assert_eq!(run(&studio, &format!("render cast {wrong}")).0, 2, "{wrong}");
    }
}
