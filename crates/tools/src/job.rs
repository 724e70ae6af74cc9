//! Watching work on many files, and what came of it.

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use marionet_assets::Assets;
use marionet_codec::InputGuard;
use marionet_core::{Budget, CancelToken, Error, Limits, Result};

/// How the caller follows and stops work on many files.
#[derive(Default)]
pub struct Job<'a> {
    cancel: CancelToken,
    progress: Option<Box<dyn Fn(usize, usize) + Sync + 'a>>,
}

impl<'a> Job<'a> {
    /// Work that nobody watches.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets `cancel` stop the work. No half-written file is left.
    #[must_use]
    pub fn with_cancel(self, cancel: CancelToken) -> Self {
        Self { cancel, ..self }
    }

    /// Calls `progress` after each picture with how many are done and how many there are, from any thread.
    #[must_use]
    pub fn with_progress(self, progress: impl Fn(usize, usize) + Sync + 'a) -> Self {
        Self { progress: Some(Box::new(progress)), ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.cancel.check()
    }

    pub(crate) fn token(&self) -> CancelToken {
        self.cancel.clone()
    }

    /// These assets, whose loads fail once the job is cancelled.
    pub(crate) fn stopping(&self, assets: &Assets) -> Assets {
        assets.clone().with_cancel(self.token())
    }

    /// A full budget, whose charges fail once the job is cancelled.
    pub(crate) fn budget(&self, assets: &Assets) -> Budget {
        self.budget_of(assets.limits(), 1)
    }

    /// One of `shares` equal parts of a budget.
    pub(crate) fn budget_of(&self, limits: &Limits, shares: usize) -> Budget {
        let mut limits = limits.clone();
        limits.memory_bytes /= shares.max(1) as u64;
        Budget::with_cancel(&limits, self.cancel.clone())
    }

    /// A function to call as each of `total` pictures is done.
    pub(crate) fn counter(&self, total: usize) -> impl Fn() + Sync {
        self.counter_from(0, total)
    }

    /// As [`counter`](Self::counter), for a second stage that follows so many steps of the first.
    pub(crate) fn later_counter(&self, done: usize, more: usize) -> impl Fn() + Sync {
        self.progress.iter().for_each(|progress| progress(done, done + more));
        self.counter_from(done, done + more)
    }

    fn counter_from(&self, done: usize, total: usize) -> impl Fn() + Sync {
        let done = AtomicUsize::new(done);
        move || {
            self.progress
                .iter()
                .for_each(|progress| progress((done.fetch_add(1, Ordering::Relaxed) + 1).min(total), total))
        }
    }
}

impl fmt::Debug for Job<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job").field("cancel", &self.cancel).finish_non_exhaustive()
    }
}

/// What came of work on many files. One bad file does not stop the others.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[must_use = "some files may have failed"]
pub struct Report {
    /// The files that were written.
    pub written: Vec<PathBuf>,
    /// How many pictures were unpacked or packed.
    pub pictures: usize,
    /// How many pages they were or are on.
    pub pages: usize,
    /// How many skeletons were taken out of Cocos Creator projects and builds.
    pub skeletons: usize,
    /// What the inputs of packing took.
    pub before: Footprint,
    /// What the packed atlas takes.
    pub after: Footprint,
    /// Why each file that failed did so.
    pub failures: Vec<Error>,
    /// What the caller may want to know: files passed over, names changed, oddities.
    pub warnings: Vec<String>,
}

/// The size of some pictures or atlases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Footprint {
    /// Of all their files.
    pub disk_bytes: u64,
    /// Of their textures, without mipmaps.
    pub gpu_bytes: u64,
}

impl Report {
    /// The first failure, if there was one.
    pub fn into_result(mut self) -> Result<Self> {
        if self.failures.is_empty() { Ok(self) } else { Err(self.failures.swap_remove(0)) }
    }
}

/// These assets with the caller's guard, or else with one for what this job reads.
pub(crate) fn guarded(assets: &Assets) -> (Assets, InputGuard) {
    let guard = assets.guard().cloned().unwrap_or_default();
    (assets.clone().with_guard(guard.clone()), guard)
}

pub(crate) fn threads() -> usize {
    #[cfg(feature = "threads")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "threads"))]
    1
}

/// As [`map_all`], but with no more items under way than there is memory for. Each takes up to `bytes`.
pub(crate) fn map_within<'a, T: Sync, U: Send>(
    items: &'a [T],
    budget: &Budget,
    bytes: u64,
    map: impl Fn(&'a T) -> Result<U> + Send + Sync,
) -> Result<Vec<U>> {
    let wanted = threads().min(items.len()).max(1) as u64;
    let at_once = (budget.bytes_left() / bytes.max(1)).clamp(1, wanted);
    let _held = budget.reserve("one picture", at_once * bytes)?;
    let batches = items.chunks(if at_once < wanted { at_once as usize } else { usize::MAX });
    batches.flat_map(|batch| map_all(batch, |item| budget.check_cancel().and_then(|()| map(item)))).collect()
}

/// Maps on all cores where there are threads, keeping the order.
pub(crate) fn map_all<'a, T: Sync, U: Send>(
    items: &'a [T],
    map: impl Fn(&'a T) -> U + Send + Sync,
) -> Vec<U> {
    #[cfg(feature = "threads")]
    {
        use rayon::prelude::*;
        items.par_iter().map(map).collect()
    }
    #[cfg(not(feature = "threads"))]
    items.iter().map(map).collect()
}
