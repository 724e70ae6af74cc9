//! Animations: timelines whose keys lie in three flat arrays.

use std::sync::Arc;

use super::curve::{Polyline, Span};
use super::{BoneChannels, Cue, Fault, Keys, Moment, Switches, Target};
use crate::math::wrap_low;

#[derive(Clone, Debug)]
pub(crate) struct Timeline {
    pub(crate) target: Target,
    first_key: u32,
    key_count: u32,
    first_span: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Animation {
    pub(crate) name: Arc<str>,
    /// The latest key time, in seconds.
    pub(crate) duration: f32,
    /// Sorted by [`Target::rank`].
    pub(crate) timelines: Vec<Timeline>,
    times: Vec<f32>,
    spans: Vec<Span>,
    polylines: Vec<Polyline>,
}

/// The key that a timeline has reached at some moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key {
    pub(crate) index: usize,
    pub(crate) time: f32,
    pub(crate) is_last: bool,
}

impl Animation {
    /// An animation without timelines.
    pub(crate) fn empty(name: &str) -> Self {
        Self {
            name: name.into(),
            duration: 0.0,
            timelines: Vec::new(),
            times: Vec::new(),
            spans: Vec::new(),
            polylines: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn times(&self, timeline: &Timeline) -> &[f32] {
        let first = timeline.first_key as usize;
        &self.times[first..first + timeline.key_count as usize]
    }

    /// The last key at or before `moment`. `cursor` remembers it, as it is likely the next answer.
    #[inline]
    pub(crate) fn key_at(&self, timeline: &Timeline, moment: Moment, cursor: &mut u32) -> Option<Key> {
        let times = self.times(timeline);
        let now = moment.reached;
        let mut index = *cursor as usize;
        if !times.get(index).is_some_and(|&time| time <= now) {
            index = times.partition_point(|&time| time <= now).checked_sub(1)?;
        }
        while times.get(index + 1).is_some_and(|&next| next <= now) {
            index += 1;
        }
        *cursor = index as u32;
        Some(Key { index, time: *times.get(index)?, is_last: index + 1 == times.len() })
    }

    /// The values of a timeline that has `N` channels.
    #[inline]
    pub(crate) fn sample<const N: usize>(&self, timeline: &Timeline, key: Key, moment: Moment) -> [f32; N] {
        let mut values = [0.0; N];
        self.sample_into(timeline, key, moment, &mut values);
        values
    }

    /// The same for a timeline that has as many channels as `values`.
    #[inline]
    pub(crate) fn sample_into(&self, timeline: &Timeline, key: Key, moment: Moment, values: &mut [f32]) {
        let first = timeline.first_span as usize + key.index * values.len();
        let spans = &self.spans[first..first + values.len()];
        for (value, span) in values.iter_mut().zip(spans) {
            *value = span.sample(key.time, moment, &self.polylines);
        }
    }

    /// Its event keys, in order of time.
    pub(crate) fn cues(&self) -> &[Cue] {
        match self.timelines.last() {
            Some(Timeline { target: Target::Events(cues), .. }) => cues,
            _ => &[],
        }
    }
}

/// Collects one animation's timelines. Reuse one for a whole file.
#[derive(Debug)]
pub(crate) struct AnimationBuilder {
    rotation_goes_short_way: bool,
    draft: Animation,
}

impl AnimationBuilder {
    pub(crate) fn new(switches: &Switches) -> Self {
        Self { rotation_goes_short_way: switches.rotation_goes_short_way, draft: Animation::empty("") }
    }

    /// Adds a timeline; one without keys is skipped. `keys` has `target.channels()` channels, so
    /// none for attachments, events and the like, and holds finite numbers.
    pub(crate) fn add(&mut self, target: Target, keys: &Keys) -> Result<(), Fault> {
        debug_assert_eq!(keys.channels, target.channels());
        let Some(&last_time) = keys.times.last() else { return Ok(()) };
        if !keys.times.is_sorted() {
            return Err("key times are out of order");
        }
        let first_key = self.draft.times.len() as u32;
        let first_span = self.draft.spans.len() as u32;
        self.add_spans(&target, keys);
        self.draft.duration = self.draft.duration.max(last_time);
        self.draft.times.extend_from_slice(&keys.times);
        self.draft.timelines.push(Timeline { target, first_key, key_count: keys.len() as u32, first_span });
        Ok(())
    }

    fn add_spans(&mut self, target: &Target, keys: &Keys) {
        if keys.channels == 0 {
            return;
        }
        let is_progress = matches!(target, Target::Deform(_));
        let wraps = self.rotation_goes_short_way && matches!(target, Target::Bone(_, BoneChannels::Rotate));
        let Animation { spans, polylines, .. } = &mut self.draft;
        let rows = keys.values.chunks_exact(keys.channels);
        for (times, (row, next_row)) in keys.times.windows(2).zip(rows.clone().zip(rows.skip(1))) {
            spans.extend(row.iter().zip(next_row).map(|(&(value, curve), &(next, _))| {
                let (value, change) = if is_progress { (0.0, 1.0) } else { (value, next - value) };
                let change = if wraps { wrap_low(change) } else { change };
                Span::new([times[0], times[1]], value, change, curve, polylines)
            }));
        }
        let last_row = &keys.values[keys.values.len() - keys.channels..];
        spans.extend(last_row.iter().map(|&(value, _)| Span::constant(if is_progress { 0.0 } else { value })));
    }

    /// The animation so far, in arrays of just the right size. The builder starts afresh.
    pub(crate) fn finish(&mut self, name: &str) -> Animation {
        let draft = &mut self.draft;
        draft.timelines.sort_by_key(|timeline| timeline.target.rank());
        Animation {
            name: name.into(),
            duration: std::mem::take(&mut draft.duration),
            timelines: draft.timelines.split_off(0),
            times: draft.times.split_off(0),
            spans: draft.spans.split_off(0),
            polylines: draft.polylines.split_off(0),
        }
    }
}
