//! Serde's complaints, as Marionet's errors.

use std::fmt;

use marionet_core::Error;

/// An [`Error`] on its way out of a `Deserialize`.
#[derive(Debug)]
pub struct Fault(pub(crate) Error);

impl serde::de::Error for Fault {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self(Error::malformed(cause.to_string()))
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self(unknown_key(key, known))
    }

    fn missing_field(key: &'static str) -> Self {
        Self(missing_key(key))
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self(repeated_key(key))
    }
}

pub(crate) fn unknown_key(key: &str, known: &[&str]) -> Error {
    let unknown = Error::unknown_name("key", key, known.iter().copied());
    Error::malformed(unknown.message()).with_help(unknown.help().unwrap_or_default())
}

pub(crate) fn missing_key(key: &str) -> Error {
    Error::malformed(format!("{key:?} is missing"))
}

pub(crate) fn repeated_key(key: &str) -> Error {
    Error::malformed(format!("{key:?} is given twice"))
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for Fault {}
