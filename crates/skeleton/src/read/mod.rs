//! Spine's JSON and binary exports, versions 3.6 to 4.3, read into one [`Rig`].
//!
//! The two readers only decode. What they share, and every check that spans records, is in [`draft`].

mod binary;
mod detect;
mod draft;
pub(crate) mod fault;
mod json;
mod links;
mod words;

use marionet_core::{Limits, Result, text};

use crate::rig::Rig;

impl Rig {
    /// Reads a Spine export. Its format (JSON or binary) and version (3.6 to 4.3) are told from the
    /// bytes; `name` is only for messages.
    ///
    /// The rig can be inspected and posed as it is. To draw it, [`bind`](Self::bind) it to an atlas.
    ///
    /// ```
    /// # use marionet_core::Limits;
    /// # use marionet_skeleton::Rig;
    /// let file = br#"{ "skeleton": { "spine": "4.2.40" }, "bones": [{ "name": "root" }] }"#;
    /// let rig = Rig::from_bytes("tiny.json", file, &Limits::default())?;
    /// assert_eq!(rig.version(), "4.2.40");
    /// # Ok::<(), marionet_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the file is damaged, is of another version, or asks for more than `limits` allow. The error
    /// gives the line or the byte.
    pub fn from_bytes(name: &str, bytes: &[u8], limits: &Limits) -> Result<Self> {
        let checked = read(name, bytes, limits).and_then(|rig| rig.check_work(limits).map(|()| rig));
        checked.map_err(|error| error.in_file(name))
    }

    /// Whether `bytes` look like a Spine export of any version, supported or not. It is quick, and
    /// does not say that the file is sound.
    pub fn recognizes(bytes: &[u8]) -> bool {
        detect::binary_version(bytes).is_some()
            || match text::decode(bytes) {
                Ok(text) => detect::is_json_skeleton(text.as_bytes()),
                Err(_) => detect::is_json_skeleton(bytes),
            }
    }
}

fn read(name: &str, bytes: &[u8], limits: &Limits) -> Result<Rig> {
    limits.check_bytes(bytes.len() as u64)?;
    // Binary first: the hash that starts a 4.x file can begin with a brace.
    if let Some(version_text) = detect::binary_version(bytes) {
        return binary::read(name, bytes, version_text, limits);
    }
    if !detect::starts_like_json(bytes) {
        return Err(detect::not_a_skeleton(bytes));
    }
    json::read(name, &text::decode(bytes)?, limits)
}
