//! Animations: timelines whose keys lie in flat arrays.

use std::sync::Arc;

use super::{BoneId, Cue, Fault, Target};

/// Some keys of an animation, and what they drive.
#[derive(Clone, Debug)]
pub struct Timeline {
    pub target: Target,
    first_key: u32,
    key_count: u32,
    /// Where its part of [`AnimationData::values`] starts.
    pub first_value: u32,
}

/// An animation as the file gives it.
#[derive(Clone, Debug, Default)]
pub struct AnimationData {
    pub name: Arc<str>,
    /// The latest key time, in seconds.
    pub duration: f32,
    /// Like kinds lie together, in the order in which they are applied.
    pub timelines: Vec<Timeline>,
    /// How many of them, at the front, drive the numbers of bones.
    pub bone_timelines: usize,
    times: Vec<f32>,
    /// Key by key, then channel by channel.
    pub values: Vec<KeyValue>,
}

impl AnimationData {
    /// An animation without timelines.
    pub fn empty(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// A timeline's key times, in seconds: at least one, and in order.
    #[inline]
    pub fn times(&self, timeline: &Timeline) -> &[f32] {
        let first = timeline.first_key as usize;
        &self.times[first..first + timeline.key_count as usize]
    }

    /// The bones that it keys, with repeats.
    pub fn keyed_bones(&self) -> impl Iterator<Item = BoneId> {
        self.timelines.iter().filter_map(|timeline| match timeline.target {
            Target::Bone(bone, _) | Target::Inherit(bone, _) | Target::Flip(bone, ..) => Some(bone),
            _ => None,
        })
    }

    /// Its event keys, in order of time.
    pub fn cues(&self) -> &[Cue] {
        match self.timelines.last() {
            Some(Timeline { target: Target::Events(cues), .. }) => cues,
            _ => &[],
        }
    }
}

/// The way from one key to the next in one channel, as files give it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Curve {
    Linear,
    Stepped,
    /// 4.x: `[time1, value1, time2, value2]`, in seconds and the channel's units.
    Bezier([f32; 4]),
    /// 3.x: the same as fractions of the time to the next key and of the change in value.
    UnitBezier([f32; 4]),
}

/// One channel's value at a key, and the way from there.
pub type KeyValue = (f32, Curve);

/// Collects one animation's timelines, key by key. Reuse one for a whole file.
#[derive(Debug, Default)]
pub(crate) struct AnimationBuilder {
    times: Vec<f32>,
    values: Vec<KeyValue>,
    duration: f32,
    /// The timelines so far, by rank.
    ranks: [Vec<Timeline>; Target::RANKS],
    // Of the timeline being read.
    channels: usize,
    first_key: usize,
    first_value: usize,
}

impl AnimationBuilder {
    /// Makes room for an ordinary animation, which spares growing step by step.
    pub(crate) fn reserve(&mut self) {
        self.times.reserve(1024);
        self.values.reserve(2048);
        self.ranks[..5].iter_mut().for_each(|rank| rank.reserve(64));
    }

    /// Starts a timeline whose keys have `channels` values each.
    #[inline]
    pub(crate) fn start(&mut self, channels: usize) {
        (self.channels, self.first_key, self.first_value) = (channels, self.times.len(), self.values.len());
    }

    /// Adds a key of finite numbers, linear until [`Self::set_curve`] says otherwise. Deform keys have one
    /// channel, whose value is ignored.
    #[inline(always)]
    pub(crate) fn push(&mut self, time: f32, values: &[f32]) {
        debug_assert_eq!(values.len(), self.channels);
        self.times.push(time);
        self.values.extend(values.iter().map(|&value| (value, Curve::Linear)));
    }

    /// Adds `count` keys for the caller to fill in, and gives their times and values.
    #[inline(always)]
    pub(crate) fn add_keys<const N: usize>(&mut self, count: usize) -> (&mut [f32], &mut [[KeyValue; N]]) {
        self.times.resize(self.first_key + count, 0.0);
        self.values.resize(self.first_value + count * N, (0.0, Curve::Linear));
        (&mut self.times[self.first_key..], self.values[self.first_value..].as_chunks_mut().0)
    }

    /// Sets the way from key number `key` to the next. On the last key it has no effect.
    #[inline(always)]
    pub(crate) fn set_curve(&mut self, key: usize, channel: usize, curve: Curve) {
        self.values[self.first_value + key * self.channels + channel].1 = curve;
    }

    /// The same for every channel.
    #[inline]
    pub(crate) fn set_curves(&mut self, key: usize, curve: Curve) {
        (0..self.channels).for_each(|channel| self.set_curve(key, channel, curve));
    }

    /// Ends the timeline. One without keys is skipped.
    #[inline(always)]
    pub(crate) fn end(&mut self, target: Target) -> Result<(), Fault> {
        debug_assert_eq!(self.channels, target.channels());
        let times = &self.times[self.first_key..];
        let Some(&last_time) = times.last() else { return Ok(()) };
        if times.windows(2).any(|pair| pair[0] > pair[1]) {
            return Err("key times are out of order");
        }
        self.duration = self.duration.max(last_time);
        let [first_key, key_count, first_value] =
            [self.first_key, times.len(), self.first_value].map(|at| at as u32);
        self.ranks[usize::from(target.rank())].push(Timeline { target, first_key, key_count, first_value });
        Ok(())
    }

    /// The animation so far, in arrays of just the right size. The builder starts afresh.
    pub(crate) fn finish(&mut self, name: &str) -> AnimationData {
        let mut timelines = Vec::with_capacity(self.ranks.iter().map(Vec::len).sum());
        self.ranks.iter_mut().for_each(|rank| timelines.append(rank));
        AnimationData {
            name: name.into(),
            duration: std::mem::take(&mut self.duration),
            bone_timelines: timelines.partition_point(|timeline| matches!(timeline.target, Target::Bone(..))),
            timelines,
            times: self.times.split_off(0),
            values: self.values.split_off(0),
        }
    }
}
