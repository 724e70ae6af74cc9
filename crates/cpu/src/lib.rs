//! Paints a [`DrawList`](marionet_core::DrawList) on the CPU.

mod painter;
mod reference;
mod rules;

pub use painter::CpuPainter;
#[doc(hidden)]
pub use reference::paint_reference;
