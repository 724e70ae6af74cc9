//! An atlas's pages as they really are, and cutting frames out of them.

use glam::Vec2;
use marionet_assets::{AssetFiles, Assets};
use marionet_atlas::{AtlasFile, AtlasFormat, AtlasFrame, cut_out};
use marionet_codec::{AlphaPolicy, check_memory};
use marionet_core::{Image, Limits, Rect, Region, Result};

use crate::wording::some_names;

/// A picture's pixels, and a copy or its encoded file.
pub(crate) const BYTES_FOR_A_PIXEL: u64 = 8;

/// The pixels of its picture, once the margins are back.
pub(crate) fn picture_pixels(region: &Region) -> u64 {
    region.source_size.round().max(Vec2::ONE).as_dvec2().element_product() as u64
}

/// The work of cutting a picture out and passing over it. A mesh may cover it many times.
pub(crate) fn cutting_steps(region: &Region) -> u64 {
    let triangles = region.mesh.iter().flat_map(|mesh| {
        let corners = mesh.indices().as_chunks::<3>().0.iter();
        corners.map(|three| three.map(|at| mesh.positions()[at as usize]))
    });
    let covered = triangles.map(|[a, b, c]| {
        let within = Rect::around([a, b, c]).map_or(Vec2::ZERO, |area| area.size().min(region.source_size));
        f64::from(((b - a).perp_dot(c - a).abs() / 2.0).min(within.element_product()) + 4.0 * within.y + 8.0)
    });
    picture_pixels(region).saturating_add(covered.sum::<f64>() as u64)
}

/// As [`cut_out`], but fails unless the system has the memory.
pub(crate) fn cut_out_with_room(page: &Image, region: &Region, limits: &Limits) -> Result<Image> {
    let size = region.source_size.round().as_uvec2();
    limits.check_texture(size.x, size.y)?;
    check_memory(size, BYTES_FOR_A_PIXEL as _)?;
    cut_out(page, region, limits)
}

/// How a page's colour relates to its alpha. A plist's claim, which engines ignore and so nobody keeps true,
/// counts only if the pixels bear it out.
pub(crate) fn page_alpha(
    assets: &Assets,
    path: &str,
    file: &AtlasFile,
    page: usize,
    given: Option<bool>,
) -> AlphaPolicy {
    if given.is_none() && file.format != AtlasFormat::Spine && file.pages[page].claims_premultiplied {
        return AlphaPolicy::Guess;
    }
    assets.page_alpha(path, file, page, given)
}

/// A warning that names those of a page's frames which reach outside its real image, if any do.
pub(crate) fn outside_page<'a>(
    frames: impl Iterator<Item = &'a AtlasFrame>,
    image: &Image,
) -> Option<String> {
    let real = Vec2::new(image.width() as f32, image.height() as f32);
    let leaves = |frame: &&AtlasFrame| {
        let area = frame.region.page_rect();
        // The reader has warned of a region that leaves the size which it is measured against.
        frame.region.page_size.is_none() && (area.min.min_element() < 0.0 || area.max.cmpgt(real).any())
    };
    let names = some_names(frames.filter(leaves).map(|frame| frame.name.as_str()))?;
    Some(format!("frames reach outside the {}×{} page: {names}", image.width(), image.height()))
}
