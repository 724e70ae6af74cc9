use marionet_core::{
    AlphaMode, Blend, BlockFormat, Blocks, Color, DrawState, Filter, Image, Texture, TextureData, Vertex,
};
use marionet_gpu::wgpu;

use crate::support::*;

const RED: Color = Color::rgb(255, 0, 0);
const GREEN: Color = Color::rgb(0, 255, 0);
const BLUE: Color = Color::rgb(0, 0, 255);

#[test]
fn a_texture_is_uploaded_once_again_when_replaced_and_freed_with_its_last_user() {
    let Some(mut painter) = painter() else { return };
    let texture = solid(RED);
    let mut list = empty_list(SLATE);
    list.push_quad(normal(&texture), whole_canvas());
    for _ in 0..3 {
        assert_eq!(on_gpu(&mut painter, &list).pixel(5, 5), Some(RED));
    }
    assert_eq!((painter.stats().uploads, painter.stats().texture_bytes), (1, 16));

    texture.replace(TextureData::new(Image::filled(3, 3, BLUE), AlphaMode::Premultiplied));
    assert_eq!(on_gpu(&mut painter, &list).pixel(5, 5), Some(BLUE));
    assert_eq!((painter.stats().uploads, painter.stats().texture_bytes), (2, 36));

    list.clear();
    painter.paint(&list).unwrap();
    assert_eq!(painter.stats().textures, 1);
    drop(texture);
    painter.paint(&list).unwrap();
    assert_eq!(painter.stats().textures, 0);
}

#[test]
fn filter_and_repeat_can_change_between_frames() {
    let Some(mut painter) = painter() else { return };
    let texture =
        Texture::from_image("pair", Image::from_fn(2, 2, |x, y| [RED, GREEN, BLUE][(x + y) as usize]));
    let mut list = empty_list(SLATE);
    let twice = whole_canvas().map(|corner| Vertex { uv: corner.uv.map(|part| part * 2.0), ..corner });
    list.push_quad(normal(&texture), twice);
    for (filter, repeat_x, repeat_y) in
        [(Filter::Linear, false, false), (Filter::Nearest, true, false), (Filter::Linear, false, true)]
    {
        let mut sampling = texture.sampling();
        (sampling.filter, sampling.repeat_x, sampling.repeat_y) = (filter, repeat_x, repeat_y);
        texture.set_sampling(sampling);
        assert_matches_cpu(&mut painter, &list, sampling);
    }
    assert_eq!(painter.stats().uploads, 1);
}

#[test]
fn the_single_nearest_mipmap_is_sampled_alone_or_beside_other_textures() {
    let Some(mut painter) = painter() else { return };
    let data = TextureData::new(Image::filled(32, 32, RED), AlphaMode::Premultiplied);
    let mipmaps = [Image::filled(16, 16, GREEN), Image::filled(8, 8, BLUE)];
    let texture = Texture::new("levels", data.with_mipmaps(mipmaps).unwrap());
    for company in [0, 1, 8] {
        for (side, color) in
            [(40.0, RED), (26.0, RED), (20.0, GREEN), (13.0, GREEN), (10.0, BLUE), (3.0, BLUE)]
        {
            let mut list = empty_list(SLATE);
            (0..company).for_each(|_| list.push_quad(normal(&solid(SLATE)), whole_canvas()));
            list.push_quad(normal(&texture), quad(0.0, 0.0, side, side, Color::WHITE));
            assert_eq!(
                on_gpu(&mut painter, &list).pixel(1, 46),
                Some(color),
                "{side} pixels, {company} others"
            );
        }
    }
}

#[test]
fn made_mipmaps_paint_as_on_the_cpu_at_any_size_and_angle_and_in_any_alpha_mode() {
    let Some(mut painter) = painter() else { return };
    let noise = Image::from_fn(101, 77, |x, y| {
        ((x + y * 101 + 1).pow(2).wrapping_mul(2_654_435_761)).to_be_bytes().into()
    });
    for mode in [AlphaMode::Premultiplied, AlphaMode::Straight, AlphaMode::MultiplyAfterFilter] {
        let image =
            if mode == AlphaMode::Premultiplied { noise.clone().premultiplied() } else { noise.clone() };
        let texture = Texture::new("noise", TextureData::new(image, mode));
        for (step, side) in (0..).zip([40.0, 37.0, 35.0, 19.0, 17.0, 9.5, 8.5, 4.0, 2.0]) {
            let mut list = empty_list(SLATE);
            if step % 2 == 1 {
                list.push_quad(normal(&solid(RED)), quad(0.0, 0.0, 4.0, 4.0, Color::WHITE));
            }
            list.push_quad(normal(&texture), turned_square(32.2, 24.1, side, step as f32 * 0.4));
            texture.set_mipmaps(false).unwrap();
            let plain = on_gpu(&mut painter, &list);
            texture.set_mipmaps(true).unwrap();
            assert_matches_cpu(&mut painter, &list, (mode, side));
            assert_ne!(on_gpu(&mut painter, &list), plain);
        }
    }
}

#[test]
fn a_compressed_texture_goes_as_pixels_only_while_it_has_made_mipmaps() {
    let Some(mut painter) = painter() else { return };
    let blocks = Blocks::new(BlockFormat::Bc1, vec![bc1_block(0x07E0)]);
    let data = TextureData::new(Image::filled(4, 4, GREEN), AlphaMode::Straight).with_blocks(blocks);
    let (texture, mut list) = (Texture::new("dxt", data), empty_list(SLATE));
    list.push_quad(normal(&texture), quad(0.0, 0.0, 1.0, 1.0, Color::WHITE));
    let [before, with, after] = [false, true, false].map(|is_on| {
        texture.set_mipmaps(is_on).unwrap();
        assert_eq!(on_gpu(&mut painter, &list).pixel(0, 47), Some(GREEN));
        painter.stats().texture_bytes
    });
    assert_eq!((with, after), ((16 + 4 + 1) * 4, before));
}

/// A DXT1 block of one colour.
fn bc1_block(rgb565: u16) -> Vec<u8> {
    [rgb565.to_le_bytes(), [0; 2], [0; 2], [0; 2]].concat()
}

#[test]
fn compressed_blocks_and_their_alpha_plane_are_uploaded_as_they_are() {
    let Some(mut painter) = painter() else { return };
    // Opaque green on the left; on the right the alpha plane hides blue.
    let pixels = Image::from_fn(8, 4, |x, _| if x < 4 { GREEN } else { Color::rgba(0, 0, 255, 0) });
    let mut blocks = Blocks::new(BlockFormat::Bc1, vec![[bc1_block(0x07E0), bc1_block(0x001F)].concat()]);
    blocks.alpha_levels = Some(vec![[bc1_block(0xF800), bc1_block(0)].concat()]);
    let data = TextureData::new(pixels, AlphaMode::MultiplyAfterFilter).with_blocks(blocks);
    let texture = Texture::new("paired", data);
    let mut list = empty_list(SLATE);
    list.push_quad(normal(&texture), whole_canvas());
    assert_matches_cpu(&mut painter, &list, "alone");
    let takes_blocks = painter.device().features().contains(wgpu::Features::TEXTURE_COMPRESSION_BC);
    assert!(takes_blocks || !is_gpu_required(), "MARIONET_REQUIRE_GPU is set, but the device takes no DXT");
    assert_eq!(painter.stats().texture_bytes, if takes_blocks { 32 } else { 128 });

    list.push_quad(normal(&solid(RED)), quad(0.0, 0.0, 9.0, 9.0, Color::WHITE));
    assert_matches_cpu(&mut painter, &list, "in company");
    assert_eq!(painter.stats().draw_calls, 1);
}

#[test]
fn blocks_that_no_device_takes_are_drawn_from_their_decoded_pixels() {
    let Some(mut painter) = painter() else { return };
    let blocks = Blocks::new(BlockFormat::Pvrtc4, vec![vec![0; 32]]);
    let data = TextureData::new(Image::filled(8, 8, GREEN), AlphaMode::Straight).with_blocks(blocks);
    let mut list = empty_list(SLATE);
    list.push_quad(normal(&Texture::new("pvrtc", data)), whole_canvas());
    assert_eq!(on_gpu(&mut painter, &list).pixel(9, 9), Some(GREEN));
}

#[test]
fn a_list_painted_to_a_texture_can_be_drawn_and_painted_again() {
    let Some(mut painter) = painter() else { return };
    let mut inner = empty_list(Color::TRANSPARENT);
    inner.push_quad(normal(&gradient(1, AlphaMode::Straight)), quad(3.0, 20.0, 16.0, 16.0, Color::WHITE));
    let painted = painter.paint_to_texture(&inner).unwrap();
    let mut outer = empty_list(Color::TRANSPARENT);
    outer.push_quad(normal(&painted), whole_canvas());
    assert_alike(&on_gpu(&mut painter, &outer), &on_cpu(&inner), "first");

    inner.push_quad(normal(&solid(RED)), quad(30.0, 2.0, 9.0, 9.0, Color::WHITE));
    painter.repaint_texture(&inner, &painted).unwrap();
    assert_alike(&on_gpu(&mut painter, &outer), &on_cpu(&inner), "second");
    let error = painter.repaint_texture(&outer, &painted).unwrap_err();
    assert!(error.message().contains("painted into"), "{error}");
}

#[test]
fn a_texture_painted_on_an_opaque_background_is_opaque() {
    let Some(mut painter) = painter() else { return };
    let mut inner = empty_list(SLATE);
    inner
        .push_quad(DrawState::new(None, Blend::DISABLE), quad(0.0, 0.0, 64.0, 48.0, Color::rgba(9, 9, 9, 9)));
    let mut outer = empty_list(Color::WHITE);
    outer.push_quad(normal(&painter.paint_to_texture(&inner).unwrap()), whole_canvas());
    assert_eq!(on_gpu(&mut painter, &outer).pixel(5, 5), Some(Color::rgb(9, 9, 9)));
}

#[test]
fn a_texture_of_the_host_shows_its_stored_bytes_in_any_format() {
    let Some(mut painter) = painter() else { return };
    let mut content = empty_list(SLATE);
    content
        .push_quad(normal(&gradient(4, AlphaMode::Premultiplied)), quad(8.0, 8.0, 32.0, 32.0, Color::WHITE));
    let handle = Texture::external("video", 7, 64, 48, AlphaMode::Premultiplied);
    let mut list = empty_list(Color::BLACK);
    list.push_quad(normal(&handle), whole_canvas());
    assert_eq!(painter.paint(&list).unwrap_err().file(), Some("video"));

    use wgpu::TextureFormat::{Bgra8Unorm, Rgba8UnormSrgb, Rgba16Float};
    for format in [Bgra8Unorm, Rgba8UnormSrgb, Rgba16Float] {
        let texture = host_texture(&painter, format, 1);
        painter.paint_to_target(&content, &texture).unwrap();
        painter.bind_texture(&handle, &texture).unwrap();
        assert_alike(&on_gpu(&mut painter, &list), &on_cpu(&content), format);
    }
}
