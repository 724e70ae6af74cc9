//! Choosing a palette: the most varied cluster of colours is split until there are enough, and a few rounds
//! of k-means then settle the clusters.

use glam::Vec3;

use super::histogram::{MOST_COLORS, Swatch};
use crate::write::parallel;

/// Scales colours so that distance follows what the eye notices: green most, blue least.
pub(super) const VISIBILITY: Vec3 = Vec3::new(0.8, 1.0, 0.6);
const SETTLING_ROUNDS: usize = 3;

#[derive(Clone, Copy)]
struct Point {
    /// Scaled by [`VISIBILITY`].
    color: Vec3,
    /// Grows more slowly than the pixels, so that a small face keeps its colours beside a large sky.
    weight: f32,
    pixels: u64,
}

pub(super) fn choose(swatches: &[Swatch]) -> Vec<[u8; 3]> {
    let point = |swatch: &Swatch| Point {
        color: swatch.mean * VISIBILITY,
        weight: (swatch.pixels as f32).sqrt() * (swatch.pixels as f32).sqrt().sqrt(),
        pixels: swatch.pixels,
    };
    let points: Vec<Point> = swatches.iter().map(point).collect();
    let mut clusters = split(points.clone());
    for _ in 0..SETTLING_ROUNDS {
        let centers: Vec<Vec3> = clusters.iter().map(|cluster| center(cluster)).collect();
        clusters.iter_mut().for_each(Vec::clear);
        for (point, home) in points.iter().zip(parallel::map(&points, |point| nearest(&centers, point.color)))
        {
            clusters[home].push(*point);
        }
        clusters.retain(|cluster| !cluster.is_empty());
    }
    let to_bytes = |color: Vec3| (color / VISIBILITY).round().to_array().map(|channel| channel as u8);
    clusters.iter().map(|cluster| to_bytes(dominant(cluster).unwrap_or_else(|| center(cluster)))).collect()
}

pub(super) fn nearest(colors: &[Vec3], wanted: Vec3) -> usize {
    least(colors.iter().map(|color| color.distance_squared(wanted)))
}

/// The place of the first of the lowest costs.
pub(super) fn least(costs: impl Iterator<Item = f32>) -> usize {
    costs.enumerate().fold((0, f32::INFINITY), |best, next| if next.1 < best.1 { next } else { best }).0
}

fn split(points: Vec<Point>) -> Vec<Vec<Point>> {
    let mut clusters = vec![(spread(&points), points)];
    while clusters.len() < MOST_COLORS {
        let widest = least(clusters.iter().map(|(spread, _)| -spread.element_sum()));
        let (widest_spread, widest) = &mut clusters[widest];
        let axis = widest_spread.max_position();
        let middle = center(widest)[axis];
        let (low, high): (Vec<Point>, Vec<Point>) =
            widest.iter().partition(|point| point.color[axis] <= middle);
        if low.is_empty() || high.is_empty() {
            break;
        }
        (*widest_spread, *widest) = (spread(&low), low);
        clusters.push((spread(&high), high));
    }
    clusters.into_iter().map(|(_, points)| points).collect()
}

fn center(cluster: &[Point]) -> Vec3 {
    let weight: f64 = cluster.iter().map(|point| f64::from(point.weight)).sum();
    let sum: glam::DVec3 = cluster.iter().map(|point| point.color.as_dvec3() * f64::from(point.weight)).sum();
    (sum / weight).as_vec3()
}

/// The weighted sum of squared distances from the centre, along each axis.
fn spread(cluster: &[Point]) -> Vec3 {
    let center = center(cluster);
    cluster.iter().map(|point| (point.color - center) * (point.color - center) * point.weight).sum()
}

/// A colour that makes up most of its cluster is a flat area, which must come out exact and undithered.
fn dominant(cluster: &[Point]) -> Option<Vec3> {
    let pixels: u64 = cluster.iter().map(|point| point.pixels).sum();
    cluster.iter().find(|point| point.pixels > pixels / 2).map(|point| point.color)
}
