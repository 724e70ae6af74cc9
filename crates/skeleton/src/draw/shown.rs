//! What each slot shows, and where that lies in skeleton space.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use marionet_core::Rect;

use crate::Skeleton;
use crate::dress::{Drawing, own_shape};
use crate::pose::SlotPose;
use crate::rig::{
    Attachment, AttachmentKind, Body, BoneId, Cut, CutMesh, Outgrowth, Shape, SlotData, SlotId,
    picture_to_bone,
};
use crate::skin::Skinning;

/// A slot on an active bone, as it is to be drawn.
#[derive(Clone, Copy)]
pub(crate) struct Shown<'a> {
    pub(crate) id: SlotId,
    pub(crate) data: &'a SlotData,
    pub(crate) pose: &'a SlotPose,
    pub(crate) attachment: Option<&'a Attachment>,
    /// Of the slot's bone.
    pub(crate) world: &'a Affine2,
    /// Of all bones.
    pub(crate) worlds: &'a [Affine2],
}

/// The pictures of one slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Pictures<'a> {
    /// Back to front.
    pub(super) shapes: &'a [Arc<Shape>],
    /// A region or mesh that no atlas gave a picture. It is not drawn, but it is measured.
    unbound: Option<&'a Attachment>,
    /// Whether there are too many to fit within the rig's limit.
    pub(super) is_refused: bool,
}

impl Skeleton {
    #[inline(always)]
    pub(crate) fn shown(&self, id: SlotId) -> Option<Shown<'_>> {
        let (data, pose) = (&self.rig.slots[id.index()], &self.shown_pose().slots[id.index()]);
        let (attachment, worlds) =
            (pose.attachment.map(|id| &self.rig.attachments[id.index()]), self.bone_worlds());
        let shown = Shown { id, data, pose, attachment, world: &worlds[data.bone.index()], worlds };
        self.plan.has_slot(id).then_some(shown)
    }

    #[inline(always)]
    pub(super) fn is_visible(&self, shown: &Shown<'_>) -> bool {
        self.color.w > 0.0 && shown.pose.color.w > 0.0
    }

    #[inline(always)]
    pub(super) fn pictures<'a>(&'a self, shown: &Shown<'a>) -> Pictures<'a> {
        let art = shown.attachment.and_then(|attachment| attachment.art());
        let frame = art.map_or(0, |art| art.frame(shown.pose.frame));
        match (self.dress.slot(shown.id), shown.attachment) {
            (None, None) => Pictures::default(),
            (None, Some(attachment)) => match own_shape(&self.rig, attachment, frame) {
                Some(shape) => Pictures { shapes: shape.as_slice(), ..Pictures::default() },
                None => Pictures { unbound: shown.attachment, ..Pictures::default() },
            },
            (Some(_), _) if art.is_none() && self.starts_with_picture(shown.id) => Pictures::default(),
            (Some(dressed), _) => {
                let Drawing { shapes, borrowed, is_unbound, is_refused } =
                    dressed.drawing(&self.rig, shown.id, shown.pose, frame);
                let unbound = borrowed.as_deref().or(shown.attachment).filter(|_| *is_unbound);
                Pictures { shapes, unbound, is_refused: *is_refused }
            }
        }
    }

    /// The extent of what `slots` show, whatever their alpha and clips.
    pub(crate) fn measure(&self, slots: impl Iterator<Item = SlotId>) -> Option<Rect> {
        let topology = self.retained.borrow();
        let (points, mut extent) = (&mut *topology.points.borrow_mut(), None::<Rect>);
        let mut add = |skinning: Skinning<'_>, body: &Body| {
            place(body, skinning, points);
            extent = extent.into_iter().chain(Rect::around(points.iter().copied())).reduce(Rect::union);
        };
        for shown in slots.filter_map(|id| self.shown(id)) {
            let pictures = self.pictures(&shown);
            pictures.shapes.iter().for_each(|shape| add(shown.skinning_of(shape), &shape.body));
            let Some(unbound) = pictures.unbound else { continue };
            let skinning = shown.skinning_for(shown.attachment.is_some_and(|own| std::ptr::eq(own, unbound)));
            match &unbound.kind {
                // Without an atlas, a region is measured untrimmed.
                AttachmentKind::Region { rectangle, .. } => {
                    add(skinning, &Body::quad(Rect::new(0.0, 0.0, 1.0, 1.0), &picture_to_bone(rectangle)));
                }
                AttachmentKind::Mesh { mesh, .. } => add(skinning, &Body::Mesh(Arc::clone(mesh))),
                _ => {}
            }
        }
        extent
    }
}

impl<'a> Shown<'a> {
    #[inline(always)]
    pub(crate) fn skinning(&self) -> Skinning<'a> {
        self.skinning_for(true)
    }

    #[inline(always)]
    pub(super) fn skinning_of(&self, shape: &Shape) -> Skinning<'a> {
        let slot_world = shape.bone.map_or(self.world, |bone| &self.worlds[bone.index()]);
        Skinning { slot_world, ..self.skinning_for(shape.takes_deform) }
    }

    #[inline(always)]
    pub(crate) fn skinning_for(&self, takes_deform: bool) -> Skinning<'a> {
        let deform = if takes_deform { &self.pose.deform[..] } else { &[] };
        Skinning { deform, slot_world: self.world, worlds: self.worlds }
    }
}

impl Skinning<'_> {
    /// Where a point outside a mesh lies, given the mesh's own `vertices` in skeleton space.
    pub(crate) fn outgrowth(self, Outgrowth { anchor, arms }: &Outgrowth, vertices: &[Vec2]) -> Vec2 {
        let world = |bone: Option<BoneId>| bone.map_or(self.slot_world, |bone| &self.worlds[bone.index()]);
        arms.iter().fold(anchor.among(vertices), |point, &(bone, arm)| point + world(bone).matrix2 * arm)
    }
}

/// Replaces the contents of `points` with the body's vertices in skeleton space.
pub(crate) fn place(body: &Body, skinning: Skinning<'_>, points: &mut Vec<Vec2>) {
    match body {
        Body::Quad { corners, .. } => {
            points.clear();
            points.extend(corners.map(|corner| skinning.slot_world.transform_point2(corner)));
        }
        Body::Mesh(mesh) => skinning.place(&mesh.vertices, points),
        Body::Cut(cut) => match &**cut {
            Cut { undeformed: Some(vertices), .. } if skinning.deform.is_empty() => {
                skinning.place(vertices, points);
            }
            Cut { source, .. } => source.iter().for_each(|source| place_cut(source, skinning, points)),
        },
    }
}

fn place_cut(CutMesh { mesh, grown, made, used }: &CutMesh, skinning: Skinning<'_>, points: &mut Vec<Vec2>) {
    skinning.place(&mesh.vertices, points);
    grown.iter().for_each(|point| points.push(skinning.outgrowth(point, points)));
    let (own, all) = (points.len(), points.len() + made.len());
    points.resize(all + used.len(), Vec2::ZERO);
    for (at, between) in (own..).zip(made) {
        points[at] = between.among(points);
    }
    let (known, drawn) = points.split_at_mut(all);
    drawn.iter_mut().zip(used).for_each(|(point, &index)| *point = known[index as usize]);
    points.drain(..all);
}
