//! Loading rigs, and listing what is in them.

use std::sync::Arc;

use super::assets::AssetsHandle;
use super::prelude::*;
use crate::textures;

/// A Spine skeleton file with its pictures. It never changes, and any number of skeletons share it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RigHandle {
    pub id: u32,
}
handle!(RigHandle, "a rig", LoadedRig);

pub struct LoadedRig {
    pub(crate) rig: Arc<mn::Rig>,
    /// Those of its assets, which its skeletons and their scenes heed.
    pub(crate) limits: Arc<mn::Limits>,
}

/// Whether a rig's pages are premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum PageAlpha {
    /// As the atlas says, or else as the pixels do.
    Auto,
    Straight,
    Premultiplied,
}

/// How a rig finds its pictures.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RigOptions {
    pub size: u32,
    pub page_alpha: Code<PageAlpha>,
    /// The atlas's path. By default, the one beside the skeleton that has its name.
    pub atlas: Text,
    /// Draw the rest when regions or pages are missing.
    pub allow_missing: Flag,
    /// Load no page whose size the atlas states: the host will, and gives each to `mn_texture_bind`.
    pub without_pixels: Flag,
}

/// What a rig is.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RigInfo {
    pub size: u32,
    pub bone_count: u32,
    /// Its file.
    pub name: Text,
    /// The Spine version that exported it.
    pub version: Text,
    pub slot_count: u32,
    pub animation_count: u32,
    pub constraint_count: u32,
    pub has_physics: Flag,
}

/// A list of a rig's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum RigList {
    Bones,
    Slots,
    Skins,
    Animations,
    Constraints,
    Events,
    /// The regions that `allow_missing` left out.
    MissingRegions,
    /// What is odd about the file, a sentence each.
    Warnings,
}

/// A bone of a rig.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct BoneInfo {
    pub size: u32,
    /// The parent's index, or -1.
    pub parent: i32,
    pub name: Text,
    pub length: f32,
}

/// A slot of a rig.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SlotInfo {
    pub size: u32,
    /// Its bone's index.
    pub bone: u32,
    pub name: Text,
    /// NULL for none.
    pub setup_attachment: Text,
    /// The names that it can show, in any skin.
    pub attachments: TextList,
}

/// An animation of a rig.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimationInfo {
    pub size: u32,
    /// Seconds.
    pub duration: f64,
    pub name: Text,
}

/// A constraint of a rig.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct ConstraintInfo {
    pub size: u32,
    pub name: Text,
    /// Spine's word for it, such as "ik".
    pub kind: Text,
}

/// Loads a Spine skeleton of any version that Marionet reads, JSON or binary, with its atlas and pages.
#[unsafe(no_mangle)]
pub extern "C" fn mn_rig_load(
    assets: AssetsHandle,
    path: Text,
    options: Options<RigOptions>,
    rig: Out<RigHandle>,
) -> Status {
    call(|| {
        rig.hand_over(|| {
            let (given, mut options) = (options.get()?, mn::RigOptions::default());
            options.atlas = given.atlas.optional("atlas")?.map(String::from);
            options.premultiplied_alpha =
                given.page_alpha.pick("page alpha", &[None, Some(false), Some(true)])?;
            options.allow_missing = given.allow_missing.get();
            options.without_pixels = given.without_pixels.get();
            assets.with(|assets| {
                Ok(LoadedRig {
                    rig: assets.rig_with(path.get("path")?, &options)?,
                    limits: Arc::new(assets.limits().clone()),
                })
            })
        })
    })
}

/// Frees the handle. Skeletons of the rig carry on.
#[unsafe(no_mangle)]
pub extern "C" fn mn_rig_free(rig: RigHandle) -> Status {
    call(|| rig.free())
}

/// Tells about a rig.
#[unsafe(no_mangle)]
pub extern "C" fn mn_rig_get_info(rig: RigHandle, info: Info<RigInfo>) -> Status {
    call(|| {
        let rig = &rig.get()?.rig;
        info.set(RigInfo {
            size: 0,
            bone_count: rig.bones().len() as u32,
            name: Text::lend(rig.name()),
            version: Text::lend(rig.version()),
            slot_count: rig.slots().len() as u32,
            animation_count: rig.animations().len() as u32,
            constraint_count: rig.constraints().len() as u32,
            has_physics: rig.has_physics().into(),
        })
    })
}

/// One of its lists of names, in the order of their indices.
#[unsafe(no_mangle)]
pub extern "C" fn mn_rig_get_names(rig: RigHandle, list: Code<RigList>, names: Out<TextList>) -> Status {
    call(|| {
        use RigList::{Animations, Bones, Constraints, Events, MissingRegions, Skins, Slots, Warnings};
        let rig = &rig.get()?.rig;
        names.set(
            match list.pick(
                "list",
                &[Bones, Slots, Skins, Animations, Constraints, Events, MissingRegions, Warnings],
            )? {
                Bones => TextList::lend(rig.bones().map(|bone| bone.name())),
                Slots => TextList::lend(rig.slots().map(|slot| slot.name())),
                Skins => TextList::lend(rig.skins().map(|skin| skin.name())),
                Animations => TextList::lend(rig.animations().map(|animation| animation.name())),
                Constraints => TextList::lend(rig.constraints().map(|constraint| constraint.name())),
                Events => TextList::lend(rig.events().iter().map(|cue| cue.name())),
                MissingRegions => TextList::lend(&rig.missing_regions()),
                Warnings => TextList::lend(rig.warnings()),
            },
        )
    })
}

/// The ids of the textures that its pictures lie on. `mn_texture_get_info` gives each one's name and size.
#[unsafe(no_mangle)]
pub extern "C" fn mn_rig_get_pages(
    rig: RigHandle,
    textures: Room<u64>,
    capacity: usize,
    count: Out<usize>,
) -> Status {
    call(|| textures.fill(capacity, rig.get()?.rig.textures().iter().map(textures::introduce), count))
}

/// The index of the bone with this name.
#[unsafe(no_mangle)]
pub extern "C" fn mn_rig_find_bone(rig: RigHandle, name: Text, index: Out<u32>) -> Status {
    call(|| index.set(rig.get()?.rig.bone(name.get("bone")?)?.id().index() as u32))
}

/// The index of the slot with this name.
#[unsafe(no_mangle)]
pub extern "C" fn mn_rig_find_slot(rig: RigHandle, name: Text, index: Out<u32>) -> Status {
    call(|| index.set(rig.get()?.rig.slot(name.get("slot")?)?.id().index() as u32))
}

/// The index of the animation with this name.
#[unsafe(no_mangle)]
pub extern "C" fn mn_rig_find_animation(rig: RigHandle, name: Text, index: Out<u32>) -> Status {
    call(|| index.set(rig.get()?.rig.animation(name.get("animation")?)?.id().index() as u32))
}

/// Tells about a bone.
#[unsafe(no_mangle)]
pub extern "C" fn mn_rig_get_bone(rig: RigHandle, index: u32, info: Info<BoneInfo>) -> Status {
    call(|| {
        let rig = rig.get()?;
        let bone = nth("bones", rig.rig.bones(), index)?;
        let parent = bone.parent().map_or(-1, |parent| parent.index() as i32);
        info.set(BoneInfo { size: 0, parent, name: Text::lend(bone.name()), length: bone.length() })
    })
}

/// Tells about a slot.
#[unsafe(no_mangle)]
pub extern "C" fn mn_rig_get_slot(rig: RigHandle, index: u32, info: Info<SlotInfo>) -> Status {
    call(|| {
        let rig = rig.get()?;
        let slot = nth("slots", rig.rig.slots(), index)?;
        info.set(SlotInfo {
            size: 0,
            bone: slot.bone().index() as u32,
            name: Text::lend(slot.name()),
            setup_attachment: Text::lend_optional(slot.setup_attachment()),
            attachments: TextList::lend(slot.attachments()),
        })
    })
}

/// Tells about an animation.
#[unsafe(no_mangle)]
pub extern "C" fn mn_rig_get_animation(rig: RigHandle, index: u32, info: Info<AnimationInfo>) -> Status {
    call(|| {
        let rig = rig.get()?;
        let animation = nth("animations", rig.rig.animations(), index)?;
        info.set(AnimationInfo {
            size: 0,
            duration: animation.duration(),
            name: Text::lend(animation.name()),
        })
    })
}

/// Tells about a constraint.
#[unsafe(no_mangle)]
pub extern "C" fn mn_rig_get_constraint(rig: RigHandle, index: u32, info: Info<ConstraintInfo>) -> Status {
    call(|| {
        let rig = rig.get()?;
        let constraint = nth("constraints", rig.rig.constraints(), index)?;
        info.set(ConstraintInfo {
            size: 0,
            name: Text::lend(constraint.name()),
            kind: Text::lend(constraint.kind().name()),
        })
    })
}
