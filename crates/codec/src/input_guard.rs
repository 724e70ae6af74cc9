//! The record of which files were read, so that none of them is written over.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use marionet_core::{Error, Result};

/// The files that a piece of work has read, which [`OutputFiles`](crate::OutputFiles) will not replace.
///
/// A file is known under every spelling of its path: through links, `..`, folders that do not exist yet, and
/// another letter case where the disk ignores that. Clones share one record.
#[derive(Clone, Debug, Default)]
pub struct InputGuard(Arc<Mutex<HashSet<Identity>>>);

#[derive(Debug, PartialEq, Eq, Hash)]
enum Identity {
    RealPath(PathBuf),
    /// Linux does not correct the letter case of a real path on a disk that ignores it.
    #[cfg(unix)]
    Inode(u64, u64),
}

impl InputGuard {
    /// A guard that knows of no file yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file to those that must not be replaced.
    pub fn keep(&self, input: impl AsRef<Path>) {
        let identities = identities(input.as_ref());
        self.kept().extend(identities);
    }

    /// Fails if writing to `output` would replace a file that is kept.
    pub fn check(&self, output: impl AsRef<Path>) -> Result<()> {
        let output = output.as_ref();
        if identities(&destination(output)).iter().any(|identity| self.kept().contains(identity)) {
            let refusal = Error::invalid_argument("this is an input, and would be overwritten");
            return Err(refusal.in_file(output.display().to_string()).with_help("choose another output"));
        }
        Ok(())
    }

    fn kept(&self) -> MutexGuard<'_, HashSet<Identity>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// None if there is no such file.
fn identities(path: &Path) -> Vec<Identity> {
    let Ok(real) = path.canonicalize() else { return Vec::new() };
    #[cfg(unix)]
    if let Ok(metadata) = real.metadata() {
        use std::os::unix::fs::MetadataExt;
        // Some network disks number every file 0.
        if metadata.ino() != 0 {
            return vec![Identity::Inode(metadata.dev(), metadata.ino()), Identity::RealPath(real)];
        }
    }
    vec![Identity::RealPath(real)]
}

/// Where a file written to `path` ends up, once the folders that are missing have been made: a path without
/// links or `..`. So `new/../a.png` is told to be `a.png` before `new` exists.
pub fn destination(path: &Path) -> PathBuf {
    // The system gives up on a chain of links at about this length too.
    const MOST_LINKS: usize = 40;
    let mut links_left = MOST_LINKS;
    path.canonicalize()
        .unwrap_or_else(|_| resolve(Path::new(".").canonicalize().unwrap_or_default(), path, &mut links_left))
}

fn resolve(mut real: PathBuf, path: &Path, links_left: &mut usize) -> PathBuf {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = real.pop(),
            _ => {
                real.push(part);
                // A link that leads nowhere now may lead through one of the new folders.
                if let Some(target) = real.read_link().ok().filter(|_| *links_left > 0) {
                    *links_left -= 1;
                    real.pop();
                    real = resolve(real, &target, links_left);
                }
            }
        }
    }
    real.canonicalize().unwrap_or(real)
}
