//! Writing, reading back, comparing, and keying anew what is out of place, until the result plays as the source does.
//!
//! What loses nothing is tried first: another order of constraints, new keys for bones that no constraint moves, and closer
//! curves. Only then is a constraint switched off for an animation and its work keyed. That is a loss, since a game can no
//! longer steer it there.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use marionet_assets::Assets;
use marionet_core::{Budget, Error, ErrorKind, Result};
use marionet_skeleton::{PhysicsMode, Rig, read_rig};
use marionet_spine::data::{
    AnimationId, BoneId, ConstraintId, ConstraintKind, FromIndex, Propagation, Target, Version,
};

use super::compare::{Difference, Pair, started};
use super::document::Document;
use super::findings::Findings;
use super::locals::reaches;
use super::rekey::{Rekeyed, Subject, rekey};
use super::reorder::{moved_bones, unforgetful};
use crate::job::{Job, map_all};

/// Skeleton units that are no loss. Half a unit is promised, and poses are only sampled.
const ACROSS_VERSIONS: f32 = 0.4;
const WITHIN_A_VERSION: f32 = 0.01;
/// An animation that is closer than this keeps its own keys.
const WORTH_REKEYING: f32 = 0.25;
/// A bone that its own values put this far off is one of the causes.
const STRAY: f32 = 0.02;
/// What new keys aim for, for each bone; and when that was not enough.
const KEY_TOLERANCES: [f32; 2] = [0.04, 0.004];
const MOST_ROUNDS: usize = 8;

pub(super) struct Reconciled {
    pub(super) json: String,
    /// The largest distance that is left.
    pub(super) distance: f32,
}

struct Work<'a> {
    document: Document,
    json: String,
    pair: Pair,
    reaches: Vec<f32>,
    assets: &'a Assets,
    job: &'a Job<'a>,
}

pub(super) fn reconcile(
    document: Document,
    source: Arc<Rig>,
    findings: &mut Findings,
    assets: &Assets,
    job: &Job<'_>,
) -> Result<Reconciled> {
    let is_same = document.to.includes(source.version());
    let (tolerance, color_tolerance) =
        if is_same { (WITHIN_A_VERSION, 0.0005) } else { (ACROSS_VERSIONS, 0.0045) };
    let pair = Pair { result: Arc::clone(&source), source, color_tolerance };
    let mut work = Work { reaches: reaches(&document.rig), document, json: String::new(), pair, assets, job };
    work.write()?;
    if !is_same {
        work.mend_setup(findings)?;
    }
    let animations = work.pair.source.animations().map(|animation| Some(animation.id()));
    let all: Vec<Option<AnimationId>> = animations.chain([None]).collect();
    let mut differences = work.compare(&all, PhysicsMode::Off, &job.counter(all.len()))?;
    if !is_same {
        work.mend_order(&all, &mut differences, findings)?;
        work.mend_animations(&mut differences[..all.len() - 1])?;
        work.tell_of_new_keys(findings);
    }
    let mut distance = work.tell_of(&all, &differences, tolerance, "", findings);
    if work.pair.result.has_physics() {
        let sound: Vec<_> = all
            .iter()
            .zip(&differences)
            .filter(|(_, found)| found.distance <= tolerance && found.other.is_none())
            .map(|both| *both.0)
            .collect();
        let differences = work.compare(&sound, PhysicsMode::Simulate, &|| ())?;
        distance = distance.max(work.tell_of(&sound, &differences, tolerance, "with physics, ", findings));
    }
    Ok(Reconciled { json: work.json, distance })
}

impl Work<'_> {
    fn budget(&self) -> Budget {
        self.job.budget(self.assets)
    }

    /// What is compared is what a reader makes of the very text that will be saved.
    fn write(&mut self) -> Result<()> {
        self.json = self.document.to_json();
        let result = read_rig("the result", self.json.as_bytes(), self.assets.limits(), &self.budget());
        self.pair.result = Arc::new(result.map_err(|error| match error.kind() {
            ErrorKind::Malformed => {
                Error::unsupported(format!("JSON cannot hold this skeleton: {}", error.message()))
            }
            _ => error,
        })?);
        Ok(())
    }

    fn compare(
        &self,
        animations: &[Option<AnimationId>],
        physics: PhysicsMode,
        done: &(dyn Fn() + Sync),
    ) -> Result<Vec<Difference>> {
        let compare = |&animation: &Option<AnimationId>| {
            self.pair.compare(animation, physics, &self.budget()).inspect(|_| done())
        };
        map_all(animations, compare).into_iter().collect()
    }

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

    fn mend_setup(&mut self, findings: &mut Findings) -> Result<()> {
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

    fn mend_order(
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
    fn mend_animations(&mut self, best: &mut [Difference]) -> Result<()> {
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
        let mut bones: BTreeSet<BoneId> = next.bones.keys().copied().collect();
        let strays = self.strays(Some(animation))?.into_iter().filter(|stray| !bones.contains(&stray.0));
        let (moved, free): (Vec<_>, Vec<_>) =
            strays.partition(|stray| movers.iter().any(|mover| mover.1.contains(&stray.0)));
        if self.goes_back_to_3() && !next.has_exact_curves {
            return Ok(Some(Rekeyed { has_exact_curves: true, ..next }));
        } else if !free.is_empty() {
            bones.extend(free.iter().map(|stray| stray.0));
        } else if distance <= ACROSS_VERSIONS {
            return Ok(None);
        } else if !bones.is_empty() && !next.is_fine && (next.stopped.is_empty() || moved.is_empty()) {
            next.is_fine = true;
        } else if !self.stop_constraints(&moved, &movers, &mut next.stopped, &mut bones)? {
            return Ok(None);
        }
        let subjects: Vec<Subject<'_>> = bones.into_iter().map(|id| self.subject(id)).collect();
        let tolerance = KEY_TOLERANCES[usize::from(next.is_fine)];
        next.bones = rekey(&self.pair.source, animation, &subjects, tolerance, &self.budget())?;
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

    fn tell_of_new_keys(&self, Findings { losses, notes }: &mut Findings) {
        let Document { rig, to, rekeyed, .. } = &self.document;
        for (animation, Rekeyed { bones, stopped, .. }) in rig.animations.iter().zip(rekeyed) {
            if !bones.is_empty() {
                notes.name(
                    format!("{to} would put some bones elsewhere, so they have new keys in animations"),
                    &animation.name,
                );
            }
            for name in stopped.iter().map(|id| &rig.constraints[id.index()].name) {
                losses.name(
                    format!(
                        "{to} solves constraint {name:?} differently, so keys stand in for it in animations"
                    ),
                    &animation.name,
                );
            }
        }
    }

    /// Returns the largest distance.
    fn tell_of(
        &self,
        animations: &[Option<AnimationId>],
        differences: &[Difference],
        tolerance: f32,
        condition: &str,
        Findings { losses, .. }: &mut Findings,
    ) -> f32 {
        for (animation, Difference { distance, place, other }) in animations.iter().zip(differences) {
            let name = animation.map(|id| &self.document.rig.animations[id.index()].name);
            let subject = name.map_or("the setup pose".into(), |name| format!("animation {name:?}"));
            if *distance > tolerance {
                losses.say(format!("{condition}{subject} is off by up to {distance:.2} units: {place}"));
            }
            other.iter().for_each(|other| losses.say(format!("{condition}{subject} differs in {other}")));
        }
        differences.iter().map(|found| found.distance).fold(0.0, f32::max)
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
