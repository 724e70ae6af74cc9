//! Cutting triangles to a clipping polygon.

use glam::Vec2;
use marionet_core::{Color, Rect, Vertex};

use super::convex::Pieces;
use super::{from_bytes, to_bytes};
use crate::rig::Clipping;

/// A polygon to cut to, and the memory to do it in.
#[derive(Debug, Default)]
pub(super) struct Clipper {
    outline: Vec<Vec2>,
    pieces: Pieces,
    /// Pieces are made at the first cut, since clips often hang over slots that show nothing.
    has_pieces: bool,
    is_convex: bool,
    /// Whether what lies outside is kept. There is then at most one piece.
    is_inverse: bool,
    /// What is left of the triangle that is being cut, and the same after the next edge.
    shape: [Vec<Vertex>; 2],
    kept: Fans,
}

#[derive(Debug, Default)]
struct Fans {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

/// A side of a convex piece, whose inside is on its left.
#[derive(Clone, Copy)]
struct Edge {
    from: Vec2,
    along: Vec2,
}

impl Clipper {
    /// `outline` fills in the polygon.
    pub(super) fn open(&mut self, clip: &Clipping, outline: impl FnOnce(&mut Vec<Vec2>)) {
        outline(&mut self.outline);
        self.is_inverse = clip.inverse;
        (self.has_pieces, self.is_convex) = (false, clip.convex || clip.inverse);
    }

    /// The parts of some triangles that the polygon lets through.
    pub(super) fn cut<'a>(
        &'a mut self,
        vertices: &'a [Vertex],
        indices: &'a [u32],
    ) -> (&'a [Vertex], &'a [u32]) {
        match (std::mem::replace(&mut self.has_pieces, true), self.is_convex) {
            (true, _) => {}
            (false, true) => self.pieces.wrap(&mut self.outline),
            (false, false) => self.pieces.split(&mut self.outline),
        }
        self.kept.vertices.clear();
        self.kept.indices.clear();
        // How much is left changes with the pose; this much room spares later frames from growing it.
        self.kept.vertices.reserve(4 * indices.len());
        self.kept.indices.reserve(6 * indices.len());
        self.shape.iter_mut().for_each(|shape| shape.reserve(16usize.saturating_sub(shape.len())));
        let Some(extent) = bounds(vertices) else { return (&[], &[]) };
        let mut is_untouched = true;
        for (corners, piece_bounds) in self.pieces.iter().filter(|piece| piece.1.touches(extent)) {
            is_untouched = false;
            if edges(corners).all(|edge| vertices.iter().all(|vertex| edge.depth(vertex) >= 0.0)) {
                return if self.is_inverse { (&[], &[]) } else { (vertices, indices) };
            }
            for triangle in indices.as_chunks::<3>().0 {
                let triangle = triangle.map(|index| vertices[index as usize]);
                if bounds(&triangle).is_some_and(|bounds| bounds.touches(piece_bounds)) {
                    cut_triangle(&triangle, corners, self.is_inverse, &mut self.shape, &mut self.kept);
                } else if self.is_inverse {
                    self.kept.add(&triangle);
                }
            }
        }
        if is_untouched && self.is_inverse {
            (vertices, indices)
        } else {
            (&self.kept.vertices, &self.kept.indices)
        }
    }
}

fn cut_triangle(
    triangle: &[Vertex; 3],
    corners: &[Vec2],
    is_inverse: bool,
    shape: &mut [Vec<Vertex>; 2],
    kept: &mut Fans,
) {
    let [left, next] = shape;
    left.clear();
    left.extend_from_slice(triangle);
    for edge in edges(corners) {
        if left.iter().all(|vertex| edge.depth(vertex) >= 0.0) {
            continue;
        }
        if is_inverse {
            edge.keep(left, false, next);
            kept.add(next);
        }
        edge.keep(left, true, next);
        std::mem::swap(left, next);
        if left.is_empty() {
            return;
        }
    }
    if !is_inverse {
        kept.add(left);
    }
}

#[inline]
fn bounds(vertices: &[Vertex]) -> Option<Rect> {
    Rect::around(vertices.iter().map(|vertex| Vec2::from(vertex.position)))
}

#[inline]
fn edges(corners: &[Vec2]) -> impl Iterator<Item = Edge> {
    let mut from = corners.last().copied().unwrap_or_default();
    corners.iter().map(move |&to| Edge { along: to - from, from: std::mem::replace(&mut from, to) })
}

impl Edge {
    /// Positive inside.
    #[inline]
    fn depth(self, vertex: &Vertex) -> f32 {
        self.along.perp_dot(Vec2::from(vertex.position) - self.from)
    }

    /// Replaces `kept` with the part of a convex shape that is on one side.
    fn keep(self, shape: &[Vertex], inside: bool, kept: &mut Vec<Vertex>) {
        kept.clear();
        let Some(mut previous) = shape.last().map(|vertex| (vertex, self.depth(vertex))) else { return };
        for present in shape.iter().map(|vertex| (vertex, self.depth(vertex))) {
            if (present.1 >= 0.0) != (previous.1 >= 0.0) {
                // Always from the inside out, so that neighbouring triangles get the very same point.
                let (inner, outer) = if present.1 >= 0.0 { (present, previous) } else { (previous, present) };
                kept.push(between(inner.0, outer.0, inner.1 / (inner.1 - outer.1)));
            }
            if (present.1 >= 0.0) == inside {
                kept.push(*present.0);
            }
            previous = present;
        }
    }
}

#[inline]
fn between(from: &Vertex, to: &Vertex, fraction: f32) -> Vertex {
    let fraction = if fraction < 1.0 { fraction } else { 1.0 };
    let point =
        |from: [f32; 2], to: [f32; 2]| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * fraction);
    let color = |from: Color, to: Color| {
        if from == to { from } else { to_bytes(from_bytes(from).lerp(from_bytes(to), fraction)) }
    };
    Vertex {
        position: point(from.position, to.position),
        uv: point(from.uv, to.uv),
        color: color(from.color, to.color),
        dark: color(from.dark, to.dark),
    }
}

impl Fans {
    fn add(&mut self, shape: &[Vertex]) {
        if shape.len() >= 3 {
            let first = self.vertices.len() as u32;
            self.vertices.extend_from_slice(shape);
            for corner in first + 2..first + shape.len() as u32 {
                self.indices.extend_from_slice(&[first, corner - 1, corner]);
            }
        }
    }
}
