//! Animations in JSON: which timelines there are, and what their keys hold besides numbers.

use std::collections::HashMap;

use crate::tape::Value;
use marionet_core::Result;

use super::constraints::ik_flags;
use super::{Names, Reader, cue};
use crate::data::{
    AnimationId, BoneId, Cue, Inherit, OrderKey, Owner, SequenceKey, SequenceMode, SettingChannels, SkinId,
    SlotId, Target, Version,
};
use crate::draft::{check_folder, physics_target};
use crate::fault::fault;
use crate::words::{
    ATTACHMENT_TIMELINES, AttachmentTimeline, BONE_TIMELINES, FAMILIES, Family, INHERITS, PATH_TIMELINES,
    PHYSICS_TIMELINES, SEQUENCE_MODES, SLIDER_TIMELINES, SLOT_TIMELINES, SLOT_TIMELINES_3, Words,
};

impl<'t> Reader<'t> {
    pub(super) fn animations(&mut self, root: Value<'t>) -> Result<()> {
        let (mut names, mut animations) = (Names::new("animation"), Vec::new());
        let all_slots = self.draft.all_slots();
        for animation in root.members_of("animations")? {
            animation.members()?;
            self.slot_timelines(animation)?;
            self.bone_timelines(animation)?;
            self.constraint_timelines(animation)?;
            self.attachment_timelines(animation)?;
            self.order_timelines(animation, &all_slots)?;
            if let Some(list) = animation.get("events") {
                let cues = self.each_key(list, |this, key| this.event_key(key))?;
                self.timeline(Target::Events(cues), list)?;
            }
            animations.push(self.draft.finish_animation(animation.key())?);
            names.push(animation.key());
        }
        self.draft.rig.animations = animations;
        let is_slider =
            |object: &Value<'_>| object.word_or("type", FAMILIES, Family::Ik) == Ok(Family::Slider);
        for (position, object) in root.items_of("constraints")?.filter(is_slider).enumerate() {
            let animation = AnimationId(names.named(object.require("animation")?)?);
            self.draft.set_slider_animation(self.draft.family(Family::Slider)[position], animation);
        }
        Ok(())
    }

    /// What the timeline filed as `list` drives. An unknown one gives a warning.
    fn kind_of<T: Copy>(&mut self, list: Value<'_>, spellings: &[Words<T>]) -> Option<T> {
        let (mut words, name) = (spellings.iter().copied().flatten(), list.key());
        let found = words.find(|(word, _)| word.eq_ignore_ascii_case(name)).map(|word| word.1);
        if found.is_none() {
            self.draft.warn(format_args!("timelines of the unknown kind {:?} are left out", list.key()));
        }
        found
    }

    fn slot_timelines(&mut self, animation: Value<'_>) -> Result<()> {
        for timelines in animation.members_of("slots")? {
            let slot = SlotId(self.slots.keyed(timelines)?);
            for list in timelines.members()? {
                let target = match self.kind_of(list, &[SLOT_TIMELINES, SLOT_TIMELINES_3]) {
                    Some(Some(channels)) => Target::Color(slot, channels),
                    Some(None) => Target::Attachment(
                        slot,
                        self.each_key(list, |this, key| {
                            key.optional_text("name")?
                                .map(|name| this.draft.placeholder(slot, name))
                                .transpose()
                        })?,
                    ),
                    None => continue,
                };
                self.timeline(target, list)?;
            }
        }
        Ok(())
    }

    fn bone_timelines(&mut self, animation: Value<'_>) -> Result<()> {
        let inherit = |key: Value<'_>| key.word_or("inherit", INHERITS, Inherit::Normal);
        for timelines in animation.members_of("bones")? {
            let bone = BoneId(self.bones.keyed(timelines)?);
            for list in timelines.members()? {
                if self.draft.version == Version::V2_1
                    && let Some(axis) = ["flipX", "flipY"].iter().position(|&word| word == list.key())
                {
                    let keys = self.each_key(list, |_, key| key.flag_or(["x", "y"][axis], false))?;
                    self.timeline(Target::Flip(bone, axis as u8, keys), list)?;
                    continue;
                }
                let target = match self.kind_of(list, &[BONE_TIMELINES]) {
                    Some(Some(channels)) => Target::Bone(bone, channels),
                    Some(None) => Target::Inherit(bone, self.each_key(list, |_, key| inherit(key))?),
                    None => continue,
                };
                self.timeline(target, list)?;
            }
        }
        Ok(())
    }

    fn constraint_timelines(&mut self, animation: Value<'_>) -> Result<()> {
        for &(group, family) in FAMILIES {
            let is_older_path = family == Family::Path && animation.get(group).is_none();
            for member in animation.members_of(if is_older_path { "paths" } else { group })? {
                let is_global = family == Family::Physics && member.key().is_empty();
                let constraint = (!is_global).then(|| self.find_constraint(family, member.key(), member));
                match (family, constraint.transpose()?) {
                    (Family::Ik, Some(id)) => {
                        let flags = self.each_key(member, |_, key| ik_flags(key))?;
                        self.timeline(Target::Ik(id, flags), member)?;
                    }
                    (Family::Transform, Some(id)) => {
                        self.timeline(Target::Setting(id, SettingChannels::TransformMixes), member)?;
                    }
                    (Family::Path | Family::Slider, Some(id)) => {
                        let words = if family == Family::Path { PATH_TIMELINES } else { SLIDER_TIMELINES };
                        for list in member.members()? {
                            let Some(channels) = self.kind_of(list, &[words]) else { continue };
                            self.timeline(Target::Setting(id, channels), list)?;
                        }
                    }
                    (_, id) => {
                        for list in member.members()? {
                            let Some(setting) = self.kind_of(list, &[PHYSICS_TIMELINES]) else { continue };
                            self.timeline(physics_target(id, setting), list)?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn attachment_timelines(&mut self, animation: Value<'_>) -> Result<()> {
        let deforms = animation.members_of(self.deform_word(animation))?;
        for slots in animation.members_of("attachments")?.chain(deforms) {
            // DragonBones' exporter leaves the default skin's name empty.
            let is_default = slots.key().is_empty() && self.skins.get("").is_none();
            let skin = SkinId(self.skins.find(if is_default { "default" } else { slots.key() }, slots)?);
            for attachments in slots.members()? {
                let slot = SlotId(self.slots.keyed(attachments)?);
                for timelines in attachments.members()? {
                    timelines.check(self.timelines_of_attachment(skin, slot, timelines))?;
                }
            }
        }
        Ok(())
    }

    fn timelines_of_attachment(&mut self, skin: SkinId, slot: SlotId, timelines: Value<'_>) -> Result<()> {
        // Up to 4.0 there is only deform, and its keys stand here directly.
        if timelines.is_array() {
            let owner = self.draft.owner(skin, slot, timelines.key())?;
            return self.deform(owner, timelines);
        }
        for list in timelines.members()? {
            let owner = self.draft.owner(skin, slot, timelines.key())?;
            match self.kind_of(list, &[ATTACHMENT_TIMELINES]) {
                Some(AttachmentTimeline::Deform) => self.deform(owner, list)?,
                Some(AttachmentTimeline::Sequence) => self.sequence(owner, list)?,
                None => {}
            }
        }
        Ok(())
    }

    fn deform(&mut self, owner: Owner, list: Value<'_>) -> Result<()> {
        let keys = self.each_key(list, |this, key| {
            let deltas = key.get("vertices").map(Value::numbers).transpose()?.unwrap_or_default();
            this.draft.deform_key(&owner, key.count_or("offset", 0)? as usize, &deltas)
        })?;
        self.timeline(Target::Deform(Box::new((owner, keys))), list)
    }

    fn sequence(&mut self, owner: Owner, list: Value<'_>) -> Result<()> {
        self.draft.check_has_frames(&owner)?;
        let mut delay = 0.0;
        let keys = self.each_key(list, |_, key| {
            delay = key.number_or("delay", delay)?;
            let mode = key.word_or("mode", SEQUENCE_MODES, SequenceMode::Hold)?;
            Ok(SequenceKey { mode, index: key.count_or("index", 0)?, delay })
        })?;
        self.timeline(Target::Sequence(Box::new((owner, keys))), list)
    }

    fn order_timelines(&mut self, animation: Value<'_>, all_slots: &[SlotId]) -> Result<()> {
        if let Some(list) = animation.either("drawOrder", "draworder") {
            let keys = self.order_keys(list, all_slots, &|slot| Some(slot.index()))?;
            self.timeline(Target::DrawOrder(keys), list)?;
        }
        for folder in animation.items_of("drawOrderFolder")? {
            let names = folder.require("slots")?.items()?;
            let slots: Box<[SlotId]> = names.map(|name| self.slot_named(name)).collect::<Result<_>>()?;
            folder.check(check_folder(&slots))?;
            let places: HashMap<SlotId, usize> = slots.iter().copied().zip(0..).collect();
            let list = folder.require("keys")?;
            let keys = self.order_keys(list, &slots, &|slot| places.get(&slot).copied())?;
            self.timeline(Target::Folder(Box::new((slots, keys))), list)?;
        }
        Ok(())
    }

    fn order_keys(
        &mut self,
        list: Value<'_>,
        slots: &[SlotId],
        place_of: &dyn Fn(SlotId) -> Option<usize>,
    ) -> Result<Box<[OrderKey]>> {
        let mut moves = Vec::new();
        self.each_key(list, |this, key| {
            moves.clear();
            for entry in key.items_of("offsets")? {
                let name = entry.require("slot")?;
                let place = place_of(this.slot_named(name)?);
                let place = place.ok_or_else(|| name.blame(fault!("this slot is not in the folder")))?;
                moves.push((place, entry.require("offset")?.integer()?));
            }
            this.draft.order_key(slots, &moves)
        })
    }

    fn event_key(&self, key: Value<'_>) -> Result<Cue> {
        let defaults = &self.draft.rig.events[self.events.named(key.require("name")?)? as usize];
        Ok(Cue { time: key.number_or("time", 0.0)?, ..cue(key, defaults)? })
    }

    fn each_key<T>(
        &mut self,
        list: Value<'_>,
        mut read: impl FnMut(&mut Self, Value<'_>) -> Result<T>,
    ) -> Result<Box<[T]>> {
        let keys = list.items()?;
        list.check(self.draft.meter.take(keys.len(), size_of::<T>()))?;
        let mut all = Vec::with_capacity(keys.len());
        for key in keys {
            all.push(key.check(read(self, key.object()?))?);
        }
        Ok(all.into())
    }
}
