//! Turning results and panics into statuses, and keeping each thread's last error.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use marionet::{Error, ErrorKind, Result};

use crate::calls::errors::Status;

thread_local! {
    static LAST_ERROR: RefCell<Option<Error>> = const { RefCell::new(None) };
}

/// The body of every call. Not generic, so that the code for a panic is there once.
#[inline]
pub fn call(mut work: impl FnMut() -> Result<()>) -> Status {
    fn guarded(work: &mut dyn FnMut() -> Result<()>) -> Status {
        let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str);
            Err(panicked(message.or(panic.downcast_ref::<&str>().copied())))
        });
        outcome.map_or_else(fail, |()| Status::Ok)
    }
    guarded(&mut work)
}

#[cold]
pub fn fail(error: Error) -> Status {
    let status = status_of(&error);
    // A thread that is ending has nowhere to keep it.
    let _ = LAST_ERROR.try_with(|last| last.replace(Some(error)));
    status
}

pub fn last_error() -> Option<Error> {
    LAST_ERROR.try_with(|last| last.borrow().clone()).ok().flatten()
}

/// The error for a panic, which is always our own fault.
pub fn panicked(message: Option<&str>) -> Error {
    Error::new(ErrorKind::Internal, message.unwrap_or("Marionet stopped unexpectedly"))
        .with_help("this is a fault in Marionet; please report it")
}

pub fn status_of(error: &Error) -> Status {
    match error.kind() {
        ErrorKind::NotFound => Status::NotFound,
        ErrorKind::Malformed => Status::Malformed,
        ErrorKind::Unsupported => Status::Unsupported,
        ErrorKind::UnknownName => Status::UnknownName,
        ErrorKind::LimitExceeded => Status::LimitExceeded,
        ErrorKind::Forbidden => Status::Forbidden,
        ErrorKind::InvalidArgument => Status::InvalidArgument,
        ErrorKind::StaleHandle => Status::StaleHandle,
        ErrorKind::Cancelled => Status::Cancelled,
        ErrorKind::Io => Status::Io,
        ErrorKind::Device => Status::Device,
        ErrorKind::Pending => Status::Pending,
        _ => Status::Internal,
    }
}
