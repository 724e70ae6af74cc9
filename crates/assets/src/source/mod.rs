//! Where files come from. Everything that [`Assets`](crate::Assets) reads goes through a [`Source`].

mod folder;
mod listing;
mod memory;
pub mod path;

use glam::UVec2;
use marionet_core::{Error, ErrorKind, Image, Limits, Result};

pub use folder::Folder;
pub(crate) use listing::Listing;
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

    /// A number that changes whenever a file's bytes or the names in a folder do, if that is cheap to tell.
    ///
    /// While it stays the same, a folder is not listed again, nor an atlas read again for each `ATLAS#FRAME`.
    fn revision(&self, _path: &str) -> Option<u64> {
        None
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
    fn decode_image(&self, _path: &str, _file: &[u8], _size: UVec2) -> Option<Result<Image>> {
        None
    }
}

pub(crate) fn no_such_file(source: &dyn Source, path: &str) -> Error {
    Error::new(ErrorKind::NotFound, "no such file").in_file(source.display(path))
}
