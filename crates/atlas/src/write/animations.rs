//! Cocos2d-x animation plists of format 2.

use marionet_core::Result;

use super::plist::{Xml, check_plist_name};
use crate::{AtlasFile, FrameIndex, Shown, every_frame, sheet_animations};

/// For a frame that has no time of its own.
const DEFAULT_SECONDS: f64 = 1.0 / 30.0;

/// The animations of an atlas whose pages are in the plists `sheets`, or `None` if it has none.
pub fn write_animations(atlas: &AtlasFile, sheets: &[String]) -> Result<Option<String>> {
    let animations = sheet_animations(atlas);
    if animations.is_empty() {
        return Ok(None);
    }
    let (all, index) = (every_frame(atlas), FrameIndex::new(&atlas.frames));
    let step = |shown| match shown {
        Shown::Place(place) => (all[place].name.as_str(), all[place].seconds),
        Shown::Named(name) => (name, index.frame(name).and_then(|place| atlas.frames[place].seconds)),
    };
    let mut xml = Xml::start();
    xml.key("animations").open("dict");
    for animation in &animations {
        let steps =
            || animation.steps().map(step).map(|(name, seconds)| (name, seconds.unwrap_or(DEFAULT_SECONDS)));
        let unit = steps().map(|step| step.1).find(|&seconds| seconds > 0.0).unwrap_or(DEFAULT_SECONDS);
        check_plist_name(animation.name())?;
        xml.key(animation.name()).open("dict");
        xml.key("delayPerUnit").element("real", &(unit as f32).to_string());
        xml.key("frames").open("array");
        for (name, seconds) in steps() {
            xml.on_one_line(|xml| {
                xml.open("dict");
                xml.key("delayUnits").element("real", &((seconds / unit) as f32).to_string());
                xml.key("spriteframe").element("string", name);
                xml.close("dict");
                check_plist_name(name)
            })?;
        }
        xml.close("array");
        // The engine's count is unsigned, which makes −1 for ever.
        xml.key("loops").element("integer", &animation.loops().map_or(-1, i64::from).to_string());
        xml.close("dict");
    }
    xml.close("dict");
    xml.key("properties").open("dict");
    xml.key("format").element("integer", "2");
    xml.key("spritesheets").open("array");
    sheets.iter().for_each(|sheet| xml.element("string", sheet));
    xml.close("array");
    xml.close("dict");
    Ok(Some(xml.finish()))
}
