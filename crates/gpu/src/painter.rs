//! The painter's public face.

use glam::UVec2;
use marionet_core::{AlphaMode, Canvas, Color, DrawList, Error, Image, Limits, Result, Texture};

use crate::device::{self, Gpu, size_of_texture};
use crate::prepare::{Backdrop, Resources};
use crate::read_back::ReadBack;
use crate::{Layer, Target};

/// Paints a [`DrawList`] with wgpu: into the host's render pass, into a texture, or to memory.
///
/// Keep one for each device. It uploads a texture when it is first drawn and frees it after its last
/// user has gone. Whatever the device refuses comes back as an [`Error`].
///
/// ```no_run
/// # use marionet_core::{Color, DrawList, View};
/// # use marionet_gpu::GpuPainter;
/// let list = DrawList::new(View::new(64, 64).with_background(Color::WHITE));
/// let canvas = GpuPainter::new()?.paint(&list)?;
/// assert_eq!(canvas.into_image().pixel(0, 0), Some(Color::WHITE));
/// # Ok::<(), marionet_core::Error>(())
/// ```
#[derive(Debug)]
pub struct GpuPainter {
    resources: Resources,
    limits: Limits,
    /// For the passes that the painter submits itself.
    own_layer: Layer,
    own_canvas: Option<wgpu::Texture>,
    read_back: ReadBack,
    draw_calls: usize,
    sent_bytes: u64,
}

/// What a [`GpuPainter`] has done and what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The draw calls that the latest list's triangles took.
    pub draw_calls: usize,
    /// The bytes of vertices and indices that the latest list sent to the device, which are those that differed
    /// from its layer's list before.
    pub sent_bytes: u64,
    /// Textures that it holds on the device.
    pub textures: usize,
    /// The memory of their texels, without those that the host owns.
    pub texture_bytes: u64,
    /// Textures uploaded since it was made.
    pub uploads: u64,
}

impl GpuPainter {
    /// Features that let compressed textures stay compressed. None is required; a host should ask its
    /// device for `adapter.features() & GpuPainter::WANTED_FEATURES`.
    pub const WANTED_FEATURES: wgpu::Features = device::COMPRESSIONS;

    /// A painter with a device of its own, which needs no window.
    ///
    /// Without an adapter the error's kind is [`Device`](marionet_core::ErrorKind::Device).
    pub fn new() -> Result<Self> {
        let (device, queue) = device::open()?;
        Self::with_device(&device, &queue)
    }

    /// A painter on the host's device. It leaves the device's error and loss callbacks alone.
    pub fn with_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        Ok(Self {
            resources: Resources::new(Gpu::new(device, queue))?,
            limits: Limits::default(),
            own_layer: Layer::new(),
            own_canvas: None,
            read_back: ReadBack::default(),
            draw_calls: 0,
            sent_bytes: 0,
        })
    }

    /// Sets the limits on the size of a canvas. The device's own limits apply too.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The device that it paints on.
    pub fn device(&self) -> &wgpu::Device {
        &self.resources.gpu.device
    }

    /// The queue that it submits to.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.resources.gpu.queue
    }

    /// The adapter and its graphics API, such as `Apple M2 (metal)`.
    pub fn adapter_name(&self) -> String {
        let info = self.device().adapter_info();
        format!("{} ({})", info.name, info.backend)
    }

    /// Counts of draw calls, textures and uploads.
    pub fn stats(&self) -> Stats {
        let textures = &self.resources.textures;
        Stats {
            draw_calls: self.draw_calls,
            sent_bytes: self.sent_bytes,
            textures: textures.count(),
            texture_bytes: textures.bytes(),
            uploads: textures.uploads,
        }
    }

    /// Frees the textures that have no user left. Painting and preparing do this too.
    pub fn free_unused(&mut self) {
        self.resources.textures.free_unused();
    }

    /// Makes `layer` ready to [`draw`](Layer::draw) the list in a pass that `target` describes.
    ///
    /// Call it before the pass is submitted, and submit that pass before the same layer is prepared
    /// again. The view's background is laid over what the pass holds. After an error the layer draws nothing.
    ///
    /// ```no_run
    /// # use marionet_gpu::{GpuPainter, Layer, Target, wgpu};
    /// # fn frame(painter: &mut GpuPainter, layer: &mut Layer, list: &marionet_core::DrawList,
    /// #          screen: &wgpu::Texture, pass: &mut wgpu::RenderPass) -> marionet_core::Result<()> {
    /// painter.prepare(list, Target::of(screen), layer)?;
    /// layer.draw(pass);
    /// # Ok(()) }
    /// ```
    pub fn prepare(&mut self, list: &DrawList, target: Target, layer: &mut Layer) -> Result<()> {
        let prepared = match self.canvas_size(list) {
            Ok(_) => self.resources.prepare(list, &target, Backdrop::Drawn, layer),
            Err(error) => {
                layer.reset(&self.resources.pipelines.layouts);
                Err(error)
            }
        };
        (self.draw_calls, self.sent_bytes) = (layer.draw_calls(), layer.sent_bytes);
        prepared
    }

    /// Paints off screen and reads the pixels back.
    pub fn paint(&mut self, list: &DrawList) -> Result<Canvas> {
        let mut canvas = Canvas::default();
        self.paint_into(list, &mut canvas)?;
        Ok(canvas)
    }

    /// As [`paint`](Self::paint), reusing the memory of `canvas` if it has the right size.
    pub fn paint_into(&mut self, list: &DrawList, canvas: &mut Canvas) -> Result<()> {
        let size = self.canvas_size(list)?;
        let background = list.view().background();
        if size.min_element() == 0 {
            *canvas = Canvas::from_painted(Image::new(size.x, size.y), background);
            return Ok(());
        }
        let texture = match self.own_canvas.take() {
            Some(held) if size_of_texture(&held) == size => held,
            _ => self.resources.gpu.canvas(size)?,
        };
        self.own_canvas = Some(texture.clone());
        self.submit(list, &texture, Backdrop::ClearedKeepingAlpha)?;
        let mut pixels = std::mem::take(canvas).into_premultiplied();
        if UVec2::new(pixels.width(), pixels.height()) != size {
            pixels = Image::new(size.x, size.y);
        }
        self.read_back.read(&self.resources.gpu, &texture, &mut pixels)?;
        *canvas = Canvas::from_painted(pixels, background);
        Ok(())
    }

    /// Clears `target`, such as a window's surface, paints into it and submits the work without waiting.
    pub fn paint_to_target(&mut self, list: &DrawList, target: &wgpu::Texture) -> Result<()> {
        self.canvas_size(list)?;
        self.submit(list, target, Backdrop::Cleared)
    }

    /// Waits until the device has finished all submitted work.
    pub fn wait(&self) -> Result<()> {
        self.resources.gpu.wait()?;
        self.resources.gpu.check_alive()
    }

    /// Paints into a new texture that stays on the device. `Frame::from(texture)` makes it a sprite or a swap.
    ///
    /// Only this painter can draw it. For a picture that any painter can, use [`paint`](Self::paint).
    pub fn paint_to_texture(&mut self, list: &DrawList) -> Result<Texture> {
        let size = self.canvas_size(list)?.max(UVec2::ONE);
        let texture = self.resources.gpu.canvas(size)?;
        self.submit(list, &texture, Backdrop::Cleared)?;
        let handle = Texture::external("<painted>", 0, size.x, size.y, AlphaMode::Premultiplied);
        let bytes = u64::from(size.x) * u64::from(size.y) * 4;
        self.resources.textures.adopt(&handle, texture.create_view(&Default::default()), bytes);
        Ok(handle)
    }

    /// Paints again into a texture from [`paint_to_texture`](Self::paint_to_texture), for all its users.
    /// The list must have the same size in pixels, and must not draw that texture.
    pub fn repaint_texture(&mut self, list: &DrawList, texture: &Texture) -> Result<()> {
        let refuse = |cause: String| Err(Error::invalid_argument(cause).in_file(texture.name()));
        let size = self.canvas_size(list)?.max(UVec2::ONE);
        let paintable = |held: &&wgpu::Texture| held.usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT);
        let Some(target) = self.resources.textures.on_device(texture).filter(paintable).cloned() else {
            return refuse("this painter did not paint the texture".into());
        };
        if size != size_of_texture(&target) {
            let (width, height) = (target.width(), target.height());
            return refuse(format!("the list is {}×{} but the texture is {width}×{height}", size.x, size.y));
        }
        if list.runs().iter().any(|run| run.state().texture == Some(texture)) {
            return refuse("a list cannot draw the texture that it is painted into".into());
        }
        self.submit(list, &target, Backdrop::Cleared)
    }

    /// Makes `handle`, from [`Texture::external`], draw the host's `texture`. Call it again to change
    /// textures. The painter lets go of it after the handle's last user has gone.
    ///
    /// The texture must be 2D, filterable and have the usage `TEXTURE_BINDING`.
    pub fn bind_texture(&mut self, handle: &Texture, texture: &wgpu::Texture) -> Result<()> {
        let Resources { gpu, textures, pipelines, .. } = &mut self.resources;
        let bound = if handle.data().host_id().is_none() {
            Err(Error::invalid_argument("the texture has pixels of its own")
                .with_help("make the handle with Texture::external"))
        } else {
            gpu.checked(|| texture.create_view(&Default::default())).and_then(|view| {
                textures.bind_view(gpu, &pipelines.layouts, &view)?;
                textures.adopt(handle, view, 0);
                Ok(())
            })
        };
        bound.map_err(|error| error.in_file(handle.name()))
    }

    /// Draws everything whose material is `tag` with a fragment shader of your own. A tag without a
    /// shader is drawn plain. If `wgsl` does not compile, the tag keeps the shader that it had.
    ///
    /// `wgsl` defines `fn material(fragment: Fragment) -> vec4f`, which returns premultiplied colour,
    /// and may use:
    ///
    /// | Name | Meaning |
    /// | --- | --- |
    /// | `fragment.uv`, `.color`, `.dark` | The vertices' values, interpolated |
    /// | `fragment.pixel` | The place on the canvas, in pixels from its top left |
    /// | `shade(fragment) -> vec4f` | What would be drawn without a material |
    /// | `sample_texture(uv) -> vec4f` | The texture, untinted |
    /// | `texture_size() -> vec2f` | Its size in texels |
    /// | `values: array<vec4f, 4>` | From [`set_material_values`](Self::set_material_values) |
    ///
    /// ```no_run
    /// # let mut painter = marionet_gpu::GpuPainter::new()?;
    /// painter.set_material(1, "
    ///     fn material(fragment: Fragment) -> vec4f {
    ///         let color = shade(fragment);
    ///         return vec4f(vec3f(dot(color.rgb, vec3f(0.299, 0.587, 0.114))), color.a);
    ///     }")?;
    /// # Ok::<(), marionet_core::Error>(())
    /// ```
    pub fn set_material(&mut self, tag: u32, wgsl: &str) -> Result<()> {
        let Resources { gpu, pipelines, .. } = &mut self.resources;
        gpu.check_alive()?;
        pipelines.set_material(gpu, tag, wgsl).map_err(|error| error.at(format!("material {tag}")))
    }

    /// Sets up to 16 numbers that the material reads as `values`; the rest are 0. They hold for all work
    /// submitted from now on.
    pub fn set_material_values(&mut self, tag: u32, values: &[f32]) -> Result<()> {
        let Resources { gpu, pipelines, .. } = &self.resources;
        pipelines.set_material_values(gpu, tag, values).map_err(|error| error.at(format!("material {tag}")))
    }

    fn canvas_size(&self, list: &DrawList) -> Result<UVec2> {
        let size = list.view().pixel_size();
        self.limits.check_canvas(size.x, size.y)?;
        Ok(size)
    }

    fn submit(&mut self, list: &DrawList, texture: &wgpu::Texture, backdrop: Backdrop) -> Result<()> {
        let target = Target::of(texture);
        self.resources.prepare(list, &target, backdrop, &mut self.own_layer)?;
        (self.draw_calls, self.sent_bytes) = (self.own_layer.draw_calls(), self.own_layer.sent_bytes);
        let first_level = wgpu::TextureViewDescriptor { mip_level_count: Some(1), ..Default::default() };
        let view = self.resources.gpu.checked(|| texture.create_view(&first_level))?;
        // An offscreen canvas brings the background with it.
        let clear = if target.needs_offscreen() { Color::TRANSPARENT } else { list.view().background() };
        let submitted = self.resources.submit_pass(&self.own_layer, &view, clear);
        // The steps would keep their textures alive.
        self.own_layer.steps.clear();
        submitted
    }
}
