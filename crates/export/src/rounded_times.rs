//! Keys that were meant to lie on a frame, but whose times were rounded up.
//!
//! JSON holds the time of frame 2 of 30 as 0.0667. Sampled at exactly 2/30, that key has not come, and at 3/30 the
//! next one has: its picture is never shown. A rounded delay or loop length adds its error up as it repeats. So
//! frames are sampled late, by just as much as the playing animations need.

use marionet_scene::Scene;
use marionet_skeleton::{key_times, sequence_delays};

/// Half of the last of four decimals, and a little for `f32`.
const FOUR_DECIMALS: f64 = 5.2e-5;
/// Rates such as 24 and 30 a second meet only every few frames.
const MOST_REPEATS: u32 = 8;

/// How far past its time a frame is sampled.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lead {
    seconds: f64,
    /// More, for each second that has passed.
    drift: f64,
    /// Beyond half a frame, whatever was not rounded up would come early.
    most: f64,
}

impl Lead {
    pub(crate) const NONE: Self = Self { seconds: 0.0, drift: 0.0, most: 0.0 };
    /// For keys that cannot be looked at.
    pub(crate) const UNKNOWN: Self = Self { seconds: FOUR_DECIMALS, drift: 0.0, most: FOUR_DECIMALS };

    /// Also gives the steps of work that finding it took.
    pub(crate) fn of(scene: &Scene, fps: f64) -> (Self, u64) {
        let (mut seconds, mut drift, mut keys) = (0.0f64, 0.0f64, 0);
        let mut repeats = |period: f64, speed: f64| drift = drift.max(drift_of(period, fps / speed));
        for node in scene.nodes() {
            for frame in node.frame_animation().iter().flat_map(|animation| animation.frames()) {
                keys += u64::from(MOST_REPEATS);
                repeats(frame.seconds(), 1.0);
            }
            let Some(skeleton) = node.skeleton().filter(|skeleton| skeleton.speed() > 0.0) else { continue };
            let (rig, speed) = (skeleton.rig(), skeleton.speed());
            for playing in (0..=u8::MAX).filter_map(|track| skeleton.playing(track)) {
                if !playing.is_looping() {
                    // Others may be queued behind it.
                    seconds = seconds.max(FOUR_DECIMALS / speed);
                }
                let Some(animation) = playing.animation().and_then(|id| rig.animation(id).ok()) else {
                    continue;
                };
                repeats(animation.duration(), speed);
                sequence_delays(rig, animation.id()).for_each(|delay| repeats(delay.into(), speed));
                for time in key_times(rig, animation.id()) {
                    keys += 2;
                    seconds = seconds.max(lateness(time.into(), 1, fps / speed).unwrap_or(0.0) / speed);
                }
            }
        }
        (Self { seconds, drift, most: 0.5 / fps }, keys)
    }

    /// When to sample the frame that stands for `time`.
    pub(crate) fn sample_time(self, time: f64) -> f64 {
        // Keys are stored as `f32`, which rounds them once more.
        const PAST_THE_KEY: f64 = 1.0 + f32::EPSILON as f64;
        if time == 0.0 || self.most == 0.0 {
            return time;
        }
        (time + (self.seconds + self.drift * time).min(self.most)) * PAST_THE_KEY
    }
}

/// How far `repeats` times `seconds` lies past a frame, if rounding `seconds` can explain the gap.
fn lateness(seconds: f64, repeats: u32, fps: f64) -> Option<f64> {
    let stored = seconds * f64::from(f32::EPSILON);
    // Sprite editors count whole milliseconds.
    let is_milliseconds = (seconds - (seconds * 1000.0).round() / 1000.0).abs() <= stored;
    let rounding = if is_milliseconds && repeats == 1 { 10.0 * FOUR_DECIMALS } else { FOUR_DECIMALS };
    let total = seconds * f64::from(repeats);
    let frames = (total * fps).round();
    let gap = total - frames / fps;
    (frames >= 1.0 && gap.abs() <= (rounding + stored) * f64::from(repeats)).then_some(gap)
}

/// The share by which something that repeats falls behind the frames that it was meant to meet.
fn drift_of(period: f64, fps: f64) -> f64 {
    let share = |repeats| lateness(period, repeats, fps).map(|gap| gap / (period * f64::from(repeats) - gap));
    (1..=MOST_REPEATS).find_map(share).unwrap_or(0.0)
}
