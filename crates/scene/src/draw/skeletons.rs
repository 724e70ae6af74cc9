//! Skeletons are given their places in the list one by one, and then skinned into those on all cores.

use std::ops::Range;
use std::sync::atomic::AtomicU64;

use marionet_core::{DrawList, DrawState, ListEdit, ListMark, Placement, Result, Vertex};
use marionet_skeleton::{Geometry, Skeleton, VertexLayout, Written, geometry_within};

use crate::tree::{Index, NONE, Tree};

#[derive(Clone, Debug, Default)]
pub(super) struct Skeletons {
    /// Places in [`Tree::skeletons`] that are about to be drawn.
    due: Vec<usize>,
    /// In the list's order.
    jobs: Vec<Job>,
    /// By place in [`Tree::skeletons`]: the node, and what its part of the list holds.
    written: Vec<(Index, Written)>,
}

#[derive(Clone, Debug)]
struct Job {
    place: usize,
    part: Range<ListMark>,
    layout: VertexLayout,
    written: Written,
}

/// Waking a thread costs about as much as skinning this many.
#[cfg(feature = "threads")]
const FEWEST_FOR_A_THREAD: usize = 16;

impl Skeletons {
    /// Brings the geometry of the skeletons among `nodes` up to date, which is where clips are cut.
    pub(super) fn prepare(&mut self, tree: &Tree, nodes: impl Iterator<Item = Index>) -> Result<()> {
        self.written.resize(tree.skeletons.len(), (NONE, Written::default()));
        self.due.clear();
        if !tree.skeletons.is_empty() {
            self.due.extend(nodes.filter_map(|node| tree.skeleton_place(node)));
        }
        prepare_all(tree, &self.due, &AtomicU64::new(0))
    }

    /// Makes room for a skeleton at the end of the list.
    pub(super) fn add(&mut self, tree: &Tree, place: usize, placement: &Placement, list: &mut DrawList) {
        let Some(geometry) = visible(&tree.skeletons[place].1, placement) else { return };
        let start = list.grow(geometry.vertex_count(), runs(&geometry, placement));
        self.jobs.push(Job {
            place,
            part: start..list.mark(),
            layout: placement.into(),
            written: Written::default(),
        });
    }

    /// Leaves a skeleton in its `part` of the list, if it still fits there.
    pub(super) fn keep(
        &mut self,
        tree: &Tree,
        place: usize,
        placement: &Placement,
        list: &DrawList,
        part: Range<ListMark>,
    ) -> bool {
        let (node, skeleton) = &tree.skeletons[place];
        let Some(geometry) = visible(skeleton, placement) else { return part.start == part.end };
        let fits = list.fits(part.clone(), geometry.vertex_count(), runs(&geometry, placement));
        if fits {
            let (owner, written) = self.written[place];
            let written = if owner == *node { written } else { Written::default() };
            self.jobs.push(Job { place, part, layout: placement.into(), written });
        }
        fits
    }

    /// Writes all that were added or kept.
    pub(super) fn write(&mut self, tree: &Tree, list: &mut DrawList) {
        let (vertices, indices) = list.buffers_mut();
        write_all(tree, &mut self.jobs, ListMark::default(), vertices, indices);
        for job in self.jobs.drain(..) {
            self.written[job.place] = (tree.skeletons[job.place].0, job.written);
        }
    }
}

fn visible<'a>(skeleton: &'a Skeleton, placement: &Placement) -> Option<Geometry<'a>> {
    skeleton.geometry().ok().filter(|_| placement.color.a > 0)
}

fn runs<'a>(
    geometry: &'a Geometry<'_>,
    placement: &'a Placement,
) -> impl Iterator<Item = (DrawState<'a>, usize)> {
    let runs = geometry.runs().iter();
    runs.map(|run| (DrawState::new(Some(run.texture()), run.blend()).placed(placement), run.indices().len()))
}

fn prepare_all(tree: &Tree, places: &[usize], spent: &AtomicU64) -> Result<()> {
    #[cfg(feature = "threads")]
    if places.len() >= 2 * FEWEST_FOR_A_THREAD {
        let (first, second) = places.split_at(places.len() / 2);
        let (first, second) =
            rayon::join(|| prepare_all(tree, first, spent), || prepare_all(tree, second, spent));
        return first.and(second);
    }
    places.iter().try_for_each(|&place| geometry_within(&tree.skeletons[place].1, spent).map(drop))
}

/// `vertices` and `indices` are the list's, from `origin` on.
fn write_all(tree: &Tree, jobs: &mut [Job], origin: ListMark, vertices: &mut [Vertex], indices: &mut [u32]) {
    let from_origin =
        |mark: ListMark| ((mark.vertex - origin.vertex) as usize, (mark.index - origin.index) as usize);
    #[cfg(feature = "threads")]
    if jobs.len() >= 2 * FEWEST_FOR_A_THREAD {
        let (first, second) = jobs.split_at_mut(jobs.len() / 2);
        let middle = second[0].part.start;
        let (vertex, index) = from_origin(middle);
        let (vertices, indices) = (vertices.split_at_mut(vertex), indices.split_at_mut(index));
        rayon::join(
            || write_all(tree, first, origin, vertices.0, indices.0),
            || write_all(tree, second, middle, vertices.1, indices.1),
        );
        return;
    }
    for Job { place, part, layout, written } in jobs {
        let (vertex, index) = from_origin(part.start);
        let mut write = || -> Result<()> {
            let geometry = tree.skeletons[*place].1.geometry()?;
            let vertices = &mut vertices[vertex..from_origin(part.end).0];
            if geometry.write_vertices(bytemuck::cast_slice_mut(vertices), layout, written)? {
                geometry
                    .write_indices_u32(&mut indices[index..from_origin(part.end).1], part.start.vertex)?;
            }
            Ok(())
        };
        write().expect("its room was measured from the same pose");
    }
}
