//! The transform constraint of versions up to 4.2: bones copy a target's transform.

use glam::{Affine2, Vec2};

use super::{Solver, handedness};
use crate::math::{angles, direction, fold, lerp, ratio, rotation, rotation_to, whole_turn, wrap_low};
use crate::pose::Settings;
use crate::rig::{Local, Propagation, Transform};

/// One number for each part of a transform: a constraint's offsets, or its mixes.
#[derive(Clone, Copy)]
struct Parts {
    rotate: f32,
    translate: Vec2,
    scale: Vec2,
    shear: f32,
}

impl Parts {
    fn new(numbers: &[f32]) -> Self {
        Self {
            rotate: numbers[0],
            translate: Vec2::new(numbers[1], numbers[2]),
            scale: Vec2::new(numbers[3], numbers[4]),
            shear: numbers[5],
        }
    }
}

impl Solver<'_> {
    pub(super) fn solve_transform(&mut self, data: &Transform, settings: &Settings) {
        let mut mix = Parts::new(&settings.numbers);
        let moves = mix.rotate != 0.0 || mix.translate != Vec2::ZERO;
        let scales =
            mix.scale.x != 0.0 || mix.scale.y != 0.0 && !self.switches.transform_idle_test_skips_scale_y;
        let is_forgetful = self.switches.propagation == Propagation::Forgetful;
        if !(moves || scales || mix.shear != 0.0 || is_forgetful) {
            return;
        }
        if data.local {
            if self.switches.local_scale_and_shear_need_positive_mix {
                mix = Parts { scale: mix.scale.max(Vec2::ZERO), shear: mix.shear.max(0.0), ..mix };
            }
            self.before_local_read(data.target);
            for &bone in &data.bones {
                self.before_local_edit(bone);
                let locals = &self.working.locals;
                let copied = self.copy_local(locals[bone.index()], &locals[data.target.index()], data, mix);
                self.working.locals[bone.index()] = copied;
                self.after_local_edit(bone);
            }
            return;
        }
        if self.switches.transform_scale_needs_positive {
            mix.scale = mix.scale.max(Vec2::ZERO);
        }
        if is_forgetful && !(moves || mix.scale != Vec2::ZERO || mix.shear > 0.0) {
            return;
        }
        let target = self.worlds[data.target.index()];
        for &bone in &data.bones {
            copy_world(&mut self.worlds[bone.index()], &target, data, mix);
            self.after_world_edit(bone);
        }
    }

    fn copy_local(&self, mut local: Local, target: &Local, data: &Transform, mix: Parts) -> Local {
        let offset = Parts::new(&data.offsets);
        let shift = |value: f32, wanted: f32, mix: f32| {
            if data.relative { value + mix * wanted } else { lerp(value, wanted, mix) }
        };
        let turn = |value: f32, wanted: f32, mix: f32| {
            let goes_short_way = self.switches.local_transform_turns_short_way && !data.relative;
            if goes_short_way { value + mix * wrap_low(wanted - value) } else { shift(value, wanted, mix) }
        };
        let scale = |value: f32, wanted: f32, mix: f32| match () {
            () if mix == 0.0 || value == 0.0 => value,
            () if self.switches.transform_scale_needs_positive && value <= 1e-5 => value,
            () if data.relative => value * lerp(1.0, wanted, mix),
            // Dividing by the old scale makes no sense, but rigs were animated with it.
            () => ratio(lerp(value, wanted, mix), value),
        };
        local.rotation = turn(local.rotation, target.rotation + offset.rotate, mix.rotate);
        local.shear.y = turn(local.shear.y, target.shear.y + offset.shear, mix.shear);
        for axis in 0..2 {
            let wanted = target.position[axis] + offset.translate[axis];
            local.position[axis] = shift(local.position[axis], wanted, mix.translate[axis]);
            local.scale[axis] =
                scale(local.scale[axis], target.scale[axis] + offset.scale[axis], mix.scale[axis]);
        }
        local
    }
}

fn copy_world(world: &mut Affine2, target: &Affine2, data: &Transform, mix: Parts) {
    let offset = Parts::new(&data.offsets);
    let own_share = if data.relative { 0.0 } else { 1.0 };
    let directions = |world: &Affine2| angles([world.x_axis, world.y_axis, target.x_axis, target.y_axis]);
    let from = if data.relative { Vec2::X } else { world.x_axis };
    if mix.rotate == 1.0
        && let Some(turn) = whole_turn(from, target.x_axis)
    {
        let offset = direction(handedness(target.matrix2) * offset.rotate);
        world.matrix2 = rotation_to(turn.rotate(offset)) * world.matrix2;
    } else if mix.rotate != 0.0 {
        let [own, _, wanted, _] = directions(world).to_array();
        let turn = fold(wanted - own * own_share + handedness(target.matrix2) * offset.rotate);
        world.matrix2 = rotation(mix.rotate * turn) * world.matrix2;
    }
    if mix.translate != Vec2::ZERO {
        let wanted = target.transform_point2(offset.translate);
        world.translation += mix.translate * (wanted - world.translation * own_share);
    }
    for axis in (0..2).filter(|&axis| mix.scale[axis] != 0.0) {
        let wanted = target.matrix2.col(axis).length() + offset.scale[axis];
        resize(world.matrix2.col_mut(axis), wanted, mix.scale[axis], data.relative);
    }
    if mix.shear > 0.0 {
        let [own_x, own_y, target_x, target_y] = directions(world).to_array();
        let opening = target_y - target_x;
        let turn = if data.relative { fold(opening) - 90.0 } else { fold(opening - (own_y - own_x)) };
        let turn = mix.shear * (turn + handedness(target.matrix2) * offset.shear);
        world.matrix2.y_axis = rotation(turn) * world.matrix2.y_axis;
    }
}

/// Blends a column's length towards `wanted`, or if `relative`, towards that multiple of itself.
#[inline]
pub(super) fn resize(column: &mut Vec2, wanted: f32, mix: f32, relative: bool) {
    let length = if relative { 1.0 } else { column.length() };
    *column *= ratio(lerp(length, wanted, mix), length);
}
