//! JSON as one flat list of nodes that borrow from the text.
//!
//! Skeleton files name their members in any order and refer forwards, so a streaming reader does not
//! do; a tree of maps and strings spends most of its time allocating. A tape takes two allocations.
//! Most of a skeleton is arrays of numbers, and those are stored as plain `f32` slices.

mod parse;
mod value;

use std::fmt::Write;

use marionet_core::{Limits, Result, text::line_at};
pub(crate) use value::Value;

/// A parsed JSON document.
#[derive(Debug)]
pub(crate) struct Tape<'a> {
    text: &'a str,
    /// Strings that had escapes. Their spans start at `text.len()`.
    unescaped: String,
    /// Each container is followed by its children, in file order.
    nodes: Vec<Node>,
    numbers: Vec<f32>,
}

#[derive(Debug, Clone, Copy)]
struct Node {
    /// The member's name; for an array element, an empty span where its value starts.
    key: Span,
    /// See [`Kind`].
    payload: Span,
    /// How many nodes this one takes, with all that it contains.
    size: u32,
    kind: Kind,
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
    /// The payload's length counts the members.
    Object,
}

#[derive(Debug, Clone, Copy, Default)]
struct Span {
    start: u32,
    len: u32,
}

impl Span {
    fn new(start: usize, len: usize) -> Self {
        Self { start: start as u32, len: len as u32 }
    }

    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

impl<'a> Tape<'a> {
    /// Errors give the line. The text comes from [`text::decode`](marionet_core::text::decode).
    pub(crate) fn parse(text: &'a str, limits: &Limits) -> Result<Self> {
        parse::parse(text, limits)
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
            let start = self.nodes[child.index() as usize].key.start as usize;
            offset = if start < self.text.len() { start } else { offset };
            value = child;
        }
        let line = line_of(self.text, offset);
        if path.is_empty() { line } else { format!("{line}, {path}") }
    }
}

/// `line 3`, or `line 1, column 5000` where lines are too long to search by eye.
fn line_of(text: &str, offset: usize) -> String {
    let before = &text.as_bytes()[..offset.min(text.len())];
    let line = line_at(text.as_bytes(), offset);
    let last_line = before.rsplit(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or_default();
    let column = String::from_utf8_lossy(last_line).chars().count() + 1;
    if column > 80 { format!("line {line}, column {column}") } else { format!("line {line}") }
}

/// The leading characters of `text` that can belong to a number.
fn number_text(text: &str) -> &str {
    let is_numeric = |byte: &u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
    &text[..text.bytes().take_while(is_numeric).count()]
}

#[cfg(test)]
mod tests;
