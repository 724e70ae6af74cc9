//! ASTC by Arm's encoder, and ETC1 by Intel's, whose blocks ETC2 starts from.

use ctt_astcenc::bindings::{astcenc_image, astcenc_type_ASTCENC_TYPE_U8};
use ctt_astcenc::{Context, Flags, Preset, Profile, Swizzle};
use ctt_intel_texture_compressor::{RgbaSurface, etc1};
use glam::UVec2;
use marionet_core::{CancelToken, Color, Image, Result};

use super::{BAND_BLOCKS, EncodedPage, PageFormat, eac, etc2};
use crate::write::{check_size, encoder_fault, parallel};

const ETC_BLOCK: UVec2 = UVec2::splat(4);
const HEADER_BYTES: usize = 16;

pub(super) struct Watch<'a> {
    pub(super) cancel: &'a CancelToken,
    pub(super) step: &'a (dyn Fn() + Sync),
}

pub(super) fn encode(page: &Image, format: PageFormat, watch: &Watch<'_>) -> Result<EncodedPage> {
    let (width, height) = (page.width(), page.height());
    let alpha_at = |x: u32, y: u32| Color::from([page.row(y)[x as usize].a; 3]);
    let (file, alpha) = match format {
        PageFormat::Astc(across, down) => (astc(page, [across, down], watch)?, None),
        PageFormat::Etc1 => {
            (pkm(page, false, watch)?, Some(pkm(&Image::from_fn(width, height, alpha_at), false, watch)?))
        }
        PageFormat::Etc1Stacked => {
            let texel = |x, y| if y < height { page.row(y)[x as usize] } else { alpha_at(x, y - height) };
            (pkm(&Image::from_fn(width, 2 * height, texel), false, watch)?, None)
        }
        _ => (pkm(page, true, watch)?, None),
    };
    let gpu_bytes = alpha.iter().chain([&file]).map(|file| (file.len() - HEADER_BYTES) as u64).sum();
    Ok(EncodedPage { file, alpha, gpu_bytes: Some(gpu_bytes) })
}

fn astc(page: &Image, [across, down]: [u8; 2], watch: &Watch<'_>) -> Result<Vec<u8>> {
    check_size("ASTC file", [page.width(), page.height()], (1 << 24) - 1)?;
    let block = UVec2::new(across.into(), down.into());
    let blocks = in_bands(page, block, watch, |mut band| {
        let config =
            ctt_astcenc::config_init(Profile::Ldr, block.x, block.y, 1, Preset::Medium, Flags::empty());
        let mut context = config.and_then(|config| Context::new(&config)).map_err(encoder_fault)?;
        let mut blocks = vec![0; 16 * band.pixels().len() / block.element_product() as usize];
        let (dim_x, dim_y) = (band.width(), band.height());
        let mut slice = band.pixels_mut().as_mut_ptr().cast();
        let data_type = astcenc_type_ASTCENC_TYPE_U8;
        let mut image = astcenc_image { dim_x, dim_y, dim_z: 1, data_type, data: &raw mut slice };
        context.compress(&mut image, Swizzle::IDENTITY, &mut blocks).map_err(encoder_fault)?;
        Ok(blocks)
    })?;
    let mut file = vec![0x13, 0xAB, 0xA1, 0x5C, across, down, 1];
    file.extend(
        [page.width(), page.height(), 1].iter().flat_map(|side| side.to_le_bytes().into_iter().take(3)),
    );
    file.extend(blocks);
    Ok(file)
}

/// ETC2 with alpha, or else ETC1.
fn pkm(page: &Image, has_alpha: bool, watch: &Watch<'_>) -> Result<Vec<u8>> {
    let (width, height) = (page.width(), page.height());
    check_size("PKM file", [width, height], u32::from(u16::MAX) - 3)?;
    let blocks = in_bands(page, ETC_BLOCK, watch, |band| {
        let surface = RgbaSurface::new(band.as_bytes(), band.width(), band.height(), 4 * band.width());
        let colors = etc1::compress_blocks(&etc1::slow_settings(), &surface);
        if !has_alpha {
            return Ok(colors);
        }
        let across = band.width() as usize / 4;
        let both = colors.as_chunks::<8>().0.iter().enumerate().flat_map(|(at, etc1)| {
            let texel = |x: usize, y: usize| band.row((at / across * 4 + y) as u32)[at % across * 4 + x];
            let alpha = eac::encode(std::array::from_fn(|at| texel(at / 4, at % 4).a));
            let color =
                etc2::improve(u64::from_be_bytes(*etc1), std::array::from_fn(|at| texel(at % 4, at / 4)));
            [alpha, color].map(u64::to_be_bytes)
        });
        Ok(both.flatten().collect())
    })?;
    let (tag, kind) = if has_alpha { (b"PKM 20", 3) } else { (b"PKM 10", 0) };
    let fields = [kind, width.next_multiple_of(4), height.next_multiple_of(4), width, height];
    Ok([&tag[..], fields.map(|field| (field as u16).to_be_bytes()).as_flattened(), &blocks].concat())
}

/// Compresses bands of whole blocks side by side. Past the page's edges, its last pixels repeat.
fn in_bands(
    page: &Image,
    block: UVec2,
    watch: &Watch<'_>,
    compress: impl Fn(Image) -> Result<Vec<u8>> + Sync + Send,
) -> Result<Vec<u8>> {
    let (width, height, rows) = (page.width(), page.height(), BAND_BLOCKS * block.y);
    let tops: Vec<u32> = (0..height).step_by(rows as usize).collect();
    let bands = parallel::map(&tops, |&top| {
        watch.cancel.check()?;
        let size = [width.next_multiple_of(block.x), rows.min(height - top).next_multiple_of(block.y)];
        let texel = |x: u32, y: u32| page.row((top + y).min(height - 1))[x.min(width - 1) as usize];
        compress(Image::from_fn(size[0], size[1], texel)).inspect(|_| (watch.step)())
    });
    Ok(bands.into_iter().collect::<Result<Vec<_>>>()?.concat())
}
