//! DragonBones' atlases, as JSON and as the XML that Starling and Sparrow share.

use glam::Vec2;
use marionet_core::{Error, Limits, Region, Result, Turn};
use marionet_json::{Object, Value};

use super::check_range;
use super::members::loose_text;
use crate::tree::XmlElements;
use crate::{AtlasFile, AtlasFormat, AtlasFrame, AtlasPage};

/// Looks up a member or an attribute, as text.
type Keys<'a> = &'a dyn Fn(&str) -> Option<String>;

pub(super) fn is_json(root: &Object<'_>) -> bool {
    root.get("SubTexture").is_some_and(Value::is_array)
}

pub(super) fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
        && XmlElements::new(text).next().is_ok_and(|root| root.name == "TextureAtlas")
}

pub(super) fn read_json(root: &Object<'_>, limits: &Limits) -> Result<AtlasFile> {
    let member = |object: &Object<'_>, key: &str| {
        object.get(key).map(|value| loose_text(value).unwrap_or_else(|| value.json().to_owned()))
    };
    let mut atlas = with_page(&|key| member(root, key));
    let entries = root.require("SubTexture")?.items()?;
    limits.check_count("frames", entries.len())?;
    for entry in entries {
        let object = entry.object()?;
        atlas.frames.push(entry.check(frame(&|key| member(&object, key)))?);
    }
    Ok(atlas)
}

pub(super) fn read_xml(text: &str, limits: &Limits) -> Result<AtlasFile> {
    let mut elements = XmlElements::new(text);
    let root = elements.next()?;
    let mut atlas = with_page(&|key| root.attribute(key));
    let mut is_over = root.is_empty;
    while !is_over {
        let tag = elements.next().map_err(|_| Error::malformed("the file is cut short"))?;
        if tag.name == "SubTexture" && !tag.closes {
            limits.check_count("frames", atlas.frames.len() + 1)?;
            atlas.frames.push(frame(&|key| tag.attribute(key)).map_err(|error| error.at(elements.line()))?);
        }
        is_over = tag.name == "TextureAtlas";
    }
    Ok(atlas)
}

fn with_page(keys: Keys<'_>) -> AtlasFile {
    let mut page = AtlasPage::named(&keys("imagePath").unwrap_or_default());
    // Nothing depends on these, so a fault in them does not stop the file from opening.
    page.state_size(pair(keys, ["width", "height"]).ok().flatten().unwrap_or_default());
    page.scale = number(keys, "scale").ok().flatten().unwrap_or(1.0);
    let mut atlas = AtlasFile::new(AtlasFormat::DragonBones);
    atlas.pages.push(page);
    atlas
}

fn frame(keys: Keys<'_>) -> Result<AtlasFrame> {
    let name = keys("name").ok_or_else(|| Error::malformed("a frame has no `name`"))?;
    let origin = number(keys, "x")?.zip(number(keys, "y")?);
    let (x, y) = origin.ok_or_else(|| Error::malformed(format!("frame {name:?} lacks `x` or `y`")))?;
    let on_page = pair(keys, ["width", "height"])?.filter(|size| size.min_element() >= 0.0);
    let on_page =
        on_page.ok_or_else(|| Error::malformed(format!("frame {name:?} has no size, or one below zero")))?;
    let is_turned = keys("rotated").is_some_and(|flag| flag == "1" || flag.eq_ignore_ascii_case("true"));
    let (turn, size) =
        if is_turned { (Turn::Clockwise, Vec2::new(on_page.y, on_page.x)) } else { (Turn::None, on_page) };
    let mut region = Region::new(x, y, size.x, size.y).turned(turn);
    if let Some(whole) = pair(keys, ["frameWidth", "frameHeight"])?.filter(|whole| whole.min_element() > 0.0)
    {
        // The whole picture's corner, as seen from that of the part which was kept.
        region = region.trimmed(Vec2::ZERO - pair(keys, ["frameX", "frameY"])?.unwrap_or_default(), whole);
    }
    check_range(AtlasFrame::new(&name, 0, region))
}

fn number(keys: Keys<'_>, key: &str) -> Result<Option<f32>> {
    let parse = |text: String| {
        text.trim()
            .parse()
            .map_err(|_| Error::malformed(format!("`{key}` is {text:.40}, which is not a number")))
    };
    keys(key).map(parse).transpose()
}

/// One of the two may be left out for 0.
fn pair(keys: Keys<'_>, [x, y]: [&str; 2]) -> Result<Option<Vec2>> {
    let (x, y) = (number(keys, x)?, number(keys, y)?);
    Ok(x.or(y).map(|_| Vec2::new(x.unwrap_or(0.0), y.unwrap_or(0.0))))
}
