//! The whole posing pass of 2.1, whose bones hand down an angle, a scale and flips instead of a matrix.
//!
//! So a parent's scale stretches a child along the child's own axes, and a flip mirrors about the world's. IK is
//! the only constraint. It changes rotations and computes no bone: the schedule comes back to them.

use glam::Vec2;

use crate::lanes::{Affine, Lanes, Matrix, Real, Vector, angle, angles, fold, local_matrix};
use crate::rig::{Aim, BoneId, Chain, Changes, Constraint};
use crate::solve::bones::{Local, PINNED};
use crate::solve::limb::Limb;
use crate::solve::{Solver, apart};

/// What a bone hands down to its children.
#[derive(Clone, Copy)]
pub(in crate::solve) struct Stance<L> {
    /// Degrees, before flipping.
    heading: L,
    scale: Vector<L>,
    /// 1 or -1 for each axis of the world.
    flips: Vector<L>,
}

impl<L: Lanes> Stance<L> {
    #[inline(always)]
    fn upright(flips: Vector<L>) -> Self {
        Self { heading: 0.0.into(), scale: Vector::new(1.0, 1.0), flips }
    }

    /// -1 if just one axis is flipped, else 1.
    #[inline(always)]
    fn sense(&self) -> L {
        self.flips.x * self.flips.y
    }
}

/// A chain with less than this for twice the product of its lengths only points its lower bone.
const LEAST_SPAN: f32 = 1e-4;

impl<L: Lanes> Solver<'_, '_, L> {
    #[inline(always)]
    pub(in crate::solve) fn solve_skewless(&mut self, stances: &mut Vec<Stance<L>>) {
        stances.resize(self.program.rests.len(), self.skeleton_stance());
        // No skin of this version switches a bone or a constraint, so all have the same schedule.
        let (schedule, _) = self.schedules[0];
        for step in 0..=self.program.constraints.len() {
            self.step = step;
            let (links, runs) = schedule.step(step);
            for link in links {
                self.compute_skewless(link.bone, stances);
            }
            match self.program.constraints.get(step).filter(|_| runs) {
                Some(Constraint::EarlyAim(aim)) => apart!(self.aim_skewless(aim, stances)),
                Some(Constraint::EarlyChain(chain)) => apart!(self.bend_skewless(chain, stances)),
                _ => {}
            }
        }
    }

    #[inline(always)]
    fn compute_skewless(&mut self, bone: BoneId, stances: &mut [Stance<L>]) {
        if self.bones.has(bone, PINNED) {
            apart!(self.move_to_pin(bone, self.all));
        }
        let (local, parent) = (self.bones.local(bone), self.parent_stance(bone, stances));
        let inherit = self.program.setup.bones[bone.index()].inherit();
        let stance = Stance {
            heading: if inherit.takes_rotation() { parent.heading + local.rotation } else { local.rotation },
            scale: if inherit.takes_scale() { parent.scale.scaled(local.scale) } else { local.scale },
            flips: parent.flips.scaled(self.own_flips(bone)),
        };
        let matrix = local_matrix(stance.heading, local.shear, stance.scale)
            .scaled(stance.flips.scaled(self.scale.abs()));
        let origin = self.parent_world(bone).point(local.position);
        self.bones.put_world(bone, self.all, Affine { matrix, origin });
        self.bones.freshness[bone.index()].world_is_current = self.all;
        stances[bone.index()] = stance;
    }

    #[inline(always)]
    fn own_flips(&self, bone: BoneId) -> Vector<L> {
        if !self.bones.has(bone, Changes::INHERIT_KEYED) {
            return Vector::splat(self.program.setup.bones[bone.index()].flips());
        }
        let flips = |lane: usize| -> Vec2 { self.member(lane).animated.numbers.bones[bone.index()].flips() };
        Vector::new(L::from_fn(|lane| flips(lane).x), L::from_fn(|lane| flips(lane).y))
    }

    #[inline(always)]
    fn skeleton_stance(&self) -> Stance<L> {
        Stance::upright(Vector::new(
            L::from(1.0).times_sign(self.scale.x),
            L::from(1.0).times_sign(self.scale.y),
        ))
    }

    #[inline(always)]
    fn parent_stance(&mut self, bone: BoneId, stances: &[Stance<L>]) -> Stance<L> {
        match self.program.tree.parent(bone) {
            Some(parent) => self.stance(parent, stances),
            None => self.skeleton_stance(),
        }
    }

    #[inline(always)]
    fn stance(&mut self, bone: BoneId, stances: &[Stance<L>]) -> Stance<L> {
        if self.bones.freshness[bone.index()].world_is_current.any() {
            return stances[bone.index()];
        }
        // Constraints in an awkward order read a bone as the last pass left it, and only its matrix is kept.
        apart!({
            let skeleton = self.skeleton_stance();
            let matrix = self.bones.world(bone).matrix.scaled(self.unscale);
            let width = matrix.x_axis().length();
            let scale = Vector::new(width, matrix.determinant().ratio(width));
            Stance { heading: angle(matrix.x_axis()), scale, ..skeleton }
        })
    }

    #[inline(always)]
    fn aim_skewless(&mut self, aim: &Aim, stances: &[Stance<L>]) {
        let to_target = self.bones.world(aim.target).origin - self.bones.world(aim.bone).origin;
        let mut wanted = angle(self.at_unit_size(to_target)) * self.stance(aim.bone, stances).sense();
        if self.program.setup.bones[aim.bone.index()].inherit().takes_rotation() {
            wanted = wanted - self.parent_stance(aim.bone, stances).heading;
        }
        let [mix, ..] = self.settings();
        self.set_rotation(aim.bone, self.bones.animated(aim.bone).rotation.lerp(wanted, mix));
    }

    #[inline(always)]
    fn bend_skewless(&mut self, chain: &Chain, stances: &[Stance<L>]) {
        let ([mix, _, bend, ..], first, last) = (self.settings(), chain.upper.bone, chain.lower);
        let (upper, lower) = (self.bones.local(first), self.bones.local(last));
        let (upper_stance, above_lower) = (self.stance(first, stances), self.parent_stance(last, stances));

        let target = self.bones.world(chain.upper.target).origin;
        let to_target = match self.program.tree.parent(first) {
            Some(parent) => {
                let stance = self.stance(parent, stances);
                (self.roughly_local(parent, &stance, target) - upper.position).scaled(stance.scale)
            }
            None => self.at_unit_size(target - self.root.origin) - upper.position,
        };
        let to_elbow = if self.program.tree.parent(last) == Some(first) {
            lower.position
        } else {
            let elbow = self.parent_world(last).point(lower.position);
            self.roughly_local(first, &upper_stance, elbow)
        }
        .scaled(upper_stance.scale);

        let length = (self.stance(last, stances).scale.x * chain.lower_length).widen();
        let limb = Limb { upper: to_elbow.widen().length(), along: length, across: length };
        let cosine = limb.round_cosine(to_target.widen().length());
        let elbow = Vector::new(cosine, bend.widen() * (L::Double::from(1.0) - cosine * cosine).sqrt());
        let heading = Vector::narrow(to_target.widen().relative_to(limb.tip(elbow)));
        let [shoulder, elbow, off_axis, straight] =
            angles([heading, Vector::narrow(elbow), to_elbow, to_target]);

        let (upper_start, lower_start) =
            (self.bones.animated(first).rotation, self.bones.animated(last).rotation);
        let upper_turn = fold(shoulder - off_axis - upper_start);
        let lower_turn = fold(elbow + off_axis - lower_start) + upper_stance.heading - above_lower.heading;
        let is_stub = L::narrow(limb.upper * length * 2.0).below(LEAST_SPAN);
        let lower_turn = L::select(is_stub, straight - upper_start - lower_start, lower_turn);
        let upper_rotation = L::select(is_stub, upper.rotation, upper_start + mix * upper_turn);
        self.set_rotation(first, L::select(mix.equals(0.0), upper_start, upper_rotation));
        self.set_rotation(last, L::select(mix.equals(0.0), lower_start, lower_start + mix * lower_turn));
    }

    /// A point of the world in a bone's space. As in the runtime, that is exact only if the bone is scaled evenly.
    #[inline(always)]
    fn roughly_local(&mut self, bone: BoneId, stance: &Stance<L>, point: Vector<L>) -> Vector<L> {
        let world = self.bones.world(bone);
        let matrix: Matrix<L> = world.matrix.scaled(self.unscale.abs());
        let ([x_axis, y_axis], point) = (matrix.axes(), self.at_unit_size(point - world.origin));
        let x = stance.sense() * x_axis.x * point.x - y_axis.x * point.y;
        let y = stance.sense() * y_axis.y * point.y - x_axis.y * point.x;
        Vector::new(x, y) * L::from(1.0).ratio(matrix.determinant())
    }

    #[inline(always)]
    fn set_rotation(&mut self, bone: BoneId, rotation: L) {
        self.bones.put_local(bone, self.all, Local { rotation, ..self.bones.local(bone) });
    }
}
