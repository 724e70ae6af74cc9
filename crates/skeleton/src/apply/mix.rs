//! How one keyed number meets the one that is there. `keyed` is `None` before the first key.

use crate::math::{lerp, sign, wrap_low};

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

impl Mix {
    /// Replaces whatever was there.
    pub(crate) const fn whole(base: Base) -> Self {
        Self { weight: 1.0, base, additive: false, out: false }
    }

    pub(super) fn replacing(self) -> Self {
        Self { additive: false, ..self }
    }

    #[inline(always)]
    pub(super) fn start(self, present: f32, setup: f32) -> f32 {
        if self.base == Base::Setup { setup } else { present }
    }

    #[inline(always)]
    fn before_first_key(self, present: f32, setup: f32) -> f32 {
        match self.base {
            Base::Setup => setup,
            Base::First => lerp(present, setup, self.weight),
            Base::Current => present,
        }
    }

    /// For keys that hold an offset from the setup value.
    #[inline(always)]
    pub(super) fn offset(self, present: f32, setup: f32, keyed: Option<f32>) -> f32 {
        match keyed {
            None => self.before_first_key(present, setup),
            Some(offset) if self.additive => self.start(present, setup) + self.weight * offset,
            Some(offset) => lerp(self.start(present, setup), setup + offset, self.weight),
        }
    }

    /// For keys that hold the value itself.
    #[inline(always)]
    pub(super) fn absolute(self, present: f32, setup: f32, keyed: Option<f32>) -> f32 {
        match keyed {
            Some(value) if !self.additive => lerp(self.start(present, setup), value, self.weight),
            _ => self.offset(present, setup, keyed),
        }
    }

    /// A scale never fades through zero; its sign jumps instead.
    #[inline(always)]
    pub(super) fn scale(self, present: f32, setup: f32, keyed: Option<f32>) -> f32 {
        let Some(factor) = keyed else { return self.before_first_key(present, setup) };
        let (start, target, weight) = (self.start(present, setup), setup * factor, self.weight);
        match () {
            () if self.additive => start + weight * (target - setup),
            () if weight == 1.0 => target,
            () if self.out => lerp(start, target.abs() * sign(start), weight),
            () => lerp(start.abs() * sign(target), target, weight),
        }
    }

    /// Scale as 3.7 and 3.8 have it, where the sign jumps when adding too.
    #[inline(always)]
    pub(super) fn signed_scale(self, present: f32, setup: f32, keyed: Option<f32>) -> f32 {
        let Some(factor) = keyed.filter(|_| self.additive && self.weight != 1.0) else {
            return self.scale(present, setup, keyed);
        };
        let (start, target) = (self.start(present, setup), setup * factor);
        if self.out {
            start + self.weight * (target.abs() * sign(start) - setup)
        } else {
            start.abs() * sign(target) + self.weight * (target - setup.abs() * sign(target))
        }
    }

    /// Rotation as 3.x has it. `has_ended` is true from the last key on.
    #[inline(always)]
    pub(super) fn short_turn(self, present: f32, setup: f32, keyed: Option<f32>, has_ended: bool) -> f32 {
        match (keyed, self.base) {
            (None, Base::Setup | Base::Current) => self.before_first_key(present, setup),
            (Some(degrees), _) if self.additive || self.base == Base::Setup => {
                self.offset(present, setup, Some(if has_ended { degrees } else { wrap_low(degrees) }))
            }
            _ => present + self.weight * wrap_low(setup + keyed.unwrap_or(0.0) - present),
        }
    }
}
