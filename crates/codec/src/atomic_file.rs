//! Files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use marionet_core::{Error, Result};
use tempfile::TempPath;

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

/// A file that is written whole and waits for its name, so that several can be named together.
///
/// The bytes lie in a hidden file beside the target, which is removed if this is dropped. So a full disk or
/// cancelled work leaves whatever was there before. A device or a pipe is written at once.
///
/// ```
/// # use marionet_codec::PendingFile;
/// # let folder = tempfile::tempdir().unwrap();
/// let path = folder.path().join("out/hero.json");
/// let pending = PendingFile::write(&path, b"{}")?;
/// assert!(!path.exists());
/// pending.commit()?;
/// assert!(path.exists());
/// # Ok::<(), marionet_core::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "the file is removed unless it is committed"]
pub struct PendingFile {
    target: PathBuf,
    /// `None` for a device or pipe.
    temporary: Option<TempPath>,
}

impl PendingFile {
    /// Writes the bytes that are to become `path`, making its folder if need be.
    pub fn write(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        let mut file = AtomicFile::create(&path)?;
        file.write_all(bytes).map_err(|cause| failure(path.as_ref(), &cause))?;
        file.close()
    }

    /// The file that it will become or replace. If the path was a symbolic link, this is where that leads.
    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Gives the file its name. A file of that name is replaced, and its permissions are kept.
    pub fn commit(self) -> Result<()> {
        let Some(temporary) = self.temporary else { return Ok(()) };
        temporary.persist(&self.target).map_err(|cause| failure(&self.target, &cause.error))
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
    // Opened as any new file is, since `tempfile` would let only its owner read it.
    let mut names = tempfile::Builder::new();
    let named = names.prefix(".marionet-").suffix(".tmp").make_in(folder, |path| File::create_new(path))?;
    let (file, temporary) = named.into_parts();
    let pending = PendingFile { target, temporary: Some(temporary) };
    if let Some(existing) = existing {
        // Some file systems have no permissions to keep.
        let _ = file.set_permissions(existing.permissions());
    }
    Ok((file, pending))
}

fn failure(path: &Path, cause: &io::Error) -> Error {
    Error::io(path.display().to_string(), cause)
}
