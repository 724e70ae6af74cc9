//! Tests from the outside, as a user would call.

mod atlases;
mod dress_up;
mod folders;
mod help;
#[cfg(target_os = "linux")]
mod interruptions;
mod limits;
mod render;
mod skeletons;
mod studio;
mod warnings;
