//! Atlas files from their description.

#[cfg(feature = "repack")]
mod animations;
mod dialect;
#[cfg(feature = "repack")]
mod json;
mod plist;
mod spine;

use std::collections::HashSet;

use marionet_core::{Error, Result};

use crate::AtlasFrame;
pub use dialect::{SpineDialect, rewrite_spine};
pub use plist::{check_plist_name, write_plist};
pub use spine::{check_spine_name, write_spine};
#[cfg(feature = "repack")]
pub use {animations::write_animations, json::write_json};

/// Refuses a name that would hide another frame.
fn check_distinct<'a>(frames: impl Iterator<Item = &'a AtlasFrame>) -> Result<()> {
    let mut seen = HashSet::new();
    match frames.into_iter().find(|frame| !seen.insert((&frame.name, frame.index))) {
        Some(frame) => Err(Error::invalid_argument(format!("two frames are called {:?}", frame.name))),
        None => Ok(()),
    }
}
