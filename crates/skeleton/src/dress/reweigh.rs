//! Gives the points of a cut mesh bone weights of their own.
//!
//! Skinning is linear, so a point between two vertices is pulled by a blend of what pulls them. A cut mesh
//! that no deform key bends is then skinned as fast as any other.

use glam::{Affine2, Vec2};
use marionet_core::{Triangles, sort};

use super::cut::Between;
use crate::rig::{Influence, Mesh, Vertices};
use crate::skin::Skinning;

/// Beyond this, interpolating the skinned points is the faster way.
const MOST_INFLUENCES: usize = 32;

/// A mesh of the `used` ones among `vertices`, which are followed by the `made` ones. `uvs` and `triangles`
/// count within `used`.
pub(super) fn reweighed(
    vertices: &Vertices,
    made: &[Between],
    used: &[u32],
    uvs: &[Vec2],
    triangles: &Triangles,
) -> Option<Mesh> {
    let Some(mut points) = vertices.influences() else {
        return Some(Mesh::new(rigid(vertices, made, used), uvs.iter().copied(), triangles.clone()));
    };
    for &Between { from, to, along } in made {
        let share = |end: u32, share: f32| {
            points[end as usize].iter().map(move |&pull| Influence { weight: pull.weight * share, ..pull })
        };
        let pulls: Vec<_> = share(from, 1.0 - along).chain(share(to, along)).collect();
        if pulls.len() > MOST_INFLUENCES {
            return None;
        }
        points.push(pulls);
    }
    weighted(&used.iter().map(|&point| &points[point as usize][..]).collect::<Vec<_>>(), uvs, triangles)
}

/// Four vertices cost a term for each bone that moves any of them, so those of the same bones go together.
fn weighted(pulls: &[&[Influence]], uvs: &[Vec2], triangles: &Triangles) -> Option<Mesh> {
    let bones: Vec<_> = pulls.iter().copied().map(bones_of).collect();
    let mut order: Vec<usize> = (0..pulls.len()).collect();
    // The vertex breaks ties, so that every build gives the same order.
    sort::by_key(&mut order, |&vertex| (&bones[vertex], vertex));
    let (mut places, mut counts, mut influences) = (vec![0; order.len()], Vec::new(), Vec::new());
    for (place, &vertex) in (0..).zip(&order) {
        places[vertex] = place;
        counts.push(pulls[vertex].len() as u32);
        influences.extend_from_slice(pulls[vertex]);
    }
    let indices: Vec<u32> = triangles.iter().map(|&vertex| places[vertex as usize]).collect();
    Some(Mesh::new(
        Vertices::weighted(&counts, &influences).ok()?,
        order.iter().map(|&vertex| uvs[vertex]),
        Triangles::new(&indices, order.len())?,
    ))
}

/// In order, each once.
fn bones_of(pulls: &[Influence]) -> Vec<usize> {
    let mut bones: Vec<_> = pulls.iter().map(|pull| pull.bone.index()).collect();
    sort::all(&mut bones);
    bones.dedup();
    bones
}

fn rigid(vertices: &Vertices, made: &[Between], used: &[u32]) -> Vertices {
    let mut points: Vec<Vec2> = Vec::new();
    Skinning { deform: &[], slot_world: &Affine2::IDENTITY, worlds: &[] }.place(vertices, &mut points);
    made.iter().for_each(|between| points.push(between.among(&points)));
    let coordinates: Vec<_> = used.iter().map(|&point| points[point as usize].to_array()).collect();
    Vertices::rigid(coordinates.as_flattened())
}
