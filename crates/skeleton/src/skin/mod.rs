//! Skinning: an attachment's vertices in skeleton space, four at a time.
//!
//! The loops are written once, over [`Points`]. Every kind of `Points` multiplies and adds in the same
//! order and never fuses the two, so all processors give the same bits.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod column;
mod portable;

use glam::{Affine2, Vec2, Vec4};

pub(crate) use column::Column;

use crate::rig::{Four, Layout, Term, Vertices};

/// Four points in vector registers.
pub(crate) trait Points: Copy {
    /// An affine transform, spread over vectors.
    type Transform: Copy;
    /// What [`pulled`](Self::pulled) wants to have in a register.
    type Shuffle: Copy;

    fn shuffle() -> Self::Shuffle;
    fn spread(transform: &Affine2) -> Self::Transform;
    fn load(points: &[Vec2; 4]) -> Self;
    /// `points` moved by `bone`, of whose translation each gets its share in `weights`.
    fn pulled(points: Four, weights: Vec4, bone: &Self::Transform, shuffle: Self::Shuffle) -> Self;
    fn moved(self, transform: &Self::Transform) -> Self;
    fn plus(self, other: Self) -> Self;
    fn to_array(self) -> [[f32; 2]; 4];
}

/// Work that is compiled for each kind of [`Points`]. Mark `run`, and all that it calls, `#[inline(always)]`.
pub(crate) trait Kernel {
    fn run<P: Points>(self);
}

/// Runs `kernel` with the best instructions that the processor has.
#[inline(always)]
pub(crate) fn run(kernel: impl Kernel) {
    #[cfg(target_arch = "x86_64")]
    let Err(kernel) = avx2::run(kernel) else { return };
    portable::run(kernel);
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
    /// Calls `each` with every four vertices in turn. The last four may include padding.
    #[inline(always)]
    pub(crate) fn for_each_four<P: Points>(self, vertices: &Vertices, mut each: impl FnMut(P)) {
        let deform = self.deform.as_chunks::<2>().0;
        match vertices.layout() {
            Layout::Rigid(fours) => {
                let (bone, shuffle) = (P::spread(self.slot_world), P::shuffle());
                if deform.len() == fours.len() {
                    for (four, offsets) in fours.iter().zip(deform) {
                        each(P::pulled(deformed(four, offsets), Vec4::ONE, &bone, shuffle));
                    }
                } else {
                    for &four in fours {
                        each(P::pulled(four, Vec4::ONE, &bone, shuffle));
                    }
                }
            }
            Layout::Weighted { terms, .. } if deform.len() == terms.len() => {
                let pulls = terms.iter().zip(deform);
                self.sum(pulls.map(|(term, offsets)| (term, deformed(&term.positions, offsets))), each);
            }
            Layout::Weighted { terms, .. } => self.sum(terms.iter().map(|term| (term, term.positions)), each),
        }
    }

    /// Adds up the terms of each four vertices.
    #[inline(always)]
    fn sum<'t, P: Points>(self, mut terms: impl Iterator<Item = (&'t Term, Four)>, mut each: impl FnMut(P)) {
        let shuffle = P::shuffle();
        while let Some((mut term, points)) = terms.next() {
            let mut sum = self.pull::<P>(term, points, shuffle);
            while !term.is_last
                && let Some((next, points)) = terms.next()
            {
                (term, sum) = (next, sum.plus(self.pull(next, points, shuffle)));
            }
            each(sum);
        }
    }

    #[inline(always)]
    fn pull<P: Points>(self, term: &Term, points: Four, shuffle: P::Shuffle) -> P {
        P::pulled(points, term.weights, &P::spread(&self.worlds[term.bone.index()]), shuffle)
    }

    /// Replaces the contents of `points` with the vertices in skeleton space.
    pub(crate) fn place(self, vertices: &Vertices, points: &mut Vec<Vec2>) {
        points.resize(vertices.count().next_multiple_of(4), Vec2::ZERO);
        run(Place { skinning: self, vertices, points });
        points.truncate(vertices.count());
    }
}

#[inline(always)]
fn deformed(four: &Four, [x, y]: &[Vec4; 2]) -> Four {
    Four { x: four.x + *x, y: four.y + *y }
}

struct Place<'a> {
    skinning: Skinning<'a>,
    vertices: &'a Vertices,
    points: &'a mut [Vec2],
}

impl Kernel for Place<'_> {
    #[inline(always)]
    fn run<P: Points>(self) {
        let mut fours = self.points.as_chunks_mut::<4>().0.iter_mut();
        self.skinning.for_each_four(
            self.vertices,
            #[inline(always)]
            |points: P| {
                if let Some(four) = fours.next() {
                    let [a, b, c, d] = points.to_array();
                    *four = [a.into(), b.into(), c.into(), d.into()];
                }
            },
        );
    }
}
