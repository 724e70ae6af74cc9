//! The transform constraint of 4.3: any property of a source bone drives any property of others.

use glam::{Affine2, Vec2};

use super::transform::resize;
use super::{Solver, handedness};
use crate::math::{angle, angles, fold, lerp, rotation, scale_rows};
use crate::pose::Settings;
use crate::rig::{BoneId, Local, Mapped, Mapping, Properties, Property};

impl Solver<'_> {
    pub(super) fn solve_mapped(&mut self, data: &Mapped, settings: &Settings) {
        if settings.numbers[..6].iter().all(|&mix| mix == 0.0) {
            return;
        }
        if data.local_source {
            self.before_local_read(data.source);
        }
        for &bone in &data.bones {
            if data.local_target {
                self.before_local_edit(bone);
            } else {
                self.before_world_edit(bone);
                self.after_world_edit(bone);
            }
            self.drive(bone, data, settings);
        }
    }

    fn drive(&mut self, bone: BoneId, data: &Mapped, settings: &Settings) {
        let is_scaled = self.root.scale != Vec2::ONE;
        let mut last_reading = None;
        for mapping in &data.mappings {
            let mix = settings.numbers[mapping.to as usize];
            if mix == 0.0 {
                continue;
            }
            let reading = match last_reading {
                Some((property, reading)) if property == mapping.from => reading,
                _ => self.read(data.source, mapping.from, data.local_source, &data.offsets),
            };
            last_reading = Some((mapping.from, reading));
            let wanted = mapped_value(mapping, reading, data.clamp);
            if data.local_target {
                drive_local(&mut self.working.locals[bone.index()], mapping.to, wanted, mix, data.additive);
                continue;
            }
            let world = &mut self.worlds[bone.index()];
            if is_scaled {
                *world = scaled(world, self.unscale);
            }
            drive_world(world, mapping.to, wanted, mix, data.additive);
            if is_scaled {
                *world = scaled(world, self.root.scale);
            }
        }
    }

    /// One property of a bone. World values are measured without the skeleton's scale.
    #[inline]
    pub(super) fn read(&self, bone: BoneId, property: Property, local: bool, offsets: &Properties) -> f32 {
        let offset = offsets[property as usize];
        if local {
            let mut values = self.working.locals[bone.index()];
            return *field(&mut values, property) + offset;
        }
        let world = scaled(&self.worlds[bone.index()], self.unscale);
        let point = || {
            world.transform_point2(Vec2::new(offsets[Property::X as usize], offsets[Property::Y as usize]))
        };
        match property {
            Property::Rotate => {
                let degrees = angle(world.x_axis) + handedness(world.matrix2) * offset;
                if degrees < 0.0 { degrees + 360.0 } else { degrees }
            }
            Property::X => point().x,
            Property::Y => point().y,
            Property::ScaleX => world.x_axis.length() + offset,
            Property::ScaleY => world.y_axis.length() + offset,
            Property::ShearY => opening(&world) - 90.0 + offset,
        }
    }
}

#[inline]
fn mapped_value(mapping: &Mapping, reading: f32, clamp: bool) -> f32 {
    let value = mapping.to_offset + mapping.scale * (reading - mapping.from_offset);
    if clamp {
        value.max(mapping.to_offset.min(mapping.to_max)).min(mapping.to_offset.max(mapping.to_max))
    } else {
        value
    }
}

#[inline]
fn scaled(world: &Affine2, scale: Vec2) -> Affine2 {
    Affine2::from_mat2_translation(scale_rows(scale, world.matrix2), world.translation * scale)
}

/// The angle from the x axis to the y axis.
fn opening(world: &Affine2) -> f32 {
    let directions = angles([world.x_axis, world.y_axis, world.x_axis, world.y_axis]);
    directions.y - directions.x
}

#[inline]
fn field(local: &mut Local, property: Property) -> &mut f32 {
    match property {
        Property::Rotate => &mut local.rotation,
        Property::X => &mut local.position.x,
        Property::Y => &mut local.position.y,
        Property::ScaleX => &mut local.scale.x,
        Property::ScaleY => &mut local.scale.y,
        Property::ShearY => &mut local.shear.y,
    }
}

fn drive_local(local: &mut Local, property: Property, wanted: f32, mix: f32, additive: bool) {
    let value = field(local, property);
    *value = match (property, additive) {
        (Property::ScaleX | Property::ScaleY, true) => *value * lerp(1.0, wanted, mix),
        (Property::ScaleX | Property::ScaleY, false) if *value == 0.0 => 0.0,
        (_, true) => *value + mix * wanted,
        (_, false) => lerp(*value, wanted, mix),
    };
}

#[inline]
fn drive_world(world: &mut Affine2, property: Property, wanted: f32, mix: f32, additive: bool) {
    let shift =
        |value: &mut f32| *value = if additive { *value + mix * wanted } else { lerp(*value, wanted, mix) };
    match property {
        Property::Rotate => {
            let turn = fold(if additive { wanted } else { wanted - angle(world.x_axis) });
            world.matrix2 = rotation(mix * turn) * world.matrix2;
        }
        Property::X => shift(&mut world.translation.x),
        Property::Y => shift(&mut world.translation.y),
        Property::ScaleX => resize(&mut world.matrix2.x_axis, wanted, mix, additive),
        Property::ScaleY => resize(&mut world.matrix2.y_axis, wanted, mix, additive),
        Property::ShearY => {
            let turn = if additive { wanted } else { fold(wanted + 90.0 - opening(world)) };
            world.matrix2.y_axis = rotation(mix * turn) * world.matrix2.y_axis;
        }
    }
}
