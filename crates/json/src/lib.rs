//! JSON that people write: scenes, outfits, scripts and sprite sheets.
//!
//! `serde_json` parses it and `#[derive(Deserialize)]` describes it. This crate adds what those leave out:
//! the [`Limits`] apply before anything is built, a fault that is found long after parsing still names its
//! line and member, and a value may be spelt as converters spell it, such as a number in quotes.
//!
//! ```
//! # use marionet_json::Document;
//! #[derive(serde::Deserialize, Debug)]
//! struct Hat {
//!     size: [f32; 2],
//! }
//! let document = Document::parse(b"{\n\"size\": [1, \"2\"] }", &Default::default())?;
//! assert_eq!(document.root().read::<Hat>()?.size, [1.0, 2.0]);
//! let fault = document.root().read::<std::collections::HashMap<String, bool>>().unwrap_err();
//! assert_eq!(fault.to_string(), "line 2, size: expected true or false, found a list");
//! # Ok::<(), marionet_core::Error>(())
//! ```

mod deserializer;
mod fault;
mod spellings;
mod validate;
mod value;

use std::borrow::Cow;

use marionet_core::{Limits, Result, text};

pub use deserializer::keys_of;
pub use value::{Object, Value};

/// Text that is known to be JSON, and within the limits.
#[derive(Debug)]
pub struct Document<'a>(Cow<'a, str>);

impl<'a> Document<'a> {
    /// Checks a file's bytes. Errors give the line.
    pub fn parse(bytes: &'a [u8], limits: &Limits) -> Result<Self> {
        limits.check_bytes(bytes.len() as u64)?;
        Self::from_text(text::decode(bytes)?, limits)
    }

    /// As [`parse`](Self::parse), for text that is decoded already.
    pub fn from_text(text: impl Into<Cow<'a, str>>, limits: &Limits) -> Result<Self> {
        let text = text.into();
        let Err(fault) = validate::check(&text, limits) else { return Ok(Self(text)) };
        let standard = spellings::standardize(&text);
        validate::check(&standard, limits).map(|()| Self(standard.into())).map_err(|_| fault)
    }

    /// The outermost value.
    pub fn root(&self) -> Value<'_> {
        Value::root(&self.0)
    }
}

#[cfg(test)]
mod tests;
