//! The ways to take a corner off a ring without uncovering anything.

use glam::{DVec2, IVec2};

use crate::lattice::{folds, turn};

/// A change to four corners in a row, `a b c d`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Growth {
    /// `b` is a dent, and `a` is joined straight to `c`.
    Span,
    /// The edges `a b` and `c d` are drawn out until they meet at this point, which replaces `b` and `c`.
    Meet(IVec2),
    /// The ring is a triangular hole, and goes.
    Fill,
}

impl Growth {
    /// Twice the area that it adds.
    #[inline]
    pub(crate) fn double_area(self, corners: [IVec2; 4]) -> i64 {
        self.triangles(corners).iter().map(|&[a, b, c]| turn(a, b, c)).sum()
    }

    /// What it adds. Some of these have no area.
    #[inline]
    pub(crate) fn triangles(self, [a, b, c, d]: [IVec2; 4]) -> [[IVec2; 3]; 3] {
        match self {
            Self::Span | Self::Fill => [[a, c, b], [a; 3], [a; 3]],
            Self::Meet(point) => [[a, point, b], [b, point, c], [c, point, d]],
        }
    }

    /// The length of the edges that it makes.
    pub(crate) fn new_length(self, [a, _, c, d]: [IVec2; 4]) -> f64 {
        match self {
            Self::Span | Self::Fill => distance(a, c),
            Self::Meet(point) => distance(a, point) + distance(point, d),
        }
    }

    /// About how far the ring moves.
    pub(crate) fn reach(self, [a, b, c, d]: [IVec2; 4]) -> f64 {
        match self {
            Self::Span | Self::Fill => thickness(a, c, b),
            Self::Meet(point) => {
                let to_ring = [[a, b], [b, c], [c, d]].map(|edge| distance_to_edge(point, edge));
                thickness(b, point, c).max(to_ring[0].min(to_ring[1]).min(to_ring[2]))
            }
        }
    }

    /// The lattice point within `min` and `max` that adds least as the meeting of `a b` and `c d`.
    ///
    /// A point on the outer side of all three edges can only add area, wherever it is.
    pub(crate) fn meeting(corners: [IVec2; 4], [min, max]: [IVec2; 2]) -> Option<Self> {
        let [a, b, c, d] = corners;
        let (inward, outward, across) = ((b - a).as_dvec2(), (d - c).as_dvec2(), (d - a).as_dvec2());
        let bend = inward.perp_dot(outward);
        let (from_a, from_d) = (across.perp_dot(outward) / bend, inward.perp_dot(across) / bend);
        if bend == 0.0 || from_a <= 0.0 || from_d <= 0.0 || from_a.max(from_d) <= 1.0 {
            return None;
        }
        let exact = a.as_dvec2() + inward * from_a;
        if exact.cmplt(min.as_dvec2() - 1.0).any() || exact.cmpgt(max.as_dvec2() + 1.0).any() {
            return None;
        }
        let added = |point: IVec2| {
            let turns = [turn(a, b, point), turn(b, c, point), turn(c, d, point)];
            let is_sound = turns.iter().all(|&turn| turn <= 0) && point == point.clamp(min, max);
            (is_sound && point != a && point != d && !folds(point, a, d)).then(|| -turns.iter().sum::<i64>())
        };
        // The sharper the corner, the further off its first lattice point.
        [0..2, -1..3].into_iter().find_map(|offsets| {
            let near = offsets.clone().flat_map(|y| offsets.clone().map(move |x| IVec2::new(x, y)));
            let points = near.map(|offset| exact.as_ivec2() + offset);
            let best = points.filter_map(|point| Some((added(point)?, point))).min_by_key(|found| found.0);
            best.map(|(_, point)| Self::Meet(point))
        })
    }
}

#[inline]
pub(crate) fn distance(a: IVec2, b: IVec2) -> f64 {
    (b - a).as_dvec2().length()
}

/// A triangle's least height.
fn thickness(a: IVec2, b: IVec2, c: IVec2) -> f64 {
    let [ab, bc, ca] = [b - a, c - b, a - c].map(|side| side.as_dvec2().length_squared());
    turn(a, b, c) as f64 / ab.max(bc).max(ca).sqrt()
}

fn distance_to_edge(point: IVec2, [from, to]: [IVec2; 2]) -> f64 {
    let (edge, offset): (DVec2, DVec2) = ((to - from).as_dvec2(), (point - from).as_dvec2());
    offset.distance(edge * (offset.dot(edge) / edge.length_squared()).clamp(0.0, 1.0))
}
