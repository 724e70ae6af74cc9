//! Applying one timeline to a pose, with a weight.

mod arc;
mod deform;
mod numbers;
mod steps;

pub(crate) use arc::Arc;

use crate::pose::{Plan, Pose};
use crate::rig::{Playhead, Rig, Target};

/// What a timeline blends from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Base {
    /// The setup value, so that last frame's does not linger.
    #[default]
    Setup,
    /// The present value, which drifts to setup before the first key.
    First,
    /// The present value, which is left alone before the first key.
    Current,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mix {
    pub(crate) weight: f32,
    pub(crate) base: Base,
    pub(crate) additive: bool,
    /// Whether the animation is being faded out.
    pub(crate) out: bool,
}

/// A pose, with what timelines need to write to it.
pub(crate) struct Stage<'a> {
    pub(crate) rig: &'a Rig,
    pub(crate) plan: &'a Plan,
    pub(crate) pose: &'a mut Pose,
}

impl Mix {
    /// Replaces whatever was there.
    pub(crate) const fn whole(base: Base) -> Self {
        Self { weight: 1.0, base, additive: false, out: false }
    }
}

impl Stage<'_> {
    /// Events and physics resets need the previous time too, so they are the player's business.
    pub(crate) fn apply(&mut self, at: Playhead<'_>, mix: Mix) {
        match &at.timeline.target {
            &Target::Bone(bone, channels) => self.bones().apply(bone, channels, at, mix),
            &Target::Color(slot, channels) => self.apply_color(slot, channels, at, mix),
            &Target::Setting(constraint, channels) => self.apply_setting(constraint, channels, at, mix),
            &Target::GlobalPhysics(setting) => self.apply_global_physics(setting, at, mix),
            Target::Ik(constraint, flags) => self.apply_ik(*constraint, flags, at, mix),
            Target::Inherit(bone, modes) => self.apply_inherit(*bone, modes, at, mix),
            Target::Attachment(slot, keys) => self.apply_attachment(*slot, keys, at, mix),
            Target::Deform(deform) => self.apply_deform(&deform.0, &deform.1, at, mix),
            Target::Sequence(sequence) => self.apply_sequence(&sequence.0, &sequence.1, at, mix),
            Target::DrawOrder(keys) => self.apply_draw_order(keys, at, mix),
            Target::Folder(folder) => self.apply_folder(&folder.0, &folder.1, at, mix),
            Target::Events(_) | Target::PhysicsReset(_) => {}
        }
    }
}
