//! Skinning: an attachment's vertices in skeleton space, two at a time.

use glam::{Affine2, Vec2, Vec4, Vec4Swizzles};

use crate::math::{lanes, twice};
use crate::rig::{Layout, Term, Vertices};

/// An affine transform, arranged to move a pair of points `[x0, y0, x1, y1]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairTransform {
    diagonal: Vec4,
    across: Vec4,
    origin: Vec4,
}

impl PairTransform {
    #[inline(always)]
    pub(crate) fn new(transform: &Affine2) -> Self {
        let matrix = lanes(transform.matrix2);
        Self { diagonal: matrix.xwxw(), across: matrix.zyzy(), origin: twice(transform.translation) }
    }

    pub(crate) fn to_affine(self) -> Affine2 {
        let Self { diagonal, across, origin } = self;
        Affine2::from_cols(Vec2::new(diagonal.x, across.y), Vec2::new(across.x, diagonal.y), origin.xy())
    }

    #[inline(always)]
    pub(crate) fn apply(&self, pair: Vec4) -> Vec4 {
        pair * self.diagonal + pair.yxwz() * self.across + self.origin
    }
}

/// Calls `each` with every pair of vertices, moved on by `outer`. The last may be half padding.
/// `deform` counts only if it has the vertices' length.
#[inline(always)]
pub(crate) fn for_each_pair(
    vertices: &Vertices,
    deform: &[Vec4],
    slot_world: &Affine2,
    worlds: &[Affine2],
    outer: &Affine2,
    mut each: impl FnMut(Vec4),
) {
    match vertices.layout() {
        Layout::Rigid(pairs) => {
            let transform = PairTransform::new(&(*outer * *slot_world));
            if deform.len() == pairs.len() {
                pairs.iter().zip(deform).for_each(|(&pair, &offset)| each(transform.apply(pair + offset)));
            } else {
                pairs.iter().for_each(|&pair| each(transform.apply(pair)));
            }
        }
        Layout::Weighted { terms, .. } if deform.len() == terms.len() => {
            let deformed = terms.iter().zip(deform).map(|(term, &offset)| (term, term.positions + offset));
            sum_terms(deformed, worlds, outer, each);
        }
        Layout::Weighted { terms, .. } => {
            sum_terms(terms.iter().map(|term| (term, term.positions)), worlds, outer, each)
        }
    }
}

#[inline(always)]
fn sum_terms<'a>(
    terms: impl Iterator<Item = (&'a Term, Vec4)>,
    worlds: &[Affine2],
    outer: &Affine2,
    mut each: impl FnMut(Vec4),
) {
    let outer = PairTransform::new(outer);
    let mut sum = Vec4::ZERO;
    for (term, positions) in terms {
        let mut bone = PairTransform::new(&worlds[term.bone.index()]);
        bone.origin *= twice(term.weights).xxyy();
        sum += bone.apply(positions);
        if term.is_last {
            each(outer.apply(sum));
            sum = Vec4::ZERO;
        }
    }
}

/// Replaces the contents of `points` with the vertices in skeleton space.
pub(crate) fn skin_vertices(
    vertices: &Vertices,
    deform: &[Vec4],
    slot_world: &Affine2,
    worlds: &[Affine2],
    points: &mut Vec<Vec2>,
) {
    points.resize(vertices.count().next_multiple_of(2), Vec2::ZERO);
    let mut pairs = points.as_chunks_mut::<2>().0.iter_mut();
    for_each_pair(vertices, deform, slot_world, worlds, &Affine2::IDENTITY, |pair| {
        if let Some(points) = pairs.next() {
            *points = [pair.xy(), pair.zw()];
        }
    });
    points.truncate(vertices.count());
}
