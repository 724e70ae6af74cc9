//! Gives each field the type that it asks for, however the file spells it.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::{BorrowedStrDeserializer, SeqDeserializer};
use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};
use serde::forward_to_deserialize_any;

use crate::fault::Fault;
use crate::{Object, Value};

/// The name by which a [`Value`] field asks for the value itself.
const UNREAD: &str = "$marionet_json::Value";

/// The keys that the derived struct `T` reads.
pub fn keys_of<'a, T: Deserialize<'a>>() -> &'static [&'static str] {
    let mut keys = [].as_slice();
    let _ = T::deserialize(KeyList(&mut keys));
    keys
}

impl Value<'_> {
    fn whole<T: TryFrom<i64>>(self, wanted: &str) -> Result<T, Fault> {
        // Rounding to `f32` forgives what arithmetic leaves, such as 254.99999999999997.
        let number =
            self.number().map(|exact| if exact.abs() < 1e7 { f64::from(exact as f32) } else { exact });
        let whole =
            number.filter(|number| number.fract() == 0.0).and_then(|whole| T::try_from(whole as i64).ok());
        Ok(whole.ok_or_else(|| self.expected(wanted))?)
    }
}

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $wanted:literal,)*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
            visitor.$visit(self.whole($wanted)?)
        }
    )*};
}

impl<'a> Deserializer<'a> for Value<'a> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.json.as_bytes().first() {
            Some(b'{') => self.deserialize_map(visitor),
            Some(b'[') => self.deserialize_seq(visitor),
            Some(b'"') => self.deserialize_str(visitor),
            Some(b't' | b'f') => self.deserialize_bool(visitor),
            Some(b'n') => visitor.visit_unit(),
            _ => self.deserialize_f64(visitor),
        }
    }

    whole_numbers! {
        deserialize_u8 visit_u8 "a whole number from 0 to 255",
        deserialize_u32 visit_u32 "a whole number, 0 or more",
        deserialize_u64 visit_u64 "a whole number, 0 or more",
        deserialize_i32 visit_i32 "a whole number that fits in 32 bits",
    }

    fn deserialize_f32<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_f64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_f64(self.number().ok_or_else(|| self.expected("a number"))?)
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        let word = self.json.trim_matches('"').to_ascii_lowercase().parse().ok();
        let flag = word.or_else(|| self.number().map(|number| number != 0.0));
        visitor.visit_bool(flag.ok_or_else(|| self.expected("true or false"))?)
    }

    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.text()? {
            Cow::Borrowed(text) => visitor.visit_borrowed_str(text),
            Cow::Owned(text) => visitor.visit_string(text),
        }
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_seq(Elements(self.items()?.into_iter()))
    }

    /// Our formats have tuples only of numbers.
    fn deserialize_tuple<V: Visitor<'a>>(self, length: usize, visitor: V) -> Result<V::Value, Fault> {
        let items = self.is_array().then(|| self.items()).transpose()?.filter(|items| items.len() == length);
        let items = items.ok_or_else(|| self.expected(&format!("a list of {length} numbers")))?;
        visitor.visit_seq(Elements(items.into_iter()))
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.object()?.deserialize_any(visitor)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_map(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if name != UNREAD {
            return visitor.visit_newtype_struct(self);
        }
        visitor.visit_seq(SeqDeserializer::new(
            [self.document, self.json, if self.names_lines { "lines" } else { "" }]
                .map(BorrowedStrDeserializer::new)
                .into_iter(),
        ))
    }

    /// A word, in any letter case.
    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let text = self.text()?;
        let word = words.iter().find(|word| word.eq_ignore_ascii_case(&text));
        let word = word.ok_or_else(|| self.expected(&format!("one of {}", words.join(", "))))?;
        visitor.visit_enum(word.into_deserializer())
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        <V: Visitor<'a>> i8 i16 i64 u16 char bytes byte_buf unit unit_struct tuple_struct identifier
    }
}

impl<'a> Deserializer<'a> for &Object<'a> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        let mut members = Members { rest: self.members.iter(), current: self.value, object: self.value };
        visitor.visit_map(&mut members).map_err(|Fault(fault)| Fault(members.current.blame(fault)))
    }

    forward_to_deserialize_any! {
        <V: Visitor<'a>> bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

struct Elements<'a>(std::vec::IntoIter<Value<'a>>);

impl<'a> SeqAccess<'a> for Elements<'a> {
    type Error = Fault;

    fn next_element_seed<T: DeserializeSeed<'a>>(&mut self, seed: T) -> Result<Option<T::Value>, Fault> {
        let read = |item: Value<'a>| seed.deserialize(item).map_err(|Fault(fault)| Fault(item.blame(fault)));
        self.0.next().map(read).transpose()
    }
}

struct Members<'o, 'a> {
    rest: std::slice::Iter<'o, (Cow<'a, str>, Value<'a>)>,
    /// What a fault is blamed on: the member that is being read, and after the last the whole object.
    current: Value<'a>,
    object: Value<'a>,
}

impl<'a> MapAccess<'a> for Members<'_, 'a> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'a>>(&mut self, seed: K) -> Result<Option<K::Value>, Fault> {
        let member = self.rest.find(|member| !member.1.is_null());
        self.current = member.map_or(self.object, |member| member.1);
        member.map(|(key, _)| seed.deserialize((&**key).into_deserializer())).transpose()
    }

    fn next_value_seed<T: DeserializeSeed<'a>>(&mut self, seed: T) -> Result<T::Value, Fault> {
        seed.deserialize(self.current)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Value<'a> {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        value.deserialize_newtype_struct(UNREAD, Unread)
    }
}

struct Unread;

impl<'a> Visitor<'a> for Unread {
    type Value = Value<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value of a `Document`")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, parts: A) -> Result<Value<'a>, A::Error> {
        let [document, json, lines]: [&str; 3] =
            Deserialize::deserialize(serde::de::value::SeqAccessDeserializer::new(parts))?;
        Ok(Value { document, json, names_lines: !lines.is_empty() })
    }
}

/// Notes the keys that a struct asks for, and gives it nothing.
struct KeyList<'k>(&'k mut &'static [&'static str]);

impl<'a> Deserializer<'a> for KeyList<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'a>>(self, _: V) -> Result<V::Value, Fault> {
        Err(serde::de::Error::custom("only the keys were wanted"))
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        *self.0 = keys;
        self.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        <V: Visitor<'a>> bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
