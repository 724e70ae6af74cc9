//! Binary plists (`bplist00`), through the `plist` crate's events.
//!
//! Objects refer to each other by number, so a small file can hold a container that is shared so often that it
//! unfolds to billions of values. What is unfolded is charged to an allowance set by the file's size.

use std::borrow::Cow;
use std::io::Cursor;

use marionet_core::{Error, ErrorKind, Limits, Result};
use plist::stream::{BinaryReader, Event};

use super::{Content, Tree};

/// A value is charged this much, and a string its length on top.
const VALUE_COST: u64 = 32;
const ALLOWANCE_PER_BYTE: u64 = 128;
const LEAST_ALLOWANCE: u64 = 1 << 20;

fn damaged() -> Error {
    Error::malformed("the binary plist is damaged or cut short")
}

pub(crate) fn parse_binary(bytes: &[u8], limits: &Limits) -> Result<Tree<'static>> {
    // The reader widens each offset and reference to 8 bytes before it tells of them. The trailer has their widths.
    let &[.., offset_width, reference_width] =
        bytes.last_chunk::<32>().ok_or_else(damaged)?.first_chunk::<8>().ok_or_else(damaged)?;
    limits.check_bytes(8 * bytes.len() as u64 / u64::from(offset_width.min(reference_width).max(1)))?;

    let mut allowance =
        (bytes.len() as u64 * ALLOWANCE_PER_BYTE).max(LEAST_ALLOWANCE).min(limits.unpacked_bytes);
    let mut tree = Tree::new(limits);
    let mut key = None;
    for event in BinaryReader::new(Cursor::new(bytes)) {
        let unreadable =
            |cause| Error::malformed(format!("the binary plist is damaged or cut short ({cause})"));
        let (content, cost) = match event.map_err(unreadable)? {
            Event::EndCollection => {
                tree.close();
                continue;
            }
            Event::StartArray(count) => (Content::Array, VALUE_COST * count.unwrap_or(0)),
            Event::StartDictionary(count) => (Content::Dictionary, 2 * VALUE_COST * count.unwrap_or(0)),
            Event::Boolean(flag) => (Content::Bool(flag), 0),
            Event::Integer(whole) => (Content::Number(whole.as_signed().unwrap_or(-1) as f64), 0),
            Event::Real(number) => (Content::Number(number), 0),
            Event::String(text) => {
                let length = text.len() as u64;
                (Content::Text(text), length)
            }
            // Data, dates and archive ids mean nothing in an atlas.
            Event::Data(data) => (Content::Null, data.len() as u64),
            _ => (Content::Null, 0),
        };
        allowance = allowance.checked_sub(cost).ok_or_else(|| {
            Error::new(ErrorKind::LimitExceeded, "the binary plist unfolds to far more than its size")
        })?;
        match (key.take(), content) {
            (None, Content::Text(text)) if tree.is_in_dictionary() => key = Some(text),
            (None, _) if tree.is_in_dictionary() => return Err(damaged()),
            (key, content) => tree.push(key.unwrap_or(Cow::Borrowed("")), content)?,
        }
    }
    Ok(tree)
}
