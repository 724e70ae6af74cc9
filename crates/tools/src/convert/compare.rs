//! Posing the source and the result side by side, which finds what no list of features can.

use std::sync::Arc;

use glam::Vec4;
use marionet_core::{Budget, Result};
use marionet_skeleton::script::{SlotState, slot_states};
use marionet_skeleton::{AnimationId, BoneId, PhysicsMode, Rig, Skeleton, cost, key_times};

use super::atlas::UNTRIMMED;
use super::curves::in_order;
use super::locals::{LEAST_REACH, distance, is_collapsed};

/// Between keys, poses are compared at least this many times a second.
const RATE: f32 = 30.0;
/// Of keys closer than this many seconds, only the first is looked at.
const CLOSEST_KEYS: f32 = 1.0 / 120.0;
/// Skins share the moments out, so that all of them together take as long as this many would.
const WHOLE_SKINS: usize = 2;

/// The source, and what it has been turned into. Bones, slots, skins and animations have the same numbers in both.
pub(super) struct Pair {
    pub(super) source: Arc<Rig>,
    pub(super) result: Arc<Rig>,
    /// How far a channel of a colour may be off.
    pub(super) color_tolerance: f32,
}

/// How the two differ in one animation, or in the setup pose.
#[derive(Clone, Debug, Default)]
pub(super) struct Difference {
    /// In skeleton units.
    pub(super) distance: f32,
    /// Where and when it is that large.
    pub(super) place: String,
    /// The first difference that is no distance.
    pub(super) other: Option<String>,
}

/// A character with physics off, ready to play from time 0.
pub(super) fn started(
    rig: &Arc<Rig>,
    skin: Option<usize>,
    animation: Option<AnimationId>,
) -> Result<Skeleton> {
    let mut skeleton = Skeleton::new(Arc::clone(rig));
    skeleton.set_physics(PhysicsMode::Off);
    if let Some(skin) = skin.and_then(|skin| rig.skins().nth(skin)) {
        skeleton.set_skin(skin.name())?;
    }
    if let Some(animation) = animation {
        skeleton.play(animation)?;
    }
    Ok(skeleton)
}

pub(super) fn advance(skeleton: &mut Skeleton, seconds: f64, budget: &Budget) -> Result<()> {
    budget.work("posing it", cost::advance_work(skeleton, seconds)).map(|()| skeleton.advance(seconds))
}

impl Pair {
    /// The keys of an animation and times between them, in order.
    fn moments(&self, animation: Option<AnimationId>) -> Vec<f32> {
        let keys = animation.into_iter().flat_map(|animation| key_times(&self.source, animation));
        let mut moments = vec![0.0];
        let keys = in_order(keys);
        for (index, &key) in keys.iter().enumerate() {
            let start = moments[moments.len() - 1];
            if key - start > CLOSEST_KEYS || (index + 1 == keys.len() && key > start) {
                let count = ((key - start) * RATE - 0.1).ceil().max(1.0);
                // Off centre, where a curve that eases both ways crosses the straight line.
                moments.extend(
                    (0..count as u32).map(|step| start + (key - start) * (step as f32 + 0.43) / count),
                );
                moments.push(key);
            }
        }
        moments
    }

    /// Calls `look` with the two characters at each of `moments`.
    fn play(
        &self,
        [skin, every]: [Option<usize>; 2],
        animation: Option<AnimationId>,
        physics: PhysicsMode,
        budget: &Budget,
        mut look: impl FnMut(f32, &Skeleton, &Skeleton),
    ) -> Result<()> {
        let mut both = [started(&self.source, skin, animation)?, started(&self.result, skin, animation)?];
        both.iter_mut().for_each(|skeleton| skeleton.set_physics(physics));
        let (moments, every, mut now) = (self.moments(animation), every.unwrap_or(1), 0.0);
        let first = skin.unwrap_or(0) % every.min(moments.len());
        for &time in moments[first..].iter().step_by(every) {
            both.iter_mut().try_for_each(|skeleton| advance(skeleton, f64::from(time) - now, budget))?;
            now = time.into();
            look(time, &both[0], &both[1]);
        }
        Ok(())
    }

    /// As [`compare`](Self::compare) plays them with no skin on.
    pub(super) fn watch(
        &self,
        animation: Option<AnimationId>,
        budget: &Budget,
        look: impl FnMut(f32, &Skeleton, &Skeleton),
    ) -> Result<()> {
        self.play([None; 2], animation, PhysicsMode::Off, budget, look)
    }

    pub(super) fn compare(
        &self,
        animation: Option<AnimationId>,
        physics: PhysicsMode,
        budget: &Budget,
    ) -> Result<Difference> {
        let mut difference = Difference::default();
        let skins: Vec<_> = self.source.skins().enumerate().filter(|(_, skin)| !skin.is_default()).collect();
        let every = skins.len().div_ceil(WHOLE_SKINS);
        for skin in [None].into_iter().chain(skins.iter().map(Some)) {
            let worn = skin.map(|(_, skin)| format!(" with skin {:?}", skin.name())).unwrap_or_default();
            self.play(
                [skin.map(|skin| skin.0), skin.map(|_| every)],
                animation,
                physics,
                budget,
                |time, source, result| {
                    let when = || animation.map(|_| format!(" at {time:.2} s")).unwrap_or_default() + &worn;
                    self.note_differences(source, result, &when, &mut difference);
                },
            )?;
        }
        if let Some(animation) = animation {
            let [source, result] = [self.source.animation(animation)?, self.result.animation(animation)?];
            let timing = (source.duration() != result.duration()).then_some("its duration");
            let other = timing.or((source.cues() != result.cues()).then_some("its events"));
            difference.other = difference.other.or(other.map(str::to_owned));
        }
        Ok(difference)
    }

    fn note_differences(
        &self,
        source: &Skeleton,
        result: &Skeleton,
        when: &dyn Fn() -> String,
        found: &mut Difference,
    ) {
        let worlds = |bone: BoneId| [source, result].map(|skeleton| &skeleton.bone_worlds()[bone.index()]);
        // Nothing on a bone that is scaled to nothing can be seen.
        let is_unseen = |bone: BoneId| worlds(bone).iter().all(|world| is_collapsed(world.matrix2));
        let mut measure = |distance: f32, kind: &str, name: &str| {
            if distance > found.distance {
                (found.distance, found.place) = (distance, format!("{kind} {name:?}{}", when()));
            }
        };
        for bone in self.source.bones() {
            let [own, other] = worlds(bone.id());
            if own != other && source.is_bone_active(bone.id()) && !is_unseen(bone.id()) {
                measure(distance(own, other, bone.length().max(LEAST_REACH)), "bone", bone.name());
            }
        }
        let (wanted, shown) = (slot_states(source), slot_states(result));
        let mut other = None;
        for (index, own) in wanted.iter().enumerate() {
            let Ok(slot) = self.source.slot(own.slot) else { continue };
            let twin = shown.get(index).filter(|twin| twin.slot == own.slot);
            if twin.is_none() && other.is_none() {
                let is_shown = shown.iter().any(|twin| twin.slot == own.slot);
                other = Some((if is_shown { "the place in the draw order" } else { "the attachment" }, slot));
            }
            let Some(twin) = twin else { continue };
            other = other.or(self.unlike(own, twin).map(|what| (what, slot)));
            if own.points != twin.points && own.points.len() == twin.points.len() && !is_unseen(slot.bone()) {
                let distances = own.points.iter().zip(&twin.points).map(|(own, twin)| own.distance(*twin));
                measure(distances.fold(0.0, f32::max), "slot", slot.name());
            }
        }
        let extra = shown.get(wanted.len()).and_then(|extra| self.source.slot(extra.slot).ok());
        if let Some((what, slot)) = other.or(extra.map(|slot| ("the attachment", slot))) {
            found.other.get_or_insert_with(|| format!("{what} of slot {:?}{}", slot.name(), when()));
        }
    }

    fn unlike(&self, own: &SlotState<'_>, twin: &SlotState<'_>) -> Option<&'static str> {
        let [own_region, twin_region] =
            [own, twin].map(|state| state.region.as_deref().map(|name| name.trim_end_matches(UNTRIMMED)));
        // Some versions let a curve take a colour past its limits, which no screen shows.
        let [own_colors, twin_colors] = [own, twin].map(|state| {
            [state.color, state.dark.extend(0.0)].map(|color| color.clamp(Vec4::ZERO, Vec4::ONE))
        });
        if own.attachment != twin.attachment
            || own_region != twin_region
            || own.points.len() != twin.points.len()
        {
            Some("the attachment")
        } else if !own_colors
            .iter()
            .zip(twin_colors)
            .all(|(own, twin)| own.abs_diff_eq(twin, self.color_tolerance))
        {
            Some("the colour")
        } else {
            (own.clip != twin.clip).then_some("the clipping")
        }
    }
}
