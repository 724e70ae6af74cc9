//! Bringing a result closer to its source, where the versions' maths differ.
//!
//! What loses nothing is tried first: another order of constraints, new keys for bones that no constraint moves, and closer
//! curves. Only then is a constraint switched off for an animation and its work keyed. That is a loss, since a game can no
//! longer steer it there.

use std::collections::{BTreeMap, BTreeSet};

use marionet_core::Result;
use marionet_skeleton::PhysicsMode;
use marionet_spine::data::{
    AnimationId, BoneChannels, BoneId, ConstraintId, ConstraintKind, FromIndex, Propagation, Target, Version,
};

use super::compare::{Difference, started};
use super::findings::Findings;
use super::reconcile::{ACROSS_VERSIONS, Work};
use super::rekey::{Rekeyed, Subject, rekey};
use super::reorder::{moved_bones, unforgetful};
use crate::job::map_all;

/// An animation that is closer than this keeps its own keys.
const WORTH_REKEYING: f32 = 0.25;
/// A bone that its own values put this far off is one of the causes.
const STRAY: f32 = 0.02;
/// What new keys aim for, for each bone; and when that was not enough.
const KEY_TOLERANCES: [f32; 2] = [0.04, 0.004];
const MOST_ROUNDS: usize = 10;

impl Work<'_> {
    fn subject(&self, id: BoneId) -> Subject<'_> {
        Subject { id, data: &self.document.rig.bones[id.index()], reach: self.reaches[id.index()] }
    }

    /// The bones that would be out of place even if their parents were not, and by how much at most.
    fn strays(&self, animation: Option<AnimationId>) -> Result<BTreeMap<BoneId, f32>> {
        let mut strays = BTreeMap::new();
        self.pair.watch(animation, &self.budget(), |_, source, result| {
            for subject in (0..self.reaches.len()).map(|index| self.subject(BoneId::new(index))) {
                let [wanted, placed] = [source, result].map(|skeleton| subject.placed(skeleton));
                if wanted == placed || !source.is_bone_active(subject.id) {
                    continue;
                }
                let near = subject.animated(result);
                let [miss, least] =
                    [placed, wanted].map(|place| wanted.miss(&place.local(&near), subject.reach));
                if miss - least > strays.get(&subject.id).copied().unwrap_or(STRAY) {
                    strays.insert(subject.id, miss - least);
                }
            }
        })?;
        Ok(strays)
    }

    /// The constraints that may move bones in an animation, each with its bones. Physics acts on top of any keys.
    fn movers(&self, animation: Option<AnimationId>) -> Vec<(ConstraintId, Vec<BoneId>)> {
        let rig = &self.document.rig;
        let timelines =
            animation.into_iter().flat_map(|animation| &rig.animations[animation.index()].timelines);
        let keyed: BTreeSet<ConstraintId> = timelines
            .filter_map(|timeline| {
                if let Target::Ik(id, _) | Target::Setting(id, _) = timeline.target { Some(id) } else { None }
            })
            .collect();
        let running = rig.constraints.iter().enumerate().filter(|(_, data)| data.runs);
        let movers = running.filter_map(|(index, data)| {
            let mixes: &[f32] = match &data.kind {
                ConstraintKind::Ik(ik) => std::slice::from_ref(&ik.mix),
                ConstraintKind::Transform(fixed) => &fixed.mixes,
                ConstraintKind::Mapped(mapped) => &mapped.mixes,
                ConstraintKind::Path(path) => &path.mixes,
                ConstraintKind::Physics(_) | ConstraintKind::Slider(_) => return None,
            };
            let id = ConstraintId::new(index);
            (keyed.contains(&id) || mixes.iter().any(|&mix| mix != 0.0))
                .then(|| (id, moved_bones(&data.kind)))
        });
        movers.collect()
    }

    pub(super) fn mend_setup(&mut self, findings: &mut Findings) -> Result<()> {
        let (mut strays, mut source) = (self.strays(None)?, started(&self.pair.source, None, None)?);
        self.movers(None).iter().flat_map(|mover| &mover.1).for_each(|bone| _ = strays.remove(bone));
        source.advance(0.0);
        for &id in strays.keys() {
            let subject = self.subject(id);
            let setup = subject.placed(&source).local(&subject.data.setup);
            let cause = format!(
                "{} would put them elsewhere, so the setup values are new for bones",
                self.document.to
            );
            findings.notes.name(cause, &subject.data.name);
            self.document.rig.bones[id.index()].setup = setup;
        }
        if strays.is_empty() { Ok(()) } else { self.write() }
    }

    /// Whether it is written as 3.8 from a later version.
    fn goes_back_to_3(&self) -> bool {
        !self.document.to.since(Version::V4_0)
            && self.document.rig.switches.propagation != Propagation::Forgetful
    }

    pub(super) fn mend_order(
        &mut self,
        all: &[Option<AnimationId>],
        differences: &mut Vec<Difference>,
        findings: &mut Findings,
    ) -> Result<()> {
        if !self.goes_back_to_3() || differences.iter().all(|found| found.distance <= WORTH_REKEYING) {
            return Ok(());
        }
        let new = unforgetful(&self.document.rig, &self.document.order);
        if new == self.document.order {
            return Ok(());
        }
        let old = std::mem::replace(&mut self.document.order, new);
        self.write()?;
        let found = self.compare(all, PhysicsMode::Off, &|| ())?;
        let both = || found.iter().zip(&*differences).map(|(new, old)| (new.distance, old.distance));
        if both().all(|(new, old)| new < old + STRAY) && both().any(|(new, old)| new < old - STRAY) {
            findings.notes.say(format!(
                "{} would undo the work of some constraints, so they run in another order",
                self.document.to
            ));
            *differences = found;
            return Ok(());
        }
        self.document.order = old;
        self.write()
    }

    /// Leaves each animation as it was in the round in which it came closest.
    pub(super) fn mend_animations(&mut self, best: &mut [Difference]) -> Result<()> {
        let mut best_keys = self.document.rekeyed.clone();
        let mut open: Vec<(AnimationId, f32)> =
            (0..).map(AnimationId::new).zip(best.iter().map(|found| found.distance)).collect();
        let mut is_written = true;
        for _ in 0..MOST_ROUNDS {
            open.retain(|&(_, distance)| distance > WORTH_REKEYING);
            let plans = map_all(&open, |&(animation, distance)| self.next_keys(animation, distance));
            let mut changed = Vec::new();
            for (&(animation, _), plan) in open.iter().zip(plans) {
                let Some(plan) = plan? else { continue };
                self.document.rekeyed[animation.index()] = plan;
                changed.push(Some(animation));
            }
            if changed.is_empty() {
                break;
            }
            self.write()?;
            let differences = self.compare(&changed, PhysicsMode::Off, &|| ())?;
            open.clear();
            for (animation, difference) in changed.into_iter().flatten().zip(differences) {
                open.push((animation, difference.distance));
                if difference.distance < 0.9 * best[animation.index()].distance {
                    best_keys[animation.index()].clone_from(&self.document.rekeyed[animation.index()]);
                    best[animation.index()] = difference;
                } else {
                    is_written = false;
                }
            }
        }
        self.document.rekeyed = best_keys;
        if is_written { Ok(()) } else { self.write() }
    }

    /// The next thing to try on an animation that is `distance` off, if anything is left.
    fn next_keys(&self, animation: AnimationId, distance: f32) -> Result<Option<Rekeyed>> {
        let (mut next, movers) =
            (self.document.rekeyed[animation.index()].clone(), self.movers(Some(animation)));
        let mut bones: BTreeSet<BoneId> =
            next.bones.keys().copied().filter(|bone| !next.straightened.contains(bone)).collect();
        let strays = self.strays(Some(animation))?.into_iter().filter(|stray| !bones.contains(&stray.0));
        let (moved, free): (Vec<_>, Vec<_>) =
            strays.partition(|stray| movers.iter().any(|mover| mover.1.contains(&stray.0)));
        let is_lower_bone = |bone: &BoneId| {
            let mut kinds = self.document.rig.constraints.iter().map(|data| &data.kind);
            kinds.any(|kind| matches!(kind, ConstraintKind::Ik(ik) if ik.child == Some(*bone)))
        };
        let lower_bones: BTreeSet<BoneId> = moved.iter().map(|stray| stray.0).filter(is_lower_bone).collect();
        if self.goes_back_to_3() && !next.has_exact_curves {
            return Ok(Some(Rekeyed { has_exact_curves: true, ..next }));
        } else if !free.is_empty() {
            bones.extend(free.iter().map(|stray| stray.0));
        } else if self.goes_back_to_3()
            && next.straightened.is_empty()
            && next.stopped.is_empty()
            && !lower_bones.is_empty()
        {
            next.straightened = lower_bones;
        } else if distance <= ACROSS_VERSIONS {
            return Ok(None);
        } else if !bones.is_empty() && !next.is_fine && (next.stopped.is_empty() || moved.is_empty()) {
            next.is_fine = true;
        } else if !self.stop_constraints(&moved, &movers, &mut next.stopped, &mut bones)? {
            return Ok(None);
        }
        next.straightened.retain(|bone| !bones.contains(bone));
        let subjects: Vec<Subject<'_>> =
            bones.union(&next.straightened).map(|&id| self.subject(id)).collect();
        let tolerance = KEY_TOLERANCES[usize::from(next.is_fine)];
        next.bones = rekey(&self.pair.source, animation, &subjects, tolerance, &self.budget())?;
        for (_, timelines) in next.bones.iter_mut().filter(|(bone, _)| next.straightened.contains(bone)) {
            timelines.retain(|timeline| timeline.0 == BoneChannels::Translate);
        }
        Ok(Some(next))
    }

    /// Stops the constraints of the worst of the `strays`, and adds their bones to `keyed`. Says whether there were any.
    fn stop_constraints(
        &self,
        strays: &[(BoneId, f32)],
        movers: &[(ConstraintId, Vec<BoneId>)],
        stopped: &mut BTreeSet<ConstraintId>,
        keyed: &mut BTreeSet<BoneId>,
    ) -> Result<bool> {
        let source = started(&self.pair.source, None, None)?;
        let mut groups: Vec<_> = strays.iter().map(|&(bone, miss)| (entangled(bone, movers), miss)).collect();
        // Keys cannot depend on the skin.
        groups.retain(|((constraints, bones), _)| {
            constraints.iter().all(|id| !self.document.rig.constraints[id.index()].skin_required)
                && bones.iter().all(|&bone| source.is_bone_active(bone))
        });
        let worst = groups.iter().map(|group| group.1).fold(0.0, f32::max);
        for ((constraints, bones), _) in
            groups.iter().filter(|group| group.1 >= (worst / 2.0).min(ACROSS_VERSIONS))
        {
            stopped.extend(constraints);
            keyed.extend(bones);
        }
        Ok(!groups.is_empty())
    }
}

/// The constraints that must stop for a bone to be keyed, and all the bones that then need keys.
fn entangled(
    bone: BoneId,
    movers: &[(ConstraintId, Vec<BoneId>)],
) -> (BTreeSet<ConstraintId>, BTreeSet<BoneId>) {
    let (mut constraints, mut bones) = (BTreeSet::new(), BTreeSet::from([bone]));
    while let Some((id, theirs)) = movers
        .iter()
        .find(|(id, theirs)| !constraints.contains(id) && theirs.iter().any(|bone| bones.contains(bone)))
    {
        constraints.insert(*id);
        bones.extend(theirs);
    }
    (constraints, bones)
}
