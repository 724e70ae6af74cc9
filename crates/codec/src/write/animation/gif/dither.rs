//! From pixels to palette indices.
//!
//! Each colour is mixed from two entries in a fixed pattern. Error diffusion would carry a change in one
//! corner across the whole frame, which shimmers and defeats storing only what changed.

use glam::Vec3;
use marionet_core::Image;

use super::CLEAR;
use super::histogram::{CELLS, Histogram, cell_of, visible};
use super::palette::{self, VISIBILITY};
use crate::write::parallel;

/// The order in which the pixels of a 4 × 4 tile change over to the second entry.
const PATTERN: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
/// How much the grain of mixing two distant entries counts against the error that it removes.
const GRAIN_COST: f32 = 0.25;
/// Squared distances from an entry below this are not worth a pattern.
const UNNOTICED_ERROR: f32 = 2.0;

/// Entries count from 0 here, and from 1 in the file.
#[derive(Debug)]
pub(super) struct Dither {
    colors: Vec<[u8; 3]>,
    /// The same, scaled by [`VISIBILITY`].
    points: Vec<Vec3>,
    /// The two entries for each cell that was surveyed. Empty if `colors` is every colour, in order.
    pairs: Vec<Option<[u8; 2]>>,
}

impl Dither {
    pub(super) fn new(histogram: &Histogram) -> Self {
        if let Some(exact) = histogram.exact_colors() {
            return Self::of(if exact.is_empty() { vec![[0; 3]] } else { exact.to_vec() });
        }
        let swatches = histogram.swatches();
        let dither = Self::of(palette::choose(&swatches, histogram.most_colors()));
        let mut pairs = vec![None; CELLS];
        for (cell, pair) in
            parallel::map(&swatches, |swatch| (swatch.cell, dither.pair_for(swatch.mean * VISIBILITY)))
        {
            pairs[cell] = Some(pair);
        }
        Self { pairs, ..dither }
    }

    fn of(colors: Vec<[u8; 3]>) -> Self {
        Self { points: colors.iter().map(|&color| point_of(color)).collect(), colors, pairs: Vec::new() }
    }

    pub(super) fn colors(&self) -> impl Iterator<Item = [u8; 3]> {
        self.colors.iter().copied()
    }

    /// Bits in an index of the file. GIF's compression needs at least two.
    pub(super) fn index_bits(&self) -> u8 {
        (self.colors.len().ilog2() + 1).max(2) as u8
    }

    pub(super) fn indices(&self, frame: &Image) -> Vec<u8> {
        let mut indices = Vec::with_capacity(frame.pixels().len());
        for y in 0..frame.height() {
            let (pattern, row_start) = (PATTERN[y as usize % 4], indices.len());
            for run in frame.row(y).chunk_by(|a, b| a == b) {
                let (pair, sixteenths) = visible(run[0]).map_or(([CLEAR; 2], 0), |color| self.mix(color));
                let columns = indices.len() - row_start..indices.len() - row_start + run.len();
                indices.extend(columns.map(|x| pair[usize::from(pattern[x % 4] < sixteenths)]));
            }
        }
        indices
    }

    /// Two indices of the file, and how many pixels in 16 take the second.
    fn mix(&self, color: [u8; 3]) -> ([u8; 2], u8) {
        if self.pairs.is_empty()
            && let Ok(entry) = self.colors.binary_search(&color)
        {
            return ([entry as u8 + 1; 2], 0);
        }
        let point = point_of(color);
        let pair = self.pairs.get(cell_of(color)).copied().flatten().unwrap_or_else(|| self.pair_for(point));
        let [first, second] = pair.map(|entry| self.points[usize::from(entry)]);
        let noticed = point.distance_squared(first) >= UNNOTICED_ERROR;
        let sixteenths = if noticed { (share(point, first, second) * 16.0 + 0.5) as u8 } else { 0 };
        (pair.map(|entry| entry + 1), sixteenths)
    }

    /// The nearest entry, and the one that best mixes with it.
    fn pair_for(&self, point: Vec3) -> [u8; 2] {
        let nearest = palette::nearest(&self.points, point);
        let first = self.points[nearest];
        let cost = |&second: &Vec3| {
            let share = share(point, first, second);
            let grain = share * (1.0 - share) * first.distance_squared(second);
            // Among entries that do not help, the closest suits the cell's other colours best.
            let tie_break = if first == second { 1.0 } else { first.distance_squared(second) * 1e-6 };
            point.distance_squared(first.lerp(second, share)) + GRAIN_COST * grain + tie_break
        };
        [nearest, palette::least(self.points.iter().map(cost))].map(|entry| entry as u8)
    }
}

fn point_of(color: [u8; 3]) -> Vec3 {
    Vec3::from(color.map(f32::from)) * VISIBILITY
}

/// How far `point` lies along the way from `first` to `second`, from 0 to 1.
fn share(point: Vec3, first: Vec3, second: Vec3) -> f32 {
    let way = second - first;
    ((point - first).dot(way) / way.length_squared().max(f32::EPSILON)).clamp(0.0, 1.0)
}
