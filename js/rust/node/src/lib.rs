//! The Node-API shell round the C interface: calls by number, and the addresses of arrays.

#![expect(unsafe_code, reason = "the package's script passes addresses")]

use marionet_capi::script::{free_own_objects, mn_script_call};
use napi::bindgen_prelude::{AsyncTask, Uint32ArraySlice};
use napi::{Env, Task};
use napi_derive::napi;

/// Frees a worker's objects when it ends.
struct Owner;

impl Drop for Owner {
    fn drop(&mut self) {
        free_own_objects();
    }
}

thread_local!(static OWNER: Owner = const { Owner });

/// Makes a call whose arguments lie at an address, and returns its status.
#[napi]
pub fn call(number: u32, low: u32, high: u32) -> u32 {
    let address = u64::from(high) << 32 | u64::from(low);
    // SAFETY: only the package's generated script calls this, with memory whose address `address_of` gave it.
    unsafe { mn_script_call(number, std::ptr::with_exposed_provenance(address as usize)) }
}

/// Writes the two halves of the address of `bytes`.
#[napi]
pub fn address_of(bytes: &[u8], mut address: Uint32ArraySlice<'_>) {
    OWNER.with(|_| ());
    let start = bytes.as_ptr().expose_provenance() as u64;
    // SAFETY: the script is not running, and nothing else views the array.
    let halves = unsafe { address.as_mut() };
    halves.iter_mut().zip([start as u32, (start >> 32) as u32]).for_each(|(half, bits)| *half = bits);
}

/// Makes a call whose one argument is a handle, on Node's thread pool.
#[napi]
pub fn call_later(number: u32, handle: u32) -> AsyncTask<Later> {
    AsyncTask::new(Later { number, handle })
}

/// A call that waits for a thread.
#[derive(Debug)]
pub struct Later {
    number: u32,
    handle: u32,
}

impl Task for Later {
    type Output = ();
    type JsValue = ();

    fn compute(&mut self) -> napi::Result<()> {
        // SAFETY: the script asks this only of a call with one parameter, which is a handle.
        unsafe { mn_script_call(self.number, &f64::from(self.handle).to_bits()) };
        Ok(())
    }

    fn resolve(&mut self, _: Env, (): ()) -> napi::Result<()> {
        Ok(())
    }
}
