//! The painter as its users see it.

mod against_reference;
mod allocation;
mod coverage;
mod hostile;
mod options;
mod pixels;
mod scenes;
