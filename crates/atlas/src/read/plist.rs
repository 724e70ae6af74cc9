//! Cocos2d-x sprite sheets, formats 0 to 3.

use glam::Vec2;
use marionet_core::{Error, Limits, Region, RegionMesh, Result, Turn};

use super::{check_range, keep_last_of_each_name};
use crate::tree::Value;
use crate::tree::geometry::{integers, pair, rectangle};
use crate::{AtlasFile, AtlasFormat, AtlasFrame, AtlasPage};

/// For each format, a key that its frames cannot do without.
const TELLING_KEYS: [&str; 4] = ["width", "frame", "frame", "textureRect"];

pub(super) fn read(root: Value<'_>, limits: &Limits) -> Result<AtlasFile> {
    let (metadata, frames) = (root.get("metadata"), root.get("frames"));
    let stated = metadata.get("format").number().trunc();
    if !(0.0..=3.0).contains(&stated) {
        let cause = format!("plist format {} is not one of 0 to 3", metadata.get("format").to_text());
        return Err(Error::unsupported(cause));
    }
    let stated = stated as u8;
    let mut atlas = AtlasFile::new(AtlasFormat::Plist { format: stated });
    atlas.pages.push(page(metadata));
    if !frames.exists() {
        atlas.warn(format_args!("the plist has no `frames`"));
    } else if !frames.is_dictionary() {
        return Err(Error::malformed("`frames` is not a dictionary of names and frames"));
    }
    for entry in frames.children() {
        let format = format_by_keys(entry, stated);
        if format != stated && atlas.format == (AtlasFormat::Plist { format: stated }) {
            atlas.warn(format_args!(
                "the plist says format {stated}, but its keys are those of format {format}"
            ));
            atlas.format = AtlasFormat::Plist { format };
        }
        let needed = TELLING_KEYS[usize::from(format)];
        if entry.is_dictionary() && !entry.has(needed) {
            atlas.warn(format_args!("frame {:?} has no `{needed}`, which reads as zeros", entry.key()));
        }
        let frame = FrameReader { entry, atlas: &mut atlas, limits }.read(format).and_then(check_range);
        atlas.frames.push(frame.map_err(|error| error.at(format!("frame {:?}", entry.key())))?);
    }
    keep_last_of_each_name(&mut atlas, 0);
    Ok(atlas)
}

fn page(metadata: Value<'_>) -> AtlasPage {
    let mut page = AtlasPage::named(metadata.get("textureFileName").as_str());
    page.state_size(pair(metadata.get("size").as_str()).unwrap_or_default());
    page.pixel_format = Some(metadata.get("pixelFormat").to_text()).filter(|name| !name.is_empty());
    page.claims_premultiplied = metadata.get("premultiplyAlpha").boolean();
    page
}

fn format_by_keys(entry: Value<'_>, stated: u8) -> u8 {
    [stated, 3, 2, 0]
        .into_iter()
        .find(|&format| entry.has(TELLING_KEYS[usize::from(format)]))
        .unwrap_or(stated)
}

struct FrameReader<'r, 't> {
    entry: Value<'t>,
    atlas: &'r mut AtlasFile,
    limits: &'r Limits,
}

impl FrameReader<'_, '_> {
    fn read(mut self, format: u8) -> Result<AtlasFrame> {
        let entry = self.entry;
        if !entry.is_dictionary() {
            return Err(Error::malformed("it is not a dictionary"));
        }
        let mut frame = AtlasFrame::new(entry.key(), 0, Region::default());
        let region = &mut frame.region;
        let numbers = |x, y| Vec2::new(entry.get(x).number(), entry.get(y).number());
        let (offset, is_rotated) = match format {
            0 => {
                (region.origin, region.size) = (numbers("x", "y"), numbers("width", "height"));
                region.source_size = numbers("originalWidth", "originalHeight").trunc().abs();
                (numbers("offsetX", "offsetY"), false)
            }
            1 | 2 => {
                (region.origin, region.size) = self.geometry("frame", rectangle);
                region.source_size = self.geometry("sourceSize", pair);
                (self.geometry("offset", pair), format == 2 && entry.get("rotated").boolean())
            }
            _ => {
                (region.origin, region.size) = self.geometry("textureRect", rectangle);
                // Tools disagree on whether `textureRect` is upright, so its size is a last resort.
                if entry.has("spriteSize") {
                    region.size = self.geometry("spriteSize", pair);
                }
                region.source_size = self.geometry("spriteSourceSize", pair);
                region.anchor = entry.has("anchor").then(|| self.geometry("anchor", pair));
                region.mesh = self.mesh()?.map(Into::into);
                frame.aliases = entry.get("aliases").children().map(Value::to_text).collect();
                (self.geometry("spriteOffset", pair), entry.get("textureRotated").boolean())
            }
        };
        region.turn = if is_rotated { Turn::Clockwise } else { Turn::None };
        region.source_size =
            Vec2::select(region.source_size.cmpeq(Vec2::ZERO), region.size, region.source_size);
        // The offset runs between the centres of the two pictures, with y up.
        region.trim = (region.source_size - region.size) / 2.0 + Vec2::new(offset.x, -offset.y);
        let color_rect = entry.get("sourceColorRect").or(entry.get("spriteColorRect"));
        frame.stated_trim = rectangle(color_rect.as_str()).map(|(corner, _)| corner);
        Ok(frame)
    }

    /// Text of the wrong shape is zeros, as in the engine, but worth a warning.
    fn geometry<T: Default>(&mut self, key: &str, parse: fn(&str) -> Option<T>) -> T {
        let text = self.entry.get(key).as_str();
        parse(text).unwrap_or_else(|| {
            if !text.trim().is_empty() {
                let name = self.entry.key();
                self.atlas.warn(format_args!("frame {name:?}: `{key}` is {text:?}, which reads as zeros"));
            }
            T::default()
        })
    }

    fn mesh(&self) -> Result<Option<RegionMesh>> {
        let [positions, page_positions, indices] =
            ["vertices", "verticesUV", "triangles"].map(|key| integers(self.entry.get(key).as_str()));
        if positions.is_empty() && page_positions.is_empty() && indices.is_empty() {
            return Ok(None);
        }
        self.limits.check_count("mesh numbers", positions.len().max(indices.len()))?;
        let points = |numbers: &[i32]| match numbers.as_chunks() {
            (pairs, []) => Ok(pairs.iter().map(|&[x, y]| Vec2::new(x as f32, y as f32)).collect()),
            _ => {
                Err(Error::malformed(format!("a mesh list of {} numbers is not whole pairs", numbers.len())))
            }
        };
        if let Some(index) = indices.iter().find(|&&index| index < 0) {
            return Err(Error::malformed(format!("mesh index {index} is out of range")));
        }
        let indices = indices.into_iter().map(i32::cast_unsigned).collect();
        let mesh = RegionMesh::new(points(&positions)?, points(&page_positions)?, indices)?;
        Ok(Some(mesh.with_page_size(self.atlas.pages[0].size.map(|size| size.as_vec2()))))
    }
}
