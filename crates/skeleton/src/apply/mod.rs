//! Blending a sampled animation into a pose.

mod arc;
mod bones;
mod deform;
mod mix;
mod numbers;
mod steps;

pub(crate) use arc::Arc;
pub(crate) use mix::{Base, Mix};

use crate::pose::Pose;
use crate::rig::{Changes, Clip, Plan, Rig, Sampler, Target};

/// A pose, with what timelines need to write to it.
pub(crate) struct PoseWriter<'a> {
    pub(crate) rig: &'a Rig,
    pub(crate) plan: &'a Plan,
    pub(crate) pose: &'a mut Pose,
}

impl PoseWriter<'_> {
    /// Comes before any of a clip's timelines is applied.
    #[inline]
    pub(crate) fn begin(&mut self, clip: &Clip) {
        Changes::merge(&mut self.pose.numbers.changes, &clip.changes);
    }

    /// Applies a timeline that moves no bone, whose curves start at `curve`. Events and physics resets need
    /// the previous time too, so they are the player's business.
    pub(crate) fn apply(&mut self, target: &Target, sampler: &mut Sampler<'_>, curve: usize, mix: Mix) {
        match target {
            &Target::Color(slot, channels) => self.apply_color(slot, channels, sampler, curve, mix),
            &Target::Setting(id, channels) => self.apply_setting(id, channels, sampler, curve, mix),
            &Target::GlobalPhysics(setting) => self.apply_global_physics(setting, sampler, curve, mix),
            Target::Ik(id, flags) => self.apply_ik(*id, flags, sampler, curve, mix),
            Target::Deform(deform) => {
                let reached = sampler.key(curve + 1).zip(sampler.value(curve));
                self.apply_deform(
                    &deform.0,
                    reached.map(|(key, progress)| (&deform.1[key.index..], progress)),
                    mix,
                );
            }
            Target::Inherit(bone, modes) => self.apply_inherit(*bone, modes, sampler.key(curve), mix),
            Target::Flip(bone, axis, keys) => self.apply_flip(*bone, *axis, keys, sampler.key(curve), mix),
            Target::Attachment(slot, keys) => self.apply_attachment(*slot, keys, sampler.key(curve), mix),
            Target::Sequence(sequence) => {
                self.apply_sequence(
                    &sequence.0,
                    &sequence.1,
                    sampler.key(curve),
                    sampler.moment.seconds,
                    mix,
                );
            }
            Target::DrawOrder(keys) => self.apply_draw_order(keys, sampler.key(curve), mix),
            Target::Folder(folder) => self.apply_folder(&folder.0, &folder.1, sampler.key(curve), mix),
            Target::Bone(..) | Target::Events(_) | Target::PhysicsReset(_) => {}
        }
    }
}
