//! The WebAssembly shell round the C interface: memory for the script, and a way back from a trap.

#![cfg(target_family = "wasm")]
#![expect(unsafe_code, reason = "exports need unmangled names, and the script frees by address")]

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::hint::black_box;

use marionet_capi::script::report_panic;

#[link(wasm_import_module = "marionet")]
unsafe extern "C" {
    /// Calls `mn_script_call`, or if that traps, [`explain_trap`].
    safe fn guard(number: u32, slots: usize) -> u32;
}

thread_local! {
    /// What the panic behind the last trap said.
    static PANIC: Cell<Option<String>> = Cell::default();
}

/// To be called first.
#[unsafe(no_mangle)]
pub extern "C" fn start() {
    std::panic::set_hook(Box::new(|panic| PANIC.set(Some(panic.to_string()))));
}

/// Makes a call. A trap leaves the stack pointer wherever it was, and mini games cannot reach that global. But a
/// function with a frame of its own puts it back on returning.
#[unsafe(no_mangle)]
pub extern "C" fn enter(number: u32, slots: usize) -> u32 {
    let frame = [number];
    black_box(&frame);
    let status = guard(number, slots);
    black_box(&frame);
    status
}

/// Notes the error for a call that trapped, and returns its status.
#[unsafe(no_mangle)]
pub extern "C" fn explain_trap() -> u32 {
    report_panic(PANIC.take().as_deref())
}

fn layout(length: usize) -> Option<Layout> {
    Layout::from_size_align(length, 8).ok().filter(|_| length > 0)
}

/// Zeroed memory, or null if there is not that much.
#[unsafe(no_mangle)]
pub extern "C" fn allocate(length: usize) -> *mut u8 {
    match layout(length) {
        // SAFETY: the size is not zero.
        Some(layout) => unsafe { alloc::alloc_zeroed(layout) },
        None if length == 0 => std::ptr::dangling_mut::<u64>().cast(),
        None => std::ptr::null_mut(),
    }
}

/// # Safety
///
/// [`allocate`] gave `start` for this `length`, unless that is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn release(start: *mut u8, length: usize) {
    if let Some(layout) = layout(length) {
        // SAFETY: the caller's promise.
        unsafe { alloc::dealloc(start, layout) };
    }
}
