//! Making a topology from all of a character's slots.

use std::sync::Arc;

use marionet_core::{Blend, Error, ErrorKind, Remedy, Result, Texture, premultiplied_texture};

use super::clip::{Allowance, Kept, OverLimit};
use super::shown::{Shown, place};
use super::tint::blend_factors;
use super::topology::{Counts, Detail, GeometryRun, Part, Source, Topology, reserve_snugly};
use crate::Skeleton;
use crate::pose::Pose;
use crate::rig::{AttachmentKind, Beside, Clipping, Shape, SlotId};

impl Topology {
    #[inline(never)]
    pub(super) fn list(&mut self, skeleton: &Skeleton, is_new: bool) -> Result<()> {
        skeleton.rig.copies.follow_reloads();
        let order = &skeleton.shown_pose().order;
        let is_changed = is_new || self.order != *order;
        self.order.clone_from(order);
        (self.total, self.has_clip, self.is_cut, self.signature) = Default::default();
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
                self.topology.has_clip = true;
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
        if !self.skeleton.is_visible(shown) {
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
            match clip.as_mut().map_or(Ok(Kept::All), |clip| self.cut(shown, shape, clip))? {
                Kept::All => self.add_part(shown, shape, Source::of(shape, shown), [vertices, indices]),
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
        self.topology.is_cut = true;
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

        let texture = premultiplied_texture(&shape.texture);
        let is_premultiplied = texture.alpha_mode().samples_premultiplied();
        let detail = Detail { slot: shown.id, end };
        let part = || Part::new(shape, shown.data, source, is_premultiplied);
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
            reserve_snugly(&mut topology.parts).push(part());
            reserve_snugly(&mut topology.details).push(detail);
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
            topology.restamp();
        }
        topology.cost = self.allowance.spent();
    }
}
