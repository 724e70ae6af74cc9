//! One playing of one animation.

use super::EntryId;
use super::roles::Role;
use crate::apply::Arc;
use crate::math::remainder;
use crate::rig::{Animation, AnimationId, Cursors, Rig};

/// How a crossfade's progress follows its time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Easing {
    /// At an even pace.
    #[default]
    Linear,
    /// Slow at both ends.
    Smooth,
    /// Slow at the start.
    SlowFast,
    /// Slow at the end.
    FastSlow,
    /// Two quarter circles, which makes it abrupt in the middle.
    Circle,
}

#[derive(Clone, Debug)]
pub(crate) struct EntryState {
    /// `None` is the empty animation, which fades a track in or out.
    pub(crate) animation: Option<AnimationId>,
    pub(crate) track: u8,
    pub(crate) looping: bool,
    pub(crate) additive: bool,
    pub(crate) holds_previous: bool,
    pub(crate) reverse: bool,
    pub(crate) shortest_rotation: bool,
    pub(crate) easing: Easing,
    pub(crate) speed: f64,
    pub(crate) weight: f32,
    /// The part of the animation that is played.
    pub(crate) start: f64,
    pub(crate) end: f64,
    /// If current, the time to wait. If queued, the predecessor's clock at which to take over.
    pub(crate) delay: f64,
    /// The clock at which the track empties.
    pub(crate) lifetime: f64,
    /// Of the fade into this entry.
    pub(crate) fade_length: f64,
    /// The progress of the fade out, below which these still take effect.
    pub(crate) event_threshold: f32,
    pub(crate) attachment_threshold: f32,
    pub(crate) order_threshold: f32,
    /// The least weight at which attachments stay.
    pub(crate) weight_threshold: f32,

    pub(crate) clock: f64,
    pub(super) fade_clock: f64,
    /// How far the predecessor had faded in when this entry interrupted it.
    pub(super) carry: f32,
    /// Whether any timeline had weight when last faded out.
    pub(super) has_influence: bool,
    /// Whether its timelines stay held or not as they are.
    pub(super) holds_are_frozen: bool,
    /// Where it was last applied. That becomes the bookmark only at the next advance.
    pub(super) applied: Option<Bookmark>,
    pub(super) bookmark: Bookmark,
    pub(crate) id: EntryId,
    pub(super) memory: Memory,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Bookmark {
    pub(super) clock: f64,
    pub(super) time: f64,
}

/// What an entry remembers about the parts of its animation.
#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    pub(super) cursors: Cursors,
    /// For each timeline.
    pub(super) roles: Vec<Role>,
    /// For each rotation.
    pub(super) arcs: Vec<Arc>,
}

impl Bookmark {
    /// Before 0, so that keys at 0 are crossed.
    const NEVER: Self = Self { clock: -1.0, time: -1.0 };
}

impl Easing {
    fn apply(self, x: f64) -> f64 {
        match self {
            Self::Linear => x,
            Self::Smooth => x * x * (3.0 - 2.0 * x),
            Self::SlowFast => x * x,
            Self::FastSlow => 1.0 - (1.0 - x) * (1.0 - x),
            Self::Circle if x <= 0.5 => (1.0 - (1.0 - 4.0 * x * x).max(0.0).sqrt()) / 2.0,
            Self::Circle => 1.0 - self.apply(1.0 - x),
        }
    }
}

impl EntryState {
    /// `memory` is that of an earlier entry, to reuse.
    pub(super) fn new(
        rig: &Rig,
        track: u8,
        animation_id: Option<AnimationId>,
        id: EntryId,
        mut memory: Memory,
    ) -> Self {
        let animation = rig.animation_or_empty(animation_id);
        let clip = animation.clip(rig);
        clip.rewind(&mut memory.cursors);
        memory.roles.clear();
        memory.roles.resize(animation.timelines.len(), Role::default());
        memory.arcs.clear();
        memory.arcs.resize(clip.rotations_end, Arc::default());
        Self {
            animation: animation_id,
            track,
            looping: false,
            additive: false,
            holds_previous: false,
            reverse: false,
            shortest_rotation: false,
            easing: Easing::Linear,
            speed: 1.0,
            weight: 1.0,
            start: 0.0,
            end: animation.duration.into(),
            delay: 0.0,
            lifetime: f64::MAX,
            fade_length: 0.0,
            event_threshold: 0.0,
            attachment_threshold: 0.0,
            order_threshold: 0.0,
            weight_threshold: 0.0,
            clock: 0.0,
            fade_clock: 0.0,
            carry: 1.0,
            has_influence: false,
            holds_are_frozen: false,
            applied: None,
            bookmark: Bookmark::NEVER,
            id,
            memory,
        }
    }

    pub(super) fn animation_in<'a>(&self, rig: &'a Rig) -> &'a Animation {
        rig.animation_or_empty(self.animation)
    }

    /// The length of the part that is played.
    pub(crate) fn window(&self) -> f64 {
        self.end - self.start
    }

    /// The time in the animation, not yet mirrored for a reversed entry.
    pub(crate) fn time(&self) -> f64 {
        if !self.looping {
            (self.start + self.clock).min(self.end)
        } else if self.window() == 0.0 {
            self.start
        } else {
            self.start + remainder(self.clock, self.window())
        }
    }

    /// The time at which its timelines are sampled, given [`Self::time`].
    pub(crate) fn mirrored(&self, time: f64, animation: &Animation) -> f64 {
        if self.reverse { f64::from(animation.duration) - time } else { time }
    }

    /// How far it has faded in.
    pub(super) fn progress(&self) -> f32 {
        if self.fade_length == 0.0 {
            return 1.0;
        }
        self.easing.apply((self.fade_clock / self.fade_length).clamp(0.0, 1.0)) as f32
    }

    pub(super) fn update_bookmark(&mut self) {
        self.bookmark = self.applied.unwrap_or(Bookmark::NEVER);
    }
}
