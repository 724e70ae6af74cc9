//! Sprite atlases: reading their files, cutting pictures out of their pages, and packing new ones.
//!
//! Plists, JSON atlases and Spine atlases all become an [`AtlasFile`]. Nothing here touches the disk.

mod file;
mod nine_patch;
mod read;
mod tree;

pub use marionet_core::cut_out::cut_out;
pub use file::{AtlasFile, AtlasFormat, AtlasFrame, AtlasPage};
pub use nine_patch::{NinePatch, is_nine_patch_name, nine_patch};
pub use read::{AnimationEntry, AnimationFile, AnimationStep, FileKind, identify, try_identify};
