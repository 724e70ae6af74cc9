//! Path constraints: bones laid along a path attachment.

use glam::Vec4;

use super::Solver;
use super::bezier::{PathScratch, Sample, Walker};
use super::transform::{ExtraTurn, turn_between};
use crate::lanes::{Affine, LaneSet, Lanes, Matrix, Vector, unit};
use crate::rig::{
    AttachmentKind, Course, Four, Gap, Layout, PathBone, PathPosition, PathShape, RotateMode, SpacingMode,
    Vertices,
};

/// A bone's place on the path, its length in the world, and the distance to the next place.
pub(super) struct Stop<L> {
    sample: Sample<L>,
    size: L,
    gap: L,
}

/// What is the same for every bone of one constraint in one pass.
struct Laying<'a, L: Lanes> {
    course: &'a Course,
    /// The lanes that turn their bones.
    turning: LaneSet,
    rotate_mix: L,
    translate_mix: Vector<L>,
    extra_turn: ExtraTurn<L>,
}

impl<'m, L: Lanes> Solver<'_, 'm, L> {
    #[inline(always)]
    pub(super) fn solve_path(
        &mut self,
        course: &Course,
        lanes: LaneSet,
        path: &mut PathScratch<L>,
        stops: &mut Vec<Stop<L>>,
    ) {
        let [rotate_mix, x_mix, y_mix, position, spacing, ..] = self.settings();
        let (least, most) = (rotate_mix.min(x_mix).min(y_mix), rotate_mix.max(x_mix).max(y_mix));
        let mut unlaid = lanes.with(most.above(0.0) | least.below(course.least_idle_mix));
        let is_same = |a: &Option<&PathShape>, b: &Option<&PathShape>| {
            a.map(std::ptr::from_ref) == b.map(std::ptr::from_ref)
        };
        while let Some((shape, lanes)) = unlaid.take_group(|lane| self.shown_path(course, lane), is_same) {
            let Some(shape) = shape else { continue };
            self.place_path(course, &shape.vertices, lanes, path);
            let Some(mut walker) = Walker::new(shape, course, path, lanes) else { continue };
            let position_unit = match course.position {
                PathPosition::Fraction => walker.length(),
                PathPosition::SetupUnits if shape.constant_speed => {
                    walker.length().ratio(walker.stored_length().into())
                }
                PathPosition::Units | PathPosition::SetupUnits => 1.0.into(),
            };
            let laying = Laying {
                course,
                turning: lanes.with(rotate_mix.above(0.0)),
                rotate_mix,
                translate_mix: Vector::new(x_mix, y_mix),
                extra_turn: ExtraTurn::new(
                    course.rotation_offset.into(),
                    course.turn,
                    self.bones.world(course.slot_bone).matrix.sense(course.mirrored_sense),
                ),
            };
            let gap_unit = self.gap_unit(course, spacing, walker.length());
            // All the walking comes first: its steps hardly wait for each other, so the processor overlaps them.
            stops.clear();
            let mut stride = position.widen() * position_unit.widen();
            let samples = course.bones.len() + usize::from(course.rotate_mode != RotateMode::Tangent);
            for index in 0..samples {
                let mut stop = Stop { sample: walker.walk(stride), size: 0.0.into(), gap: 0.0.into() };
                if let Some(bone) = course.bones.get(index) {
                    stop.size = self.bones.world(bone.bone).matrix.x_axis().length() * bone.length;
                    stop.gap = gap(bone, stop.size, spacing) * gap_unit;
                }
                stride = stop.gap.widen();
                stops.push(stop);
            }
            let Some(&Stop { sample: mut anchor, .. }) = stops.first() else { continue };
            for (index, (bone, stop)) in course.bones.iter().zip(&*stops).enumerate() {
                let mut next = stops.get(index + 1).unwrap_or(stop).sample;
                let world = self.begin_world_edit(bone.bone, lanes);
                self.end_world_edit(
                    bone.bone,
                    lanes,
                    laying.place(world, stop.size, anchor, &mut next, stop.gap),
                );
                anchor = next;
            }
        }
    }

    fn shown_path(&self, course: &Course, lane: usize) -> Option<&'m PathShape> {
        let member = &self.members[lane];
        match &member.rig.attachments[member.shown().slots[course.slot.index()].attachment?.index()].kind {
            AttachmentKind::Path(shape) => Some(shape),
            _ => None,
        }
    }

    /// Puts a path's vertices in `path`, in skeleton space and padded to whole fours.
    #[inline(always)]
    fn place_path(
        &mut self,
        course: &Course,
        vertices: &Vertices,
        lanes: LaneSet,
        path: &mut PathScratch<L>,
    ) {
        let deformed = lanes.filter(|lane| self.deform(course, lane).len() == vertices.deform_len());
        path.xs.clear();
        path.ys.clear();
        match vertices.layout() {
            Layout::Rigid(fours) => {
                let world = self.bones.world(course.slot_bone);
                for (index, &four) in fours.iter().enumerate() {
                    path.push(pull(world, self.deformed(course, deformed, index, four), Vec4::ONE));
                }
            }
            Layout::Weighted { terms, .. } => {
                let mut sum = Vector::new(0.0, 0.0);
                for (index, term) in terms.iter().enumerate() {
                    let points = self.deformed(course, deformed, index, term.positions);
                    sum = sum + pull(self.bones.world(term.bone), points, term.weights);
                    if term.is_last {
                        path.push(std::mem::replace(&mut sum, Vector::new(0.0, 0.0)));
                    }
                }
            }
        }
    }

    fn deform(&self, course: &Course, lane: usize) -> &[Vec4] {
        &self.members[lane].shown().slots[course.slot.index()].deform
    }

    /// Four points, moved in some `lanes` by the offsets that the path's slot holds for them.
    #[inline(always)]
    fn deformed(&self, course: &Course, lanes: LaneSet, index: usize, points: Four) -> Vector<L::Four> {
        let points = Vector::new(L::spread(points.x), L::spread(points.y));
        if lanes.is_empty() {
            return points;
        }
        // Adding -0 changes nothing, not even the sign of a zero.
        let offset = |lane: usize, at: usize| {
            if lanes.has(lane) { self.deform(course, lane)[at] } else { Vec4::splat(-0.0) }
        };
        points
            + Vector::new(
                L::gather(|lane| offset(lane, 2 * index)),
                L::gather(|lane| offset(lane, 2 * index + 1)),
            )
    }

    /// What a gap in percent or proportional spacing is multiplied by.
    #[inline(always)]
    fn gap_unit(&mut self, course: &Course, spacing: L, path_length: L) -> L {
        match course.spacing_mode {
            SpacingMode::Length | SpacingMode::Fixed => 1.0.into(),
            SpacingMode::Percent => path_length,
            SpacingMode::Proportional => {
                let gaps =
                    course.bones.len().saturating_sub(usize::from(course.rotate_mode == RotateMode::Tangent));
                let mut total = L::from(0.0);
                for bone in &course.bones[..gaps] {
                    total = total + self.bones.world(bone.bone).matrix.x_axis().length() * bone.length;
                }
                L::select(total.above(0.0), spacing * path_length / total, path_length / (gaps + 1) as f32)
            }
        }
    }
}

impl<L: Lanes> PathScratch<L> {
    #[inline(always)]
    fn push(&mut self, points: Vector<L::Four>) {
        self.xs.extend_from_slice(&L::unpack(points.x));
        self.ys.extend_from_slice(&L::unpack(points.y));
    }
}

/// Four points moved by `world`, of whose origin each gets its share in `weights`.
#[inline(always)]
fn pull<L: Lanes>(world: Affine<L>, Vector { x, y }: Vector<L::Four>, weights: Vec4) -> Vector<L::Four> {
    let ([a, b, c, d], origin, weights) = (L::unpack(world.matrix.0), world.origin, L::spread(weights));
    Vector::new(
        x * L::pack([a; 4]) + y * L::pack([c; 4]) + weights * L::pack([origin.x; 4]),
        x * L::pack([b; 4]) + y * L::pack([d; 4]) + weights * L::pack([origin.y; 4]),
    )
}

/// `size` is the bone's length in the world.
#[inline(always)]
fn gap<L: Lanes>(bone: &PathBone, size: L, spacing: L) -> L {
    match bone.gap {
        Gap::Nothing => 0.0.into(),
        Gap::Spacing => spacing,
        Gap::WorldLength => size,
        Gap::WorldLengthAndSpacing => (size + spacing).max(0.0),
        Gap::Scaled { extra, least } => (spacing + extra).max(least) * size / bone.length,
    }
}

impl<L: Lanes> Laying<'_, L> {
    /// Puts a bone of length `size` at `anchor`, facing `next`, which becomes the next bone's anchor.
    #[inline(always)]
    fn place(&self, world: Affine<L>, size: L, anchor: Sample<L>, next: &mut Sample<L>, gap: L) -> Affine<L> {
        let (mode, span, mut matrix) = (self.course.rotate_mode, next.point - anchor.point, world.matrix);
        let origin = world.origin + (anchor.point - world.origin).scaled(self.translate_mix);
        if mode == RotateMode::ChainScale {
            let factor = L::from(1.0).lerp(span.length() / size, self.rotate_mix);
            matrix = matrix.stretched(Vector::new(L::select(size.equals(0.0), 1.0, factor), 1.0));
        }
        if self.turning.is_empty() {
            return Affine { matrix, origin };
        }
        let turns = self.rotate_mix.above(0.0);
        let heading = if mode == RotateMode::Tangent {
            anchor.tangent
        } else {
            Vector::select(gap.equals(0.0), next.tangent, span)
        };
        if mode == RotateMode::Chain && self.course.rotation_offset == 0.0 {
            // Rigid bones stay joined: the next one starts at this one's tip.
            let tip = anchor.point + unit(heading) * size;
            let joined = Vector::new(
                next.point.x.lerp(tip.x, self.rotate_mix),
                next.point.y.lerp(tip.y, self.rotate_mix),
            );
            next.point = Vector::select(turns, joined, next.point);
        }
        let turn = turn_between(matrix.x_axis(), heading, self.extra_turn, self.rotate_mix, self.turning);
        Affine { matrix: Matrix::select(turns, matrix.turned(turn), matrix), origin }
    }
}
