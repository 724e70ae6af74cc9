//! Exact geometry on whole numbers. With y down, the inside of a ring is on the right of its edges.

use glam::IVec2;

/// Twice the signed area of a triangle: above zero if `c` is on the inner side of the line from `a` to `b`.
#[inline]
pub(crate) fn turn(a: IVec2, b: IVec2, c: IVec2) -> i64 {
    let (along, to) = (b - a, c - a);
    i64::from(along.x) * i64::from(to.y) - i64::from(along.y) * i64::from(to.x)
}

/// Twice the signed area of a ring: above zero for an island, below for a hole.
pub(crate) fn double_area(ring: &[IVec2]) -> i64 {
    ring.windows(2).map(|edge| turn(ring[0], edge[0], edge[1])).sum()
}

/// Whether the edges from `corner` to `a` and to `b` lie on each other.
#[inline]
pub(crate) fn folds(corner: IVec2, a: IVec2, b: IVec2) -> bool {
    turn(corner, a, b) == 0 && (a - corner).signum() == (b - corner).signum()
}

/// Whether two segments share a point, ends included.
#[inline]
pub(crate) fn segments_touch([a, b]: [IVec2; 2], [c, d]: [IVec2; 2]) -> bool {
    let boxes_touch = (a.min(b).cmple(c.max(d)) & c.min(d).cmple(a.max(b))).all();
    let straddles = |from, to, one, other| turn(from, to, one).signum() * turn(from, to, other).signum() <= 0;
    boxes_touch && straddles(a, b, c, d) && straddles(c, d, a, b)
}

/// Whether a triangle of positive area holds the point, edges included.
#[inline]
pub(crate) fn triangle_holds([a, b, c]: [IVec2; 3], point: IVec2) -> bool {
    turn(a, b, point) >= 0 && turn(b, c, point) >= 0 && turn(c, a, point) >= 0 && turn(a, b, c) > 0
}

/// The lowest and highest coordinates of the points.
pub(crate) fn bounds<'a>(points: impl IntoIterator<Item = &'a IVec2>) -> [IVec2; 2] {
    points.into_iter().fold([IVec2::MAX, IVec2::MIN], |[min, max], &point| [min.min(point), max.max(point)])
}

/// The smallest convex ring round the points.
pub(crate) fn convex_hull(mut points: Vec<IVec2>) -> Vec<IVec2> {
    points.sort_unstable_by_key(|point| (point.x, point.y));
    let mut hull: Vec<IVec2> = Vec::new();
    for _half in 0..2 {
        let start = hull.len();
        for &point in &points {
            while matches!(hull[start..], [.., a, b] if turn(a, b, point) <= 0) {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}
