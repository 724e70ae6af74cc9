//! Paints a [`DrawList`](marionet_core::DrawList) on the CPU, as OpenGL would.
//!
//! A frame goes through these steps:
//!
//! 1. `brush` looks up each run's texels and blend, and `mask` knows where they are clear or opaque.
//! 2. `bins` sorts triangles and quads into bands of rows, and `pool` gives the bands to threads.
//! 3. `shape` finds the span that each covers in a row.
//! 4. `kernels` cuts the spans into tiles, drops those that would not show, and samples, tints and blends the rest.
//!
//! `reference` paints the same picture plainly, in floating point. Tests hold the kernels against it.

mod bins;
mod brush;
mod kernels;
mod mask;
mod overdraw;
mod painter;
mod pool;
mod reference;
mod rules;
mod shape;

pub use overdraw::Overdraw;
pub use painter::{CpuPainter, painter_for_each_instruction_set};
pub use reference::paint_reference;
