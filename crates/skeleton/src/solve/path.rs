//! Path constraints: bones laid along a path attachment.

use glam::{Affine2, Vec2};

use super::bezier::{Sample, Walker};
use super::{Solver, handedness};
use crate::dispatch::vectorized;
use crate::math::{angles, direction, fold, lerp, ratio, rotation_to, unit, whole_turn};
use crate::pose::Settings;
use crate::rig::{AttachmentKind, BoneId, PathConstraint, PositionMode, RotateMode, SpacingMode};
use crate::skin::Skinning;

/// A bone shorter than this has no length.
const SHORTEST: f32 = 1e-5;

/// What is the same for every bone of one constraint in one pass.
struct Course<'a> {
    data: &'a PathConstraint,
    rotate_mix: f32,
    translate_mix: Vec2,
    rotation_offset: f32,
    /// The same as a unit vector.
    offset_direction: Vec2,
    spacing: f32,
    /// What a gap in percent or proportional spacing is multiplied by.
    gap_unit: f32,
}

/// A bone's length in the setup pose, and in the world before the constraint.
#[derive(Clone, Copy)]
struct Size {
    setup: f32,
    world: f32,
}

impl Solver<'_> {
    pub(super) fn solve_path(
        &mut self,
        data: &PathConstraint,
        settings: &Settings,
        (points, lengths): (&mut Vec<Vec2>, &mut Vec<f32>),
    ) {
        let mixes = &settings.numbers[Settings::PATH_MIXES..][..3];
        let is_idle = |&mix: &f32| mix == 0.0 || mix < 0.0 && self.switches.path_needs_positive_mix;
        let (rig, slot) = (self.rig, &self.slots()[data.slot.index()]);
        let Some(AttachmentKind::Path(shape)) = slot.attachment.map(|id| &rig.attachments[id.index()].kind)
        else {
            return;
        };
        if mixes.iter().all(is_idle) {
            return;
        }
        let slot_world = self.worlds[rig.slots[data.slot.index()].bone.index()];
        Skinning { deform: &slot.deform, slot_world: &slot_world, worlds: self.worlds }
            .place(&shape.vertices, points);
        let Some(mut walker) = Walker::new(shape, self.switches, points, lengths) else { return };

        let spacing = settings.numbers[Settings::PATH_SPACING];
        let rotation_offset = data.rotation_offset * handedness(slot_world.matrix2);
        let course = Course {
            data,
            rotate_mix: mixes[0],
            translate_mix: Vec2::new(mixes[1], mixes[2]),
            rotation_offset,
            offset_direction: direction(rotation_offset),
            spacing,
            gap_unit: self.gap_unit(data, spacing, walker.length()),
        };
        let position_unit = match data.position_mode {
            PositionMode::Percent => walker.length(),
            PositionMode::Fixed if shape.constant_speed && self.switches.path_position_follows_length => {
                ratio(walker.length(), walker.stored_length())
            }
            PositionMode::Fixed => 1.0,
        };
        let position = f64::from(settings.numbers[Settings::PATH_POSITION]) * f64::from(position_unit);
        vectorized(
            #[inline(always)]
            || self.lay_bones(&course, &mut walker, position),
        );
    }

    #[inline(always)]
    fn lay_bones(&mut self, course: &Course<'_>, walker: &mut Walker<'_>, mut distance: f64) {
        let bones = &course.data.bones;
        let mut anchor = walker.sample(distance);
        for (index, &bone) in bones.iter().enumerate() {
            let size = self.size(bone);
            let gap = self.gap(course, size);
            distance += f64::from(gap);
            let needs_next = course.data.rotate_mode != RotateMode::Tangent || index + 1 < bones.len();
            let next = if needs_next { walker.sample(distance) } else { anchor };
            self.before_world_edit(bone);
            anchor = course.place(&mut self.worlds[bone.index()], size, anchor, next, gap);
            self.after_world_edit(bone);
        }
    }

    #[inline(always)]
    fn size(&self, bone: BoneId) -> Size {
        let setup = self.rig.bones[bone.index()].length;
        let world = if setup < SHORTEST { 0.0 } else { setup * self.worlds[bone.index()].x_axis.length() };
        Size { setup, world }
    }

    fn gap_unit(&self, data: &PathConstraint, spacing: f32, path_length: f32) -> f32 {
        match data.spacing_mode {
            SpacingMode::Length | SpacingMode::Fixed => 1.0,
            SpacingMode::Percent => path_length,
            SpacingMode::Proportional => {
                let gaps =
                    data.bones.len().saturating_sub(usize::from(data.rotate_mode == RotateMode::Tangent));
                let total: f32 = data.bones[..gaps].iter().map(|&bone| self.size(bone).world).sum();
                if total > 0.0 { spacing * path_length / total } else { path_length / (gaps + 1) as f32 }
            }
        }
    }

    /// The distance along the path from a bone's place to the next one's.
    #[inline(always)]
    fn gap(&self, course: &Course<'_>, size: Size) -> f32 {
        let (mode, spacing) = (course.data.spacing_mode, course.spacing);
        let scales = course.data.rotate_mode == RotateMode::ChainScale;
        let fixed_is_even = self.switches.path_fixed_spacing_is_even;
        let is_even = mode == SpacingMode::Percent || mode == SpacingMode::Fixed && fixed_is_even;
        let gap = match mode {
            _ if is_even && !scales => spacing,
            _ if size.setup < SHORTEST && self.switches.path_skips_empty_bones => 0.0,
            _ if size.setup < SHORTEST || is_even && !fixed_is_even => spacing,
            SpacingMode::Proportional => size.world,
            SpacingMode::Length if self.switches.path_gaps_are_never_negative => {
                (size.setup + spacing).max(0.0) * size.world / size.setup
            }
            SpacingMode::Length => (size.setup + spacing) * size.world / size.setup,
            SpacingMode::Fixed | SpacingMode::Percent => spacing * size.world / size.setup,
        };
        gap * course.gap_unit
    }
}

impl Course<'_> {
    /// Puts a bone at `anchor`, facing `next`, and returns the next bone's anchor.
    #[inline(always)]
    fn place(&self, world: &mut Affine2, size: Size, anchor: Sample, mut next: Sample, gap: f32) -> Sample {
        let mode = self.data.rotate_mode;
        let span = next.point - anchor.point;
        world.translation += (anchor.point - world.translation) * self.translate_mix;
        if mode == RotateMode::ChainScale && size.world != 0.0 {
            world.matrix2.x_axis *= lerp(1.0, span.length() / size.world, self.rotate_mix);
        }
        if self.rotate_mix <= 0.0 {
            return next;
        }
        let heading = match mode {
            RotateMode::Tangent => anchor.tangent,
            _ if gap == 0.0 => next.tangent,
            _ => span,
        };
        if mode == RotateMode::Chain && self.data.rotation_offset == 0.0 {
            // Rigid bones stay joined: the next one starts at this one's tip.
            let tip = anchor.point + unit(heading) * (size.setup * world.x_axis.length());
            next.point = next.point.lerp(tip, self.rotate_mix);
        }
        let turn = match whole_turn(world.x_axis, heading).filter(|_| self.rotate_mix == 1.0) {
            Some(turn) => turn.rotate(self.offset_direction),
            None => {
                let [wanted, own, ..] = angles([heading, world.x_axis, heading, world.x_axis]).to_array();
                direction(self.rotate_mix * fold(wanted - own + self.rotation_offset))
            }
        };
        world.matrix2 = rotation_to(turn) * world.matrix2;
        next
    }
}
