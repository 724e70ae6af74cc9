//! Turning slivers into fuller triangles, which paint faster and do not fold when vertices are rounded.

use glam::IVec2;

use crate::lattice::turn;

const NONE: usize = usize::MAX;
/// Flipping can take quadratic time, and stopping early leaves a sound mesh.
const MOST_FLIPS_PER_EDGE: usize = 8;

/// Flips inner edges towards a Delaunay triangulation. Edge `n` runs from `indices[n]` to the next corner of
/// its triangle.
pub(crate) fn flip_slivers(places: &[IVec2], indices: &mut [u32]) {
    let after = |edge: usize| edge - edge % 3 + (edge + 1) % 3;
    let mut twins = vec![NONE; indices.len()];
    let ends = |edge: usize| [indices[edge], indices[after(edge)]];
    let mut by_ends: Vec<[u32; 3]> = (0..indices.len())
        .map(|edge| (ends(edge), edge as u32))
        .map(|([a, b], edge)| [a.min(b), a.max(b), edge])
        .collect();
    by_ends.sort_unstable();
    let mut doubtful = Vec::new();
    for pair in by_ends.windows(2).filter(|pair| pair[0][..2] == pair[1][..2]) {
        let (edge, twin) = (pair[0][2] as usize, pair[1][2] as usize);
        (twins[edge], twins[twin]) = (twin, edge);
        doubtful.push(edge);
    }

    let mut flips_left = MOST_FLIPS_PER_EDGE * indices.len();
    while let Some(edge) = doubtful.pop().filter(|_| flips_left > 0) {
        let twin = twins[edge];
        if twin == NONE {
            continue;
        }
        let (far, twin_far) = (after(after(edge)), after(after(twin)));
        let [a, b, c, d] = [edge, twin, far, twin_far].map(|edge| places[indices[edge] as usize]);
        if turn(d, b, c) <= 0 || turn(c, a, d) <= 0 || !circle_holds([a, b, c], d) {
            continue;
        }
        (indices[edge], indices[twin]) = (indices[twin_far], indices[far]);
        for (one, other) in [(edge, twins[twin_far]), (twin, twins[far]), (far, twin_far)] {
            twins[one] = other;
            if other != NONE {
                twins[other] = one;
            }
        }
        doubtful.extend([edge, twin, after(edge), after(twin)]);
        flips_left -= 1;
    }
}

/// Whether the point is strictly inside the circle through a triangle of positive area.
fn circle_holds([a, b, c]: [IVec2; 3], point: IVec2) -> bool {
    let term = |corner: IVec2, one, other| {
        (corner - point).as_dvec2().length_squared() as i128 * i128::from(turn(point, one, other))
    };
    term(a, b, c) + term(b, c, a) + term(c, a, b) > 0
}
