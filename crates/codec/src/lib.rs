//! Picture files for Marionet: images and GPU textures in, stills and animations out.
//!
//! [`decode`] gives a [`TextureFile`], the file's pixels unchanged. [`TextureFile::into_texture`] then
//! applies an [`AlphaPolicy`] to make something that can be drawn.

#![cfg_attr(
    not(all(feature = "images", feature = "containers")),
    allow(dead_code, reason = "the readers that are left out share small parts with those that remain")
)]

mod alpha;
mod atomic_file;
#[cfg(feature = "containers")]
mod blocks;
mod format;
mod header;
mod input_guard;
mod memory;
mod orientation;
mod output_files;
mod pixel_format;
mod read;
mod separate_alpha;
mod texture_file;
#[cfg(feature = "encode")]
mod write;

pub use alpha::AlphaPolicy;
pub use atomic_file::{AtomicFile, PendingFile, write_atomically};
pub use format::{FileFormat, sniff};
pub use header::TextureHeader;
pub use input_guard::{InputGuard, destination};
pub use memory::check_memory;
pub use output_files::{OutputFiles, write_streamed};
pub use pixel_format::PixelFormat;
pub use read::{
    CczKey, Decode, DecodeOptions, decode, decode_with, is_picture, is_turned_photo, read_header, unpack,
};
pub use separate_alpha::{PageLayout, SeparateAlpha, Verdict};
pub use texture_file::TextureFile;
#[cfg(feature = "encode")]
pub use write::{
    AnimationEncoder, AnimationFormat, AnimationOptions, LayerBlend, PsdEncoder, Save, StillFormat, Timing,
    downscale, page, resize,
};
