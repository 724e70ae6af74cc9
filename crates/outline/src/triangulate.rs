//! Rings to triangles, in one sweep from top to bottom.
//!
//! The sweep line crosses the inside of the rings in spans. Each span remembers the corners above it that
//! still lack triangles, which always form one concave chain (or two, just after spans have merged).

use glam::IVec2;

use crate::contour::Ring;
use crate::lattice::turn;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
}

struct Chain {
    corners: Vec<u32>,
    /// The side that its last corner is on.
    side: Side,
}

/// The numbers of an edge's upper and lower corners.
type Edge = [u32; 2];

struct Span {
    left: Edge,
    right: Edge,
    chain: Chain,
    /// The chain of a span that has merged into this one from the right.
    merged: Option<Chain>,
}

struct Mesh<'a> {
    places: &'a [IVec2],
    triangles: Vec<[u32; 3]>,
}

/// Triangles of positive area over the corners of `rings`, numbered in order. No two rings may touch.
pub(crate) fn triangulate(rings: &[Ring], places: &[IVec2]) -> Vec<[u32; 3]> {
    // Each corner between its neighbours on its ring.
    let mut corners: Vec<[u32; 3]> = Vec::with_capacity(places.len());
    for ring in rings {
        let (first, count) = (corners.len() as u32, ring.len() as u32);
        corners.extend((0..count).map(|at| [at + count - 1, at, at + 1].map(|at| first + at % count)));
    }
    corners.sort_unstable_by_key(|&[_, at, _]| (places[at as usize].y, places[at as usize].x));
    let mut mesh = Mesh { places, triangles: Vec::with_capacity(places.len()) };
    let mut spans = Vec::new();
    for corner in corners {
        mesh.sweep(&mut spans, corner);
    }
    mesh.triangles
}

impl Mesh<'_> {
    fn turn(&self, triangle: [u32; 3]) -> i64 {
        let [a, b, c] = triangle.map(|at| self.places[at as usize]);
        turn(a, b, c)
    }

    /// Rings run up their left sides and down their right sides.
    fn sweep(&mut self, spans: &mut Vec<Span>, [previous, corner, next]: [u32; 3]) {
        let is_right_of = |[top, bottom]: Edge| self.turn([top, bottom, corner]) < 0;
        let at = spans.partition_point(|span| is_right_of(span.right));
        let (left, right) = ([corner, previous], [corner, next]);
        let is_inside = spans.get(at).is_some_and(|span| is_right_of(span.left));
        let ends = spans.get(at).map_or([false; 2], |span| [span.left[1] == corner, span.right[1] == corner]);
        match ends {
            [true, true] => {
                let span = spans.remove(at);
                span.merged.iter().chain([&span.chain]).for_each(|chain| self.fan(chain, corner));
            }
            [true, false] => {
                self.pass(&mut spans[at], corner, Side::Left);
                spans[at].left = left;
            }
            [false, true] => {
                self.pass(&mut spans[at], corner, Side::Right);
                spans[at].right = right;
                if spans.get(at + 1).is_some_and(|beside| beside.left[1] == corner) {
                    let mut beside = spans.remove(at + 1);
                    self.pass(&mut beside, corner, Side::Left);
                    (spans[at].right, spans[at].merged) = (beside.right, Some(beside.chain));
                }
            }
            [false, false] if is_inside => {
                let chain = self.split(&mut spans[at], corner);
                let right = std::mem::replace(&mut spans[at].right, right);
                spans.insert(at + 1, Span { left, right, chain, merged: None });
            }
            [false, false] => {
                let chain = Chain { corners: vec![corner], side: Side::Left };
                spans.insert(at, Span { left, right, chain, merged: None });
            }
        }
    }

    /// Takes in a corner on one side of a span, which leaves the span with one chain.
    fn pass(&mut self, span: &mut Span, corner: u32, side: Side) {
        if let Some(mut ended) = span.merged.take() {
            if side == Side::Left {
                std::mem::swap(&mut ended, &mut span.chain);
            }
            self.fan(&ended, corner);
        }
        self.extend(&mut span.chain, corner, side);
    }

    /// Takes in a corner in the middle of a span. The span keeps the left chain; the right one is returned.
    fn split(&mut self, span: &mut Span, corner: u32) -> Chain {
        let mut right = span.merged.take().unwrap_or_else(|| {
            let Chain { corners, side } = &span.chain;
            let fresh = Chain { corners: corners[corners.len() - 1..].to_vec(), side: *side };
            if fresh.side == Side::Left { std::mem::replace(&mut span.chain, fresh) } else { fresh }
        });
        self.extend(&mut span.chain, corner, Side::Right);
        self.extend(&mut right, corner, Side::Left);
        right
    }

    fn extend(&mut self, chain: &mut Chain, corner: u32, side: Side) {
        if side == chain.side {
            while let [.., earlier, last] = chain.corners[..]
                && self.add(earlier, last, corner, side)
            {
                chain.corners.pop();
            }
        } else {
            self.fan(chain, corner);
            chain.corners.drain(..chain.corners.len() - 1);
            chain.side = side;
        }
        chain.corners.push(corner);
    }

    fn fan(&mut self, chain: &Chain, corner: u32) {
        for pair in chain.corners.windows(2) {
            self.add(pair[0], pair[1], corner, chain.side);
        }
    }

    /// Adds the triangle if it lies inside, and says whether it did.
    fn add(&mut self, earlier: u32, last: u32, corner: u32, side: Side) -> bool {
        let triangle = if side == Side::Right { [earlier, last, corner] } else { [last, earlier, corner] };
        let is_inside = self.turn(triangle) > 0;
        self.triangles.extend(is_inside.then_some(triangle));
        is_inside
    }
}
