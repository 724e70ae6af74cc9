//! The order in which bones are computed and constraints run.
//!
//! A bone can be computed more than once, and since local values recovered from a world transform
//! are not exact, the repeats show. So the list follows the official one step for step.

use std::ops::Range;

use super::Link;
use super::plan::Active;
use crate::rig::{AttachmentId, BoneId, ConstraintKind, FromIndex, Layout, Propagation, Rig, SlotId};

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
        for (data, &is_active) in rig.constraints.iter().zip(&active.constraints) {
            if is_active {
                builder.add(&data.kind);
            }
            builder.end_step(is_active);
        }
        (0..count).for_each(|index| builder.require(BoneId::new(index)));
        builder.end_step(false);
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
