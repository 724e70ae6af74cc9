//! A skeleton's skins, slots, bones and physics, and questions about its pose.

use marionet::glam::Vec2;
use marionet::skeleton::PhysicsMode;
use marionet::{Result, Skeleton};

use super::{Calls, DONE, Outcome, done, json};
use crate::Bridge;
use crate::argument::Argument;
use crate::reply::{list, object, rect};
use crate::request::Request;

pub(super) const CALLS: Calls = &[
    ("skeleton.skins", |bridge, request| json(list(bridge.skeleton(&request)?.skins()))),
    ("skeleton.setSkins", |bridge, request| {
        let names = request.require("skins")?.items()?.map(Argument::text).collect::<Result<Vec<_>>>()?;
        done(bridge.skeleton(&request)?.set_skins(names.iter().map(String::as_str))?)
    }),
    ("skeleton.resetPose", |bridge, request| {
        bridge.skeleton(&request)?.reset_pose();
        DONE
    }),
    ("skeleton.setAttachment", |bridge, request| {
        done(
            bridge
                .skeleton(&request)?
                .set_attachment(&request.text("slot")?, request.optional_text("attachment")?.as_deref())?,
        )
    }),
    ("skeleton.setSlotColor", |bridge, request| {
        done(
            bridge
                .skeleton(&request)?
                .set_slot_color(&request.text("slot")?, request.require("color")?.color()?)?,
        )
    }),
    ("skeleton.slot", |bridge, request| {
        let (skeleton, slot) = (&*bridge.skeleton(&request)?, &*request.text("slot")?);
        json(object!(
            attachment: skeleton.attachment(slot)?,
            color: skeleton.slot_color(slot)?.to_array(),
            bounds: skeleton.slot_bounds(slot)?.map(rect),
            polygon: list(skeleton.polygon(slot)?.into_iter().map(|corner| corner.to_array())),
            point: skeleton.point(slot)?.map(|(position, rotation)| object!(position: position.to_array(), rotation: rotation)),
        ))
    }),
    ("skeleton.drawOrder", |bridge, request| {
        let skeleton = &*bridge.skeleton(&request)?;
        json(list(skeleton.draw_order().iter().map(|&slot| slot_name(skeleton, Some(slot)))))
    }),
    ("skeleton.bone", |bridge, request| {
        let (skeleton, bone) = (&*bridge.skeleton(&request)?, &*request.text("bone")?);
        let pose = skeleton.bone_pose(bone)?;
        json(object!(
            position: pose.position.to_array(),
            rotation: pose.rotation,
            scale: pose.scale.to_array(),
            shear: pose.shear.to_array(),
            world: skeleton.bone_world(bone)?.to_cols_array(),
        ))
    }),
    ("skeleton.setBone", set_bone),
    ("skeleton.pinBone", |bridge, request| {
        let (skeleton, bone) = (bridge.skeleton(&request)?, &*request.text("bone")?);
        match request.get("point") {
            Some(point) => skeleton.pin_bone(bone, point.pair()?)?,
            None => skeleton.unpin_bone(bone)?,
        }
        DONE
    }),
    ("skeleton.setConstraintMix", |bridge, request| {
        done(
            bridge
                .skeleton(&request)?
                .set_constraint_mix(&request.text("name")?, request.require("mix")?.number()?)?,
        )
    }),
    ("skeleton.setSliderTime", |bridge, request| {
        done(
            bridge
                .skeleton(&request)?
                .set_slider_time(&request.text("name")?, request.require("time")?.number()?)?,
        )
    }),
    ("skeleton.physics", physics),
    ("skeleton.hitBox", |bridge, request| {
        let skeleton = &*bridge.skeleton(&request)?;
        json(slot_name(skeleton, skeleton.hit_box(request.pair()?)))
    }),
    ("skeleton.hitPicture", |bridge, request| {
        let skeleton = &*bridge.skeleton(&request)?;
        json(slot_name(skeleton, skeleton.hit_picture(request.pair()?)))
    }),
];

fn slot_name(skeleton: &Skeleton, slot: Option<marionet::skeleton::SlotId>) -> Option<&str> {
    Some(skeleton.rig().slot(slot?).ok()?.name())
}

fn set_bone<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let (skeleton, name) = (bridge.skeleton(&request)?, &*request.text("bone")?);
    let mut bone = skeleton.bone_mut(name)?;
    for member in request.require("pose")?.members(&["position", "rotation", "scale", "shear"])? {
        bone = match member.key() {
            "position" => member.pair().map(|Vec2 { x, y }| bone.position(x, y))?,
            "rotation" => bone.rotation(member.number()?),
            "scale" => member.scale().map(|Vec2 { x, y }| bone.scale(x, y))?,
            _ => member.pair().map(|Vec2 { x, y }| bone.shear(x, y))?,
        };
    }
    skeleton.update_world();
    DONE
}

fn physics<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    const MODES: &[(&str, PhysicsMode)] =
        &[("simulate", PhysicsMode::Simulate), ("off", PhysicsMode::Off), ("frozen", PhysicsMode::Frozen)];
    let skeleton = bridge.skeleton(&request)?;
    for member in request.options(&["mode", "wind", "gravity", "push", "reset"])? {
        match member.key() {
            "mode" => skeleton.set_physics(member.word(MODES)?),
            "wind" => skeleton.set_wind(member.pair()?),
            "gravity" => skeleton.set_gravity(member.pair()?),
            "push" => skeleton.physics_translate(member.pair()?),
            _ if member.flag()? => skeleton.reset_physics(),
            _ => {}
        }
    }
    DONE
}
