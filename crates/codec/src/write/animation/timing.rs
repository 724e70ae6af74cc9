//! When each frame shows.

use marionet_core::{Error, Result};

/// How many frames there are, how fast they go and how often they play.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    frames: usize,
    fps: f64,
    plays: u16,
}

impl Timing {
    /// The frames at `0`, `1 / fps` and so on that fill `seconds`. The end itself is not among them, so a
    /// loop does not show its first pose twice. With 0 `plays` it loops for ever.
    pub fn new(seconds: f64, fps: f64, plays: u16) -> Result<Self> {
        // APNG cannot hold a longer frame, nor WebP a shorter one.
        if !(0.02..=1000.0).contains(&fps) {
            return Err(Error::invalid_argument(format!(
                "a frame rate must be from 0.02 to 1000, not {fps}"
            )));
        }
        if !(0.0..f64::INFINITY).contains(&seconds) {
            return Err(Error::invalid_argument(format!("an animation cannot last {seconds} seconds")));
        }
        Ok(Self { frames: ((seconds * fps).round() as usize).max(1), fps, plays })
    }

    /// How many frames there are, at least one.
    pub fn frames(self) -> usize {
        self.frames
    }

    /// Frames a second.
    pub fn fps(self) -> f64 {
        self.fps
    }

    pub(super) fn plays(self) -> u16 {
        self.plays
    }

    /// How many ticks a frame lasts. Its start and end are rounded, not its length, so errors do not add up.
    pub(super) fn ticks(self, frame: usize, ticks_per_second: u16) -> u16 {
        let start = |frame: usize| (frame as f64 * f64::from(ticks_per_second) / self.fps).round();
        (start(frame + 1) - start(frame)) as u16
    }
}
