//! Paints a [`DrawList`](marionet_core::DrawList) with wgpu.
//!
//! [`GpuPainter::paint`] works off screen, as the CPU painter does. A game that has its own device
//! calls [`GpuPainter::prepare`], then [`Layer::draw`] inside its render pass.
//!
//! Runs that differ only in texture become one draw call with up to 16 textures, and each call gets
//! a shader that holds only what it uses. Sprites are blended as bytes, with no gamma conversion and
//! no antialiasing; for a target that would do otherwise, the list is first painted on a plain canvas.

mod batch;
mod blending;
mod device;
mod layer;
mod layouts;
mod mirror;
mod painter;
mod pipelines;
mod prepare;
mod read_back;
mod recipe;
mod shader;
mod target;
mod textures;
mod upload;

pub use layer::Layer;
pub use painter::{GpuPainter, Stats};
pub use target::Target;
pub use wgpu;
