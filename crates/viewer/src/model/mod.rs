//! What is open, what the user has chosen, and the scene that results. Nothing here needs a window.

mod camera;
mod character;
mod document;
mod files;
mod pick;
mod player;
mod session;
#[cfg(test)]
mod tests;
mod wardrobe;
mod watch;

pub(crate) use camera::Camera;
pub(crate) use character::SlotEdit;
pub(crate) use document::Contents;
pub(crate) use files::{absolute, short_name};
pub(crate) use session::{Notice, Session};
pub(crate) use wardrobe::Shelf;
