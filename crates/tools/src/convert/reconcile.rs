//! Writing, reading back, comparing and mending, and naming whatever still differs.

use std::sync::Arc;

use marionet_assets::Assets;
use marionet_core::{Budget, Error, ErrorKind, Result};
use marionet_skeleton::{AnimationId, PhysicsMode, Rig, read_rig};

use super::compare::{Difference, Pair};
use super::document::Document;
use super::findings::Findings;
use super::locals::reaches;
use super::rekey::Rekeyed;
use crate::job::{Job, map_all};

/// Skeleton units that are no loss. Half a unit is promised, and poses are only sampled.
pub(super) const ACROSS_VERSIONS: f32 = 0.4;
const WITHIN_A_VERSION: f32 = 0.01;

pub(super) struct Reconciled {
    pub(super) json: String,
    /// The largest distance that is left.
    pub(super) distance: f32,
}

pub(super) struct Work<'a> {
    pub(super) document: Document,
    json: String,
    pub(super) pair: Pair,
    /// For each bone.
    pub(super) reaches: Vec<f32>,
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
    pub(super) fn budget(&self) -> Budget {
        self.job.budget(self.assets)
    }

    /// What is compared is what a reader makes of the very text that will be saved.
    pub(super) fn write(&mut self) -> Result<()> {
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

    pub(super) fn compare(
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
