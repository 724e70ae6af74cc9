//! Playing animations on tracks.

use std::fmt;

use marionet_core::Result;

use crate::math::{tame, tame_f32};
use crate::play::EntryState;
use crate::rig::{Attachment, Target};
use crate::{AnimationId, Easing, EntryId, Event, Find, Rig, Skeleton};

/// A layer of animation. Higher tracks are applied over lower ones.
#[derive(Debug)]
pub struct Track<'a> {
    skeleton: &'a mut Skeleton,
    index: u8,
}

/// One playing of an animation, current or queued, whose settings can be changed in a chain.
#[derive(Debug)]
pub struct Entry<'a>(pub(crate) &'a mut EntryState);

/// What a track is playing.
#[derive(Clone, Copy)]
pub struct Playing<'a> {
    rig: &'a Rig,
    entry: &'a EntryState,
}

impl Skeleton {
    /// Plays an animation once on track 0, fading from what was playing and dropping the queue.
    /// The pose changes at the next [`advance`](Self::advance).
    pub fn play(&mut self, animation: impl Find<AnimationId>) -> Result<Entry<'_>> {
        self.track(0).play(animation)
    }

    /// Plays an animation on track 0 when the last one queued there completes.
    pub fn queue(&mut self, animation: impl Find<AnimationId>) -> Result<Entry<'_>> {
        self.track(0).queue(animation)
    }

    /// One of the layers of animation.
    pub fn track(&mut self, index: u8) -> Track<'_> {
        Track { skeleton: self, index }
    }

    /// The current animation of a track.
    pub fn playing(&self, track: u8) -> Option<Playing<'_>> {
        Some(Playing { rig: &self.rig, entry: self.player.current(track)? })
    }

    /// Stops everything at once, and leaves the pose as it is.
    pub fn clear_tracks(&mut self) {
        self.player.clear_all();
    }

    /// How long crossfades last unless [`set_fade`](Self::set_fade) says otherwise. Default 0.
    pub fn set_default_fade(&mut self, seconds: f64) {
        self.player.default_fade = length(seconds);
    }

    /// How long the crossfade from one animation to another lasts.
    pub fn set_fade(
        &mut self,
        from: impl Find<AnimationId>,
        to: impl Find<AnimationId>,
        seconds: f64,
    ) -> Result<()> {
        self.player.set_fade(self.rig.find(from)?, self.rig.find(to)?, length(seconds));
        Ok(())
    }

    /// The speed of all tracks.
    pub fn speed(&self) -> f64 {
        self.player.speed
    }

    /// Speeds up, slows or with 0 pauses all tracks. Physics keeps real time.
    pub fn set_speed(&mut self, speed: f64) {
        self.player.speed = tame(speed);
    }

    /// Takes what has happened, oldest first. Events that the iterator is not asked for stay.
    ///
    /// All events of the latest frame are kept, and up to 64 older ones, so a game that ignores
    /// them leaks nothing.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        std::iter::from_fn(|| self.next_event())
    }

    /// Takes the oldest event alone, which leaves the skeleton free to be told what to do about it.
    pub fn next_event(&mut self) -> Option<Event> {
        self.player.notes.pop(&self.rig)
    }

    /// Whether [`next_event`](Self::next_event) has one to give.
    pub fn has_events(&self) -> bool {
        !self.player.notes.is_empty()
    }

    /// The entry whose [`EntryId::get`] is `id`, for as long as it is queued, playing or fading out.
    pub fn entry(&mut self, id: u32) -> Option<Entry<'_>> {
        self.player.entry_mut(id).map(Entry)
    }

    /// Finds an animation, and takes the memory that its deforms will need so that frames do not.
    fn prepare(&mut self, animation: impl Find<AnimationId>) -> Result<AnimationId> {
        let id = self.rig.find(animation)?;
        self.reserve_deforms(id);
        Ok(id)
    }

    fn reserve_deforms(&mut self, animation: AnimationId) {
        for timeline in &self.rig.animations[animation.index()].timelines {
            let Target::Deform(deform) = &timeline.target else { continue };
            let owner: &Attachment = &self.rig.attachments[deform.0.attachment.index()];
            let needed = owner.vertices().map_or(0, |vertices| vertices.deform_len());
            for slot in &deform.0.slots {
                let offsets = &mut self.pose.slots[slot.index()].deform;
                offsets.reserve_exact(needed.saturating_sub(offsets.len()));
            }
        }
    }
}

impl<'a> Track<'a> {
    /// Plays an animation once, fading from what was playing and dropping the queue.
    pub fn play(self, animation: impl Find<AnimationId>) -> Result<Entry<'a>> {
        let animation = self.skeleton.prepare(animation)?;
        Ok(Entry(self.skeleton.player.play(&self.skeleton.rig, self.index, Some(animation))))
    }

    /// Plays an animation so that its fade ends as the last one queued completes, or at once if
    /// the track is empty.
    pub fn queue(self, animation: impl Find<AnimationId>) -> Result<Entry<'a>> {
        self.queue_after(animation, 0.0)
    }

    /// Plays an animation `delay` seconds after the last one queued started. A delay of 0 or less
    /// counts from when [`queue`](Self::queue) would start it.
    pub fn queue_after(self, animation: impl Find<AnimationId>, delay: f64) -> Result<Entry<'a>> {
        let animation = self.skeleton.prepare(animation)?;
        Ok(Entry(self.skeleton.player.queue(&self.skeleton.rig, self.index, Some(animation), tame(delay))))
    }

    /// Fades the track's effect out, towards lower tracks and the setup pose, and then empties it.
    /// An animation that is queued behind this fades in from nothing.
    pub fn fade_out(self, seconds: f64) -> Entry<'a> {
        Entry(self.skeleton.player.fade_out(&self.skeleton.rig, self.index, length(seconds)))
    }

    /// The same after the last animation queued; `delay` is as in [`queue_after`](Self::queue_after).
    pub fn queue_fade_out(self, seconds: f64, delay: f64) -> Entry<'a> {
        Entry(self.skeleton.player.queue_fade_out(
            &self.skeleton.rig,
            self.index,
            length(seconds),
            tame(delay),
        ))
    }

    /// Stops at once, and leaves the pose as it is.
    pub fn clear(self) {
        self.skeleton.player.clear(self.index);
    }

    /// The current entry, to change its settings.
    pub fn current(self) -> Option<Entry<'a>> {
        self.skeleton.player.current_mut(self.index).map(Entry)
    }
}

/// Declares setters that assign one field and return the entry.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($argument:ident: $type:ty) { $field:ident = $value:expr })*) => {$(
        $(#[$doc])*
        pub fn $name(self, $argument: $type) -> Self {
            self.0.$field = $value;
            self
        }
    )*};
}

impl Entry<'_> {
    /// What its [`Event`]s will name it by.
    pub fn id(&self) -> EntryId {
        self.0.id
    }

    /// Repeats without end.
    pub fn looping(self) -> Self {
        self.set_looping(true)
    }

    /// Plays only the part between two times of the animation.
    pub fn range(self, start: f64, end: f64) -> Self {
        (self.0.start, self.0.end) = (tame(start), tame(end));
        self
    }

    setters! {
        /// Repeats, or holds the last pose.
        set_looping(looping: bool) { looping = looping }
        /// Default 1. To play backwards use [`reverse`](Self::reverse), not a negative speed.
        speed(speed: f64) { speed = tame(speed) }
        /// How strongly it overrides lower tracks and the setup pose. Default 1.
        weight(weight: f32) { weight = tame_f32(weight) }
        /// How long the crossfade into it lasts. A queued entry keeps its starting time.
        fade(seconds: f64) { fade_length = length(seconds) }
        /// The pace of that crossfade.
        easing(easing: Easing) { easing = easing }
        /// Waits before it starts. For a queued entry, counted from the start of the one before.
        delay(seconds: f64) { delay = tame(seconds) }
        /// Jumps to this many seconds after its start.
        time(seconds: f64) { clock = tame(seconds) }
        /// Empties the track once it has played this long, unless something is queued.
        end_after(seconds: f64) { lifetime = tame(seconds) }
        /// Adds to lower tracks instead of replacing them. A lower track must key the same
        /// properties, or the sum grows with every frame (not so in 4.3 rigs).
        additive(additive: bool) { additive = additive }
        /// Plays backwards. Rigs older than 4.3 fire no cues then.
        reverse(reverse: bool) { reverse = reverse }
        /// Keeps the previous animation at full weight during the crossfade, so that a lower
        /// track does not show through. 4.3 rigs need no such help, and ignore it.
        hold_previous(hold: bool) { holds_previous = hold }
        /// Turns bones the short way in each frame of a crossfade, even if they then jump.
        shortest_rotation(shortest: bool) { shortest_rotation = shortest }
        /// Cues still fire until this fraction of its fade-out has passed. Default 0.
        event_threshold(fraction: f32) { event_threshold = tame_f32(fraction) }
        /// Its attachment keys count until this fraction of its fade-out has passed. Default 0.
        attachment_threshold(fraction: f32) { attachment_threshold = tame_f32(fraction) }
        /// Its draw order keys count until this fraction of its fade-out has passed. Default 0.
        draw_order_threshold(fraction: f32) { order_threshold = tame_f32(fraction) }
        /// Its attachment keys count only while its weight is at least this. Default 0.
        weight_threshold(weight: f32) { weight_threshold = tame_f32(weight) }
    }
}

impl<'a> Playing<'a> {
    /// What its [`Event`]s name it by.
    pub fn id(self) -> EntryId {
        self.entry.id
    }

    /// `None` during a fade-out.
    pub fn animation(self) -> Option<AnimationId> {
        self.entry.animation
    }

    /// The animation's name; `<empty>` during a fade-out.
    pub fn name(self) -> &'a str {
        &self.rig.animation_or_empty(self.entry.animation).name
    }

    /// The time in the animation that is shown, in seconds.
    pub fn time(self) -> f64 {
        self.entry.mirrored(self.entry.time(), self.rig.animation_or_empty(self.entry.animation))
    }

    /// How long it has played, over all loops.
    pub fn elapsed(self) -> f64 {
        self.entry.clock
    }

    /// Whether it repeats.
    pub fn is_looping(self) -> bool {
        self.entry.looping
    }

    /// Whether it has reached its end at least once.
    pub fn is_complete(self) -> bool {
        self.entry.clock >= self.entry.window()
    }
}

impl fmt::Debug for Playing<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} at {} s", self.name(), self.time())
    }
}

fn length(seconds: f64) -> f64 {
    tame(seconds).max(0.0)
}
