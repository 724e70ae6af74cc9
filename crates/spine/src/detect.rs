//! Telling a file's format and version from its content.

use crate::tape::Value;
use crate::tape::scan::{blank_end, comment_end};
use marionet_core::{Error, ErrorKind, Result, foreign_format, text};

use crate::data::Version;
use crate::fault::fault;

/// What development builds of the editor write in place of a version.
pub(crate) const NO_VERSION: &str = "99.99.99";

/// Spine's own runtimes refuse this build's exports as faulty. Most are sound, and Cocos Creator opens them.
const FAULTY_VERSION: &str = "3.8.75";
const FAULTY_VERSION_HELP: &str = "export it again from a later editor, such as 3.8.99";

const VERSIONS: [(&str, Version); 7] = [
    ("3.6", Version::V3_6),
    ("3.7", Version::V3_7),
    ("3.8", Version::V3_8),
    ("4.0", Version::V4_0),
    ("4.1", Version::V4_1),
    ("4.2", Version::V4_2),
    ("4.3", Version::V4_3),
];

/// The dialect for a version as files spell it: `4.2.22`, `4.1.23-beta`, `4.3`, `3.8-from-4.0.64`.
pub(crate) fn supported_version(text: &str) -> Result<Version> {
    let is_release_of = |minor: &str| {
        text.trim()
            .strip_prefix(minor)
            .is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_digit()))
    };
    VERSIONS.iter().find(|(minor, _)| is_release_of(minor)).map(|&(_, version)| version).ok_or_else(|| {
        Error::unsupported(format!(
            "this is a Spine {text:.40} export, and versions 3.6 to 4.3 are supported"
        ))
        .with_help("import it into a Spine editor of that range and export it again")
    })
}

pub(crate) fn version_warning(version_text: &str) -> Option<String> {
    (version_text.trim() == FAULTY_VERSION).then(|| {
        format!("Spine's own runtimes refuse exports of {FAULTY_VERSION} as faulty; if it looks wrong, {FAULTY_VERSION_HELP}")
    })
}

/// Some builds of the editor write files of their own kind, so their faults may not be damage.
pub(crate) fn blame_version(error: Error, version_text: &str) -> Error {
    match version_text.trim() {
        _ if error.kind() != ErrorKind::Malformed => error,
        FAULTY_VERSION => error
            .with_help(format!("some exports of Spine {FAULTY_VERSION} are faulty: {FAULTY_VERSION_HELP}")),
        beta if beta.contains("beta") => error.with_help(format!(
            "Spine {beta:.40} is a beta, whose format may differ: export it from a release"
        )),
        _ => error,
    }
}

/// The version that a binary export states. It follows the hash, which from 4.0 is eight bytes and
/// before that a string.
pub(crate) fn binary_version(bytes: &[u8]) -> Option<&str> {
    let after_fixed_hash = bytes.get(8..).and_then(version_string).filter(|text| *text >= "4");
    after_fixed_hash.or_else(|| {
        let (hash, rest) = short_string(bytes)?;
        let is_hash = |byte: &u8| byte.is_ascii_graphic() && *byte != b'"';
        version_string(rest).filter(|_| hash.iter().all(is_hash))
    })
}

/// A string whose length takes one byte, and what follows it.
fn short_string(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (&prefix, rest) = bytes.split_first().filter(|&(&prefix, _)| prefix < 0x80)?;
    rest.split_at_checked(usize::from(prefix.saturating_sub(1)))
}

fn version_string(bytes: &[u8]) -> Option<&str> {
    let text = str::from_utf8(short_string(bytes)?.0).ok()?;
    let is_numbered = matches!(text.as_bytes(), [b'0'..=b'9', b'.', b'0'..=b'9', ..]) || text == NO_VERSION;
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-+_".contains(&byte));
    (is_numbered && is_plain && text.len() <= 32).then_some(text)
}

/// Whether an object or a comment comes first. This spares decoding the whole of a picture.
pub(crate) fn starts_like_json(bytes: &[u8]) -> bool {
    let start = text::decode_lossy(&bytes[..bytes.len().min(256)]).0;
    let start = start.trim_ascii_start();
    start.starts_with('{')
        || comment_end(start.as_bytes(), 0).is_some()
        || (start.is_empty() && bytes.len() > 256)
}

/// Whether the outermost object has a `skeleton` object or a `bones` array. It stops at the first.
pub(crate) fn is_json_skeleton(text: &[u8]) -> bool {
    if text.get(blank_end(text, 0)) != Some(&b'{') {
        return false;
    }
    let (mut depth, mut at, mut name) = (0_usize, 0, &text[..0]);
    while let Some(&byte) = text.get(at) {
        at += 1;
        match (byte, depth, name) {
            (b'{', 1, b"skeleton") | (b'[', 1, b"bones") => return true,
            (b'{' | b'[', ..) => depth += 1,
            (b'}' | b']', ..) => depth = depth.saturating_sub(1),
            (b'"', ..) => {
                let start = at;
                while text.get(at).is_some_and(|&byte| byte != b'"') {
                    at += 1 + usize::from(text[at] == b'\\');
                }
                name = text.get(start..at).unwrap_or_default();
                at += 1;
            }
            (b'/', ..) => at = comment_end(text, at - 1).unwrap_or(at),
            _ if byte.is_ascii_alphabetic() => {
                let start = at - 1;
                at += text[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
                name = &text[start..at];
            }
            _ => {}
        }
    }
    false
}

pub(crate) fn not_a_skeleton(bytes: &[u8]) -> Error {
    if let Some(refusal) = foreign_format(bytes) {
        return refusal;
    }
    match bytes.len() {
        0 => fault!("the file is empty"),
        1..40 => {
            fault!("this is not a Spine skeleton, or it is cut short: it has only {} bytes", bytes.len())
        }
        _ => fault!(
            "this is not a Spine skeleton: it is not JSON, and states no version where a binary export does"
        ),
    }
}

/// The version of a JSON file that states none, from the newest feature that it uses.
pub(crate) fn guess_version(root: Value<'_>) -> &'static str {
    let has = |value: Value<'_>, keys: &[&str]| keys.iter().any(|key| value.get(key).is_some());
    let any_in = |key: &str, test: &dyn Fn(Value<'_>) -> bool| {
        root.get(key).is_some_and(|group| group.descendants().any(test))
    };
    // Bones, slots and the like can have any name, so a word counts only where its value has the right shape.
    let is_plain =
        |value: Value<'_>, key: &str| value.key() == key && !value.is_object() && !value.is_array();
    let is_keyed = |value: Value<'_>, key: &str| value.key() == key && value.is_array();
    let is_4_0 = |value: Value<'_>| {
        is_keyed(value, "rgba") || is_plain(value, "value") || is_plain(value, "mixRotate")
    };
    if has(root, &["constraints"]) {
        "4.3"
    } else if has(root, &["physics"])
        || any_in("skeleton", &|value| is_plain(value, "referenceScale"))
        || any_in("bones", &|value| is_plain(value, "inherit"))
    {
        "4.2"
    } else if root.get("animations").is_some_and(|all| all.children().any(|one| has(one, &["attachments"])))
        || any_in("skins", &|value| value.key() == "sequence" && has(value, &["count"]))
    {
        "4.1"
    } else if ["animations", "transform", "path"].iter().any(|group| any_in(group, &is_4_0)) {
        "4.0"
    } else if root.get("skins").is_some_and(Value::is_array)
        || any_in("animations", &|value| value.key() == "curve" && value.is_number())
    {
        "3.8"
    } else {
        "3.7"
    }
}
