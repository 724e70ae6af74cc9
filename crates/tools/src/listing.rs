//! What a folder holds, as asset keys.

use std::collections::HashSet;

use marionet_assets::{AssetFiles, AssetKind, Assets, CreatorAsset, path};
use marionet_core::file_name::is_picture_name;
use marionet_core::{Error, ErrorKind, Result};

use crate::files::{
    BINARY_SKELETON_ENDINGS, Found, ends_with_any, is_folder, is_media_name, kind_in_folder, likely_kind,
    real_path, why_unparsed,
};
use crate::job::{Job, Report, map_all};
use crate::survey::{Game, Owner, Survey};

/// One thing that [`list_assets`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ListedAsset {
    /// The asset key that loads it.
    pub key: String,
    /// Its path below the folder, for people to read. A frame lies below its atlas.
    pub name: String,
    /// What it is. A clip is [`AssetKind::Animations`], and a file too damaged to tell [`AssetKind::Unknown`].
    pub kind: AssetKind,
    /// Why it cannot be loaded, if listing it showed that already.
    pub error: Option<Error>,
}

/// The skeletons, scenes, atlases, frames, frame animations and pictures at any depth in a folder, in order of name.
/// No picture is decoded and no skeleton loaded.
///
/// Cocos Creator's projects and builds in it are read afresh, and give their assets in place of their files.
pub fn list_assets(assets: &Assets, folder: &str, job: &Job<'_>) -> Result<Vec<ListedAsset>> {
    list_into(assets, folder, job, &mut Report::default())
}

/// As [`list_assets`]. The report gets the warnings.
pub(crate) fn list_into(
    assets: &Assets,
    folder: &str,
    job: &Job<'_>,
    report: &mut Report,
) -> Result<Vec<ListedAsset>> {
    if !is_folder(assets, folder) {
        return Err(assets.blame(folder)(Error::new(ErrorKind::NotFound, "no such folder")));
    }
    let (assets, mut found) = (&job.stopping(assets), Report::default());
    let Survey { files, games } = Survey::of(assets, &[folder], &mut found);
    let plain = files.iter().filter(|(_, owner)| matches!(owner, Owner::Nobody)).map(|(file, _)| file);
    let plain = worth_opening(assets, plain);
    let mut listed: Vec<ListedAsset> =
        map_all(&plain, |file| of_file(assets, file)).into_iter().flatten().collect();
    listed.extend(games.iter().flat_map(|game| of_game(assets, game)));
    job.check()?;
    let top = assets.source().display(&path::tidy(folder));
    listed.extend(found.failures.into_iter().map(|error| {
        let file = error.file().unwrap_or_default();
        let name = file.strip_prefix(&top).unwrap_or(file).trim_start_matches('/').to_owned();
        ListedAsset { key: path::join(folder, &name), name, kind: AssetKind::Unknown, error: Some(error) }
    }));
    report.warnings.append(&mut found.warnings);
    listed.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(listed)
}

/// The skeletons and scenes among [`files_in`](super::files_in) a folder or, if it has none, its atlases, with what
/// each holds. A file that is named as a skeleton and cannot be read is among them, so that it can be reported. Hidden
/// files are not.
///
/// Those that only a Cocos Creator project or build can load are named as `FOLDER#NAME`, also from `folder`.
pub fn find_drawable(assets: &Assets, folder: &str) -> Vec<(String, Result<AssetKind>)> {
    let Survey { files, games } = Survey::of(assets, &[folder], &mut Report::default());
    let needs_creator = |asset: &CreatorAsset, file: &Found| {
        let known = asset
            .atlas()
            .map(|atlas| path::join(file.path.strip_suffix(asset.name()).unwrap_or(""), atlas.name()));
        known.is_some() && known != assets.find_atlas(&file.path).ok()
    };
    let (mut plain, mut found) = (Vec::new(), Vec::new());
    for (file, owner) in files.iter().filter(|(file, _)| !file.was_named && !is_picture_name(&file.name)) {
        match owner {
            Owner::Project(asset) if needs_creator(asset, file) => {
                let below = file.name.strip_suffix(asset.name()).unwrap_or("").trim_end_matches('/');
                found.push((format!("{below}#{}", asset.name()), Ok(asset.kind())));
            }
            Owner::Project(_) | Owner::Nobody => plain.push(file),
            Owner::Build => {}
        }
    }
    found.extend(map_all(&worth_opening(assets, plain), |file| {
        (file.name.clone(), likely_kind(assets, &file.path))
    }));
    for game in games.iter().filter(|game| !game.folder.is_project()) {
        found.extend(
            game.assets.iter().map(|asset| (format!("{}#{}", game.below, asset.name()), Ok(asset.kind()))),
        );
    }
    let is_wanted = |(name, kind): &(String, Result<AssetKind>)| match kind {
        Ok(kind) => matches!(kind, AssetKind::Skeleton | AssetKind::Scene),
        Err(_) => ends_with_any(name, &BINARY_SKELETON_ENDINGS),
    };
    let has_wanted = found.iter().any(is_wanted);
    found.retain(|file| if has_wanted { is_wanted(file) } else { file.1 == Ok(AssetKind::Atlas) });
    // What cannot be read of a build may have been all that there was to draw.
    let unread = games
        .iter()
        .filter(|game| !game.folder.is_project())
        .flat_map(|game| game.folder.failures().iter().map(|error| (game.below.clone(), Err(error.clone()))));
    found.extend(unread);
    found
}

/// Without hidden files and media, and each only once however many links lead to it.
fn worth_opening<'a>(assets: &Assets, files: impl IntoIterator<Item = &'a Found>) -> Vec<&'a Found> {
    let mut seen = HashSet::new();
    let is_worth_it = |file: &&Found| {
        !path::file_name(&file.name).starts_with('.')
            && !is_media_name(&file.name)
            && real_path(assets, &file.path).is_none_or(|real| seen.insert(real))
    };
    files.into_iter().filter(is_worth_it).collect()
}

fn of_file(assets: &Assets, file: &Found) -> Vec<ListedAsset> {
    let Found { path, name, .. } = file;
    let whole = |kind, error| ListedAsset { key: path.clone(), name: name.clone(), kind, error };
    match kind_in_folder(assets, path) {
        Ok(AssetKind::Atlas) => match assets.read_atlas(path) {
            Ok(atlas) => {
                let mut seen = HashSet::new();
                let names = atlas
                    .frames
                    .iter()
                    .map(|frame| frame.numbered_name())
                    .filter(|name| seen.insert(name.clone()));
                let frames = names.map(|frame| ListedAsset {
                    key: format!("{path}#{frame}"),
                    name: format!("{name}/{frame}"),
                    kind: AssetKind::Frame,
                    error: None,
                });
                frames.chain([whole(AssetKind::Atlas, None)]).collect()
            }
            Err(error) => vec![whole(AssetKind::Atlas, Some(error))],
        },
        Ok(kind @ (AssetKind::Skeleton | AssetKind::Scene | AssetKind::Animations | AssetKind::Texture)) => {
            vec![whole(kind, None)]
        }
        Ok(AssetKind::Unknown) => Vec::from_iter(
            why_unparsed(assets, path)
                .map(|error| whole(AssetKind::Unknown, Some(assets.blame(path)(error)))),
        ),
        Ok(_) => Vec::new(),
        Err(error) if ends_with_any(path, &BINARY_SKELETON_ENDINGS) => {
            vec![whole(AssetKind::Skeleton, Some(error))]
        }
        Err(error) => {
            Vec::from_iter((error.kind() == ErrorKind::Io).then(|| whole(AssetKind::Unknown, Some(error))))
        }
    }
}

fn of_game<'a>(assets: &'a Assets, game: &'a Game) -> impl Iterator<Item = ListedAsset> + 'a {
    let others = game.assets.iter().filter(|asset| asset.kind() != AssetKind::Texture);
    others.chain(game.loose_pictures(assets)).map(|asset| ListedAsset {
        key: asset.key(),
        name: game.path_of(asset),
        kind: asset.kind(),
        error: asset.fault(assets),
    })
}
