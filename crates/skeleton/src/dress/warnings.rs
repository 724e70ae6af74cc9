//! Settings that can have no effect on the slot that they are for.

use glam::Vec2;
use marionet_core::Result;

use super::grow::{MOST_OUTLINE_EDGES, outline};
use super::placing::Fitting;
use super::{Fit, Pivot};
use crate::rig::{AttachmentKind, FromIndex, PlaceholderId};
use crate::{Find, Skeleton, SlotId};

/// What a slot can show in any skin.
#[derive(Clone, Copy, Default)]
struct Kinds {
    region: bool,
    mesh: bool,
    /// A mesh whose outline is too long to be extended.
    intricate: bool,
    clip: bool,
    other: bool,
}

impl Kinds {
    fn or(self, more: Self) -> Self {
        Self {
            region: self.region || more.region,
            mesh: self.mesh || more.mesh,
            intricate: self.intricate || more.intricate,
            clip: self.clip || more.clip,
            other: self.other || more.other,
        }
    }
}

impl Skeleton {
    /// Whether the worn skins give a slot a region or a mesh, which a swap needs. Other slots take overlays.
    pub fn can_swap(&self, slot: impl Find<SlotId>) -> Result<bool> {
        let slot = self.rig.find(slot)?;
        let mut offered = self.rig.placeholders_of(slot).iter().filter_map(|&key| self.plan.lookup(key));
        Ok(self.plan.has_slot(slot) && offered.any(|id| self.rig.attachments[id.index()].art().is_some()))
    }

    /// A sentence for each setting of a worn swap or overlay that can have no effect, in any skin or animation.
    pub fn dress_warnings(&self) -> Vec<String> {
        let slots = (0..self.dress.slots.len()).map(SlotId::new);
        let slots: Vec<_> = slots.filter(|&slot| self.changes(slot).pictures().next().is_some()).collect();
        let kinds = if slots.is_empty() { Vec::new() } else { self.kinds_by_key() };
        let mut warnings = Vec::new();
        for slot in slots {
            let of_key = |key: PlaceholderId| kinds[key.index()];
            let keys = self.rig.placeholders_of(slot).iter().copied();
            let of_slot = keys.map(of_key).fold(Kinds::default(), Kinds::or);
            let (name, changes) = (&self.rig.slots[slot.index()].name, self.changes(slot));
            let (has_loan, mut found) = (changes.has_loan(), Vec::new());
            for (only, fitting, is_overlay) in changes.pictures() {
                // An overlay may lie on a loan of either kind.
                let loaned = Kinds {
                    region: is_overlay && has_loan,
                    mesh: is_overlay && has_loan,
                    ..Kinds::default()
                };
                let kinds = only.map_or(of_slot, of_key).or(loaned);
                let can_be_bare =
                    is_overlay && !self.starts_with_picture(slot) && (only.is_none() || kinds.other);
                found.extend(self.idle_settings(fitting, kinds, is_overlay, can_be_bare));
                if fitting.beside.is_some_and(|beside| beside.slot == slot)
                    && changes.pictures().count() == 1
                    && !is_overlay
                {
                    found.push("is its own `before` or `after`, which changes nothing");
                }
            }
            found.sort_unstable();
            found.dedup();
            warnings.extend(found.into_iter().map(|warning| format!("slot {name:?} {warning}")));
        }
        warnings
    }

    /// In any skin, or by a loan.
    pub(super) fn may_show_mesh(&self, slot: SlotId) -> bool {
        let mut entries = self.rig.skins.iter().flat_map(|skin| &skin.entries);
        self.changes(slot).has_loan()
            || entries.any(|&(key, id)| {
                self.rig.placeholders[key.index()].slot == slot
                    && matches!(self.rig.attachments[id.index()].kind, AttachmentKind::Mesh { .. })
            })
    }

    fn kinds_by_key(&self) -> Vec<Kinds> {
        let mut all = vec![Kinds::default(); self.rig.placeholders.len()];
        for &(key, id) in self.rig.skins.iter().flat_map(|skin| &skin.entries) {
            let (kinds, slot) = (&mut all[key.index()], self.rig.placeholders[key.index()].slot);
            match &self.rig.attachments[id.index()].kind {
                AttachmentKind::Region { .. } => kinds.region = true,
                AttachmentKind::Mesh { mesh, .. } => {
                    kinds.mesh = true;
                    kinds.intricate = kinds.intricate
                        || mesh.triangles.len() > MOST_OUTLINE_EDGES
                            && self.changes(slot).pictures().any(|(_, fitting, _)| fitting.placing.extend)
                            && outline(mesh).len() > MOST_OUTLINE_EDGES;
                }
                AttachmentKind::Clipping(_) => kinds.clip = true,
                _ => kinds.other = true,
            }
        }
        all
    }

    /// The ends of sentences about a slot. `can_be_bare` is for an overlay that may be drawn with no picture under it.
    fn idle_settings(
        &self,
        fitting: &Fitting,
        kinds: Kinds,
        is_overlay: bool,
        can_be_bare: bool,
    ) -> Vec<&'static str> {
        let (placing, has_picture) = (&fitting.placing, kinds.region || kinds.mesh);
        if !is_overlay && !has_picture {
            return vec!["never shows a picture to replace; an outfit's overlay can add one"];
        }
        let always_bends = kinds.mesh && !kinds.region && !placing.rigid && !can_be_bare;
        let is_cropped = placing.fit == Fit::Cover && placing.is_adjusted();
        let cases = [
            (
                kinds.clip && !has_picture && !kinds.other && placing.order.is_none(),
                "holds a clip, and draws no overlay while that is on",
            ),
            (placing.scale.cmpeq(Vec2::ZERO).any(), "has a picture with a `scale` of 0, which shows nothing"),
            (placing.rigid && !kinds.mesh, "has no mesh, so `rigid` changes nothing"),
            (placing.extend && !kinds.mesh, "has no mesh, so `extend` changes nothing"),
            (
                placing.extend && kinds.intricate,
                "has a mesh with over 1,024 edges round it, which `extend` cannot grow",
            ),
            (
                always_bends && !is_overlay && !placing.extend && placing.fit == Fit::Natural,
                "stretches a picture over its mesh, so the fit `natural` needs `rigid` or `extend`",
            ),
            (
                always_bends && fitting.bone.is_some() && placing.pivot.is_none(),
                "bends a picture with its mesh, so `bone` needs `rigid` or `pivot`",
            ),
            (
                !has_picture
                    && placing.box_size.is_none()
                    && !is_cropped
                    && matches!(placing.fit, Fit::Stretch | Fit::Cover),
                "has no picture to give an overlay its size, so `fit` needs a `box`",
            ),
            (
                placing.box_size.is_some() && !can_be_bare,
                "has a picture of its own to fit to, so `box` changes nothing",
            ),
            (
                placing.box_size.is_some() && can_be_bare && placing.fit == Fit::Natural,
                "has an overlay with the fit `natural`, so `box` changes nothing",
            ),
            (
                placing.pivot == Some(Pivot::Anchor) && fitting.frame.region().anchor.is_none(),
                "has a picture with no anchor, so its pivot is its centre",
            ),
            (
                fitting.bone.is_some_and(|bone| !self.plan.has_bone(bone)),
                "has a picture on a `bone` that no worn skin switches on",
            ),
            (
                fitting.skips_meshes && kinds.mesh,
                "has a mesh, on which a version 1 file leaves out `offset`, `rotation` and `scale`; \
                 add \"place_meshes\": true to the swap to apply them",
            ),
        ];
        cases.into_iter().filter(|case| case.0).map(|case| case.1).collect()
    }
}
