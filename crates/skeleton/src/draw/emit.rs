//! Adding a character to a draw list.

use marionet_core::{DrawList, DrawState, ListEdit, Placement};

use super::write::Writer;
use super::{GeometryRun, VertexLayout};
use crate::{Skeleton, SlotId};

impl Skeleton {
    /// Adds the skeleton's triangles to `list`, as last posed.
    ///
    /// Where [`geometry`](Self::geometry) would fail, it adds nothing and [`DrawList::check`] gives the error.
    pub fn emit(&self, list: &mut DrawList, placement: &Placement) {
        match self.geometry() {
            Ok(geometry) if placement.color.a > 0 => {
                let runs = geometry.runs().iter().map(|run| (run, run.indices().len()));
                append(list, placement, &geometry.writer(), geometry.vertex_count(), runs);
            }
            Ok(_) => {}
            Err(error) => list.refuse(error),
        }
    }

    /// The same, calling `after_slot` after each slot in draw order, also the empty ones. What it
    /// adds to the list is drawn at that place, such as a prop behind a hand, and is not clipped.
    pub fn emit_with(
        &self,
        list: &mut DrawList,
        placement: &Placement,
        mut after_slot: impl FnMut(SlotId, &mut DrawList),
    ) {
        self.emit_slots(list, placement, &mut after_slot);
    }

    fn emit_slots(&self, list: &mut DrawList, placement: &Placement, after_slot: &mut AfterSlot<'_>) {
        let geometry = match self.geometry() {
            Ok(geometry) => geometry,
            Err(error) => return list.refuse(error),
        };
        let (mut rest, mut runs) = (geometry.writer(), geometry.runs());
        for slot in geometry.slots() {
            let (vertices, indices) = (slot.vertices().len(), slot.indices());
            if vertices > 0 && placement.color.a > 0 {
                runs = &runs[runs.partition_point(|run| run.indices().end <= indices.start)..];
                let shares = runs.iter().take_while(|run| run.indices().start < indices.end).map(|run| {
                    (run, run.indices().end.min(indices.end) - run.indices().start.max(indices.start))
                });
                append(list, placement, &rest.take(vertices), vertices, shares);
            }
            after_slot(slot.slot(), list);
        }
    }
}

type AfterSlot<'a> = dyn FnMut(SlotId, &mut DrawList) + 'a;

/// Each of `runs` comes with the number of its indices that `writer` has.
#[inline]
fn append<'a>(
    list: &mut DrawList,
    placement: &Placement,
    writer: &Writer<'_>,
    vertices: usize,
    runs: impl Iterator<Item = (&'a GeometryRun, usize)>,
) {
    let state = |run: &'a GeometryRun| DrawState::new(Some(run.texture()), run.blend()).placed(placement);
    let start = list.grow(vertices, runs.map(|(run, indices)| (state(run), indices)));
    let (vertices, indices) = list.buffers_mut();
    let (memory, layout) =
        (bytemuck::cast_slice_mut(&mut vertices[start.vertex as usize..]), VertexLayout::from(placement));
    writer.write_positions(memory, &layout);
    writer.write_attributes(memory, &layout);
    writer.write_indices(&mut indices[start.index as usize..], start.vertex);
}
