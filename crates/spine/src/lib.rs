//! Spine's JSON and binary exports, versions 2.1 to 4.3, read into plain [`data`]. Versions end here.
//!
//! The two readers only decode. What they share, and every check that spans records, is in `draft`.

mod binary;
pub mod data;
mod detect;
mod draft;
mod early_order;
mod fault;
mod guess;
mod json;
mod links;
mod meter;
mod tape;
mod words;

use marionet_core::{Budget, Limits, Result, text};

use data::RigData;
pub use words::Word;

/// Whether `bytes` look like a Spine export of any version, supported or not.
pub fn recognizes(bytes: &[u8]) -> bool {
    detect::binary_version(bytes).is_some()
        || detect::is_older_binary(bytes)
        || (detect::starts_like_json(bytes)
            && detect::is_json_skeleton(text::decode_lossy(bytes).0.as_bytes()))
}

/// Reads an export, whose format and version are told from the bytes. An error gives the line or the byte.
///
/// `budget` is charged the work, and the memory that the data keeps and that binding it to an atlas will take.
pub fn read(bytes: &[u8], limits: &Limits, budget: &Budget) -> Result<RigData> {
    let size = bytes.len() as u64;
    limits.check_bytes(size)?;
    // Binary first: the hash that starts a 4.x file can begin with a brace.
    let binary_version = detect::binary_version(bytes);
    if binary_version.is_none() && !detect::starts_like_json(bytes) {
        return Err(detect::not_a_skeleton(bytes));
    }
    budget.work("reading it", 2 * size)?;
    // For the names and lists of numbers that are copied once. All else is charged as it is met.
    budget.charge("the skeleton", 2 * size)?;
    if let Some(version_text) = binary_version {
        return binary::read(bytes, version_text, limits, budget);
    }
    let _decoded = budget.reserve("its text", size + size / 2)?;
    json::read(&text::decode(bytes)?, limits, budget)
}
