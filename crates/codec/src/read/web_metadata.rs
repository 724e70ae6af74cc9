//! What PNG, JPEG and WebP say about how to show their pixels.
//!
//! Browsers disagree on which of it they obey, and cannot all be told not to. So a host's decoder never sees
//! it, and orientation is applied afterwards, in the same way everywhere.

use std::borrow::Cow;

use super::web_headers::{Chunk, jpeg_segments, png_chunks, webp_chunks};
use crate::FileFormat;
use crate::orientation::Orientation;

const JPEG_EXIF: &[u8] = &[0xE1];
const JPEG_PROFILE: &[u8] = &[0xE2];

fn chunks(format: FileFormat, bytes: &[u8]) -> Box<dyn Iterator<Item = Chunk<'_>> + '_> {
    match format {
        FileFormat::Png => Box::new(png_chunks(bytes)),
        FileFormat::Jpeg => Box::new(jpeg_segments(bytes)),
        FileFormat::WebP => Box::new(webp_chunks(bytes, 12)),
        _ => Box::new(std::iter::empty()),
    }
}

/// Damaged EXIF data counts as none: the picture itself is still good.
pub(super) fn orientation(format: FileFormat, bytes: &[u8]) -> Option<Orientation> {
    let mut exif = chunks(format, bytes).filter(|chunk| matches!(chunk.tag, b"eXIf" | b"EXIF" | JPEG_EXIF));
    exif.find_map(|Chunk { content, .. }| {
        Orientation::from_exif_chunk(content.strip_prefix(b"Exif\0\0").unwrap_or(content))
    })
}

/// Whether [`DecodeOptions::obey_orientation`](super::DecodeOptions) would turn this unwrapped file.
pub fn is_turned_photo(bytes: &[u8]) -> bool {
    let turn = crate::sniff(bytes).and_then(|format| orientation(format, bytes));
    turn.is_some_and(|turn| turn != Orientation::NoTransforms)
}

/// The file without its orientation, gamma and colour profile.
pub(super) fn removed(format: FileFormat, bytes: &[u8]) -> Cow<'_, [u8]> {
    const TAGS: [&[u8]; 10] =
        [b"eXIf", b"gAMA", b"cHRM", b"iCCP", b"sRGB", b"cICP", b"EXIF", b"ICCP", JPEG_EXIF, JPEG_PROFILE];
    const WEBP_HAS_PROFILE_OR_EXIF: u8 = 0x28;
    let (mut kept, mut from) = (Vec::new(), 0);
    for Chunk { whole, .. } in chunks(format, bytes).filter(|chunk| TAGS.contains(&chunk.tag)) {
        kept.extend_from_slice(&bytes[from..whole.start]);
        from = whole.end.min(bytes.len());
    }
    if from == 0 {
        return bytes.into();
    }
    kept.extend_from_slice(&bytes[from..]);
    if format == FileFormat::WebP {
        let stated = u32::from_le_bytes([kept[4], kept[5], kept[6], kept[7]]);
        let length = stated.saturating_sub((bytes.len() - kept.len()) as u32);
        kept[4..8].copy_from_slice(&length.to_le_bytes());
        if let [b'V', b'P', b'8', b'X', _, _, _, _, features, ..] = &mut kept[12..] {
            *features &= !WEBP_HAS_PROFILE_OR_EXIF;
        }
    }
    kept.into()
}
