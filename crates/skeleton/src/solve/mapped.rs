//! The transform constraint of 4.3: any property of a source bone drives any property of others.

use super::Solver;
use super::bones::Local;
use super::transform::{resizing, shifted};
use crate::lanes::{Affine, LaneSet, Lanes, Matrix, Vector, angle, angles, direction, fold};
use crate::rig::{BoneId, Mapped, Mapping, Properties, Property};

impl<L: Lanes> Solver<'_, '_, L> {
    #[inline(always)]
    pub(super) fn solve_mapped(&mut self, data: &Mapped, lanes: LaneSet) {
        let mixes = self.settings();
        let mut mixed = [LaneSet::NONE; 6];
        for property in 0..6 {
            mixed[property] = lanes.with(mixes[property].differs(0.0));
        }
        let lanes = mixed.iter().fold(LaneSet::NONE, |all, &lanes| all | lanes);
        if lanes.is_empty() {
            return;
        }
        if data.local_source {
            self.refresh_local(data.source, lanes);
        }
        for &bone in &data.bones {
            if data.local_target {
                self.begin_local_edit(bone, lanes);
            } else {
                let world = self.begin_world_edit(bone, lanes);
                self.end_world_edit(bone, lanes, world);
            }
            for group in data.mappings.chunk_by(|a, b| a.from == b.from) {
                let mut driving = group.iter().filter(|mapping| mixed[mapping.to as usize].any()).peekable();
                let Some(first) = driving.peek() else { continue };
                let reading = self.read(data.source, first.from, data.local_source, &data.offsets);
                for mapping in driving {
                    let (to, wanted) = (mapping.to, mapped_value(mapping, reading, data.clamp));
                    self.drive(bone, data, to, wanted, mixes[to as usize], mixed[to as usize]);
                }
            }
        }
    }

    #[inline(always)]
    fn drive(&mut self, bone: BoneId, data: &Mapped, property: Property, wanted: L, mix: L, lanes: LaneSet) {
        if data.local_target {
            let mut local = self.bones.local(bone);
            drive_local(&mut local, property, wanted, mix, data.additive);
            self.bones.put_local(bone, lanes, local);
        } else {
            let mut world = self.bones.world(bone).scaled(self.unscale);
            drive_world(&mut world, property, wanted, mix, data.additive);
            self.bones.put_world(bone, lanes, world.scaled(self.scale));
        }
    }

    /// One property of a bone. World values are measured without the skeleton's scale.
    #[inline(always)]
    pub(super) fn read(&mut self, bone: BoneId, property: Property, local: bool, offsets: &Properties) -> L {
        let offset = offsets[property as usize];
        if local {
            return *field(&mut self.bones.local(bone), property) + offset;
        }
        let world = self.bones.world(bone).scaled(self.unscale);
        let point = Vector::new(offsets[Property::X as usize], offsets[Property::Y as usize]);
        match property {
            Property::Rotate => {
                let degrees = angle(world.matrix.x_axis()) + world.matrix.handedness() * offset;
                L::select(degrees.below(0.0), degrees + 360.0, degrees)
            }
            Property::X => world.point(point).x,
            Property::Y => world.point(point).y,
            Property::ScaleX => world.matrix.x_axis().length() + offset,
            Property::ScaleY => world.matrix.y_axis().length() + offset,
            Property::ShearY => opening(world.matrix) - 90.0 + offset,
        }
    }
}

#[inline(always)]
fn mapped_value<L: Lanes>(mapping: &Mapping, reading: L, clamp: bool) -> L {
    let value = (reading - mapping.from_offset) * mapping.scale + mapping.to_offset;
    let (first, second) = (mapping.to_offset, mapping.to_max);
    if clamp { value.max(first.min(second)).min(first.max(second)) } else { value }
}

/// The angle from the x axis to the y axis.
#[inline(always)]
fn opening<L: Lanes>(matrix: Matrix<L>) -> L {
    let [x_axis, y_axis] = matrix.axes();
    let [x_angle, y_angle, ..] = angles([x_axis, y_axis, x_axis, y_axis]);
    y_angle - x_angle
}

#[inline(always)]
fn field<L>(local: &mut Local<L>, property: Property) -> &mut L {
    match property {
        Property::Rotate => &mut local.rotation,
        Property::X => &mut local.position.x,
        Property::Y => &mut local.position.y,
        Property::ScaleX => &mut local.scale.x,
        Property::ScaleY => &mut local.scale.y,
        Property::ShearY => &mut local.shear.y,
    }
}

#[inline(always)]
fn drive_local<L: Lanes>(local: &mut Local<L>, property: Property, wanted: L, mix: L, additive: bool) {
    let value = field(local, property);
    *value = match property {
        Property::ScaleX | Property::ScaleY if additive => *value * L::from(1.0).lerp(wanted, mix),
        Property::ScaleX | Property::ScaleY => L::select(value.equals(0.0), 0.0, value.lerp(wanted, mix)),
        _ => shifted(*value, wanted, mix, additive),
    };
}

#[inline(always)]
fn drive_world<L: Lanes>(
    Affine { matrix, origin }: &mut Affine<L>,
    property: Property,
    wanted: L,
    mix: L,
    additive: bool,
) {
    let [x_axis, y_axis] = matrix.axes();
    match property {
        Property::Rotate => {
            *matrix =
                matrix.turned(direction(mix * fold(if additive { wanted } else { wanted - angle(x_axis) })))
        }
        Property::X => origin.x = shifted(origin.x, wanted, mix, additive),
        Property::Y => origin.y = shifted(origin.y, wanted, mix, additive),
        Property::ScaleX => {
            *matrix = Matrix::from_axes(x_axis * resizing(x_axis, wanted, mix, additive), y_axis)
        }
        Property::ScaleY => {
            *matrix = Matrix::from_axes(x_axis, y_axis * resizing(y_axis, wanted, mix, additive))
        }
        Property::ShearY => {
            let turn = if additive { wanted } else { fold(wanted + 90.0 - opening(*matrix)) };
            *matrix = Matrix::from_axes(x_axis, y_axis.turned(direction(mix * turn)));
        }
    }
}
