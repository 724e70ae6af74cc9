//! What is in a rig, for tools and for games that look before they play.

use std::fmt;

use glam::Vec2;
use marionet_core::{Rect, Result};

use crate::dress::heaviest_bone;
use crate::rig::{
    Attachment, AttachmentKind, ConstraintKind, FromIndex, Local, Placeholder, SkinId, Vertices,
};
use crate::{AnimationId, BlendMode, BoneId, Cue, Find, Rig, SlotId};

/// A bone's values relative to its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BonePose {
    /// In the parent's space.
    pub position: Vec2,
    /// Degrees, counter-clockwise.
    pub rotation: f32,
    /// Along the bone, and across it.
    pub scale: Vec2,
    /// Degrees by which each axis is turned further.
    pub shear: Vec2,
}

impl BonePose {
    pub(crate) fn of(local: &Local) -> Self {
        Self { position: local.position, rotation: local.rotation, scale: local.scale, shear: local.shear }
    }
}

/// Declares a view of one item of a rig's list.
macro_rules! views {
    ($($(#[$doc:meta])* $view:ident($id:ty) in $list:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $view<'a> {
            rig: &'a Rig,
            id: $id,
        }

        impl<'a> $view<'a> {
            /// Its name in the editor.
            pub fn name(self) -> &'a str {
                &self.rig.$list[self.id.index()].name
            }

            fn all(rig: &'a Rig) -> impl ExactSizeIterator<Item = Self> {
                (0..rig.$list.len()).map(move |index| Self { rig, id: <$id>::new(index) })
            }
        }

        impl fmt::Debug for $view<'_> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.debug_tuple(stringify!($view)).field(&self.name()).finish()
            }
        }
    )*};
}

views! {
    /// A bone of a [`Rig`].
    BoneInfo(BoneId) in bones;
    /// A slot of a [`Rig`]: a place in the draw order, on a bone, that shows one attachment at a time.
    SlotInfo(SlotId) in slots;
    /// A skin of a [`Rig`].
    SkinInfo(SkinId) in skins;
    /// An animation of a [`Rig`].
    AnimationInfo(AnimationId) in animations;
    /// A constraint of a [`Rig`].
    ConstraintInfo(crate::rig::ConstraintId) in constraints;
}

/// An attachment that a skin offers.
#[derive(Clone, Copy, Debug)]
pub struct AttachmentInfo<'a> {
    placeholder: &'a Placeholder,
    slot_bone: BoneId,
    pub(crate) attachment: &'a Attachment,
}

/// Declares an enum whose variants have the words that Spine's files use.
macro_rules! worded {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            /// The word that Spine's files use.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }
        }
    };
}

worded! {
    /// What an attachment is.
    AttachmentType {
        /// A picture on a rectangle.
        Region = "region",
        /// A picture on triangles that can bend. Linked meshes are meshes too.
        Mesh = "mesh",
        /// A polygon for hit tests.
        BoundingBox = "boundingbox",
        /// A curve for bones to follow.
        Path = "path",
        /// A place and a direction.
        Point = "point",
        /// A polygon that cuts later slots.
        Clipping = "clipping",
    }
}

worded! {
    /// What a constraint does.
    ConstraintType {
        /// Turns one or two bones towards a target.
        Ik = "ik",
        /// Makes bones follow another's transform.
        Transform = "transform",
        /// Lays bones along a path.
        Path = "path",
        /// Makes a bone lag and swing.
        Physics = "physics",
        /// Applies an animation at a chosen time.
        Slider = "slider",
    }
}

impl Rig {
    /// The name of the file that it was read from.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The Spine version that exported it, as the file spells it.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// What was odd about the file but did not stop it from loading.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether it has physics constraints, which make a pose depend on the frames before it.
    pub fn has_physics(&self) -> bool {
        self.constraints.iter().any(|data| matches!(data.kind, ConstraintKind::Physics(_)))
    }

    /// The editor's frame rate, if it was exported.
    pub fn fps(&self) -> Option<f32> {
        self.fps
    }

    /// The box around the setup pose, if the file states one. Before 3.8 only its size is stated.
    /// [`Skeleton::bounds`](crate::Skeleton::bounds) measures any pose.
    pub fn stated_bounds(&self) -> Option<Rect> {
        let [min, size] = self.stated_bounds;
        (size.min_element() > 0.0).then_some(Rect { min, max: min + size })
    }

    /// All bones, parents first.
    pub fn bones(&self) -> impl ExactSizeIterator<Item = BoneInfo<'_>> {
        BoneInfo::all(self)
    }

    /// All slots, in the setup draw order: back to front.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = SlotInfo<'_>> {
        SlotInfo::all(self)
    }

    /// All skins, the default one included.
    pub fn skins(&self) -> impl ExactSizeIterator<Item = SkinInfo<'_>> {
        SkinInfo::all(self)
    }

    /// All animations.
    pub fn animations(&self) -> impl ExactSizeIterator<Item = AnimationInfo<'_>> {
        AnimationInfo::all(self)
    }

    /// All constraints, in the order in which they run.
    pub fn constraints(&self) -> impl ExactSizeIterator<Item = ConstraintInfo<'_>> {
        ConstraintInfo::all(self)
    }

    /// The events that animations can key, with their default values.
    pub fn events(&self) -> &[Cue] {
        &self.events
    }

    /// One bone.
    pub fn bone(&self, bone: impl Find<BoneId>) -> Result<BoneInfo<'_>> {
        Ok(BoneInfo { rig: self, id: self.find(bone)? })
    }

    /// One slot.
    pub fn slot(&self, slot: impl Find<SlotId>) -> Result<SlotInfo<'_>> {
        Ok(SlotInfo { rig: self, id: self.find(slot)? })
    }

    /// One skin.
    pub fn skin(&self, name: &str) -> Result<SkinInfo<'_>> {
        Ok(SkinInfo { rig: self, id: self.find(name)? })
    }

    /// One animation.
    pub fn animation(&self, animation: impl Find<AnimationId>) -> Result<AnimationInfo<'_>> {
        Ok(AnimationInfo { rig: self, id: self.find(animation)? })
    }
}

impl BoneInfo<'_> {
    /// Stands for the name wherever a bone is asked for.
    pub fn id(self) -> BoneId {
        self.id
    }

    /// `None` for the root.
    pub fn parent(self) -> Option<BoneId> {
        self.rig.bones[self.id.index()].parent
    }

    /// From its origin to its tip, along its x axis.
    pub fn length(self) -> f32 {
        self.rig.bones[self.id.index()].length
    }

    /// Its values in the setup pose.
    pub fn setup(self) -> BonePose {
        BonePose::of(&self.rig.bones[self.id.index()].setup)
    }
}

impl<'a> SlotInfo<'a> {
    /// Stands for the name wherever a slot is asked for.
    pub fn id(self) -> SlotId {
        self.id
    }

    /// The bone that it hangs on.
    pub fn bone(self) -> BoneId {
        self.rig.slots[self.id.index()].bone
    }

    /// How it is blended.
    pub fn blend(self) -> BlendMode {
        self.rig.slots[self.id.index()].blend
    }

    /// The key of the attachment that it shows in the setup pose.
    pub fn setup_attachment(self) -> Option<&'a str> {
        self.rig.slots[self.id.index()].attachment.map(|id| &*self.rig.placeholders[id.index()].name)
    }

    /// The keys by which skins, animations and the setup pose name its attachments, sorted.
    pub fn attachments(self) -> impl ExactSizeIterator<Item = &'a str> {
        self.rig.placeholders_of(self.id).iter().map(move |id| &*self.rig.placeholders[id.index()].name)
    }
}

impl<'a> SkinInfo<'a> {
    /// Whether it supplies whatever the worn skins do not.
    pub fn is_default(self) -> bool {
        self.rig.default_skin == Some(self.id)
    }

    /// What it offers.
    pub fn attachments(self) -> impl ExactSizeIterator<Item = AttachmentInfo<'a>> {
        self.rig.skins[self.id.index()].entries.iter().map(move |(placeholder, attachment)| AttachmentInfo {
            placeholder: &self.rig.placeholders[placeholder.index()],
            slot_bone: self.rig.slots[self.rig.placeholders[placeholder.index()].slot.index()].bone,
            attachment: &self.rig.attachments[attachment.index()],
        })
    }
}

impl<'a> AttachmentInfo<'a> {
    /// The slot that can show it.
    pub fn slot(self) -> SlotId {
        self.placeholder.slot
    }

    /// The name by which animations, swaps and [`set_attachment`](crate::Skeleton::set_attachment) ask for it.
    pub fn key(self) -> &'a str {
        &self.placeholder.name
    }

    /// Its own name, which can differ from skin to skin under one key.
    pub fn name(self) -> &'a str {
        &self.attachment.name
    }

    /// What it is.
    pub fn kind(self) -> AttachmentType {
        match self.attachment.kind {
            AttachmentKind::Region { .. } => AttachmentType::Region,
            AttachmentKind::Mesh { .. } => AttachmentType::Mesh,
            AttachmentKind::BoundingBox(_) => AttachmentType::BoundingBox,
            AttachmentKind::Path(_) => AttachmentType::Path,
            AttachmentKind::Point { .. } => AttachmentType::Point,
            AttachmentKind::Clipping(_) => AttachmentType::Clipping,
        }
    }

    /// The atlas regions that it shows: one, one for each frame of a sequence, or none.
    pub fn regions(self) -> impl Iterator<Item = String> {
        self.attachment.region_names().map(String::from)
    }

    /// The size of its untrimmed picture, in pixels. Without an atlas a region has the size that the file states,
    /// and a mesh has none.
    pub fn size(self) -> Option<Vec2> {
        let picture =
            self.attachment.pictures.get(self.attachment.art()?.frame(None)).and_then(Option::as_ref);
        match (picture, &self.attachment.kind) {
            (Some(picture), _) => Some(picture.frame.size()),
            (None, AttachmentKind::Region { rectangle, .. }) => Some(rectangle.size.abs()),
            (None, _) => None,
        }
    }

    /// The bone that weighs most on it, or without weights, its slot's. A [rigid](crate::Swap::rigid) swap follows it.
    pub fn bone(self) -> BoneId {
        self.attachment.vertices().and_then(heaviest_bone).unwrap_or(self.slot_bone)
    }

    /// 4 for a region and 1 for a point.
    pub fn vertex_count(self) -> usize {
        self.attachment
            .vertices()
            .map_or(if self.attachment.art().is_some() { 4 } else { 1 }, Vertices::count)
    }
}

impl<'a> AnimationInfo<'a> {
    /// Stands for the name wherever an animation is asked for.
    pub fn id(self) -> AnimationId {
        self.id
    }

    /// The time of its last key, in seconds.
    pub fn duration(self) -> f64 {
        self.rig.animations[self.id.index()].duration.into()
    }

    /// Its event keys, in order of time.
    pub fn cues(self) -> &'a [Cue] {
        self.rig.animations[self.id.index()].cues()
    }
}

impl ConstraintInfo<'_> {
    /// What it does.
    pub fn kind(self) -> ConstraintType {
        match self.rig.constraints[self.id.index()].kind {
            ConstraintKind::Ik(_) => ConstraintType::Ik,
            ConstraintKind::Transform(_) | ConstraintKind::Mapped(_) => ConstraintType::Transform,
            ConstraintKind::Path(_) => ConstraintType::Path,
            ConstraintKind::Physics(_) => ConstraintType::Physics,
            ConstraintKind::Slider(_) => ConstraintType::Slider,
        }
    }
}
