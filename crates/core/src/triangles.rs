//! Indices that are checked once and drawn many times.

use std::ops::Deref;

/// Whole triangles whose indices are all below a known number of vertices.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Triangles {
    indices: Box<[u32]>,
    vertex_count: usize,
}

impl Triangles {
    /// `None` if the indices are not in threes or one is out of range.
    pub fn new(indices: impl Into<Box<[u32]>>, vertex_count: usize) -> Option<Self> {
        let indices = indices.into();
        let in_range = indices.iter().copied().max().is_none_or(|highest| (highest as usize) < vertex_count);
        (in_range && indices.len().is_multiple_of(3)).then_some(Self { indices, vertex_count })
    }

    #[inline]
    pub fn vertex_count(&self) -> usize {
        self.vertex_count
    }
}

impl Deref for Triangles {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        &self.indices
    }
}
