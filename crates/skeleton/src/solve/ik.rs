//! Inverse kinematics: turning one bone, or a chain of two, towards a target.
//!
//! A chain is solved in 64 bits, because near full extension the elbow magnifies rounding.

use glam::{DVec2, Mat2, Vec2};

use super::Solver;
use crate::math::{angles, fold, invert, lerp, sign};
use crate::pose::Settings;
use crate::rig::{BoneId, Ik, Inherit, Local, Propagation, ScaleY};

/// How one bone may change its length to reach a target.
#[derive(Clone, Copy)]
struct Elasticity {
    compress: bool,
    stretch: bool,
    scale_y: ScaleY,
}

/// A chain in a frame whose origin is the shoulder and whose x axis runs along the upper segment.
struct Limb {
    upper: f64,
    /// Semi-axes of the ellipse that the tip can sweep around the elbow.
    lower: DVec2,
    /// 1 or -1.
    bend: f64,
}

/// How a limb is bent.
struct Flex {
    /// The lower bone's direction in the upper one's own space, of any length.
    elbow: DVec2,
    tip: DVec2,
}

impl Solver<'_> {
    pub(super) fn solve_ik(&mut self, ik: &Ik, settings: &Settings) {
        let mix = settings.numbers[Settings::IK_MIX];
        if mix == 0.0 && self.switches.propagation != Propagation::Forgetful {
            return;
        }
        let target = self.worlds[ik.target.index()].translation;
        match ik.child {
            None => {
                let (compress, stretch) = (settings.flags.compress, settings.flags.stretch);
                self.aim(ik.bone, target, Elasticity { compress, stretch, scale_y: ik.scale_y }, mix);
            }
            Some(child) if mix == 0.0 => {
                self.prepare(child, Propagation::Forgetful);
                self.after_local_edit(child);
            }
            Some(child) => {
                let is_normal = |bone: BoneId| self.working.locals[bone.index()].inherit == Inherit::Normal;
                if !self.switches.ik_chain_needs_normal_inherit || is_normal(ik.bone) && is_normal(child) {
                    self.before_local_edit(ik.bone);
                    self.before_local_edit(child);
                    self.bend_chain(ik, child, target, settings);
                    self.after_local_edit(child);
                }
            }
        }
    }

    fn aim(&mut self, bone: BoneId, target: Vec2, elasticity: Elasticity, mix: f32) {
        self.before_local_edit(bone);
        let mut local = self.working.locals[bone.index()];
        let parent = self.parent_world(bone);
        let in_world = target - self.worlds[bone.index()].translation;
        let inherit = if self.switches.ik_heeds_inherit { local.inherit } else { Inherit::Normal };
        let within = |frame: Mat2| {
            let is_invertible = frame.determinant().abs() > self.least_determinant();
            if is_invertible {
                invert(frame) * (target - parent.translation) - local.position
            } else {
                Vec2::ZERO
            }
        };
        let (to_target, frame_axis) = match inherit {
            Inherit::OnlyTranslation if self.switches.ik_heeds_skeleton_flip => {
                (in_world * self.root.scale.map(sign), Vec2::X)
            }
            Inherit::OnlyTranslation => (in_world, Vec2::X),
            Inherit::NoRotationOrReflection => {
                (within(self.unrotated_aiming_frame(parent.matrix2)), parent.x_axis * self.unscale)
            }
            _ => (within(parent.matrix2), Vec2::X),
        };
        let directions = angles([to_target, frame_axis, to_target, frame_axis]);
        let wanted = directions.x + directions.y - local.shear.x + backwards(&local);
        local.rotation += mix * self.fold_turn(wanted - local.rotation);

        let size = self.rig.bones[bone.index()].length * local.scale.x;
        if (elasticity.compress || elasticity.stretch) && size > self.epsilon() {
            let is_unscaled = matches!(inherit, Inherit::NoScale | Inherit::NoScaleOrReflection);
            let reach = if is_unscaled { in_world } else { to_target }.length();
            if elasticity.compress && reach < size || elasticity.stretch && reach > size {
                stretch(&mut local, lerp(1.0, reach / size, mix), elasticity.scale_y);
            }
        }
        self.working.locals[bone.index()] = local;
        self.after_local_edit(bone);
    }

    /// Edits both bones, and announces the edit of the upper one.
    fn bend_chain(&mut self, ik: &Ik, child: BoneId, target: Vec2, settings: &Settings) {
        let (mix, flags) = (settings.numbers[Settings::IK_MIX], settings.flags);
        let (mut upper, mut lower) =
            (self.working.locals[ik.bone.index()], self.working.locals[child.index()]);
        let upper_scale = upper.scale.abs().as_dvec2();
        let is_round = (upper_scale.x - upper_scale.y).abs() <= f64::from(self.epsilon());
        if !is_round || flags.stretch && self.switches.ik_stretch_is_full {
            lower.position.y = 0.0;
        }
        let (to_elbow, to_target) = self.measure_chain(ik.bone, lower.position, target);
        let child_scale = f64::from(lower.scale.x.abs());
        let limb = Limb {
            upper: to_elbow.length(),
            lower: upper_scale * child_scale * f64::from(self.rig.bones[child.index()].length),
            bend: if flags.bend_positive { 1.0 } else { -1.0 },
        };
        if limb.upper < f64::from(self.epsilon()) && self.switches.ik_skips_empty_segment {
            let elasticity = Elasticity { compress: false, stretch: flags.stretch, scale_y: ScaleY::None };
            self.aim(ik.bone, target, elasticity, mix);
            self.working.locals[child.index()] = Local { rotation: 0.0, ..lower };
            return;
        }
        let softness =
            f64::from(settings.numbers[Settings::IK_SOFTNESS]) * upper_scale.x * (child_scale + 1.0) / 2.0;
        let reach = limb.softened(to_target.length(), softness);
        let flex = if is_round { limb.flex_round(reach) } else { limb.flex_elliptic(reach, upper_scale) };

        let relative = DVec2::new(flex.tip.dot(to_target), flex.tip.perp_dot(to_target));
        let (heading, tip) = if is_round { (relative, DVec2::X) } else { (to_target, flex.tip) };
        let directions = angles([heading.as_vec2(), tip.as_vec2(), flex.elbow.as_vec2(), lower.position]);
        let mirror = if (upper.scale.x < 0.0) == (upper.scale.y < 0.0) { 1.0 } else { -1.0 };
        // A child that sits off its parent's axis turns the upper segment by this much.
        let offset = mirror * directions.w;
        let shoulder = directions.x - directions.y - offset + backwards(&upper);
        let elbow = mirror * (directions.z + offset - lower.shear.x) + backwards(&lower);
        upper.rotation += mix * self.fold_turn(shoulder - upper.rotation);
        lower.rotation += mix * self.fold_turn(elbow - lower.rotation);

        if is_round && flags.stretch && reach > limb.length() && limb.length() > 1e-4 {
            let scale_y = if self.switches.ik_stretch_is_full { ik.scale_y } else { ScaleY::None };
            stretch(&mut upper, lerp(1.0, (reach / limb.length()) as f32, mix), scale_y);
        }
        if !self.switches.ik_chain_keeps_shear {
            upper.shear = Vec2::ZERO;
        }
        self.working.locals[ik.bone.index()] = upper;
        self.working.locals[child.index()] = lower;
        self.after_local_edit(ik.bone);
    }

    /// The vectors from a chain's shoulder to its elbow and to the target, in its parent's space.
    fn measure_chain(&self, upper: BoneId, elbow: Vec2, target: Vec2) -> (DVec2, DVec2) {
        let (parent, world) =
            (self.parent_world(upper).as_daffine2(), self.worlds[upper.index()].as_daffine2());
        let is_invertible = parent.matrix2.determinant().abs() > f64::from(self.least_determinant());
        let inverse = if is_invertible { parent.matrix2.inverse() } else { glam::DMat2::ZERO };
        let shoulder = self.working.locals[upper.index()].position.as_dvec2();
        let from_shoulder = |point: DVec2| inverse * (point - parent.translation) - shoulder;
        (from_shoulder(world.transform_point2(elbow.as_dvec2())), from_shoulder(target.as_dvec2()))
    }

    /// Versions with no such guard aim correctly under a parent that is merely very small.
    fn least_determinant(&self) -> f32 {
        if self.switches.ik_guards_small_parents { self.epsilon() } else { 1e-20 }
    }

    fn fold_turn(&self, degrees: f32) -> f32 {
        if degrees == -180.0 && self.switches.ik_half_turn_is_positive { 180.0 } else { fold(degrees) }
    }
}

/// A bone with a negative x scale points the other way.
fn backwards(local: &Local) -> f32 {
    if local.scale.x < 0.0 { 180.0 } else { 0.0 }
}

fn stretch(local: &mut Local, factor: f32, scale_y: ScaleY) {
    local.scale.x *= factor;
    match scale_y {
        ScaleY::None => {}
        ScaleY::Uniform => local.scale.y *= factor,
        ScaleY::Volume => local.scale.y /= if factor >= 0.7 { factor } else { 0.25 + 0.642_857 * factor },
    }
}

impl Limb {
    fn length(&self) -> f64 {
        self.upper + self.lower.x
    }

    /// Eases the approach to full extension by pulling the target in.
    fn softened(&self, reach: f64, softness: f64) -> f64 {
        let excess = reach - (self.length() - softness);
        if softness == 0.0 || excess <= 0.0 {
            return reach;
        }
        let slack = 1.0 - (excess / (2.0 * softness)).min(1.0);
        self.length() - softness * slack * slack
    }

    /// By the law of cosines. A target out of range gives a straight or fully folded limb.
    fn flex_round(&self, reach: f64) -> Flex {
        let (upper, lower) = (self.upper, self.lower.x);
        let cosine = (reach * reach - upper * upper - lower * lower) / (2.0 * upper * lower);
        let cosine = if cosine < 1.0 { cosine.max(-1.0) } else { 1.0 };
        let elbow = DVec2::new(cosine, self.bend * (1.0 - cosine * cosine).sqrt());
        Flex { elbow, tip: DVec2::new(upper, 0.0) + elbow * lower }
    }

    /// Under an uneven `scale`, where the tip's ellipse crosses the circle of radius `reach`.
    fn flex_elliptic(&self, reach: f64, scale: DVec2) -> Flex {
        let (upper, DVec2 { x: wide, y: tall }) = (self.upper, self.lower * self.lower);
        let (square, linear) = (tall - wide, -2.0 * tall * upper);
        let constant = tall * upper * upper + wide * reach * reach - wide * tall;
        // This form of the quadratic formula survives an ellipse that is nearly a circle.
        let root = (linear * linear - 4.0 * square * constant).sqrt();
        let half = -0.5 * (linear + if linear < 0.0 { -root } else { root });
        let (first, second) = (half / square, constant / half);
        let x = if first.abs() < second.abs() { first } else { second };
        if x * x <= reach * reach {
            let tip = DVec2::new(x, self.bend * (reach * reach - x * x).sqrt());
            return Flex { elbow: DVec2::new((x - upper) * scale.y, tip.y * scale.x), tip };
        }
        self.flex_out_of_range(reach)
    }

    /// The nearest or the farthest pose, whichever comes closer to `reach`.
    fn flex_out_of_range(&self, reach: f64) -> Flex {
        let pose = |cosine: f64| {
            let elbow = DVec2::new(cosine, self.bend * (1.0 - cosine * cosine).sqrt());
            Flex { elbow, tip: DVec2::new(self.upper + self.lower.x * elbow.x, self.lower.y * elbow.y) }
        };
        let (mut nearest, mut farthest) = (pose(-1.0), pose(1.0));
        let extreme =
            -self.lower.x * self.upper / (self.lower.x * self.lower.x - self.lower.y * self.lower.y);
        if extreme.abs() <= 1.0 {
            let distance = pose(extreme).tip.length_squared();
            if distance < nearest.tip.length_squared() {
                nearest = pose(extreme);
            }
            if distance > farthest.tip.length_squared() {
                farthest = pose(extreme);
            }
        }
        let middle = f64::midpoint(nearest.tip.length_squared(), farthest.tip.length_squared());
        if reach * reach <= middle { nearest } else { farthest }
    }
}
