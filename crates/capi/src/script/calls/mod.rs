//! The calls that only a script needs.

pub mod helpers;

pub mod loads;

#[cfg(feature = "scene")]
pub mod nodes;

#[cfg(feature = "script-jobs")]
pub mod jobs;
