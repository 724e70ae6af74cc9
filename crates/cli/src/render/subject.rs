//! What is in one picture or animation.

use marionet::export::Clip;
use marionet::skeleton::SlotId;
use marionet::{DrawList, NodeId, Rect, Result, Scene, View, debug};

use super::options::{Margin, Show};

/// One file to write. Its subject is made only when its turn comes, so that a long list takes little memory.
pub(super) struct Job<'a> {
    /// What stand for `{animation}` and `{outfit}`.
    pub(super) animation: String,
    pub(super) outfit: String,
    pub(super) make: Box<dyn Fn() -> Result<Subject> + Send + Sync + 'a>,
}

impl<'a> Job<'a> {
    pub(super) fn new(
        animation: Option<String>,
        make: impl Fn() -> Result<Subject> + Send + Sync + 'a,
    ) -> Self {
        Self {
            animation: animation.unwrap_or_else(|| "setup".into()),
            outfit: "default".into(),
            make: Box::new(make),
        }
    }
}

/// Where the canvas lies, unless the options say otherwise.
#[derive(Clone, Debug)]
pub(super) enum Framing {
    /// A scene file's own.
    View(View),
    /// Round all that the animation shows.
    Bounds(Margin),
    /// Round some slots of the skeleton on this node, in the frames that are written.
    Slots(NodeId, Vec<SlotId>, Margin),
}

#[derive(Clone, Debug)]
pub(super) struct Subject {
    pub(super) scene: Scene,
    pub(super) framing: Framing,
    pub(super) show: Vec<Show>,
}

impl Subject {
    pub(super) fn new(scene: Scene, framing: Framing) -> Self {
        Self { scene, framing, show: Vec::new() }
    }
}

impl Clip for Subject {
    fn duration(&self) -> f64 {
        self.scene.duration()
    }

    fn advance(&mut self, seconds: f64) {
        self.scene.advance(seconds);
    }

    fn draw(&mut self, view: &View) -> DrawList {
        let mut list = self.scene.draw(view).clone();
        if self.show.contains(&Show::Wireframe) {
            debug::add_wireframe(&mut list);
        }
        if self.show.contains(&Show::Bones) {
            debug::add_bones(&mut list, &self.scene);
        }
        list
    }

    fn bounds(&mut self) -> Option<Rect> {
        let Framing::Slots(node, slots, _) = &self.framing else { return self.scene.bounds() };
        let skeleton = self.scene.node(*node).ok()?.skeleton()?;
        slots.iter().filter_map(|&slot| skeleton.slot_bounds(slot).ok()?).reduce(Rect::union)
    }
}
