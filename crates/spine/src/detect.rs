//! Telling a file's format and version from its content.

use crate::tape::scan::{blank_end, comment_end};
use marionet_core::{Error, ErrorKind, Result, foreign_format, text};

use crate::data::Version;
use crate::fault::fault;

/// What development builds of the editor write in place of a version.
pub(crate) const NO_VERSION: &str = "99.99.99";

/// Spine's own runtimes refuse this build's exports as faulty. Most are sound, and Cocos Creator opens them.
const FAULTY_VERSION: &str = "3.8.75";
const FAULTY_VERSION_HELP: &str = "export it again from a later editor, such as 3.8.99";

/// The first that a version text starts with counts.
const VERSIONS: [(&str, Version); 21] = [
    ("1", Version::V2_1),
    ("2.0", Version::V2_1),
    ("2.1", Version::V2_1),
    ("3.0", Version::V3_0),
    ("3.1.00", Version::V3_1_0),
    ("3.1.01", Version::V3_1_0),
    ("3.1.02", Version::V3_1_0),
    ("3.1.03", Version::V3_1_0),
    ("3.1.04", Version::V3_1_0),
    ("3.1", Version::V3_1_5),
    ("3.2", Version::V3_2),
    ("3.3", Version::V3_3),
    ("3.4", Version::V3_3),
    ("3.5", Version::V3_5),
    ("3.6", Version::V3_6),
    ("3.7", Version::V3_7),
    ("3.8", Version::V3_8),
    ("4.0", Version::V4_0),
    ("4.1", Version::V4_1),
    ("4.2", Version::V4_2),
    ("4.3", Version::V4_3),
];

pub(crate) const EXPORT_AGAIN: &str = "export it from a release of Spine 2.1 to 4.3";

/// Whether a version text says anything. Some editors wrote `Dev`, or nothing.
pub(crate) fn is_numbered(text: &str) -> bool {
    text.trim().starts_with(|first: char| first.is_ascii_digit()) && text != NO_VERSION
}

/// The dialect for a version as files spell it: `4.2.22`, `4.1.23-beta`, `4.3`, `3.8-from-4.0.64`.
pub(crate) fn supported_version(text: &str) -> Result<Version> {
    let known = VERSIONS.iter().find(|(series, _)| is_release_of(text, series));
    known.map(|&(_, version)| version).ok_or_else(|| {
        Error::unsupported(format!(
            "this is a Spine {text:.40} export, and versions 2.1 to 4.3 are supported"
        ))
        .with_help(EXPORT_AGAIN)
    })
}

fn is_release_of(text: &str, series: &str) -> bool {
    text.trim().strip_prefix(series).is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_digit()))
}

pub(crate) fn version_warning(version_text: &str) -> Option<String> {
    if is_release_of(version_text, "1") || is_release_of(version_text, "2.0") {
        return Some(format!(
            "Spine {version_text:.40} is read as 2.1, whose scale keys multiply a bone's scale; earlier runtimes added them"
        ));
    }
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
    let after_fixed_hash = bytes.get(8..).and_then(version_string).map(|found| found.0);
    after_fixed_hash.filter(|&text| looks_like_version(text) && text >= "4").or_else(|| {
        let (hash, rest) = short_string(bytes)?;
        let (text, rest) = version_string(rest)?;
        let is_hash = |byte: &u8| byte.is_ascii_graphic() && *byte != b'"';
        (hash.iter().all(is_hash) && (looks_like_version(text) || ends_early_header(rest))).then_some(text)
    })
}

/// Whether what follows the version up to 3.5 comes next. It is the only mark of a file that states none.
fn ends_early_header(bytes: &[u8]) -> bool {
    let Some((size, [nonessential, rest @ ..])) = bytes.split_first_chunk::<8>() else { return false };
    // An empty skeleton's size is not a number.
    let is_length = |length: f32| length == 0.0 || !length.is_finite() || (1e-3..1e7).contains(&length);
    let is_folder_and_bones = |bytes: &[u8]| {
        let Some((folder, rest)) = short_string(bytes).filter(|(folder, _)| is_one_line(folder)) else {
            return false;
        };
        // Its length may count characters, which leaves some of its bytes over.
        let surplus = if folder.is_ascii() { 0 } else { rest.len().min(2 * folder.len()) };
        (0..=surplus).any(|skipped| starts_like_bones(&rest[skipped..], 1))
    };
    size.as_chunks().0.iter().map(|&word| f32::from_be_bytes(word)).all(is_length)
        && match nonessential {
            0 => starts_like_bones(rest, 1),
            // In 3.5 a frame rate comes first.
            1 => is_folder_and_bones(rest) || rest.get(4..).is_some_and(is_folder_and_bones),
            _ => false,
        }
}

/// Before 2.1 a binary export has no header but one flag.
pub(crate) fn is_older_binary(bytes: &[u8]) -> bool {
    matches!(bytes, [0 | 1, rest @ ..] if starts_like_bones(rest, 4))
}

/// Whether a count of bones and the root's name, of at least `shortest` bytes, come next.
fn starts_like_bones(bytes: &[u8], shortest: usize) -> bool {
    let ([1..0x80, rest @ ..] | [0x80..=0xff, 1..0x80, rest @ ..]) = bytes else { return false };
    short_string(rest).is_some_and(|(name, _)| name.len() >= shortest && is_one_line(name))
}

fn is_one_line(text: &[u8]) -> bool {
    !text.iter().any(u8::is_ascii_control)
}

/// A string whose length takes one byte, and what follows it.
fn short_string(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (&prefix, rest) = bytes.split_first().filter(|&(&prefix, _)| prefix < 0x80)?;
    rest.split_at_checked(usize::from(prefix.saturating_sub(1)))
}

fn version_string(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let (text, rest) = short_string(bytes)?;
    let is_plain = text.iter().all(|byte| byte.is_ascii_alphanumeric() || b".-+_".contains(byte));
    Some((str::from_utf8(text).ok().filter(|_| is_plain && text.len() <= 32)?, rest))
}

fn looks_like_version(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0'..=b'9', b'.', b'0'..=b'9', ..]) || text == NO_VERSION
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
    if is_older_binary(bytes) {
        return Error::unsupported("this is probably a binary export of a Spine older than 2.1")
            .with_help(format!("{EXPORT_AGAIN}, or as JSON"));
    }
    match bytes.len() {
        0 => fault!("the file is empty"),
        1..40 => {
            fault!("this is not a Spine skeleton, or it is cut short: it has only {} bytes", bytes.len())
        }
        _ if bytes[0] <= 1 => fault!("this is not a Spine skeleton, or is a binary export from before 2.1"),
        _ => {
            fault!("this is not a Spine skeleton: it is not JSON, and does not start as a binary export does")
        }
    }
}
