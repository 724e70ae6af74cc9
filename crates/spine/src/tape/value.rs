//! Typed access to the nodes of a [`Tape`]. Every fault names its line and member.

use std::borrow::Cow;

use glam::Vec2;
use marionet_core::{Error, Result};

use super::scan::number_end;
use super::{Kind, Node, Tag, Tape, to_number};

/// One JSON value.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Value<'t> {
    tape: &'t Tape<'t>,
    index: u32,
}

/// The elements of an array or the members of an object.
#[derive(Debug, Clone)]
pub(crate) struct Children<'t> {
    next: Value<'t>,
    remaining: u32,
}

impl<'t> Iterator for Children<'t> {
    type Item = Value<'t>;

    #[inline]
    fn next(&mut self) -> Option<Value<'t>> {
        self.remaining = self.remaining.checked_sub(1)?;
        let child = self.next;
        self.next.index += child.node().size;
        Some(child)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining as usize, Some(self.remaining as usize))
    }
}

impl ExactSizeIterator for Children<'_> {}

impl<'t> Value<'t> {
    pub(super) fn new(tape: &'t Tape<'t>, index: u32) -> Self {
        Self { tape, index }
    }

    pub(super) fn index(self) -> u32 {
        self.index
    }

    #[inline]
    fn node(self) -> &'t Node {
        &self.tape.nodes[self.index as usize]
    }

    /// The name that this value has in its object.
    #[inline]
    pub(crate) fn key(self) -> &'t str {
        self.tape.string(self.node().key.name)
    }

    pub(crate) fn is_null(self) -> bool {
        self.node().kind == Kind::Null
    }

    pub(crate) fn is_object(self) -> bool {
        self.node().kind == Kind::Object
    }

    pub(crate) fn is_array(self) -> bool {
        matches!(self.node().kind, Kind::Array | Kind::Numbers)
    }

    pub(crate) fn is_number(self) -> bool {
        self.node().kind == Kind::Number
    }

    /// The string, if this is one.
    #[inline]
    pub(crate) fn as_text(self) -> Option<&'t str> {
        let node = self.node();
        (node.kind == Kind::Text).then(|| self.tape.string(node.payload))
    }

    /// Places a fault at this value, unless it has a place already.
    #[cold]
    pub(crate) fn blame(self, fault: Error) -> Error {
        if fault.place().is_some() { fault } else { fault.at(self.tape.place(self.index)) }
    }

    /// Places any fault of `result` at this value.
    #[inline]
    pub(crate) fn check<T>(self, result: Result<T>) -> Result<T> {
        result.map_err(|fault| self.blame(fault))
    }

    #[cold]
    pub(crate) fn expected(self, wanted: &str) -> Error {
        let found = match self.node().kind {
            Kind::Null => "null",
            Kind::False => "false",
            Kind::True => "true",
            Kind::Number => &format!("{:.40}", self.digits()),
            Kind::Text => &format!("\"{:.40}\"", self.tape.string(self.node().payload)),
            Kind::Numbers => "a list of numbers",
            Kind::Array => "a list",
            Kind::Object => "an object",
        };
        self.blame(Error::malformed(format!("expected {wanted}, found {found}")))
    }

    /// What an object or an array holds. Other values, and arrays of numbers, give nothing.
    #[inline]
    pub(crate) fn children(self) -> Children<'t> {
        let node = self.node();
        let remaining = if matches!(node.kind, Kind::Array | Kind::Object) { node.payload.len } else { 0 };
        Children { next: Self { index: self.index + 1, ..self }, remaining }
    }

    /// Everything inside this value, at any depth.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.index + self.node().size).map(move |index| Self { index, ..self })
    }

    /// The elements of an array of objects or strings. `null` has none.
    pub(crate) fn items(self) -> Result<Children<'t>> {
        match self.node().kind {
            Kind::Array | Kind::Null => Ok(self.children()),
            Kind::Numbers => Err(self.expected("a list of objects or names")),
            _ => Err(self.expected("a list")),
        }
    }

    /// The members of an object. `null` has none, and so has `[]`, which is how Lua and PHP write `{}`.
    pub(crate) fn members(self) -> Result<Children<'t>> {
        let children = self.children();
        match self.node().kind {
            Kind::Object | Kind::Null => Ok(children),
            Kind::Array if children.len() == 0 => Ok(children),
            _ => Err(self.expected("an object")),
        }
    }

    /// This value, which must be an object.
    #[inline]
    pub(crate) fn object(self) -> Result<Self> {
        if self.is_object() { Ok(self) } else { Err(self.expected("an object")) }
    }

    /// The member called `key`, unless it is absent or `null`.
    #[inline(always)]
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        let (tag, node) = (Tag::of(key), self.node());
        if node.payload.start & tag.filter_bit() == 0 || node.kind != Kind::Object {
            return None;
        }
        let is_wanted = |member: &Self| {
            member.node().key.tag == tag && (key.len() <= Tag::LETTERS || member.key().starts_with(key))
        };
        self.children().find(is_wanted).filter(|member| !member.is_null())
    }

    #[inline(always)]
    pub(crate) fn require(self, key: &str) -> Result<Self> {
        self.get(key).ok_or_else(|| self.lacks(key))
    }

    #[cold]
    fn lacks(self, key: &str) -> Error {
        self.object().err().unwrap_or_else(|| self.blame(Error::malformed(format!("\"{key}\" is missing"))))
    }

    /// The elements of the array called `key`; none if it is absent.
    #[inline(always)]
    pub(crate) fn items_of(self, key: &str) -> Result<Children<'t>> {
        self.get(key).map_or(Ok(Children { next: self, remaining: 0 }), Self::items)
    }

    /// The members of the object called `key`; none if it is absent.
    #[inline(always)]
    pub(crate) fn members_of(self, key: &str) -> Result<Children<'t>> {
        self.get(key).map_or(Ok(Children { next: self, remaining: 0 }), Self::members)
    }

    fn digits(self) -> &'t str {
        let (text, start) = (self.tape.text, self.node().payload.start as usize);
        &text[start..number_end(text.as_bytes(), start)]
    }

    /// A number at full precision, whether or not it was written in quotes.
    fn wide_number(self) -> Option<f64> {
        to_number(if self.is_number() { self.digits() } else { self.as_text()?.trim() })
    }

    #[inline(always)]
    pub(crate) fn number(self) -> Result<f32> {
        let (kind, number) = (self.node().kind, f32::from_bits(self.node().payload.len));
        if kind == Kind::Number && !number.is_nan() { Ok(number) } else { self.odd_number() }
    }

    #[cold]
    fn odd_number(self) -> Result<f32> {
        self.wide_number().map(|number| number as f32).ok_or_else(|| self.not_a_number())
    }

    #[cold]
    fn not_a_number(self) -> Error {
        if self.is_number() && self.digits().parse::<f64>().is_ok() {
            return self.blame(Error::malformed(format!("the number {:.40} is too large", self.digits())));
        }
        self.expected("a number")
    }

    pub(crate) fn integer(self) -> Result<i32> {
        let number = self.number()?;
        // An `f32` holds every integer only up to 2²⁴.
        let number = if number.abs() < 16_777_216.0 { Some(f64::from(number)) } else { self.wide_number() };
        let whole = number.filter(|&number| f64::from(number as i32) == number);
        whole.map(|number| number as i32).ok_or_else(|| self.expected("a whole number that fits in 32 bits"))
    }

    pub(crate) fn count(self) -> Result<u32> {
        u32::try_from(self.integer()?).map_err(|_| self.expected("a whole number, 0 or more"))
    }

    pub(crate) fn flag(self) -> Result<bool> {
        match (self.node().kind, self.as_text()) {
            (Kind::True, _) => Ok(true),
            (Kind::False, _) => Ok(false),
            (_, Some(word)) if word.eq_ignore_ascii_case("true") => Ok(true),
            (_, Some(word)) if word.eq_ignore_ascii_case("false") => Ok(false),
            _ => self.wide_number().map(|number| number != 0.0).ok_or_else(|| self.expected("true or false")),
        }
    }

    /// A string. Converters drop the quotes round a name such as `1`, so a number gives its digits.
    #[inline(always)]
    pub(crate) fn text(self) -> Result<&'t str> {
        match self.as_text() {
            Some(text) => Ok(text),
            None if self.is_number() => Ok(self.digits()),
            None => Err(self.expected("a string")),
        }
    }

    #[inline]
    pub(crate) fn numbers(self) -> Result<Cow<'t, [f32]>> {
        let node = self.node();
        match node.kind {
            Kind::Numbers => Ok(Cow::Borrowed(&self.tape.numbers[node.payload.range()])),
            Kind::Array => self.children().map(Self::number).collect(),
            _ => Err(self.expected("a list of numbers")),
        }
    }

    /// What this string stands for among `words`, whatever its letter case.
    pub(crate) fn word<T: Copy>(self, words: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
        found.map(|&(_, meaning)| meaning).ok_or_else(|| self.none_of(&mut words.iter().map(|word| word.0)))
    }

    #[cold]
    fn none_of(self, words: &mut dyn Iterator<Item = &str>) -> Error {
        self.expected(&format!("one of {}", words.collect::<Vec<_>>().join(", ")))
    }

    #[inline(always)]
    pub(crate) fn word_or<T: Copy>(self, key: &str, words: &[(&str, T)], default: T) -> Result<T> {
        self.get(key).map_or(Ok(default), |value| value.word(words))
    }

    /// The member called `key`, or else the one called `older_key`.
    #[inline(always)]
    pub(crate) fn either(self, key: &str, older_key: &str) -> Option<Self> {
        self.get(key).or_else(|| self.get(older_key))
    }

    /// The two numbers with the given names.
    #[inline(always)]
    pub(crate) fn pair_or(self, [x, y]: [&str; 2], default: f32) -> Result<Vec2> {
        Ok(Vec2::new(self.number_or(x, default)?, self.number_or(y, default)?))
    }

    #[inline(always)]
    pub(crate) fn number_or(self, key: &str, default: f32) -> Result<f32> {
        self.get(key).map_or(Ok(default), Self::number)
    }

    #[inline(always)]
    pub(crate) fn count_or(self, key: &str, default: u32) -> Result<u32> {
        self.get(key).map_or(Ok(default), Self::count)
    }

    #[inline(always)]
    pub(crate) fn flag_or(self, key: &str, default: bool) -> Result<bool> {
        self.get(key).map_or(Ok(default), Self::flag)
    }

    #[inline(always)]
    pub(crate) fn optional_text(self, key: &str) -> Result<Option<&'t str>> {
        self.get(key).map(Self::text).transpose()
    }
}
