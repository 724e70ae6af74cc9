//! How 2.1 to 3.5 pose otherwise than 3.6. The values are worked out from the geometry.

use glam::Vec2;
use marionet_core::{ErrorKind, Limits};
use marionet_skeleton::Rig;

use super::versions::posed;
use super::{assert_near, origin};

#[track_caller]
fn assert_tips(body: &str, expected: &[(&str, [f32; 2])]) {
    for &(version, tip) in expected {
        let found = origin(&posed(version, body, 0.0), "tip");
        assert!(found.abs_diff_eq(tip.into(), 2e-3), "{version}: {found} is not {tip:?}");
    }
}

/// A root, its child `limb`, and `tip` 10 along that.
fn limb(root: &str, limb: &str) -> String {
    format!(
        r#""bones": [{{"name": "root", {root}}}, {{"name": "limb", "parent": "root", {limb}}},
            {{"name": "tip", "parent": "limb", "x": 10}}]"#
    )
}

#[test]
fn in_2_1_a_parent_scales_a_child_along_the_childs_axes() {
    assert_tips(
        &limb(r#""scaleX": 2"#, r#""rotation": 90"#),
        &[("2.1.27", [0.0, 20.0]), ("3.0.16", [0.0, 10.0])],
    );
}

#[test]
fn a_flip_mirrors_about_the_worlds_axes_and_a_key_replaces_it() {
    let body = limb(r#""rotation": 30"#, r#""flipX": true"#)
        + r#", "animations": {"a": {"bones": {"limb":
            {"flipX": [{"time": 1, "x": true}, {"time": 2}], "flipY": [{"time": 1, "y": true}]}}}}"#;
    for (seconds, tip) in [(0.5, [-8.660, 5.0]), (1.5, [-8.660, -5.0]), (2.5, [8.660, -5.0])] {
        assert_near(origin(&posed("2.1.27", &body, seconds), "tip"), tip);
    }
}

#[test]
fn the_inherit_flags_equal_none_of_the_later_modes() {
    let root = r#""rotation": 90, "scaleX": 2, "scaleY": 3"#;
    assert_tips(&limb(root, r#""inheritScale": false"#), &[("2.1.27", [0.0, 10.0]), ("3.4.02", [0.0, 10.0])]);
    assert_tips(
        &limb(root, r#""inheritRotation": false"#),
        &[("2.1.27", [20.0, 0.0]), ("3.4.02", [30.0, 0.0])],
    );
}

#[test]
fn in_3_5_an_unscaled_bone_is_sheared_before_it_is_mirrored() {
    let body = limb(r#""scaleY": -1"#, r#""transform": "noScale", "shearX": 30"#);
    assert_tips(&body, &[("3.5.51", [8.660, 5.0]), ("3.6.53", [8.660, -5.0])]);
}

#[test]
fn before_3_3_half_of_a_turn_can_go_the_long_way() {
    // From 135 degrees to -135.
    let body = r#""bones": [{"name": "root"}, {"name": "goal", "parent": "root", "x": -5, "y": -5},
            {"name": "limb", "parent": "root", "rotation": 135}, {"name": "tip", "parent": "limb", "x": 10}],
        "ik": [{"name": "aim", "bones": ["limb"], "target": "goal", "mix": 0.5}]"#;
    let (long, short) = ([10.0, 0.0], [-10.0, 0.0]);
    assert_tips(body, &[("2.1.27", long), ("3.0.16", long), ("3.2.01", long), ("3.3.07", short)]);
}

#[test]
fn a_limb_reaches_its_pinned_target_however_the_skeleton_is_placed() {
    let body = r#""bones": [{"name": "root"}, {"name": "goal", "parent": "root"}, {"name": "thigh", "parent": "root"},
            {"name": "shin", "parent": "thigh", "x": 30, "length": 40}, {"name": "tip", "parent": "shin", "x": 40}],
        "ik": [{"name": "leg", "bones": ["thigh", "shin"], "target": "goal"}]"#;
    for version in ["2.1.27", "3.0.16", "3.2.01", "3.4.02", "3.5.51"] {
        for scale in [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::new(2.0, -3.0)] {
            let (mut hero, place) = (posed(version, body, 0.0), Vec2::new(7.0, 9.0));
            hero.set_position(place);
            hero.set_scale(scale);
            hero.pin_bone("goal", place + scale * Vec2::new(30.0, 40.0)).unwrap();
            hero.update_world();
            assert_near(origin(&hero, "shin"), (place + scale * Vec2::new(30.0, 0.0)).into());
            assert_near(origin(&hero, "tip"), (place + scale * Vec2::new(30.0, 40.0)).into());
        }
    }
}

#[test]
fn up_to_3_2_a_child_listed_before_the_chain_ends_is_left_behind() {
    let body = r#""bones": [{"name": "root"}, {"name": "goal", "parent": "root", "y": 100}, {"name": "thigh", "parent": "root"},
            {"name": "tip", "parent": "thigh", "x": 10}, {"name": "shin", "parent": "thigh", "x": 30, "length": 40}],
        "ik": [{"name": "leg", "bones": ["thigh", "shin"], "target": "goal"}]"#;
    assert_tips(body, &[("2.1.27", [0.0, 10.0]), ("3.2.01", [10.0, 0.0]), ("3.3.07", [0.0, 10.0])]);
}

#[test]
fn a_transform_constraint_gains_rotation_in_3_2_and_heeds_a_mirror_from_3_5() {
    let body = r#""bones": [{"name": "root"}, {"name": "goal", "parent": "root", "x": 5, "scaleY": -1},
            {"name": "limb", "parent": "root"}, {"name": "tip", "parent": "limb", "x": 10}],
        "transform": [{"name": "copy", "bone": "limb", "target": "goal", "rotation": 90}]"#;
    assert_tips(body, &[("3.1.08", [15.0, 0.0]), ("3.4.02", [5.0, 10.0]), ("3.5.51", [5.0, -10.0])]);
}

#[test]
fn up_to_3_5_path_spacing_ignores_a_bones_scale() {
    let body = r#""bones": [{"name": "root"}, {"name": "first", "parent": "root", "length": 10, "scaleX": 2},
            {"name": "tip", "parent": "root", "length": 10}],
        "slots": [{"name": "rail", "bone": "root", "attachment": "rail"}],
        "path": [{"name": "ride", "bones": ["first", "tip"], "target": "rail", "spacing": 5}],
        "skins": {"default": {"rail": {"rail": {"type": "path", "vertexCount": 6, "lengths": [90, 180],
            "vertices": [-30, 0, 0, 0, 30, 0, 60, 0, 90, 0, 120, 0]}}}}"#;
    for (version, x) in [("3.5.51", 25.0), ("3.6.53", 30.0)] {
        assert!((origin(&posed(version, body, 0.0), "tip").x - x).abs() < 0.02, "{version}");
    }
}

#[test]
fn a_deep_chain_of_bones_that_each_look_at_all_their_ancestors_is_refused() {
    let links: String = (1..3000)
        .map(|at| format!(r#",{{"name":"b{at}","parent":"b{}","inheritScale":false}}"#, at - 1))
        .collect();
    let file = format!(r#"{{"skeleton":{{"spine":"3.4.02"}},"bones":[{{"name":"b0"}}{links}]}}"#);
    let error = Rig::from_bytes("slow.json", file.as_bytes(), &Limits::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
}
