//! The textures that callers have been told of. They name them by id, and keep none alive.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use marionet::draw::{TextureTracker, WeakTexture};
use marionet::{Error, ErrorKind, Filter, Result, Texture};

pub type SharedTracker = Arc<Mutex<TextureTracker>>;

struct Registry {
    known: BTreeMap<u64, WeakTexture>,
    /// The count at which those that have gone are next forgotten.
    sweep_at: usize,
    trackers: Vec<Weak<Mutex<TextureTracker>>>,
}

static REGISTRY: Mutex<Registry> =
    Mutex::new(Registry { known: BTreeMap::new(), sweep_at: 0, trackers: Vec::new() });

pub fn wait_for<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The id by which a caller can ask about the texture.
pub fn introduce(texture: &Texture) -> u64 {
    let Registry { known, sweep_at, trackers } = &mut *wait_for(&REGISTRY);
    if known.len() >= *sweep_at {
        known.retain(|_, known| known.upgrade().is_some());
        *sweep_at = 2 * known.len() + 64;
    }
    known.entry(texture.id()).or_insert_with(|| {
        trackers.iter().filter_map(Weak::upgrade).for_each(|tracker| wait_for(&tracker).see(texture));
        texture.downgrade()
    });
    texture.id()
}

/// Changes whenever anything that a caller can ask about the texture does.
pub fn stamp(texture: &Texture) -> u64 {
    let sampling = texture.sampling();
    let flags = [sampling.filter == Filter::Nearest, sampling.repeat_x, sampling.repeat_y];
    flags.into_iter().fold(texture.generation(), |stamp, flag| stamp << 1 | u64::from(flag))
}

/// So that trackers know its new host id, even if it is freed before they are next asked.
pub fn note_binding(texture: &Texture) {
    let registry = wait_for(&REGISTRY);
    registry.trackers.iter().filter_map(Weak::upgrade).for_each(|tracker| wait_for(&tracker).see(texture));
}

pub fn find(id: u64) -> Result<Texture> {
    let texture = wait_for(&REGISTRY).known.get(&id).and_then(WeakTexture::upgrade);
    texture.ok_or_else(|| Error::new(ErrorKind::StaleHandle, "the texture has been freed"))
}

/// A tracker that sees every texture that callers know of, now or later.
pub fn track() -> SharedTracker {
    let (mut registry, mut tracker) = (wait_for(&REGISTRY), TextureTracker::default());
    registry.known.values().filter_map(WeakTexture::upgrade).for_each(|texture| tracker.see(&texture));
    let tracker = Arc::new(Mutex::new(tracker));
    registry.trackers.retain(|tracker| tracker.strong_count() > 0);
    registry.trackers.push(Arc::downgrade(&tracker));
    tracker
}
