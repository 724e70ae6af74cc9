//! A skeleton's animation tracks and events.

use marionet::skeleton::{self as played, Entry};

use super::prelude::*;
use super::skeletons::SkeletonHandle;

/// How a crossfade speeds up and slows down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Easing {
    Linear,
    Smooth,
    SlowFast,
    FastSlow,
    Circle,
}

/// A setting of one playing of an animation. Times are seconds, and a flag is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum EntrySetting {
    Loop,
    Speed,
    /// The crossfade from what played before.
    Fade,
    /// An `mn_easing`.
    Easing,
    /// The wait before it starts.
    Delay,
    /// Where its clock stands.
    Time,
    /// When the track empties.
    EndAfter,
    /// How strongly it is applied, from 0 to 1.
    Weight,
    /// Adds to lower tracks instead of replacing them.
    Additive,
    Reverse,
    /// Keeps what played before at full strength during the fade.
    HoldPrevious,
    ShortestRotation,
    /// How far it may have faded out and still fire events.
    EventThreshold,
    /// The same for switching attachments.
    AttachmentThreshold,
    /// The same for changing the draw order.
    DrawOrderThreshold,
    /// The least weight at which its attachments stay.
    WeightThreshold,
}

/// In the order of [`EntrySetting`].
const SETTERS: &[for<'a> fn(Entry<'a>, f64) -> Entry<'a>] = &[
    |entry, flag| entry.set_looping(flag != 0.0),
    |entry, speed| entry.speed(speed),
    |entry, seconds| entry.fade(seconds),
    |entry, easing| entry.easing(EASINGS[easing as usize]),
    |entry, seconds| entry.delay(seconds),
    |entry, seconds| entry.time(seconds),
    |entry, seconds| entry.end_after(seconds),
    |entry, weight| entry.weight(weight as f32),
    |entry, flag| entry.additive(flag != 0.0),
    |entry, flag| entry.reverse(flag != 0.0),
    |entry, flag| entry.hold_previous(flag != 0.0),
    |entry, flag| entry.shortest_rotation(flag != 0.0),
    |entry, share| entry.event_threshold(share as f32),
    |entry, share| entry.attachment_threshold(share as f32),
    |entry, share| entry.draw_order_threshold(share as f32),
    |entry, weight| entry.weight_threshold(weight as f32),
];
const EASINGS: &[played::Easing] = {
    use played::Easing::{Circle, FastSlow, Linear, SlowFast, Smooth};
    &[Linear, Smooth, SlowFast, FastSlow, Circle]
};

/// What a track is playing.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Playing {
    pub size: u32,
    /// The entry's id, or 0 if the track is empty.
    pub entry: u32,
    /// Seconds into the animation.
    pub time: f64,
    /// Seconds since it started, over all loops.
    pub elapsed: f64,
    /// NULL while the track fades out.
    pub animation: Text,
    pub is_looping: Flag,
    /// Whether it has reached its end at least once.
    pub is_complete: Flag,
}

/// What a skeleton reports. The words are Spine's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum EventKind {
    /// There are no more events.
    None,
    /// The animation became its track's current one.
    Start,
    /// Another took its place. It may still be fading out.
    Interrupt,
    /// It will not be applied again.
    End,
    /// It reached its end, or the end of a loop.
    Complete,
    /// An event that the animator placed.
    Cue,
}

/// One event. The fields from `name` on are those of a cue, and else zero.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Event {
    pub size: u32,
    pub kind: EventKind,
    pub track: u32,
    /// The id of the entry that it came from.
    pub entry: u32,
    pub animation: Text,
    pub name: Text,
    pub string: Text,
    /// NULL for none.
    pub audio: Text,
    pub time: f64,
    pub int_value: i32,
    pub float_value: f32,
    pub volume: f32,
    pub balance: f32,
}

fn track_index(track: u32) -> Result<u8> {
    track.try_into().map_err(|_| Error::invalid_argument(format!("tracks are from 0 to 255, not {track}")))
}

fn find_entry(skeleton: &mut mn::Skeleton, id: u32) -> Result<Entry<'_>> {
    skeleton
        .entry(id)
        .ok_or_else(|| Error::new(mn::ErrorKind::StaleHandle, "the entry has ended, or was never made"))
}

/// Plays an animation now, in place of all that its track has. Tracks are from 0 to 255, and higher ones lie over
/// lower ones. The pose follows at the next advance. `entry` gets an id above 0, for settings and events.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_play(
    skeleton: SkeletonHandle,
    track: u32,
    animation: Text,
    looping: Flag,
    entry: Out<u32>,
) -> Status {
    call(|| {
        skeleton.with(|skeleton| {
            let played = skeleton.track(track_index(track)?).play(animation.get("animation")?)?;
            entry.set(played.set_looping(looping.get()).id().get())
        })
    })
}

/// Plays an animation after the last one on its track. A `delay` above 0 counts from that one's start; 0 or less,
/// from its end.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_queue(
    skeleton: SkeletonHandle,
    track: u32,
    animation: Text,
    looping: Flag,
    delay: f64,
    entry: Out<u32>,
) -> Status {
    call(|| {
        skeleton.with(|skeleton| {
            let queued = skeleton
                .track(track_index(track)?)
                .queue_after(animation.get("animation")?, finite(delay)?)?;
            entry.set(queued.set_looping(looping.get()).id().get())
        })
    })
}

/// Fades a track out and empties it.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_fade_out(
    skeleton: SkeletonHandle,
    track: u32,
    seconds: f64,
    entry: Out<u32>,
) -> Status {
    call(|| {
        skeleton.with(|skeleton| {
            entry.set(skeleton.track(track_index(track)?).fade_out(finite(seconds)?).id().get())
        })
    })
}

/// The same after what is queued. `delay` is as for `mn_skeleton_queue`.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_queue_fade_out(
    skeleton: SkeletonHandle,
    track: u32,
    seconds: f64,
    delay: f64,
    entry: Out<u32>,
) -> Status {
    call(|| {
        skeleton.with(|skeleton| {
            entry.set(
                skeleton
                    .track(track_index(track)?)
                    .queue_fade_out(finite(seconds)?, finite(delay)?)
                    .id()
                    .get(),
            )
        })
    })
}

/// Changes a setting of an entry that is playing, queued or fading out.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_set_entry(
    skeleton: SkeletonHandle,
    entry: u32,
    setting: Code<EntrySetting>,
    value: f64,
) -> Status {
    call(|| {
        let (set, value) = (setting.pick("setting", SETTERS)?, finite(value)?);
        if setting.number() == EntrySetting::Easing as u32 {
            Code::<Easing>::new(value as u32).pick("easing", EASINGS)?;
        }
        skeleton.with(|skeleton| find_entry(skeleton, entry).map(|entry| _ = set(entry, value)))
    })
}

/// Plays only the part of an entry's animation between two times.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_set_entry_range(
    skeleton: SkeletonHandle,
    entry: u32,
    start: f64,
    end: f64,
) -> Status {
    call(|| {
        let (start, end) = (finite(start)?, finite(end)?);
        skeleton.with(|skeleton| find_entry(skeleton, entry).map(|entry| _ = entry.range(start, end)))
    })
}

/// Empties a track. The pose stays as it is.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_clear_track(skeleton: SkeletonHandle, track: u32) -> Status {
    call(|| skeleton.with(|skeleton| track_index(track).map(|track| skeleton.track(track).clear())))
}

/// Empties all tracks.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_clear_tracks(skeleton: SkeletonHandle) -> Status {
    call(|| skeleton.change(mn::Skeleton::clear_tracks))
}

/// What a track is playing.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_get_playing(
    skeleton: SkeletonHandle,
    track: u32,
    playing: Info<Playing>,
) -> Status {
    call(|| {
        skeleton.with(|skeleton| {
            let now = skeleton.playing(track_index(track)?);
            playing.set(Playing {
                size: 0,
                entry: now.map_or(0, |now| now.id().get()),
                time: now.map_or(0.0, |now| now.time()),
                elapsed: now.map_or(0.0, |now| now.elapsed()),
                animation: Text::lend_optional(now.and_then(|now| now.animation().map(|_| now.name()))),
                is_looping: now.is_some_and(|now| now.is_looping()).into(),
                is_complete: now.is_some_and(|now| now.is_complete()).into(),
            })
        })
    })
}

/// Sets the crossfade between animations for which no other is set. At first it is 0.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_set_default_fade(skeleton: SkeletonHandle, seconds: f64) -> Status {
    call(|| {
        let seconds = finite(seconds)?;
        skeleton.change(|skeleton| skeleton.set_default_fade(seconds))
    })
}

/// Sets the crossfade from one animation to another.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_set_fade(
    skeleton: SkeletonHandle,
    from: Text,
    to: Text,
    seconds: f64,
) -> Status {
    call(|| {
        skeleton.with(|skeleton| {
            skeleton.set_fade(from.get("animation")?, to.get("animation")?, finite(seconds)?)
        })
    })
}

/// Multiplies the time that all tracks are given.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_set_speed(skeleton: SkeletonHandle, speed: f64) -> Status {
    call(|| {
        let speed = finite(speed)?;
        skeleton.change(|skeleton| skeleton.set_speed(speed))
    })
}

/// What `mn_skeleton_set_speed` was given. At first it is 1.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_get_speed(skeleton: SkeletonHandle, speed: Out<f64>) -> Status {
    call(|| skeleton.with(|skeleton| speed.set(skeleton.speed())))
}

/// Takes the oldest event. Call it after each advance, until the kind is NONE; old events that nobody takes are dropped.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_next_event(skeleton: SkeletonHandle, event: Info<Event>) -> Status {
    call(|| {
        event.check()?;
        let next = skeleton.with(|skeleton| Ok(skeleton.next_event()))?;
        let (next, cue) = (next.as_ref(), next.as_ref().and_then(played::Event::cue));
        event.set(Event {
            size: 0,
            kind: match next.map(played::Event::kind) {
                None => EventKind::None,
                Some(played::EventKind::Start) => EventKind::Start,
                Some(played::EventKind::Interrupt) => EventKind::Interrupt,
                Some(played::EventKind::End) => EventKind::End,
                Some(played::EventKind::Complete) => EventKind::Complete,
                Some(_) => EventKind::Cue,
            },
            track: next.map_or(0, |event| event.track().into()),
            entry: next.map_or(0, |event| event.entry().get()),
            animation: Text::lend_optional(next.map(played::Event::animation)),
            name: Text::lend_optional(cue.map(played::Cue::name)),
            string: Text::lend_optional(cue.map(played::Cue::string)),
            audio: Text::lend_optional(cue.and_then(played::Cue::audio)),
            time: cue.map_or(0.0, played::Cue::time),
            int_value: cue.map_or(0, played::Cue::int),
            float_value: cue.map_or(0.0, played::Cue::float),
            volume: cue.map_or(0.0, played::Cue::volume),
            balance: cue.map_or(0.0, played::Cue::balance),
        })
    })
}
