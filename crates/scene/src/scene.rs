//! The scene: a tree of sprites and skeletons that moves through time and draws itself.

use std::collections::BTreeMap;
use std::fmt;

use glam::Vec2;
use marionet_core::{Budget, CancelToken, DrawList, Error, Limits, Rect, Result, View};
use marionet_skeleton::{Skeleton, cost};

use crate::draw::{DrawStats, Drawing, Part};
use crate::frame_animation::{FrameEvent, Player};
use crate::tree::{Content, Index, Kind, MOVED, NodeId, NodeMut, NodeRef, ROOT, Tree, not_a};

/// A tree of sprites and skeletons. Points, origin at the bottom left, y up, as in Cocos2d-x.
///
/// ```
/// # use marionet_core::{Color, View};
/// # use marionet_scene::{Scene, Sprite};
/// let mut scene = Scene::new();
/// let board = scene.add(Sprite::solid(80.0, 20.0)).position(100.0, 50.0).color([200, 120, 40]).id();
/// scene.node_mut(board)?.rotation(15.0);
/// let list = scene.draw(&View::new(200, 100));
/// assert_eq!(list.vertices().len(), 4);
/// # Ok::<(), marionet_core::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Scene {
    pub(crate) tree: Tree,
    pub(crate) players: BTreeMap<Index, Player>,
    drawing: Drawing,
    frame_events: Vec<FrameEvent>,
    keeps_offscreen_sprites: bool,
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// The group that all other nodes are below.
    pub fn root(&self) -> NodeId {
        self.tree.id(ROOT)
    }

    /// How many nodes there are besides the root.
    pub fn node_count(&self) -> usize {
        self.tree.len()
    }

    /// Adds a node to the root.
    pub fn add(&mut self, content: impl Into<Content>) -> NodeMut<'_> {
        let index = self.tree.add(ROOT, content.into());
        NodeMut { scene: self, index }
    }

    /// Adds a node to another. Inside a batch node, anything but a sprite of its texture is an error.
    pub fn add_to(&mut self, parent: NodeId, content: impl Into<Content>) -> Result<NodeMut<'_>> {
        let (parent, content) = (self.tree.index(parent)?, content.into());
        let texture = if let Content::Sprite(sprite) = &content { sprite.texture() } else { None };
        self.tree.check_batch(self.tree.batch_for_children(parent), texture)?;
        let index = self.tree.add(parent, content);
        Ok(NodeMut { scene: self, index })
    }

    /// Removes a node and all below it. Their handles become stale.
    pub fn remove(&mut self, id: NodeId) -> Result<()> {
        let index = self.below_root(id)?;
        self.tree.remove(index, |removed| {
            self.drawing.forget(removed);
            self.players.remove(&removed);
        });
        Ok(())
    }

    /// Makes a node the last child of another. Its own position, rotation and so on stay the same numbers.
    pub fn reparent(&mut self, id: NodeId, parent: NodeId) -> Result<()> {
        self.tree.reparent(self.below_root(id)?, self.tree.index(parent)?)
    }

    /// A node, for reading.
    #[inline]
    pub fn node(&self, id: NodeId) -> Result<NodeRef<'_>> {
        Ok(NodeRef { index: self.tree.index(id)?, scene: self })
    }

    /// A node, for changing.
    #[inline]
    pub fn node_mut(&mut self, id: NodeId) -> Result<NodeMut<'_>> {
        Ok(NodeMut { index: self.tree.index(id)?, scene: self })
    }

    /// A node's skeleton, for reading.
    pub fn skeleton(&self, id: NodeId) -> Result<&Skeleton> {
        self.node(id)?.skeleton().ok_or_else(|| not_a("skeleton"))
    }

    /// A node's skeleton, for playing, posing and dressing.
    pub fn skeleton_mut(&mut self, id: NodeId) -> Result<&mut Skeleton> {
        self.tree.skeleton_mut(self.tree.index(id)?)
    }

    /// All nodes besides the root, parents before children.
    pub fn nodes(&self) -> impl Iterator<Item = NodeRef<'_>> {
        self.tree.subtree(ROOT).skip(1).map(|index| NodeRef { scene: self, index })
    }

    /// The first node with this name. It searches the tree, so keep the handle.
    pub fn find(&self, name: &str) -> Result<NodeId> {
        let found = self.nodes().find(|node| node.name() == Some(name)).map(NodeRef::id);
        found.ok_or_else(|| Error::unknown_name("node", name, self.nodes().filter_map(NodeRef::name)))
    }

    /// Texture pixels to a point.
    pub fn content_scale(&self) -> f32 {
        self.tree.content_scale
    }

    /// Sets the texture pixels to a point for all sprites: 2 for double-resolution art. It must be above 0.
    pub fn set_content_scale(&mut self, content_scale: f32) -> Result<()> {
        if !(content_scale.is_finite() && content_scale > 0.0) {
            return Err(Error::invalid_argument(format!(
                "the content scale must be above 0, not {content_scale}"
            )));
        }
        self.tree.set_content_scale(content_scale);
        Ok(())
    }

    /// Whether sprites that are wholly off the canvas are left out of the list. On by default.
    pub fn set_culling(&mut self, culling: bool) {
        self.keeps_offscreen_sprites = !culling;
    }

    /// Moves all skeletons and frame animations on by one frame's time.
    pub fn advance(&mut self, seconds: f64) {
        self.step(seconds, |group| Skeleton::advance_all(group.iter_mut().map(|node| &mut node.1), seconds));
    }

    /// As [`advance`](Self::advance), for a long stretch of time: physics is stepped through it.
    pub fn fast_forward(&mut self, seconds: f64) {
        self.step(seconds, |group| group.iter_mut().for_each(|node| node.1.fast_forward(seconds)));
    }

    /// As [`fast_forward`](Self::fast_forward), for a time or a scene that others chose.
    ///
    /// # Errors
    ///
    /// If the time is over [`Limits::animation_seconds`], or stepping through it is more work than
    /// [`Limits::memory_bytes`] allows; nothing has moved then. If `cancel` is cancelled, it stops part of the way.
    pub fn fast_forward_within(&mut self, seconds: f64, limits: &Limits, cancel: &CancelToken) -> Result<()> {
        limits.check_seconds(seconds)?;
        let budget = Budget::with_cancel(limits, cancel.clone());
        let skeletons =
            self.tree.skeletons.iter().map(|(_, skeleton)| cost::fast_forward_work(skeleton, seconds));
        let players = self.players.values().map(|player| player.work(seconds));
        budget.work("stepping through that time", skeletons.chain(players).fold(0, u64::saturating_add))?;
        self.step(seconds, |group| {
            // A cancelled budget stays so, and is asked again below.
            let _ = group
                .iter_mut()
                .try_for_each(|node| cost::fast_forward_until_cancelled(&mut node.1, seconds, &budget));
        });
        budget.check_cancel()
    }

    /// About how much work it is to [`advance`](Self::advance) by `seconds` and then to [`draw`](Self::draw), in
    /// the steps that [`Limits::memory_bytes`] bounds. Painting is not part of it.
    pub fn work(&self, seconds: f64) -> u64 {
        const STEPS_FOR_A_NODE: u64 = 12;
        let skeletons = self.tree.skeletons.iter().map(|(_, skeleton)| cost::frame_work(skeleton, seconds));
        let players = self.players.values().map(|player| player.work(seconds));
        let nodes = self.tree.nodes.iter().map(|node| match &node.kind {
            Kind::Sprite(sprite) => STEPS_FOR_A_NODE + sprite.most_vertices(),
            _ => STEPS_FOR_A_NODE,
        });
        skeletons.chain(players).chain(nodes).fold(0, u64::saturating_add)
    }

    /// What frame animations reported during the last [`advance`](Self::advance). A skeleton keeps its
    /// own events: see [`Skeleton::drain_events`].
    pub fn frame_events(&self) -> &[FrameEvent] {
        &self.frame_events
    }

    /// Seconds that one loop of the longest playing animation takes; 0 if nothing plays.
    pub fn duration(&self) -> f64 {
        let frames = self.players.values().map(|player| player.animation.duration());
        self.tree
            .skeletons
            .iter()
            .map(|(_, skeleton)| loop_seconds(skeleton))
            .chain(frames)
            .fold(0.0, f64::max)
    }

    /// The triangles to paint. The list is kept, and only what has changed since the last call is written again.
    pub fn draw(&mut self, view: &View) -> &DrawList {
        self.drawing.draw(&mut self.tree, view, !self.keeps_offscreen_sprites)
    }

    /// The list that the last [`draw`](Self::draw) returned.
    pub fn last_drawn(&self) -> &DrawList {
        self.drawing.list()
    }

    /// Figures for the last [`draw`](Self::draw).
    pub fn stats(&self) -> DrawStats {
        self.drawing.stats()
    }

    /// The bounds of all that is visible, in scene space, or `None` if nothing is.
    pub fn bounds(&mut self) -> Option<Rect> {
        self.drawing.update(&mut self.tree);
        self.drawing.bounds(&self.tree)
    }

    /// The topmost visible sprite or skeleton with a triangle under a point of scene space.
    pub fn pick(&mut self, point: Vec2) -> Option<NodeId> {
        self.drawing.update(&mut self.tree);
        self.drawing.pick(&self.tree, point).map(|index| self.tree.id(index))
    }

    /// What [`draw`](Self::draw) gives, as the JSON that `marionet dump` prints.
    pub fn dump(&mut self, view: &View) -> String {
        self.draw(view);
        self.drawing.dump(&self.tree)
    }

    fn below_root(&self, id: NodeId) -> Result<Index> {
        let index = self.tree.index(id)?;
        if index == ROOT {
            Err(Error::invalid_argument("the root cannot be moved or removed"))
        } else {
            Ok(index)
        }
    }

    fn step(&mut self, seconds: f64, step_skeletons: impl Fn(&mut [(Index, Skeleton)]) + Sync) {
        in_groups(&mut self.tree.skeletons, step_skeletons);
        for place in 0..self.tree.skeletons.len() {
            self.tree.mark(self.tree.skeletons[place].0, MOVED);
        }
        self.frame_events.clear();
        let seconds = if seconds.is_finite() { seconds.max(0.0) } else { 0.0 };
        self.players.retain(|&index, player| {
            let frame = player.advance(seconds, &mut self.frame_events).cloned();
            // A sprite that has since moved into a batch node cannot show frames of other textures.
            frame.is_none_or(|frame| self.tree.set_frame(index, frame, true).is_ok()) && !player.ended
        });
    }
}

/// Shares the skeletons out among the threads, if there are enough of them.
fn in_groups(skeletons: &mut [(Index, Skeleton)], work: impl Fn(&mut [(Index, Skeleton)]) + Sync) {
    #[cfg(feature = "threads")]
    {
        use rayon::prelude::*;
        /// Waking a thread costs about as much as posing this many, and they fill whole vectors.
        const FEWEST_FOR_A_THREAD: usize = 32;
        if skeletons.len() >= 2 * FEWEST_FOR_A_THREAD {
            // Large groups, so that characters of one rig meet even if many rigs are mixed.
            let share = skeletons.len().div_ceil(4 * rayon::current_num_threads());
            return skeletons.par_chunks_mut(share.next_multiple_of(FEWEST_FOR_A_THREAD)).for_each(&work);
        }
    }
    work(skeletons);
}

fn loop_seconds(skeleton: &Skeleton) -> f64 {
    let animations = (0..=u8::MAX)
        .filter_map(|track| skeleton.rig().animation(skeleton.playing(track)?.animation()?).ok());
    let longest = animations.map(|animation| animation.duration()).fold(0.0, f64::max);
    if skeleton.speed() > 0.0 { longest / skeleton.speed() } else { 0.0 }
}

/// Draws the scene, and tells which sprite or slot each part of [its list](Scene::last_drawn) belongs to.
pub fn drawn_parts(scene: &mut Scene, view: &View) -> Vec<Part> {
    scene.draw(view);
    scene.drawing.parts(&scene.tree)
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scene({} nodes)", self.node_count())
    }
}
