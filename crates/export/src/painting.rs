//! From draw lists to pictures with straight alpha, a few at a time.

use glam::{Affine2, Vec2};
use marionet_codec::{check_memory, downscale};
use marionet_core::{Budget, Canvas, Color, DrawList, Image, PixelRect, Result, View};
use marionet_cpu::CpuPainter;

use crate::budget::painting_cost;
use crate::clip::Clip;
use crate::export::Export;
use crate::playback::{Frames, Meter};

/// Frames are painted in batches of about this many pixels, which bounds the memory of an export.
const BATCH_PIXELS: u64 = 16 << 20;
/// Some frames take longer than others, so each thread gets several.
const FRAMES_FOR_A_THREAD: usize = 4;

/// Draw lists take no more than this share of `memory_bytes`, and pictures the rest.
const SHARE_FOR_LISTS: u64 = 4;

impl Export<'_> {
    /// About how many bytes one frame takes while it is painted and encoded. An export that is over
    /// [`Limits::memory_bytes`](marionet_core::Limits::memory_bytes) is refused; a program that runs several side by
    /// side can keep their sum under it with this.
    pub fn bytes_for_a_frame(&self) -> u64 {
        // The canvas, the picture and what it is compressed to.
        self.bytes_with_copies(2)
    }

    pub(crate) fn bytes_with_copies(&self, copies: u64) -> u64 {
        pixels_in(&self.painted_view())
            .saturating_add(pixels_in(&self.view).saturating_mul(copies))
            .saturating_mul(4)
    }

    /// The view on a canvas that is larger by exactly the supersampling factor.
    pub(crate) fn painted_view(&self) -> View {
        let size = self.view.pixel_size().saturating_mul([self.supersampling; 2].into());
        let zoom = Affine2::from_scale(Vec2::splat(self.view.pixel_ratio() * self.supersampling as f32));
        View::new(size.x, size.y)
            .with_camera(zoom * self.view.camera())
            .with_background(self.view.background())
    }

    /// Checks the canvas, and charges `frames` of them with `encoding` steps more for each pixel. Gives how many
    /// frames may be painted at once, while the encoder holds `copies` pictures of its own.
    pub(crate) fn plan_batches(
        &self,
        frames: usize,
        encoding: u64,
        copies: u64,
        meter: &Meter,
    ) -> Result<usize> {
        let size = self.painted_view().pixel_size();
        let memory = Budget::new(&self.limits);
        let canvas = format!("a canvas of {}×{}", size.x, size.y);
        let fits = self.limits.check_canvas(size.x, size.y);
        fits.and_then(|()| memory.charge(&canvas, self.bytes_with_copies(2 + copies))).map_err(|error| {
            match self.supersampling {
                1 => error,
                factor => error.with_help(format!("supersampling makes each side {factor} times as long")),
            }
        })?;
        let painted = pixels_in(&self.painted_view());
        let steps = (painted + pixels_in(&self.view) * encoding).saturating_mul(frames as u64);
        meter.charge(&format!("painting {canvas} for each frame"), steps)?;
        check_memory(self.view.pixel_size(), 4 * (u64::from(self.supersampling).pow(2) + copies + 1))?;
        let spare = memory.bytes_left().saturating_sub(self.limits.memory_bytes / SHARE_FOR_LISTS);
        let most =
            (1 + spare / self.bytes_for_a_frame().max(1)).min((threads() * FRAMES_FOR_A_THREAD) as u64);
        Ok((BATCH_PIXELS / painted.max(1)).clamp(1, most) as usize)
    }

    /// The next frames, at most `most` of them; none after the last.
    pub(crate) fn paint_next(
        &mut self,
        frames: &mut Frames<impl Clip>,
        most: usize,
        meter: &Meter,
    ) -> Result<Vec<Image>> {
        let (mut lists, mut bytes) = (Vec::new(), 0);
        while lists.len() < most
            && bytes <= self.limits.memory_bytes / SHARE_FOR_LISTS
            && let Some(clip) = frames.next_frame()?
        {
            let list = clip.draw(&self.view);
            bytes += (size_of_val(list.vertices()) + size_of_val(list.indices())) as u64;
            lists.push(list);
        }
        self.paint(lists, meter)
    }

    /// `lists` were drawn for the export's own view, so lines that are a pixel wide stay so.
    pub(crate) fn paint(&mut self, lists: Vec<DrawList>, meter: &Meter) -> Result<Vec<Image>> {
        self.paint_canvases(lists, self.view.background(), meter, Canvas::into_image)
    }

    /// As [`paint`](Self::paint), for lists with this `background`, and with `finish` for making alpha straight.
    pub(crate) fn paint_canvases(
        &mut self,
        mut lists: Vec<DrawList>,
        background: Color,
        meter: &Meter,
        finish: impl Fn(Canvas) -> Image + Sync,
    ) -> Result<Vec<Image>> {
        let factor = self.supersampling;
        for list in &mut lists {
            if factor > 1 {
                list.set_view(self.painted_view().with_background(background));
            }
            meter.charge("painting its triangles", painting_cost(list))?;
        }
        let develop = |canvas: Canvas| match factor {
            1 => finish(canvas),
            _ => finish(Canvas::from_painted(downscale(canvas.premultiplied(), factor), background)),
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

/// The smallest area that holds every pixel that `shows`.
pub(crate) fn area_where(image: &Image, shows: impl Fn(Color) -> bool) -> Option<PixelRect> {
    let (mut left, mut right, mut rows) = (image.width() as usize, 0, None);
    for y in 0..image.height() {
        let row = image.row(y);
        let Some(first) = row.iter().position(|&pixel| shows(pixel)) else { continue };
        left = left.min(first);
        right += row[right..].iter().rposition(|&pixel| shows(pixel)).map_or(0, |last| last + 1);
        rows = Some((rows.map_or(y, |(top, _)| top), y + 1));
    }
    rows.map(|(top, bottom)| PixelRect::new(left as u32, top, (right - left) as u32, bottom - top))
}

pub(crate) fn pixels_in(view: &View) -> u64 {
    u64::from(view.pixel_size().x) * u64::from(view.pixel_size().y)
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
