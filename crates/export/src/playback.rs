//! Taking a clip to an export's first frame, and through the others.

use marionet_codec::Timing;
use marionet_core::{CancelToken, Limits, Result};

use crate::budget::WorkBudget;
use crate::clip::Clip;
use crate::rounded_times::Lead;
use crate::settling::{self, Settled};

/// What a clip of the caller's own is taken to cost for each frame.
const STEPS_FOR_A_FRAME: u64 = 1000;

/// The bounds on one call's work.
#[derive(Clone)]
pub(crate) struct Meter {
    pub(crate) limits: Limits,
    pub(crate) budget: WorkBudget,
    pub(crate) cancel: CancelToken,
}

impl Meter {
    /// Charges work that is about to be done. It also fails once the export is cancelled.
    pub(crate) fn charge(&self, what: &str, steps: u64) -> Result<()> {
        self.cancel.check()?;
        self.budget.charge(what, steps)
    }
}

/// A clip at the first of its frames.
#[derive(Clone)]
pub(crate) struct Playback<C> {
    pub(crate) clip: C,
    pub(crate) timing: Timing,
    meter: Meter,
    lead: Lead,
    start: f64,
    /// Seconds since the clip's time 0.
    time: f64,
    frame: usize,
    steps_for_a_frame: u64,
}

impl<C: Clip> Playback<C> {
    /// Plays a clone of `clip` from `start` seconds on.
    pub(crate) fn new(clip: &C, start: f64, timing: Timing, meter: &Meter) -> Result<Self> {
        meter.limits.check_seconds(start)?;
        let mut clip = clip.clone();
        let (mut steps_for_a_frame, mut lead) = (STEPS_FOR_A_FRAME, Lead::UNKNOWN);
        if let Some(scene) = clip.as_scene() {
            steps_for_a_frame = scene.work(timing.fps().recip());
            // Physics is posed 60 times a second, which takes part of what a whole frame does.
            let poses = if settling::has_physics(scene) { start * 15.0 } else { 0.0 };
            let stepping = scene.work(start).saturating_add((scene.work(0.0) as f64 * (4.0 + poses)) as u64);
            meter.charge("reaching its first frame", stepping)?;
            scene.fast_forward_within(start, &meter.limits, &meter.cancel)?;
            if timing.frames() > 1 {
                let keys;
                (lead, keys) = Lead::of(scene, timing.fps());
                meter.charge("timing its keys", keys)?;
            }
        } else {
            clip.advance(start);
        }
        let lead = if timing.frames() > 1 { lead } else { Lead::NONE };
        Ok(Self { clip, timing, meter: meter.clone(), lead, start, time: start, frame: 0, steps_for_a_frame })
    }

    /// Runs physics in, so that the last frame leads into the first.
    pub(crate) fn settle(&mut self) -> Result<Settled> {
        let (seconds, meter) = (self.clip.duration(), &self.meter);
        match self.clip.as_scene() {
            Some(scene) => settling::settle(scene, seconds, self.timing, |steps| {
                meter.charge("settling its physics", steps)
            }),
            None => Ok(Settled::Yes),
        }
    }

    /// Charges all frames at once, so that too many are refused before any is made.
    pub(crate) fn frames(self) -> Result<Frames<C>> {
        self.meter
            .charge("its frames", self.steps_for_a_frame.saturating_mul(self.timing.frames() as u64))?;
        Ok(Frames(self))
    }
}

/// A [`Playback`] that has been paid for.
pub(crate) struct Frames<C>(Playback<C>);

impl<C: Clip> Frames<C> {
    /// The clip at its next frame, or `None` after the last.
    pub(crate) fn next_frame(&mut self) -> Result<Option<&mut C>> {
        let playback = &mut self.0;
        playback.meter.cancel.check()?;
        if playback.frame == playback.timing.frames() {
            return Ok(None);
        }
        if let Some(scene) = playback.clip.as_scene() {
            // What a clipping polygon costs is known only once it has been drawn.
            let unpaid = scene.work(playback.timing.fps().recip()).saturating_sub(playback.steps_for_a_frame);
            playback.meter.charge("clipping its frames", unpaid)?;
        }
        let time = playback.lead.sample_time(playback.start + playback.frame as f64 / playback.timing.fps());
        if time > playback.time {
            playback.clip.advance(time - playback.time);
        }
        (playback.time, playback.frame) = (time, playback.frame + 1);
        Ok(Some(&mut playback.clip))
    }

    /// The time of the frame that was given last.
    pub(crate) fn time(&self) -> f64 {
        self.0.time
    }
}
