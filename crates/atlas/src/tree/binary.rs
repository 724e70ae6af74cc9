//! Binary plists (`bplist00`).
//!
//! Objects refer to each other by number, so a small file can hold a cycle, or a container that is shared so
//! often that it unfolds to billions of values. What is unfolded is charged to a budget set by the file's size.

use std::borrow::Cow;

use marionet_core::{Error, ErrorKind, Limits, Result};

use super::{Content, Tree};

const TRAILER_BYTES: usize = 32;
/// A value is charged this much, and a string its length on top.
const VALUE_COST: u64 = 32;
const BUDGET_PER_BYTE: u64 = 128;
const LEAST_BUDGET: u64 = 1 << 20;

struct Objects<'a> {
    bytes: &'a [u8],
    offsets: &'a [u8],
    offset_width: usize,
    reference_width: usize,
    budget: u64,
}

/// The references that an open container has yet to follow. An array has no keys.
struct Pending<'a> {
    keys: &'a [u8],
    values: &'a [u8],
}

fn damaged() -> Error {
    Error::malformed("the binary plist is damaged or cut short")
}

fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// Takes `count` items of `width` bytes off the front.
fn take<'a>(bytes: &mut &'a [u8], count: u64, width: usize) -> Result<&'a [u8]> {
    let length = usize::try_from(count).ok().and_then(|count| count.checked_mul(width));
    length.and_then(|length| bytes.split_off(..length)).ok_or_else(damaged)
}

pub(crate) fn parse_binary<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Tree<'a>> {
    let (mut objects, root) = Objects::open(bytes, limits)?;
    let mut tree = Tree::new(limits);
    let mut stack: Vec<Pending<'a>> = Vec::new();
    let mut next = (Cow::Borrowed(""), root);
    loop {
        let (content, children) = objects.read(next.1)?;
        tree.push(next.0, content)?;
        stack.extend(children);
        while stack.pop_if(|pending| pending.values.is_empty()).is_some() {
            tree.close();
        }
        let Some(pending) = stack.last_mut() else { return Ok(tree) };
        let mut key = Cow::Borrowed("");
        if !pending.keys.is_empty() {
            let reference = big_endian(take(&mut pending.keys, 1, objects.reference_width)?);
            let (Content::Text(text), _) = objects.read(reference)? else { return Err(damaged()) };
            key = text;
        }
        next = (key, big_endian(take(&mut pending.values, 1, objects.reference_width)?));
    }
}

impl<'a> Objects<'a> {
    /// The objects, and the number of the root.
    fn open(file: &'a [u8], limits: &Limits) -> Result<(Self, u64)> {
        let (bytes, trailer) = file.split_last_chunk::<TRAILER_BYTES>().ok_or_else(damaged)?;
        let (offset_width, reference_width) = (usize::from(trailer[6]), usize::from(trailer[7]));
        if !(1..=8).contains(&offset_width) || !(1..=8).contains(&reference_width) {
            return Err(damaged());
        }
        let [count, root, table_start] = [8, 16, 24].map(|at| big_endian(&trailer[at..at + 8]));
        let mut rest = bytes;
        take(&mut rest, table_start, 1)?;
        let offsets = take(&mut rest, count, offset_width)?;
        let budget = (file.len() as u64 * BUDGET_PER_BYTE).max(LEAST_BUDGET).min(limits.unpacked_bytes);
        Ok((Self { bytes, offsets, offset_width, reference_width, budget }, root))
    }

    fn charge(&mut self, cost: u64) -> Result<()> {
        self.budget = self.budget.checked_sub(cost).ok_or_else(|| {
            Error::new(ErrorKind::LimitExceeded, "the binary plist unfolds to far more than its size")
        })?;
        Ok(())
    }

    fn read(&mut self, number: u64) -> Result<(Content<'a>, Option<Pending<'a>>)> {
        self.charge(VALUE_COST)?;
        let (mut offsets, mut rest) = (self.offsets, self.bytes);
        take(&mut offsets, number, self.offset_width)?;
        take(&mut rest, big_endian(take(&mut offsets, 1, self.offset_width)?), 1)?;
        let marker = take(&mut rest, 1, 1)?[0];
        let (kind, detail) = (marker >> 4, marker & 15);
        let content = match (kind, detail) {
            (0, 8 | 9) => Content::Bool(detail == 9),
            (1, 0..=4) => Content::Number(big_endian(take(&mut rest, 1, 1 << detail)?) as i64 as f64),
            (2, 2) => Content::Number(f32::from_bits(big_endian(take(&mut rest, 1, 4)?) as u32).into()),
            (2, 3) => Content::Number(f64::from_bits(big_endian(take(&mut rest, 1, 8)?))),
            (5..=7, _) => {
                let length = length(detail, &mut rest)?;
                let bytes = take(&mut rest, length, if kind == 6 { 2 } else { 1 })?;
                self.charge(bytes.len() as u64)?;
                Content::Text(if kind == 6 { utf16(bytes).into() } else { String::from_utf8_lossy(bytes) })
            }
            (0xA..=0xD, _) => {
                let (count, is_dictionary) = (length(detail, &mut rest)?, kind == 0xD);
                let keys = take(&mut rest, if is_dictionary { count } else { 0 }, self.reference_width)?;
                let values = take(&mut rest, count, self.reference_width)?;
                let content = if is_dictionary { Content::Dictionary } else { Content::Array };
                return Ok((content, Some(Pending { keys, values })));
            }
            // Null, dates, data and archive ids mean nothing in an atlas.
            (0 | 3 | 4 | 8, _) => Content::Null,
            _ => return Err(damaged()),
        };
        Ok((content, None))
    }
}

/// A length is in the marker, or if that says 15, in an integer after it.
fn length(detail: u8, rest: &mut &[u8]) -> Result<u64> {
    if detail < 15 {
        return Ok(detail.into());
    }
    match take(rest, 1, 1)?[0] {
        marker @ 0x10..=0x13 => Ok(big_endian(take(rest, 1, 1 << (marker & 15))?)),
        _ => Err(damaged()),
    }
}

fn utf16(bytes: &[u8]) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(u16::from_be_bytes);
    char::decode_utf16(units).map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}
