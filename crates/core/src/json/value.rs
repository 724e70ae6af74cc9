//! Typed access to the nodes of a [`Tape`]. Every fault names its line and member.

use std::borrow::Cow;

use crate::{Error, Result};
use glam::Vec2;

use super::{Kind, Node, Tape, number_text};

/// One JSON value.
#[derive(Debug, Clone, Copy)]
pub struct Value<'t> {
    tape: &'t Tape<'t>,
    index: u32,
}

/// The elements of an array or the members of an object.
#[derive(Debug, Clone)]
pub struct Children<'t> {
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
    pub fn key(self) -> &'t str {
        self.tape.string(self.node().key)
    }

    pub fn to_json(self) -> String {
        let joined = |each: fn(Self) -> String| self.children().map(each).collect::<Vec<_>>().join(",");
        match self.node().kind {
            Kind::Object => {
                format!("{{{}}}", joined(|it| format!("{}:{}", super::quote(it.key()), it.to_json())))
            }
            Kind::Array => format!("[{}]", joined(Self::to_json)),
            Kind::Numbers => format!("{:?}", self.numbers().unwrap_or_default()),
            Kind::Text => super::quote(self.as_text().unwrap_or_default()),
            Kind::Number => self.digits().into(),
            word => format!("{word:?}").to_lowercase(),
        }
    }

    pub fn is_null(self) -> bool {
        self.node().kind == Kind::Null
    }

    pub fn is_object(self) -> bool {
        self.node().kind == Kind::Object
    }

    pub fn is_array(self) -> bool {
        matches!(self.node().kind, Kind::Array | Kind::Numbers)
    }

    pub fn is_number(self) -> bool {
        self.node().kind == Kind::Number
    }

    /// The string, if this is one.
    #[inline]
    pub fn as_text(self) -> Option<&'t str> {
        let node = self.node();
        (node.kind == Kind::Text).then(|| self.tape.string(node.payload))
    }

    /// Places a fault at this value, unless it has a place already.
    #[cold]
    pub fn blame(self, fault: Error) -> Error {
        if fault.place().is_some() { fault } else { fault.at(self.tape.place(self.index)) }
    }

    /// Places any fault of `result` at this value.
    #[inline]
    pub fn check<T>(self, result: Result<T>) -> Result<T> {
        result.map_err(|fault| self.blame(fault))
    }

    #[cold]
    pub fn expected(self, wanted: &str) -> Error {
        let found = match self.node().kind {
            Kind::Null => "null",
            Kind::False => "false",
            Kind::True => "true",
            Kind::Number => self.digits(),
            Kind::Text => &format!("\"{:.40}\"", self.tape.string(self.node().payload)),
            Kind::Numbers => "a list of numbers",
            Kind::Array => "a list",
            Kind::Object => "an object",
        };
        self.blame(Error::malformed(format!("expected {wanted}, found {found}")))
    }

    /// What an object or an array holds. Other values, and arrays of numbers, give nothing.
    #[inline]
    pub fn children(self) -> Children<'t> {
        let node = self.node();
        let remaining = if matches!(node.kind, Kind::Array | Kind::Object) { node.payload.len } else { 0 };
        Children { next: Self { index: self.index + 1, ..self }, remaining }
    }

    /// Everything inside this value, at any depth.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.index + self.node().size).map(move |index| Self { index, ..self })
    }

    /// The elements of an array of objects or strings. `null` has none.
    pub fn items(self) -> Result<Children<'t>> {
        match self.node().kind {
            Kind::Array | Kind::Null => Ok(self.children()),
            Kind::Numbers => Err(self.expected("a list of objects or names")),
            _ => Err(self.expected("a list")),
        }
    }

    /// The members of an object. `null` has none, and so has `[]`, which is how Lua and PHP write `{}`.
    pub fn members(self) -> Result<Children<'t>> {
        let children = self.children();
        match self.node().kind {
            Kind::Object | Kind::Null => Ok(children),
            Kind::Array if children.len() == 0 => Ok(children),
            _ => Err(self.expected("an object")),
        }
    }

    /// This value, which must be an object.
    #[inline]
    pub fn object(self) -> Result<Self> {
        if self.is_object() { Ok(self) } else { Err(self.expected("an object")) }
    }

    /// The member called `key`, unless it is absent or `null`.
    #[inline]
    pub fn get(self, key: &str) -> Option<Self> {
        let mut members = self.children();
        let member =
            members.find(|member| member.node().key.len as usize == key.len() && member.key() == key)?;
        (!member.is_null()).then_some(member)
    }

    pub fn require(self, key: &str) -> Result<Self> {
        self.object()?.get(key).ok_or_else(|| self.blame(Error::malformed(format!("\"{key}\" is missing"))))
    }

    /// Refuses an object that has a member twice, or one that is not among `known`.
    pub fn only_keys(self, known: &[&str]) -> Result<()> {
        for (position, member) in self.object()?.children().enumerate() {
            let key = member.key();
            if !known.contains(&key) {
                let unknown = Error::unknown_name("key", key, known.iter().copied());
                let help = unknown.help().unwrap_or_default();
                return Err(member.blame(Error::malformed(unknown.message()).with_help(help)));
            }
            if self.children().take(position).any(|earlier| earlier.key() == key) {
                return Err(member.blame(Error::malformed(format!("{key:?} is given twice"))));
            }
        }
        Ok(())
    }

    /// The elements of the array called `key`; none if it is absent.
    pub fn items_of(self, key: &str) -> Result<Children<'t>> {
        self.get(key).map_or(Ok(Children { next: self, remaining: 0 }), Self::items)
    }

    /// The members of the object called `key`; none if it is absent.
    pub fn members_of(self, key: &str) -> Result<Children<'t>> {
        self.get(key).map_or(Ok(Children { next: self, remaining: 0 }), Self::members)
    }

    fn digits(self) -> &'t str {
        number_text(&self.tape.text[self.node().payload.start as usize..])
    }

    /// A number at full precision, whether or not it was written in quotes.
    pub fn wide_number(self) -> Option<f64> {
        let text = if self.is_number() { self.digits() } else { self.as_text()?.trim() };
        crate::number::parse(text).filter(|&number| (number as f32).is_finite())
    }

    #[inline]
    pub fn number(self) -> Result<f32> {
        let node = self.node();
        if node.kind == Kind::Number { Ok(f32::from_bits(node.payload.len)) } else { self.quoted_number() }
    }

    #[cold]
    fn quoted_number(self) -> Result<f32> {
        self.wide_number().map(|number| number as f32).ok_or_else(|| self.expected("a number"))
    }

    pub fn integer(self) -> Result<i32> {
        let number = self.number()?;
        // An `f32` holds every integer only up to 2²⁴.
        let number = if number.abs() < 16_777_216.0 { Some(f64::from(number)) } else { self.wide_number() };
        let whole = number.filter(|&number| f64::from(number as i32) == number);
        whole.map(|number| number as i32).ok_or_else(|| self.expected("a whole number that fits in 32 bits"))
    }

    pub fn count(self) -> Result<u32> {
        u32::try_from(self.integer()?).map_err(|_| self.expected("a whole number, 0 or more"))
    }

    pub fn flag(self) -> Result<bool> {
        match (self.node().kind, self.as_text()) {
            (Kind::True, _) => Ok(true),
            (Kind::False, _) => Ok(false),
            (_, Some(word)) if word.eq_ignore_ascii_case("true") => Ok(true),
            (_, Some(word)) if word.eq_ignore_ascii_case("false") => Ok(false),
            _ => self.wide_number().map(|number| number != 0.0).ok_or_else(|| self.expected("true or false")),
        }
    }

    /// A string. Converters drop the quotes round a name such as `1`, so a number gives its digits.
    #[inline]
    pub fn text(self) -> Result<&'t str> {
        match self.as_text() {
            Some(text) => Ok(text),
            None if self.is_number() => Ok(self.digits()),
            None => Err(self.expected("a string")),
        }
    }

    #[inline]
    pub fn numbers(self) -> Result<Cow<'t, [f32]>> {
        let node = self.node();
        match node.kind {
            Kind::Numbers => Ok(Cow::Borrowed(&self.tape.numbers[node.payload.range()])),
            Kind::Array => self.children().map(Self::number).collect(),
            _ => Err(self.expected("a list of numbers")),
        }
    }

    /// What this string stands for among `words`, whatever its letter case.
    pub fn word<T: Copy>(self, words: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
        found.map(|&(_, meaning)| meaning).ok_or_else(|| self.none_of(&mut words.iter().map(|word| word.0)))
    }

    #[cold]
    fn none_of(self, words: &mut dyn Iterator<Item = &str>) -> Error {
        self.expected(&format!("one of {}", words.collect::<Vec<_>>().join(", ")))
    }

    pub fn word_or<T: Copy>(self, key: &str, words: &[(&str, T)], default: T) -> Result<T> {
        self.get(key).map_or(Ok(default), |value| value.word(words))
    }

    /// The member called `key`, or else the one called `older_key`.
    #[inline]
    pub fn either(self, key: &str, older_key: &str) -> Option<Self> {
        self.get(key).or_else(|| self.get(older_key))
    }

    /// The two numbers with the given names.
    pub fn pair_or(self, [x, y]: [&str; 2], default: f32) -> Result<Vec2> {
        Ok(Vec2::new(self.number_or(x, default)?, self.number_or(y, default)?))
    }

    pub fn number_or(self, key: &str, default: f32) -> Result<f32> {
        self.get(key).map_or(Ok(default), Self::number)
    }

    pub fn count_or(self, key: &str, default: u32) -> Result<u32> {
        self.get(key).map_or(Ok(default), Self::count)
    }

    pub fn flag_or(self, key: &str, default: bool) -> Result<bool> {
        self.get(key).map_or(Ok(default), Self::flag)
    }

    pub fn optional_text(self, key: &str) -> Result<Option<&'t str>> {
        self.get(key).map(Self::text).transpose()
    }
}
