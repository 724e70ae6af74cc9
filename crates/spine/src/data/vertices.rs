//! The vertices of meshes, paths, bounding boxes and clips, laid out for vector skinning.
//!
//! Vertices go in fours. Neighbours mostly hang from the same bones, so a weighted four has one term
//! for each bone that moves any of them: about a third as many terms as there are influences.

use std::ops::Range;

use glam::{Vec2, Vec4};

use super::{BoneId, Fault, Placed, Weights};

/// One bone's pull on a vertex, as files store it.
#[derive(Clone, Copy, Debug)]
pub struct Influence {
    pub bone: BoneId,
    /// In that bone's space.
    pub position: Vec2,
    pub weight: f32,
}

/// Four points.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Four {
    pub x: Vec4,
    pub y: Vec4,
}

/// One bone's pull on four vertices.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    /// In the bone's space, each times its weight.
    pub positions: Four,
    pub weights: Vec4,
    pub bone: BoneId,
    /// Whether the four are complete after this term.
    pub is_last: bool,
}

#[derive(Clone, Debug)]
pub enum Layout {
    /// In the space of the slot's bone. Padded with zeros.
    Rigid(Box<[Four]>),
    /// At least one term for each four.
    Weighted {
        terms: Box<[Term]>,
        /// The numbers that the reader gave to the file's influences.
        influences: Range<usize>,
    },
}

#[derive(Clone, Debug)]
pub struct Vertices {
    count: usize,
    layout: Layout,
}

/// A run of deform offsets in the layout of [`Vertices`], x and y in turn; all others are zero.
#[derive(Clone, Debug, Default)]
pub struct DeformKey {
    pub start: usize,
    pub offsets: Box<[Vec4]>,
}

impl Vertices {
    /// Vertices in the space of the slot's bone, from x, y pairs. A stray last number is dropped.
    pub fn rigid(coordinates: &[f32]) -> Self {
        let count = coordinates.len() / 2;
        let fours = coordinates[..count * 2].chunks(8).map(|chunk| {
            let axis = |first: usize| {
                Vec4::from_array([0, 2, 4, 6].map(|at| chunk.get(first + at).map_or(0.0, |&x| x)))
            };
            Four { x: axis(0), y: axis(1) }
        });
        Self { count, layout: Layout::Rigid(fours.collect()) }
    }

    /// Vertex `i` takes the next `counts[i]` influences. The caller has checked the bone ids.
    pub fn weighted(counts: &[u32], influences: &[Influence]) -> Result<Self, Fault> {
        const MISMATCH: Fault = "the bone weights do not match the number of vertices";
        let (mut weights, mut pulls) = (Weights::default(), influences.iter());
        weights.start(influences.iter().map(|influence| influence.bone.index() + 1).max().unwrap_or(0));
        for &count in counts {
            weights.add_vertex(count as usize, || pulls.next().copied().ok_or(MISMATCH))?;
        }
        if pulls.len() == 0 { Ok(weights.finish()) } else { Err(MISMATCH) }
    }

    pub(super) fn of_terms(count: usize, terms: &[Term], influences: Range<usize>) -> Self {
        Self { count, layout: Layout::Weighted { terms: terms.into(), influences } }
    }

    /// The number of vertices.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The length of a slot's deform array for these vertices.
    #[inline]
    pub fn deform_len(&self) -> usize {
        match &self.layout {
            Layout::Rigid(fours) => fours.len() * 2,
            Layout::Weighted { terms, .. } => terms.len() * 2,
        }
    }

    /// How many numbers a file's full array of deform deltas has.
    pub fn delta_count(&self) -> usize {
        match &self.layout {
            Layout::Rigid(_) => self.count * 2,
            Layout::Weighted { influences, .. } => influences.len() * 2,
        }
    }

    /// The bones that the vertices are weighted to, with repeats.
    pub fn bones(&self) -> impl Iterator<Item = BoneId> {
        let terms: &[Term] = match &self.layout {
            Layout::Rigid(_) => &[],
            Layout::Weighted { terms, .. } => terms,
        };
        terms.iter().map(|term| term.bone)
    }

    /// What pulls each vertex. `None` for rigid ones.
    pub fn influences(&self) -> Option<Vec<Vec<Influence>>> {
        let Layout::Weighted { terms, .. } = &self.layout else { return None };
        let (mut vertices, mut first) = (vec![Vec::new(); self.count], 0);
        for &Term { positions, weights, bone, is_last } in terms {
            for (lane, pulls) in vertices[first..].iter_mut().take(4).enumerate() {
                let (weight, position) = (weights[lane], Vec2::new(positions.x[lane], positions.y[lane]));
                pulls.extend((weight != 0.0).then(|| Influence {
                    bone,
                    position: position / weight,
                    weight,
                }));
            }
            first += if is_last { 4 } else { 0 };
        }
        Some(vertices)
    }

    /// Points the weights at other bones, to move the vertices to another rig.
    pub fn map_bones(&mut self, mut map: impl FnMut(BoneId) -> BoneId) {
        if let Layout::Weighted { terms, .. } = &mut self.layout {
            terms.iter_mut().for_each(|term| term.bone = map(term.bone));
        }
    }

    /// A deform key from a file's run of `deltas`, which are the `numbers` of the full array. They are deltas
    /// for rigid vertices too. `placed` is the reader's, and `allow` is told the bytes before they are taken.
    pub(crate) fn deform_key<E>(
        &self,
        numbers: Range<usize>,
        deltas: &[f32],
        placed: &[Placed],
        allow: impl FnOnce(usize) -> Result<(), E>,
    ) -> Result<DeformKey, E> {
        let pairs = numbers.start / 2..numbers.end.div_ceil(2);
        match &self.layout {
            Layout::Rigid(_) => {
                let lanes = pairs.map(|vertex| Placed { lane: vertex as u32, weight: 1.0 });
                scatter(lanes, numbers.start % 2, deltas, allow)
            }
            Layout::Weighted { influences, .. } => {
                scatter(placed[influences.clone()][pairs].iter().copied(), numbers.start % 2, deltas, allow)
            }
        }
    }
}

/// Sums x, y pairs of `deltas` into `lanes`, of which there is at least one. The first pair lacks `skipped` numbers.
#[inline(always)]
fn scatter<E>(
    mut lanes: impl Iterator<Item = Placed> + Clone,
    skipped: usize,
    deltas: &[f32],
    allow: impl FnOnce(usize) -> Result<(), E>,
) -> Result<DeformKey, E> {
    let (low, high) =
        lanes.clone().fold((u32::MAX, 0), |(low, high), at| (low.min(at.lane), high.max(at.lane)));
    let (first, count) = (low as usize / 4, (high / 4 - low / 4 + 1) as usize);
    allow(count * size_of::<Four>())?;
    let mut fours = vec![[Vec4::ZERO; 2]; count];
    let mut add = |[x, y]: [f32; 2]| {
        let Some(Placed { lane, weight }) = lanes.next() else { return };
        let (four, weights) = (&mut fours[lane as usize / 4 - first], Vec4::AXES[lane as usize % 4] * weight);
        *four = [four[0] + weights * x, four[1] + weights * y];
    };
    let (lone_y, rest) = deltas.split_at(skipped);
    let (pairs, lone_x) = rest.as_chunks();
    lone_y.iter().for_each(|&y| add([0.0, y]));
    pairs.iter().for_each(|&pair| add(pair));
    lone_x.iter().for_each(|&x| add([x, 0.0]));
    Ok(DeformKey { start: 2 * first, offsets: fours.into_flattened().into() })
}
