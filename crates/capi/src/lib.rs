//! Marionet's C interface. `include/marionet.h` is its documentation.
//!
//! Each function in `calls` checks what it is given, makes a few calls on the `marionet` crate and returns a
//! status. Their parameters are the types of `abi`, which hold all that is unsafe about C's pointers.
//! The header, the table of calls by number and the npm package's typed calls are generated from those
//! signatures: run `cargo xtask bindings` after changing one.

#![expect(unsafe_code, reason = "exports need unmangled names, and C passes pointers")]
#![allow(unreachable_pub, reason = "C reaches the exports, and cbindgen looks only at what is `pub`")]
#![allow(dead_code, reason = "C makes the enums' values, and features leave out the users of shared parts")]
#![allow(clippy::too_many_arguments, reason = "C has no named arguments")]

mod abi;
mod calls;
mod objects;
mod outcome;
#[cfg(feature = "script")]
pub mod script;
mod source;
mod textures;
