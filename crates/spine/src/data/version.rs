//! Spine versions, and the differences between them that change numbers.
//!
//! Readers remove every difference that is only a matter of spelling. What is left is named here,
//! and no other code compares versions to pose or to play.

/// The Spine release whose format and behaviour a rig follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    V2_1,
    V3_0,
    /// 3.1.00 to 3.1.04, which differ from the rest of 3.1 only in their binary layout.
    V3_1_0,
    V3_1_5,
    V3_2,
    /// And 3.4, which changed nothing.
    V3_3,
    V3_5,
    V3_6,
    V3_7,
    V3_8,
    V4_0,
    V4_1,
    V4_2,
    V4_3,
}

/// When bones are computed, among the constraints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheduling {
    /// 2.1: the bones at and below an IK chain are computed just before it is solved, and again after.
    AroundChains,
    /// 3.0 to 3.2: each bone once, in file order, with each constraint straight after one of them.
    InFileOrder,
    /// From 3.3: whenever a constraint needs them.
    OnDemand,
}

/// How local values and world transforms are kept in step while constraints edit either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Propagation {
    /// 3.x: a bone computed again starts from its animated values, losing earlier edits.
    Forgetful,
    /// 4.0 to 4.2: each edit updates the other space at once.
    Eager,
    /// 4.3: each space is flagged as outdated, and updated when needed.
    Lazy,
}

/// How local values are recovered from a world transform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recovery {
    /// Up to 4.1: as if every bone inherited everything.
    IgnoresInherit,
    /// 4.2: by inherit mode, but not a true inverse.
    Approximate,
    /// 4.3.
    Exact,
}

/// How a crossfade picks each timeline's base and weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mixer {
    /// Up to 4.2: roles, with *hold previous* and a carry for interrupted fades.
    Roles,
    /// 4.3: a property belongs to the first track that keys it.
    Ownership,
}

/// Declares the switches, each with the range of versions in which it is on. In the first list 3.6 stands for all
/// earlier versions too, and the second has the ways in which those differ from it.
macro_rules! switches {
    (
        $($(#[$doc:meta])* $name:ident: $versions:pat,)*;
        $($(#[$early_doc:meta])* $early_name:ident: $early_versions:pat,)*
    ) => {
        /// Behaviour that depends on the version.
        #[derive(Clone, Copy, Debug)]
        pub struct Switches {
            pub propagation: Propagation,
            pub recovery: Recovery,
            pub mixer: Mixer,
            pub scheduling: Scheduling,
            $($(#[$doc])* pub $name: bool,)*
            $($(#[$early_doc])* pub $early_name: bool,)*
        }

        impl Switches {
            pub fn of(version: Version) -> Self {
                use Version::*;
                let (propagation, recovery, mixer) = match version {
                    V4_0 | V4_1 => (Propagation::Eager, Recovery::IgnoresInherit, Mixer::Roles),
                    V4_2 => (Propagation::Eager, Recovery::Approximate, Mixer::Roles),
                    V4_3 => (Propagation::Lazy, Recovery::Exact, Mixer::Ownership),
                    _ => (Propagation::Forgetful, Recovery::IgnoresInherit, Mixer::Roles),
                };
                let scheduling = match version {
                    V2_1 => Scheduling::AroundChains,
                    V3_0 | V3_1_0 | V3_1_5 | V3_2 => Scheduling::InFileOrder,
                    _ => Scheduling::OnDemand,
                };
                Self {
                    propagation,
                    recovery,
                    mixer,
                    scheduling,
                    $($name: matches!(version.max(V3_6), $versions),)*
                    $($early_name: matches!(version, $early_versions),)*
                }
            }
        }
    };
}

switches! {
    // Inherit modes under a scaled skeleton.
    /// The skeleton has flips, which the no-scale modes read from the parent as it is.
    flips_not_scales: V3_6,
    /// No-rotation bones measure their parent's area with the skeleton's scale left in.
    no_rotation_area_is_scaled: V3_6 | V3_7 | V3_8 | V4_0 | V4_1,
    /// No-rotation bones get the skeleton's scale twice.
    no_rotation_scales_twice: V3_6 | V3_7,
    /// Collapsed bones are recognised by smaller thresholds.
    fine_thresholds: V4_3,

    // IK.
    ik_heeds_inherit: V3_8 | V4_0 | V4_1 | V4_2 | V4_3,
    ik_heeds_skeleton_flip: V4_1 | V4_2 | V4_3,
    /// Under a parent whose determinant is tiny, a bone aims at nothing.
    ik_guards_small_parents: V4_1 | V4_2 | V4_3,
    /// A chain whose upper segment has no length is solved as one bone.
    ik_skips_empty_segment: V3_8 | V4_0 | V4_1 | V4_2 | V4_3,
    /// A stretching chain puts the child on its parent's axis and may scale y too.
    ik_stretch_is_full: V4_0 | V4_1 | V4_2 | V4_3,
    ik_chain_needs_normal_inherit: V4_2 | V4_3,
    ik_chain_keeps_shear: V4_3,
    /// A half turn goes counter-clockwise whichever way it was measured.
    ik_half_turn_is_positive: V4_3,

    // Transform constraints.
    local_transform_turns_short_way: V3_6 | V3_7 | V3_8 | V4_0 | V4_1,
    transform_idle_test_skips_scale_y: V4_0,
    /// World scaling needs a positive mix, and local scaling a positive scale.
    transform_scale_needs_positive: V3_6 | V3_7 | V3_8,
    local_scale_and_shear_need_positive_mix: V3_6,

    // Paths.
    path_needs_positive_mix: V3_6 | V3_7 | V3_8,
    /// A bone without length takes no room, unless the spacing is even.
    path_skips_empty_bones: V3_6 | V3_7 | V3_8,
    /// Fixed spacing is even like percent, and both follow the bone's scale in chain-scale mode.
    path_fixed_spacing_is_even: V3_6,
    /// A fixed position grows with the path when that is measured anew.
    path_position_follows_length: V3_7 | V3_8,
    /// A curve's start is sampled just after it, instead of along its handle.
    path_nudges_curve_start: V3_6,
    path_gaps_are_never_negative: V4_3,
    closed_path_restarts_chords: V4_3,
    /// The bones of paths in skins that are not worn are computed before a path constraint too.
    path_requires_all_skins: V3_6 | V3_7 | V3_8 | V4_0 | V4_1 | V4_2,

    physics_is_smoothed: V4_3,
    deform_survives_attachment_change: V4_0 | V4_1 | V4_2 | V4_3,
    clip_can_close_clip: V4_3,
    /// Meshes are mapped as if the atlas region had not been trimmed.
    meshes_ignore_trim: V3_6,

    // Timelines.
    rotation_goes_short_way: V3_6 | V3_7 | V3_8,
    /// Each kind of timeline is one property, so colour and two-colour keys do not overlap.
    color_kinds_are_disjoint: V3_6 | V3_7 | V3_8,
    all_colors_are_clamped: V3_6 | V3_7 | V3_8 | V4_3,
    additive_scale_follows_sign: V3_7 | V3_8,
    constraint_settings_can_add: V4_3,
    deform_snaps_in: V3_6,
    last_deform_key_adds_again: V3_7,
    /// Before its first key, a stepped state returns to setup for the first writer of a track too.
    first_writer_restores: V3_7 | V3_8 | V4_0 | V4_1 | V4_2 | V4_3,
    /// The same while fading out.
    first_writer_restores_going_out: V4_3,
    /// Attachments and draw order follow their keys while fading out, with no notion of firmness.
    steps_apply_going_out: V3_6 | V3_7,
    sequence_applies_going_out: V4_1,
    sequence_length_is_shown_attachments: V4_3,

    // Crossfades.
    /// A cut, or an entry at full weight, blends from setup on every track.
    every_track_resets: V3_6,
    /// A held timeline is released by the first later entry that fades in and does not key it.
    release_skips_cuts: V3_6,
    hold_previous_always_resets: V3_7,
    /// The additive entries that claim nothing are all but the oldest, not all but the newest.
    oldest_additive_entry_claims: V3_7 | V3_8,
    /// A slot that was never set firmly is not returned to setup.
    untouched_slots_keep_attachment: V3_8,
    /// An arc of more than a full turn shrinks again when the bone crosses back.
    long_arcs_unwind: V4_2 | V4_3,
    /// Rotation memory waits for the first key, and notices whole turns.
    arcs_are_unwrapped: V3_6,

    // Clocks and queues.
    fade_ends_once_applied: V4_2 | V4_3,
    loops_are_counted: V4_2 | V4_3,
    delays_are_never_negative: V4_2 | V4_3,
    /// An empty predecessor is followed at once, and a queued fade-out subtracts both fade lengths.
    early_delay_rules: V3_6 | V3_7 | V3_8,
    /// An automatic delay ignores how long the predecessor has run, unless it loops.
    delay_ignores_clock: V3_6,
    hand_over_sets_clock: V3_6 | V3_7,
    /// Fades run at their entry's speed.
    fades_follow_speed: V3_6,
    only_twin_entries_are_discarded: V4_3,
    reversed_entries_fire_events: V4_3,
    events_stay_inside_window: V4_3,
    ;
    /// Bones hand down an angle, a scale and flips instead of a matrix, so that none is ever skewed.
    bones_never_skew: V2_1,
    /// A bone that inherits only scale takes its ancestors as they were before IK turned them.
    inherited_scale_ignores_ik: V3_0,
    /// A bone that inherits neither rotation nor scale is not flipped with the skeleton.
    loose_bones_ignore_flips: V3_0,

    /// IK starts from the animated values, whatever earlier constraints did.
    ik_starts_afresh: V2_1 | V3_0 | V3_1_0 | V3_1_5 | V3_2 | V3_3,
    /// The wanted angle is folded instead of the turn, so a partial mix can go the long way round.
    ik_folds_goal: V3_0 | V3_1_0 | V3_1_5 | V3_2,
    /// One bone is aimed by angles in the world, not in its parent's space.
    ik_aims_in_world: V3_0 | V3_1_0 | V3_1_5,
    /// An unevenly scaled chain is measured before its lower bone is put on the upper one's axis.
    ik_measures_before_straightening: V3_0,

    /// A transform constraint runs after its target too, not only after its bone.
    transform_waits_for_target: V3_0,
    transform_needs_positive_mixes: V3_0 | V3_1_0 | V3_1_5 | V3_2 | V3_3,
    /// The angles that transform and path constraints add keep their sense under a mirrored target.
    offsets_ignore_mirroring: V3_0 | V3_1_0 | V3_1_5 | V3_2 | V3_3,
    /// Spacing is in world units, whatever a bone's scale.
    path_spacing_is_unscaled: V3_3 | V3_5,
}
