//! What every node of a scene file has.

use glam::Vec2;
use marionet_core::json::Value;
use marionet_core::{Error, Result};

use super::{Reader, keys, values};
use crate::{Content, NodeId, NodeMut};

impl Reader<'_> {
    pub(super) fn add_node(&mut self, parent: NodeId, node: Value<'_>) -> Result<NodeId> {
        let shows = content_key(node)?;
        let (what, own_keys) = match shows.map(Value::key) {
            Some("skeleton") => ("a skeleton", keys::SKELETON),
            Some("batch") => ("a batch node", keys::BATCH),
            Some(_) => ("a sprite", keys::SPRITE),
            None if node.get("animation").is_some() => ("a sprite", keys::SPRITE),
            None => ("a group", [].as_slice()),
        };
        node.only_keys(&[keys::NODE, keys::SPRITE, keys::BATCH, keys::SKELETON].concat())?;
        for member in node
            .children()
            .filter(|member| !keys::NODE.contains(&member.key()) && !own_keys.contains(&member.key()))
        {
            self.warn(member, &format!("{:?} has no effect on {what}", member.key()));
        }

        let id = match shows {
            Some(file) if file.key() == "skeleton" => {
                let skeleton = self.skeleton(node, file)?;
                node.check(self.scene.add_to(parent, skeleton))?.id()
            }
            Some(file) if file.key() == "batch" => self.add_batch(parent, node, file)?,
            _ if own_keys.is_empty() => node.check(self.scene.add_to(parent, Content::Group))?.id(),
            picture => self.add_sprite(parent, node, picture)?,
        };
        let mut added = self.scene.node_mut(id)?;
        node.children()
            .filter(|member| !member.is_null())
            .try_for_each(|member| apply(&mut added, member))?;
        Ok(id)
    }

    fn add_batch(&mut self, parent: NodeId, node: Value<'_>, file: Value<'_>) -> Result<NodeId> {
        let texture = self.named_by(file, self.assets.texture(&self.path_of(file)?))?;
        if let Some(filter) = node.get("filter") {
            texture.set_filter(values::filter(filter)?);
        }
        let mut batch = node.check(self.scene.add_to(parent, Content::Batch(texture)))?;
        if let Some(blend) = node.get("blend") {
            batch.blend(values::blend(blend)?)?;
        }
        Ok(batch.id())
    }
}

fn content_key(node: Value<'_>) -> Result<Option<Value<'_>>> {
    let mut given = keys::CONTENT.iter().filter_map(|key| node.get(key));
    match (given.next(), given.next()) {
        (Some(first), Some(second)) => {
            let cause = format!("a node cannot have both {:?} and {:?}", first.key(), second.key());
            Err(second.blame(Error::malformed(cause)))
        }
        (only, _) => Ok(only),
    }
}

/// Applies one of the keys that every node has, and passes over the others.
fn apply(node: &mut NodeMut<'_>, member: Value<'_>) -> Result<()> {
    let pair = || values::pair(member);
    match member.key() {
        "name" => node.name(member.text()?),
        "position" => pair().map(|Vec2 { x, y }| node.position(x, y))?,
        "anchor" => pair().map(|Vec2 { x, y }| node.anchor(x, y))?,
        "scale" if member.is_array() => pair().map(|Vec2 { x, y }| node.scale(x, y))?,
        "scale" => member.number().map(|both| node.scale(both, both))?,
        "rotation" => node.rotation(member.number()?),
        "skew" => pair().map(|Vec2 { x, y }| node.skew(x, y))?,
        "content_size" => pair().map(|Vec2 { x, y }| node.content_size(x, y))?,
        "z" => node.z(member.integer()?),
        "global_z" => node.global_z(member.number()?),
        "visible" => node.visible(member.flag()?),
        "color" => node.color(values::color(member)?),
        "opacity" => node.opacity(values::byte(member)?),
        "cascade_color" => node.cascade_color(member.flag()?),
        "cascade_opacity" => node.cascade_opacity(member.flag()?),
        "scissor" => node.scissor(values::rect(member)?),
        "material" => node.material(member.count()?),
        "bone" => member.check(node.follow_bone(member.text()?))?,
        "slot" => member.check(node.draw_at_slot(member.text()?))?,
        _ => node,
    };
    Ok(())
}
