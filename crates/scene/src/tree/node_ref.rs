//! Reading one node. Every answer is worked out from the tree as it is now, without drawing.

use glam::{Affine2, Vec2};
use marionet_core::{Color, Rect, View};
use marionet_skeleton::Skeleton;

use super::{Index, NodeId, Pose, present};
use crate::sprite::Shape;
use crate::{Scene, Sprite};
use marionet_assets::FrameAnimation;

/// A node of a [`Scene`], for reading. [`NodeMut`](crate::NodeMut) says what each value means.
#[derive(Clone, Copy, Debug)]
pub struct NodeRef<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) index: Index,
}

impl<'a> NodeRef<'a> {
    /// The handle to keep.
    pub fn id(self) -> NodeId {
        self.scene.tree.id(self.index)
    }

    /// Its label.
    pub fn name(self) -> Option<&'a str> {
        self.scene.tree.node(self.index).name.as_deref()
    }

    /// Its parent. Only the root has none.
    pub fn parent(self) -> Option<Self> {
        present(self.scene.tree.links(self.index).parent).map(|index| Self { index, ..self })
    }

    /// Its children, in the order that they were added.
    pub fn children(self) -> impl Iterator<Item = NodeRef<'a>> {
        self.scene.tree.children(self.index).map(move |index| Self { index, ..self })
    }

    /// Its sprite, if it is one.
    pub fn sprite(self) -> Option<&'a Sprite> {
        self.scene.tree.sprite(self.index)
    }

    /// Its skeleton, if it is one.
    pub fn skeleton(self) -> Option<&'a Skeleton> {
        self.scene.tree.skeleton(self.index)
    }

    /// The frame animation that it is playing.
    pub fn frame_animation(self) -> Option<&'a FrameAnimation> {
        self.scene.players.get(&self.index).map(|player| &player.animation)
    }

    /// Where its anchor lies in the parent's space.
    #[inline]
    pub fn position(self) -> Vec2 {
        self.pose().position
    }

    /// Degrees clockwise.
    #[inline]
    pub fn rotation(self) -> f32 {
        self.pose().rotation
    }

    /// Its scale.
    pub fn scale(self) -> Vec2 {
        self.pose().scale
    }

    /// Its skew in degrees.
    pub fn skew(self) -> Vec2 {
        self.pose().skew
    }

    /// Its anchor, as a fraction of the content size.
    pub fn anchor(self) -> Vec2 {
        self.scene.tree.node(self.index).anchor
    }

    /// The size of its box in points.
    pub fn content_size(self) -> Vec2 {
        self.scene.tree.content_size(self.index)
    }

    /// Its order among siblings.
    pub fn z(self) -> i32 {
        self.scene.tree.links(self.index).z
    }

    /// Its order across the scene.
    pub fn global_z(self) -> f32 {
        self.scene.tree.links(self.index).global_z
    }

    /// Its own flag. A hidden ancestor hides it all the same.
    pub fn is_visible(self) -> bool {
        self.scene.tree.links(self.index).visible
    }

    /// Its own tint, opaque.
    pub fn color(self) -> Color {
        Color { a: 255, ..self.scene.tree.node(self.index).tint.color }
    }

    /// Its own opacity.
    pub fn opacity(self) -> u8 {
        self.scene.tree.node(self.index).tint.color.a
    }

    /// Its tint after what cascades down to it, opaque.
    pub fn displayed_color(self) -> Color {
        Color { a: 255, ..self.displayed() }
    }

    /// Its opacity after what cascades down to it.
    pub fn displayed_opacity(self) -> u8 {
        self.displayed().a
    }

    /// The transform from its own space to scene space.
    pub fn to_scene(self) -> Affine2 {
        let tree = &self.scene.tree;
        tree.lineage(self.index).fold(Affine2::IDENTITY, |below, node| tree.to_parent(node) * below)
    }

    /// Where a point of its own space is on the canvas.
    pub fn to_canvas(self, point: Vec2, view: &View) -> Vec2 {
        (view.camera() * self.to_scene()).transform_point2(point)
    }

    /// Where a point of the canvas is in its own space, or `None` if it is scaled to nothing.
    pub fn to_local(self, canvas_point: Vec2, view: &View) -> Option<Vec2> {
        let point = (view.camera() * self.to_scene()).inverse().transform_point2(canvas_point);
        point.is_finite().then_some(point)
    }

    /// The upright bounds of its box in scene space; for a skeleton, of its pictures. Children do not count.
    pub fn bounds(self) -> Rect {
        let pictures = self.skeleton().and_then(Skeleton::bounds);
        pictures.unwrap_or(Rect { min: Vec2::ZERO, max: self.content_size() }).transformed(&self.to_scene())
    }

    /// Whether a point of scene space is on one of its own triangles.
    pub fn contains(self, point: Vec2) -> bool {
        let mut shape = Shape::Nothing;
        self.scene.tree.lay_out(self.index, &mut shape);
        self.scene.tree.is_hit(self.index, &shape, &self.to_scene(), point)
    }

    #[inline]
    fn pose(self) -> &'a Pose {
        &self.scene.tree.poses[self.index as usize]
    }

    /// Each step rounds down, so the order from the root matters.
    fn displayed(self) -> Color {
        let tree = &self.scene.tree;
        let lineage: Vec<Index> = tree.lineage(self.index).collect();
        let from_root = lineage.iter().rev().map(|&node| tree.node(node).tint);
        from_root.fold((Color::WHITE, Color::WHITE), |(_, inherited), tint| tint.under(inherited)).0
    }
}
