//! Spine's JSON and binary exports, versions 3.6 to 4.3, read into plain [`data`]. Versions end here.
//!
//! The two readers only decode. What they share, and every check that spans records, is in `draft`.

mod binary;
pub mod data;
mod detect;
mod draft;
mod fault;
mod json;
mod links;
mod tape;
mod words;

use marionet_core::{Limits, Result, text};

use data::RigData;

/// Whether `bytes` look like a Spine export of any version, supported or not.
pub fn recognizes(bytes: &[u8]) -> bool {
    detect::binary_version(bytes).is_some()
        || match text::decode(bytes) {
            Ok(text) => detect::is_json_skeleton(text.as_bytes()),
            Err(_) => detect::is_json_skeleton(bytes),
        }
}

/// Reads an export, whose format and version are told from the bytes. An error gives the line or the byte.
pub fn read(bytes: &[u8], limits: &Limits) -> Result<RigData> {
    limits.check_bytes(bytes.len() as u64)?;
    // Binary first: the hash that starts a 4.x file can begin with a brace.
    if let Some(version_text) = detect::binary_version(bytes) {
        return binary::read(bytes, version_text, limits);
    }
    if !detect::starts_like_json(bytes) {
        return Err(detect::not_a_skeleton(bytes));
    }
    json::read(&text::decode(bytes)?, limits)
}
