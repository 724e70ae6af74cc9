//! All that a dressed character can show, for baking it into a page.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};
use marionet_core::{Frame, Rect, Texture};

use super::layout::{Extent, Layout};
use super::slot::Look;
use crate::rig::{
    Attachment, AttachmentKind, ColorChannels, Copies, FromIndex, PlaceholderId, Shape, Target,
    is_whole_texture,
};
use crate::{Skeleton, SlotId};

/// Texels that a character can show.
#[derive(Clone, Debug)]
pub struct Piece {
    /// Where they are now.
    pub texture: Texture,
    /// The mipmap level to take them from.
    pub level: usize,
    /// In texture coordinates.
    pub area: Rect,
    is_copy: bool,
}

impl Piece {
    /// Notes that its texels are on `page` as well. `to_page` starts from its own texture coordinates.
    pub fn moved_to(&self, page: Texture, to_page: Affine2) -> Move {
        let (source, copy) =
            ((self.texture.id(), self.texture.generation()), self.is_copy.then(|| self.texture.clone()));
        Move { source, _copy: copy, area: self.area, page, to_page }
    }
}

/// Where the texels of some pieces are to be found instead.
#[derive(Debug)]
pub struct Relocation(pub Vec<Move>);

/// Where one area of a texture went.
#[derive(Debug)]
pub struct Move {
    /// The old texture's id and generation, so that it is not kept alive.
    source: (u64, u64),
    /// A copy that was made for dress-up is, since it would come back under another id.
    _copy: Option<Texture>,
    area: Rect,
    page: Texture,
    /// From the old texture coordinates to the page's.
    to_page: Affine2,
}

impl Relocation {
    /// Moves `shape` if all that it shows was moved.
    pub(super) fn apply(&self, shape: &mut Shape) {
        let source = (shape.texture.id(), shape.texture.generation());
        let Some(reach) = shape.reach() else { return };
        let holds = |found: &&Move| found.source == source && found.area.union(reach) == found.area;
        if let Some(found) = self.0.iter().find(holds) {
            (shape.texture, shape.to_uv) = (found.page.clone(), found.to_page * shape.to_uv);
        }
    }
}

/// A dressed character in terms of the atlas regions that its skeleton file names.
#[derive(Debug, Default)]
pub struct Costume {
    /// For every attachment of every skin.
    pub uses: Vec<RegionUse>,
    /// The skins to wear, borrowed ones aside.
    pub skins: Vec<String>,
    /// What no atlas can express, a sentence each.
    pub omissions: Vec<String>,
}

/// One attachment's use of one region.
#[derive(Debug)]
pub struct RegionUse {
    /// The region's name.
    pub region: String,
    /// The name of the attachment's slot.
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
#[derive(Debug)]
pub struct Layer {
    /// With no more detail than the box can use.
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
    /// Whether [`apart`](Self::apart) makes a copy.
    pub fn has_neighbours(&self) -> bool {
        !self.is_own && !is_whole_texture(&self.frame)
    }

    /// The frame to read, whose edges blend with nothing foreign. `None` if it has no pixels.
    pub fn apart(&self) -> Option<Frame> {
        if self.has_neighbours() { Copies::default().of(&self.frame, None) } else { Some(self.frame.clone()) }
    }

    fn new(layout: &Layout, copies: &Copies) -> Self {
        let to_box = layout.box_to_picture().inverse();
        let (is_confined, resolution) = (layout.extent != Extent::Picture, layout.room.resolution);
        Self { frame: layout.coarse_frame(copies), to_box, is_confined, is_own: false, resolution }
    }
}

/// The texels of every picture that the worn skins and the dress can show.
pub fn pieces(skeleton: &Skeleton) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for slot in skeleton.active_slots() {
        let offered =
            skeleton.rig.placeholders_of(slot).iter().map(|&key| (Some(key), skeleton.plan.lookup(key)));
        let now = &skeleton.shown_pose().slots[slot.index()];
        for (key, id) in offered.chain([(now.placeholder, now.attachment), (None, None)]) {
            let attachment = id.map(|id| &skeleton.rig.attachments[id.index()]);
            let without_picture = u32::from(!skeleton.starts_with_picture(slot));
            let frames = attachment
                .and_then(|attachment| attachment.art())
                .map_or(without_picture, |art| art.frame_count());
            for look in (0..frames as usize).filter_map(|frame| skeleton.look(slot, key, attachment, frame)) {
                let parts = if look.is_affordable() { look.parts() } else { Vec::new() };
                pieces.extend(parts.into_iter().filter_map(|part| {
                    let (area, level) = (part.shape.reach()?, part.level as usize);
                    Some(Piece { texture: part.shape.texture, level, area, is_copy: part.is_copy })
                }));
            }
        }
    }
    pieces
}

/// Draws from other pages from now on, wherever they hold what is to be shown.
pub fn relocate(skeleton: &mut Skeleton, relocation: Arc<Relocation>) {
    skeleton.dress.baked = Some(relocation);
    (0..skeleton.rig.slots.len()).rev().for_each(|slot| skeleton.edit_dress(SlotId::new(slot), |_| {}));
}

/// What each region of the skeleton file would have to hold to give the present look.
pub fn costume(skeleton: &Skeleton) -> Costume {
    let (rig, mut costume) = (&*skeleton.rig, Costume::default());
    for skin in skeleton.plan.skins.iter().map(|skin| &rig.skins[skin.index()]) {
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
        let is_worn = skeleton.plan.lookup(key) == Some(id) && skeleton.plan.has_slot(slot);
        skeleton.note_uses(key, &rig.attachments[id.index()], is_worn, &mut costume);
    }
    for slot in skeleton.active_slots().filter(|&slot| !skeleton.starts_with_picture(slot)) {
        let what = match skeleton.look(slot, None, None, 0) {
            Some(look) if look.borrowed.is_some() || look.lent.is_some() => "a borrowed attachment",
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

impl Skeleton {
    fn active_slots(&self) -> impl Iterator<Item = SlotId> {
        (0..self.rig.slots.len()).map(SlotId::new).filter(|&slot| self.plan.has_slot(slot))
    }

    fn note_uses(&self, key: PlaceholderId, attachment: &Attachment, is_worn: bool, costume: &mut Costume) {
        let slot = self.rig.placeholders[key.index()].slot;
        let name = &*self.rig.slots[slot.index()].name;
        let mesh = if let AttachmentKind::Mesh { mesh, .. } = &attachment.kind { Some(mesh) } else { None };
        let ignores_trim = mesh.is_some() && self.rig.switches.meshes_ignore_trim;
        for (frame, region) in attachment.region_names().enumerate() {
            let original = attachment.pictures.get(frame).and_then(Option::as_ref);
            let look = self.look(slot, Some(key), Some(attachment), frame);
            let obstacle = look.as_ref().and_then(|look| self.obstacle(slot, look)).filter(|_| is_worn);
            costume.omissions.extend(obstacle.map(|obstacle| format!("slot {name:?} {obstacle}")));
            costume.uses.push(RegionUse {
                region: region.into_owned(),
                slot: name.into(),
                original: original.map(|picture| picture.frame.clone()),
                reach: mesh.and_then(|mesh| Rect::around(mesh.uvs().iter().copied())),
                ignores_trim,
                is_worn,
                layers: look
                    .as_ref()
                    .map_or(Some(Vec::new()), |look| layers_of(look, ignores_trim, &self.rig.copies)),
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
        if look.borrowed.is_some() || look.lent.is_some() {
            Some("shows a borrowed attachment, which the skeleton file lacks")
        } else if let Some(obstacle) = look.layouts().find_map(|layout| misfit(look, layout)) {
            Some(obstacle)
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

/// Why a picture cannot be painted into the region of the attachment that it is on.
fn misfit(look: &Look<'_>, layout: &Layout) -> Option<&'static str> {
    let is_mesh = look.base.is_some_and(|base| base.mesh().is_some());
    if is_mesh && layout.room.to_bone.is_some() {
        Some("has a rigid picture, which its mesh would bend and cut off")
    } else if is_mesh && layout.extent == Extent::Picture {
        Some("has a picture that extends its mesh, whose outline is in the skeleton file")
    } else if layout.room.bone.is_some() {
        Some("has a picture on another bone than its own")
    } else if layout.fitting.beside.is_some() {
        Some("has a picture that is drawn before or after a slot, and the draw order is in the skeleton file")
    } else {
        None
    }
}

fn layers_of(look: &Look<'_>, ignores_trim: bool, copies: &Copies) -> Option<Vec<Layer>> {
    let fits = |layout: &&Layout| misfit(look, layout).is_none();
    let is_unchanged = !look.layouts().any(|layout| fits(&layout)) && look.dye == Vec4::ONE;
    if is_unchanged || look.borrowed.is_some() || look.lent.is_some() {
        return None;
    }
    let own = look.own_picture().filter(|_| look.swap.as_ref().filter(fits).is_none()).map(|own| {
        let region = own.frame.region();
        let (corner, size) =
            if ignores_trim { (region.trim, region.size) } else { (Vec2::ZERO, region.source_size) };
        let to_box = Affine2::from_scale(size.recip()) * Affine2::from_translation(-corner);
        Layer { frame: own.frame.clone(), to_box, is_confined: true, is_own: true, resolution: size }
    });
    let added = look
        .layouts()
        .filter(fits)
        .filter(|layout| layout.is_drawable())
        .map(|layout| Layer::new(layout, copies));
    Some(own.into_iter().chain(added).filter(|layer| layer.to_box.is_finite()).collect())
}
