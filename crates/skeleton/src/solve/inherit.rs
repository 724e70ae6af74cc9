//! A bone's world transform, from its local values and what it inherits.

use glam::{Affine2, Mat2, Vec2, Vec4Swizzles};

use super::Solver;
use crate::math::{angle, direction, from_lanes, lanes, ratio, scale_rows, twice};
use crate::pose::Link;
use crate::rig::{Inherit, Local, Rest, local_matrix};

/// Computes a bone that inherits all from a parent, and returns false for any other.
#[inline(always)]
pub(super) fn compute_usual(link: Link, local: &Local, rest: &Rest, worlds: &mut [Affine2]) -> bool {
    let Some(parent) = worlds.get(link.parent as usize).filter(|_| local.inherit == Inherit::Normal) else {
        return false;
    };
    let axes = lanes(parent.matrix2);
    let (x_axis, y_axis) = (axes.xyxy(), axes.zwzw());
    let own = rest.matrix_of(local);
    let origin = x_axis * local.position.x + y_axis * local.position.y + twice(parent.translation);
    let matrix = from_lanes(x_axis * own.xxzz() + y_axis * own.yyww());
    worlds[link.bone.index()] = Affine2::from_mat2_translation(matrix, origin.xy());
    true
}

impl Solver<'_> {
    #[inline(always)]
    pub(super) fn compute(&mut self, link: Link) {
        let at = link.bone.index();
        if !compute_usual(link, &self.working.locals[at], &self.rig.derived.rests[at], self.worlds) {
            self.compute_unusual(link);
        }
    }

    /// A root, or a bone that refuses something from its parent. No mode refuses the skeleton's scale.
    #[inline(never)]
    pub(super) fn compute_unusual(&mut self, link: Link) {
        let local = &self.working.locals[link.bone.index()];
        let is_root = link.parent as usize >= self.worlds.len();
        let parent = self.parent_world(link.bone);
        let (frame, rotation) = match local.inherit {
            _ if is_root => (parent.matrix2, local.rotation),
            Inherit::Normal => (parent.matrix2, local.rotation),
            Inherit::OnlyTranslation => (Mat2::from_diagonal(self.root.scale), local.rotation),
            Inherit::NoRotationOrReflection => {
                let (frame, turn) = self.unrotated_frame(parent.matrix2);
                (scale_rows(self.root.scale, frame), local.rotation - turn)
            }
            Inherit::NoScale | Inherit::NoScaleOrReflection => {
                let frame = self.unscaled_frame(parent.matrix2, local.rotation, local.inherit);
                (if self.switches.flips_not_scales { frame } else { scale_rows(self.root.scale, frame) }, 0.0)
            }
        };
        let origin = parent.transform_point2(local.position);
        self.worlds[link.bone.index()] =
            Affine2::from_mat2_translation(frame * local_matrix(local, rotation), origin);
    }

    /// The parent's x axis and area without its shear and mirror, and how far that is turned.
    /// The skeleton's scale is left out.
    pub(super) fn unrotated_frame(&self, parent: Mat2) -> (Mat2, f32) {
        let plain = scale_rows(self.unscale, parent);
        let measured = if self.switches.no_rotation_area_is_scaled { parent } else { plain };
        let length_squared = measured.x_axis.length_squared();
        let collapsed = if self.switches.fine_thresholds { 1e-10 } else { 1e-4 };
        if length_squared <= collapsed {
            let y_axis = parent.y_axis;
            return (Mat2::from_cols(Vec2::ZERO, Vec2::new(-y_axis.x, y_axis.y)), 90.0 - angle(y_axis));
        }
        let x_axis = if self.switches.no_rotation_scales_twice { parent.x_axis } else { plain.x_axis };
        let thickness = measured.determinant().abs() / length_squared;
        (Mat2::from_cols(x_axis, x_axis.perp() * thickness), angle(x_axis))
    }

    /// Unit axes that point where a normal child with this rotation would.
    /// The skeleton's scale is left out.
    pub(super) fn unscaled_frame(&self, parent: Mat2, rotation: f32, inherit: Inherit) -> Mat2 {
        let flips = self.switches.flips_not_scales;
        let parent = if flips { parent } else { scale_rows(self.unscale, parent) };
        let heading = parent * direction(rotation);
        let length = heading.length();
        let is_collapsed = length <= 1e-5 && !self.switches.fine_thresholds;
        let x_axis = if is_collapsed { Vec2::ZERO } else { heading * ratio(1.0, length) };
        let is_mirrored = match inherit {
            Inherit::NoScale => parent.determinant() < 0.0,
            _ => flips && self.root.scale.element_product() < 0.0,
        };
        Mat2::from_cols(x_axis, if is_mirrored { -x_axis.perp() } else { x_axis.perp() })
    }

    /// The space in which IK aims a bone that inherits no rotation.
    pub(super) fn unrotated_aiming_frame(&self, parent: Mat2) -> Mat2 {
        let thickness = parent.determinant().abs() / parent.x_axis.length_squared().max(self.epsilon());
        Mat2::from_cols(parent.x_axis, (parent.x_axis * self.unscale).perp() * self.root.scale * thickness)
    }

    /// Lengths and determinants up to this count as zero in IK.
    pub(super) fn epsilon(&self) -> f32 {
        if self.switches.fine_thresholds { 1e-5 } else { 1e-4 }
    }
}
