//! The one folder walker, and what the files that it finds are.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use marionet_assets::{AssetFiles, AssetKind, Assets, CreatorAsset, path};
use marionet_atlas::try_identify;
use marionet_core::file_name::{is_picture_name, strip_ending};
use marionet_core::{Error, ErrorKind, Result};

use crate::job::Report;

pub(crate) const SPINE_ATLAS_ENDINGS: [&str; 3] = [".atlas", ".atlas.txt", ".atlas.bytes"];
pub(crate) const BINARY_SKELETON_ENDINGS: [&str; 3] = [".skel", ".skel.bytes", ".skel.txt"];
/// Files that are never ours on their own, and so need not be read.
const MEDIA_ENDINGS: [&str; 23] = [
    "@alpha", ".meta", ".mp3", ".ogg", ".wav", ".m4a", ".caf", ".mp4", ".webm", ".ttf", ".otf", ".zip",
    ".apk", ".so", ".dll", ".exe", ".psd", ".fbx", ".glb", ".gltf", ".hdr", ".exr", ".dbbin",
];
/// A minified script can pass for a Spine atlas.
const CODE_ENDINGS: [&str; 16] = [
    ".js", ".jsc", ".ts", ".lua", ".luac", ".wasm", ".map", ".html", ".css", ".h", ".c", ".cpp", ".java",
    ".md", ".prefab", ".fire",
];
/// Links that fork at every level lead to one folder in billions of ways.
const MOST_VISITS: usize = 16;

/// A file to work on.
pub(crate) struct Found {
    /// In the asset source.
    pub(crate) path: String,
    /// Its path below the folder that was named, or its own name if it was named itself.
    pub(crate) name: String,
    pub(crate) was_named: bool,
}

/// The files at any depth in a folder, by their paths from it, in order of name.
///
/// Links are followed, except round a loop. Hidden folders are passed over, and so are the `._` files that macOS
/// leaves in archives. Every call and command that takes a folder searches it like this.
pub fn files_in(assets: &Assets, folder: &str) -> Vec<String> {
    walk(assets, &path::tidy(folder), &mut Report::default()).into_iter().map(|file| file.name).collect()
}

/// As [`Assets::identify`], but a file too damaged to tell is taken for what its name suggests, since that
/// kind's reader can say best what is wrong. `ATLAS#FRAME` is [`AssetKind::Frame`].
pub fn likely_kind(assets: &Assets, path: &str) -> Result<AssetKind> {
    Ok(match assets.identify(path) {
        Ok(AssetKind::Unknown) if is_picture_name(path) => AssetKind::Texture,
        Ok(AssetKind::Unknown) if is_atlas_name(path) && !is_other_plist(assets, path) => AssetKind::Atlas,
        Ok(AssetKind::Unknown) if ends_with_any(path, &BINARY_SKELETON_ENDINGS) => AssetKind::Skeleton,
        Ok(AssetKind::Unknown) if ends_with_any(path, &[".scene.json"]) => AssetKind::Scene,
        Ok(AssetKind::Unknown) if ends_with_any(path, &[".outfit.json"]) => AssetKind::Outfit,
        Err(error) if error.kind() == ErrorKind::NotFound && path.contains('#') => AssetKind::Frame,
        kind => kind?,
    })
}

/// As [`likely_kind`], for a file that nobody named. A model's buffer can start as an icon does, so a picture of a
/// format that is not read is none of ours unless its name says so.
pub(crate) fn kind_in_folder(assets: &Assets, path: &str) -> Result<AssetKind> {
    if is_picture_name(path) {
        return Ok(AssetKind::Texture);
    }
    Ok(match likely_kind(assets, path)? {
        AssetKind::Texture if marionet_codec::sniff(&assets.read(path)?).is_none() => AssetKind::Unknown,
        kind => kind,
    })
}

/// Why a file that may be a sheet or a skeleton cannot be parsed. A game's other files are not ours to judge.
pub(crate) fn why_unparsed(assets: &Assets, path: &str) -> Option<Error> {
    let bytes = assets.read(path).ok()?;
    let holds = |key: &&str| bytes.windows(key.len()).any(|window| window == key.as_bytes());
    try_identify(&bytes, assets.limits())
        .err()
        .filter(|_| ["\"frames\"", "\"bones\"", "\"SubTexture\""].iter().any(holds))
}

/// Such as an app's `Info.plist`, which is whole, and holds nothing of ours.
fn is_other_plist(assets: &Assets, path: &str) -> bool {
    let is_whole_plist = |bytes: Vec<u8>| {
        bytes.windows(5).any(|word| word == b"plist") && try_identify(&bytes, assets.limits()).is_ok()
    };
    assets.read(path).is_ok_and(is_whole_plist)
}

/// The files that `inputs` name and those in the folders that they name. What cannot be found goes to the report.
pub(crate) fn find_all(assets: &Assets, inputs: &[impl AsRef<str>], report: &mut Report) -> Vec<Found> {
    find_with(assets, inputs, report, |folder, report| walk(assets, folder, report))
}

/// As [`find_all`], with `search` for each folder.
pub(crate) fn find_with(
    assets: &Assets,
    inputs: &[impl AsRef<str>],
    report: &mut Report,
    mut search: impl FnMut(&str, &mut Report) -> Vec<Found>,
) -> Vec<Found> {
    let mut found = Vec::new();
    for input in inputs.iter().map(AsRef::as_ref) {
        if is_folder(assets, input) {
            found.extend(search(&path::tidy(input), report));
            continue;
        }
        match assets.locate(input) {
            Ok(path) => found.push(Found { name: path::file_name(&path).to_owned(), path, was_named: true }),
            Err(error) => report.failures.push(error),
        }
    }
    let mut seen = HashSet::new();
    found.retain(|file| seen.insert(file.path.clone()));
    found
}

pub(crate) fn is_folder(assets: &Assets, path: &str) -> bool {
    let path = path::tidy(path);
    real_path(assets, &path).map_or_else(|| !assets.source().list(&path).is_empty(), |real| real.is_dir())
}

fn walk(assets: &Assets, top: &str, report: &mut Report) -> Vec<Found> {
    walk_with(assets, top, report, |_, _, _| Ok(None))
}

/// `enter` gets each folder's path and its name below `top`. It may return the only name in it to go on to.
pub(crate) fn walk_with(
    assets: &Assets,
    top: &str,
    report: &mut Report,
    mut enter: impl FnMut(&str, &str, &mut Report) -> Result<Option<&'static str>>,
) -> Vec<Found> {
    let (mut found, mut visits) = (Vec::new(), HashMap::new());
    // The real paths of the folders from `top` down, by which a loop of links is told.
    let mut above: Vec<Option<PathBuf>> = Vec::new();
    let mut waiting = vec![(String::new(), 0)];
    while let Some((name, depth)) = waiting.pop() {
        let path = path::join(top, &name);
        let mut visit = || -> Result<()> {
            if assets.source().contains(&path)? {
                found.push(Found { path: path.clone(), name: name.clone(), was_named: false });
                return Ok(());
            }
            above.truncate(depth);
            let real = real_path(assets, &path);
            if real.is_some() && above.contains(&real) {
                return Ok(());
            }
            assets.limits().check_nesting(depth)?;
            let visited =
                real.clone().map(|real| *visits.entry(real).and_modify(|count| *count += 1).or_insert(1));
            if visited > Some(MOST_VISITS) {
                let cause = format!("links lead to this folder in more than {MOST_VISITS} ways");
                return Err(Error::new(ErrorKind::LimitExceeded, cause));
            }
            above.push(real);
            let only = enter(&path, &name, report)?;
            let mut names = only.map_or_else(|| assets.source().list(&path), |only| vec![only.to_owned()]);
            names.sort_unstable();
            for inner in names.iter().rev().filter(|inner| !is_litter(inner)) {
                let below = path::join(&path, inner);
                if inner.contains('\\') {
                    let refusal = Error::unsupported(format!("the name {inner:?} holds a backslash"));
                    report.failures.push(assets.blame(&path)(refusal));
                } else if inner.starts_with('.') && is_folder(assets, &below) {
                    let shown = assets.source().display(&below);
                    report
                        .warnings
                        .push(format!("skipped the hidden folder {shown}; name it to have it searched"));
                } else {
                    waiting.push((path::join(&name, inner), depth + 1));
                }
            }
            Ok(())
        };
        if let Err(error) = visit() {
            report.failures.push(assets.blame(&path)(error));
        }
    }
    found
}

/// What macOS and version control leave, which is not worth a word.
fn is_litter(name: &str) -> bool {
    name.starts_with("._") || [".git", ".svn", ".hg"].contains(&name)
}

/// The length of a file that has been read.
pub(crate) fn file_bytes(assets: &Assets, path: &str) -> u64 {
    let on_disk = assets.source().disk_path(path).and_then(|file| file.metadata().ok());
    on_disk.map_or_else(|| assets.read(path).map_or(0, |bytes| bytes.len() as u64), |file| file.len())
}

/// Where an asset is on disk, with links resolved.
pub(crate) fn real_path(assets: &Assets, path: &str) -> Option<PathBuf> {
    assets.source().disk_path(path)?.canonicalize().ok()
}

/// The atlas, located, and the frame that `ATLAS#FRAME` names. `None` if the key is a file's own name.
pub(crate) fn split_key(assets: &Assets, key: &str) -> Option<(String, String)> {
    if let Ok(located) = assets.locate(key) {
        // A frame of Cocos Creator is an atlas of itself alone.
        let frame =
            CreatorAsset::at(assets, &located).ok()?.filter(|asset| asset.kind() == AssetKind::Frame)?;
        return Some((located, frame.short_name().to_owned()));
    }
    // Both a path and a frame's name may hold a `#` of their own, but not many.
    const MOST_SPLITS: usize = 32;
    let splits = key.match_indices('#').take(MOST_SPLITS);
    splits.into_iter().find_map(|(at, _)| Some((assets.locate(&key[..at]).ok()?, key[at + 1..].to_owned())))
}

/// In any letter case.
pub(crate) fn ends_with_any(name: &str, endings: &[&str]) -> bool {
    strip_ending(name, endings).is_some()
}

pub(crate) fn is_atlas_name(name: &str) -> bool {
    ends_with_any(name, &SPINE_ATLAS_ENDINGS) || ends_with_any(name, &[".plist"])
}

pub(crate) fn is_skeleton_name(name: &str) -> bool {
    ends_with_any(name, &BINARY_SKELETON_ENDINGS) || ends_with_any(name, &[".json", ".json.txt"])
}

pub(crate) fn is_media_name(name: &str) -> bool {
    ends_with_any(name, &MEDIA_ENDINGS) || ends_with_any(name, &CODE_ENDINGS)
}

/// A name without its extension.
pub(crate) fn stem(name: &str) -> &str {
    let double = [".atlas.txt", ".atlas.bytes", ".skel.bytes", ".pvr.gz", ".pvr.ccz"];
    strip_ending(name, &double).unwrap_or_else(|| {
        let extension = Path::new(path::file_name(name)).extension();
        &name[..name.len() - extension.map_or(0, |extension| extension.len() + 1)]
    })
}
