//! Single pictures.

use std::path::Path;

use marionet_core::{Canvas, Color, Error, Image, Result, has_opaque_background};

use super::quick_png::{self, Alpha};
use super::{check_size, encoder_fault, over};
use crate::write_atomically;

/// A file format for one picture. The same pixels always give the same bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum StillFormat {
    /// PNG, compressed quickly enough for a server.
    #[default]
    Png,
    /// PNG, compressed as far as it goes, which takes much longer.
    SmallPng,
    /// JPEG, which has no alpha. [`Self::jpeg`] makes one.
    #[non_exhaustive]
    Jpeg {
        /// From 1 to 100.
        quality: u8,
        /// The colour that the picture is laid over.
        background: Color,
    },
    /// Lossless WebP.
    WebP,
    /// Lossy WebP with exact alpha, which needs the feature `encoders`. [`Self::lossy_webp`] makes one.
    #[non_exhaustive]
    LossyWebP {
        /// From 1 to 100.
        quality: u8,
    },
    /// A Photoshop document. An export gives it a layer for each slot and sprite; a picture is one layer.
    Psd,
}

impl StillFormat {
    /// JPEG of quality 90, over white.
    pub const JPEG: Self = Self::jpeg(90, Color::WHITE);

    /// JPEG of a quality from 1 to 100, laid over a colour.
    pub const fn jpeg(quality: u8, background: Color) -> Self {
        Self::Jpeg { quality, background }
    }

    /// Lossy WebP of a quality from 1 to 100.
    pub const fn lossy_webp(quality: u8) -> Self {
        Self::LossyWebP { quality }
    }

    /// The format that a file name asks for: `.png`, `.jpg`, `.jpeg`, `.webp` or `.psd`, in either case.
    pub fn from_path(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("jpg" | "jpeg") => Ok(Self::JPEG),
            Some("webp") => Ok(Self::WebP),
            Some("psd") => Ok(Self::Psd),
            _ => Err(Error::invalid_argument("the name does not say which format to write")
                .in_file(path.display().to_string())
                .with_help("end it in .png, .jpg, .webp or .psd")),
        }
    }
}

/// Writes an [`Image`] or a [`Canvas`] as a picture file with straight alpha.
///
/// ```
/// # use marionet_codec::{Save, StillFormat};
/// # use marionet_core::{Color, Image};
/// let png = Image::filled(8, 8, Color::WHITE).encode(StillFormat::Png)?;
/// assert!(png.starts_with(b"\x89PNG"));
/// # Ok::<(), marionet_core::Error>(())
/// ```
pub trait Save {
    /// The bytes of the file.
    fn encode(&self, format: StillFormat) -> Result<Vec<u8>>;

    /// Writes the file whole or not at all, in the [format that its name asks for](StillFormat::from_path).
    fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_as(&path, StillFormat::from_path(path.as_ref())?)
    }

    /// Writes the file whole or not at all, whatever its name.
    fn save_as(&self, path: impl AsRef<Path>, format: StillFormat) -> Result<()> {
        let bytes =
            self.encode(format).map_err(|error| error.in_file(path.as_ref().display().to_string()))?;
        write_atomically(path, &bytes)
    }
}

impl Save for Image {
    fn encode(&self, format: StillFormat) -> Result<Vec<u8>> {
        match format {
            StillFormat::Png if quick_png::suits(self) => quick_png::encode(self, Alpha::Keep),
            StillFormat::Png => super::png::encode(self, png::Compression::Fast),
            StillFormat::SmallPng => super::png::encode(self, png::Compression::High),
            StillFormat::Jpeg { quality, background } => jpeg(self, quality, background),
            StillFormat::WebP => super::webp::encode(self),
            StillFormat::LossyWebP { quality } => super::webp::encode_lossy(self, quality),
            StillFormat::Psd => super::psd::encode(self),
        }
    }
}

impl Save for Canvas {
    fn encode(&self, format: StillFormat) -> Result<Vec<u8>> {
        if format == StillFormat::Png && quick_png::suits(self.premultiplied()) {
            let alpha = if has_opaque_background(self) { Alpha::MakeOpaque } else { Alpha::Unpremultiply };
            return quick_png::encode(self.premultiplied(), alpha);
        }
        self.to_image().encode(format)
    }
}

fn jpeg(image: &Image, quality: u8, background: Color) -> Result<Vec<u8>> {
    check_size("JPEG", [image.width(), image.height()], u16::MAX.into())?;
    let flat: Vec<Color> = image.pixels().iter().map(|&pixel| over(pixel, background)).collect();
    let (width, height) = (image.width() as u16, image.height() as u16);
    let mut bytes = Vec::new();
    jpeg_encoder::Encoder::new(&mut bytes, quality.clamp(1, 100))
        .encode(bytemuck::cast_slice(&flat), width, height, jpeg_encoder::ColorType::Rgba)
        .map_err(encoder_fault)?;
    Ok(bytes)
}
