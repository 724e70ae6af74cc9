//! The formats' enumerations: each word as JSON spells it, at the position that binary files store.

use crate::data::{
    BlendMode, BoneChannels, ColorChannels, Inherit, PhysicsSetting, PositionMode, Property, RotateMode,
    ScaleY, SequenceMode, SettingChannels, SpacingMode,
};

pub(crate) type Words<T> = &'static [(&'static str, T)];

pub(crate) const INHERITS: Words<Inherit> = &[
    ("normal", Inherit::Normal),
    ("onlyTranslation", Inherit::OnlyTranslation),
    ("noRotationOrReflection", Inherit::NoRotationOrReflection),
    ("noScale", Inherit::NoScale),
    ("noScaleOrReflection", Inherit::NoScaleOrReflection),
];

pub(crate) const BLENDS: Words<BlendMode> = &[
    ("normal", BlendMode::Normal),
    ("additive", BlendMode::Additive),
    ("multiply", BlendMode::Multiply),
    ("screen", BlendMode::Screen),
];

pub(crate) const POSITION_MODES: Words<PositionMode> =
    &[("fixed", PositionMode::Fixed), ("percent", PositionMode::Percent)];

pub(crate) const SPACING_MODES: Words<SpacingMode> = &[
    ("length", SpacingMode::Length),
    ("fixed", SpacingMode::Fixed),
    ("percent", SpacingMode::Percent),
    ("proportional", SpacingMode::Proportional),
];

pub(crate) const ROTATE_MODES: Words<RotateMode> =
    &[("tangent", RotateMode::Tangent), ("chain", RotateMode::Chain), ("chainScale", RotateMode::ChainScale)];

pub(crate) const SEQUENCE_MODES: Words<SequenceMode> = &[
    ("hold", SequenceMode::Hold),
    ("once", SequenceMode::Once),
    ("loop", SequenceMode::Loop),
    ("pingpong", SequenceMode::PingPong),
    ("onceReverse", SequenceMode::OnceReverse),
    ("loopReverse", SequenceMode::LoopReverse),
    ("pingpongReverse", SequenceMode::PingPongReverse),
];

pub(crate) const PROPERTIES: Words<Property> = &[
    ("rotate", Property::Rotate),
    ("x", Property::X),
    ("y", Property::Y),
    ("scaleX", Property::ScaleX),
    ("scaleY", Property::ScaleY),
    ("shearY", Property::ShearY),
];

pub(crate) const SCALE_Y_MODES: Words<ScaleY> =
    &[("none", ScaleY::None), ("uniform", ScaleY::Uniform), ("volume", ScaleY::Volume)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AttachmentForm {
    Region,
    BoundingBox,
    Mesh,
    LinkedMesh,
    Path,
    Point,
    Clipping,
}

pub(crate) const ATTACHMENT_FORMS: Words<AttachmentForm> = &[
    ("region", AttachmentForm::Region),
    ("boundingbox", AttachmentForm::BoundingBox),
    ("mesh", AttachmentForm::Mesh),
    ("linkedmesh", AttachmentForm::LinkedMesh),
    ("path", AttachmentForm::Path),
    ("point", AttachmentForm::Point),
    ("clipping", AttachmentForm::Clipping),
];

/// Up to 3.2 a weighted mesh is a type of its own.
pub(crate) const EARLY_MESH_FORMS: Words<AttachmentForm> = &[
    ("skinnedmesh", AttachmentForm::Mesh),
    ("weightedmesh", AttachmentForm::Mesh),
    ("weightedlinkedmesh", AttachmentForm::LinkedMesh),
];

/// The kinds that files group constraints by, in the order of those groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Ik,
    Transform,
    Path,
    Physics,
    Slider,
}

pub(crate) const FAMILIES: Words<Family> = &[
    ("ik", Family::Ik),
    ("transform", Family::Transform),
    ("path", Family::Path),
    ("physics", Family::Physics),
    ("slider", Family::Slider),
];

/// A 4.3 binary file numbers paths before transforms.
pub(crate) const NUMBERED_FAMILIES: Words<Family> =
    &[FAMILIES[0], FAMILIES[2], FAMILIES[1], FAMILIES[3], FAMILIES[4]];

/// A slot timeline: `None` keys the attachment.
pub(crate) const SLOT_TIMELINES: Words<Option<ColorChannels>> = &[
    ("attachment", None),
    ("rgba", Some(ColorChannels::Rgba)),
    ("rgb", Some(ColorChannels::Rgb)),
    ("rgba2", Some(ColorChannels::Rgba2)),
    ("rgb2", Some(ColorChannels::Rgb2)),
    ("alpha", Some(ColorChannels::Alpha)),
];

pub(crate) const SLOT_TIMELINES_3: Words<Option<ColorChannels>> =
    &[("attachment", None), ("color", Some(ColorChannels::Rgba)), ("twoColor", Some(ColorChannels::Rgba2))];

/// A bone timeline: `None` keys the inherit mode.
pub(crate) const BONE_TIMELINES: Words<Option<BoneChannels>> = &[
    ("rotate", Some(BoneChannels::Rotate)),
    ("translate", Some(BoneChannels::Translate)),
    ("translatex", Some(BoneChannels::TranslateX)),
    ("translatey", Some(BoneChannels::TranslateY)),
    ("scale", Some(BoneChannels::Scale)),
    ("scalex", Some(BoneChannels::ScaleX)),
    ("scaley", Some(BoneChannels::ScaleY)),
    ("shear", Some(BoneChannels::Shear)),
    ("shearx", Some(BoneChannels::ShearX)),
    ("sheary", Some(BoneChannels::ShearY)),
    ("inherit", None),
];

pub(crate) const BONE_TIMELINES_3: Words<Option<BoneChannels>> =
    &[BONE_TIMELINES[0], BONE_TIMELINES[1], BONE_TIMELINES[4], BONE_TIMELINES[7]];

pub(crate) const PATH_TIMELINES: Words<SettingChannels> = &[
    ("position", SettingChannels::PathPosition),
    ("spacing", SettingChannels::PathSpacing),
    ("mix", SettingChannels::PathMixes),
];

/// A physics timeline: `None` resets. Binary files leave number 3 unused, so from `mass` on they store one more.
pub(crate) const PHYSICS_TIMELINES: Words<Option<PhysicsSetting>> = &[
    ("inertia", Some(PhysicsSetting::Inertia)),
    ("strength", Some(PhysicsSetting::Strength)),
    ("damping", Some(PhysicsSetting::Damping)),
    ("mass", Some(PhysicsSetting::Mass)),
    ("wind", Some(PhysicsSetting::Wind)),
    ("gravity", Some(PhysicsSetting::Gravity)),
    ("mix", Some(PhysicsSetting::Mix)),
    ("reset", None),
];

pub(crate) const SLIDER_TIMELINES: Words<SettingChannels> =
    &[("time", SettingChannels::SliderTime), ("mix", SettingChannels::SliderMix)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AttachmentTimeline {
    Deform,
    Sequence,
}

pub(crate) const ATTACHMENT_TIMELINES: Words<AttachmentTimeline> =
    &[("deform", AttachmentTimeline::Deform), ("sequence", AttachmentTimeline::Sequence)];

/// A member of one of the formats' enumerations.
pub trait Word {
    /// As the latest JSON spells it; empty if that has no word for it.
    fn word(self) -> &'static str;
}

macro_rules! words {
    ($($type:ty: $words:ident,)*) => {$(
        impl Word for $type {
            fn word(self) -> &'static str {
                $words.iter().find(|word| word.1 == self).map_or("", |word| word.0)
            }
        }
    )*};
}

words! {
    Inherit: INHERITS,
    PositionMode: POSITION_MODES,
    SpacingMode: SPACING_MODES,
    RotateMode: ROTATE_MODES,
    SequenceMode: SEQUENCE_MODES,
    Property: PROPERTIES,
    ScaleY: SCALE_Y_MODES,
    Option<ColorChannels>: SLOT_TIMELINES,
    Option<BoneChannels>: BONE_TIMELINES,
    Option<PhysicsSetting>: PHYSICS_TIMELINES,
}
