//! All that a character draws besides positions and colours, kept from frame to frame.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut, Range};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use glam::Vec2;
use marionet_core::{
    Blend, Error, ErrorKind, Remedy, Result, Texture, premultiplied_texture, texture_replacements,
};

use super::clip::{Allowance, Clipper, Kept, OverLimit};
use super::shown::{Shown, place};
use super::tint::blend_factors;
use crate::Skeleton;
use crate::pose::Pose;
use crate::rig::{AttachmentKind, Beside, BoneId, Clipping, Shape, SlotId};

/// Neighbouring triangles of a [`Geometry`](super::Geometry) that share a texture and a blend: one draw call.
#[derive(Clone, Debug, PartialEq)]
pub struct GeometryRun {
    texture: Texture,
    blend: Blend,
    start: Counts,
    end: Counts,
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
    /// Equal for characters whose vertices are the same in the same pose. `None` under a clip.
    pub(super) signature: Option<u64>,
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
            layout: revisions.layout.0,
            pose: is_clipped.then_some(revisions.pose.0),
            texture_replacements: texture_replacements(),
        };
        if self.seen.is_none_or(|seen| seen != now(seen.pose.is_some())) {
            let before = now(true);
            self.list(skeleton)?;
            self.seen = Some(Seen { pose: before.pose.filter(|_| self.signature.is_none()), ..before });
        }
        Ok(())
    }

    #[inline(never)]
    fn list(&mut self, skeleton: &Skeleton) -> Result<()> {
        skeleton.rig.copies.follow_reloads();
        let order = &skeleton.shown_pose().order;
        let is_changed = self.seen.take().is_none() || self.order != *order;
        self.order.clone_from(order);
        (self.total, self.signature) = (Counts::default(), Some(0));
        self.clipper.iter_mut().for_each(|clipper| clipper.clear());
        let allowance = Allowance::new(skeleton.rig.most_drawn());
        let mut lister = Lister { topology: self, skeleton, allowance, parts: 0, runs: 0, is_changed };
        match lister.add_slots() {
            Ok(()) => lister.finish(),
            Err(slot) => {
                *self = Self::default();
                return Err(over_limit(skeleton, slot));
            }
        }
        Ok(())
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

#[cold]
fn over_limit(skeleton: &Skeleton, slot: SlotId) -> Error {
    let rig = &skeleton.rig;
    let cause = format!(
        "its meshes, overlays and clips multiply into more triangles than the limit `memory_bytes` of {} allows one character",
        rig.limits.memory_bytes
    );
    let place = format!("slot {:?}", rig.slots[slot.index()].name);
    Error::new(ErrorKind::LimitExceeded, cause).with_remedy(Remedy::RaiseLimit).at(place).in_file(&*rig.name)
}

/// Writes a new topology over the old one, and notes whether they differ.
struct Lister<'a> {
    topology: &'a mut Topology,
    skeleton: &'a Skeleton,
    allowance: Allowance,
    /// How many have been listed.
    parts: usize,
    runs: usize,
    is_changed: bool,
}

/// A clip that cuts the slots being listed.
struct OpenClip<'a> {
    clip: &'a Clipping,
    slot: Shown<'a>,
    /// The clipper gets the polygon at the first cut, since clips often hang over slots that show nothing.
    is_placed: bool,
}

impl<'a> Lister<'a> {
    /// Fails with the slot that went over the allowance.
    fn add_slots(&mut self) -> Result<(), SlotId> {
        let (skeleton, mut open) = (self.skeleton, None::<OpenClip<'a>>);
        let Pose { slots, order, .. } = skeleton.shown_pose();
        for &id in order {
            self.add_guests(Beside { slot: id, is_after: false }, &mut open)?;
            let ends_clip = open.as_ref().is_some_and(|open| open.clip.end == Some(id));
            let is_empty = slots[id.index()].attachment.is_none() && skeleton.dress.slot(id).is_none();
            let shown = if is_empty { None } else { skeleton.shown(id) };
            if let Some(slot) = shown
                && let Some(AttachmentKind::Clipping(clip)) = slot.attachment.map(|shown| &shown.kind)
            {
                if open.is_none() || ends_clip && skeleton.rig.switches.clip_can_close_clip {
                    // Fewer than three vertices clip nothing.
                    open = (clip.vertices.count() >= 3).then_some(OpenClip { clip, slot, is_placed: false });
                }
                self.add_guests(Beside { slot: id, is_after: true }, &mut open)?;
                continue;
            }
            if let Some(shown) = shown {
                self.add_slot(&shown, None, &mut open).map_err(|OverLimit| id)?;
            }
            self.add_guests(Beside { slot: id, is_after: true }, &mut open)?;
            if ends_clip {
                open = None;
            }
        }
        Ok(())
    }

    /// Adds the pictures of other slots that are drawn at `place`.
    #[inline(always)]
    fn add_guests(&mut self, place: Beside, clip: &mut Option<OpenClip<'a>>) -> Result<(), SlotId> {
        self.skeleton.dress.guests().map_or(Ok(()), |guests| self.add_guests_among(guests, place, clip))
    }

    #[inline(never)]
    fn add_guests_among(
        &mut self,
        guests: &[(Beside, SlotId)],
        place: Beside,
        clip: &mut Option<OpenClip<'a>>,
    ) -> Result<(), SlotId> {
        let (skeleton, from_here) =
            (self.skeleton, &guests[guests.partition_point(|guest| guest.0 < place)..]);
        let here = from_here.iter().take_while(|guest| guest.0 == place);
        here.filter_map(|guest| skeleton.shown(guest.1))
            .try_for_each(|shown| self.add_slot(&shown, Some(place), clip).map_err(|OverLimit| shown.id))
    }

    /// Adds those of its pictures that are drawn at `place`, or at its own.
    #[inline(always)]
    fn add_slot(
        &mut self,
        shown: &Shown<'a>,
        place: Option<Beside>,
        clip: &mut Option<OpenClip<'a>>,
    ) -> Result<(), OverLimit> {
        if !(self.skeleton.color.w > 0.0 && shown.pose.color.w > 0.0) {
            return Ok(());
        }
        let pictures = self.skeleton.pictures(shown);
        if pictures.is_refused {
            return Err(OverLimit);
        }
        for shape in pictures.shapes {
            let (vertices, indices) = (shape.body.vertex_count(), shape.body.indices().len());
            if shape.color.w <= 0.0 || indices == 0 || shape.beside != place {
                continue;
            }
            self.allowance.spend_on_triangles(vertices, indices)?;
            let is_deformed = shape.takes_deform && !shown.pose.deform.is_empty();
            let source = if is_deformed { Source::BonesAndDeform } else { Source::Bones };
            match clip.as_mut().map_or(Ok(Kept::All), |clip| self.cut(shown, shape, clip))? {
                Kept::All => self.add_part(shown, shape, source, [vertices, indices]),
                Kept::Some { indices: 0, .. } => {}
                Kept::Some { vertices, indices } => {
                    self.add_part(shown, shape, Source::Clipper, [vertices, indices]);
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn cut(&mut self, shown: &Shown<'_>, shape: &Shape, open: &mut OpenClip<'_>) -> Result<Kept, OverLimit> {
        self.topology.signature = None;
        let (clipper, points) =
            (self.topology.clipper.get_or_insert_default(), self.topology.points.get_mut());
        if !std::mem::replace(&mut open.is_placed, true) {
            open.slot.skinning().place(&open.clip.vertices, points);
            clipper.open(open.clip, points, &mut self.allowance)?;
        }
        place(&shape.body, shown.skinning_of(shape), points);
        clipper.cut(shape, points, &mut self.allowance)
    }

    #[inline(always)]
    fn add_part(&mut self, shown: &Shown<'_>, shape: &Arc<Shape>, source: Source, size: [usize; 2]) {
        let topology = &mut *self.topology;
        let start = topology.total;
        let end =
            Counts { vertices: start.vertices + size[0] as u32, indices: start.indices + size[1] as u32 };
        topology.total = end;
        if let Some(signature) = &mut topology.signature {
            let name = (shown.id.index() as u64) << 1 | u64::from(source == Source::BonesAndDeform);
            *signature = mixed(mixed(*signature, shape.serial), name);
        }

        let texture = premultiplied_texture(&shape.texture);
        let is_premultiplied = texture.alpha_mode().samples_premultiplied();
        let detail = Detail { slot: shown.id, end };
        let bone = shape.bone.unwrap_or(shown.data.bone);
        let part = || Part { shape: Arc::clone(shape), bone, source, is_premultiplied };
        if let Some((old, old_detail)) =
            topology.parts.get_mut(self.parts).zip(topology.details.get_mut(self.parts))
        {
            let is_clipped = source == Source::Clipper || old.source == Source::Clipper;
            let is_same = Arc::ptr_eq(&old.shape, shape)
                && (*old_detail, old.is_premultiplied) == (detail, is_premultiplied);
            if is_clipped || !is_same {
                (*old, *old_detail, self.is_changed) = (part(), detail, true);
            }
            old.source = source;
        } else {
            push_snugly(&mut topology.parts, part());
            push_snugly(&mut topology.details, detail);
            self.is_changed = true;
        }
        self.parts += 1;
        self.extend_runs(texture, blend_factors(shown.data.blend, is_premultiplied), start, end);
    }

    /// Runs follow from the parts, save for a texture whose alpha mode was changed.
    #[inline(always)]
    fn extend_runs(&mut self, texture: &Texture, blend: Blend, start: Counts, end: Counts) {
        let runs = &mut self.topology.runs;
        let fits = |run: &&mut GeometryRun| run.texture == *texture && run.blend == blend;
        if let Some(last) = runs.get_mut(self.runs.wrapping_sub(1)).filter(fits) {
            last.end = end;
            return;
        }
        if let Some(old) = runs.get_mut(self.runs).filter(fits) {
            self.is_changed |= old.start != start;
            (old.start, old.end) = (start, end);
        } else {
            runs.truncate(self.runs);
            runs.push(GeometryRun { texture: texture.clone(), blend, start, end });
            self.is_changed = true;
        }
        self.runs += 1;
    }

    fn finish(self) {
        let topology = self.topology;
        if self.is_changed || (topology.parts.len(), topology.runs.len()) != (self.parts, self.runs) {
            topology.parts.truncate(self.parts);
            topology.details.truncate(self.parts);
            topology.runs.truncate(self.runs);
            topology.stamp = LISTED.fetch_add(1, Ordering::Relaxed) + 1;
        }
        topology.cost = self.allowance.spent();
    }
}

/// Grows by a quarter and not by doubling, since every instance has these lists.
fn push_snugly<T>(list: &mut Vec<T>, item: T) {
    if list.len() == list.capacity() {
        list.reserve_exact(4 + list.len() / 4);
    }
    list.push(item);
}

/// One step of a hash.
#[inline(always)]
fn mixed(hash: u64, word: u64) -> u64 {
    let product = (hash ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    product ^ product >> 29
}
