//! Flip-book animations: frames, and how long each shows.

use std::sync::Arc;

use marionet_core::Frame;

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

/// How many frames have started `seconds` into a pass.
pub fn frames_started(animation: &FrameAnimation, seconds: f64) -> usize {
    animation.starts[..animation.frames.len()].partition_point(|start| *start <= seconds)
}
