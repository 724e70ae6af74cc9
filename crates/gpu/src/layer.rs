//! One list's buffers and draw calls, ready for a render pass.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use marionet_core::{DrawList, Error, ErrorKind, PixelRect, Result, View};

use crate::Target;
use crate::device::Gpu;
use crate::layouts::{Layouts, Uniform};
use crate::mirror::{ListBuffers, Steady};
use crate::recipe::Recipe;

/// A [`DrawList`] that [`GpuPainter::prepare`](crate::GpuPainter::prepare) has made ready to draw.
///
/// Keep one for each list that is drawn in a frame: it holds that list's buffers, and is sent only
/// what differs from the list before. A new layer draws nothing.
#[derive(Debug, Default)]
pub struct Layer {
    pub(crate) steps: Vec<Step>,
    /// Of the texture that the steps draw into.
    pub(crate) surface_size: UVec2,
    pub(crate) offscreen: Option<Offscreen>,
    pub(crate) draw_calls: usize,
    pub(crate) sent_bytes: u64,
    /// The painter whose device the buffers are on.
    owner: Option<wgpu::BindGroupLayout>,
    globals: Option<Uniform>,
    buffers: ListBuffers,
}

/// A plain 8-bit canvas that a list is painted on first, when the target would change its picture.
#[derive(Debug)]
pub(crate) struct Offscreen {
    pub(crate) view: wgpu::TextureView,
    pub(crate) group: wgpu::BindGroup,
}

#[derive(Debug)]
pub(crate) struct Step {
    pub(crate) pipeline: wgpu::RenderPipeline,
    pub(crate) textures: Option<wgpu::BindGroup>,
    pub(crate) material_values: Option<wgpu::BindGroup>,
    pub(crate) area: PixelRect,
    /// `None` covers the whole area.
    pub(crate) indices: Option<Range<u32>>,
}

/// As in `common.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Globals {
    scene_to_pixels: [f32; 6],
    surface_size: [f32; 2],
    surface_origin: [f32; 2],
    host_origin: [f32; 2],
    background: [f32; 4],
}

impl Globals {
    pub(crate) fn new(view: &View, surface: &Target, host: &Target) -> Self {
        Self {
            scene_to_pixels: view.scene_to_pixels().to_cols_array(),
            surface_size: surface.size.as_vec2().into(),
            surface_origin: surface.origin.as_vec2().into(),
            host_origin: host.origin.as_vec2().into(),
            background: view.background().to_array().map(|channel| f32::from(channel) / 255.0),
        }
    }
}

impl Layer {
    /// A layer that draws nothing until it is prepared.
    pub fn new() -> Self {
        Self::default()
    }

    /// The draw calls that the list's triangles take.
    pub fn draw_calls(&self) -> usize {
        self.draw_calls
    }

    /// Draws over whatever `pass` holds. The pass must match the [`Target`] that the layer was prepared for.
    ///
    /// It changes the pass's pipeline, bind groups 0 to 2, vertex buffers 0 and 1 and index buffer,
    /// and leaves the viewport and the scissor set to the whole target.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some(globals) = self.globals.as_ref().filter(|_| !self.steps.is_empty()) else { return };
        let whole = PixelRect::new(0, 0, self.surface_size.x, self.surface_size.y);
        set_viewport(pass, whole);
        pass.set_bind_group(0, &globals.group, &[]);
        let ListBuffers { animated, steady, indices } = &self.buffers;
        for (slot, buffer) in (0..).zip([&animated.buffer, &steady.buffer].into_iter().flatten()) {
            pass.set_vertex_buffer(slot, buffer.slice(..));
        }
        if let Some(indices) = &indices.buffer {
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        }
        for step in &self.steps {
            pass.set_pipeline(&step.pipeline);
            for (index, group) in (1..).zip([&step.textures, &step.material_values].into_iter().flatten()) {
                pass.set_bind_group(index, group, &[]);
            }
            if let Some(indices) = &step.indices {
                set_scissor(pass, step.area);
                pass.draw_indexed(indices.clone(), 0, 0..1);
            } else {
                // Not by scissor, which llvmpipe misplaces by half a pixel when multisampling.
                set_scissor(pass, whole);
                set_viewport(pass, step.area);
                pass.draw(0..6, 0..1);
                set_viewport(pass, whole);
            }
        }
        set_scissor(pass, whole);
    }

    /// Forgets the draw calls, and the buffers too if another painter made them.
    pub(crate) fn reset(&mut self, layouts: &Layouts) {
        if self.owner.as_ref() != Some(&layouts.uniform) {
            *self = Self { owner: Some(layouts.uniform.clone()), ..Self::default() };
        }
        self.steps.clear();
        (self.draw_calls, self.sent_bytes) = (0, 0);
    }

    pub(crate) fn write(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        globals: &Globals,
        list: &DrawList,
        recipes: &[Recipe],
    ) -> Result<()> {
        let largest = (list.vertices().len() * size_of::<Steady>()).max(size_of_val(list.indices())) as u64;
        if largest > gpu.limits.max_buffer_size {
            let most = gpu.limits.max_buffer_size;
            let cause =
                format!("the list needs a buffer of {largest} bytes, over this GPU's limit of {most}");
            return Err(Error::new(ErrorKind::LimitExceeded, cause).with_help("split it into several lists"));
        }
        let written = gpu.checked(|| {
            let new = || layouts.new_uniform(gpu, "marionet globals", size_of::<Globals>());
            gpu.queue.write_buffer(
                &self.globals.get_or_insert_with(new).buffer,
                0,
                bytemuck::bytes_of(globals),
            );
            self.sent_bytes = self.buffers.update(gpu, list, recipes);
        });
        written.inspect_err(|_| *self = Self::default())
    }
}

fn set_viewport(pass: &mut wgpu::RenderPass<'_>, area: PixelRect) {
    pass.set_viewport(area.x as f32, area.y as f32, area.width as f32, area.height as f32, 0.0, 1.0);
}

fn set_scissor(pass: &mut wgpu::RenderPass<'_>, area: PixelRect) {
    pass.set_scissor_rect(area.x, area.y, area.width, area.height);
}
