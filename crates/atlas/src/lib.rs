//! Sprite atlases: reading their files, cutting pictures out of their pages, and packing new ones.
//!
//! Plists, JSON atlases and Spine atlases all become an [`AtlasFile`]. Nothing here touches the disk.

mod file;
mod frame_index;
mod nine_patch;
mod overlap;
#[cfg(feature = "pack")]
mod pack;
mod playlist;
mod read;
#[cfg(feature = "repack")]
pub mod repack;
mod sheet_animation;
mod tree;
#[cfg(feature = "pack")]
mod write;

pub use file::{AtlasFile, AtlasFormat, AtlasFrame, AtlasPage, creator_atlas, whole_pixel_region};
pub use frame_index::{FrameIndex, unknown_frame};
pub use marionet_core::cut_out::cut_out;
pub use nine_patch::{NinePatch, is_nine_patch_name, nine_patch};
pub use overlap::overlapped_regions;
pub use read::{
    AnimationEntry, AnimationFile, AnimationStep, FileKind, check_region, identify, try_identify,
};
pub use sheet_animation::{SheetAnimation, Shown, every_frame, sheet_animations};
#[cfg(feature = "repack")]
pub use write::{write_animations, write_json};
#[cfg(feature = "pack")]
pub use {
    pack::{PackOptions, Packed, pack, pack_within},
    write::{SpineDialect, check_plist_name, check_spine_name, rewrite_spine, write_plist, write_spine},
};
