//! A bone's world transform, from its local values and what it inherits.

use super::{Solver, apart};
use crate::lanes::{Affine, LaneSet, Lanes, Matrix, Vector, angle, direction, local_matrix};
use crate::rig::{BoneId, Changes, Inherit};

impl<L: Lanes> Solver<'_, '_, L> {
    #[inline(always)]
    pub(super) fn compute(&mut self, bone: BoneId, lanes: LaneSet) {
        if self.bones.has(bone, Changes::INHERIT) && self.program.tree.parent(bone).is_some() {
            apart!(self.compute_by_mode(bone, lanes));
        } else {
            apart!({
                let world = self.parent_world(bone) * self.bones.relative(bone);
                self.bones.put_world(bone, lanes, world);
            });
        }
    }

    /// For a bone that may refuse something from its parent. No mode refuses the skeleton's scale.
    #[inline(always)]
    fn compute_by_mode(&mut self, bone: BoneId, mut lanes: LaneSet) {
        let (parent, local) = (self.parent_world(bone), self.bones.local(bone));
        while let Some((inherit, lanes)) = self.next_inherit(bone, &mut lanes) {
            let (frame, rotation) = match inherit {
                Inherit::Normal => (parent.matrix, local.rotation),
                Inherit::OnlyTranslation => (self.root.matrix, local.rotation),
                Inherit::NoRotationOrReflection => {
                    let (frame, turn) = self.unrotated_frame(parent.matrix);
                    (frame.scaled(self.scale), local.rotation - turn)
                }
                Inherit::NoScale | Inherit::NoScaleOrReflection => {
                    let frame = self.unscaled_frame(parent.matrix, local.rotation, inherit);
                    (
                        if self.switches.flips_not_scales { frame } else { frame.scaled(self.scale) },
                        0.0.into(),
                    )
                }
                early => {
                    apart!(self.compute_early(bone, early, lanes));
                    continue;
                }
            };
            let matrix = frame * local_matrix(rotation, local.shear, local.scale);
            self.bones.put_world(bone, lanes, Affine { matrix, origin: parent.point(local.position) });
        }
    }

    /// Takes out of `lanes` those in which a bone has one inherit mode. Animations can change it.
    #[inline(always)]
    pub(super) fn next_inherit(&self, bone: BoneId, lanes: &mut LaneSet) -> Option<(Inherit, LaneSet)> {
        if self.bones.has(bone, Changes::INHERIT_KEYED) {
            return lanes.take_group(
                |lane| self.members[lane].shown().numbers.bones[bone.index()].inherit(),
                PartialEq::eq,
            );
        }
        lanes.any().then(|| (self.program.setup.bones[bone.index()].inherit(), std::mem::take(lanes)))
    }

    /// The parent's x axis and area without its shear and mirror, and how far that is turned.
    /// The skeleton's scale is left out.
    #[inline(always)]
    pub(super) fn unrotated_frame(&self, parent: Matrix<L>) -> (Matrix<L>, L) {
        let plain = parent.scaled(self.unscale);
        let measured = if self.switches.no_rotation_area_is_scaled { parent } else { plain };
        let x_axis = if self.switches.no_rotation_scales_twice { parent } else { plain }.x_axis();
        let length_squared = measured.x_axis().dot(measured.x_axis());
        let frame =
            Matrix::from_axes(x_axis, x_axis.perp() * (measured.determinant().abs() / length_squared));

        let is_collapsed = length_squared.at_most(if self.switches.fine_thresholds { 1e-10 } else { 1e-4 });
        let y_axis = parent.y_axis();
        let collapsed = Matrix::from_axes(Vector::new(0.0, 0.0), Vector::new(-y_axis.x, y_axis.y));
        let heading = angle(Vector::select(is_collapsed, y_axis, x_axis));
        (
            Matrix::select(is_collapsed, collapsed, frame),
            L::select(is_collapsed, L::from(90.0) - heading, heading),
        )
    }

    /// Unit axes that point where a normal child with this rotation would.
    /// The skeleton's scale is left out.
    #[inline(always)]
    pub(super) fn unscaled_frame(&self, parent: Matrix<L>, rotation: L, inherit: Inherit) -> Matrix<L> {
        let flips = self.switches.flips_not_scales;
        let parent = if flips { parent } else { parent.scaled(self.unscale) };
        let heading = parent * direction(rotation);
        let length = heading.length();
        let is_collapsed = length.at_most(if self.switches.fine_thresholds { -1.0 } else { 1e-5 });
        let x_axis =
            Vector::select(is_collapsed, Vector::new(0.0, 0.0), heading * L::from(1.0).ratio(length));
        let sense = match inherit {
            Inherit::NoScale => parent.determinant(),
            _ if flips => self.scale.x * self.scale.y,
            _ => 1.0.into(),
        };
        Matrix::from_axes(x_axis, Vector::select(sense.below(0.0), -x_axis.perp(), x_axis.perp()))
    }

    /// The space in which IK aims a bone that inherits no rotation. Squared lengths up to `epsilon` count as that.
    #[inline(always)]
    pub(super) fn unrotated_aiming_frame(&self, parent: Matrix<L>, epsilon: f32) -> Matrix<L> {
        let x_axis = parent.x_axis();
        let thickness = parent.determinant().abs() / x_axis.dot(x_axis).max(epsilon);
        Matrix::from_axes(x_axis, x_axis.scaled(self.unscale).perp().scaled(self.scale) * thickness)
    }
}
