//! Physics constraints: a bone lags behind its own motion, on up to four damped springs.

use glam::Vec4;

use super::Solver;
use crate::lanes::{LaneSet, Lanes, MOST_LANES, Matrix, Vector, angles, direction, wrap_high};
use crate::pose::Body;
use crate::rig::{ScaleY, Springs};

const DEGREES_PER_RADIAN: f32 = 180.0 / std::f32::consts::PI;
/// Settings that make a spring unstable would spoil it for good, so past this it starts again.
const WILDEST: f32 = 1e15;

#[derive(Clone, Copy)]
struct Spring<L> {
    displacement: L,
    velocity: L,
    /// How much the latest run of steps changed the displacement.
    last_change: L,
}

/// One constraint's circumstances in one pass.
struct Pass<'a, L: Lanes> {
    springs: &'a Springs,
    lanes: LaneSet,
    /// 0 for springs that stand still, as is the number of steps.
    inertia: L,
    steps: L,
    strength: L,
    /// What a force adds to the velocity in one step, and what share of that is left after it.
    step_per_mass: L,
    decay: L,
    mix: L,
    /// Wind and gravity together.
    force: Vector<L>,
    /// The farthest that a bone can be felt to have moved.
    limit: Vector<L>,
    /// The share of its last change by which a shown displacement trails the simulated one, which is up to
    /// a step ahead: before this pass, and after it.
    earlier_lag: L,
    lag: L,
}

impl<L: Lanes> Solver<'_, '_, L> {
    #[inline(always)]
    pub(super) fn solve_physics(&mut self, springs: &Springs, lanes: LaneSet) {
        let Some(pass) = self.begin_physics(springs, lanes) else { return };
        let (data, mut world) = (&springs.data, self.begin_world_edit(springs.data.bone, pass.lanes));
        let [undisturbed, last_origin] = Matrix(self.gather_bodies(springs, |body| body.origins)).axes();
        let origin = world.origin;
        let mut size = L::from(0.0);

        let impulse = pass.capped((undisturbed - origin) * pass.inertia);
        let force = pass.force.scaled(self.scale) * springs.reference_scale.into();
        if data.translate.x > 0.0 {
            world.origin.x = origin.x + self.sway(&pass, 0, impulse.x, force.x, &mut size) * data.translate.x;
        }
        if data.translate.y > 0.0 {
            world.origin.y = origin.y + self.sway(&pass, 1, impulse.y, force.y, &mut size) * data.translate.y;
        }
        let undisturbed_matrix = world.matrix;
        if pass.turns() || pass.stretches() {
            let (mut angle, mut stretch) =
                (self.spring(&pass, 2, pass.turns()), self.spring(&pass, 3, pass.stretches()));
            let tip = Matrix(self.gather_bodies(springs, |body| body.tip)).x_axis();
            pass.swing(
                [&mut angle, &mut stretch],
                world.matrix.x_axis(),
                pass.capped(last_origin - world.origin),
                tip,
            );
            world.matrix = pass.bend(world.matrix, angle, stretch);
            size = size + angle.size() + stretch.size();
            if pass.turns() {
                self.keep_spring(&pass, 2, angle);
            }
            if pass.stretches() {
                self.keep_spring(&pass, 3, stretch);
            }
        }

        let unstable = (pass.lanes & self.simulates).with(!size.below(WILDEST));
        if unstable.any() {
            world.matrix = Matrix::select(unstable.mask(), undisturbed_matrix, world.matrix);
            world.origin = Vector::select(unstable.mask(), origin, world.origin);
            for lane in unstable.iter() {
                let physics = &mut *self.members[lane].physics;
                physics.bodies[springs.body].reset(physics.clock);
            }
        }
        self.scatter_bodies(&pass, Matrix::from_axes(origin, world.origin).0, |body| &mut body.origins);
        if pass.turns() || pass.stretches() {
            self.scatter_bodies(&pass, (world.matrix.x_axis() * springs.length.into()).twice(), |body| {
                &mut body.tip
            });
        }
        self.end_world_edit(data.bone, pass.lanes, world);
    }

    /// Moves the clocks on. `None` if the constraint is off in all of `lanes`.
    #[inline(always)]
    fn begin_physics<'a>(&mut self, springs: &'a Springs, lanes: LaneSet) -> Option<Pass<'a, L>> {
        let [inertia, strength, damping, mass, wind, gravity, mix] = self.settings();
        let lanes = (lanes & self.has_physics).with(mix.differs(0.0));
        if lanes.is_empty() {
            return None;
        }
        let (step, mut moving) = (springs.data.step, LaneSet::NONE);
        let lag_of =
            |body: &Body| if springs.is_smoothed { (1.0 - body.unspent / step).max(0.0) as f32 } else { 0.0 };
        let mut clocks = [Vec4::ZERO; MOST_LANES];
        for lane in lanes.iter() {
            let physics = &mut *self.members[lane].physics;
            let (body, simulates) = (&mut physics.bodies[springs.body], self.simulates.has(lane));
            if simulates && physics.resets {
                body.reset(physics.clock);
            }
            let earlier_lag = lag_of(body);
            let passed = if simulates { body.catch_up(physics.clock, step) } else { None };
            moving |= if passed.is_some() { LaneSet::only(lane) } else { LaneSet::NONE };
            let (elapsed, steps) = passed.unwrap_or_default();
            clocks[lane % MOST_LANES] = Vec4::new(elapsed, steps, earlier_lag, lag_of(body));
        }
        let [elapsed, steps, earlier_lag, lag] = L::unpack(L::gather(|lane| clocks[lane]));

        let ([setup_damping, setup_decay], frames) = (springs.setup_damping, (60.0 * step) as f32);
        let decay = match () {
            () if frames == 1.0 => damping,
            () if lanes.with(damping.differs(setup_damping)).is_empty() => setup_decay.into(),
            () => L::from_fn(|lane| damping.lane(lane).powf(frames)),
        };
        let [wind_direction, gravity_direction] = self.weather.axes();
        let force = wind_direction * wind + gravity_direction * gravity;
        Some(Pass {
            springs,
            lanes,
            inertia: L::select(moving.mask(), inertia, 0.0),
            steps,
            strength,
            step_per_mass: L::from(step as f32) / mass,
            decay,
            mix,
            // Gravity pulls along -y.
            force: Vector::new(force.x, -force.y),
            limit: self.scale.abs() * (elapsed * springs.data.limit),
            earlier_lag,
            lag,
        })
    }

    /// Moves the spring of one axis of the origin, and returns how far it shifts that. Adds its size to `size`.
    #[inline(always)]
    fn sway(&mut self, pass: &Pass<'_, L>, axis: usize, impulse: L, force: L, size: &mut L) -> L {
        let mut spring = self.spring(pass, axis, true);
        spring.displacement = spring.displacement + impulse;
        let (start, mut taken) = (spring.displacement, 0.0);
        while pass.lanes.with(pass.steps.above(taken)).any() {
            pass.step(&mut spring, start, force, taken);
            taken += 1.0;
        }
        *size = *size + spring.size();
        self.keep_spring(pass, axis, spring);
        spring.shown(pass.lag) * pass.mix
    }

    /// One that is not `on` is at rest.
    #[inline(always)]
    fn spring(&self, pass: &Pass<'_, L>, index: usize, on: bool) -> Spring<L> {
        let four = if on { self.gather_bodies(pass.springs, |body| body.springs[index]) } else { 0.0.into() };
        let [displacement, velocity, last_change, _] = L::unpack(four);
        Spring { displacement, velocity, last_change }
    }

    #[inline(always)]
    fn keep_spring(&mut self, pass: &Pass<'_, L>, index: usize, spring: Spring<L>) {
        let four = L::pack([spring.displacement, spring.velocity, spring.last_change, spring.last_change]);
        self.scatter_bodies(pass, four, |body| &mut body.springs[index]);
    }

    #[inline(always)]
    fn gather_bodies(&self, springs: &Springs, field: impl Fn(&Body) -> Vec4) -> L::Four {
        L::gather(|lane| field(&self.member(lane).physics.bodies[springs.body]))
    }

    #[inline(always)]
    fn scatter_bodies(&mut self, pass: &Pass<'_, L>, four: L::Four, field: impl Fn(&mut Body) -> &mut Vec4) {
        let (fours, lanes) = (L::scatter(four), pass.lanes & self.simulates);
        for (lane, member) in self.members.iter_mut().enumerate().take(L::WIDTH) {
            if lanes.has(lane) {
                *field(&mut member.physics.bodies[pass.springs.body]) = fours[lane];
            }
        }
    }
}

impl<L: Lanes> Spring<L> {
    #[inline(always)]
    fn shown(self, lag: L) -> L {
        self.displacement - self.last_change * lag
    }

    #[inline(always)]
    fn size(self) -> L {
        self.displacement.abs() + self.velocity.abs()
    }
}

impl<L: Lanes> Pass<'_, L> {
    #[inline(always)]
    fn turns(&self) -> bool {
        self.springs.data.rotate > 0.0 || self.springs.data.shear_x > 0.0
    }

    #[inline(always)]
    fn stretches(&self) -> bool {
        self.springs.data.scale_x > 0.0
    }

    #[inline(always)]
    fn capped(&self, motion: Vector<L>) -> Vector<L> {
        Vector::new(
            motion.x.min(self.limit.x).max(-self.limit.x),
            motion.y.min(self.limit.y).max(-self.limit.y),
        )
    }

    /// One more step after `taken` from the displacement `start`, for the characters that have one due.
    #[inline(always)]
    fn step(&self, spring: &mut Spring<L>, start: L, force: L, taken: f32) {
        let velocity = spring.velocity + (force - spring.displacement * self.strength) * self.step_per_mass;
        let displacement = spring.displacement + velocity * self.springs.data.step as f32;
        let is_due = self.steps.above(taken);
        spring.displacement = L::select(is_due, displacement, spring.displacement);
        spring.velocity = L::select(is_due, velocity * self.decay, spring.velocity);
        spring.last_change = L::select(is_due, displacement - start, spring.last_change);
    }

    /// Moves the angle and stretch springs. `drag` is from the origin to where it last was.
    #[inline(always)]
    fn swing(
        &self,
        [angle, stretch]: [&mut Spring<L>; 2],
        x_axis: Vector<L>,
        drag: Vector<L>,
        last_tip: Vector<L>,
    ) {
        let (Springs { data, length, reference_scale, .. }, zero) = (self.springs, L::from(0.0));
        let [own, trailing, ..] = angles([x_axis, drag + last_tip, x_axis, x_axis]);
        let degrees_per_radian = self.mix * ((data.rotate + data.shear_x) * DEGREES_PER_RADIAN);
        if self.turns() {
            let turn = wrap_high(trailing - (own + angle.shown(self.earlier_lag) * degrees_per_radian));
            angle.displacement = angle.displacement + self.inertia * turn * (1.0 / DEGREES_PER_RADIAN);
        }
        let mut heading = own + angle.shown(self.earlier_lag) * degrees_per_radian;
        if self.stretches() {
            let size = x_axis.length() * *length
                - if self.turns() { zero } else { stretch.last_change * self.earlier_lag };
            let pulled = stretch.displacement + self.inertia * drag.dot(direction(heading)) / size;
            stretch.displacement = L::select(size.above(0.0), pulled, stretch.displacement);
        }
        let (starts, is_forced, mut taken) =
            ([angle.displacement, stretch.displacement], self.force.is_not_zero(), 0.0);
        while self.lanes.with(self.steps.above(taken)).any() {
            let mut force = Vector::new(zero, zero);
            if self.lanes.with(is_forced).any() {
                force = Vector::select(is_forced, self.force.relative_to(direction(heading)), force);
            }
            if self.turns() {
                self.step(angle, starts[0], force.y * (length / reference_scale), taken);
                heading = own + angle.displacement * degrees_per_radian;
            }
            if self.stretches() {
                self.step(stretch, starts[1], force.x, taken);
            }
            taken += 1.0;
        }
    }

    /// A bone's matrix, turned and stretched by its springs.
    #[inline(always)]
    fn bend(&self, mut matrix: Matrix<L>, angle: Spring<L>, stretch: Spring<L>) -> Matrix<L> {
        let data = &self.springs.data;
        if self.turns() {
            let degrees = angle.shown(self.lag) * self.mix * DEGREES_PER_RADIAN;
            let y_degrees = degrees * data.rotate.max(0.0);
            let y_turn = direction(y_degrees);
            let x_turn =
                if data.shear_x > 0.0 { direction(y_degrees + degrees * data.shear_x) } else { y_turn };
            matrix = Matrix::from_axes(matrix.x_axis().turned(x_turn), matrix.y_axis().turned(y_turn));
        }
        if self.stretches() {
            let factor = stretch.shown(self.lag) * self.mix * data.scale_x + 1.0;
            let across = match data.scale_y {
                ScaleY::None => 1.0.into(),
                ScaleY::Uniform => factor,
                ScaleY::Volume => L::select(
                    factor.abs().at_least(0.7),
                    L::from(1.0) / factor.abs(),
                    L::from(4.0) - factor.abs() * 3.673_47,
                ),
            };
            matrix = matrix.stretched(Vector::new(factor, across));
        }
        matrix
    }
}
