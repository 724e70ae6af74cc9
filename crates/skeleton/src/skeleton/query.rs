//! Bounds, hit tests and points, all in skeleton space and as last posed.

use glam::Vec2;
use marionet_core::{DrawList, Placement, Rect, Result};

use crate::draw::picture_ranges;
use crate::math::{angle, direction};
use crate::rig::{AttachmentKind, FromIndex};
use crate::{Find, Skeleton, SlotId};

impl Skeleton {
    /// The extent of all regions and meshes that are shown, clear and clipped ones included.
    /// It needs no atlas. `None` if nothing is shown.
    pub fn bounds(&self) -> Option<Rect> {
        self.measure(self.draw_order().iter().copied())
    }

    /// The same for one slot.
    pub fn slot_bounds(&self, slot: impl Find<SlotId>) -> Result<Option<Rect>> {
        Ok(self.measure(std::iter::once(self.rig.find(slot)?)))
    }

    /// The first slot, in setup order, whose bounding box attachment holds the point.
    pub fn hit_box(&self, point: Vec2) -> Option<SlotId> {
        self.first_box(&|polygon| encloses(polygon, point))
    }

    /// The first slot, in setup order, whose bounding box attachment a line segment touches.
    pub fn hit_box_along(&self, from: Vec2, to: Vec2) -> Option<SlotId> {
        self.first_box(&|polygon| {
            encloses(polygon, from) || edges(polygon).any(|edge| cross(edge, [from, to]))
        })
    }

    fn first_box(&self, is_hit: &dyn Fn(&[Vec2]) -> bool) -> Option<SlotId> {
        let mut polygon = Vec::new();
        (0..self.rig.slots.len()).filter_map(|index| self.shown(SlotId::new(index))).find_map(|shown| {
            let AttachmentKind::BoundingBox(vertices) = &shown.attachment?.kind else { return None };
            shown.skinning().place(vertices, &mut polygon);
            is_hit(&polygon).then_some(shown.id)
        })
    }

    /// The slot of the frontmost picture that has a triangle over the point. Texels are not looked at.
    pub fn hit_picture(&self, point: Vec2) -> Option<SlotId> {
        let mut list = DrawList::default();
        self.emit(&mut list, &Placement::default());
        let corner = |index: u32| Vec2::from(list.vertices()[index as usize].position);
        let is_hit = |triangle: &[u32; 3]| encloses(&triangle.map(corner), point);
        let hit = 3 * list.indices().as_chunks().0.iter().rposition(is_hit)?;
        picture_ranges(self).into_iter().find(|(_, indices)| indices.contains(&hit)).map(|(slot, _)| slot)
    }

    /// The vertices of the bounding box, clip, path or mesh that a slot shows; otherwise none.
    pub fn polygon(&self, slot: impl Find<SlotId>) -> Result<Vec<Vec2>> {
        let mut points = Vec::new();
        if let Some(shown) = self.shown(self.rig.find(slot)?)
            && let Some(vertices) = shown.attachment.and_then(|attachment| attachment.vertices())
        {
            shown.skinning().place(vertices, &mut points);
        }
        Ok(points)
    }

    /// The place and the direction in degrees of the point attachment that a slot shows, or if it
    /// shows none, of the first that the worn skins offer for it.
    pub fn point(&self, slot: impl Find<SlotId>) -> Result<Option<(Vec2, f32)>> {
        let Some(shown) = self.shown(self.rig.find(slot)?) else { return Ok(None) };
        let offered = self.rig.placeholders_of(shown.id).iter().filter_map(|&key| self.plan.lookup(key));
        let mut candidates =
            shown.attachment.into_iter().chain(offered.map(|id| &self.rig.attachments[id.index()]));
        Ok(candidates.find_map(|attachment| match attachment.kind {
            AttachmentKind::Point { position, rotation } => Some((
                shown.world.transform_point2(position),
                angle(shown.world.matrix2 * direction(rotation)),
            )),
            _ => None,
        }))
    }
}

fn edges(polygon: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

fn encloses(polygon: &[Vec2], point: Vec2) -> bool {
    crate::math::encloses(edges(polygon), point)
}

fn cross(first: [Vec2; 2], second: [Vec2; 2]) -> bool {
    let straddles = |[from, to]: [Vec2; 2], ends: [Vec2; 2]| {
        let [a, b] = ends.map(|end| (to - from).perp_dot(end - from));
        a.min(b) <= 0.0 && a.max(b) >= 0.0 && a != b
    };
    straddles(first, second) && straddles(second, first)
}
