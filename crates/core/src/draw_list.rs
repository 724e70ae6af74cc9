//! Triangles and runs of state: the only thing that a painter sees.

mod splice;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Affine2;

use crate::reused::Reused;
use crate::{AlphaRule, Blend, Color, Error, Rect, Result, Texture, View};
pub use splice::{Splice, splice_list};

/// The two triangles of a quad whose corners go bottom left, top left, top right, bottom right.
/// Painters look for this pattern, to draw a parallelogram as one shape.
pub const QUAD_INDICES: [u32; 6] = [0, 1, 2, 2, 3, 0];

/// One corner of a triangle: 24 bytes, ready for a vertex buffer.
///
/// With `T` the texture's sample (white if there is no texture) and all bytes read as 0 to 1, a fragment is
///
/// ```text
/// rgb   = T.rgb × color.rgb + (mix(1, T.a, dark.a) − T.rgb) × dark.rgb
/// alpha = T.a × color.a
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In scene space: points, y up. [`View::scene_to_pixels`] takes it to the canvas.
    pub position: [f32; 2],
    /// 0 to 1 across the texture, where `v = 0` is the top row.
    pub uv: [f32; 2],
    /// The tint, already premultiplied where the blend function expects that.
    pub color: Color,
    /// The dark colour of a two-colour tint, and black otherwise. Its alpha is a flag: 255 for a
    /// premultiplied sample, 0 for a straight one.
    pub dark: Color,
}

/// Everything besides vertices that decides how triangles are painted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawState<'a> {
    /// `None` paints the vertex colour alone.
    pub texture: Option<&'a Texture>,
    /// The factors for colour. [`Blend::for_alpha`] gives those for alpha.
    pub blend: Blend,
    /// Paint only inside this, in scene space. [`View::scissor_pixels`] takes it to the canvas.
    pub scissor: Option<Rect>,
    /// A tag that the caller gives meaning to, such as a shader of its own. 0 is plain.
    pub material: u32,
}

impl<'a> DrawState<'a> {
    /// A state with no scissor and the plain material.
    #[inline]
    pub fn new(texture: Option<&'a Texture>, blend: Blend) -> Self {
        Self { texture, blend, scissor: None, material: 0 }
    }

    /// The same with the scissor and material of `placement`.
    #[inline]
    #[must_use]
    pub fn placed(self, placement: &Placement) -> Self {
        Self { scissor: placement.scissor, material: placement.material, ..self }
    }
}

/// What something takes on from the node that it hangs on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// From its own space to scene space.
    pub transform: Affine2,
    /// Multiplies its colours. Straight alpha.
    pub color: Color,
    /// As [`DrawState::scissor`].
    pub scissor: Option<Rect>,
    /// As [`DrawState::material`].
    pub material: u32,
}

impl Default for Placement {
    fn default() -> Self {
        Affine2::IDENTITY.into()
    }
}

impl From<Affine2> for Placement {
    #[inline]
    fn from(transform: Affine2) -> Self {
        Self { transform, color: Color::WHITE, scissor: None, material: 0 }
    }
}

/// Neighbouring triangles that share a state: one draw call for a plain painter.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    texture: Option<Texture>,
    blend: Blend,
    scissor: Option<Rect>,
    material: u32,
    indices: Range<u32>,
}

impl Run {
    /// How its triangles are painted.
    #[inline]
    pub fn state(&self) -> DrawState<'_> {
        let Self { blend, scissor, material, .. } = *self;
        DrawState { texture: self.texture.as_ref(), blend, scissor, material }
    }

    /// Its part of [`DrawList::indices`].
    #[inline]
    pub fn indices(&self) -> Range<usize> {
        self.indices.start as usize..self.indices.end as usize
    }
}

/// A place in a [`DrawList`] between two things that were added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ListMark {
    /// How many vertices come before it.
    pub vertex: u32,
    /// How many indices do.
    pub index: u32,
}

/// Triangles in drawing order, for one [`View`].
///
/// Every index is in range and every run holds whole triangles. Positions can be anything, NaN included.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DrawList {
    view: View,
    vertices: Reused<Vertex>,
    indices: Reused<u32>,
    runs: Reused<Run>,
    refusal: Option<Error>,
}

impl DrawList {
    /// An empty list.
    pub fn new(view: View) -> Self {
        Self { view, ..Self::default() }
    }

    /// Empties the list and keeps its memory.
    pub fn clear(&mut self) {
        self.restart();
        self.runs.drop_spares();
    }

    /// As [`clear`](Self::clear), but faster for a list that is about to be filled with much the same. The
    /// textures that it had stay alive until others take their places, or it is emptied again.
    pub fn restart(&mut self) {
        self.vertices.truncate(0);
        self.indices.truncate(0);
        self.runs.drop_spares();
        self.runs.truncate(0);
        self.refusal = None;
    }

    /// Fails if a character or a scene was left out since the list was last emptied, because drawing it would
    /// have gone over [`memory_bytes`](crate::Limits::memory_bytes). Marionet's painters ask, and yours should.
    pub fn check(&self) -> Result<()> {
        self.refusal.clone().map_or(Ok(()), Err)
    }

    /// The view to paint it for.
    #[inline]
    pub fn view(&self) -> &View {
        &self.view
    }

    /// Changes the view. Vertices are in scene space, so they stay as they are.
    pub fn set_view(&mut self, view: View) {
        self.view = view;
    }

    /// All vertices.
    #[inline]
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// All vertices, for changing in place.
    #[inline]
    pub fn vertices_mut(&mut self) -> &mut [Vertex] {
        &mut self.vertices
    }

    /// Three places in [`vertices`](Self::vertices) for each triangle, in either winding.
    #[inline]
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The runs in drawing order. Neighbours differ in state.
    #[inline]
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// How the canvas's alpha must be blended for this list.
    pub fn alpha_rule(&self) -> AlphaRule {
        let reads_alpha = self.runs.iter().any(|run| run.blend.reads_canvas_alpha());
        if reads_alpha { AlphaRule::LikeColor } else { AlphaRule::Coverage }
    }

    /// Adds a quad whose corners go bottom left, top left, top right, bottom right.
    #[inline]
    pub fn push_quad(&mut self, state: DrawState<'_>, corners: [Vertex; 4]) {
        self.open_run(state);
        self.add_indices(self.vertices.len(), &QUAD_INDICES);
        self.vertices.grow(4).copy_from_slice(&corners);
    }

    /// Adds triangles. `indices` count from the first of `vertices`.
    ///
    /// # Panics
    ///
    /// If an index is out of range or the indices are not whole triangles.
    #[inline]
    pub fn push_mesh<I: Copy + Into<u32>>(
        &mut self,
        state: DrawState<'_>,
        vertices: impl IntoIterator<Item = Vertex>,
        indices: &[I],
    ) {
        if indices.is_empty() {
            return;
        }
        let first = self.vertices.len();
        vertices.into_iter().for_each(|vertex| self.vertices.grow(1)[0] = vertex);
        let highest = indices.iter().fold(0, |highest, &index| highest.max(index.into()));
        assert!(indices.len().is_multiple_of(3), "the indices are not whole triangles");
        assert!((highest as usize) < self.vertices.len() - first, "an index is out of range");
        self.open_run(state);
        self.add_indices(first, indices);
    }

    /// Makes sure that the last run has this state. Something must then be added to it.
    #[inline]
    fn open_run(&mut self, state: DrawState<'_>) {
        if self.runs.last().is_none_or(|run| run.state() != state) {
            self.add_run(state);
        }
    }

    #[inline(always)]
    fn add_run(&mut self, DrawState { texture, blend, scissor, material }: DrawState<'_>) {
        let end = self.indices.len() as u32;
        let run = self.runs.revive_or(|| Run { texture: None, blend, scissor, material, indices: 0..0 });
        // Counting a texture's users is slow, and slower when threads do it at once.
        if run.texture.as_ref() != texture {
            run.texture = texture.cloned();
        }
        (run.blend, run.scissor, run.material, run.indices) = (blend, scissor, material, end..end);
    }

    #[inline(always)]
    fn add_indices<I: Copy + Into<u32>>(&mut self, first_vertex: usize, indices: &[I]) {
        for (added, &index) in self.indices.grow(indices.len()).iter_mut().zip(indices) {
            *added = first_vertex as u32 + index.into();
        }
        self.extend_run();
    }

    #[inline(always)]
    fn extend_run(&mut self) {
        if let Some(run) = self.runs.last_mut() {
            run.indices.end = self.indices.len() as u32;
        }
    }
}

/// Writing into a [`DrawList`] in place, for Marionet's own crates. The caller keeps the indices in range.
pub trait ListEdit {
    /// The present end of the list.
    fn mark(&self) -> ListMark;

    /// Drops all that was added after `mark`.
    fn truncate(&mut self, mark: ListMark);

    /// Adds so many vertices, and runs of so many indices each, and returns where they start. Both hold
    /// whatever was there before.
    fn grow<'a>(&mut self, vertices: usize, runs: impl Iterator<Item = (DrawState<'a>, usize)>) -> ListMark;

    /// Whether `part` is what [`grow`](Self::grow) would add for these vertices and runs.
    fn fits<'a>(
        &self,
        part: Range<ListMark>,
        vertices: usize,
        runs: impl Iterator<Item = (DrawState<'a>, usize)>,
    ) -> bool;

    /// Puts `newer` in place of `part`, if it [`fits`](Self::fits).
    fn overwrite(&mut self, part: Range<ListMark>, newer: &DrawList) -> bool;

    /// All vertices and all indices.
    fn buffers_mut(&mut self) -> (&mut [Vertex], &mut [u32]);

    /// Notes why something was left out, for [`DrawList::check`]. The first reason is kept.
    fn refuse(&mut self, reason: Error);
}

impl ListEdit for DrawList {
    #[inline]
    fn mark(&self) -> ListMark {
        ListMark { vertex: self.vertices.len() as u32, index: self.indices.len() as u32 }
    }

    fn truncate(&mut self, mark: ListMark) {
        self.vertices.truncate(mark.vertex as usize);
        self.indices.truncate(mark.index as usize);
        self.runs.truncate(self.runs.partition_point(|run| run.indices.start < mark.index));
        self.runs.drop_spares();
        if let Some(run) = self.runs.last_mut() {
            run.indices.end = run.indices.end.min(mark.index);
        }
    }

    #[inline]
    fn grow<'a>(&mut self, vertices: usize, runs: impl Iterator<Item = (DrawState<'a>, usize)>) -> ListMark {
        let start = self.mark();
        self.vertices.grow(vertices);
        for (state, indices) in runs {
            self.open_run(state);
            self.indices.grow(indices);
            self.extend_run();
        }
        start
    }

    fn fits<'a>(
        &self,
        part: Range<ListMark>,
        vertices: usize,
        mut runs: impl Iterator<Item = (DrawState<'a>, usize)>,
    ) -> bool {
        let mut end = part.start.index as usize;
        let mut holder = self.runs.partition_point(|run| run.indices().end <= end);
        let is_held = |(state, indices): (DrawState<'_>, usize)| {
            end += indices;
            let Some(run) = self.runs.get(holder) else { return false };
            holder += usize::from(run.indices().end == end);
            run.indices().end >= end && run.state() == state
        };
        (part.end.vertex - part.start.vertex) as usize == vertices
            && runs.all(is_held)
            && end == part.end.index as usize
    }

    fn overwrite(&mut self, part: Range<ListMark>, newer: &Self) -> bool {
        let runs = newer.runs.iter().map(|run| (run.state(), run.indices().len()));
        let (start, fits) = (part.start, self.fits(part, newer.vertices.len(), runs));
        if fits {
            self.vertices[start.vertex as usize..][..newer.vertices.len()].copy_from_slice(&newer.vertices);
            let indices = self.indices[start.index as usize..].iter_mut().zip(newer.indices());
            indices.for_each(|(old, new)| *old = start.vertex + new);
        }
        fits
    }

    #[inline]
    fn buffers_mut(&mut self) -> (&mut [Vertex], &mut [u32]) {
        (&mut self.vertices, &mut self.indices)
    }

    fn refuse(&mut self, reason: Error) {
        self.refusal.get_or_insert(reason);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BlendFactor, Image};

    #[test]
    fn neighbours_merge_only_while_their_state_is_the_same() {
        let [one, twin] = [(); 2].map(|()| Texture::from_image("same", Image::new(1, 1)));
        let mut list = DrawList::default();
        for texture in [&one, &one, &twin, &one] {
            list.push_quad(DrawState::new(Some(texture), Blend::PREMULTIPLIED), Default::default());
        }
        list.push_quad(DrawState::new(Some(&one), Blend::ADDITIVE), Default::default());
        let ranges: Vec<_> = list.runs().iter().map(Run::indices).collect();
        assert_eq!(ranges, [0..12, 12..18, 18..24, 24..30]);
        assert_eq!(list.indices()[6..12], [4, 5, 6, 6, 7, 4]);
    }

    #[test]
    fn a_restarted_list_is_like_a_new_one_and_soon_lets_go_of_old_textures() {
        let [old, new] = [(); 2].map(|()| Texture::from_image("same", Image::new(1, 1)));
        let (mut list, mut fresh) = (DrawList::default(), DrawList::default());
        for blend in [Blend::ADDITIVE, Blend::STRAIGHT] {
            list.push_quad(DrawState::new(Some(&old), blend), Default::default());
        }
        let watched = old.downgrade();
        drop(old);
        list.restart();
        for list in [&mut list, &mut fresh] {
            list.push_quad(DrawState::new(Some(&new), Blend::PREMULTIPLIED), Default::default());
        }
        assert_eq!(list, fresh);
        list.restart();
        assert!(watched.upgrade().is_none());
    }

    #[test]
    fn a_blend_that_reads_canvas_alpha_changes_the_alpha_rule() {
        let mut list = DrawList::default();
        list.push_quad(DrawState::new(None, Blend::ADDITIVE), Default::default());
        assert_eq!(list.alpha_rule(), AlphaRule::Coverage);
        let masked = Blend::new(BlendFactor::DstAlpha, BlendFactor::Zero);
        list.push_quad(DrawState::new(None, masked), Default::default());
        assert_eq!(list.alpha_rule(), AlphaRule::LikeColor);
    }
}
