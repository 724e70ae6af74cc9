//! The nodes as the user left them, in flat arrays, and a list of those that changed.
//!
//! What moving a node touches ([`Pose`]) is apart from what ordering touches ([`Links`]) and from the
//! rest ([`Node`]), so that a frame reads little memory. Nothing here recurses, so depth is no limit.

mod edit;
mod node_mut;
mod node_ref;

use glam::{Affine2, Mat2, Vec2};
use marionet_core::{Blend, Color, Error, ErrorKind, Frame, Rect, Result, Texture};
use marionet_skeleton::{BoneId, Skeleton, SlotId};

use crate::sprite::{Layout, Shape, Sprite};
pub(crate) use edit::not_a;
pub use node_mut::NodeMut;
pub use node_ref::NodeRef;

/// A handle to a node of a [`Scene`](crate::Scene). Once the node is removed, calls with it fail with
/// [`ErrorKind::StaleHandle`], even if another node has taken its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId {
    index: u32,
    /// Always odd. A place in the arrays has an even generation while it is free.
    generation: u32,
}

impl NodeId {
    /// The handle as plain numbers, to pass through another language.
    pub fn to_parts(self) -> [u32; 2] {
        [self.index, self.generation]
    }

    /// The handle that gave these [parts](Self::to_parts). Other numbers give a stale handle, or that of
    /// another node.
    pub fn from_parts([index, generation]: [u32; 2]) -> Self {
        Self { index, generation: generation | 1 }
    }
}

/// What a new node shows. Sprites, skeletons, frames and textures convert into it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Content {
    /// Nothing but its children.
    Group,
    /// A picture.
    Sprite(Sprite),
    /// A character.
    Skeleton(Box<Skeleton>),
    /// A Cocos2d-x batch node: a group whose descendants are all plain quads of this texture, drawn with
    /// one blend function and never culled. Neighbouring sprites merge into one draw call without it.
    Batch(Texture),
}

impl From<Sprite> for Content {
    fn from(sprite: Sprite) -> Self {
        Self::Sprite(sprite)
    }
}

impl From<Skeleton> for Content {
    fn from(skeleton: Skeleton) -> Self {
        Self::Skeleton(Box::new(skeleton))
    }
}

impl From<Frame> for Content {
    fn from(frame: Frame) -> Self {
        Sprite::new(frame).into()
    }
}

impl From<Texture> for Content {
    fn from(texture: Texture) -> Self {
        Sprite::new(texture).into()
    }
}

/// A place in the tree's arrays.
pub(crate) type Index = u32;
pub(crate) const ROOT: Index = 0;
pub(crate) const NONE: Index = Index::MAX;

/// What must be worked out again for a node and all below it, as bits.
pub(crate) type Changes = u8;
pub(crate) const MOVED: Changes = 1;
pub(crate) const RESTYLED: Changes = 2;
pub(crate) const RESHAPED: Changes = 4;
pub(crate) const EVERYTHING: Changes = MOVED | RESTYLED | RESHAPED;

#[derive(Clone, Debug)]
pub(crate) struct Pose {
    /// Rotation × scale × skew.
    linear: Mat2,
    position: Vec2,
    /// The anchor in points.
    pivot: Vec2,
    scale: Vec2,
    /// Degrees.
    skew: Vec2,
    /// Degrees, clockwise.
    rotation: f32,
    generation: u32,
    pub(crate) follows_bone: bool,
}

impl Pose {
    const IDENTITY: Self = Self {
        linear: Mat2::IDENTITY,
        position: Vec2::ZERO,
        pivot: Vec2::ZERO,
        scale: Vec2::ONE,
        skew: Vec2::ZERO,
        rotation: 0.0,
        generation: 0,
        follows_bone: false,
    };

    #[inline(always)]
    pub(crate) fn to_parent(&self) -> Affine2 {
        Affine2::from_mat2_translation(self.linear, self.position - self.linear * self.pivot)
    }

    #[inline]
    fn update_linear(&mut self) {
        self.linear = Mat2::from_scale_angle(self.scale, -self.rotation.to_radians());
        if self.skew != Vec2::ZERO {
            let slope = self.skew.map(|degrees| degrees.to_radians().tan());
            self.linear *= Mat2::from_cols(Vec2::new(1.0, slope.y), Vec2::new(slope.x, 1.0));
        }
    }
}

/// Siblings form a list in the order that they were added, so that taking one out costs nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Links {
    pub(crate) parent: Index,
    pub(crate) first_child: Index,
    last_child: Index,
    previous: Index,
    next: Index,
    /// The batch node that this is inside.
    pub(crate) batch: Index,
    pub(crate) z: i32,
    pub(crate) global_z: f32,
    /// The slot of the parent's skeleton that this is drawn just after.
    pub(crate) slot: Option<SlotId>,
    pub(crate) visible: bool,
    /// Whether it is a sprite or a skeleton.
    pub(crate) draws: bool,
}

impl Links {
    const LOOSE: Self = Self {
        parent: NONE,
        first_child: NONE,
        last_child: NONE,
        previous: NONE,
        next: NONE,
        batch: NONE,
        z: 0,
        global_z: 0.0,
        slot: None,
        visible: true,
        draws: false,
    };
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    pub(crate) name: Option<Box<str>>,
    pub(crate) kind: Kind,
    anchor: Vec2,
    /// `None` is the natural size.
    content_size: Option<Vec2>,
    pub(crate) tint: Tint,
    /// In node space.
    pub(crate) scissor: Option<Rect>,
    /// `None` takes the parent's.
    pub(crate) material: Option<u32>,
    bone: Option<BoneId>,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Kind {
    #[default]
    Group,
    Sprite(Sprite),
    /// A place in [`Tree::skeletons`].
    Skeleton(usize),
    Batch {
        texture: Texture,
        blend: Option<Blend>,
    },
}

/// A node's own colour, with its opacity as alpha.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tint {
    color: Color,
    cascade_color: bool,
    cascade_opacity: bool,
}

impl Default for Tint {
    fn default() -> Self {
        Self { color: Color::WHITE, cascade_color: false, cascade_opacity: false }
    }
}

impl Tint {
    /// The displayed colour, and what the children inherit.
    pub(crate) fn under(self, inherited: Color) -> (Color, Color) {
        let displayed = crate::sprite::multiply(self.color, inherited);
        let rgb = if self.cascade_color { displayed } else { Color::WHITE };
        (displayed, Color { a: if self.cascade_opacity { displayed.a } else { 255 }, ..rgb })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub(crate) poses: Vec<Pose>,
    pub(crate) links: Vec<Links>,
    pub(crate) nodes: Vec<Node>,
    /// Apart from the nodes, so that they can be advanced without a search and in parallel.
    pub(crate) skeletons: Vec<(Index, Skeleton)>,
    free: Vec<Index>,
    /// Apart from the poses, so that gathering them does not fetch those again.
    pub(crate) changes: Vec<Changes>,
    /// The nodes whose `changes` are not 0.
    pub(crate) changed: Vec<Index>,
    /// Whether the drawing order may be different.
    pub(crate) reordered: bool,
    pub(crate) content_scale: f32,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            poses: vec![Pose { generation: 1, ..Pose::IDENTITY }],
            links: vec![Links::LOOSE],
            nodes: vec![Node::default()],
            skeletons: Vec::new(),
            free: Vec::new(),
            changes: vec![EVERYTHING],
            changed: vec![ROOT],
            reordered: true,
            content_scale: 1.0,
        }
    }
}

impl Tree {
    #[inline]
    pub(crate) fn index(&self, id: NodeId) -> Result<Index> {
        match self.poses.get(id.index as usize) {
            Some(pose) if pose.generation == id.generation => Ok(id.index),
            _ => Err(stale_handle()),
        }
    }

    #[inline]
    pub(crate) fn id(&self, index: Index) -> NodeId {
        NodeId { index, generation: self.poses[index as usize].generation }
    }

    /// Nodes besides the root.
    pub(crate) fn len(&self) -> usize {
        self.nodes.len() - self.free.len() - 1
    }

    #[inline]
    pub(crate) fn node(&self, index: Index) -> &Node {
        &self.nodes[index as usize]
    }

    #[inline]
    pub(crate) fn links(&self, index: Index) -> &Links {
        &self.links[index as usize]
    }

    #[inline]
    pub(crate) fn mark(&mut self, index: Index, changes: Changes) -> &mut Pose {
        let before = self.changes[index as usize];
        self.changes[index as usize] = before | changes;
        if before == 0 {
            self.changed.push(index);
        }
        &mut self.poses[index as usize]
    }

    pub(crate) fn sprite(&self, index: Index) -> Option<&Sprite> {
        if let Kind::Sprite(sprite) = &self.node(index).kind { Some(sprite) } else { None }
    }

    pub(crate) fn skeleton(&self, index: Index) -> Option<&Skeleton> {
        self.skeleton_place(index).map(|place| &self.skeletons[place].1)
    }

    pub(crate) fn skeleton_place(&self, index: Index) -> Option<usize> {
        if let Kind::Skeleton(place) = self.node(index).kind { Some(place) } else { None }
    }

    pub(crate) fn skeleton_mut(&mut self, index: Index) -> Result<&mut Skeleton> {
        let Kind::Skeleton(place) = self.node(index).kind else { return Err(not_a("skeleton")) };
        self.mark(index, MOVED);
        Ok(&mut self.skeletons[place].1)
    }

    pub(crate) fn content_size(&self, index: Index) -> Vec2 {
        let natural =
            || self.sprite(index).map_or(Vec2::ZERO, |sprite| sprite.natural_size(self.content_scale));
        self.node(index).content_size.unwrap_or_else(natural)
    }

    /// Puts a sprite's triangles in `shape`; other nodes have none.
    pub(crate) fn lay_out(&self, index: Index, shape: &mut Shape) {
        let Some(sprite) = self.sprite(index) else { return *shape = Shape::Nothing };
        let in_batch = self.links(index).batch != NONE;
        Layout { size: self.content_size(index), content_scale: self.content_scale, in_batch }
            .apply(sprite, shape);
    }

    /// Whether a point of scene space is on the node's skeleton, or on its sprite's `shape`.
    pub(crate) fn is_hit(&self, index: Index, shape: &Shape, to_scene: &Affine2, point: Vec2) -> bool {
        let local = to_scene.inverse().transform_point2(point);
        let hits = |skeleton: &Skeleton| skeleton.hit_picture(local).is_some();
        local.is_finite() && self.skeleton(index).map_or_else(|| shape.contains(local), hits)
    }

    /// From the node's space to its parent's, by way of the bone that it follows.
    #[inline(always)]
    pub(crate) fn to_parent(&self, index: Index) -> Affine2 {
        let pose = &self.poses[index as usize];
        if pose.follows_bone { self.followed_bone(index) * pose.to_parent() } else { pose.to_parent() }
    }

    #[cold]
    #[inline(never)]
    fn followed_bone(&self, index: Index) -> Affine2 {
        let bone = self.skeleton(self.links(index).parent).zip(self.node(index).bone);
        bone.and_then(|(skeleton, bone)| skeleton.bone_world(bone).ok()).unwrap_or_default()
    }

    /// In the order that they were added.
    pub(crate) fn children(&self, index: Index) -> impl Iterator<Item = Index> {
        std::iter::successors(present(self.links(index).first_child), |&child| {
            present(self.links(child).next)
        })
    }

    /// The node, its parent, and so on to the root.
    pub(crate) fn lineage(&self, index: Index) -> impl Iterator<Item = Index> {
        std::iter::successors(Some(index), |&node| present(self.links(node).parent))
    }

    /// The node and all below it, parents first.
    pub(crate) fn subtree(&self, top: Index) -> impl Iterator<Item = Index> {
        std::iter::successors(Some(top), move |&node| {
            let below_top = self.lineage(node).take_while(|&ancestor| ancestor != top);
            let mut next_siblings = below_top.filter_map(|ancestor| present(self.links(ancestor).next));
            present(self.links(node).first_child).or_else(|| next_siblings.next())
        })
    }
}

#[cold]
fn stale_handle() -> Error {
    Error::new(ErrorKind::StaleHandle, "the node has been removed from the scene")
}

#[inline]
pub(crate) fn present(index: Index) -> Option<Index> {
    (index != NONE).then_some(index)
}
