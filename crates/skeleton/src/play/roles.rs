//! What each timeline blends from, and how it is weighted while its entry fades out.
//!
//! Two needs shape the rules. The first writer of a property must blend from setup, so that last
//! frame's value does not linger. And a property that both animations key must not sag towards
//! setup in mid-fade, so the old entry holds it while the new one blends over it.

use super::{EntryState, Player};
use crate::apply::Base;
use crate::rig::{Claims, Mixer, PhysicsSetting, Rig, SettingChannels, Target, properties};

#[derive(Clone, Copy, Debug)]
pub(super) struct Role {
    /// Up to 4.2, `Current` stands for the track's base, whatever that is when applying.
    pub(super) base: Base,
    pub(super) is_held: bool,
    /// The serial of the later entry whose fade lets go of a held timeline, or 0.
    pub(super) releaser: u32,
}

impl Default for Role {
    fn default() -> Self {
        Self { base: Base::Current, is_held: false, releaser: 0 }
    }
}

impl Player {
    pub(super) fn assign_roles(&mut self, rig: &Rig) {
        self.claimed.iter_mut().for_each(|claims| claims.reset(rig));
        let [lower, own] = &mut self.claimed;
        for track in &mut self.tracks {
            let (mut rest, mut is_oldest) = (track.chain.as_mut_slice(), true);
            while let Some((entry, later)) = rest.split_first_mut() {
                let always_claims =
                    if rig.switches.oldest_additive_entry_claims { is_oldest } else { later.is_empty() };
                match rig.switches.mixer {
                    Mixer::Roles if entry.additive && !always_claims => {}
                    Mixer::Roles => entry.take_roles(rig, later, own),
                    Mixer::Ownership => entry.take_ownership(rig, later, lower, own),
                }
                (rest, is_oldest) = (later, false);
            }
            if rig.switches.mixer == Mixer::Ownership {
                lower.absorb(own);
            }
        }
    }
}

impl EntryState {
    fn keys(&self, rig: &Rig, target: &Target) -> bool {
        self.animation_in(rig).clip(rig).claims.has_any(properties(rig, target))
    }

    /// The rules up to 4.2. `later` are the newer entries of the chain.
    fn take_roles(&mut self, rig: &Rig, later: &[Self], claimed: &mut Claims) {
        let switches = &rig.switches;
        for (timeline, given) in self.animation_in(rig).timelines.iter().zip(&mut self.memory.roles) {
            let target = &timeline.target;
            let opens = claimed.add(properties(rig, target));
            let is_never_held =
                matches!(target, Target::Attachment(..) | Target::DrawOrder(_) | Target::Events(_))
                    && !switches.steps_apply_going_out;
            let mut role = Role { base: if opens { Base::Setup } else { Base::Current }, ..Role::default() };
            match later {
                [successor, ..] if successor.holds_previous => {
                    role.is_held = true;
                    if switches.hold_previous_always_resets {
                        role.base = Base::Setup;
                    }
                }
                [successor, rest @ ..] if opens && !is_never_held && successor.keys(rig, target) => {
                    let mut leaving = rest.iter().filter(|entry| !entry.keys(rig, target));
                    role.is_held = true;
                    role.releaser = releaser(
                        leaving.find(|entry| entry.fade_length > 0.0 || !switches.release_skips_cuts),
                    );
                }
                _ => {}
            }
            *given = role;
        }
    }

    /// The rules of 4.3.
    fn take_ownership(&mut self, rig: &Rig, later: &[Self], lower: &Claims, own: &mut Claims) {
        for (timeline, given) in self.animation_in(rig).timelines.iter().zip(&mut self.memory.roles) {
            let target = &timeline.target;
            let is_in = |claims: &Claims| {
                claims.has_any(properties(rig, target))
                    || matches!(target, Target::Folder(_)) && claims.has_draw_order()
            };
            let base = match () {
                () if is_in(lower) => Base::Current,
                () if is_in(own) => Base::First,
                () => Base::Setup,
            };
            own.add(properties(rig, target));

            let is_summable = is_summable(target);
            let replaces = |entry: &Self| entry.keys(rig, target) && !(entry.additive && is_summable);
            let can_hold = target.channels() > 0 && !(self.additive && is_summable);
            let is_held = can_hold && later.first().is_some_and(replaces);
            *given = Role {
                base,
                is_held: if self.holds_are_frozen { given.is_held } else { is_held },
                releaser: if is_held { releaser(later.iter().find(|entry| !replaces(entry))) } else { 0 },
            };
        }
    }
}

/// An entry that cuts in has no fade along which to let go.
fn releaser(entry: Option<&EntryState>) -> u32 {
    entry.filter(|entry| entry.fade_length > 0.0).map_or(0, |entry| entry.id.get())
}

fn is_summable(target: &Target) -> bool {
    let is_force = |setting| matches!(setting, PhysicsSetting::Wind | PhysicsSetting::Gravity);
    match *target {
        Target::Setting(_, SettingChannels::Physics(setting)) | Target::GlobalPhysics(setting) => {
            is_force(setting)
        }
        Target::Setting(_, channels) => {
            matches!(
                channels,
                SettingChannels::TransformMixes | SettingChannels::PathPosition | SettingChannels::SliderMix
            )
        }
        Target::Bone(..) | Target::Deform(_) => true,
        _ => false,
    }
}
