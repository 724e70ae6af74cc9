//! What a pose shows, in a form that needs no atlas and can be compared with another rig's.

use std::borrow::Cow;

use glam::{Vec2, Vec3, Vec4};

use crate::rig::{AttachmentKind, picture_to_bone};
use crate::{Skeleton, SlotId};

/// A slot that shows an attachment.
#[derive(Debug)]
pub struct SlotState<'a> {
    /// The slot.
    pub slot: SlotId,
    /// The attachment's own name.
    pub attachment: &'a str,
    /// The name of the atlas region that it shows now, if it is a region or a mesh.
    pub region: Option<Cow<'a, str>>,
    /// The slot's, as straight RGBA.
    pub color: Vec4,
    /// The slot's second colour.
    pub dark: Vec3,
    /// The slot whose clip cuts its picture.
    pub clip: Option<SlotId>,
    /// Its vertices in skeleton space. A region's are those of its untrimmed picture.
    pub points: Vec<Vec2>,
}

/// The slots that show an attachment, back to front, as last posed. Dress-up is left out.
pub fn slot_states(skeleton: &Skeleton) -> Vec<SlotState<'_>> {
    let (mut states, mut open_clip) = (Vec::new(), None::<(SlotId, Option<SlotId>)>);
    for &slot in skeleton.draw_order() {
        let shown = skeleton.shown(slot).and_then(|shown| Some((shown, shown.attachment?)));
        let is_end = open_clip.is_some_and(|(_, end)| end == Some(slot));
        if let Some((shown, attachment)) = shown {
            let mut points = Vec::new();
            attachment.vertices().inspect(|vertices| shown.skinning().place(vertices, &mut points));
            match &attachment.kind {
                AttachmentKind::Region { rectangle, .. } => {
                    let to_skeleton = *shown.world * picture_to_bone(rectangle);
                    points.extend(
                        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
                            .map(|corner| to_skeleton.transform_point2(corner)),
                    );
                }
                AttachmentKind::Point { position, .. } => {
                    points.push(shown.world.transform_point2(*position))
                }
                _ => {}
            }
            let region =
                attachment.art().and_then(|art| attachment.region_names().nth(art.frame(shown.pose.frame)));
            let clip = open_clip.filter(|_| region.is_some()).map(|(clip, _)| clip);
            let (color, dark) = (shown.pose.color, shown.pose.dark);
            states.push(SlotState { slot, attachment: &attachment.name, region, color, dark, clip, points });
            if let AttachmentKind::Clipping(clipping) = &attachment.kind {
                if open_clip.is_none() || (is_end && skeleton.rig.switches.clip_can_close_clip) {
                    open_clip = Some((slot, clipping.end));
                }
                continue;
            }
        }
        open_clip = open_clip.filter(|_| !is_end);
    }
    states
}
