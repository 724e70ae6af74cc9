//! Cutting a polygon into convex pieces.

use std::ops::Range;

use glam::Vec2;
use marionet_core::Rect;

/// Convex pieces, each counter-clockwise, and the memory to make them in.
#[derive(Debug, Default)]
pub(super) struct Pieces {
    corners: Vec<Vec2>,
    pieces: Vec<(Range<usize>, Rect)>,
    /// For each vertex of the polygon, its neighbours among those not yet cut off.
    ring: Vec<[usize; 2]>,
}

/// Ears are tested against this many points in all, and then taken on trust. Only a polygon of
/// thousands of vertices, or one that crosses itself, comes near it.
const MOST_POINT_TESTS: usize = 1 << 22;

/// Positive if the way from `a` through `b` to `c` turns left.
#[inline]
fn turn(a: Vec2, b: Vec2, c: Vec2) -> f32 {
    (b - a).perp_dot(c - b)
}

/// Turning only left does not make a polygon convex if it has a slit, as a shut radial wipe does. One that
/// goes round once reverses just twice along each axis.
fn winds_once(polygon: &[Vec2]) -> bool {
    (0..2).all(|axis| {
        let steps =
            polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(from, to)| to[axis] - from[axis]);
        let rises = steps.filter(|&step| step != 0.0).map(|step| step > 0.0);
        rises.clone().zip(rises.skip(1)).filter(|(one, next)| one != next).count() <= 2
    })
}

impl Pieces {
    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (&[Vec2], Rect)> {
        self.pieces.iter().map(|(range, bounds)| (&self.corners[range.clone()], *bounds))
    }

    /// Becomes the convex hull of `points`, which get sorted.
    pub(super) fn wrap(&mut self, points: &mut [Vec2]) {
        self.clear(points.len());
        points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        self.add_half_hull(&mut points.iter());
        self.add_half_hull(&mut points.iter().rev());
        self.end_piece();
    }

    fn add_half_hull(&mut self, points: &mut dyn Iterator<Item = &Vec2>) {
        let first = self.corners.len();
        for &point in points {
            while matches!(self.corners[first..], [.., a, b] if turn(a, b, point) <= 0.0) {
                self.corners.pop();
            }
            self.corners.push(point);
        }
        self.corners.pop();
    }

    /// Becomes the pieces of `polygon`, which may wind either way. Ears are cut off one by one,
    /// and those of one fan are joined while they stay convex. Returns how many points were tested.
    pub(super) fn split(&mut self, polygon: &mut Vec<Vec2>) -> usize {
        self.clear(polygon.len());
        polygon.dedup();
        polygon.pop_if({
            let first = polygon.first().copied();
            move |last| Some(*last) == first
        });
        let count = polygon.len();
        if polygon.windows(2).map(|edge| turn(polygon[0], edge[0], edge[1])).sum::<f32>() < 0.0 {
            polygon.reverse();
        }
        self.ring.clear();
        self.ring.extend(
            (0..count)
                .map(|at| [if at == 0 { count } else { at } - 1, if at + 1 == count { 0 } else { at + 1 }]),
        );
        let corner_turn =
            |(at, &[before, after]): (usize, &[usize; 2])| turn(polygon[before], polygon[at], polygon[after]);
        let tests =
            if self.ring.iter().enumerate().map(corner_turn).all(|turn| turn >= 0.0) && winds_once(polygon) {
                self.corners.extend_from_slice(polygon);
                0
            } else {
                self.cut_ears(polygon)
            };
        self.end_piece();
        tests
    }

    fn cut_ears(&mut self, polygon: &[Vec2]) -> usize {
        let (mut left, mut at, mut misses, mut tests) = (polygon.len(), 0, 0, 0);
        while left >= 3 {
            let [before, after] = self.ring[at];
            tests += left;
            if misses < left && tests < MOST_POINT_TESTS && !self.is_ear(polygon, at) {
                (at, misses) = (after, misses + 1);
                continue;
            }
            self.add_triangle([before, at, after].map(|corner| polygon[corner]));
            self.ring[before][1] = after;
            self.ring[after][0] = before;
            (left, at, misses) = (left - 1, after, 0);
        }
        tests.min(MOST_POINT_TESTS)
    }

    fn is_ear(&self, polygon: &[Vec2], at: usize) -> bool {
        let [before, after] = self.ring[at];
        let [a, b, c] = [before, at, after].map(|corner| polygon[corner]);
        let others = std::iter::successors(Some(self.ring[after][1]), |&other| Some(self.ring[other][1]));
        let is_inside = |point: Vec2| {
            ![a, b, c].contains(&point)
                && turn(a, b, point).min(turn(b, c, point)).min(turn(c, a, point)) >= 0.0
        };
        let bend = turn(a, b, c);
        bend == 0.0
            || bend > 0.0
                && !others.take_while(|&other| other != before).any(|other| is_inside(polygon[other]))
    }

    fn add_triangle(&mut self, [a, b, c]: [Vec2; 3]) {
        if turn(a, b, c) <= 0.0 {
            return;
        }
        let extends_fan = matches!(self.corners[self.open_piece()..], [hub, second, .., previous, last] | [hub, second @ previous, last]
            if hub == a && last == b && turn(previous, b, c) >= 0.0 && turn(c, a, second) >= 0.0);
        if !extends_fan {
            self.end_piece();
            self.corners.extend([a, b]);
        }
        self.corners.push(c);
    }

    /// Where the corners of the piece that is being made begin.
    fn open_piece(&self) -> usize {
        self.pieces.last().map_or(0, |piece| piece.0.end)
    }

    fn end_piece(&mut self) {
        let range = self.open_piece()..self.corners.len();
        match Rect::around(self.corners[range.clone()].iter().copied()) {
            Some(bounds) if range.len() >= 3 => self.pieces.push((range, bounds)),
            _ => self.corners.truncate(range.start),
        }
    }

    /// Reserves the most that a polygon of `count` vertices can need, whatever shape it takes.
    fn clear(&mut self, count: usize) {
        self.corners.clear();
        self.pieces.clear();
        self.corners.reserve(3 * count);
        self.pieces.reserve(count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn area(corners: &[Vec2]) -> f32 {
        corners.windows(2).map(|edge| turn(corners[0], edge[0], edge[1])).sum::<f32>() / 2.0
    }

    fn star(points: usize, seed: usize) -> Vec<Vec2> {
        let radius = |at: usize| 20.0 + ((at * 7919 + seed * 104_729) % 83) as f32;
        (0..points)
            .map(|at| Vec2::from_angle(at as f32 / points as f32 * std::f32::consts::TAU) * radius(at))
            .collect()
    }

    #[test]
    fn pieces_are_convex_and_cover_the_polygon_in_either_winding() {
        let mut pieces = Pieces::default();
        for seed in 0..200 {
            let mut polygon = star(4 + seed % 23, seed);
            let expected = area(&polygon);
            if seed % 2 == 1 {
                polygon.reverse();
            }
            pieces.split(&mut polygon);
            let total: f32 = pieces.iter().map(|(corners, _)| area(corners)).sum();
            assert!((total / expected - 1.0).abs() < 1e-4, "{seed}: {total} for {expected}");
            for (corners, _) in pieces.iter() {
                let at = |index: usize| corners[index % corners.len()];
                assert!((0..corners.len()).all(|index| turn(at(index), at(index + 1), at(index + 2)) >= 0.0));
            }
        }
    }

    #[test]
    fn a_square_with_a_slit_of_no_width_is_covered_however_it_is_turned() {
        let slit = [[0, 0], [0, 10], [-10, 10], [-10, -10], [10, -10], [10, 10], [0, 10]];
        for (step, first) in (0..400).zip((0..slit.len()).cycle()) {
            let place = |corner: [i32; 2]| {
                Vec2::from_angle((step / 7) as f32 * 0.11).rotate(corner.map(|x| x as f32).into())
            };
            let (mut polygon, mut pieces) = (slit.map(place).to_vec(), Pieces::default());
            polygon[1] *= 1.001;
            polygon.rotate_left(first);
            pieces.split(&mut polygon);
            let total: f32 = pieces.iter().map(|(corners, _)| area(corners)).sum();
            assert!((total - 400.0).abs() < 0.1, "{step}: {total}");
            let holds = |corners: &[Vec2], point| {
                (0..corners.len())
                    .all(|at| turn(corners[at], corners[(at + 1) % corners.len()], point) >= 0.0)
            };
            for point in [[-5, 4], [5, 4], [1, -5]].map(place) {
                assert!(pieces.iter().any(|(corners, _)| holds(corners, point)), "{step}");
            }
        }
    }

    #[test]
    fn the_hull_of_a_notched_square_is_the_square() {
        let mut points = [[0.0, 0.0], [2.0, 1.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]].map(Vec2::from);
        let mut pieces = Pieces::default();
        pieces.wrap(&mut points);
        let found: Vec<_> = pieces.iter().map(|(corners, _)| (corners.len(), area(corners))).collect();
        assert_eq!(found, [(4, 16.0)]);
    }
}
