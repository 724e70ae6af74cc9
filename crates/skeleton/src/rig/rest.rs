//! A bone's local matrix.

use glam::{Mat2, Vec4, Vec4Swizzles};

use super::Local;
use crate::math::{from_lanes, lanes, unit_axes};

/// A bone's setup matrix. Most bones are only moved or carried along, and then need no sines.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rest {
    scale_and_shear: Vec4,
    rotation: f32,
    matrix: Vec4,
}

#[inline(always)]
fn scale_and_shear(local: &Local) -> Vec4 {
    Vec4::new(local.scale.x, local.scale.y, local.shear.x, local.shear.y)
}

/// The matrix of a bone's scale and shear, turned by `rotation`.
#[inline(always)]
pub(crate) fn local_matrix(local: &Local, rotation: f32) -> Mat2 {
    let shape = scale_and_shear(local);
    from_lanes(unit_axes(shape.zzww() + rotation) * shape.xxyy())
}

impl Rest {
    pub(super) fn new(setup: &Local) -> Self {
        let (scale_and_shear, rotation) = (scale_and_shear(setup), setup.rotation);
        Self { scale_and_shear, rotation, matrix: lanes(local_matrix(setup, rotation)) }
    }

    /// The columns of the bone's matrix at these values.
    #[inline(always)]
    pub(crate) fn matrix_of(&self, local: &Local) -> Vec4 {
        let is_at_rest = local.rotation.to_bits() == self.rotation.to_bits()
            && scale_and_shear(local) == self.scale_and_shear;
        if is_at_rest { self.matrix } else { lanes(local_matrix(local, local.rotation)) }
    }
}
