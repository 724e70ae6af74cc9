//! A bone's local values, from its world transform.
//!
//! Before 4.3 this is not the true inverse of computing a bone. The errors are kept, because they
//! show whenever a recovered bone is computed again, and rigs were animated with them.

use super::bones::Local;
use super::{Solver, apart};
use crate::lanes::{LaneSet, Lanes, Matrix, Vector, angle, angles, wrap_high};
use crate::rig::{BoneId, Inherit, Propagation, Recovery};

/// A column no longer than this has no direction.
const ABSENT: f32 = 1e-5;
/// The same before 4.3.
const ROUGHLY_ABSENT: f32 = 1e-4;

/// A bone's matrix in the world, its parent's, and the one in the space of the other.
#[derive(Clone, Copy)]
struct Matrices<L: Lanes> {
    world: Matrix<L>,
    parent: Matrix<L>,
    relative: Matrix<L>,
}

impl<L: Lanes> Solver<'_, '_, L> {
    #[inline(always)]
    pub(super) fn recover(&mut self, bone: BoneId, mut lanes: LaneSet) {
        apart!({
            let (world, parent) = (self.bones.world(bone), self.parent_world(bone));
            let inverse = parent.matrix.inverse();
            let position = inverse * (world.origin - parent.origin);
            let matrices =
                Matrices { world: world.matrix, parent: parent.matrix, relative: inverse * world.matrix };
            let is_root = self.program.tree.parent(bone).is_none();
            while let Some((inherit, lanes)) = self.next_inherit(bone, &mut lanes) {
                let local = match self.switches.recovery {
                    Recovery::Exact => self.recover_exactly(
                        if is_root { Inherit::Normal } else { inherit },
                        matrices,
                        position,
                    ),
                    _ if is_root => self.recover_root_roughly(world.matrix, world.origin),
                    Recovery::IgnoresInherit => split_roughly(matrices.relative, position, 1.0),
                    Recovery::Approximate => {
                        split_roughly(self.rough_local_matrix(bone, inherit, matrices), position, -1.0)
                    }
                };
                self.bones.put_local(bone, lanes, local);
            }
        });
    }

    #[inline(always)]
    fn recover_root_roughly(&self, matrix: Matrix<L>, origin: Vector<L>) -> Local<L> {
        let ignores_position = self.switches.propagation == Propagation::Forgetful;
        let position = if ignores_position { origin } else { origin - self.root.origin };
        let scale = Vector::new(matrix.x_axis().length(), matrix.y_axis().length());
        Local { scale, ..split_roughly(matrix, position, 1.0) }
    }

    #[inline(always)]
    fn rough_local_matrix(
        &self,
        bone: BoneId,
        inherit: Inherit,
        Matrices { world, parent, relative }: Matrices<L>,
    ) -> Matrix<L> {
        match inherit {
            Inherit::OnlyTranslation => world,
            Inherit::NoRotationOrReflection => {
                let [a, _, c, _] =
                    L::unpack((self.unrotated_aiming_frame(parent, ROUGHLY_ABSENT).inverse() * world).0);
                let [_, b, _, d] = L::unpack(relative.0);
                Matrix(L::pack([a, b, c, d]))
            }
            Inherit::NoScale | Inherit::NoScaleOrReflection => {
                self.unscaled_frame(parent, self.bones.animated(bone).rotation, inherit).inverse() * world
            }
            _ => relative,
        }
    }

    #[inline(always)]
    fn recover_exactly(
        &self,
        inherit: Inherit,
        Matrices { world, parent, relative }: Matrices<L>,
        position: Vector<L>,
    ) -> Local<L> {
        let plain = world.scaled(self.unscale);
        let (matrix, turn) = match inherit {
            Inherit::OnlyTranslation => (plain, 0.0.into()),
            Inherit::NoRotationOrReflection => {
                let (frame, turn) = self.unrotated_frame(parent);
                (frame.inverse() * plain, turn)
            }
            Inherit::NoScale | Inherit::NoScaleOrReflection => {
                let rotation = angle(relative.x_axis());
                let columns = Columns::of(self.unscaled_frame(parent, rotation, inherit).inverse() * plain);
                let scale = Vector::new(L::select(columns.has_x, columns.scale.x, 0.0), columns.scale.y);
                let shear = Vector::new(
                    L::select(columns.has_x, columns.x_angle, 0.0),
                    L::select(columns.has_y, wrap_high(columns.y_turn), 0.0),
                );
                return Local { scale, shear, position, rotation };
            }
            _ => (relative, 0.0.into()),
        };
        let Columns { scale, has_x, has_y, x_angle, y_angle, y_turn } = Columns::of(matrix);
        Local {
            scale: Vector::select(has_x, scale, Vector::new(0.0, scale.y.abs())),
            shear: Vector::new(0.0, L::select(has_x & has_y, wrap_high(y_turn - x_angle), 0.0)),
            position,
            rotation: L::select(has_x, x_angle, L::select(has_y, y_angle - 90.0, 0.0)) + turn,
        }
    }
}

/// A matrix's columns as lengths and angles.
struct Columns<L: Lanes> {
    /// y is negative for a mirrored matrix.
    scale: Vector<L>,
    has_x: L::Mask,
    has_y: L::Mask,
    x_angle: L,
    y_angle: L,
    /// How far y is turned from straight up, or if mirrored, down.
    y_turn: L,
}

impl<L: Lanes> Columns<L> {
    #[inline(always)]
    fn of(matrix: Matrix<L>) -> Self {
        let [x, y] = matrix.axes();
        let [x_angle, y_angle, ..] = angles([x, y, x, y]);
        let (has_x, has_y) = (x.length().above(ABSENT), y.length().above(ABSENT));
        let mirror = L::select(matrix.determinant().below(0.0) & has_y, -1.0, 1.0);
        let scale = Vector::new(x.length(), y.length() * mirror);
        Self { scale, has_x, has_y, x_angle, y_angle, y_turn: y_angle - mirror * 90.0 }
    }
}

#[inline(always)]
fn split_roughly<L: Lanes>(matrix: Matrix<L>, position: Vector<L>, shear_sign: f32) -> Local<L> {
    let [x, y] = matrix.axes();
    let (width, area) = (x.length(), matrix.determinant());
    let has_x = width.above(ROUGHLY_ABSENT);
    let leading = Vector::select(has_x, x, y);
    let [heading, shear, ..] = angles([leading, Vector::new(area, x.dot(y)), leading, leading]);
    Local {
        scale: Vector::select(has_x, Vector::new(width, area / width), Vector::new(0.0, y.length())),
        shear: Vector::new(0.0, L::select(has_x, shear * shear_sign, 0.0)),
        position,
        rotation: L::select(has_x, heading, L::from(90.0) - heading),
    }
}
