//! Rotation in a crossfade.
//!
//! A fade turns a bone the short way at first. As both animations move, the short way can change
//! sides and the bone would jump, so each rotate timeline remembers the arc it is blending across.

use super::{Base, Mix, Stage};
use crate::math::{sign, wrap_high, wrap_low};
use crate::rig::{BoneId, Playhead, Switches};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Arc {
    /// Signed degrees; may be more than a turn.
    whole: f32,
    /// The short arc when last applied.
    last_short: f32,
}

impl Arc {
    /// Follows the short arc to its new value without jumping.
    fn follow(&mut self, short: f32, switches: &Switches) {
        let has_crossed_zero = self.last_short.abs() <= 90.0 && sign(self.last_short) != sign(short);
        let is_opposed = short * self.whole < 0.0;
        let whole_turns = 360.0 * (self.whole / 360.0).trunc();
        let extra_turns = match () {
            () if !has_crossed_zero => f32::from(is_opposed),
            () if self.whole.abs() <= 180.0 => 0.0,
            () if (self.whole - whole_turns).abs() > 180.0 || !switches.long_arcs_unwind => 1.0,
            () => f32::from(is_opposed) - 1.0,
        };
        self.whole = short + whole_turns + 360.0 * extra_turns * sign(self.whole);
    }
}

impl Stage<'_> {
    /// Applies a rotate timeline at a weight other than 1.
    pub(crate) fn apply_along_arc(&mut self, bone: BoneId, at: Playhead<'_>, mix: Mix, arc: &mut Arc) {
        if !self.plan.has_bone(bone) {
            return;
        }
        let switches = &self.rig.switches;
        let rotation = &mut self.pose.locals[bone.index()].rotation;
        let setup = self.rig.derived.locals[bone.index()].rotation;
        let offset = match (at.values(), mix.base) {
            (Some([degrees]), _) => degrees,
            (None, Base::Setup) => return *rotation = setup,
            (None, Base::First) if !switches.arcs_are_unwrapped => 0.0,
            (None, _) => return,
        };
        let start = mix.start(*rotation, setup);
        let difference = setup + offset - start;
        let short = if switches.long_arcs_unwind { wrap_high(difference) } else { wrap_low(difference) };
        if short != 0.0 || difference != 0.0 && switches.arcs_are_unwrapped {
            arc.follow(short, switches);
        }
        arc.last_short = short;
        let degrees = start + mix.weight * arc.whole;
        *rotation = if switches.rotation_goes_short_way { wrap_low(degrees) } else { degrees };
    }
}
