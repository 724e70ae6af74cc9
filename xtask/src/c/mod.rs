//! The C library: its package, and its tests here and on other platforms.

mod cross;
mod dist;
mod package;
mod platform;
mod tests;

pub(crate) use cross::test as test_cross;
pub(crate) use dist::run as dist;
pub(crate) use tests::{test_here as test, test_host};
