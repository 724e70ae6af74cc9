//! How a picture starts on a slot, so that little is left to adjust.

use marionet::glam::Vec2;
use marionet::skeleton::{AttachmentInfo, AttachmentType};
use marionet::{Placing, Result, Skeleton};

use super::Role;

/// An overlay with nothing to fit gets a box of this share of the character, if it is larger than the character.
const BOX_SHARE: f32 = 1.0 / 3.0;
/// A picture that would fill less than this share of the old one's box, as a gun would of a spear's, is enlarged.
const LEAST_FILL: f32 = 0.25;

/// `size` is the picture's, and `character_size` the longer side of the character.
pub(super) fn first_placing(
    skeleton: &Skeleton,
    slot: &str,
    role: &Role,
    size: Vec2,
    character_size: f32,
) -> Result<Placing> {
    let mut placing = Placing::default();
    if role.is_overlay {
        placing.rigid = shows_mesh(skeleton, slot);
        // Goggles stay with the head that they are put on.
        let beneath = skeleton.worn_pictures(slot)?.into_iter().rfind(|picture| !picture.is_overlay);
        placing.bone = beneath.and_then(|swap| swap.placing.bone);
        let needs_box = size.max_element() > character_size && !skeleton.can_swap(slot)?;
        placing.box_size = needs_box.then(|| Vec2::splat((character_size * BOX_SHARE).round()));
        return Ok(placing);
    }
    // Only a repainted copy of a mesh's own picture fits within its outline.
    if attachments(skeleton, slot).any(|old| old.size() == Some(size)) {
        return Ok(placing);
    }
    placing.rigid = shows_mesh(skeleton, slot);
    let shown = skeleton.attachment(slot)?;
    if let Some(old) = attachments(skeleton, slot).find(|old| Some(old.key()) == shown) {
        let stretch = old.size().unwrap_or(size) / size;
        let fill = stretch.min_element() / stretch.max_element();
        if (f32::EPSILON..LEAST_FILL).contains(&fill) {
            placing.scale = Vec2::splat((100.0 / fill.sqrt()).round() / 100.0);
        }
        // What weighs most on a spear may be its tip. The slot's own bone is the hand, if it lies on the spear.
        let own = skeleton.rig().bone(skeleton.rig().slot(slot)?.bone())?;
        let joint = skeleton.bone_world(own.id())?.translation;
        let holds_it =
            own.parent().is_some() && skeleton.slot_bounds(slot)?.is_some_and(|old| old.contains(joint));
        placing.bone = (holds_it && old.bone() != own.id()).then(|| own.name().to_owned());
    }
    Ok(placing)
}

/// Whether the slot shows a mesh, or can.
pub(crate) fn shows_mesh(skeleton: &Skeleton, slot: &str) -> bool {
    attachments(skeleton, slot).any(|attachment| attachment.kind() == AttachmentType::Mesh)
}

/// Those of the skins that are worn.
fn attachments<'a>(skeleton: &'a Skeleton, slot: &str) -> impl Iterator<Item = AttachmentInfo<'a>> {
    let slot = skeleton.rig().slot(slot).ok().map(|slot| slot.id());
    let skins = skeleton.rig().skins();
    let worn = skins.filter(|skin| skin.is_default() || skeleton.skins().any(|name| name == skin.name()));
    worn.flat_map(|skin| skin.attachments()).filter(move |attachment| Some(attachment.slot()) == slot)
}
