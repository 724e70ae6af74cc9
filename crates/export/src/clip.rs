//! Things that can be exported, and stepping through their frames.

use marionet_codec::Timing;
use marionet_core::{DrawList, Rect, View};
use marionet_scene::Scene;

/// Something that moves through time and draws itself. A [`Scene`] is one.
///
/// An export plays clones, from the clip's present state, and may play more than one. They must all do the same.
pub trait Clip: Clone {
    /// Seconds that one loop takes.
    fn duration(&self) -> f64;

    /// Moves on by one frame's time.
    fn advance(&mut self, seconds: f64);

    /// The triangles of the present moment.
    fn draw(&mut self, view: &View) -> DrawList;

    /// The area that matters at the present moment, in scene space.
    fn bounds(&mut self) -> Option<Rect>;
}

impl Clip for Scene {
    fn duration(&self) -> f64 {
        self.duration()
    }

    fn advance(&mut self, seconds: f64) {
        self.advance(seconds);
    }

    fn draw(&mut self, view: &View) -> DrawList {
        self.draw(view).clone()
    }

    fn bounds(&mut self) -> Option<Rect> {
        self.bounds()
    }
}

/// What `look` finds at each frame of a clone of the clip.
pub(crate) fn frames<C: Clip, T>(
    clip: &C,
    timing: Timing,
    mut look: impl FnMut(&mut C) -> T,
) -> impl Iterator<Item = T> {
    // Keys are stored as `f32`. Without this, one that lies on a frame could round up and show a frame late.
    const PAST_THE_KEY: f64 = 1.0 + f32::EPSILON as f64;
    let mut clip = clip.clone();
    (0..timing.frames()).map(move |frame| {
        clip.advance(if frame == 0 { 0.0 } else { PAST_THE_KEY / timing.fps() });
        look(&mut clip)
    })
}
