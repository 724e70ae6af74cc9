//! Constraints, as set up in the editor. Angles are degrees.

use glam::Vec2;

use super::{AnimationId, BoneId, Name, SlotId, Switches};

#[derive(Clone, Debug)]
pub struct ConstraintData {
    pub name: Name,
    /// Active only while a worn skin lists it.
    pub skin_required: bool,
    /// False for a constraint that its runtime never reaches, as when its `order` is repeated.
    pub runs: bool,
    pub kind: ConstraintKind,
}

#[derive(Clone, Debug)]
pub enum ConstraintKind {
    Ik(Ik),
    /// The transform constraint of versions up to 4.2.
    Transform(Transform),
    /// The transform constraint of 4.3.
    Mapped(Mapped),
    Path(PathConstraint),
    Physics(Physics),
    Slider(Slider),
}

impl ConstraintKind {
    /// The bone that it runs straight after in 3.0 to 3.2. `None` for the kinds that those lack.
    pub fn leading_bone(&self, switches: &Switches) -> Option<BoneId> {
        match self {
            Self::Ik(ik) => Some(ik.child.unwrap_or(ik.bone)),
            Self::Transform(Transform { bones, target, .. }) => {
                bones.iter().chain(switches.transform_waits_for_target.then_some(target)).copied().max()
            }
            _ => None,
        }
    }
}

/// What stretching a bone along x does to its y scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ScaleY {
    #[default]
    None,
    Uniform,
    Volume,
}

/// The stepped settings of an IK constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IkFlags {
    pub bend_positive: bool,
    pub compress: bool,
    pub stretch: bool,
}

#[derive(Clone, Debug)]
pub struct Ik {
    /// The only bone, or the upper one of a chain.
    pub bone: BoneId,
    /// The lower bone of a chain.
    pub child: Option<BoneId>,
    pub target: BoneId,
    pub scale_y: ScaleY,
    pub mix: f32,
    pub softness: f32,
    pub flags: IkFlags,
}

/// A property of a bone that a constraint reads or drives. `as usize` indexes [`Properties`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Rotate,
    X,
    Y,
    ScaleX,
    ScaleY,
    ShearY,
}

/// One number for each [`Property`], in its order.
pub type Properties = [f32; 6];

#[derive(Clone, Debug)]
pub struct Transform {
    pub bones: Box<[BoneId]>,
    pub target: BoneId,
    pub offsets: Properties,
    /// 3.x files give x and y one mix, and both scales another: copy them.
    pub mixes: Properties,
    pub local: bool,
    pub relative: bool,
}

#[derive(Clone, Debug)]
pub struct Mapped {
    pub bones: Box<[BoneId]>,
    pub source: BoneId,
    pub offsets: Properties,
    /// 0 for a property that no mapping drives.
    pub mixes: Properties,
    pub local_source: bool,
    pub local_target: bool,
    pub additive: bool,
    pub clamp: bool,
    /// Each *to* of each *from*, flattened in file order.
    pub mappings: Box<[Mapping]>,
}

/// Drives `to` with `to_offset + scale * (from - from_offset)`.
#[derive(Clone, Copy, Debug)]
pub struct Mapping {
    pub from: Property,
    pub from_offset: f32,
    pub to: Property,
    pub to_offset: f32,
    pub to_max: f32,
    pub scale: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PositionMode {
    Fixed,
    Percent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpacingMode {
    Length,
    Fixed,
    Percent,
    Proportional,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RotateMode {
    Tangent,
    Chain,
    ChainScale,
}

#[derive(Clone, Debug)]
pub struct PathConstraint {
    pub bones: Box<[BoneId]>,
    /// The slot that shows the path.
    pub slot: SlotId,
    pub position_mode: PositionMode,
    pub spacing_mode: SpacingMode,
    pub rotate_mode: RotateMode,
    pub rotation_offset: f32,
    pub position: f32,
    pub spacing: f32,
    /// Rotate, x, y.
    pub mixes: [f32; 3],
}

/// An animated physics setting. `as usize` indexes [`Physics::settings`] and [`Physics::global`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhysicsSetting {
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
pub struct Physics {
    pub bone: BoneId,
    /// How strongly x and y are affected. This and the next three are off unless above 0.
    pub translate: Vec2,
    pub rotate: f32,
    pub shear_x: f32,
    pub scale_x: f32,
    pub scale_y: ScaleY,
    pub limit: f32,
    /// Seconds per step, `1.0 / fps` worked out in 64 bits. Finite and above 0.
    pub step: f64,
    pub settings: [f32; 7],
    /// Which settings follow timelines that name no constraint.
    pub global: [bool; 7],
}

#[derive(Clone, Debug)]
pub struct Slider {
    pub animation: AnimationId,
    pub additive: bool,
    pub looping: bool,
    pub time: f32,
    pub mix: f32,
    pub driver: Option<SliderDriver>,
}

/// Gives a slider the time `to + scale * (reading - from)`.
#[derive(Clone, Copy, Debug)]
pub struct SliderDriver {
    pub bone: BoneId,
    pub property: Property,
    pub local: bool,
    pub from: f32,
    pub to: f32,
    pub scale: f32,
}
