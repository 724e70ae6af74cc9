//! A posed character, for a host to write into buffers of its own.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use marionet_core::{Error, ErrorKind, Remedy, Result};

use super::topology::Borrowed;
use super::write::{Index, Writer};
use super::{GeometryRun, VertexLayout, Written};
use crate::{Skeleton, SlotId};

/// The triangles of a character as last posed, from [`Skeleton::geometry`].
///
/// Vertices and indices go straight into the caller's memory, and only what has changed is written again.
///
/// ```
/// # use marionet_core::{Color, Image, Limits};
/// # use marionet_skeleton::{Rig, Skeleton, VertexLayout, Written};
/// # let json = br#"{"bones": [{"name": "root"}], "slots": [{"name": "hat", "bone": "root"}]}"#;
/// # let mut hero = Skeleton::new(Rig::from_bytes("hero.json", json, &Limits::default())?);
/// # hero.overlay("hat", Image::filled(40, 20, Color::BLACK))?;
/// let layout = VertexLayout::new(20).position(0).uv(8).color(16);
/// let (mut vertices, mut indices, mut written) = (vec![0; 20 * 1000], vec![0; 3000], Written::default());
/// for frame in 0..3 {
///     hero.advance(1.0 / 60.0);
///     let geometry = hero.geometry()?;
///     if geometry.write_vertices(&mut vertices, &layout, &mut written)? {
///         assert_eq!(frame, 0);
///         geometry.write_indices_u16(&mut indices, 0)?;
///     }
///     for run in geometry.runs() {
///         // Draw `indices[run.indices()]` with `run.texture()` and `run.blend()`.
///     }
/// }
/// assert_eq!(indices[..6], [0, 1, 2, 2, 3, 0]);
/// # Ok::<(), marionet_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Geometry<'a> {
    skeleton: &'a Skeleton,
    topology: Borrowed<'a>,
}

/// What one slot draws of a [`Geometry`]. Both ranges are empty if it draws nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlotRange {
    slot: SlotId,
    vertices: Range<usize>,
    indices: Range<usize>,
}

impl SlotRange {
    /// The slot.
    pub fn slot(&self) -> SlotId {
        self.slot
    }

    /// Its vertices.
    pub fn vertices(&self) -> Range<usize> {
        self.vertices.clone()
    }

    /// Its part of the indices, which may cross runs.
    pub fn indices(&self) -> Range<usize> {
        self.indices.clone()
    }
}

impl Skeleton {
    /// Its triangles as last posed, for drawing from buffers of your own.
    ///
    /// # Errors
    ///
    /// If meshes, overlays and clips multiply into more than a sixteenth of the
    /// [`memory_bytes`](marionet_core::Limits::memory_bytes) that the rig was loaded with.
    #[inline]
    pub fn geometry(&self) -> Result<Geometry<'_>> {
        let mut topology = self.retained.borrow();
        topology.update(self)?;
        Ok(Geometry { skeleton: self, topology })
    }
}

/// As [`Skeleton::geometry`], for one of many that are drawn together. `spent` adds up the memory and
/// work that they take, and this fails once that is over half of the rig's `memory_bytes`.
pub fn geometry_within<'a>(skeleton: &'a Skeleton, spent: &AtomicU64) -> Result<Geometry<'a>> {
    let (geometry, rig) = (skeleton.geometry()?, &skeleton.rig);
    let cost = geometry.topology.cost;
    if spent.fetch_add(cost, Ordering::Relaxed) + cost > (rig.limits.memory_bytes / 2).max(rig.most_drawn()) {
        let cause = format!(
            "the scene's characters together have more triangles than the limit `memory_bytes` of {} allows",
            rig.limits.memory_bytes
        );
        return Err(Error::new(ErrorKind::LimitExceeded, cause).with_remedy(Remedy::RaiseLimit));
    }
    Ok(geometry)
}

/// The slot that each drawn picture belongs to, and its part of the indices. [`Geometry::slots`] goes by where
/// pictures are drawn instead.
pub fn picture_ranges(skeleton: &Skeleton) -> Vec<(SlotId, Range<usize>)> {
    let Ok(Geometry { topology, .. }) = skeleton.geometry() else { return Vec::new() };
    let ranges = topology.details.iter().enumerate().map(|(part, detail)| {
        (detail.slot, topology.start_of(part).indices as usize..detail.end.indices as usize)
    });
    ranges.collect()
}

impl Geometry<'_> {
    /// How many vertices it has.
    #[inline]
    pub fn vertex_count(&self) -> usize {
        self.topology.total.vertices as usize
    }

    /// Three for each triangle.
    #[inline]
    pub fn index_count(&self) -> usize {
        self.topology.total.indices as usize
    }

    /// A number above 0 that stays the same for as long as the indices, texture coordinates, runs and slot
    /// ranges do. No other character of this process has had it.
    #[inline]
    pub fn stamp(&self) -> u64 {
        self.topology.stamp
    }

    /// The runs in drawing order. Neighbours differ in texture or blend.
    #[inline]
    pub fn runs(&self) -> &[GeometryRun] {
        &self.topology.runs
    }

    /// Every slot in drawing order, also the empty ones, so that a host can draw its own nodes between them.
    /// A picture that is drawn [before](crate::Swap::before) or after a slot counts as that slot's.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = SlotRange> {
        let (topology, mut parts) = (&*self.topology, 0);
        topology.order.iter().map(move |&slot| {
            let start = topology.start_of(parts);
            parts +=
                (parts..topology.parts.len()).take_while(|&part| topology.place_of(part) == slot).count();
            let end = topology.start_of(parts);
            let range = |start: u32, end: u32| start as usize..end as usize;
            SlotRange {
                slot,
                vertices: range(start.vertices, end.vertices),
                indices: range(start.indices, end.indices),
            }
        })
    }

    /// Writes the vertices at the start of `memory`, leaving out what `written` says is there already.
    ///
    /// Returns whether they are of another [`stamp`](Self::stamp) than before, so that the indices must be
    /// written too. For attributes in separate buffers, call it for each; packed positions are the fastest.
    ///
    /// # Errors
    ///
    /// If `memory` is shorter than the vertex count times the stride, or attributes overlap or do not fit in the
    /// stride. Nothing is written then.
    #[inline]
    pub fn write_vertices(
        &self,
        memory: &mut [u8],
        layout: &VertexLayout,
        written: &mut Written,
    ) -> Result<bool> {
        let (topology, format) = (&*self.topology, layout.format);
        let is_known = written.format == format && written.stamp != 0;
        if !is_known {
            format.check()?;
        }
        let memory = first(
            memory,
            u64::from(topology.total.vertices) * u64::from(format.stride),
            "bytes of vertices",
        )?;
        let (writer, is_new) = (self.writer(), written.stamp != topology.stamp);
        let recolorings = self.skeleton.revisions().colors.count();
        writer.write_positions(memory, layout);
        let patch = topology.patch.as_ref().filter(|patch| patch.earlier_stamp == written.stamp);
        if is_new && patch.is_none() || !is_known || written.tint != layout.tint {
            writer.write_attributes(memory, layout);
        } else {
            if let Some(patch) = patch {
                writer.write_attributes_of(patch.parts.clone(), memory, layout);
            }
            if written.recolorings != recolorings {
                writer.write_colors_since(written.recolorings, memory, layout);
            }
        }
        *written = Written { stamp: topology.stamp, recolorings, tint: layout.tint, format };
        Ok(is_new)
    }

    /// Writes the indices at the start of `memory`, each plus `base`: the place of the first vertex in its buffer.
    ///
    /// # Errors
    ///
    /// If `memory` is too short, or the last vertex would be past 65,535. Nothing is written then.
    pub fn write_indices_u16(&self, memory: &mut [u16], base: u32) -> Result<()> {
        self.write_indices(memory, base)
    }

    /// The same with 32 bits.
    pub fn write_indices_u32(&self, memory: &mut [u32], base: u32) -> Result<()> {
        self.write_indices(memory, base)
    }

    fn write_indices<I: Index>(&self, memory: &mut [I], base: u32) -> Result<()> {
        let (count, bits) = (self.topology.total.vertices, 8 * size_of::<I>());
        if u64::from(base) + u64::from(count) > 1 << bits {
            let cause = format!("{count} vertices from base {base} do not fit {bits}-bit indices");
            return Err(Error::invalid_argument(cause));
        }
        self.writer().write_indices(first(memory, self.topology.total.indices.into(), "indices")?, base);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn writer(&self) -> Writer<'_> {
        Writer::new(self.skeleton, &self.topology)
    }
}

#[inline(always)]
fn first<'a, T>(memory: &'a mut [T], needed: u64, what: &str) -> Result<&'a mut [T]> {
    if needed <= memory.len() as u64 {
        Ok(&mut memory[..needed as usize])
    } else {
        Err(too_short(memory.len(), needed, what))
    }
}

#[cold]
fn too_short(room: usize, needed: u64, what: &str) -> Error {
    Error::invalid_argument(format!("the character has {needed} {what}, and the buffer has room for {room}"))
}
