//! An atlas's page as the file that a game ships.

#[cfg(feature = "encoders")]
mod blocks;
#[cfg(feature = "encoders")]
mod eac;
#[cfg(feature = "encoders")]
mod etc2;
mod palette;
mod png;
mod pvr;

use glam::UVec2;
use marionet_core::{CancelToken, Error, Image, Result};

use super::{check_size, encoder_fault, missing_encoder};
use crate::texture_file::size_of;
use crate::{PixelFormat, Save, StillFormat, TextureFile};

/// How the pages of an atlas are stored.
///
/// `Png8`, `LossyWebP`, `Astc` and the ETC formats need the feature `encoders`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PageFormat {
    /// PNG with an exact palette where 256 colours suffice, and with the feature `encoders` optimised further.
    #[default]
    Png,
    /// PNG that is written in a moment, and is larger.
    QuickPng,
    /// PNG reduced to 256 colours, dithered.
    Png8,
    /// Lossless WebP.
    WebP,
    /// Lossy WebP of a quality from 1 to 100.
    LossyWebP(u8),
    /// JPEG of a quality from 1 to 100. It has no alpha.
    Jpeg(u8),
    /// PVR v3 in CCZ: RGBA8888, or dithered to a smaller format.
    PvrCcz(Option<PixelFormat>),
    /// ASTC with blocks of this width and height, from 4×4 to 12×12.
    Astc(u8, u8),
    /// ETC2 in a PKM file.
    Etc2,
    /// ETC1 in a PKM file, with its alpha in `NAME.pkm@alpha`, as Cocos2d-x loads it.
    Etc1,
    /// ETC1 in a PKM file of twice the height, with its alpha below, as Cocos Creator builds it.
    Etc1Stacked,
}

/// The files of one page.
#[derive(Debug)]
pub struct EncodedPage {
    /// The page's own file.
    pub file: Vec<u8>,
    /// Its `@alpha` companion.
    pub alpha: Option<Vec<u8>>,
    /// What the texture takes on a GPU, where the format settles that.
    pub gpu_bytes: Option<u64>,
}

/// What the packer must know of a [`PageFormat`].
#[derive(Clone, Copy, Debug)]
pub struct PageTraits {
    /// With its dot.
    pub extension: &'static str,
    /// The texels that are compressed together, which no two frames may share.
    pub block: UVec2,
    /// Whether it keeps transparency.
    pub has_alpha: bool,
    /// Whether engines multiply it by alpha before they filter it, so that colour under alpha 0 never shows.
    pub is_premultiplied_on_loading: bool,
    /// Whether a browser decodes it.
    pub is_for_browsers: bool,
    /// The plist `pixelFormat` that describes it, if it is not left to the engine.
    pub pixel_format: Option<&'static str>,
}

const ASTC_BLOCKS: [(u8, u8); 14] = [
    (4, 4),
    (5, 4),
    (5, 5),
    (6, 5),
    (6, 6),
    (8, 5),
    (8, 6),
    (8, 8),
    (10, 5),
    (10, 6),
    (10, 8),
    (10, 10),
    (12, 10),
    (12, 12),
];
/// Rows of blocks that are compressed at a time, between reports of progress.
const BAND_BLOCKS: u32 = 16;

/// Fails if the format's numbers are out of range, or if this build cannot write it.
pub fn page_traits(format: PageFormat) -> Result<PageTraits> {
    use PageFormat::*;
    let (extension, block, encoder) = match format {
        LossyWebP(quality) | Jpeg(quality) if !(1..=100).contains(&quality) => {
            return Err(Error::invalid_argument(format!("the quality is {quality}, but must be 1 to 100")));
        }
        Astc(width, height) if !ASTC_BLOCKS.contains(&(width, height)) => {
            let sizes = ASTC_BLOCKS.map(|(width, height)| format!("{width}x{height}")).join(", ");
            return Err(Error::invalid_argument(format!("ASTC has no blocks of {width}×{height}"))
                .with_help(format!("choose from {sizes}")));
        }
        Png | QuickPng => (".png", (1, 1), None),
        Png8 => (".png", (1, 1), Some("palette PNG")),
        WebP => (".webp", (1, 1), None),
        // Colour is kept at half the resolution, so a transform's 4×4 values span 8×8 pixels.
        LossyWebP(_) => (".webp", (8, 8), Some("lossy WebP")),
        Jpeg(_) => (".jpg", (8, 8), None),
        PvrCcz(_) => (".pvr.ccz", (1, 1), None),
        Astc(width, height) => (".astc", (width, height), Some("ASTC")),
        Etc2 | Etc1 | Etc1Stacked => (".pkm", (4, 4), Some("ETC")),
    };
    if let Some(encoder) = encoder.filter(|_| !cfg!(feature = "encoders")) {
        return Err(missing_encoder(encoder));
    }
    let is_opaque = |pixels| matches!(pixels, PixelFormat::Rgb565 | PixelFormat::Rgb888 | PixelFormat::I8);
    Ok(PageTraits {
        extension,
        block: UVec2::new(block.0.into(), block.1.into()),
        has_alpha: !matches!(format, Jpeg(_)) && !matches!(format, PvrCcz(Some(pixels)) if is_opaque(pixels)),
        is_premultiplied_on_loading: matches!(extension, ".png" | ".webp"),
        is_for_browsers: matches!(extension, ".png" | ".webp" | ".jpg"),
        pixel_format: match format {
            PvrCcz(pixels) => Some(pvr::channels(pixels).0),
            _ => (!matches!(extension, ".png" | ".webp" | ".jpg")).then_some("RGBA8888"),
        },
    })
}

/// How many times [`encode_page`] reports progress for a page of this height.
pub fn page_steps(format: PageFormat, height: u32) -> usize {
    let bands = |rows: u32, block: u8| rows.div_ceil(BAND_BLOCKS * u32::from(block).max(1)) as usize;
    match format {
        PageFormat::Astc(_, block) => bands(height, block),
        PageFormat::Etc2 => bands(height, 4),
        PageFormat::Etc1 => 2 * bands(height, 4),
        PageFormat::Etc1Stacked => bands(2 * height, 4),
        _ => 1,
    }
}

/// Encodes the pixels as they are. A format without alpha drops it.
pub fn encode_page(
    page: &Image,
    format: PageFormat,
    premultiplied: bool,
    cancel: &CancelToken,
    step: &(dyn Fn() + Sync),
) -> Result<EncodedPage> {
    page_traits(format)?;
    let mut gpu_bytes = None;
    let file = match format {
        PageFormat::QuickPng => page.encode(StillFormat::Png)?,
        PageFormat::Png => png::small(page, premultiplied, cancel)?,
        PageFormat::WebP => page.encode(StillFormat::WebP)?,
        PageFormat::LossyWebP(quality) => super::webp::lossy::encode(page, quality)?,
        PageFormat::Jpeg(quality) => jpeg(page, quality)?,
        PageFormat::PvrCcz(pixels) => {
            gpu_bytes = Some(plain_gpu_bytes(size_of(page), pixels));
            pvr::encode(page, pixels, premultiplied)?
        }
        #[cfg(feature = "encoders")]
        PageFormat::Png8 => png::small(&palette::reduced(page)?, premultiplied, cancel)?,
        #[cfg(feature = "encoders")]
        _ => return blocks::encode(page, format, &blocks::Watch { cancel, step }),
        #[cfg(not(feature = "encoders"))]
        _ => return Err(missing_encoder("such pages")),
    };
    step();
    Ok(EncodedPage { file, alpha: None, gpu_bytes })
}

/// What an uncompressed texture takes on a GPU.
pub fn plain_gpu_bytes(size: UVec2, pixels: Option<PixelFormat>) -> u64 {
    u64::from(size.x) * u64::from(size.y) * pixels.map_or(4, pvr::bytes_for_a_pixel) as u64
}

/// What the full-size level of a file's texture takes on a GPU. `reduce_to` is a plist's `pixelFormat`.
pub fn gpu_bytes(file: &TextureFile, reduce_to: Option<PixelFormat>) -> u64 {
    if let Some(blocks) = file.blocks() {
        let layers = std::iter::once(&blocks.levels).chain(&blocks.alpha_levels);
        return layers.filter_map(|levels| levels.first()).map(|level| level.len() as u64).sum();
    }
    let header = file.header();
    let own = PixelFormat::from_name(header.pixel_format()).filter(|_| header.format().is_container());
    plain_gpu_bytes(header.size(), own.or(reduce_to))
}

fn jpeg(page: &Image, quality: u8) -> Result<Vec<u8>> {
    check_size("JPEG", [page.width(), page.height()], u16::MAX.into())?;
    let mut bytes = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut bytes, quality);
    // Colour at half the resolution would reach into the next block.
    encoder.set_sampling_factor(jpeg_encoder::SamplingFactor::F_1_1);
    encoder
        .encode(page.as_bytes(), page.width() as u16, page.height() as u16, jpeg_encoder::ColorType::Rgba)
        .map_err(encoder_fault)?;
    Ok(bytes)
}
