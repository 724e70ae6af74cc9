//! JSON as one flat list of nodes that borrow from the text.
//!
//! Skeleton files name their members in any order and refer forwards, so a streaming reader does not
//! do; a tree of maps and strings spends most of its time allocating. A tape takes two allocations.
//! Most of a skeleton is arrays of numbers, and those are stored as plain `f32` slices.
//!
//! It reads all three of the editor's formats. "JavaScript" leaves the quotes off most names. "Minimal" leaves
//! them off most strings too, and commas off the ends of lines, so only a value's use tells `10203040` the
//! colour from the number.

mod escapes;
mod parse;
pub(crate) mod scan;
mod value;

use std::fmt::Write;

use marionet_core::{Budget, Limits, Reserved, Result, text};
pub(crate) use value::Value;

/// A parsed JSON document.
#[derive(Debug, Default)]
pub(crate) struct Tape<'a> {
    text: &'a str,
    /// Strings that had escapes. Their spans start at `text.len()`.
    unescaped: String,
    /// Each container is followed by its children, in file order.
    nodes: Vec<Node>,
    numbers: Vec<f32>,
    /// What the three lists take.
    memory: Vec<Reserved>,
}

#[derive(Debug, Clone, Copy)]
struct Node {
    key: Key,
    /// See [`Kind`].
    payload: Span,
    /// How many nodes this one takes, with all that it contains.
    size: u32,
    kind: Kind,
}

#[derive(Debug, Clone, Copy)]
struct Key {
    tag: Tag,
    /// For an array element, an empty span where its value starts.
    name: Span,
}

impl Key {
    #[inline(always)]
    fn element(at: usize) -> Self {
        Self { tag: Tag(0), name: Span::between(at, at) }
    }
}

/// A name's length and first letters in one number, so that most are found without looking at the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Tag(u64);

impl Tag {
    const LETTERS: usize = 7;

    #[inline(always)]
    fn of(name: &str) -> Self {
        let mut letters = [0; 8];
        let kept = name.len().min(Self::LETTERS);
        letters[..kept].copy_from_slice(&name.as_bytes()[..kept]);
        Self::new(u64::from_le_bytes(letters), name.len())
    }

    /// The same for part of `text`, unless that is too near the end to load at once.
    #[inline(always)]
    fn within(text: &[u8], name: Span) -> Option<Self> {
        Some(Self::new(scan::eight_at(text, name.start as usize)?, name.len as usize))
    }

    #[inline(always)]
    fn new(letters: u64, length: usize) -> Self {
        let kept = letters & ((1 << (8 * length.min(Self::LETTERS))) - 1);
        Self(kept << 8 | length.min(0xff) as u64)
    }

    /// An object holds the bits of all its members' tags, which rules out most absent ones at once.
    #[inline(always)]
    fn filter_bit(self) -> u32 {
        1 << (self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 59)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Null,
    False,
    True,
    /// The payload is where the digits start, and the bits of the `f32`.
    Number,
    /// The payload spans the characters.
    Text,
    /// An array of numbers alone. The payload spans part of [`Tape::numbers`].
    Numbers,
    /// The payload's length counts the elements.
    Array,
    /// The payload's length counts the members, and its start holds their [filter bits](Tag::filter_bit).
    Object,
}

#[derive(Debug, Clone, Copy, Default)]
struct Span {
    start: u32,
    len: u32,
}

impl Span {
    #[inline(always)]
    fn between(start: usize, end: usize) -> Self {
        Self { start: start as u32, len: (end - start) as u32 }
    }

    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

impl<'a> Tape<'a> {
    /// Errors give the line. The text comes from [`text::decode`](marionet_core::text::decode).
    pub(crate) fn parse(text: &'a str, limits: &Limits, budget: &Budget) -> Result<Self> {
        parse::parse(text, limits, budget)
    }

    /// The outermost value.
    pub(crate) fn root(&self) -> Value<'_> {
        Value::new(self, 0)
    }

    #[inline]
    fn string(&self, span: Span) -> &str {
        let range = span.range();
        match self.text.get(range.clone()) {
            Some(text) => text,
            None => &self.unescaped[range.start - self.text.len()..range.end - self.text.len()],
        }
    }

    /// Where a node is, such as `line 12, bones[3].parent`.
    fn place(&self, index: u32) -> String {
        let (mut value, mut path, mut offset) = (self.root(), String::new(), 0);
        while let Some((position, child)) =
            value.children().enumerate().take_while(|(_, child)| child.index() <= index).last()
        {
            if value.is_object() {
                path.push_str(if path.is_empty() { "" } else { "." });
                path.push_str(child.key());
            } else {
                let _ = write!(path, "[{position}]");
            }
            let start = self.nodes[child.index() as usize].key.name.start as usize;
            offset = if start < self.text.len() { start } else { offset };
            value = child;
        }
        let line = text::place(self.text, offset);
        if path.is_empty() { line } else { format!("{line}, {path}") }
    }
}

/// The number that `text` spells, if an `f32` can hold it.
#[inline(always)]
fn to_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|&number: &f64| (number as f32).is_finite())
}

#[cfg(test)]
mod tests;
