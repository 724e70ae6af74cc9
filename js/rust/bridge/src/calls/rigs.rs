//! Loading rigs, and listing what is in them.

use std::sync::Arc;

use marionet::{Limits, Rig, RigOptions};

use super::{Calls, Outcome, json};
use crate::Bridge;
use crate::reply::{list, object};
use crate::request::Request;

/// A rig, and the limits of its assets, which the scenes that it joins heed.
#[derive(Clone)]
pub(super) struct LoadedRig {
    pub(super) rig: Arc<Rig>,
    pub(super) limits: Limits,
}

pub(super) const CALLS: Calls = &[
    ("rig.load", load),
    ("rig.ofSkeleton", |bridge, request| {
        let rig = Arc::clone(bridge.skeleton(&request)?.rig());
        let limits = bridge.hosted(&request)?.limits();
        bridge.objects.hand_over(LoadedRig { rig, limits })
    }),
    ("rig.info", info),
];

fn load<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let mut chosen = RigOptions::default();
    for member in request.options(&["atlas", "premultipliedAlpha", "allowMissing", "withoutPixels"])? {
        match member.key() {
            "atlas" => chosen.atlas = Some(member.text()?),
            "premultipliedAlpha" => chosen.premultiplied_alpha = Some(member.flag()?),
            "allowMissing" => chosen.allow_missing = member.flag()?,
            _ => chosen.without_pixels = member.flag()?,
        }
    }
    let assets = bridge.assets(&request)?;
    let (rig, limits) = (assets.rig_with(&request.text("path")?, &chosen)?, assets.options().limits.clone());
    bridge.objects.hand_over(LoadedRig { rig, limits })
}

fn info<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let rig = &bridge.objects.get::<LoadedRig>(request.handle)?.rig;
    let bone_name = |id| rig.bone(id).ok().map(|bone| bone.name());
    let bones = rig.bones().map(
        |bone| object!(name: bone.name(), parent: bone.parent().and_then(bone_name), length: bone.length()),
    );
    let slots = rig.slots().map(|slot| {
        object!(
            name: slot.name(),
            bone: bone_name(slot.bone()),
            setup_attachment: slot.setup_attachment(),
            attachments: list(slot.attachments()),
        )
    });
    let animations =
        rig.animations().map(|animation| object!(name: animation.name(), duration: animation.duration()));
    let constraints =
        rig.constraints().map(|constraint| object!(name: constraint.name(), kind: constraint.kind().name()));
    json(object!(
        name: rig.name(),
        version: rig.version(),
        bones: list(bones),
        slots: list(slots),
        skins: list(rig.skins().map(|skin| skin.name())),
        animations: list(animations),
        constraints: list(constraints),
        events: list(rig.events().iter().map(|cue| cue.name())),
        missing_regions: rig.missing_regions(),
        warnings: rig.warnings(),
    ))
}
