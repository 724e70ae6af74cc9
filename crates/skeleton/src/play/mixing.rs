//! Applying the tracks to a pose.

use super::entry::{Bookmark, TimelineState};
use super::notes::crossed;
use super::roles::Role;
use super::{EntryState, Player};
use crate::apply::{Base, Mix, Stage};
use crate::dispatch::vectorized;
use crate::rig::{BoneChannels, FromIndex, Mixer, Moment, PlaceholderId, Playhead, SlotId, Target};
use crate::solve::Physics;

/// What a lone animation is asked to do, for an instance that shares its poses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cast {
    /// Sample at this time instead of the entry's own.
    pub(crate) time: f64,
    /// False if the bones are known already.
    pub(crate) moves_bones: bool,
}

/// One application of all tracks.
struct Pass<'a, 'b> {
    stage: &'a mut Stage<'b>,
    physics: &'a mut Physics,
    /// The stamp of a slot that a fading entry has shown something on. One more is a firm write.
    loose: u32,
    has_loose_slots: bool,
}

/// How the timelines of an entry that is fading out are weighted.
struct Fade<'a> {
    /// The successor's progress.
    progress: f32,
    fading: f32,
    held: f32,
    later: &'a [EntryState],
}

impl Player {
    pub(crate) fn apply(&mut self, stage: &mut Stage<'_>, physics: &mut Physics, cast: Option<Cast>) {
        let rig = stage.rig;
        if std::mem::take(&mut self.roles_are_stale) {
            self.assign_roles(rig);
        }
        self.pass = self.pass.checked_add(2).unwrap_or(2);
        let mut pass = Pass { stage, physics, loose: self.pass, has_loose_slots: false };
        for track in &mut self.tracks {
            let has_nothing_else = track.chain.len() == 1 && track.queue.is_empty();
            let has_faded = track.chain.len() > 1;
            if track.chain.last().is_none_or(|current| current.delay > 0.0) {
                continue;
            }
            let (mut rest, mut is_oldest) = (track.chain.as_mut_slice(), true);
            while let Some((entry, later)) = rest.split_first_mut() {
                let time = entry.time();
                if let Some(successor) = later.first() {
                    pass.apply_older(entry, time, later, is_oldest);
                    if successor.fade_length > 0.0 {
                        self.notes.report(rig, entry, time, successor.progress() < entry.event_threshold);
                    }
                } else {
                    let is_over = has_nothing_else && entry.clock >= entry.lifetime;
                    let progress = if has_faded { entry.progress() } else { f32::from(!is_over) };
                    pass.apply_current(entry, time, entry.weight * progress, cast);
                    self.notes.report(rig, entry, time, true);
                }
                entry.applied = Some(Bookmark { clock: entry.clock, time });
                (rest, is_oldest) = (later, false);
            }
        }
        pass.restore_loose_slots();
    }
}

impl Pass<'_, '_> {
    fn apply_current(&mut self, entry: &mut EntryState, time: f64, weight: f32, cast: Option<Cast>) {
        let rig = self.stage.rig;
        let (switches, animation) = (&rig.switches, entry.animation_in(rig));
        let moment = Moment::new(cast.map_or_else(|| entry.mirrored(time, animation), |cast| cast.time));
        if weight == 1.0 && (entry.track == 0 || switches.every_track_resets) {
            return self.apply_whole(entry, moment, cast.is_none_or(|cast| cast.moves_bones));
        }
        let (track_base, additive) = self.track_mode(entry, entry.additive);
        let is_firm = weight >= entry.weight_threshold;
        for (timeline, state) in animation.timelines.iter().zip(&mut entry.timelines) {
            let at = animation.sampler().playhead(timeline, moment, &mut state.cursor);
            let ignores_role = additive
                || matches!(timeline.target, Target::Attachment(..)) && !switches.steps_apply_going_out;
            let base = self.base(state.role, track_base, ignores_role);
            let mix = Mix { weight, base, additive, out: false };
            self.apply(at, mix, is_firm, entry.bookmark, Some(state).filter(|_| !entry.shortest_rotation));
        }
    }

    /// An entry that replaces whatever it keys: the usual case, and so the fast one.
    fn apply_whole(&mut self, entry: &mut EntryState, moment: Moment, moves_bones: bool) {
        let rig = self.stage.rig;
        let animation = entry.animation_in(rig);
        let resets = rig.switches.every_track_resets || rig.switches.mixer == Mixer::Ownership;
        let mix = Mix::whole(if resets { Base::Setup } else { Base::First });
        let (bone_timelines, other_timelines) = animation.timelines.split_at(animation.bone_timelines);
        let (bone_states, other_states) = entry.timelines.split_at_mut(animation.bone_timelines);
        if moves_bones {
            let (stage, base) = (&mut *self.stage, mix.base);
            vectorized(
                #[inline(always)]
                || {
                    // Copies of its own stay in registers.
                    let (mut bones, sampler, moment, mix) =
                        (stage.bones(), animation.sampler(), moment, Mix::whole(base));
                    for (timeline, state) in bone_timelines.iter().zip(bone_states) {
                        if let Target::Bone(bone, channels) = timeline.target {
                            bones.apply(
                                bone,
                                channels,
                                sampler.playhead(timeline, moment, &mut state.cursor),
                                mix,
                            );
                        }
                    }
                },
            );
        }
        for (timeline, state) in other_timelines.iter().zip(other_states) {
            self.apply(
                animation.sampler().playhead(timeline, moment, &mut state.cursor),
                mix,
                true,
                entry.bookmark,
                None,
            );
        }
    }

    fn apply_older(&mut self, entry: &mut EntryState, time: f64, later: &[EntryState], is_oldest: bool) {
        let rig = self.stage.rig;
        let (switches, animation) = (&rig.switches, entry.animation_in(rig));
        let moment = Moment::new(entry.mirrored(time, animation));
        let fade = Fade::new(entry, later, is_oldest, switches.mixer);
        let is_cut = later[0].fade_length == 0.0 && switches.mixer == Mixer::Roles;
        let lead = if is_cut { &later[later.len() - 1] } else { &*entry };
        let (mut track_base, additive) = self.track_mode(entry, lead.additive);
        if is_cut && (entry.track == 0 || switches.every_track_resets) {
            track_base = Base::Setup;
        }
        let ignores_roles = additive && switches.mixer == Mixer::Roles;
        let keeps_attachments = fade.progress < entry.attachment_threshold;
        let keeps_order = fade.progress < entry.order_threshold;
        let mut influence = 0.0;
        for (timeline, state) in animation.timelines.iter().zip(&mut entry.timelines) {
            let at = animation.sampler().playhead(timeline, moment, &mut state.cursor);
            let weight = if ignores_roles { fade.fading } else { fade.weight(state.role) };
            let mut mix =
                Mix { weight, base: self.base(state.role, track_base, ignores_roles), additive, out: true };
            let follows = state.role.base == Base::Current && !state.role.is_held;
            match timeline.target {
                Target::Attachment(..) | Target::DrawOrder(_) if ignores_roles => {
                    self.stage.apply(at, mix);
                    continue;
                }
                Target::DrawOrder(_) if follows && !keeps_order => continue,
                Target::Attachment(..) if follows && !keeps_attachments && switches.steps_apply_going_out => {
                    continue;
                }
                Target::DrawOrder(_) if keeps_order && !switches.steps_apply_going_out => {
                    mix.out = if switches.mixer == Mixer::Roles {
                        mix.base != Base::Setup
                    } else {
                        mix.base == Base::Current
                    };
                }
                _ => {}
            }
            influence += weight;
            let is_firm = keeps_attachments && weight >= entry.weight_threshold;
            self.apply(at, mix, is_firm, entry.bookmark, Some(state).filter(|_| !entry.shortest_rotation));
        }
        if !ignores_roles {
            entry.has_influence = influence != 0.0;
        }
    }

    /// The base that a track gives to timelines which do not open a property, and whether it adds.
    fn track_mode(&self, entry: &EntryState, additive: bool) -> (Base, bool) {
        let is_bottom = entry.track == 0 && self.stage.rig.switches.mixer == Mixer::Roles;
        if is_bottom { (Base::First, false) } else { (Base::Current, additive) }
    }

    fn base(&self, role: Role, track_base: Base, ignores_role: bool) -> Base {
        let has_own =
            self.stage.rig.switches.mixer == Mixer::Ownership || role.base == Base::Setup && !ignores_role;
        if has_own { role.base } else { track_base }
    }

    /// `memory` is given if a rotation should keep to its arc.
    #[inline]
    fn apply(
        &mut self,
        at: Playhead<'_>,
        mix: Mix,
        is_firm: bool,
        bookmark: Bookmark,
        memory: Option<&mut TimelineState>,
    ) {
        let rig = self.stage.rig;
        match (&at.timeline.target, memory) {
            (&Target::Bone(bone, BoneChannels::Rotate), Some(memory))
                if mix.weight != 1.0 && !mix.additive =>
            {
                self.stage.apply_along_arc(bone, at, mix, &mut memory.arc);
            }
            (Target::Attachment(slot, keys), _) if !rig.switches.steps_apply_going_out => {
                self.write_attachment(*slot, at.key.map(|key| keys[key.index]), mix.base, is_firm);
            }
            (&Target::PhysicsReset(constraint), _) => {
                let times = at.times();
                if crossed(times, |&time| time, bookmark.time, at.moment.seconds)
                    .iter()
                    .any(|keys| !keys.is_empty())
                {
                    self.physics.reset(rig, self.stage.plan, constraint);
                }
            }
            _ => self.stage.apply(at, mix),
        }
    }

    /// A fading entry still shows its attachments for a moment, so that its deform timelines find
    /// them, but only a firm write outlasts the pass. `keyed` is `None` before the first key.
    fn write_attachment(
        &mut self,
        slot: SlotId,
        keyed: Option<Option<PlaceholderId>>,
        base: Base,
        is_firm: bool,
    ) {
        let switches = &self.stage.rig.switches;
        let (stamp, firm) = (self.stage.pose.slots[slot.index()].stamp, self.loose + 1);
        let is_owned = switches.mixer == Mixer::Ownership;
        if !self.stage.plan.has_slot(slot) || is_owned && !is_firm && stamp == firm {
            return;
        }
        let keyed = keyed.filter(|key| key.is_some() || is_firm || !is_owned);
        let writes = keyed.is_some() || base != Base::Current;
        match keyed {
            Some(placeholder) => self.stage.show(slot, placeholder),
            None if writes => self.stage.show_setup(slot),
            None => {}
        }
        let is_exempt =
            if is_owned { keyed.is_none() } else { stamp == 0 && switches.untouched_slots_keep_attachment };
        if writes && is_firm {
            self.stage.pose.slots[slot.index()].stamp = firm;
        } else if stamp != firm && !is_exempt {
            self.stage.pose.slots[slot.index()].stamp = self.loose;
            self.has_loose_slots = true;
        }
    }

    fn restore_loose_slots(&mut self) {
        let slots = if self.has_loose_slots { self.stage.pose.slots.len() } else { 0 };
        for index in 0..slots {
            if self.stage.pose.slots[index].stamp == self.loose {
                self.stage.show_setup(SlotId::new(index));
            }
        }
    }
}

impl<'a> Fade<'a> {
    fn new(entry: &EntryState, later: &'a [EntryState], is_oldest: bool, mixer: Mixer) -> Self {
        let (successor, progress) = (&later[0], later[0].progress());
        let whole = entry.weight
            * match mixer {
                Mixer::Roles => successor.carry,
                Mixer::Ownership if is_oldest => 1.0,
                Mixer::Ownership => entry.progress(),
            };
        let fading = whole * (1.0 - progress);
        // What the successor leaves uncovered. Dividing by it makes the two add up to a plain fade.
        let uncovered = 1.0 - progress * successor.weight;
        let held = if mixer == Mixer::Ownership && uncovered > 0.0 { fading / uncovered } else { whole };
        Self { progress, fading, held, later }
    }

    fn weight(&self, role: Role) -> f32 {
        match role {
            Role { is_held: false, .. } => self.fading,
            Role { releaser: 0, .. } => self.held,
            Role { releaser, .. } => {
                let releaser = self.later.iter().find(|entry| entry.id.get() == releaser);
                self.held * (1.0 - releaser.map_or(1.0, EntryState::progress))
            }
        }
    }
}
