//! Counts what the present thread asks of the allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// What some code did to the heap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Usage {
    /// Allocations, and changes of size.
    pub(crate) calls: usize,
    /// Bytes allocated and not freed.
    pub(crate) kept_bytes: isize,
}

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(Usage { calls: 0, kept_bytes: 0 }) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn note(calls: usize, bytes: isize) {
    let before = USAGE.get();
    USAGE.set(Usage { calls: before.calls + calls, kept_bytes: before.kept_bytes + bytes });
}

#[expect(unsafe_code, reason = "an allocator can only be written so")]
// SAFETY: every request is passed on unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(1, layout.size() as isize);
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        note(0, -(layout.size() as isize));
        // SAFETY: the memory came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

pub(crate) fn measure(work: impl FnOnce()) -> Usage {
    let before = USAGE.get();
    work();
    let after = USAGE.get();
    Usage { calls: after.calls - before.calls, kept_bytes: after.kept_bytes - before.kept_bytes }
}
