//! Constraints in binary files. From 4.2, flags say which numbers are stored; the others are 0.

use glam::Vec2;
use marionet_core::Result;

use super::{Flags, Reader, meaning};
use crate::data::Version::{V3_0, V3_2, V3_3, V3_5, V3_6, V3_7, V3_8, V4_0, V4_2, V4_3};
use crate::data::{
    AnimationId, ConstraintData, ConstraintId, ConstraintKind, FromIndex, Ik, IkFlags, Mapped, Mapping,
    PathConstraint, Physics, Properties, ScaleY, Slider, SliderDriver, Transform,
};
use crate::draft::{family_of, ik_chain, physics_step};
use crate::fault::{ensure, within};
use crate::words::{
    FAMILIES, Family, NUMBERED_FAMILIES, POSITION_MODES, PROPERTIES, ROTATE_MODES, SCALE_Y_MODES,
    SPACING_MODES,
};

/// A constraint, and whether its flags say that it needs a skin.
type Body = (ConstraintKind, bool);

impl Reader<'_> {
    pub(super) fn constraints(&mut self) -> Result<()> {
        let mut all = Vec::new();
        if self.since(V4_3) {
            for order in 0..self.count("constraints", 3)? as u32 {
                let name = self.name()?;
                let family = self.word("constraint kind", NUMBERED_FAMILIES)?;
                all.push((order, self.constraint(&name, family).map_err(within("constraint", &name))?));
            }
        } else {
            for family in self.listed_families() {
                for _ in 0..self.count("constraints", 3)? {
                    let (name, order) =
                        (self.name()?, if self.since(V3_5) { self.input.varint()? } else { 0 });
                    all.push((order, self.constraint(&name, family).map_err(within("constraint", &name))?));
                }
            }
        }
        self.draft.set_constraints(all);
        Ok(())
    }

    /// The families that this version has.
    pub(super) fn listed_families(&self) -> impl Iterator<Item = Family> + use<> {
        let count = 1 + [V3_0, V3_3, V4_2, V4_3].into_iter().filter(|&first| self.since(first)).count();
        FAMILIES[..count].iter().map(|word| word.1)
    }

    /// The constraint that `number` stands for: up to 4.2 within its family, and then among all.
    pub(super) fn constraint_id(&self, family: Family, number: u32) -> Result<ConstraintId> {
        let number = number as usize;
        if !self.since(V4_3) {
            let members = self.draft.family(family);
            return Ok(members[super::in_range(number, "constraint", members.len())?]);
        }
        let all = &self.draft.rig.constraints;
        let constraint = &all[super::in_range(number, "constraint", all.len())?];
        let (name, wanted) = (&constraint.name, FAMILIES[family as usize].0);
        ensure!(family_of(constraint) == family, "constraint {name:?} is not of the kind {wanted:?}");
        Ok(ConstraintId::new(number))
    }

    fn constraint(&mut self, name: &str, family: Family) -> Result<ConstraintData> {
        self.draft.make_room::<ConstraintData>(1)?;
        let first_with_flags = if family == Family::Path { V4_3 } else { V4_2 };
        let skin_byte = self.since(V3_8) && !self.since(first_with_flags) && self.input.flag()?;
        let (kind, skin_flag) = match family {
            Family::Ik => self.ik()?,
            Family::Transform if self.since(V4_3) => self.mapped()?,
            Family::Transform if !self.since(V3_2) => (self.translating_constraint()?, false),
            Family::Transform => self.transform()?,
            Family::Path => self.path()?,
            Family::Physics => self.physics()?,
            Family::Slider => self.slider()?,
        };
        Ok(ConstraintData { name: name.into(), skin_required: skin_byte || skin_flag, runs: true, kind })
    }

    /// A mix that one bit says is not 0, and the next says is not 1 either.
    pub(super) fn flagged_mix(&mut self, flags: Flags, not_zero: u8) -> Result<f32> {
        if flags.has(not_zero) { self.input.float_if(flags.has(not_zero << 1), 1.0) } else { Ok(0.0) }
    }

    /// One number for each set bit of `bits`, from the lowest up.
    fn flagged<const N: usize>(&mut self, bits: u8) -> Result<[f32; N]> {
        let mut numbers = [0.0; N];
        for (bit, number) in numbers.iter_mut().enumerate() {
            *number = self.input.float_if(bits >> bit & 1 != 0, 0.0)?;
        }
        Ok(numbers)
    }

    /// Up to 4.1, in constraints and keys alike.
    pub(super) fn ik_flag_bytes(&mut self) -> Result<IkFlags> {
        let bend_positive = self.input.byte()?.cast_signed() >= 0;
        let [compress, stretch] = if self.since(V3_7) { self.input.bytes()? } else { [0; 2] };
        Ok(IkFlags { bend_positive, compress: compress != 0, stretch: stretch != 0 })
    }

    fn ik(&mut self) -> Result<Body> {
        let ((bone, child), target) = (ik_chain(&self.bone_ids()?)?, self.bone_id()?);
        let uniform_if = |uniform| if uniform { ScaleY::Uniform } else { ScaleY::None };
        if !self.since(V4_2) {
            let (mix, softness) = (self.input.float()?, self.input.float_if(self.since(V3_8), 0.0)?);
            let flags = self.ik_flag_bytes()?;
            let scale_y = uniform_if(self.since(V3_7) && self.input.flag()?);
            return Ok((
                ConstraintKind::Ik(Ik { bone, child, target, scale_y, mix, softness, flags }),
                false,
            ));
        }
        let bits = self.flags()?;
        let (flags, scale_y) = if self.since(V4_3) {
            let scale_y =
                if bits.has(0x02) { self.word("y scale mode", SCALE_Y_MODES)? } else { ScaleY::None };
            (
                IkFlags { bend_positive: !bits.has(0x04), compress: bits.has(0x08), stretch: bits.has(0x10) },
                scale_y,
            )
        } else {
            let scale_y = uniform_if(bits.has(0x10));
            (
                IkFlags { bend_positive: bits.has(0x02), compress: bits.has(0x04), stretch: bits.has(0x08) },
                scale_y,
            )
        };
        let (mix, softness) = (self.flagged_mix(bits, 0x20)?, self.input.float_if(bits.has(0x80), 0.0)?);
        Ok((ConstraintKind::Ik(Ik { bone, child, target, scale_y, mix, softness, flags }), bits.has(0x01)))
    }

    /// Up to 3.8, x and y share a mix.
    pub(super) fn transform_mixes(&mut self) -> Result<Properties> {
        if self.since(V4_0) {
            return self.input.floats();
        }
        self.input
            .floats()
            .map(|[rotate, translate, scale, shear]| [rotate, translate, translate, scale, scale, shear])
    }

    pub(super) fn path_mixes(&mut self) -> Result<[f32; 3]> {
        if self.since(V4_0) {
            return self.input.floats();
        }
        self.input.floats().map(|[rotate, translate]| [rotate, translate, translate])
    }

    fn transform(&mut self) -> Result<Body> {
        let bones = if self.since(V3_3) { self.bone_ids()?.into() } else { [self.bone_id()?].into() };
        let target = self.bone_id()?;
        let (skin, local, relative, offsets, mixes) = if self.since(V4_2) {
            let first = self.flags()?;
            let [rotation, x, y, scale_x, scale_y] = self.flagged(first.0 >> 3)?;
            let second = self.flags()?;
            let [shear_y, mixes @ ..] = self.flagged::<7>(second.0)?;
            (
                first.has(0x01),
                first.has(0x02),
                first.has(0x04),
                [rotation, x, y, scale_x, scale_y, shear_y],
                mixes,
            )
        } else {
            let [local, relative] = if self.since(V3_6) { self.input.bytes()? } else { [0; 2] };
            (false, local != 0, relative != 0, self.input.floats()?, self.transform_mixes()?)
        };
        Ok((ConstraintKind::Transform(Transform { bones, target, offsets, mixes, local, relative }), skin))
    }

    fn mapped(&mut self) -> Result<Body> {
        let (bones, source, flags) = (self.bone_ids()?.into(), self.bone_id()?, self.flags()?);
        let mut mappings = Vec::new();
        for _ in 0..flags.field(5, 3) {
            let (from, from_offset) = (self.word("property", PROPERTIES)?, self.input.float()?);
            for _ in 0..self.input.byte()? {
                let (to, [to_offset, to_max, scale]) =
                    (self.word("property", PROPERTIES)?, self.input.floats()?);
                mappings.push(Mapping { from, from_offset, to, to_offset, to_max, scale });
            }
        }
        let offsets = self.input.byte().and_then(|bits| self.flagged(bits))?;
        let mixes = self.input.byte().and_then(|bits| self.flagged(bits))?;
        let mapped = Mapped {
            bones,
            source,
            offsets,
            mixes,
            local_source: flags.has(0x02),
            local_target: flags.has(0x04),
            additive: flags.has(0x08),
            clamp: flags.has(0x10),
            mappings: mappings.into(),
        };
        Ok((ConstraintKind::Mapped(mapped), flags.has(0x01)))
    }

    fn path(&mut self) -> Result<Body> {
        let (bones, slot) = (self.bone_ids()?.into(), self.slot_id()?);
        let (skin, [position_mode, spacing_mode, rotate_mode], has_rotation) = if self.since(V4_2) {
            let (flags, first) = (self.flags()?, u8::from(self.since(V4_3)));
            let modes = [flags.field(first, 1), flags.field(first + 1, 2), flags.field(first + 3, 2)];
            (self.since(V4_3) && flags.has(0x01), modes, flags.has(0x80))
        } else {
            (false, self.input.bytes()?.map(usize::from), true)
        };
        let path = PathConstraint {
            bones,
            slot,
            position_mode: meaning("position mode", POSITION_MODES, position_mode)?,
            spacing_mode: meaning("spacing mode", SPACING_MODES, spacing_mode)?,
            rotate_mode: meaning("rotate mode", ROTATE_MODES, rotate_mode)?,
            rotation_offset: self.input.float_if(has_rotation, 0.0)?,
            position: self.input.float()?,
            spacing: self.input.float()?,
            mixes: self.path_mixes()?,
        };
        Ok((ConstraintKind::Path(path), skin))
    }

    fn physics(&mut self) -> Result<Body> {
        let (bone, flags) = (self.bone_id()?, self.flags()?);
        let [x, y, rotate, stored_scale, shear_x] = self.flagged(flags.0 >> 1)?;
        // 4.3 folds the y scale mode into the sign and size of the x amount.
        let (scale_y, scale_x) = match stored_scale {
            stored if stored >= 0.0 || !self.since(V4_3) => (ScaleY::None, stored),
            stored if stored >= -2.0 => (ScaleY::Uniform, -1.0 - stored),
            stored => (ScaleY::Volume, -2.0 - stored),
        };
        let (limit, fps) = (self.input.float_if(flags.has(0x40), 5000.0)?, self.input.byte()?);
        let [inertia, strength, damping] = self.input.floats()?;
        let mass = self.input.float_if(flags.has(0x80), 1.0)?.recip();
        let ([wind, gravity], globals) = (self.input.floats()?, self.flags()?);
        let mix = self.input.float_if(globals.has(0x80), 1.0)?;
        let physics = Physics {
            bone,
            translate: Vec2::new(x, y),
            rotate,
            shear_x,
            scale_x,
            scale_y,
            limit,
            step: physics_step(f32::from(fps), mass)?,
            settings: [inertia, strength, damping, mass, wind, gravity, mix],
            global: std::array::from_fn(|setting| globals.has(1 << setting)),
        };
        Ok((ConstraintKind::Physics(physics), flags.has(0x01)))
    }

    /// Its animation is named at the end of the file.
    fn slider(&mut self) -> Result<Body> {
        let flags = self.flags()?;
        let (time, mix) = (self.input.float_if(flags.has(0x08), 0.0)?, self.flagged_mix(flags, 0x10)?);
        let driver = if flags.has(0x40) {
            let (bone, from, property) =
                (self.bone_id()?, self.input.float()?, self.word("property", PROPERTIES)?);
            let [to, scale] = self.input.floats()?;
            Some(SliderDriver { bone, property, local: flags.has(0x80), from, to, scale })
        } else {
            None
        };
        // Beside a driving bone, the editor stores the end of its own time range there.
        let time = if driver.is_some() && self.nonessential { 0.0 } else { time };
        let (looping, additive) = (flags.has(0x02), flags.has(0x04));
        let slider = Slider { animation: AnimationId(0), additive, looping, time, mix, driver };
        Ok((ConstraintKind::Slider(slider), flags.has(0x01)))
    }
}
