//! Bones and slots, as set up in the editor.

use glam::{Vec2, Vec3, Vec4};

use super::{BoneId, Name, PlaceholderId, Version};

/// What a bone takes from its parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inherit {
    #[default]
    Normal,
    OnlyTranslation,
    NoRotationOrReflection,
    NoScale,
    NoScaleOrReflection,
    /// 3.5's forms of the last two, which mirror a bone after shearing it instead of before.
    EarlyNoScale,
    EarlyNoScaleOrReflection,
    /// Up to 3.4 a bone has a flag for rotation and one for scale, which equal none of the later modes.
    RotationAlone,
    ScaleAlone,
    Neither,
}

impl Inherit {
    pub(crate) fn of_flags(rotation: bool, scale: bool) -> Self {
        match (rotation, scale) {
            (true, true) => Self::Normal,
            (true, false) => Self::RotationAlone,
            (false, true) => Self::ScaleAlone,
            (false, false) => Self::Neither,
        }
    }

    /// The mode that this word means in a file of `version`.
    pub(crate) fn as_of(self, version: Version) -> Self {
        match self {
            Self::NoScale if version < Version::V3_6 => Self::EarlyNoScale,
            Self::NoScaleOrReflection if version < Version::V3_6 => Self::EarlyNoScaleOrReflection,
            _ => self,
        }
    }

    pub fn takes_rotation(self) -> bool {
        !matches!(
            self,
            Self::OnlyTranslation | Self::NoRotationOrReflection | Self::ScaleAlone | Self::Neither
        )
    }

    pub fn takes_scale(self) -> bool {
        matches!(self, Self::Normal | Self::NoRotationOrReflection | Self::ScaleAlone)
    }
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
    /// 2.1: whether it is mirrored in the world's x, and in its y.
    pub flips: [bool; 2],
}

/// How many ancestors each bone has.
pub fn depths(bones: &[BoneData]) -> Vec<usize> {
    let mut depths = Vec::with_capacity(bones.len());
    for bone in bones {
        depths.push(bone.parent.map_or(0, |parent| depths[parent.index()] + 1));
    }
    depths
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
