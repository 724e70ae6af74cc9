//! The types that every other part of Marionet shares.
//!
//! Files decode to an [`Image`], which becomes a [`Texture`]. A [`Frame`] is a picture on a texture.
//! Sprites and skeletons turn frames into a [`DrawList`] for a [`View`], and a painter turns that
//! into a [`Canvas`].

mod alpha_masks;
mod blend;
mod blocks;
mod budget;
mod cancel;
mod canvas;
mod color;
pub mod cut_out;
mod draw_list;
mod error;
pub mod file_name;
mod foreign;
mod frame;
mod image;
mod limits;
mod mipmaps;
mod pending;
mod rect;
mod region;
mod reused;
pub mod text;
mod texture;
mod texture_tracker;
mod view;

pub use blend::{AlphaRule, Blend, BlendFactor};
pub use blocks::{BlockFormat, Blocks};
pub use budget::{Budget, Reserved};
pub use cancel::CancelToken;
pub use canvas::{Canvas, has_opaque_background};
pub use color::Color;
pub use draw_list::{
    DrawList, DrawState, ListEdit, ListMark, Placement, QUAD_INDICES, Run, Splice, Vertex, splice_list,
};
pub use error::{Error, ErrorKind, Remedy, Result, did_you_mean};
pub use foreign::{foreign_format, or_foreign};
pub use frame::{Frame, frame_holders};
pub use glam;
pub use image::Image;
pub use limits::Limits;
pub use pending::gather;
pub use rect::{PixelRect, Rect};
pub use region::{Region, RegionMesh, Turn};
pub use texture::{
    AlphaMode, Filter, Sampling, Texture, TextureData, WeakTexture, alpha_masks, mipmapped_texture,
    premultiplied_data, premultiplied_texture, texture_file_name, texture_holders, texture_replacements,
};
pub use texture_tracker::{TextureChange, TextureTracker};
pub use view::View;
