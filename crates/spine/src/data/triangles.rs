//! Indices that are checked once and drawn many times.

use std::ops::Deref;

/// Whole triangles whose indices are all below a known number of vertices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Triangles {
    /// Padded with zeros, so that copying them needs no loop for the last few.
    eights: Box<[[u32; 8]]>,
    len: usize,
    vertex_count: usize,
}

impl Triangles {
    /// `None` if the indices are not in threes or one is out of range.
    pub fn new(indices: &[u32], vertex_count: usize) -> Option<Self> {
        let in_range = indices.iter().copied().max().is_none_or(|highest| (highest as usize) < vertex_count);
        (in_range && indices.len().is_multiple_of(3)).then(|| {
            let mut eights = vec![[0; 8]; indices.len().div_ceil(8)];
            eights.as_flattened_mut()[..indices.len()].copy_from_slice(indices);
            Self { eights: eights.into(), len: indices.len(), vertex_count }
        })
    }

    /// The indices, padded.
    #[inline]
    pub fn eights(&self) -> &[[u32; 8]] {
        &self.eights
    }

    /// What all indices are below.
    #[inline]
    pub fn vertex_count(&self) -> usize {
        self.vertex_count
    }
}

impl Deref for Triangles {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        &self.eights.as_flattened()[..self.len]
    }
}
