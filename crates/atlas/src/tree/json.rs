//! JSON, with members in file order.

use std::borrow::Cow;
use std::fmt;

use marionet_core::{Error, Limits, Result};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Content, Tree};

pub(crate) fn parse_json<'a>(text: &'a str, limits: &Limits) -> Result<Tree<'a>> {
    let mut builder = Builder { tree: Tree::new(limits), key: "".into(), expects_key: false, refusal: None };
    let mut parser = serde_json::Deserializer::from_str(text.trim_end_matches(['\0', '\u{1A}']));
    let Err(fault) = (&mut builder).deserialize(&mut parser).and_then(|()| parser.end()) else {
        return Ok(builder.tree);
    };
    let error = builder.refusal.unwrap_or_else(|| {
        let message = fault.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        Error::malformed(if fault.is_eof() {
            "the JSON is cut short".to_owned()
        } else {
            format!("the JSON is not valid: {cause}")
        })
    });
    Err(error.at(format!("line {}, column {}", fault.line(), fault.column())))
}

struct Builder<'a> {
    tree: Tree<'a>,
    /// The name of the member whose value comes next.
    key: Cow<'a, str>,
    expects_key: bool,
    /// Carries our own error out through the parser.
    refusal: Option<Error>,
}

impl<'a> Builder<'a> {
    fn push<E: de::Error>(&mut self, content: Content<'a>) -> Result<(), E> {
        match content {
            Content::Text(key) if self.expects_key => {
                (self.key, self.expects_key) = (key, false);
                Ok(())
            }
            content => self.tree.push(std::mem::take(&mut self.key), content).map_err(|refusal| {
                self.refusal = Some(refusal);
                E::custom("refused")
            }),
        }
    }
}

impl<'a> DeserializeSeed<'a> for &mut Builder<'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for &mut Builder<'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.push(Content::Null)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.push(Content::Bool(value))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<(), E> {
        self.push(Content::Number(number))
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'a str) -> Result<(), E> {
        self.push(Content::Text(text.into()))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.push(Content::Text(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut elements: A) -> Result<(), A::Error> {
        self.push(Content::Array)?;
        while elements.next_element_seed(&mut *self)?.is_some() {}
        self.tree.close();
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<(), A::Error> {
        self.push(Content::Dictionary)?;
        self.expects_key = true;
        while members.next_key_seed(&mut *self)?.is_some() {
            members.next_value_seed(&mut *self)?;
            self.expects_key = true;
        }
        self.expects_key = false;
        self.tree.close();
        Ok(())
    }
}
