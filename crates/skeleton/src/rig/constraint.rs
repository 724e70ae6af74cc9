//! Constraints, as set up in the editor. Angles are degrees.

use glam::Vec2;

use super::{AnimationId, BoneId, Name, SlotId};

#[derive(Clone, Debug)]
pub(crate) struct ConstraintData {
    pub(crate) name: Name,
    /// Active only while a worn skin lists it.
    pub(crate) skin_required: bool,
    /// False for a constraint that is never run because its `order` is repeated or out of range.
    pub(crate) runs: bool,
    pub(crate) kind: ConstraintKind,
}

#[derive(Clone, Debug)]
pub(crate) enum ConstraintKind {
    Ik(Ik),
    /// The transform constraint of versions up to 4.2.
    Transform(Transform),
    /// The transform constraint of 4.3.
    Mapped(Mapped),
    Path(PathConstraint),
    Physics(Physics),
    Slider(Slider),
}

/// What stretching a bone along x does to its y scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ScaleY {
    #[default]
    None,
    Uniform,
    Volume,
}

/// The stepped settings of an IK constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct IkFlags {
    pub(crate) bend_positive: bool,
    pub(crate) compress: bool,
    pub(crate) stretch: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Ik {
    /// The only bone, or the upper one of a chain.
    pub(crate) bone: BoneId,
    /// The lower bone of a chain.
    pub(crate) child: Option<BoneId>,
    pub(crate) target: BoneId,
    pub(crate) scale_y: ScaleY,
    pub(crate) mix: f32,
    pub(crate) softness: f32,
    pub(crate) flags: IkFlags,
}

/// A property of a bone that a constraint reads or drives. `as usize` indexes [`Properties`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    Rotate,
    X,
    Y,
    ScaleX,
    ScaleY,
    ShearY,
}

/// One number for each [`Property`], in its order.
pub(crate) type Properties = [f32; 6];

#[derive(Clone, Debug)]
pub(crate) struct Transform {
    pub(crate) bones: Box<[BoneId]>,
    pub(crate) target: BoneId,
    pub(crate) offsets: Properties,
    /// 3.x files give x and y one mix, and both scales another: copy them.
    pub(crate) mixes: Properties,
    pub(crate) local: bool,
    pub(crate) relative: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Mapped {
    pub(crate) bones: Box<[BoneId]>,
    pub(crate) source: BoneId,
    pub(crate) offsets: Properties,
    /// 0 for a property that no mapping drives.
    pub(crate) mixes: Properties,
    pub(crate) local_source: bool,
    pub(crate) local_target: bool,
    pub(crate) additive: bool,
    pub(crate) clamp: bool,
    /// Each *to* of each *from*, flattened in file order.
    pub(crate) mappings: Box<[Mapping]>,
}

/// Drives `to` with `to_offset + scale * (from - from_offset)`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mapping {
    pub(crate) from: Property,
    pub(crate) from_offset: f32,
    pub(crate) to: Property,
    pub(crate) to_offset: f32,
    pub(crate) to_max: f32,
    pub(crate) scale: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PositionMode {
    Fixed,
    Percent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpacingMode {
    Length,
    Fixed,
    Percent,
    Proportional,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RotateMode {
    Tangent,
    Chain,
    ChainScale,
}

#[derive(Clone, Debug)]
pub(crate) struct PathConstraint {
    pub(crate) bones: Box<[BoneId]>,
    /// The slot that shows the path.
    pub(crate) slot: SlotId,
    pub(crate) position_mode: PositionMode,
    pub(crate) spacing_mode: SpacingMode,
    pub(crate) rotate_mode: RotateMode,
    pub(crate) rotation_offset: f32,
    pub(crate) position: f32,
    pub(crate) spacing: f32,
    /// Rotate, x, y.
    pub(crate) mixes: [f32; 3],
}

/// An animated physics setting. `as usize` indexes [`Physics::settings`] and [`Physics::global`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PhysicsSetting {
    Inertia,
    Strength,
    Damping,
    /// The mass itself, not its inverse.
    Mass,
    Wind,
    Gravity,
    Mix,
}

#[derive(Clone, Debug)]
pub(crate) struct Physics {
    pub(crate) bone: BoneId,
    /// How strongly x and y are affected. This and the next three are off unless above 0.
    pub(crate) translate: Vec2,
    pub(crate) rotate: f32,
    pub(crate) shear_x: f32,
    pub(crate) scale_x: f32,
    pub(crate) scale_y: ScaleY,
    pub(crate) limit: f32,
    /// Seconds per step, `1.0 / fps` worked out in 64 bits. Finite and above 0.
    pub(crate) step: f64,
    pub(crate) settings: [f32; 7],
    /// Which settings follow timelines that name no constraint.
    pub(crate) global: [bool; 7],
}

#[derive(Clone, Debug)]
pub(crate) struct Slider {
    pub(crate) animation: AnimationId,
    pub(crate) additive: bool,
    pub(crate) looping: bool,
    pub(crate) time: f32,
    pub(crate) mix: f32,
    pub(crate) driver: Option<SliderDriver>,
}

/// Gives a slider the time `to + scale * (reading - from)`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SliderDriver {
    pub(crate) bone: BoneId,
    pub(crate) property: Property,
    pub(crate) local: bool,
    pub(crate) from: f32,
    pub(crate) to: f32,
    pub(crate) scale: f32,
}
