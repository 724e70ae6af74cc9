//! What every node of a scene file has.

use glam::Vec2;
use marionet_core::{Rect, Result};
use marionet_json::{Object, Value, keys_of};
use serde::Deserialize;

use super::Reader;
use super::skeleton::SkeletonKeys;
use super::sprite::{PaintKeys, SpriteKeys, read_blend};
use crate::{Content, NodeId, NodeMut};

/// The keys that say what a node shows. A node has at most one.
const CONTENT_KEYS: &[&str] = &["image", "frame", "solid", "batch", "skeleton"];

#[derive(Deserialize)]
struct NodeKeys<'a> {
    name: Option<String>,
    position: Option<[f32; 2]>,
    anchor: Option<[f32; 2]>,
    #[serde(borrow)]
    scale: Option<Value<'a>>,
    rotation: Option<f32>,
    skew: Option<[f32; 2]>,
    content_size: Option<[f32; 2]>,
    z: Option<i32>,
    global_z: Option<f32>,
    visible: Option<bool>,
    color: Option<Value<'a>>,
    opacity: Option<u8>,
    cascade_color: Option<bool>,
    cascade_opacity: Option<bool>,
    scissor: Option<[f32; 4]>,
    material: Option<u32>,
    bone: Option<Value<'a>>,
    slot: Option<Value<'a>>,
}

impl Reader<'_> {
    pub(super) fn add_node(&mut self, parent: NodeId, node: &Object<'_>) -> Result<NodeId> {
        let (paint, sprite, skeleton) =
            (keys_of::<PaintKeys<'_>>(), keys_of::<SpriteKeys<'_>>(), keys_of::<SkeletonKeys<'_>>());
        let common = [CONTENT_KEYS, keys_of::<NodeKeys<'_>>(), &["children"]];
        node.only_keys(&[common, [paint, sprite, skeleton]].concat())?;

        let (what, own_keys, id): (_, &[_], _) = match node.one_of(CONTENT_KEYS)? {
            Some(("skeleton", file)) => {
                let character = self.skeleton(node.read()?, file)?;
                ("a skeleton", &[skeleton], node.value().check(self.scene.add_to(parent, character))?.id())
            }
            Some(("batch", file)) => ("a batch node", &[paint], self.add_batch(parent, node, file)?),
            None if node.get("animation").is_none() => {
                ("a group", &[], node.value().check(self.scene.add_to(parent, Content::Group))?.id())
            }
            picture => ("a sprite", &[paint, sprite], self.add_sprite(parent, node, picture)?),
        };
        for (key, value) in node.members() {
            if !common.iter().chain(own_keys).any(|keys| keys.contains(&key)) {
                self.warn(value, &format!("{key:?} has no effect on {what}"));
            }
        }
        // A parent that is pending has no bones to follow.
        if self.pending.is_none() {
            node.read::<NodeKeys<'_>>()?.apply(&mut self.scene.node_mut(id)?)?;
        }
        Ok(id)
    }

    fn add_batch(&mut self, parent: NodeId, node: &Object<'_>, file: Value<'_>) -> Result<NodeId> {
        let PaintKeys { blend, filter } = node.read()?;
        let texture = self.named_by(file, self.assets.texture(&self.path_of(file)?))?;
        if let Some(filter) = filter {
            texture.set_filter(filter.into());
        }
        let mut batch = node.value().check(self.scene.add_to(parent, Content::Batch(texture)))?;
        if let Some(blend) = blend {
            batch.blend(read_blend(blend)?)?;
        }
        Ok(batch.id())
    }
}

impl NodeKeys<'_> {
    fn apply(self, node: &mut NodeMut<'_>) -> Result<()> {
        self.name.map(|name| node.name(&name));
        self.position.map(|[x, y]| node.position(x, y));
        self.anchor.map(|[x, y]| node.anchor(x, y));
        self.scale.map(Value::scale).transpose()?.map(|Vec2 { x, y }| node.scale(x, y));
        self.rotation.map(|degrees| node.rotation(degrees));
        self.skew.map(|[x, y]| node.skew(x, y));
        self.content_size.map(|[width, height]| node.content_size(width, height));
        self.z.map(|z| node.z(z));
        self.global_z.map(|z| node.global_z(z));
        self.visible.map(|is_visible| node.visible(is_visible));
        self.color.map(Value::color).transpose()?.map(|color| node.color(color));
        self.opacity.map(|opacity| node.opacity(opacity));
        self.cascade_color.map(|cascades| node.cascade_color(cascades));
        self.cascade_opacity.map(|cascades| node.cascade_opacity(cascades));
        self.scissor.map(|[x, y, width, height]| node.scissor(Rect::new(x, y, width, height)));
        self.material.map(|material| node.material(material));
        if let Some(bone) = self.bone {
            bone.check(node.follow_bone(&*bone.text()?))?;
        }
        if let Some(slot) = self.slot {
            slot.check(node.draw_at_slot(&*slot.text()?))?;
        }
        Ok(())
    }
}
