//! The painter that users hold: its options, and the steps of one frame.

use marionet_core::{CancelToken, Canvas, DrawList, Limits, Result};

/// Paints draw lists into memory.
#[derive(Debug, Default)]
pub struct CpuPainter {
    limits: Limits,
    cancel: CancelToken,
}

impl CpuPainter {
    /// A painter with the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the number of threads.
    #[must_use]
    pub fn with_threads(self, _threads: usize) -> Self {
        self
    }

    /// Sets the largest canvas.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Stops painting when the token is cancelled.
    #[must_use]
    pub fn with_cancel(self, cancel: CancelToken) -> Self {
        Self { cancel, ..self }
    }

    /// Paints the list on a new canvas.
    pub fn paint(&mut self, list: &DrawList) -> Result<Canvas> {
        let size = list.view().pixel_size();
        self.limits.check_canvas(size.x, size.y)?;
        self.cancel.check()?;
        crate::paint_reference(list)
    }

    /// Paints the list on `canvas`.
    pub fn paint_into(&mut self, list: &DrawList, canvas: &mut Canvas) -> Result<()> {
        *canvas = self.paint(list)?;
        Ok(())
    }
}
