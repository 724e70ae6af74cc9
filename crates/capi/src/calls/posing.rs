//! A skeleton's skins, slots, bones and physics, and questions about its pose.

use marionet::skeleton::{self as posed, SlotId};

use super::prelude::*;
use super::skeletons::SkeletonHandle;

/// A bone within its parent. Angles are degrees counter-clockwise, as in Spine.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct BonePose {
    pub size: u32,
    pub position: Vec2,
    pub rotation: f32,
    pub scale: Vec2,
    pub shear: Vec2,
}

/// What a slot shows.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SlotState {
    pub size: u32,
    pub color: Color,
    /// NULL for none.
    pub attachment: Text,
    /// Of its picture, if `has_bounds`.
    pub bounds: Rect,
    /// Of its point attachment, if `has_point`.
    pub point: Vec2,
    pub point_rotation: f32,
    pub has_bounds: Flag,
    pub has_point: Flag,
}

/// What physics constraints do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum PhysicsMode {
    Simulate,
    /// They keep their present offsets.
    Frozen,
    Off,
}

fn slot_name(skeleton: &mn::Skeleton, slot: Option<SlotId>) -> Option<&str> {
    Some(skeleton.rig().slot(slot?).ok()?.name())
}

/// Wears these skins together; later ones win. Slots go back to their setup attachments, unless `keep_slots`, as
/// with Spine's own `setSkin`.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_set_skins(
    skeleton: SkeletonHandle,
    skins: List<Text>,
    count: usize,
    keep_slots: Flag,
) -> Status {
    call(|| {
        let names = skins
            .get("list of skins", count)?
            .iter()
            .map(|skin| skin.get("skin"))
            .collect::<Result<Vec<_>>>()?;
        skeleton.with(|skeleton| {
            if keep_slots.get() { skeleton.set_skins_keeping_slots(names) } else { skeleton.set_skins(names) }
        })
    })
}

/// The skins that it wears.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_get_skins(skeleton: SkeletonHandle, skins: Out<TextList>) -> Status {
    call(|| skeleton.with(|skeleton| skins.set(TextList::lend(skeleton.skins()))))
}

/// Puts bones, slots or both back to the setup pose.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_reset_pose(skeleton: SkeletonHandle, bones: Flag, slots: Flag) -> Status {
    call(|| {
        skeleton.change(|skeleton| match (bones.get(), slots.get()) {
            (true, true) => skeleton.reset_pose(),
            (true, false) => {
                skeleton.reset_bones();
                skeleton.update_world();
            }
            (false, true) => skeleton.reset_slots(),
            (false, false) => {}
        })
    })
}

/// Shows one of the slot's attachments, or with NULL nothing, until an animation keys another.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_set_attachment(
    skeleton: SkeletonHandle,
    slot: Text,
    attachment: Text,
) -> Status {
    call(|| {
        skeleton
            .with(|skeleton| skeleton.set_attachment(slot.get("slot")?, attachment.optional("attachment")?))
    })
}

/// Lasts until an animation keys the slot's colour. `mn_skeleton_dye` lasts through that.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_set_slot_color(skeleton: SkeletonHandle, slot: Text, color: Color) -> Status {
    call(|| skeleton.with(|skeleton| skeleton.set_slot_color(slot.get("slot")?, color.get())))
}

/// What a slot shows.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_get_slot(
    skeleton: SkeletonHandle,
    slot: Text,
    state: Info<SlotState>,
) -> Status {
    call(|| {
        let slot = slot.get("slot")?;
        skeleton.with(|skeleton| {
            let (bounds, point) = (skeleton.slot_bounds(slot)?, skeleton.point(slot)?);
            state.set(SlotState {
                size: 0,
                color: skeleton.slot_color(slot)?.into(),
                attachment: Text::lend_optional(skeleton.attachment(slot)?),
                bounds: bounds.unwrap_or_default().into(),
                point: point.unwrap_or_default().0.into(),
                point_rotation: point.unwrap_or_default().1,
                has_bounds: bounds.is_some().into(),
                has_point: point.is_some().into(),
            })
        })
    })
}

/// The corners of the bounding box attachment that a slot shows. There are none if it shows something else.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_get_polygon(
    skeleton: SkeletonHandle,
    slot: Text,
    corners: Room<Vec2>,
    capacity: usize,
    count: Out<usize>,
) -> Status {
    call(|| {
        let polygon = skeleton.with(|skeleton| skeleton.polygon(slot.get("slot")?))?;
        corners.fill(capacity, polygon.into_iter().map(Vec2::from), count)
    })
}

/// The names of the slots, from back to front.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_get_draw_order(skeleton: SkeletonHandle, slots: Out<TextList>) -> Status {
    call(|| {
        skeleton.with(|skeleton| {
            slots.set(TextList::lend(
                skeleton.draw_order().iter().filter_map(|&slot| slot_name(skeleton, Some(slot))),
            ))
        })
    })
}

/// A bone's pose within its parent.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_get_bone(skeleton: SkeletonHandle, bone: Text, pose: Info<BonePose>) -> Status {
    call(|| {
        let own = skeleton.with(|skeleton| skeleton.bone_pose(bone.get("bone")?))?;
        pose.set(BonePose {
            size: 0,
            position: own.position.into(),
            rotation: own.rotation,
            scale: own.scale.into(),
            shear: own.shear.into(),
        })
    })
}

/// Gives a bone a whole pose, and poses the skeleton again. What an animation keys is overwritten by the next
/// advance, so call this after it.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_set_bone(
    skeleton: SkeletonHandle,
    bone: Text,
    pose: Options<BonePose>,
) -> Status {
    call(|| {
        if pose.is_null() {
            return Err(is_null("pose"));
        }
        let pose = pose.get()?;
        let (at, rotation, scale, shear) =
            (pose.position.get()?, finite(pose.rotation)?, pose.scale.get()?, pose.shear.get()?);
        skeleton.with(|skeleton| {
            let bone = skeleton.bone_mut(bone.get("bone")?)?;
            bone.position(at.x, at.y).rotation(rotation).scale(scale.x, scale.y).shear(shear.x, shear.y);
            skeleton.update_world();
            Ok(())
        })
    })
}

/// From a bone's space to the skeleton's.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_get_bone_world(
    skeleton: SkeletonHandle,
    bone: Text,
    world: Out<Matrix>,
) -> Status {
    call(|| skeleton.with(|skeleton| world.set(skeleton.bone_world(bone.get("bone")?)?)))
}

/// The same for all bones, by index.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_get_bone_worlds(
    skeleton: SkeletonHandle,
    worlds: Room<Matrix>,
    capacity: usize,
    count: Out<usize>,
) -> Status {
    call(|| {
        skeleton.with(|skeleton| {
            worlds.fill(capacity, skeleton.bone_worlds().iter().map(|&world| world.into()), count)
        })
    })
}

/// Holds a bone, such as an IK target, at a point whatever is keyed.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_pin_bone(skeleton: SkeletonHandle, bone: Text, point: Vec2) -> Status {
    call(|| skeleton.with(|skeleton| skeleton.pin_bone(bone.get("bone")?, point.get()?)))
}

/// Lets a pinned bone go.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_unpin_bone(skeleton: SkeletonHandle, bone: Text) -> Status {
    call(|| skeleton.with(|skeleton| skeleton.unpin_bone(bone.get("bone")?)))
}

/// Sets how strongly a constraint acts, from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_set_constraint_mix(
    skeleton: SkeletonHandle,
    constraint: Text,
    mix: f32,
) -> Status {
    call(|| {
        skeleton.with(|skeleton| skeleton.set_constraint_mix(constraint.get("constraint")?, finite(mix)?))
    })
}

/// Sets the time of a slider's animation.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_set_slider_time(
    skeleton: SkeletonHandle,
    slider: Text,
    seconds: f32,
) -> Status {
    call(|| skeleton.with(|skeleton| skeleton.set_slider_time(slider.get("slider")?, finite(seconds)?)))
}

/// Starts, freezes or ends physics.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_set_physics(skeleton: SkeletonHandle, mode: Code<PhysicsMode>) -> Status {
    call(|| {
        use posed::PhysicsMode::{Frozen, Off, Simulate};
        let mode = mode.pick("physics mode", &[Simulate, Frozen, Off])?;
        skeleton.change(|skeleton| skeleton.set_physics(mode))
    })
}

/// Sets the direction and strength of the wind.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_set_wind(skeleton: SkeletonHandle, wind: Vec2) -> Status {
    call(|| {
        let wind = wind.get()?;
        skeleton.change(|skeleton| skeleton.set_wind(wind))
    })
}

/// Sets the direction and strength of gravity.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_set_gravity(skeleton: SkeletonHandle, gravity: Vec2) -> Status {
    call(|| {
        let gravity = gravity.get()?;
        skeleton.change(|skeleton| skeleton.set_gravity(gravity))
    })
}

/// Tells physics that the host has moved the character, so that hair and cloth trail behind.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_push_physics(skeleton: SkeletonHandle, moved_by: Vec2) -> Status {
    call(|| {
        let moved_by = moved_by.get()?;
        skeleton.change(|skeleton| skeleton.physics_translate(moved_by))
    })
}

/// The same for a turn about a point, in degrees counter-clockwise.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_turn_physics(skeleton: SkeletonHandle, around: Vec2, degrees: f32) -> Status {
    call(|| {
        let (around, degrees) = (around.get()?, finite(degrees)?);
        skeleton.change(|skeleton| skeleton.physics_rotate(around, degrees))
    })
}

/// Brings physics to rest, as after a teleport.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_reset_physics(skeleton: SkeletonHandle) -> Status {
    call(|| skeleton.change(mn::Skeleton::reset_physics))
}

/// The bounds of its pictures. They are all zero if it shows none.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_get_bounds(
    skeleton: SkeletonHandle,
    bounds: Out<Rect>,
    shows_any: Out<Flag>,
) -> Status {
    call(|| {
        let found = skeleton.with(|skeleton| Ok(skeleton.bounds()))?;
        bounds.set(found.unwrap_or_default()).and(shows_any.set(found.is_some()))
    })
}

/// The slot whose bounding box attachment holds the point, or NULL.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_hit_box(skeleton: SkeletonHandle, point: Vec2, slot: Out<Text>) -> Status {
    call(|| {
        skeleton.with(|skeleton| {
            slot.set(Text::lend_optional(slot_name(skeleton, skeleton.hit_box(point.get()?))))
        })
    })
}

/// The slot whose bounding box attachment a line meets, or NULL.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_hit_box_along(
    skeleton: SkeletonHandle,
    from: Vec2,
    to: Vec2,
    slot: Out<Text>,
) -> Status {
    call(|| {
        skeleton.with(|skeleton| {
            slot.set(Text::lend_optional(slot_name(skeleton, skeleton.hit_box_along(from.get()?, to.get()?))))
        })
    })
}

/// The frontmost slot with a triangle under the point, or NULL.
#[unsafe(no_mangle)]
pub extern "C" fn mn_skeleton_hit_picture(skeleton: SkeletonHandle, point: Vec2, slot: Out<Text>) -> Status {
    call(|| {
        skeleton.with(|skeleton| {
            slot.set(Text::lend_optional(slot_name(skeleton, skeleton.hit_picture(point.get()?))))
        })
    })
}
