//! Tests through the crate's public API.

mod alpha;
mod animations;
mod blocks;
mod containers;
mod damage;
mod files;
mod hosts;
mod images;
mod orientation;
mod stills;
mod wrappers;
