//! A picture fitted to an attachment: all about it that no pose changes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Affine2, Mat2, Vec2, Vec4};
use marionet_core::{QUAD_INDICES, Rect, Texture};

use super::{BoneId, Mesh, Rectangle, SlotId, Triangles, Vertices};
use crate::math::rotation;

#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub(crate) body: Body,
    /// Shapes with the same number have their vertices in the same places.
    pub(crate) serial: u64,
    pub(crate) texture: Texture,
    /// From the body's [`uvs`](Body::uvs) to texture coordinates.
    pub(crate) to_uv: Affine2,
    /// Multiplies the slot's. Straight RGBA.
    pub(crate) color: Vec4,
    /// A slot's deform belongs to its own attachment, not to a borrowed one.
    pub(crate) takes_deform: bool,
    /// Stands in for the slot's bone.
    pub(crate) bone: Option<BoneId>,
    /// Where it is drawn, if not at its slot's place.
    pub(crate) beside: Option<Beside>,
}

/// Just behind a slot in the draw order, or just in front of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Beside {
    pub(crate) slot: SlotId,
    pub(crate) is_after: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Body {
    /// Bottom left, top left, top right, bottom right.
    Quad {
        /// In the space of the slot's bone.
        corners: [Vec2; 4],
        uvs: [Vec2; 4],
    },
    Mesh(Arc<Mesh>),
    Cut(Arc<Cut>),
}

/// What is left of a quad or a mesh once it is cut to its frame.
#[derive(Debug)]
pub(crate) struct Cut {
    /// Padded to whole fours.
    pub(crate) uvs: Box<[[Vec2; 4]]>,
    pub(crate) triangles: Triangles,
    /// The vertices that are not opaque, in order, with their opacity.
    pub(crate) faded: Box<[(u32, f32)]>,
    /// Its own vertices, which hold while no deform key bends it.
    pub(crate) undeformed: Option<Vertices>,
    pub(crate) source: Option<CutMesh>,
}

/// A mesh's vertices are followed by the `grown` and the `made` ones, and of all those the `used` are drawn.
#[derive(Debug)]
pub(crate) struct CutMesh {
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) grown: Box<[Outgrowth]>,
    pub(crate) made: Box<[Between]>,
    pub(crate) used: Box<[u32]>,
}

/// A point outside a mesh, which hangs from a place on its outline.
#[derive(Debug)]
pub(crate) struct Outgrowth {
    pub(crate) anchor: Between,
    /// The way from there in each bone's space, times that bone's weight. `None` is the slot's bone.
    pub(crate) arms: Box<[(Option<BoneId>, Vec2)]>,
}

/// A point that a cut made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Between {
    pub(crate) from: u32,
    pub(crate) to: u32,
    pub(crate) along: f32,
}

/// Counts the shapes made.
static MADE: AtomicU64 = AtomicU64::new(0);

impl Shape {
    pub(crate) fn new(body: Body, texture: &Texture, to_uv: Affine2, color: Vec4) -> Self {
        let (serial, takes_deform) = (MADE.fetch_add(1, Ordering::Relaxed), body.can_bend());
        Self { body, serial, texture: texture.clone(), to_uv, color, takes_deform, bone: None, beside: None }
    }

    /// The texture coordinates that it reaches.
    pub(crate) fn reach(&self) -> Option<Rect> {
        let uvs = &self.body.uvs().as_flattened()[..self.body.vertex_count()];
        Rect::around(uvs.iter().map(|&uv| self.to_uv.transform_point2(uv)))
    }
}

impl Body {
    /// The part `area` of a picture, whose y is down.
    pub(crate) fn quad(Rect { min, max }: Rect, to_bone: &Affine2) -> Self {
        Self::quad_at([Vec2::new(min.x, max.y), min, Vec2::new(max.x, min.y), max], to_bone)
    }

    pub(crate) fn quad_at(uvs: [Vec2; 4], to_bone: &Affine2) -> Self {
        Self::Quad { corners: uvs.map(|corner| to_bone.transform_point2(corner)), uvs }
    }

    fn can_bend(&self) -> bool {
        match self {
            Self::Quad { .. } => false,
            Self::Mesh(_) => true,
            Self::Cut(cut) => cut.source.is_some(),
        }
    }

    #[inline(always)]
    pub(crate) fn vertex_count(&self) -> usize {
        match self {
            Self::Quad { .. } => 4,
            Self::Mesh(mesh) => mesh.vertices.count(),
            Self::Cut(cut) => cut.triangles.vertex_count(),
        }
    }

    #[inline(always)]
    pub(crate) fn indices(&self) -> &[u32] {
        match self {
            Self::Quad { .. } => &QUAD_INDICES,
            Self::Mesh(mesh) => &mesh.triangles,
            Self::Cut(cut) => &cut.triangles,
        }
    }

    /// The same, padded to whole eights.
    #[inline(always)]
    pub(crate) fn index_eights(&self) -> &[[u32; 8]] {
        const QUAD: [u32; 8] = {
            let [a, b, c, d, e, f] = QUAD_INDICES;
            [a, b, c, d, e, f, 0, 0]
        };
        match self {
            Self::Quad { .. } => &[QUAD],
            Self::Mesh(mesh) => mesh.triangles.eights(),
            Self::Cut(cut) => cut.triangles.eights(),
        }
    }

    /// Each vertex's place on the picture, padded to whole fours.
    #[inline(always)]
    pub(crate) fn uvs(&self) -> &[[Vec2; 4]] {
        match self {
            Self::Quad { uvs, .. } => std::slice::from_ref(uvs),
            Self::Mesh(mesh) => &mesh.uv_fours,
            Self::Cut(cut) => &cut.uvs,
        }
    }

    #[inline(always)]
    pub(crate) fn faded(&self) -> &[(u32, f32)] {
        if let Self::Cut(cut) = self { &cut.faded } else { &[] }
    }
}

impl Between {
    /// Where it lies, given all earlier points in any space.
    #[inline]
    pub(crate) fn among(self, points: &[Vec2]) -> Vec2 {
        let from = points[self.from as usize];
        from + (points[self.to as usize] - from) * self.along
    }
}

/// From 0 to 1 across a region's untrimmed picture, top left first, to the space of the slot's bone.
pub(crate) fn picture_to_bone(rectangle: &Rectangle) -> Affine2 {
    let extent = rectangle.size * rectangle.scale * Vec2::new(1.0, -1.0);
    let matrix = rotation(rectangle.rotation) * Mat2::from_diagonal(extent);
    Affine2::from_mat2_translation(matrix, rectangle.center - matrix * Vec2::splat(0.5))
}
