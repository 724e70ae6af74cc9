//! Finding the slot that can be seen at a point. A triangle there is not enough: most of a picture is clear.

use marionet::draw::Vertex;
use marionet::glam::{Mat2, Vec2};
use marionet::skeleton::SlotId;
use marionet::{DrawList, Skeleton, Texture};

/// Of 1. Glows and soft shadows stay below it, so clicks go through them.
const VISIBLE_ALPHA: f32 = 0.3;

/// `point` is in the skeleton's own space.
pub(super) fn visible_slot(skeleton: &Skeleton, point: Vec2) -> Option<SlotId> {
    let mut frontmost = None;
    skeleton.emit_with(&mut DrawList::default(), &Default::default(), |slot, list| {
        if shows_at(list, point) {
            frontmost = Some(slot);
        }
        list.clear();
    });
    frontmost
}

fn shows_at(list: &DrawList, point: Vec2) -> bool {
    list.runs().iter().any(|run| {
        list.indices()[run.indices()].as_chunks::<3>().0.iter().any(|triangle| {
            let corners = triangle.map(|index| list.vertices()[index as usize]);
            let opacity = f32::from(corners[0].color.a) / 255.0;
            let alpha = |uv| run.state().texture.map_or(1.0, |texture| alpha_at(texture, uv));
            uv_at(corners, point).is_some_and(|uv| alpha(uv) * opacity >= VISIBLE_ALPHA)
        })
    })
}

/// `None` outside the triangle.
fn uv_at(corners: [Vertex; 3], point: Vec2) -> Option<Vec2> {
    let origin_and_edges =
        |[origin, one, other]: [Vec2; 3]| (origin, Mat2::from_cols(one - origin, other - origin));
    let (origin, edges) = origin_and_edges(corners.map(|corner| corner.position.into()));
    let (uv_origin, uv_edges) = origin_and_edges(corners.map(|corner| corner.uv.into()));
    let weights = edges.inverse() * (point - origin);
    (weights.cmpge(Vec2::ZERO).all() && weights.element_sum() <= 1.0).then(|| uv_origin + uv_edges * weights)
}

fn alpha_at(texture: &Texture, uv: Vec2) -> f32 {
    let data = texture.data();
    let texel = (uv * data.size().as_vec2()).as_uvec2().min(data.size() - 1);
    let pixel = data.levels().first().and_then(|image| image.pixel(texel.x, texel.y));
    pixel.map_or(1.0, |pixel| f32::from(pixel.a) / 255.0)
}
