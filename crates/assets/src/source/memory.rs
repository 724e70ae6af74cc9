//! Files in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use marionet_core::{Limits, Result};

use super::{Source, no_such_file, path};

#[derive(Default)]
struct Files {
    /// Each with the value of `changes` that its insertion gave.
    by_path: BTreeMap<String, (Cow<'static, [u8]>, u64)>,
    changes: u64,
}

/// Files held in memory: embedded in the program, downloaded or uploaded.
///
/// Clones share the files, so keep one to add more after [`Assets`](crate::Assets) has taken the other.
#[derive(Clone, Default)]
pub struct MemorySource(Arc<Mutex<Files>>);

impl MemorySource {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file.
    pub fn insert(&self, path: &str, bytes: impl Into<Cow<'static, [u8]>>) -> &Self {
        let mut files = self.files();
        files.changes += 1;
        let file = (bytes.into(), files.changes);
        files.by_path.insert(path::tidy(path), file);
        self
    }

    /// Frees a file's bytes, and says whether it was there. What was loaded from it stays loaded.
    pub fn remove(&self, path: &str) -> bool {
        let mut files = self.files();
        files.changes += 1;
        files.by_path.remove(&path::tidy(path)).is_some()
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Source for MemorySource {
    fn read(&self, path: &str, limits: &Limits) -> Result<Vec<u8>> {
        let read = self
            .files()
            .by_path
            .get(path)
            .map(|(bytes, _)| limits.check_bytes(bytes.len() as u64).map(|()| bytes.to_vec()));
        read.unwrap_or_else(|| Err(no_such_file(self, path))).map_err(|error| error.in_file(path))
    }

    fn contains(&self, path: &str) -> Result<bool> {
        Ok(self.files().by_path.contains_key(path))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let prefix = if matches!(folder, "" | "/") { folder.to_owned() } else { format!("{folder}/") };
        let files = self.files();
        let below = files.by_path.range(prefix.clone()..).map_while(|(file, _)| file.strip_prefix(&prefix));
        let mut names: Vec<&str> = below.filter_map(|rest| rest.split('/').next()).collect();
        names.dedup();
        names.into_iter().map(str::to_owned).collect()
    }

    fn revision(&self, path: &str) -> Option<u64> {
        let files = self.files();
        // A path can be a file and a folder at once.
        let is_folder = files.by_path.range(format!("{path}/")..format!("{path}0")).next().is_some();
        Some(files.by_path.get(path).filter(|_| !is_folder).map_or(files.changes, |(_, inserted)| *inserted))
    }
}

impl fmt::Debug for MemorySource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MemorySource({} files)", self.files().by_path.len())
    }
}
