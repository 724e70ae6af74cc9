//! From a list to a layer: uploads, batches and the steps of a pass.

use glam::UVec2;
use marionet_core::{Color, DrawList, PixelRect, Result, View};

use crate::batch::Plan;
use crate::blending::Blending;
use crate::device::{Gpu, is_linear_light, size_of_texture};
use crate::layer::{Globals, Offscreen, Step};
use crate::pipelines::{PipelineKey, Pipelines, Program};
use crate::recipe::{ALPHA_PLANE, LINEAR_SAMPLE, MIPMAPPED};
use crate::shader::Variant;
use crate::textures::Textures;
use crate::{Layer, Target};

/// Beyond this many vertices, looking for a dark colour costs more than the shader would save.
const MOST_VERTICES_SEARCHED: usize = 1 << 18;

/// How the view's background gets onto the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Backdrop {
    /// The pass is the host's, so the background is drawn.
    Drawn,
    /// The pass clears to it.
    Cleared,
    /// The same, for a `Canvas`, whose alpha stays as blending left it.
    ClearedKeepingAlpha,
}

/// The device and everything on it that layers share.
#[derive(Debug)]
pub(crate) struct Resources {
    pub(crate) gpu: Gpu,
    pub(crate) textures: Textures,
    pub(crate) pipelines: Pipelines,
    plan: Plan,
}

impl Resources {
    pub(crate) fn new(gpu: Gpu) -> Result<Self> {
        gpu.check_alive()?;
        Ok(Self {
            textures: Textures::new(&gpu)?,
            pipelines: Pipelines::new(&gpu)?,
            plan: Plan::default(),
            gpu,
        })
    }

    /// After an error the layer draws nothing.
    pub(crate) fn prepare(
        &mut self,
        list: &DrawList,
        target: &Target,
        backdrop: Backdrop,
        layer: &mut Layer,
    ) -> Result<()> {
        layer.reset(&self.pipelines.layouts);
        self.textures.free_unused();
        let prepared = self.gpu.check_alive().and_then(|()| {
            list.check()?;
            self.gpu.check_size("canvas", target.size)?;
            if place(whole(list.view()), target).is_none() {
                Ok(())
            } else if target.needs_offscreen() {
                self.record_offscreen(list, target, layer)
            } else {
                layer.offscreen = None;
                self.record(list, target, target, backdrop, layer)
            }
        });
        prepared.inspect_err(|_| layer.reset(&self.pipelines.layouts))
    }

    /// Records the list's triangles as steps that draw into `surface`.
    fn record(
        &mut self,
        list: &DrawList,
        surface: &Target,
        host: &Target,
        backdrop: Backdrop,
        layer: &mut Layer,
    ) -> Result<()> {
        let Self { gpu, textures, pipelines, plan } = self;
        let view = list.view();
        let mut costly_flags = 0;
        let upload = |texture: &_| {
            textures
                .make_resident(gpu, texture)
                .inspect(|flags| costly_flags |= flags & (ALPHA_PLANE | LINEAR_SAMPLE | MIPMAPPED))
        };
        plan.make(list, upload, |tag| pipelines.material_values(tag).is_some())?;
        layer.write(
            gpu,
            &pipelines.layouts,
            &Globals::new(view, surface, host),
            list,
            &plan.vertex_recipes,
        )?;
        layer.surface_size = surface.size;

        if backdrop == Backdrop::Drawn && view.background() != Color::TRANSPARENT {
            self.cover(view, surface, Program::Background, Blending::OVER, layer)?;
        }
        self.record_batches(list, surface, costly_flags, layer)?;
        let has_holes = self.plan.batches.iter().any(|batch| !batch.state.blending.keeps_opaque());
        if has_holes && view.background().a == 255 && backdrop != Backdrop::ClearedKeepingAlpha {
            self.cover(view, surface, Program::Background, Blending::ALPHA_ONLY, layer)?;
        }
        Ok(())
    }

    fn record_batches(
        &mut self,
        list: &DrawList,
        surface: &Target,
        costly_flags: u32,
        layer: &mut Layer,
    ) -> Result<()> {
        let Self { gpu, textures, pipelines, plan } = self;
        let has_dark = may_have_dark(list);
        for batch in &plan.batches {
            let area =
                batch.state.scissor.map_or(whole(list.view()), |area| list.view().scissor_pixels(area));
            let Some(area) = place(area, surface) else { continue };
            let variant = Variant {
                slots: pipelines.layouts.textures(batch.slots.len()).0,
                recipe: batch.recipe,
                costly_flags: costly_flags & batch.recipe.unwrap_or(costly_flags),
                has_dark,
                material: batch.state.material,
            };
            let (program, blending) = (Program::Triangles(variant), batch.state.blending);
            layer.steps.push(Step {
                pipeline: pipelines
                    .get(gpu, PipelineKey { program, blending, attachments: surface.attachments })?,
                textures: Some(textures.bind_group(
                    gpu,
                    &pipelines.layouts,
                    &plan.slots[batch.slots.clone()],
                )?),
                material_values: pipelines.material_values(variant.material).cloned(),
                area,
                indices: Some(batch.indices.clone()),
            });
            layer.draw_calls += 1;
        }
        Ok(())
    }

    /// Paints the list on the layer's offscreen canvas now, and records the steps that lay that over `target`.
    fn record_offscreen(&mut self, list: &DrawList, target: &Target, layer: &mut Layer) -> Result<()> {
        let view = list.view();
        let offscreen = match layer.offscreen.take() {
            Some(offscreen) if size_of_texture(offscreen.view.texture()) == view.pixel_size() => offscreen,
            _ => {
                let view = self.gpu.canvas(view.pixel_size())?.create_view(&Default::default());
                Offscreen { group: self.textures.bind_view(&self.gpu, &self.pipelines.layouts, &view)?, view }
            }
        };
        self.record(list, &Target::of(offscreen.view.texture()), target, Backdrop::Cleared, layer)?;
        self.submit_pass(layer, &offscreen.view, view.background())?;

        layer.offscreen = Some(offscreen);
        layer.steps.clear();
        layer.surface_size = target.size;
        if is_linear_light(target.attachments.format) {
            self.cover(view, target, Program::Composite("composite_filter"), Blending::MULTIPLY, layer)?;
            self.cover(view, target, Program::Composite("composite_light"), Blending::ADD, layer)
        } else {
            self.cover(view, target, Program::Composite("composite_as_is"), Blending::OVER, layer)
        }
    }

    fn cover(
        &mut self,
        view: &View,
        target: &Target,
        program: Program,
        blending: Blending,
        layer: &mut Layer,
    ) -> Result<()> {
        let Some(area) = place(whole(view), target) else { return Ok(()) };
        let pipeline = self
            .pipelines
            .get(&self.gpu, PipelineKey { program, blending, attachments: target.attachments })?;
        let textures = layer.offscreen.as_ref().map(|offscreen| offscreen.group.clone());
        layer.steps.push(Step { pipeline, textures, material_values: None, area, indices: None });
        Ok(())
    }

    /// Clears `view` and draws the layer into it.
    pub(crate) fn submit_pass(&self, layer: &Layer, view: &wgpu::TextureView, clear: Color) -> Result<()> {
        let [r, g, b, a] = clear.to_array().map(|channel| f64::from(channel) / 255.0);
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
            store: wgpu::StoreOp::Store,
        };
        let color = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let pass = wgpu::RenderPassDescriptor {
            label: Some("marionet"),
            color_attachments: &[Some(color)],
            ..Default::default()
        };
        self.gpu.submit(|encoder| layer.draw(&mut encoder.begin_render_pass(&pass)))
    }
}

fn whole(view: &View) -> PixelRect {
    PixelRect::new(0, 0, view.pixel_size().x, view.pixel_size().y)
}

/// Where an area of the canvas lies on the target, unless none of it does.
fn place(area: PixelRect, target: &Target) -> Option<PixelRect> {
    let min = target.origin.saturating_add(UVec2::new(area.x, area.y));
    let size = UVec2::new(area.width, area.height).min(target.size.saturating_sub(min));
    (size.min_element() > 0).then_some(PixelRect::new(min.x, min.y, size.x, size.y))
}

fn may_have_dark(list: &DrawList) -> bool {
    list.vertices().len() > MOST_VERTICES_SEARCHED
        || list.vertices().iter().any(|vertex| vertex.dark.r | vertex.dark.g | vertex.dark.b != 0)
}
