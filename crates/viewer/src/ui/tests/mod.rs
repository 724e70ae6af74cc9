//! The real panels, driven by the events that a window would send.

mod browsing;
mod dressing;
mod looking;
mod user;
