//! Where files come from. Everything that [`Assets`](crate::Assets) reads goes through a [`Source`].

mod folder;
mod memory;
pub mod path;

use marionet_codec::{DecodeOptions, TextureFile};
use marionet_core::{Error, ErrorKind, Limits, Result, sort};

pub use folder::Folder;
pub use memory::MemorySource;

/// A set of files: a folder, memory, or an archive of your own.
///
/// Paths arrive tidied: parts are joined by `/`, there is no `.`, and `..` comes only at the start.
pub trait Source: Send + Sync {
    /// The bytes of a file. One that is larger than `limits.unpacked_bytes` should be refused unread.
    fn read(&self, path: &str, limits: &Limits) -> Result<Vec<u8>>;

    /// Whether there is such a file. A path that may not be looked at is an error.
    fn contains(&self, path: &str) -> Result<bool>;

    /// The names of the files and folders in a folder, where `""` is the top one.
    ///
    /// This finds names written in another letter case, and a skeleton's atlas under another name.
    fn list(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }

    /// The path as a message should show it.
    fn display(&self, path: &str) -> String {
        path.to_owned()
    }

    /// Where the path is on disk, if it is, so that tools can tell their inputs from their outputs, and a
    /// loop of links from a deep folder.
    fn disk_path(&self, _path: &str) -> Option<std::path::PathBuf> {
        None
    }

    /// Decodes a PNG, JPEG, WebP, GIF or BMP with the host's own decoder, such as a browser's. `None` leaves
    /// it to Marionet.
    ///
    /// `size` has passed the limits. `file` is unwrapped and holds no orientation, gamma or colour profile, so
    /// that all hosts agree. Give its pixels as stored, without multiplying them by alpha.
    fn decode_image(
        &self,
        _path: &str,
        _file: &[u8],
        _size: glam::UVec2,
    ) -> Option<Result<marionet_core::Image>> {
        None
    }

    /// Decodes a picture file. A host with decoders of its own, such as a browser, steps in here.
    #[doc(hidden)]
    fn decode(&self, path: &str, bytes: &[u8], options: &DecodeOptions) -> Result<TextureFile> {
        marionet_codec::decode_with(bytes, options, |file, size| self.decode_image(path, file, size))
    }
}

/// The file that `written` means, allowing for backslashes and another letter case.
pub(crate) fn find(source: &dyn Source, written: &str) -> Result<Option<String>> {
    let tidy = path::tidy(written);
    if source.contains(&tidy)? {
        return Ok(Some(tidy));
    }
    let mut found = if tidy.starts_with('/') { "/".to_owned() } else { String::new() };
    for part in tidy.split('/').filter(|part| !part.is_empty()) {
        found = path::join(&found, &stored_name(source, &found, part)?);
    }
    Ok(source.contains(&found)?.then_some(found))
}

/// The name in `folder` that differs from `name` in letter case at most, or else `name` itself.
fn stored_name(source: &dyn Source, folder: &str, name: &str) -> Result<String> {
    // Unicode's case tables would add to every download, where a server decides about case anyway.
    let fold = if cfg!(target_family = "wasm") { str::to_ascii_lowercase } else { str::to_lowercase };
    let lower = fold(name);
    let mut alike = source.list(folder);
    alike.retain(|stored| fold(stored) == lower);
    sort::all(&mut alike);
    match alike.as_slice() {
        [only] => Ok(only.clone()),
        [one, other, ..] if !alike.iter().any(|stored| stored == name) => {
            let cause = format!("no such file, and both {one:?} and {other:?} match it but for letter case");
            Err(Error::new(ErrorKind::NotFound, cause).in_file(source.display(&path::join(folder, name))))
        }
        _ => Ok(name.to_owned()),
    }
}

/// The error for a file that [`find`] did not find.
pub(crate) fn not_found(source: &dyn Source, written: &str) -> Error {
    let tidy = path::tidy(written);
    if !source.list(&tidy).is_empty() {
        return Error::invalid_argument("this is a folder, not a file").in_file(source.display(&tidy));
    }
    let error = Error::new(ErrorKind::NotFound, "no such file").in_file(source.display(&tidy));
    let neighbours = source.list(path::folder(&tidy));
    match Error::unknown_name("file", path::file_name(&tidy), neighbours.iter().map(String::as_str)).help() {
        Some(help) if help.starts_with("did you mean") => error.with_help(help),
        _ => error,
    }
}
