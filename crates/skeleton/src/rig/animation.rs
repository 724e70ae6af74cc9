//! Animations: timelines whose keys lie in flat arrays.

use std::sync::{Arc, OnceLock};

use super::curve::{Curve, Polyline, Span};
use super::{BoneChannels, BoneId, Cue, Fault, Keys, Moment, Switches, Target};
use crate::math::wrap_low;
use crate::play::Claims;

#[derive(Clone, Debug)]
pub(crate) struct Timeline {
    pub(crate) target: Target,
    first_key: u32,
    key_count: u32,
    first_value: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Animation {
    pub(crate) name: Arc<str>,
    /// The latest key time, in seconds.
    pub(crate) duration: f32,
    /// Sorted by [`Target::rank`].
    pub(crate) timelines: Vec<Timeline>,
    /// How many of them, at the front, drive the numbers of bones.
    pub(crate) bone_timelines: usize,
    /// Worked out when it is first played.
    pub(crate) claims: OnceLock<Claims>,
    times: Vec<f32>,
    /// As read: key by key, then channel by channel.
    values: Vec<(f32, Curve)>,
    rotation_goes_short_way: bool,
    /// Also worked out when it is first played. They are several times the size of the keys, and most
    /// rigs have animations that a program never plays.
    curves: OnceLock<Curves>,
}

#[derive(Clone, Debug, Default)]
struct Curves {
    /// One for each value.
    spans: Vec<Span>,
    polylines: Vec<Polyline>,
}

/// An animation that is ready to be sampled.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampler<'a> {
    animation: &'a Animation,
    curves: &'a Curves,
}

/// The key that a timeline has reached at some moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key {
    pub(crate) index: usize,
    pub(crate) time: f32,
    pub(crate) is_last: bool,
}

/// A timeline at some moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Playhead<'a> {
    sampler: Sampler<'a>,
    pub(crate) timeline: &'a Timeline,
    /// `None` before the first.
    pub(crate) key: Option<Key>,
    pub(crate) moment: Moment,
}

/// The last key at or before `now`.
#[inline(always)]
fn key_at(times: &[f32], now: f32, cursor: &mut u32) -> Option<Key> {
    let mut index = *cursor as usize;
    let mut time = match times.get(index) {
        Some(&time) if time <= now => time,
        _ => {
            index = search(times, now)?;
            times[index]
        }
    };
    while let Some(&next) = times.get(index + 1).filter(|&&next| next <= now) {
        (index, time) = (index + 1, next);
    }
    *cursor = index as u32;
    Some(Key { index, time, is_last: index + 1 == times.len() })
}

#[cold]
fn search(times: &[f32], now: f32) -> Option<usize> {
    times.partition_point(|&time| time <= now).checked_sub(1)
}

impl Playhead<'_> {
    /// One channel of a timeline that has `channels` of them. `None` before the first key.
    #[inline(always)]
    pub(crate) fn channel(&self, channel: usize, channels: usize) -> Option<f32> {
        let key = self.key?;
        let Curves { spans, polylines } = self.sampler.curves;
        let span = &spans[self.timeline.first_value as usize + key.index * channels + channel];
        Some(span.sample(key.time, self.moment, polylines))
    }

    pub(crate) fn times(&self) -> &[f32] {
        self.sampler.animation.times(self.timeline)
    }

    /// All channels of a timeline that has `N` of them.
    #[inline(always)]
    pub(crate) fn values<const N: usize>(&self) -> Option<[f32; N]> {
        let mut values = [0.0; N];
        for (channel, value) in values.iter_mut().enumerate() {
            *value = self.channel(channel, N)?;
        }
        Some(values)
    }
}

impl<'a> Sampler<'a> {
    /// Places a timeline at `moment`. `cursor` remembers the key, as it is likely the next answer.
    #[inline(always)]
    pub(crate) fn playhead(self, timeline: &'a Timeline, moment: Moment, cursor: &mut u32) -> Playhead<'a> {
        let key = key_at(self.animation.times(timeline), moment.reached, cursor);
        Playhead { sampler: self, timeline, key, moment }
    }
}

impl Curves {
    fn new(animation: &Animation) -> Self {
        let mut spans = vec![Span::constant(0.0); animation.values.len()];
        let mut polylines = Vec::new();
        for timeline in &animation.timelines {
            let (target, times) = (&timeline.target, animation.times(timeline));
            let is_progress = matches!(target, Target::Deform(_));
            let wraps =
                animation.rotation_goes_short_way && matches!(target, Target::Bone(_, BoneChannels::Rotate));
            let (channels, mut at) = (target.channels(), timeline.first_value as usize);
            for (key, &time) in times.iter().enumerate() {
                for _ in 0..channels {
                    let (value, curve) = animation.values[at];
                    let value = if is_progress { 0.0 } else { value };
                    spans[at] = times.get(key + 1).map_or(Span::constant(value), |&end| {
                        let change =
                            if is_progress { 1.0 } else { animation.values[at + channels].0 - value };
                        let change = if wraps { wrap_low(change) } else { change };
                        Span::new([time, end], value, change, curve, &mut polylines)
                    });
                    at += 1;
                }
            }
        }
        polylines.shrink_to_fit();
        Self { spans, polylines }
    }
}

impl Animation {
    /// An animation without timelines.
    pub(crate) fn empty(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    #[inline]
    pub(crate) fn times(&self, timeline: &Timeline) -> &[f32] {
        let first = timeline.first_key as usize;
        &self.times[first..first + timeline.key_count as usize]
    }

    #[inline(always)]
    pub(crate) fn sampler(&self) -> Sampler<'_> {
        Sampler { animation: self, curves: self.curves.get_or_init(|| Curves::new(self)) }
    }

    /// The bones that it keys, with repeats.
    pub(crate) fn keyed_bones(&self) -> impl Iterator<Item = BoneId> {
        self.timelines.iter().filter_map(|timeline| match timeline.target {
            Target::Bone(bone, _) | Target::Inherit(bone, _) => Some(bone),
            _ => None,
        })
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
    draft: Animation,
    /// The timelines so far, by rank.
    ranks: [Vec<Timeline>; Target::RANKS],
}

impl AnimationBuilder {
    pub(crate) fn new(switches: &Switches) -> Self {
        Self {
            draft: Animation {
                rotation_goes_short_way: switches.rotation_goes_short_way,
                ..Animation::empty("")
            },
            ranks: Default::default(),
        }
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
        let first_value = self.draft.values.len() as u32;
        self.draft.values.extend_from_slice(&keys.values);
        self.draft.duration = self.draft.duration.max(last_time);
        self.draft.times.extend_from_slice(&keys.times);
        let rank = &mut self.ranks[usize::from(target.rank())];
        rank.push(Timeline { target, first_key, key_count: keys.len() as u32, first_value });
        Ok(())
    }

    /// The animation so far, in arrays of just the right size. The builder starts afresh.
    pub(crate) fn finish(&mut self, name: &str) -> Animation {
        let draft = &mut self.draft;
        let mut timelines = Vec::with_capacity(self.ranks.iter().map(Vec::len).sum());
        self.ranks.iter_mut().for_each(|rank| timelines.append(rank));
        Animation {
            name: name.into(),
            duration: std::mem::take(&mut draft.duration),
            bone_timelines: timelines.partition_point(|timeline| matches!(timeline.target, Target::Bone(..))),
            claims: OnceLock::new(),
            timelines,
            times: draft.times.split_off(0),
            values: draft.values.split_off(0),
            rotation_goes_short_way: draft.rotation_goes_short_way,
            curves: OnceLock::new(),
        }
    }
}
