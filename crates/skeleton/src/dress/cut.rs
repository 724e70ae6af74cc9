//! Cutting a surface along lines drawn on its picture.
//!
//! Each new point lies a fixed part of the way between two earlier ones. So the cut is made once, and
//! however the surface then bends, the new points follow with one interpolation each.

use std::collections::HashMap;

use glam::Vec2;
use marionet_core::Rect;

use crate::rig::Between;

/// A point this near a line, in pixels, counts as on it.
const ON_THE_LINE: f32 = 1e-3;

/// The corners of a convex polygon.
pub(super) type Face = Vec<u32>;

/// The points on one side of a line.
#[derive(Clone, Copy, Debug)]
pub(super) struct HalfPlane {
    /// Of unit length, pointing inwards.
    pub(super) normal: Vec2,
    pub(super) offset: f32,
}

impl HalfPlane {
    /// The three sides of a triangle in either winding, or `None` if it has no area.
    pub(super) fn around([a, b, c]: [Vec2; 3]) -> Option<[Self; 3]> {
        let area = (b - a).perp_dot(c - a);
        let side = |(from, to): (Vec2, Vec2)| {
            let normal = (to - from).perp().normalize() * area.signum();
            Self { normal, offset: normal.dot(from) }
        };
        area.is_normal().then(|| [(a, b), (b, c), (c, a)].map(side))
    }

    /// How far inside `point` is.
    pub(super) fn depth(self, point: Vec2) -> f32 {
        let depth = self.normal.dot(point) - self.offset;
        if depth.abs() <= ON_THE_LINE { 0.0 } else { depth }
    }
}

/// Convex faces that share points.
#[derive(Debug)]
pub(super) struct Surface {
    /// In the picture's pixels. The last of them are the `made` ones.
    pub(super) points: Vec<Vec2>,
    pub(super) made: Vec<Between>,
    pub(super) faces: Vec<Face>,
    /// Whether any face was cut or dropped.
    pub(super) is_changed: bool,
}

impl Surface {
    pub(super) fn new(points: Vec<Vec2>, faces: Vec<Face>) -> Self {
        Self { points, made: Vec::new(), faces, is_changed: false }
    }

    /// Drops all that lies outside `half`.
    pub(super) fn keep(&mut self, half: HalfPlane) {
        let faces = std::mem::take(&mut self.faces);
        let [inside, outside] = self.split(faces, half);
        self.is_changed |= !outside.is_empty();
        self.faces = inside;
    }

    /// Cuts the faces that cross the edge of `half`, and keeps both parts.
    pub(super) fn crease(&mut self, half: HalfPlane) {
        let faces = std::mem::take(&mut self.faces);
        let mut crossings = HashMap::new();
        // A mesh may fold over itself, so its faces stay in drawing order.
        for face in faces {
            let parts = self.split_face(face, half, &mut crossings);
            self.faces.extend(parts.into_iter().filter(|part| !part.is_empty()));
        }
    }

    /// Drops all that lies outside `triangles`. If that would take too long it drops nothing.
    pub(super) fn mask(&mut self, triangles: &[[Vec2; 3]]) {
        const MOST_PAIRS: usize = 1 << 24;
        const MOST_POINTS: usize = 1 << 18;
        if triangles.len().saturating_mul(self.faces.len()) > MOST_PAIRS {
            return;
        }
        let masks: Vec<_> = triangles
            .iter()
            .filter_map(|&corners| Rect::around(corners).zip(HalfPlane::around(corners)))
            .collect();
        let (mut kept, points, made) = (Vec::new(), self.points.len(), self.made.len());
        for face in self.faces.clone() {
            let bounds =
                Rect::around(face.iter().map(|&corner| self.points[corner as usize])).unwrap_or_default();
            for (_, sides) in masks.iter().filter(|(mask_bounds, _)| mask_bounds.touches(bounds)) {
                kept.extend(sides.iter().fold(vec![face.clone()], |part, &side| {
                    let [inside, _] = self.split(part, side);
                    inside
                }));
            }
            if self.made.len().max(kept.len()) > MOST_POINTS {
                self.points.truncate(points);
                return self.made.truncate(made);
            }
        }
        (self.faces, self.is_changed) = (kept, true);
    }

    /// The parts of `faces` inside `half`, and those outside.
    fn split(&mut self, faces: Vec<Face>, half: HalfPlane) -> [Vec<Face>; 2] {
        let mut sides = [Vec::new(), Vec::new()];
        let mut crossings = HashMap::new();
        for face in faces {
            for (side, part) in sides.iter_mut().zip(self.split_face(face, half, &mut crossings)) {
                side.extend((!part.is_empty()).then_some(part));
            }
        }
        sides
    }

    /// Neighbours find their common edge in `crossings`, so that no crack opens between them.
    fn split_face(
        &mut self,
        face: Face,
        half: HalfPlane,
        crossings: &mut HashMap<[u32; 2], u32>,
    ) -> [Face; 2] {
        let depths = || face.iter().map(|&corner| half.depth(self.points[corner as usize]));
        if !depths().any(|depth| depth < 0.0) {
            return [face, Face::new()];
        }
        if !depths().any(|depth| depth > 0.0) {
            return [Face::new(), face];
        }
        self.is_changed = true;
        let [mut inside, mut outside] = [Face::new(), Face::new()];
        for (&corner, &next) in face.iter().zip(face.iter().cycle().skip(1)) {
            let [here, there] = [corner, next].map(|end| half.depth(self.points[end as usize]));
            inside.extend((here >= 0.0).then_some(corner));
            outside.extend((here <= 0.0).then_some(corner));
            if here * there < 0.0 {
                let between = Between { from: corner, to: next, along: here / (here - there) };
                let crossing = *crossings.entry([corner.min(next), corner.max(next)]).or_insert_with(|| {
                    self.points.push(between.among(&self.points));
                    self.made.push(between);
                    self.points.len() as u32 - 1
                });
                inside.push(crossing);
                outside.push(crossing);
            }
        }
        [inside, outside]
    }

    /// The points that faces use, and triangles that count within that list.
    pub(super) fn triangulate(&self) -> (Vec<u32>, Vec<u32>) {
        let mut places = vec![u32::MAX; self.points.len()];
        let (mut used, mut indices) = (Vec::new(), Vec::new());
        for face in &self.faces {
            for &corner in face {
                if places[corner as usize] == u32::MAX {
                    places[corner as usize] = used.len() as u32;
                    used.push(corner);
                }
            }
            // Four corners come out as 0 1 2, 2 3 0, which painters know as a quad.
            let fan =
                (2..face.len()).flat_map(|last| if last == 2 { [0, 1, 2] } else { [last - 1, last, 0] });
            indices.extend(fan.map(|corner| places[face[corner] as usize]));
        }
        (used, indices)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square() -> Surface {
        let corners = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]];
        Surface::new(corners.map(Vec2::from_array).into(), vec![vec![0, 1, 2], vec![2, 3, 0]])
    }

    fn area(surface: &Surface) -> f32 {
        let (used, indices) = surface.triangulate();
        let corners =
            |triangle: &[u32; 3]| triangle.map(|index| surface.points[used[index as usize] as usize]);
        indices.as_chunks().0.iter().map(corners).map(|[a, b, c]| (b - a).perp_dot(c - a) / 2.0).sum()
    }

    #[test]
    fn a_crease_keeps_the_area_and_cuts_a_shared_edge_once() {
        let mut surface = square();
        surface.crease(HalfPlane { normal: Vec2::X, offset: 1.0 });
        assert_eq!((area(&surface), surface.made.len()), (16.0, 3));
    }

    #[test]
    fn a_line_along_the_outline_changes_nothing() {
        let mut surface = square();
        surface.keep(HalfPlane { normal: Vec2::NEG_Y, offset: -4.0 });
        assert!(!surface.is_changed);
        surface.keep(HalfPlane { normal: Vec2::NEG_Y, offset: -3.0 });
        assert_eq!((surface.is_changed, area(&surface)), (true, 12.0));
    }

    #[test]
    fn a_mask_keeps_what_its_triangles_cover_in_either_winding() {
        let mut surface = square();
        let triangles = [[[1.0, 1.0], [3.0, 1.0], [1.0, 3.0]], [[3.0, 3.0], [3.0, 9.0], [9.0, 3.0]]];
        surface.mask(&triangles.map(|corners| corners.map(Vec2::from_array)));
        assert!((area(&surface) - 3.0).abs() < 1e-5);
    }
}
