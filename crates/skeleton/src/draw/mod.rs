//! From a posed skeleton to triangles.
//!
//! Of all that is drawn, a frame usually changes nothing but positions. So a character keeps its [`topology`]:
//! which shapes it shows, and in what order. That is listed again only when a slot has changed, and
//! [`write`] skins those shapes straight into the memory that will be drawn from. [`Geometry`] offers both to
//! hosts, and [`emit`] adds them to a draw list.

mod clip;
mod convex;
mod emit;
mod geometry;
mod layout;
mod list;
mod patch;
mod shown;
mod tint;
mod topology;
mod write;

pub use geometry::{Geometry, SlotRange, geometry_within, picture_ranges};
pub use layout::{VertexLayout, Written};
pub(crate) use shown::{Shown, place};
pub(crate) use tint::{from_bytes, to_bytes};
pub use topology::GeometryRun;
pub(crate) use topology::Retained;
