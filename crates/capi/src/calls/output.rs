//! Posing many skeletons in one call, straight into the host's buffers.

use std::ffi::c_void;
use std::sync::{Arc, Mutex, MutexGuard};

use marionet::draw::{self, Geometry};
use marionet::glam::{Mat4, Vec4};

use super::pictures::hosts_number;
use super::prelude::*;
use super::skeletons::{Character, LastWrite, SkeletonHandle, check_step};
use crate::outcome::status_of;
use crate::textures;

/// Skeletons that are posed and then written together, while their bones are in the cache.
const GROUP: usize = 32;

/// Where each attribute lies in the host's vertex, in bytes, or -1 to leave it out. No other byte is written.
///
/// With T the texture's sample, and bytes read as 0 to 1:
///
/// ```text
/// rgb   = T.rgb * color.rgb + (mix(1, T.a, dark.a) - T.rgb) * dark.rgb
/// alpha = T.a * color.a
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct VertexLayout {
    pub size: u32,
    /// Bytes from one vertex to the next.
    pub stride: u32,
    /// x and y, as two floats.
    pub position: i32,
    /// z, as a float.
    pub depth: i32,
    /// Two floats. v = 0 is the top row.
    pub uv: i32,
    /// Four bytes: red, green, blue, alpha.
    pub color: i32,
    /// Four bytes, for a two-colour tint. The colour is black in other slots.
    pub dark: i32,
    /// 16 or 32.
    pub index_bits: u32,
}

/// One skeleton of a batch, and its buffers. The fields from `status` on are results.
///
/// Only what has changed is written, so keep this struct and the buffers from frame to frame. Set `stamp` to 0
/// if anything else has written to them.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Output {
    pub size: u32,
    pub skeleton: SkeletonHandle,
    /// From the skeleton's space to the host's.
    pub transform: Matrix,
    /// z is depth.x * x + depth.y * y + depth_offset, of the skeleton's own x and y.
    pub depth: Vec2,
    pub depth_offset: f32,
    /// Multiplies its colours. White leaves them as they are.
    pub tint: Color,
    /// Added to each index: the place of the first vertex in the host's whole buffer.
    pub index_base: u32,
    /// How many vertices, indices and bones there is room for.
    pub vertex_capacity: u32,
    pub index_capacity: u32,
    pub bone_capacity: u32,
    pub vertices: *mut c_void,
    /// NULL if they are not wanted.
    pub indices: *mut c_void,
    /// From each bone's space to the skeleton's, by index. NULL if they are not wanted.
    pub bones: Room<Matrix>,
    /// Leaves it out of the posing.
    pub is_paused: Flag,
    /// Leaves it out of the writing, but for its bones.
    pub is_hidden: Flag,
    /// How it went for this skeleton. If its buffers were too short, the counts say what is needed: make room, and
    /// call `mn_skeletons_write`.
    pub status: Code<Status>,
    pub vertex_count: u32,
    pub index_count: u32,
    pub run_count: u32,
    /// Whether `mn_skeleton_next_event` has anything for it.
    pub has_events: Flag,
    /// Whether the indices were written, so that runs and slot ranges may have changed too.
    pub is_new: Flag,
    /// Stays the same for as long as the indices, texture coordinates, runs and slot ranges do.
    pub stamp: u64,
}

/// Neighbouring triangles of a skeleton that share a texture and a blend.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Run {
    pub size: u32,
    pub first_index: u32,
    pub index_count: u32,
    /// The vertices that those indices use, before `index_base` is added.
    pub first_vertex: u32,
    pub vertex_count: u32,
    /// The factors for colour.
    pub blend: Blend,
    /// The factors that keep the canvas's alpha right, where that matters.
    pub alpha_blend: Blend,
    pub texture: u64,
    /// The number that the host gave the texture, or 0.
    pub host_id: u64,
    /// Changes whenever anything in the texture's `mn_texture_info` does.
    pub texture_stamp: u64,
}

/// What one slot draws. Its indices may cross runs.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SlotRange {
    pub slot: u32,
    pub first_index: u32,
    pub index_count: u32,
    pub first_vertex: u32,
    pub vertex_count: u32,
}

/// A [`VertexLayout`] that has been checked.
#[derive(Clone, Copy)]
struct Format {
    vertex: draw::VertexLayout,
    stride: usize,
    has_depth: bool,
    has_wide_indices: bool,
}

impl Format {
    fn of(layout: Options<VertexLayout>) -> Result<Self> {
        type Attribute = fn(draw::VertexLayout, u16) -> draw::VertexLayout;
        if layout.is_null() {
            return Err(is_null("layout"));
        }
        let VertexLayout { stride, position, depth, uv, color, dark, index_bits, .. } = layout.get()?;
        let wrong = || {
            Error::invalid_argument(
                "a layout's stride and offsets are below 65,536, and its indices have 16 or 32 bits",
            )
        };
        let mut vertex = draw::VertexLayout::new(stride.try_into().map_err(|_| wrong())?);
        let attributes: [(i32, Attribute); 5] = [
            (position, draw::VertexLayout::position),
            (depth, draw::VertexLayout::depth),
            (uv, draw::VertexLayout::uv),
            (color, draw::VertexLayout::color),
            (dark, draw::VertexLayout::dark),
        ];
        for (offset, add) in attributes.into_iter().filter(|(offset, _)| *offset != -1) {
            vertex = add(vertex, offset.try_into().map_err(|_| wrong())?);
        }
        let format = Self {
            vertex,
            stride: stride as usize,
            has_depth: depth != -1,
            has_wide_indices: index_bits == 32,
        };
        if matches!(index_bits, 16 | 32) { Ok(format) } else { Err(wrong()) }
    }

    fn placed(&self, output: &Output) -> Result<draw::VertexLayout> {
        let (flat, tinted) = (output.transform.get()?, self.vertex.tint(output.tint.get()));
        if !self.has_depth {
            return Ok(tinted.transform(flat));
        }
        let depth = output.depth.get()?.extend(finite(output.depth_offset)?);
        let [right, up] =
            [flat.x_axis.extend(depth.x), flat.y_axis.extend(depth.y)].map(|axis| axis.extend(0.0));
        Ok(tinted.matrix(Mat4::from_cols(right, up, Vec4::Z, flat.translation.extend(depth.z).extend(1.0))))
    }
}

impl Output {
    fn write(
        &mut self,
        Character { skeleton, last_write, .. }: &mut Character,
        format: &Format,
    ) -> Result<()> {
        if !self.bones.is_null() {
            let worlds = skeleton.bone_worlds().iter().map(|&world| world.into());
            self.bones.fill(self.bone_capacity as usize, worlds, Out::UNWANTED)?;
        }
        if self.is_hidden.get() {
            return Ok(());
        }
        let geometry = skeleton.geometry()?;
        (self.vertex_count, self.index_count) =
            (geometry.vertex_count() as u32, geometry.index_count() as u32);
        self.run_count = geometry.runs().len() as u32;
        // A stamp that is not this skeleton's last says that the buffers hold something else.
        if std::mem::take(&mut self.stamp) != last_write.indices.0
            || last_write.address != self.vertices.addr()
        {
            *last_write = LastWrite { address: self.vertices.addr(), ..LastWrite::default() };
        }
        check_room("vertices", geometry.vertex_count(), self.vertex_capacity as usize)?;
        let indices = (geometry.stamp(), self.indices.addr(), self.index_base, format.has_wide_indices);
        if indices != last_write.indices {
            self.write_indices(&geometry, format)?;
        }
        let (layout, mut vertices) = (format.placed(self)?, Room::new(self.vertices.cast::<u8>()));
        let bytes = vertices.get("vertex buffer", geometry.vertex_count().saturating_mul(format.stride))?;
        geometry.write_vertices(bytes, &layout, &mut last_write.vertices)?;
        self.is_new = (indices != last_write.indices).into();
        (last_write.indices, self.stamp) = (indices, geometry.stamp());
        Ok(())
    }

    fn write_indices(&self, geometry: &Geometry<'_>, format: &Format) -> Result<()> {
        let (count, base) = (geometry.index_count(), self.index_base);
        if self.indices.is_null() {
            return Ok(());
        }
        check_room("indices", count, self.index_capacity as usize)?;
        if format.has_wide_indices {
            geometry.write_indices_u32(Room::new(self.indices.cast()).get("index buffer", count)?, base)
        } else {
            geometry.write_indices_u16(Room::new(self.indices.cast()).get("index buffer", count)?, base)
        }
    }
}

/// Locks the skeletons, poses those that have a step, and hands each to `then`.
fn pose_group(
    members: &[(SkeletonHandle, bool)],
    seconds: f64,
    then: &mut dyn FnMut(Result<&mut Character>),
) {
    let mut found: [Option<Result<Arc<Mutex<Character>>>>; GROUP] = [const { None }; GROUP];
    found.iter_mut().zip(members).for_each(|(found, (handle, _))| *found = Some(handle.get()));
    let mut locked: [Option<Result<MutexGuard<'_, Character>>>; GROUP] = [const { None }; GROUP];
    for (locked, found) in locked.iter_mut().zip(found.iter().flatten()) {
        let guard = found.as_deref().map_err(Error::clone).and_then(lock);
        *locked =
            Some(guard.and_then(|guard| check_step(&guard.skeleton, &guard.limits, seconds).map(|()| guard)));
    }
    let moving = locked.iter_mut().flatten().zip(members).filter(|(_, (_, moves))| *moves);
    mn::Skeleton::advance_all(
        moving.filter_map(|(guard, _)| Some(&mut guard.as_mut().ok()?.skeleton)),
        seconds,
    );
    for guard in locked.iter_mut().flatten() {
        then(guard.as_deref_mut().map_err(|error| error.clone()));
    }
}

fn update(outputs: Info<Output>, count: usize, seconds: Option<f64>, format: Option<&Format>) -> Result<()> {
    let (mut outputs, mut first_error) = (outputs.array(count)?, None);
    while outputs.len() > 0 {
        let (mut members, length) = ([(SkeletonHandle { id: 0 }, false); GROUP], outputs.len().min(GROUP));
        for (member, output) in members.iter_mut().zip(outputs.clone()) {
            *member =
                output.get().map(|output| (output.skeleton, seconds.is_some() && !output.is_paused.get()))?;
        }
        pose_group(&members[..length], seconds.unwrap_or(0.0), &mut |character| {
            let Some((place, Ok(mut output))) = outputs.next().map(|place| (place, place.get())) else {
                return;
            };
            (output.is_new, output.has_events) = (false.into(), false.into());
            let written = character.and_then(|character| {
                output.has_events = character.skeleton.has_events().into();
                format.map_or(Ok(()), |format| output.write(character, format))
            });
            output.status = Code::new(written.as_ref().map_or_else(status_of, |()| Status::Ok) as u32);
            let reported = place.set(output);
            first_error = first_error.take().or(written.and(reported).err());
        });
    }
    first_error.map_or(Ok(()), Err)
}

/// Moves skeletons on by one frame's time and poses them, those of one rig side by side in vector lanes. Each must
/// be in the list once, and in no scene. If one fails, the rest are still posed, and the first failure is returned.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeletons_advance(
    skeletons: List<SkeletonHandle>,
    count: usize,
    seconds: f64,
) -> Status {
    call(|| {
        let (seconds, mut first_error) = (time_step(seconds)?, None);
        for group in skeletons.get("list of skeletons", count)?.chunks(GROUP) {
            let members: [_; GROUP] = std::array::from_fn(|index| (group[index % group.len()], true));
            pose_group(&members[..group.len()], seconds, &mut |character| {
                first_error = first_error.take().or(character.err())
            });
        }
        first_error.map_or(Ok(()), Err)
    })
}

/// Writes skeletons as they were last posed. Each gets a status of its own, and the first failure is returned.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeletons_write(
    outputs: Info<Output>,
    count: usize,
    layout: Options<VertexLayout>,
) -> Status {
    call(|| update(outputs, count, None, Some(&Format::of(layout)?)))
}

/// Advances and writes in one pass, which is the fastest way through a frame. With a NULL layout it only advances.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeletons_update(
    outputs: Info<Output>,
    count: usize,
    layout: Options<VertexLayout>,
    seconds: f64,
) -> Status {
    call(|| {
        let format = (!layout.is_null()).then(|| Format::of(layout)).transpose()?;
        update(outputs, count, Some(time_step(seconds)?), format.as_ref())
    })
}

/// How many vertices, indices and runs it has as last posed, for sizing buffers.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_measure(
    skeleton: SkeletonHandle,
    vertex_count: Out<u32>,
    index_count: Out<u32>,
    run_count: Out<u32>,
) -> Status {
    call(|| {
        skeleton.with(|skeleton| {
            let geometry = skeleton.geometry()?;
            vertex_count.set(geometry.vertex_count() as u32)?;
            index_count.set(geometry.index_count() as u32)?;
            run_count.set(geometry.runs().len() as u32)
        })
    })
}

/// One of its runs, in drawing order. They need reading only when an output `is_new`.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_get_run(skeleton: SkeletonHandle, index: u32, run: Info<Run>) -> Status {
    call(|| {
        skeleton.with(|skeleton| {
            let geometry = skeleton.geometry()?;
            let found = nth("runs", geometry.runs().iter(), index)?;
            run.set(Run {
                size: 0,
                first_index: found.indices().start as u32,
                index_count: found.indices().len() as u32,
                first_vertex: found.vertices().start as u32,
                vertex_count: found.vertices().len() as u32,
                blend: found.blend().into(),
                alpha_blend: found.blend().for_alpha(draw::AlphaRule::Coverage).into(),
                texture: textures::introduce(found.texture()),
                texture_stamp: textures::stamp(found.texture()),
                host_id: hosts_number(found.texture().data().host_id()),
            })
        })
    })
}

/// Every slot in drawing order, also the empty ones, so that a host can draw its own nodes between them.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_get_slot_ranges(
    skeleton: SkeletonHandle,
    ranges: Room<SlotRange>,
    capacity: usize,
    count: Out<usize>,
) -> Status {
    call(|| {
        skeleton.with(|skeleton| {
            let geometry = skeleton.geometry()?;
            let all = geometry.slots().map(|range| SlotRange {
                slot: range.slot().index() as u32,
                first_index: range.indices().start as u32,
                index_count: range.indices().len() as u32,
                first_vertex: range.vertices().start as u32,
                vertex_count: range.vertices().len() as u32,
            });
            ranges.fill(capacity, all, count)
        })
    })
}
