//! Tests from the outside, as a user would call.

mod atlases;
mod convert;
mod dress_up;
mod folders;
mod help;
#[cfg(target_os = "linux")]
mod interruptions;
mod layers;
mod limits;
#[cfg(feature = "encoders")]
mod pages;
mod previews;
mod render;
mod repacking;
mod sheets;
mod skeletons;
mod studio;
mod video;
mod warnings;
