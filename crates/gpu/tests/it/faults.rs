use marionet_core::{AlphaMode, Color, DrawList, ErrorKind, Image, Limits, Texture, View};
use marionet_gpu::{GpuPainter, Layer, Target, wgpu};

use crate::support::*;

fn white_list() -> DrawList {
    let mut list = empty_list(SLATE);
    list.push_quad(normal(&solid(Color::WHITE)), whole_canvas());
    list
}

#[test]
fn too_large_a_texture_or_canvas_is_an_error_and_the_painter_goes_on() {
    let Some(mut painter) = painter() else { return };
    let too_wide = painter.device().limits().max_texture_dimension_2d + 1;
    let mut list = empty_list(SLATE);
    list.push_quad(normal(&Texture::from_image("wide.png", Image::new(too_wide, 1))), whole_canvas());
    let error = painter.paint(&list).unwrap_err();
    assert_eq!((error.kind(), error.file()), (ErrorKind::LimitExceeded, Some("wide.png")));

    let mut limits = Limits::default();
    (limits.canvas_side, limits.canvas_pixels) = (u32::MAX, 1 << 20);
    let mut painter = painter.with_limits(limits);
    for view in [View::new(too_wide, 1), View::new(2000, 2000)] {
        assert_eq!(painter.paint(&DrawList::new(view)).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
    assert_eq!(on_gpu(&mut painter, &white_list()).pixel(0, 0), Some(Color::WHITE));
}

#[test]
fn a_target_or_a_host_texture_that_cannot_be_used_is_an_error() {
    let Some(mut painter) = painter() else { return };
    let integers = host_texture(&painter, wgpu::TextureFormat::Rgba8Uint, 1);
    let plain = Target::new(wgpu::TextureFormat::Rgba8Unorm, 64, 48);
    let mut layer = Layer::new();
    for target in
        [Target::of(&integers), plain.with_samples(3), plain.with_depth(wgpu::TextureFormat::R8Unorm)]
    {
        painter.prepare(&white_list(), plain, &mut layer).unwrap();
        let error = painter.prepare(&white_list(), target, &mut layer).unwrap_err();
        assert_eq!((error.kind(), layer.draw_calls()), (ErrorKind::InvalidArgument, 0), "{error}");
    }
    let handle = Texture::external("video", 1, 64, 48, AlphaMode::Straight);
    assert_eq!(painter.bind_texture(&handle, &integers).unwrap_err().file(), Some("video"));
}

#[test]
fn a_lost_device_is_an_error_and_a_new_painter_takes_over_its_layer() {
    let Some(mut successor) = painter() else { return };
    let mut painter = GpuPainter::new().unwrap();
    let (list, mut layer) = (white_list(), Layer::new());
    let target = Target::new(wgpu::TextureFormat::Rgba8Unorm, 64, 48);
    painter.paint(&list).unwrap();
    painter.prepare(&list, target, &mut layer).unwrap();
    painter.device().destroy();
    let outcomes = [
        painter.paint(&list).map(drop),
        painter.prepare(&list, target, &mut layer),
        painter.paint_to_texture(&list).map(drop),
        painter.set_material(1, "fn material(fragment: Fragment) -> vec4f { return vec4f(); }"),
        painter.wait(),
        GpuPainter::with_device(painter.device(), painter.queue()).map(drop),
    ];
    assert_eq!(outcomes.map(|outcome| outcome.map_err(|error| error.kind())), [Err(ErrorKind::Device); 6]);
    successor.prepare(&list, target, &mut layer).unwrap();
    assert_eq!(layer.draw_calls(), 1);
}
