//! Telling files apart by their first bytes.

/// A kind of picture file, or a wrapper round one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileFormat {
    /// PNG. Of an animated one, the first frame is read.
    Png,
    /// JPEG.
    Jpeg,
    /// WebP. Of an animated one, the first frame is read.
    WebP,
    /// GIF. Its first frame is read.
    Gif,
    /// Windows bitmap.
    Bmp,
    /// Truevision TGA.
    Tga,
    /// TIFF.
    Tiff,
    /// DirectDraw surface.
    Dds,
    /// Ericsson's container for ETC1 and ETC2.
    Pkm,
    /// Khronos texture, version 1.
    Ktx,
    /// Khronos texture, version 2.
    Ktx2,
    /// Arm's container for ASTC.
    Astc,
    /// PowerVR texture, version 2.
    Pvr2,
    /// PowerVR texture, version 3.
    Pvr3,
    /// Cocos Creator's container for mipmaps, which holds a file for each level.
    Cmip,
    /// A gzip wrapper.
    Gzip,
    /// Cocos2d's zlib wrapper, plain or encrypted.
    Ccz,
}

impl FileFormat {
    /// The name that people know it by, such as `PVR v3`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Png => "PNG",
            Self::Jpeg => "JPEG",
            Self::WebP => "WebP",
            Self::Gif => "GIF",
            Self::Bmp => "BMP",
            Self::Tga => "TGA",
            Self::Tiff => "TIFF",
            Self::Dds => "DDS",
            Self::Pkm => "PKM",
            Self::Ktx => "KTX",
            Self::Ktx2 => "KTX 2",
            Self::Astc => "ASTC",
            Self::Pvr2 => "PVR v2",
            Self::Pvr3 => "PVR v3",
            Self::Cmip => "CMIP",
            Self::Gzip => "gzip",
            Self::Ccz => "CCZ",
        }
    }

    pub(crate) fn is_known_to_browsers(self) -> bool {
        matches!(self, Self::Png | Self::Jpeg | Self::WebP | Self::Gif | Self::Bmp)
    }

    /// Whether it is read under the feature `containers`.
    pub(crate) fn is_container(self) -> bool {
        !self.is_known_to_browsers() && !matches!(self, Self::Tga | Self::Tiff)
    }
}

/// The format of a picture file, from its first 52 bytes, or `None` if it is not a picture.
///
/// ```
/// # use marionet_codec::{FileFormat, sniff};
/// assert_eq!(sniff(b"PKM 10"), Some(FileFormat::Pkm));
/// assert_eq!(sniff(b"<?xml"), None);
/// ```
pub fn sniff(bytes: &[u8]) -> Option<FileFormat> {
    let has = |at: usize, tag: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(tag));
    Some(match bytes {
        [0x89, b'P', b'N', b'G', ..] => FileFormat::Png,
        [0xFF, 0xD8, 0xFF, ..] => FileFormat::Jpeg,
        [0x1F, 0x8B, 8, ..] => FileFormat::Gzip,
        [0x13, 0xAB, 0xA1, 0x5C, ..] => FileFormat::Astc,
        [b'C', b'C', b'Z', b'!' | b'p', 0, ..] => FileFormat::Ccz,
        _ if has(0, b"RIFF") && has(8, b"WEBP") => FileFormat::WebP,
        _ if has(0, b"GIF87a") || has(0, b"GIF89a") => FileFormat::Gif,
        _ if has(0, b"II*\0") || has(0, b"MM\0*") => FileFormat::Tiff,
        _ if has(0, b"DDS |\0") => FileFormat::Dds,
        _ if has(0, b"PKM 10") || has(0, b"PKM 20") => FileFormat::Pkm,
        _ if has(0, b"\xABKTX 11") => FileFormat::Ktx,
        _ if has(0, b"\xABKTX 20") => FileFormat::Ktx2,
        _ if has(0, b"CMIP") && has(5, &[0; 3]) => FileFormat::Cmip,
        _ if has(0, b"PVR\x03") => FileFormat::Pvr3,
        _ if has(44, b"PVR!") => FileFormat::Pvr2,
        _ if has(0, b"BM") && has(15, &[0; 3]) => FileFormat::Bmp,
        _ if looks_like_tga(bytes) => FileFormat::Tga,
        _ => return None,
    })
}

/// TGA has no signature, so every field of the header must make sense.
fn looks_like_tga(bytes: &[u8]) -> bool {
    let Some(&[_, has_map, kind, .., map_depth, _, _, _, _, w0, w1, h0, h1, depth, descriptor]) =
        bytes.first_chunk::<18>()
    else {
        return false;
    };
    let depth_fits = match (has_map, kind & !8) {
        (1, 1) => depth == 8 && matches!(map_depth, 15 | 16 | 24 | 32),
        (0, 2) => matches!(depth, 15 | 16 | 24 | 32),
        (0, 3) => matches!(depth, 8 | 16),
        _ => false,
    };
    depth_fits && w0 | w1 != 0 && h0 | h1 != 0 && descriptor & 0xC0 == 0 && descriptor & 0x0F <= 8
}
