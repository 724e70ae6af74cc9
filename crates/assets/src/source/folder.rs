//! Files on disk.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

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
        if self.confined && (path::leaves_folder(asset) || self.links_outside(asset)) {
            let cause = "the path leads out of the folder that assets are confined to";
            return Err(Error::new(ErrorKind::Forbidden, cause).in_file(asset));
        }
        Ok(full)
    }

    /// Goes by the longest part of the path that exists, so that the answer tells nothing of what is outside.
    fn links_outside(&self, asset: &str) -> bool {
        let root = Path::new(".").join(&self.root);
        let (mut existing, mut has_link) = (root.clone(), false);
        for part in Path::new(asset).components() {
            let deeper = existing.join(part);
            match fs::symlink_metadata(&deeper) {
                Ok(entry) if entry.is_symlink() && !deeper.exists() => break,
                // Only a plain name is sure to lead down.
                Ok(entry) => has_link |= entry.is_symlink() || !matches!(part, Component::Normal(_)),
                Err(_) => break,
            }
            existing = deeper;
        }
        let is_inside = || Some(existing.canonicalize().ok()?.starts_with(root.canonicalize().ok()?));
        has_link && is_inside() != Some(true)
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

    fn revision(&self, path: &str) -> Option<u64> {
        let metadata = fs::metadata(self.on_disk(path).ok()?).ok()?;
        let modified = metadata.modified().ok()?;
        // File systems round times, so a second change soon after the first may leave the same one.
        let keeps_fractions = modified.duration_since(UNIX_EPOCH).ok()?.subsec_nanos() > 0;
        let rounding = Duration::from_millis(if keeps_fractions { 20 } else { 2000 });
        let age = modified.elapsed().unwrap_or_else(|ahead| ahead.duration());
        let mut hasher = DefaultHasher::new();
        (modified, metadata.len(), metadata.created().ok()).hash(&mut hasher);
        // Programs that copy a file can set its time back, but not this one.
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            (metadata.ctime(), metadata.ctime_nsec(), metadata.ino()).hash(&mut hasher);
        }
        (age > rounding).then(|| hasher.finish())
    }

    fn disk_path(&self, path: &str) -> Option<PathBuf> {
        self.on_disk(path).ok()
    }

    fn display(&self, path: &str) -> String {
        if self.confined { path.to_owned() } else { path::join(&self.root.to_string_lossy(), path) }
    }
}
