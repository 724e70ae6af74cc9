//! Statuses and messages.

use super::prelude::*;
use crate::outcome::{last_error, status_of};

/// How a call went. Later releases may add more kinds of failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Status {
    /// It worked.
    Ok,
    /// A file that was named does not exist.
    NotFound,
    /// A file is damaged, cut short, or not what it was opened as.
    Malformed,
    /// A file is of a version or format that this build does not read.
    Unsupported,
    /// No frame, slot, bone, skin, attachment or animation has that name.
    UnknownName,
    /// One of the `mn_limits`, or a painter's budget, would be passed.
    LimitExceeded,
    /// A path leads out of the folder that the assets are confined to.
    Forbidden,
    /// A null pointer, a short buffer, a bad string, a number out of range, or an object that is in use.
    InvalidArgument,
    /// A handle is null, has been freed, or is of another kind.
    StaleHandle,
    /// The work was stopped.
    Cancelled,
    /// A file could not be read.
    Io,
    /// A device is missing or lost.
    Device,
    /// A fault in Marionet itself.
    Internal,
    /// The host's `read` callback has not got a file yet. Make the call again once it has.
    Pending,
}

/// The parts of a failure.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct ErrorInfo {
    pub size: u32,
    /// What the call returned.
    pub status: Status,
    /// What is wrong, without file, place or advice.
    pub reason: Text,
    /// The file at fault, or NULL.
    pub file: Text,
    /// Where in the file, or NULL.
    pub place: Text,
    /// What to do about it, or NULL.
    pub help: Text,
}

/// The library's version, such as "0.1.0". The string lasts for ever.
#[unsafe(no_mangle)]
pub extern "C" fn mn_version() -> Text {
    const VERSION: &[u8] = concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes();
    std::ffi::CStr::from_bytes_with_nul(VERSION).map_or(Text::NULL, Text::borrow)
}

/// Why the last failed call on this thread failed: "file: place: reason", with any advice on a second line.
/// It is empty if none has, and never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn mn_error_message() -> Text {
    let mut message = Text::borrow(c"");
    call(|| {
        message = last_error().map_or(message, |error| Text::lend(&error.to_string()));
        Ok(())
    });
    message
}

/// The same failure in parts.
#[unsafe(no_mangle)]
pub extern "C" fn mn_error_get_info(info: Info<ErrorInfo>) -> Status {
    call(|| {
        let error = last_error();
        let error = error.as_ref();
        info.set(ErrorInfo {
            size: 0,
            status: error.map_or(Status::Ok, status_of),
            reason: Text::lend(error.map_or("", Error::message)),
            file: Text::lend_optional(error.and_then(Error::file)),
            place: Text::lend_optional(error.and_then(Error::place)),
            help: Text::lend_optional(error.and_then(Error::help)),
        })
    })
}
