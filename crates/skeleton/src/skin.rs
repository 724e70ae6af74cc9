//! Skinning: an attachment's vertices in skeleton space, four at a time.

use glam::{Affine2, Vec2, Vec4, Vec4Swizzles};

use crate::dispatch::vectorized;
use crate::math::{lanes, twice};
use crate::rig::{Four, Layout, Term, Vertices};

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

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(crate) fn parts(&self) -> [Vec4; 3] {
        [self.diagonal, self.across, self.origin]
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

trait FourMaths: Sized {
    /// Moved by `transform`, of whose translation each point gets its share in `weights`.
    fn moved(self, transform: &Affine2, weights: Vec4) -> Self;
    fn plus(self, offsets: [Vec4; 2]) -> Self;
    fn pairs(self) -> [Vec4; 2];
}

impl FourMaths for Four {
    #[inline(always)]
    fn moved(self, transform: &Affine2, weights: Vec4) -> Self {
        let (Self { x, y }, [a, b, c, d]) = (self, transform.matrix2.to_cols_array());
        let origin = transform.translation;
        Self { x: x * a + y * c + weights * origin.x, y: x * b + y * d + weights * origin.y }
    }

    #[inline(always)]
    fn plus(self, [x, y]: [Vec4; 2]) -> Self {
        Self { x: self.x + x, y: self.y + y }
    }

    #[inline(always)]
    fn pairs(self) -> [Vec4; 2] {
        let Self { x, y } = self;
        [Vec4::new(x.x, y.x, x.y, y.y), Vec4::new(x.z, y.z, x.w, y.w)]
    }
}

/// What places an attachment's vertices.
#[derive(Clone, Copy)]
pub(crate) struct Skinning<'a> {
    /// Counts only if it has the vertices' length.
    pub(crate) deform: &'a [Vec4],
    pub(crate) slot_world: &'a Affine2,
    pub(crate) worlds: &'a [Affine2],
}

impl Skinning<'_> {
    /// Calls `each` with the next of `targets` and the next four vertices, as two pairs that `outer` has
    /// moved on. The last four may include padding.
    #[inline(always)]
    pub(crate) fn for_each_four<T>(
        self,
        vertices: &Vertices,
        outer: &Affine2,
        targets: impl Iterator<Item = T>,
        mut each: impl FnMut(T, [Vec4; 2]),
    ) {
        let deform = self.deform.as_chunks::<2>().0;
        match vertices.layout() {
            Layout::Rigid(fours) => {
                let transform = *outer * *self.slot_world;
                let deform = if deform.len() == fours.len() { deform } else { &[] };
                for (index, (target, four)) in targets.zip(fours).enumerate() {
                    let four =
                        if let Some(&offsets) = deform.get(index) { four.plus(offsets) } else { *four };
                    each(target, four.moved(&transform, Vec4::ONE).pairs());
                }
            }
            Layout::Weighted { terms, .. } => {
                let (mut next, is_deformed, outer) = (0, deform.len() == terms.len(), *outer);
                for target in targets {
                    let sum = if is_deformed {
                        self.sum_terms(terms, &mut next, |at, four| four.plus(deform[at]))
                    } else {
                        self.sum_terms(terms, &mut next, |_, four| four)
                    };
                    each(target, sum.moved(&outer, Vec4::ONE).pairs());
                }
            }
        }
    }

    /// Adds up the terms of four vertices, which start at `next`.
    #[inline(always)]
    fn sum_terms(self, terms: &[Term], next: &mut usize, deformed: impl Fn(usize, Four) -> Four) -> Four {
        let mut sum = Four::default();
        while let Some(term) = terms.get(*next) {
            let pull = deformed(*next, term.positions).moved(&self.worlds[term.bone.index()], term.weights);
            sum = sum.plus([pull.x, pull.y]);
            *next += 1;
            if term.is_last {
                break;
            }
        }
        sum
    }

    /// Replaces the contents of `points` with the vertices in skeleton space.
    pub(crate) fn place(self, vertices: &Vertices, points: &mut Vec<Vec2>) {
        points.resize(vertices.count().next_multiple_of(4), Vec2::ZERO);
        let fours = points.as_chunks_mut::<4>().0.iter_mut();
        vectorized(
            #[inline(always)]
            || {
                self.for_each_four(vertices, &Affine2::IDENTITY, fours, |points, [first, second]| {
                    *points = [first.xy(), first.zw(), second.xy(), second.zw()];
                });
            },
        );
        points.truncate(vertices.count());
    }
}
