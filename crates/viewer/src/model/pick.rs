//! Finding the slot that can be seen at a point. A triangle there is not enough: most of a picture is clear.

use marionet::draw::Vertex;
use marionet::glam::{Mat2, Vec2};
use marionet::skeleton::SlotId;
use marionet::{DrawList, Rect, Skeleton, Texture};

use super::Session;

/// Of 1. Glows and soft shadows stay below it, so clicks go through them.
const VISIBLE_ALPHA: f32 = 0.3;

impl Session {
    /// The frontmost character and slot under a point of the scene.
    pub(crate) fn slot_at(&self, point: Vec2) -> Option<(usize, String)> {
        self.characters.iter().enumerate().rev().find_map(|(place, character)| {
            let node = self.player.scene.node(character.node).ok().filter(|node| node.is_visible())?;
            Some((place, visible_slot(node.skeleton()?, node.to_scene().inverse().transform_point2(point))?))
        })
    }

    /// Selects what is under a point: a character, its slot, and the top picture that the slot wears there.
    pub(crate) fn select_at(&mut self, point: Vec2) {
        let found = self.slot_at(point);
        self.current = found.as_ref().map_or(self.current, |(character, _)| *character);
        self.select(found.map(|(_, slot)| slot));
        let is_there = |picture: &_| self.outline_of(picture).is_some_and(|outline| outline.contains(point));
        self.picture = self.worn_pictures().iter().rposition(is_there);
    }

    /// In scene space. An empty slot is the point where its bone is.
    pub(crate) fn slot_bounds(&self, character: usize, slot: &str) -> Option<Rect> {
        let node = self.player.scene.node(self.characters.get(character)?.node).ok()?;
        let skeleton = node.skeleton()?;
        let bounds = skeleton
            .slot_bounds(slot)
            .ok()?
            .or(Rect::around([skeleton.slot_world(slot).ok()?.translation]))?;
        Some(bounds.transformed(&node.to_scene()))
    }
}

/// `point` is in the skeleton's own space.
fn visible_slot(skeleton: &Skeleton, point: Vec2) -> Option<String> {
    let seen = frontmost(skeleton, point)?;
    // A picture that is drawn beside another slot comes under that slot's name. Hiding its own tells them apart.
    let owns_it = |slot: &&str| {
        let mut without = skeleton.clone();
        without.hide(*slot).is_ok() && frontmost(&without, point) != Some(seen)
    };
    let outfit = skeleton.outfit();
    let pictures = outfit.items().flat_map(|item| item.swaps().chain(item.overlays()));
    let mut reordered = pictures.filter(|(_, swap)| swap.placing().order.is_some()).map(|(slot, _)| slot);
    reordered.find(owns_it).or(skeleton.rig().slot(seen.0).ok().map(|slot| slot.name())).map(str::to_owned)
}

/// The slot, and the place on its texture.
fn frontmost(skeleton: &Skeleton, point: Vec2) -> Option<(SlotId, Vec2)> {
    let mut frontmost = None;
    skeleton.emit_with(&mut DrawList::default(), &Default::default(), |slot, list| {
        frontmost = shown_at(list, point).map(|uv| (slot, uv)).or(frontmost);
        list.clear();
    });
    frontmost
}

fn shown_at(list: &DrawList, point: Vec2) -> Option<Vec2> {
    list.runs().iter().rev().find_map(|run| {
        list.indices()[run.indices()].as_chunks::<3>().0.iter().rev().find_map(|triangle| {
            let corners = triangle.map(|index| list.vertices()[index as usize]);
            let opacity = f32::from(corners[0].color.a) / 255.0;
            let alpha = |uv| run.state().texture.map_or(1.0, |texture| alpha_at(texture, uv));
            uv_at(corners, point).filter(|&uv| alpha(uv) * opacity >= VISIBLE_ALPHA)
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
