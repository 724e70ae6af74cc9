//! Borrowing several slots of another rig as one piece.
//!
//! Two rigs rarely agree on bones, axes or scale. So the lender's pictures are taken as they lie in its setup pose,
//! the first is placed as a rigid swap would be, and the rest move with it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine2, Vec2};
use marionet_core::{Error, ErrorKind, Frame, Result};

use super::layout::Layout;
use super::part::own_shape;
use super::placing::Fitting;
use super::rest::{Site, has_area};
use super::slot::{Change, Substitute};
use super::{Fit, Loan, Pivot, Placing};
use crate::draw::place;
use crate::rig::{Attachment, Body, Cut, PlaceholderId, Plan, Shape, Triangles, Vertices};
use crate::skin::Skinning;
use crate::{Rig, Skeleton, SlotId};

/// Slots of another rig that keep their places relative to each other, such as a head with its eyes and mouth.
///
/// [`Skeleton::borrow_slots`] takes one that holds the lender. An [`Item`](crate::Item) takes a
/// `GroupLoan<String>`, which names the lender's file.
///
/// ```
/// # use marionet_skeleton::{GroupLoan, Item};
/// let head = GroupLoan::named("knight.skel").slot("head").slot("eyes").slot_from("mouth", "lips");
/// let disguise = Item::new("disguise").borrow(head).hide("hair");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct GroupLoan<R = Arc<Rig>> {
    pub(super) lender: R,
    pub(super) atlas: Option<String>,
    pub(super) skins: Vec<String>,
    pub(super) members: Vec<Member>,
    /// Its `rigid` says whether the group is one piece.
    pub(super) placing: Placing,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Member {
    /// The borrower's.
    pub(super) slot: String,
    /// The lender's.
    pub(super) from: String,
    pub(super) attachment: Option<String>,
}

impl GroupLoan {
    /// A loan from `lender`, of no slots yet.
    pub fn new(lender: impl Into<Arc<Rig>>) -> Self {
        Self::of(lender.into())
    }
}

impl GroupLoan<String> {
    /// A loan from the skeleton file that [`Pictures::lender`](crate::Pictures::lender) knows as `path`.
    pub fn named(path: impl Into<String>) -> Self {
        Self::of(path.into())
    }

    /// Names the lender's atlas, if that is not found beside it.
    pub fn atlas(mut self, path: impl Into<String>) -> Self {
        self.atlas = Some(path.into());
        self
    }
}

impl<R> GroupLoan<R> {
    fn of(lender: R) -> Self {
        let placing = Placing { rigid: true, ..Placing::default() };
        Self { lender, atlas: None, skins: Vec::new(), members: Vec::new(), placing }
    }

    /// Puts a skin on the lender. Later ones win.
    pub fn skin(mut self, name: impl Into<String>) -> Self {
        self.skins.push(name.into());
        self
    }

    /// Adds a slot that has this name in both rigs. The first that is added places the group.
    pub fn slot(self, name: &str) -> Self {
        self.slot_from(name, name)
    }

    /// Shows the lender's slot `from` in the borrower's `slot`. One slot can show several.
    pub fn slot_from(mut self, slot: &str, from: &str) -> Self {
        self.members.push(Member { slot: slot.into(), from: from.into(), attachment: None });
        self
    }

    /// The same with one of the lender's attachments, in place of the one in its setup pose.
    pub fn attachment_from(mut self, slot: &str, from: &str, attachment: &str) -> Self {
        self.members.push(Member {
            slot: slot.into(),
            from: from.into(),
            attachment: Some(attachment.into()),
        });
        self
    }

    /// Places the first slot's picture, as for a rigid swap. The rest move with it, and nothing is cut off.
    pub fn with_placing(mut self, placing: Placing) -> Self {
        self.placing = Placing { rigid: self.placing.rigid, ..placing };
        self
    }

    /// For two rigs with the same bones: borrows each slot as [`Skeleton::borrow_attachment`] does, so that
    /// meshes keep their weights. Such a loan cannot be placed.
    pub fn bending(mut self) -> Self {
        self.placing.rigid = false;
        self
    }

    /// What it changes on a character of `rig` that wears the skins of `plan`.
    pub(super) fn changes(
        &self,
        lender: &Arc<Rig>,
        rig: &Arc<Rig>,
        plan: &Plan,
    ) -> Result<Vec<(SlotId, Change)>> {
        let mut model = Skeleton::new(Arc::clone(lender));
        model.set_skins(&self.skins)?;
        let lent = self.members.iter().map(|member| Lent::find(member, &model, rig));
        let lent = lent.collect::<Result<Vec<_>>>()?;
        let lead = lent.first().ok_or_else(|| Error::invalid_argument("a loan needs at least one slot"))?;
        if !self.placing.rigid {
            return self.bending_changes(&lent, lender, rig, plan);
        }
        let (base, own) = picture_of(rig, plan, lead.slot).unzip();
        self.check_placing(lead.frame, base.is_some())?;
        let in_lender = lead.to_skeleton(&model)?;
        let size = lead.frame.size() * Vec2::new(in_lender.x_axis.length(), in_lender.y_axis.length());
        let fitting =
            Arc::new(Fitting { size, ..Fitting::new(lead.frame.clone(), self.placing.clone(), rig)? });
        let site = Site { rig, slot: lead.slot };
        let layout = Layout::new(site, base, own.flatten(), &fitting, true);
        let to_bone = layout.room.to_bone.unwrap_or_default() * layout.to_room * in_lender.inverse();
        let bone = layout.room.bone.or(Some(site.bone()));

        let mut by_slot: BTreeMap<SlotId, Vec<&Lent<'_>>> = BTreeMap::new();
        lent.iter().for_each(|one| by_slot.entry(one.slot).or_default().push(one));
        let mut changes = Vec::new();
        for (slot, mut members) in by_slot {
            members.sort_by_key(|one| one.from);
            // Where both rigs key an attachment by one name, the loan blinks and talks with its borrower.
            for key in [None].into_iter().chain(rig.placeholders_of(slot).iter().copied().map(Some)) {
                let twin = |one: &Lent<'_>| one.twin(&model, &rig.placeholders[key?.index()].name);
                if key.is_none() || members.iter().any(|one| twin(one).is_some()) {
                    let shapes = members.iter().filter_map(|one| {
                        let shape =
                            flattened(&model, one.from, twin(one).unwrap_or(one.attachment), &to_bone)?;
                        Some(Shape { bone, beside: fitting.beside, ..shape })
                    });
                    changes.push((slot, Change::Swap(key, Substitute::Lent(shapes.collect()))));
                }
            }
        }
        Ok(changes)
    }

    /// Refuses the settings that could have no effect.
    fn check_placing(&self, lead: &Frame, replaces_a_picture: bool) -> Result<()> {
        let Placing { extend, box_size, pivot, fit, .. } = self.placing;
        let fault = if extend {
            "a loan brings its own shapes, so it cannot have `extend`"
        } else if box_size.is_some() && replaces_a_picture {
            "a loan's first slot has a picture of its own to fit to, so it cannot have a `box`"
        } else if matches!(fit, Fit::Stretch | Fit::Cover) && box_size.is_none() && !replaces_a_picture {
            "a loan's first slot has no picture to give it its size, so `fit` needs a `box`"
        } else if pivot == Some(Pivot::Anchor) && lead.region().anchor.is_none() {
            "a loan's first picture has no anchor, so its `pivot` must be given in pixels"
        } else {
            return Ok(());
        };
        Err(Error::invalid_argument(fault))
    }

    fn bending_changes(
        &self,
        lent: &[Lent<'_>],
        lender: &Rig,
        rig: &Rig,
        plan: &Plan,
    ) -> Result<Vec<(SlotId, Change)>> {
        if self.placing != Placing::default() {
            return Err(Error::invalid_argument(
                "a loan that is not rigid keeps its own place, so it cannot be given one",
            ));
        }
        let change = |(number, one): (usize, &Lent<'_>)| {
            if lent[..number].iter().any(|earlier| earlier.slot == one.slot) {
                let name = &rig.slots[one.slot.index()].name;
                return Err(Error::invalid_argument(format!(
                    "slot {name:?} can show several loans only if they are rigid"
                )));
            }
            let copy = Loan::new(lender, &lender.placeholders[one.key.index()].name).matched(
                one.attachment,
                rig,
                plan,
            )?;
            Ok((one.slot, Change::Swap(None, Substitute::Borrowed(copy))))
        };
        lent.iter().enumerate().map(change).collect()
    }
}

impl Skeleton {
    /// Shows slots of another rig in this character's, keeping their places relative to each other.
    ///
    /// The rigs need share no bone. The group is taken from the lender's setup pose and follows one bone: its first
    /// picture lies where a [rigid](crate::Swap::rigid) swap would put it. It lasts, and each slot is undone, as a
    /// [`swap`](Self::swap) is. An error changes nothing.
    pub fn borrow_slots(&mut self, loan: &GroupLoan) -> Result<()> {
        for (slot, change) in loan.changes(&loan.lender, &self.rig, &self.plan)? {
            if let Change::Swap(only, substitute) = change {
                self.substitute(slot, only, substitute);
            }
        }
        Ok(())
    }
}

/// One [`Member`], looked up.
struct Lent<'a> {
    slot: SlotId,
    from: SlotId,
    key: PlaceholderId,
    is_named: bool,
    attachment: &'a Attachment,
    frame: &'a Frame,
}

impl<'a> Lent<'a> {
    /// `model` is the lender in its setup pose.
    fn find(member: &Member, model: &'a Skeleton, rig: &Rig) -> Result<Self> {
        let lender = &*model.rig;
        let (slot, from) = (rig.find(&member.slot)?, lender.find(&member.from)?);
        let lacks = |what: &str| {
            let error =
                Error::new(ErrorKind::UnknownName, format!("slot {:?} has {what} to lend", member.from));
            error.in_file(&*lender.name)
        };
        let named = lender.find_key(from, member.attachment.as_deref())?;
        let offered = |key| Some((key, offered(lender, &model.plan, key)?));
        let found = named.map_or_else(|| keys_by_preference(lender, from).find_map(offered), offered);
        let (key, attachment) = found
            .filter(|_| model.plan.has_slot(from))
            .ok_or_else(|| lacks("no region or mesh").with_help("name the lender's skins that have one"))?;
        let frame = setup_frame(attachment).ok_or_else(|| lacks("no picture in its atlas"))?;
        Ok(Self { slot, from, key, is_named: named.is_some(), attachment, frame })
    }

    /// What its lender shows under another key.
    fn twin<'m>(&self, model: &'m Skeleton, key: &str) -> Option<&'m Attachment> {
        let key =
            model.rig.find_placeholder(self.from, key).filter(|&key| !self.is_named && key != self.key)?;
        offered(&model.rig, &model.plan, key)
    }

    /// From its picture's pixels to the lender's skeleton space.
    fn to_skeleton(&self, model: &Skeleton) -> Result<Affine2> {
        let placing = Placing { rigid: true, fit: Fit::Stretch, ..Placing::default() };
        let fitting = Arc::new(Fitting::new(self.frame.clone(), placing, &model.rig)?);
        let site = Site { rig: &model.rig, slot: self.from };
        let Layout { room, to_room, .. } =
            Layout::new(site, Some(self.attachment), Some(self.frame), &fitting, true);
        let world = model.bone_worlds()[room.bone.unwrap_or(site.bone()).index()];
        room.to_bone.map(|to_bone| world * to_bone * to_room).filter(has_area).ok_or_else(|| {
            let name = &model.rig.slots[self.from.index()].name;
            Error::invalid_argument(format!(
                "slot {name:?} has no size in the setup pose, so it cannot place a loan"
            ))
            .in_file(&*model.rig.name)
        })
    }
}

/// The setup pose's key first.
fn keys_by_preference(rig: &Rig, slot: SlotId) -> impl Iterator<Item = PlaceholderId> {
    rig.slots[slot.index()].attachment.into_iter().chain(rig.placeholders_of(slot).iter().copied())
}

fn offered<'a>(rig: &'a Rig, plan: &Plan, key: PlaceholderId) -> Option<&'a Attachment> {
    Some(&rig.attachments[plan.lookup(key)?.index()]).filter(|attachment| attachment.art().is_some())
}

fn setup_frame(attachment: &Attachment) -> Option<&Frame> {
    Some(&attachment.pictures.get(attachment.art()?.frame(None))?.as_ref()?.frame)
}

/// The region or mesh that gives a borrowing slot its box. One of a skin that is put on later will do.
fn picture_of<'a>(rig: &'a Rig, plan: &Plan, slot: SlotId) -> Option<(&'a Attachment, Option<&'a Frame>)> {
    let in_any_skin = |key| {
        let ids = rig.skins.iter().filter_map(|skin| skin.get(key));
        ids.map(|id| &rig.attachments[id.index()]).find(|attachment| attachment.art().is_some())
    };
    let worn = keys_by_preference(rig, slot).find_map(|key| offered(rig, plan, key));
    let found = worn.or_else(|| keys_by_preference(rig, slot).find_map(in_any_skin))?;
    Some((found, setup_frame(found)))
}

/// The shape of an attachment as `model` poses it, moved by `to_bone` and with no weights left.
fn flattened(model: &Skeleton, slot: SlotId, attachment: &Attachment, to_bone: &Affine2) -> Option<Shape> {
    let shape = own_shape(&model.rig, attachment, attachment.art()?.frame(None))?.as_deref()?;
    let (data, worlds, mut points) = (&model.rig.slots[slot.index()], model.bone_worlds(), Vec::new());
    place(&shape.body, Skinning { deform: &[], slot_world: &worlds[data.bone.index()], worlds }, &mut points);
    let points: Vec<Vec2> = points.into_iter().map(|point| to_bone.transform_point2(point)).collect();
    let body = match &shape.body {
        &Body::Quad { uvs, .. } => Body::Quad { corners: points.try_into().ok()?, uvs },
        body => Body::Cut(Arc::new(Cut {
            uvs: body.uvs().into(),
            triangles: Triangles::new(body.indices(), points.len())?,
            faded: body.faded().into(),
            undeformed: Some(Vertices::rigid(&points.iter().flat_map(Vec2::to_array).collect::<Vec<_>>())),
            source: None,
        })),
    };
    // A slot that is clear in the setup pose is one that animations fade in.
    let tint = if data.color.w > 0.0 { data.color } else { data.color.with_w(1.0) };
    Some(Shape::new(body, &shape.texture, shape.to_uv, shape.color * tint))
}
