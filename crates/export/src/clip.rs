//! Things that can be exported.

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

    /// The scene that it plays, if it is one or is built round one. An export then steps and settles its physics,
    /// meets its rounded key times, counts its work, and measures what it paints instead of asking for `bounds`.
    fn as_scene(&mut self) -> Option<&mut Scene> {
        None
    }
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

    fn as_scene(&mut self) -> Option<&mut Scene> {
        Some(self)
    }
}
