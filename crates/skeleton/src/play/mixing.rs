//! Applying the tracks to a pose.

use super::attachments::SlotLoans;
use super::entry::{Bookmark, Memory};
use super::notes::crossed;
use super::roles::Role;
use super::{EntryState, Player};
use crate::apply::{Base, Mix, PoseWriter};
use crate::pose::Physics;
use crate::rig::{Action, Animation, Mixer, Moment, Sampler, Switches, Target};

/// The frame of a cache that a lone animation shows, for a character that shares its poses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CachedFrame {
    /// Sample at this time instead of the entry's own.
    pub(crate) time: f64,
    /// False if the bones are known already.
    pub(crate) moves_bones: bool,
}

/// One application of all tracks.
struct Pass<'a, 'b> {
    writer: &'a mut PoseWriter<'b>,
    physics: &'a mut Physics,
    loans: &'a mut SlotLoans,
}

/// What the roles of an entry's timelines come to in one frame.
#[derive(Clone, Copy)]
struct Weighting<'a> {
    /// For each base that a role can have.
    bases: [Base; 3],
    /// Of a timeline that is not held, and of one that is.
    weights: [f32; 2],
    /// The newer entries of the chain, which can release a held timeline.
    later: &'a [EntryState],
    additive: bool,
    out: bool,
}

impl Player {
    pub(crate) fn apply(
        &mut self,
        writer: &mut PoseWriter<'_>,
        physics: &mut Physics,
        cached: Option<CachedFrame>,
    ) {
        let rig = writer.rig;
        if std::mem::take(&mut self.roles_are_stale) {
            self.assign_roles(rig);
        }
        let mut pass = Pass { writer, physics, loans: &mut self.loans };
        for track in &mut self.tracks {
            let has_nothing_else = track.chain.len() == 1 && track.queue.is_empty();
            let has_faded = track.chain.len() > 1;
            if track.chain.last().is_none_or(|current| current.delay > 0.0) {
                continue;
            }
            let (mut rest, mut is_oldest) = (track.chain.as_mut_slice(), true);
            while let Some((entry, later)) = rest.split_first_mut() {
                let (animation, time) = (entry.animation_in(rig), entry.time());
                let moment =
                    Moment::new(cached.map_or(entry.mirrored(time, animation), |cached| cached.time));
                pass.writer.begin(animation.clip(rig));
                if let Some(successor) = later.first() {
                    pass.apply_older(entry, moment, later, is_oldest);
                    if successor.fade_length > 0.0 {
                        self.notes.report(rig, entry, time, successor.progress() < entry.event_threshold);
                    }
                } else {
                    let is_over = has_nothing_else && entry.clock >= entry.lifetime;
                    let weight =
                        entry.weight * if has_faded { entry.progress() } else { f32::from(!is_over) };
                    if weight == 1.0 && (entry.track == 0 || rig.switches.every_track_resets) {
                        pass.apply_whole(entry, moment, cached.is_none_or(|cached| cached.moves_bones));
                    } else {
                        pass.apply_current(entry, moment, weight);
                    }
                    self.notes.report(rig, entry, time, true);
                }
                entry.applied = Some(Bookmark { clock: entry.clock, time });
                (rest, is_oldest) = (later, false);
            }
        }
        pass.loans.settle(pass.writer);
    }
}

impl Pass<'_, '_> {
    /// An entry that replaces whatever it keys.
    #[inline]
    fn apply_whole(&mut self, entry: &mut EntryState, moment: Moment, moves_bones: bool) {
        let rig = self.writer.rig;
        let animation = entry.animation_in(rig);
        let (clip, cursors) = (animation.clip(rig), &mut entry.memory.cursors);
        let resets = rig.switches.every_track_resets || rig.switches.mixer == Mixer::Ownership;
        let mix = Mix::whole(if resets { Base::Setup } else { Base::First });
        let mut sampler = clip.sampler(moment, cursors);
        if moves_bones {
            self.writer.set_bones(clip, &mut sampler, mix.base);
        }
        // Constraints' settings are cached along with the bones.
        let is_cached = |target: &Target| matches!(target, Target::Setting(..) | Target::Ik(..));
        for &action in &clip.actions {
            if moves_bones || !is_cached(&animation.timelines[action.timeline].target) {
                self.act(animation, action, &mut sampler, mix, true, entry.bookmark);
            }
        }
    }

    fn apply_current(&mut self, entry: &mut EntryState, moment: Moment, weight: f32) {
        let rig = self.writer.rig;
        let (switches, animation) = (&rig.switches, entry.animation_in(rig));
        let (track_base, additive) = entry.track_mode(switches, entry.additive);
        let bases = bases(switches, track_base, additive);
        let weighting = Weighting { bases, weights: [weight; 2], later: &[], additive, out: false };
        self.blend_bones(entry, moment, &weighting);

        let (clip, Memory { cursors, roles, .. }) = (animation.clip(rig), &mut entry.memory);
        let mut sampler = clip.sampler(moment, cursors);
        let attachments_ignore_roles = switches.mixer == Mixer::Roles && !switches.steps_apply_going_out;
        for &action in &clip.actions {
            let mut mix = weighting.mix(roles[action.timeline]);
            if attachments_ignore_roles
                && matches!(animation.timelines[action.timeline].target, Target::Attachment(..))
            {
                mix.base = track_base;
            }
            self.act(animation, action, &mut sampler, mix, weight >= entry.weight_threshold, entry.bookmark);
        }
    }

    fn apply_older(&mut self, entry: &mut EntryState, moment: Moment, later: &[EntryState], is_oldest: bool) {
        let rig = self.writer.rig;
        let (switches, animation) = (&rig.switches, entry.animation_in(rig));
        let weighting = Weighting::fading_out(entry, later, is_oldest, switches);
        self.blend_bones(entry, moment, &weighting);

        let ignores_roles = weighting.additive && switches.mixer == Mixer::Roles;
        let keeps_attachments = later[0].progress() < entry.attachment_threshold;
        let keeps_order = later[0].progress() < entry.order_threshold;
        let (clip, Memory { cursors, roles, .. }) = (animation.clip(rig), &mut entry.memory);
        let mut sampler = clip.sampler(moment, cursors);
        let mut has_influence =
            roles[..animation.bone_timelines].iter().any(|&role| weighting.mix(role).weight != 0.0);
        for &action in &clip.actions {
            let (target, role) = (&animation.timelines[action.timeline].target, roles[action.timeline]);
            let mut mix = weighting.mix(role);
            let follows = role.base == Base::Current && !role.is_held;
            match target {
                Target::Attachment(..) | Target::DrawOrder(_) if ignores_roles => {
                    self.writer.apply(target, &mut sampler, action.curve, mix);
                    continue;
                }
                Target::DrawOrder(_) if follows && !keeps_order => continue,
                Target::Attachment(..) if follows && !keeps_attachments && switches.steps_apply_going_out => {
                    continue;
                }
                Target::DrawOrder(_) if keeps_order && !switches.steps_apply_going_out => {
                    mix.out = match switches.mixer {
                        Mixer::Roles => mix.base != Base::Setup,
                        Mixer::Ownership => mix.base == Base::Current,
                    };
                }
                _ => {}
            }
            has_influence |= mix.weight != 0.0;
            let keeps = keeps_attachments && mix.weight >= entry.weight_threshold;
            self.act(animation, action, &mut sampler, mix, keeps, entry.bookmark);
        }
        if !ignores_roles {
            entry.has_influence = has_influence;
        }
    }

    fn blend_bones(&mut self, entry: &mut EntryState, moment: Moment, weighting: &Weighting<'_>) {
        let clip = entry.animation_in(self.writer.rig).clip(self.writer.rig);
        let Memory { cursors, roles, arcs } = &mut entry.memory;
        let (roles, weighting) = (&roles[..], *weighting);
        let arcs = Some(&mut arcs[..]).filter(|_| !entry.shortest_rotation && !weighting.additive);
        self.writer.blend_bones(
            clip,
            &mut clip.sampler(moment, cursors),
            arcs,
            #[inline(always)]
            move |timeline| weighting.mix(roles[timeline]),
        );
    }

    /// Applies a timeline that moves no bone. An attachment outlasts the frame if the entry `keeps` it.
    #[inline(always)]
    fn act(
        &mut self,
        animation: &Animation,
        action: Action,
        sampler: &mut Sampler<'_>,
        mix: Mix,
        keeps: bool,
        bookmark: Bookmark,
    ) {
        let (rig, timeline) = (self.writer.rig, &animation.timelines[action.timeline]);
        match &timeline.target {
            Target::Attachment(slot, keys) if !rig.switches.steps_apply_going_out => {
                let keyed = sampler.key(action.curve).map(|key| keys[key.index]);
                self.loans.show(self.writer, *slot, keyed, mix.base, keeps);
            }
            &Target::PhysicsReset(constraint) => {
                let passed =
                    crossed(animation.times(timeline), |&time| time, bookmark.time, sampler.moment.seconds);
                if passed.iter().any(|keys| !keys.is_empty()) {
                    self.physics.reset(rig, self.writer.plan, constraint);
                }
            }
            Target::Events(_) => {}
            target => self.writer.apply(target, sampler, action.curve, mix),
        }
    }
}

impl EntryState {
    /// The base that its track gives to timelines which do not open a property, and whether it adds.
    fn track_mode(&self, switches: &Switches, additive: bool) -> (Base, bool) {
        let is_bottom = self.track == 0 && switches.mixer == Mixer::Roles;
        if is_bottom { (Base::First, false) } else { (Base::Current, additive) }
    }
}

/// What each base of a role stands for.
fn bases(switches: &Switches, track_base: Base, additive: bool) -> [Base; 3] {
    match switches.mixer {
        Mixer::Ownership => [Base::Setup, Base::First, Base::Current],
        Mixer::Roles if additive => [track_base; 3],
        Mixer::Roles => [Base::Setup, track_base, track_base],
    }
}

impl<'a> Weighting<'a> {
    fn fading_out(entry: &EntryState, later: &'a [EntryState], is_oldest: bool, switches: &Switches) -> Self {
        let (successor, progress) = (&later[0], later[0].progress());
        let is_cut = successor.fade_length == 0.0 && switches.mixer == Mixer::Roles;
        let lead = if is_cut { &later[later.len() - 1] } else { entry };
        let (mut track_base, additive) = entry.track_mode(switches, lead.additive);
        if is_cut && (entry.track == 0 || switches.every_track_resets) {
            track_base = Base::Setup;
        }
        let whole = entry.weight
            * match switches.mixer {
                Mixer::Roles => successor.carry,
                Mixer::Ownership if is_oldest => 1.0,
                Mixer::Ownership => entry.progress(),
            };
        let fading = whole * (1.0 - progress);
        // What the successor leaves uncovered. Dividing by it makes the two add up to a plain fade.
        let uncovered = 1.0 - progress * successor.weight;
        let (held, later) = match switches.mixer {
            Mixer::Roles if additive => (fading, &[][..]),
            Mixer::Ownership if uncovered > 0.0 => (fading / uncovered, later),
            _ => (whole, later),
        };
        Self {
            bases: bases(switches, track_base, additive),
            weights: [fading, held],
            later,
            additive,
            out: true,
        }
    }

    #[inline(always)]
    fn mix(&self, role: Role) -> Mix {
        let mut weight = self.weights[usize::from(role.is_held)];
        if role.releaser != 0 && role.is_held && !self.later.is_empty() {
            weight *= self.unreleased(role.releaser);
        }
        Mix { weight, base: self.bases[role.base as usize], additive: self.additive, out: self.out }
    }

    /// How much of a held timeline the entry with this id has not yet let go of.
    #[cold]
    fn unreleased(&self, releaser: u32) -> f32 {
        1.0 - self.later.iter().find(|entry| entry.id.get() == releaser).map_or(1.0, EntryState::progress)
    }
}
