//! Adding, moving and removing nodes.

use glam::Vec2;
use marionet_core::{Error, Frame, Result, Texture};

use super::{Content, EVERYTHING, Index, Kind, Links, NONE, Node, Pose, ROOT, Tree, present};

impl Tree {
    /// The caller has made sure that `parent` can take the content.
    pub(crate) fn add(&mut self, parent: Index, content: Content) -> Index {
        let index = self.free.pop().unwrap_or_else(|| {
            self.poses.push(Pose::IDENTITY);
            self.changes.push(0);
            self.links.push(Links::LOOSE);
            self.nodes.push(Node::default());
            self.nodes.len() as Index - 1
        });
        let kind = match content {
            Content::Group => Kind::Group,
            Content::Sprite(sprite) => Kind::Sprite(sprite),
            Content::Batch(texture) => Kind::Batch { texture, blend: None },
            Content::Skeleton(skeleton) => {
                self.skeletons.push((index, *skeleton));
                Kind::Skeleton(self.skeletons.len() - 1)
            }
        };
        let anchor = match &kind {
            Kind::Sprite(sprite) => {
                sprite.frame().and_then(|frame| frame.region().anchor).unwrap_or(Vec2::splat(0.5))
            }
            _ => Vec2::ZERO,
        };
        let draws = matches!(kind, Kind::Sprite(_) | Kind::Skeleton(_));
        let pose = &mut self.poses[index as usize];
        *pose = Pose { generation: pose.generation.wrapping_add(1), ..Pose::IDENTITY };
        self.links[index as usize] = Links { draws, batch: self.batch_for_children(parent), ..Links::LOOSE };
        self.nodes[index as usize] = Node { kind, anchor, ..Node::default() };
        self.link(index, parent);
        self.resized(index);
        index
    }

    /// Removes the node and all below it, and tells `forget` of each.
    pub(crate) fn remove(&mut self, top: Index, mut forget: impl FnMut(Index)) {
        self.unlink(top);
        let mut done = self.free.len();
        self.free.push(top);
        while let Some(&index) = self.free.get(done) {
            done += 1;
            let mut free = std::mem::take(&mut self.free);
            free.extend(self.children(index));
            self.free = free;
            forget(index);
            let pose = &mut self.poses[index as usize];
            pose.generation = pose.generation.wrapping_add(1);
            if let Kind::Skeleton(place) = std::mem::take(&mut self.nodes[index as usize]).kind {
                self.skeletons.swap_remove(place);
                if let Some((moved, _)) = self.skeletons.get(place) {
                    self.nodes[*moved as usize].kind = Kind::Skeleton(place);
                }
            }
        }
    }

    pub(crate) fn reparent(&mut self, index: Index, parent: Index) -> Result<()> {
        if self.lineage(parent).any(|ancestor| ancestor == index) {
            return Err(Error::invalid_argument(
                "a node cannot become a child of itself or of its own descendant",
            ));
        }
        let batch = self.batch_for_children(parent);
        if batch != self.links(index).batch {
            let moving: Vec<Index> = self.subtree(index).collect();
            for &node in &moving {
                self.check_batch(batch, self.sprite(node).and_then(|sprite| sprite.texture()))?;
            }
            moving.iter().for_each(|&node| self.links[node as usize].batch = batch);
        }
        self.unlink(index);
        self.link(index, parent);
        // Bones and slots were those of the old parent.
        self.nodes[index as usize].bone = None;
        self.links[index as usize].slot = None;
        self.mark(index, EVERYTHING).follows_bone = false;
        Ok(())
    }

    /// The batch node that a child of `parent` is inside.
    pub(crate) fn batch_for_children(&self, parent: Index) -> Index {
        if matches!(self.node(parent).kind, Kind::Batch { .. }) { parent } else { self.links(parent).batch }
    }

    /// Whether something with this texture may be inside `batch`.
    pub(crate) fn check_batch(&self, batch: Index, texture: Option<&Texture>) -> Result<()> {
        match present(batch).map(|batch| &self.node(batch).kind) {
            Some(Kind::Batch { texture: shared, .. }) if Some(shared) != texture => {
                let found = texture.map_or(String::new(), |texture| format!(", not of {}", texture.name()));
                Err(Error::invalid_argument(format!(
                    "this batch node holds only sprites of {}{found}",
                    shared.name()
                )))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn set_frame(&mut self, index: Index, frame: Frame, keep_blend: bool) -> Result<()> {
        self.check_batch(self.links(index).batch, Some(frame.texture()))?;
        let node = &mut self.nodes[index as usize];
        let Kind::Sprite(sprite) = &mut node.kind else { return Err(not_a("sprite")) };
        node.anchor = frame.region().anchor.unwrap_or(node.anchor);
        node.content_size = None;
        let blend = sprite.blend();
        sprite.set_frame(frame);
        if keep_blend && sprite.blend() != blend {
            sprite.set_blend(blend);
        }
        self.resized(index);
        Ok(())
    }

    pub(crate) fn set_content_scale(&mut self, content_scale: f32) {
        self.content_scale = content_scale;
        let all: Vec<Index> = self.subtree(ROOT).collect();
        all.into_iter().for_each(|index| self.resized(index));
    }

    /// Follows a change of anchor or size.
    pub(crate) fn resized(&mut self, index: Index) {
        let pivot = self.node(index).anchor * self.content_size(index);
        self.mark(index, EVERYTHING).pivot = pivot;
    }

    fn link(&mut self, index: Index, parent: Index) {
        let previous = std::mem::replace(&mut self.links[parent as usize].last_child, index);
        match present(previous) {
            Some(previous) => self.links[previous as usize].next = index,
            None => self.links[parent as usize].first_child = index,
        }
        let links = &mut self.links[index as usize];
        (links.parent, links.previous, links.next) = (parent, previous, NONE);
        self.reordered = true;
    }

    fn unlink(&mut self, index: Index) {
        let Links { parent, previous, next, .. } = *self.links(index);
        match present(previous) {
            Some(previous) => self.links[previous as usize].next = next,
            None => self.links[parent as usize].first_child = next,
        }
        match present(next) {
            Some(next) => self.links[next as usize].previous = previous,
            None => self.links[parent as usize].last_child = previous,
        }
        self.reordered = true;
    }
}

pub(crate) fn not_a(what: &str) -> Error {
    Error::invalid_argument(format!("the node is not a {what}"))
}
