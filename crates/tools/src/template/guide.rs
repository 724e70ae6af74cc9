//! The picture that a part is painted by: its outline, its bone, and its neighbours in the setup pose.

use glam::{Affine2, UVec2, Vec2};
use marionet_core::{Blend, Color, DrawList, DrawState, Frame, Image, Limits, Result, Vertex, View};
use marionet_cpu::CpuPainter;
use marionet_scene::debug;
use marionet_skeleton::{AttachmentInfo, Fit, Skeleton, Swap};

use crate::preview::size_of;

const LEAST_MARGIN: u32 = 16;
const NEIGHBOURS_ALPHA: u8 = 64;
const OWN_ALPHA: u8 = 160;
const EDGE: Color = Color::rgb(128, 128, 128);
const OUTLINE: Color = Color::rgb(255, 0, 200);

/// It has the pixels of `picture`, with the same margin all round, so that the two line up when centred.
pub(super) fn paint(
    mut model: Skeleton,
    info: AttachmentInfo<'_>,
    picture: &Image,
    outline: &[[Vec2; 2]],
    limits: &Limits,
) -> Result<Image> {
    let margin = (size_of(picture).max_element() / 4).max(LEAST_MARGIN);
    let (size, canvas) = (size_of(picture).as_vec2(), size_of(picture) + 2 * margin);
    limits.check_texture(canvas.x, canvas.y)?;
    let corner = Vec2::new(margin as f32, (canvas.y - margin) as f32);
    let to_canvas = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, corner);
    let (own, slot) = (Frame::from(picture.clone()), info.slot());

    model.set_attachment(slot, Some(info.key()))?;
    model.swap(slot, Swap::new(&own).fit(Fit::Stretch))?;
    let to_skeleton = model.worn_pictures(slot)?.pop().and_then(|worn| worn.to_skeleton);
    // A part that the setup pose scales to nothing has no surroundings.
    let from_skeleton = to_skeleton.map(|map| to_canvas * map.inverse()).filter(Affine2::is_finite);
    let mut list = DrawList::new(View::new(canvas.x, canvas.y));
    if let Some(from_skeleton) = from_skeleton {
        model.hide(slot)?;
        model.emit(&mut list, &from_skeleton.into());
        let neighbours = Frame::from(CpuPainter::new().paint(&list)?.into_image());
        list.clear();
        add_picture(&mut list, &neighbours, Vec2::ZERO, NEIGHBOURS_ALPHA);
    }
    add_picture(&mut list, &own, Vec2::splat(margin as f32), OWN_ALPHA);
    // The picture's edge is drawn on the pixels just outside it.
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| corner * (size + 1.0) - 0.5);
    let edge = (0..4).map(|side| ([corners[side], corners[(side + 1) % 4]], EDGE));
    for (ends, color) in edge.chain(outline.iter().map(|ends| (ends.map(|end| end * size), OUTLINE))) {
        debug::add_line(&mut list, ends.map(|end| to_canvas.transform_point2(end)), color);
    }
    if let Some(from_skeleton) = from_skeleton {
        debug::add_some_bones(&mut list, &model, from_skeleton, |bone| bone == info.bone());
    }
    Ok(CpuPainter::new().paint(&list)?.into_image())
}

/// A frame as it is drawn at `size`. Cutting it from a page that was resized would give blocks instead.
pub(super) fn filtered(frame: &Frame, size: UVec2) -> Result<Image> {
    let mut list = DrawList::new(View::new(size.x, size.y));
    add_picture(&mut list, frame, Vec2::ZERO, u8::MAX);
    Ok(CpuPainter::new().paint(&list)?.into_image())
}

/// At its own size, with its bottom left at `corner`.
fn add_picture(list: &mut DrawList, frame: &Frame, corner: Vec2, alpha: u8) {
    let is_premultiplied = frame.texture().alpha_mode().samples_premultiplied();
    let (shade, blend) =
        if is_premultiplied { (alpha, Blend::PREMULTIPLIED) } else { (255, Blend::STRAIGHT) };
    let kept = frame.region().kept_rect();
    let vertex = |part: Vec2| {
        let pixel = kept.min + part * kept.size();
        Vertex {
            position: [corner.x + pixel.x, corner.y + frame.size().y - pixel.y],
            uv: frame.picture_to_uv().transform_point2(pixel).to_array(),
            color: Color::rgba(shade, shade, shade, alpha),
            ..Vertex::default()
        }
    };
    list.push_quad(
        DrawState::new(Some(frame.texture()), blend),
        [Vec2::Y, Vec2::ZERO, Vec2::X, Vec2::ONE].map(vertex),
    );
}
