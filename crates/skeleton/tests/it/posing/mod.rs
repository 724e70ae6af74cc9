//! Posing, playback and game-side control.

mod control;
mod crowds;
mod drawing;
mod early;
mod geometry;
mod playback;
mod random;
mod recorded;
mod robustness;
mod sharing;
mod versions;

use std::sync::Arc;

use glam::Vec2;
use marionet_core::{AlphaMode, DrawList, Frame, Limits, Placement, Region, Texture, Turn};
use marionet_skeleton::{Rig, Skeleton};

/// An arm with an IK target, a few slots, and animations with round numbers.
const ARM: &str = include_str!("arm.json");

fn unbound(json: &str) -> Rig {
    Rig::from_bytes("test.json", json.as_bytes(), &Limits::default()).unwrap()
}

/// The regions that every test rig draws from.
fn frames(alpha: AlphaMode) -> Vec<Frame> {
    let page = Texture::external("parts.png", 0, 128, 128, alpha);
    let turned = Region::new(50.0, 2.0, 30.0, 24.0).turned(Turn::CounterClockwise);
    let regions = [
        ("a", Region::new(2.0, 2.0, 40.0, 20.0)),
        ("b", turned.trimmed(Vec2::new(3.0, 3.0), Vec2::new(40.0, 32.0))),
        ("s1", Region::new(2.0, 60.0, 16.0, 16.0)),
        ("s2", Region::new(20.0, 60.0, 14.0, 12.0).trimmed(Vec2::new(1.0, 2.0), Vec2::splat(16.0))),
        ("s3", Region::new(40.0, 60.0, 16.0, 16.0)),
    ];
    regions.map(|(name, region)| Frame::new(name, page.clone(), region)).into()
}

fn rig_with(json: &str, alpha: AlphaMode) -> Arc<Rig> {
    bound(unbound(json), alpha)
}

fn bound(mut rig: Rig, alpha: AlphaMode) -> Arc<Rig> {
    let frames = frames(alpha);
    rig.bind(|name| frames.iter().find(|frame| frame.name() == name).cloned()).unwrap();
    Arc::new(rig)
}

fn skeleton(json: &str) -> Skeleton {
    Skeleton::new(rig_with(json, AlphaMode::Premultiplied))
}

fn drawn(skeleton: &Skeleton) -> DrawList {
    let mut list = DrawList::default();
    skeleton.emit(&mut list, &Placement::default());
    list
}

fn origin(skeleton: &Skeleton, bone: &str) -> Vec2 {
    skeleton.bone_world(bone).unwrap().translation
}

#[track_caller]
fn assert_near(found: Vec2, [x, y]: [f32; 2]) {
    assert!(found.abs_diff_eq(Vec2::new(x, y), 2e-3), "{found} is not [{x}, {y}]");
}
