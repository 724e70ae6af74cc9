//! From the bytes of a file to its pixels.

mod allowance;
mod ccz_key;
#[cfg(feature = "containers")]
mod containers;
mod fields;
#[cfg(feature = "images")]
mod images;
#[cfg(any(feature = "images", feature = "containers"))]
mod masks;
mod refusals;
mod web_ends;
mod web_headers;
mod web_metadata;
#[cfg(feature = "containers")]
mod wrappers;

use std::borrow::Cow;

use glam::UVec2;
use marionet_core::{Budget, Error, Image, Limits, Result};

use self::allowance::Allowance;
pub use self::ccz_key::CczKey;
pub use self::refusals::is_picture;
use self::refusals::{left_out, not_a_picture};
#[cfg(feature = "encode")]
pub(crate) use self::web_headers::png_chunks;
pub use self::web_metadata::is_turned_photo;
use crate::orientation::upright_size;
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
    /// How a texture container or a TIFF says that its rows run is always obeyed.
    pub obey_orientation: bool,
    /// That of the job which this is a part of. The memory goes back to it when decoding ends.
    /// Without one, each file gets a whole budget.
    pub budget: Option<Budget>,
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
    decode_with(bytes, options, |_, _| None)
}

/// As [`decode`], but PNG, JPEG, WebP, GIF and BMP are first offered to a host's decoder, such as a browser's.
///
/// `host` gets the file and its size, once that has passed the limits. The file is unwrapped, and holds no
/// orientation, gamma or colour profile. It answers with the pixels as stored, or `None` to decline.
pub fn decode_with(
    bytes: &[u8],
    options: &DecodeOptions,
    host: impl FnOnce(&[u8], UVec2) -> Option<Result<Image>>,
) -> Result<TextureFile> {
    let mut allowance = Allowance::new(options);
    let content = unwrap(bytes, options.ccz_key, &mut allowance)?;
    let header = stored_header(&content, wrapper_of(bytes), options)?;
    let (format, size) = (header.format, header.size);
    options.limits.check_texture(size.x, size.y)?;
    if upright_size(size, header.orientation) != size {
        allowance.take_pixels(size, 4)?;
    }
    if format.is_known_to_browsers() {
        web_ends::check_whole(format, &content)?;
        let _pixels = allowance.reserve_pixels(size)?;
        if let Some(image) = host(&web_metadata::removed(format, &content), size) {
            return Ok(TextureFile::from_header(header, image?).upright());
        }
    }
    let stored: Result<TextureFile> = match format {
        #[cfg(feature = "containers")]
        _ if format.is_container() => {
            containers::read(format, &content, &options.limits)?.decode(header, &mut allowance)
        }
        #[cfg(feature = "images")]
        _ if !format.is_container() => {
            Ok(TextureFile::from_header(header, images::decode(format, &content, &mut allowance)?))
        }
        _ => Err(left_out(format)),
    };
    stored.map(TextureFile::upright)
}

/// Reads an [`Image`] from the bytes of a picture file, which is recognised by its content.
///
/// ```
/// # use marionet_codec::Decode;
/// # use marionet_core::{Image, Limits};
/// let pkm = b"PKM 10\0\0\0\x04\0\x04\0\x04\0\x03\xF0\0\0\x02\0\0\0\0";
/// assert!(Image::recognizes(pkm));
/// assert_eq!(Image::decode(pkm, &Limits::default())?.height(), 3);
/// # Ok::<(), marionet_core::Error>(())
/// ```
pub trait Decode: Sized {
    /// Whether the bytes start as a picture file does, or as a gzip or CCZ wrapper.
    fn recognizes(bytes: &[u8]) -> bool;

    /// The file's own pixels. Colour is not divided by alpha, and a photo is not turned.
    fn decode(bytes: &[u8], limits: &Limits) -> Result<Self>;
}

impl Decode for Image {
    fn recognizes(bytes: &[u8]) -> bool {
        sniff(bytes).is_some()
    }

    fn decode(bytes: &[u8], limits: &Limits) -> Result<Self> {
        decode(bytes, &DecodeOptions { limits: limits.clone(), ..DecodeOptions::default() })
            .map(TextureFile::into_image)
    }
}

/// Reads a picture file's format and size without decoding its pixels. A wrapper has to be unpacked.
pub fn read_header(bytes: &[u8], options: &DecodeOptions) -> Result<TextureHeader> {
    stored_header(&unpack(bytes, options)?, wrapper_of(bytes), options).map(TextureHeader::upright)
}

/// Removes one gzip or CCZ wrapper. Other files are returned as they are.
pub fn unpack<'a>(bytes: &'a [u8], options: &DecodeOptions) -> Result<Cow<'a, [u8]>> {
    unwrap(bytes, options.ccz_key, &mut Allowance::new(options))
}

#[cfg_attr(not(feature = "containers"), expect(unused_variables, reason = "only CCZ takes a key"))]
fn unwrap<'a>(bytes: &'a [u8], key: Option<CczKey>, allowance: &mut Allowance<'_>) -> Result<Cow<'a, [u8]>> {
    allowance.limits.check_bytes(bytes.len() as u64)?;
    match wrapper_of(bytes) {
        None => Ok(bytes.into()),
        #[cfg(feature = "containers")]
        Some(FileFormat::Gzip) => Ok(wrappers::unpack_gzip(bytes, allowance)?.into()),
        #[cfg(feature = "containers")]
        Some(FileFormat::Ccz) => Ok(wrappers::unpack_ccz(bytes, key, allowance)?.into()),
        Some(format) => Err(left_out(format)),
    }
}

fn wrapper_of(bytes: &[u8]) -> Option<FileFormat> {
    sniff(bytes).filter(|format| matches!(format, FileFormat::Gzip | FileFormat::Ccz))
}

/// The header of the picture before it is turned upright.
fn stored_header(
    content: &[u8],
    wrapper: Option<FileFormat>,
    options: &DecodeOptions,
) -> Result<TextureHeader> {
    let format = sniff(content).ok_or_else(|| not_a_picture(content, wrapper))?;
    let mut header = match format {
        FileFormat::Png => web_headers::png(content)?,
        FileFormat::Jpeg => web_headers::jpeg(content)?,
        FileFormat::WebP => web_headers::webp(content)?,
        FileFormat::Gif => web_headers::gif(content)?,
        FileFormat::Bmp => web_headers::bmp(content)?,
        FileFormat::Gzip | FileFormat::Ccz => {
            return Err(Error::unsupported("the picture is wrapped in gzip or CCZ more than once"));
        }
        #[cfg(feature = "containers")]
        _ if format.is_container() => containers::read(format, content, &options.limits)?.header(format),
        #[cfg(feature = "images")]
        _ if !format.is_container() => images::header(format, content, &options.limits)?,
        _ => return Err(left_out(format)),
    };
    if header.size.min_element() == 0 {
        return Err(Error::malformed(format!("the picture is {}×{} pixels", header.size.x, header.size.y)));
    }
    if options.obey_orientation {
        header.orientation = web_metadata::orientation(format, content).unwrap_or(header.orientation);
    }
    header.wrapper = wrapper;
    Ok(header)
}
