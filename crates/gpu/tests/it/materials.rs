use marionet_core::{Color, DrawList, ErrorKind, Texture};

use crate::support::*;

const ORANGE: Color = Color::rgb(200, 100, 0);
const SWAP_CHANNELS: &str = "fn material(fragment: Fragment) -> vec4f { return shade(fragment).bgra; }";

/// A row of 16-pixel squares.
fn squares(parts: &[(&Texture, u32)]) -> DrawList {
    let mut list = empty_list(Color::BLACK);
    for (place, &(texture, material)) in parts.iter().enumerate() {
        let mut state = normal(texture);
        state.material = material;
        list.push_quad(state, quad(place as f32 * 16.0, 0.0, 16.0, 48.0, Color::WHITE));
    }
    list
}

#[test]
fn a_material_shades_its_own_tag_only() {
    let Some(mut painter) = painter() else { return };
    painter.set_material(5, SWAP_CHANNELS).unwrap();
    let (orange, slate) = (solid(ORANGE), solid(SLATE));
    let picture = on_gpu(&mut painter, &squares(&[(&orange, 0), (&orange, 9), (&orange, 5), (&slate, 5)]));
    let colors = [8, 24, 40, 56].map(|x| picture.pixel(x, 8).unwrap());
    assert_eq!(colors, [ORANGE, ORANGE, Color::rgb(0, 100, 200), Color::rgb(130, 90, 60)]);
    assert_eq!(painter.stats().draw_calls, 2);
}

#[test]
fn a_material_sees_its_values_its_texture_and_its_pixel() {
    let Some(mut painter) = painter() else { return };
    let source = "fn material(fragment: Fragment) -> vec4f {
        let size = texture_size().x * sample_texture(fragment.uv).r;
        return vec4f(values[1].x, size / 255.0, floor(fragment.pixel.y) / 255.0, 1.0);
    }";
    painter.set_material(1, source).unwrap();
    painter.set_material_values(1, &[0.0, 0.0, 0.0, 0.0, 0.2]).unwrap();
    let picture = on_gpu(&mut painter, &squares(&[(&solid(Color::WHITE), 1)]));
    assert_eq!(picture.pixel(3, 7), Some(Color::rgb(51, 2, 7)));
    assert_eq!(painter.set_material_values(1, &[0.0; 17]).unwrap_err().kind(), ErrorKind::InvalidArgument);
    assert_eq!(painter.set_material_values(2, &[]).unwrap_err().place(), Some("material 2"));
}

#[test]
fn a_good_shader_replaces_the_old_one_and_a_bad_one_does_not() {
    let Some(mut painter) = painter() else { return };
    let list = squares(&[(&solid(ORANGE), 1)]);
    painter.set_material(1, "fn material(fragment: Fragment) -> vec4f { return vec4f(1.0); }").unwrap();
    assert_eq!(on_gpu(&mut painter, &list).pixel(8, 8), Some(Color::WHITE));
    painter.set_material(1, SWAP_CHANNELS).unwrap();

    let error =
        painter.set_material(1, "fn material(fragment: Fragment) -> vec4f {\n return nope;\n}").unwrap_err();
    assert_eq!(error.place(), Some("material 1, line 2"));
    assert!(error.message().contains("nope"), "{error}");
    let own_binding = "@group(3) @binding(0) var<uniform> own: vec4f;
        fn material(fragment: Fragment) -> vec4f { return own; }";
    for bad in ["", "fn material() {}", "fn material(fragment: Fragment) -> f32 { return 1.0; }", own_binding]
    {
        assert!(painter.set_material(1, bad).unwrap_err().kind().is_bad_input(), "{bad}");
    }
    assert_eq!(on_gpu(&mut painter, &list).pixel(8, 8), Some(Color::rgb(0, 100, 200)));
}
