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
    pub values: Vec<(f32, Curve)>,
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
            Target::Bone(bone, _) | Target::Inherit(bone, _) => Some(bone),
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

/// The keys of one timeline while it is being read. Reuse one for a whole file.
#[derive(Debug, Default)]
pub(crate) struct Keys {
    channels: usize,
    times: Vec<f32>,
    /// Key by key, then channel by channel.
    values: Vec<(f32, Curve)>,
}

impl Keys {
    /// Starts a timeline whose keys have `channels` values each.
    pub(crate) fn reset(&mut self, channels: usize) {
        self.channels = channels;
        self.times.clear();
        self.values.clear();
    }

    /// Adds a key, linear until [`Self::set_curve`] says otherwise. Deform keys have one channel,
    /// whose value is ignored.
    #[inline]
    pub(crate) fn push(&mut self, time: f32, values: &[f32]) {
        debug_assert_eq!(values.len(), self.channels);
        self.times.push(time);
        self.values.extend(values.iter().map(|&value| (value, Curve::Linear)));
    }

    /// Sets the way from key number `key` to the next. On the last key it has no effect.
    #[inline]
    pub(crate) fn set_curve(&mut self, key: usize, channel: usize, curve: Curve) {
        self.values[key * self.channels + channel].1 = curve;
    }

    /// The same for every channel.
    pub(crate) fn set_curves(&mut self, key: usize, curve: Curve) {
        (0..self.channels).for_each(|channel| self.set_curve(key, channel, curve));
    }

    pub(crate) fn len(&self) -> usize {
        self.times.len()
    }
}

/// Collects one animation's timelines. Reuse one for a whole file.
#[derive(Debug, Default)]
pub(crate) struct AnimationBuilder {
    draft: AnimationData,
    /// The timelines so far, by rank.
    ranks: [Vec<Timeline>; Target::RANKS],
}

impl AnimationBuilder {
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
    pub(crate) fn finish(&mut self, name: &str) -> AnimationData {
        let draft = &mut self.draft;
        let mut timelines = Vec::with_capacity(self.ranks.iter().map(Vec::len).sum());
        self.ranks.iter_mut().for_each(|rank| timelines.append(rank));
        AnimationData {
            name: name.into(),
            duration: std::mem::take(&mut draft.duration),
            bone_timelines: timelines.partition_point(|timeline| matches!(timeline.target, Target::Bone(..))),
            timelines,
            times: draft.times.split_off(0),
            values: draft.values.split_off(0),
        }
    }
}
