//! Constraints as the solver runs them. What a version does otherwise is data here: a threshold, a floor
//! on a mix, or the choice of a formula.

use glam::Vec2;

use super::Row;
use crate::math::direction;
use crate::rig::{
    BoneId, ConstraintKind, Ik, Mapped, PathConstraint, Physics, PhysicsSetting, PositionMode, Propagation,
    Properties, Property, Rig, RotateMode, ScaleY, Slider, SlotId, SpacingMode, Transform,
};

#[derive(Debug)]
pub(crate) enum Constraint {
    /// IK on one bone.
    Aim(Aim),
    /// IK on two.
    Chain(Chain),
    /// The same two up to 3.4.
    EarlyAim(Aim),
    EarlyChain(Chain),
    /// The transform constraint of versions up to 4.2, in world space and in local space.
    CopyWorld(Copying),
    CopyLocal(Copying),
    /// That of 4.3.
    Mapped(Mapped),
    Path(Course),
    Physics(Springs),
    Slider(Slider),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Aim {
    pub(crate) bone: BoneId,
    pub(crate) target: BoneId,
    pub(crate) length: f32,
    pub(crate) scale_y: ScaleY,
    /// Whether a mix of 0 still brings the bones up to date.
    pub(crate) runs_unmixed: bool,
    pub(crate) heeds_inherit: bool,
    pub(crate) heeds_skeleton_flip: bool,
    /// Lengths and differences of scale up to this count as zero.
    pub(crate) epsilon: f32,
    /// Under a parent whose determinant is no larger, a bone aims at nothing.
    pub(crate) least_determinant: f32,
    /// What a turn of exactly -180 degrees becomes.
    pub(crate) half_turn: f32,
}

#[derive(Debug)]
pub(crate) struct Chain {
    /// The upper bone, as it is aimed if the chain has no upper segment.
    pub(crate) upper: Aim,
    pub(crate) lower: BoneId,
    pub(crate) lower_length: f32,
    /// A shorter upper segment counts as none.
    pub(crate) shortest_upper: f32,
    pub(crate) scale_y: ScaleY,
    /// Whether stretching puts the lower bone on the upper one's axis.
    pub(crate) stretch_straightens: bool,
    pub(crate) needs_normal_inherit: bool,
    pub(crate) keeps_shear: bool,
}

#[derive(Debug)]
pub(crate) struct Copying {
    pub(crate) bones: Box<[BoneId]>,
    pub(crate) target: BoneId,
    pub(crate) offsets: Properties,
    /// The rotation offset as a unit vector.
    pub(crate) turn: Vec2,
    pub(crate) relative: bool,
    /// Mixes below these are raised to them.
    pub(crate) least_move_mix: f32,
    pub(crate) least_scale_mix: f32,
    pub(crate) least_shear_mix: f32,
    /// -1 if a mirrored target reverses the angles that are added, else 1.
    pub(crate) mirrored_sense: f32,
    /// Whether mixes of 0 still bring the bones up to date.
    pub(crate) runs_unmixed: bool,
    /// Whether a mix for the y scale alone makes it run.
    pub(crate) runs_for_scale_y: bool,
    pub(crate) turns_short_way: bool,
    /// A local scale up to this is left alone.
    pub(crate) least_scale: f32,
}

/// Bones along a path.
#[derive(Debug)]
pub(crate) struct Course {
    pub(crate) bones: Box<[PathBone]>,
    pub(crate) slot: SlotId,
    pub(crate) slot_bone: BoneId,
    pub(crate) position: PathPosition,
    pub(crate) spacing_mode: SpacingMode,
    pub(crate) rotate_mode: RotateMode,
    pub(crate) rotation_offset: f32,
    /// The same as a unit vector.
    pub(crate) turn: Vec2,
    /// -1 if a mirrored path reverses that, else 1.
    pub(crate) mirrored_sense: f32,
    /// If all mixes lie between this and 0, it does nothing.
    pub(crate) least_idle_mix: f32,
    /// Whether a curve's start is sampled just after it, instead of along its handle.
    pub(crate) nudges_curve_start: bool,
    /// Whether each sample of a closed path searches its curve from the start.
    pub(crate) restarts_chords: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PathBone {
    pub(crate) bone: BoneId,
    /// 0 for one too short to count.
    pub(crate) length: f32,
    pub(crate) gap: Gap,
}

/// What a path constraint's position is measured in.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PathPosition {
    Units,
    /// Units of the path as it was set up, if it is measured anew.
    SetupUnits,
    Fraction,
}

/// How far the next bone lies along a path, in the spacing's unit.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Gap {
    Nothing,
    Spacing,
    WorldLength,
    /// The two together, and at least 0.
    WorldLengthAndSpacing,
    /// `max(extra + spacing, least)`, at the bone's world scale.
    Scaled {
        extra: f32,
        least: f32,
    },
}

#[derive(Debug)]
pub(crate) struct Springs {
    pub(crate) data: Physics,
    /// How many physics constraints come before it.
    pub(crate) body: usize,
    pub(crate) length: f32,
    pub(crate) reference_scale: f32,
    /// The setup damping, and what it leaves of a velocity after one step.
    pub(crate) setup_damping: [f32; 2],
    pub(crate) is_smoothed: bool,
}

/// A floor that no number lies below.
const NO_FLOOR: f32 = f32::NEG_INFINITY;

fn floor_if(applies: bool, floor: f32) -> f32 {
    if applies { floor } else { NO_FLOOR }
}

fn mirrored_sense(rig: &Rig) -> f32 {
    if rig.switches.offsets_ignore_mirroring { 1.0 } else { -1.0 }
}

impl Constraint {
    /// `body` is how many physics constraints come before it.
    pub(super) fn new(rig: &Rig, kind: &ConstraintKind, body: usize) -> Self {
        match kind {
            ConstraintKind::Ik(ik) if rig.switches.ik_starts_afresh => match ik.child {
                None => Self::EarlyAim(Aim::new(rig, ik)),
                Some(lower) => Self::EarlyChain(Chain::new(rig, ik, lower)),
            },
            ConstraintKind::Ik(ik) => match ik.child {
                None => Self::Aim(Aim::new(rig, ik)),
                Some(lower) => Self::Chain(Chain::new(rig, ik, lower)),
            },
            ConstraintKind::Transform(data) if data.local => Self::CopyLocal(Copying::new(rig, data)),
            ConstraintKind::Transform(data) => Self::CopyWorld(Copying::new(rig, data)),
            ConstraintKind::Mapped(data) => Self::Mapped(data.clone()),
            ConstraintKind::Path(data) => Self::Path(Course::new(rig, data)),
            ConstraintKind::Physics(data) => Self::Physics(Springs::new(rig, data, body)),
            ConstraintKind::Slider(data) => Self::Slider(data.clone()),
        }
    }

    /// True only if it surely does nothing with these settings.
    pub(super) fn is_idle(&self, settings: &Row) -> bool {
        match self {
            Self::Aim(aim) | Self::Chain(Chain { upper: aim, .. }) => {
                !aim.runs_unmixed && settings.0[Row::IK_MIX] == 0.0
            }
            Self::CopyLocal(Copying { runs_unmixed: true, .. }) => false,
            Self::CopyWorld(_) | Self::CopyLocal(_) | Self::Mapped(_) => settings.0[..6] == [0.0; 6],
            Self::EarlyAim(_) | Self::EarlyChain(_) | Self::Path(_) | Self::Physics(_) | Self::Slider(_) => {
                false
            }
        }
    }
}

impl Aim {
    fn new(rig: &Rig, ik: &Ik) -> Self {
        let switches = &rig.switches;
        let epsilon = if switches.fine_thresholds { 1e-5 } else { 1e-4 };
        Self {
            bone: ik.bone,
            target: ik.target,
            length: rig.bones[ik.bone.index()].length,
            scale_y: ik.scale_y,
            runs_unmixed: switches.propagation == Propagation::Forgetful,
            heeds_inherit: switches.ik_heeds_inherit,
            heeds_skeleton_flip: switches.ik_heeds_skeleton_flip,
            epsilon,
            // Versions with no such guard aim correctly under a parent that is merely very small.
            least_determinant: if switches.ik_guards_small_parents { epsilon } else { 1e-20 },
            half_turn: if switches.ik_half_turn_is_positive { 180.0 } else { -180.0 },
        }
    }
}

impl Chain {
    fn new(rig: &Rig, ik: &Ik, lower: BoneId) -> Self {
        let (switches, upper) = (&rig.switches, Aim { scale_y: ScaleY::None, ..Aim::new(rig, ik) });
        Self {
            upper,
            lower,
            lower_length: rig.bones[lower.index()].length,
            shortest_upper: floor_if(switches.ik_skips_empty_segment, upper.epsilon),
            scale_y: if switches.ik_stretch_is_full { ik.scale_y } else { ScaleY::None },
            stretch_straightens: switches.ik_stretch_is_full,
            needs_normal_inherit: switches.ik_chain_needs_normal_inherit,
            keeps_shear: switches.ik_chain_keeps_shear,
        }
    }
}

impl Copying {
    fn new(rig: &Rig, data: &Transform) -> Self {
        let switches = &rig.switches;
        let (needs_positive_scale_mix, needs_positive_shear_mix) = match data.local {
            true => [switches.local_scale_and_shear_need_positive_mix; 2].into(),
            false => (switches.transform_scale_needs_positive, false),
        };
        Self {
            bones: data.bones.clone(),
            target: data.target,
            offsets: data.offsets,
            turn: direction(data.offsets[Property::Rotate as usize]),
            relative: data.relative,
            least_move_mix: floor_if(switches.transform_needs_positive_mixes, 0.0),
            least_scale_mix: floor_if(needs_positive_scale_mix, 0.0),
            // In world space a negative shear mix does nothing, but only 3.x takes that for being idle.
            least_shear_mix: floor_if(needs_positive_shear_mix || needs_positive_scale_mix, 0.0),
            mirrored_sense: mirrored_sense(rig),
            runs_unmixed: data.local && switches.propagation == Propagation::Forgetful,
            runs_for_scale_y: !switches.transform_idle_test_skips_scale_y,
            turns_short_way: switches.local_transform_turns_short_way && !data.relative,
            least_scale: floor_if(switches.transform_scale_needs_positive, 1e-5),
        }
    }
}

impl Course {
    fn new(rig: &Rig, data: &PathConstraint) -> Self {
        let switches = &rig.switches;
        Self {
            bones: data.bones.iter().map(|&bone| PathBone::new(rig, data, bone)).collect(),
            slot: data.slot,
            slot_bone: rig.slots[data.slot.index()].bone,
            position: match data.position_mode {
                PositionMode::Percent => PathPosition::Fraction,
                PositionMode::Fixed if switches.path_position_follows_length => PathPosition::SetupUnits,
                PositionMode::Fixed => PathPosition::Units,
            },
            spacing_mode: data.spacing_mode,
            rotate_mode: data.rotate_mode,
            rotation_offset: data.rotation_offset,
            turn: direction(data.rotation_offset),
            mirrored_sense: mirrored_sense(rig),
            least_idle_mix: floor_if(!switches.path_needs_positive_mix, 0.0),
            nudges_curve_start: switches.path_nudges_curve_start,
            restarts_chords: switches.closed_path_restarts_chords,
        }
    }
}

impl PathBone {
    fn new(rig: &Rig, data: &PathConstraint, bone: BoneId) -> Self {
        let (switches, mode, length) = (&rig.switches, data.spacing_mode, rig.bones[bone.index()].length);
        let has_length = length >= 1e-5;
        let fixed_is_even = switches.path_fixed_spacing_is_even;
        let is_even = mode == SpacingMode::Percent || mode == SpacingMode::Fixed && fixed_is_even;
        let gap = match mode {
            SpacingMode::Length if switches.path_spacing_is_unscaled => Gap::WorldLengthAndSpacing,
            _ if switches.path_spacing_is_unscaled => Gap::Spacing,
            _ if is_even && data.rotate_mode != RotateMode::ChainScale => Gap::Spacing,
            _ if !has_length && switches.path_skips_empty_bones => Gap::Nothing,
            _ if !has_length || is_even && !fixed_is_even => Gap::Spacing,
            SpacingMode::Proportional => Gap::WorldLength,
            SpacingMode::Length => {
                Gap::Scaled { extra: length, least: floor_if(switches.path_gaps_are_never_negative, 0.0) }
            }
            SpacingMode::Fixed | SpacingMode::Percent => Gap::Scaled { extra: 0.0, least: NO_FLOOR },
        };
        Self { bone, length: if has_length { length } else { 0.0 }, gap }
    }
}

impl Springs {
    fn new(rig: &Rig, data: &Physics, body: usize) -> Self {
        let damping = data.settings[PhysicsSetting::Damping as usize];
        Self {
            data: data.clone(),
            body,
            length: rig.bones[data.bone.index()].length,
            reference_scale: rig.reference_scale,
            setup_damping: [damping, damping.powf((60.0 * data.step) as f32)],
            is_smoothed: rig.switches.physics_is_smoothed,
        }
    }
}
