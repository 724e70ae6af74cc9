//! Writing a topology's vertices and indices.
//!
//! Vertices go four at a time, so the padding of one part spills on the next, which then writes over it.

use std::ops::Range;

use bytemuck::{Pod, cast};
use glam::{Affine2, Vec2, Vec3, Vec4};
use marionet_core::Color;

use super::VertexLayout;
use super::clip::Corner;
use super::layout::Format;
use super::shown::place;
use super::tint::{Tint, from_bytes};
use super::topology::{Counts, Part, Source, Topology};
use crate::Skeleton;
use crate::pose::SlotPose;
use crate::rig::{Body, Shape, SlotId};
use crate::skin::{self, Column, Kernel, Points, Skinning};

/// Some neighbouring parts of a character. It writes them at the start of the memory that it is given.
#[derive(Clone)]
pub(super) struct Writer<'a> {
    skeleton: &'a Skeleton,
    topology: &'a Topology,
    parts: Range<usize>,
    /// How much of the clipper's output belongs to earlier parts.
    clipped_before: Counts,
}

/// One part with all that is known about it.
struct Entry<'a> {
    shape: &'a Shape,
    slot: SlotId,
    is_premultiplied: bool,
    /// Its places in the memory that is written.
    vertices: Range<usize>,
    indices: Range<usize>,
    /// What a clip has left of it.
    clipped: Option<(&'a [Corner], &'a [u32])>,
}

pub(super) trait Index: Copy {
    fn narrowed(index: u32) -> Self;
}

impl Index for u16 {
    #[inline(always)]
    fn narrowed(index: u32) -> Self {
        index as Self
    }
}

impl Index for u32 {
    #[inline(always)]
    fn narrowed(index: u32) -> Self {
        index
    }
}

impl<'a> Writer<'a> {
    /// For all parts.
    #[inline(always)]
    pub(super) fn new(skeleton: &'a Skeleton, topology: &'a Topology) -> Self {
        Self { skeleton, topology, parts: 0..topology.parts.len(), clipped_before: Counts::default() }
    }

    /// Splits off the first parts, which have so many vertices.
    pub(super) fn take(&mut self, vertices: usize) -> Self {
        let mut taken = self.clone();
        for entry in taken.entries().take_while(|entry| entry.vertices.end <= vertices) {
            self.parts.start += 1;
            if entry.clipped.is_some() {
                self.clipped_before.vertices += entry.vertices.len() as u32;
                self.clipped_before.indices += entry.indices.len() as u32;
            }
        }
        taken.parts.end = self.parts.start;
        taken
    }

    #[inline(always)]
    fn entries(&self) -> impl Iterator<Item = Entry<'a>> + use<'a> {
        let (topology, origin) = (self.topology, self.topology.start_of(self.parts.start));
        let (mut corners, mut fans) = self.clipped();
        let (mut vertex, mut index) = (0, 0);
        let parts = topology.parts[self.parts.clone()].iter().zip(&topology.details[self.parts.clone()]);
        parts.map(
            #[inline(always)]
            move |(part, detail)| {
                let vertices = vertex..(detail.end.vertices - origin.vertices) as usize;
                let indices = index..(detail.end.indices - origin.indices) as usize;
                (vertex, index) = (vertices.end, indices.end);
                let clipped = (part.source == Source::Clipper)
                    .then(|| corners.split_off(..vertices.len()).zip(fans.split_off(..indices.len())));
                let (slot, is_premultiplied) = (detail.slot, part.is_premultiplied);
                Entry {
                    shape: &part.shape,
                    slot,
                    is_premultiplied,
                    vertices,
                    indices,
                    clipped: clipped.flatten(),
                }
            },
        )
    }

    /// The clipper's output, from the first part on.
    #[inline(always)]
    fn clipped(&self) -> (&'a [Corner], &'a [u32]) {
        let Counts { vertices, indices } = self.clipped_before;
        self.topology.clipper.as_ref().map_or((&[], &[]), |clipper| {
            (&clipper.kept.corners[vertices as usize..], &clipper.kept.indices[indices as usize..])
        })
    }

    #[inline]
    pub(super) fn write_positions(&self, memory: &mut [u8], layout: &VertexLayout) {
        let Format { stride, position, depth, .. } = layout.format;
        if position.is_none() && depth.is_none() {
            return;
        }
        let (stride, transform) = (usize::from(stride), &layout.transform);
        let is_whole = self.parts.len() == self.topology.parts.len();
        let shared = if is_whole { self.shared_points() } else { None };
        if let Some(offset) = position {
            let column = Column::new(memory, stride, offset.into());
            if stride == 8 {
                skin::run(Positions { writer: self, shared, transform, target: Pairs::<true>(column) });
            } else {
                skin::run(Positions { writer: self, shared, transform, target: Pairs::<false>(column) });
            }
        }
        if let Some(offset) = depth {
            self.write_depths(Column::new(memory, stride, offset.into()), layout.to_depth, shared);
        }
    }

    fn write_depths(&self, mut column: Column<'_, f32>, to_depth: Vec3, shared: Option<&[[Vec2; 4]]>) {
        if to_depth.truncate() == Vec2::ZERO {
            return column.fill(0..usize::MAX, to_depth.z);
        }
        let transform = &Affine2::from_cols(Vec2::X * to_depth.x, Vec2::X * to_depth.y, Vec2::X * to_depth.z);
        skin::run(Positions { writer: self, shared, transform, target: column });
    }

    /// The vertices in skeleton space, if the character shows a pose that it shares.
    #[inline(always)]
    fn shared_points(&self) -> Option<&'a [[Vec2; 4]]> {
        let topology = self.topology;
        let parts = topology.parts.iter().zip(&topology.details);
        let deformed =
            parts.filter(|(part, _)| part.source == Source::BonesAndDeform).map(|(_, detail)| detail.slot);
        let count = topology.total.vertices as usize;
        self.skeleton.shared_points(|| topology.signature(), count, deformed, &|points| {
            let mut pairs = vec![[0.0f32; 2]; count];
            let column = Column::new(bytemuck::cast_slice_mut(&mut pairs), 8, 0);
            let transform = &Affine2::IDENTITY;
            skin::run(Positions { writer: self, shared: None, transform, target: Pairs::<true>(column) });
            points.iter_mut().zip(pairs).for_each(|(point, pair)| *point = pair.into());
        })
    }

    /// Texture coordinates and colours.
    pub(super) fn write_attributes(&self, memory: &mut [u8], layout: &VertexLayout) {
        let Format { uv, color, dark, .. } = layout.format;
        if uv.or(color).or(dark).is_some() {
            skin::run(Attributes { writer: self, memory, layout });
        }
    }

    /// The same for some of all parts, where nothing is clipped.
    pub(super) fn write_attributes_of(&self, parts: Range<usize>, memory: &mut [u8], layout: &VertexLayout) {
        let byte = |part| self.topology.start_of(part).vertices as usize * usize::from(layout.format.stride);
        let memory = &mut memory[byte(parts.start)..byte(parts.end)];
        Self { parts, ..self.clone() }.write_attributes(memory, layout);
    }

    /// The colours of those of all parts that have changed theirs.
    pub(super) fn write_colors_since(&self, recolorings: u32, memory: &mut [u8], layout: &VertexLayout) {
        if layout.format.color.or(layout.format.dark).is_none() {
            return;
        }
        // Slots that share a bit with a changed one are written too, which does no harm.
        let bit = |slot: SlotId| 1u64 << (slot.index() % 64);
        let changed = self.skeleton.revisions().colors.since(recolorings);
        let changed = changed.map_or(u64::MAX, |slots| slots.fold(0, |bits, slot| bits | bit(slot)));
        let (topology, mut palette) = (self.topology, Palette::new(self.skeleton, layout.tint));
        let mut write = |entry: Entry<'_>| entry.write_colors(palette.tint(&entry), memory, &layout.format);
        if topology.is_cut {
            return self.entries().filter(|entry| changed & bit(entry.slot) != 0).for_each(write);
        }
        for (at, detail) in
            topology.details.iter().enumerate().filter(|(_, detail)| changed & bit(detail.slot) != 0)
        {
            let (Part { shape, is_premultiplied, .. }, start) = (&topology.parts[at], topology.start_of(at));
            write(Entry {
                shape,
                slot: detail.slot,
                is_premultiplied: *is_premultiplied,
                vertices: start.vertices as usize..detail.end.vertices as usize,
                indices: start.indices as usize..detail.end.indices as usize,
                clipped: None,
            });
        }
    }

    pub(super) fn write_indices<I: Index>(&self, memory: &mut [I], base: u32) {
        skin::run(Indices { writer: self, memory, base });
    }
}

/// Where positions go.
trait Target {
    fn put(&mut self, first: usize, points: [[f32; 2]; 4]);
}

struct Pairs<'a, const IS_PACKED: bool>(Column<'a, [f32; 2]>);

impl<const IS_PACKED: bool> Target for Pairs<'_, IS_PACKED> {
    #[inline(always)]
    fn put(&mut self, first: usize, points: [[f32; 2]; 4]) {
        self.0.put_four::<IS_PACKED>(first, points);
    }
}

/// Takes x alone.
impl Target for Column<'_, f32> {
    #[inline(always)]
    fn put(&mut self, first: usize, [a, b, c, d]: [[f32; 2]; 4]) {
        self.put_four::<false>(first, [a[0], b[0], c[0], d[0]]);
    }
}

struct Positions<'a, T> {
    writer: &'a Writer<'a>,
    /// In place of skinning.
    shared: Option<&'a [[Vec2; 4]]>,
    transform: &'a Affine2,
    target: T,
}

impl<T: Target> Kernel for Positions<'_, T> {
    #[inline(always)]
    fn run<P: Points>(self) {
        let Self { writer, shared, transform, mut target } = self;
        let (topology, worlds, transform) =
            (writer.topology, writer.skeleton.bone_worlds(), P::spread(transform));
        if let Some(fours) = shared {
            for (at, four) in fours.iter().enumerate() {
                target.put(4 * at, P::load(four).moved(&transform).to_array());
            }
            return;
        }
        let (mut first, mut clipped) = (0, 0);
        for (index, Part { shape, bone, source, .. }) in
            writer.parts.clone().zip(&topology.parts[writer.parts.clone()])
        {
            let slot_world = &worlds[bone.index()];
            let vertices = match (&shape.body, source) {
                (Body::Quad { corners, .. }, Source::Bones) => {
                    let corners = P::load(corners).moved(&P::spread(slot_world));
                    target.put(first, corners.moved(&transform).to_array());
                    first += 4;
                    continue;
                }
                (Body::Mesh(mesh), Source::Bones | Source::BonesAndDeform) => Some(&mesh.vertices),
                (Body::Cut(cut), Source::Bones) => cut.undeformed.as_ref(),
                _ => None,
            };
            let deform = if *source == Source::BonesAndDeform { writer.deform_of(index) } else { &[] };
            let (skinning, mut next) = (Skinning { deform, slot_world, worlds }, first);
            if let Some(vertices) = vertices {
                skinning.for_each_four(
                    vertices,
                    #[inline(always)]
                    |points: P| {
                        target.put(next, points.moved(&transform).to_array());
                        next += 4;
                    },
                );
                first += vertices.count();
                continue;
            }
            let points = &mut *topology.points.borrow_mut();
            first += writer.place_padded(index, skinning, &mut clipped, points);
            for four in points.as_chunks().0 {
                target.put(next, P::load(four).moved(&transform).to_array());
                next += 4;
            }
        }
    }
}

impl<'a> Writer<'a> {
    #[inline(always)]
    fn deform_of(&self, part: usize) -> &'a [Vec4] {
        &self.skeleton.shown_pose().slots[self.topology.details[part].slot.index()].deform
    }

    /// The vertices of a part that is not skinned in one step, and how many they are without their padding.
    /// `clipped` counts the clipper's vertices that have been used.
    #[inline(never)]
    fn place_padded(
        &self,
        index: usize,
        skinning: Skinning<'_>,
        clipped: &mut usize,
        points: &mut Vec<Vec2>,
    ) -> usize {
        let (part, topology) = (&self.topology.parts[index], self.topology);
        let count = (topology.details[index].end.vertices - topology.start_of(index).vertices) as usize;
        if part.source == Source::Clipper {
            points.clear();
            points.extend(self.clipped().0[*clipped..][..count].iter().map(|corner| corner.position));
            *clipped += count;
        } else {
            place(&part.shape.body, skinning, points);
        }
        points.resize(count.next_multiple_of(4), Vec2::ZERO);
        count
    }
}

struct Attributes<'a> {
    writer: &'a Writer<'a>,
    memory: &'a mut [u8],
    layout: &'a VertexLayout,
}

impl Kernel for Attributes<'_> {
    #[inline(always)]
    fn run<P: Points>(self) {
        let Self { writer, memory, layout } = self;
        let (format, mut palette) = (&layout.format, Palette::new(writer.skeleton, layout.tint));
        let (stride, uv) = (usize::from(format.stride), format.uv.map(usize::from));
        // Most hosts keep all three together, and one store then does for a vertex.
        let is_joined =
            format.uv.is_some_and(|uv| (format.color, format.dark) == (Some(uv + 8), uv.checked_add(12)));
        if let Some(uv) = uv.filter(|_| is_joined) {
            let mut column = Column::<[[f32; 2]; 2]>::new(memory, stride, uv);
            for entry in writer.entries() {
                let Tint { color, dark } = palette.tint(&entry);
                let colors = cast([color, dark]);
                entry.write_uvs::<P, _>(&mut column, |uv| [uv, colors]);
            }
        } else if let Some(uv) = uv {
            let mut column = Column::new(memory, stride, uv);
            for entry in writer.entries() {
                entry.write_uvs::<P, _>(&mut column, |uv| uv);
            }
        }
        for entry in writer.entries() {
            if !is_joined {
                entry.write_colors(palette.tint(&entry), memory, format);
            } else if entry.has_faded() {
                entry.write_faded(palette.tint(&entry), memory, format);
            }
        }
    }
}

impl Entry<'_> {
    #[inline(always)]
    fn write_uvs<P: Points, T: Pod>(&self, column: &mut Column<'_, T>, value: impl Fn([f32; 2]) -> T) {
        if let Some((corners, _)) = self.clipped {
            for (at, corner) in self.vertices.clone().zip(corners) {
                column.put(at, value(corner.uv.into()));
            }
            return;
        }
        let to_uv = P::spread(&self.shape.to_uv);
        for (at, uvs) in self.shape.body.uvs().iter().enumerate() {
            let [a, b, c, d] = P::load(uvs).moved(&to_uv).to_array();
            column.put_four::<false>(self.vertices.start + 4 * at, [value(a), value(b), value(c), value(d)]);
        }
    }

    fn write_colors(&self, tint: Tint, memory: &mut [u8], format: &Format) {
        let stride = format.stride.into();
        if let Some(offset) = format.color.filter(|color| format.dark == Some(color + 4)) {
            Column::new(memory, stride, offset.into()).fill(self.vertices.clone(), [tint.color, tint.dark]);
        } else {
            for (offset, color) in [(format.color, tint.color), (format.dark, tint.dark)] {
                offset
                    .inspect(|&at| Column::new(memory, stride, at.into()).fill(self.vertices.clone(), color));
            }
        }
        if self.has_faded() {
            self.write_faded(tint, memory, format);
        }
    }

    #[inline(always)]
    fn has_faded(&self) -> bool {
        !self.shape.body.faded().is_empty()
    }

    /// The colours of vertices on the fading rim of a cut.
    #[inline(never)]
    fn write_faded(&self, tint: Tint, memory: &mut [u8], format: &Format) {
        let mut write = |vertex: usize, opacity: f32| {
            let Tint { color, dark } = tint.faded(opacity);
            for (offset, color) in [(format.color, color), (format.dark, dark)] {
                let Some(offset) = offset else { continue };
                Column::new(memory, format.stride.into(), offset.into())
                    .put(self.vertices.start + vertex, color);
            }
        };
        match self.clipped {
            Some((corners, _)) => {
                corners.iter().enumerate().for_each(|(at, corner)| write(at, corner.opacity))
            }
            None => self.shape.body.faded().iter().for_each(|&(at, opacity)| write(at as usize, opacity)),
        }
    }
}

/// Turns parts' colours into bytes. Neighbouring slots are mostly alike, so it keeps the last.
struct Palette<'a> {
    slots: &'a [SlotPose],
    /// The skeleton's colour times the layout's.
    color: Vec4,
    last: ((Vec4, Vec3, bool), Tint),
}

impl<'a> Palette<'a> {
    #[inline(always)]
    fn new(skeleton: &'a Skeleton, tint: Color) -> Self {
        let last = ((Vec4::NAN, Vec3::NAN, true), Tint { color: tint, dark: tint });
        Self { slots: &skeleton.shown_pose().slots, color: skeleton.color * from_bytes(tint), last }
    }

    #[inline(always)]
    fn tint(&mut self, entry: &Entry<'_>) -> Tint {
        let slot = &self.slots[entry.slot.index()];
        let given @ (light, dark, is_premultiplied) =
            (self.color * slot.color * entry.shape.color, slot.dark, entry.is_premultiplied);
        if self.last.0 != given {
            self.last = (given, Tint::new(light, dark, is_premultiplied));
        }
        self.last.1
    }
}

struct Indices<'a, I> {
    writer: &'a Writer<'a>,
    memory: &'a mut [I],
    base: u32,
}

impl<I: Index> Kernel for Indices<'_, I> {
    #[inline(always)]
    fn run<P: Points>(self) {
        for entry in self.writer.entries() {
            let (first, memory) =
                (self.base + entry.vertices.start as u32, &mut self.memory[entry.indices.start..]);
            let (eights, room) = (entry.shape.body.index_eights(), memory.as_chunks_mut::<8>().0);
            if entry.clipped.is_none() && room.len() >= eights.len() {
                for (room, eight) in room.iter_mut().zip(eights) {
                    *room = std::array::from_fn(|lane| I::narrowed(first + eight[lane]));
                }
            } else {
                let indices = entry.clipped.map_or(entry.shape.body.indices(), |(_, indices)| indices);
                memory.iter_mut().zip(indices).for_each(|(room, index)| *room = I::narrowed(first + index));
            }
        }
    }
}
