//! Rigs that say the same and pose differently, as their versions' runtimes do.

use glam::Vec2;
use marionet_skeleton::Skeleton;

use super::{assert_near, origin, skeleton};

pub(super) fn posed(version: &str, body: &str, seconds: f64) -> Skeleton {
    let mut hero = skeleton(&format!(r#"{{"skeleton": {{"spine": "{version}"}}, {body}}}"#));
    if hero.rig().animations().len() > 0 {
        hero.play("a").unwrap();
    }
    hero.advance(seconds);
    hero
}

#[test]
fn rotation_keys_go_the_short_way_only_before_4_0() {
    let body = r#""bones": [{"name": "root"}, {"name": "tip", "parent": "root", "x": 10}], "animations": {"a": {"bones":
        {"root": {"rotate": [{"time": 0, "angle": 0, "value": 0}, {"time": 3, "angle": 270, "value": 270}]}}}}"#;
    assert_near(origin(&posed("3.8.99", body, 1.0), "tip"), [8.660, -5.0]);
    assert_near(origin(&posed("4.0.64", body, 1.0), "tip"), [0.0, 10.0]);
}

#[test]
fn a_constraint_is_forgotten_when_an_ancestor_moves_only_before_4_0() {
    let body = r#""bones": [{"name": "root"}, {"name": "arm", "parent": "root"}, {"name": "hand", "parent": "arm"},
            {"name": "tip", "parent": "hand", "x": 10}, {"name": "up", "parent": "root", "y": 10}],
        "ik": [{"name": "hand", "order": 0, "bones": ["hand"], "target": "up"},
            {"name": "arm", "order": 1, "bones": ["arm"], "target": "up"}]"#;
    assert_near(origin(&posed("3.8.99", body, 0.0), "tip"), [0.0, 10.0]);
    assert_near(origin(&posed("4.0.64", body, 0.0), "tip"), [-10.0, 0.0]);
}

#[test]
fn a_bone_without_rotation_gets_the_skeletons_scale_twice_up_to_3_7() {
    let body = r#""bones": [{"name": "root"}, {"name": "foot", "parent": "root", "transform": "noRotationOrReflection"},
        {"name": "toe", "parent": "foot", "x": 10}]"#;
    for (version, x) in [("3.7.94", 40.0), ("3.8.99", 20.0)] {
        let mut hero = posed(version, body, 0.0);
        hero.set_scale(Vec2::splat(2.0));
        hero.update_world();
        assert_near(origin(&hero, "toe"), [x, 0.0]);
    }
}

#[test]
fn a_bezier_is_played_as_ten_straight_segments() {
    // x is 100 t³ on the true curve, and 0.1 and 0.8 at the ends of the second segment.
    let keys = |curve: &str| {
        format!(
            r#""bones": [{{"name": "root"}}], "animations": {{"a": {{"bones": {{"root": {{"translate":
            [{{"time": 0, "x": 0, "y": 0, "curve": {curve}}}, {{"time": 3, "x": 100, "y": 0}}]}}}}}}}}"#
        )
    };
    assert_near(origin(&posed("3.7.94", &keys("[0.333333, 0, 0.666667, 0]"), 0.45), "root"), [0.45, 0.0]);
    assert_near(origin(&posed("4.3.10", &keys("[1, 0, 2, 0, 1, 0, 2, 0]"), 0.45), "root"), [0.45, 0.0]);
}
