//! What is open, what the user has chosen, and the scene that results. Nothing here needs a window.

mod attire;
mod camera;
mod catalog;
mod character;
mod document;
mod export;
mod files;
mod first_placing;
mod fitting;
mod gesture;
mod history;
mod opening;
mod pick;
mod player;
mod search;
mod session;
mod task;
#[cfg(test)]
pub(crate) mod tests;
mod wardrobe;
mod watch;

pub(crate) use camera::Camera;
pub(crate) use catalog::{Entry, Listing};
pub(crate) use document::Contents;
pub(crate) use export::ExportSettings;
pub(crate) use files::{absolute, short_name};
pub(crate) use first_placing::shows_mesh;
pub(crate) use fitting::Role;
pub(crate) use gesture::{Gesture, Hold, Outline};
pub(crate) use opening::Departure;
pub(crate) use search::{Search, matcher};
pub(crate) use session::{Notice, Session};
