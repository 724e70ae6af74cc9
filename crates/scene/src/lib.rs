//! Asset caches, the node tree, sprites and scene files for Marionet.
//!
//! [`Assets`] turns files into frames and rigs. A [`Scene`] holds the sprites and skeletons made of
//! them, and draws itself into a draw list. A [`SceneFile`] describes a scene as JSON.

mod assets;
#[cfg(feature = "bake")]
mod bake;
pub mod debug;
mod draw;
mod file;
mod frame_animation;
mod scene;
mod source;
mod sprite;
mod tree;

pub use assets::{AssetKind, AssetOptions, AssetReport, Assets, HeldTexture, Loading, RigOptions};
#[cfg(feature = "bake")]
pub use bake::{BakeOptions, Baked, SpineBake};
pub use draw::DrawStats;
pub use file::SceneFile;
#[doc(hidden)]
pub use file::values;
pub use frame_animation::{AnimationFrame, FrameAnimation, FrameEvent};
pub use scene::Scene;
#[doc(hidden)]
pub use source::path;
pub use source::{Folder, MemorySource, Source};
pub use sprite::Sprite;
pub use tree::{Content, NodeId, NodeMut, NodeRef};
