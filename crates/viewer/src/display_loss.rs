//! The window's libraries panic when the display goes away under them. That is no fault of the program, so it
//! is made an error.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use marionet::{Error, ErrorKind, Result};

/// How the folders of the crates that talk to the display begin.
const WINDOW_CRATES: [&str; 6] = ["winit-", "egui-winit-", "wgpu-", "x11rb-", "wayland-", "smithay-"];

thread_local! {
    /// `Some` on a thread that shows the window, with what the first such panic said.
    static CAUSE: RefCell<Option<String>> = const { RefCell::new(None) };
}

pub(crate) fn lost(cause: &str) -> Error {
    Error::new(ErrorKind::Device, "the window has lost its display or its GPU").with_help(format!(
        "the window system said: {}",
        cause.split_whitespace().collect::<Vec<_>>().join(" ")
    ))
}

/// Any other panic stays one.
pub(crate) fn catch(show: impl FnOnce() -> Result<()>) -> Result<()> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let file = panic.location().map_or("", |place| place.file());
            if !note(file, panic.payload_as_str().unwrap_or("nothing")) {
                report(panic);
            }
        }));
    });
    CAUSE.set(Some(String::new()));
    let outcome = panic::catch_unwind(AssertUnwindSafe(show));
    let cause = CAUSE.take().filter(|cause| !cause.is_empty());
    outcome.unwrap_or_else(|panic| Err(lost(&cause.unwrap_or_else(|| panic::resume_unwind(panic)))))
}

/// Returns whether a panic in this source file is to become an error.
fn note(file: &str, message: &str) -> bool {
    let is_theirs =
        file.split(['/', '\\']).any(|part| WINDOW_CRATES.iter().any(|name| part.starts_with(name)));
    let keep = |cause: &RefCell<Option<String>>| {
        let mut cause = cause.borrow_mut();
        if let Some(first) = cause.as_mut().filter(|first| first.is_empty()) {
            message.rsplit("`Err` value: ").next().unwrap_or(message).clone_into(first);
        }
        cause.is_some()
    };
    is_theirs && CAUSE.try_with(keep).unwrap_or(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fail_in(file: &str) -> Result<()> {
        catch(|| {
            note(file, "called `Result::unwrap()` on an `Err` value: Connection(IoError)");
            panic::resume_unwind(Box::new(()))
        })
    }

    #[test]
    fn only_a_panic_of_the_window_system_becomes_an_error() {
        let error = fail_in("/crates/winit-0.30.13/src/x11/window.rs").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Device);
        assert_eq!(error.help(), Some("the window system said: Connection(IoError)"));
        assert!(panic::catch_unwind(|| fail_in("crates/viewer/src/ui/mod.rs")).is_err());
    }
}
