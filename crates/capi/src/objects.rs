//! The things that callers hold by handle.
//!
//! Handles of all kinds are drawn from one counter, so each is a generation of its own: a number comes round
//! again only after a thousand million others, and never while it is in use.

use std::any::Any;
use std::collections::{HashMap, hash_map};
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, TryLockError};

use marionet::{Error, ErrorKind, Result};

use crate::abi::{Out, is_null};

/// JavaScript engines hold numbers up to this without allocating.
const LAST_ID: u32 = (1 << 30) - 1;

pub type Object = Arc<dyn Any + Send + Sync>;

struct Table {
    entries: HashMap<u32, Entry, BuildHasherDefault<IdHasher>>,
    last_id: u32,
}

struct Entry {
    object: Object,
    noun: &'static str,
    thread: usize,
}

static TABLE: RwLock<Table> =
    RwLock::new(Table { entries: HashMap::with_hasher(BuildHasherDefault::new()), last_id: 0 });

/// A struct of the header that holds an id.
pub trait Handle: Copy {
    type Object: Any + Send + Sync;
    const NOUN: &'static str;

    fn from_id(id: u32) -> Self;
    fn id(self) -> u32;

    fn new(object: Self::Object) -> Self {
        Self::from_id(insert(Arc::new(object), Self::NOUN))
    }

    #[inline]
    fn get(self) -> Result<Arc<Self::Object>> {
        find(self.id())?.downcast().map_err(|_| foreign(self.id(), Self::NOUN))
    }

    fn free(self) -> Result<()> {
        self.get().map(|_| remove(self.id()))
    }
}

macro_rules! handle {
    ($handle:ident, $noun:literal, $object:ty) => {
        impl $crate::objects::Handle for $handle {
            type Object = $object;
            const NOUN: &'static str = $noun;

            fn from_id(id: u32) -> Self {
                Self { id }
            }

            fn id(self) -> u32 {
                self.id
            }
        }
    };
}
pub(crate) use handle;

impl<H: Handle> Out<H> {
    /// Gives the caller a handle on what `make` returns, or the null handle if that fails.
    pub fn hand_over(self, make: impl FnOnce() -> Result<H::Object>) -> Result<()> {
        self.give(|| make().map(H::new))
    }

    pub fn give(self, make: impl FnOnce() -> Result<H>) -> Result<()> {
        if self.is_null() {
            return Err(is_null("place for the new handle"));
        }
        self.set(H::from_id(0))?;
        self.set(make()?)
    }
}

fn insert(object: Object, noun: &'static str) -> u32 {
    let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
    loop {
        let id = table.last_id % LAST_ID + 1;
        table.last_id = id;
        if let hash_map::Entry::Vacant(place) = table.entries.entry(id) {
            place.insert(Entry { object, noun, thread: this_thread() });
            return id;
        }
    }
}

#[inline]
pub fn find(id: u32) -> Result<Object> {
    let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
    table.entries.get(&id).map(|entry| Arc::clone(&entry.object)).ok_or_else(|| stale(id))
}

pub fn remove(id: u32) {
    let entry = TABLE.write().unwrap_or_else(PoisonError::into_inner).entries.remove(&id);
    // Only now, since an object may free others or call the host as it goes.
    drop(entry);
}

/// Frees all that was made on this thread.
pub fn remove_own() {
    let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
    let own: Vec<_> = table.entries.extract_if(|_, entry| entry.thread == this_thread()).collect();
    drop(table);
    drop(own);
}

/// A number that no other living thread has.
fn this_thread() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| std::ptr::from_ref(mark).addr())
}

/// Waiting could hang a callback that comes back in, so an object in use is refused.
#[inline]
pub fn lock<T>(object: &Mutex<T>) -> Result<MutexGuard<'_, T>> {
    match object.try_lock() {
        Ok(guard) => Ok(guard),
        Err(TryLockError::Poisoned(guard)) => Ok(guard.into_inner()),
        Err(TryLockError::WouldBlock) => Err(in_use()),
    }
}

#[cold]
fn in_use() -> Error {
    Error::invalid_argument("the object is in use by another call")
        .with_help("use it on one thread at a time, once in a batch, and not from its own callback")
}

#[cold]
pub fn stale(id: u32) -> Error {
    let cause = if id == 0 { "the handle is null" } else { "the handle has been freed, or was never made" };
    Error::new(ErrorKind::StaleHandle, cause)
}

#[cold]
pub fn foreign(id: u32, wanted: &str) -> Error {
    let found = TABLE.read().unwrap_or_else(PoisonError::into_inner).entries.get(&id).map(|entry| entry.noun);
    Error::new(
        ErrorKind::StaleHandle,
        format!("the handle is for {}, not {wanted}", found.unwrap_or("nothing")),
    )
}

/// Ids are ours and come in order, so they need spreading but no defence.
#[derive(Default)]
struct IdHasher(u64);

impl Hasher for IdHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("only ids are hashed");
    }

    fn write_u32(&mut self, id: u32) {
        self.0 = u64::from(id).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
