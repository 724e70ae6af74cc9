//! Reading back and adjusting the pictures that a skeleton wears, as an editor does.

use super::dress::SwapOptions;
use super::prelude::*;
use super::skeletons::SkeletonHandle;

/// A swap or an overlay that is worn.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct WornPicture {
    pub size: u32,
    pub is_overlay: Flag,
    /// Whether the present pose shows it. If not, `to_skeleton` means nothing.
    pub is_shown: Flag,
    /// Whether it bends with a mesh, so that `to_skeleton` is only the nearest fit.
    pub bends: Flag,
    /// The outfit's item that has it, and its asset key there. NULL if it was put on directly.
    pub item: Text,
    pub key: Text,
    /// The one attachment that it is for, or NULL.
    pub attachment: Text,
    /// In pixels, untrimmed.
    pub picture_size: Vec2,
    /// The pixel that it turns about.
    pub grip: Vec2,
    /// From its pixels, counted from the top left, to the skeleton's space.
    pub to_skeleton: Matrix,
}

/// What a handle does to a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Adjustment {
    /// Moves it by x and y, in the skeleton's space.
    Move,
    /// Turns it about its grip by x degrees, clockwise.
    Turn,
    /// Scales it about its grip, along its own axes.
    Scale,
    /// Sets its pivot to the pixel at this point of the skeleton's space. The picture stays where it is.
    Grip,
}

/// How many swaps and overlays a slot wears, whether they show now or not. The outfit's have the lower indices.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_count_worn_pictures(
    skeleton: SkeletonHandle,
    slot: Text,
    count: Out<u32>,
) -> Status {
    call(|| skeleton.with(|skeleton| count.set(skeleton.worn_pictures(slot.get("slot")?)?.len() as u32)))
}

/// Tells about one of them, and gives its settings as `mn_skeleton_place_picture` takes them.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_get_worn_picture(
    skeleton: SkeletonHandle,
    slot: Text,
    index: u32,
    picture: Info<WornPicture>,
    placing: Info<SwapOptions>,
) -> Status {
    call(|| {
        let all = skeleton.with(|skeleton| skeleton.worn_pictures(slot.get("slot")?))?;
        let worn = nth("worn pictures", all.iter(), index)?;
        picture.check()?;
        placing.set(SwapOptions::lend(&worn.placing))?;
        picture.set(WornPicture {
            size: 0,
            is_overlay: worn.is_overlay.into(),
            is_shown: worn.to_skeleton.is_some().into(),
            bends: worn.bends.into(),
            item: Text::lend_optional(worn.item.as_deref()),
            key: Text::lend_optional(worn.key.as_deref()),
            attachment: Text::lend_optional(worn.attachment.as_deref()),
            picture_size: worn.frame.size().into(),
            grip: worn.grip.into(),
            to_skeleton: worn.to_skeleton.unwrap_or_default().into(),
        })
    })
}

/// Changes a picture that is shown, from where it is now. An outfit's item is edited.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_adjust_picture(
    skeleton: SkeletonHandle,
    slot: Text,
    index: u32,
    how: Code<Adjustment>,
    by: Vec2,
) -> Status {
    use mn::Adjustment::{Grip, Move, Scale, Turn};
    call(|| {
        let by = by.get()?;
        let adjustment = how.pick("adjustment", &[Move(by), Turn(by.x), Scale(by), Grip(by)])?;
        skeleton.with(|skeleton| skeleton.adjust_picture(slot.get("slot")?, index as usize, adjustment))
    })
}

/// Gives a worn picture other settings, whose `attachment` must be NULL. An outfit's item is edited.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_place_picture(
    skeleton: SkeletonHandle,
    slot: Text,
    index: u32,
    options: Options<SwapOptions>,
) -> Status {
    call(|| {
        let given = options.get()?;
        if given.attachment.optional("attachment")?.is_some() {
            return Err(Error::invalid_argument("a worn picture cannot be moved to another `attachment`"));
        }
        skeleton.with(|skeleton| skeleton.place_picture(slot.get("slot")?, index as usize, given.placing()?))
    })
}

/// Takes off one worn picture. An outfit's item keeps the rest of what it has.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_remove_picture(skeleton: SkeletonHandle, slot: Text, index: u32) -> Status {
    call(|| skeleton.with(|skeleton| skeleton.remove_picture(slot.get("slot")?, index as usize)))
}

/// Whether the worn skins give a slot a region or a mesh, which a swap needs. Other slots take overlays.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_can_swap(skeleton: SkeletonHandle, slot: Text, can: Out<Flag>) -> Status {
    call(|| skeleton.with(|skeleton| can.set(skeleton.can_swap(slot.get("slot")?)?)))
}

/// A sentence for each setting of a worn picture that can have no effect.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_get_dress_warnings(
    skeleton: SkeletonHandle,
    warnings: Out<TextList>,
) -> Status {
    call(|| skeleton.with(|skeleton| warnings.set(TextList::lend(&skeleton.dress_warnings()))))
}
