//! TexturePacker's JSON, as a hash or an array, and its relatives: Aseprite, free-tex-packer, PixiJS,
//! Phaser's multi-atlas, LayaAir and Egret.

use std::ops::Range;

use glam::Vec2;
use marionet_core::json::Value;
use marionet_core::{Error, Region, RegionMesh, Result, Turn};

use super::{check_range, keep_last_of_each_name};
use crate::{AtlasFile, AtlasFormat, AtlasFrame, AtlasPage};

/// Each object that has `frames`, with those: one for each page of a multi-atlas, or else the root.
fn sheets(root: Value<'_>) -> impl Iterator<Item = (Value<'_>, Value<'_>)> {
    let pages = root.get("textures").into_iter().flat_map(Value::children);
    let sheets = [root].into_iter().chain(pages).filter_map(|sheet| Some((sheet, sheet.get("frames")?)));
    sheets.filter(|(_, frames)| frames.is_array() || frames.is_object())
}

pub(super) fn is_atlas(root: Value<'_>) -> bool {
    sheets(root).any(|(sheet, frames)| {
        let has_rectangle =
            |entry: Value<'_>| entry.get("frame").unwrap_or(entry).either("w", "width").is_some();
        sheet.get("meta").unwrap_or(sheet).get("image").is_some() || frames.children().any(has_rectangle)
    })
}

pub(super) fn read(root: Value<'_>) -> Result<AtlasFile> {
    let mut atlas = AtlasFile::new(AtlasFormat::Json);
    if let Some(related) = root.get("meta").and_then(|meta| meta.get("related_multi_packs")) {
        atlas.related = related.children().filter_map(Value::as_text).map(str::to_owned).collect();
    }
    for (sheet, entries) in sheets(root) {
        let (first_page, first_frame) = (atlas.pages.len(), atlas.frames.len());
        let is_spread =
            entries.children().any(|entry| entry.get("frame").and_then(|at| at.get("idx")).is_some());
        add_pages(&mut atlas, sheet.get("meta").unwrap_or(sheet), is_spread)?;
        for (place, entry) in
            if entries.is_array() { entries.items()? } else { entries.children() }.enumerate()
        {
            let name = match entry.either("filename", "name") {
                _ if entries.is_object() => entry.key(),
                Some(name) => name.text()?,
                None => &place.to_string(),
            };
            let frame = frame(name, entry.object()?, first_page..atlas.pages.len()).and_then(check_range);
            atlas.frames.push(entry.check(frame)?);
        }
        if entries.is_object() {
            keep_last_of_each_name(&mut atlas, first_frame);
        }
    }
    Ok(atlas)
}

/// LayaAir spreads one list of frames over several images, which it names with commas between.
fn add_pages(atlas: &mut AtlasFile, meta: Value<'_>, is_spread: bool) -> Result<()> {
    // A page takes far more memory than its comma.
    const MOST_SPREAD: usize = 4096;
    let mut page = AtlasPage::named("");
    // Nothing depends on these, so a fault in them does not stop the file from opening.
    page.state_size(meta.get("size").and_then(|stated| size(stated).ok()).unwrap_or_default());
    page.claims_premultiplied = meta.flag_or("premultiplyAlpha", false).unwrap_or(false);
    page.scale = meta.number_or("scale", 1.0).unwrap_or(1.0);
    let files = meta.either("image", "file").map_or(Ok(""), Value::text)?;
    for file in files.splitn(if is_spread { MOST_SPREAD } else { 1 }, ',') {
        atlas.pages.push(AtlasPage { file: file.to_owned(), ..page.clone() });
    }
    Ok(())
}

fn frame(name: &str, entry: Value<'_>, pages: Range<usize>) -> Result<AtlasFrame> {
    let packed = entry.get("frame").unwrap_or(entry);
    let image = packed.count_or("idx", 0)? as usize;
    if image >= pages.len() {
        return Err(Error::malformed(format!("it lies on image {image}, which the atlas does not name")));
    }
    let mut frame = AtlasFrame::new(name, pages.start + image, Region::default());
    let region = &mut frame.region;
    (region.origin, region.size) = (pair(packed, ["x", "y"])?, size(packed)?);

    let kept = entry.get("spriteSourceSize");
    if entry.flag_or("rotated", false)? {
        region.turn = Turn::Clockwise;
        // Most tools give the upright size, and a few the size on the page.
        let turned = Vec2::new(region.size.y, region.size.x);
        if kept.is_some_and(|kept| size(kept) == Ok(turned)) {
            region.size = turned;
        }
    }
    region.trim =
        kept.map_or_else(|| entry.pair_or(["offX", "offY"], 0.0), |kept| kept.pair_or(["x", "y"], 0.0))?;
    let source = entry.get("sourceSize").map_or_else(|| entry.pair_or(["sourceW", "sourceH"], 0.0), size)?;
    region.source_size = if source.min_element() > 0.0 { source } else { region.trim + region.size };
    if let Some(pivot) = entry.either("anchor", "pivot") {
        let from_top = pivot.pair_or(["x", "y"], 0.5)?;
        region.anchor = Some(Vec2::new(from_top.x, 1.0 - from_top.y));
    }
    region.mesh = mesh(entry)?.map(Into::into);
    frame.split = borders(entry, region.source_size)?;
    Ok(frame)
}

fn pair(object: Value<'_>, [x, y]: [&str; 2]) -> Result<Vec2> {
    Ok(Vec2::new(object.require(x)?.number()?, object.require(y)?.number()?))
}

fn size(object: Value<'_>) -> Result<Vec2> {
    let size = pair(object, if object.get("width").is_some() { ["width", "height"] } else { ["w", "h"] })?;
    if size.min_element() < 0.0 {
        return Err(object.blame(Error::malformed("the size is below zero")));
    }
    Ok(size)
}

fn borders(entry: Value<'_>, picture: Vec2) -> Result<Option<[i32; 4]>> {
    let (near, far) = if let Some(center) = entry.get("scale9Borders") {
        let corner = pair(center, ["x", "y"])?;
        (corner, picture - corner - size(center)?)
    } else if let Some(sides) = entry.get("borders") {
        (sides.pair_or(["left", "top"], 0.0)?, sides.pair_or(["right", "bottom"], 0.0)?)
    } else {
        return Ok(None);
    };
    Ok(Some([near.x, far.x, near.y, far.y].map(|border| border as i32)))
}

fn mesh(entry: Value<'_>) -> Result<Option<RegionMesh>> {
    // Most tools group the numbers of each vertex and each triangle.
    let numbers = |key: &str| -> Result<Vec<f32>> {
        let Some(list) = entry.get(key) else { return Ok(Vec::new()) };
        if !list.children().any(Value::is_array) {
            return Ok(list.numbers()?.into_owned());
        }
        Ok(list.children().map(Value::numbers).collect::<Result<Vec<_>>>()?.concat())
    };
    let points = |key| -> Result<_> {
        Ok(numbers(key)?.as_chunks().0.iter().copied().map(Vec2::from_array).collect())
    };
    let index = |number: f32| if number < 0.0 { u32::MAX } else { number as u32 };
    let indices: Vec<u32> = numbers("triangles")?.into_iter().map(index).collect();
    if indices.is_empty() || entry.get("verticesUV").is_none() {
        return Ok(None);
    }
    RegionMesh::new(points("vertices")?, points("verticesUV")?, indices).map(Some)
}
