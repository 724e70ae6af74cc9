//! Where a sprite is in its flip-book animation, and what it reports on the way.

use marionet_assets::{AnimationFrame, FrameAnimation, frames_started};
use marionet_core::Frame;

use crate::NodeId;

/// Something that a [`FrameAnimation`] reports while it plays.
#[derive(Clone, Debug, PartialEq)]
pub struct FrameEvent {
    node: NodeId,
    animation: FrameAnimation,
    frame: Option<usize>,
}

impl FrameEvent {
    /// The sprite that plays it.
    pub fn node(&self) -> NodeId {
        self.node
    }

    /// The animation.
    pub fn animation(&self) -> &FrameAnimation {
        &self.animation
    }

    /// The frame with a notification that was reached, or `None` when the animation has ended.
    pub fn frame(&self) -> Option<&AnimationFrame> {
        Some(&self.animation.frames()[self.frame?])
    }

    /// Whether this reports the end of the last pass.
    pub fn is_end(&self) -> bool {
        self.frame.is_none()
    }
}

/// An animation playing on one sprite.
#[derive(Clone, Debug)]
pub(crate) struct Player {
    pub(crate) node: NodeId,
    pub(crate) animation: FrameAnimation,
    /// What the sprite showed before.
    original: Option<Frame>,
    elapsed: f64,
    pass: f64,
    /// How many frames of this pass have been reached.
    reached: usize,
    pub(crate) ended: bool,
}

/// Durations come as `f32` from files, so ten frames of 0.1 s must still be over at 1 s.
const ROUNDING: f64 = 1.0 + 2e-7;

impl Player {
    pub(crate) fn new(node: NodeId, animation: FrameAnimation, original: Option<Frame>) -> Self {
        Self { node, animation, original, elapsed: 0.0, pass: 0.0, reached: 0, ended: false }
    }

    /// Moves on, and returns the frame to show if that has changed. Whole passes that one step
    /// jumps over report nothing, so that a huge step takes no time.
    pub(crate) fn advance(&mut self, seconds: f64, events: &mut Vec<FrameEvent>) -> Option<&Frame> {
        let before = (self.pass, self.reached);
        let (duration, count) = (self.animation.duration(), self.animation.frames().len());
        self.elapsed += seconds;
        let time = self.elapsed * ROUNDING;
        let passes = self.animation.loops().map_or(f64::INFINITY, f64::from);
        self.ended = duration <= 0.0 || time >= duration * passes;
        let pass = if self.ended { self.pass } else { (time / duration).floor() };
        if pass > self.pass {
            self.reach(count, events);
            (self.pass, self.reached) = (pass, 0);
        }
        let started = frames_started(&self.animation, time % duration);
        self.reach(if self.ended { count } else { started }, events);
        if self.ended {
            events.push(FrameEvent { node: self.node, animation: self.animation.clone(), frame: None });
            if self.animation.restores() {
                return self.original.as_ref();
            }
        }
        let shown = self.animation.frames().get(self.reached.checked_sub(1)?)?;
        (before != (self.pass, self.reached)).then_some(shown.frame())
    }

    /// Steps of work to advance by `seconds`, which reaches each frame at most twice.
    pub(crate) fn work(&self, seconds: f64) -> u64 {
        let passes = (seconds / self.animation.duration()).min(2.0);
        20 + (passes * 4.0 * self.animation.frames().len() as f64) as u64
    }

    fn reach(&mut self, count: usize, events: &mut Vec<FrameEvent>) {
        for index in
            (self.reached..count).filter(|&index| !self.animation.frames()[index].notification().is_empty())
        {
            events.push(FrameEvent {
                node: self.node,
                animation: self.animation.clone(),
                frame: Some(index),
            });
        }
        self.reached = self.reached.max(count);
    }
}
