//! Animations, ready to be sampled.

use std::ops::Deref;
use std::sync::OnceLock;

use super::curve::{Polyline, Span};
use super::{AnimationData, BoneChannels, Moment, Switches, Target, Timeline};
use crate::math::wrap_low;
use crate::play::Claims;

/// A file's animation, with what playing it needs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Animation {
    data: AnimationData,
    /// Worked out when it is first played.
    pub(crate) claims: OnceLock<Claims>,
    rotation_goes_short_way: bool,
    /// Also worked out when it is first played. They are several times the size of the keys, and most
    /// rigs have animations that a program never plays.
    curves: OnceLock<Curves>,
}

impl Deref for Animation {
    type Target = AnimationData;

    #[inline(always)]
    fn deref(&self) -> &AnimationData {
        &self.data
    }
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
    pub(super) fn new(data: AnimationData, switches: &Switches) -> Self {
        let rotation_goes_short_way = switches.rotation_goes_short_way;
        Self { data, rotation_goes_short_way, ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn sampler(&self) -> Sampler<'_> {
        Sampler { animation: self, curves: self.curves.get_or_init(|| Curves::new(self)) }
    }
}
