//! All that a character draws besides positions and colours, kept from frame to frame.

use std::cell::{OnceCell, RefCell};
use std::ops::{Deref, DerefMut, Range};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use glam::Vec2;
use marionet_core::{Blend, Result, Texture, texture_replacements};

use super::clip::Clipper;
use super::patch::Patch;
use super::shown::Shown;
use crate::Skeleton;
use crate::rig::{BoneId, Shape, SlotData, SlotId};

/// Neighbouring triangles of a [`Geometry`](super::Geometry) that share a texture and a blend: one draw call.
#[derive(Clone, Debug, PartialEq)]
pub struct GeometryRun {
    pub(super) texture: Texture,
    pub(super) blend: Blend,
    pub(super) start: Counts,
    pub(super) end: Counts,
}

/// A number of vertices and one of indices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts {
    pub(super) vertices: u32,
    pub(super) indices: u32,
}

/// A shape that is drawn, with what skinning it reads in every frame.
#[derive(Debug)]
pub(super) struct Part {
    pub(super) shape: Arc<Shape>,
    pub(super) bone: BoneId,
    pub(super) source: Source,
    /// Whether its texture's samples are.
    pub(super) is_premultiplied: bool,
}

/// Where a part's vertices come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Bones,
    BonesAndDeform,
    /// They are the next of the clipper's.
    Clipper,
}

/// The rest of a [`Part`], which a steady frame does not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Detail {
    pub(super) slot: SlotId,
    pub(super) end: Counts,
}

#[derive(Debug, Default)]
#[repr(C)] // What a steady frame reads comes first, and so shares its cache lines.
pub(super) struct Topology {
    /// What it was listed from.
    seen: Option<Seen>,
    /// Changes with anything but positions and colours.
    pub(super) stamp: u64,
    pub(super) total: Counts,
    /// Bytes and steps of work that drawing it takes.
    pub(super) cost: u64,
    /// Whether any slot shows a clip, and whether any picture is under one.
    pub(super) has_clip: bool,
    pub(super) is_cut: bool,
    pub(super) signature: OnceCell<u64>,
    /// If it came from the one before by a patch.
    pub(super) patch: Option<Patch>,
    pub(super) parts: Vec<Part>,
    pub(super) runs: Vec<GeometryRun>,
    pub(super) details: Vec<Detail>,
    pub(super) order: Vec<SlotId>,
    pub(super) clipper: Option<Box<Clipper>>,
    /// Memory to work out points in.
    pub(super) points: RefCell<Vec<Vec2>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Seen {
    layout: u32,
    /// Counts only while something is under a clip.
    pose: Option<u32>,
    texture_replacements: u64,
}

/// A character's [`Topology`]. Drawing takes `&self`, hence the lock.
#[derive(Debug, Default)]
pub(crate) struct Retained(Mutex<Topology>);

/// Nobody waits for the lock: a second thread, or a callback that draws the same character, gets a stand-in.
#[derive(Debug)]
pub(super) enum Borrowed<'a> {
    Own(MutexGuard<'a, Topology>),
    StandIn(Box<Topology>),
}

/// Counts the topologies listed, which gives each its stamp.
static LISTED: AtomicU64 = AtomicU64::new(0);

impl Counts {
    /// Where a shape ends that starts here.
    #[inline(always)]
    pub(super) fn after(self, shape: &Shape) -> Self {
        let (vertices, indices) = (shape.body.vertex_count() as u32, shape.body.indices().len() as u32);
        Self { vertices: self.vertices + vertices, indices: self.indices + indices }
    }
}

impl Part {
    #[inline(always)]
    pub(super) fn new(shape: &Arc<Shape>, slot: &SlotData, source: Source, is_premultiplied: bool) -> Self {
        Self { shape: Arc::clone(shape), bone: shape.bone.unwrap_or(slot.bone), source, is_premultiplied }
    }
}

impl Source {
    /// Of a shape that is not clipped.
    #[inline(always)]
    pub(super) fn of(shape: &Shape, shown: &Shown<'_>) -> Self {
        if shape.takes_deform && !shown.pose.deform.is_empty() { Self::BonesAndDeform } else { Self::Bones }
    }
}

impl GeometryRun {
    /// What its triangles show.
    #[inline]
    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    /// The factors for colour. [`Blend::for_alpha`] gives those for alpha.
    #[inline]
    pub fn blend(&self) -> Blend {
        self.blend
    }

    /// The vertices that its triangles use.
    #[inline]
    pub fn vertices(&self) -> Range<usize> {
        self.start.vertices as usize..self.end.vertices as usize
    }

    /// Its part of the indices.
    #[inline]
    pub fn indices(&self) -> Range<usize> {
        self.start.indices as usize..self.end.indices as usize
    }
}

impl Clone for Retained {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Retained {
    #[inline(always)]
    pub(super) fn borrow(&self) -> Borrowed<'_> {
        match self.0.try_lock() {
            Ok(own) => Borrowed::Own(own),
            Err(TryLockError::Poisoned(own)) => Borrowed::Own(own.into_inner()),
            Err(TryLockError::WouldBlock) => Borrowed::StandIn(Box::default()),
        }
    }

    /// The bytes and steps of work that the character took when it was last drawn.
    pub(crate) fn last_cost(&self) -> u64 {
        self.borrow().cost
    }

    /// Lets go of all shapes and textures, after a change of dress.
    pub(crate) fn forget(&mut self) {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
    }
}

impl Deref for Borrowed<'_> {
    type Target = Topology;

    #[inline(always)]
    fn deref(&self) -> &Topology {
        match self {
            Self::Own(own) => own,
            Self::StandIn(stand_in) => stand_in,
        }
    }
}

impl DerefMut for Borrowed<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Topology {
        match self {
            Self::Own(own) => own,
            Self::StandIn(stand_in) => stand_in,
        }
    }
}

impl Topology {
    /// Brings it up to date. After an error it is empty.
    #[inline(always)]
    pub(super) fn update(&mut self, skeleton: &Skeleton) -> Result<()> {
        let revisions = skeleton.revisions();
        let now = |is_clipped: bool| Seen {
            layout: revisions.layout.count(),
            pose: is_clipped.then_some(revisions.pose.0),
            texture_replacements: texture_replacements(),
        };
        if self.seen.is_none_or(|seen| seen != now(seen.pose.is_some())) {
            self.catch_up(skeleton, now(true))?;
        }
        Ok(())
    }

    #[inline(never)]
    fn catch_up(&mut self, skeleton: &Skeleton, now: Seen) -> Result<()> {
        let seen = self.seen.take();
        let changed = (seen.filter(|seen| seen.texture_replacements == now.texture_replacements))
            .and_then(|seen| skeleton.revisions().layout.since(seen.layout));
        if changed.is_none_or(|slots| self.patch(skeleton, slots).is_err()) {
            self.list(skeleton, seen.is_none())?;
        }
        self.seen = Some(Seen { pose: now.pose.filter(|_| self.is_cut), ..now });
        Ok(())
    }

    pub(super) fn restamp(&mut self) {
        (self.stamp, self.patch) = (LISTED.fetch_add(1, Ordering::Relaxed) + 1, None);
    }

    /// Equal for characters whose vertices are the same in the same pose. `None` under a clip.
    #[inline]
    pub(super) fn signature(&self) -> Option<u64> {
        let add = |hash, (part, detail): (&Part, &Detail)| {
            let name = (detail.slot.index() as u64) << 1 | u64::from(part.source == Source::BonesAndDeform);
            mixed(mixed(hash, part.shape.serial), name)
        };
        (!self.is_cut)
            .then(|| *self.signature.get_or_init(|| self.parts.iter().zip(&self.details).fold(0, add)))
    }

    fn clear(&mut self) {
        (self.seen, self.total) = (None, Counts::default());
        self.parts.clear();
        self.details.clear();
        self.runs.clear();
    }

    /// The slot at whose place in the draw order a part is.
    #[inline(always)]
    pub(super) fn place_of(&self, part: usize) -> SlotId {
        self.parts[part].shape.beside.map_or(self.details[part].slot, |beside| beside.slot)
    }

    /// Where a part's vertices and indices start.
    #[inline(always)]
    pub(super) fn start_of(&self, part: usize) -> Counts {
        part.checked_sub(1).map_or_else(Counts::default, |before| self.details[before].end)
    }
}

/// Makes room for one more. It grows by a quarter and not by doubling, since every instance has these lists.
pub(super) fn reserve_snugly<T>(list: &mut Vec<T>) -> &mut Vec<T> {
    if list.len() == list.capacity() {
        list.reserve_exact(4 + list.len() / 4);
    }
    list
}

/// One step of a hash.
#[inline(always)]
fn mixed(hash: u64, word: u64) -> u64 {
    let product = (hash ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    product ^ product >> 29
}
