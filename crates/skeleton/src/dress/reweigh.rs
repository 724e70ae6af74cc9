//! Gives the points of a cut mesh bone weights of their own.
//!
//! Skinning is linear, so a point between two vertices is pulled by a blend of what pulls them. A cut mesh
//! that no deform key bends is then skinned as fast as any other.

use glam::{Affine2, Vec2};

use super::grow::Growth;
use crate::rig::{Between, Influence, Vertices};
use crate::skin::Skinning;

/// Beyond this, interpolating the skinned points is the faster way.
const MOST_INFLUENCES: usize = 32;

/// The `used` ones among `vertices`, which are followed by the grown and the `made` ones. It may put `used` in another
/// order, and then changes `indices`, which count within it, to match.
pub(super) fn reweighed(
    vertices: &Vertices,
    growth: &Growth,
    made: &[Between],
    used: &mut [u32],
    indices: &mut [u32],
) -> Option<Vertices> {
    let Some(mut points) = vertices.influences() else { return Some(rigid(vertices, growth, made, used)) };
    points.extend_from_slice(&growth.pulls);
    for &between in made {
        let pulls = blend(&points, between);
        let pulls = if pulls.len() > MOST_INFLUENCES { merged(pulls) } else { pulls };
        if pulls.len() > MOST_INFLUENCES {
            return None;
        }
        points.push(pulls);
    }
    // Four vertices cost a term for each bone that moves any of them, so those of the same bones go together.
    let mut order: Vec<(usize, u32)> = used.iter().copied().enumerate().collect();
    order.sort_by_cached_key(|&(_, point)| bones_of(&points[point as usize]));
    let (mut places, mut counts, mut influences) = (vec![0; used.len()], Vec::new(), Vec::new());
    for (place, (before, point)) in order.into_iter().enumerate() {
        (places[before], used[place]) = (place as u32, point);
        counts.push(points[point as usize].len() as u32);
        influences.extend_from_slice(&points[point as usize]);
    }
    indices.iter_mut().for_each(|index| *index = places[*index as usize]);
    Vertices::weighted(&counts, &influences).ok()
}

/// What pulls a point between two of `points`.
pub(super) fn blend(points: &[Vec<Influence>], Between { from, to, along }: Between) -> Vec<Influence> {
    let share = |end: u32, share: f32| {
        points[end as usize].iter().map(move |&pull| Influence { weight: pull.weight * share, ..pull })
    };
    share(from, 1.0 - along).chain(share(to, along)).collect()
}

/// The same pulls, with one for each bone.
pub(super) fn merged(mut pulls: Vec<Influence>) -> Vec<Influence> {
    pulls.sort_by_key(|pull| pull.bone);
    let sum = |alike: &[Influence]| {
        let weight: f32 = alike.iter().map(|pull| pull.weight).sum();
        let position = alike.iter().map(|pull| pull.position * pull.weight).sum::<Vec2>() / weight;
        weight.is_normal().then_some(Influence { bone: alike[0].bone, position, weight })
    };
    pulls.chunk_by(|a, b| a.bone == b.bone).filter_map(sum).collect()
}

/// In order, each once.
fn bones_of(pulls: &[Influence]) -> Vec<usize> {
    let mut bones: Vec<_> = pulls.iter().map(|pull| pull.bone.index()).collect();
    bones.sort_unstable();
    bones.dedup();
    bones
}

fn rigid(vertices: &Vertices, growth: &Growth, made: &[Between], used: &[u32]) -> Vertices {
    let mut points: Vec<Vec2> = Vec::new();
    let skinning = Skinning { deform: &[], slot_world: &Affine2::IDENTITY, worlds: &[] };
    skinning.place(vertices, &mut points);
    growth.points.iter().for_each(|point| points.push(skinning.outgrowth(point, &points)));
    made.iter().for_each(|between| points.push(between.among(&points)));
    let coordinates: Vec<_> = used.iter().map(|&point| points[point as usize].to_array()).collect();
    Vertices::rigid(coordinates.as_flattened())
}
