//! Cutting triangles to a clipping polygon.

use glam::Vec2;
use marionet_core::Rect;

use super::convex::Pieces;
use crate::rig::{Clipping, Shape};

/// What one character may take to draw. A byte and a step of work each count one.
///
/// No single limit bounds it: each triangle of each overlay of each slot can cross each piece of a clip.
pub(super) struct Allowance {
    spent: u64,
    most: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct OverLimit;

/// A polygon to cut to, what the cuts have left, and the memory to do it in.
#[derive(Debug, Default)]
pub(super) struct Clipper {
    pieces: Pieces,
    /// Whether what lies outside is kept. There is then at most one piece.
    is_inverse: bool,
    /// The vertices of the shape that is being cut.
    uncut: Vec<Corner>,
    /// What is left of the triangle that is being cut, and the same after the next edge.
    polygons: [Vec<Corner>; 2],
    pub(super) kept: Fans,
}

/// Triangles that cuts have left, shape after shape.
#[derive(Debug, Default)]
pub(super) struct Fans {
    pub(super) corners: Vec<Corner>,
    /// They count from the first corner of their own shape.
    pub(super) indices: Vec<u32>,
    /// That of the shape that is being cut.
    first_corner: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Corner {
    /// In skeleton space.
    pub(super) position: Vec2,
    pub(super) uv: Vec2,
    pub(super) opacity: f32,
}

/// What a clip lets through of a shape.
pub(super) enum Kept {
    All,
    /// So many were added to [`Clipper::kept`].
    Some {
        vertices: usize,
        indices: usize,
    },
}

/// A side of a convex piece, whose inside is on its left.
#[derive(Clone, Copy)]
struct Edge {
    from: Vec2,
    along: Vec2,
}

impl Allowance {
    pub(super) fn new(most: u64) -> Self {
        Self { spent: 0, most }
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent
    }

    #[inline(always)]
    fn spend(&mut self, amount: u64) -> Result<(), OverLimit> {
        self.spent += amount;
        if self.spent <= self.most { Ok(()) } else { Err(OverLimit) }
    }

    /// What they take in a draw list.
    #[inline(always)]
    pub(super) fn spend_on_triangles(&mut self, vertices: usize, indices: usize) -> Result<(), OverLimit> {
        self.spend(24 * vertices as u64 + 4 * indices as u64)
    }
}

impl Clipper {
    pub(super) fn clear(&mut self) {
        self.kept.corners.clear();
        self.kept.indices.clear();
    }

    /// Cuts to `outline` from now on.
    pub(super) fn open(
        &mut self,
        clip: &Clipping,
        outline: &mut Vec<Vec2>,
        allowance: &mut Allowance,
    ) -> Result<(), OverLimit> {
        allowance.spend(128 * outline.len() as u64)?;
        self.is_inverse = clip.inverse;
        if clip.convex || clip.inverse {
            self.pieces.wrap(outline);
            return Ok(());
        }
        allowance.spend(self.pieces.split(outline) as u64)
    }

    /// Cuts a shape whose vertices lie at `points`.
    pub(super) fn cut(
        &mut self,
        shape: &Shape,
        points: &[Vec2],
        allowance: &mut Allowance,
    ) -> Result<Kept, OverLimit> {
        const NONE: Kept = Kept::Some { vertices: 0, indices: 0 };
        let Some(extent) = Rect::around(points.iter().copied()) else { return Ok(NONE) };
        let (indices, first_index) = (shape.body.indices(), self.kept.indices.len());
        self.prepare(shape, points);
        allowance.spend(self.pieces.iter().len() as u64)?;
        let mut is_untouched = true;
        for (corners, piece_bounds) in self.pieces.iter().filter(|piece| piece.1.touches(extent)) {
            is_untouched = false;
            allowance.spend(corners.len() as u64 * points.len() as u64 + indices.len() as u64)?;
            if edges(corners).all(|edge| points.iter().all(|&point| edge.depth(point) >= 0.0)) {
                self.kept.corners.truncate(self.kept.first_corner);
                self.kept.indices.truncate(first_index);
                return Ok(if self.is_inverse { NONE } else { Kept::All });
            }
            for triangle in indices.as_chunks::<3>().0 {
                let triangle = triangle.map(|index| self.uncut[index as usize]);
                let bounds = Rect::around(triangle.map(|corner| corner.position));
                if bounds.is_some_and(|bounds| bounds.touches(piece_bounds)) {
                    let [left, next] = &mut self.polygons;
                    left.clear();
                    left.extend_from_slice(&triangle);
                    cut_polygon([left, next], corners, self.is_inverse, &mut self.kept, allowance)?;
                } else if self.is_inverse {
                    self.kept.add(&triangle, allowance)?;
                }
            }
        }
        if is_untouched && self.is_inverse {
            return Ok(Kept::All);
        }
        let vertices = self.kept.corners.len() - self.kept.first_corner;
        Ok(Kept::Some { vertices, indices: self.kept.indices.len() - first_index })
    }

    fn prepare(&mut self, shape: &Shape, points: &[Vec2]) {
        let corner =
            |(&position, &uv)| Corner { position, uv: shape.to_uv.transform_point2(uv), opacity: 1.0 };
        self.uncut.clear();
        self.uncut.extend(points.iter().zip(shape.body.uvs().as_flattened()).map(corner));
        for &(vertex, opacity) in shape.body.faded() {
            self.uncut[vertex as usize].opacity = opacity;
        }
        self.kept.first_corner = self.kept.corners.len();
        // How much is left changes with the pose; this much room spares later frames from growing it.
        let room = shape.body.indices().len().min(1 << 12);
        self.kept.corners.reserve(4 * room);
        self.kept.indices.reserve(6 * room);
        self.polygons.iter_mut().for_each(|polygon| polygon.reserve(16usize.saturating_sub(polygon.len())));
    }
}

fn cut_polygon(
    [mut left, mut next]: [&mut Vec<Corner>; 2],
    piece: &[Vec2],
    is_inverse: bool,
    kept: &mut Fans,
    allowance: &mut Allowance,
) -> Result<(), OverLimit> {
    for edge in edges(piece) {
        allowance.spend(left.len() as u64)?;
        if left.iter().all(|corner| edge.depth(corner.position) >= 0.0) {
            continue;
        }
        if is_inverse {
            edge.keep(left, false, next);
            kept.add(next, allowance)?;
        }
        edge.keep(left, true, next);
        std::mem::swap(&mut left, &mut next);
        if left.is_empty() {
            return Ok(());
        }
    }
    if is_inverse { Ok(()) } else { kept.add(left, allowance) }
}

#[inline]
fn edges(corners: &[Vec2]) -> impl Iterator<Item = Edge> {
    let mut from = corners.last().copied().unwrap_or_default();
    corners.iter().map(move |&to| Edge { along: to - from, from: std::mem::replace(&mut from, to) })
}

impl Edge {
    /// Positive inside.
    #[inline]
    fn depth(self, point: Vec2) -> f32 {
        self.along.perp_dot(point - self.from)
    }

    /// Replaces `kept` with the part of a convex polygon that is on one side.
    fn keep(self, polygon: &[Corner], inside: bool, kept: &mut Vec<Corner>) {
        kept.clear();
        let with_depth = |corner: &Corner| (*corner, self.depth(corner.position));
        let Some(mut previous) = polygon.last().map(with_depth) else { return };
        for present in polygon.iter().map(with_depth) {
            if (present.1 >= 0.0) != (previous.1 >= 0.0) {
                // Always from the inside out, so that neighbouring triangles get the very same point.
                let (inner, outer) = if present.1 >= 0.0 { (present, previous) } else { (previous, present) };
                kept.push(between(inner.0, outer.0, inner.1 / (inner.1 - outer.1)));
            }
            if (present.1 >= 0.0) == inside {
                kept.push(present.0);
            }
            previous = present;
        }
    }
}

#[inline]
fn between(from: Corner, to: Corner, fraction: f32) -> Corner {
    let fraction = if fraction < 1.0 { fraction } else { 1.0 };
    Corner {
        position: from.position + (to.position - from.position) * fraction,
        uv: from.uv + (to.uv - from.uv) * fraction,
        opacity: from.opacity + (to.opacity - from.opacity) * fraction,
    }
}

impl Fans {
    fn add(&mut self, polygon: &[Corner], allowance: &mut Allowance) -> Result<(), OverLimit> {
        if polygon.len() >= 3 {
            // They are held here and in the list.
            allowance.spend_on_triangles(2 * polygon.len(), 6 * (polygon.len() - 2))?;
            let first = (self.corners.len() - self.first_corner) as u32;
            self.corners.extend_from_slice(polygon);
            for corner in first + 2..first + polygon.len() as u32 {
                self.indices.extend_from_slice(&[first, corner - 1, corner]);
            }
        }
        Ok(())
    }
}
