//! An atlas's pages, and what is wrong with them.

use std::collections::HashSet;

use glam::{UVec2, Vec2};
use marionet_assets::{AssetFiles, Assets, Decoded};
use marionet_atlas::{AtlasFile, AtlasFormat, AtlasFrame};
use marionet_codec::{AlphaPolicy, TextureFile, read_header};
use marionet_core::Budget;

use super::facts::{Fact, Record, as_warning, record};
use crate::pages::{outside_page, page_alpha};
use crate::preview::size_of;

/// Describes each page, and adds what is wrong with it or with the atlas to `warnings`. Only a page with a frame
/// that `is_used`, by its place, is decoded.
pub(super) fn pages(
    assets: &Assets,
    path: &str,
    file: &AtlasFile,
    is_used: impl Fn(usize) -> bool,
    budget: &Budget,
    warnings: &mut Vec<String>,
) -> Fact {
    warnings.extend_from_slice(&file.warnings);
    let mut on_page = vec![(Vec::new(), false); file.pages.len()];
    for (place, frame) in file.frames.iter().enumerate() {
        on_page[frame.page].0.push(frame);
        on_page[frame.page].1 |= is_used(place);
    }
    Fact::table(on_page.iter().enumerate().map(|(page, (frames, is_used))| {
        Page { assets, path, file, page, frames }.describe(*is_used, budget, warnings)
    }))
}

pub(super) struct Page<'a> {
    pub(super) assets: &'a Assets,
    /// Of the atlas.
    pub(super) path: &'a str,
    pub(super) file: &'a AtlasFile,
    pub(super) page: usize,
    pub(super) frames: &'a [&'a AtlasFrame],
}

impl Page<'_> {
    pub(super) fn describe(&self, is_used: bool, budget: &Budget, warnings: &mut Vec<String>) -> Record {
        let Self { assets, path, file, page, .. } = *self;
        let stated = &file.pages[page];
        let (mut faults, mut premultiplied) = (Vec::new(), stated.premultiplied);
        let mut is_padded = false;
        let found = assets.locate_page(path, file, page).and_then(|found| {
            faults.push(stand_in(path, &stated.file, &found).filter(|_| !assets.is_in_creator(path)));
            if !is_used {
                let header = read_header(&assets.read(&found)?, &assets.decode_options());
                return Ok((header.map_err(assets.blame(&found))?, found.clone()));
            }
            let Decoded { file: texture, warning, .. } = assets.examine(&found, Some((file, page)))?;
            budget
                .work("looking its pages over", texture.image().pixels().len() as u64)
                .map_err(assets.blame(&found))?;
            let policy = page_alpha(assets, path, file, page, None);
            (premultiplied, is_padded) =
                (Some(texture.is_premultiplied(policy)), file.is_padded(page, texture.image()));
            faults.extend([
                warning,
                wrong_size(file, page, &texture, is_padded),
                outside_page(self.frames.iter().copied(), texture.image()),
                wrong_alpha(file, page, &texture, policy),
            ]);
            Ok((texture.header().clone(), found))
        });
        let found = found.inspect_err(|error| warnings.push(as_warning(error))).ok();
        let header = found.as_ref().map(|(header, _)| header);
        let used = header.map(|header| self.used_share(header.size(), is_padded));
        let found_name = found.as_ref().map(|(_, found)| marionet_assets::path::file_name(found));
        if let Some((name, header)) = found_name.zip(header) {
            faults.push(used.and_then(|used| wasted(used, header.size())));
            warnings.extend(faults.into_iter().flatten().map(|fault| format!("page {name}: {fault}")));
        }
        record![
            "name" => found_name.filter(|_| stated.file.is_empty()).unwrap_or(&stated.file),
            "size" => header.map(|header| header.size()).or(stated.size),
            "format" => header.map(|header| header.description()),
            "pixel_format" => stated.pixel_format.clone(),
            "premultiplied" => premultiplied,
            "frames" => self.frames.len(),
            "percent_used" => used.map(|used| (used * 100.0).round()),
            "file" => found.as_ref().map(|(_, found)| assets.source().display(found)),
        ]
    }

    /// The share of the page that frames lie on, counting those that share a rectangle once.
    fn used_share(&self, real: UVec2, is_padded: bool) -> f32 {
        let mut seen = HashSet::new();
        let regions = self.frames.iter().map(|frame| &frame.region);
        let distinct =
            regions.filter(|region| seen.insert((region.origin.as_ivec2(), region.size.as_ivec2())));
        let shares = distinct.map(|region| {
            let page = region.page_size.filter(|_| !is_padded).unwrap_or(real.as_vec2().max(Vec2::ONE));
            (region.size / page).element_product().abs()
        });
        shares.sum::<f32>().min(1.0)
    }
}

fn stand_in(atlas: &str, stated: &str, found: &str) -> Option<String> {
    let differs = !stated.is_empty() && marionet_assets::path::beside(atlas, stated) != found;
    differs.then(|| format!("the atlas calls it {stated:?}, which other programs will not find"))
}

fn wrong_size(file: &AtlasFile, page: usize, texture: &TextureFile, is_padded: bool) -> Option<String> {
    let real = size_of(texture.image());
    let stated = file.pages[page].size.filter(|&stated| stated != real)?;
    let outcome = match file.format {
        _ if is_padded => "it is taken to have been padded",
        AtlasFormat::Spine => "it is taken to have been resized",
        _ => "rectangles are taken as pixels of the image",
    };
    Some(format!("it is {}×{} but the atlas says {}×{}; {outcome}", real.x, real.y, stated.x, stated.y))
}

fn wrong_alpha(file: &AtlasFile, page: usize, texture: &TextureFile, policy: AlphaPolicy) -> Option<String> {
    let (is_taken_so, looks_so) =
        (texture.is_premultiplied(policy), texture.is_premultiplied(AlphaPolicy::Guess));
    let fault = match (file.format == AtlasFormat::Spine, policy) {
        (true, AlphaPolicy::Premultiplied) if !is_taken_so => {
            "it is said to be premultiplied, but has colour under alpha 0, so it is drawn as straight"
        }
        (true, AlphaPolicy::Premultiplied) if !looks_so && has_bright_edges(texture) => {
            "it is said to be premultiplied, but its colours exceed their alpha; expect bright rims"
        }
        (true, AlphaPolicy::Straight) if looks_so && !is_taken_so => {
            "it is said not to be premultiplied, but looks so; if it is, expect dark rims"
        }
        (false, _)
            if looks_so
                && file.pages[page].claims_premultiplied
                && texture.header().premultiplied().is_none() =>
        {
            "it is premultiplied, which Cocos2d-x does not read from the atlas; expect dark rims"
        }
        (false, _) if file.pages[page].claims_premultiplied && has_bright_edges(texture) && !is_taken_so => {
            "it is said to be premultiplied, but its colours exceed their alpha, so it is taken as straight"
        }
        _ => return None,
    };
    Some(fault.to_owned())
}

fn has_bright_edges(texture: &TextureFile) -> bool {
    texture.image().pixels().iter().any(|pixel| pixel.r.max(pixel.g).max(pixel.b) > pixel.a)
}

fn wasted(used: f32, size: UVec2) -> Option<String> {
    const LEAST_WORTH_SAYING: f32 = 256.0 * 1024.0;
    let unused_bytes = (1.0 - used) * 4.0 * size.as_vec2().element_product();
    (used > 0.0 && used < 0.5 && unused_bytes >= LEAST_WORTH_SAYING).then(|| {
        format!(
            "only {:.0}% of it is used; repacking could save {:.0} KiB of memory",
            used * 100.0,
            unused_bytes / 1024.0
        )
    })
}
