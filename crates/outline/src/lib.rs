//! Triangle meshes round the visible pixels of a picture.
//!
//! The usual way is to simplify an outline and then widen it, which can cut pixels off and make edges cross.
//! Here the exact outline of the pixels is simplified only by steps that add area, each checked in whole
//! numbers against the edges near it. So every visible pixel stays covered, and no triangles overlap.

mod contour;
mod cover;
mod edge_grid;
mod flip;
mod growth;
mod lattice;
mod mask;
mod outline;
mod simplify;
mod trace;
mod triangulate;

pub use outline::Outline;
pub use trace::{TraceOptions, trace, trace_frame, trace_rect, trace_region};
