//! Buffers that are sent only what differs from what they hold.
//!
//! Each keeps a copy of its contents to compare with. Asking the list what changed would save that pass, but
//! comparing is right whoever wrote the list and however, and also finds what was written again unchanged.

use std::ops::Range;

use bytemuck::Pod;
use marionet_core::DrawList;

use crate::device::{Gpu, buffer};
use crate::recipe::Recipe;

/// The bits of a vertex's position and colour. Most characters have a slot that fades, so in a crowd nearly
/// every block has new colours as well as new positions.
pub(crate) type Animated = [u32; 3];
/// The bits of its texture coordinates and dark colour, and its recipe.
pub(crate) type Steady = [u32; 4];

/// Each write to a buffer costs about as much as some thousands of bytes more, so items are compared and sent in blocks.
const FEWEST_IN_A_BLOCK: usize = 256;
/// Bounds the writes for a long list with changes all over it.
const MOST_BLOCKS: usize = 1024;

/// One list on the device.
#[derive(Debug, Default)]
pub(crate) struct ListBuffers {
    pub(crate) animated: Mirror<Animated>,
    pub(crate) steady: Mirror<Steady>,
    pub(crate) indices: Mirror<u32>,
}

impl ListBuffers {
    /// Brings the buffers up to date, and gives the bytes that it sent. `recipes` has one for each vertex, or none.
    pub(crate) fn update(&mut self, gpu: &Gpu, list: &DrawList, recipes: &[Recipe]) -> u64 {
        let (vertices, indices) = (bytemuck::cast_slice::<_, [u32; 6]>(list.vertices()), list.indices());
        self.animated.make_room(gpu, vertices.len(), wgpu::BufferUsages::VERTEX);
        self.steady.make_room(gpu, vertices.len(), wgpu::BufferUsages::VERTEX);
        self.indices.make_room(gpu, indices.len(), wgpu::BufferUsages::INDEX);
        for block in blocks(vertices.len()) {
            let vertices = vertices[block.clone()].iter();
            self.animated.take(block.start, vertices.clone().map(|&[x, y, _, _, color, _]| [x, y, color]));
            let steady = |(&[_, _, u, v, _, dark], at): (&[u32; 6], usize)| {
                [u, v, dark, recipes.get(at).copied().unwrap_or(0)]
            };
            self.steady.take(block.start, vertices.zip(block).map(steady));
        }
        for block in blocks(indices.len()) {
            self.indices.take(block.start, indices[block].iter().copied());
        }
        self.animated.send(gpu) + self.steady.send(gpu) + self.indices.send(gpu)
    }
}

fn blocks(count: usize) -> impl Iterator<Item = Range<usize>> {
    let length = count.div_ceil(MOST_BLOCKS).max(FEWEST_IN_A_BLOCK);
    (0..count).step_by(length).map(move |start| start..count.min(start + length))
}

/// A buffer, and a copy of all that has been written to it.
#[derive(Debug, Default)]
pub(crate) struct Mirror<T> {
    pub(crate) buffer: Option<wgpu::Buffer>,
    held: Vec<T>,
    /// The parts of `held` that the buffer has yet to be sent.
    unsent: Vec<Range<usize>>,
}

impl<T: Pod + PartialEq> Mirror<T> {
    /// Starts afresh with a roomier buffer if `count` items do not fit.
    fn make_room(&mut self, gpu: &Gpu, count: usize, usage: wgpu::BufferUsages) {
        let needed = (count * size_of::<T>()) as u64;
        if needed > self.buffer.as_ref().map_or(0, wgpu::Buffer::size) {
            let roomy =
                (needed + needed / 2).min(gpu.limits.max_buffer_size) & !(wgpu::COPY_BUFFER_ALIGNMENT - 1);
            self.buffer = Some(buffer(&gpu.device, "marionet list", roomy, usage));
            self.held.clear();
            self.held.reserve_exact(count);
        }
    }

    /// Takes the block that begins at `start`. Blocks come in order.
    #[inline]
    fn take(&mut self, start: usize, items: impl ExactSizeIterator<Item = T> + Clone) {
        let end = start + items.len();
        if end > self.held.len() {
            self.held.truncate(start);
            self.held.extend(items);
        } else if self.held[start..end].iter().zip(items.clone()).any(|(held, item)| *held != item) {
            self.held[start..end].iter_mut().zip(items).for_each(|(held, item)| *held = item);
        } else {
            return;
        }
        match self.unsent.last_mut() {
            Some(last) if last.end == start => last.end = end,
            _ => self.unsent.push(start..end),
        }
    }

    fn send(&mut self, gpu: &Gpu) -> u64 {
        let Some(buffer) = &self.buffer else { return 0 };
        let write = |part: Range<usize>| {
            let (offset, bytes) = (part.start * size_of::<T>(), bytemuck::cast_slice(&self.held[part]));
            gpu.queue.write_buffer(buffer, offset as u64, bytes);
            bytes.len() as u64
        };
        self.unsent.drain(..).map(write).sum()
    }
}
