//! Errors that say why a file gives no picture.

use std::fmt::Display;

use marionet_core::{Error, foreign_format};

use crate::{FileFormat, sniff};

/// Pictures that are not read, with the place and bytes of their signatures.
const OTHER_KINDS: [(usize, &[u8], &str); 20] = [
    (4, b"ftypavi", "an AVIF picture"),
    (4, b"ftyphei", "a HEIC picture"),
    (4, b"ftypmif1", "a HEIF picture"),
    (0, b"\xFF\x0A", "a JPEG XL picture"),
    (4, b"JXL ", "a JPEG XL picture"),
    (4, b"jP  ", "a JPEG 2000 picture"),
    (0, b"\xFF\x4F\xFF\x51", "a JPEG 2000 picture"),
    (0, b"II\xBC", "a JPEG XR picture"),
    (0, b"II+\0", "a BigTIFF picture"),
    (0, b"MM\0+", "a BigTIFF picture"),
    (0, b"8BPS", "a Photoshop document"),
    (0, b"gimp xcf", "a GIMP document"),
    (4, b"\xE0\xA5", "an Aseprite document"),
    (0, b"<svg", "an SVG drawing"),
    (0, b"qoif", "a QOI picture"),
    (0, b"v/1\x01", "an OpenEXR picture"),
    (0, b"#?RADIANCE", "a Radiance HDR picture"),
    (0, b"\0\0\x01\0", "a Windows icon"),
    (0, b"sB\x13\0", "a Basis Universal texture"),
    (0, b"\x03RVP", "a big-endian PVR texture"),
];

/// Whether a file starts as a picture does, be it of a kind that is read or of one that an error can name.
pub fn is_picture(bytes: &[u8]) -> bool {
    sniff(bytes).is_some() || other_kind(bytes).is_some()
}

fn other_kind(bytes: &[u8]) -> Option<&'static str> {
    let has = |at: usize, signature| bytes.get(at..).is_some_and(|rest| rest.starts_with(signature));
    OTHER_KINDS.iter().find(|(at, signature, _)| has(*at, signature)).map(|(.., kind)| *kind)
}

pub(super) fn not_a_picture(content: &[u8], wrapper: Option<FileFormat>) -> Error {
    let subject = if wrapper.is_some() { "the unpacked file" } else { "the file" };
    if content.is_empty() {
        return Error::malformed(format!("{subject} is empty"));
    }
    if content.starts_with(b"version https://git-lfs") {
        return Error::malformed("the file is a Git LFS pointer, not a picture")
            .with_help("run `git lfs pull`");
    }
    if let Some(refusal) = foreign_format(content) {
        return refusal;
    }
    match other_kind(content) {
        Some(kind) => Error::unsupported(format!("{subject} is {kind}, which is not supported")),
        None => Error::malformed(format!("{subject} is not a picture in any known format")),
    }
    .with_help(
        "PNG, JPEG, WebP, GIF, BMP, TGA, TIFF, PVR, PKM, KTX, ASTC and DDS are read, also in gzip or CCZ",
    )
}

pub(super) fn left_out(format: FileFormat) -> Error {
    let feature = if format.is_container() { "containers" } else { "images" };
    Error::unsupported(format!("this build does not read {}", format.name()))
        .with_help(format!("turn on the Cargo feature `{feature}`"))
}

/// For a sound file that uses a part of its format which is not read.
pub(super) fn unsupported(format: FileFormat, feature: impl Display) -> Error {
    Error::unsupported(format!("a {} with {feature} is not supported", format.name()))
        .with_help("save it as PNG")
}

pub(super) fn damaged(format: FileFormat, cause: impl Display) -> Error {
    let cause = cause.to_string();
    let cause = cause.trim_end_matches(['.', '\n']);
    Error::malformed(format!("the {} is damaged or cut short ({cause})", format.name()))
}
