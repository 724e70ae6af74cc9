//! A value that is still text, and knows where in its document it stands.

use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use marionet_core::glam::Vec2;
use marionet_core::{Color, Error, Result, text};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::fault::{Fault, missing_key, repeated_key, unknown_key};

/// One value of a [`Document`](crate::Document). As a struct's field it keeps a member's place, for a fault
/// that is found later, or leaves the member to be read when its shape is known.
#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    pub(crate) document: &'a str,
    /// A part of `document`.
    pub(crate) json: &'a str,
    pub(crate) names_lines: bool,
}

/// The members of an object, in the file's order.
#[derive(Clone, Debug)]
pub struct Object<'a> {
    pub(crate) value: Value<'a>,
    pub(crate) members: Vec<(Cow<'a, str>, Value<'a>)>,
}

impl<'a> Value<'a> {
    pub(crate) fn root(document: &'a str) -> Self {
        Self { document, json: document.trim(), names_lines: true }
    }

    /// For text that a program made, whose lines nobody has seen: places are then paths alone.
    #[must_use]
    pub fn without_lines(self) -> Self {
        Self { names_lines: false, ..self }
    }

    /// Reads the value as a `T`. A member that is `null` counts as absent.
    pub fn read<T: Deserialize<'a>>(self) -> Result<T> {
        T::deserialize(self).map_err(|Fault(fault)| self.blame(fault))
    }

    /// Whether it is `null`.
    pub fn is_null(self) -> bool {
        self.json == "null"
    }

    /// Whether it is in braces.
    pub fn is_object(self) -> bool {
        self.json.starts_with('{')
    }

    /// Whether it is in square brackets.
    pub fn is_array(self) -> bool {
        self.json.starts_with('[')
    }

    /// Whether it is in quotes.
    pub fn is_string(self) -> bool {
        self.json.starts_with('"')
    }

    /// Whether it is a number without quotes.
    pub fn is_number(self) -> bool {
        self.json.starts_with(|first: char| first == '-' || first.is_ascii_digit())
    }

    /// A string. Converters drop the quotes round a name such as `1`, so a number gives its digits.
    pub fn text(self) -> Result<Cow<'a, str>> {
        if self.is_number() {
            return Ok(self.json.into());
        }
        let text = serde_json::from_str(self.json).map(Cow::Borrowed);
        text.or_else(|_| serde_json::from_str(self.json).map(Cow::Owned))
            .map_err(|_| self.expected("a string"))
    }

    /// A number that an `f32` can hold, whether or not it is in quotes.
    pub(crate) fn number(self) -> Option<f64> {
        self.json.trim_matches('"').trim().parse().ok().filter(|&number| (number as f32).is_finite())
    }

    /// What a string spells.
    pub fn parse<T: FromStr<Err = Error>>(self) -> Result<T> {
        self.check(self.text()?.parse())
    }

    /// Three or four bytes, or text such as `#ff8800`.
    pub fn color(self) -> Result<Color> {
        if !self.is_array() {
            return self.parse();
        }
        match self.read::<Vec<u8>>().as_deref() {
            Ok(&[r, g, b]) => Ok(Color::rgb(r, g, b)),
            Ok(&[r, g, b, a]) => Ok(Color::rgba(r, g, b, a)),
            _ => Err(self.expected("a colour of 3 or 4 whole numbers from 0 to 255")),
        }
    }

    /// Two numbers, or one that stands for both.
    pub fn scale(self) -> Result<Vec2> {
        if self.is_array() { self.read().map(Vec2::from_array) } else { self.read().map(Vec2::splat) }
    }

    /// The elements of a list. `null` has none.
    pub fn items(self) -> Result<Vec<Self>> {
        let items: Option<Vec<_>> = serde_json::from_str(self.json).map_err(|_| self.expected("a list"))?;
        Ok(items.into_iter().flatten().map(|item| self.part(item)).collect())
    }

    /// The members of an object. `null` has none, and so has `[]`, which is how Lua and PHP write `{}`.
    pub fn object(self) -> Result<Object<'a>> {
        let members = match serde_json::Deserializer::from_str(self.json).deserialize_map(Members) {
            Ok(members) => members,
            Err(_) if serde_json::from_str::<Option<[(); 0]>>(self.json).is_ok() => Vec::new(),
            Err(_) => return Err(self.expected("an object")),
        };
        let members = members.into_iter().map(|(key, value)| Ok((self.part(key).text()?, self.part(value))));
        Ok(Object { value: self, members: members.collect::<Result<_>>()? })
    }

    /// Its text, just as the document has it.
    pub fn json(self) -> &'a str {
        self.json
    }

    /// How many bytes of the document it takes.
    pub fn size(self) -> usize {
        self.json.len()
    }

    /// The fault of a value that is not what was `wanted`, such as "a list".
    #[cold]
    pub fn expected(self, wanted: &str) -> Error {
        let found = match self {
            _ if self.is_array() => "a list",
            _ if self.is_object() => "an object",
            _ => self.json,
        };
        self.blame(Error::malformed(format!("expected {wanted}, found {found:.42}")))
    }

    /// Places a fault at this value, unless it has a place already.
    #[cold]
    pub fn blame(self, fault: Error) -> Error {
        if fault.place().is_some() { fault } else { fault.at(self.place()) }
    }

    /// Places any fault of `result` at this value.
    pub fn check<T>(self, result: Result<T>) -> Result<T> {
        result.map_err(|fault| self.blame(fault))
    }

    /// Where it is, such as `line 12, nodes[3].bone`. This takes a pass over the document for each level.
    pub fn place(self) -> String {
        let (mut outer, mut path) = (Self::root(self.document), String::new());
        while let Some((step, inner)) = outer.step_towards(self.offset()) {
            path += &step;
            outer = inner;
        }
        let line = self.names_lines.then(|| text::place(self.document, self.offset()));
        let path = (!path.is_empty()).then(|| path.strip_prefix('.').unwrap_or(&path).to_owned());
        line.into_iter().chain(path).reduce(|line, path| format!("{line}, {path}")).unwrap_or_default()
    }

    /// The element or member that holds the byte at `offset`, and how a path names it.
    fn step_towards(self, offset: usize) -> Option<(String, Self)> {
        if self.is_object() {
            let (key, value) =
                self.object().ok()?.members.into_iter().rfind(|member| member.1.offset() <= offset)?;
            return Some((format!(".{key}"), value));
        }
        let items = self.is_array().then(|| self.items().ok())??;
        let index = items.iter().rposition(|item| item.offset() <= offset)?;
        Some((format!("[{index}]"), items[index]))
    }

    fn offset(self) -> usize {
        self.json.as_ptr().addr() - self.document.as_ptr().addr()
    }

    fn part(self, part: &'a RawValue) -> Self {
        Self { json: part.get(), ..self }
    }
}

impl<'a> Object<'a> {
    /// The object as a whole.
    pub fn value(&self) -> Value<'a> {
        self.value
    }

    /// Each member's key and value, those that are `null` or repeated too.
    pub fn members(&self) -> impl ExactSizeIterator<Item = (&str, Value<'a>)> {
        self.members.iter().map(|(key, value)| (&**key, *value))
    }

    /// The first member called `key`, unless it is absent or `null`.
    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        self.members().find(|member| member.0 == key).map(|member| member.1).filter(|value| !value.is_null())
    }

    /// As [`get`](Self::get), for a member that must be there.
    pub fn require(&self, key: &str) -> Result<Value<'a>> {
        self.get(key).ok_or_else(|| self.value.blame(missing_key(key)))
    }

    /// The one of `keys` that is there, if any, with its value. Two of them are a fault.
    pub fn one_of(&self, keys: &[&'static str]) -> Result<Option<(&'static str, Value<'a>)>> {
        let mut given = keys.iter().filter_map(|&key| Some((key, self.get(key)?)));
        match (given.next(), given.next()) {
            (Some((first, _)), Some((second, value))) => {
                Err(value.blame(Error::malformed(format!("it cannot have both {first:?} and {second:?}"))))
            }
            (only, _) => Ok(only),
        }
    }

    /// Refuses a `version` that is not `known`. Call it first: a newer file has keys that we do not know,
    /// and its version is the better thing to report.
    pub fn check_version(&self, what: &str, known: RangeInclusive<u32>) -> Result<()> {
        let Some(stated) = self.get("version") else { return Ok(()) };
        let (version, newest) = (stated.read::<u32>()?, known.end());
        let cause =
            || format!("this is a version {version} {what}, and this Marionet reads version {newest}");
        if known.contains(&version) { Ok(()) } else { Err(stated.blame(Error::unsupported(cause()))) }
    }

    /// Reads the members that `T` names. Several types can each read their part of one object.
    pub fn read<T: Deserialize<'a>>(&self) -> Result<T> {
        T::deserialize(self).map_err(|Fault(fault)| self.value.blame(fault))
    }

    /// Refuses an object that has a key twice, or one that is in none of the lists `known`.
    pub fn only_keys(&self, known: &[&[&str]]) -> Result<()> {
        for (position, (key, value)) in self.members().enumerate() {
            if !known.iter().any(|keys| keys.contains(&key)) {
                return Err(value.blame(unknown_key(key, &known.concat())));
            }
            if self.members().take(position).any(|earlier| earlier.0 == key) {
                return Err(value.blame(repeated_key(key)));
            }
        }
        Ok(())
    }
}

/// Collects an object's members in order, where a map would drop the repeated ones.
struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(&'a RawValue, &'a RawValue)>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| object.next_entry().transpose()).collect()
    }
}
