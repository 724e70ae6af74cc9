//! What every outline must hold to, checked without the tracer's own geometry.

use glam::{DVec2, Vec2};
use marionet_core::{Color, Image};
use marionet_outline::{Outline, TraceOptions, trace};

pub(crate) fn picture(width: u32, height: u32, mut is_visible: impl FnMut(u32, u32) -> bool) -> Image {
    Image::from_fn(width, height, |x, y| if is_visible(x, y) { Color::WHITE } else { Color::TRANSPARENT })
}

/// The part of a convex polygon on the inner side of the line from `from` to `to`.
fn clipped(polygon: &[DVec2], from: DVec2, to: DVec2) -> Vec<DVec2> {
    let depth = |point: DVec2| (to - from).perp_dot(point - from);
    let mut kept = Vec::new();
    for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        kept.extend((depth(a) >= 0.0).then_some(a));
        kept.extend((depth(a) * depth(b) < 0.0).then(|| a.lerp(b, depth(a) / (depth(a) - depth(b)))));
    }
    kept
}

fn shared_area(polygon: &[DVec2], [a, b, c]: [DVec2; 3]) -> f64 {
    let [low, high] = [DVec2::min, DVec2::max].map(|pick| polygon.iter().copied().reduce(pick).unwrap());
    if a.min(b).min(c).cmpge(high).any() || a.max(b).max(c).cmple(low).any() {
        return 0.0;
    }
    let shared = clipped(&clipped(&clipped(polygon, a, b), b, c), c, a);
    shared.windows(2).map(|edge| (edge[0] - shared[0]).perp_dot(edge[1] - shared[0]) / 2.0).sum()
}

/// Traces, and checks by exact areas that the outline covers what it must, once, and stays in the picture.
pub(crate) fn checked_trace(image: &Image, options: &TraceOptions) -> Outline {
    let outline = trace(image, options).unwrap();
    let size = DVec2::new(image.width().into(), image.height().into());
    for vertex in outline.vertices() {
        assert_eq!(vertex.as_dvec2().clamp(DVec2::ZERO, size), vertex.as_dvec2());
        assert!(!options.whole_pixels || vertex.fract() == Vec2::ZERO);
    }
    assert!(outline.vertices().len() <= options.max_vertices.unwrap_or(u32::MAX) as usize);

    let triangles: Vec<[DVec2; 3]> =
        outline.triangles().map(|corners| corners.map(|c| c.as_dvec2())).collect();
    for (at, &[a, b, c]) in triangles.iter().enumerate() {
        assert!((b - a).perp_dot(c - a) > 0.0, "a triangle has no area");
        assert!(
            triangles[..at].iter().all(|&other| shared_area(&[a, b, c], other) < 1e-7),
            "triangles overlap"
        );
    }

    let fringe = if options.max_vertices.is_some() { 0.0 } else { 0.5 };
    let mut visible = 0;
    for y in 0..image.height() {
        let mut x = 0;
        for run in image.row(y).chunk_by(|a, b| a.a == b.a) {
            let min = (DVec2::new(x as f64, y.into()) - fringe).max(DVec2::ZERO);
            x += run.len();
            let max = (DVec2::new(x as f64, f64::from(y) + 1.0) + fringe).min(size);
            if f32::from(run[0].a) > options.threshold {
                let strip = [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)];
                let covered: f64 = triangles.iter().map(|&triangle| shared_area(&strip, triangle)).sum();
                assert!((covered - (max - min).element_product()).abs() < 1e-6, "{min} to {max} is cut");
                visible += run.len() as u64;
            }
        }
    }
    assert_eq!(outline.visible_pixels(), visible);
    outline
}
