//! Choosing a palette. `quantette` clusters the colours, and flat areas then get theirs exactly.

use glam::Vec3;
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerF32x3, WuF32x3};
use quantette::{PaletteCounts, PaletteSize};

use super::histogram::Swatch;
use crate::write::parallel;

/// Scales colours so that distance follows what the eye notices: green most, blue least.
pub(super) const VISIBILITY: Vec3 = Vec3::new(0.8, 1.0, 0.6);

pub(super) fn choose(swatches: &[Swatch], most: usize) -> Vec<[u8; 3]> {
    let mut entries = cluster_centers(swatches, most);
    let homes = parallel::map(swatches, |swatch| nearest(&entries, swatch.mean * VISIBILITY));
    let mut pixels = vec![0; entries.len()];
    swatches.iter().zip(&homes).for_each(|(swatch, &home)| pixels[home] += swatch.pixels);
    // A colour that makes up most of its cluster is a flat area, which must come out exact and undithered.
    for (swatch, &home) in
        swatches.iter().zip(&homes).filter(|(swatch, home)| swatch.pixels > pixels[**home] / 2)
    {
        entries[home] = swatch.mean * VISIBILITY;
    }
    entries.iter().map(|entry| (entry / VISIBILITY).round().to_array().map(|channel| channel as u8)).collect()
}

/// Scaled by [`VISIBILITY`].
fn cluster_centers(swatches: &[Swatch], most: usize) -> Vec<Vec3> {
    const TOTAL_WEIGHT: f64 = (1_u32 << 30) as f64;
    // Grows more slowly than the pixels, so that a small face keeps its colours beside a large sky.
    let weight = |swatch: &Swatch| (swatch.pixels as f64).sqrt() * (swatch.pixels as f64).sqrt().sqrt();
    let scale = TOTAL_WEIGHT / swatches.iter().map(weight).sum::<f64>();
    let colors = PaletteCounts::new(
        swatches.iter().map(|swatch| Srgb::from((swatch.mean * VISIBILITY).to_array())).collect(),
        swatches.iter().map(|swatch| (weight(swatch) * scale).ceil() as u32).collect(),
    );
    let cells = BinnerF32x3::<64, 64, 64>::new((VISIBILITY * 256.0).to_array().map(|end| (0.0, end)));
    let clusters = colors.ok().and_then(|colors| WuF32x3::run_palette_counts(&colors, cells));
    let clusters = clusters.expect("there are colours, and their weights fit in 32 bits");
    let centers = clusters.palette(PaletteSize::from_u16_clamped(most as u16));
    centers.iter().map(|center: &Srgb| center.into_components().into()).collect()
}

pub(super) fn nearest(colors: &[Vec3], wanted: Vec3) -> usize {
    least(colors.iter().map(|color| color.distance_squared(wanted)))
}

/// The place of the first of the lowest costs.
pub(super) fn least(costs: impl Iterator<Item = f32>) -> usize {
    costs.enumerate().fold((0, f32::INFINITY), |best, next| if next.1 < best.1 { next } else { best }).0
}
