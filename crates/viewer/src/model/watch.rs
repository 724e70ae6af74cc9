//! Noticing changes to the files that were read, or looked for and not found.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use marionet::path;
use marionet::{Folder, Limits, MemorySource, Result, Source};

/// `None` for a file that is not there.
type Stamp = Option<(Option<SystemTime>, u64)>;

/// Clones share the list of files, so that another thread can poll.
#[derive(Clone, Debug, Default)]
pub(crate) struct Watch(Arc<Mutex<State>>);

#[derive(Debug, Default)]
struct State {
    stamps: BTreeMap<String, Stamp>,
    settling: bool,
    changed: bool,
}

fn stamp(file: &str) -> Stamp {
    std::fs::metadata(file).ok().map(|metadata| (metadata.modified().ok(), metadata.len()))
}

impl Watch {
    /// Whether there is a change to take. An export writes several files, so a change counts only once
    /// a poll has found nothing more.
    pub(crate) fn poll(&self) -> bool {
        // The window takes the lock in each frame, so it is not held while the disk is asked.
        let files: Vec<String> = self.state().stamps.keys().cloned().collect();
        let stamps: Vec<Stamp> = files.iter().map(|file| stamp(file)).collect();
        let state = &mut *self.state();
        let mut moving = false;
        for (file, now) in files.iter().zip(stamps) {
            moving |= state.stamps.get_mut(file).is_some_and(|known| std::mem::replace(known, now) != now);
        }
        state.changed |= state.settling && !moving;
        state.settling = moving;
        state.changed
    }

    pub(crate) fn is_abandoned(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    pub(super) fn take_change(&self) -> bool {
        std::mem::take(&mut self.state().changed)
    }

    pub(super) fn clear(&self) {
        *self.state() = State::default();
    }

    fn add(&self, file: &str) {
        self.state().stamps.entry(file.to_owned()).or_insert_with(|| stamp(file));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Absolute paths are on disk, and are watched. Relative ones are the demo's.
pub(super) struct WatchedFiles {
    watch: Option<Watch>,
    /// Messages leave this folder out of paths.
    home: String,
    demo: MemorySource,
}

impl WatchedFiles {
    pub(super) fn new(home: &str, watch: Option<Watch>) -> Self {
        let demo = if path::is_absolute(home) { MemorySource::new() } else { marionet::demo::source() };
        Self { watch, home: home.to_owned(), demo }
    }

    fn with_source<T>(&self, file: &str, work: impl FnOnce(&dyn Source) -> T) -> T {
        if path::is_absolute(file) { work(&Folder::new("")) } else { work(&self.demo) }
    }

    fn watch(&self, file: &str) {
        if let Some(watch) = self.watch.as_ref().filter(|_| path::is_absolute(file)) {
            watch.add(file);
        }
    }
}

impl Source for WatchedFiles {
    fn read(&self, file: &str, limits: &Limits) -> Result<Vec<u8>> {
        self.watch(file);
        self.with_source(file, |source| source.read(file, limits))
    }

    fn contains(&self, file: &str) -> Result<bool> {
        self.watch(file);
        self.with_source(file, |source| source.contains(file))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.with_source(folder, |source| source.list(folder))
    }

    fn revision(&self, file: &str) -> Option<u64> {
        self.with_source(file, |source| source.revision(file))
    }

    fn disk_path(&self, file: &str) -> Option<std::path::PathBuf> {
        self.with_source(file, |source| source.disk_path(file))
    }

    fn display(&self, file: &str) -> String {
        let inside = file.strip_prefix(&self.home).and_then(|rest| rest.strip_prefix('/'));
        inside.filter(|_| !self.home.is_empty()).unwrap_or(file).to_owned()
    }
}
