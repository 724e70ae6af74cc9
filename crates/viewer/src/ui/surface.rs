//! Painting the scene into a texture that the window shows.

use eframe::egui::{Context, TextureHandle, TextureId, TextureOptions};
use eframe::egui_wgpu::RenderState;
use marionet::debug::{add_bones, add_wireframe};
use marionet::gpu::{GpuPainter, wgpu};
use marionet::{Color, CpuPainter, DrawList, Result, Scene, View};

use super::Look;
use super::theme::counted;
use super::thumbnails::to_egui;

pub(super) struct Surface {
    state: RenderState,
    painter: GpuPainter,
    counter: CpuPainter,
    target: Option<(wgpu::Texture, TextureId)>,
    heat_map: Option<TextureHandle>,
}

/// One painted frame.
pub(super) struct Painted {
    /// Back to front, each the size of the view.
    pub(super) textures: Vec<TextureId>,
    pub(super) figures: String,
}

impl Surface {
    pub(super) fn new(state: RenderState) -> Result<Self> {
        let painter = GpuPainter::with_device(&state.device, &state.queue)?;
        Ok(Self { state, painter, counter: CpuPainter::new(), target: None, heat_map: None })
    }

    pub(super) fn paint(
        &mut self,
        context: &Context,
        scene: &mut Scene,
        view: &View,
        look: &Look,
    ) -> Result<Painted> {
        let (target, id) = self.target(view);
        let list = scene.draw(view);
        let mut figures = counted(list.indices().len() / 3, "triangle");
        if !(look.wireframe || look.bones || look.bone_names || look.overdraw) {
            self.painter.paint_to_target(list, &target)?;
            figures += &format!("  ·  {}", counted(self.painter.stats().draw_calls, "draw call"));
            return Ok(Painted { textures: vec![id], figures });
        }
        let mut list = list.clone();
        let mut textures = vec![id];
        if look.overdraw {
            let overdraw = self.counter.overdraw(&list)?;
            figures +=
                &format!("  ·  {:.2} layers on average, {} at most", overdraw.average(), overdraw.deepest());
            let heat_map =
                context.load_texture("overdraw", to_egui(&overdraw.heat_map()), TextureOptions::NEAREST);
            textures.insert(0, self.heat_map.insert(heat_map).id());
            make_invisible(&mut list);
        }
        if look.wireframe {
            add_wireframe(&mut list);
        }
        if look.bones || look.bone_names {
            add_bones(&mut list, scene);
        }
        self.painter.paint_to_target(&list, &target)?;
        Ok(Painted { textures, figures })
    }

    fn target(&mut self, view: &View) -> (wgpu::Texture, TextureId) {
        let pixels = view.pixel_size().max(marionet::glam::UVec2::ONE);
        let size = wgpu::Extent3d { width: pixels.x, height: pixels.y, depth_or_array_layers: 1 };
        let mut renderer = self.state.renderer.write();
        if let Some((_, id)) = self.target.take_if(|(texture, _)| texture.size() != size) {
            renderer.free_texture(&id);
        }
        let make = || {
            let texture = self.state.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("scene"),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: wgpu::TextureFormat::Rgba8Unorm,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            let view = texture.create_view(&Default::default());
            (texture, renderer.register_native_texture(&self.state.device, &view, wgpu::FilterMode::Nearest))
        };
        self.target.get_or_insert_with(make).clone()
    }
}

/// Keeps the triangles, for a wireframe, but lets the heat map show through.
fn make_invisible(list: &mut DrawList) {
    list.set_view(list.view().with_background(Color::TRANSPARENT));
    for vertex in list.vertices_mut() {
        (vertex.color, vertex.dark) = (Color::TRANSPARENT, Color::TRANSPARENT);
    }
}
