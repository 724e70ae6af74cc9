//! From a posed skeleton to triangles.

mod clip;
mod convex;
mod mesh;
mod sink;
mod tint;

use glam::{Affine2, Vec2, Vec4};
use marionet_core::{DrawList, Placement, Rect, Vertex};

pub(crate) use sink::{Sink, Spare};
pub(crate) use tint::{Paint, Tint, from_bytes, to_bytes};

use crate::Skeleton;
use crate::dispatch::vectorized;
use crate::pose::SlotPose;
use crate::rig::{Attachment, AttachmentKind, Clipping, Fit, Mesh, Picture, Quad, SlotData, SlotId};
use crate::skin::{PairTransform, Skinning};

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

/// A picture that is drawn as a rig's own are.
#[derive(Clone, Copy)]
pub(crate) struct Drawable<'a> {
    pub(crate) picture: &'a Picture,
    /// Multiplies the slot's.
    pub(crate) color: &'a Vec4,
    /// What the picture was fitted to, unless that is a quad.
    pub(crate) mesh: Option<&'a Mesh>,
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

    fn emit_slots(&self, list: &mut DrawList, placement: &Placement, after_slot: Option<&mut AfterSlot<'_>>) {
        let mut sink = Sink::new(list, placement, self.color, &self.spare);
        vectorized(
            #[inline(always)]
            || self.draw_slots(&mut sink, after_slot),
        );
    }

    #[inline(always)]
    fn draw_slots(&self, sink: &mut Sink<'_>, mut after_slot: Option<&mut AfterSlot<'_>>) {
        // While a clip is open, the last slot that it cuts.
        let mut clip_end = None;
        let slots = self.slot_table();
        let mut order = self.shown_pose().order.iter();
        loop {
            let next = if clip_end.is_none() && after_slot.is_none() {
                self.draw_until_clip(&slots, &mut order, sink)
            } else {
                order.next().copied()
            };
            let Some(id) = next else { break };
            let shown = slots.shown(id);
            match shown.and_then(|shown| Some((shown, &shown.attachment?.kind))) {
                Some((shown, AttachmentKind::Clipping(clip))) => {
                    if clip_end == Some(id) && self.rig.switches.clip_can_close_clip {
                        sink.close_clip();
                        clip_end = None;
                    }
                    if !sink.is_clipping() && shown.open_clip(clip, sink) {
                        clip_end = clip.end;
                    }
                }
                _ => {
                    if let Some(shown) = shown {
                        self.draw_lone_slot(shown, sink);
                    }
                    if clip_end == Some(id) {
                        sink.close_clip();
                        clip_end = None;
                    }
                }
            }
            if let Some(after_slot) = &mut after_slot {
                after_slot(id, sink.list());
            }
        }
    }

    /// The usual case, in a loop of its own. It stops at a slot that shows a clip, and returns that.
    #[inline(always)]
    fn draw_until_clip(
        &self,
        slots: &SlotTable<'_>,
        order: &mut std::slice::Iter<'_, SlotId>,
        sink: &mut Sink<'_>,
    ) -> Option<SlotId> {
        for &id in order {
            if slots.poses[id.index()].attachment.is_none() && self.dress.slot(id).is_none() {
                continue;
            }
            let Some(shown) = slots.shown(id) else { continue };
            if shown.attachment.is_some_and(|shown| matches!(shown.kind, AttachmentKind::Clipping(_))) {
                return Some(id);
            }
            self.draw_slot(shown, sink);
        }
        None
    }

    #[inline(never)]
    fn draw_lone_slot(&self, shown: Shown<'_>, sink: &mut Sink<'_>) {
        self.draw_slot(shown, sink);
    }

    /// The extent of what `slots` show, whatever their alpha and clips.
    pub(crate) fn measure(&self, slots: impl Iterator<Item = SlotId>) -> Option<Rect> {
        let (mut list, placement) = (DrawList::default(), Placement::default());
        let mut sink = Sink::new(&mut list, &placement, self.color, &self.spare).measuring();
        slots.filter_map(|id| self.shown(id)).for_each(|shown| self.draw_lone_slot(shown, &mut sink));
        sink.extent
    }

    pub(crate) fn shown(&self, id: SlotId) -> Option<Shown<'_>> {
        self.slot_table().shown(id)
    }

    #[inline(always)]
    fn slot_table(&self) -> SlotTable<'_> {
        let data = &self.rig.slots;
        SlotTable {
            data,
            is_active: &self.plan.active_slots()[..data.len()],
            poses: &self.shown_pose().slots[..data.len()],
            attachments: &self.rig.attachments,
            worlds: &self.solution.worlds,
        }
    }

    /// Everything that one slot draws goes through here, when emitting and when measuring.
    #[inline(always)]
    fn draw_slot(&self, shown: Shown<'_>, sink: &mut Sink<'_>) {
        let drawable = match (self.dress.slot(shown.id), shown.attachment) {
            (None, None) => return,
            (None, Some(attachment)) => {
                let Some(art) = attachment.art() else { return };
                let Some(picture) =
                    attachment.pictures.get(art.frame(shown.pose.frame)).and_then(Option::as_ref)
                else {
                    return shown.draw_unbound(attachment, sink);
                };
                Drawable { picture, color: &art.color, mesh: attachment.mesh() }
            }
            (Some(dressed), _) => match dressed.lone_picture(&shown) {
                Some(lone) => lone,
                None => return dressed.draw(self, shown, sink),
            },
        };
        shown.draw(drawable, sink);
    }
}

type AfterSlot<'a> = dyn FnMut(SlotId, &mut DrawList) + 'a;

/// What a [`Shown`] is taken from, looked up once for all slots. The first three are equally long.
struct SlotTable<'a> {
    data: &'a [SlotData],
    is_active: &'a [bool],
    poses: &'a [SlotPose],
    attachments: &'a [Attachment],
    worlds: &'a [Affine2],
}

impl<'a> SlotTable<'a> {
    #[inline(always)]
    fn shown(&self, id: SlotId) -> Option<Shown<'a>> {
        let (data, pose, worlds) = (&self.data[id.index()], &self.poses[id.index()], self.worlds);
        if !self.is_active[id.index()] {
            return None;
        }
        let attachment = pose.attachment.map(|id| &self.attachments[id.index()]);
        Some(Shown { id, data, pose, attachment, world: &worlds[data.bone.index()], worlds })
    }
}

impl<'a> Shown<'a> {
    #[inline(always)]
    pub(crate) fn skinning(&self) -> Skinning<'a> {
        Skinning { deform: &self.pose.deform, slot_world: self.world, worlds: self.worlds }
    }

    #[inline(always)]
    pub(crate) fn draw(&self, Drawable { picture, color, mesh }: Drawable<'_>, sink: &mut Sink<'_>) {
        let Some(paint) = sink.paint(self, Some(&picture.texture), *color) else { return };
        match (&picture.fit, mesh) {
            (Fit::Quad(quad), _) => self.draw_quad(quad, paint, sink),
            (Fit::Mesh(to_uv), Some(mesh)) => self.draw_mesh(mesh, to_uv, paint, sink),
            (Fit::Mesh(_), None) => {}
        }
    }

    /// Without an atlas, a region is measured untrimmed.
    #[cold]
    pub(crate) fn draw_unbound(self, attachment: &Attachment, sink: &mut Sink<'_>) {
        if !sink.is_measuring() {
            return;
        }
        let Some(paint) = sink.paint(&self, None, Vec4::ONE) else { return };
        match &attachment.kind {
            AttachmentKind::Region { rectangle, .. } => {
                let whole = Rect { min: Vec2::ZERO, max: Vec2::ONE };
                self.draw_quad(
                    &Quad::new(whole, &crate::rig::picture_to_bone(rectangle), &Affine2::IDENTITY),
                    paint,
                    sink,
                );
            }
            AttachmentKind::Mesh { mesh, .. } => {
                self.draw_mesh(mesh, &PairTransform::new(&Affine2::IDENTITY), paint, sink)
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn draw_quad(&self, quad: &Quad, paint: Paint<'_>, sink: &mut Sink<'_>) {
        let bone = PairTransform::new(self.world);
        let [a, b] = vertex_pair(sink.outer.apply(bone.apply(quad.corners[0])), quad.uvs[0], sink.tint());
        let [c, d] = vertex_pair(sink.outer.apply(bone.apply(quad.corners[1])), quad.uvs[1], sink.tint());
        sink.quad(paint, [a, b, c, d]);
    }

    #[inline(always)]
    fn draw_mesh(&self, mesh: &Mesh, to_uv: &PairTransform, paint: Paint<'_>, sink: &mut Sink<'_>) {
        mesh::draw(mesh, self.skinning(), to_uv, paint, sink);
    }

    /// Returns false for a polygon of fewer than three vertices, which clips nothing.
    #[inline(never)]
    fn open_clip(self, clip: &Clipping, sink: &mut Sink<'_>) -> bool {
        let is_polygon = clip.vertices.count() >= 3;
        if is_polygon {
            sink.open_clip(clip, |points| self.skinning().place(&clip.vertices, points));
        }
        is_polygon
    }
}

/// Put together as three vectors, which takes half as many stores as field by field.
#[inline(always)]
fn vertex_pair(positions: Vec4, uvs: Vec4, Tint { color, dark }: Tint) -> [Vertex; 2] {
    let [color, dark]: [f32; 2] = bytemuck::cast([color, dark]);
    bytemuck::cast([
        Vec4::new(positions.x, positions.y, uvs.x, uvs.y).to_array(),
        Vec4::new(color, dark, positions.z, positions.w).to_array(),
        Vec4::new(uvs.z, uvs.w, color, dark).to_array(),
    ])
}
