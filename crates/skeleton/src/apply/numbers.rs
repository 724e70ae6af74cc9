//! Timelines of colours and of constraint settings.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::{Base, Mix, PoseWriter};
use crate::rig::{
    ColorChannels, ConstraintId, ConstraintKind, FromIndex, IkFlags, PhysicsSetting, Row, Sampler,
    SettingChannels, SlotId,
};

impl PoseWriter<'_> {
    pub(super) fn apply_color(
        &mut self,
        id: SlotId,
        channels: ColorChannels,
        sampler: &mut Sampler<'_>,
        curve: usize,
        mix: Mix,
    ) {
        if !self.plan.has_slot(id) {
            return;
        }
        match channels {
            ColorChannels::Rgba => self.blend_color(id, [0, 1, 2, 3], true, sampler, curve, mix),
            ColorChannels::Rgb => self.blend_color(id, [0, 1, 2], false, sampler, curve, mix),
            ColorChannels::Alpha => self.blend_color(id, [3], false, sampler, curve, mix),
            ColorChannels::Rgba2 => self.blend_color(id, [0, 1, 2, 3, 4, 5, 6], true, sampler, curve, mix),
            ColorChannels::Rgb2 => self.blend_color(id, [0, 1, 2, 4, 5, 6], false, sampler, curve, mix),
        }
    }

    /// `places` count through the light colour and on into the dark one.
    #[inline(always)]
    fn blend_color<const N: usize>(
        &mut self,
        id: SlotId,
        places: [usize; N],
        clamps_light: bool,
        sampler: &mut Sampler<'_>,
        curve: usize,
        mix: Mix,
    ) {
        let (slot, data) = (&self.pose.slots[id.index()], &self.rig.slots[id.index()]);
        let flat = |light: Vec4, dark: Vec3| [light.x, light.y, light.z, light.w, dark.x, dark.y, dark.z];
        let (mut present, setup) =
            (flat(slot.color, slot.dark), flat(data.color, data.dark.unwrap_or_default()));
        let mut blended = places.map(|place| present[place]);
        blend(&mut blended, &places.map(|place| setup[place]), sampler, curve, mix.replacing());
        for (place, value) in places.into_iter().zip(blended) {
            let clamps = self.rig.switches.all_colors_are_clamped || clamps_light && place < 4;
            present[place] = if clamps { value.clamp(0.0, 1.0) } else { value };
        }
        let light = Vec4::from_slice(&present);
        let dark = if data.dark.is_some() { Vec3::from_slice(&present[4..]) } else { slot.dark };
        self.pose.tint(id, light, dark);
    }

    pub(super) fn apply_ik(
        &mut self,
        id: ConstraintId,
        flags: &[IkFlags],
        sampler: &mut Sampler<'_>,
        curve: usize,
        mix: Mix,
    ) {
        let ConstraintKind::Ik(setup) = &self.rig.constraints[id.index()].kind else { return };
        if !self.plan.has_constraint(id) {
            return;
        }
        self.blend_settings(id, Row::IK_MIX..Row::IK_MIX + 2, sampler, curve, mix.replacing());
        self.pose.numbers.constraints[id.index()].set_ik_flags(match (sampler.key(curve + 2), mix.base) {
            (Some(key), _) if !mix.out => flags[key.index],
            (None, Base::First) | (_, Base::Setup) => setup.flags,
            _ => return,
        });
    }

    pub(super) fn apply_setting(
        &mut self,
        id: ConstraintId,
        channels: SettingChannels,
        sampler: &mut Sampler<'_>,
        curve: usize,
        mix: Mix,
    ) {
        if !self.plan.has_constraint(id) {
            return;
        }
        let (first, count, can_add) = match channels {
            SettingChannels::TransformMixes => (0, 6, true),
            SettingChannels::PathMixes => (Row::PATH_MIXES, 3, true),
            SettingChannels::PathPosition => (Row::PATH_POSITION, 1, true),
            SettingChannels::PathSpacing => (Row::PATH_SPACING, 1, false),
            SettingChannels::Physics(setting) => {
                (setting as usize, 1, matches!(setting, PhysicsSetting::Wind | PhysicsSetting::Gravity))
            }
            SettingChannels::SliderTime => (Row::SLIDER_TIME, 1, true),
            SettingChannels::SliderMix => (Row::SLIDER_MIX, 1, true),
        };
        let additive = mix.additive && can_add && self.rig.switches.constraint_settings_can_add;
        self.blend_settings(id, first..first + count, sampler, curve, Mix { additive, ..mix });
    }

    pub(super) fn apply_global_physics(
        &mut self,
        setting: PhysicsSetting,
        sampler: &mut Sampler<'_>,
        curve: usize,
        mix: Mix,
    ) {
        for (index, data) in self.rig.constraints.iter().enumerate() {
            if matches!(&data.kind, ConstraintKind::Physics(physics) if physics.global[setting as usize]) {
                self.apply_setting(
                    ConstraintId::new(index),
                    SettingChannels::Physics(setting),
                    sampler,
                    curve,
                    mix,
                );
            }
        }
    }

    #[inline(always)]
    fn blend_settings(
        &mut self,
        id: ConstraintId,
        places: Range<usize>,
        sampler: &mut Sampler<'_>,
        curve: usize,
        mix: Mix,
    ) {
        let setup = &self.rig.program().setup.constraints[id.index()].0[places.clone()];
        blend(&mut self.pose.numbers.constraints[id.index()].0[places], setup, sampler, curve, mix);
    }
}

/// Blends a timeline whose channels hold the values themselves, and start at `curve`.
#[inline(always)]
fn blend(numbers: &mut [f32], setup: &[f32], sampler: &mut Sampler<'_>, curve: usize, mix: Mix) {
    let replaces = mix.weight == 1.0 && !mix.additive;
    let samples = sampler.run(curve..curve + numbers.len());
    for ((number, &setup), sample) in numbers.iter_mut().zip(setup).zip(samples) {
        *number = match sample.keyed() {
            Some(value) if replaces => value,
            keyed => mix.absolute(*number, setup, keyed),
        };
    }
}
