//! Changing one node.

use glam::Vec2;
use marionet_core::{Blend, Color, Error, Frame, Rect, RegionMesh, Result};
use marionet_skeleton::Skeleton;

use super::edit::not_a;
use super::{EVERYTHING, Index, Kind, Links, MOVED, Node, NodeId, NodeRef, Pose, RESTYLED};
use crate::frame_animation::Player;
use crate::sprite::rect_frame;
use crate::{Scene, Sprite};
use marionet_assets::FrameAnimation;

/// A node of a [`Scene`], for changing. The setters chain.
#[derive(Debug)]
pub struct NodeMut<'a> {
    pub(crate) scene: &'a mut Scene,
    pub(crate) index: Index,
}

impl NodeMut<'_> {
    /// The handle to keep.
    #[inline]
    pub fn id(&self) -> NodeId {
        self.scene.tree.id(self.index)
    }

    /// The same node, for reading.
    #[inline]
    pub fn get(&self) -> NodeRef<'_> {
        NodeRef { scene: self.scene, index: self.index }
    }

    /// A label for [`Scene::find`] and dumps.
    pub fn name(&mut self, name: &str) -> &mut Self {
        self.scene.tree.nodes[self.index as usize].name = Some(name.into());
        self
    }

    /// Where the anchor lies, in points from the bottom left of the parent's box.
    #[inline]
    pub fn position(&mut self, x: f32, y: f32) -> &mut Self {
        self.scene.tree.mark(self.index, MOVED).position = Vec2::new(x, y);
        self
    }

    /// Adds to the position.
    #[inline]
    pub fn move_by(&mut self, x: f32, y: f32) -> &mut Self {
        self.scene.tree.mark(self.index, MOVED).position += Vec2::new(x, y);
        self
    }

    /// Degrees clockwise about the anchor, as in Cocos2d-x.
    #[inline]
    pub fn rotation(&mut self, degrees: f32) -> &mut Self {
        self.turn(|pose| pose.rotation = degrees)
    }

    /// Scale about the anchor. Zero and negative values are allowed.
    #[inline]
    pub fn scale(&mut self, x: f32, y: f32) -> &mut Self {
        self.turn(|pose| pose.scale = Vec2::new(x, y))
    }

    /// Skew in degrees.
    pub fn skew(&mut self, x: f32, y: f32) -> &mut Self {
        self.turn(|pose| pose.skew = Vec2::new(x, y))
    }

    /// The point that is placed and turned about, as a fraction of the content size. Sprites start with
    /// their frame's anchor or the middle, other nodes with the bottom left.
    pub fn anchor(&mut self, x: f32, y: f32) -> &mut Self {
        self.resize(|node| node.anchor = Vec2::new(x, y))
    }

    /// The size of the node's box in points. A sprite stretches to fill it, until it gets another frame.
    pub fn content_size(&mut self, width: f32, height: f32) -> &mut Self {
        self.resize(|node| node.content_size = Some(Vec2::new(width, height)))
    }

    /// The order among siblings. Below zero draws before the parent; equal values go by when they were added.
    pub fn z(&mut self, z: i32) -> &mut Self {
        self.reorder(|links| std::mem::replace(&mut links.z, z) != z)
    }

    /// The order across the whole scene, which comes before the tree's. Children do not inherit it.
    pub fn global_z(&mut self, global_z: f32) -> &mut Self {
        // Adding zero turns −0 into 0, which must sort as equal.
        let global_z = if global_z.is_nan() { 0.0 } else { global_z + 0.0 };
        self.reorder(|links| std::mem::replace(&mut links.global_z, global_z) != global_z)
    }

    /// Shows or hides the node and all below it.
    pub fn visible(&mut self, visible: bool) -> &mut Self {
        if visible != self.get().is_visible() {
            self.scene.tree.mark(self.index, EVERYTHING);
        }
        self.reorder(|links| std::mem::replace(&mut links.visible, visible) != visible)
    }

    /// The tint. Its alpha is not used: see [`opacity`](Self::opacity).
    pub fn color(&mut self, color: impl Into<Color>) -> &mut Self {
        self.restyle(|node| node.tint.color = Color { a: node.tint.color.a, ..color.into() })
    }

    /// 0 is clear, 255 opaque.
    pub fn opacity(&mut self, opacity: u8) -> &mut Self {
        self.restyle(|node| node.tint.color.a = opacity)
    }

    /// Whether the children are tinted by this node's displayed colour.
    pub fn cascade_color(&mut self, cascade: bool) -> &mut Self {
        self.restyle(|node| node.tint.cascade_color = cascade)
    }

    /// Whether the children fade with this node's displayed opacity.
    pub fn cascade_opacity(&mut self, cascade: bool) -> &mut Self {
        self.restyle(|node| node.tint.cascade_opacity = cascade)
    }

    /// Paints the node and all below it only inside a rectangle of its own space. A turned node uses
    /// the rectangle's upright bounds, and nested rectangles all apply.
    pub fn scissor(&mut self, area: impl Into<Option<Rect>>) -> &mut Self {
        self.restyle(|node| node.scissor = area.into())
    }

    /// A tag that a painter can give meaning to, such as a shader. `None`, the default, takes the parent's.
    pub fn material(&mut self, material: impl Into<Option<u32>>) -> &mut Self {
        self.restyle(|node| node.material = material.into())
    }

    /// The blend function of a sprite, or of all that is in a batch node.
    pub fn blend(&mut self, blend: Blend) -> Result<&mut Self> {
        self.scene.tree.mark(self.index, RESTYLED);
        match &mut self.scene.tree.nodes[self.index as usize].kind {
            Kind::Sprite(sprite) => drop(sprite.set_blend(blend)),
            Kind::Batch { blend: shared, .. } => *shared = Some(blend),
            _ => return Err(not_a("sprite or batch node")),
        }
        Ok(self)
    }

    /// The node's sprite, for flips, slices and the like. Its picture is changed by [`set_frame`](Self::set_frame).
    pub fn sprite(&mut self) -> Result<&mut Sprite> {
        self.scene.tree.mark(self.index, EVERYTHING);
        match &mut self.scene.tree.nodes[self.index as usize].kind {
            Kind::Sprite(sprite) => Ok(sprite),
            _ => Err(not_a("sprite")),
        }
    }

    /// The node's skeleton, for playing, posing and dressing.
    pub fn skeleton(&mut self) -> Result<&mut Skeleton> {
        self.scene.tree.skeleton_mut(self.index)
    }

    /// Gives a sprite another frame, or a whole texture.
    ///
    /// The content size becomes the new picture's. Flips and slices stay, and so does the anchor unless the
    /// frame has one. With another texture, the blend function returns to that texture's default.
    pub fn set_frame(&mut self, frame: impl Into<Frame>) -> Result<&mut Self> {
        self.scene.tree.set_frame(self.index, frame.into(), false)?;
        Ok(self)
    }

    /// Shows another part of a sprite's texture. The arguments are those of [`Sprite::from_rect`].
    pub fn set_rect(&mut self, rect: Rect, rotated: bool) -> Result<&mut Self> {
        let frame = rect_frame(self.frame()?.texture().clone(), rect, rotated);
        self.set_frame(frame)
    }

    /// Draws a sprite as this mesh of its texture, in a box of its frame's size.
    pub fn set_mesh(&mut self, mesh: RegionMesh) -> Result<&mut Self> {
        let old = self.frame()?;
        let mut region = old.region().clone().with_mesh(mesh);
        region.anchor = None;
        let frame = Frame::new(old.name(), old.texture().clone(), region);
        self.set_frame(frame)
    }

    /// Starts a frame animation on a sprite, in place of any that is playing. Its first frame shows at once.
    pub fn play_frames(&mut self, animation: FrameAnimation) -> Result<&mut Self> {
        let tree = &self.scene.tree;
        let original = tree.sprite(self.index).ok_or_else(|| not_a("sprite"))?.frame().cloned();
        for frame in animation.frames() {
            tree.check_batch(tree.links(self.index).batch, Some(frame.frame().texture()))?;
        }
        if let Some(first) = animation.frames().first() {
            self.scene.tree.set_frame(self.index, first.frame().clone(), true)?;
        }
        let player = Player::new(self.id(), animation, original);
        self.scene.players.insert(self.index, player);
        Ok(self)
    }

    /// Stops any frame animation where it is.
    pub fn stop_frames(&mut self) -> &mut Self {
        self.scene.players.remove(&self.index);
        self
    }

    /// Places this node in the space of a bone of its parent's skeleton. `None` ends that.
    pub fn follow_bone<'n>(&mut self, bone: impl Into<Option<&'n str>>) -> Result<&mut Self> {
        let bone = bone
            .into()
            .map(|name| self.parent_skeleton()?.rig().bone(name).map(|bone| bone.id()))
            .transpose()?;
        self.scene.tree.nodes[self.index as usize].bone = bone;
        self.scene.tree.mark(self.index, MOVED).follows_bone = bone.is_some();
        Ok(self)
    }

    /// Draws this node and all below it just after a slot of its parent's skeleton, wherever animations move
    /// that slot in the order: a prop behind the hand. `None` ends that.
    pub fn draw_at_slot<'n>(&mut self, slot: impl Into<Option<&'n str>>) -> Result<&mut Self> {
        let slot = slot
            .into()
            .map(|name| self.parent_skeleton()?.rig().slot(name).map(|slot| slot.id()))
            .transpose()?;
        self.scene.tree.mark(self.index, EVERYTHING);
        Ok(self.reorder(|links| std::mem::replace(&mut links.slot, slot) != slot))
    }

    fn parent_skeleton(&self) -> Result<&Skeleton> {
        let tree = &self.scene.tree;
        let skeleton = tree.lineage(self.index).nth(1).and_then(|parent| tree.skeleton(parent));
        skeleton.ok_or_else(|| Error::invalid_argument("the node's parent is not a skeleton"))
    }

    fn frame(&self) -> Result<&Frame> {
        self.scene
            .tree
            .sprite(self.index)
            .and_then(Sprite::frame)
            .ok_or_else(|| not_a("sprite with a texture"))
    }

    #[inline]
    fn turn(&mut self, change: impl FnOnce(&mut Pose)) -> &mut Self {
        let pose = self.scene.tree.mark(self.index, MOVED);
        change(pose);
        pose.update_linear();
        self
    }

    fn resize(&mut self, change: impl FnOnce(&mut Node)) -> &mut Self {
        change(&mut self.scene.tree.nodes[self.index as usize]);
        self.scene.tree.resized(self.index);
        self
    }

    fn restyle(&mut self, change: impl FnOnce(&mut Node)) -> &mut Self {
        change(&mut self.scene.tree.nodes[self.index as usize]);
        self.scene.tree.mark(self.index, RESTYLED);
        self
    }

    /// `change` says whether it changed anything, since games set the same order frame after frame.
    fn reorder(&mut self, change: impl FnOnce(&mut Links) -> bool) -> &mut Self {
        self.scene.tree.reordered |= change(&mut self.scene.tree.links[self.index as usize]);
        self
    }
}
