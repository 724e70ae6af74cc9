//! From draw lists to pictures with straight alpha, a few at a time.

use glam::{Affine2, Vec2};
use marionet_codec::{check_memory, downscale};
use marionet_core::{Canvas, DrawList, Image, Result, View};
use marionet_cpu::CpuPainter;

use crate::Export;

/// Frames are painted in batches of about this many pixels, which bounds the memory of an export.
const BATCH_PIXELS: u64 = 16 << 20;
/// Some frames take longer than others, so each thread gets several.
const FRAMES_FOR_A_THREAD: usize = 4;

impl Export<'_> {
    /// The view on a canvas that is larger by exactly the supersampling factor.
    fn painted_view(&self) -> View {
        let size = self.view.pixel_size().saturating_mul([self.supersampling; 2].into());
        let zoom = Affine2::from_scale(Vec2::splat(self.view.pixel_ratio() * self.supersampling as f32));
        View::new(size.x, size.y)
            .with_camera(zoom * self.view.camera())
            .with_background(self.view.background())
    }

    /// `copies` is how many pictures of the export's size are held at once, beside the one being painted.
    pub(crate) fn check_canvas(&self, copies: u64) -> Result<()> {
        let size = self.painted_view().pixel_size();
        self.limits.check_canvas(size.x, size.y).map_err(|error| match self.supersampling {
            1 => error,
            factor => error.with_help(format!("supersampling makes each side {factor} times as long")),
        })?;
        check_memory(self.view.pixel_size(), 4 * (u64::from(self.supersampling).pow(2) + copies))
    }

    pub(crate) fn batch_length(&self) -> usize {
        let pixels = self.painted_view().pixel_size().as_vec2().element_product() as u64;
        (BATCH_PIXELS / pixels.max(1)).clamp(1, (threads() * FRAMES_FOR_A_THREAD) as u64) as usize
    }

    /// `lists` were drawn for the export's own view, so lines that are a pixel wide stay so.
    pub(crate) fn paint_batch(&mut self, mut lists: Vec<DrawList>) -> Result<Vec<Image>> {
        self.cancel.check()?;
        let (factor, background) = (self.supersampling, self.view.background());
        if factor > 1 {
            lists.iter_mut().for_each(|list| list.set_view(self.painted_view()));
        }
        let develop = |canvas: Canvas| match factor {
            1 => canvas.into_image(),
            _ => Canvas::from_painted(downscale(canvas.premultiplied(), factor), background).into_image(),
        };
        if let Some(paint) = &mut self.painter {
            let canvases = lists.iter().map(paint).collect::<Result<Vec<_>>>()?;
            return map_all(canvases, |canvas| Ok(develop(canvas)));
        }
        while self.cpu_painters.len() < lists.len() {
            let painter = CpuPainter::new().with_limits(self.limits.clone()).with_cancel(self.cancel.clone());
            self.cpu_painters.push(match self.pixel_budget {
                Some(pixels) => painter.with_pixel_budget(pixels),
                None => painter,
            });
        }
        map_all(self.cpu_painters.iter_mut().zip(lists).collect(), |(painter, list)| {
            painter.paint(&list).map(develop)
        })
    }
}

fn threads() -> usize {
    #[cfg(feature = "threads")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "threads"))]
    1
}

/// Maps the items in order, on all threads.
pub(crate) fn map_all<T: Send, U: Send>(
    items: Vec<T>,
    work: impl Fn(T) -> Result<U> + Sync + Send,
) -> Result<Vec<U>> {
    #[cfg(feature = "threads")]
    use rayon::prelude::*;
    #[cfg(feature = "threads")]
    let items = items.into_par_iter();
    #[cfg(not(feature = "threads"))]
    let items = items.into_iter();
    items.map(work).collect()
}
