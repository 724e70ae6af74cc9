//! A call's named arguments. Every fault names the argument, such as `options.position[0]`.

use std::fmt;

use marionet::{Error, ErrorKind, Result};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

/// As `serde_json::Value`, but members keep their order, in which options are applied.
#[derive(Debug)]
pub(crate) enum Json {
    Null,
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
    /// What JSON cannot hold, such as `NaN` or a function, in words. See `encode` in `arguments.ts`.
    Foreign(String),
}

impl Json {
    /// The way from this value down to `wanted`.
    fn path_to(&self, wanted: &Self) -> Option<String> {
        match self {
            _ if std::ptr::eq(self, wanted) => Some(String::new()),
            Self::List(items) => items
                .iter()
                .enumerate()
                .find_map(|(at, item)| Some(format!("[{at}]{}", item.path_to(wanted)?))),
            Self::Object(members) => {
                members.iter().find_map(|(key, member)| Some(format!(".{key}{}", member.path_to(wanted)?)))
            }
            _ => None,
        }
    }
}

/// One value among the arguments. Numbers and flags may be text, as a form's fields are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Argument<'a> {
    all: &'a Json,
    key: &'a str,
    value: &'a Json,
}

impl<'a> Argument<'a> {
    pub(crate) fn root(all: &'a Json) -> Self {
        Self { all, key: "", value: all }
    }

    /// Its name in its object.
    pub(crate) fn key(self) -> &'a str {
        self.key
    }

    pub(crate) fn json(self) -> &'a Json {
        self.value
    }

    pub(crate) fn is_null(self) -> bool {
        matches!(self.value, Json::Null)
    }

    pub(crate) fn is_list(self) -> bool {
        matches!(self.value, Json::List(_))
    }

    /// Places a fault at this argument. No file is involved, so nothing here counts as malformed.
    pub(crate) fn blame(self, fault: Error) -> Error {
        let fault = if fault.kind() == ErrorKind::Malformed { as_invalid(&fault) } else { fault };
        match self.all.path_to(self.value).as_deref().and_then(|path| path.strip_prefix('.')) {
            Some(path) => fault.at(path),
            None => fault,
        }
    }

    pub(crate) fn check<T>(self, result: Result<T>) -> Result<T> {
        result.map_err(|fault| self.blame(fault))
    }

    pub(crate) fn expected(self, wanted: &str) -> Error {
        let found = match self.value {
            Json::Null => "null",
            Json::Flag(flag) => &flag.to_string(),
            Json::Number(number) => &format!("{number:?}").trim_end_matches(".0").to_owned(),
            Json::Text(text) => &format!("\"{text:.40}\""),
            Json::List(_) => "a list",
            Json::Object(_) => "an object",
            Json::Foreign(what) => what,
        };
        self.blame(Error::invalid_argument(format!("expected {wanted}, found {found}")))
    }

    pub(crate) fn items(self) -> Result<impl Iterator<Item = Self>> {
        let Json::List(items) = self.value else { return Err(self.expected("a list")) };
        Ok(items.iter().map(move |value| Self { key: "", value, ..self }))
    }

    /// The members of an object, whose keys must be among `known`.
    pub(crate) fn members(self, known: &[&str]) -> Result<impl Iterator<Item = Self> + use<'a>> {
        let Json::Object(members) = self.value else { return Err(self.expected("an object")) };
        let members = members.iter().map(move |(key, value)| Self { key, value, ..self });
        match members.clone().find(|member| !known.contains(&member.key)) {
            Some(odd) => {
                Err(odd.blame(as_invalid(&Error::unknown_name("key", odd.key, known.iter().copied()))))
            }
            None => Ok(members),
        }
    }

    /// The member called `key`, unless it is absent or `null`.
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        let Json::Object(members) = self.value else { return None };
        let (key, value) = members.iter().find(|(name, _)| name == key)?;
        Some(Self { key, value, ..self }).filter(|member| !member.is_null())
    }

    pub(crate) fn require(self, key: &str) -> Result<Self> {
        self.get(key).ok_or_else(|| match self.value {
            Json::Object(_) => self.blame(Error::invalid_argument(format!("\"{key}\" is missing"))),
            _ => self.expected("an object"),
        })
    }

    /// `None` for `null`, which takes a setting away.
    pub(crate) fn nullable<T>(self, read: fn(Self) -> Result<T>) -> Result<Option<T>> {
        if self.is_null() { Ok(None) } else { read(self).map(Some) }
    }

    /// A number at JavaScript's own precision, as times need.
    pub(crate) fn wide(self) -> Result<f64> {
        let number = match self.value {
            Json::Number(number) => Some(*number),
            Json::Text(text) => text.trim().parse().ok(),
            _ => None,
        };
        number.filter(|&number| (number as f32).is_finite()).ok_or_else(|| self.expected("a number"))
    }

    pub(crate) fn flag(self) -> Result<bool> {
        match self.value {
            Json::Flag(flag) => Ok(*flag),
            Json::Text(word) if word.eq_ignore_ascii_case("true") => Ok(true),
            Json::Text(word) if word.eq_ignore_ascii_case("false") => Ok(false),
            _ => self.wide().map(|number| number != 0.0).map_err(|_| self.expected("true or false")),
        }
    }

    /// A string. A name such as `1` may be a number.
    pub(crate) fn text(self) -> Result<String> {
        match self.value {
            Json::Text(text) => Ok(text.clone()),
            Json::Number(number) => Ok(number.to_string()),
            _ => Err(self.expected("a string")),
        }
    }
}

/// The same fault, laid on the caller.
pub(crate) fn as_invalid(fault: &Error) -> Error {
    let mut invalid = Error::invalid_argument(fault.message());
    invalid = fault.place().into_iter().fold(invalid, Error::at);
    fault.help().into_iter().fold(invalid, Error::with_help)
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(JsonVisitor)
    }
}

struct JsonVisitor;

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Json, E> {
        Ok(Json::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json, E> {
        Ok(Json::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(Json::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>().map(Json::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Json, A::Error> {
        let members: Vec<(String, Json)> =
            std::iter::from_fn(|| object.next_entry().transpose()).collect::<Result<_, _>>()?;
        Ok(match &members[..] {
            [(key, Json::Text(what))] if key == "$foreign" => Json::Foreign(what.clone()),
            _ => Json::Object(members),
        })
    }
}
