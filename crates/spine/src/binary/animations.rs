//! Animations in binary files: groups of timelines in a fixed order.

use marionet_core::Result;

use super::{Reader, meaning};
use crate::data::Version::{V3_1_5, V3_2, V3_3, V4_0, V4_1, V4_2, V4_3};
use crate::data::{Cue, FromIndex, OrderKey, Owner, SequenceKey, SettingChannels, SkinId, SlotId, Target};
use crate::draft::{check_folder, physics_target};
use crate::fault::{ensure, within};
use crate::words::{
    ATTACHMENT_TIMELINES, AttachmentTimeline, BONE_TIMELINES, BONE_TIMELINES_3, Family, INHERITS,
    PATH_TIMELINES, PHYSICS_TIMELINES, SEQUENCE_MODES, SLIDER_TIMELINES, SLOT_TIMELINES, SLOT_TIMELINES_3,
};

impl Reader<'_> {
    pub(super) fn animations(&mut self) -> Result<()> {
        let all_slots = self.draft.all_slots();
        self.draft.animation.reserve();
        let animations = self.list("animations", 7, |this| {
            let name = this.name()?;
            this.animation(&all_slots).map_err(within("animation", &name))?;
            this.draft.finish_animation(&name)
        })?;
        self.draft.rig.animations = animations;
        Ok(())
    }

    fn animation(&mut self, all_slots: &[SlotId]) -> Result<()> {
        if self.since(V4_0) {
            let _timeline_count = self.input.varint()?;
        }
        self.slot_timelines()?;
        self.bone_timelines()?;
        // 3.0 and 3.1 have transform constraints, but no keys for them.
        let families = if self.since(V3_2) { usize::MAX } else { 1 };
        for family in self.listed_families().take(families) {
            for _ in 0..self.count("keyed constraints", 2)? {
                self.constraint_timelines(family)?;
            }
        }
        self.attachment_timelines()?;
        let keys =
            if self.since(V3_1_5) { self.order_keys(all_slots)? } else { self.early_order_keys(all_slots)? };
        self.draft.add_timeline(Target::DrawOrder(keys))?;
        for _ in 0..if self.since(V4_3) { self.count("draw order folders", 2)? } else { 0 } {
            let slots = self.list("slots", 1, Self::slot_id)?;
            check_folder(&slots)?;
            let keys = self.order_keys(&slots)?;
            self.draft.add_timeline(Target::Folder(Box::new((slots.into(), keys))))?;
        }
        let cues = self.stepped_keys(Self::event_key)?;
        self.draft.add_timeline(Target::Events(cues))?;
        if self.since(V4_3) { self.skip_editor_color() } else { Ok(()) }
    }

    fn timeline_count(&mut self) -> Result<usize> {
        self.count("timelines", 2)
    }

    fn slot_timelines(&mut self) -> Result<()> {
        let kinds = if self.since(V4_0) { SLOT_TIMELINES } else { SLOT_TIMELINES_3 };
        for _ in 0..self.count("keyed slots", 2)? {
            let slot = self.slot_id()?;
            for _ in 0..self.timeline_count()? {
                let kind = if self.since(V3_3) {
                    self.word("slot timeline type", kinds)?
                } else {
                    self.early_slot_kind()?
                };
                if let Some(channels) = kind {
                    self.numeric_timeline(Target::Color(slot, channels))?;
                    continue;
                }
                let keys = self.stepped_keys(|this, _| this.placeholder(slot))?;
                self.draft.add_timeline(Target::Attachment(slot, keys))?;
            }
        }
        Ok(())
    }

    fn bone_timelines(&mut self) -> Result<()> {
        let kinds = if self.since(V4_0) { BONE_TIMELINES } else { BONE_TIMELINES_3 };
        for _ in 0..self.count("keyed bones", 2)? {
            let bone = self.bone_id()?;
            for _ in 0..self.timeline_count()? {
                if !self.since(V3_2) {
                    self.early_bone_timeline(bone)?;
                    continue;
                }
                if let Some(channels) = self.word("bone timeline type", kinds)? {
                    self.numeric_timeline(Target::Bone(bone, channels))?;
                    continue;
                }
                let keys = self.stepped_keys(|this, _| this.word("inherit mode", INHERITS))?;
                self.draft.add_timeline(Target::Inherit(bone, keys))?;
            }
        }
        Ok(())
    }

    fn constraint_timelines(&mut self, family: Family) -> Result<()> {
        let number = self.input.varint()?;
        if family == Family::Physics {
            return self.physics_timelines(number);
        }
        let constraint = self.constraint_id(family, number)?;
        let kinds = match family {
            Family::Ik => return self.ik_timeline(constraint),
            Family::Transform => {
                return self.numeric_timeline(Target::Setting(constraint, SettingChannels::TransformMixes));
            }
            Family::Path => PATH_TIMELINES,
            _ => SLIDER_TIMELINES,
        };
        for _ in 0..self.timeline_count()? {
            let channels = self.word("constraint timeline type", kinds)?;
            self.numeric_timeline(Target::Setting(constraint, channels))?;
        }
        Ok(())
    }

    /// `number` is 0 for the timelines that act on all physics constraints.
    fn physics_timelines(&mut self, number: u32) -> Result<()> {
        const UNUSED: usize = 3;
        let constraint =
            number.checked_sub(1).map(|number| self.constraint_id(Family::Physics, number)).transpose()?;
        for _ in 0..self.timeline_count()? {
            let kind = usize::from(self.input.byte()?);
            ensure!(
                kind != UNUSED && kind <= PHYSICS_TIMELINES.len(),
                "there is no physics timeline type {kind}"
            );
            let (_, setting) = PHYSICS_TIMELINES[kind - usize::from(kind > UNUSED)];
            self.numeric_timeline(physics_target(constraint, setting))?;
        }
        Ok(())
    }

    fn attachment_timelines(&mut self) -> Result<()> {
        for _ in 0..self.count("keyed skins", 2)? {
            let skin = SkinId::new(self.input.index("skin", self.draft.rig.skins.len())?);
            for _ in 0..self.count("keyed slots", 2)? {
                let slot = self.slot_id()?;
                for _ in 0..self.timeline_count()? {
                    let name = self.named_reference()?;
                    let owner = self.draft.owner(skin, slot, &name)?;
                    let kind = if self.since(V4_1) { self.input.byte()? } else { 0 };
                    match meaning("attachment timeline type", ATTACHMENT_TIMELINES, usize::from(kind))? {
                        AttachmentTimeline::Deform => self.deform_timeline(owner)?,
                        AttachmentTimeline::Sequence => self.sequence_timeline(owner)?,
                    }
                }
            }
        }
        Ok(())
    }

    fn sequence_timeline(&mut self, owner: Owner) -> Result<()> {
        self.draft.check_has_frames(&owner)?;
        let keys = self.stepped_keys(|this, _| {
            let packed = u32::from_be_bytes(this.input.bytes()?);
            let mode = meaning("sequence mode", SEQUENCE_MODES, packed as usize & 0x0f)?;
            Ok(SequenceKey { mode, index: packed >> 4, delay: this.input.float()? })
        })?;
        self.draft.add_timeline(Target::Sequence(Box::new((owner, keys))))
    }

    fn order_keys(&mut self, slots: &[SlotId]) -> Result<Box<[OrderKey]>> {
        self.stepped_keys(|this, _| this.order_key(slots))
    }

    pub(super) fn order_key(&mut self, slots: &[SlotId]) -> Result<OrderKey> {
        let moves = self.list("moved slots", 2, |this| {
            Ok((this.input.varint()? as usize, this.input.varint()?.cast_signed()))
        })?;
        self.draft.order_key(slots, &moves)
    }

    fn event_key(&mut self, time: f32) -> Result<Cue> {
        let events = &self.draft.rig.events;
        let mut cue = events[self.input.index("event", events.len())?].clone();
        (cue.time, cue.int, cue.float) = (time, self.input.zigzag()?, self.input.float()?);
        if self.since(V4_2) {
            cue.string = self.string()?.map_or(cue.string, Into::into);
        } else if self.input.flag()? {
            cue.string = self.string()?.unwrap_or_default().into();
        }
        if cue.audio.is_some() {
            [cue.volume, cue.balance] = self.input.floats()?;
        }
        Ok(cue)
    }
}
