//! A drawn scene as JSON: the triangles of each sprite and slot.

use std::collections::BTreeMap;
use std::ops::Range;

use marionet_core::json::quote;
use marionet_core::{DrawList, ListMark, Run, Vertex};
use marionet_skeleton::SlotId;

use super::Drawing;
use super::emit::Emitter;
use crate::tree::{Index, ROOT, Tree};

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
                        draws.push(format!(
                            "    {{{}{}}}",
                            label(tree, node, slot),
                            triangles(list, run, indices)
                        ));
                    }
                }),
            );
        }

        let mut sizes = BTreeMap::new();
        for node in tree.subtree(ROOT) {
            if let Some(name) = &tree.node(node).name {
                sizes.entry(name).or_insert_with(|| numbers(&tree.content_size(node).to_array()));
            }
        }
        let nodes: Vec<String> = sizes
            .iter()
            .map(|(name, size)| format!("    {}: {{\"content_size\": [{size}]}}", quote(name)))
            .collect();
        format!(
            "{{\n  \"draw_calls\": {},\n  \"nodes\": {{\n{}\n  }},\n  \"draws\": [\n{}\n  ]\n}}",
            list.runs().len(),
            nodes.join(",\n"),
            draws.join(",\n")
        )
    }
}

fn label(tree: &Tree, node: Index, slot: Option<SlotId>) -> String {
    let slot = tree.skeleton(node).zip(slot).and_then(|(skeleton, slot)| skeleton.rig().slot(slot).ok());
    let labels = [("name", tree.node(node).name.as_deref()), ("slot", slot.map(|slot| slot.name()))];
    labels.iter().filter_map(|(key, value)| Some(format!("\"{key}\": {}, ", quote((*value)?)))).collect()
}

fn triangles(list: &DrawList, run: &Run, indices: Range<usize>) -> String {
    let indices = &list.indices()[indices];
    let [first, last] = [indices.iter().min(), indices.iter().max()].map(|index| index.copied().unwrap_or(0));
    let vertices: Vec<String> = list.vertices()[first as usize..=last as usize].iter().map(vertex).collect();
    let indices: Vec<String> = indices.iter().map(|index| (index - first).to_string()).collect();
    let state = run.state();
    format!(
        "\"texture\": {}, \"blend\": [\"{}\", \"{}\"], \"vertices\": [{}], \"indices\": [{}]",
        state.texture.map_or("null".to_owned(), |texture| quote(marionet_core::texture_file_name(texture))),
        state.blend.src.name(),
        state.blend.dst.name(),
        vertices.join(", "),
        indices.join(",")
    )
}

fn vertex(vertex: &Vertex) -> String {
    let color = vertex.color.to_array().map(f32::from);
    format!("[{},{},{}]", numbers(&vertex.position), numbers(&vertex.uv), numbers(&color))
}

/// JSON has no NaN or infinity, so those are `null`.
fn numbers(values: &[f32]) -> String {
    let text = |value: &f32| if value.is_finite() { (value + 0.0).to_string() } else { "null".to_owned() };
    values.iter().map(text).collect::<Vec<_>>().join(",")
}
