//! Which sprite or slot each triangle of a drawn scene belongs to.

use std::collections::HashMap;
use std::ops::Range;

use marionet_core::DrawList;
use marionet_skeleton::{SlotId, picture_ranges};

use super::Drawing;
use super::emit::Emitter;
use crate::NodeId;
use crate::tree::Tree;

/// The triangles of one sprite, or of one picture of a skeleton.
#[derive(Clone, Debug)]
pub struct Part {
    /// The sprite or the skeleton.
    pub node: NodeId,
    /// The slot that the picture belongs to, wherever it is drawn.
    pub slot: Option<SlotId>,
    /// Its part of the list's indices.
    pub indices: Range<usize>,
}

impl Drawing {
    /// Back to front. The scene has just been drawn.
    pub(crate) fn parts(&self, tree: &Tree) -> Vec<Part> {
        let emitter = Emitter { tree, order: &self.order, placed: &self.placed, looks: &self.looks };
        let (mut list, mut parts, mut pictures_left) =
            (DrawList::default(), Vec::<Part>::new(), HashMap::new());
        let mut note = |index, _: Option<SlotId>, list: &DrawList| {
            let (node, end) = (tree.id(index), list.indices().len());
            let mut start = parts.last().map_or(0, |part| part.indices.end);
            let pictures = pictures_left
                .entry(index)
                .or_insert_with(|| tree.skeleton(index).map(picture_ranges).unwrap_or_default().into_iter());
            while start < end {
                let (slot, length) = pictures
                    .next()
                    .map_or((None, end - start), |(slot, indices)| (Some(slot), indices.len()));
                parts.push(Part { node, slot, indices: start..start + length });
                start += length;
            }
        };
        self.order.items.iter().for_each(|&item| emitter.emit(item, &mut list, Some(&mut note)));
        parts
    }
}
