//! The changes on one slot, and what they make of each attachment that it shows.

use std::sync::Arc;

use glam::Vec4;
use marionet_core::Frame;

use super::Relocation;
use super::layout::{Layout, Room};
use super::memo::Memo;
use super::part::Part;
use super::swap::Placing;
use crate::Skeleton;
use crate::draw::{Drawable, Shown, Sink};
use crate::pose::SlotPose;
use crate::rig::{Attachment, Picture, PlaceholderId, SlotId};

#[derive(Clone, Debug)]
pub(super) enum Change {
    /// With a placeholder, only while the slot shows that one.
    Swap(Option<PlaceholderId>, Substitute),
    Overlay(Option<PlaceholderId>, Frame, Placing),
    /// Straight RGBA.
    Dye(Vec4),
    Hidden(bool),
}

#[derive(Clone, Debug)]
pub(super) enum Substitute {
    Picture(Frame, Placing),
    /// Another rig's region or mesh, weighted to this rig's bones.
    Borrowed(Arc<Attachment>),
}

/// Later ones win, and direct ones over the outfit's.
#[derive(Clone, Debug, Default)]
pub(super) struct Changes {
    pub(super) outfit: Vec<Change>,
    pub(super) direct: Vec<Change>,
}

/// What a slot's changes make of one attachment.
pub(super) struct Look<'a> {
    /// What lends its shape and colour: the slot's attachment or a borrowed one.
    pub(super) base: Option<&'a Attachment>,
    pub(super) borrowed: Option<&'a Arc<Attachment>>,
    /// The frame of `base` that is shown.
    pub(super) frame: usize,
    /// In place of the base's picture.
    pub(super) swap: Option<Layout>,
    pub(super) overlays: Vec<Layout>,
    pub(super) dye: Vec4,
}

impl Changes {
    pub(super) fn is_empty(&self) -> bool {
        self.outfit.is_empty() && self.direct.is_empty()
    }

    fn all(&self) -> impl DoubleEndedIterator<Item = &Change> {
        self.outfit.iter().chain(&self.direct)
    }

    /// `key` is the placeholder under which the slot shows `attachment`. `None` if the slot is hidden.
    pub(super) fn look<'a>(
        &'a self,
        key: Option<PlaceholderId>,
        attachment: Option<&'a Attachment>,
        frame: usize,
    ) -> Option<Look<'a>> {
        let applies = |only: &Option<PlaceholderId>| only.is_none() || (*only == key && attachment.is_some());
        let has_picture = attachment.and_then(|attachment| attachment.art()).is_some();
        let (mut substitute, mut dye, mut is_hidden) = (None, Vec4::ONE, false);
        for change in self.all() {
            match change {
                Change::Swap(only, later) if has_picture && applies(only) => substitute = Some(later),
                // A loan brings its own shape, so it can fill an empty slot.
                Change::Swap(None, later @ Substitute::Borrowed(_)) if attachment.is_none() => {
                    substitute = Some(later)
                }
                Change::Dye(later) => dye = *later,
                Change::Hidden(later) => is_hidden = *later,
                _ => {}
            }
        }
        let mut look =
            Look { base: attachment, borrowed: None, frame, swap: None, overlays: Vec::new(), dye };
        match substitute {
            Some(Substitute::Picture(picture, placing)) => {
                look.swap = Some(look.lay(picture, *placing, true))
            }
            Some(Substitute::Borrowed(loan)) => {
                (look.base, look.borrowed) = (Some(&**loan), Some(loan));
                look.frame = loan.art().map_or(0, |art| art.frame(None));
            }
            None => {}
        }
        for change in self.all() {
            if let Change::Overlay(only, picture, placing) = change
                && applies(only)
            {
                look.overlays.push(look.lay(picture, *placing, false));
            }
        }
        (!is_hidden).then_some(look)
    }
}

impl Look<'_> {
    /// The base's own picture, if an atlas gave it one.
    pub(super) fn own_picture(&self) -> Option<&Picture> {
        self.base?.pictures.get(self.frame)?.as_ref()
    }

    fn lay(&self, picture: &Frame, placing: Placing, replaces: bool) -> Layout {
        let room = Room::new(self.base, self.own_picture().map(|own| &own.frame), picture);
        Layout::new(picture.clone(), placing, room, replaces)
    }

    /// What is drawn, back to front.
    pub(super) fn parts(&self) -> Vec<Part> {
        let color =
            self.base.and_then(|attachment| attachment.art()).map_or(Vec4::ONE, |art| art.color) * self.dye;
        let main = match &self.swap {
            Some(layout) => Part::fitted(layout, self.base, color),
            None => self.own_picture().map(|picture| Part::plain(picture.clone(), color)),
        };
        main.into_iter()
            .chain(self.overlays.iter().filter_map(|layout| Part::fitted(layout, self.base, self.dye)))
            .collect()
    }
}

/// A slot's changes. They never vary, so what follows from them can be kept.
#[derive(Debug)]
pub(crate) struct SlotDress {
    /// By attachment and sequence frame.
    drawings: Memo<Drawing>,
    pub(super) changes: Changes,
    baked: Option<Arc<Relocation>>,
}

#[derive(Debug)]
enum Drawing {
    /// One part on the slot's own attachment. Most are so, and it lies in place to spare a cache miss.
    Lone(Part),
    Layered(Layers),
}

#[derive(Debug, Default)]
struct Layers {
    /// Back to front.
    parts: Box<[Part]>,
    borrowed: Option<Arc<Attachment>>,
    /// Whether the attachment has no picture but is still measured.
    is_unbound: bool,
}

impl SlotDress {
    pub(super) fn new(changes: Changes, baked: Option<Arc<Relocation>>) -> Self {
        Self { changes, baked, drawings: Memo::default() }
    }

    pub(super) fn into_changes(self: Arc<Self>) -> Changes {
        Arc::try_unwrap(self).map_or_else(|shared| shared.changes.clone(), |own| own.changes)
    }

    /// The picture, if that is known to be all that [`draw`](Self::draw) would draw.
    #[inline(always)]
    pub(crate) fn lone_picture<'a>(&'a self, shown: &Shown<'a>) -> Option<Drawable<'a>> {
        let frame = shown.attachment?.art()?.frame(shown.pose.frame);
        let Drawing::Lone(part) = self.drawings.get(drawing_key(shown, frame))? else { return None };
        part.drawable(shown)
    }

    #[inline(never)]
    pub(crate) fn draw(&self, skeleton: &Skeleton, shown: Shown<'_>, sink: &mut Sink<'_>) {
        let shown = &shown;
        let frame = match shown.attachment.and_then(|attachment| attachment.art()) {
            Some(art) => art.frame(shown.pose.frame),
            None if skeleton.starts_with_picture(shown.id) => return,
            None => 0,
        };
        match self.drawings.get_or_insert_with(drawing_key(shown, frame), || self.drawing(shown, frame)) {
            Drawing::Lone(part) => part.draw(shown, sink),
            Drawing::Layered(layers) => layers.draw(shown, sink),
        }
    }

    #[cold]
    fn drawing(&self, shown: &Shown<'_>, frame: usize) -> Drawing {
        let Some(look) = self.changes.look(shown.pose.placeholder, shown.attachment, frame) else {
            return Drawing::Layered(Layers::default());
        };
        let mut parts = look.parts();
        if let Some(baked) = &self.baked {
            parts.iter_mut().for_each(|part| baked.apply(part, look.base));
        }
        let is_unbound = look.swap.is_none() && look.own_picture().is_none();
        if parts.len() == 1 && look.borrowed.is_none() && !is_unbound {
            return Drawing::Lone(parts.remove(0));
        }
        Drawing::Layered(Layers { parts: parts.into(), borrowed: look.borrowed.cloned(), is_unbound })
    }
}

#[inline(always)]
fn drawing_key(shown: &Shown<'_>, frame: usize) -> u64 {
    u64::from(shown.pose.attachment.map_or(u32::MAX, |id| id.0)) | (frame as u64) << 32
}

impl Layers {
    #[inline(never)]
    fn draw(&self, shown: &Shown<'_>, sink: &mut Sink<'_>) {
        // The slot's deform belongs to its own attachment, not to a borrowed one.
        let undeformed = SlotPose { deform: Vec::new(), ..*shown.pose };
        let shown = match &self.borrowed {
            Some(loan) => Shown { attachment: Some(loan), pose: &undeformed, ..*shown },
            None => *shown,
        };
        if let Some(attachment) = shown.attachment.filter(|_| self.is_unbound) {
            shown.draw_unbound(attachment, sink);
        }
        self.parts.iter().for_each(|part| part.draw(&shown, sink));
    }
}

impl Skeleton {
    /// Whether the slot shows a picture in the setup pose. If so, whatever empties it means to hide
    /// it, and its overlays too.
    pub(super) fn starts_with_picture(&self, slot: SlotId) -> bool {
        let setup = self.rig.slots[slot.index()].attachment.and_then(|key| self.plan.lookup(key));
        setup.is_some_and(|id| self.rig.attachments[id.index()].art().is_some())
    }
}
