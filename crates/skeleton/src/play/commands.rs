//! Playing, queueing and clearing.

use super::{EntryId, EntryState, EventKind, Player, TrackState};
use crate::rig::{AnimationId, Mixer, Rig, Switches};

/// A fade that is interrupted before it ends keeps its entries. Beyond this many the oldest goes,
/// so that switching animations in every frame cannot make frames ever slower.
const LONGEST_CHAIN: usize = 64;

impl Player {
    pub(crate) fn set_fade(&mut self, from: AnimationId, to: AnimationId, seconds: f64) {
        match self.fades.binary_search_by_key(&(from, to), |fade| fade.0) {
            Ok(place) => self.fades[place].1 = seconds,
            Err(place) => self.fades.insert(place, ((from, to), seconds)),
        }
    }

    /// Plays `animation` now, in place of the current entry and the queue.
    pub(crate) fn play(&mut self, rig: &Rig, track: u8, animation: Option<AnimationId>) -> &mut EntryState {
        self.drop_queue(track);
        let is_unseen = |entry: &mut EntryState| {
            entry.applied.is_none()
                && (entry.animation == animation || !rig.switches.only_twin_entries_are_discarded)
        };
        // Nothing should fade from a pose that was never shown.
        let unseen = self.track(track).chain.pop_if(is_unseen);
        let interrupts = unseen.is_none();
        if let Some(entry) = unseen {
            self.notes.push(EventKind::Interrupt, &entry);
            self.end(entry);
        }
        let entry = self.new_entry(rig, track, animation);
        self.start(&rig.switches, entry, interrupts)
    }

    /// Queues `animation`. A `delay` of 0 or less counts from the moment at which the fade must
    /// begin to end with the predecessor.
    pub(crate) fn queue(
        &mut self,
        rig: &Rig,
        track: u8,
        animation: Option<AnimationId>,
        delay: f64,
    ) -> &mut EntryState {
        let mut entry = self.new_entry(rig, track, animation);
        let Some(last) = self.track(track).last() else {
            entry.delay = delay.max(0.0);
            return self.start(&rig.switches, entry, true);
        };
        entry.delay =
            if delay > 0.0 { delay } else { last.automatic_delay(delay - entry.fade_length, &rig.switches) };
        let state = self.track(track);
        state.chain.reserve(1);
        state.queue.push_back_mut(entry)
    }

    pub(crate) fn fade_out(&mut self, rig: &Rig, track: u8, seconds: f64) -> &mut EntryState {
        let entry = self.play(rig, track, None);
        (entry.fade_length, entry.lifetime) = (seconds, seconds);
        entry
    }

    pub(crate) fn queue_fade_out(
        &mut self,
        rig: &Rig,
        track: u8,
        seconds: f64,
        delay: f64,
    ) -> &mut EntryState {
        let (is_automatic, is_early) = (delay <= 0.0, rig.switches.early_delay_rules);
        let entry =
            self.queue(rig, track, None, if is_automatic && is_early { delay - seconds } else { delay });
        if is_automatic && !is_early {
            entry.delay = at_least_zero(entry.delay + entry.fade_length - seconds, &rig.switches);
        }
        (entry.fade_length, entry.lifetime) = (seconds, seconds);
        entry
    }

    /// Empties a track, and leaves the pose as it is.
    pub(crate) fn clear(&mut self, track: u8) {
        self.drop_queue(track);
        while let Some(entry) = self.track(track).chain.pop() {
            self.end(entry);
        }
    }

    pub(crate) fn clear_all(&mut self) {
        (0..self.tracks.len()).for_each(|track| self.clear(track as u8));
    }

    /// Makes `entry` current on its track.
    pub(super) fn start(
        &mut self,
        switches: &Switches,
        mut entry: EntryState,
        interrupts: bool,
    ) -> &mut EntryState {
        let track = usize::from(entry.track);
        let chain = &mut self.tracks[track].chain;
        let was_fading = chain.len() > 1;
        if let Some(previous) = chain.last_mut() {
            if interrupts {
                self.notes.push(EventKind::Interrupt, previous);
            }
            previous.memory.arcs.fill(Default::default());
            if was_fading && switches.mixer == Mixer::Roles {
                entry.carry = previous.progress();
            }
        }
        if chain.len() >= LONGEST_CHAIN {
            let oldest = chain.remove(0);
            self.end(oldest);
        }
        self.notes.push(EventKind::Start, &entry);
        self.roles_are_stale = true;
        self.tracks[track].chain.push_mut(entry)
    }

    fn new_entry(&mut self, rig: &Rig, track: u8, animation: Option<AnimationId>) -> EntryState {
        self.entries_made = self.entries_made.wrapping_add(1).max(1);
        let mut entry = EntryState::new(
            rig,
            track,
            animation,
            EntryId(self.entries_made),
            self.spare.pop().unwrap_or_default(),
        );
        if let Some(from) = self.track(track).last().map(|last| last.animation) {
            let place = from
                .zip(animation)
                .and_then(|pair| self.fades.binary_search_by_key(&pair, |fade| fade.0).ok());
            entry.fade_length = place.map_or(self.default_fade, |place| self.fades[place].1);
        }
        // Memory is taken now, so that frames need none.
        self.spare.reserve(4usize.saturating_sub(self.spare.len()));
        self.notes.reserve();
        self.claimed.iter_mut().for_each(|claims| claims.reset(rig));
        self.loans.reserve(rig.slots.len());
        entry
    }

    fn drop_queue(&mut self, track: u8) {
        while let Some(entry) = self.track(track).queue.pop_back() {
            self.recycle(entry);
        }
    }

    fn track(&mut self, track: u8) -> &mut TrackState {
        if self.tracks.len() <= usize::from(track) {
            self.tracks.resize_with(usize::from(track) + 1, TrackState::default);
        }
        &mut self.tracks[usize::from(track)]
    }
}

impl TrackState {
    /// The entry that a newly queued one would follow.
    fn last(&self) -> Option<&EntryState> {
        self.queue.back().or(self.chain.last())
    }
}

impl EntryState {
    /// This entry's clock at `shift` seconds after its next completion.
    fn automatic_delay(&self, shift: f64, switches: &Switches) -> f64 {
        let window = self.window();
        let clock = if switches.delay_ignores_clock { 0.0 } else { self.clock };
        if window == 0.0 && switches.early_delay_rules {
            return clock;
        }
        let loops = self.looping && window != 0.0;
        let finish = if loops { window * (1.0 + (self.clock / window).trunc()) } else { window.max(clock) };
        at_least_zero(finish + shift, switches)
    }
}

fn at_least_zero(delay: f64, switches: &Switches) -> f64 {
    if switches.delays_are_never_negative { delay.max(0.0) } else { delay }
}
