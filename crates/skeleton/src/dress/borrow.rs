//! Taking attachments and skins from another rig. Bones, slots and constraints are matched by name.

use std::collections::HashMap;
use std::sync::Arc;

use marionet_core::{Error, ErrorKind, Result};

use super::slot::Substitute;
use crate::rig::{
    Attachment, AttachmentId, AttachmentKind, BoneId, ConstraintId, FromIndex, PlaceholderId, Plan, Skin,
    SkinId,
};
use crate::{Find, Rig, Skeleton, SlotId};

/// A region or mesh of another rig, for [`Skeleton::borrow_attachment`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Loan<'a> {
    lender: &'a Rig,
    name: &'a str,
    slot: Option<&'a str>,
    skin: Option<&'a str>,
    instead_of: Option<&'a str>,
}

impl<'a> Loan<'a> {
    /// The attachment that `lender` keys as `name`. If several do, the one in a slot named like the
    /// borrowing slot is taken, and of those the one in the earliest skin.
    pub fn new(lender: &'a Rig, name: &'a str) -> Self {
        Self { lender, name, slot: None, skin: None, instead_of: None }
    }

    /// Looks only in this slot of the lender.
    pub fn slot(self, name: &'a str) -> Self {
        Self { slot: Some(name), ..self }
    }

    /// Looks only in this skin of the lender.
    pub fn skin(self, name: &'a str) -> Self {
        Self { skin: Some(name), ..self }
    }

    /// Replaces only the borrower's attachment of this name, instead of whatever its slot shows.
    pub fn instead_of(self, name: &'a str) -> Self {
        Self { instead_of: Some(name), ..self }
    }

    /// A copy of the lender's `original` for a character of `rig` that wears the skins of `plan`.
    pub(super) fn matched(&self, original: &Attachment, rig: &Rig, plan: &Plan) -> Result<Arc<Attachment>> {
        let mut matcher = Matcher::new(self.lender, rig);
        let attachment = matcher.attachment(original);
        for bone in attachment.vertices().iter().flat_map(|vertices| vertices.bones()) {
            if !plan.has_bone(bone) {
                matcher
                    .lacks(format!("a worn skin that switches on bone {:?}", rig.bones[bone.index()].name));
            }
        }
        matcher.finish("attachment", self.name).map(|()| Arc::new(attachment))
    }

    fn find(&self, borrowing_slot: &str) -> Result<&'a Attachment> {
        let lender = self.lender;
        let slot: Option<SlotId> = self.slot.map(|name| lender.find(name)).transpose()?;
        let skin: Option<SkinId> = self.skin.map(|name| lender.find(name)).transpose()?;
        let skins = skin.map_or(&lender.skins[..], |skin| &lender.skins[skin.index()..=skin.index()]);
        let candidates = || {
            let entries = skins.iter().flat_map(|skin| &skin.entries);
            let entries =
                entries.map(|(key, id)| (&lender.placeholders[key.index()], &lender.attachments[id.index()]));
            entries.filter(|(key, attachment)| {
                attachment.art().is_some() && slot.is_none_or(|slot| slot == key.slot)
            })
        };
        let named = candidates().filter(|(key, _)| *key.name == *self.name);
        let best = named.min_by_key(|(key, _)| *lender.slots[key.slot.index()].name != *borrowing_slot);
        let unknown =
            || lender.unknown("region or mesh", self.name, &mut candidates().map(|(key, _)| &*key.name));
        best.map(|(_, attachment)| attachment).ok_or_else(unknown)
    }
}

impl Skeleton {
    /// Shows another rig's region or mesh in a slot, with its own shape and picture.
    ///
    /// It lasts, and is undone, as a [`swap`](Self::swap) is. It hangs on the slot's bone, or if it is
    /// weighted, on this rig's bones of the same names. Deform and sequence keys do not act on it.
    ///
    /// # Errors
    ///
    /// Names every bone that it is weighted to and that this rig lacks. Nothing changes then.
    pub fn borrow_attachment(&mut self, slot: impl Find<SlotId>, loan: Loan<'_>) -> Result<()> {
        let slot: SlotId = self.rig.find(slot)?;
        let only = self.rig.find_key(slot, loan.instead_of)?;
        let original = loan.find(&self.rig.slots[slot.index()].name)?;
        self.substitute(slot, only, Substitute::Borrowed(loan.matched(original, &self.rig, &self.plan)?));
        Ok(())
    }

    /// Adds another rig's skin to those that this character alone can wear: see [`Rig::borrow_skin`].
    ///
    /// That takes a copy of the rig, without its animations. For a crowd, borrow into the rig once.
    pub fn borrow_skin(&mut self, lender: &Rig, skin: &str) -> Result<()> {
        self.borrow_skin_as(lender, skin, skin)
    }

    /// The same, under a new `name`.
    pub fn borrow_skin_as(&mut self, lender: &Rig, skin: &str, name: &str) -> Result<()> {
        let rig = self.rig.with_skin_of(lender, skin, name)?;
        self.extend_rig(Arc::new(rig));
        Ok(())
    }
}

impl Rig {
    /// Adds another rig's skin, with its pictures, to be worn like one of this rig's own.
    ///
    /// Slots, bones and constraints are matched by name. A linked mesh still follows its source's
    /// deform keys if this rig has that mesh too, as two exports of one project do.
    ///
    /// # Errors
    ///
    /// Lists all that the skin needs and this rig lacks. The skin's name must also be free here;
    /// [`borrow_skin_as`](Self::borrow_skin_as) gives it another.
    pub fn borrow_skin(&mut self, lender: &Self, skin: &str) -> Result<()> {
        self.borrow_skin_as(lender, skin, skin)
    }

    /// The same, under a new `name`.
    pub fn borrow_skin_as(&mut self, lender: &Self, skin: &str, name: &str) -> Result<()> {
        *self = self.with_skin_of(lender, skin, name)?;
        Ok(())
    }

    fn with_skin_of(&self, lender: &Self, skin: &str, name: &str) -> Result<Self> {
        let original = &lender.skins[lender.find::<SkinId>(skin)?.index()];
        if self.skins.iter().any(|skin| *skin.name == *name) {
            let error = Error::invalid_argument(format!("there is already a skin {name:?}"));
            return Err(error.with_help("borrow it under another name").in_file(&*self.name));
        }
        let (mut rig, mut matcher) = (self.clone(), Matcher::new(lender, self));
        let mut entries = Vec::new();
        for &(key, id) in &original.entries {
            let (key, attachment) = (&lender.placeholders[key.index()], &lender.attachments[id.index()]);
            let Some(slot) = matcher.slot_for(key.slot, attachment) else { continue };
            let (id, mut copy) = (AttachmentId::new(rig.attachments.len()), matcher.attachment(attachment));
            copy.timeline_owner = matcher.twin(attachment.timeline_owner, &copy).unwrap_or(id);
            rig.attachments.push(copy);
            entries.push((rig.placeholders.intern(slot, &key.name), id));
        }
        let bones = original.bones.iter().map(|&bone| matcher.bone(bone)).collect();
        let constraints = original.constraints.iter().filter_map(|&id| matcher.constraint(id)).collect();
        matcher.finish("skin", skin)?;
        rig.skins.push(Skin { name: name.into(), entries, bones, constraints, is_borrowed: true });
        Ok(rig.finish())
    }
}

/// Finds the borrower's counterparts of a lender's things, and collects what has none.
struct Matcher<'a> {
    lender: &'a Rig,
    borrower: &'a Rig,
    bones: HashMap<&'a str, u32>,
    lacking: Vec<String>,
}

impl<'a> Matcher<'a> {
    fn new(lender: &'a Rig, borrower: &'a Rig) -> Self {
        let bones = borrower.bones.iter().enumerate().rev().map(|(index, bone)| (&*bone.name, index as u32));
        Self { lender, borrower, bones: bones.collect(), lacking: Vec::new() }
    }

    fn lacks(&mut self, what: String) {
        const MOST_LISTED: usize = 50;
        if self.lacking.len() < MOST_LISTED && !self.lacking.contains(&what) {
            self.lacking.push(what);
        }
    }

    /// A bone without a counterpart gives the root, until [`finish`](Self::finish) refuses the whole.
    fn bone(&mut self, bone: BoneId) -> BoneId {
        let name = &*self.lender.bones[bone.index()].name;
        let found = self.bones.get(name).copied();
        if found.is_none() {
            self.lacks(format!("bone {name:?}"));
        }
        BoneId::new(found.unwrap_or(0) as usize)
    }

    fn slot(&mut self, slot: SlotId) -> Option<SlotId> {
        let name = &*self.lender.slots[slot.index()].name;
        let found = self.borrower.slots.iter().position(|slot| *slot.name == *name);
        if found.is_none() {
            self.lacks(format!("slot {name:?}"));
        }
        found.map(SlotId::new)
    }

    /// The slot's counterpart, which for an attachment without weights must hang on the same bone.
    fn slot_for(&mut self, slot: SlotId, attachment: &Attachment) -> Option<SlotId> {
        let (found, original) = (self.slot(slot)?, &self.lender.slots[slot.index()]);
        let is_weighted = attachment.vertices().is_some_and(|vertices| vertices.bones().next().is_some());
        let bone = &self.lender.bones[original.bone.index()].name;
        if !is_weighted && self.borrower.bones[self.borrower.slots[found.index()].bone.index()].name != *bone
        {
            self.lacks(format!("slot {:?} on bone {bone:?}", original.name));
        }
        Some(found)
    }

    fn constraint(&mut self, constraint: ConstraintId) -> Option<ConstraintId> {
        let original = &self.lender.constraints[constraint.index()];
        let kind = std::mem::discriminant(&original.kind);
        let mut all = self.borrower.constraints.iter();
        let found =
            all.position(|data| data.name == original.name && std::mem::discriminant(&data.kind) == kind);
        if found.is_none() {
            self.lacks(format!("constraint {:?}", original.name));
        }
        found.map(ConstraintId::new)
    }

    /// A copy that refers to the borrower's bones and slots.
    fn attachment(&mut self, original: &Attachment) -> Attachment {
        let mut copy = original.clone();
        let vertices = match &mut copy.kind {
            AttachmentKind::Mesh { mesh, .. } => &mut Arc::make_mut(mesh).vertices,
            AttachmentKind::BoundingBox(vertices) => vertices,
            AttachmentKind::Path(path) => &mut path.vertices,
            AttachmentKind::Clipping(clip) => {
                clip.end = clip.end.and_then(|end| self.slot(end));
                &mut clip.vertices
            }
            AttachmentKind::Region { .. } | AttachmentKind::Point { .. } => return copy,
        };
        vertices.map_bones(|bone| self.bone(bone));
        copy
    }

    /// The borrower's attachment that stands where the lender's `owner` does, if its keys suit `copy`.
    fn twin(&self, owner: AttachmentId, copy: &Attachment) -> Option<AttachmentId> {
        let (lender, borrower) = (self.lender, self.borrower);
        let key_in = |skin: &Skin| skin.entries.iter().find(|entry| entry.1 == owner).map(|entry| entry.0);
        let (skin, key): (_, PlaceholderId) =
            lender.skins.iter().find_map(|skin| Some((skin, key_in(skin)?)))?;
        let key = &lender.placeholders[key.index()];
        let slot = borrower.slots.iter().position(|slot| slot.name == lender.slots[key.slot.index()].name)?;
        let key = borrower.find_placeholder(SlotId::new(slot), &key.name)?;
        let twin = borrower.skins.iter().find(|other| other.name == skin.name)?.get(key)?;
        let (ours, theirs) = (borrower.attachments[twin.index()].vertices()?, copy.vertices()?);
        let is_alike = (ours.count(), ours.delta_count()) == (theirs.count(), theirs.delta_count());
        (is_alike && ours.bones().eq(theirs.bones())).then_some(twin)
    }

    fn finish(self, kind: &str, name: &str) -> Result<()> {
        if self.lacking.is_empty() {
            return Ok(());
        }
        let (lender, lacking) = (&self.lender.name, self.lacking.join(", "));
        let error =
            Error::new(ErrorKind::UnknownName, format!("{kind} {name:?} of {lender} needs {lacking}"));
        Err(error.with_help("the two rigs are matched by name").in_file(&*self.borrower.name))
    }
}
