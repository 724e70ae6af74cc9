//! Overlays that show how a picture is built. Each adds lines to a draw list, so any painter can paint them.

use glam::{Affine2, Vec2};
use marionet_core::{Blend, Color, DrawList, DrawState, Vertex};
use marionet_skeleton::{BoneId, Skeleton};

use crate::Scene;

const WIRE: Color = Color::rgb(60, 255, 140);
const BONE: Color = Color::rgb(255, 170, 30);
const JOINT: Color = Color::rgb(40, 200, 255);

/// Adds the edges of every triangle in the list, one pixel wide.
pub fn add_wireframe(list: &mut DrawList) {
    let mut edges: Vec<[u32; 2]> = Vec::with_capacity(list.indices().len());
    for &[a, b, c] in list.indices().as_chunks::<3>().0 {
        edges.extend([[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)]));
    }
    edges.sort_unstable();
    edges.dedup();
    for edge in edges {
        let ends = edge.map(|index| Vec2::from(list.vertices()[index as usize].position));
        add_line(list, ends, WIRE);
    }
}

/// Adds a line, one pixel wide.
pub fn add_line(list: &mut DrawList, [from, to]: [Vec2; 2], color: Color) {
    let across = (to - from).normalize_or_zero().perp() * (pixel_size(list) / 2.0);
    fill(list, [from - across, from + across, to + across, to - across], color);
}

/// Adds the active bones of every visible skeleton in the scene.
pub fn add_bones(list: &mut DrawList, scene: &Scene) {
    for node in scene.nodes() {
        let is_shown =
            || std::iter::successors(Some(node), |node| node.parent()).all(|node| node.is_visible());
        if let Some(skeleton) = node.skeleton().filter(|_| is_shown()) {
            add_some_bones(list, skeleton, node.to_scene(), |_| true);
        }
    }
}

/// Adds those of one skeleton's active bones that are wanted.
pub fn add_some_bones(
    list: &mut DrawList,
    skeleton: &Skeleton,
    to_scene: Affine2,
    is_wanted: impl Fn(BoneId) -> bool,
) {
    let pixel = pixel_size(list);
    let active =
        skeleton.rig().bones().filter(|bone| skeleton.is_bone_active(bone.id()) && is_wanted(bone.id()));
    let bones: Vec<(Vec2, Vec2)> = active
        .filter_map(|bone| {
            let world = to_scene * skeleton.bone_world(bone.id()).ok()?;
            Some((world.translation, world.matrix2.x_axis * bone.length()))
        })
        .collect();
    for &(origin, reach) in &bones {
        let (widest, across) = (origin + reach * 0.15, reach.normalize_or_zero().perp() * 2.5 * pixel);
        fill(list, [origin, widest + across, origin + reach, widest - across], BONE);
    }
    for &(origin, _) in &bones {
        fill(list, [Vec2::NEG_X, Vec2::Y, Vec2::X, Vec2::NEG_Y].map(|way| origin + way * 3.0 * pixel), JOINT);
    }
}

/// The length of a pixel in scene space.
fn pixel_size(list: &DrawList) -> f32 {
    list.view().scene_to_pixels().matrix2.determinant().abs().sqrt().recip()
}

fn fill(list: &mut DrawList, corners: [Vec2; 4], color: Color) {
    let vertex = |corner: Vec2| Vertex { position: corner.to_array(), color, ..Vertex::default() };
    list.push_quad(DrawState::new(None, Blend::PREMULTIPLIED), corners.map(vertex));
}
