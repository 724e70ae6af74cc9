//! The channels of bones, which are most of any animation. Each kind has a loop of its own, chosen once.

use std::ops::Range;

use super::{Arc, Base, Mix, PoseWriter};
use crate::dispatch::vectorized;
use crate::rig::{Channel, Clip, Sample, Sampler};

impl PoseWriter<'_> {
    /// Replaces whatever a clip keys: the usual case, and so the fast one.
    pub(crate) fn set_bones(&mut self, clip: &Clip, sampler: &mut Sampler<'_>, base: Base) {
        let mut offsets = 0..clip.offsets_end;
        if self.rig.switches.rotation_goes_short_way {
            self.turn_short_way(clip, sampler, None, |_| Mix::whole(base));
            offsets.start = clip.rotations_end;
        }
        self.each(clip, offsets, sampler, |channel, sample, _| channel.setup + sample.value);
        self.each(clip, clip.scales(), sampler, |channel, sample, _| channel.setup * sample.value);
    }

    /// Blends each channel as `mix_of` says for its timeline. Given `arcs`, one for each rotation, those at
    /// a partial weight keep to theirs.
    pub(crate) fn blend_bones(
        &mut self,
        clip: &Clip,
        sampler: &mut Sampler<'_>,
        arcs: Option<&mut [Arc]>,
        mix_of: impl Fn(usize) -> Mix + Copy,
    ) {
        let switches = &self.rig.switches;
        let mut offsets = clip.rotations_end..clip.offsets_end;
        match arcs {
            arcs if switches.rotation_goes_short_way => self.turn_short_way(clip, sampler, arcs, mix_of),
            Some(arcs) => self.turn_along_arcs(clip, sampler, arcs, mix_of),
            None => offsets.start = 0,
        }
        self.blend(clip, offsets, sampler, mix_of, Mix::offset);
        if switches.additive_scale_follows_sign {
            self.blend(clip, clip.scales(), sampler, mix_of, Mix::signed_scale);
        } else {
            self.blend(clip, clip.scales(), sampler, mix_of, Mix::scale);
        }
    }

    #[inline(always)]
    fn blend(
        &mut self,
        clip: &Clip,
        channels: Range<usize>,
        sampler: &mut Sampler<'_>,
        mix_of: impl Fn(usize) -> Mix,
        rule: impl Fn(Mix, f32, f32, Option<f32>) -> f32,
    ) {
        self.each(
            clip,
            channels,
            sampler,
            #[inline(always)]
            move |channel, sample, present| {
                rule(mix_of(channel.timeline()), present, channel.setup, sample.keyed())
            },
        );
    }

    fn turn_along_arcs(
        &mut self,
        clip: &Clip,
        sampler: &mut Sampler<'_>,
        arcs: &mut [Arc],
        mix_of: impl Fn(usize) -> Mix,
    ) {
        let unwinds = self.rig.switches.long_arcs_unwind;
        self.each(
            clip,
            0..clip.rotations_end,
            sampler,
            #[inline(always)]
            move |channel, sample, present| {
                let (mix, setup) = (mix_of(channel.timeline()), channel.setup);
                if mix.weight == 1.0 || sample.keyed().is_none() && mix.base != Base::First {
                    return mix.replacing().offset(present, setup, sample.keyed());
                }
                arcs[channel.timeline()].turn(
                    mix.start(present, setup),
                    setup + sample.value,
                    mix.weight,
                    unwinds,
                )
            },
        );
    }

    /// Rotation as 3.x has it.
    fn turn_short_way(
        &mut self,
        clip: &Clip,
        sampler: &mut Sampler<'_>,
        mut arcs: Option<&mut [Arc]>,
        mix_of: impl Fn(usize) -> Mix,
    ) {
        let is_unwrapped = self.rig.switches.arcs_are_unwrapped;
        self.each(
            clip,
            0..clip.rotations_end,
            sampler,
            #[inline(always)]
            move |channel, sample, present| {
                let (mix, setup) = (mix_of(channel.timeline()), channel.setup);
                let Some(arcs) = arcs.as_deref_mut().filter(|_| mix.weight != 1.0) else {
                    return mix.short_turn(present, setup, sample.keyed(), sample.has_ended());
                };
                let start = mix.start(present, setup);
                if sample.keyed().is_none() && (mix.base != Base::First || is_unwrapped) {
                    return start;
                }
                arcs[channel.timeline()].turn_wrapped(start, setup + sample.value, mix.weight, is_unwrapped)
            },
        );
    }

    /// Gives each of some channels, if its bone is active, what `next` makes of its sample and present value.
    #[inline(always)]
    fn each(
        &mut self,
        clip: &Clip,
        range: Range<usize>,
        sampler: &mut Sampler<'_>,
        mut next: impl FnMut(&Channel, Sample, f32) -> f32,
    ) {
        if range.is_empty() {
            return;
        }
        vectorized(
            #[inline(always)]
            move || {
                let bones = &mut self.pose.numbers.bones[..];
                let is_active = &self.plan.active_bones()[..bones.len()];
                for (channel, sample) in clip.channels[range.clone()].iter().zip(sampler.run(range)) {
                    if is_active[channel.bone.index()] {
                        let number = &mut bones[channel.bone.index()].0[channel.place()];
                        *number = next(channel, sample, *number);
                    }
                }
            },
        );
    }
}
