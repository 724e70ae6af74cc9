//! From the bytes of a file to its pixels.

mod ccz_key;
#[cfg(feature = "containers")]
mod containers;
mod fields;
#[cfg(feature = "images")]
mod images;
#[cfg(any(feature = "images", feature = "containers"))]
mod inflate;
#[cfg(any(feature = "images", feature = "containers"))]
mod masks;
mod web_headers;
#[cfg(feature = "containers")]
mod wrappers;

use std::borrow::Cow;

use marionet_core::{Error, Limits, Result};

pub use self::ccz_key::CczKey;
#[cfg(feature = "encode")]
pub(crate) use self::web_headers::png_chunks;
use crate::{FileFormat, TextureFile, TextureHeader, sniff};

/// How files are decoded.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DecodeOptions {
    /// Bounds on the picture's size and on unpacked bytes.
    pub limits: Limits,
    /// The game's key, for encrypted CCZ files.
    pub ccz_key: Option<CczKey>,
    /// Whether to turn a photo upright as its EXIF data asks. Cocos2d-x does not.
    pub obey_orientation: bool,
}

/// Decodes a picture file of any [`FileFormat`], recognised by its content.
///
/// ```
/// # use marionet_codec::{AlphaPolicy, DecodeOptions, decode};
/// let pkm = b"PKM 10\0\0\0\x04\0\x04\0\x04\0\x03\xF0\0\0\x02\0\0\0\0";
/// let file = decode(pkm, &DecodeOptions::default())?;
/// assert_eq!(file.header().description(), "PKM ETC1");
/// let texture = file.into_texture(AlphaPolicy::Cocos, None);
/// assert_eq!(texture.size().to_array(), [4, 3]);
/// # Ok::<(), marionet_core::Error>(())
/// ```
pub fn decode(bytes: &[u8], options: &DecodeOptions) -> Result<TextureFile> {
    let content = unpack(bytes, options)?;
    let header = header_of(&content, wrapper_of(bytes), options)?;
    options.limits.check_texture(header.size.x, header.size.y)?;
    match header.format {
        #[cfg(feature = "containers")]
        format if is_container(format) => containers::read(format, &content, &options.limits)?.decode(header),
        #[cfg(feature = "images")]
        format if !is_container(format) => {
            let image = images::decode(format, &content, options)?;
            Ok(TextureFile::from_header(header, image))
        }
        format => Err(left_out(format)),
    }
}

/// Reads a picture file's format and size without decoding its pixels. A wrapper has to be unpacked.
pub fn read_header(bytes: &[u8], options: &DecodeOptions) -> Result<TextureHeader> {
    header_of(&unpack(bytes, options)?, wrapper_of(bytes), options)
}

/// Removes one gzip or CCZ wrapper. Other files are returned as they are.
pub fn unpack<'a>(bytes: &'a [u8], options: &DecodeOptions) -> Result<Cow<'a, [u8]>> {
    options.limits.check_bytes(bytes.len() as u64)?;
    match wrapper_of(bytes) {
        None => Ok(bytes.into()),
        #[cfg(feature = "containers")]
        Some(FileFormat::Gzip) => Ok(wrappers::unpack_gzip(bytes, &options.limits)?.into()),
        #[cfg(feature = "containers")]
        Some(FileFormat::Ccz) => Ok(wrappers::unpack_ccz(bytes, options)?.into()),
        Some(format) => Err(left_out(format)),
    }
}

fn wrapper_of(bytes: &[u8]) -> Option<FileFormat> {
    sniff(bytes).filter(|format| matches!(format, FileFormat::Gzip | FileFormat::Ccz))
}

fn is_container(format: FileFormat) -> bool {
    use FileFormat::{Astc, Ccz, Dds, Gzip, Ktx, Ktx2, Pkm, Pvr2, Pvr3};
    matches!(format, Astc | Ccz | Dds | Gzip | Ktx | Ktx2 | Pkm | Pvr2 | Pvr3)
}

#[cfg_attr(
    not(any(feature = "images", feature = "containers")),
    expect(unused_variables, reason = "web formats need no options")
)]
fn header_of(content: &[u8], wrapper: Option<FileFormat>, options: &DecodeOptions) -> Result<TextureHeader> {
    let format = sniff(content).ok_or_else(|| not_a_picture(content, wrapper))?;
    let mut header = match format {
        FileFormat::Png => web_headers::png(content)?,
        FileFormat::Jpeg => web_headers::jpeg(content)?,
        FileFormat::WebP => web_headers::webp(content)?,
        FileFormat::Gzip | FileFormat::Ccz => {
            return Err(Error::unsupported("the picture is wrapped in gzip or CCZ more than once"));
        }
        #[cfg(feature = "containers")]
        _ if is_container(format) => containers::read(format, content, &options.limits)?.header(format),
        #[cfg(feature = "images")]
        _ if !is_container(format) => images::header(format, content)?,
        _ => return Err(left_out(format)),
    };
    if header.size.min_element() == 0 {
        return Err(Error::malformed(format!("the picture is {}×{} pixels", header.size.x, header.size.y)));
    }
    #[cfg(feature = "images")]
    if images::Orientation::of(format, content, options).swaps_sides() {
        header.size = glam::Vec2Swizzles::yx(header.size);
    }
    header.wrapper = wrapper;
    Ok(header)
}

fn not_a_picture(content: &[u8], wrapper: Option<FileFormat>) -> Error {
    let subject = if wrapper.is_some() { "the unpacked file" } else { "the file" };
    if content.is_empty() {
        return Error::malformed(format!("{subject} is empty"));
    }
    if content.starts_with(b"version https://git-lfs") {
        return Error::malformed("the file is a Git LFS pointer, not a picture")
            .with_help("run `git lfs pull`");
    }
    Error::malformed(format!("{subject} is not a picture in any known format")).with_help(
        "PNG, JPEG, WebP, GIF, BMP, TGA, TIFF, PVR, PKM, KTX, ASTC and DDS are read, also in gzip or CCZ",
    )
}

fn left_out(format: FileFormat) -> Error {
    let feature = if is_container(format) { "containers" } else { "images" };
    Error::unsupported(format!("this build does not read {}", format.name()))
        .with_help(format!("turn on the Cargo feature `{feature}`"))
}
