//! Skeletons, checked against their atlases.

use std::collections::{HashMap, HashSet};

use glam::Vec2;
use marionet_assets::{AssetFiles, Assets};
use marionet_atlas::FrameIndex;
use marionet_core::{Budget, Result};
use marionet_skeleton::{BlendMode, Rig};

use super::facts::{Fact, Record, as_warning, record};
use super::pages::pages;

pub(super) fn describe(
    assets: &Assets,
    path: &str,
    atlas: Option<&str>,
    budget: &Budget,
    warnings: &mut Vec<String>,
) -> Result<Record> {
    let rig = assets.bare_rig(path)?;
    warnings.extend_from_slice(rig.warnings());
    let mut facts = record![
        "version" => rig.version(),
        "size" => rig.stated_bounds().map(|bounds| bounds.size()),
        "fps" => rig.fps(),
        "physics" => rig.has_physics(),
    ];
    let mut sizes = HashMap::new();
    if atlas.is_some() || !rig.region_names().is_empty() {
        let atlas = atlas.map_or_else(|| assets.find_atlas(path), |given| Ok(given.to_owned()));
        match atlas.and_then(|atlas| pictures(assets, &rig, &atlas, budget, &mut sizes, warnings)) {
            Ok(pictures) => facts.extend(pictures),
            Err(error) => warnings.push(as_warning(&error)),
        }
    }
    facts.extend(parts(&rig, &sizes));
    Ok(facts)
}

/// Notes the untrimmed size of each region in `sizes`.
fn pictures(
    assets: &Assets,
    rig: &Rig,
    path: &str,
    budget: &Budget,
    sizes: &mut HashMap<String, Vec2>,
    warnings: &mut Vec<String>,
) -> Result<Record> {
    let file = assets.read_atlas(path)?;
    let index = FrameIndex::new(&file.frames);
    let mut missing = rig.region_names();
    let mut used = HashSet::new();
    missing.retain(|name| {
        let Some(place) = index.region(name) else { return true };
        used.insert(place);
        sizes.insert(name.clone(), file.frames[place].region.source_size);
        false
    });
    let pages = pages(assets, path, &file, |place| used.contains(&place), budget, warnings);
    if !missing.is_empty() {
        warnings.push(format!("regions are missing from the atlas: {}", missing.join(", ")));
    }
    Ok(record![
        "atlas" => assets.source().display(path),
        "regions" => file.frames.len(),
        "unused_regions" => file.frames.len() - used.len(),
        "missing_regions" => Fact::list(missing),
        "pages" => pages,
    ])
}

fn parts(rig: &Rig, sizes: &HashMap<String, Vec2>) -> Record {
    let bone_name = |id| rig.bone(id).ok().map(|bone| bone.name().to_owned());
    let bones =
        rig.bones().map(|bone| record!["name" => bone.name(), "parent" => bone.parent().and_then(bone_name)]);
    let slots = rig.slots().map(|slot| {
        record![
            "name" => slot.name(),
            "bone" => bone_name(slot.bone()),
            "blend" => (slot.blend() != BlendMode::Normal).then(|| format!("{:?}", slot.blend()).to_lowercase()),
            "shows" => slot.setup_attachment(),
            "attachments" => Fact::list(slot.attachments()),
        ]
    });
    let attachments = rig.skins().flat_map(|skin| skin.attachments().map(move |each| (skin, each)));
    let attachments = attachments.map(|(skin, each)| {
        record![
            "name" => each.key(),
            "slot" => rig.slot(each.slot()).ok().map(|slot| slot.name()),
            "skin" => skin.name(),
            "kind" => each.kind().name(),
            "size" => each.regions().next().and_then(|region| sizes.get(&region).copied()).or(each.size()),
            "bone" => bone_name(each.bone()),
        ]
    });
    let skins =
        rig.skins().map(|skin| record!["name" => skin.name(), "attachments" => skin.attachments().count()]);
    let animations = rig.animations().map(|animation| {
        let events = Some(animation.cues().len()).filter(|&count| count > 0);
        record!["name" => animation.name(), "duration" => animation.duration() as f32, "events" => events]
    });
    let constraints =
        rig.constraints().map(|each| record!["name" => each.name(), "type" => each.kind().name()]);
    let events = rig.events().iter().map(|event| record!["name" => event.name(), "audio" => event.audio()]);
    record![
        "bones" => Fact::table(bones),
        "slots" => Fact::table(slots),
        "attachments" => Fact::table(attachments),
        "constraints" => Fact::table(constraints),
        "events" => Fact::table(events),
        "skins" => Fact::table(skins),
        "animations" => Fact::table(animations),
    ]
}
