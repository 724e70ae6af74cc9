//! All that a dressed character can show, for baking it into a page.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};
use marionet_core::{Frame, Rect, Texture};

use super::layout::{Extent, Layout};
use super::part::Part;
use super::slot::{Changes, Look};
use crate::rig::{Attachment, AttachmentKind, ColorChannels, FromIndex, PlaceholderId, Target};
use crate::{Skeleton, SlotId};

/// Texels that a character can show.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Piece {
    pub texture: Texture,
    /// The mipmap level to take them from.
    pub level: usize,
    /// In texture coordinates.
    pub area: Rect,
}

/// Where the texels of some pieces are to be found instead.
#[doc(hidden)]
#[derive(Debug)]
pub struct Relocation(pub Vec<Move>);

/// Where one area of a texture went.
#[doc(hidden)]
#[derive(Debug)]
pub struct Move {
    /// The old texture's id and generation, so that it is not kept alive.
    pub source: (u64, u64),
    pub area: Rect,
    pub page: Texture,
    /// From the old texture coordinates to the page's.
    pub to_page: Affine2,
}

impl Relocation {
    /// Moves `part` if all that it shows was moved.
    pub(super) fn apply(&self, part: &mut Part, base: Option<&Attachment>) {
        let source = (part.texture().id(), part.texture().generation());
        let Some(reach) = part.reach(base) else { return };
        let holds = |found: &&Move| found.source == source && found.area.union(reach) == found.area;
        if let Some(found) = self.0.iter().find(holds) {
            part.move_to(&found.page, &found.to_page);
        }
    }
}

/// A dressed character in terms of the atlas regions that its skeleton file names.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Costume {
    pub uses: Vec<RegionUse>,
    /// The skins to wear, borrowed ones aside.
    pub skins: Vec<String>,
    /// What no atlas can express, a sentence each.
    pub omissions: Vec<String>,
}

/// One attachment's use of one region.
#[doc(hidden)]
#[derive(Debug)]
pub struct RegionUse {
    pub region: String,
    pub slot: String,
    /// What the rig's atlas has under that name.
    pub original: Option<Frame>,
    /// For a mesh, the part of the box that it shows, in fractions from the top left.
    pub reach: Option<Rect>,
    /// Whether the mesh is spread over what is packed, margins left out, as up to Spine 3.6.
    pub ignores_trim: bool,
    /// Whether a skin that is worn has the attachment.
    pub is_worn: bool,
    /// What is drawn instead of the original, back to front. `None` if nothing about it is changed.
    pub layers: Option<Vec<Layer>>,
    /// Multiplies the layers. Straight RGBA.
    pub dye: Vec4,
}

/// A picture in an attachment's box.
#[doc(hidden)]
#[derive(Debug)]
pub struct Layer {
    pub frame: Frame,
    /// From the picture's pixels to fractions of the box, measured from its top left.
    pub to_box: Affine2,
    /// Whether what lies outside the box is cut off.
    pub is_confined: bool,
    /// Whether it is the attachment's own picture, whose edges blend with its page.
    pub is_own: bool,
    /// How many pixels the box deserves, however few the picture has.
    pub resolution: Vec2,
}

impl Layer {
    fn new(layout: &Layout) -> Self {
        let to_box = layout.box_to_picture().inverse();
        let (is_confined, resolution) = (layout.extent != Extent::Picture, layout.room.resolution);
        Self { frame: layout.coarse_frame(), to_box, is_confined, is_own: false, resolution }
    }
}

#[doc(hidden)]
impl Skeleton {
    /// The texels of every picture that the worn skins and the dress can show.
    pub fn pieces(&self) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for slot in self.active_slots() {
            let offered =
                self.rig.placeholders_of(slot).iter().map(|&key| (Some(key), self.plan.lookup(key)));
            let now = &self.shown_pose().slots[slot.index()];
            for (key, id) in offered.chain([(now.placeholder, now.attachment), (None, None)]) {
                let attachment = id.map(|id| &self.rig.attachments[id.index()]);
                let without_picture = u32::from(!self.starts_with_picture(slot));
                let frames = attachment
                    .and_then(|attachment| attachment.art())
                    .map_or(without_picture, |art| art.frame_count());
                for look in
                    (0..frames as usize).filter_map(|frame| self.changes(slot).look(key, attachment, frame))
                {
                    pieces.extend(look.parts().iter().filter_map(|part| {
                        let (texture, level) = (part.texture().clone(), part.level as usize);
                        Some(Piece { texture, level, area: part.reach(look.base)? })
                    }));
                }
            }
        }
        pieces
    }

    /// Draws from other pages from now on, wherever they hold what is to be shown.
    pub fn relocate(&mut self, relocation: Arc<Relocation>) {
        self.dress.baked = Some(relocation);
        (0..self.rig.slots.len()).rev().for_each(|slot| self.dress.edit(SlotId::new(slot), |_| {}));
    }

    /// What each region of the skeleton file would have to hold to give the present look.
    pub fn costume(&self) -> Costume {
        let (rig, mut costume) = (&*self.rig, Costume::default());
        for skin in self.plan.skins.iter().map(|skin| &rig.skins[skin.index()]) {
            if skin.is_borrowed {
                costume
                    .omissions
                    .push(format!("skin {:?} is borrowed, so the skeleton file lacks it", skin.name));
            } else {
                costume.skins.push(skin.name.to_string());
            }
        }
        for &(key, id) in rig.skins.iter().filter(|skin| !skin.is_borrowed).flat_map(|skin| &skin.entries) {
            let slot = rig.placeholders[key.index()].slot;
            let is_worn = self.plan.lookup(key) == Some(id) && self.plan.has_slot(slot);
            self.note_uses(key, &rig.attachments[id.index()], is_worn, &mut costume);
        }
        for slot in self.active_slots().filter(|&slot| !self.starts_with_picture(slot)) {
            let what = match self.changes(slot).look(None, None, 0) {
                Some(look) if look.borrowed.is_some() => "a borrowed attachment",
                Some(look) if !look.overlays.is_empty() => "an overlay",
                _ => continue,
            };
            let name = &rig.slots[slot.index()].name;
            costume
                .omissions
                .push(format!("slot {name:?} has {what} while it is empty, and no region to hold it"));
        }
        costume
    }
}

impl Skeleton {
    fn active_slots(&self) -> impl Iterator<Item = SlotId> {
        (0..self.rig.slots.len()).map(SlotId::new).filter(|&slot| self.plan.has_slot(slot))
    }

    fn changes(&self, slot: SlotId) -> &Changes {
        const NONE: &Changes = &Changes { outfit: Vec::new(), direct: Vec::new() };
        self.dress.slot(slot).map_or(NONE, |dressed| &dressed.changes)
    }

    fn note_uses(&self, key: PlaceholderId, attachment: &Attachment, is_worn: bool, costume: &mut Costume) {
        let slot = self.rig.placeholders[key.index()].slot;
        let name = &*self.rig.slots[slot.index()].name;
        let mesh = if let AttachmentKind::Mesh { mesh, .. } = &attachment.kind { Some(mesh) } else { None };
        let ignores_trim = mesh.is_some() && self.rig.switches.meshes_ignore_trim;
        for (frame, region) in attachment.region_names().enumerate() {
            let original = attachment.pictures.get(frame).and_then(Option::as_ref);
            let look = self.changes(slot).look(Some(key), Some(attachment), frame);
            let obstacle = look.as_ref().and_then(|look| self.obstacle(slot, look)).filter(|_| is_worn);
            costume.omissions.extend(obstacle.map(|obstacle| format!("slot {name:?} {obstacle}")));
            costume.uses.push(RegionUse {
                region: region.into_owned(),
                slot: name.into(),
                original: original.map(|picture| picture.frame.clone()),
                reach: mesh.and_then(|mesh| Rect::around(mesh.uvs().iter().copied())),
                ignores_trim,
                is_worn,
                layers: look.as_ref().map_or(Some(Vec::new()), |look| layers_of(look, ignores_trim)),
                dye: look.map_or(Vec4::ONE, |look| look.dye),
            });
        }
    }

    /// Why a picture alone cannot give a look.
    fn obstacle(&self, slot: SlotId, look: &Look<'_>) -> Option<&'static str> {
        let keys_dark = |target: &Target| matches!(*target, Target::Color(keyed, ColorChannels::Rgba2 | ColorChannels::Rgb2) if keyed == slot);
        let mut timelines = self.rig.animations.iter().flat_map(|animation| &animation.timelines);
        let is_tinted =
            look.base.and_then(|attachment| attachment.art()).is_some_and(|art| art.color != Vec4::ONE);
        if look.borrowed.is_some() {
            Some("shows a borrowed attachment, which the skeleton file lacks")
        } else if is_tinted && !look.overlays.is_empty() {
            Some("has an overlay that its attachment's own colour would tint")
        } else if look.dye.truncate() != Vec4::ONE.truncate()
            && (self.rig.slots[slot.index()].dark.is_some_and(|dark| dark.max_element() > 0.0)
                || timelines.any(|timeline| keys_dark(&timeline.target)))
        {
            Some("has a dark colour, which would show through a dye in its picture")
        } else {
            None
        }
    }
}

fn layers_of(look: &Look<'_>, ignores_trim: bool) -> Option<Vec<Layer>> {
    let is_unchanged = look.swap.is_none() && look.overlays.is_empty() && look.dye == Vec4::ONE;
    if is_unchanged || look.borrowed.is_some() {
        return None;
    }
    let own = look.own_picture().filter(|_| look.swap.is_none()).map(|own| {
        let region = own.frame.region();
        let (corner, size) =
            if ignores_trim { (region.trim, region.size) } else { (Vec2::ZERO, region.source_size) };
        let to_box = Affine2::from_scale(size.recip()) * Affine2::from_translation(-corner);
        Layer { frame: own.frame.clone(), to_box, is_confined: true, is_own: true, resolution: size }
    });
    let added = look.swap.iter().chain(&look.overlays).filter(|layout| layout.is_drawable()).map(Layer::new);
    Some(own.into_iter().chain(added).filter(|layer| layer.to_box.is_finite()).collect())
}
