//! XML plists, as loosely as Cocos2d-x reads them.
//!
//! A conforming parser refuses files that shipped games hold: a bare `&`, text before the declaration, `--`
//! in a comment, a closing tag with the wrong name, rubbish after the end. Only a file that stops short is an
//! error here.

use std::borrow::Cow;

use marionet_core::text::line_at;
use marionet_core::{Error, Limits, Result};

use super::geometry::leading_number;
use super::{Content, Tree};

pub(crate) fn parse_xml<'a>(text: &'a str, limits: &Limits) -> Result<Tree<'a>> {
    let mut elements = XmlElements::new(text);
    elements.scanner.tree(limits).map_err(|error| error.at(elements.line()))
}

struct Scanner<'a> {
    rest: &'a str,
}

pub(crate) struct Tag<'a> {
    pub(crate) name: &'a str,
    attributes: &'a str,
    /// `</name>`
    pub(crate) closes: bool,
    /// `<name/>`
    pub(crate) is_empty: bool,
}

impl Tag<'_> {
    pub(crate) fn attribute(&self, wanted: &str) -> Option<String> {
        let mut rest = self.attributes;
        loop {
            let (name, after) = rest.split_once('=')?;
            let (quote, after) = after.trim_start().split_at_checked(1)?;
            let value;
            (value, rest) = after.split_once(quote)?;
            if name.trim() == wanted {
                return Some(unescape(value).into_owned());
            }
        }
    }
}

/// The tags of other XML, which keeps its data in attributes.
pub(crate) struct XmlElements<'a> {
    text: &'a str,
    scanner: Scanner<'a>,
}

impl<'a> XmlElements<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, scanner: Scanner { rest: text } }
    }

    pub(crate) fn next(&mut self) -> Result<Tag<'a>> {
        self.scanner.next_tag()
    }

    /// Where the last tag ended.
    pub(crate) fn line(&self) -> String {
        format!("line {}", line_at(self.text.as_bytes(), self.text.len() - self.scanner.rest.len()))
    }
}

fn cut_short() -> Error {
    Error::malformed("the plist is cut short")
}

impl<'a> Scanner<'a> {
    fn tree(&mut self, limits: &Limits) -> Result<Tree<'a>> {
        let mut tree = Tree::new(limits);
        let mut key = Cow::Borrowed("");
        while tree.nodes.is_empty() || !tree.open.is_empty() {
            let tag = self.next_tag()?;
            let content = match (tag.name, tag.closes) {
                ("plist", true) if tree.nodes.is_empty() => {
                    return Err(Error::malformed("the plist is empty"));
                }
                ("plist", true) => return Err(Error::malformed("a <dict> or <array> is never closed")),
                ("dict" | "array", true) => {
                    tree.close();
                    continue;
                }
                ("key", false) => {
                    key = self.text(&tag)?;
                    continue;
                }
                ("dict", false) => Content::Dictionary,
                ("array", false) => Content::Array,
                ("true", false) => Content::Bool(true),
                ("false", false) => Content::Bool(false),
                ("string" | "date" | "data", false) => Content::Text(self.text(&tag)?),
                ("integer", false) => Content::Number(leading_number(&self.text(&tag)?).trunc().into()),
                ("real", false) => Content::Number(leading_number(&self.text(&tag)?).into()),
                (name, false) if tree.nodes.is_empty() && name != "plist" => {
                    return Err(Error::malformed(format!(
                        "this XML is not a plist: it starts with <{name}>"
                    )));
                }
                _ => continue,
            };
            let is_container = matches!(content, Content::Dictionary | Content::Array);
            tree.push(std::mem::take(&mut key), content)?;
            if is_container && tag.is_empty {
                tree.close();
            }
        }
        Ok(tree)
    }

    /// Moves past the next `end`, and gives what came before it.
    fn take_until(&mut self, end: &str) -> Result<&'a str> {
        let taken;
        (taken, self.rest) = self.rest.split_once(end).ok_or_else(cut_short)?;
        Ok(taken)
    }

    /// As [`take_until`](Self::take_until). What is sought is a few bytes off, so a plain loop is fastest.
    fn take_until_byte(&mut self, end: u8) -> Result<&'a str> {
        let Some(at) = self.rest.bytes().position(|byte| byte == end) else {
            self.rest = "";
            return Err(cut_short());
        };
        let taken = &self.rest[..at];
        self.rest = &self.rest[at + 1..];
        Ok(taken)
    }

    /// Skips text, comments and declarations.
    fn next_tag(&mut self) -> Result<Tag<'a>> {
        loop {
            self.take_until_byte(b'<')?;
            if self.rest.starts_with("!--") {
                self.take_until("-->")?;
                continue;
            }
            let inside = self.take_until_byte(b'>')?;
            if inside.starts_with(['?', '!']) {
                continue;
            }
            let named = inside.strip_prefix('/');
            let name = named.unwrap_or(inside).trim_ascii_start();
            let length = name.bytes().position(|byte| byte == b'/' || byte.is_ascii_whitespace());
            let (name, attributes) = name.split_at(length.unwrap_or(name.len()));
            return Ok(Tag { name, attributes, closes: named.is_some(), is_empty: inside.ends_with('/') });
        }
    }

    /// The text inside the element that `tag` opened. Whatever closing tag comes next ends it.
    fn text(&mut self, tag: &Tag<'_>) -> Result<Cow<'a, str>> {
        let mut text = Cow::Borrowed("");
        if tag.is_empty {
            return Ok(text);
        }
        loop {
            let before = self.rest;
            let piece = self.take_until_byte(b'<')?;
            text += unescape(piece);
            if self.rest.starts_with('/') {
                self.take_until_byte(b'>')?;
                break;
            } else if let Some(section) = self.rest.strip_prefix("![CDATA[") {
                self.rest = section;
                text += self.take_until("]]>")?;
            } else if self.rest.starts_with("!--") {
                self.take_until("-->")?;
            } else if starts_with_element(self.rest) {
                self.rest = &before[piece.len()..];
                return Err(Error::malformed(format!("a <{}> is never closed", tag.name)));
            } else {
                text += "<";
            }
        }
        Ok(text)
    }
}

fn starts_with_element(text: &str) -> bool {
    ["key>", "dict>", "array>", "string>", "integer>", "real>", "true/", "false/"]
        .iter()
        .any(|name| text.starts_with(name))
}

/// An `&` that starts no known entity stays as it is.
fn unescape(text: &str) -> Cow<'_, str> {
    if !text.bytes().any(|byte| byte == b'&') {
        return text.into();
    }
    let mut pieces = text.split('&');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once(';').and_then(|(name, after)| Some((entity(name)?, after)));
        let (character, after) = known.unwrap_or(('&', piece));
        plain.push(character);
        plain.push_str(after);
    }
    plain.into()
}

fn entity(name: &str) -> Option<char> {
    match name {
        "amp" => Some('&'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        _ => {
            let number = name.strip_prefix('#')?;
            let (digits, radix) = number.strip_prefix(['x', 'X']).map_or((number, 10), |hex| (hex, 16));
            char::from_u32(u32::from_str_radix(digits, radix).ok()?)
        }
    }
}
