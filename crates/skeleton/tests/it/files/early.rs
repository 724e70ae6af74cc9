//! Files of 2.1 to 3.5, and finding their version.

use marionet_core::{ErrorKind, Limits};
use marionet_skeleton::{BlendMode, Rig};

use super::early_twins::{VERSIONS, binary, json};
use super::{load, same_film};

#[test]
fn binary_and_json_give_the_same_rig_in_every_layout() {
    for version in VERSIONS {
        let [from_json, from_binary] =
            [load(json(version)), load(binary(version, version))].map(Result::unwrap);
        for rig in [&from_json, &from_binary] {
            assert_eq!((rig.version(), rig.slot("cape").unwrap().blend()), (version, BlendMode::Additive));
            assert_eq!(rig.bone("腰é").unwrap().length(), 4.0);
            let cue = &rig.animation("swing").unwrap().cues()[0];
            assert_eq!((cue.time(), cue.int(), cue.float(), cue.string()), (0.5, -3, 1.5, "left"));
        }
        assert!(from_json.warnings().is_empty(), "{version}");
        let is_untried = ["3.1.02", "3.2.01"].contains(&version);
        assert_eq!(from_binary.warnings().len(), usize::from(is_untried), "{version}");
        assert!(from_binary.warnings().iter().all(|warning| warning.contains("has not been tried")));
        assert!(same_film(from_json, from_binary), "{version}");
    }
}

#[test]
fn a_binary_file_is_read_by_the_layout_that_fits_it() {
    for version in VERSIONS {
        let wrong = if version == "2.1.27" { "3.5.51" } else { "2.1.27" };
        for (stated, warning) in [("Dev", "it is read as"), ("", "it is read as"), (wrong, "has a layout of")]
        {
            let file = binary(version, stated);
            assert!(Rig::recognizes(&file), "{version} as {stated:?}");
            let rig = load(file).unwrap();
            assert!(
                rig.warnings()[0].ends_with(&format!("{warning} {}", &version[..3])),
                "{:?}",
                rig.warnings()
            );
            assert!(same_film(rig, load(json(version)).unwrap()), "{version} as {stated:?}");
        }
        let padded = load([binary(version, "Dev"), vec![0; 3]].concat()).unwrap();
        assert!(
            padded.version() == &version[..3] && padded.warnings()[1].starts_with("3 bytes"),
            "{version}"
        );
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for (version, stated) in VERSIONS.map(|version| (version, version)).into_iter().chain([("3.1.08", "Dev")])
    {
        let file = binary(version, stated);
        for length in 0..file.len() {
            let error = load(&file[..length]).unwrap_err();
            assert!(length < 100 || error.message().contains("cut short"), "{version} at {length}: {error}");
            let names_the_search = error.help().is_some_and(|help| help.contains("fits no layout"));
            assert!(length < 100 || names_the_search == (stated == "Dev"), "{error}");
        }
    }
}

#[test]
fn the_limits_hold_whichever_layouts_are_tried() {
    let mut limits = Limits::default();
    limits.count = 4;
    for stated in ["3.0.16", "Dev"] {
        let error = Rig::from_bytes("a", &binary("3.0.16", stated), &limits).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::LimitExceeded);
    }
}

#[test]
fn json_without_a_version_is_told_by_its_features() {
    for (version, read_as) in VERSIONS.into_iter().zip(["2.1", "3.1", "3.1", "3.1", "3.2", "3.4", "3.7"]) {
        for stated in ["", "Dev"] {
            assert_eq!(load(json(version).replace(version, stated)).unwrap().version(), read_as);
        }
    }
    let read_as = |members: &str| load(format!("{{{members}}}")).unwrap().version().to_owned();
    assert_eq!(read_as(r#""bones": [{"name": "ffd"}]"#), "2.1");
    assert_eq!(read_as(r#""skeleton": {}, "bones": [{"name": "ffd"}]"#), "3.7");
    // With nothing that 3.7 would not write, a file is read as that.
    assert_eq!(read_as(r#""bones": [{"name": "a", "shearX": 5}]"#), "3.7");
    assert_eq!(read_as(r#""bones": [{"name": "a"}], "animations": {"b": {"deform": {}}}"#), "3.7");
    assert_eq!(
        read_as(
            r#""bones": [{"name": "a"}], "ik": [{"name": "b", "bones": ["a"], "target": "a", "stretch": true}]"#
        ),
        "3.7"
    );
}

#[test]
fn json_from_before_2_1_is_read_as_that_and_binary_is_refused() {
    let rig = load(json("2.1.27").replace("2.1.27", "1.9.15")).unwrap();
    assert!(rig.warnings()[0].starts_with("Spine 1.9.15 is read as 2.1"));
    assert!(same_film(rig, load(json("2.1.27")).unwrap()));
    let file = [b"\x01\x11\x05root\0", &[0; 40][..]].concat();
    let error = load(&file).unwrap_err();
    assert!(Rig::recognizes(&file) && error.kind() == ErrorKind::Unsupported);
    assert!(error.message().contains("older than 2.1"), "{error}");
}

#[test]
fn a_nameless_skin_in_an_animation_is_the_default_one() {
    let file = json("3.4.02").replace(r#""deform": {"default""#, r#""deform": {"""#);
    assert_ne!(file, json("3.4.02"));
    assert!(same_film(load(file).unwrap(), load(json("3.4.02")).unwrap()));
}

#[test]
fn constraints_that_their_runtime_never_reaches_are_named() {
    let second = r#""bendPositive": false}, {"name": "again", "bones": ["hand"], "target": "root"}"#;
    let rig = load(json("3.1.08").replace(r#""bendPositive": false}"#, second)).unwrap();
    assert_eq!(
        rig.warnings(),
        [r#"constraint "again" never runs: an earlier IK constraint ends at the same bone"#]
    );
    assert!(same_film(rig, load(json("3.1.08")).unwrap()));
    let rig = load(json("3.0.16").replace("3.0.16", "2.1.27")).unwrap();
    assert_eq!(rig.warnings(), [r#"constraint "copy" never runs: this version has none of its kind"#]);
}
