//! Running physics in before a loop is exported.
//!
//! Springs start from rest, but at the end of a loop they are swinging. So the loop is played until it ends in the
//! state that it began in, which is how it looks in a game after a while.

use glam::Vec2;
use marionet_codec::Timing;
use marionet_core::Result;
use marionet_scene::Scene;
use marionet_skeleton::{Skeleton, cost};

/// The lightest damping in use has died away by then.
const LONGEST_SECONDS: f64 = 60.0;
/// A change from one loop to the next of this share of a frame's largest movement does not show.
const UNSEEN: f32 = 0.02;
/// In skeleton units. Anything that has come to rest moves less.
const AT_REST: f32 = 1e-3;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Settled {
    Yes,
    /// Some spring has no damping, so the loop still jumps.
    Never,
}

pub(crate) fn has_physics(scene: &Scene) -> bool {
    scene.nodes().any(|node| node.skeleton().is_some_and(|skeleton| skeleton.rig().has_physics()))
}

/// Settles each skeleton that loops, if the frames are whole loops of `seconds`; anything else jumps whatever
/// physics does. Animations stay at their present times.
pub(crate) fn settle(
    scene: &mut Scene,
    seconds: f64,
    timing: Timing,
    charge: impl Fn(u64) -> Result<()>,
) -> Result<Settled> {
    let frames = timing.frames() as f64;
    let loop_frames = if seconds > 0.0 { seconds * timing.fps() } else { frames };
    let loops = (frames / loop_frames).round();
    if timing.frames() < 2 || loops < 1.0 || (loops * loop_frames - frames).abs() > 1.0 {
        return Ok(Settled::Yes);
    }
    let can_settle = |skeleton: &Skeleton| {
        skeleton.rig().has_physics()
            && (0..=u8::MAX).filter_map(|track| skeleton.playing(track)).all(|playing| playing.is_looping())
    };
    let nodes = scene.nodes().filter(|node| node.skeleton().is_some_and(can_settle)).map(|node| node.id());
    // With exactly a frame's time, rounding would now and then put one step of physics off to the next frame.
    let step = (1.0 + f64::from(f32::EPSILON)) / timing.fps();
    let mut outcome = Settled::Yes;
    for node in nodes.collect::<Vec<_>>() {
        let frames = (loop_frames.round() as usize).max(1);
        if run_in(scene.skeleton_mut(node)?, frames, step, &charge)? == Settled::Never {
            outcome = Settled::Never;
        }
    }
    // Whatever hangs on the bones follows them.
    scene.advance(0.0);
    Ok(outcome)
}

fn run_in(
    skeleton: &mut Skeleton,
    frames: usize,
    step: f64,
    charge: impl Fn(u64) -> Result<()>,
) -> Result<Settled> {
    let starts: Vec<(u8, f64)> =
        (0..=u8::MAX).filter_map(|track| Some((track, skeleton.playing(track)?.elapsed()))).collect();
    let (speed, steps_for_a_frame) = (skeleton.speed(), cost::frame_work(skeleton, step));
    let rounds = (LONGEST_SECONDS / (frames as f64 * step)).ceil().max(2.0) as usize;
    // The poses on either side of the seam, which between them tell places and speeds.
    let mut seam = [bone_ends(skeleton), bone_ends(skeleton)];
    let (mut change, mut largest_step) = (0.0, 0.0f32);
    for _ in 0..rounds {
        let mut poses = [Vec::new(), seam[1].clone()];
        largest_step = 0.0;
        for frame in 1..=frames {
            charge(steps_for_a_frame)?;
            if frame == frames {
                // Going back exactly keeps a loop that is no whole number of frames from creeping on.
                for &(track, start) in &starts {
                    skeleton.track(track).current().map(|entry| entry.time(start));
                }
                skeleton.set_speed(0.0);
            }
            skeleton.advance(step);
            poses = [std::mem::take(&mut poses[1]), bone_ends(skeleton)];
            largest_step = largest_step.max(farthest(&poses[0], &poses[1]));
        }
        skeleton.set_speed(speed);
        change = farthest(&seam[0], &poses[0]).max(farthest(&seam[1], &poses[1]));
        seam = poses;
        if change <= AT_REST.max(largest_step * UNSEEN) {
            return Ok(Settled::Yes);
        }
    }
    // Physics steps that do not divide the loop leave a tremor that is lost in the motion.
    Ok(if change <= largest_step / 2.0 { Settled::Yes } else { Settled::Never })
}

/// Both ends of each bone. One of no length still turns its pictures.
fn bone_ends(skeleton: &Skeleton) -> Vec<Vec2> {
    const SHORTEST: f32 = 10.0;
    let ends = skeleton.rig().bones().filter_map(|bone| {
        let world = skeleton.bone_world(bone.id()).ok()?;
        Some([world.translation, world.transform_point2(Vec2::X * bone.length().max(SHORTEST))])
    });
    ends.flatten().collect()
}

fn farthest(points: &[Vec2], others: &[Vec2]) -> f32 {
    points.iter().zip(others).map(|(point, other)| point.distance(*other)).fold(0.0, f32::max)
}
