//! Bones and slots, as set up in the editor.

use glam::{Mat2, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::{BoneId, Name, PlaceholderId};
use crate::math::{from_lanes, lanes, unit_axes};

/// What a bone takes from its parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Inherit {
    #[default]
    Normal,
    OnlyTranslation,
    NoRotationOrReflection,
    NoScale,
    NoScaleOrReflection,
}

/// A bone's values relative to its parent. Angles are degrees, counter-clockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(16))]
pub(crate) struct Local {
    pub(crate) scale: Vec2,
    pub(crate) shear: Vec2,
    pub(crate) position: Vec2,
    pub(crate) rotation: f32,
    pub(crate) inherit: Inherit,
}

/// A bone's setup matrix. Most bones are only moved or carried along, and then need no sines.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rest {
    scale_and_shear: Vec4,
    rotation: f32,
    matrix: Vec4,
}

impl Local {
    #[inline(always)]
    fn scale_and_shear(&self) -> Vec4 {
        Vec4::new(self.scale.x, self.scale.y, self.shear.x, self.shear.y)
    }

    /// The matrix of its scale and shear, turned by `rotation`.
    #[inline(always)]
    pub(crate) fn matrix(&self, rotation: f32) -> Mat2 {
        let shape = self.scale_and_shear();
        from_lanes(unit_axes(shape.zzww() + rotation) * shape.xxyy())
    }
}

impl Rest {
    pub(super) fn new(setup: &Local) -> Self {
        let (scale_and_shear, rotation) = (setup.scale_and_shear(), setup.rotation);
        Self { scale_and_shear, rotation, matrix: lanes(setup.matrix(rotation)) }
    }

    /// The columns of the bone's matrix at these values.
    #[inline(always)]
    pub(crate) fn matrix_of(&self, local: &Local) -> Vec4 {
        let is_at_rest = local.rotation.to_bits() == self.rotation.to_bits()
            && local.scale_and_shear() == self.scale_and_shear;
        if is_at_rest { self.matrix } else { lanes(local.matrix(local.rotation)) }
    }
}

impl Default for Local {
    fn default() -> Self {
        Self {
            scale: Vec2::ONE,
            shear: Vec2::ZERO,
            position: Vec2::ZERO,
            rotation: 0.0,
            inherit: Inherit::Normal,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BoneData {
    pub(crate) name: Name,
    /// An earlier bone. Any bone without one is posed as a root.
    pub(crate) parent: Option<BoneId>,
    pub(crate) length: f32,
    pub(crate) setup: Local,
    /// Active only while a worn skin lists it or one of its descendants.
    pub(crate) skin_required: bool,
}

/// How a slot's pixels combine with those behind them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlendMode {
    /// Covers what is behind.
    #[default]
    Normal,
    /// Adds light.
    Additive,
    /// Darkens.
    Multiply,
    /// Lightens without burning out.
    Screen,
}

impl BlendMode {
    /// The word that Spine's files use: `normal`, `additive`, `multiply` or `screen`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Additive => "additive",
            Self::Multiply => "multiply",
            Self::Screen => "screen",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SlotData {
    pub(crate) name: Name,
    pub(crate) bone: BoneId,
    /// Straight RGBA, 0 to 1.
    pub(crate) color: Vec4,
    /// Straight RGB, 0 to 1. `None` means no two-colour tint, which is not the same as black.
    pub(crate) dark: Option<Vec3>,
    /// Shown in the setup pose. No skin need offer it.
    pub(crate) attachment: Option<PlaceholderId>,
    pub(crate) blend: BlendMode,
}
