//! Bringing a topology up to date when a few slots show another picture, as in a blink or a flip-book.
//!
//! It gives what listing all slots would, and leaves to that whatever is not simple.

use std::ops::Range;
use std::sync::Arc;

use marionet_core::premultiplied_texture;

use super::clip::Allowance;
use super::tint::blend_factors;
use super::topology::{Counts, Detail, GeometryRun, Part, Source, Topology, reserve_snugly};
use crate::Skeleton;
use crate::rig::{AttachmentKind, Shape, SlotId};

/// How a topology differs from the one before it.
#[derive(Clone, Debug)]
pub(super) struct Patch {
    pub(super) earlier_stamp: u64,
    /// All others are as they were, and where they were.
    pub(super) parts: Range<usize>,
}

/// All slots have to be listed.
pub(super) struct NotSimple;

impl Topology {
    pub(super) fn patch(
        &mut self,
        skeleton: &Skeleton,
        mut slots: impl Iterator<Item = SlotId>,
    ) -> Result<(), NotSimple> {
        if self.has_clip || skeleton.dress.guests().is_some() {
            return Err(NotSimple);
        }
        self.signature.take();
        let mut changed = None::<Range<usize>>;
        let outcome = slots.try_for_each(|slot| {
            let parts = self.patch_slot(skeleton, slot)?.into_iter().chain(changed.take());
            changed = parts.reduce(|one, other| one.start.min(other.start)..one.end.max(other.end));
            Ok(())
        });
        // Also where it gave up, since a listing cannot see what was patched until then.
        if let Some(parts) = changed {
            let (earlier_stamp, count) = (self.stamp, self.parts.len());
            self.restamp();
            self.patch = Some(Patch { earlier_stamp, parts: parts.start.min(count)..parts.end.min(count) });
        }
        outcome
    }

    /// Returns the parts that are new or have moved, which may reach past the last.
    fn patch_slot(&mut self, skeleton: &Skeleton, slot: SlotId) -> Result<Option<Range<usize>>, NotSimple> {
        let new = only_picture(skeleton, slot)?;
        let old = self.details.iter().position(|detail| detail.slot == slot);
        if old.is_some_and(|old| self.details.get(old + 1).is_some_and(|next| next.slot == slot)) {
            return Err(NotSimple);
        }
        match (old, new) {
            (None, None) => return Ok(None),
            (Some(old), Some((shape, source))) if Arc::ptr_eq(&self.parts[old].shape, shape) => {
                self.parts[old].source = source;
                return Ok(None);
            }
            _ => {}
        }

        let (at, data) = (old.unwrap_or_else(|| self.parts_before(slot)), &skeleton.rig.slots[slot.index()]);
        let start = self.start_of(at);
        let old_end = old.map_or(start, |old| self.details[old].end);
        let new_end = new.map_or(start, |(shape, _)| start.after(shape));
        let moved = |counts: Counts| Counts {
            vertices: counts.vertices - old_end.vertices + new_end.vertices,
            indices: counts.indices - old_end.indices + new_end.indices,
        };
        let texture = new.map(|(shape, _)| premultiplied_texture(&shape.texture));
        let is_premultiplied = texture.is_some_and(|texture| texture.alpha_mode().samples_premultiplied());
        // Runs may grow and shrink, but not come or go.
        let takes_it = |run: &GeometryRun| match texture {
            _ if run.start.indices > start.indices || run.end.indices < old_end.indices => false,
            Some(texture) => {
                run.texture == *texture && run.blend == blend_factors(data.blend, is_premultiplied)
            }
            None => (run.start, run.end) != (start, old_end),
        };
        let run = self.runs.iter().position(takes_it).ok_or(NotSimple)?;
        let (total, mut allowance) = (moved(self.total), Allowance::new(skeleton.rig.most_drawn()));
        allowance
            .spend_on_triangles(total.vertices as usize, total.indices as usize)
            .map_err(|_| NotSimple)?;

        (self.total, self.cost) = (total, allowance.spent());
        self.runs[run].end = moved(self.runs[run].end);
        self.runs[run + 1..]
            .iter_mut()
            .for_each(|run| (run.start, run.end) = (moved(run.start), moved(run.end)));
        self.details[at..].iter_mut().for_each(|detail| detail.end = moved(detail.end));
        let part = new.map(|(shape, source)| Part::new(shape, data, source, is_premultiplied));
        match (part, old) {
            (Some(part), Some(_)) => self.parts[at] = part,
            (Some(part), None) => {
                reserve_snugly(&mut self.parts).insert(at, part);
                reserve_snugly(&mut self.details).insert(at, Detail { slot, end: new_end });
            }
            (None, _) => {
                self.parts.remove(at);
                self.details.remove(at);
            }
        }
        Ok(Some(at..if old_end == new_end { at + 1 } else { usize::MAX }))
    }

    fn parts_before(&self, slot: SlotId) -> usize {
        let earlier = self.order.iter().take_while(|earlier| **earlier != slot);
        earlier.fold(0, |parts, &earlier| {
            parts + self.details[parts..].iter().take_while(|detail| detail.slot == earlier).count()
        })
    }
}

/// What a slot draws, if that is one picture or none.
fn only_picture(skeleton: &Skeleton, slot: SlotId) -> Result<Option<(&Arc<Shape>, Source)>, NotSimple> {
    let Some(shown) = skeleton.shown(slot) else { return Ok(None) };
    if shown.attachment.is_some_and(|attachment| matches!(attachment.kind, AttachmentKind::Clipping(_))) {
        return Err(NotSimple);
    }
    if !skeleton.is_visible(&shown) {
        return Ok(None);
    }
    let pictures = skeleton.pictures(&shown);
    match pictures.shapes {
        _ if pictures.is_refused => Err(NotSimple),
        [] => Ok(None),
        [shape] if shape.color.w > 0.0 && !shape.body.indices().is_empty() && shape.beside.is_none() => {
            Ok(Some((shape, Source::of(shape, &shown))))
        }
        _ => Err(NotSimple),
    }
}
