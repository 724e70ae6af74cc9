//! The times, numbers and curves of a timeline's keys in JSON.

use crate::tape::Value;
use marionet_core::Result;

use super::constraints::{path_mixes, transform_mixes};
use super::{Reader, color};
use crate::data::{
    BoneChannels, ColorChannels, Curve, PhysicsSetting, Property, SettingChannels, Target, Version,
};
use crate::fault::ensure;

/// As many as a two-colour key has.
const MAX_CHANNELS: usize = 7;

impl Reader<'_> {
    /// Adds the timeline whose keys are the elements of `list`.
    pub(super) fn timeline(&mut self, target: Target, list: Value<'_>) -> Result<()> {
        let values = &mut [0.0; MAX_CHANNELS][..target.channels()];
        let keys = list.items()?;
        let count = keys.len();
        list.check(self.draft.start_timeline(count, values.len()))?;
        for (index, key) in keys.enumerate() {
            self.key_values(&target, key.object()?, values)?;
            self.draft.animation.push(key.number_or("time", 0.0)?, values);
            if index + 1 < count
                && let Some(curve) = key.get("curve")
            {
                curve.check(self.curve(index, values.len(), key, curve))?;
            }
        }
        list.check(self.draft.add_timeline(target))
    }

    fn curve(&mut self, index: usize, channels: usize, key: Value<'_>, curve: Value<'_>) -> Result<()> {
        let keys = &mut self.draft.animation;
        if !curve.is_array() {
            keys.set_curves(index, shared_curve(key, curve)?);
            return Ok(());
        }
        let numbers = curve.numbers()?;
        let (handles, _) = numbers.as_chunks();
        let is_shared = self.draft.version < Version::V4_0;
        let needed = if is_shared { 1 } else { channels };
        ensure!(handles.len() >= needed, "this curve needs {} numbers, not {}", 4 * needed, numbers.len());
        for channel in 0..channels {
            let curve =
                if is_shared { Curve::UnitBezier(handles[0]) } else { Curve::Bezier(handles[channel]) };
            keys.set_curve(index, channel, curve);
        }
        Ok(())
    }

    fn key_values(&self, target: &Target, key: Value<'_>, values: &mut [f32]) -> Result<()> {
        match *target {
            Target::Bone(_, BoneChannels::Rotate) => values[0] = value(key, "angle")?,
            Target::Bone(_, BoneChannels::Translate | BoneChannels::Shear) => {
                key.pair_or(["x", "y"], 0.0)?.write_to_slice(values);
            }
            Target::Bone(_, BoneChannels::Scale) => {
                key.pair_or(["x", "y"], self.missing_scale)?.write_to_slice(values)
            }
            Target::Bone(_, BoneChannels::ScaleX | BoneChannels::ScaleY)
            | Target::Setting(_, SettingChannels::SliderTime | SettingChannels::SliderMix) => {
                values[0] = key.number_or("value", 1.0)?;
            }
            Target::Color(_, ColorChannels::Rgba | ColorChannels::Rgb) => write_color(key, "color", values)?,
            Target::Color(_, ColorChannels::Rgba2 | ColorChannels::Rgb2) => {
                let (light, dark) = values.split_at_mut(values.len() - 3);
                write_color(key, "light", light)?;
                write_color(key, "dark", dark)?;
            }
            Target::Ik(..) => {
                values.copy_from_slice(&[key.number_or("mix", 1.0)?, key.number_or("softness", 0.0)?])
            }
            Target::Setting(_, SettingChannels::TransformMixes) => {
                values.copy_from_slice(&transform_mixes(key, [true; 6])?);
                if self.draft.version >= Version::V4_3 {
                    values[Property::ScaleY as usize] = key.number_or("mixScaleY", 1.0)?;
                }
            }
            Target::Setting(_, SettingChannels::PathPosition) => values[0] = value(key, "position")?,
            Target::Setting(_, SettingChannels::PathSpacing) => values[0] = value(key, "spacing")?,
            Target::Setting(_, SettingChannels::PathMixes) => values.copy_from_slice(&path_mixes(key)?),
            Target::Setting(_, SettingChannels::Physics(PhysicsSetting::Mix))
            | Target::GlobalPhysics(PhysicsSetting::Mix)
                if self.draft.version >= Version::V4_3 =>
            {
                values[0] = key.number_or("value", 1.0)?;
            }
            Target::Bone(..) | Target::Color(..) | Target::Setting(..) | Target::GlobalPhysics(_) => {
                values[0] = key.number_or("value", 0.0)?;
            }
            _ => {}
        }
        Ok(())
    }
}

/// A word, or the 3.8 form of a Bézier: a number with the other three beside it.
fn shared_curve(key: Value<'_>, curve: Value<'_>) -> Result<Curve> {
    if curve.as_text().is_some_and(|text| text.starts_with(|first: char| first.is_ascii_alphabetic())) {
        return curve.word(&[("stepped", Curve::Stepped), ("linear", Curve::Linear)]);
    }
    let rest = |name, default| key.number_or(name, default);
    Ok(Curve::UnitBezier([curve.number()?, rest("c2", 0.0)?, rest("c3", 1.0)?, rest("c4", 1.0)?]))
}

#[inline(always)]
fn value(key: Value<'_>, older_name: &str) -> Result<f32> {
    key.either("value", older_name).map_or(Ok(0.0), Value::number)
}

#[inline(always)]
fn write_color(key: Value<'_>, name: &str, channels: &mut [f32]) -> Result<()> {
    channels.copy_from_slice(&color(key.require(name)?)?.to_array()[..channels.len()]);
    Ok(())
}
