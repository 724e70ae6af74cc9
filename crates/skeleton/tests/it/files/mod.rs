//! Reading skeleton files: every version, messy files, and damaged ones.

mod budget;
mod damage;
mod early;
mod early_twins;
mod faults;
mod twins;
mod unquoted;

use marionet_core::{DrawList, ErrorKind, Frame, Image, Limits, Placement, Result};
use marionet_skeleton::{Rig, Skeleton};
use twins::{VERSIONS, binary, json, version_text};

fn load(bytes: impl AsRef<[u8]>) -> Result<Rig> {
    Rig::from_bytes("test.skel", bytes.as_ref(), &Limits::default())
}

/// What the last skin draws over the course of each animation.
fn film(mut rig: Rig) -> DrawList {
    let picture = Frame::from(Image::new(2, 2));
    rig.bind(|_| Some(picture.clone())).unwrap();
    let animations: Vec<_> = rig.animations().map(|animation| animation.id()).collect();
    let skin = rig.skins().last().map(|skin| skin.name().to_owned());
    let (mut skeleton, mut list) = (Skeleton::new(rig), DrawList::default());
    skeleton.set_skins(skin).unwrap();
    skeleton.emit(&mut list, &Placement::default());
    for animation in animations {
        skeleton.play(animation).unwrap();
        for _ in 0..5 {
            skeleton.advance(0.19);
            skeleton.emit(&mut list, &Placement::default());
        }
    }
    list
}

fn same_film(a: Rig, b: Rig) -> bool {
    let (a, b) = (film(a), film(b));
    assert!(a.indices().len() >= 45, "the film is all but empty");
    (a.vertices(), a.indices()) == (b.vertices(), b.indices())
}

#[test]
fn binary_and_json_give_the_same_rig_in_every_version() {
    for version in VERSIONS {
        let [from_json, from_binary] = [load(json(version)), load(binary(version))].map(Result::unwrap);
        for rig in [&from_json, &from_binary] {
            assert_eq!((rig.version(), rig.warnings()), (&*version_text(version), &[][..]));
            assert_eq!(rig.region_names(), ["cape", "red-cape", "torso"]);
            let constraints: Vec<_> = rig.constraints().map(|constraint| constraint.name()).collect();
            assert_eq!(constraints[..3], ["ride", "reach", "copy"]);
            let swing = rig.animation("swing").unwrap();
            let cue = &swing.cues()[0];
            assert_eq!((swing.duration(), cue.int(), cue.float(), cue.string()), (1.0, -3, 1.5, "left"));
        }
        assert!(same_film(from_json, from_binary), "version {version}");
    }
}

#[test]
fn files_as_editors_save_them_load_the_same() {
    let clean = json(42);
    let marked = format!("\u{feff}\r\n {}\r\n\0", clean.replace('\n', "\r\n"));
    let quoted = clean.replace("\"x\": 5", "\"x\": \"5\"").replace("[35, 70]", "[\"35\", 70]");
    let shouted = clean.replace("\"additive\"", "\"ADDITIVE\"").replace("ff8040ff", "FF8040");
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for messy in [marked.as_bytes(), quoted.as_bytes(), shouted.as_bytes(), &little, &big] {
        assert_ne!(messy, clean.as_bytes());
        assert!(Rig::recognizes(messy));
        assert!(same_film(load(messy).unwrap(), load(&clean).unwrap()));
    }
}

#[test]
fn a_missing_version_is_told_from_the_features_used() {
    for version in &VERSIONS[1..] {
        let rig = load(json(*version).replace(&version_text(*version), "")).unwrap();
        assert_eq!(rig.version(), &version_text(*version)[..3]);
        assert!(rig.warnings()[0].contains("states no version"));
    }
}

#[test]
fn betas_and_converted_files_go_by_their_leading_numbers() {
    for (version, text) in [(41, "4.1.23-beta"), (43, "4.3"), (38, "3.8-from-4.0.64")] {
        let rig = load(json(version).replace(&version_text(version), text)).unwrap();
        assert_eq!(rig.version(), text);
        assert!(same_film(rig, load(json(version)).unwrap()));
    }
}

/// The binary and the JSON file, stating a version of six characters.
fn twins_of_version(text: &str) -> [Vec<u8>; 2] {
    let mut bytes = binary(if text.starts_with('4') { 42 } else { 38 });
    let at = bytes.windows(3).position(|window| window == b".50").unwrap() - 3;
    bytes[at..at + 6].copy_from_slice(text.as_bytes());
    [bytes, json(38).replace("3.8.50", text).into()]
}

#[test]
fn version_3_8_75_loads_with_a_warning_and_is_blamed_for_a_fault() {
    for file in twins_of_version("3.8.75") {
        let rig = load(&file).unwrap();
        assert!(matches!(rig.warnings(), [warning] if warning.contains("3.8.75")));
        assert!(same_film(rig, load(json(38)).unwrap()));
    }
    let [cut, text] = twins_of_version("3.8.75");
    for file in [cut[..200].to_vec(), String::from_utf8(text).unwrap().replace("[0, 1, 2]", "[0]").into()] {
        assert!(load(file).unwrap_err().help().unwrap().contains("Spine 3.8.75 are faulty"));
    }
}

#[test]
fn a_clip_whose_end_is_not_in_the_skeleton_runs_to_the_last_slot() {
    for version in VERSIONS {
        let ending = |end: &str| load(json(version).replace(r#""end": "body", "#, end)).unwrap();
        let mut bytes = binary(version);
        let first_vertex = bytes.windows(4).position(|window| window == (-50f32).to_be_bytes()).unwrap();
        bytes[first_vertex - if version >= 42 { 2 } else { 3 }] = 40;
        for (rig, end) in [(ending(r#""end": "elsewhere", "#), "\"elsewhere\""), (load(bytes).unwrap(), "40")]
        {
            assert!(rig.warnings()[0].starts_with(&format!("clip \"mask\" ends at slot {end},")));
            assert!(same_film(rig, ending("")), "version {version}");
        }
    }
}

#[test]
fn a_skin_keeps_the_bones_that_exist_of_those_it_lists() {
    let file = json(42)
        .replace(r#"{"name": "red", "#, r#"{"name": "red", "bones": ["tail", "rider"], "ik": ["wag"], "#)
        .replace(r#"{"name": "rider", "#, r#"{"name": "rider", "skin": true, "#);
    let rig = load(file).unwrap();
    assert_eq!(
        rig.warnings(),
        [
            r#"skin "red" lists bone "tail", which is not in this skeleton"#,
            r#"skin "red" lists IK constraint "wag", which is not in this skeleton"#
        ]
    );
    assert!(same_film(rig, load(json(42)).unwrap()));
}

#[test]
fn a_binary_name_that_is_not_utf_8_gives_a_warning() {
    let mut file = binary(42);
    let at = file.windows(4).position(|window| window == b"goal").unwrap();
    file[at + 1] = 0xf6;
    let rig = load(file).unwrap();
    assert!(rig.bone("g\u{fffd}al").is_ok() && rig.warnings()[0].contains("not UTF-8"));
}

#[test]
fn other_tools_skeletons_are_named() {
    let files: [(&[u8], &str); 4] = [
        (br#"{"version": "5.5", "armature": [{"bone": []}]}"#, "DragonBones"),
        (b"DBDT\0\0\0\x02", "DragonBones"),
        (br#"{"armature_data": []}"#, "Cocos Studio"),
        (b"<GameFile></GameFile>", "Cocos Studio"),
    ];
    for (file, tool) in files {
        let error = load(file).unwrap_err();
        assert!(error.kind() == ErrorKind::Unsupported && error.message().contains(tool), "{error}");
        assert!(!Rig::recognizes(file));
    }
}

#[test]
fn other_versions_are_refused_by_name() {
    for text in ["0.9.51", "3.9.01", "4.4.01", "4.30.1"] {
        for file in twins_of_version(text) {
            assert!(Rig::recognizes(&file));
            let error = load(file).unwrap_err();
            assert_eq!((error.kind(), error.file()), (ErrorKind::Unsupported, Some("test.skel")));
            assert!(error.message().contains(text), "{error}");
            assert!(error.message().contains("2.1 to 4.3"), "{error}");
        }
    }
}

#[test]
fn other_files_are_not_taken_for_skeletons() {
    let scene = r#"{"version": 1, "name": "skeleton", "nodes": [{"skeleton": "a.json", "bones": []}]}"#;
    for file in
        [&b""[..], b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"\nhero.png\nsize: 1,1\n", b"[1]", scene.as_bytes()]
    {
        assert!(!Rig::recognizes(file));
        assert_eq!(load(file).unwrap_err().kind(), ErrorKind::Malformed);
    }
}

#[test]
fn oddities_that_do_no_harm_are_warnings() {
    let warning = |file: Vec<u8>| load(file).unwrap().warnings().concat();
    assert!(warning([binary(42), vec![0; 3]].concat()).contains("3 bytes"));
    assert!(warning(json(42).replace("\"translate\"", "\"flipX\"").into()).contains("\"flipX\""));
    assert!(warning(json(42).replace("\"order\": 2", "\"order\": 1").into()).contains("\"copy\" never runs"));
}

#[test]
fn a_link_may_name_a_link_that_comes_later() {
    let chain =
        r#""cape": {"type": "linkedmesh", "name": "red-cape", "skin": "red", "parent": "next"}, "next": {"#;
    let file =
        json(42).replace(r#""cape": {"type": "linkedmesh""#, &format!(r#"{chain}"type": "linkedmesh""#));
    let rig = load(file).unwrap();
    let counts: Vec<_> = rig.skin("red").unwrap().attachments().map(|link| link.vertex_count()).collect();
    assert_eq!(counts, [3, 3]);
}
