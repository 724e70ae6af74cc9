//! From a posed skeleton to triangles.

mod clip;
mod convex;
mod sink;
mod tint;

use glam::{Affine2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};
use marionet_core::{DrawList, Placement, Rect, Vertex};

pub(crate) use sink::{Sink, Spare};
pub(crate) use tint::{Paint, Tint, from_bytes, to_bytes};

use crate::Skeleton;
use crate::pose::SlotPose;
use crate::rig::{Art, Attachment, AttachmentKind, Clipping, Fit, Mesh, Picture, Quad, SlotData, SlotId};
use crate::skin::{PairTransform, for_each_pair, skin_vertices};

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

impl Skeleton {
    /// Adds the skeleton's triangles to `list`, as last posed.
    pub fn emit(&self, list: &mut DrawList, placement: &Placement) {
        self.emit_slots(list, placement, None);
    }

    /// The same, calling `after_slot` after each slot in draw order, also the empty ones. What it
    /// adds to the list is drawn at that place, such as a prop behind a hand, and is not clipped.
    pub fn emit_with(
        &self,
        list: &mut DrawList,
        placement: &Placement,
        mut after_slot: impl FnMut(SlotId, &mut DrawList),
    ) {
        self.emit_slots(list, placement, Some(&mut after_slot));
    }

    fn emit_slots(
        &self,
        list: &mut DrawList,
        placement: &Placement,
        mut after_slot: Option<&mut AfterSlot<'_>>,
    ) {
        let mut sink = Sink::new(list, placement, self.color, &self.spare);
        // While a clip is open, the last slot that it cuts.
        let mut clip_end = None;
        let pose = self.shown_pose();
        for &id in &pose.order {
            match self.shown(id) {
                Some(
                    shown @ Shown {
                        attachment: Some(Attachment { kind: AttachmentKind::Clipping(clip), .. }),
                        ..
                    },
                ) => {
                    if clip_end == Some(id) && self.rig.switches.clip_can_close_clip {
                        sink.close_clip();
                        clip_end = None;
                    }
                    if !sink.is_clipping() && shown.open_clip(clip, &mut sink) {
                        clip_end = clip.end;
                    }
                }
                shown => {
                    if let Some(shown) = shown {
                        self.draw_slot(&shown, &mut sink);
                    }
                    if clip_end == Some(id) {
                        sink.close_clip();
                        clip_end = None;
                    }
                }
            }
            if let Some(after_slot) = &mut after_slot {
                after_slot(id, sink.list);
            }
        }
    }

    /// The extent of what `slots` show, whatever their alpha and clips.
    pub(crate) fn measure(&self, slots: impl Iterator<Item = SlotId>) -> Option<Rect> {
        let (mut list, placement) = (DrawList::default(), Placement::default());
        let mut sink = Sink::new(&mut list, &placement, self.color, &self.spare).measuring();
        slots.filter_map(|id| self.shown(id)).for_each(|shown| self.draw_slot(&shown, &mut sink));
        sink.extent
    }

    #[inline]
    pub(crate) fn shown(&self, id: SlotId) -> Option<Shown<'_>> {
        if !self.plan.has_slot(id) {
            return None;
        }
        let (data, pose) = (&self.rig.slots[id.index()], &self.shown_pose().slots[id.index()]);
        let attachment = pose.attachment.map(|id| &self.rig.attachments[id.index()]);
        let worlds = &self.solution.worlds;
        Some(Shown { id, data, pose, attachment, world: &worlds[data.bone.index()], worlds })
    }

    /// Everything that one slot draws goes through here, when emitting and when measuring.
    #[inline(always)]
    fn draw_slot(&self, shown: &Shown<'_>, sink: &mut Sink<'_>) {
        if let Some(dressed) = self.dress.slot(shown.id) {
            dressed.draw(self, shown, sink);
        } else if let Some(attachment) = shown.attachment {
            shown.draw(attachment, Vec4::ONE, sink);
        }
    }
}

type AfterSlot<'a> = dyn FnMut(SlotId, &mut DrawList) + 'a;

impl Shown<'_> {
    /// Draws an attachment with its own picture, its colour multiplied by `dye`.
    #[inline(always)]
    pub(crate) fn draw(&self, attachment: &Attachment, dye: Vec4, sink: &mut Sink<'_>) {
        let Some(art) = attachment.art() else { return };
        match self.picture(art) {
            Some(picture) => self.draw_picture(Some(attachment), picture, art.color * dye, sink),
            None if sink.is_measuring() => self.draw_unbound(attachment, sink),
            None => {}
        }
    }

    /// The picture of the present sequence frame.
    #[inline(always)]
    pub(crate) fn picture<'a>(&self, art: &'a Art) -> Option<&'a Picture> {
        art.pictures.get(art.frame(self.pose.frame))?.as_ref()
    }

    /// Draws a picture that was fitted to `attachment`. `color` multiplies the slot's.
    #[inline(always)]
    pub(crate) fn draw_picture(
        &self,
        attachment: Option<&Attachment>,
        picture: &Picture,
        color: Vec4,
        sink: &mut Sink<'_>,
    ) {
        let Some(paint) = sink.paint(self, Some(&picture.texture), color) else { return };
        match (&picture.fit, attachment.map(|attachment| &attachment.kind)) {
            (Fit::Quad(quad), _) => self.draw_quad(quad, &paint, sink),
            (Fit::Mesh(to_uv), Some(AttachmentKind::Mesh { mesh, .. })) => {
                self.draw_mesh(mesh, to_uv, &paint, sink)
            }
            (Fit::Mesh(_), _) => {}
        }
    }

    /// Without an atlas, a region is measured untrimmed.
    #[cold]
    fn draw_unbound(&self, attachment: &Attachment, sink: &mut Sink<'_>) {
        let Some(paint) = sink.paint(self, None, Vec4::ONE) else { return };
        match &attachment.kind {
            AttachmentKind::Region { rectangle, .. } => {
                let whole = Rect { min: Vec2::ZERO, max: Vec2::ONE };
                self.draw_quad(&Quad::new(whole, &rectangle.placement(), &Affine2::IDENTITY), &paint, sink);
            }
            AttachmentKind::Mesh { mesh, .. } => {
                self.draw_mesh(mesh, &PairTransform::new(&Affine2::IDENTITY), &paint, sink)
            }
            _ => {}
        }
    }

    #[inline(always)]
    pub(crate) fn draw_quad(&self, quad: &Quad, paint: &Paint<'_>, sink: &mut Sink<'_>) {
        let bone = PairTransform::new(self.world);
        let [[a, b], [c, d]] = [0, 1].map(|pair| {
            vertex_pair(sink.outer.apply(bone.apply(quad.corners[pair])), quad.uvs[pair], paint.tint)
        });
        sink.quad(paint, [a, b, c, d]);
    }

    #[inline(never)]
    pub(crate) fn draw_mesh(
        &self,
        mesh: &Mesh,
        to_uv: &PairTransform,
        paint: &Paint<'_>,
        sink: &mut Sink<'_>,
    ) {
        let (outer, to_uv, tint) = (&sink.placement.transform, *to_uv, paint.tint);
        sink.triangles(paint, &mesh.triangles, |vertices| {
            let ((pairs, odd), (uv_pairs, odd_uv)) =
                (vertices.as_chunks_mut::<2>(), mesh.uvs.as_chunks::<2>());
            let mut pairs = pairs.iter_mut().zip(uv_pairs);
            for_each_pair(&mesh.vertices, &self.pose.deform, self.world, self.worlds, outer, |positions| {
                if let Some((pair, [first, second])) = pairs.next() {
                    *pair = vertex_pair(
                        positions,
                        to_uv.apply(Vec4::new(first.x, first.y, second.x, second.y)),
                        tint,
                    );
                } else if let ([vertex], [uv]) = (&mut *odd, odd_uv) {
                    *vertex = vertex_pair(positions, to_uv.apply(uv.xyxy()), tint)[0];
                }
            });
        });
    }

    /// Returns false for a polygon of fewer than three vertices, which clips nothing.
    #[inline(never)]
    fn open_clip(&self, clip: &Clipping, sink: &mut Sink<'_>) -> bool {
        let is_polygon = clip.vertices.count() >= 3;
        if is_polygon {
            sink.open_clip(clip, |points| {
                skin_vertices(&clip.vertices, &self.pose.deform, self.world, self.worlds, points)
            });
        }
        is_polygon
    }
}

#[inline(always)]
fn vertex_pair(positions: Vec4, uvs: Vec4, Tint { color, dark }: Tint) -> [Vertex; 2] {
    [
        Vertex { position: positions.xy().into(), uv: uvs.xy().into(), color, dark },
        Vertex { position: positions.zw().into(), uv: uvs.zw().into(), color, dark },
    ]
}
