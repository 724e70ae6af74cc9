//! The order in which bones are computed and constraints run.
//!
//! A bone can be computed more than once, and since local values recovered from a world transform
//! are not exact, the repeats show. So the list follows the official one step for step.

use std::ops::Range;

use super::Link;
use super::plan::Active;
use crate::rig::{
    AttachmentId, BoneId, ConstraintKind, FromIndex, Layout, Propagation, Rig, Scheduling, SlotId,
};

/// Computes some bones, then runs a constraint.
#[derive(Debug, PartialEq)]
struct Step {
    links: Range<usize>,
    runs: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Schedule {
    links: Vec<Link>,
    /// One for each constraint, active or not, so that schedules can be run side by side. One more
    /// computes the remaining bones.
    steps: Vec<Step>,
    /// For each bone, the last step that looks at its local values. Recovering them from the world
    /// transform is costly, and after that step it is pointless.
    last_local_use: Vec<u32>,
}

struct Builder<'a> {
    rig: &'a Rig,
    active: &'a Active,
    paths: &'a [(SlotId, AttachmentId)],
    /// Whether the list so far leaves a bone up to date.
    settled: Vec<bool>,
    schedule: Schedule,
}

impl Schedule {
    /// `paths` holds the path attachments that each slot might show, sorted by slot.
    pub(super) fn new(rig: &Rig, active: &Active, paths: &[(SlotId, AttachmentId)]) -> Self {
        let count = rig.bones.len();
        let schedule =
            Self { links: Vec::with_capacity(count), steps: Vec::new(), last_local_use: vec![0; count] };
        let mut builder = Builder { rig, active, paths, settled: vec![false; count], schedule };
        match rig.switches.scheduling {
            Scheduling::AroundChains => builder.add_around_chains(),
            Scheduling::InFileOrder => builder.add_each(Builder::require_leading_bones),
            Scheduling::OnDemand => builder.add_each(Builder::add),
        }
        builder.schedule
    }

    /// The bones that a step computes, parents first, and whether its constraint then runs.
    #[inline(always)]
    pub(crate) fn step(&self, step: usize) -> (&[Link], bool) {
        let Step { links, runs } = &self.steps[step];
        (&self.links[links.clone()], *runs)
    }

    #[inline(always)]
    pub(crate) fn uses_local_after(&self, bone: BoneId, step: usize) -> bool {
        self.last_local_use[bone.index()] as usize > step
    }
}

impl Builder<'_> {
    /// Makes a step of each constraint, which `prepare` computes bones for, and one of the bones that are left.
    fn add_each(&mut self, prepare: fn(&mut Self, &ConstraintKind)) {
        for (data, &is_active) in self.rig.constraints.iter().zip(&self.active.constraints) {
            if is_active {
                prepare(self, &data.kind);
            }
            self.end_step(is_active);
        }
        (0..self.rig.bones.len()).for_each(|index| self.require(BoneId::new(index)));
        self.end_step(false);
    }

    /// Computes the next bones of the file, as far as the one that a constraint follows.
    fn require_leading_bones(&mut self, kind: &ConstraintKind) {
        let end = kind.leading_bone(&self.rig.switches).map_or(0, |bone| bone.index() + 1);
        (self.schedule.links.len()..end).for_each(|index| self.require(BoneId::new(index)));
    }

    /// A bone belongs to the first IK constraint whose chain holds it, or else to its parent's. It is computed
    /// before that constraint and after it, and a bone that belongs to none at the start.
    fn add_around_chains(&mut self) {
        let (rig, tree) = (self.rig, &self.rig.program().tree);
        let mut owners = vec![None; rig.bones.len()];
        for (step, data) in rig.constraints.iter().enumerate() {
            let ConstraintKind::Ik(ik) = &data.kind else { continue };
            let upwards = std::iter::successors(ik.child, |&bone| tree.parent(bone));
            for bone in upwards.take_while(|&bone| bone > ik.bone).chain([ik.bone]) {
                owners[bone.index()].get_or_insert(step);
            }
        }
        let mut steps = vec![Vec::new(); rig.constraints.len() + 1];
        for (index, data) in rig.bones.iter().enumerate() {
            owners[index] = owners[index].or_else(|| owners[data.parent?.index()]);
            let due = owners[index].map_or(0..=0, |owner| owner..=owner + 1);
            steps[due].iter_mut().for_each(|links| links.push(tree.link(BoneId::new(index))));
        }
        for (step, links) in steps.into_iter().enumerate() {
            self.schedule.links.extend(links);
            self.end_step(self.active.constraints.get(step) == Some(&true));
        }
    }

    fn add(&mut self, kind: &ConstraintKind) {
        let propagation = self.rig.switches.propagation;
        match kind {
            ConstraintKind::Ik(ik) => {
                self.require_all(&[ik.target, ik.bone]);
                if propagation == Propagation::Eager {
                    self.require_all(ik.child.as_slice());
                }
                self.use_locals(&[ik.bone]);
                self.use_locals(ik.child.as_slice());
                self.edit(&[ik.bone], propagation != Propagation::Lazy);
                if let Some(child) = ik.child.filter(|_| propagation != Propagation::Lazy) {
                    self.settled[child.index()] = true;
                }
            }
            ConstraintKind::Transform(transform) => {
                self.require(transform.target);
                for &bone in &transform.bones {
                    if transform.local {
                        self.require_all(self.rig.bones[bone.index()].parent.as_slice());
                        self.use_locals(&[bone, transform.target]);
                    }
                    if !transform.local || propagation != Propagation::Forgetful {
                        self.require(bone);
                    }
                }
                self.edit(&transform.bones, true);
            }
            ConstraintKind::Mapped(mapped) => {
                if !mapped.local_source {
                    self.require(mapped.source);
                }
                if !mapped.local_target {
                    self.require_all(&mapped.bones);
                }
                self.edit(&mapped.bones, !mapped.local_target);
            }
            ConstraintKind::Path(path) => {
                self.require_paths(path.slot);
                self.require_all(&path.bones);
                self.edit(&path.bones, true);
            }
            ConstraintKind::Physics(physics) => {
                self.require(physics.bone);
                self.edit(&[physics.bone], true);
            }
            ConstraintKind::Slider(slider) => {
                if let Some(driver) = slider.driver.filter(|driver| !driver.local) {
                    self.require(driver.bone);
                }
                for bone in self.rig.animations[slider.animation.index()].keyed_bones() {
                    self.edit(&[bone], false);
                }
            }
        }
    }

    fn end_step(&mut self, runs: bool) {
        let Schedule { links, steps, .. } = &mut self.schedule;
        let start = steps.last().map_or(0, |step| step.links.end);
        steps.push(Step { links: start..links.len(), runs });
    }

    /// Brings a bone up to date, after its ancestors.
    fn require(&mut self, bone: BoneId) {
        let first = self.schedule.links.len();
        let mut next = Some(bone);
        while let Some(bone) =
            next.filter(|bone| self.active.bones[bone.index()] && !self.settled[bone.index()])
        {
            next = self.rig.bones[bone.index()].parent;
            self.settled[bone.index()] = true;
            self.use_locals(&[bone]);
            self.schedule.links.push(self.rig.program().tree.link(bone));
        }
        self.schedule.links[first..].reverse();
    }

    fn require_all(&mut self, bones: &[BoneId]) {
        bones.iter().for_each(|&bone| self.require(bone));
    }

    fn require_paths(&mut self, slot: SlotId) {
        let (rig, paths) = (self.rig, self.paths);
        let first = paths.partition_point(|path| path.0 < slot);
        for (_, id) in paths[first..].iter().take_while(|path| path.0 == slot) {
            let Some(vertices) = rig.attachments[id.index()].vertices() else { continue };
            match vertices.layout() {
                Layout::Rigid(_) => self.require(rig.slots[slot.index()].bone),
                Layout::Weighted { .. } => vertices.bones().for_each(|bone| self.require(bone)),
            }
        }
    }

    fn use_locals(&mut self, bones: &[BoneId]) {
        let step = self.schedule.steps.len() as u32;
        bones.iter().for_each(|bone| self.schedule.last_local_use[bone.index()] = step);
    }

    /// Notes that a constraint moves `bones`, and whether it leaves them up to date itself.
    fn edit(&mut self, bones: &[BoneId], settles: bool) {
        for &bone in bones {
            self.rig.program().tree.walk_below(bone, |child| {
                self.active.bones[child.index()] && std::mem::take(&mut self.settled[child.index()])
            });
        }
        bones.iter().for_each(|bone| self.settled[bone.index()] = settles);
    }
}
