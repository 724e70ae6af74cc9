//! Attachments, and the skins that offer them.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Vec2, Vec4};
use marionet_core::Triangles;

use super::{AttachmentId, BoneId, ConstraintId, Name, Picture, PlaceholderId, SlotId, Vertices};
use crate::dress::RecentCuts;

#[derive(Clone, Debug)]
pub(crate) struct Attachment {
    /// Its own name, which can differ from the placeholder's.
    pub(crate) name: Name,
    /// The attachment whose deform and sequence timelines act on this one: itself, or for a linked
    /// mesh that inherits timelines, its source.
    pub(crate) timeline_owner: AttachmentId,
    pub(crate) kind: AttachmentKind,
}

#[derive(Clone, Debug)]
pub(crate) enum AttachmentKind {
    Region {
        art: Art,
        rectangle: Rectangle,
    },
    /// A linked mesh is a mesh that shares its source's `Arc`.
    Mesh {
        art: Art,
        mesh: Arc<Mesh>,
    },
    BoundingBox(Vertices),
    Path(PathShape),
    Point {
        position: Vec2,
        rotation: f32,
    },
    Clipping(Clipping),
}

/// What a region or a mesh shows.
#[derive(Clone, Debug)]
pub(crate) struct Art {
    /// The atlas region's name, or with a sequence its stem. `None` means the attachment's name.
    pub(crate) path: Option<Name>,
    /// Straight RGBA, 0 to 1.
    pub(crate) color: Vec4,
    pub(crate) sequence: Option<Sequence>,
    /// One for each frame once an atlas is bound; `None` where it lacks the region.
    /// Readers leave it empty.
    pub(crate) pictures: Box<[Option<Picture>]>,
}

/// Numbered regions that stand in turn for one picture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sequence {
    /// At least 1. Readers bound the rig's total, since binding makes a picture for each.
    pub(crate) count: u32,
    /// The number in the first frame's name.
    pub(crate) start: i32,
    /// Least number of digits. Readers bound it, since it sizes a name.
    pub(crate) digits: u32,
    /// The frame of the setup pose. It may be past the end.
    pub(crate) setup: u32,
}

/// Where a region's untrimmed picture lies in the space of the slot's bone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rectangle {
    pub(crate) center: Vec2,
    /// Degrees, counter-clockwise.
    pub(crate) rotation: f32,
    pub(crate) scale: Vec2,
    pub(crate) size: Vec2,
}

#[derive(Clone, Debug)]
pub(crate) struct Mesh {
    pub(crate) vertices: Vertices,
    /// [`Self::uvs`], padded to whole fours.
    pub(crate) uv_fours: Box<[[Vec2; 4]]>,
    /// Checked against the number of vertices.
    pub(crate) triangles: Triangles,
    pub(crate) recent_cuts: RecentCuts,
}

#[derive(Clone, Debug)]
pub(crate) struct PathShape {
    /// In threes: handle in, point, handle out. Too few for one curve make a path that does nothing.
    pub(crate) vertices: Vertices,
    pub(crate) closed: bool,
    pub(crate) constant_speed: bool,
    /// Setup distance from the start to the end of each curve. Padded with zeros to one for each
    /// three vertices.
    pub(crate) lengths: Box<[f32]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Clipping {
    pub(crate) vertices: Vertices,
    /// The last slot that is clipped.
    pub(crate) end: Option<SlotId>,
    pub(crate) convex: bool,
    pub(crate) inverse: bool,
}

/// A name that setup data, keys and skins use for one slot's attachment.
#[derive(Clone, Debug)]
pub(crate) struct Placeholder {
    pub(crate) slot: SlotId,
    pub(crate) name: Name,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Skin {
    pub(crate) name: Name,
    /// In file order. If a placeholder is repeated, the last entry counts.
    pub(crate) entries: Vec<(PlaceholderId, AttachmentId)>,
    pub(crate) bones: Vec<BoneId>,
    pub(crate) constraints: Vec<ConstraintId>,
    /// Whether it came from another rig, so that this rig's file lacks it.
    pub(crate) is_borrowed: bool,
}

impl Attachment {
    pub(crate) fn art(&self) -> Option<&Art> {
        match &self.kind {
            AttachmentKind::Region { art, .. } | AttachmentKind::Mesh { art, .. } => Some(art),
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn mesh(&self) -> Option<&Mesh> {
        if let AttachmentKind::Mesh { mesh, .. } = &self.kind { Some(mesh) } else { None }
    }

    pub(crate) fn vertices(&self) -> Option<&Vertices> {
        match &self.kind {
            AttachmentKind::Mesh { mesh, .. } => Some(&mesh.vertices),
            AttachmentKind::BoundingBox(vertices)
            | AttachmentKind::Path(PathShape { vertices, .. })
            | AttachmentKind::Clipping(Clipping { vertices, .. }) => Some(vertices),
            AttachmentKind::Region { .. } | AttachmentKind::Point { .. } => None,
        }
    }

    /// The names of the atlas regions that it shows, one for each frame.
    pub(crate) fn region_names(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let art = self.art();
        let path = art.and_then(|art| art.path.as_deref()).unwrap_or(&self.name);
        (0..art.map_or(0, Art::frame_count)).map(move |frame| match art.and_then(|art| art.sequence) {
            Some(Sequence { start, digits, .. }) => {
                let number = i64::from(start) + i64::from(frame);
                format!("{path}{number:0>width$}", width = digits as usize).into()
            }
            None => path.into(),
        })
    }
}

impl Mesh {
    /// `uvs` has one for each vertex.
    pub(crate) fn new(vertices: Vertices, uvs: impl Iterator<Item = Vec2>, triangles: Triangles) -> Self {
        let mut uv_fours = vec![[Vec2::ZERO; 4]; vertices.count().div_ceil(4)].into_boxed_slice();
        uv_fours.as_flattened_mut().iter_mut().zip(uvs).for_each(|(padded, uv)| *padded = uv);
        Self { vertices, uv_fours, triangles, recent_cuts: RecentCuts::default() }
    }

    /// One for each vertex: 0 to 1 over the untrimmed picture, from its top left.
    pub(crate) fn uvs(&self) -> &[Vec2] {
        &self.uv_fours.as_flattened()[..self.vertices.count()]
    }
}

impl Art {
    pub(crate) fn new(path: Option<Name>, color: Vec4, sequence: Option<Sequence>) -> Self {
        Self { path, color, sequence, pictures: Box::default() }
    }

    pub(crate) fn frame_count(&self) -> u32 {
        self.sequence.map_or(1, |sequence| sequence.count)
    }

    /// The frame to show, given the one that a timeline has put on the slot, if any.
    #[inline]
    pub(crate) fn frame(&self, keyed: Option<u32>) -> usize {
        self.sequence.map_or(0, |sequence| {
            keyed.unwrap_or(sequence.setup).min(sequence.count.saturating_sub(1)) as usize
        })
    }
}

impl Skin {
    pub(crate) fn get(&self, placeholder: PlaceholderId) -> Option<AttachmentId> {
        self.entries.iter().rev().find(|entry| entry.0 == placeholder).map(|entry| entry.1)
    }
}
