//! The bones of 3.0 to 3.5 that refuse something from their parents.

use crate::lanes::{Affine, LaneSet, Lanes, Matrix, Vector, direction, local_matrix};
use crate::rig::{BoneId, Inherit};
use crate::solve::Solver;

impl<L: Lanes> Solver<'_, '_, L> {
    #[inline(always)]
    pub(in crate::solve) fn compute_early(&mut self, bone: BoneId, inherit: Inherit, lanes: LaneSet) {
        let (parent, mut local) = (self.parent_world(bone), self.bones.local(bone));
        let frame = match inherit {
            Inherit::RotationAlone => self.root.matrix * rotation(self.inherited_rotation(bone)),
            Inherit::ScaleAlone => self.root.matrix * self.inherited_scale(bone),
            Inherit::EarlyNoScale | Inherit::EarlyNoScaleOrReflection => {
                let mode = if inherit == Inherit::EarlyNoScale {
                    Inherit::NoScale
                } else {
                    Inherit::NoScaleOrReflection
                };
                let frame = self.unscaled_frame(parent.matrix, local.rotation, mode);
                // Mirroring a sheared bone is shearing a mirrored one the other way.
                (local.rotation, local.shear) = (0.0.into(), local.shear * frame.handedness());
                frame
            }
            _ if self.switches.loose_bones_ignore_flips => Matrix::diagonal(self.scale.abs()),
            _ => self.root.matrix,
        };
        let matrix = frame * local_matrix(local.rotation, local.shear, local.scale);
        self.bones.put_world(bone, lanes, Affine { matrix, origin: parent.point(local.position) });
    }

    /// The sum of the ancestors' rotations, as far as they hand them down.
    #[inline(always)]
    fn inherited_rotation(&self, bone: BoneId) -> L {
        let mut sum = L::from(0.0);
        for ancestor in self.ancestors(bone) {
            sum = sum + self.bones.local(ancestor).rotation;
            if !self.program.setup.bones[ancestor.index()].inherit().takes_rotation() {
                break;
            }
        }
        sum
    }

    /// The ancestors' scales, each along the axes that its own rotation gives it.
    #[inline(always)]
    fn inherited_scale(&self, bone: BoneId) -> Matrix<L> {
        let mut product = Matrix::diagonal(Vector::new(1.0, 1.0));
        for ancestor in self.ancestors(bone) {
            let local = match self.switches.inherited_scale_ignores_ik {
                true => self.bones.animated(ancestor),
                false => self.bones.local(ancestor),
            };
            let back = L::select(local.scale.x.below(0.0), local.rotation, -local.rotation);
            product = product * rotation(local.rotation).stretched(local.scale) * rotation(back);
            if !self.program.setup.bones[ancestor.index()].inherit().takes_scale() {
                break;
            }
        }
        product
    }
}

#[inline(always)]
fn rotation<L: Lanes>(degrees: L) -> Matrix<L> {
    let x_axis = direction(degrees);
    Matrix::from_axes(x_axis, x_axis.perp())
}
