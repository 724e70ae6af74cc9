//! The painter as its users see it.

mod against_reference;
mod allocation;
mod coverage;
mod hostile;
mod masks;
mod options;
mod pixels;
mod scenes;
