//! Loading rigs, and listing what is in them.

use std::sync::Arc;

use marionet::{Rig, RigOptions};

use super::{Calls, Outcome, json};
use crate::Bridge;
use crate::json::{Json, object};
use crate::request::{Request, options};

pub(super) const CALLS: Calls = &[
    ("rig.load", load),
    ("rig.ofSkeleton", |bridge, request| {
        let rig = Arc::clone(bridge.skeleton(&request)?.rig());
        bridge.objects.hand_over(rig)
    }),
    ("rig.info", info),
];

fn load<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let mut chosen = RigOptions::default();
    for member in
        options(request.get("options"), &["atlas", "premultipliedAlpha", "allowMissing", "withoutPixels"])?
    {
        match member.key() {
            "atlas" => chosen.atlas = Some(member.text()?.into()),
            "premultipliedAlpha" => chosen.premultiplied_alpha = Some(member.flag()?),
            "allowMissing" => chosen.allow_missing = member.flag()?,
            _ => chosen.without_pixels = member.flag()?,
        }
    }
    let rig = bridge.assets(&request)?.rig_with(request.text("path")?, &chosen)?;
    bridge.objects.hand_over(rig)
}

fn info<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let rig: &Arc<Rig> = bridge.objects.get(request.handle)?;
    let bone_name = |id| rig.bone(id).ok().map(|bone| bone.name());
    let bones = rig.bones().map(
        |bone| object!(name: bone.name(), parent: bone.parent().and_then(bone_name), length: bone.length()),
    );
    let slots = rig.slots().map(|slot| {
        object!(
            name: slot.name(),
            bone: bone_name(slot.bone()),
            setupAttachment: slot.setup_attachment(),
            attachments: Json::list(slot.attachments()),
        )
    });
    let animations =
        rig.animations().map(|animation| object!(name: animation.name(), duration: animation.duration()));
    let constraints =
        rig.constraints().map(|constraint| object!(name: constraint.name(), kind: constraint.kind().name()));
    json(object!(
        name: rig.name(),
        version: rig.version(),
        bones: Json::list(bones),
        slots: Json::list(slots),
        skins: Json::list(rig.skins().map(|skin| skin.name())),
        animations: Json::list(animations),
        constraints: Json::list(constraints),
        events: Json::list(rig.events().iter().map(|cue| cue.name())),
        missingRegions: Json::list(&rig.missing_regions()),
        warnings: Json::list(rig.warnings()),
    ))
}
