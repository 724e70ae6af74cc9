//! Events: what happened on the tracks, kept until the caller drains it.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::EntryState;
use crate::math::remainder;
use crate::rig::{AnimationId, Cue, FromIndex, Rig};

/// What an [`Event`] tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// The animation became its track's current one.
    Start,
    /// Another took its place. It may still be fading out.
    Interrupt,
    /// It will not be applied again.
    End,
    /// It reached its end, or the end of a loop.
    Complete,
    /// It passed a [`Cue`] that the animator placed.
    Cue,
}

/// Tells one playing of an animation from all others of the same skeleton.
///
/// Keep the [`Entry::id`](crate::Entry::id) of what you play, to know its [`Event`]s from those of the
/// same animation played earlier or later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntryId(pub(super) u32);

impl EntryId {
    /// As a number, for another language. A skeleton counts its entries from 1.
    pub fn get(self) -> u32 {
        self.0
    }
}

/// Something that happened while a skeleton played. It borrows nothing, so the skeleton can be
/// told what to do about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    kind: EventKind,
    track: u8,
    entry: EntryId,
    animation: Arc<str>,
    cue: Option<Cue>,
}

/// An event, small enough that those which nobody drains cost next to nothing.
#[derive(Clone, Copy, Debug)]
struct Note {
    kind: EventKind,
    track: u8,
    entry: EntryId,
    /// Out of range for the empty animation.
    animation: u32,
    cue: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Notes(VecDeque<Note>);

/// How many undrained events outlive the start of a new frame.
const KEPT: usize = 64;
/// Room for those and for a busy frame's.
const RESERVED: usize = KEPT + 16;

impl EventKind {
    /// The word that Spine uses: `start`, `interrupt`, `end`, `complete` or `event`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Interrupt => "interrupt",
            Self::End => "end",
            Self::Complete => "complete",
            Self::Cue => "event",
        }
    }
}

impl Event {
    /// What happened.
    pub fn kind(&self) -> EventKind {
        self.kind
    }

    /// On which track.
    pub fn track(&self) -> u8 {
        self.track
    }

    /// To which playing of the animation.
    pub fn entry(&self) -> EntryId {
        self.entry
    }

    /// The name of the animation; `<empty>` for a fade-out.
    pub fn animation(&self) -> &str {
        &self.animation
    }

    /// The cue, for [`EventKind::Cue`].
    pub fn cue(&self) -> Option<&Cue> {
        self.cue.as_ref()
    }
}

impl Notes {
    pub(super) fn reserve(&mut self) {
        self.0.reserve_exact(RESERVED.saturating_sub(self.0.len()));
    }

    pub(super) fn forget_oldest(&mut self) {
        while self.0.len() > KEPT {
            self.0.pop_front();
        }
    }

    pub(super) fn push(&mut self, kind: EventKind, entry: &EntryState) {
        self.push_cue(kind, entry, 0);
    }

    fn push_cue(&mut self, kind: EventKind, entry: &EntryState, cue: usize) {
        let animation = entry.animation.map_or(u32::MAX, |id| id.index() as u32);
        self.0.push_back(Note { kind, track: entry.track, entry: entry.id, animation, cue: cue as u32 });
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes the oldest event.
    pub(crate) fn pop(&mut self, rig: &Rig) -> Option<Event> {
        let Note { kind, track, entry, animation, cue } = self.0.pop_front()?;
        let animation = rig.animation_or_empty(Some(AnimationId::new(animation as usize)));
        let cue = animation.cues().get(cue as usize).filter(|_| kind == EventKind::Cue).cloned();
        Some(Event { kind, track, entry, animation: Arc::clone(&animation.name), cue })
    }

    /// Notes what an entry has passed since its bookmark, now that it is at `time`: the cues at
    /// the end of the old loop, its completion, then the cues of the new loop.
    pub(super) fn report(&mut self, rig: &Rig, entry: &EntryState, time: f64, fires: bool) {
        let cues = entry.animation_in(rig).cues();
        let [early, late] =
            if fires && !cues.is_empty() { entry.passed_cues(rig, time) } else { [0..0, 0..0] };
        if early.is_empty() && late.is_empty() {
            // As in nearly every frame.
            if entry.has_completed(rig, time) {
                self.push(EventKind::Complete, entry);
            }
            return;
        }
        let mut passed = early.chain(late).map(|index| (index, cues[index].time())).peekable();
        let is_strict = rig.switches.events_stay_inside_window;
        let is_in_new_loop = |time: f64| {
            let phase = remainder(entry.bookmark.clock, entry.window());
            if entry.reverse { time >= entry.window() - phase } else { time < phase }
        };
        while let Some((index, time)) = passed.next_if(|cue| !is_in_new_loop(cue.1)) {
            if time <= entry.end && (time >= entry.start || !is_strict) {
                self.push_cue(EventKind::Cue, entry, index);
            }
        }
        if entry.has_completed(rig, time) {
            self.push(EventKind::Complete, entry);
        }
        for (index, _) in passed.filter(|&(_, time)| time >= entry.start && (time <= entry.end || !is_strict))
        {
            self.push_cue(EventKind::Cue, entry, index);
        }
    }
}

impl EntryState {
    fn passed_cues(&self, rig: &Rig, time: f64) -> [Range<usize>; 2] {
        let animation = self.animation_in(rig);
        let cues = animation.cues();
        if !self.reverse {
            return crossed(cues, |cue| cue.time() as f32, self.bookmark.time, time);
        }
        let (from, to) = (self.mirrored(self.bookmark.time, animation), self.mirrored(time, animation));
        let before = |time: f64| cues.partition_point(|cue| cue.time() < time);
        match () {
            () if !rig.switches.reversed_entries_fire_events => [0..0, 0..0],
            () if from < to => [0..before(from), before(to)..cues.len()],
            () => [before(to)..before(from), 0..0],
        }
    }

    fn has_completed(&self, rig: &Rig, time: f64) -> bool {
        let (window, before) = (self.window(), self.bookmark);
        if !self.looping {
            return time >= self.end && before.time < self.end;
        }
        if window == 0.0 {
            return true;
        }
        if !rig.switches.loops_are_counted {
            return remainder(before.clock, window) > remainder(self.clock, window);
        }
        let loops = (self.clock / window) as u64 as f64;
        loops > 0.0 && loops > before.clock / window
    }
}

/// The keys after `from` and up to `to`, going round the loop if `to` is the earlier.
pub(super) fn crossed<T>(keys: &[T], time: impl Fn(&T) -> f32, from: f64, to: f64) -> [Range<usize>; 2] {
    let reached = |limit: f64| keys.partition_point(|key| f64::from(time(key)) <= limit);
    if from > to { [reached(from)..keys.len(), 0..reached(to)] } else { [reached(from)..reached(to), 0..0] }
}
