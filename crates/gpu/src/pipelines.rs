//! Render pipelines, made when first needed, and the materials that they are made from.

use std::collections::HashMap;

use marionet_core::{Error, Result};

use crate::blending::Blending;
use crate::device::Gpu;
use crate::layouts::{Layouts, Uniform};
use crate::mirror::{Animated, Steady};
use crate::shader::{Variant, cover_source};
use crate::target::Attachments;

const MATERIAL_VALUES: usize = 16;

const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout<'static>>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Animated>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2, 2 => Unorm8x4],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Steady>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![1 => Float32x2, 3 => Unorm8x4, 4 => Uint32],
    }),
];

/// What a pipeline's shaders do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Program {
    Triangles(Variant),
    Background,
    /// Lays the offscreen canvas over the target with this fragment shader of `cover.wgsl`.
    Composite(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PipelineKey {
    pub(crate) program: Program,
    pub(crate) blending: Blending,
    pub(crate) attachments: Attachments,
}

#[derive(Debug)]
struct Material {
    source: String,
    values: Uniform,
}

#[derive(Debug)]
pub(crate) struct Pipelines {
    pub(crate) layouts: Layouts,
    materials: HashMap<u32, Material>,
    modules: HashMap<Program, wgpu::ShaderModule>,
    pipelines: HashMap<PipelineKey, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub(crate) fn new(gpu: &Gpu) -> Result<Self> {
        let layouts = gpu.checked(|| Layouts::new(&gpu.device))?;
        Ok(Self { layouts, materials: HashMap::new(), modules: HashMap::new(), pipelines: HashMap::new() })
    }

    pub(crate) fn get(&mut self, gpu: &Gpu, key: PipelineKey) -> Result<wgpu::RenderPipeline> {
        if let Some(pipeline) = self.pipelines.get(&key) {
            return Ok(pipeline.clone());
        }
        if !self.modules.contains_key(&key.program) {
            let source = match key.program {
                Program::Triangles(variant) => {
                    variant.source(self.materials.get(&variant.material).map(|material| &*material.source))
                }
                Program::Background | Program::Composite(_) => cover_source(),
            };
            self.modules.insert(key.program, gpu.checked(|| compile(gpu, source))?);
        }
        let pipeline = gpu.checked(|| self.build(gpu, key, &self.modules[&key.program]))?;
        self.pipelines.insert(key, pipeline.clone());
        Ok(pipeline)
    }

    pub(crate) fn material_values(&self, tag: u32) -> Option<&wgpu::BindGroup> {
        self.materials.get(&tag).map(|material| &material.values.group)
    }

    /// A source that does not compile leaves the old one in place.
    pub(crate) fn set_material(&mut self, gpu: &Gpu, tag: u32, source: &str) -> Result<()> {
        if tag == 0 {
            return Err(Error::invalid_argument("this tag is the plain material").with_help("choose another"));
        }
        self.try_material(gpu, tag, source)?;
        let values = match self.materials.remove(&tag) {
            Some(old) => old.values,
            None => {
                gpu.checked(|| self.layouts.new_uniform(gpu, "marionet material", MATERIAL_VALUES * 4))?
            }
        };
        self.materials.insert(tag, Material { source: source.to_owned(), values });
        let other =
            |program: &Program| !matches!(program, Program::Triangles(variant) if variant.material == tag);
        self.modules.retain(|program, _| other(program));
        self.pipelines.retain(|key, _| other(&key.program));
        Ok(())
    }

    pub(crate) fn set_material_values(&self, gpu: &Gpu, tag: u32, values: &[f32]) -> Result<()> {
        let material = self.materials.get(&tag).ok_or_else(|| {
            Error::invalid_argument("it has no shader").with_help("call GpuPainter::set_material first")
        })?;
        let mut padded = [0.0; MATERIAL_VALUES];
        let too_many =
            || Error::invalid_argument(format!("it takes {MATERIAL_VALUES} values, not {}", values.len()));
        padded.get_mut(..values.len()).ok_or_else(too_many)?.copy_from_slice(values);
        gpu.checked(|| gpu.queue.write_buffer(&material.values.buffer, 0, bytemuck::bytes_of(&padded)))
    }

    /// Builds a whole pipeline, since some faults show only there.
    fn try_material(&self, gpu: &Gpu, tag: u32, source: &str) -> Result<()> {
        let variant = Variant { slots: 1, recipe: None, costly_flags: 0, has_dark: true, material: tag };
        let attachments = crate::Target::new(wgpu::TextureFormat::Rgba8Unorm, 1, 1).attachments;
        let key = PipelineKey { program: Program::Triangles(variant), blending: Blending::OVER, attachments };
        let mut first_message = None;
        let built = gpu.checked(|| {
            let module = compile(gpu, variant.source(Some(source)));
            first_message = pollster::block_on(module.get_compilation_info()).messages.into_iter().next();
            self.build(gpu, key, &module);
        });
        built.map_err(|error| match first_message {
            Some(message) if error.kind().is_bad_input() => compile_error(&message, source),
            _ => error,
        })
    }

    fn build(&self, gpu: &Gpu, key: PipelineKey, module: &wgpu::ShaderModule) -> wgpu::RenderPipeline {
        let (vertex, fragment, buffers, slots, groups) = match key.program {
            Program::Triangles(Variant { recipe, slots, material, .. }) => {
                let vertex = if recipe.is_some() { "plain_vertex" } else { "mixed_vertex" };
                (vertex, "paint_fragment", VERTEX_BUFFERS.len(), slots, if material == 0 { 2 } else { 3 })
            }
            Program::Background => ("cover", "background", 0, 0, 1),
            Program::Composite(fragment) => ("cover", fragment, 0, 1, 2),
        };
        let all_groups =
            [&self.layouts.uniform, self.layouts.textures(slots).1, &self.layouts.uniform].map(Some);
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &all_groups[..groups],
            ..Default::default()
        });
        let Attachments { format, samples, depth } = key.attachments;
        let color = wgpu::ColorTargetState { blend: Some(key.blending.state()), ..format.into() };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("marionet"),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: &VERTEX_BUFFERS[..buffers],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(color)],
            }),
            primitive: Default::default(),
            depth_stencil: depth.map(ignoring_depth),
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

fn compile(gpu: &Gpu, source: String) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("marionet"), source })
}

fn ignoring_depth(format: wgpu::TextureFormat) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: format.has_depth_aspect().then_some(false),
        depth_compare: format.has_depth_aspect().then_some(wgpu::CompareFunction::Always),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

fn compile_error(message: &wgpu::CompilationMessage, source: &str) -> Error {
    let error = Error::malformed(format!("the shader does not compile: {}", message.message.trim()));
    match message.location.filter(|location| (location.offset as usize) < source.len()) {
        Some(location) => error.at(format!("line {}", location.line_number)),
        None => {
            error.with_help("it must be whole WGSL that defines `fn material(fragment: Fragment) -> vec4f`")
        }
    }
}
