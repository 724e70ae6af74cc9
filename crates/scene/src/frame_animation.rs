//! Flip-book animations: a list of frames, and where a sprite is in it.

use std::sync::Arc;

use marionet_core::Frame;

use crate::NodeId;

/// One frame of a [`FrameAnimation`].
#[derive(Clone, Debug, PartialEq)]
pub struct AnimationFrame {
    frame: Frame,
    seconds: f64,
    notification: Vec<(String, String)>,
}

impl AnimationFrame {
    /// Shows `frame` for `seconds`. A time that is negative or not finite counts as 0.
    pub fn new(frame: Frame, seconds: f64) -> Self {
        Self {
            frame,
            seconds: if seconds.is_finite() { seconds.max(0.0) } else { 0.0 },
            notification: Vec::new(),
        }
    }

    /// Reports these keys and values whenever the frame is reached.
    #[must_use]
    pub fn with_notification(self, notification: Vec<(String, String)>) -> Self {
        Self { notification, ..self }
    }

    /// The picture.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// How long it shows.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// What is reported when it is reached; empty for nothing.
    pub fn notification(&self) -> &[(String, String)] {
        &self.notification
    }
}

/// Frames shown one after another. Clones are cheap and keep the frames alive.
#[derive(Clone, Debug, PartialEq)]
pub struct FrameAnimation {
    name: Arc<str>,
    frames: Arc<[AnimationFrame]>,
    /// When each frame starts within a pass, and then when the pass ends.
    starts: Arc<[f64]>,
    /// `None` is for ever.
    loops: Option<u32>,
    restore: bool,
}

impl FrameAnimation {
    /// Shows each frame for the same time, once through.
    pub fn new(name: &str, frames: impl IntoIterator<Item = Frame>, seconds_per_frame: f64) -> Self {
        Self::from_timed(name, frames.into_iter().map(|frame| AnimationFrame::new(frame, seconds_per_frame)))
    }

    /// Shows each frame for its own time, once through.
    pub fn from_timed(name: &str, frames: impl IntoIterator<Item = AnimationFrame>) -> Self {
        let frames: Arc<[AnimationFrame]> = frames.into_iter().collect();
        let ends = frames.iter().scan(0.0, |time, frame| {
            *time += frame.seconds;
            Some(*time)
        });
        let starts = std::iter::once(0.0).chain(ends).collect();
        Self { name: name.into(), frames, starts, loops: Some(1), restore: false }
    }

    /// Plays this many passes, at least one.
    #[must_use]
    pub fn with_loops(self, loops: u32) -> Self {
        Self { loops: Some(loops.max(1)), ..self }
    }

    /// Plays for ever.
    #[must_use]
    pub fn looping(self) -> Self {
        Self { loops: None, ..self }
    }

    /// Whether the sprite gets its earlier frame back at the end, instead of keeping the last one.
    #[must_use]
    pub fn with_restore(self, restore: bool) -> Self {
        Self { restore, ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The frames of one pass.
    pub fn frames(&self) -> &[AnimationFrame] {
        &self.frames
    }

    /// Seconds that one pass takes.
    pub fn duration(&self) -> f64 {
        self.starts[self.frames.len()]
    }

    /// How many passes it plays, or `None` for ever.
    pub fn loops(&self) -> Option<u32> {
        self.loops
    }

    /// Whether the sprite gets its earlier frame back at the end.
    pub fn restores(&self) -> bool {
        self.restore
    }
}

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
        Some(&self.animation.frames[self.frame?])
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
        let (duration, count) = (self.animation.duration(), self.animation.frames.len());
        self.elapsed += seconds;
        let time = self.elapsed * ROUNDING;
        let passes = self.animation.loops.map_or(f64::INFINITY, f64::from);
        self.ended = duration <= 0.0 || time >= duration * passes;
        let pass = if self.ended { self.pass } else { (time / duration).floor() };
        if pass > self.pass {
            self.reach(count, events);
            (self.pass, self.reached) = (pass, 0);
        }
        let started = self.animation.starts[..count].partition_point(|start| *start <= time % duration);
        self.reach(if self.ended { count } else { started }, events);
        if self.ended {
            events.push(FrameEvent { node: self.node, animation: self.animation.clone(), frame: None });
            if self.animation.restore {
                return self.original.as_ref();
            }
        }
        let shown = self.animation.frames.get(self.reached.checked_sub(1)?)?;
        (before != (self.pass, self.reached)).then_some(&shown.frame)
    }

    fn reach(&mut self, count: usize, events: &mut Vec<FrameEvent>) {
        for index in
            (self.reached..count).filter(|&index| !self.animation.frames[index].notification.is_empty())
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
