//! Playback: tracks, queues and crossfades.
//!
//! A crossfade is not a blend of two finished poses. Each track keeps a chain of entries, each
//! being faded out by the next, and their timelines write straight into the pose, oldest first.

mod attachments;
mod clock;
mod commands;
mod entry;
mod mixing;
mod notes;
mod roles;

use std::collections::VecDeque;

pub use entry::Easing;
pub(crate) use entry::EntryState;
pub(crate) use mixing::CachedFrame;
pub use notes::{EntryId, Event, EventKind};

use crate::rig::{AnimationId, Claims};
use attachments::SlotLoans;
use entry::Memory;
use notes::Notes;

/// The tracks of one instance.
#[derive(Clone, Debug)]
pub(crate) struct Player {
    tracks: Vec<TrackState>,
    pub(crate) speed: f64,
    pub(crate) default_fade: f64,
    /// Fade lengths for pairs of animations, sorted by pair.
    fades: Vec<((AnimationId, AnimationId), f64)>,
    pub(crate) notes: Notes,
    /// Whether an entry has started or ended since roles were last given out.
    roles_are_stale: bool,
    /// What lower tracks have claimed, and what the present one has, while roles are given out.
    claimed: [Claims; 2],
    /// The memory of ended entries, for new ones to use.
    spare: Vec<Memory>,
    entries_made: u32,
    loans: SlotLoans,
}

#[derive(Clone, Debug, Default)]
struct TrackState {
    /// Oldest first. The last is the current entry.
    chain: Vec<EntryState>,
    /// Waiting to become current. Empty while the chain is.
    queue: VecDeque<EntryState>,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            tracks: Vec::new(),
            speed: 1.0,
            default_fade: 0.0,
            fades: Vec::new(),
            notes: Notes::default(),
            roles_are_stale: false,
            claimed: Default::default(),
            spare: Vec::new(),
            entries_made: 0,
            loans: SlotLoans::default(),
        }
    }
}

impl Player {
    pub(crate) fn current(&self, track: u8) -> Option<&EntryState> {
        self.tracks.get(usize::from(track))?.chain.last()
    }

    pub(crate) fn current_mut(&mut self, track: u8) -> Option<&mut EntryState> {
        self.tracks.get_mut(usize::from(track))?.chain.last_mut()
    }

    pub(crate) fn entry_mut(&mut self, id: u32) -> Option<&mut EntryState> {
        let mut all = self.tracks.iter_mut().flat_map(|track| track.chain.iter_mut().chain(&mut track.queue));
        all.find(|entry| entry.id.get() == id)
    }

    /// The entry on track 0, if it alone decides the pose.
    pub(crate) fn soloist(&self) -> Option<&EntryState> {
        let (first, others) = self.tracks.split_first()?;
        let [entry] = first.chain.as_slice() else { return None };
        let is_whole = entry.weight == 1.0 && entry.delay <= 0.0 && entry.clock < entry.lifetime;
        (is_whole && others.iter().all(|track| track.chain.is_empty())).then_some(entry)
    }

    /// Reports the end of an entry that has left its chain.
    fn end(&mut self, entry: EntryState) {
        self.notes.push(EventKind::End, &entry);
        self.roles_are_stale = true;
        self.recycle(entry);
    }

    fn recycle(&mut self, entry: EntryState) {
        if self.spare.len() < self.spare.capacity() {
            self.spare.push(entry.memory);
        }
    }
}
