//! Gives the points of a cut mesh bone weights of their own.
//!
//! Skinning is linear, so a point between two vertices is pulled by a blend of what pulls them. A cut mesh
//! that no deform key bends is then skinned as fast as any other.

use glam::{Affine2, Vec2};

use super::cut::Between;
use crate::rig::{Influence, Vertices};
use crate::skin::Skinning;

/// Beyond this, interpolating the skinned points is the faster way.
const MOST_INFLUENCES: usize = 32;

/// The `used` ones among `vertices`, which are followed by the `made` ones.
pub(super) fn reweighed(vertices: &Vertices, made: &[Between], used: &[u32]) -> Option<Vertices> {
    let Some(mut points) = vertices.influences() else { return Some(rigid(vertices, made, used)) };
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
    let (mut counts, mut influences) = (Vec::new(), Vec::new());
    for &point in used {
        counts.push(points[point as usize].len() as u32);
        influences.extend_from_slice(&points[point as usize]);
    }
    Vertices::weighted(&counts, &influences).ok()
}

fn rigid(vertices: &Vertices, made: &[Between], used: &[u32]) -> Vertices {
    let mut points: Vec<Vec2> = Vec::new();
    Skinning { deform: &[], slot_world: &Affine2::IDENTITY, worlds: &[] }.place(vertices, &mut points);
    made.iter().for_each(|between| points.push(between.among(&points)));
    let coordinates: Vec<_> = used.iter().map(|&point| points[point as usize].to_array()).collect();
    Vertices::rigid(coordinates.as_flattened())
}
