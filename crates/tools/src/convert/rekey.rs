//! New keys for bones that the target would put elsewhere, taken from where the source puts them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec2;
use marionet_core::{Budget, Result};
use marionet_skeleton::{Rig, Skeleton, key_times};
use marionet_spine::data::{AnimationId, BoneChannels, BoneData, BoneId, ConstraintId, Curve, Local};

use super::compare::{advance, started};
use super::curves::{Channel, Key, in_order};
use super::locals::{Placed, magnification};

/// Seconds between poses, before more are taken where they are needed.
const LONGEST_GAP: f32 = 1.0 / 40.0;
/// A change within this many seconds is a jump.
const SHORTEST_GAP: f32 = 1.0 / 8192.0;

/// Each with its channels.
pub(super) type BoneTimelines = Vec<(BoneChannels, Vec<Channel>)>;

/// What replaces parts of one animation.
#[derive(Clone, Debug, Default)]
pub(super) struct Rekeyed {
    /// Timelines that replace a bone's own of the same kind. One without keys only removes them.
    pub(super) bones: BTreeMap<BoneId, BoneTimelines>,
    /// Those of the bones that get only translation keys, and are still turned by their IK constraints. From 4.0 a chain
    /// that stretches puts its lower bone on the upper one's axis, which 3.8 leaves to keys.
    pub(super) straightened: BTreeSet<BoneId>,
    /// Constraints that are switched off, since the keys do their work.
    pub(super) stopped: BTreeSet<ConstraintId>,
    /// Whether the keys were set with extra care.
    pub(super) is_fine: bool,
    /// Whether channels share a curve only if theirs are the very same. A nearly straight limb magnifies the least error.
    pub(super) has_exact_curves: bool,
}

/// A bone to be keyed.
pub(super) struct Subject<'a> {
    pub(super) id: BoneId,
    /// As the result has it.
    pub(super) data: &'a BoneData,
    pub(super) reach: f32,
}

impl Subject<'_> {
    pub(super) fn placed(&self, skeleton: &Skeleton) -> Placed {
        let worlds = skeleton.bone_worlds();
        Placed {
            parent: self.data.parent.map(|parent| worlds[parent.index()]),
            world: worlds[self.id.index()],
        }
    }

    /// Its values before constraints.
    pub(super) fn animated(&self, skeleton: &Skeleton) -> Local {
        skeleton.bone_pose(self.id).map_or(self.data.setup, |pose| Local {
            position: pose.position,
            rotation: pose.rotation,
            scale: pose.scale,
            shear: pose.shear,
            inherit: self.data.setup.inherit,
        })
    }
}

/// The subjects at one time.
struct Sample {
    time: f32,
    places: Vec<Placed>,
    locals: Vec<Local>,
}

struct Sampler<'a> {
    start: Skeleton,
    subjects: &'a [Subject<'a>],
    tolerance: f32,
    budget: &'a Budget,
    samples: Vec<Sample>,
    /// For each subject, whether its own translation keys fail to put it in its place.
    is_displaced: Vec<bool>,
}

/// The timelines that keep each subject within about `tolerance` units of where `source` has it.
pub(super) fn rekey(
    source: &Arc<Rig>,
    animation: AnimationId,
    subjects: &[Subject<'_>],
    tolerance: f32,
    budget: &Budget,
) -> Result<BTreeMap<BoneId, BoneTimelines>> {
    let (start, is_displaced) = (started(source, None, Some(animation))?, vec![false; subjects.len()]);
    let mut sampler = Sampler { start, subjects, tolerance, budget, samples: Vec::new(), is_displaced };
    let steps = (source.animation(animation)?.duration() as f32 / LONGEST_GAP) as u32;
    // A jump lies between a key and the moment just before it.
    let at_keys =
        key_times(source, animation).flat_map(|time| [time.next_down(), time]).filter(|&time| time > 0.0);
    let first = sampler.pose(0.0)?;
    sampler.samples.push(first);
    for time in in_order((1..steps).map(|step| step as f32 * LONGEST_GAP).chain(at_keys)) {
        let sample = sampler.pose(time)?;
        sampler.reach(sample)?;
    }
    Ok(subjects.iter().enumerate().map(|(index, subject)| (subject.id, sampler.timelines(index))).collect())
}

impl Sampler<'_> {
    fn pose(&mut self, time: f32) -> Result<Sample> {
        self.budget.charge(
            "its new keys",
            (self.subjects.len() * (size_of::<Placed>() + 4 * size_of::<Local>())) as u64,
        )?;
        let mut skeleton = self.start.clone();
        advance(&mut skeleton, time.into(), self.budget)?;
        let mut sample = Sample { time, places: Vec::new(), locals: Vec::new() };
        for (index, subject) in self.subjects.iter().enumerate() {
            let (place, animated) = (subject.placed(&skeleton), subject.animated(&skeleton));
            let local = place.local(self.samples.last().map_or(&animated, |last| &last.locals[index]));
            let origin = place.parent.unwrap_or_default().transform_point2(animated.position);
            let setup = self.start.rig().bone(subject.id)?.setup().position;
            self.is_displaced[index] |= origin.distance(place.world.translation) > self.tolerance
                || setup != subject.data.setup.position;
            sample.places.push(place);
            sample.locals.push(local);
        }
        Ok(sample)
    }

    /// Adds `end`, after as many samples before it as straight lines need.
    fn reach(&mut self, mut end: Sample) -> Result<()> {
        // Off centre, where a curve that eases both ways crosses the straight line.
        const ALONG: f32 = 0.4;
        loop {
            let last = self.samples.len() - 1;
            let start = self.samples[last].time;
            end.locals = end
                .places
                .iter()
                .zip(&self.samples[last].locals)
                .map(|(place, near)| place.local(near))
                .collect();
            let time = start + (end.time - start) * ALONG;
            if end.time - start <= SHORTEST_GAP || time <= start || time >= end.time {
                break;
            }
            let probe = self.pose(time)?;
            let strays = |(index, subject): (usize, &Subject<'_>)| {
                let (place, straight) = (
                    &probe.places[index],
                    between(&self.samples[last].locals[index], &end.locals[index], ALONG),
                );
                place.miss(&straight, subject.reach)
                    > place.miss(&probe.locals[index], subject.reach) + self.tolerance
            };
            if !self.subjects.iter().enumerate().any(strays) {
                break;
            }
            self.reach(probe)?;
        }
        self.samples.push(end);
        Ok(())
    }

    fn timelines(&self, index: usize) -> BoneTimelines {
        let (setup, reach) = (self.subjects[index].data.setup, self.subjects[index].reach);
        let kinds = [BoneChannels::Rotate, BoneChannels::Translate, BoneChannels::Scale, BoneChannels::Shear];
        let timeline = |kind: BoneChannels| {
            let point = |sample: &Sample| {
                let (local, place) = (&sample.locals[index], &sample.places[index]);
                let turning = magnification(place.world.matrix2).max(1.0) * reach.to_radians();
                let (values, weight) = match kind {
                    BoneChannels::Rotate => (Vec2::new(local.rotation - setup.rotation, 0.0), turning),
                    BoneChannels::Translate => (
                        local.position - setup.position,
                        magnification(place.parent.unwrap_or_default().matrix2).max(1.0),
                    ),
                    BoneChannels::Scale => {
                        let factors = (local.scale / setup.scale)
                            .map(|factor| if factor.is_finite() { factor } else { 1.0 });
                        let size = magnification(place.basis(local.inherit, local.rotation))
                            * setup.scale.abs().max_element();
                        (factors, size.max(1.0) * reach)
                    }
                    _ => (local.shear - setup.shear, turning),
                };
                Point { time: sample.time, values, tolerance: self.tolerance / weight }
            };
            let points: Vec<Point> = self.samples.iter().map(point).collect();
            let count = if kind == BoneChannels::Rotate { 1 } else { 2 };
            (kind, channels(&points, count, f32::from(kind == BoneChannels::Scale)))
        };
        kinds
            .into_iter()
            .filter(|&kind| kind != BoneChannels::Translate || self.is_displaced[index])
            .map(timeline)
            .collect()
    }
}

fn between(from: &Local, to: &Local, along: f32) -> Local {
    Local {
        position: from.position.lerp(to.position, along),
        rotation: from.rotation + (to.rotation - from.rotation) * along,
        scale: from.scale.lerp(to.scale, along),
        shear: from.shear.lerp(to.shear, along),
        inherit: from.inherit,
    }
}

struct Point {
    time: f32,
    values: Vec2,
    tolerance: f32,
}

impl Point {
    /// In tolerances.
    fn miss(&self, values: Vec2) -> f32 {
        (self.values - values).abs().max_element() / self.tolerance
    }
}

/// The fewest linear keys that pass near all points, and none if those leave the setup pose as it is.
fn channels(points: &[Point], count: usize, neutral: f32) -> Vec<Channel> {
    let stays_at = |values: Vec2| points.iter().all(|point| point.miss(values) <= 1.0);
    let kept = match (stays_at(Vec2::splat(neutral)), stays_at(points[0].values)) {
        (true, _) => Vec::new(),
        (_, true) => vec![0],
        _ => needed(points),
    };
    let key = |channel: usize, at: usize| {
        let point = &points[kept[at]];
        let jumps = kept.get(at + 1).is_some_and(|&next| points[next].time - point.time <= SHORTEST_GAP);
        Key {
            time: point.time,
            value: point.values[channel],
            curve: if jumps { Curve::Stepped } else { Curve::Linear },
        }
    };
    (0..count)
        .map(|channel| Channel { keys: (0..kept.len()).map(|at| key(channel, at)).collect(), neutral })
        .collect()
}

/// Douglas and Peucker's choice of points.
fn needed(points: &[Point]) -> Vec<usize> {
    let (mut kept, mut ends) = (vec![0], vec![points.len() - 1]);
    while let (Some(&first), Some(&last)) = (kept.last(), ends.last()) {
        let (from, to) = (&points[first], &points[last]);
        let miss = |at: usize| {
            points[at]
                .miss(from.values.lerp(to.values, (points[at].time - from.time) / (to.time - from.time)))
        };
        let worst = (first + 1..last).map(|at| (at, miss(at))).max_by(|a, b| a.1.total_cmp(&b.1));
        match worst.filter(|worst| worst.1 > 1.0) {
            Some((at, _)) => ends.push(at),
            None => kept.extend(ends.pop()),
        }
    }
    kept
}
