//! What an export may do, and what its steps cost.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::Vec2;
use marionet_codec::{AnimationFormat, StillFormat};
use marionet_core::{DrawList, Error, ErrorKind, Image, Limits, Result};

/// Up to this `memory_bytes` an export may do a step of work for each byte, as a load may.
const SERVER_BYTES: u64 = 256 << 20;

/// Making, writing and renaming a file.
pub(crate) const STEPS_FOR_A_FILE: u64 = 20_000;

/// The work that several exports may do between them, such as all those of one request. Clones share it.
///
/// Without one, each call on an [`Export`](crate::Export) has such a budget to itself. It comes from
/// [`Limits::memory_bytes`]: 256 MiB allows a second or two. Above that it grows as the cube, as a film does with its
/// width, height and length, so the default allows over an hour. Work is counted and never timed.
#[derive(Clone, Debug)]
pub struct WorkBudget(Arc<Account>);

#[derive(Debug)]
struct Account {
    memory_bytes: u64,
    most: u64,
    left: AtomicU64,
}

impl WorkBudget {
    /// A full budget.
    pub fn new(limits: &Limits) -> Self {
        let memory_bytes = limits.memory_bytes;
        let most =
            (memory_bytes as f64 * (memory_bytes as f64 / SERVER_BYTES as f64).max(1.0).powi(2)) as u64;
        Self(Arc::new(Account { memory_bytes, most, left: most.into() }))
    }

    /// Whether it has run out, so that all further exports would be refused. One that asks for more than the
    /// whole budget at once is refused alone.
    pub fn is_spent(&self) -> bool {
        self.0.left.load(Ordering::Relaxed) == 0
    }

    /// Charges work that is about to be done, in the steps of [`marionet_core::Budget`].
    pub(crate) fn charge(&self, what: &str, steps: u64) -> Result<()> {
        let Account { memory_bytes, most, left } = &*self.0;
        let spend = |before: u64| Some(before.saturating_sub(steps));
        if steps <= *most
            && left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend).is_ok_and(|had| had >= steps)
        {
            return Ok(());
        }
        let cause =
            format!("{what} would take more work than the limit `memory_bytes` of {memory_bytes} allows");
        Err(Error::new(ErrorKind::LimitExceeded, cause))
    }
}

/// An encoder's steps for one pixel.
#[derive(Clone, Copy)]
pub(crate) struct EncodingCost {
    pub(crate) any_pixel: u64,
    /// More for one that is no repeat of another.
    new_pixel: u64,
}

impl EncodingCost {
    pub(crate) fn of_animation(format: AnimationFormat) -> Self {
        use AnimationFormat::{Mov, Mp4, WebM};
        let (any_pixel, new_pixel) = if matches!(format, Mp4 | WebM | Mov) { (8, 32) } else { (1, 16) };
        Self { any_pixel, new_pixel }
    }

    pub(crate) fn of(format: StillFormat) -> Self {
        let (any_pixel, new_pixel) = match format {
            StillFormat::Png => (0, 4),
            StillFormat::SmallPng => (3, 64),
            _ => (4, 16),
        };
        Self { any_pixel, new_pixel }
    }

    /// Steps for the pixels that differ from the frame before or, without one, from their neighbour.
    pub(crate) fn of_new_pixels(self, before: Option<&Image>, frame: &Image) -> u64 {
        let pixels = frame.as_bytes().as_chunks::<4>().0;
        let others =
            before.map_or(pixels.get(1..).unwrap_or_default(), |before| before.as_bytes().as_chunks().0);
        pixels.iter().zip(others).filter(|(pixel, other)| pixel != other).count() as u64 * self.new_pixel
    }
}

/// Steps to paint the list's triangles, which may cover the canvas any number of times.
pub(crate) fn painting_cost(list: &DrawList) -> u64 {
    const PIXELS_FOR_A_STEP: f32 = 3.0;
    const STEPS_FOR_A_TRIANGLE: u64 = 16;
    let (to_pixels, canvas) = (list.view().scene_to_pixels(), list.view().pixel_size().as_vec2());
    let triangles = list.indices().as_chunks::<3>().0.iter().map(|corners| {
        let [a, b, c] =
            corners.map(|index| to_pixels.transform_point2(list.vertices()[index as usize].position.into()));
        let on_canvas = |point: Vec2| point.max(Vec2::ZERO).min(canvas);
        let size = on_canvas(a.max(b).max(c)) - on_canvas(a.min(b).min(c));
        let area = size.element_product().min((b - a).perp_dot(c - a).abs() / 2.0);
        // A sliver covers nothing, but each of its rows is visited.
        STEPS_FOR_A_TRIANGLE + (area / PIXELS_FOR_A_STEP + size.y) as u64
    });
    triangles.fold(0, u64::saturating_add)
}
