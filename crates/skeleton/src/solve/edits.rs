//! Keeping local values and world transforms in step, which is where versions differ most.
//!
//! Each constraint reads and edits bones through the few calls here, so all versions share the solvers.

use super::bones::{HAS_WORLD, Local, PINNED};
use super::{Solver, apart};
use crate::lanes::{Affine, LaneSet, Lanes, Vector};
use crate::rig::{BoneId, Changes, Link, Propagation};

impl<L: Lanes> Solver<'_, '_, L> {
    /// The scheduled computation of some bones, in all lanes.
    #[inline(always)]
    pub(super) fn compute_all(&mut self, mut links: &[Link]) {
        // Only an eager version computes a bone again just as it did the first time.
        let unusual =
            if self.switches.propagation == Propagation::Eager { Changes::default() } else { HAS_WORLD };
        while !links.is_empty() {
            let done = self.bones.compute_plain(links, unusual);
            let [next, rest @ ..] = &links[done..] else { return };
            self.compute_scheduled(next.bone, self.all);
            links = rest;
        }
    }

    #[inline(always)]
    pub(super) fn compute_scheduled(&mut self, bone: BoneId, mut lanes: LaneSet) {
        match self.switches.propagation {
            Propagation::Eager => {}
            Propagation::Forgetful if !self.bones.has(bone, HAS_WORLD) => {}
            Propagation::Forgetful => apart!(self.bones.forget_local(bone, lanes)),
            Propagation::Lazy => lanes -= self.bones.freshness[bone.index()].world_is_current,
        }
        if lanes.is_empty() {
            return;
        }
        let freshness = &mut self.bones.freshness[bone.index()];
        freshness.world_is_current |= lanes;
        freshness.local_is_outdated -= lanes;
        if self.bones.has(bone, PINNED) {
            apart!(self.move_to_pin(bone, lanes));
        }
        self.compute(bone, lanes);
    }

    #[inline(always)]
    pub(super) fn move_to_pin(&mut self, bone: BoneId, lanes: LaneSet) {
        let pin = |lane: usize| self.member(lane).root.pins.iter().find(|pin| pin.0 == bone).map(|pin| pin.1);
        let pinned = lanes.filter(|lane| pin(lane).is_some());
        let point = Vector::new(
            L::from_fn(|lane| pin(lane).unwrap_or_default().x),
            L::from_fn(|lane| pin(lane).unwrap_or_default().y),
        );
        if pinned.any() {
            let parent = self.parent_world(bone);
            let position = parent.matrix.inverse() * (point - parent.origin);
            self.bones.put_local(bone, pinned, Local { position, ..self.bones.local(bone) });
        }
    }

    /// The world transform of a bone's parent, or for a root the skeleton's.
    #[inline(always)]
    pub(super) fn parent_world(&mut self, bone: BoneId) -> Affine<L> {
        match self.program.tree.parent(bone) {
            Some(parent) => self.bones.world(parent),
            None => self.root,
        }
    }

    /// Brings a bone's local values up to date, to be read.
    #[inline(always)]
    pub(super) fn refresh_local(&mut self, bone: BoneId, lanes: LaneSet) {
        let outdated = &mut self.bones.freshness[bone.index()].local_is_outdated;
        let lanes = lanes & *outdated;
        if lanes.any() {
            *outdated -= lanes;
            self.recover(bone, lanes);
        }
    }

    #[inline(always)]
    pub(super) fn begin_local_edit(&mut self, bone: BoneId, lanes: LaneSet) {
        self.refresh_local(bone, lanes);
        if self.switches.propagation == Propagation::Lazy {
            self.detach_children(bone, lanes);
            self.bones.freshness[bone.index()].world_is_current -= lanes;
        }
    }

    #[inline(always)]
    pub(super) fn end_local_edit(&mut self, bone: BoneId, lanes: LaneSet, local: Local<L>) {
        self.bones.put_local(bone, lanes, local);
        if self.switches.propagation != Propagation::Lazy {
            self.compute(bone, lanes);
        }
    }

    #[inline(always)]
    pub(super) fn begin_world_edit(&mut self, bone: BoneId, lanes: LaneSet) -> Affine<L> {
        if self.switches.propagation == Propagation::Lazy {
            self.detach_children(bone, lanes);
        }
        self.bones.world(bone)
    }

    #[inline(always)]
    pub(super) fn end_world_edit(&mut self, bone: BoneId, lanes: LaneSet, world: Affine<L>) {
        self.bones.put_world(bone, lanes, world);
        if self.switches.propagation != Propagation::Eager {
            let freshness = &mut self.bones.freshness[bone.index()];
            freshness.world_is_current |= lanes;
            freshness.local_is_outdated |= lanes;
            return;
        }
        let mut needed = LaneSet::NONE;
        for &(schedule, users) in self.schedules {
            needed |= if schedule.uses_local_after(bone, self.step) { lanes & users } else { LaneSet::NONE };
        }
        if needed.any() {
            self.recover(bone, needed);
        }
    }

    /// Leaves the descendants of a bone that is about to move described by their local values.
    #[inline(never)]
    fn detach_children(&mut self, top: BoneId, lanes: LaneSet) {
        let tree = &self.program.tree;
        self.bones.freshness[top.index()].detaching = lanes;
        tree.walk_below(top, |bone| {
            let reached = self.bones.freshness[tree.parent(bone).unwrap_or(top).index()].detaching;
            let freshness = &mut self.bones.freshness[bone.index()];
            let detaching = reached & freshness.world_is_current;
            freshness.world_is_current -= detaching;
            freshness.detaching = detaching;
            self.refresh_local(bone, detaching);
            detaching.any()
        });
    }
}
