//! The keys of each kind of timeline in binary files.
//!
//! Up to 3.8 a key ends with the curve to the next one. From 4.0 it holds the curve from the one before,
//! between its numbers and whatever else it has.

use marionet_core::{Error, Result};

use super::{Cursor, Reader};
use crate::data::Version::{V3_8, V4_0, V4_2};
use crate::data::{ConstraintId, Curve, DeformKey, IkFlags, Owner, SettingChannels, Target};
use crate::draft::unit_color;
use crate::fault::fault;

impl<'a> Reader<'a> {
    /// A timeline whose keys hold only numbers.
    pub(super) fn numeric_timeline(&mut self, target: Target) -> Result<()> {
        match (&target, target.channels()) {
            (_, 0) => self.stepped_keys(|_, _| Ok(())).map(drop),
            (Target::Color(..), 4) => self.plain_keys(|input| Ok(unit_color(input.bytes()?).to_array())),
            (Target::Color(..), channels) => self.curved_keys(channels, Self::color_values, |_| Ok(())),
            (_, 1) => self.plain_keys(Cursor::floats::<1>),
            (_, 2) => self.plain_keys(Cursor::floats::<2>),
            (Target::Setting(_, SettingChannels::PathMixes), _) => {
                self.curved_keys(3, |this, values| this.path_mixes().map(fill(values)), |_| Ok(()))
            }
            _ => self.curved_keys(6, |this, values| this.transform_mixes().map(fill(values)), |_| Ok(())),
        }?;
        self.draft.add_timeline(target)
    }

    /// Most keys hold only a few numbers, so from 4.0 they have a loop whose cursor stays in registers.
    #[inline(never)]
    fn plain_keys<const N: usize>(
        &mut self,
        read: impl Fn(&mut Cursor<'a>) -> Result<[f32; N]>,
    ) -> Result<()> {
        if !self.since(V4_0) {
            return self.curved_keys(N, |this, values| read(&mut this.input).map(fill(values)), |_| Ok(()));
        }
        let count = self.start_keys(N)?;
        let (mut input, (times, values)) = (self.input.clone(), self.draft.animation.add_keys::<N>(count));
        let outcome = (0..count).try_for_each(|key| {
            times[key] = input.float()?;
            values[key] = read(&mut input)?.map(|value| (value, Curve::Linear));
            let Some(previous) = values[..key].last_mut() else { return Ok(()) };
            match input.byte()? {
                0 => {}
                1 => previous.iter_mut().for_each(|channel| channel.1 = Curve::Stepped),
                2 => {
                    for channel in previous {
                        channel.1 = Curve::Bezier(input.floats()?);
                    }
                }
                other => return Err(unknown_curve(other)),
            }
            Ok(())
        });
        self.input = input;
        outcome
    }

    fn color_values(&mut self, values: &mut [f32]) -> Result<()> {
        // Up to 3.8 a dark colour starts with a byte that means nothing.
        let padding = usize::from(values.len() > 4 && !self.since(V4_0));
        let bytes = self.input.take(values.len() + padding)?;
        for (channel, value) in values.iter_mut().enumerate() {
            *value = f32::from(bytes[if channel < 4 { channel } else { channel + padding }]) / 255.0;
        }
        Ok(())
    }

    pub(super) fn ik_timeline(&mut self, constraint: ConstraintId) -> Result<()> {
        let mut flags = Vec::new();
        if self.since(V4_2) {
            self.flagged_ik_keys(&mut flags)?;
        } else {
            let numbers = |this: &mut Self, values: &mut [f32]| {
                fill(values)([this.input.float()?, this.input.float_if(this.since(V3_8), 0.0)?]);
                Ok(())
            };
            self.curved_keys(2, numbers, |this| this.ik_flag_bytes().map(|key| flags.push(key)))?;
        }
        self.draft.add_timeline(Target::Ik(constraint, flags.into()))
    }

    fn flagged_ik_keys(&mut self, all: &mut Vec<IkFlags>) -> Result<()> {
        for index in 0..self.start_keys(2)? {
            let (flags, time) = (self.flags()?, self.input.float()?);
            let values = [self.flagged_mix(flags, 0x01)?, self.input.float_if(flags.has(0x04), 0.0)?];
            self.draft.animation.push(time, &values);
            match index.checked_sub(1) {
                Some(previous) if flags.has(0x40) => {
                    self.draft.animation.set_curves(previous, Curve::Stepped)
                }
                Some(previous) if flags.has(0x80) => self.beziers(previous, 2)?,
                _ => {}
            }
            all.push(IkFlags {
                bend_positive: flags.has(0x08),
                compress: flags.has(0x10),
                stretch: flags.has(0x20),
            });
        }
        Ok(())
    }

    pub(super) fn deform_timeline(&mut self, owner: Owner) -> Result<()> {
        let mut keys = Vec::new();
        let deltas = |this: &mut Self| {
            let count = this.input.count("deform deltas", 4)?;
            let offset = if count > 0 { this.input.varint()? } else { 0 };
            this.input.floats_into(count, &mut this.numbers)?;
            this.draft.make_room::<DeformKey>(1)?;
            keys.push(this.draft.deform_key(&owner, offset as usize, &this.numbers)?);
            Ok(())
        };
        self.curved_keys(1, |_, _| Ok(()), deltas)?;
        self.draft.add_timeline(Target::Deform(Box::new((owner, keys.into()))))
    }

    /// Keys without numbers or curves. `read` is given each one's time.
    pub(super) fn stepped_keys<T>(
        &mut self,
        mut read: impl FnMut(&mut Self, f32) -> Result<T>,
    ) -> Result<Box<[T]>> {
        let count = self.start_keys(0)?;
        self.draft.meter.take(count, size_of::<T>())?;
        let mut all = Vec::with_capacity(count);
        for _ in 0..count {
            let time = self.input.float()?;
            self.draft.animation.push(time, &[]);
            all.push(read(self, time)?);
        }
        Ok(all.into())
    }

    #[inline]
    fn curved_keys(
        &mut self,
        channels: usize,
        mut numbers: impl FnMut(&mut Self, &mut [f32]) -> Result<()>,
        mut rest: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let values = &mut [0.0; 7][..channels];
        let count = self.start_keys(channels)?;
        let curve_leads_in = self.since(V4_0);
        for index in 0..count {
            let time = self.input.float()?;
            numbers(self, values)?;
            self.draft.animation.push(time, values);
            if curve_leads_in && index > 0 {
                self.curve(index - 1, channels)?;
            }
            rest(self)?;
            if !curve_leads_in && index + 1 < count {
                self.curve(index, channels)?;
            }
        }
        Ok(())
    }

    /// Returns the number of keys.
    #[inline(always)]
    pub(super) fn start_keys(&mut self, channels: usize) -> Result<usize> {
        let count = self.count("keys", 4)?;
        self.draft.start_timeline(count, channels)?;
        if channels > 0 && self.since(V4_0) {
            let _bezier_count = self.input.varint()?;
        }
        Ok(count)
    }

    #[inline(always)]
    fn curve(&mut self, key: usize, channels: usize) -> Result<()> {
        match self.input.byte()? {
            0 => {}
            1 => self.draft.animation.set_curves(key, Curve::Stepped),
            2 if self.since(V4_0) => self.beziers(key, channels)?,
            2 => self.draft.animation.set_curves(key, Curve::UnitBezier(self.input.floats()?)),
            other => return Err(unknown_curve(other)),
        }
        Ok(())
    }

    #[inline]
    fn beziers(&mut self, key: usize, channels: usize) -> Result<()> {
        for channel in 0..channels {
            self.draft.animation.set_curve(key, channel, Curve::Bezier(self.input.floats()?));
        }
        Ok(())
    }
}

#[cold]
fn unknown_curve(kind: u8) -> Error {
    fault!("curve type {kind} is out of range: there are 3")
}

#[inline]
fn fill<const N: usize>(values: &mut [f32]) -> impl FnOnce([f32; N]) {
    move |numbers| values.copy_from_slice(&numbers)
}
