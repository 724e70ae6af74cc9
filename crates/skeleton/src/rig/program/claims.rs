//! Which properties of a skeleton timelines write, as sets of bits.

use std::ops::Range;

use crate::rig::{
    AnimationData, BoneChannels, ColorChannels, ConstraintId, Rig, SettingChannels, SlotId, Target,
};

/// A set of properties. They are numbered by kind: the skeleton's, then those of bones, slots,
/// constraints and attachments.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claims(Vec<u64>);

const DRAW_ORDER: usize = 0;
const EVENTS: usize = 1;
const PHYSICS_RESET: usize = 2;
/// The seven settings of "all physics constraints" follow.
const GLOBAL_PHYSICS: usize = 3;
const OF_SKELETON: usize = 10;
/// Rotation, x, y, two scales, two shears, inherit mode, two flips.
const PER_BONE: usize = 10;
/// Dark colour, light colour, alpha, attachment, place in a folder.
const PER_SLOT: usize = 5;
const PER_CONSTRAINT: usize = 7;
/// Deform, sequence.
const PER_ATTACHMENT: usize = 2;

/// Where each kind's properties begin.
struct Numbering {
    slots: usize,
    constraints: usize,
    attachments: usize,
}

impl Numbering {
    fn of(rig: &Rig) -> Self {
        let slots = OF_SKELETON + rig.bones.len() * PER_BONE;
        let constraints = slots + rig.slots.len() * PER_SLOT;
        Self { slots, constraints, attachments: constraints + rig.constraints.len() * PER_CONSTRAINT }
    }
}

/// The properties that a timeline writes.
pub(crate) fn properties<'a>(rig: &Rig, target: &'a Target) -> impl Iterator<Item = usize> + Clone + use<'a> {
    let numbering = Numbering::of(rig);
    let of_slot = move |slot: SlotId| numbering.slots + slot.index() * PER_SLOT;
    let of_constraint = |id: ConstraintId| numbering.constraints + id.index() * PER_CONSTRAINT;
    let mut folder: &[SlotId] = &[];
    let (first, places) = match target {
        Target::Bone(bone, channels) => (OF_SKELETON + bone.index() * PER_BONE, bone_places(*channels)),
        Target::Inherit(bone, _) => (OF_SKELETON + bone.index() * PER_BONE, 7..8),
        Target::Flip(bone, axis, _) => (OF_SKELETON + bone.index() * PER_BONE + usize::from(*axis), 8..9),
        Target::Color(slot, channels) => (of_slot(*slot), color_places(rig, *channels)),
        Target::Attachment(slot, _) => (of_slot(*slot), 3..4),
        Target::Ik(id, _) => (of_constraint(*id), 0..1),
        Target::Setting(id, channels) => (of_constraint(*id) + setting_place(*channels), 0..1),
        Target::GlobalPhysics(setting) => (GLOBAL_PHYSICS + *setting as usize, 0..1),
        Target::Deform(deform) => {
            (numbering.attachments + deform.0.attachment.index() * PER_ATTACHMENT, 0..1)
        }
        Target::Sequence(sequence) => {
            (numbering.attachments + sequence.0.attachment.index() * PER_ATTACHMENT, 1..2)
        }
        Target::PhysicsReset(_) => (PHYSICS_RESET, 0..1),
        Target::DrawOrder(_) => (DRAW_ORDER, 0..1),
        Target::Events(_) => (EVENTS, 0..1),
        Target::Folder(timeline) => {
            folder = &timeline.0;
            (0, 0..0)
        }
    };
    (first + places.start..first + places.end).chain(folder.iter().map(move |&slot| of_slot(slot) + 4))
}

fn bone_places(channels: BoneChannels) -> Range<usize> {
    match channels {
        BoneChannels::Rotate => 0..1,
        BoneChannels::Translate => 1..3,
        BoneChannels::TranslateX => 1..2,
        BoneChannels::TranslateY => 2..3,
        BoneChannels::Scale => 3..5,
        BoneChannels::ScaleX => 3..4,
        BoneChannels::ScaleY => 4..5,
        BoneChannels::Shear => 5..7,
        BoneChannels::ShearX => 5..6,
        BoneChannels::ShearY => 6..7,
    }
}

fn color_places(rig: &Rig, channels: ColorChannels) -> Range<usize> {
    match channels {
        ColorChannels::Rgba2 if rig.switches.color_kinds_are_disjoint => 0..1,
        ColorChannels::Rgba2 => 0..3,
        ColorChannels::Rgb2 => 0..2,
        ColorChannels::Rgba => 1..3,
        ColorChannels::Rgb => 1..2,
        ColorChannels::Alpha => 2..3,
    }
}

fn setting_place(channels: SettingChannels) -> usize {
    match channels {
        SettingChannels::TransformMixes | SettingChannels::PathMixes | SettingChannels::SliderMix => 0,
        SettingChannels::PathPosition | SettingChannels::SliderTime => 1,
        SettingChannels::PathSpacing => 2,
        SettingChannels::Physics(setting) => setting as usize,
    }
}

impl Claims {
    /// Everything that an animation keys.
    pub(super) fn of(rig: &Rig, animation: &AnimationData) -> Self {
        let mut claims = Self::default();
        claims.reset(rig);
        for timeline in &animation.timelines {
            claims.add(properties(rig, &timeline.target));
        }
        claims
    }

    /// Empties the set, with room for every property of `rig`.
    pub(crate) fn reset(&mut self, rig: &Rig) {
        let count = Numbering::of(rig).attachments + rig.attachments.len() * PER_ATTACHMENT;
        self.0.clear();
        self.0.resize(count.div_ceil(64), 0);
    }

    fn contains(&self, property: usize) -> bool {
        self.0.get(property / 64).is_some_and(|word| word >> (property % 64) & 1 != 0)
    }

    pub(crate) fn has_any(&self, mut properties: impl Iterator<Item = usize>) -> bool {
        properties.any(|property| self.contains(property))
    }

    pub(crate) fn has_draw_order(&self) -> bool {
        self.contains(DRAW_ORDER)
    }

    /// Returns whether any of them was new.
    pub(crate) fn add(&mut self, properties: impl Iterator<Item = usize>) -> bool {
        properties.fold(false, |any_is_new, property| {
            let is_new = !self.contains(property);
            self.0[property / 64] |= 1 << (property % 64);
            any_is_new || is_new
        })
    }

    /// Adds all of `other`, and empties that.
    pub(crate) fn absorb(&mut self, other: &mut Self) {
        self.0.iter_mut().zip(&mut other.0).for_each(|(word, other)| *word |= std::mem::take(other));
    }
}
