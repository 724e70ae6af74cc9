//! Files in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use marionet_core::{Limits, Result};

use super::{Source, not_found, path};

type Files = BTreeMap<String, Cow<'static, [u8]>>;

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
        self.files().insert(path::tidy(path), bytes.into());
        self
    }

    /// Frees a file's bytes, and says whether it was there. What was loaded from it stays loaded.
    pub fn remove(&self, path: &str) -> bool {
        self.files().remove(&path::tidy(path)).is_some()
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Source for MemorySource {
    fn read(&self, path: &str, limits: &Limits) -> Result<Vec<u8>> {
        let read = self
            .files()
            .get(path)
            .map(|bytes| limits.check_bytes(bytes.len() as u64).map(|()| bytes.to_vec()));
        read.unwrap_or_else(|| Err(not_found(self, path))).map_err(|error| error.in_file(path))
    }

    fn contains(&self, path: &str) -> Result<bool> {
        Ok(self.files().contains_key(path))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let prefix = if matches!(folder, "" | "/") { folder.to_owned() } else { format!("{folder}/") };
        let files = self.files();
        let mut names: Vec<&str> =
            files.keys().filter_map(|file| file.strip_prefix(&prefix)?.split('/').next()).collect();
        names.dedup();
        names.into_iter().map(str::to_owned).collect()
    }
}

impl fmt::Debug for MemorySource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MemorySource({} files)", self.files().len())
    }
}
