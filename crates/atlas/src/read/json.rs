//! TexturePacker's JSON, as a hash or an array, and its relatives: Aseprite, free-tex-packer, PixiJS,
//! Phaser's multi-atlas, LayaAir and Egret.

use std::ops::Range;

use glam::Vec2;
use marionet_core::{Error, Limits, Region, RegionMesh, Result, Turn};
use marionet_json::{Object, Value};

use super::members::{children, either, loose_number, object_at};
use super::{check_range, json_animations, keep_last_of_each_name};
use crate::{AtlasFile, AtlasFormat, AtlasFrame, AtlasPage};

/// Each object that has `frames`, with those: one for each page of a multi-atlas, or else the root.
fn sheets<'a>(root: &Object<'a>) -> impl Iterator<Item = (Object<'a>, Value<'a>)> {
    let pages = root.get("textures").map(children).unwrap_or_default().into_iter();
    let pages = pages.filter(|page| page.is_object()).filter_map(|page| page.object().ok());
    [root.clone()].into_iter().chain(pages).filter_map(|sheet| {
        let frames = sheet.get("frames").filter(|frames| frames.is_array() || frames.is_object())?;
        Some((sheet, frames))
    })
}

pub(super) fn is_atlas(root: &Object<'_>) -> bool {
    let has_rectangle = |entry: Value<'_>| {
        let entry = entry.is_object().then(|| entry.object().ok())??;
        either(&object_at(&entry, "frame").unwrap_or(entry), ["w", "width"]).map(drop)
    };
    sheets(root).any(|(sheet, frames)| {
        object_at(&sheet, "meta").unwrap_or(sheet).get("image").is_some()
            || children(frames).into_iter().find_map(has_rectangle).is_some()
    })
}

pub(super) fn read(root: &Object<'_>, limits: &Limits) -> Result<AtlasFile> {
    let mut atlas = AtlasFile::new(AtlasFormat::Json);
    let related = object_at(root, "meta").and_then(|meta| meta.get("related_multi_packs"));
    let related = related.map(children).unwrap_or_default().into_iter().filter(|name| name.is_string());
    atlas.related = related.map(Value::read).collect::<Result<_>>()?;
    for (sheet, listed) in sheets(root) {
        let (first_page, first_frame) = (atlas.pages.len(), atlas.frames.len());
        let entries: Vec<(Option<String>, Value<'_>)> = match listed.is_object() {
            true => listed.object()?.members().map(|(key, entry)| (Some(key.to_owned()), entry)).collect(),
            false => listed.items()?.into_iter().map(|entry| (None, entry)).collect(),
        };
        limits.check_count("frames", atlas.frames.len() + entries.len())?;
        let meta = object_at(&sheet, "meta").unwrap_or(sheet);
        let files: String = either(&meta, ["image", "file"]).map_or(Ok(String::new()), Value::read)?;
        // LayaAir spreads one list of frames over several images, which it names with commas between.
        let has_image_number = |entry: Value<'_>| {
            object_at(&entry.is_object().then(|| entry.object().ok())??, "frame")?.get("idx").map(drop)
        };
        let is_spread =
            files.contains(',') && entries.iter().any(|entry| has_image_number(entry.1).is_some());
        add_pages(&mut atlas, &meta, &files, is_spread);
        for (place, (key, entry)) in entries.into_iter().enumerate() {
            let members = entry.object()?;
            let name = match (key, either(&members, ["filename", "name"])) {
                (Some(key), _) => key,
                (None, Some(name)) => name.read()?,
                (None, None) => place.to_string(),
            };
            let pages = first_page..atlas.pages.len();
            let frame = frame(&name, &members, pages, &mut atlas).and_then(check_range);
            atlas.frames.push(entry.check(frame)?);
        }
        if listed.is_object() {
            keep_last_of_each_name(&mut atlas, first_frame);
        }
    }
    if let Some(scale) = atlas.pages.iter().map(|page| page.scale).find(|&scale| scale > 0.0 && scale != 1.0)
    {
        let zoom = scale.recip();
        atlas.warn(format_args!(
            "`meta.scale` is {scale}, which is not applied: a frame keeps its size in pixels; scale it by {zoom} \
             for the size that PixiJS gives it"
        ));
    }
    json_animations::read(root, &mut atlas);
    for key in ["layers", "slices"] {
        let list = object_at(root, "meta").and_then(|meta| meta.get(key));
        atlas.other_meta.extend(
            list.filter(|&list| !children(list).is_empty()).map(|list| (key, list.json().to_owned())),
        );
    }
    Ok(atlas)
}

fn add_pages(atlas: &mut AtlasFile, meta: &Object<'_>, files: &str, is_spread: bool) {
    // A page takes far more memory than its comma.
    const MOST_SPREAD: usize = 4096;
    let mut page = AtlasPage::named("");
    // Nothing depends on these, so a fault in them does not stop the file from opening.
    if let Some(size) = object_at(meta, "size") {
        let side = |keys| either(&size, keys).and_then(loose_number).unwrap_or(0.0);
        page.state_size(Vec2::new(side(["width", "w"]), side(["height", "h"])));
    }
    page.claims_premultiplied = meta.get("premultiplyAlpha").is_some_and(|flag| {
        loose_number(flag).map_or_else(|| flag.read().unwrap_or(false), |number| number != 0.0)
    });
    page.scale = meta.get("scale").and_then(loose_number).unwrap_or(1.0);
    for file in files.splitn(if is_spread { MOST_SPREAD } else { 1 }, ',') {
        atlas.pages.push(AtlasPage { file: file.to_owned(), ..page.clone() });
    }
}

fn frame(name: &str, entry: &Object<'_>, pages: Range<usize>, atlas: &mut AtlasFile) -> Result<AtlasFrame> {
    let object = |key| entry.get(key).map(Value::object).transpose();
    let flag = |key| entry.get(key).map(Value::read::<bool>).transpose();
    let packed = object("frame")?;
    let packed = packed.as_ref().unwrap_or(entry);
    let image = packed.get("idx").map_or(Ok(0), Value::read::<u32>)? as usize;
    if image >= pages.len() {
        return Err(Error::malformed(format!("it lies on image {image}, which the atlas does not name")));
    }
    let mut frame = AtlasFrame::new(name, pages.start + image, Region::default());
    let region = &mut frame.region;
    (region.origin, region.size) = (pair(packed, ["x", "y"])?, size(packed)?);
    region.turn = if flag("rotated")? == Some(true) { Turn::Clockwise } else { Turn::None };

    let kept = object("spriteSourceSize")?;
    let side = |kept: &Object<'_>, keys| either(kept, keys).and_then(loose_number);
    let kept_size =
        kept.as_ref().and_then(|kept| side(kept, ["width", "w"]).zip(side(kept, ["height", "h"])));
    if let Some(kept_size) = kept_size.map(Vec2::from).filter(|size| size.min_element() > 0.0)
        && !strip_padding(region, kept_size)
    {
        atlas.warn(format_args!("frame {name:?} is larger than its `spriteSourceSize` by an odd amount"));
    }
    region.trim = match &kept {
        Some(kept) => pair_or(kept, ["x", "y"], 0.0)?,
        None => pair_or(entry, ["offX", "offY"], 0.0)?,
    };
    let source = match object("sourceSize")? {
        Some(source) => size(&source)?,
        None => pair_or(entry, ["sourceW", "sourceH"], 0.0)?,
    };
    region.source_size = if source.min_element() > 0.0 { source } else { region.trim + region.size };
    region.mesh = mesh(entry)?.map(Into::into);
    // PixiJS and Phaser believe the flag, whatever is left in the other keys.
    if entry.get("trimmed").is_some_and(is_false) && region.mesh.is_none() {
        (region.trim, region.source_size) = (Vec2::ZERO, region.size);
    }
    if let Some(pivot) = either(entry, ["anchor", "pivot"]).filter(|pivot| pivot.is_object()) {
        let from_top = pair_or(&pivot.object()?, ["x", "y"], 0.5)?;
        region.anchor = Some(Vec2::new(from_top.x, 1.0 - from_top.y));
    }
    frame.split = borders(entry, region.source_size)?;
    frame.has_pivot = entry.get("anchor").is_none() && entry.get("pivot").is_some();
    frame.seconds =
        entry.get("duration").and_then(loose_number).map(|millis| f64::from(millis.max(0.0)) / 1000.0);
    Ok(frame)
}

fn is_false(flag: Value<'_>) -> bool {
    let is_word = flag.is_string() && flag.text().is_ok_and(|word| word.eq_ignore_ascii_case("false"));
    let is_bare = !(flag.is_string() || flag.is_number() || flag.is_array() || flag.is_object());
    is_word || loose_number(flag) == Some(0.0) || (is_bare && flag.read() == Ok(false))
}

/// Shrinks the rectangle to the `kept` size, since Aseprite counts its inner padding in the rectangle alone.
/// Returns false if what is over cannot lie evenly on both sides, and so is left.
fn strip_padding(region: &mut Region, kept: Vec2) -> bool {
    let across = |size: Vec2| Vec2::new(size.y, size.x);
    let is_padded_evenly = |size: Vec2| size.x - kept.x == size.y - kept.y && size.x >= kept.x;
    let is_turned = region.turn.is_quarter();
    // Most tools give the upright size, and a few the size on the page.
    if is_turned && !is_padded_evenly(region.size) && is_padded_evenly(across(region.size)) {
        region.size = across(region.size);
    }
    let padding = (region.size - kept) / 2.0;
    if padding.min_element() < 0.0 {
        return true;
    }
    let is_whole = padding.fract() == Vec2::ZERO;
    if is_whole {
        region.origin += if is_turned { across(padding) } else { padding };
        region.size = kept;
    }
    is_whole
}

fn pair(object: &Object<'_>, [x, y]: [&str; 2]) -> Result<Vec2> {
    Ok(Vec2::new(object.require(x)?.read()?, object.require(y)?.read()?))
}

fn pair_or(object: &Object<'_>, keys: [&str; 2], default: f32) -> Result<Vec2> {
    let [x, y] = keys.map(|key| object.get(key).map_or(Ok(default), Value::read));
    Ok(Vec2::new(x?, y?))
}

fn size(object: &Object<'_>) -> Result<Vec2> {
    let size = pair(object, if object.get("width").is_some() { ["width", "height"] } else { ["w", "h"] })?;
    if size.min_element() < 0.0 {
        return Err(object.value().blame(Error::malformed("the size is below zero")));
    }
    Ok(size)
}

fn borders(entry: &Object<'_>, picture: Vec2) -> Result<Option<[i32; 4]>> {
    let (near, far) = if let Some(center) = object_at(entry, "scale9Borders") {
        let corner = pair(&center, ["x", "y"])?;
        (corner, picture - corner - size(&center)?)
    } else if let Some(sides) = object_at(entry, "borders") {
        (pair_or(&sides, ["left", "top"], 0.0)?, pair_or(&sides, ["right", "bottom"], 0.0)?)
    } else {
        return Ok(None);
    };
    Ok(Some([near.x, far.x, near.y, far.y].map(|border| border as i32)))
}

fn mesh(entry: &Object<'_>) -> Result<Option<RegionMesh>> {
    // Most tools group the numbers of each vertex and each triangle.
    let numbers = |key: &str| -> Result<Vec<f32>> {
        match entry.get(key) {
            Some(list) if list.items()?.iter().any(|item| item.is_array()) => {
                Ok(list.read::<Vec<Vec<f32>>>()?.concat())
            }
            list => list.map_or(Ok(Vec::new()), Value::read),
        }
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
