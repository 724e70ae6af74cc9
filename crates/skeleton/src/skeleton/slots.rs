//! Skins, and what slots show.

use std::sync::Arc;

use marionet_core::{Color, Result};

use crate::apply::PoseWriter;
use crate::draw::{from_bytes, to_bytes};
use crate::rig::{AttachmentId, BoneId, ConstraintId, FromIndex, Plan, SkinId};
use crate::{Find, Rig, Skeleton, SlotId};

impl Skeleton {
    /// Wears one skin, over the default skin, and returns the slots to the setup pose.
    pub fn set_skin(&mut self, name: &str) -> Result<()> {
        self.set_skins([name])
    }

    /// Wears several skins at once, of which later ones win, or none. Slots return to the setup
    /// pose. A wrong name changes nothing.
    pub fn set_skins(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        self.put_on_skins(&self.rig.find_skins(names)?, true);
        Ok(())
    }

    /// The same, but slots keep their colours and draw order, and show the new skins' version of
    /// what they showed. Where those have none, the old attachment stays.
    pub fn set_skins_keeping_slots(
        &mut self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<()> {
        self.put_on_skins(&self.rig.find_skins(names)?, false);
        Ok(())
    }

    /// The names of the skins that are worn: its own, then its outfit's.
    pub fn skins(&self) -> impl ExactSizeIterator<Item = &str> {
        self.plan.skins.iter().map(|skin| &*self.rig.skins[skin.index()].name)
    }

    /// Replaces the outfit's skins, which follow the character's own. Each slot keeps its key.
    pub(crate) fn set_outfit_skins(&mut self, skins: Vec<SkinId>) {
        let own = &self.plan.skins[..self.plan.skins.len() - self.dress.skins.len()];
        let (old_plan, plan) = (Arc::clone(&self.plan), self.rig.plan(&[own, &skins].concat(), []));
        self.adopt_plan(plan);
        self.dress.skins = skins;
        self.catch_up_since(&old_plan);
        self.refresh();
    }

    /// Tracks skipped whatever the old plan lacked. This gives those parts their animated values at once,
    /// from a trial pass, so that no event fires and all else stays as the game left it.
    fn catch_up_since(&mut self, old: &Plan) {
        let (rig, plan) = (&*self.rig, &*self.plan);
        let mut trial = self.pose.clone();
        trial.slots.iter_mut().for_each(|slot| slot.show(rig, plan, slot.placeholder));
        self.player.clone().apply(
            &mut PoseWriter { rig, plan, pose: &mut trial },
            &mut self.physics.clone(),
            None,
        );
        for (index, (slot, animated)) in self.pose.slots.iter_mut().zip(trial.slots).enumerate() {
            let before = slot.attachment;
            slot.show(rig, plan, slot.placeholder);
            if !old.active_slots()[index] {
                *slot = animated;
            } else if slot.attachment != before && slot.attachment == animated.attachment {
                (slot.deform, slot.frame) = (animated.deform, animated.frame);
            }
        }
        for bone in (0..rig.bones.len()).filter(|&bone| !old.has_bone(BoneId::new(bone))) {
            self.pose.numbers.bones[bone] = trial.numbers.bones[bone];
        }
        for id in (0..rig.constraints.len()).filter(|&id| !old.has_constraint(ConstraintId::new(id))) {
            self.pose.numbers.constraints[id] = trial.numbers.constraints[id];
        }
        self.pose.numbers.changes = trial.numbers.changes;
    }

    fn put_on_skins(&mut self, own: &[SkinId], resets_slots: bool) {
        let skins = &[own, &self.dress.skins].concat();
        if !resets_slots {
            self.carry_attachments_over(skins);
        }
        let shown = if resets_slots { &[][..] } else { &self.pose.slots };
        self.adopt_plan(self.rig.plan(skins, shown.iter().map(|slot| slot.attachment)));
        self.has_skin = true;
        if resets_slots {
            self.pose.reset_slots(&self.rig, &self.plan);
        }
        self.refresh();
    }

    fn carry_attachments_over(&mut self, skins: &[SkinId]) {
        let (old, new) = (self.rig.offered_by(&self.plan.skins), self.rig.offered_by(skins));
        for (slot, data) in self.pose.slots.iter_mut().zip(&self.rig.slots) {
            let shows_old = slot
                .placeholder
                .filter(|key| slot.attachment.is_some() && old[key.index()] == slot.attachment);
            let key = if self.has_skin { shows_old } else { data.attachment };
            if let Some(attachment) = key.and_then(|key| new[key.index()]) {
                slot.placeholder = key;
                slot.attach(&self.rig, Some(attachment));
            }
        }
    }

    /// Returns attachments, colours and draw order to the setup pose.
    pub fn reset_slots(&mut self) {
        self.pose.reset_slots(&self.rig, &self.plan);
        self.after_slot_edit();
    }

    /// The key of the attachment that a slot shows.
    pub fn attachment(&self, slot: impl Find<SlotId>) -> Result<Option<&str>> {
        let slot = &self.shown_pose().slots[self.rig.find::<SlotId>(slot)?.index()];
        Ok(slot.attachment.and(slot.placeholder).map(|key| &*self.rig.placeholders[key.index()].name))
    }

    /// Shows the attachment that the worn skins offer under `key`, or nothing, until an animation
    /// keys the slot.
    pub fn set_attachment(&mut self, slot: impl Find<SlotId>, key: Option<&str>) -> Result<()> {
        let slot = self.rig.find(slot)?;
        self.show(slot, key)
    }

    fn show(&mut self, slot: SlotId, key: Option<&str>) -> Result<()> {
        let (rig, plan) = (&*self.rig, &*self.plan);
        let offered = || rig.placeholders_of(slot).iter().copied().filter(|&key| plan.lookup(key).is_some());
        let name = |key: crate::rig::PlaceholderId| &*rig.placeholders[key.index()].name;
        let find = |key: &str| {
            offered().find(|&offer| name(offer) == key).ok_or_else(|| {
                let error = rig.unknown("attachment", key, &mut offered().map(name));
                let is_elsewhere = rig.find_placeholder(slot, key).is_some();
                let error = if is_elsewhere { error.with_help("no skin that is worn has it") } else { error };
                error.at(format!("slot {:?}", rig.slots[slot.index()].name))
            })
        };
        let key = key.map(find).transpose()?;
        let is_path = |id: Option<AttachmentId>| id.is_some_and(|id| rig.is_path(id));
        let was_path = is_path(self.pose.slots[slot.index()].attachment);
        self.pose.show(rig, plan, slot, key);
        self.is_edited |= was_path || is_path(self.pose.slots[slot.index()].attachment);
        self.after_slot_edit();
        Ok(())
    }

    /// A slot's colour, with straight alpha.
    pub fn slot_color(&self, slot: impl Find<SlotId>) -> Result<Color> {
        Ok(to_bytes(self.shown_pose().slots[self.rig.find::<SlotId>(slot)?.index()].color))
    }

    /// Tints a slot until an animation keys its colour.
    pub fn set_slot_color(&mut self, slot: impl Find<SlotId>, color: Color) -> Result<()> {
        let slot: SlotId = self.rig.find(slot)?;
        self.pose.tint(slot, from_bytes(color), self.pose.slots[slot.index()].dark);
        self.after_slot_edit();
        Ok(())
    }

    /// Sets the colour that the dark parts of a slot's picture take; its alpha is ignored. White
    /// makes a flat silhouette, as for a hit flash, and black is no change.
    pub fn set_slot_dark_color(&mut self, slot: impl Find<SlotId>, color: Color) -> Result<()> {
        let slot: SlotId = self.rig.find(slot)?;
        self.pose.tint(slot, self.pose.slots[slot.index()].color, from_bytes(color).truncate());
        self.after_slot_edit();
        Ok(())
    }

    /// All slots, back to front.
    pub fn draw_order(&self) -> &[SlotId] {
        &self.shown_pose().order
    }

    /// Sliders work on a copy of the slots, which must be made again for a change to show.
    fn after_slot_edit(&mut self) {
        if self.plan.has_sliders {
            self.refresh();
        }
    }
}

impl Rig {
    fn find_skins(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<SkinId>> {
        names.into_iter().map(|name| self.find(name.as_ref())).collect()
    }
}
