//! An animation, ready to be played.

use std::ops::Range;

use super::curves::Curves;
use super::{Changes, Claims, Cursors, Moment, Row, Sampler};
use crate::math::wrap_low;
use crate::rig::{AnimationData, BoneChannels, BoneId, ConstraintKind, Rig, Target, Timeline};

/// Most timelines move bones, and become one flat list of channels. The others stay what they are.
#[derive(Clone, Debug)]
pub(crate) struct Clip {
    /// Rotations, then positions and shears, then scales. The curve of each has the same index.
    pub(crate) channels: Box<[Channel]>,
    /// Where the first two kinds end.
    pub(crate) rotations_end: usize,
    pub(crate) offsets_end: usize,
    pub(crate) actions: Box<[Action]>,
    /// What playing it does to [`Numbers::changes`](super::Numbers::changes).
    pub(crate) changes: Box<[Changes]>,
    /// Everything that it keys.
    pub(crate) claims: Claims,
    curves: Curves,
}

/// One number of one bone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Channel {
    pub(crate) bone: BoneId,
    timeline: u32,
    /// The number's place in the bone's [`Row`].
    place: u32,
    pub(crate) setup: f32,
}

/// A timeline that does anything but move a bone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Action {
    pub(crate) timeline: usize,
    /// Its channels' curves start here. If its keys hold more than numbers, a curve that finds them follows.
    pub(crate) curve: usize,
}

impl Channel {
    /// Rotations are an animation's first timelines, so theirs have the index of the channel.
    #[inline(always)]
    pub(crate) fn timeline(&self) -> usize {
        self.timeline as usize
    }

    #[inline(always)]
    pub(crate) fn place(&self) -> usize {
        self.place as usize % 8
    }
}

impl Clip {
    pub(in crate::rig) fn new(rig: &Rig, animation: &AnimationData) -> Self {
        let mut builder = Builder { rig, animation, curves: Curves::default(), channels: Vec::new() };
        let rotations_end = builder.add_bones(|first| first == Row::ROTATION);
        let offsets_end = builder.add_bones(|first| (Row::SHEAR..Row::ROTATION).contains(&first));
        builder.add_bones(|first| first < Row::SHEAR);
        let actions = (animation.timelines.iter().enumerate())
            .filter(|(_, timeline)| !matches!(timeline.target, Target::Bone(..)))
            .map(|(index, timeline)| Action { timeline: index, curve: builder.add_action(timeline) })
            .collect();
        let Builder { mut curves, channels, .. } = builder;
        curves.finish();
        let (changes, claims) = (changes_of(rig, animation), Claims::of(rig, animation));
        Self { channels: channels.into(), rotations_end, offsets_end, actions, changes, claims, curves }
    }

    pub(crate) fn scales(&self) -> Range<usize> {
        self.offsets_end..self.channels.len()
    }

    /// Makes `cursors` fit for [`sampler`](Self::sampler).
    pub(crate) fn rewind(&self, cursors: &mut Cursors) {
        self.curves.rewind(cursors);
    }

    #[inline(always)]
    pub(crate) fn sampler<'a>(&'a self, moment: Moment, cursors: &'a mut Cursors) -> Sampler<'a> {
        self.curves.sampler(moment, cursors)
    }
}

struct Builder<'a> {
    rig: &'a Rig,
    animation: &'a AnimationData,
    curves: Curves,
    channels: Vec<Channel>,
}

impl Builder<'_> {
    /// Adds the bone timelines whose first number is `wanted`, and returns how many channels there now are.
    fn add_bones(&mut self, wanted: impl Fn(usize) -> bool) -> usize {
        for (index, timeline) in self.animation.timelines.iter().enumerate() {
            let Target::Bone(bone, channels) = timeline.target else { continue };
            let first = first_place(channels);
            let goes_short_way = first == Row::ROTATION && self.rig.switches.rotation_goes_short_way;
            let neutral = if first < Row::SHEAR { 1.0 } else { 0.0 };
            for place in (first..first + timeline.target.channels()).filter(|_| wanted(first)) {
                let setup = self.rig.program().setup.bones[bone.index()].0[place];
                self.channels.push(Channel { bone, timeline: index as u32, place: place as u32, setup });
                let change =
                    |from: f32, to: f32| if goes_short_way { wrap_low(to - from) } else { to - from };
                self.add_channel(timeline, place - first, neutral, change);
            }
        }
        self.channels.len()
    }

    /// Returns the first of its curves.
    fn add_action(&mut self, timeline: &Timeline) -> usize {
        let (first, times) = (self.curves.len(), self.animation.times(timeline));
        if let Target::Deform(_) = timeline.target {
            // Its one channel is the progress from each key to the next.
            let keys = &self.animation.values[timeline.first_value as usize..];
            self.curves.add_channel(times, 0.0, |key| (0.0, keys[key].1), |_, _| 1.0);
        } else {
            for channel in 0..timeline.target.channels() {
                self.add_channel(timeline, channel, 0.0, |from, to| to - from);
            }
        }
        if !matches!(timeline.target, Target::Color(..) | Target::Setting(..) | Target::GlobalPhysics(_)) {
            self.curves.add_keys(times);
        }
        first
    }

    fn add_channel(
        &mut self,
        timeline: &Timeline,
        channel: usize,
        neutral: f32,
        change: impl Fn(f32, f32) -> f32,
    ) {
        let keys = &self.animation.values[timeline.first_value as usize + channel..];
        let channels = timeline.target.channels();
        self.curves.add_channel(self.animation.times(timeline), neutral, |key| keys[key * channels], change);
    }
}

fn first_place(channels: BoneChannels) -> usize {
    match channels {
        BoneChannels::Rotate => Row::ROTATION,
        BoneChannels::Translate | BoneChannels::TranslateX => Row::POSITION,
        BoneChannels::TranslateY => Row::POSITION + 1,
        BoneChannels::Scale | BoneChannels::ScaleX => Row::SCALE,
        BoneChannels::ScaleY => Row::SCALE + 1,
        BoneChannels::Shear | BoneChannels::ShearX => Row::SHEAR,
        BoneChannels::ShearY => Row::SHEAR + 1,
    }
}

fn changes_of(rig: &Rig, animation: &AnimationData) -> Box<[Changes]> {
    use BoneChannels::{Translate, TranslateX, TranslateY};
    let mut changes = vec![Changes::default(); rig.program().setup.changes.len()];
    let (bones, constraints) = changes.split_at_mut(rig.bones.len());
    let mut keys_all_physics = false;
    for timeline in &animation.timelines {
        match timeline.target {
            Target::Bone(bone, Translate | TranslateX | TranslateY) => bones[bone.index()] |= Changes::MOVED,
            Target::Bone(bone, _) => bones[bone.index()] |= Changes::TURNED,
            Target::Inherit(bone, _) | Target::Flip(bone, ..) => {
                bones[bone.index()] |= Changes::INHERIT | Changes::INHERIT_KEYED
            }
            Target::Ik(id, _) | Target::Setting(id, _) => constraints[id.index()] |= Changes::MOVED,
            Target::GlobalPhysics(_) => keys_all_physics = true,
            _ => {}
        }
    }
    for (changes, data) in constraints.iter_mut().zip(&rig.constraints) {
        if keys_all_physics && matches!(data.kind, ConstraintKind::Physics(_)) {
            *changes |= Changes::MOVED;
        }
    }
    changes.into()
}
