//! The WebAssembly shell round [`Bridge`]. It imports nothing, so it needs no generated glue.
//!
//! JavaScript writes a call's JSON and bytes where [`reserve_json`] and [`reserve_bytes`] say, makes the
//! [`call`], and reads the reply in place.

#![expect(unsafe_code, reason = "exports need unmangled names, and state that outlives a trap")]

use std::borrow::Cow;
use std::cell::{Cell, UnsafeCell};

use marionet_bridge::{Bridge, Call, Reply, call_names, describe, panicked};

/// What [`call`] returns. JavaScript's `ReplyKind` has the same numbers.
#[derive(Debug)]
#[repr(u32)]
pub enum ReplyKind {
    /// There is nothing to read.
    Nothing,
    /// See [`reply_number`].
    Number,
    /// Text, at [`reply_start`].
    Json,
    /// At [`reply_start`].
    Bytes,
    /// An error as JSON, at [`reply_start`].
    Failure,
}

#[derive(Default)]
struct Shell {
    bridge: Bridge,
    json: Vec<u8>,
    bytes: Vec<u8>,
    answer: Answer,
}

#[derive(Default)]
struct Answer {
    number: f64,
    start: usize,
    length: usize,
    /// What `start` points into, unless the bridge lent it.
    owned: Vec<u8>,
}

impl Answer {
    fn hold(&mut self, kind: ReplyKind, bytes: Cow<'_, [u8]>) -> ReplyKind {
        (self.start, self.length) = (bytes.as_ptr().expose_provenance(), bytes.len());
        self.owned = if let Cow::Owned(bytes) = bytes { bytes } else { Vec::new() };
        kind
    }
}

thread_local! {
    // A panic traps without unwinding, which would leave a `RefCell` borrowed for good.
    static SHELL: UnsafeCell<Shell> = UnsafeCell::default();
    /// What the panic behind the last trap said.
    static PANIC: Cell<Option<String>> = Cell::default();
}

#[inline]
fn with_shell<T>(work: impl FnOnce(&mut Shell) -> T) -> T {
    // SAFETY: only the exports below come here, and as the module imports nothing, JavaScript cannot
    // enter one while another runs.
    SHELL.with(|shell| work(unsafe { &mut *shell.get() }))
}

/// Replies with the names of the calls.
#[unsafe(no_mangle)]
pub extern "C" fn start() -> ReplyKind {
    std::panic::set_hook(Box::new(|panic| PANIC.set(Some(panic.to_string()))));
    with_shell(|shell| shell.answer.hold(ReplyKind::Json, call_names().into_bytes().into()))
}

/// Makes room for the next call's JSON. Null if there is not that much memory.
#[unsafe(no_mangle)]
pub extern "C" fn reserve_json(length: usize) -> *mut u8 {
    with_shell(|shell| reserve(&mut shell.json, length))
}

/// The same for the next call's bytes.
#[unsafe(no_mangle)]
pub extern "C" fn reserve_bytes(length: usize) -> *mut u8 {
    with_shell(|shell| reserve(&mut shell.bytes, length))
}

fn reserve(buffer: &mut Vec<u8>, length: usize) -> *mut u8 {
    buffer.clear();
    if buffer.try_reserve_exact(length).is_err() {
        return std::ptr::null_mut();
    }
    buffer.resize(length, 0);
    buffer.as_mut_ptr()
}

/// Makes a [`Call`]. `json_length` is how much of the reserved JSON was written.
#[unsafe(no_mangle)]
pub extern "C" fn call(
    number: u32,
    handle: u32,
    index: u32,
    generation: u32,
    x: f64,
    y: f64,
    json_length: usize,
) -> ReplyKind {
    with_shell(|Shell { bridge, json, bytes, answer }| {
        let json = json.get(..json_length).and_then(|json| str::from_utf8(json).ok()).unwrap_or_default();
        let call = Call {
            number,
            handle,
            node: [index, generation],
            numbers: [x, y],
            json,
            bytes: std::mem::take(bytes),
        };
        match bridge.call(call) {
            // Only the native build has calls that reply later.
            Ok(Reply::Nothing | Reply::Later(_)) => ReplyKind::Nothing,
            Ok(Reply::Number(number)) => {
                answer.number = number;
                ReplyKind::Number
            }
            Ok(Reply::Json(text)) => answer.hold(ReplyKind::Json, text.into_bytes().into()),
            Ok(Reply::Bytes(bytes)) => answer.hold(ReplyKind::Bytes, bytes),
            Err(error) => answer.hold(ReplyKind::Failure, describe(&error).into_bytes().into()),
        }
    })
}

/// Replies with the error for a call that trapped.
#[unsafe(no_mangle)]
pub extern "C" fn explain_trap() -> ReplyKind {
    let error = describe(&panicked(PANIC.take().as_deref()));
    with_shell(|shell| shell.answer.hold(ReplyKind::Failure, error.into_bytes().into()))
}

/// The last reply's number.
#[unsafe(no_mangle)]
pub extern "C" fn reply_number() -> f64 {
    with_shell(|shell| shell.answer.number)
}

/// Where the last reply's text or bytes start.
#[unsafe(no_mangle)]
pub extern "C" fn reply_start() -> usize {
    with_shell(|shell| shell.answer.start)
}

/// How many bytes they are.
#[unsafe(no_mangle)]
pub extern "C" fn reply_length() -> usize {
    with_shell(|shell| shell.answer.length)
}
