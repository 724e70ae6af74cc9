//! Sprite atlases: reading their files, cutting pictures out of their pages, and packing new ones.
//!
//! Plists, JSON atlases and Spine atlases all become an [`AtlasFile`]. Nothing here touches the disk.

mod file;
mod nine_patch;
#[cfg(feature = "pack")]
mod pack;
mod read;
mod tree;
#[cfg(feature = "pack")]
mod write;

pub use file::{AtlasFile, AtlasFormat, AtlasFrame, AtlasPage};
pub use marionet_core::cut_out::cut_out;
pub use nine_patch::{NinePatch, is_nine_patch_name, nine_patch};
pub use read::{AnimationEntry, AnimationFile, AnimationStep, FileKind, identify, try_identify};
#[cfg(feature = "pack")]
pub use {
    pack::{PackOptions, Packed, pack},
    write::{write_plist, write_spine},
};
