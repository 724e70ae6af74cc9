//! A drawn scene as JSON: the triangles of each sprite and slot.

use std::collections::BTreeMap;
use std::ops::Range;

use marionet_core::{DrawList, ListEdit, ListMark, Run, Vertex, texture_file_name};
use marionet_skeleton::SlotId;
use serde::Serialize;

use super::Drawing;
use super::emit::Emitter;
use crate::tree::{Index, ROOT, Tree};

#[derive(Serialize)]
struct Dump<'a> {
    draw_calls: usize,
    nodes: BTreeMap<&'a str, NamedNode>,
    draws: Vec<Draw<'a>>,
}

#[derive(Serialize)]
struct NamedNode {
    content_size: [f32; 2],
}

#[derive(Serialize)]
struct Draw<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    slot: Option<&'a str>,
    texture: Option<String>,
    blend: [&'static str; 2],
    vertices: Vec<FlatVertex>,
    indices: Vec<u32>,
}

/// Position, texture coordinates and colour.
type FlatVertex = (f32, f32, f32, f32, u8, u8, u8, u8);

impl Drawing {
    /// The scene has just been drawn.
    pub(crate) fn dump(&self, tree: &Tree) -> String {
        let emitter = Emitter { tree, order: &self.order, placed: &self.placed, looks: &self.looks };
        let (mut list, mut start, mut draws) = (DrawList::default(), ListMark::default(), Vec::new());
        for &item in &self.order.items {
            emitter.emit(
                item,
                &mut list,
                Some(&mut |node, slot, list| {
                    let added =
                        std::mem::replace(&mut start, list.mark()).index as usize..list.indices().len();
                    let runs =
                        &list.runs()[list.runs().partition_point(|run| run.indices().end <= added.start)..];
                    for run in runs {
                        let indices = run.indices().start.max(added.start)..run.indices().end;
                        draws.push(draw(tree, node, slot, list, run, indices));
                    }
                }),
            );
        }

        let mut nodes = BTreeMap::new();
        for node in tree.subtree(ROOT) {
            if let Some(name) = tree.node(node).name.as_deref() {
                nodes
                    .entry(name)
                    .or_insert_with(|| NamedNode { content_size: tree.content_size(node).into() });
            }
        }
        serde_json::to_string(&Dump { draw_calls: list.runs().len(), nodes, draws })
            .expect("every key is a string")
    }
}

fn draw<'a>(
    tree: &'a Tree,
    node: Index,
    slot: Option<SlotId>,
    list: &DrawList,
    run: &Run,
    indices: Range<usize>,
) -> Draw<'a> {
    let slot = tree.skeleton(node).zip(slot).and_then(|(skeleton, slot)| skeleton.rig().slot(slot).ok());
    let (state, indices) = (run.state(), &list.indices()[indices]);
    let [first, last] = [indices.iter().min(), indices.iter().max()].map(|index| index.copied().unwrap_or(0));
    let numbers = |&Vertex { position: [x, y], uv: [u, v], color, .. }| {
        (x, y, u, v, color.r, color.g, color.b, color.a)
    };
    Draw {
        name: tree.node(node).name.as_deref(),
        slot: slot.map(|slot| slot.name()),
        texture: state.texture.map(|texture| texture_file_name(texture).into()),
        blend: [state.blend.src.name(), state.blend.dst.name()],
        vertices: list.vertices()[first as usize..=last as usize].iter().map(numbers).collect(),
        indices: indices.iter().map(|index| index - first).collect(),
    }
}
