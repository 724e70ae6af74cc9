//! The node tree, sprites and scene files for Marionet.
//!
//! [`Assets`](marionet_assets::Assets) turns files into frames and rigs. A [`Scene`] holds the sprites and skeletons made of
//! them, and draws itself into a draw list. A [`SceneFile`] describes a scene as JSON.

#[cfg(feature = "bake")]
mod bake;
pub mod debug;
mod draw;
mod file;
mod frame_animation;
mod scene;
mod sprite;
mod tree;

#[cfg(feature = "bake")]
pub use bake::{BakeOptions, Baked, SpineBake};
pub use draw::{DrawStats, Part};
pub use file::SceneFile;
pub use frame_animation::FrameEvent;
pub use scene::{Scene, drawn_parts};
pub use sprite::Sprite;
pub use tree::{Content, NodeId, NodeMut, NodeRef};
