//! Laying out weighted vertices as they are read.

use glam::{Vec2, Vec4};

use super::{BoneId, Four, Influence, Term, Vertices};

/// Where a file's influence went, for deform keys to follow.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    /// Four times the term's index, plus the vertex's place in it.
    pub(super) lane: u32,
    pub(super) weight: f32,
}

/// Collects one attachment's weighted vertices. Reuse one for a whole file.
#[derive(Debug, Default)]
pub(crate) struct Weights {
    terms: Vec<Term>,
    /// By bone, its latest term. It counts if that is in the present four and still that bone's.
    latest: Vec<u32>,
    /// The first term of the present four.
    first_term: usize,
    vertices: usize,
    first_influence: usize,
    /// For all attachments so far.
    pub(crate) placed: Vec<Placed>,
}

impl Weights {
    /// The most memory that a vertex or an influence takes, here and in the result.
    pub(crate) const MOST_BYTES: usize = 2 * (size_of::<Term>() + size_of::<Placed>());

    /// Starts on vertices that are weighted to the first `bones` bones.
    pub(crate) fn start(&mut self, bones: usize) {
        self.latest.resize(bones, 0);
        self.terms.clear();
        (self.first_term, self.vertices, self.first_influence) = (0, 0, self.placed.len());
    }

    /// Adds a vertex with `count` pulls, which `next` gives.
    #[inline(always)]
    pub(crate) fn add_vertex<E>(
        &mut self,
        count: usize,
        mut next: impl FnMut() -> Result<Influence, E>,
    ) -> Result<(), E> {
        let (lane, first_term, latest) = (self.vertices % 4, self.first_term, self.latest.as_mut_slice());
        let only_lane = Vec4::AXES[lane];
        for _ in 0..count {
            let Influence { bone, position: Vec2 { x, y }, weight } = next()?;
            let (weights, mut index) = (only_lane * weight, latest[bone.index()] as usize);
            let positions = Four { x: weights * x, y: weights * y };
            match self.terms.get_mut(index) {
                Some(term) if index >= first_term && term.bone == bone => {
                    term.positions.x += positions.x;
                    term.positions.y += positions.y;
                    term.weights += weights;
                }
                _ => {
                    index = self.terms.len();
                    latest[bone.index()] = index as u32;
                    self.terms.push(Term { positions, weights, bone, is_last: false });
                }
            }
            self.placed.push(Placed { lane: (index * 4 + lane) as u32, weight });
        }
        self.vertices += 1;
        if lane == 3 {
            self.end_four();
        }
        Ok(())
    }

    /// Whether all numbers since the start were finite. Any other has spread to its term.
    pub(crate) fn is_finite(&self) -> bool {
        let zero_or_nan = |term: &Term| term.positions.x * 0.0 + term.positions.y * 0.0;
        self.terms.iter().map(zero_or_nan).sum::<Vec4>().is_finite()
    }

    #[inline(always)]
    fn end_four(&mut self) {
        match self.terms[self.first_term..].last_mut() {
            Some(last) => last.is_last = true,
            None => {
                let (positions, weights) = Default::default();
                self.terms.push(Term { positions, weights, bone: BoneId(0), is_last: true });
            }
        }
        self.first_term = self.terms.len();
    }

    pub(crate) fn finish(&mut self) -> Vertices {
        if !self.vertices.is_multiple_of(4) {
            self.end_four();
        }
        Vertices::of_terms(self.vertices, &self.terms, self.first_influence..self.placed.len())
    }
}
