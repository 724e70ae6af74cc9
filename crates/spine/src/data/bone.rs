//! Bones and slots, as set up in the editor.

use glam::{Vec2, Vec3, Vec4};

use super::{BoneId, Name, PlaceholderId};

/// What a bone takes from its parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inherit {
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
pub struct Local {
    pub scale: Vec2,
    pub shear: Vec2,
    pub position: Vec2,
    pub rotation: f32,
    pub inherit: Inherit,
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
pub struct BoneData {
    pub name: Name,
    /// An earlier bone. Any bone without one is posed as a root.
    pub parent: Option<BoneId>,
    pub length: f32,
    pub setup: Local,
    /// Active only while a worn skin lists it or one of its descendants.
    pub skin_required: bool,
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
pub struct SlotData {
    pub name: Name,
    pub bone: BoneId,
    /// Straight RGBA, 0 to 1.
    pub color: Vec4,
    /// Straight RGB, 0 to 1. `None` means no two-colour tint, which is not the same as black.
    pub dark: Option<Vec3>,
    /// Shown in the setup pose. No skin need offer it.
    pub attachment: Option<PlaceholderId>,
    pub blend: BlendMode,
}
