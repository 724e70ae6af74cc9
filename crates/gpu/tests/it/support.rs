use std::io::Write;
use std::sync::OnceLock;

use glam::{Affine2, Vec2};
use marionet_core::{AlphaMode, Color, DrawList, DrawState, Image, Rect, Texture, TextureData, Vertex, View};
use marionet_cpu::CpuPainter;
use marionet_gpu::{GpuPainter, wgpu};

/// A new painter on a device that the tests share, or `None` if this machine has no adapter.
pub(crate) fn painter() -> Option<GpuPainter> {
    static SHARED: OnceLock<marionet_core::Result<(wgpu::Device, wgpu::Queue)>> = OnceLock::new();
    let open = || GpuPainter::new().map(|first| (first.device().clone(), first.queue().clone()));
    match SHARED.get_or_init(open) {
        Ok((device, queue)) => Some(GpuPainter::with_device(device, queue).unwrap()),
        Err(error) => {
            assert!(!is_gpu_required(), "MARIONET_REQUIRE_GPU is set, but {error}");
            // Unlike `eprintln!`, this is not swallowed when the test passes.
            let line =
                format!("SKIPPED {}: {}\n", std::thread::current().name().unwrap_or("?"), error.message());
            std::io::stderr().write_all(line.as_bytes()).unwrap();
            None
        }
    }
}

/// Whether a test must fail where it would skip something.
pub(crate) fn is_gpu_required() -> bool {
    std::env::var_os("MARIONET_REQUIRE_GPU").is_some_and(|value| !value.is_empty() && value != "0")
}

pub(crate) const SLATE: Color = Color::rgb(60, 90, 130);

pub(crate) fn empty_list(background: Color) -> DrawList {
    DrawList::new(View::new(64, 48).with_background(background))
}

/// Smooth colours and alpha, different for each seed.
pub(crate) fn gradient(seed: u32, alpha: AlphaMode) -> Texture {
    let image = Image::from_fn(16, 16, |x, y| {
        Color::rgba((x * 15) as u8, (seed * 47) as u8, (y * 15) as u8, (255 - x * 6 - y * 7) as u8)
    });
    let image = if alpha == AlphaMode::Premultiplied { image.premultiplied() } else { image };
    Texture::new(format!("gradient{seed}"), TextureData::new(image, alpha))
}

pub(crate) fn solid(color: Color) -> Texture {
    Texture::from_image("solid", Image::filled(2, 2, color))
}

pub(crate) fn normal(texture: &Texture) -> DrawState<'_> {
    DrawState::new(Some(texture), texture.alpha_mode().normal_blend())
}

pub(crate) fn quad(x: f32, y: f32, width: f32, height: f32, color: Color) -> [Vertex; 4] {
    let area = Rect::new(x, y, width, height);
    [[0.0, 1.0], [0.0, 0.0], [1.0, 0.0], [1.0, 1.0]].map(|uv: [f32; 2]| Vertex {
        position: (area.min + area.size() * Vec2::new(uv[0], 1.0 - uv[1])).into(),
        uv,
        color,
        dark: Color::TRANSPARENT,
    })
}

pub(crate) fn whole_canvas() -> [Vertex; 4] {
    quad(0.0, 0.0, 64.0, 48.0, Color::WHITE)
}

pub(crate) fn turned_square(x: f32, y: f32, side: f32, radians: f32) -> [Vertex; 4] {
    let turn = Affine2::from_angle_translation(radians, Vec2::new(x, y));
    quad(-side / 2.0, -side / 2.0, side, side, Color::WHITE)
        .map(|corner| Vertex { position: turn.transform_point2(corner.position.into()).into(), ..corner })
}

pub(crate) fn on_cpu(list: &DrawList) -> Image {
    CpuPainter::new().paint(list).unwrap().into_premultiplied()
}

pub(crate) fn on_gpu(painter: &mut GpuPainter, list: &DrawList) -> Image {
    painter.paint(list).unwrap().into_premultiplied()
}

/// Samplers and blend units round differently, and the differences add up over layers.
const ROUNDING: u8 = 3;

#[track_caller]
pub(crate) fn assert_alike(actual: &Image, expected: &Image, case: impl std::fmt::Debug) {
    assert_eq!((actual.width(), actual.height()), (expected.width(), expected.height()), "{case:?}");
    for (place, (got, wanted)) in (0..).zip(actual.pixels().iter().zip(expected.pixels())) {
        let close = got.to_array().iter().zip(wanted.to_array()).all(|(a, b)| a.abs_diff(b) <= ROUNDING);
        let (x, y) = (place % actual.width(), place / actual.width());
        assert!(close, "{case:?}: pixel {x}, {y} is {got:?}, not {wanted:?}");
    }
}

#[track_caller]
pub(crate) fn assert_matches_cpu(painter: &mut GpuPainter, list: &DrawList, case: impl std::fmt::Debug) {
    assert_alike(&on_gpu(painter, list), &on_cpu(list), case);
}

pub(crate) fn host_texture(painter: &GpuPainter, format: wgpu::TextureFormat, samples: u32) -> wgpu::Texture {
    use wgpu::TextureUsages as Usages;
    let shared = samples == 1 && !format.is_depth_stencil_format();
    let sharing = if shared { Usages::TEXTURE_BINDING | Usages::COPY_SRC } else { Usages::empty() };
    painter.device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 64, height: 48, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usages::RENDER_ATTACHMENT | sharing,
        view_formats: &[],
    })
}

/// The stored bytes of a [`host_texture`], read without the painter's help.
pub(crate) fn read_texture(painter: &GpuPainter, texture: &wgpu::Texture) -> Image {
    let buffer = painter.device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 256 * 48,
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let mut encoder = painter.device().create_command_encoder(&Default::default());
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(256), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    painter.queue().submit([encoder.finish()]);
    let (sender, mapped) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    painter.wait().unwrap();
    mapped.recv().unwrap().unwrap();
    let mut image = Image::from_rgba(64, 48, buffer.get_mapped_range(..).unwrap().to_vec()).unwrap();
    if texture.format().remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm {
        image.pixels_mut().iter_mut().for_each(|pixel| std::mem::swap(&mut pixel.r, &mut pixel.b));
    }
    image
}
