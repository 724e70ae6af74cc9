//! Rotation in a crossfade.
//!
//! A fade turns a bone the short way at first. As both animations move, the short way can change
//! sides and the bone would jump, so each rotate timeline remembers the arc it is blending across.

use crate::math::{sign, wrap_high, wrap_low};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Arc {
    /// Signed degrees; may be more than a turn.
    whole: f32,
    /// The short arc when last applied.
    last_short: f32,
}

impl Arc {
    /// The rotation that lies `weight` of the way from `start` to `target`. If the arc `unwinds`, one of more
    /// than a full turn shrinks again when the bone crosses back.
    #[inline(always)]
    pub(super) fn turn(&mut self, start: f32, target: f32, weight: f32, unwinds: bool) -> f32 {
        let short = if unwinds { wrap_high(target - start) } else { wrap_low(target - start) };
        if short != 0.0 {
            self.follow(short, unwinds);
        }
        self.last_short = short;
        start + weight * self.whole
    }

    /// The same as 3.x has it.
    #[inline(always)]
    pub(super) fn turn_wrapped(
        &mut self,
        start: f32,
        target: f32,
        weight: f32,
        notices_whole_turns: bool,
    ) -> f32 {
        if notices_whole_turns && target != start && wrap_low(target - start) == 0.0 {
            self.follow(0.0, false);
        }
        wrap_low(self.turn(start, target, weight, false))
    }

    /// Follows the short arc to its new value without jumping.
    #[inline(always)]
    fn follow(&mut self, short: f32, unwinds: bool) {
        // Nearly always, both arcs are the short one, and it has not swung round behind the bone.
        if self.whole.abs() <= 90.0 && self.whole == self.last_short {
            self.whole = short;
        } else {
            self.follow_round(short, unwinds);
        }
    }

    fn follow_round(&mut self, short: f32, unwinds: bool) {
        let has_crossed_zero = self.last_short.abs() <= 90.0 && sign(self.last_short) != sign(short);
        let is_opposed = short * self.whole < 0.0;
        let whole_turns = 360.0 * (self.whole / 360.0).trunc();
        let extra_turns = match () {
            () if !has_crossed_zero => f32::from(is_opposed),
            () if self.whole.abs() <= 180.0 => 0.0,
            () if (self.whole - whole_turns).abs() > 180.0 || !unwinds => 1.0,
            () => f32::from(is_opposed) - 1.0,
        };
        self.whole = short + whole_turns + 360.0 * extra_turns * sign(self.whole);
    }
}
