//! The vertices of meshes, paths, bounding boxes and clips, laid out for vector skinning.
//!
//! Vertices go in fours. Neighbours mostly hang from the same bones, so a weighted four has one term
//! for each bone that moves any of them: about a third as many terms as there are influences.
//!
//! Terms are laid out when they are first needed. Most of a rig with many skins is never shown.

use std::ops::Range;
use std::sync::OnceLock;

use glam::{Vec2, Vec4};

use super::{BoneId, Fault};

/// One bone's pull on a vertex, as files store it.
#[derive(Clone, Copy, Debug)]
pub struct Influence {
    pub bone: BoneId,
    /// In that bone's space.
    pub position: Vec2,
    pub weight: f32,
}

/// An influence, and the number of the vertex that it acts on.
pub type Pull = (u32, Influence);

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
        /// For each influence: four times its term's index, plus the vertex's place in that.
        lanes: Box<[u32]>,
    },
}

#[derive(Clone, Debug)]
pub struct Vertices {
    count: usize,
    /// In file order. `None` for rigid vertices.
    pulls: Option<Box<[Pull]>>,
    layout: OnceLock<Layout>,
}

/// A run of deform offsets in the layout of [`Vertices`], x and y in turn; all others are zero.
#[derive(Clone, Debug, Default)]
pub struct DeformKey {
    pub start: usize,
    pub offsets: Box<[Vec4]>,
}

/// A bone's latest term is remembered under its number modulo this. A clash only costs a term.
const REMEMBERED_BONES: usize = 256;

impl Vertices {
    /// The most memory that an influence takes while it is read and once laid out.
    pub(crate) const BYTES_FOR_A_PULL: usize = 3 * size_of::<Pull>() + size_of::<Term>() + size_of::<u32>();

    /// Vertices in the space of the slot's bone, from x, y pairs. A stray last number is dropped.
    pub fn rigid(coordinates: &[f32]) -> Self {
        let count = coordinates.len() / 2;
        let fours = coordinates[..count * 2].chunks(8).map(|chunk| {
            let axis = |first: usize| {
                Vec4::from_array([0, 2, 4, 6].map(|at| chunk.get(first + at).map_or(0.0, |&x| x)))
            };
            Four { x: axis(0), y: axis(1) }
        });
        Self { count, pulls: None, layout: Layout::Rigid(fours.collect()).into() }
    }

    /// Vertex `i` takes the next `counts[i]` influences. The caller has checked the bone ids.
    pub fn weighted(counts: &[u32], influences: &[Influence]) -> Result<Self, Fault> {
        if counts.iter().map(|&count| u64::from(count)).sum::<u64>() != influences.len() as u64 {
            return Err("the bone weights do not match the number of vertices");
        }
        let vertices =
            (0..).zip(counts).flat_map(|(vertex, &count)| std::iter::repeat_n(vertex, count as usize));
        Ok(Self::pulled(counts.len(), vertices.zip(influences.iter().copied()).collect()))
    }

    /// `pulls` go by rising vertex, each below `count`.
    pub(crate) fn pulled(count: usize, pulls: Box<[Pull]>) -> Self {
        Self { count, pulls: Some(pulls), layout: OnceLock::new() }
    }

    /// The number of vertices.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| lay_out(self.count, self.pulls()))
    }

    /// In file order. Rigid vertices have none.
    pub fn pulls(&self) -> &[Pull] {
        self.pulls.as_deref().unwrap_or_default()
    }

    /// The length of a slot's deform array for these vertices.
    #[inline]
    pub fn deform_len(&self) -> usize {
        match self.layout() {
            Layout::Rigid(fours) => fours.len() * 2,
            Layout::Weighted { terms, .. } => terms.len() * 2,
        }
    }

    /// How many numbers a file's full array of deform deltas has: two for each influence, or each rigid vertex.
    pub fn delta_count(&self) -> usize {
        2 * self.pulls.as_ref().map_or(self.count, |pulls| pulls.len())
    }

    /// The bones that the vertices are weighted to, with repeats.
    pub fn bones(&self) -> impl Iterator<Item = BoneId> {
        let terms: &[Term] = match self.layout() {
            Layout::Rigid(_) => &[],
            Layout::Weighted { terms, .. } => terms,
        };
        terms.iter().map(|term| term.bone)
    }

    /// What pulls each vertex. `None` for rigid ones.
    pub fn influences(&self) -> Option<Vec<Vec<Influence>>> {
        let Layout::Weighted { terms, .. } = self.layout() else { return None };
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
        if let Some(pulls) = &mut self.pulls {
            pulls.iter_mut().for_each(|(_, influence)| influence.bone = map(influence.bone));
            self.layout.take();
        }
    }

    /// A deform key as a file's full array of deltas: a pair for each influence, or each rigid vertex.
    pub fn deltas(&self, key: &DeformKey) -> Vec<Vec2> {
        let at = |lane: usize| {
            let x = (lane / 4 * 2).checked_sub(key.start).filter(|&x| x < key.offsets.len());
            x.map_or(Vec2::ZERO, |x| Vec2::new(key.offsets[x][lane % 4], key.offsets[x + 1][lane % 4]))
        };
        let Layout::Weighted { terms, lanes } = self.layout() else {
            return (0..self.count).map(at).collect();
        };
        let unweighted = |lane: usize| {
            Some(at(lane) / terms[lane / 4].weights[lane % 4]).filter(|delta| delta.is_finite())
        };
        lanes.iter().map(|&lane| unweighted(lane as usize).unwrap_or_default()).collect()
    }

    /// A deform key from a file's run of `deltas`, which are the `numbers` of the full array. They are deltas
    /// for rigid vertices too. `allow` is told the bytes before they are taken.
    pub(crate) fn deform_key<E>(
        &self,
        numbers: Range<usize>,
        deltas: &[f32],
        allow: impl FnOnce(usize) -> Result<(), E>,
    ) -> Result<DeformKey, E> {
        let pairs = numbers.start / 2..numbers.end.div_ceil(2);
        match self.layout() {
            Layout::Rigid(_) => {
                let lanes = pairs.map(|vertex| (vertex as u32, 1.0));
                scatter(lanes, numbers.start % 2, deltas, allow)
            }
            Layout::Weighted { lanes, .. } => {
                let weights = self.pulls()[pairs.clone()].iter().map(|(_, influence)| influence.weight);
                scatter(lanes[pairs].iter().copied().zip(weights), numbers.start % 2, deltas, allow)
            }
        }
    }
}

#[cold]
fn lay_out(count: usize, pulls: &[Pull]) -> Layout {
    let empty = |bone| Term { positions: Four::default(), weights: Vec4::ZERO, bone, is_last: false };
    let (mut terms, mut lanes) = (Vec::with_capacity(pulls.len() / 2), Vec::with_capacity(pulls.len()));
    let (mut pulls, mut latest) = (pulls.iter().peekable(), [usize::MAX; REMEMBERED_BONES]);
    for four in 0..count.div_ceil(4) {
        let first_term = terms.len();
        while let Some(&(vertex, Influence { bone, position, weight })) =
            pulls.next_if(|pull| pull.0 as usize / 4 == four)
        {
            let index = &mut latest[bone.index() % REMEMBERED_BONES];
            if *index < first_term || terms.get(*index).is_none_or(|term: &Term| term.bone != bone) {
                *index = terms.len();
                terms.push(empty(bone));
            }
            let (term, weights) = (&mut terms[*index], Vec4::AXES[vertex as usize % 4] * weight);
            term.positions.x += weights * position.x;
            term.positions.y += weights * position.y;
            term.weights += weights;
            lanes.push(*index as u32 * 4 + vertex % 4);
        }
        match terms[first_term..].last_mut() {
            Some(last) => last.is_last = true,
            None => terms.push(Term { is_last: true, ..empty(BoneId(0)) }),
        }
    }
    Layout::Weighted { terms: terms.into(), lanes: lanes.into() }
}

/// Sums x, y pairs of `deltas`, each times its weight, into at least one lane. The first pair lacks `skipped` numbers.
#[inline(always)]
fn scatter<E>(
    mut lanes: impl Iterator<Item = (u32, f32)> + Clone,
    skipped: usize,
    deltas: &[f32],
    allow: impl FnOnce(usize) -> Result<(), E>,
) -> Result<DeformKey, E> {
    let (low, high) =
        lanes.clone().fold((u32::MAX, 0), |(low, high), (lane, _)| (low.min(lane), high.max(lane)));
    let (first, count) = (low as usize / 4, (high / 4 - low / 4 + 1) as usize);
    allow(count * size_of::<Four>())?;
    let mut fours = vec![[Vec4::ZERO; 2]; count];
    let mut add = |[x, y]: [f32; 2]| {
        let Some((lane, weight)) = lanes.next() else { return };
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
