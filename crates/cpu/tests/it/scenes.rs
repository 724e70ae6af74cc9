//! Small draw lists, and painting them in every way there is.

use marionet_core::{
    AlphaMode, Blend, Color, DrawList, DrawState, Image, Texture, TextureData, Vertex, View,
};
use marionet_cpu::{paint_reference, painter_for_each_instruction_set};

pub(crate) fn vertex(x: f32, y: f32, u: f32, v: f32, color: Color) -> Vertex {
    Vertex { position: [x, y], uv: [u, v], color, dark: Color::BLACK }
}

/// An upright quad that shows the whole texture.
pub(crate) fn rectangle(x: f32, y: f32, width: f32, height: f32, color: Color) -> [Vertex; 4] {
    [(0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 0.0)]
        .map(|(s, t)| vertex(x + s * width, y + t * height, s, 1.0 - t, color))
}

pub(crate) fn one_quad(view: View, texture: Option<&Texture>, blend: Blend, quad: [Vertex; 4]) -> DrawList {
    let mut list = DrawList::new(view);
    list.push_quad(DrawState::new(texture, blend), quad);
    list
}

pub(crate) fn texture_of(image: Image, alpha: AlphaMode) -> Texture {
    Texture::new("test", TextureData::new(image, alpha))
}

/// Every byte is as likely as any other, which is the hardest case for filtering.
pub(crate) fn noise(width: u32, height: u32, seed: u32) -> Image {
    Image::from_fn(width, height, |x, y| {
        let mixed =
            (u64::from(x + y * width) + (u64::from(seed) << 32) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32) as u32).to_le_bytes().into()
    })
}

/// Paints with each instruction set, which must all give the same bytes.
pub(crate) fn paint(list: &DrawList) -> Image {
    let mut pictures = painter_for_each_instruction_set()
        .map(|mut painter| (painter.instruction_set(), painter.paint(list).unwrap().into_premultiplied()));
    let (best_name, best) = pictures.next().unwrap();
    for (name, picture) in pictures {
        assert!(picture == best, "{name} and {best_name} differ by {:?}", errors(&picture, &best).max());
    }
    best
}

pub(crate) fn reference(list: &DrawList) -> Image {
    paint_reference(list).unwrap().into_premultiplied()
}

/// Paints with the reference too, which must give the same bytes.
pub(crate) fn paint_exactly(list: &DrawList) -> Image {
    let picture = paint(list);
    assert_eq!(picture.pixels(), reference(list).pixels());
    picture
}

/// For each pixel, the difference in its worst channel.
pub(crate) fn errors<'a>(a: &'a Image, b: &'a Image) -> impl Iterator<Item = u8> + 'a {
    assert_eq!((a.width(), a.height()), (b.width(), b.height()));
    let worst =
        |a: &Color, b: &Color| a.to_array().into_iter().zip(b.to_array()).map(|(a, b)| a.abs_diff(b)).max();
    a.pixels().iter().zip(b.pixels()).filter_map(move |(a, b)| worst(a, b))
}

pub(crate) fn reds(image: &Image) -> Vec<u8> {
    image.pixels().iter().map(|pixel| pixel.r).collect()
}
