//! The vertices of meshes, paths, bounding boxes and clips, laid out for vector skinning.
//!
//! Vertices go in fours. Neighbours mostly hang from the same bones, so a weighted four has one term
//! for each bone that moves any of them: about a third as many terms as there are influences.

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

/// Where a file's influence went, for deform keys to follow.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    /// Four times the term's index, plus the vertex's place in it.
    lane: u32,
    weight: f32,
}

#[derive(Clone, Debug)]
pub enum Layout {
    /// In the space of the slot's bone. Padded with zeros.
    Rigid(Box<[Four]>),
    /// At least one term for each four.
    Weighted { terms: Box<[Term]>, placed: Box<[Placed]> },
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

/// A bone's latest term is remembered under its number modulo this. A clash only costs a term.
const REMEMBERED_BONES: usize = 256;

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
        if counts.iter().map(|&count| u64::from(count)).sum::<u64>() != influences.len() as u64 {
            return Err("the bone weights do not match the number of vertices");
        }
        let mut terms: Vec<Term> = Vec::with_capacity(influences.len() / 2);
        let mut placed = vec![Placed { lane: 0, weight: 0.0 }; influences.len()];
        let (mut next, mut latest) = (0, [u32::MAX; REMEMBERED_BONES]);
        for four in counts.chunks(4) {
            let first_term = terms.len();
            for (lane, &count) in (0..4).zip(four) {
                for _ in 0..count {
                    let influence = &influences[next];
                    let index = &mut latest[influence.bone.index() % REMEMBERED_BONES];
                    let known = terms.get(*index as usize).filter(|_| *index as usize >= first_term);
                    if known.is_none_or(|term| term.bone != influence.bone) {
                        *index = terms.len() as u32;
                        terms.push(Term::empty(influence.bone));
                    }
                    terms[*index as usize].add(lane, influence);
                    placed[next] = Placed { lane: *index * 4 + lane as u32, weight: influence.weight };
                    next += 1;
                }
            }
            if terms.len() == first_term {
                terms.push(Term::empty(BoneId(0)));
            }
            if let Some(last) = terms.last_mut() {
                last.is_last = true;
            }
        }
        let layout = Layout::Weighted { terms: terms.into(), placed: placed.into() };
        Ok(Self { count: counts.len(), layout })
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
            Layout::Weighted { placed, .. } => placed.len() * 2,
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

    /// A deform key from a file's run of `deltas`, the first of which is number `offset` of the
    /// full array. They are deltas for rigid vertices too: do not add the setup positions.
    pub fn deform_key(&self, offset: usize, deltas: &[f32]) -> Result<DeformKey, Fault> {
        if deltas.is_empty() {
            return Ok(DeformKey::default());
        }
        let end = offset.saturating_add(deltas.len());
        if end > self.delta_count() {
            return Err("a deform key has more numbers than its attachment has vertices");
        }
        Ok(scatter((offset..end).zip(deltas).map(|(number, delta)| {
            let Placed { lane, weight } = match &self.layout {
                Layout::Rigid(_) => Placed { lane: number as u32 / 2, weight: 1.0 },
                Layout::Weighted { placed, .. } => placed[number / 2],
            };
            (lane as usize / 4 * 8 + number % 2 * 4 + lane as usize % 4, delta * weight)
        })))
    }
}

impl Term {
    fn empty(bone: BoneId) -> Self {
        Self { positions: Four::default(), weights: Vec4::ZERO, bone, is_last: false }
    }

    fn add(&mut self, lane: usize, influence: &Influence) {
        let weight = Vec4::AXES[lane] * influence.weight;
        self.positions.x += weight * influence.position.x;
        self.positions.y += weight * influence.position.y;
        self.weights += weight;
    }
}

/// Sums values into the lanes that they name, counted across all vectors.
fn scatter(lanes: impl Iterator<Item = (usize, f32)> + Clone) -> DeformKey {
    let vectors = lanes.clone().map(|(lane, _)| lane / 4);
    let (start, last) = vectors.fold((usize::MAX, 0), |(low, high), at| (low.min(at), high.max(at)));
    let mut offsets = vec![Vec4::ZERO; last + 1 - start];
    for (lane, value) in lanes {
        offsets[lane / 4 - start].as_mut()[lane % 4] += value;
    }
    DeformKey { start, offsets: offsets.into() }
}
