//! Moving all characters on, and passing on their events.

use bevy::prelude::*;
use bevy::tasks::ComputeTaskPool;
use marionet::Skeleton;
use marionet::skeleton::Event;

use crate::Character;

/// Fewer characters are posed sooner than another thread wakes.
const SMALLEST_BATCH: usize = 32;
/// More than one, so that a thread that is busy elsewhere holds nobody up.
const BATCHES_FOR_A_THREAD: usize = 4;

/// An animation started, ended, completed or was interrupted, or passed a cue that the animator placed.
///
/// Read it with a `MessageReader`, or observe it on the character.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct CharacterEvent {
    /// The character.
    pub entity: Entity,
    /// What happened.
    pub event: Event,
}

impl CharacterEvent {
    /// The name of the animator's cue, if this is one.
    pub fn cue_name(&self) -> Option<&str> {
        self.event.cue().map(|cue| cue.name())
    }
}

pub(crate) fn advance(mut characters: Query<&mut Character>, time: Res<Time>) {
    let mut characters: Vec<_> = characters.iter_mut().filter(|character| character.is_ready).collect();
    let seconds = time.delta_secs_f64();
    let advance = |batch: &mut [Mut<Character>]| {
        let skeletons =
            batch.iter_mut().filter_map(|character| character.bypass_change_detection().skeleton_mut());
        Skeleton::advance_all(skeletons, seconds);
    };
    if characters.len() <= SMALLEST_BATCH {
        return advance(&mut characters);
    }
    let pool = ComputeTaskPool::get();
    let batches = BATCHES_FOR_A_THREAD * pool.thread_num().max(1);
    let size = characters.len().div_ceil(batches).next_multiple_of(SMALLEST_BATCH);
    pool.scope(|scope| characters.chunks_mut(size).for_each(|batch| scope.spawn(async { advance(batch) })));
}

pub(crate) fn send_events(
    mut commands: Commands,
    mut characters: Query<(Entity, &mut Character)>,
    mut messages: MessageWriter<CharacterEvent>,
) {
    for (entity, mut character) in characters.iter_mut().filter(|(_, character)| character.is_ready) {
        let skeleton = character.bypass_change_detection().skeleton_mut();
        for event in skeleton.into_iter().flat_map(Skeleton::drain_events) {
            messages.write(CharacterEvent { entity, event: event.clone() });
            commands.trigger(CharacterEvent { entity, event });
        }
    }
}
