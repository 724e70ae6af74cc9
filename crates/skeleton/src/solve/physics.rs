//! Physics constraints: a bone lags behind its own motion, on up to four damped springs.
//!
//! Clocks have 64 bits and steps are counted by subtraction, because with frames as long as the
//! step, rounding alone decides whether a frame gets none, one or two.

use glam::{Affine2, Mat2, Vec2, Vec4, Vec4Swizzles};

use super::Solver;
use crate::math::{angles, direction, rotation, rotation_to, unit_axes, wrap_high};
use crate::pose::{Plan, Settings};
use crate::rig::{self, ConstraintId, ConstraintKind, FromIndex, Rig, ScaleY};

/// What physics constraints do when a skeleton is posed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhysicsMode {
    /// The springs move with time.
    #[default]
    Simulate,
    /// The springs stand still, and keep displacing their bones.
    Frozen,
    /// The constraints are skipped.
    Off,
}

/// The physics state of one instance.
#[derive(Clone, Debug)]
pub(crate) struct Physics {
    pub(crate) mode: PhysicsMode,
    pub(crate) clock: f64,
    /// Whether each constraint is reset when it next runs.
    pub(crate) resets: bool,
    pub(crate) wind: Vec2,
    pub(crate) gravity: Vec2,
    bodies: Box<[Body]>,
}

/// One constraint's state. Each vector holds the four springs: x, y, angle in radians, stretch.
#[derive(Clone, Copy, Debug, Default)]
struct Body {
    displacement: Vec4,
    velocity: Vec4,
    /// How much the latest run of steps changed the displacement.
    last_change: Vec4,
    /// The origin in the last pass, before and after the springs shifted it.
    undisturbed_origin: Vec2,
    origin: Vec2,
    /// From the origin to the tip, as last output.
    tip: Vec2,
    is_primed: bool,
    /// Seconds that no step has covered yet.
    unspent: f64,
    last_update: f64,
}

/// One constraint's circumstances in one pass.
struct Pass<'a> {
    data: &'a rig::Physics,
    inertia: f32,
    strength: f32,
    damping: f32,
    mass: f32,
    mix: f32,
    /// Wind and gravity together; gravity pulls along -y.
    force: Vec2,
    length: f32,
    reference_scale: f32,
    skeleton_scale: Vec2,
    is_smoothed: bool,
}

/// Springs have long come to rest after this many steps, so a longer pause is cut short.
const MOST_STEPS: f64 = 16_384.0;
/// No editor exports a faster simulation, so a file cannot ask for endless work.
const MOST_STEPS_PER_SECOND: f64 = 1000.0;

impl Physics {
    pub(crate) fn new(rig: &Rig) -> Self {
        let bodies = vec![Body::default(); rig.derived.physics_count].into();
        Self {
            mode: PhysicsMode::Simulate,
            clock: 0.0,
            resets: false,
            wind: Vec2::X,
            gravity: Vec2::Y,
            bodies,
        }
    }

    /// Resets one constraint, or all, if active.
    pub(crate) fn reset(&mut self, rig: &Rig, plan: &Plan, only: Option<ConstraintId>) {
        let indices = only.map_or(0..rig.constraints.len(), |id| id.index()..id.index() + 1);
        for index in indices.filter(|&index| plan.has_constraint(ConstraintId::new(index))) {
            if matches!(rig.constraints[index].kind, ConstraintKind::Physics(_)) {
                self.bodies[rig.derived.physics_index[index] as usize].reset(self.clock);
            }
        }
    }

    /// Makes the springs feel that the skeleton moved, at each point by `motion(point)`.
    pub(crate) fn shift(&mut self, motion: impl Fn(Vec2) -> Vec2) {
        for body in &mut self.bodies {
            let moved = motion(body.origin);
            body.undisturbed_origin -= moved;
            body.origin -= moved;
        }
    }

    pub(crate) fn turn(&mut self, center: Vec2, degrees: f32) {
        let turn = rotation(degrees);
        self.shift(|point| turn * (point - center) - (point - center));
    }
}

impl Solver<'_> {
    pub(super) fn solve_physics(
        &mut self,
        id: ConstraintId,
        data: &rig::Physics,
        settings: &Settings,
        physics: &mut Physics,
    ) {
        let [inertia, strength, damping, mass, wind, gravity, mix] = settings.numbers;
        if mix == 0.0 || physics.mode == PhysicsMode::Off {
            return;
        }
        let pass = Pass {
            data,
            inertia,
            strength,
            damping,
            mass,
            mix,
            force: physics.wind * wind + physics.gravity * gravity,
            length: self.rig.bones[data.bone.index()].length,
            reference_scale: self.rig.reference_scale,
            skeleton_scale: self.root.scale,
            is_smoothed: self.switches.physics_is_smoothed,
        };
        self.before_world_edit(data.bone);
        let body = &mut physics.bodies[self.rig.derived.physics_index[id.index()] as usize];
        let world = &mut self.worlds[data.bone.index()];
        if physics.mode == PhysicsMode::Frozen {
            world.translation += pass.origin_shift(body);
            pass.bend(body, &mut world.matrix2);
        } else {
            if physics.resets {
                body.reset(physics.clock);
            }
            pass.simulate(body, world, physics.clock);
            pass.bend(body, &mut world.matrix2);
            body.tip = world.x_axis * pass.length;
        }
        self.after_world_edit(data.bone);
    }
}

impl Body {
    fn reset(&mut self, now: f64) {
        *self = Self { last_update: now, tip: self.tip, ..Self::default() };
    }

    /// Takes whole steps out of the unspent time.
    fn spend(&mut self, step: f64) -> u32 {
        let most = (self.unspent * MOST_STEPS_PER_SECOND + 2.0).min(MOST_STEPS) as u32;
        let mut steps = 0;
        while self.unspent >= step {
            if steps == most {
                self.unspent = 0.0;
                break;
            }
            self.unspent -= step;
            steps += 1;
        }
        steps
    }
}

impl Pass<'_> {
    fn turns(&self) -> bool {
        self.data.rotate > 0.0 || self.data.shear_x > 0.0
    }

    fn stretches(&self) -> bool {
        self.data.scale_x > 0.0
    }

    /// How far the shown displacement trails the simulated one, which is up to a step ahead.
    #[inline]
    fn lag(&self, body: &Body) -> Vec4 {
        if !self.is_smoothed {
            return Vec4::ZERO;
        }
        body.last_change * (1.0 - body.unspent / self.data.step).max(0.0) as f32
    }

    #[inline]
    fn origin_shift(&self, body: &Body) -> Vec2 {
        (body.displacement - self.lag(body)).xy() * self.mix * self.data.translate.max(Vec2::ZERO)
    }

    fn simulate(&self, body: &mut Body, world: &mut Affine2, now: f64) {
        let elapsed = (now - body.last_update).max(0.0);
        let earlier_lag = self.lag(body);
        body.unspent += elapsed;
        body.last_update = now;
        let origin = world.translation;
        if std::mem::replace(&mut body.is_primed, true) {
            let steps = body.spend(self.data.step);
            let limit = self.skeleton_scale.abs() * (self.data.limit * elapsed as f32);
            let cap = |motion: Vec2| motion.min(limit).max(-limit);
            if self.data.translate.max_element() > 0.0 {
                self.move_origin(body, cap((body.undisturbed_origin - origin) * self.inertia), steps);
                world.translation += self.origin_shift(body);
            }
            if self.turns() || self.stretches() {
                self.swing(body, world.x_axis, cap(body.origin - world.translation), earlier_lag, steps);
            }
            // Settings that make a spring unstable would otherwise spoil it for good.
            if !(body.displacement.abs() + body.velocity.abs()).cmplt(Vec4::splat(1e15)).all() {
                body.reset(now);
                world.translation = origin;
            }
        }
        body.undisturbed_origin = origin;
        body.origin = world.translation;
    }

    /// Takes `steps` steps of the springs whose lane in `on` is 1, under `force(step, displacement)`.
    #[inline(always)]
    fn integrate(&self, body: &mut Body, on: Vec4, steps: u32, force: impl Fn(u32, Vec4) -> Vec4) {
        if steps == 0 {
            return;
        }
        let step = self.data.step as f32;
        let frames = 60.0 * self.data.step;
        let damping = if frames == 1.0 { self.damping } else { self.damping.powf(frames as f32) };
        let (mut displacement, mut velocity) = (body.displacement, body.velocity);
        for index in 0..steps {
            velocity += (force(index, displacement) - displacement * self.strength) * (step / self.mass);
            displacement += velocity * step;
            velocity *= damping;
        }
        let on = on.cmpgt(Vec4::ZERO);
        body.last_change = Vec4::select(on, displacement - body.displacement, body.last_change);
        body.displacement = Vec4::select(on, displacement, body.displacement);
        body.velocity = Vec4::select(on, velocity, body.velocity);
    }

    fn move_origin(&self, body: &mut Body, impulse: Vec2, steps: u32) {
        let on = self.data.translate.extend(0.0).extend(0.0);
        body.displacement += Vec4::select(on.cmpgt(Vec4::ZERO), impulse.extend(0.0).extend(0.0), Vec4::ZERO);
        let force = self.force * self.skeleton_scale * self.reference_scale;
        self.integrate(body, on, steps, |_, _| Vec4::new(force.x, -force.y, 0.0, 0.0));
    }

    /// Moves the angle and stretch springs. `drag` is from the origin to where it last was.
    fn swing(&self, body: &mut Body, x_axis: Vec2, drag: Vec2, lag: Vec4, steps: u32) {
        let [own, trailing, ..] = angles([x_axis, drag + body.tip, x_axis, x_axis]).to_array();
        let share = if self.turns() { self.mix * (self.data.rotate + self.data.shear_x) } else { 0.0 };
        let heading = |radians: f32| own + radians.to_degrees() * share;
        if self.turns() {
            let turn = wrap_high(trailing - heading(body.displacement.z - lag.z));
            body.displacement.z += self.inertia * turn.to_radians();
        }
        if self.stretches() {
            let length = self.length * x_axis.length() - if self.turns() { 0.0 } else { lag.w };
            if length > 0.0 {
                let along = drag.dot(direction(heading(body.displacement.z - lag.z)));
                body.displacement.w += self.inertia * along / length;
            }
        }
        let on = Vec4::new(0.0, 0.0, f32::from(self.turns()), self.data.scale_x);
        self.integrate(body, on, steps, |step, displacement| {
            if self.force == Vec2::ZERO {
                return Vec4::ZERO;
            }
            let axis = direction(heading(displacement.z - if step == 0 { lag.z } else { 0.0 }));
            let pull = Vec2::new(self.force.x, -self.force.y);
            Vec4::new(0.0, 0.0, axis.perp_dot(pull) * self.length / self.reference_scale, axis.dot(pull))
        });
    }

    /// Turns and stretches the bone by its springs.
    fn bend(&self, body: &Body, matrix: &mut Mat2) {
        let shown = (body.displacement - self.lag(body)) * self.mix;
        if self.turns() {
            let y_turn = shown.z.to_degrees() * self.data.rotate.max(0.0);
            let x_turn = y_turn + shown.z.to_degrees() * self.data.shear_x.max(0.0);
            let axes = unit_axes(Vec4::new(x_turn, x_turn, y_turn, y_turn));
            matrix.x_axis = rotation_to(axes.xy()) * matrix.x_axis;
            matrix.y_axis = rotation_to(-axes.zw().perp()) * matrix.y_axis;
        }
        if self.stretches() {
            let factor = 1.0 + shown.w * self.data.scale_x;
            matrix.x_axis *= factor;
            matrix.y_axis *= match self.data.scale_y {
                ScaleY::None => 1.0,
                ScaleY::Uniform => factor,
                ScaleY::Volume if factor.abs() >= 0.7 => factor.abs().recip(),
                ScaleY::Volume => 4.0 - 3.673_47 * factor.abs(),
            };
        }
    }
}
