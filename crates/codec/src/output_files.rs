//! The one way that jobs and programs write files: all or none, and never over an input.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use marionet_core::{Error, Result};

use crate::input_guard::destination;
use crate::{AtomicFile, InputGuard, PendingFile};

/// Files that appear together, whole, when they are [committed](Self::commit), and never in place of an input.
///
/// Until then each is a hidden file beside its target, which is removed if this is dropped. So a full disk, a
/// refusal or cancelled work leaves whatever was there before. A device or a pipe is written at once.
///
/// ```
/// # use marionet_codec::{InputGuard, OutputFiles};
/// # let temporary = tempfile::tempdir().unwrap();
/// # let folder = temporary.path();
/// let guard = InputGuard::new();
/// let outputs = OutputFiles::new(&guard);
/// outputs.write(folder.join("hero.json"), b"{}")?;
/// outputs.commit()?;
///
/// guard.keep(folder.join("hero.json"));
/// assert!(OutputFiles::new(&guard).write(folder.join("new/../hero.json"), b"[]").is_err());
/// # Ok::<(), marionet_core::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use = "the files are removed unless they are committed"]
pub struct OutputFiles {
    guard: InputGuard,
    /// With each one's path as it was given.
    pending: Mutex<Vec<(PathBuf, PendingFile)>>,
}

impl OutputFiles {
    /// No files yet. None will replace a file that `guard` keeps, now or by the time of the commit.
    pub fn new(guard: &InputGuard) -> Self {
        Self { guard: guard.clone(), pending: Mutex::default() }
    }

    /// Writes the bytes that are to become `path`, making its folder if need be.
    pub fn write(&self, path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        let path = path.as_ref();
        write_streamed(self, path, |mut file| {
            file.write_all(bytes).map_err(|cause| Error::io(path.display().to_string(), &cause))?;
            Ok(file)
        })
    }

    /// The paths that have been written to, in that order.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.pending().iter().map(|(path, _)| path.clone()).collect()
    }

    /// Whether a file is there already under one of the names. If more is still to be read, commit after that.
    pub fn replaces_a_file(&self) -> bool {
        self.pending().iter().any(|(path, _)| destination(path).is_file())
    }

    /// Gives the files their names, in the order of writing, unless one would replace an input.
    pub fn commit(self) -> Result<()> {
        let pending = std::mem::take(&mut *self.pending());
        pending.iter().try_for_each(|(path, _)| self.guard.check(path))?;
        pending.into_iter().try_for_each(|(_, file)| file.commit())
    }

    fn pending(&self) -> MutexGuard<'_, Vec<(PathBuf, PendingFile)>> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// As [`OutputFiles::write`], for a file that is made piece by piece. `fill` hands the file back.
pub fn write_streamed(
    outputs: &OutputFiles,
    path: &Path,
    fill: impl FnOnce(AtomicFile) -> Result<AtomicFile>,
) -> Result<()> {
    outputs.guard.check(path)?;
    let file = fill(AtomicFile::create(path)?)?.close()?;
    outputs.pending().push((path.to_owned(), file));
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn an_input_is_known_under_every_spelling_and_no_folder_is_made() {
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path();
        fs::create_dir_all(folder.join("art/deep")).unwrap();
        fs::write(folder.join("art/a.png"), "input").unwrap();
        let mut spellings =
            vec!["art/a.png", "new/../art/./a.png", "art/x/y/../../a.png", "x/../y/../art/a.png"];
        #[cfg(unix)]
        {
            let links = [("to-deep", "art/deep"), ("to-a", "art/a.png"), ("dangling", "new/../art/a.png")];
            for (link, target) in links {
                std::os::unix::fs::symlink(target, folder.join(link)).unwrap();
            }
            fs::hard_link(folder.join("art/a.png"), folder.join("twin.png")).unwrap();
            spellings.extend(["to-a", "new/../to-a", "new/../to-deep/../a.png", "dangling", "twin.png"]);
        }
        if folder.join("ART").exists() {
            spellings.push("new/../ART/A.PNG");
        }
        let guard = InputGuard::new();
        guard.keep(folder.join("art/a.png"));
        let outputs = OutputFiles::new(&guard);
        for spelling in spellings {
            let refusal = outputs.write(folder.join(spelling), b"output").unwrap_err();
            assert_eq!(refusal.message(), "this is an input, and would be overwritten", "{spelling}");
        }
        assert!(!folder.join("new").exists());

        outputs.write(folder.join("new/../art/b.png"), b"output").unwrap();
        outputs.commit().unwrap();
        let read = |name| fs::read_to_string(folder.join(name)).unwrap();
        assert_eq!([read("art/a.png"), read("art/b.png")], ["input", "output"]);
    }

    #[test]
    fn a_file_that_is_read_after_writing_stops_the_whole_commit() {
        let temporary = tempfile::tempdir().unwrap();
        let (late, other) = (temporary.path().join("late.png"), temporary.path().join("other.png"));
        fs::write(&late, "input").unwrap();
        let guard = InputGuard::new();
        let outputs = OutputFiles::new(&guard);
        outputs.write(&other, b"output").unwrap();
        assert!(!outputs.replaces_a_file());
        outputs.write(&late, b"output").unwrap();
        assert!(outputs.replaces_a_file());

        guard.keep(&late);
        assert!(outputs.commit().is_err());
        assert_eq!(fs::read_to_string(&late).unwrap(), "input");
        assert_eq!(fs::read_dir(temporary.path()).unwrap().count(), 1);
    }
}
