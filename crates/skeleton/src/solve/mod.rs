//! From local values to world transforms, through the constraints.
//!
//! Characters of one rig are solved together, one in each lane. They run the same code, and where they differ
//! (an idle constraint, another skin, another inherit mode) a step names the lanes that it applies to, and
//! the others keep what they had. A branch may skip work that none of its lanes needs, but never picks
//! a formula for them all: a character's result must not depend on its neighbours.

mod batch;
mod bezier;
mod bones;
mod early;
mod edits;
mod ik;
mod inherit;
mod limb;
mod mapped;
mod path;
mod physics;
mod recover;
mod slider;
mod transform;

use arrayvec::ArrayVec;
use glam::{Affine2, Mat2, Vec2};

pub(crate) use batch::{Member, solve_all, solve_one};

use crate::lanes::{Affine, LaneSet, Lanes, MOST_LANES, Matrix, Vector};
use crate::pose::{Body, PhysicsMode, Pose};
use crate::rig::{Aim, BoneId, Chain, Changes, Constraint, Cursors, Program, Rig, Row, Schedule, Switches};
use bezier::PathScratch;
use bones::Bones;

/// The skeleton's own place, and the bones that the game holds in theirs.
#[derive(Clone, Debug)]
pub(crate) struct Root {
    pub(crate) position: Vec2,
    pub(crate) scale: Vec2,
    pub(crate) pins: Vec<(BoneId, Vec2)>,
}

/// The outcome of a posing pass.
#[derive(Clone, Debug)]
pub(crate) struct Solution {
    /// In skeleton space. An inactive bone keeps its last one.
    pub(crate) worlds: Vec<Affine2>,
    /// The animated pose as sliders left it. Empty if there are none.
    pub(crate) working: Pose,
}

/// The memory that a pass works in. Each thread keeps one for each width.
struct Scratch<L: Lanes> {
    bones: bones::Storage<L>,
    /// The bones that any character computes in the present step, if their schedules differ.
    due: Vec<(BoneId, LaneSet)>,
    constraints: ConstraintScratch<L>,
    stances: Vec<early::Stance<L>>,
}

struct ConstraintScratch<L> {
    path: PathScratch<L>,
    stops: Vec<path::Stop<L>>,
    slider_cursors: Cursors,
    spare_bodies: [Body; MOST_LANES],
}

/// One pass over one batch.
struct Solver<'a, 'm, L: Lanes> {
    program: &'m Program,
    switches: &'m Switches,
    members: &'a mut [Member<'m>],
    /// The lanes that have a member. The others repeat the first, and are not kept.
    all: LaneSet,
    schedules: &'a [(&'m Schedule, LaneSet)],
    /// The index of the constraint that is running.
    step: usize,
    bones: Bones<'a, L>,
    /// The skeleton's own transform.
    root: Affine<L>,
    scale: Vector<L>,
    /// One over the scale, or 0.
    unscale: Vector<L>,
    /// The directions of wind and gravity.
    weather: Matrix<L>,
    /// The lanes whose physics is not off, and those of them in which it moves.
    has_physics: LaneSet,
    simulates: LaneSet,
}

impl Default for Root {
    fn default() -> Self {
        Self { position: Vec2::ZERO, scale: Vec2::ONE, pins: Vec::new() }
    }
}

impl Root {
    pub(crate) fn transform(&self) -> Affine2 {
        Affine2::from_mat2_translation(Mat2::from_diagonal(self.scale), self.position)
    }
}

impl Solution {
    pub(crate) fn new(rig: &Rig) -> Self {
        Self { worlds: vec![Affine2::ZERO; rig.bones.len()], working: Pose::default() }
    }
}

impl<L: Lanes> Default for Scratch<L> {
    fn default() -> Self {
        let (bones, due, path, stops, slider_cursors, spare_bodies, stances) = Default::default();
        Self {
            bones,
            due,
            stances,
            constraints: ConstraintScratch { path, stops, slider_cursors, spare_bodies },
        }
    }
}

/// Runs one posing pass for at least one and at most `L::WIDTH` characters of one rig.
#[inline(always)]
fn solve<L: Lanes>(members: &mut [Member<'_>], scratch: &mut Scratch<L>) {
    let (rig, all) = (members[0].rig, LaneSet::first(members.len().min(L::WIDTH)));
    let (mut schedules, mut unsorted) = (ArrayVec::<_, MOST_LANES>::new(), all);
    while let Some(group) =
        unsorted.take_group(|lane| &*members[lane].plan.schedule, |a, b| std::ptr::eq(*a, *b))
    {
        schedules.push(group);
    }
    let member = |lane: usize| members.get(lane).unwrap_or(&members[0]);
    let placements = L::gather(|lane| (member(lane).root.position, member(lane).root.scale).into());
    let weather = Matrix(L::gather(|lane| (member(lane).physics.wind, member(lane).physics.gravity).into()));
    let [origin, scale] = Matrix::<L>(placements).axes();
    let mut solver = Solver {
        program: rig.program(),
        switches: &rig.switches,
        all,
        schedules: &schedules,
        step: 0,
        bones: scratch.bones.load(members, all),
        root: Affine { matrix: Matrix::diagonal(scale), origin },
        scale,
        unscale: Vector::new(L::from(1.0).ratio(scale.x), L::from(1.0).ratio(scale.y)),
        weather,
        has_physics: all.filter(|lane| members[lane].physics.mode != PhysicsMode::Off),
        simulates: all.filter(|lane| members[lane].physics.mode == PhysicsMode::Simulate),
        members,
    };
    if rig.switches.bones_never_skew {
        apart!(solver.solve_skewless(&mut scratch.stances));
    } else {
        for step in 0..=rig.constraints.len() {
            solver.step = step;
            let lanes = solver.compute_step(&mut scratch.due);
            if lanes.any() && !solver.is_idle() {
                solver.run_constraint(lanes, &mut scratch.constraints);
            }
        }
    }
    solver.bones.store();
}

impl<'m, L: Lanes> Solver<'_, 'm, L> {
    /// Computes the bones that are due before the present constraint, and returns the lanes that run it.
    #[inline(always)]
    fn compute_step(&mut self, due: &mut Vec<(BoneId, LaneSet)>) -> LaneSet {
        if let [(schedule, lanes)] = *self.schedules {
            let (links, runs) = schedule.step(self.step);
            self.compute_all(links);
            return if runs { lanes } else { LaneSet::NONE };
        }
        let running = merge_steps(self.schedules, self.step, due);
        for &(bone, lanes) in &*due {
            self.compute_scheduled(bone, lanes);
        }
        running
    }

    /// Whether the present constraint is off as set up, and nobody has turned it on.
    #[inline(always)]
    fn is_idle(&self) -> bool {
        self.program.idle_at_setup[self.step]
            && !self.bones.constraint_changes(self.step).has_any(Changes::MOVED)
    }

    #[inline(always)]
    fn run_constraint(&mut self, lanes: LaneSet, scratch: &mut ConstraintScratch<L>) {
        match &self.program.constraints[self.step] {
            Constraint::Aim(aim) => self.run_aim(aim, lanes),
            Constraint::Chain(chain) => self.run_chain(chain, lanes),
            Constraint::EarlyAim(aim) => apart!(self.solve_early_aim(aim, lanes)),
            Constraint::EarlyChain(chain) => apart!(self.solve_early_chain(chain, lanes)),
            Constraint::CopyWorld(copying) => apart!(self.copy_world(copying, lanes)),
            Constraint::CopyLocal(copying) => apart!(self.copy_local(copying, lanes)),
            Constraint::Mapped(mapped) => apart!(self.solve_mapped(mapped, lanes)),
            Constraint::Path(course) => {
                apart!(self.solve_path(course, lanes, &mut scratch.path, &mut scratch.stops))
            }
            Constraint::Physics(springs) => {
                apart!(self.solve_physics(springs, lanes, &mut scratch.spare_bodies))
            }
            Constraint::Slider(slider) => {
                apart!(self.solve_slider(slider, lanes, &mut scratch.slider_cursors))
            }
        }
    }

    /// Early IK calls this and the next too, and so shares their machine code.
    #[inline(always)]
    fn run_aim(&mut self, aim: &Aim, lanes: LaneSet) {
        apart!(self.solve_aim(aim, lanes));
    }

    #[inline(always)]
    fn run_chain(&mut self, chain: &Chain, lanes: LaneSet) {
        apart!(self.solve_chain(chain, lanes));
    }

    /// The member in a lane, or the one that an empty lane repeats.
    #[inline(always)]
    fn member(&self, lane: usize) -> &Member<'m> {
        self.members.get(lane).unwrap_or(&self.members[0])
    }

    /// The present constraint's settings, in the order of its [`Row`].
    #[inline(always)]
    fn settings(&self) -> [L; 7] {
        let (front, back) = if self.bones.constraint_changes(self.step).has_any(Changes::MOVED) {
            let row = |lane: usize| -> &Row { &self.member(lane).shown().numbers.constraints[self.step] };
            (L::gather(|lane| row(lane).four(0)), L::gather(|lane| row(lane).four(4)))
        } else {
            let row = &self.program.setup.constraints[self.step];
            (L::spread(row.four(0)), L::spread(row.four(4)))
        };
        let ([a, b, c, d], [e, f, g, _]) = (L::unpack(front), L::unpack(back));
        [a, b, c, d, e, f, g]
    }
}

/// Lists the bones that any of some schedules computes in one step, parents first, each with its lanes.
/// Returns the lanes whose constraint then runs.
fn merge_steps(schedules: &[(&Schedule, LaneSet)], step: usize, due: &mut Vec<(BoneId, LaneSet)>) -> LaneSet {
    let mut running = LaneSet::NONE;
    due.clear();
    for &(schedule, lanes) in schedules {
        let (links, runs) = schedule.step(step);
        due.extend(links.iter().map(|link| (link.bone, lanes)));
        running |= if runs { lanes } else { LaneSet::NONE };
    }
    due.sort_unstable_by_key(|&(bone, _)| bone);
    due.dedup_by(|later, earlier| {
        let is_repeat = later.0 == earlier.0;
        earlier.1 |= if is_repeat { later.1 } else { LaneSet::NONE };
        is_repeat
    });
    running
}

/// Runs some work of the solver as a function of its own: see [`Lanes::apart`].
macro_rules! apart {
    ($work:expr) => {
        L::apart(
            #[inline(always)]
            || $work,
        )
    };
}

use apart;
