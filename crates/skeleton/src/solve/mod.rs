//! From local values to world transforms, through the constraints.
//!
//! Versions differ most in how local values and world transforms are kept in step. So each
//! constraint announces its reads and edits, the propagation lives in those few hooks, and the solvers
//! are shared by all versions.

mod bezier;
mod ik;
mod inherit;
mod mapped;
mod path;
mod physics;
mod recover;
mod slider;
mod transform;

use glam::{Affine2, Mat2, Vec2, Vec4};

pub(crate) use physics::Physics;
pub use physics::PhysicsMode;

use crate::dispatch::vectorized;
use crate::math::{invert, lanes, ratio, twice};
use crate::pose::{Link, Plan, Pose, SlotPose, Step};
use crate::rig::{BoneId, ConstraintId, ConstraintKind, Local, Propagation, Rig, Switches};

/// The skeleton's own place, and the bones that the game holds in theirs.
#[derive(Clone, Debug)]
pub(crate) struct Root {
    pub(crate) position: Vec2,
    pub(crate) scale: Vec2,
    pub(crate) pins: Vec<(BoneId, Vec2)>,
}

/// The outcome of a posing pass, and the memory that it works in.
#[derive(Clone, Debug)]
pub(crate) struct Solution {
    /// In skeleton space. An inactive bone keeps its last one.
    pub(crate) worlds: Vec<Affine2>,
    /// The animated pose as constraints left it. It has slots only if there are sliders to edit them.
    pub(crate) working: Pose,
    freshness: Vec<Freshness>,
    path_points: Vec<Vec2>,
    path_lengths: Vec<f32>,
}

/// Which of a bone's two descriptions can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Freshness {
    Local,
    Both,
    World,
}

struct Solver<'a> {
    rig: &'a Rig,
    switches: &'a Switches,
    plan: &'a Plan,
    root: &'a Root,
    /// One over the skeleton's scale, or 0.
    unscale: Vec2,
    animated: &'a Pose,
    working: &'a mut Pose,
    worlds: &'a mut [Affine2],
    freshness: &'a mut [Freshness],
    /// The index of the step that is running.
    step: u32,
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
        Self {
            worlds: vec![Affine2::ZERO; rig.bones.len()],
            working: Pose::default(),
            freshness: vec![Freshness::Local; rig.bones.len()],
            path_points: Vec::new(),
            path_lengths: Vec::new(),
        }
    }

    /// Runs one posing pass.
    pub(crate) fn solve(
        &mut self,
        rig: &Rig,
        plan: &Plan,
        animated: &Pose,
        root: &Root,
        physics: &mut Physics,
    ) {
        self.working.copy_bones(animated);
        if plan.has_sliders {
            self.working.copy_slots(animated);
        }
        self.freshness.fill(Freshness::Local);
        let mut solver = Solver {
            rig,
            switches: &rig.switches,
            plan,
            root,
            unscale: root.scale.map(|scale| ratio(1.0, scale)),
            animated,
            working: &mut self.working,
            worlds: &mut self.worlds,
            freshness: &mut self.freshness,
            step: 0,
        };
        vectorized(
            #[inline(always)]
            || {
                for Step { links, constraint } in &plan.schedule.steps {
                    solver.compute_all(&plan.schedule.links[links.clone()]);
                    if let Some(id) = *constraint {
                        solver.run(id, physics, (&mut self.path_points, &mut self.path_lengths));
                    }
                    solver.step += 1;
                }
                collapse_runaways(solver.worlds);
            },
        );
    }
}

/// Readies a bone for a scheduled computation, and says whether that is needed.
#[inline(always)]
fn prepare_bone(
    propagation: Propagation,
    freshness: &mut Freshness,
    local: &mut Local,
    animated: &Local,
) -> bool {
    match propagation {
        Propagation::Eager => return true,
        Propagation::Lazy if *freshness != Freshness::Local => return false,
        Propagation::Lazy => {}
        Propagation::Forgetful => *local = *animated,
    }
    *freshness = Freshness::Both;
    true
}

/// Zeroes any bone that has blown up, so that all that is worked out from it is finite.
#[inline(always)]
fn collapse_runaways(worlds: &mut [Affine2]) {
    let size = |world: &Affine2| lanes(world.matrix2).abs() + twice(world.translation).abs();
    let is_sane = |size: Vec4| size.cmplt(Vec4::splat(1e18)).all();
    if !is_sane(worlds.iter().map(size).sum()) {
        worlds.iter_mut().filter(|world| !is_sane(size(world))).for_each(|world| *world = Affine2::ZERO);
    }
}

impl Solver<'_> {
    fn run(&mut self, id: ConstraintId, physics: &mut Physics, scratch: (&mut Vec<Vec2>, &mut Vec<f32>)) {
        let settings = self.working.settings[id.index()];
        match &self.rig.constraints[id.index()].kind {
            ConstraintKind::Ik(ik) => self.solve_ik(ik, &settings),
            ConstraintKind::Transform(transform) => self.solve_transform(transform, &settings),
            ConstraintKind::Mapped(mapped) => self.solve_mapped(mapped, &settings),
            ConstraintKind::Path(path) => self.solve_path(path, &settings, scratch),
            ConstraintKind::Physics(data) => self.solve_physics(id, data, &settings, physics),
            ConstraintKind::Slider(slider) => self.solve_slider(slider, &settings),
        }
    }

    #[inline(always)]
    fn compute_all(&mut self, links: &[Link]) {
        match self.switches.propagation {
            _ if !self.root.pins.is_empty() => links.iter().for_each(|&link| self.compute_pinned(link)),
            Propagation::Eager => self.compute_each(links, Propagation::Eager),
            Propagation::Forgetful => self.compute_each(links, Propagation::Forgetful),
            Propagation::Lazy => self.compute_each(links, Propagation::Lazy),
        }
    }

    #[inline(always)]
    fn compute_each(&mut self, links: &[Link], propagation: Propagation) {
        let mut links = links.iter().copied();
        loop {
            // The inner loop calls nothing, so that its slices stay in registers.
            let count = self.worlds.len();
            let (worlds, locals) = (&mut *self.worlds, &mut self.working.locals[..count]);
            let (freshness, animated) = (&mut self.freshness[..count], &self.animated.locals[..count]);
            let rests = &self.rig.derived.rests[..count];
            let mut is_done = |link: Link| {
                let at = link.bone.index();
                !prepare_bone(propagation, &mut freshness[at], &mut locals[at], &animated[at])
                    || inherit::compute_usual(link, &locals[at], &rests[at], worlds)
            };
            let Some(unusual) = links.find(|&link| !is_done(link)) else { return };
            self.compute_unusual(unusual);
        }
    }

    fn prepare(&mut self, bone: BoneId, propagation: Propagation) -> bool {
        let at = bone.index();
        prepare_bone(
            propagation,
            &mut self.freshness[at],
            &mut self.working.locals[at],
            &self.animated.locals[at],
        )
    }

    #[inline(never)]
    fn compute_pinned(&mut self, link: Link) {
        if !self.prepare(link.bone, self.switches.propagation) {
            return;
        }
        if let Some(&(_, point)) = self.root.pins.iter().find(|pin| pin.0 == link.bone) {
            let parent = self.parent_world(link.bone);
            self.working.locals[link.bone.index()].position =
                invert(parent.matrix2) * (point - parent.translation);
        }
        self.compute(link);
    }

    /// The world transform of a bone's parent, or for a root the skeleton's.
    #[inline]
    fn parent_world(&self, bone: BoneId) -> Affine2 {
        let parent = self.rig.derived.tree.parent(bone);
        self.worlds.get(parent as usize).copied().unwrap_or_else(|| self.root.transform())
    }

    fn slots(&self) -> &[SlotPose] {
        if self.plan.has_sliders { &self.working.slots } else { &self.animated.slots }
    }

    #[inline]
    fn before_local_read(&mut self, bone: BoneId) {
        if self.freshness[bone.index()] == Freshness::World {
            self.freshness[bone.index()] = Freshness::Both;
            self.recover(bone);
        }
    }

    #[inline]
    fn before_local_edit(&mut self, bone: BoneId) {
        self.before_local_read(bone);
        if self.switches.propagation == Propagation::Lazy {
            self.detach_children(bone);
            self.freshness[bone.index()] = Freshness::Local;
        }
    }

    fn after_local_edit(&mut self, bone: BoneId) {
        if self.switches.propagation != Propagation::Lazy {
            self.compute(Link::new(self.rig, bone));
        }
    }

    #[inline]
    fn before_world_edit(&mut self, bone: BoneId) {
        if self.switches.propagation == Propagation::Lazy {
            self.detach_children(bone);
        }
    }

    #[inline]
    fn after_world_edit(&mut self, bone: BoneId) {
        if self.switches.propagation != Propagation::Eager {
            self.freshness[bone.index()] = Freshness::World;
        } else if self.plan.schedule.last_local_use[bone.index()] > self.step {
            self.recover(bone);
        }
    }

    /// Leaves the descendants of a bone that is about to move described by their local values.
    fn detach_children(&mut self, bone: BoneId) {
        let rig = self.rig;
        rig.derived.tree.walk_below(bone, |child| {
            let was_current = self.freshness[child.index()] != Freshness::Local;
            if was_current {
                self.before_local_read(child);
                self.freshness[child.index()] = Freshness::Local;
            }
            was_current
        });
    }
}

/// 1 for a matrix that keeps the sense of turning, else -1.
#[inline]
fn handedness(matrix: Mat2) -> f32 {
    if matrix.determinant() > 0.0 { 1.0 } else { -1.0 }
}
