//! Files on disk.

use std::fs;
use std::path::{Path, PathBuf};

use marionet_core::{Error, ErrorKind, Limits, Result};

use super::{Source, path};

/// A folder on disk.
#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
    confined: bool,
}

impl Folder {
    /// Relative paths start at `root`, and may lead anywhere.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), confined: false }
    }

    /// Nothing outside `root` can be named: not by `..`, an absolute path or a symbolic link. Use this
    /// for files that others upload. Messages show paths without `root`.
    pub fn confined(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), confined: true }
    }

    fn on_disk(&self, asset: &str) -> Result<PathBuf> {
        let full = Path::new(".").join(&self.root).join(asset);
        if self.confined && (path::leaves_folder(asset) || self.links_outside(&full)) {
            let cause = "the path leads out of the folder that assets are confined to";
            return Err(Error::new(ErrorKind::Forbidden, cause).in_file(asset));
        }
        Ok(full)
    }

    /// Goes by the longest part of the path that exists, so that the answer tells nothing of what is outside.
    fn links_outside(&self, full: &Path) -> bool {
        let Ok(root) = Path::new(".").join(&self.root).canonicalize() else { return false };
        full.ancestors().find_map(|part| part.canonicalize().ok()).is_some_and(|real| !real.starts_with(root))
    }
}

impl Source for Folder {
    fn read(&self, path: &str, limits: &Limits) -> Result<Vec<u8>> {
        let full = self.on_disk(path)?;
        let failed = |cause| Error::io(self.display(path), &cause);
        let metadata = fs::metadata(&full).map_err(failed)?;
        // A pipe or a device could block, or never end.
        if !metadata.is_file() {
            return Err(Error::invalid_argument("this is not a plain file").in_file(self.display(path)));
        }
        limits.check_bytes(metadata.len()).map_err(|error| error.in_file(self.display(path)))?;
        fs::read(full).map_err(failed)
    }

    fn contains(&self, path: &str) -> Result<bool> {
        Ok(fs::metadata(self.on_disk(path)?).is_ok_and(|metadata| !metadata.is_dir()))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.on_disk(folder).ok().and_then(|full| fs::read_dir(full).ok());
        entries.into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect()
    }

    fn disk_path(&self, path: &str) -> Option<PathBuf> {
        self.on_disk(path).ok()
    }

    fn display(&self, path: &str) -> String {
        if self.confined { path.to_owned() } else { path::join(&self.root.to_string_lossy(), path) }
    }
}
