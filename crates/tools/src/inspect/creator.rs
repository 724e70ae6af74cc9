//! The assets of Cocos Creator's projects and builds.

use marionet_assets::{AssetFiles, AssetKind, Assets, CreatorAsset, CreatorClip, CreatorTrack};
use marionet_core::{Error, ErrorKind, Result, Turn};

use super::facts::{Fact, Record, record};
use super::folder::{Summary, picture};
use crate::job::Report;
use crate::survey::Game;
use crate::wording::some_names;

/// A table for each kind of asset, of all the games together. Those that cannot be read go to the report.
pub(super) fn describe(
    assets: &Assets,
    games: &[Game],
    report: &mut Report,
    summarize: impl Fn(&str, AssetKind) -> Result<Summary>,
) -> Result<Record> {
    let tables = [
        ("pictures", AssetKind::Texture),
        ("atlases", AssetKind::Atlas),
        ("frames", AssetKind::Frame),
        ("clips", AssetKind::Animations),
        ("skeletons", AssetKind::Skeleton),
    ];
    let mut facts = Record::new();
    for (title, kind) in tables {
        let mut rows = Vec::new();
        for (game, asset) in games.iter().flat_map(|game| game.of_kind(kind).map(move |asset| (game, asset)))
        {
            let (key, mut warnings) = (asset.key(), Vec::new());
            // A project's files have been looked over as files.
            let is_file =
                game.folder.is_project() && !matches!(kind, AssetKind::Frame | AssetKind::Animations);
            let mut row = || {
                asset.fault(assets).map_or(Ok(()), Err)?;
                if !is_file && (kind == AssetKind::Skeleton || kind == AssetKind::Atlas && !asset.is_sheet())
                {
                    // A skeleton's warnings are those of its atlas too.
                    warnings = Some(summarize(&key, kind)?.2)
                        .filter(|_| kind == AssetKind::Skeleton)
                        .unwrap_or_default();
                }
                describe_one(assets, asset, &mut warnings)
            };
            match row().map_err(assets.blame(&key)) {
                Ok(row) => {
                    let name = record!["name" => asset.short_name(), "key" => key.as_str()];
                    rows.push([name, row, record!["uuid" => asset.id()]].concat());
                }
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(_) if is_file && !key.ends_with(".psd") => {}
                Err(error) => report.failures.push(error),
            }
            report
                .warnings
                .extend(warnings.iter().map(|warning| format!("{}: {warning}", game.path_of(asset))));
        }
        facts.push((title, Fact::table(rows)));
    }
    let game = |game: &Game| {
        let count = |kind| game.of_kind(kind).count();
        record![
            "name" => if game.below.is_empty() { "." } else { game.below.as_str() },
            "type" => if game.folder.is_project() { "project" } else { "build" },
            "frames" => count(AssetKind::Frame),
            "clips" => count(AssetKind::Animations),
            "skeletons" => count(AssetKind::Skeleton),
        ]
    };
    facts.push(("games", Fact::table(games.iter().map(game))));
    Ok(facts)
}

fn describe_one(assets: &Assets, asset: &CreatorAsset, warnings: &mut Vec<String>) -> Result<Record> {
    let key = &asset.key();
    Ok(match (asset.kind(), asset.clip()) {
        (_, Some(clip)) => {
            warnings.extend(lost_frames(asset, clip));
            let nodes = Fact::list(clip.tracks.iter().map(|track| node_name(track).to_owned()));
            let keys: usize = clip.tracks.iter().map(|track| track.keys.len()).sum();
            [timing(clip), record!["frames" => keys, "nodes" => nodes]].concat()
        }
        (AssetKind::Frame, _) => {
            let (picture, region) = asset.placed(assets)?;
            record![
                "size" => region.source_size,
                "trimmed_size" => (region.size != region.source_size).then_some(region.size),
                "rotated" => region.turn != Turn::None,
                "borders" => region.borders.map(Fact::list),
                "anchor" => region.anchor.map(|anchor| Fact::list(anchor.to_array())),
                "vertices" => region.mesh.as_ref().map(|mesh| mesh.positions().len()),
                "picture" => picture.name(),
            ]
        }
        (AssetKind::Skeleton, _) => {
            let (rig, scale) = (assets.bare_rig(key)?, Some(asset.scale()).filter(|scale| *scale != 1.0));
            warnings.extend(
                scale.map(|scale| {
                    format!("Creator scales it by {scale}, which is not applied; scale its node")
                }),
            );
            record!["version" => rig.version(), "bones" => rig.bones().len(), "animations" => rig.animations().len(), "scale" => scale]
        }
        (AssetKind::Atlas, _) => {
            let atlas = assets.read_atlas(key)?;
            warnings.extend(atlas.warnings.iter().filter(|_| asset.is_sheet()).cloned());
            record!["format" => atlas.format.to_string(), "pages" => atlas.pages.len(), "frames" => atlas.frames.len()]
        }
        _ => {
            let variants = asset.variants().iter().map(|variant| variant.trim_start_matches('.'));
            record!["holds" => picture(assets, key)?.1, "variants" => Fact::list(variants)]
        }
    })
}

/// One clip, with a row for each animation that it gives.
pub(super) fn describe_clip(
    assets: &Assets,
    asset: &CreatorAsset,
    warnings: &mut Vec<String>,
) -> Result<Record> {
    let clip = asset
        .clip()
        .ok_or_else(|| asset.fault(assets).unwrap_or_else(|| Error::malformed("this is not a clip")))?;
    warnings.extend(lost_frames(asset, clip));
    let animations = clip.tracks.iter().map(|track| {
        let frames =
            track.keys.iter().map(|(_, id)| Some(asset.frame_with_id(id.as_ref()?)?.short_name().to_owned()));
        record![
            "name" => clip.animation_name(asset.short_name(), track),
            "node" => node_name(track),
            "frames" => track.keys.len(),
            "duration" => clip.duration as f32,
            "times" => Fact::list(track.keys.iter().map(|key| key.0 as f32)),
            "shows" => Fact::list(frames),
        ]
    });
    Ok([timing(clip), record!["animations" => Fact::table(animations)]].concat())
}

fn timing(clip: &CreatorClip) -> Record {
    record![
        "duration" => clip.duration as f32,
        "sample" => clip.sample as f32,
        "speed" => clip.speed as f32,
        "wrap_mode" => clip.wrap_mode,
    ]
}

fn node_name(track: &CreatorTrack) -> &str {
    if track.node.is_empty() { "/" } else { &track.node }
}

fn lost_frames(asset: &CreatorAsset, clip: &CreatorClip) -> Option<String> {
    let ids = clip.tracks.iter().flat_map(|track| &track.keys).filter_map(|key| key.1.as_deref());
    let lost = std::collections::BTreeSet::from_iter(ids.filter(|id| asset.frame_with_id(id).is_none()));
    some_names(lost.into_iter()).map(|ids| format!("it shows frames that the game lacks: {ids}"))
}
