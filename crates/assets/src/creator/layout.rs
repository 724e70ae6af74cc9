//! Telling a project or a build from any other folder.

use marionet_core::{Result, text};

use super::survivable;
use crate::Assets;
use crate::source::path;

/// The folders of a build that hold its bundles.
const BUNDLE_HOMES: [&str; 3] = ["assets", "subpackages", "remote"];

pub(super) enum Layout {
    /// With the folder that holds the `.meta` files.
    Project(String),
    /// With the folder of each.
    Bundles(Vec<String>),
    /// A build from before 2.4.
    Legacy,
}

impl Layout {
    pub(super) fn of(assets: &Assets, folder: &str) -> Result<Option<Self>> {
        let listing = assets.listing(&assets.load(), folder)?;
        if listing.names().is_empty() {
            return Ok(None);
        }
        let has = |name: &str| listing.names().binary_search_by(|listed| listed.as_str().cmp(name)).is_ok();
        if has_metas(assets, folder)? {
            return Ok(Some(Self::Project(folder.to_owned())));
        } else if has("assets") && has_metas(assets, &path::join(folder, "assets"))? {
            return Ok(Some(Self::Project(path::join(folder, "assets"))));
        } else if is_bundle(assets, folder)? {
            return Ok(Some(Self::Bundles(vec![folder.to_owned()])));
        }
        let mut homes: Vec<String> =
            BUNDLE_HOMES.iter().filter(|home| has(home)).map(|home| path::join(folder, home)).collect();
        homes.extend(BUNDLE_HOMES.contains(&&*own_name(assets, folder)).then(|| folder.to_owned()));
        let mut bundles = Vec::new();
        for home in homes {
            for inner in names_in(assets, &home)?.iter().map(|name| path::join(&home, name)) {
                bundles.extend(is_bundle(assets, &inner)?.then_some(inner));
            }
        }
        if !bundles.is_empty() {
            return Ok(Some(Self::Bundles(bundles)));
        }
        let is_legacy = has("res")
            && !names_in(assets, &path::join(folder, "res/import"))?.is_empty()
            && !settings_files(assets, folder)?.is_empty();
        Ok(is_legacy.then_some(Self::Legacy))
    }
}

/// Without hidden files, which Creator passes over too.
pub(super) fn names_in(assets: &Assets, folder: &str) -> Result<Vec<String>> {
    let listing = assets.listing(&assets.load(), folder)?;
    Ok(listing
        .names()
        .iter()
        .filter(|name| !name.starts_with('.') && !name.contains('\\'))
        .cloned()
        .collect())
}

/// What a folder is called, even if its path is `.` or `..`. The top of a source that is not on disk is `assets`.
pub(super) fn own_name(assets: &Assets, folder: &str) -> String {
    let on_disk =
        || Some(assets.source().disk_path(folder)?.canonicalize().ok()?.file_name()?.to_str()?.into());
    match path::file_name(folder) {
        "" | ".." => on_disk().unwrap_or_else(|| "assets".to_owned()),
        name => name.to_owned(),
    }
}

/// The paths of a build's `src/settings*`.
pub(super) fn settings_files(assets: &Assets, build: &str) -> Result<Vec<String>> {
    let folder = path::join(build, "src");
    let names = names_in(assets, &folder)?.into_iter().filter(|name| name.starts_with("settings."));
    Ok(names.map(|name| path::join(&folder, &name)).collect())
}

/// The names of a bundle's `config.json`, `config.HASH.json` and `cc.config.json`.
pub(super) fn config_names(assets: &Assets, folder: &str) -> Result<Vec<String>> {
    let is_config =
        |name: &String| name.trim_start_matches("cc.").starts_with("config.") && name.ends_with(".json");
    Ok(names_in(assets, folder)?.into_iter().filter(is_config).collect())
}

/// One whose config is damaged or encrypted counts too, so that it can be refused as such.
pub(super) fn is_bundle(assets: &Assets, folder: &str) -> Result<bool> {
    let configs = config_names(assets, folder)?;
    if configs.is_empty() {
        return Ok(false);
    }
    let has_shards = |base| {
        let names = names_in(assets, &path::join(folder, base));
        names.map(|names| !names.is_empty() && names.iter().all(|name| name.len() == 2))
    };
    Ok(has_shards("import")? || any_holds(assets, folder, &configs, &["\"importBase\"", "\"uuids\""])?)
}

/// Unity and LayaAir write `.meta` files too, without this key.
fn has_metas(assets: &Assets, folder: &str) -> Result<bool> {
    let mut names = names_in(assets, folder)?;
    names.retain(|name| name.ends_with(".meta"));
    any_holds(assets, folder, &names, &["\"subMetas\"", "\"uuid\""])
}

/// Whether one of the first few files holds all the words. Any one of them may be damaged.
fn any_holds(assets: &Assets, folder: &str, names: &[String], words: &[&str]) -> Result<bool> {
    const MOST_TRIED: usize = 8;
    for name in names.iter().take(MOST_TRIED) {
        let bytes = survivable(assets.read_from_source(&path::join(folder, name)))?.unwrap_or_default();
        let text = text::decode_lossy(&bytes).0;
        if words.iter().all(|word| text.contains(word)) {
            return Ok(true);
        }
    }
    Ok(false)
}
