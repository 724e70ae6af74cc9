//! The result of tracing.

use glam::Vec2;
use marionet_core::{Region, RegionMesh};

/// Triangles that cover every visible pixel of a picture, stay inside it and do not overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    pub(crate) vertices: Vec<Vec2>,
    pub(crate) indices: Vec<u32>,
    pub(crate) size: Vec2,
    pub(crate) visible_pixels: u64,
}

impl Outline {
    /// In pixels from the top left of the untrimmed picture, y down. Empty if nothing is visible.
    pub fn vertices(&self) -> &[Vec2] {
        &self.vertices
    }

    /// Three vertex numbers for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec2; 3]> {
        self.indices.as_chunks().0.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }

    /// Size of the picture that was traced, in pixels.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// How many pixels were above the threshold.
    pub fn visible_pixels(&self) -> u64 {
        self.visible_pixels
    }

    /// The area of the triangles, in pixels.
    pub fn area(&self) -> f32 {
        let double_area = |[a, b, c]: [Vec2; 3]| (b - a).as_dvec2().perp_dot((c - a).as_dvec2()).abs();
        (self.triangles().map(double_area).fold(0.0, |sum, area| sum + area) / 2.0) as f32
    }

    /// The share of the picture, from 0 to 1, that is no longer drawn.
    pub fn saved(&self) -> f32 {
        let whole = self.size.element_product();
        if whole > 0.0 { (1.0 - self.area() / whole).max(0.0) } else { 0.0 }
    }

    /// The mesh that makes a polygon frame of the region that was traced.
    pub fn to_mesh(&self, region: &Region) -> RegionMesh {
        let to_page = region.picture_to_page();
        let on_page = self.vertices.iter().map(|&vertex| to_page.transform_point2(vertex)).collect();
        RegionMesh::new(self.vertices.clone(), on_page, self.indices.clone())
            .expect("an outline's indices are whole triangles within its vertices")
    }
}
