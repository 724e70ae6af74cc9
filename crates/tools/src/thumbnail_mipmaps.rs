//! Mipmaps for one picture, on copies, so that the caller's textures go on being drawn as they were.

use std::collections::HashMap;

use glam::Vec2;
use marionet_core::{Budget, DrawList, ListEdit, Result, Run, Texture, TextureData, mipmapped_texture};

/// The same list, with a mipmapped copy of each texture that it shows small and that `budget` has room for.
pub(crate) fn with_mipmaps(list: &DrawList, budget: &Budget) -> Result<DrawList> {
    list.check()?;
    let mut copies = HashMap::new();
    for run in list.runs() {
        if let Some(texture) = run.state().texture.filter(|texture| !copies.contains_key(&texture.id()))
            && let data = texture.data()
            && data.levels().len() == 1
            && is_shown_small(list, run, texture)
            && budget.charge("mipmaps", data.byte_size() as u64 * 4 / 3).is_ok()
        {
            let copy = mipmapped_texture(texture.name(), TextureData::clone(&data));
            copy.set_sampling(texture.sampling());
            copies.insert(texture.id(), copy);
        }
    }
    let runs = list.runs().iter().map(|run| {
        let mut state = run.state();
        state.texture = state.texture.map(|texture| copies.get(&texture.id()).unwrap_or(texture));
        (state, run.indices().len())
    });
    let mut smooth = DrawList::new(*list.view());
    smooth.grow(list.vertices().len(), runs);
    let (vertices, indices) = smooth.buffers_mut();
    vertices.copy_from_slice(list.vertices());
    indices.copy_from_slice(list.indices());
    Ok(smooth)
}

/// Whether a triangle has over two texels to a pixel, which is where painters turn to the second level.
fn is_shown_small(list: &DrawList, run: &Run, texture: &Texture) -> bool {
    let pixels_to_a_point = list.view().scene_to_pixels().matrix2.determinant().abs();
    let texels = texture.size().as_vec2().element_product();
    let area = |[a, b, c]: [Vec2; 3]| (b - a).perp_dot(c - a).abs();
    list.indices()[run.indices()].as_chunks::<3>().0.iter().any(|triangle| {
        let corners = triangle.map(|index| list.vertices()[index as usize]);
        area(corners.map(|corner| corner.uv.into())) * texels
            > 2.0 * area(corners.map(|corner| corner.position.into())) * pixels_to_a_point
    })
}
