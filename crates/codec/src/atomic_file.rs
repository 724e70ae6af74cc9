//! Files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use marionet_core::{Error, Result};

/// Writes a file whole or not at all, making its folder if need be.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    PendingFile::write(path.as_ref(), bytes)?.commit()
}

/// A file that appears under its name only once it is [committed](Self::commit).
///
/// Until then the bytes go to a hidden file beside it, which is removed if this is dropped. So a full
/// disk or cancelled work leaves whatever was there before.
#[derive(Debug)]
pub struct AtomicFile {
    // Declared first, so that the file is closed before it is removed.
    writer: BufWriter<File>,
    pending: PendingFile,
}

impl AtomicFile {
    /// Starts to write `path`, making its folder if need be.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (file, pending) = open(path).map_err(|cause| failure(path, &cause))?;
        Ok(Self { writer: BufWriter::new(file), pending })
    }

    /// Gives the file its name, replacing any file of that name.
    pub fn commit(self) -> Result<()> {
        self.close()?.commit()
    }

    /// Finishes writing, and leaves the naming for later.
    #[doc(hidden)]
    pub fn close(mut self) -> Result<PendingFile> {
        self.writer.flush().map_err(|cause| failure(&self.pending.target, &cause))?;
        Ok(self.pending)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Seek for AtomicFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.writer.seek(to)
    }
}

/// A whole, closed file that waits for its name. Several can be written first and named together.
#[doc(hidden)]
#[derive(Debug)]
pub struct PendingFile {
    target: PathBuf,
    /// `None` once it is renamed, and for a device or pipe, which is written directly.
    temporary: Option<PathBuf>,
}

impl PendingFile {
    pub fn write(path: &Path, bytes: &[u8]) -> Result<Self> {
        let mut file = AtomicFile::create(path)?;
        file.write_all(bytes).map_err(|cause| failure(path, &cause))?;
        file.close()
    }

    /// The file that it will become or replace.
    pub fn target(&self) -> &Path {
        &self.target
    }

    pub fn commit(mut self) -> Result<()> {
        if let Some(temporary) = &self.temporary {
            fs::rename(temporary, &self.target).map_err(|cause| failure(&self.target, &cause))?;
        }
        self.temporary = None;
        Ok(())
    }
}

impl Drop for PendingFile {
    fn drop(&mut self) {
        if let Some(temporary) = &self.temporary {
            // Nothing more can be done about a file that cannot be removed.
            let _ = fs::remove_file(temporary);
        }
    }
}

fn open(path: &Path) -> io::Result<(File, PendingFile)> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // Renaming would replace the device or pipe itself. A folder fails here, before any work.
        let file = File::options().write(true).open(path)?;
        return Ok((file, PendingFile { target: path.to_owned(), temporary: None }));
    }
    let through_link = path.is_symlink().then(|| fs::canonicalize(path).ok()).flatten();
    let target = through_link.unwrap_or_else(|| path.to_owned());
    let folder = target.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder)?;
    let (file, temporary) = create_temporary(folder)?;
    let pending = PendingFile { target, temporary: Some(temporary) };
    if let Some(existing) = existing {
        // Some file systems have no permissions to keep.
        let _ = file.set_permissions(existing.permissions());
    }
    Ok((file, pending))
}

fn create_temporary(folder: &Path) -> io::Result<(File, PathBuf)> {
    use std::hash::{BuildHasher, RandomState};
    // The name is not built on the target's, which may already be as long as a name can be.
    let path = folder.join(format!(".marionet-{:016x}.tmp", RandomState::new().hash_one(())));
    Ok((File::create_new(&path)?, path))
}

fn failure(path: &Path, cause: &io::Error) -> Error {
    Error::io(path.display().to_string(), cause)
}
