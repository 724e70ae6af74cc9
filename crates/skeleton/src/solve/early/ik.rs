//! IK from 3.0 to 3.4. From 3.3 it differs from 3.6's only in what it starts from.

use crate::lanes::{Affine, LaneSet, Lanes, Matrix, Vector, angle, angles, fold};
use crate::rig::{Aim, BoneId, Chain};
use crate::solve::bones::PINNED;
use crate::solve::ik::{backwards, from_shoulder, is_round, joint_angles, limb_of, sign};
use crate::solve::{Solver, apart};

impl<L: Lanes> Solver<'_, '_, L> {
    #[inline(always)]
    pub(in crate::solve) fn solve_early_aim(&mut self, aim: &Aim, lanes: LaneSet) {
        self.start_afresh(aim.bone, lanes);
        if !self.switches.ik_folds_goal {
            return self.run_aim(aim, lanes);
        }
        let ([mix, ..], mut local) = (self.settings(), self.bones.local(aim.bone));
        let (target, parent) = (self.bones.world(aim.target).origin, self.parent_world(aim.bone));
        let wanted = if self.switches.ik_aims_in_world {
            self.aim_in_world(aim.bone, target, parent)
        } else {
            let to_target = parent.matrix.inverse() * (target - parent.origin) - local.position;
            angle(to_target) - local.shear.x + backwards(&local)
        };
        local.rotation = local.rotation.lerp(fold(wanted), mix);
        self.end_local_edit(aim.bone, lanes, local);
    }

    /// The angle from the parent's x axis to the target, measured backwards for a mirrored bone.
    #[inline(always)]
    fn aim_in_world(&mut self, bone: BoneId, target: Vector<L>, parent: Affine<L>) -> L {
        let to_target = target - self.bones.world(bone).origin;
        let is_root = self.program.tree.parent(bone).is_none();
        let axis = if is_root { Vector::new(1.0, 0.0) } else { self.at_unit_size(parent.matrix.x_axis()) };
        let [heading, parent_heading, ..] = angles([self.at_unit_size(to_target), axis, axis, axis]);
        let mut sense = sign(self.scale.x * self.scale.y);
        for bone in self.ancestors(bone).chain([bone]) {
            let scale = self.bones.animated(bone).scale;
            sense = sense * sign(scale.x * scale.y);
        }
        let turn = heading - parent_heading;
        L::select(sense.below(0.0), L::from(360.0) - turn, turn)
    }

    #[inline(always)]
    pub(in crate::solve) fn solve_early_chain(&mut self, chain: &Chain, lanes: LaneSet) {
        let [mix, _, bend, ..] = self.settings();
        let mixed = lanes.with(mix.differs(0.0));
        if mixed.any() {
            self.start_afresh(chain.upper.bone, mixed);
            self.start_afresh(chain.lower, mixed);
        }
        if !self.switches.ik_folds_goal {
            self.run_chain(chain, lanes);
        } else if mixed.any() {
            self.bend_early_chain(chain, mix, bend, mixed);
        }
    }

    #[inline(always)]
    fn bend_early_chain(&mut self, chain: &Chain, mix: L, bend: L, lanes: LaneSet) {
        let (mut upper, mut lower) = (self.bones.local(chain.upper.bone), self.bones.local(chain.lower));
        let (is_round, mut elbow) = (is_round(chain, &upper), self.bones.world(chain.lower).origin);
        let straightens = !is_round & lower.position.y.differs(0.0);
        lower.position.y = L::select(is_round, lower.position.y, 0.0);
        if !self.switches.ik_measures_before_straightening {
            elbow =
                Vector::select(straightens, self.bones.world(chain.upper.bone).point(lower.position), elbow);
        }
        let parent = match self.program.tree.parent(chain.upper.bone) {
            Some(parent) => self.bones.world(parent),
            None => Affine { matrix: Matrix::diagonal(self.scale.abs()), origin: self.root.origin },
        };
        let points = [elbow.widen(), self.bones.world(chain.upper.target).origin.widen()];
        let (to_elbow, to_target) = from_shoulder(&chain.upper, parent, upper.position, points);
        let limb = limb_of(chain, [&upper, &lower], to_elbow, is_round);
        let [shoulder, elbow] =
            joint_angles(&limb, [&upper, &lower], to_target, to_target.length(), bend, is_round, lanes);
        (upper.rotation, upper.shear) = (upper.rotation.lerp(fold(shoulder), mix), Vector::new(0.0, 0.0));
        lower.rotation = lower.rotation.lerp(fold(elbow), mix);
        self.end_local_edit(chain.upper.bone, lanes, upper);
        self.end_local_edit(chain.lower, lanes, lower);
    }

    /// Discards what constraints have done to a bone's local values. A pin still holds.
    #[inline(always)]
    fn start_afresh(&mut self, bone: BoneId, lanes: LaneSet) {
        apart!({
            self.bones.freshness[bone.index()].local_is_outdated -= lanes;
            self.bones.forget_local(bone, lanes);
            if self.bones.has(bone, PINNED) {
                self.move_to_pin(bone, lanes);
            }
        });
    }
}
