//! What is in one picture or animation.

use marionet::export::{Clip, Export, Framing};
use marionet::{DrawList, NodeId, NodeRef, Rect, Result, Scene, View, debug};

use super::options::Show;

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
pub(super) enum Canvas {
    /// A scene file's own, or a picture's.
    Own(View),
    /// Round what the skeleton on this node shows.
    Round(NodeId, Framing),
}

#[derive(Clone, Debug)]
pub(super) struct Subject {
    pub(super) scene: Scene,
    pub(super) canvas: Canvas,
    pub(super) show: Vec<Show>,
}

impl Subject {
    pub(super) fn new(scene: Scene, canvas: Canvas) -> Self {
        Self { scene, canvas, show: Vec::new() }
    }

    pub(super) fn has_skeleton(&self) -> bool {
        self.scene.nodes().any(|node| node.skeleton().is_some())
    }

    /// What a skeleton that was given directly plays.
    pub(super) fn animation_name(&self) -> Option<&str> {
        let Canvas::Round(node, _) = self.canvas else { return None };
        let skeleton = self.scene.skeleton(node).ok()?;
        Some(skeleton.rig().animation(skeleton.playing(0)?.animation()?).ok()?.name())
    }

    pub(super) fn moves(&self) -> bool {
        let has_physics =
            |node: NodeRef<'_>| node.skeleton().is_some_and(|skeleton| skeleton.rig().has_physics());
        self.scene.duration() > 0.0 || self.scene.nodes().any(has_physics)
    }

    /// Where a skeleton shows nothing at first, finds a time at which it does, playing an animation if none plays.
    /// Gives that time, and a sentence about the choice.
    pub(super) fn find_moment(&mut self, export: &Export<'_>) -> Result<Option<(f64, String)>> {
        let Canvas::Round(node, _) = self.canvas else { return Ok(None) };
        let time = export.visible_time(&self.scene)?;
        let skeleton = self.scene.skeleton_mut(node)?;
        if let Some(playing) = skeleton.playing(0) {
            let said = |time| {
                format!("{:?} shows next to nothing at first, so this is --time {time}", playing.name())
            };
            return Ok(time.filter(|&time| time > 0.0).map(|time| (time, said(time))));
        }
        if time.is_some() {
            return Ok(None);
        }
        let Some((animation, time)) = export.visible_animation(skeleton)? else { return Ok(None) };
        skeleton.play(animation)?.looping();
        let name = skeleton.rig().animation(animation)?.name();
        Ok(Some((
            time,
            format!("its setup pose shows nothing, so this is --animation {name:?} --time {time}"),
        )))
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
        self.scene.bounds()
    }

    fn as_scene(&mut self) -> Option<&mut Scene> {
        Some(&mut self.scene)
    }
}
