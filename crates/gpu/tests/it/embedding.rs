use marionet_core::{AlphaMode, Blend, BlendFactor, Color, DrawList, DrawState, Image, PixelRect, View};
use marionet_gpu::wgpu::TextureFormat::{self, *};
use marionet_gpu::{GpuPainter, Layer, Target, wgpu};

use crate::support::*;

/// Translucent layers with slanted and half-pixel edges: what gamma and multisampling would change.
fn telling_list(background: Color) -> DrawList {
    let mut list = empty_list(background);
    list.push_quad(normal(&gradient(1, AlphaMode::Premultiplied)), turned_square(24.0, 24.0, 30.0, 0.5));
    list.push_quad(normal(&gradient(5, AlphaMode::Straight)), quad(30.5, 10.5, 25.0, 25.0, Color::WHITE));
    list
}

/// Plays the host: clears a target of its own to `clear` and draws each list with its corner on a pixel.
fn draw_in_host_pass(
    painter: &mut GpuPainter,
    (format, samples, depth): (TextureFormat, u32, Option<TextureFormat>),
    clear: wgpu::Color,
    lists: &[(&DrawList, &dyn Fn(Target) -> Target)],
) -> Image {
    let (color, resolved) = (host_texture(painter, format, samples), host_texture(painter, format, 1));
    let target = depth.into_iter().fold(Target::of(&color), Target::with_depth);
    let mut layers = Vec::new();
    for (list, adjust) in lists {
        layers.push(Layer::new());
        painter.prepare(list, adjust(target), layers.last_mut().unwrap()).unwrap();
    }
    let view = |texture: &wgpu::Texture| texture.create_view(&Default::default());
    let depth = depth.map(|format| view(&host_texture(painter, format, samples)));
    let (color_view, resolved_view) = (view(&color), view(&resolved));
    let mut encoder = painter.device().create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &color_view,
            depth_slice: None,
            resolve_target: (samples > 1).then_some(&resolved_view),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store: wgpu::StoreOp::Store },
        })],
        // Cleared to the nearest depth, where a test would hide everything.
        depth_stencil_attachment: depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(Default::default()),
            stencil_ops: view.texture().format().has_stencil_aspect().then(Default::default),
        }),
        ..Default::default()
    });
    layers.iter().for_each(|layer| layer.draw(&mut pass));
    drop(pass);
    painter.queue().submit([encoder.finish()]);
    read_texture(painter, if samples > 1 { &resolved } else { &color })
}

const TARGETS: [(TextureFormat, u32, Option<TextureFormat>); 6] = [
    (Rgba8Unorm, 1, None),
    (Bgra8Unorm, 1, Some(Depth32Float)),
    (Rgba8UnormSrgb, 1, None),
    (Rgba8Unorm, 4, None),
    (Bgra8UnormSrgb, 4, Some(Depth24PlusStencil8)),
    (Bgra8UnormSrgb, 1, Some(Depth16Unorm)),
];

#[test]
fn srgb_multisampled_and_depth_targets_give_the_same_picture() {
    let Some(mut painter) = painter() else { return };
    let mut list = telling_list(SLATE);
    let multiply = Blend::new(BlendFactor::DstColor, BlendFactor::OneMinusSrcAlpha);
    for (blend, x) in [(Blend::ADDITIVE, 2.0), (multiply, 40.0)] {
        list.push_quad(DrawState::new(None, blend), quad(x, 2.0, 20.0, 20.0, Color::rgba(90, 20, 60, 128)));
    }
    for target in TARGETS {
        let drawn = draw_in_host_pass(&mut painter, target, wgpu::Color::RED, &[(&list, &|target| target)]);
        assert_alike(&drawn, &on_cpu(&list), target);
    }
}

#[test]
fn a_list_without_a_background_lies_over_the_picture_of_the_host() {
    let Some(mut painter) = painter() else { return };
    let list = telling_list(Color::TRANSPARENT);
    let backdrops = [
        (wgpu::Color::TRANSPARENT, Color::TRANSPARENT),
        (wgpu::Color::WHITE, Color::WHITE),
        (wgpu::Color::GREEN, Color::rgb(0, 255, 0)),
    ];
    for target in TARGETS {
        for (clear, bytes) in backdrops {
            let drawn = draw_in_host_pass(&mut painter, target, clear, &[(&list, &|target| target)]);
            assert_alike(&drawn, &on_cpu(&telling_list(bytes)), (target, bytes));
        }
    }
}

#[test]
fn two_layers_share_a_pass_and_each_stays_on_its_own_canvas() {
    let Some(mut painter) = painter() else { return };
    let back = telling_list(SLATE);
    let mut inset = telling_list(Color::BLACK);
    inset.set_view(View::new(30, 20).with_background(Color::BLACK));
    for target in TARGETS {
        // The inset hangs over the right edge.
        let lists: [(_, &dyn Fn(Target) -> Target); 2] =
            [(&back, &|all| all), (&inset, &|all| all.at(40, 9))];
        let drawn = draw_in_host_pass(&mut painter, target, wgpu::Color::RED, &lists);
        let inset_part = on_cpu(&inset).crop(PixelRect::new(0, 0, 24, 20));
        assert_alike(&drawn.crop(PixelRect::new(40, 9, 24, 20)), &inset_part, target);
        for rest in [PixelRect::new(0, 0, 40, 48), PixelRect::new(0, 29, 64, 19), PixelRect::new(0, 0, 64, 9)]
        {
            assert_alike(&drawn.crop(rest), &on_cpu(&back).crop(rest), target);
        }
    }
}

#[test]
fn smooth_edges_are_antialiased() {
    let Some(mut painter) = painter() else { return };
    let mut list = empty_list(Color::BLACK);
    list.push_quad(DrawState::new(None, Blend::PREMULTIPLIED), quad(10.5, 0.0, 9.0, 48.0, Color::WHITE));
    let lists: [(_, &dyn Fn(Target) -> Target); 1] = [(&list, &Target::with_smooth_edges)];
    let drawn = draw_in_host_pass(&mut painter, (Rgba8Unorm, 4, None), wgpu::Color::RED, &lists);
    assert!(drawn.pixel(10, 20).unwrap().r.abs_diff(128) <= 1);
}

#[test]
fn painting_to_a_target_clears_it_first() {
    let Some(mut painter) = painter() else { return };
    for format in [Rgba8Unorm, Bgra8UnormSrgb] {
        let target = host_texture(&painter, format, 1);
        painter.paint_to_target(&empty_list(Color::WHITE), &target).unwrap();
        let list = telling_list(Color::rgba(10, 40, 70, 100));
        painter.paint_to_target(&list, &target).unwrap();
        assert_alike(&read_texture(&painter, &target), &on_cpu(&list), format);
    }
}
