//! Pictures on a chequered ground, for looking at.

use glam::{UVec2, Vec2};
use marionet_codec::downscale;
use marionet_core::{Blend, Color, DrawList, DrawState, Image, PixelRect, Result, Vertex, View};
use marionet_cpu::CpuPainter;
use marionet_outline::Outline;
use marionet_scene::debug;

/// What [`outline_picture`] and encoding it hold at once: the picture, its ground, the canvas and the file.
pub(crate) const PREVIEW_BYTES_FOR_A_PIXEL: u64 = 16;

pub(crate) fn size_of(image: &Image) -> UVec2 {
    UVec2::new(image.width(), image.height())
}

/// A premultiplied colour laid over an opaque one.
fn over(top: Color, bottom: Color) -> Color {
    let through = |channel: u8| (u16::from(channel) * u16::from(255 - top.a) / 255) as u8;
    [(top.r, bottom.r), (top.g, bottom.g), (top.b, bottom.b)]
        .map(|(top, bottom)| top.saturating_add(through(bottom)))
        .into()
}

/// An opaque view of a premultiplied picture, magnified by a whole number or reduced to fit in `side`.
pub(crate) fn on_chequers(picture: &Image, side: u32, most_zoom: u32) -> Image {
    const SQUARE: u32 = 8;
    const GREYS: [u8; 2] = [88, 104];
    let longest = size_of(picture).max_element().max(1);
    let zoom = (side / longest).clamp(1, most_zoom);
    let reduced = (longest > side).then(|| {
        // Reducing works on whole squares, so the picture is padded to them.
        let factor = longest.div_ceil(side);
        let padded = size_of(picture).map(|side| side.next_multiple_of(factor));
        downscale(&picture.crop(PixelRect::new(0, 0, padded.x, padded.y)), factor)
    });
    let picture = reduced.as_ref().unwrap_or(picture);
    Image::from_fn(picture.width() * zoom, picture.height() * zoom, |x, y| {
        let grey = GREYS[((x / SQUARE + y / SQUARE) % 2) as usize];
        over(picture.row(y / zoom)[(x / zoom) as usize], [grey; 3].into())
    })
}

/// An opaque view of a premultiplied picture. Black shows through a translucent `ground`.
pub(crate) fn on_color(picture: &Image, ground: Color) -> Image {
    let ground = over(ground.premultiplied(), Color::BLACK);
    Image::from_fn(picture.width(), picture.height(), |x, y| over(picture.row(y)[x as usize], ground))
}

/// A picture with its outline's triangles drawn over it. A small picture is magnified.
pub fn outline_picture(picture: &Image, outline: &Outline) -> Result<Image> {
    const LEAST_SIDE: u32 = 800;
    const MOST_ZOOM: u32 = 16;
    const TINT: Color = Color::rgba(8, 36, 20, 36);
    let ground = on_chequers(
        &picture.clone().premultiplied(),
        size_of(picture).max_element().max(LEAST_SIDE),
        MOST_ZOOM,
    );
    let size = size_of(&ground).as_vec2();
    // Lines along the picture's edge stay on the canvas.
    let scale = (size - 1.0) / size_of(picture).max(UVec2::ONE).as_vec2();
    let vertex = |place: &Vec2| Vertex {
        position: [0.5 + place.x * scale.x, size.y - 0.5 - place.y * scale.y],
        color: TINT,
        ..Vertex::default()
    };
    let mut list = DrawList::new(View::new(ground.width(), ground.height()));
    list.push_mesh(
        DrawState::new(None, Blend::PREMULTIPLIED),
        outline.vertices().iter().map(vertex),
        outline.indices(),
    );
    debug::add_wireframe(&mut list);
    let mut view = CpuPainter::new().paint(&list)?.into_premultiplied();
    view.pixels_mut().iter_mut().zip(ground.pixels()).for_each(|(top, bottom)| *top = over(*top, *bottom));
    Ok(view)
}
