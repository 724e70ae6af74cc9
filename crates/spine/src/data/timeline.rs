//! What a timeline drives, and what its keys hold besides numbers.

use std::sync::Arc;

use super::{
    AttachmentId, BoneId, ConstraintId, DeformKey, Fault, IkFlags, Inherit, PhysicsSetting, PlaceholderId,
    SlotId,
};

/// Which local values a bone timeline drives. Keys hold the file's values: offsets from the setup
/// pose, or for scales, factors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoneChannels {
    Rotate,
    Translate,
    TranslateX,
    TranslateY,
    Scale,
    ScaleX,
    ScaleY,
    Shear,
    ShearX,
    ShearY,
}

/// Which colour channels a slot timeline drives, each 0 to 1: the light ones, then the dark RGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorChannels {
    Rgba,
    Rgb,
    Alpha,
    Rgba2,
    Rgb2,
}

/// Which numeric settings of a constraint a timeline drives. It must suit the constraint's kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingChannels {
    /// Six channels, in the order of [`Property`](super::Property).
    TransformMixes,
    PathPosition,
    PathSpacing,
    /// Rotate, x, y.
    PathMixes,
    Physics(PhysicsSetting),
    SliderTime,
    SliderMix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SequenceMode {
    Hold,
    Once,
    Loop,
    PingPong,
    OnceReverse,
    LoopReverse,
    PingPongReverse,
}

#[derive(Clone, Copy, Debug)]
pub struct SequenceKey {
    pub mode: SequenceMode,
    pub index: u32,
    /// Seconds per frame.
    pub delay: f32,
}

impl SequenceKey {
    /// Which of `frames` frames shows `seconds` after the key.
    pub fn frame(&self, seconds: f64, frames: u32) -> u32 {
        let advance = seconds / f64::from(self.delay) + 1e-5;
        let position =
            u64::from(self.index) + if advance.is_finite() { u64::from(advance as u32) } else { 0 };
        let (count, last) = (u64::from(frames.max(1)), u64::from(frames.saturating_sub(1)));
        let bounce = |position: u64| {
            let phase = position % (2 * last).max(1);
            if phase >= count { 2 * last - phase } else { phase }
        };
        let frame = match self.mode {
            SequenceMode::Hold => self.index.into(),
            SequenceMode::Once => position.min(last),
            SequenceMode::Loop => position % count,
            SequenceMode::PingPong => bounce(position),
            SequenceMode::OnceReverse => last.saturating_sub(position),
            SequenceMode::LoopReverse => last - position % count,
            SequenceMode::PingPongReverse => bounce(position + last),
        };
        frame as u32
    }
}

/// The places on which a deform or sequence timeline acts.
#[derive(Clone, Debug)]
pub struct Owner {
    /// The attachment that the file names. The timeline acts while a slot shows one that has
    /// this as its `timeline_owner`.
    pub attachment: AttachmentId,
    /// The slot that the file names, then (4.3) each other slot that has a linked mesh which
    /// inherits the attachment's timelines, once each.
    pub slots: Box<[SlotId]>,
}

/// A draw order, back to front. `None` is the setup order.
pub type OrderKey = Option<Box<[SlotId]>>;

/// A folder's slots, without repeats, and keys that are permutations of them.
pub type FolderKeys = (Box<[SlotId]>, Box<[OrderKey]>);

/// A cue that the animator placed, with its values. As a rig's list of events, the defaults.
#[derive(Clone, Debug, PartialEq)]
pub struct Cue {
    pub(crate) name: Arc<str>,
    /// 0 in the rig's list.
    pub(crate) time: f32,
    pub(crate) int: i32,
    pub(crate) float: f32,
    pub(crate) string: Arc<str>,
    pub(crate) audio: Option<Arc<str>>,
    pub(crate) volume: f32,
    pub(crate) balance: f32,
}

impl Cue {
    /// The event's name in the editor.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Seconds into its animation.
    pub fn time(&self) -> f64 {
        self.time.into()
    }

    /// The animator's whole number.
    pub fn int(&self) -> i32 {
        self.int
    }

    /// The animator's real number.
    pub fn float(&self) -> f32 {
        self.float
    }

    /// The animator's text; empty if there is none.
    pub fn string(&self) -> &str {
        &self.string
    }

    /// The path of its sound file.
    pub fn audio(&self) -> Option<&str> {
        self.audio.as_deref()
    }

    /// Of the sound, 0 to 1.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// Of the sound, from -1 (left) to 1 (right).
    pub fn balance(&self) -> f32 {
        self.balance
    }
}

/// What a timeline drives. Each boxed list of keys has one item for each key time.
#[derive(Clone, Debug)]
pub enum Target {
    Bone(BoneId, BoneChannels),
    Inherit(BoneId, Box<[Inherit]>),
    /// 2.1: one of [`BoneData::flips`](super::BoneData::flips), by its index.
    Flip(BoneId, u8, Box<[bool]>),
    Color(SlotId, ColorChannels),
    /// Placeholders of that slot; `None` shows nothing.
    Attachment(SlotId, Box<[Option<PlaceholderId>]>),
    /// Two channels: mix and softness.
    Ik(ConstraintId, Box<[IkFlags]>),
    Setting(ConstraintId, SettingChannels),
    /// A physics timeline that names no constraint.
    GlobalPhysics(PhysicsSetting),
    /// `None` resets every physics constraint.
    PhysicsReset(Option<ConstraintId>),
    /// One channel, for the curve only. Keys come from the owner's `Vertices::deform_key`.
    Deform(Box<(Owner, Box<[DeformKey]>)>),
    Sequence(Box<(Owner, Box<[SequenceKey]>)>),
    /// Each key is a permutation of all slots.
    DrawOrder(Box<[OrderKey]>),
    Folder(Box<FolderKeys>),
    /// An animation has at most one.
    Events(Box<[Cue]>),
}

impl Target {
    /// One more than the highest [`Self::rank`].
    pub(super) const RANKS: usize = 10;

    /// How many numbers each key holds.
    #[inline]
    pub fn channels(&self) -> usize {
        use BoneChannels::{Scale, Shear, Translate};
        match self {
            Self::Bone(_, Translate | Scale | Shear) | Self::Ik(..) => 2,
            Self::Color(_, ColorChannels::Rgb) | Self::Setting(_, SettingChannels::PathMixes) => 3,
            Self::Color(_, ColorChannels::Rgba) => 4,
            Self::Color(_, ColorChannels::Rgb2) | Self::Setting(_, SettingChannels::TransformMixes) => 6,
            Self::Color(_, ColorChannels::Rgba2) => 7,
            Self::Bone(..)
            | Self::Color(..)
            | Self::Setting(..)
            | Self::GlobalPhysics(_)
            | Self::Deform(_) => 1,
            _ => 0,
        }
    }

    /// Where it runs within its animation. Like kinds run together, which keeps branches
    /// predictable; timelines that can touch one value share a rank, and so keep their order.
    pub(super) fn rank(&self) -> u8 {
        use BoneChannels::{Rotate, Scale, ScaleX, ScaleY, Translate, TranslateX, TranslateY};
        match self {
            Self::Bone(_, Rotate) => 0,
            Self::Bone(_, Translate | TranslateX | TranslateY) => 1,
            Self::Bone(_, Scale | ScaleX | ScaleY) => 2,
            Self::Bone(..) => 3,
            Self::Inherit(..) | Self::Flip(..) | Self::Color(..) | Self::Attachment(..) => 4,
            Self::Ik(..) | Self::Setting(..) | Self::GlobalPhysics(_) | Self::PhysicsReset(_) => 5,
            Self::Deform(_) | Self::Sequence(_) => 6,
            Self::DrawOrder(_) => 7,
            Self::Folder(_) => 8,
            Self::Events(_) => 9,
        }
    }
}

/// The order in which each `(place, offset)` of `moves` has gone to `place + offset`, and the rest
/// of `slots` fill the gaps. Places count within `slots`: all of the rig's, or a folder's.
///
/// A key takes memory for all of `slots`, so readers bound the total.
pub(crate) fn order_key(slots: &[SlotId], moves: &[(usize, i32)]) -> Result<OrderKey, Fault> {
    const FREE: SlotId = SlotId(u32::MAX);
    if moves.is_empty() {
        return Ok(None);
    }
    if !moves.is_sorted_by(|a, b| a.0 < b.0) {
        return Err("a draw order key lists its slots out of order");
    }
    let mut order = vec![FREE; slots.len()];
    for &(place, offset) in moves {
        let destination = place.checked_add_signed(offset as isize).and_then(|at| order.get_mut(at));
        match (slots.get(place), destination) {
            (Some(&slot), Some(destination)) if *destination == FREE => *destination = slot,
            (Some(_), Some(_)) => return Err("a draw order key sends two slots to one place"),
            _ => return Err("a draw order key moves a slot out of range"),
        }
    }
    let mut moved = moves.iter().map(|entry| entry.0).peekable();
    let unmoved = slots.iter().enumerate().filter(|(place, _)| moved.next_if_eq(place).is_none());
    for (gap, (_, &slot)) in order.iter_mut().filter(|slot| **slot == FREE).zip(unmoved) {
        *gap = slot;
    }
    Ok(Some(order.into()))
}
