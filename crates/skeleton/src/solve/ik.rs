//! Inverse kinematics: turning one bone, or a chain of two, towards a target.

use super::bones::Local;
use super::limb::Limb;
use super::{Solver, apart};
use crate::lanes::{Affine, LaneSet, Lanes, Real, Vector, angle, angles, fold};
use crate::rig::{Aim, Chain, Changes, Inherit, ScaleY};

#[derive(Clone, Copy)]
struct Settings<L: Lanes> {
    mix: L,
    softness: L,
    /// 1 or -1.
    bend: L,
    compress: L::Mask,
    stretch: L::Mask,
}

impl<L: Lanes> Solver<'_, '_, L> {
    #[inline(always)]
    fn ik_settings(&self) -> Settings<L> {
        let [mix, softness, bend, compress, stretch, ..] = self.settings();
        Settings { mix, softness, bend, compress: compress.above(0.0), stretch: stretch.above(0.0) }
    }

    #[inline(always)]
    pub(super) fn solve_aim(&mut self, aim: &Aim, lanes: LaneSet) {
        let settings = self.ik_settings();
        let lanes = if aim.runs_unmixed { lanes } else { lanes.with(settings.mix.differs(0.0)) };
        if lanes.any() {
            self.aim(aim, settings, lanes);
        }
    }

    #[inline(always)]
    fn aim(&mut self, aim: &Aim, settings: Settings<L>, lanes: LaneSet) {
        self.begin_local_edit(aim.bone, lanes);
        let (target, parent) = (self.bones.world(aim.target).origin, self.parent_world(aim.bone));
        let in_world = target - self.bones.world(aim.bone).origin;
        let mut unaimed = lanes;
        while let Some((inherit, lanes)) = self.next_inherit(aim.bone, &mut unaimed) {
            let inherit = if aim.heeds_inherit { inherit } else { Inherit::Normal };
            let mut local = self.bones.local(aim.bone);
            let (frame, frame_turn) = match inherit {
                Inherit::NoRotationOrReflection => (
                    self.unrotated_aiming_frame(parent.matrix, aim.epsilon),
                    angle(parent.matrix.x_axis().scaled(self.unscale)),
                ),
                _ => (parent.matrix, 0.0.into()),
            };
            let to_target = match inherit {
                Inherit::OnlyTranslation if aim.heeds_skeleton_flip => {
                    in_world.scaled(Vector::new(sign(self.scale.x), sign(self.scale.y)))
                }
                Inherit::OnlyTranslation => in_world,
                _ => Vector::select(
                    frame.determinant().abs().above(aim.least_determinant),
                    frame.inverse() * (target - parent.origin) - local.position,
                    Vector::new(0.0, 0.0),
                ),
            };
            let wanted = angle(to_target) + frame_turn - local.shear.x + backwards(&local);
            local.rotation = turned_towards(local.rotation, wanted, settings.mix, aim);

            if lanes.with(settings.compress | settings.stretch).any() {
                let is_unscaled = matches!(inherit, Inherit::NoScale | Inherit::NoScaleOrReflection);
                let (reach, size) =
                    (if is_unscaled { in_world } else { to_target }.length(), local.scale.x * aim.length);
                let gives = settings.compress & reach.below(size) | settings.stretch & reach.above(size);
                let scale = stretched(local.scale, reach / size, settings.mix, aim.scale_y);
                local.scale = Vector::select(gives & size.above(aim.epsilon), scale, local.scale);
            }
            self.end_local_edit(aim.bone, lanes, local);
        }
    }

    #[inline(always)]
    pub(super) fn solve_chain(&mut self, chain: &Chain, lanes: LaneSet) {
        let settings = self.ik_settings();
        let idle = lanes.with(settings.mix.equals(0.0));
        if chain.upper.runs_unmixed && idle.any() {
            self.compute_scheduled(chain.lower, idle);
        }
        let mut lanes = lanes - idle;
        for bone in [chain.upper.bone, chain.lower] {
            if chain.needs_normal_inherit && self.bones.has(bone, Changes::INHERIT) {
                lanes = lanes.filter(|lane| {
                    self.members[lane].shown().numbers.bones[bone.index()].inherit() == Inherit::Normal
                });
            }
        }
        if lanes.any() {
            self.begin_local_edit(chain.upper.bone, lanes);
            self.begin_local_edit(chain.lower, lanes);
            self.bend_chain(chain, settings, lanes);
        }
    }

    #[inline(always)]
    fn bend_chain(&mut self, chain: &Chain, settings: Settings<L>, lanes: LaneSet) {
        let (mut upper, mut lower) = (self.bones.local(chain.upper.bone), self.bones.local(chain.lower));
        let is_round = is_round(chain, &upper);
        let straightens = if chain.stretch_straightens { !is_round | settings.stretch } else { !is_round };
        lower.position.y = L::select(straightens, 0.0, lower.position.y);

        let (to_elbow, to_target) = self.measure_chain(&chain.upper, upper.position, lower.position);
        let limb = limb_of(chain, [&upper, &lower], to_elbow, is_round);
        let stubs = lanes.with(L::narrow(limb.upper).below(chain.shortest_upper));
        if stubs.any() {
            let settings = Settings { compress: LaneSet::NONE.mask(), ..settings };
            apart!(self.aim(&chain.upper, settings, stubs));
            self.end_local_edit(chain.lower, stubs, Local { rotation: 0.0.into(), ..lower });
        }
        let lanes = lanes - stubs;
        if lanes.is_empty() {
            return;
        }

        let mut reach = to_target.length();
        if lanes.with(settings.softness.differs(0.0)).any() {
            let softness = settings.softness * upper.scale.x.abs() * (lower.scale.x.abs() + 1.0) * 0.5;
            reach = limb.softened(reach, softness.widen());
        }
        let [shoulder, elbow] =
            joint_angles(&limb, [&upper, &lower], to_target, reach, settings.bend, is_round, lanes);
        upper.rotation = turned_towards(upper.rotation, shoulder, settings.mix, &chain.upper);
        lower.rotation = turned_towards(lower.rotation, elbow, settings.mix, &chain.upper);

        if lanes.with(is_round & settings.stretch).any() {
            let (length, shortfall) = (L::narrow(limb.length()), L::narrow(reach - limb.length()));
            let scale = stretched(upper.scale, L::narrow(reach / limb.length()), settings.mix, chain.scale_y);
            upper.scale = Vector::select(
                is_round & settings.stretch & shortfall.above(0.0) & length.above(1e-4),
                scale,
                upper.scale,
            );
        }
        if !chain.keeps_shear {
            upper.shear = Vector::new(0.0, 0.0);
        }
        self.end_local_edit(chain.upper.bone, lanes, upper);
        self.end_local_edit(chain.lower, lanes, lower);
    }

    /// The vectors from a chain's shoulder to its elbow and to the target, in its parent's space.
    #[inline(always)]
    fn measure_chain(
        &mut self,
        upper: &Aim,
        shoulder: Vector<L>,
        elbow: Vector<L>,
    ) -> (Vector<L::Double>, Vector<L::Double>) {
        let (parent, world) = (self.parent_world(upper.bone), self.bones.world(upper.bone));
        let elbow =
            world.matrix.x_axis().widen() * elbow.x.widen() + world.matrix.y_axis().widen() * elbow.y.widen();
        let target = self.bones.world(upper.target).origin.widen();
        from_shoulder(upper, parent, shoulder, [elbow + world.origin.widen(), target])
    }
}

/// The vectors from a chain's shoulder to two points of the world, in its parent's space.
#[inline(always)]
pub(super) fn from_shoulder<L: Lanes>(
    upper: &Aim,
    parent: Affine<L>,
    shoulder: Vector<L>,
    [elbow, target]: [Vector<L::Double>; 2],
) -> (Vector<L::Double>, Vector<L::Double>) {
    let (x_axis, y_axis) = (parent.matrix.x_axis().widen(), parent.matrix.y_axis().widen());
    let area = x_axis.cross(y_axis);
    let per_area =
        L::Double::select(area.abs().above(upper.least_determinant), L::Double::from(1.0) / area, 0.0);
    let (elbow, target) = (elbow - parent.origin.widen(), target - parent.origin.widen());
    (
        Vector::new(elbow.cross(y_axis), x_axis.cross(elbow)) * per_area - shoulder.widen(),
        Vector::new(target.cross(y_axis), x_axis.cross(target)) * per_area - shoulder.widen(),
    )
}

/// Where the upper bone is scaled evenly, so that the tip sweeps a circle.
#[inline(always)]
pub(super) fn is_round<L: Lanes>(chain: &Chain, upper: &Local<L>) -> L::Mask {
    (upper.scale.x.abs() - upper.scale.y.abs()).abs().at_most(chain.upper.epsilon)
}

#[inline(always)]
pub(super) fn limb_of<L: Lanes>(
    chain: &Chain,
    [upper, lower]: [&Local<L>; 2],
    to_elbow: Vector<L::Double>,
    is_round: L::Mask,
) -> Limb<L::Double> {
    let (upper_scale, lower_scale) = (upper.scale.abs(), lower.scale.x.abs());
    let lower_length =
        lower_scale.widen() * L::select(is_round, chain.lower_length, chain.lower_length.abs()).widen();
    Limb {
        upper: to_elbow.length(),
        along: lower_length * upper_scale.x.widen(),
        across: lower_length * L::select(is_round, upper_scale.x, upper_scale.y).widen(),
    }
}

/// The rotations of the two bones that point the limb along `to_target`, with its tip `reach` away.
#[inline(always)]
pub(super) fn joint_angles<L: Lanes>(
    limb: &Limb<L::Double>,
    [upper, lower]: [&Local<L>; 2],
    to_target: Vector<L::Double>,
    reach: L::Double,
    bend: L,
    is_round: L::Mask,
    lanes: LaneSet,
) -> [L; 2] {
    let mut cosine = limb.round_cosine(reach);
    if lanes.with(!is_round).any() {
        cosine = L::Double::select(
            L::select(is_round, 1.0, 0.0).widen().above(0.0),
            cosine,
            limb.elliptic_cosine(reach),
        );
    }
    let elbow = Vector::new(cosine, bend.widen() * (L::Double::from(1.0) - cosine * cosine).sqrt());
    let tip = limb.tip(elbow);

    // A round chain's shoulder angle is one direction, and so lies within a half turn. Another's is not reduced.
    let heading =
        Vector::select(is_round, Vector::narrow(to_target.relative_to(tip)), Vector::narrow(to_target));
    let tip = Vector::select(is_round, Vector::new(1.0, 0.0), Vector::narrow(tip));
    let [heading, tip, elbow, off_axis] = angles([heading, tip, Vector::narrow(elbow), lower.position]);
    let mirror =
        L::select(upper.scale.x.below(0.0), -1.0, 1.0) * L::select(upper.scale.y.below(0.0), -1.0, 1.0);
    // A child that sits off its parent's axis turns the upper segment by this much.
    let offset = mirror * off_axis;
    let shoulder = heading - tip - offset + backwards(upper);
    let elbow = mirror * (elbow + offset - lower.shear.x) + backwards(lower);
    [shoulder, elbow]
}

#[inline(always)]
fn turned_towards<L: Lanes>(rotation: L, wanted: L, mix: L, aim: &Aim) -> L {
    let turn = wanted - rotation;
    rotation + mix * L::select(turn.equals(-180.0), aim.half_turn, fold(turn))
}

/// A bone with a negative x scale points the other way.
#[inline(always)]
pub(super) fn backwards<L: Lanes>(local: &Local<L>) -> L {
    L::select(local.scale.x.below(0.0), 180.0, 0.0)
}

/// -1, 0 or 1.
#[inline(always)]
pub(super) fn sign<L: Lanes>(number: L) -> L {
    L::select(number.equals(0.0), 0.0, L::from(1.0).times_sign(number))
}

#[inline(always)]
fn stretched<L: Lanes>(scale: Vector<L>, factor: L, mix: L, scale_y: ScaleY) -> Vector<L> {
    let factor = L::from(1.0).lerp(factor, mix);
    let y = match scale_y {
        ScaleY::None => scale.y,
        ScaleY::Uniform => scale.y * factor,
        ScaleY::Volume => scale.y / L::select(factor.at_least(0.7), factor, factor * 0.642_857 + 0.25),
    };
    Vector::new(scale.x * factor, y)
}
