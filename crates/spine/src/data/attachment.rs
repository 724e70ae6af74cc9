//! Attachments, and the skins that offer them.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Vec2, Vec4};

use super::{AttachmentId, BoneId, ConstraintId, Name, PlaceholderId, SlotId, Triangles, Vertices};

#[derive(Clone, Debug)]
pub struct AttachmentData {
    /// Its own name, which can differ from the placeholder's.
    pub name: Name,
    /// The attachment whose deform and sequence timelines act on this one: itself, or for a linked
    /// mesh that inherits timelines, its source.
    pub timeline_owner: AttachmentId,
    pub kind: AttachmentKind,
}

#[derive(Clone, Debug)]
pub enum AttachmentKind {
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
pub struct Art {
    /// The atlas region's name, or with a sequence its stem. `None` means the attachment's name.
    pub path: Option<Name>,
    /// Straight RGBA, 0 to 1.
    pub color: Vec4,
    pub sequence: Option<Sequence>,
}

/// Numbered regions that stand in turn for one picture.
#[derive(Clone, Copy, Debug)]
pub struct Sequence {
    /// At least 1. Readers bound the rig's total, since binding makes a picture for each.
    pub count: u32,
    /// The number in the first frame's name.
    pub start: i32,
    /// Least number of digits. Readers bound it, since it sizes a name.
    pub digits: u32,
    /// The frame of the setup pose. It may be past the end.
    pub setup: u32,
}

/// Where a region's untrimmed picture lies in the space of the slot's bone.
#[derive(Clone, Copy, Debug)]
pub struct Rectangle {
    pub center: Vec2,
    /// Degrees, counter-clockwise.
    pub rotation: f32,
    pub scale: Vec2,
    pub size: Vec2,
}

#[derive(Clone, Debug)]
pub struct Mesh {
    pub vertices: Vertices,
    /// [`Self::uvs`], padded to whole fours.
    pub uv_fours: Box<[[Vec2; 4]]>,
    /// Checked against the number of vertices.
    pub triangles: Triangles,
}

#[derive(Clone, Debug)]
pub struct PathShape {
    /// In threes: handle in, point, handle out. Too few for one curve make a path that does nothing.
    pub vertices: Vertices,
    pub closed: bool,
    pub constant_speed: bool,
    /// Setup distance from the start to the end of each curve. Padded with zeros to one for each
    /// three vertices.
    pub lengths: Box<[f32]>,
}

#[derive(Clone, Debug)]
pub struct Clipping {
    pub vertices: Vertices,
    /// The last slot that is clipped.
    pub end: Option<SlotId>,
    pub convex: bool,
    pub inverse: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Skin {
    pub name: Name,
    /// In file order. If a placeholder is repeated, the last entry counts.
    pub entries: Vec<(PlaceholderId, AttachmentId)>,
    pub bones: Vec<BoneId>,
    pub constraints: Vec<ConstraintId>,
    /// Whether it came from another rig, so that this rig's file lacks it.
    pub is_borrowed: bool,
}

impl AttachmentData {
    #[inline]
    pub fn art(&self) -> Option<&Art> {
        match &self.kind {
            AttachmentKind::Region { art, .. } | AttachmentKind::Mesh { art, .. } => Some(art),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn mesh(&self) -> Option<&Mesh> {
        if let AttachmentKind::Mesh { mesh, .. } = &self.kind { Some(mesh) } else { None }
    }

    #[inline]
    pub fn vertices(&self) -> Option<&Vertices> {
        match &self.kind {
            AttachmentKind::Mesh { mesh, .. } => Some(&mesh.vertices),
            AttachmentKind::BoundingBox(vertices)
            | AttachmentKind::Path(PathShape { vertices, .. })
            | AttachmentKind::Clipping(Clipping { vertices, .. }) => Some(vertices),
            AttachmentKind::Region { .. } | AttachmentKind::Point { .. } => None,
        }
    }

    /// The names of the atlas regions that it shows, one for each frame.
    pub fn region_names(&self) -> impl Iterator<Item = Cow<'_, str>> {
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
    pub fn new(vertices: Vertices, uvs: impl Iterator<Item = Vec2>, triangles: Triangles) -> Self {
        let mut uv_fours = vec![[Vec2::ZERO; 4]; vertices.count().div_ceil(4)].into_boxed_slice();
        uv_fours.as_flattened_mut().iter_mut().zip(uvs).for_each(|(padded, uv)| *padded = uv);
        Self { vertices, uv_fours, triangles }
    }

    /// One for each vertex: 0 to 1 over the untrimmed picture, from its top left.
    #[inline]
    pub fn uvs(&self) -> &[Vec2] {
        &self.uv_fours.as_flattened()[..self.vertices.count()]
    }
}

impl Art {
    pub fn new(path: Option<Name>, color: Vec4, sequence: Option<Sequence>) -> Self {
        Self { path, color, sequence }
    }

    #[inline]
    pub fn frame_count(&self) -> u32 {
        self.sequence.map_or(1, |sequence| sequence.count)
    }

    /// The frame to show, given the one that a timeline has put on the slot, if any.
    #[inline]
    pub fn frame(&self, keyed: Option<u32>) -> usize {
        self.sequence.map_or(0, |sequence| {
            keyed.unwrap_or(sequence.setup).min(sequence.count.saturating_sub(1)) as usize
        })
    }
}

impl Skin {
    pub fn get(&self, placeholder: PlaceholderId) -> Option<AttachmentId> {
        self.entries.iter().rev().find(|entry| entry.0 == placeholder).map(|entry| entry.1)
    }
}
