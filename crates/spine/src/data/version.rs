//! Spine versions, and the differences between them that change numbers.
//!
//! Readers remove every difference that is only a matter of spelling. What is left is named here,
//! and no other code compares versions to pose or to play.

/// The Spine release whose format and behaviour a rig follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    V3_6,
    V3_7,
    V3_8,
    V4_0,
    V4_1,
    V4_2,
    V4_3,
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

/// Declares the switches, each with the range of versions in which it is on.
macro_rules! switches {
    ($($(#[$doc:meta])* $name:ident: $versions:pat,)*) => {
        /// Behaviour that depends on the version.
        #[derive(Clone, Copy, Debug)]
        pub struct Switches {
            pub propagation: Propagation,
            pub recovery: Recovery,
            pub mixer: Mixer,
            $($(#[$doc])* pub $name: bool,)*
        }

        impl Switches {
            pub fn of(version: Version) -> Self {
                use Version::{V3_6, V3_7, V3_8, V4_0, V4_1, V4_2, V4_3};
                let (propagation, recovery, mixer) = match version {
                    V3_6 | V3_7 | V3_8 => (Propagation::Forgetful, Recovery::IgnoresInherit, Mixer::Roles),
                    V4_0 | V4_1 => (Propagation::Eager, Recovery::IgnoresInherit, Mixer::Roles),
                    V4_2 => (Propagation::Eager, Recovery::Approximate, Mixer::Roles),
                    V4_3 => (Propagation::Lazy, Recovery::Exact, Mixer::Ownership),
                };
                Self { propagation, recovery, mixer, $($name: matches!(version, $versions),)* }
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
}
