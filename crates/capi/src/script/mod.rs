//! Every call by its number, for JavaScript. It is not part of the header, and changes with the npm package.
//!
//! A script needs two things of its host: [`mn_script_call`], and memory that it can view and whose address it
//! knows. WebAssembly, Node-API and an engine's own binding can each supply those in a few lines.

mod calls;
mod deferred;
mod slots;
mod table;

use marionet::Error;

pub(crate) use self::deferred::CurrentLoad;
use crate::outcome::{fail, panicked};

/// The numbers that ask which version of the table this is, and how many bytes a pointer has.
const FINGERPRINT_CALL: u32 = 0x3FFF_FFFF;
const POINTER_SIZE_CALL: u32 = FINGERPRINT_CALL - 1;

/// Makes the call with this number, and returns its status.
///
/// # Safety
///
/// `slots` has eight bytes for each of the call's parameters: a double for a number, flag, enum or handle, and for
/// a pointer or a struct an address that is good by the header's rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mn_script_call(number: u32, slots: *const u64) -> u32 {
    match number {
        FINGERPRINT_CALL => return table::FINGERPRINT,
        POINTER_SIZE_CALL => return size_of::<usize>() as u32,
        _ => {}
    }
    // SAFETY: the caller's promise.
    let status = table::call(number, unsafe { slots::Slots::new(slots) });
    status.unwrap_or_else(|| {
        let error = Error::unsupported("this build has no scenes, sprites or painter");
        fail(error.with_help("import \"marionet\" instead of \"marionet/engine\""))
    }) as u32
}

/// Notes a panic that could not be caught, as in WebAssembly, and returns its status.
pub fn report_panic(message: Option<&str>) -> u32 {
    fail(panicked(message)) as u32
}

/// Frees all that this thread has made, for a worker that ends.
pub fn free_own_objects() {
    crate::objects::remove_own();
}
