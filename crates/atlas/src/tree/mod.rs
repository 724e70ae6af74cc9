//! XML and binary plists as one kind of tree.
//!
//! The tree is a flat list whose strings borrow from the file, so it takes few allocations and no depth of
//! nesting can overflow the stack.

mod binary;
pub(crate) mod geometry;
mod xml;

use std::borrow::Cow;

use marionet_core::{Limits, Result};

use geometry::leading_number;
pub(crate) use {binary::parse_binary, xml::XmlElements, xml::parse_xml};

#[derive(Debug)]
enum Content<'a> {
    Null,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    Array,
    Dictionary,
}

#[derive(Debug)]
struct Node<'a> {
    /// Its name in its dictionary.
    key: Cow<'a, str>,
    content: Content<'a>,
    /// How many of the nodes after it are inside it.
    descendants: usize,
}

/// A parsed file: each container is followed by its children.
#[derive(Debug)]
pub(crate) struct Tree<'a> {
    nodes: Vec<Node<'a>>,
    /// The containers that are not yet closed, with the children of each so far.
    open: Vec<(usize, usize)>,
    limits: Limits,
}

impl<'a> Tree<'a> {
    fn new(limits: &Limits) -> Self {
        Self { nodes: Vec::new(), open: Vec::new(), limits: limits.clone() }
    }

    /// Adds to the innermost open container. A container stays open until [`close`](Self::close).
    fn push(&mut self, key: Cow<'a, str>, content: Content<'a>) -> Result<()> {
        if let Some((_, children)) = self.open.last_mut() {
            *children += 1;
            self.limits.check_count("entries in one list", *children)?;
        }
        // A node takes far more memory than the two bytes of text that can make one.
        self.limits.check_bytes((self.nodes.len() * size_of::<Node<'_>>()) as u64)?;
        if matches!(content, Content::Array | Content::Dictionary) {
            self.open.push((self.nodes.len(), 0));
            self.limits.check_nesting(self.open.len())?;
        }
        self.nodes.push(Node { key, content, descendants: 0 });
        Ok(())
    }

    fn is_in_dictionary(&self) -> bool {
        self.open.last().is_some_and(|&(at, _)| matches!(self.nodes[at].content, Content::Dictionary))
    }

    fn close(&mut self) {
        if let Some((at, _)) = self.open.pop() {
            self.nodes[at].descendants = self.nodes.len() - at - 1;
        }
    }

    pub(crate) fn root(&self) -> Value<'_> {
        Value(&self.nodes)
    }
}

/// A node and what is inside it, or nothing. Types are loose, as in Cocos2d-x: a missing value is zero,
/// false or empty, and numbers and booleans may be written as text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Value<'t>(&'t [Node<'t>]);

impl<'t> Value<'t> {
    fn content(self) -> &'t Content<'t> {
        self.0.first().map_or(&Content::Null, |node| &node.content)
    }

    pub(crate) fn exists(self) -> bool {
        !matches!(self.content(), Content::Null)
    }

    pub(crate) fn is_dictionary(self) -> bool {
        matches!(self.content(), Content::Dictionary)
    }

    /// Its name in its dictionary.
    pub(crate) fn key(self) -> &'t str {
        self.0.first().map_or("", |node| &node.key)
    }

    pub(crate) fn children(self) -> Children<'t> {
        Children(self.0.get(1..).unwrap_or_default())
    }

    /// A dictionary's member. Of a repeated key, the last counts.
    pub(crate) fn get(self, key: &str) -> Self {
        self.children().filter(|child| child.key() == key).last().unwrap_or(Self(&[]))
    }

    pub(crate) fn has(self, key: &str) -> bool {
        self.get(key).exists()
    }

    /// Itself, or `other` if it is missing.
    pub(crate) fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    /// Empty unless it is text.
    pub(crate) fn as_str(self) -> &'t str {
        match self.content() {
            Content::Text(text) => text,
            _ => "",
        }
    }

    /// Any single value as text.
    pub(crate) fn to_text(self) -> String {
        match self.content() {
            Content::Bool(value) => value.to_string(),
            Content::Number(number) if number.fract() == 0.0 => (*number as i64).to_string(),
            Content::Number(number) => (*number as f32).to_string(),
            _ => self.as_str().to_owned(),
        }
    }

    pub(crate) fn number(self) -> f32 {
        match self.content() {
            Content::Bool(value) => f32::from(*value),
            Content::Number(number) => *number as f32,
            _ => leading_number(self.as_str()),
        }
    }

    pub(crate) fn boolean(self) -> bool {
        match self.content() {
            Content::Text(text) => !matches!(&**text, "0" | "false"),
            _ => self.number() != 0.0,
        }
    }
}

/// The elements of an array or the members of a dictionary, in file order.
#[derive(Clone, Debug)]
pub(crate) struct Children<'t>(&'t [Node<'t>]);

impl<'t> Iterator for Children<'t> {
    type Item = Value<'t>;

    fn next(&mut self) -> Option<Value<'t>> {
        let child;
        (child, self.0) = self.0.split_at_checked(self.0.first()?.descendants + 1)?;
        Some(Value(child))
    }
}
