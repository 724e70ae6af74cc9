//! The changes on one slot, and what they make of each attachment that it shows.

use std::sync::Arc;

use glam::Vec4;

use super::Relocation;
use super::layout::Layout;
use super::memo::Memo;
use super::part::{Part, own_shape};
use super::placing::Fitting;
use super::rest::Site;
use crate::Skeleton;
use crate::pose::SlotPose;
use crate::rig::{Attachment, Beside, Picture, PlaceholderId, Rig, Shape, SlotId};

/// The memory that fitting a picture to a mesh may take, for each of its indices.
const FITTING_BYTES: u64 = 32;

#[derive(Clone, Debug)]
pub(super) enum Change {
    /// With a placeholder, only while the slot shows that one.
    Swap(Option<PlaceholderId>, Substitute),
    Overlay(Option<PlaceholderId>, Arc<Fitting>),
    /// Straight RGBA.
    Dye(Vec4),
    Hidden(bool),
}

#[derive(Clone, Debug)]
pub(super) enum Substitute {
    Picture(Arc<Fitting>),
    /// Another rig's region or mesh, weighted to this rig's bones.
    Borrowed(Arc<Attachment>),
    /// This slot's share of a group from another rig, back to front and already placed.
    Lent(Arc<[Shape]>),
}

impl Change {
    /// For a swap or an overlay of a picture: its attachment, the picture, and whether it is an overlay.
    pub(super) fn picture(&self) -> Option<(Option<PlaceholderId>, &Arc<Fitting>, bool)> {
        match self {
            Self::Swap(only, Substitute::Picture(fitting)) => Some((*only, fitting, false)),
            Self::Overlay(only, fitting) => Some((*only, fitting, true)),
            _ => None,
        }
    }

    /// Puts `new` in place of `old`, if it has that. Returns whether anything is left of the change.
    pub(super) fn replace(&mut self, old: &Arc<Fitting>, new: Option<&Arc<Fitting>>) -> bool {
        if let Self::Swap(_, Substitute::Picture(fitting)) | Self::Overlay(_, fitting) = self
            && Arc::ptr_eq(fitting, old)
        {
            return new.inspect(|new| *fitting = Arc::clone(new)).is_some();
        }
        true
    }
}

/// Later ones win, and direct ones over the outfit's.
#[derive(Clone, Debug, Default)]
pub(super) struct Changes {
    pub(super) outfit: Vec<Change>,
    pub(super) direct: Vec<Change>,
}

/// What a slot's changes make of one attachment.
pub(super) struct Look<'a> {
    pub(super) site: Site<'a>,
    /// What lends its shape and colour: the slot's attachment or a borrowed one.
    pub(super) base: Option<&'a Attachment>,
    pub(super) borrowed: Option<&'a Arc<Attachment>>,
    /// The frame of `base` that is shown.
    pub(super) frame: usize,
    /// In place of the base's picture.
    pub(super) swap: Option<Layout>,
    /// Likewise.
    pub(super) lent: Option<&'a [Shape]>,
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

    /// The [pictures](Change::picture) among them.
    pub(super) fn pictures(&self) -> impl Iterator<Item = (Option<PlaceholderId>, &Arc<Fitting>, bool)> {
        self.all().filter_map(Change::picture)
    }

    pub(super) fn has_loan(&self) -> bool {
        self.all().any(|change| matches!(change, Change::Swap(_, Substitute::Borrowed(_))))
    }

    /// Where they draw besides their slot's own place, sorted.
    pub(super) fn places(&self) -> Vec<Beside> {
        let place = |change: &Change| match change {
            Change::Swap(_, Substitute::Lent(shapes)) => shapes.first()?.beside,
            _ => change.picture()?.1.beside,
        };
        let mut places: Vec<_> = self.all().filter_map(place).collect();
        places.sort_unstable();
        places.dedup();
        places
    }

    /// `key` is the placeholder under which the slot shows `attachment`. `None` if the slot is hidden.
    pub(super) fn look<'a>(
        &'a self,
        site: Site<'a>,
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
                Change::Swap(None, later @ (Substitute::Borrowed(_) | Substitute::Lent(_)))
                    if attachment.is_none() =>
                {
                    substitute = Some(later)
                }
                Change::Dye(later) => dye = *later,
                Change::Hidden(later) => is_hidden = *later,
                _ => {}
            }
        }
        let mut look = Look {
            site,
            base: attachment,
            borrowed: None,
            frame,
            swap: None,
            lent: None,
            overlays: Vec::new(),
            dye,
        };
        match substitute {
            Some(Substitute::Picture(fitting)) => look.swap = Some(look.lay(fitting, true)),
            Some(Substitute::Lent(shapes)) => look.lent = Some(shapes),
            Some(Substitute::Borrowed(loan)) => {
                (look.base, look.borrowed) = (Some(&**loan), Some(loan));
                look.frame = loan.art().map_or(0, |art| art.frame(None));
            }
            None => {}
        }
        for change in self.all() {
            if let Change::Overlay(only, fitting) = change
                && applies(only)
            {
                look.overlays.push(look.lay(fitting, false));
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

    fn lay(&self, fitting: &Arc<Fitting>, replaces: bool) -> Layout {
        Layout::new(self.site, self.base, self.own_picture().map(|own| &own.frame), fitting, replaces)
    }

    pub(super) fn layouts(&self) -> impl Iterator<Item = &Layout> {
        self.swap.iter().chain(&self.overlays)
    }

    pub(super) fn layout_of(&self, fitting: &Arc<Fitting>) -> Option<&Layout> {
        self.layouts().find(|layout| Arc::ptr_eq(&layout.fitting, fitting))
    }

    /// What is drawn, back to front.
    pub(super) fn parts(&self) -> Vec<Part> {
        let color = self.base.and_then(|base| base.art()).map_or(Vec4::ONE, |art| art.color) * self.dye;
        let fitted = |layout, color| Part::fitted(layout, self.site, self.base, color);
        let as_it_is =
            |shape: &Shape, color| Part { shape: Shape { color, ..shape.clone() }, level: 0, is_copy: false };
        let own = || Some(as_it_is(own_shape(self.site.rig, self.base?, self.frame)?.as_deref()?, color));
        let mut parts: Vec<_> = match (self.lent, &self.swap) {
            (Some(lent), _) => lent.iter().map(|shape| as_it_is(shape, shape.color * self.dye)).collect(),
            (None, swap) => {
                swap.as_ref().map_or_else(own, |layout| fitted(layout, color)).into_iter().collect()
            }
        };
        parts.extend(self.overlays.iter().filter_map(|layout| fitted(layout, self.dye)));
        parts
    }

    /// Whether its pictures can be fitted within the rig's limit. Each overlay on a mesh is a copy of that.
    pub(super) fn is_affordable(&self) -> bool {
        let indices = self.base.and_then(|base| base.mesh()).map_or(0, |mesh| mesh.triangles.len());
        let pictures = self.overlays.len() + usize::from(self.swap.is_some());
        (indices as u64 * FITTING_BYTES).saturating_mul(pictures as u64) <= self.site.rig.most_drawn()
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

/// What a dressed slot draws while it shows one attachment.
#[derive(Debug, Default)]
pub(crate) struct Drawing {
    /// Back to front.
    pub(crate) shapes: Box<[Arc<Shape>]>,
    pub(crate) borrowed: Option<Arc<Attachment>>,
    /// Whether the attachment has no picture but is still measured.
    pub(crate) is_unbound: bool,
    /// Whether it was over the rig's limit, and so has no shapes.
    pub(crate) is_refused: bool,
}

impl SlotDress {
    pub(super) fn new(changes: Changes, baked: Option<Arc<Relocation>>) -> Self {
        Self { changes, baked, drawings: Memo::default() }
    }

    pub(super) fn into_changes(self: Arc<Self>) -> Changes {
        Arc::try_unwrap(self).map_or_else(|shared| shared.changes.clone(), |own| own.changes)
    }

    /// What it draws for the attachment of `pose`, at that one's sequence `frame`.
    #[inline]
    pub(crate) fn drawing(&self, rig: &Arc<Rig>, slot: SlotId, pose: &SlotPose, frame: usize) -> &Drawing {
        let key = u64::from(pose.attachment.map_or(u32::MAX, |id| id.0)) | (frame as u64) << 32;
        self.drawings.get_or_insert_with(key, || self.fit(Site { rig, slot }, pose, frame))
    }

    #[cold]
    fn fit(&self, site: Site<'_>, pose: &SlotPose, frame: usize) -> Drawing {
        let attachment = pose.attachment.map(|id| &site.rig.attachments[id.index()]);
        let Some(look) = self.changes.look(site, pose.placeholder, attachment, frame) else {
            return Drawing::default();
        };
        if !look.is_affordable() {
            return Drawing { is_refused: true, ..Drawing::default() };
        }
        let shapes = look.parts().into_iter().map(|Part { mut shape, .. }| {
            shape.takes_deform &= look.borrowed.is_none();
            self.baked.iter().for_each(|baked| baked.apply(&mut shape));
            Arc::new(shape)
        });
        let is_unbound = look.swap.is_none() && look.lent.is_none() && look.own_picture().is_none();
        Drawing { shapes: shapes.collect(), borrowed: look.borrowed.cloned(), is_unbound, is_refused: false }
    }
}

impl Skeleton {
    pub(super) fn changes(&self, slot: SlotId) -> &Changes {
        const NONE: &Changes = &Changes { outfit: Vec::new(), direct: Vec::new() };
        self.dress.slot(slot).map_or(NONE, |dressed| &dressed.changes)
    }

    /// As [`Changes::look`].
    pub(super) fn look<'a>(
        &'a self,
        slot: SlotId,
        key: Option<PlaceholderId>,
        attachment: Option<&'a Attachment>,
        frame: usize,
    ) -> Option<Look<'a>> {
        self.changes(slot).look(Site { rig: &self.rig, slot }, key, attachment, frame)
    }

    /// Whether the slot shows a picture in the setup pose. If so, whatever empties it means to hide
    /// it, and its overlays too.
    pub(crate) fn starts_with_picture(&self, slot: SlotId) -> bool {
        let setup = self.rig.slots[slot.index()].attachment.and_then(|key| self.plan.lookup(key));
        setup.is_some_and(|id| self.rig.attachments[id.index()].art().is_some())
    }
}
