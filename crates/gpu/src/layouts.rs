//! What the shaders bind: group 0 is the layer's globals, 1 the textures, 2 a material's values.

use crate::device::{Gpu, buffer};
use crate::recipe::MOST_SLOTS;

/// Each slot is a branch in the shader, so a draw call takes the smallest of these that fits.
const SLOT_COUNTS: [usize; 3] = [1, 4, MOST_SLOTS];

#[derive(Debug)]
pub(crate) struct Layouts {
    pub(crate) uniform: wgpu::BindGroupLayout,
    textures: [wgpu::BindGroupLayout; SLOT_COUNTS.len()],
}

/// A uniform buffer in a bind group of its own.
#[derive(Debug)]
pub(crate) struct Uniform {
    pub(crate) buffer: wgpu::Buffer,
    pub(crate) group: wgpu::BindGroup,
}

impl Layouts {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let slot = [texture, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)];
        Self {
            uniform: layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, &[uniform]),
            textures: SLOT_COUNTS
                .map(|count| layout(device, wgpu::ShaderStages::FRAGMENT, &slot.repeat(count))),
        }
    }

    /// The smallest layout that holds `used` slots, and how many it has.
    pub(crate) fn textures(&self, used: usize) -> (usize, &wgpu::BindGroupLayout) {
        let place = SLOT_COUNTS.partition_point(|&count| count < used);
        (SLOT_COUNTS[place], &self.textures[place])
    }

    pub(crate) fn new_uniform(&self, gpu: &Gpu, label: &str, bytes: usize) -> Uniform {
        let buffer = buffer(&gpu.device, label, bytes as u64, wgpu::BufferUsages::UNIFORM);
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(label),
            layout: &self.uniform,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }],
        });
        Uniform { buffer, group }
    }
}

fn layout(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    types: &[wgpu::BindingType],
) -> wgpu::BindGroupLayout {
    let entries: Vec<_> = (0..)
        .zip(types)
        .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("marionet"),
        entries: &entries,
    })
}
