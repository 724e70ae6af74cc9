//! Advancing the tracks: clocks, hand-overs and the ends of fades.

use super::{EntryState, Player};
use crate::rig::{Mixer, Switches};

impl Player {
    pub(crate) fn advance(&mut self, switches: &Switches, seconds: f64) {
        self.notes.forget_oldest();
        let seconds = seconds * self.speed;
        (0..self.tracks.len()).for_each(|track| self.advance_track(switches, track, seconds));
    }

    fn advance_track(&mut self, switches: &Switches, index: usize, seconds: f64) {
        let track = &mut self.tracks[index];
        let is_alone = track.chain.len() == 1;
        let Some(current) = track.chain.last_mut() else { return };
        current.update_bookmark();
        let mut step = seconds * current.speed;
        if current.delay > 0.0 {
            current.delay -= step;
            if current.delay > 0.0 {
                return;
            }
            step = -std::mem::take(&mut current.delay);
        }
        // These tests use the bookmark, so that an entry's last moment is shown before it goes.
        if let Some(mut next) = track.queue.pop_front_if(|next| next.delay <= current.bookmark.clock) {
            next.take_over_from(current, switches, seconds);
            current.clock += step;
            self.start(switches, next, true);
            let faded = if switches.fades_follow_speed { step } else { seconds };
            self.tracks[index].chain[1..].iter_mut().for_each(|entry| entry.fade_clock += faded);
        } else if is_alone && track.queue.is_empty() && current.bookmark.clock >= current.lifetime {
            self.clear(index as u8);
        } else {
            current.clock += step;
            if !is_alone {
                self.advance_fades(switches, index, seconds);
            }
        }
    }

    fn advance_fades(&mut self, switches: &Switches, track: usize, seconds: f64) {
        let mut all_are_over = true;
        let mut place = 0;
        while let [older, newer, later @ ..] = &mut self.tracks[track].chain[place..] {
            older.update_bookmark();
            if !newer.has_faded_in(switches) {
                all_are_over = false;
                older.clock += seconds * older.speed;
                newer.fade_clock += if switches.fades_follow_speed { seconds * newer.speed } else { seconds };
            } else if !older.has_influence || newer.fade_length == 0.0 {
                newer.carry = older.carry;
                if let Some((_, between)) = later.split_last_mut()
                    && !older.has_influence
                    && switches.mixer == Mixer::Ownership
                {
                    std::iter::once(newer).chain(between).for_each(|entry| entry.holds_are_frozen = true);
                }
                let ended = self.tracks[track].chain.remove(place);
                self.end(ended);
                continue;
            }
            place += 1;
        }
        while all_are_over && let Some(place) = self.tracks[track].chain.len().checked_sub(2) {
            let ended = self.tracks[track].chain.remove(place);
            self.end(ended);
        }
    }
}

impl EntryState {
    /// Starts this entry's clock with the time that has passed since it was due.
    fn take_over_from(&mut self, previous: &Self, switches: &Switches, seconds: f64) {
        let late = previous.bookmark.clock - std::mem::take(&mut self.delay);
        let gained = match () {
            () if switches.fades_follow_speed => late + seconds * self.speed,
            () if previous.speed == 0.0 => 0.0,
            () => (late / previous.speed + seconds) * self.speed,
        };
        self.clock = gained + if switches.hand_over_sets_clock { 0.0 } else { self.clock };
    }

    fn has_faded_in(&self, switches: &Switches) -> bool {
        let has_begun =
            if switches.fade_ends_once_applied { self.applied.is_some() } else { self.fade_clock > 0.0 };
        has_begun && (self.fade_clock >= self.fade_length || switches.fades_follow_speed && self.speed == 0.0)
    }
}
