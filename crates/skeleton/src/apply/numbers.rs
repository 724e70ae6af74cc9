//! Timelines of numbers: bones, colours and constraint settings.

use glam::{Vec2, Vec3, Vec4};

use super::{Base, Mix, Stage};
use crate::math::{lerp, sign, wrap_low};
use crate::pose::Settings;
use crate::rig::{
    BoneChannels, BoneId, ColorChannels, ConstraintId, ConstraintKind, FromIndex, IkFlags, Local,
    PhysicsSetting, Playhead, SettingChannels, SlotId, Switches,
};

impl Mix {
    #[inline(always)]
    pub(super) fn start(self, present: f32, setup: f32) -> f32 {
        if self.base == Base::Setup { setup } else { present }
    }

    #[inline(always)]
    fn before_first_key(self, present: f32, setup: f32) -> f32 {
        match self.base {
            Base::Setup => setup,
            Base::First => lerp(present, setup, self.weight),
            Base::Current => present,
        }
    }

    /// For keys that hold an offset from the setup value.
    #[inline(always)]
    fn offset(self, present: f32, setup: f32, keyed: Option<f32>) -> f32 {
        match keyed {
            None => self.before_first_key(present, setup),
            Some(offset) if self.additive => self.start(present, setup) + self.weight * offset,
            Some(offset) => lerp(self.start(present, setup), setup + offset, self.weight),
        }
    }

    #[inline(always)]
    fn offsets(self, present: Vec2, setup: Vec2, at: Playhead<'_>) -> Vec2 {
        let (x, y) = at.values().map(|[x, y]| (x, y)).unzip();
        Vec2::new(self.offset(present.x, setup.x, x), self.offset(present.y, setup.y, y))
    }

    /// For keys that hold the value itself.
    #[inline(always)]
    fn absolute(self, present: f32, setup: f32, keyed: Option<f32>) -> f32 {
        match keyed {
            Some(value) if !self.additive => lerp(self.start(present, setup), value, self.weight),
            _ => self.offset(present, setup, keyed),
        }
    }

    /// A scale never fades through zero; its sign jumps instead.
    #[inline(always)]
    fn scale(self, present: f32, setup: f32, keyed: Option<f32>, switches: &Switches) -> f32 {
        let Some(factor) = keyed else { return self.before_first_key(present, setup) };
        let (start, target, weight) = (self.start(present, setup), setup * factor, self.weight);
        if self.additive && (weight == 1.0 || !switches.additive_scale_follows_sign) {
            return start + weight * (target - setup);
        }
        match (self.additive, self.out) {
            _ if weight == 1.0 => target,
            (false, false) => lerp(start.abs() * sign(target), target, weight),
            (false, true) => lerp(start, target.abs() * sign(start), weight),
            (true, false) => start.abs() * sign(target) + weight * (target - setup.abs() * sign(target)),
            (true, true) => start + weight * (target.abs() * sign(start) - setup),
        }
    }

    /// Rotation as 3.x has it.
    #[inline(always)]
    fn short_turn(self, present: f32, setup: f32, at: Playhead<'_>) -> f32 {
        let keyed = at.values().map(|[degrees]| degrees);
        match (keyed, self.base) {
            (None, Base::Setup | Base::Current) => self.before_first_key(present, setup),
            (Some(degrees), _) if self.additive || self.base == Base::Setup => {
                let is_between_keys = at.key.is_some_and(|key| !key.is_last);
                self.offset(present, setup, Some(if is_between_keys { wrap_low(degrees) } else { degrees }))
            }
            _ => present + self.weight * wrap_low(setup + keyed.unwrap_or(0.0) - present),
        }
    }

    fn replacing(self) -> Self {
        Self { additive: false, ..self }
    }
}

/// What bone timelines read and write, looked up once for all of them. The slices are equally long.
pub(crate) struct BoneStage<'a> {
    locals: &'a mut [Local],
    setup: &'a [Local],
    is_active: &'a [bool],
    switches: &'a Switches,
}

impl BoneStage<'_> {
    #[inline(always)]
    pub(crate) fn apply(&mut self, bone: BoneId, channels: BoneChannels, at: Playhead<'_>, mix: Mix) {
        if !self.is_active[bone.index()] {
            return;
        }
        let (local, setup, switches) =
            (&mut self.locals[bone.index()], &self.setup[bone.index()], self.switches);
        match channels {
            BoneChannels::Rotate if switches.rotation_goes_short_way => {
                local.rotation = mix.short_turn(local.rotation, setup.rotation, at);
            }
            BoneChannels::Rotate => {
                local.rotation = mix.offset(local.rotation, setup.rotation, at.channel(0, 1))
            }
            BoneChannels::Translate => local.position = mix.offsets(local.position, setup.position, at),
            BoneChannels::Shear => local.shear = mix.offsets(local.shear, setup.shear, at),
            BoneChannels::Scale => {
                let (x, y) = at.values().map(|[x, y]| (x, y)).unzip();
                local.scale.x = mix.scale(local.scale.x, setup.scale.x, x, switches);
                local.scale.y = mix.scale(local.scale.y, setup.scale.y, y, switches);
            }
            BoneChannels::TranslateX => {
                local.position.x = mix.offset(local.position.x, setup.position.x, at.channel(0, 1))
            }
            BoneChannels::TranslateY => {
                local.position.y = mix.offset(local.position.y, setup.position.y, at.channel(0, 1))
            }
            BoneChannels::ShearX => {
                local.shear.x = mix.offset(local.shear.x, setup.shear.x, at.channel(0, 1))
            }
            BoneChannels::ShearY => {
                local.shear.y = mix.offset(local.shear.y, setup.shear.y, at.channel(0, 1))
            }
            BoneChannels::ScaleX => {
                local.scale.x = mix.scale(local.scale.x, setup.scale.x, at.channel(0, 1), switches)
            }
            BoneChannels::ScaleY => {
                local.scale.y = mix.scale(local.scale.y, setup.scale.y, at.channel(0, 1), switches)
            }
        }
    }
}

impl Stage<'_> {
    #[inline(always)]
    pub(crate) fn bones(&mut self) -> BoneStage<'_> {
        let count = self.pose.locals.len();
        BoneStage {
            locals: &mut self.pose.locals,
            setup: &self.rig.derived.locals[..count],
            is_active: &self.plan.active_bones()[..count],
            switches: &self.rig.switches,
        }
    }

    pub(super) fn apply_color(&mut self, id: SlotId, channels: ColorChannels, at: Playhead<'_>, mix: Mix) {
        if !self.plan.has_slot(id) {
            return;
        }
        let (slot, data) = (&mut self.pose.slots[id.index()], &self.rig.slots[id.index()]);
        let flat = |light: Vec4, dark: Vec3| [light.x, light.y, light.z, light.w, dark.x, dark.y, dark.z];
        let (mut present, setup) =
            (flat(slot.color, slot.dark), flat(data.color, data.dark.unwrap_or_default()));
        let (places, always_clamped): (&[usize], usize) = match channels {
            ColorChannels::Rgba => (&[0, 1, 2, 3], 4),
            ColorChannels::Rgb => (&[0, 1, 2], 0),
            ColorChannels::Alpha => (&[3], 0),
            ColorChannels::Rgba2 => (&[0, 1, 2, 3, 4, 5, 6], 4),
            ColorChannels::Rgb2 => (&[0, 1, 2, 4, 5, 6], 0),
        };
        for (channel, &place) in places.iter().enumerate() {
            let value =
                mix.replacing().absolute(present[place], setup[place], at.channel(channel, places.len()));
            let clamps = place < always_clamped || self.rig.switches.all_colors_are_clamped;
            present[place] = if clamps { value.clamp(0.0, 1.0) } else { value };
        }
        self.pose.revisions.colors += u32::from(present != flat(slot.color, slot.dark));
        slot.color = Vec4::from_slice(&present);
        if data.dark.is_some() {
            slot.dark = Vec3::from_slice(&present[4..]);
        }
    }

    pub(super) fn apply_ik(&mut self, id: ConstraintId, flags: &[IkFlags], at: Playhead<'_>, mix: Mix) {
        if !self.plan.has_constraint(id) {
            return;
        }
        self.blend_settings::<2>(id, Settings::IK_MIX, at, mix.replacing());
        let setup = self.rig.derived.settings[id.index()].flags;
        self.pose.settings[id.index()].flags = match (at.key, mix.base) {
            (Some(key), _) if !mix.out => flags[key.index],
            (None, Base::First) | (_, Base::Setup) => setup,
            _ => return,
        };
    }

    pub(super) fn apply_setting(
        &mut self,
        id: ConstraintId,
        channels: SettingChannels,
        at: Playhead<'_>,
        mix: Mix,
    ) {
        if !self.plan.has_constraint(id) {
            return;
        }
        let can_add = self.rig.switches.constraint_settings_can_add && can_add(channels);
        let mix = if can_add { mix } else { mix.replacing() };
        let place = match channels {
            SettingChannels::TransformMixes => return self.blend_settings::<6>(id, 0, at, mix),
            SettingChannels::PathMixes => return self.blend_settings::<3>(id, Settings::PATH_MIXES, at, mix),
            SettingChannels::PathPosition => Settings::PATH_POSITION,
            SettingChannels::PathSpacing => Settings::PATH_SPACING,
            SettingChannels::Physics(setting) => setting as usize,
            SettingChannels::SliderTime => Settings::SLIDER_TIME,
            SettingChannels::SliderMix => Settings::SLIDER_MIX,
        };
        self.blend_settings::<1>(id, place, at, mix);
    }

    pub(super) fn apply_global_physics(&mut self, setting: PhysicsSetting, at: Playhead<'_>, mix: Mix) {
        for (index, data) in self.rig.constraints.iter().enumerate() {
            if matches!(&data.kind, ConstraintKind::Physics(physics) if physics.global[setting as usize]) {
                self.apply_setting(ConstraintId::new(index), SettingChannels::Physics(setting), at, mix);
            }
        }
    }

    #[inline(always)]
    fn blend_settings<const N: usize>(&mut self, id: ConstraintId, first: usize, at: Playhead<'_>, mix: Mix) {
        let numbers = &mut self.pose.settings[id.index()].numbers[first..first + N];
        let keyed = at.values::<N>();
        if let Some(values) = keyed.filter(|_| mix.weight == 1.0 && !mix.additive) {
            return numbers.copy_from_slice(&values);
        }
        let setup = &self.rig.derived.settings[id.index()].numbers[first..];
        for (channel, (number, &setup)) in numbers.iter_mut().zip(setup).enumerate() {
            *number = mix.absolute(*number, setup, keyed.map(|values| values[channel]));
        }
    }
}

fn can_add(channels: SettingChannels) -> bool {
    match channels {
        SettingChannels::PathSpacing => false,
        SettingChannels::Physics(setting) => {
            matches!(setting, PhysicsSetting::Wind | PhysicsSetting::Gravity)
        }
        _ => true,
    }
}
