//! Atlases and their pages.

use std::collections::HashSet;

use glam::Vec2;
use marionet_assets::{AssetFiles, Assets};
use marionet_atlas::{AtlasFile, AtlasFormat, AtlasFrame};
use marionet_codec::{AlphaPolicy, TextureFile};
use marionet_core::{Result, Turn};

use super::as_warning;
use super::facts::{Fact, Record, record};
use crate::preview::size_of;
use crate::unpack::{outside_page, page_alpha, some_names};

pub(super) fn describe(assets: &Assets, path: &str, warnings: &mut Vec<String>) -> Result<Record> {
    let mut file = assets.read_atlas(path)?;
    let pages = pages(assets, path, &mut file, warnings);
    warn_of_frames(&file, warnings);
    Ok(record![
        "format" => file.format.to_string(),
        "related" => Fact::list(file.related.iter().cloned()),
        "pages" => pages,
        "frames" => Fact::table(file.frames.iter().map(|frame| describe_frame(&file, frame))),
    ])
}

fn describe_frame(file: &AtlasFile, frame: &AtlasFrame) -> Record {
    let region = &frame.region;
    let rotation = match region.turn {
        Turn::None => None,
        Turn::Clockwise => Some("clockwise"),
        Turn::Half => Some("half"),
        Turn::CounterClockwise => Some("counter-clockwise"),
    };
    let is_trimmed = region.size != region.source_size;
    record![
        "name" => frame.name.as_str(),
        "size" => region.source_size,
        "page" => (file.pages.len() > 1).then_some(frame.page),
        "position" => Fact::list(region.origin.to_array()),
        "trimmed_size" => is_trimmed.then_some(region.size),
        "trim" => is_trimmed.then(|| Fact::list(region.trim.to_array())),
        "turned" => rotation,
        "index" => frame.index.map(i64::from),
        "anchor" => region.anchor.map(|anchor| Fact::list(anchor.to_array())),
        "vertices" => region.mesh.as_ref().map(|mesh| mesh.positions().len()),
        "split" => frame.split.map(|split| Fact::list(split.map(i64::from))),
        "aliases" => Fact::list(frame.aliases.iter().cloned()),
    ]
}

fn warn_of_frames(file: &AtlasFile, warnings: &mut Vec<String>) {
    let mut warn = |what: &str, has_fault: &mut dyn FnMut(&AtlasFrame) -> bool| {
        let faulty = file.frames.iter().filter(|frame| has_fault(frame));
        warnings.extend(
            some_names(faulty.map(|frame| frame.name.as_str())).map(|names| format!("{what}: {names}")),
        );
    };
    warn("frames have no area, and draw nothing", &mut |frame| frame.region.size.min_element() <= 0.0);
    let mut seen = HashSet::new();
    warn("names are used again, and only the first is found", &mut |frame| {
        !seen.insert((frame.name.clone(), frame.index))
    });
    if file.format != AtlasFormat::Spine {
        warn("frames are offset by over a pixel out of their untrimmed size", &mut |frame| {
            let kept = frame.region.kept_rect();
            kept.min.min(frame.region.source_size - kept.max).min_element() < -1.0
        });
    }
}

/// Decodes each page, and adds what is wrong with it or with the atlas to `warnings`.
pub(super) fn pages(assets: &Assets, path: &str, file: &mut AtlasFile, warnings: &mut Vec<String>) -> Fact {
    warnings.append(&mut file.warnings);
    let mut rows = Vec::new();
    for page in 0..file.pages.len() {
        let found = assets.locate_page(path, file, page).and_then(|found| {
            let decoded = assets.examine(&found, Some((file, page)))?;
            warnings.extend(decoded.warning.map(|warning| format!("page {found}: {warning}")));
            Ok((decoded.file, found))
        });
        let found = found.inspect_err(|error| warnings.push(as_warning(error))).ok();
        let (mut premultiplied, mut used) = (file.pages[page].premultiplied, None);
        if let Some((texture, found)) = &found {
            file.fit_page(page, texture.image());
            let policy = page_alpha(assets, path, file, page, None);
            (premultiplied, used) =
                (Some(texture.is_premultiplied(policy)), Some(used_share(file, page, texture)));
            let faults = [
                stand_in(path, &file.pages[page].file, found),
                wrong_size(file, page, texture),
                outside_page(file, page, texture.image()),
                wrong_alpha(file, page, texture, policy),
                used.and_then(|used| wasted(used, texture)),
            ];
            let name = marionet_assets::path::file_name(found);
            warnings.extend(faults.into_iter().flatten().map(|fault| format!("page {name}: {fault}")));
        }
        let (stated, header) = (&file.pages[page], found.as_ref().map(|(texture, _)| texture.header()));
        let found_name = found.as_ref().map(|(_, found)| marionet_assets::path::file_name(found));
        rows.push(record![
            "name" => found_name.filter(|_| stated.file.is_empty()).unwrap_or(&stated.file),
            "size" => header.map(|header| header.size()).or(stated.size),
            "format" => header.map(|header| header.description()),
            "pixel_format" => stated.pixel_format.clone(),
            "premultiplied" => premultiplied,
            "frames" => file.frames.iter().filter(|frame| frame.page == page).count(),
            "percent_used" => used.map(|used| (used * 100.0).round()),
            "file" => found.as_ref().map(|(_, found)| assets.source().display(found)),
        ]);
    }
    Fact::table(rows)
}

fn stand_in(atlas: &str, stated: &str, found: &str) -> Option<String> {
    let differs = !stated.is_empty() && marionet_assets::path::beside(atlas, stated) != found;
    differs.then(|| format!("the atlas calls it {stated:?}, which other programs will not find"))
}

fn wrong_size(file: &AtlasFile, page: usize, texture: &TextureFile) -> Option<String> {
    let real = size_of(texture.image());
    let stated = file.pages[page].size.filter(|&stated| stated != real)?;
    let outcome = match file.frames.iter().any(|frame| frame.page == page && frame.region.page_size.is_some())
    {
        true => "it is taken to have been resized",
        false if file.format == AtlasFormat::Spine => "it is taken to have been padded",
        false => "rectangles are taken as pixels of the image",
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

/// The share of the page that frames lie on, counting those that share a rectangle once.
fn used_share(file: &AtlasFile, page: usize, texture: &TextureFile) -> f32 {
    let real = size_of(texture.image()).as_vec2().max(Vec2::ONE);
    let mut seen = HashSet::new();
    let regions = file.frames.iter().filter(|frame| frame.page == page).map(|frame| &frame.region);
    let distinct = regions.filter(|region| seen.insert((region.origin.as_ivec2(), region.size.as_ivec2())));
    let shares =
        distinct.map(|region| (region.size / region.page_size.unwrap_or(real)).element_product().abs());
    shares.sum::<f32>().min(1.0)
}

fn wasted(used: f32, texture: &TextureFile) -> Option<String> {
    const LEAST_WORTH_SAYING: f32 = 256.0 * 1024.0;
    let unused_bytes = (1.0 - used) * texture.image().as_bytes().len() as f32;
    (used > 0.0 && used < 0.5 && unused_bytes >= LEAST_WORTH_SAYING).then(|| {
        format!(
            "only {:.0}% of it is used; repacking could save {:.0} KiB of memory",
            used * 100.0,
            unused_bytes / 1024.0
        )
    })
}
