//! Short ways to say what is wrong with a file. Callers add the place and the file's name.

use std::fmt;

use marionet_core::Error;

/// A malformed-file error from a format string.
macro_rules! fault {
    ($($text:tt)*) => { $crate::fault::malformed(format_args!($($text)*)) };
}

/// Returns a malformed-file error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($text:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::fault::fault!($($text)*));
        }
    };
}

pub(crate) use {ensure, fault};

#[cold]
#[inline(never)]
pub(crate) fn malformed(cause: fmt::Arguments<'_>) -> Error {
    Error::malformed(cause.to_string())
}

/// Adds the thing that was being read, such as `animation "walk"`, to an error's place.
pub(crate) fn within<'a>(kind: &'a str, name: &'a str) -> impl FnOnce(Error) -> Error + 'a {
    move |error| named_place(error, kind, name)
}

#[cold]
fn named_place(error: Error, kind: &str, name: &str) -> Error {
    error.at(format!("{kind} {name:?}"))
}
