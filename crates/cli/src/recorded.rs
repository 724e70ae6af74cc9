//! The user's files, with a record of which were read, so that no input is ever overwritten.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use marionet::{Folder, Limits, Result, Source};

#[derive(Clone, Debug)]
pub(crate) struct Recorded {
    root: PathBuf,
    folder: Folder,
    /// With links and `..` resolved.
    read: Arc<Mutex<HashSet<PathBuf>>>,
}

impl Recorded {
    pub(crate) fn new(confined_to: Option<PathBuf>) -> Self {
        let folder = confined_to.as_ref().map_or(Folder::new(""), Folder::confined);
        Self { root: confined_to.unwrap_or_default(), folder, read: Arc::default() }
    }

    pub(crate) fn has_read(&self, path: &Path) -> bool {
        path.canonicalize()
            .is_ok_and(|real| self.read.lock().unwrap_or_else(PoisonError::into_inner).contains(&real))
    }
}

impl Source for Recorded {
    fn read(&self, path: &str, limits: &Limits) -> Result<Vec<u8>> {
        let real = self.root.join(path).canonicalize();
        self.read.lock().unwrap_or_else(PoisonError::into_inner).extend(real);
        self.folder.read(path, limits)
    }

    fn contains(&self, path: &str) -> Result<bool> {
        self.folder.contains(path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.folder.list(folder)
    }

    fn disk_path(&self, path: &str) -> Option<PathBuf> {
        self.folder.disk_path(path)
    }

    fn display(&self, path: &str) -> String {
        self.folder.display(path)
    }
}
