//! Tests from the outside, as a user would call.

#[cfg(feature = "export")]
mod export;
