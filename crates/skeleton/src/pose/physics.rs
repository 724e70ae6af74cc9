//! What physics constraints remember from frame to frame.
//!
//! Clocks have 64 bits and steps are counted by subtraction, because with frames as long as the
//! step, rounding alone decides whether a frame gets none, one or two.

use glam::{Vec2, Vec4, Vec4Swizzles};

use crate::math::{rotation, twice};
use crate::rig::{Constraint, ConstraintId, FromIndex, Plan, Rig};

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

/// The physics state of one character.
#[derive(Clone, Debug)]
pub(crate) struct Physics {
    pub(crate) mode: PhysicsMode,
    pub(crate) clock: f64,
    /// Whether each constraint is reset when it next runs.
    pub(crate) resets: bool,
    pub(crate) wind: Vec2,
    pub(crate) gravity: Vec2,
    pub(crate) bodies: Box<[Body]>,
}

/// One constraint's state, in the fours that are gathered into lanes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Body {
    /// For x, y, the angle in radians and the stretch: the displacement, the velocity, and how much the
    /// latest run of steps changed the displacement.
    pub(crate) springs: [Vec4; 4],
    /// The origin in the last pass, before and after the springs shifted it.
    pub(crate) origins: Vec4,
    /// x and y: from the origin to the tip, as last output.
    pub(crate) tip: Vec4,
    /// Seconds that no step has covered yet.
    pub(crate) unspent: f64,
    last_update: f64,
    is_primed: bool,
}

/// Springs have long come to rest after this many steps, so a longer pause is cut short.
const MOST_STEPS: f64 = 16_384.0;
/// No editor exports a faster simulation, so a file cannot ask for endless work.
const MOST_STEPS_PER_SECOND: f64 = 1000.0;

impl Physics {
    pub(crate) fn new(rig: &Rig) -> Self {
        let bodies = vec![Body::default(); rig.program().bodies].into();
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
            if let Constraint::Physics(springs) = &rig.program().constraints[index] {
                self.bodies[springs.body].reset(self.clock);
            }
        }
    }

    /// Makes the springs feel that the skeleton moved, at each point by `motion(point)`.
    pub(crate) fn shift(&mut self, motion: impl Fn(Vec2) -> Vec2) {
        self.bodies.iter_mut().for_each(|body| body.origins -= twice(motion(body.origins.zw())));
    }

    pub(crate) fn turn(&mut self, center: Vec2, degrees: f32) {
        let turn = rotation(degrees);
        self.shift(|point| turn * (point - center) - (point - center));
    }
}

impl Body {
    pub(crate) fn reset(&mut self, now: f64) {
        *self = Self { last_update: now, ..Self::default() };
    }

    /// Resets it as of its last update.
    pub(crate) fn start_again(&mut self) {
        self.reset(self.last_update);
    }

    /// Brings the clock up to `now`, and returns the seconds that have passed and the whole steps that are
    /// due. `None` the first time, when there is no earlier pose to lag behind.
    #[inline(always)]
    pub(crate) fn catch_up(&mut self, now: f64, step: f64) -> Option<(f32, f32)> {
        let elapsed = if now > self.last_update { now - self.last_update } else { 0.0 };
        self.unspent += elapsed;
        self.last_update = now;
        if !std::mem::replace(&mut self.is_primed, true) {
            return None;
        }
        let mut steps = 0.0;
        if self.unspent >= step {
            self.unspent -= step;
            steps = if self.unspent >= step { self.spend_more(step) } else { 1.0 };
        }
        Some((elapsed as f32, steps))
    }

    /// Takes further steps after a first, and returns how many there are in all.
    #[inline(never)]
    fn spend_more(&mut self, step: f64) -> f32 {
        let most = ((self.unspent + step) * MOST_STEPS_PER_SECOND + 2.0).min(MOST_STEPS) as u32;
        let mut steps = 1;
        while self.unspent >= step {
            if steps == most {
                self.unspent = 0.0;
                break;
            }
            self.unspent -= step;
            steps += 1;
        }
        steps as f32
    }
}
