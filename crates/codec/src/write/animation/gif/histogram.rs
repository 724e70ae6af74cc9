//! Counting the colours of an animation in fixed memory.

use glam::Vec3;
use marionet_core::{Color, Image};

use super::LEAST_ALPHA;

/// One entry of the palette is kept for clear pixels.
const MOST_COLORS: usize = 255;
/// The colour cube is cut into cells of 4 × 4 × 4.
pub(super) const CELLS: usize = 1 << 18;

pub(super) fn cell_of([r, g, b]: [u8; 3]) -> usize {
    usize::from(r >> 2) << 12 | usize::from(g >> 2) << 6 | usize::from(b >> 2)
}

/// The colour of a pixel that shows in a GIF.
pub(super) fn visible(pixel: Color) -> Option<[u8; 3]> {
    (pixel.a >= LEAST_ALPHA).then_some([pixel.r, pixel.g, pixel.b])
}

#[derive(Debug)]
pub(super) struct Histogram {
    /// Sums of red, green and blue, and the number of pixels.
    cells: Vec<[u64; 4]>,
    /// Every colour, in order, for as long as they all fit in a palette.
    exact: Option<Vec<[u8; 3]>>,
    /// How many colours may show, clear among them.
    allowed: usize,
    has_clear: bool,
}

/// The pixels of one cell.
#[derive(Clone, Copy)]
pub(super) struct Swatch {
    pub(super) cell: usize,
    pub(super) mean: Vec3,
    pub(super) pixels: u64,
}

impl Histogram {
    pub(super) fn new(colors: u16) -> Self {
        Self {
            cells: vec![[0; 4]; CELLS],
            exact: Some(Vec::new()),
            allowed: colors.max(2).into(),
            has_clear: false,
        }
    }

    pub(super) fn add(&mut self, frame: &Image) {
        for run in frame.pixels().chunk_by(|a, b| a == b) {
            let Some(color) = visible(run[0]) else {
                self.has_clear = true;
                continue;
            };
            let amounts =
                [color[0], color[1], color[2], 1].map(|amount| u64::from(amount) * run.len() as u64);
            self.cells[cell_of(color)].iter_mut().zip(amounts).for_each(|(sum, amount)| *sum += amount);
            if let Some(exact) = &mut self.exact
                && let Err(place) = exact.binary_search(&color)
            {
                exact.insert(place, color);
                self.exact.take_if(|exact| exact.len() > MOST_COLORS);
            }
        }
    }

    /// How many entries the palette may have, beside the clear one.
    pub(super) fn most_colors(&self) -> usize {
        (self.allowed - usize::from(self.has_clear)).min(MOST_COLORS)
    }

    pub(super) fn exact_colors(&self) -> Option<&[[u8; 3]]> {
        self.exact.as_deref().filter(|exact| exact.len() <= self.most_colors())
    }

    pub(super) fn swatches(&self) -> Vec<Swatch> {
        let used = self.cells.iter().enumerate().filter(|(_, sums)| sums[3] > 0);
        used.map(|(cell, &[r, g, b, pixels])| {
            let mean = [r, g, b].map(|sum| (sum as f64 / pixels as f64) as f32).into();
            Swatch { cell, mean, pixels }
        })
        .collect()
    }
}
