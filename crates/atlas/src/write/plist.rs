//! Plists of format 3.

use glam::Vec2;
use marionet_core::{Error, Result, Turn};

use super::check_distinct;
use crate::{AtlasFile, AtlasFrame};

const HEADER: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
"#;

/// One page and its frames as an XML plist of format 3.
///
/// Fails if two frames share a name, if XML cannot hold a name, or if a frame is turned in a way that a plist cannot say.
pub fn write_plist(atlas: &AtlasFile, page: usize) -> Result<String> {
    let frames = || atlas.frames.iter().filter(|frame| frame.page == page);
    let page =
        atlas.pages.get(page).ok_or_else(|| Error::invalid_argument(format!("there is no page {page}")))?;
    check_distinct(frames())?;
    let names = frames().flat_map(|frame| frame.aliases.iter().chain([&frame.name]));
    names.chain([&page.file]).chain(&page.pixel_format).try_for_each(|name| check_plist_name(name))?;
    let mut xml = Xml::start();
    xml.key("frames").open("dict");
    frames().try_for_each(|frame| xml.on_one_line(|xml| write_frame(xml, frame)))?;
    xml.close("dict");
    xml.key("metadata").open("dict");
    xml.key("format").element("integer", "3");
    xml.key("pixelFormat").element("string", page.pixel_format.as_deref().unwrap_or("RGBA8888"));
    xml.key("premultiplyAlpha").boolean(page.claims_premultiplied);
    xml.key("realTextureFileName").element("string", &page.file);
    xml.key("size").element("string", &pair(page.size.unwrap_or_default().as_vec2()));
    xml.key("textureFileName").element("string", &page.file);
    xml.close("dict");
    Ok(xml.finish())
}

/// Refuses a name with a character that XML cannot hold, even as a number.
pub fn check_plist_name(name: &str) -> Result<()> {
    let is_allowed = |character| matches!(character, '\t' | '\n' | '\r' | ' '..='\u{FFFD}' | '\u{10000}'..);
    if !name.chars().all(is_allowed) {
        return Err(Error::invalid_argument(format!("a plist cannot hold the name {name:?}"))
            .with_help("XML has no way to write its control characters; rename it"));
    }
    Ok(())
}

fn write_frame(xml: &mut Xml, frame: &AtlasFrame) -> Result<()> {
    let region = &frame.region;
    if !matches!(region.turn, Turn::None | Turn::Clockwise) {
        let cause = format!("a plist can only turn frames clockwise, which {:?} is not", frame.name);
        return Err(Error::invalid_argument(cause));
    }
    xml.key(&frame.name).open("dict");
    // Cocos2d-x crashes on a frame without this key.
    if frame.aliases.is_empty() {
        xml.key("aliases").line("<array/>");
    } else {
        xml.key("aliases").open("array");
        frame.aliases.iter().for_each(|alias| xml.element("string", alias));
        xml.close("array");
    }
    if let Some(anchor) = region.anchor {
        xml.key("anchor").element("string", &pair(anchor));
    }
    // Where the offset puts the picture on a half pixel, only this tells which pixel was meant.
    if let Some(trim) = frame.stated_trim.filter(|_| region.trim.fract() != Vec2::ZERO) {
        xml.key("sourceColorRect").element("string", &format!("{{{},{}}}", pair(trim), pair(region.size)));
    }
    let offset = region.kept_rect().center() - region.source_size / 2.0;
    xml.key("spriteOffset").element("string", &pair(Vec2::new(offset.x, -offset.y)));
    xml.key("spriteSize").element("string", &pair(region.size));
    xml.key("spriteSourceSize").element("string", &pair(region.source_size));
    xml.key("textureRect").element("string", &format!("{{{},{}}}", pair(region.origin), pair(region.size)));
    xml.key("textureRotated").boolean(region.turn == Turn::Clockwise);
    if let Some(mesh) = &region.mesh {
        let list = |numbers: &mut dyn Iterator<Item = i64>| {
            numbers.map(|n| n.to_string()).collect::<Vec<_>>().join(" ")
        };
        let points =
            |points: &[Vec2]| list(&mut points.iter().flat_map(|p| p.round().to_array()).map(|n| n as i64));
        xml.key("triangles").element("string", &list(&mut mesh.indices().iter().map(|&index| index.into())));
        xml.key("vertices").element("string", &points(mesh.positions()));
        xml.key("verticesUV").element("string", &points(mesh.page_positions()));
    }
    xml.close("dict");
    Ok(())
}

fn pair(pair: Vec2) -> String {
    // Adding zero turns −0 into 0.
    format!("{{{},{}}}", pair.x + 0.0, pair.y + 0.0)
}

pub(super) struct Xml {
    text: String,
    depth: usize,
    is_on_one_line: bool,
}

impl Xml {
    /// Inside the root dictionary.
    pub(super) fn start() -> Self {
        let mut xml = Self { text: HEADER.to_owned(), depth: 0, is_on_one_line: false };
        xml.open("dict");
        xml
    }

    pub(super) fn finish(mut self) -> String {
        self.close("dict");
        self.line("</plist>");
        self.text
    }

    fn line(&mut self, line: &str) {
        if self.is_on_one_line {
            self.text += line;
        } else {
            self.text.extend(std::iter::repeat_n("\t", self.depth).chain([line, "\n"]));
        }
    }

    /// A line for each element would make a plist a fifth larger.
    pub(super) fn on_one_line(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.text += &"\t".repeat(self.depth);
        self.is_on_one_line = true;
        let written = write(self);
        self.is_on_one_line = false;
        self.text += "\n";
        written
    }

    pub(super) fn open(&mut self, tag: &str) {
        self.line(&format!("<{tag}>"));
        self.depth += 1;
    }

    pub(super) fn close(&mut self, tag: &str) {
        self.depth -= 1;
        self.line(&format!("</{tag}>"));
    }

    pub(super) fn key(&mut self, key: &str) -> &mut Self {
        self.element("key", key);
        self
    }

    fn boolean(&mut self, value: bool) {
        self.line(if value { "<true/>" } else { "<false/>" });
    }

    pub(super) fn element(&mut self, tag: &str, text: &str) {
        let mut escaped = String::with_capacity(text.len());
        for character in text.chars() {
            match character {
                '&' => escaped += "&amp;",
                '<' => escaped += "&lt;",
                '>' => escaped += "&gt;",
                _ if character.is_control() => escaped += &format!("&#{};", u32::from(character)),
                _ => escaped.push(character),
            }
        }
        self.line(&format!("<{tag}>{escaped}</{tag}>"));
    }
}
