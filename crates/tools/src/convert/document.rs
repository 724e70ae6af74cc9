//! A skeleton file in the making: its header, bones, slots and events, and what joins the other parts.

use std::collections::BTreeMap;

use marionet_spine::Word;
use marionet_spine::data::Version::V4_2;
use marionet_spine::data::{
    BoneData, BoneId, ConstraintId, Cue, FromIndex, PlaceholderId, RigData, SlotData, SlotId,
};

use super::curves::Channel;
use super::json::{Json, Object, hex, list};
use super::rekey::Rekeyed;
use super::release::Release;
use super::skins::Wardrobe;

/// Attachment keys, each with its time.
pub(super) type AttachmentKeys = Vec<(f32, Option<PlaceholderId>)>;

pub(super) struct Document {
    /// The source's data, [adapted](Self::adapt) to the target.
    pub(super) rig: RigData,
    pub(super) to: Release,
    /// Runtimes want one, though only the editor gives it a meaning.
    hash: String,
    /// The constraints, in the order in which they are to run.
    pub(super) order: Vec<ConstraintId>,
    /// For each constraint, which of its mixes count.
    pub(super) driven: Vec<[bool; 6]>,
    /// For each animation, the keys that stand in for its sequences.
    pub(super) frame_keys: Vec<BTreeMap<SlotId, AttachmentKeys>>,
    /// For each animation.
    pub(super) rekeyed: Vec<Rekeyed>,
}

impl Document {
    pub(super) fn new(rig: RigData, to: Release, hash: u64) -> Self {
        Self {
            to,
            hash: format!("{hash:016x}"),
            order: (0..rig.constraints.len()).map(ConstraintId::new).collect(),
            driven: vec![[true; 6]; rig.constraints.len()],
            frame_keys: vec![BTreeMap::new(); rig.animations.len()],
            rekeyed: vec![Rekeyed::default(); rig.animations.len()],
            rig,
        }
    }

    pub(super) fn to_json(&self) -> String {
        let (rig, wardrobe) = (&self.rig, Wardrobe::new(self));
        let events = rig.events.iter().map(|cue| (cue.name(), cue)).collect();
        let mut file = Object::new()
            .with("skeleton", self.header())
            .with("bones", list(rig.bones.iter().map(|bone| self.bone(bone))))
            .with("slots", list(rig.slots.iter().map(|slot| self.slot(slot))));
        file = self.add_constraints(file).with("skins", wardrobe.skins());
        for cue in &rig.events {
            let event = cue_values(Object::new(), cue, None).maybe("audio", cue.audio());
            file.put(&["events", cue.name()], event);
        }
        file.put(&["animations"], Object::new());
        for (index, animation) in rig.animations.iter().enumerate() {
            file.put(&["animations", &animation.name], self.animation(index, &wardrobe, &events));
        }
        serde_json::to_string(&Json::from(file)).expect("every key is a string") + "\n"
    }

    pub(super) fn bone_name(&self, bone: BoneId) -> &str {
        &self.rig.bones[bone.index()].name
    }

    pub(super) fn slot_name(&self, slot: SlotId) -> &str {
        &self.rig.slots[slot.index()].name
    }

    pub(super) fn placeholder_name(&self, placeholder: PlaceholderId) -> &str {
        &self.rig.placeholders[placeholder.index()].name
    }

    /// The channels of a constraint's mixes, with those of properties that it does not drive held at 0.
    pub(super) fn mixes(&self, constraint: ConstraintId, mut channels: Vec<Channel>) -> Vec<Channel> {
        let idle =
            channels.iter_mut().zip(self.driven[constraint.index()]).filter(|(_, is_driven)| !is_driven);
        idle.for_each(|(channel, _)| channel.zero());
        channels
    }

    fn header(&self) -> Object {
        let [corner, size] = self.rig.stated_bounds;
        Object::new()
            .with("hash", self.hash.as_str())
            .with("spine", self.to.stated)
            .numbers(&["x", "y", "width", "height"], &[corner.x, corner.y, size.x, size.y], None)
            .unless("referenceScale", self.to.spelling(100.0, V4_2, self.rig.reference_scale), 100.0)
            .maybe("fps", self.rig.fps)
    }

    fn bone(&self, bone: &BoneData) -> Object {
        let setup = &bone.setup;
        Object::new()
            .with("name", &*bone.name)
            .maybe("parent", bone.parent.map(|parent| self.bone_name(parent)))
            .numbers(&["length", "rotation"], &[bone.length, setup.rotation], Some(0.0))
            .numbers(&["x", "y"], &setup.position.to_array(), Some(0.0))
            .numbers(&["scaleX", "scaleY"], &setup.scale.to_array(), Some(1.0))
            .numbers(&["shearX", "shearY"], &setup.shear.to_array(), Some(0.0))
            .unless(self.to.spelling("transform", V4_2, "inherit"), setup.inherit.word(), "normal")
            .unless("skin", bone.skin_required, false)
    }

    fn slot(&self, slot: &SlotData) -> Object {
        Object::new()
            .with("name", &*slot.name)
            .with("bone", self.bone_name(slot.bone))
            .unless("color", &*hex(&slot.color.to_array()), "ffffffff")
            .maybe("dark", slot.dark.map(|dark| hex(&dark.to_array())))
            .maybe("attachment", slot.attachment.map(|key| self.placeholder_name(key)))
            .unless("blend", slot.blend.name(), "normal")
    }
}

/// An event's values, or those of a key that differ from its `event`'s.
pub(super) fn cue_values(object: Object, cue: &Cue, event: Option<&Cue>) -> Object {
    // Runtimes disagree on the defaults of a sound.
    let of_sound = |value: f32| cue.audio().map(|_| value);
    object
        .unless("int", cue.int(), event.map_or(0, Cue::int))
        .unless("float", cue.float(), event.map_or(0.0, Cue::float))
        .unless("string", cue.string(), event.map_or("", Cue::string))
        .maybe("volume", of_sound(cue.volume()))
        .maybe("balance", of_sound(cue.balance()))
}
