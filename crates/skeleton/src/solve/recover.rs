//! A bone's local values, from its world transform.
//!
//! Before 4.3 this is not the true inverse of computing a bone. The errors are kept, because they
//! show whenever a recovered bone is computed again, and rigs were animated with them.

use glam::{Mat2, Vec2, Vec4};

use super::Solver;
use crate::math::{angle, angles, from_lanes, invert, lanes, scale_rows, wrap_high};
use crate::rig::{BoneId, Inherit, Local, Propagation, Recovery};

/// A column no longer than this has no direction.
const ABSENT: f32 = 1e-5;

impl Solver<'_> {
    pub(super) fn recover(&mut self, bone: BoneId) {
        let world = self.worlds[bone.index()];
        let parent = self.parent_world(bone);
        let is_root = self.rig.bones[bone.index()].parent.is_none();
        let inverse = invert(parent.matrix2);
        let mut local = self.working.locals[bone.index()];
        local.position = inverse * (world.translation - parent.translation);
        let relative = inverse * world.matrix2;
        match self.switches.recovery {
            Recovery::Exact => {
                let inherit = if is_root { Inherit::Normal } else { local.inherit };
                self.recover_exactly(&mut local, inherit, parent.matrix2, world.matrix2, relative);
            }
            _ if is_root => {
                let ignores_position = self.switches.propagation == Propagation::Forgetful;
                local.position =
                    world.translation - if ignores_position { Vec2::ZERO } else { self.root.position };
                split_roughly(&mut local, world.matrix2, 1.0);
                local.scale = Vec2::new(world.x_axis.length(), world.y_axis.length());
            }
            Recovery::IgnoresInherit => split_roughly(&mut local, relative, 1.0),
            Recovery::Approximate => {
                let matrix = self.rough_local_matrix(bone, parent.matrix2, world.matrix2, relative);
                split_roughly(&mut local, matrix, -1.0);
            }
        }
        self.working.locals[bone.index()] = local;
    }

    /// `relative` is the world matrix in the parent's space.
    fn rough_local_matrix(&self, bone: BoneId, parent: Mat2, world: Mat2, relative: Mat2) -> Mat2 {
        match self.working.locals[bone.index()].inherit {
            Inherit::Normal => relative,
            Inherit::OnlyTranslation => world,
            Inherit::NoRotationOrReflection => {
                let (top, bottom) =
                    (lanes(invert(self.unrotated_aiming_frame(parent)) * world), lanes(relative));
                from_lanes(Vec4::new(top.x, bottom.y, top.z, bottom.w))
            }
            inherit @ (Inherit::NoScale | Inherit::NoScaleOrReflection) => {
                let rotation = self.animated.locals[bone.index()].rotation;
                invert(self.unscaled_frame(parent, rotation, inherit)) * world
            }
        }
    }

    fn recover_exactly(
        &self,
        local: &mut Local,
        inherit: Inherit,
        parent: Mat2,
        world: Mat2,
        relative: Mat2,
    ) {
        let plain = scale_rows(self.unscale, world);
        match inherit {
            Inherit::Normal => split_exactly(local, relative, 0.0),
            Inherit::OnlyTranslation => split_exactly(local, plain, 0.0),
            Inherit::NoRotationOrReflection => {
                let (frame, turn) = self.unrotated_frame(parent);
                split_exactly(local, invert(frame) * plain, turn);
            }
            Inherit::NoScale | Inherit::NoScaleOrReflection => {
                local.rotation = angle(relative.x_axis);
                let columns =
                    Columns::of(invert(self.unscaled_frame(parent, local.rotation, inherit)) * plain);
                let has = columns.scale.abs().cmpgt(Vec2::splat(ABSENT));
                local.scale = Vec2::new(if has.x { columns.scale.x } else { 0.0 }, columns.scale.y);
                local.shear =
                    Vec2::select(has, Vec2::new(columns.x_angle, wrap_high(columns.y_turn)), Vec2::ZERO);
            }
        }
    }
}

/// A matrix's columns as lengths and angles.
struct Columns {
    /// y is negative for a mirrored matrix.
    scale: Vec2,
    x_angle: f32,
    y_angle: f32,
    /// How far y is turned from straight up, or if mirrored, down.
    y_turn: f32,
}

impl Columns {
    fn of(matrix: Mat2) -> Self {
        let (x, y) = (matrix.x_axis, matrix.y_axis);
        let directions = angles([x, y, x, y]);
        let mirror = if matrix.determinant() < 0.0 && y.length() > ABSENT { -1.0 } else { 1.0 };
        Self {
            scale: Vec2::new(x.length(), y.length() * mirror),
            x_angle: directions.x,
            y_angle: directions.y,
            y_turn: directions.y - 90.0 * mirror,
        }
    }
}

/// `turn` is added to the rotation.
fn split_exactly(local: &mut Local, matrix: Mat2, turn: f32) {
    let Columns { scale, x_angle, y_angle, y_turn } = Columns::of(matrix);
    let has_y = scale.y.abs() > ABSENT;
    local.shear = Vec2::ZERO;
    if scale.x > ABSENT {
        local.scale = scale;
        local.rotation = x_angle + turn;
        local.shear.y = if has_y { wrap_high(y_turn - x_angle) } else { 0.0 };
    } else {
        local.scale = Vec2::new(0.0, scale.y.abs());
        local.rotation = if has_y { y_angle - 90.0 } else { 0.0 } + turn;
    }
}

fn split_roughly(local: &mut Local, matrix: Mat2, shear_sign: f32) {
    let (x, y) = (matrix.x_axis, matrix.y_axis);
    let (width, area) = (x.length(), matrix.determinant());
    let directions = angles([x, y, Vec2::new(area, x.dot(y)), x]);
    if width > 1e-4 {
        local.rotation = directions.x;
        local.scale = Vec2::new(width, area / width);
        local.shear = Vec2::new(0.0, shear_sign * directions.z);
    } else {
        local.rotation = 90.0 - directions.y;
        local.scale = Vec2::new(0.0, y.length());
        local.shear = Vec2::ZERO;
    }
}
