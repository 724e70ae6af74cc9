//! Physics constraints: a bone lags behind its own motion, on up to four damped springs.

use glam::Vec4;

use super::Solver;
use crate::lanes::{Affine, LaneSet, Lanes, MOST_LANES, Matrix, Vector, angles, direction, wrap_high};
use crate::pose::{Body, Physics};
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

/// The state of one constraint in each lane.
struct Bodies<'a>([&'a mut Body; MOST_LANES]);

impl<L: Lanes> Solver<'_, '_, L> {
    /// `spares` stand in for the bodies that must not change: those of other lanes, and copies of frozen ones.
    #[inline(always)]
    pub(super) fn solve_physics(
        &mut self,
        springs: &Springs,
        lanes: LaneSet,
        spares: &mut [Body; MOST_LANES],
    ) {
        let [inertia, strength, damping, mass, wind, gravity, mix] = self.settings();
        let lanes = (lanes & self.has_physics).with(mix.differs(0.0));
        if lanes.is_empty() {
            return;
        }
        let world = self.begin_world_edit(springs.data.bone, lanes);
        let (mut bodies, mut moving) = (Bodies(spares.each_mut()), LaneSet::NONE);
        let mut clocks = [Vec4::ZERO; MOST_LANES];
        for (lane, member) in
            self.members.iter_mut().enumerate().take(L::WIDTH).filter(|(lane, _)| lanes.has(*lane))
        {
            let Physics { bodies: own, clock, resets, .. } = &mut *member.physics;
            let body = &mut own[springs.body];
            if !self.simulates.has(lane) {
                clocks[lane] = Vec4::new(0.0, 0.0, lag(springs, body), lag(springs, body));
                *bodies.0[lane] = *body;
                continue;
            }
            if *resets {
                body.reset(*clock);
            }
            let earlier_lag = lag(springs, body);
            let passed = body.catch_up(*clock, springs.data.step);
            moving |= if passed.is_some() { LaneSet::only(lane) } else { LaneSet::NONE };
            let (elapsed, steps) = passed.unwrap_or_default();
            clocks[lane] = Vec4::new(elapsed, steps, earlier_lag, lag(springs, body));
            bodies.0[lane] = body;
        }
        let [elapsed, steps, earlier_lag, lag] = L::unpack(L::gather(|lane| clocks[lane]));
        let [wind_direction, gravity_direction] = self.weather.axes();
        let force = wind_direction * wind + gravity_direction * gravity;
        let pass = Pass {
            springs,
            lanes,
            inertia: L::select(moving.mask(), inertia, 0.0),
            steps,
            strength,
            step_per_mass: L::from(springs.data.step as f32) / mass,
            decay: decay(springs, damping, lanes),
            mix,
            // Gravity pulls along -y.
            force: Vector::new(force.x, -force.y),
            limit: self.scale.abs() * (elapsed * springs.data.limit),
            earlier_lag,
            lag,
        };
        let world = pass.simulate(&mut bodies, world, self.scale);
        self.end_world_edit(springs.data.bone, lanes, world);
    }
}

/// See [`Pass::lag`].
#[inline(always)]
fn lag(springs: &Springs, body: &Body) -> f32 {
    if springs.is_smoothed { (1.0 - body.unspent / springs.data.step).max(0.0) as f32 } else { 0.0 }
}

/// Damping is given for a sixtieth of a second.
#[inline(always)]
fn decay<L: Lanes>(springs: &Springs, damping: L, lanes: LaneSet) -> L {
    let [setup_damping, setup_decay] = springs.setup_damping;
    if lanes.with(damping.differs(setup_damping)).is_empty() {
        return setup_decay.into();
    }
    L::from_fn(|lane| damping.lane(lane).powf((60.0 * springs.data.step) as f32))
}

impl Bodies<'_> {
    #[inline(always)]
    fn gather<L: Lanes>(&self, field: impl Fn(&Body) -> Vec4) -> L::Four {
        L::gather(|lane| field(self.0[lane]))
    }

    #[inline(always)]
    fn scatter<L: Lanes>(&mut self, four: L::Four, field: impl Fn(&mut Body) -> &mut Vec4) {
        for (body, four) in self.0.iter_mut().zip(L::scatter(four)).take(L::WIDTH) {
            *field(body) = four;
        }
    }

    /// One that is not `on` is at rest.
    #[inline(always)]
    fn spring<L: Lanes>(&self, index: usize, on: bool) -> Spring<L> {
        let four = if on { self.gather::<L>(|body| body.springs[index]) } else { 0.0.into() };
        let [displacement, velocity, last_change, _] = L::unpack(four);
        Spring { displacement, velocity, last_change }
    }

    #[inline(always)]
    fn keep_spring<L: Lanes>(&mut self, index: usize, spring: Spring<L>) {
        let four = L::pack([spring.displacement, spring.velocity, spring.last_change, spring.last_change]);
        self.scatter::<L>(four, |body| &mut body.springs[index]);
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
    /// Moves all springs on, and returns the bone as they displace it. `scale` is the skeleton's.
    #[inline(always)]
    fn simulate(&self, bodies: &mut Bodies<'_>, undisturbed: Affine<L>, scale: Vector<L>) -> Affine<L> {
        let (springs, data) = (self.springs, &self.springs.data);
        let [last_undisturbed, last_origin] = Matrix(bodies.gather::<L>(|body| body.origins)).axes();
        let (mut world, mut size) = (undisturbed, L::from(0.0));
        if data.translate.max_element() > 0.0 {
            let impulse = self.capped((last_undisturbed - world.origin) * self.inertia);
            let force = self.force.scaled(scale) * springs.reference_scale.into();
            if data.translate.x > 0.0 {
                let spring = self.sway(bodies, 0, impulse.x, force.x);
                (world.origin.x, size) = (
                    world.origin.x + spring.shown(self.lag) * self.mix * data.translate.x,
                    size + spring.size(),
                );
            }
            if data.translate.y > 0.0 {
                let spring = self.sway(bodies, 1, impulse.y, force.y);
                (world.origin.y, size) = (
                    world.origin.y + spring.shown(self.lag) * self.mix * data.translate.y,
                    size + spring.size(),
                );
            }
        }
        if self.turns() || self.stretches() {
            let (mut angle, mut stretch) =
                (bodies.spring(2, self.turns()), bodies.spring(3, self.stretches()));
            let last_tip = Matrix(bodies.gather::<L>(|body| body.tip)).x_axis();
            self.swing(
                [&mut angle, &mut stretch],
                world.matrix.x_axis(),
                self.capped(last_origin - world.origin),
                last_tip,
            );
            (world.matrix, size) =
                (self.bend(world.matrix, angle, stretch), size + angle.size() + stretch.size());
            if self.turns() {
                bodies.keep_spring(2, angle);
            }
            if self.stretches() {
                bodies.keep_spring(3, stretch);
            }
            bodies
                .scatter::<L>((world.matrix.x_axis() * springs.length.into()).twice(), |body| &mut body.tip);
        }
        bodies.scatter::<L>(Matrix::from_axes(undisturbed.origin, world.origin).0, |body| &mut body.origins);

        let unstable = self.lanes.with(!size.below(WILDEST));
        if unstable.is_empty() {
            return world;
        }
        (0..L::WIDTH).filter(|&lane| unstable.has(lane)).for_each(|lane| bodies.0[lane].start_again());
        Affine::select(unstable.mask(), undisturbed, world)
    }

    /// Moves the spring of one axis of the origin.
    #[inline(always)]
    fn sway(&self, bodies: &mut Bodies<'_>, axis: usize, impulse: L, force: L) -> Spring<L> {
        let mut spring: Spring<L> = bodies.spring(axis, true);
        spring.displacement = spring.displacement + impulse;
        let (start, mut taken) = (spring.displacement, 0.0);
        while self.lanes.with(self.steps.above(taken)).any() {
            self.step(&mut spring, start, force, taken);
            taken += 1.0;
        }
        bodies.keep_spring(axis, spring);
        spring
    }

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
