//! Cocos Creator's projects and builds, whose assets are named `FOLDER#NAME` and then act as files.
//!
//! 1. `layout` tells such a folder from any other.
//! 2. `project` reads the `.meta` files. Or `bundle` reads a build's tables, `document` and `compiled` its
//!    descriptions, and `build` names what those hold. `frame` and `clip` serve both.
//! 3. The result is a `catalog`, made once for each folder. It holds no pixels.
//! 4. `keys` finds an asset in it, and `asset` answers the loaders' questions about that one.

mod asset;
mod build;
mod bundle;
mod catalog;
mod clip;
mod compiled;
mod document;
mod frame;
mod keys;
mod layout;
mod project;
mod settings;
mod stored;

pub use asset::{CreatorAsset, CreatorFolder};
pub(crate) use catalog::Catalog;
pub use clip::{CreatorClip, CreatorTrack};
pub(crate) use keys::{Catalogs, Wanted};

use marionet_core::{Error, ErrorKind, Result};

/// Parts the faults of one asset, which the others outlive, from those that end the whole reading.
fn survivable<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::Cancelled | ErrorKind::Pending) => Err(error),
        result => Ok(result),
    }
}

/// The refusal of a built file that does not even start as `what` does.
fn unrecognized(bytes: &[u8], what: &str) -> Error {
    if bytes.is_empty() {
        return Error::malformed("the file is empty");
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Error::malformed("the file is a Git LFS pointer").with_help("run `git lfs pull`");
    }
    let starts_as = |mark: &[u8]| {
        bytes.trim_ascii_start().get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark))
    };
    if starts_as(b"<!doctype") || starts_as(b"<html") || starts_as(b"<?xml") {
        return Error::malformed(format!("the file is a web page, not {what}"))
            .with_help("download it again");
    }
    Error::unsupported(format!("the file seems to be encrypted: it is not {what}"))
        .with_help("Marionet does not decrypt; open the project, or a build made without encryption")
}
