//! When an animation's pictures can change, for exports that must not miss one.

use crate::rig::{AnimationId, Rig, Target};

/// The time of every key, in seconds and in no order.
pub fn key_times(rig: &Rig, animation: AnimationId) -> impl Iterator<Item = f32> {
    let animation = &rig.animations[animation.index()];
    animation.timelines.iter().flat_map(|timeline| animation.times(timeline)).copied()
}

/// The seconds for which each sequence key shows a frame.
pub fn sequence_delays(rig: &Rig, animation: AnimationId) -> impl Iterator<Item = f32> {
    let keys =
        rig.animations[animation.index()].timelines.iter().flat_map(|timeline| match &timeline.target {
            Target::Sequence(sequence) => &sequence.1[..],
            _ => &[],
        });
    keys.map(|key| key.delay)
}
