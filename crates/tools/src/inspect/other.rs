//! Textures, animation plists, scenes and outfits.

use marionet_assets::{AssetFiles, Assets, Decoded, path};
use marionet_atlas::AnimationFile;
use marionet_codec::AlphaPolicy;
use marionet_core::Result;
use marionet_scene::{NodeRef, SceneFile};

use super::facts::{Fact, Record, as_warning, record};
use crate::wording::some_names;

pub(super) fn texture(assets: &Assets, path: &str, warnings: &mut Vec<String>) -> Result<Record> {
    let Decoded { file, mask, had_alpha_below, warning } = assets.examine(path, None)?;
    warnings.extend(warning);
    let (header, pixels) = (file.header(), file.image().pixels());
    let is_premultiplied = file.is_premultiplied(AlphaPolicy::Guess);
    if header.premultiplied() == Some(true) && !is_premultiplied {
        warnings.push("it is marked as premultiplied, but has colour under alpha 0".to_owned());
    }
    let visible = pixels.iter().filter(|pixel| pixel.a > 0).count();
    if visible == 0 {
        warnings.push("every pixel is transparent".to_owned());
    }
    Ok(record![
        "size" => header.size(),
        "format" => header.description(),
        "pixel_format" => header.pixel_format(),
        "levels" => header.levels(),
        "has_alpha" => pixels.iter().any(|pixel| pixel.a < 255),
        "alpha_companion" => mask.as_deref().map(path::file_name),
        "alpha_below" => had_alpha_below.then_some(true),
        "premultiplied" => header.premultiplied().unwrap_or(false),
        "looks_premultiplied" => is_premultiplied,
        "percent_visible" => (100.0 * visible as f32 / pixels.len() as f32).round(),
    ])
}

pub(super) fn animations(assets: &Assets, path: &str, warnings: &mut Vec<String>) -> Result<Record> {
    let file = AnimationFile::read(&assets.read(path)?, assets.limits())?;
    // With no sheets listed, the game loads them itself and nothing can be checked.
    if !file.sprite_sheets.is_empty() {
        match assets.clone().load_animations(path) {
            Ok(missing) => warnings.extend(
                some_names(missing.iter().map(String::as_str))
                    .map(|names| format!("frames are in none of its sheets: {names}")),
            ),
            Err(error) => warnings.push(as_warning(&error)),
        }
    }
    let animations = file.animations.iter().map(|animation| {
        let notifications = animation.frames.iter().filter(|step| !step.notification.is_empty()).count();
        record![
            "name" => animation.name.as_str(),
            "frames" => animation.frames.len(),
            "duration" => animation.duration(),
            "loops" => i64::from(animation.loops),
            "restores_frame" => animation.restore_original_frame,
            "notifications" => Some(notifications).filter(|&count| count > 0),
        ]
    });
    Ok(record![
        "format" => usize::from(file.format),
        "sprite_sheets" => Fact::table(file.sprite_sheets.iter().map(|sheet| record!["name" => sheet.as_str()])),
        "animations" => Fact::table(animations),
    ])
}

pub(super) fn scene(assets: &Assets, path: &str, warnings: &mut Vec<String>) -> Result<Record> {
    let mut file = SceneFile::load(&mut assets.clone(), path)?;
    warnings.append(&mut file.warnings);
    let list = file.scene.draw(&file.view);
    let mut textures: Vec<_> = list.runs().iter().filter_map(|run| run.state().texture.cloned()).collect();
    textures.sort_by(|one, other| (one.name(), one.id()).cmp(&(other.name(), other.id())));
    textures.dedup();
    let stats = file.scene.stats();
    if stats.triangles == 0 {
        warnings.push("nothing is drawn on the canvas".to_owned());
    }
    let nodes = file.scene.nodes().filter(|node| node.parent().is_some());
    Ok(record![
        "size" => file.view.size(),
        "content_scale" => file.scene.content_scale(),
        "duration" => file.scene.duration() as f32,
        "draw_calls" => stats.draw_calls,
        "vertices" => stats.vertices,
        "triangles" => stats.triangles,
        "sprites_culled" => stats.sprites_culled,
        "textures" => Fact::table(textures.iter().map(|each| record!["name" => each.name(), "size" => each.size()])),
        "nodes" => Fact::table(nodes.map(node)),
    ])
}

fn node(node: NodeRef<'_>) -> Record {
    let (kind, shows) = match (node.sprite(), node.skeleton()) {
        (Some(sprite), _) => ("sprite", sprite.frame().map(|frame| frame.name())),
        (_, Some(skeleton)) => ("skeleton", Some(skeleton.rig().name())),
        _ => ("group", None),
    };
    record![
        "name" => node.name().unwrap_or_default(),
        "type" => kind,
        "shows" => shows,
        "parent" => node.parent().and_then(NodeRef::name),
        "position" => Fact::list(node.position().to_array()),
        "hidden" => !node.is_visible(),
    ]
}

pub(super) fn outfit(assets: &Assets, path: &str, warnings: &mut Vec<String>) -> Result<Record> {
    let outfit = assets.outfit(path)?;
    let picture = |key: &str| {
        let found = assets
            .picture_from(path::folder(path), key)
            .or_else(|error| assets.picture(key).map_err(|_| error));
        let found =
            found.inspect_err(|error| warnings.push(format!("picture {key:?}: {}", as_warning(error))));
        record!["name" => key, "size" => found.ok().map(|frame| frame.size())]
    };
    let pictures = Fact::table(outfit.picture_keys().into_iter().map(picture));
    let lender = |(rig, atlas): (&str, Option<&str>)| {
        let found = assets
            .bare_rig(&path::beside(path, rig))
            .or_else(|error| assets.bare_rig(rig).map_err(|_| error));
        warnings.extend(found.err().map(|error| format!("lender {rig:?}: {}", as_warning(&error))));
        record!["name" => rig, "atlas" => atlas]
    };
    Ok(record![
        "items" => Fact::table(outfit.items().map(|item| record!["name" => item.name()])),
        "pictures" => pictures,
        "lenders" => Fact::table(outfit.lenders().into_iter().map(lender)),
    ])
}
