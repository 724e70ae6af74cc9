//! TexturePacker's JSON, as a hash or an array, and its relatives: Aseprite, free-tex-packer, PixiJS,
//! Phaser's multi-atlas, LayaAir and Egret.

use glam::Vec2;
use marionet_core::{Error, Region, RegionMesh, Result, Turn};

use super::{checked, distinct_members};
use crate::tree::Value;
use crate::{AtlasFile, AtlasFormat, AtlasFrame, AtlasPage};

/// The objects that hold `frames`: one for each page of a multi-atlas, or else the root.
fn sheets(root: Value<'_>) -> Vec<Value<'_>> {
    let sheets = if root.has("frames") { vec![root] } else { root.get("textures").children().collect() };
    sheets
        .into_iter()
        .filter(|sheet| sheet.get("frames").is_array() || sheet.get("frames").is_dictionary())
        .collect()
}

pub(super) fn is_atlas(root: Value<'_>) -> bool {
    sheets(root).iter().any(|sheet| match sheet.get("frames").children().next() {
        Some(first) => first.get("frame").is_dictionary() || first.has("w") || sheet.get("meta").has("image"),
        None => true,
    })
}

pub(super) fn read(root: Value<'_>) -> Result<AtlasFile> {
    let mut atlas = AtlasFile::new(AtlasFormat::Json);
    atlas.related = root.get("meta").get("related_multi_packs").children().map(Value::to_text).collect();
    for sheet in sheets(root) {
        let first_page = atlas.pages.len();
        let frames = sheet.get("frames");
        let entries = if frames.is_array() {
            frames.children().collect()
        } else {
            distinct_members(frames, &mut atlas)
        };
        let is_spread = entries.iter().any(|entry| entry.get("frame").has("idx"));
        add_pages(&mut atlas, sheet.get("meta").or(sheet), is_spread);
        for (place, entry) in entries.into_iter().enumerate() {
            let name = match entry.get("filename").or(entry.get("name")) {
                _ if frames.is_dictionary() => entry.key().to_owned(),
                name if name.exists() => name.to_text(),
                _ => place.to_string(),
            };
            let frame = frame(&name, entry, first_page..atlas.pages.len());
            atlas.frames.push(checked(&name, frame)?);
        }
    }
    Ok(atlas)
}

/// LayaAir spreads one list of frames over several images, which it names with commas between.
fn add_pages(atlas: &mut AtlasFile, meta: Value<'_>, is_spread: bool) {
    let mut page = AtlasPage::named("");
    page.state_size(Vec2::new(meta.get("size").get("w").number(), meta.get("size").get("h").number()));
    page.claims_premultiplied = is_true(meta.get("premultiplyAlpha"));
    if meta.get("scale").number() > 0.0 {
        page.scale = meta.get("scale").number();
    }
    let files = meta.get("image").or(meta.get("file")).as_str();
    // A page takes far more memory than its comma.
    const MOST_SPREAD: usize = 4096;
    for file in files.splitn(if is_spread { MOST_SPREAD } else { 1 }, ',') {
        atlas.pages.push(AtlasPage { file: file.to_owned(), ..page.clone() });
    }
}

fn frame(name: &str, entry: Value<'_>, pages: std::ops::Range<usize>) -> Result<AtlasFrame> {
    let packed = entry.get("frame").or(entry);
    let page = pages.start.saturating_add(packed.get("idx").number() as usize);
    if !pages.contains(&page) {
        return Err(Error::malformed(format!("it lies on image {page}, which the atlas does not name")));
    }
    let mut frame = AtlasFrame::new(name, page, Region::default());
    let region = &mut frame.region;
    (region.origin, region.size) = (required(packed, ["x", "y"])?, size(packed)?);

    let (kept, source) = (entry.get("spriteSourceSize"), entry.get("sourceSize"));
    if is_true(entry.get("rotated")) {
        region.turn = Turn::Clockwise;
        // Most tools give the upright size, and a few the size on the page.
        let turned = Vec2::new(region.size.y, region.size.x);
        if size(kept).is_ok_and(|kept| kept == turned) {
            region.size = turned;
        }
    }
    region.trim = optional(kept, ["x", "y"])?.or(optional(entry, ["offX", "offY"])?).unwrap_or_default();
    let source = if source.exists() { Some(size(source)?) } else { optional(entry, ["sourceW", "sourceH"])? };
    region.source_size = source.filter(|size| size.min_element() > 0.0).unwrap_or(region.trim + region.size);
    let pivot = optional(entry.get("anchor").or(entry.get("pivot")), ["x", "y"])?;
    region.anchor = pivot.map(|from_top| Vec2::new(from_top.x, 1.0 - from_top.y));
    region.mesh = mesh(entry)?.map(Into::into);
    frame.split = borders(entry, region.source_size)?;
    Ok(frame)
}

/// Text is true only if it says so.
fn is_true(value: Value<'_>) -> bool {
    value.number() != 0.0 || value.as_str().trim().eq_ignore_ascii_case("true")
}

fn number(value: Value<'_>, what: &str) -> Result<f32> {
    match value {
        _ if value.is_number() => Ok(value.number()),
        _ if value.exists() => {
            Err(Error::malformed(format!("`{what}` is {:?}, not a number", value.to_text())))
        }
        _ => Err(Error::malformed(format!("`{what}` is missing"))),
    }
}

fn required(object: Value<'_>, [x, y]: [&str; 2]) -> Result<Vec2> {
    Ok(Vec2::new(number(object.get(x), x)?, number(object.get(y), y)?))
}

fn optional(object: Value<'_>, keys: [&str; 2]) -> Result<Option<Vec2>> {
    keys.iter().any(|key| object.has(key)).then(|| required(object, keys)).transpose()
}

fn size(object: Value<'_>) -> Result<Vec2> {
    let size = required(object, if object.has("width") { ["width", "height"] } else { ["w", "h"] })?;
    if size.min_element() < 0.0 {
        return Err(Error::malformed(format!("`{}` has a size below zero", object.key())));
    }
    Ok(size)
}

fn borders(entry: Value<'_>, picture: Vec2) -> Result<Option<[i32; 4]>> {
    let (center, sides) = (entry.get("scale9Borders"), entry.get("borders"));
    let (near, far) = if center.exists() {
        let corner = required(center, ["x", "y"])?;
        (corner, picture - corner - size(center)?)
    } else if sides.exists() {
        (required(sides, ["left", "top"])?, required(sides, ["right", "bottom"])?)
    } else {
        return Ok(None);
    };
    Ok(Some([near.x, far.x, near.y, far.y].map(|border| border as i32)))
}

fn mesh(entry: Value<'_>) -> Result<Option<RegionMesh>> {
    if !entry.has("triangles") || !entry.has("verticesUV") {
        return Ok(None);
    }
    let numbers = |key: &str| -> Result<Vec<f32>> {
        entry.get(key).children().flat_map(Value::children).map(|value| number(value, key)).collect()
    };
    let points = |key| Ok(numbers(key)?.as_chunks().0.iter().copied().map(Vec2::from_array).collect());
    let index = |number: f32| if number < 0.0 { u32::MAX } else { number as u32 };
    let indices: Vec<u32> = numbers("triangles")?.into_iter().map(index).collect();
    if indices.is_empty() {
        return Ok(None);
    }
    RegionMesh::new(points("vertices")?, points("verticesUV")?, indices).map(Some)
}
