//! What every node has.

use std::sync::{Arc, Mutex, Weak};

use super::pictures::FrameHandle;
use super::prelude::*;
use super::rigs::RigHandle;
use super::scenes::HostedScene;
use super::skeletons::SkeletonHandle;
use crate::objects;

/// A node of a scene, which owns it. A node has one handle, however it is reached, and that is not freed by hand.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct NodeHandle {
    pub id: u32,
}
handle!(NodeHandle, "a node", NodeAddress);

pub struct NodeAddress {
    pub(crate) scene: Weak<Mutex<HostedScene>>,
    pub(crate) id: mn::NodeId,
}

impl NodeAddress {
    #[inline]
    pub(crate) fn scene(&self) -> Result<Arc<Mutex<HostedScene>>> {
        self.scene.upgrade().ok_or_else(|| objects::stale(1))
    }
}

impl NodeHandle {
    #[inline]
    pub(crate) fn in_scene<T>(
        self,
        work: impl FnOnce(&mut HostedScene, mn::NodeId) -> Result<T>,
    ) -> Result<T> {
        let address = self.get()?;
        work(&mut *lock(&*address.scene()?)?, address.id)
    }

    pub(crate) fn read<T>(self, work: impl FnOnce(mn::NodeRef<'_>) -> Result<T>) -> Result<T> {
        self.in_scene(|hosted, id| work(hosted.scene.node(id)?))
    }

    /// `work` ends with one of the node's chained setters.
    #[inline]
    pub(crate) fn edit(
        self,
        work: impl for<'a, 'b> FnOnce(&'a mut mn::NodeMut<'b>) -> Result<&'a mut mn::NodeMut<'b>>,
    ) -> Result<()> {
        self.in_scene(|hosted, id| work(&mut hosted.scene.node_mut(id)?).map(drop))
    }

    pub(crate) fn add(self, content: impl Into<mn::Content>) -> Result<Self> {
        self.in_scene(|hosted, parent| {
            let id = hosted.scene.add_to(parent, content.into())?.id();
            Ok(hosted.handle_of(Some(id)))
        })
    }
}

/// What a node shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum NodeKind {
    /// Nothing but its children.
    Group,
    Sprite,
    Skeleton,
}

/// What a node is, as in Cocos2d-x.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct NodeInfo {
    pub size: u32,
    pub kind: NodeKind,
    /// NULL for none.
    pub name: Text,
    pub position: Vec2,
    pub rotation: f32,
    pub scale: Vec2,
    pub skew: Vec2,
    pub anchor: Vec2,
    pub content_size: Vec2,
    pub z: i32,
    pub global_z: f32,
    /// Its tint, with its opacity as alpha.
    pub color: Color,
    pub is_visible: Flag,
}

/// Adds a node that shows nothing but its children, as the last child of `parent`.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_add_group(parent: NodeHandle, node: Out<NodeHandle>) -> Status {
    call(|| node.give(|| parent.add(mn::Content::Group)))
}

/// Adds a Cocos2d-x batch node, whose descendants must all be sprites on the texture of `frame`. Neighbouring
/// sprites merge into one run without it.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_add_batch(parent: NodeHandle, frame: FrameHandle, node: Out<NodeHandle>) -> Status {
    call(|| node.give(|| parent.add(mn::Content::Batch(frame.get()?.texture().clone()))))
}

/// Adds a skeleton of this rig. `mn_node_get_skeleton` reaches it.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_add_skeleton(parent: NodeHandle, rig: RigHandle, node: Out<NodeHandle>) -> Status {
    call(|| {
        node.give(|| {
            let rig = rig.get()?;
            let added = parent.add(mn::Skeleton::new(Arc::clone(&rig.rig)))?;
            added.in_scene(|hosted, _| {
                hosted.heed(&rig.limits);
                Ok(added)
            })
        })
    })
}

/// A node's skeleton, for every `mn_skeleton_` call but `mn_skeleton_free`. The handle goes with the node.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_get_skeleton(node: NodeHandle, skeleton: Out<SkeletonHandle>) -> Status {
    call(|| {
        skeleton.give(|| {
            node.in_scene(|hosted, id| hosted.scene.skeleton(id).map(|_| SkeletonHandle { id: node.id }))
        })
    })
}

/// Removes a node and all below it. Their handles become stale.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_remove(node: NodeHandle) -> Status {
    call(|| node.in_scene(HostedScene::remove))
}

/// Makes it the last child of another node of the same scene.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_move_to(node: NodeHandle, parent: NodeHandle) -> Status {
    call(|| {
        let (own, parent) = (node.get()?, parent.get()?);
        if !own.scene.ptr_eq(&parent.scene) {
            return Err(Error::invalid_argument("the parent must be a node of the same scene"));
        }
        node.in_scene(|hosted, id| hosted.scene.reparent(id, parent.id))
    })
}

/// Its parent, or for the root the null handle.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_get_parent(node: NodeHandle, parent: Out<NodeHandle>) -> Status {
    call(|| {
        parent.give(|| {
            node.in_scene(|hosted, id| {
                Ok(hosted.handle_of(hosted.scene.node(id)?.parent().map(mn::NodeRef::id)))
            })
        })
    })
}

/// Its children, in the order that they were added.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_get_children(
    node: NodeHandle,
    children: Room<NodeHandle>,
    capacity: usize,
    count: Out<usize>,
) -> Status {
    call(|| {
        node.in_scene(|hosted, id| {
            let ids: Vec<_> = hosted.scene.node(id)?.children().map(mn::NodeRef::id).collect();
            children.fill(capacity, ids.into_iter().map(|id| hosted.handle_of(Some(id))), count)
        })
    })
}

/// Tells about a node.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_get_info(node: NodeHandle, info: Info<NodeInfo>) -> Status {
    call(|| {
        node.read(|node| {
            info.set(NodeInfo {
                size: 0,
                kind: match (node.sprite(), node.skeleton()) {
                    (Some(_), _) => NodeKind::Sprite,
                    (_, Some(_)) => NodeKind::Skeleton,
                    _ => NodeKind::Group,
                },
                name: Text::lend_optional(node.name()),
                position: node.position().into(),
                rotation: node.rotation(),
                scale: node.scale().into(),
                skew: node.skew().into(),
                anchor: node.anchor().into(),
                content_size: node.content_size().into(),
                z: node.z(),
                global_z: node.global_z(),
                color: Color { a: node.opacity(), ..node.color().into() },
                is_visible: node.is_visible().into(),
            })
        })
    })
}

/// Gives it a label for `mn_scene_find`.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_set_name(node: NodeHandle, name: Text) -> Status {
    call(|| node.edit(|node| Ok(node.name(name.get("name")?))))
}

/// Places its anchor, in points from the bottom left of the parent's box.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_set_position(node: NodeHandle, x: f32, y: f32) -> Status {
    call(|| node.edit(|node| Ok(node.position(finite(x)?, finite(y)?))))
}

/// Turns it about its anchor, in degrees clockwise.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_set_rotation(node: NodeHandle, degrees: f32) -> Status {
    call(|| node.edit(|node| Ok(node.rotation(finite(degrees)?))))
}

/// Scales it about its anchor.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_set_scale(node: NodeHandle, x: f32, y: f32) -> Status {
    call(|| node.edit(|node| Ok(node.scale(finite(x)?, finite(y)?))))
}

/// Skews it, in degrees.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_set_skew(node: NodeHandle, x: f32, y: f32) -> Status {
    call(|| node.edit(|node| Ok(node.skew(finite(x)?, finite(y)?))))
}

/// Sets the point that is placed and turned about, as a fraction of the content size.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_set_anchor(node: NodeHandle, x: f32, y: f32) -> Status {
    call(|| node.edit(|node| Ok(node.anchor(finite(x)?, finite(y)?))))
}

/// Sets the size of its box in points. A sprite stretches to fill it.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_set_content_size(node: NodeHandle, width: f32, height: f32) -> Status {
    call(|| node.edit(|node| Ok(node.content_size(finite(width)?, finite(height)?))))
}

/// Sets its order among siblings. Below zero draws before the parent.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_set_z(node: NodeHandle, z: i32) -> Status {
    call(|| node.edit(|node| Ok(node.z(z))))
}

/// Sets its order across the whole scene, which comes before the tree's.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_set_global_z(node: NodeHandle, z: f32) -> Status {
    call(|| node.edit(|node| Ok(node.global_z(finite(z)?))))
}

/// Shows or hides it and all below it.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_set_visible(node: NodeHandle, visible: Flag) -> Status {
    call(|| node.edit(|node| Ok(node.visible(visible.get()))))
}

/// Sets its tint, whose alpha is not used.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_set_color(node: NodeHandle, color: Color) -> Status {
    call(|| node.edit(|node| Ok(node.color(color.get()))))
}

/// Sets its opacity, from 0 to 255.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_set_opacity(node: NodeHandle, opacity: u8) -> Status {
    call(|| node.edit(|node| Ok(node.opacity(opacity))))
}

/// Whether its children are tinted by its colour.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_set_cascade_color(node: NodeHandle, cascades: Flag) -> Status {
    call(|| node.edit(|node| Ok(node.cascade_color(cascades.get()))))
}

/// Whether its children fade with its opacity.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_set_cascade_opacity(node: NodeHandle, cascades: Flag) -> Status {
    call(|| node.edit(|node| Ok(node.cascade_opacity(cascades.get()))))
}

/// Paints it and all below it only inside a rectangle of its own space, or if not `is_on`, anywhere.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_set_scissor(node: NodeHandle, is_on: Flag, area: Rect) -> Status {
    call(|| node.edit(|node| Ok(node.scissor(is_on.get().then_some(area.get()?)))))
}

/// Gives it a tag that comes back with each run, or if not `is_own`, its parent's.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_set_material(node: NodeHandle, is_own: Flag, material: u32) -> Status {
    call(|| node.edit(|node| Ok(node.material(is_own.get().then_some(material)))))
}

/// Sets the blend of a sprite or a batch node.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_set_blend(node: NodeHandle, blend: Blend) -> Status {
    call(|| node.edit(|node| node.blend(blend.get()?)))
}

/// Places it on a bone of its parent, which must be a skeleton. NULL takes it off.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_follow_bone(node: NodeHandle, bone: Text) -> Status {
    call(|| node.edit(|node| node.follow_bone(bone.optional("bone")?)))
}

/// Draws it just after a slot of its parent, which must be a skeleton. NULL ends that.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_draw_at_slot(node: NodeHandle, slot: Text) -> Status {
    call(|| node.edit(|node| node.draw_at_slot(slot.optional("slot")?)))
}

/// From its own space to scene space.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_to_scene(node: NodeHandle, transform: Out<Matrix>) -> Status {
    call(|| node.read(|node| transform.set(node.to_scene())))
}

/// Where a point of the scene is in its own space. There is no such place if it is scaled to nothing.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_to_local(
    node: NodeHandle,
    point: Vec2,
    local: Out<Vec2>,
    exists: Out<Flag>,
) -> Status {
    call(|| {
        let found = node.read(|node| Ok(node.to_local(point.get()?, &mn::View::default())))?;
        local.set(found.unwrap_or_default()).and(exists.set(found.is_some()))
    })
}

/// The upright bounds of its box in scene space; for a skeleton, of its pictures. Children do not count.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_get_bounds(node: NodeHandle, bounds: Out<Rect>) -> Status {
    call(|| node.read(|node| bounds.set(node.bounds())))
}

/// Whether a point of the scene is on one of its own triangles.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_contains(node: NodeHandle, point: Vec2, contains: Out<Flag>) -> Status {
    call(|| node.read(|node| contains.set(node.contains(point.get()?))))
}
