//! The painter that users hold: its options, and the steps of one frame.

use glam::UVec2;
use marionet_core::{CancelToken, Canvas, Color, DrawList, Image, Limits, Result};

use crate::bins::Bins;
use crate::brush::Brush;
use crate::kernels::{Band, Frame, InstructionSet, Workspace};
use crate::overdraw::{self, Overdraw};
use crate::pool::Pool;

/// A band of this many pixels fits a second-level cache, beside its queues and the texels that it shows.
const BAND_PIXELS: u32 = 1 << 16;
/// Painting this many pixels takes about as long as waking threads does.
const SMALL_JOB_PIXELS: usize = 1 << 16;
/// Setting up a triangle takes about as long as painting this many pixels.
const TRIANGLE_PIXELS: usize = 64;
/// A shape is set up again in each band that it touches, so bands are no thinner than this.
const FEWEST_BAND_ROWS: u32 = 16;
/// With this many bands each, threads finish at about the same time.
const BANDS_FOR_A_THREAD: u32 = 12;

/// Paints draw lists into memory, with no GPU.
///
/// The pixels depend on the list alone: not on the number of threads, nor on the processor. Keep one
/// painter for many frames, as it holds on to its working memory and its threads.
///
/// ```
/// # use marionet_core::{Color, DrawList, View};
/// # use marionet_cpu::CpuPainter;
/// let list = DrawList::new(View::new(64, 32).with_background(Color::WHITE));
/// let canvas = CpuPainter::new().paint(&list)?;
/// assert_eq!(canvas.into_image().pixel(63, 31), Some(Color::WHITE));
/// # Ok::<(), marionet_core::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct CpuPainter {
    limits: Limits,
    pixel_budget: Option<u64>,
    cancel: CancelToken,
    pool: Pool,
    instruction_set: InstructionSet,
    /// One for each run. Empty between frames, so that the painter keeps no texture alive.
    brushes: Vec<Brush>,
    bins: Bins,
    /// One for each thread.
    workspaces: Vec<Workspace>,
}

impl CpuPainter {
    /// A painter with the default [`Limits`] and no budget.
    ///
    /// With the `threads` feature it paints in the rayon pool that the caller is in. That is rayon's
    /// global pool, which has all cores, unless the call is made inside `ThreadPool::install`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Paints on the calling thread (1), on that and threads of its own (2 or more in all), or as
    /// [`new`](Self::new) says (0). Without the `threads` feature the calling thread does everything.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { pool: Pool::new(threads), ..self }
    }

    /// Sets the largest canvas that it will make.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Refuses, before painting anything, a list whose triangles cover more pixels than this in all.
    /// A triangle counts for no less than its height. Time is in proportion, so this bounds it.
    #[must_use]
    pub fn with_pixel_budget(self, pixels: u64) -> Self {
        Self { pixel_budget: Some(pixels), ..self }
    }

    /// Stops painting soon after the token is cancelled.
    #[must_use]
    pub fn with_cancel(self, cancel: CancelToken) -> Self {
        Self { cancel, ..self }
    }

    /// The vector instructions that it paints with: `avx512`, `avx2`, `sse4.1`, `sse2`, `neon`, `simd128`
    /// or `scalar`.
    pub fn instruction_set(&self) -> &'static str {
        self.instruction_set.name()
    }

    /// Paints the list on a new canvas. Triangles with a NaN or infinite corner are left out.
    ///
    /// # Errors
    ///
    /// If the canvas is over the limits, the list is over the budget, a texture belongs to the host and
    /// so has no pixels, or the work is cancelled.
    pub fn paint(&mut self, list: &DrawList) -> Result<Canvas> {
        let mut canvas = Canvas::default();
        self.paint_into(list, &mut canvas)?;
        Ok(canvas)
    }

    /// As [`paint`](Self::paint), in the memory of `canvas`, which takes on the size of the list's view.
    /// Once warm, it allocates nothing but a few bytes to wake each further thread. After an error the
    /// canvas is empty.
    pub fn paint_into(&mut self, list: &DrawList, canvas: &mut Canvas) -> Result<()> {
        let mut bytes = std::mem::take(canvas).into_premultiplied().into_bytes();
        self.check(list)?;
        let size = list.view().pixel_size();
        let length = size.x as usize * size.y as usize * size_of::<Color>();
        if bytes.capacity() < length {
            // Fresh zeroed pages cost nothing until the thread that paints them touches them.
            bytes = vec![0; length];
        }
        bytes.resize(length, 0);
        let mut image = Image::from_rgba(size.x, size.y, bytes)?;
        let outcome = self.prepare_brushes(list).and_then(|()| self.paint_bands(list, image.pixels_mut()));
        self.brushes.clear();
        outcome?;
        *canvas = Canvas::from_painted(image, list.view().background());
        Ok(())
    }

    /// Counts how often the list covers each pixel, under the same limits as [`paint`](Self::paint).
    pub fn overdraw(&mut self, list: &DrawList) -> Result<Overdraw> {
        self.check(list)?;
        Overdraw::count(list, &self.cancel)
    }

    fn check(&self, list: &DrawList) -> Result<()> {
        list.check()?;
        let size = list.view().pixel_size();
        self.limits.check_canvas(size.x, size.y)?;
        self.cancel.check()?;
        self.pixel_budget.map_or(Ok(()), |budget| overdraw::check_budget(list, budget, &self.cancel))
    }

    fn prepare_brushes(&mut self, list: &DrawList) -> Result<()> {
        let alpha_rule = list.alpha_rule();
        for run in list.runs() {
            self.brushes.push(Brush::new(run.state(), list.view(), alpha_rule)?);
        }
        Ok(())
    }

    fn paint_bands(&mut self, list: &DrawList, pixels: &mut [Color]) -> Result<()> {
        if pixels.is_empty() {
            return Ok(());
        }
        let size = list.view().pixel_size();
        let is_small = (list.indices().len() / 3).saturating_mul(TRIANGLE_PIXELS) <= SMALL_JOB_PIXELS
            && pixels.len() <= SMALL_JOB_PIXELS;
        let threads = if is_small { 1 } else { self.pool.threads() };
        let band_rows = band_rows(size, threads as u32);
        let band_pixels = band_rows as usize * size.x as usize;
        let threads = threads.min(pixels.len().div_ceil(band_pixels));
        self.workspaces.resize_with(threads.max(self.workspaces.len()), Workspace::default);
        let frame = Frame { list, brushes: &self.brushes, cancel: &self.cancel };
        let mut background = Some(list.view().background());
        let mut unsorted = 0..list.runs().last().map_or(0, |run| run.indices().end);
        while background.is_some() || !unsorted.is_empty() {
            let clear_to = background.take();
            // What threads sort beyond the end of a round is lost, so they share the first alone.
            let sorters = if clear_to.is_some() { threads } else { 1 };
            self.bins.sort(list, &mut unsorted, band_rows, &mut self.pool, sorters)?;
            let bands = pixels.chunks_mut(band_pixels).enumerate();
            self.pool.share(bands, &mut self.workspaces[..threads], |(number, pixels), workspace| {
                let band = Band { pixels, top: number as u32 * band_rows, width: size.x, clear_to };
                self.instruction_set.paint(band, self.bins.band(number), frame, workspace);
            })?;
            self.cancel.check()?;
        }
        Ok(())
    }
}

/// One painter for each instruction set that this processor has, best first, for tests to hold against each other.
pub fn painter_for_each_instruction_set() -> impl Iterator<Item = CpuPainter> {
    InstructionSet::available().map(|instruction_set| CpuPainter { instruction_set, ..CpuPainter::default() })
}

/// A power of two.
fn band_rows(canvas: UVec2, threads: u32) -> u32 {
    let to_share = if threads == 1 { u32::MAX } else { canvas.y / (threads * BANDS_FOR_A_THREAD) };
    1 << (BAND_PIXELS / canvas.x).min(to_share).max(FEWEST_BAND_ROWS).ilog2()
}
