//! A bundle's tables: which assets it has, what they are called, and where their files are.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use marionet_core::{Error, ErrorKind, Result};
use serde_json::{Value as Json, json};

use super::catalog::{long_id, tidy_name, without_extension};
use super::document::{Reader, flag, items, kind_of, members, position, string};
use super::layout::{config_names, names_in, own_name, settings_files};
use super::stored::{Archive, Stored};
use super::{settings, survivable};
use crate::source::path;
use crate::{AssetFiles, AssetKind, Assets};

pub(super) struct Bundle {
    pub(super) name: String,
    pub(super) folder: String,
    /// The names of the bundles that it takes assets from.
    pub(super) deps: Vec<String>,
    /// The assets that it describes itself.
    pub(super) ids: BTreeSet<String>,
    /// Each pack's id, and those of its assets.
    pub(super) packs: Vec<(String, Vec<String>)>,
    /// The path of each asset that has one, and what it becomes if it is of a type that is read.
    pub(super) paths: HashMap<String, (String, Option<AssetKind>)>,
    /// The assets that are described in CCON, and whether in its binary form.
    ccons: HashMap<String, bool>,
    import: Shelf,
    native: Shelf,
    zip: Option<Arc<Archive>>,
}

/// One of the two folders of a bundle's files.
struct Shelf {
    base: String,
    suffixes: HashMap<String, String>,
}

/// Ids and suffixes become parts of paths.
fn is_plain(part: &str) -> bool {
    (1..100).contains(&part.len())
        && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_@".contains(&byte))
}

impl Bundle {
    pub(super) fn open(assets: &Assets, folder: &str, warnings: &mut Vec<String>) -> Result<Self> {
        let file = path::join(folder, &current_config(assets, folder, warnings)?);
        let read = || {
            let (bytes, reader) = (assets.read_from_source(&file)?, Reader::new(assets));
            let config = reader.tree(reader.parse_built(&bytes)?.root())?;
            if !config["uuids"].is_array() || !config["importBase"].is_string() {
                return Err(Error::malformed(
                    "this is not a bundle's config: it lacks `uuids` or `importBase`",
                ));
            }
            Self::new(assets, folder, &config)
        };
        read().map_err(assets.blame(&file))
    }

    /// The one bundle that a build from before 2.4 implies.
    pub(super) fn legacy(assets: &Assets, folder: &str) -> Result<Self> {
        let files = settings_files(assets, folder)?;
        let file =
            files.iter().rfind(|file| file.ends_with(".js")).or(files.last()).map_or(folder, String::as_str);
        let mut settings = settings::read(assets, file)?;
        let mut take = |pointer: &str| settings.pointer_mut(pointer).map(Json::take).unwrap_or_default();
        let mut paths = take("/rawAssets/assets");
        for listed in paths.as_object_mut().into_iter().flat_map(|paths| paths.values_mut()) {
            // A sub-asset's path has no extension.
            if let Some([Json::String(path), _]) = listed.as_array_mut().map(Vec::as_mut_slice) {
                path.truncate(without_extension(path).len());
            }
        }
        let config = json!({
            "name": "res", "importBase": "res/import", "nativeBase": "res/raw-assets",
            "uuids": take("/uuids"), "types": take("/assetTypes"), "paths": paths, "packs": take("/packedAssets"),
            "versions": {"import": take("/md5AssetsMap/import"), "native": take("/md5AssetsMap/raw-assets")},
        });
        let mut bundle = Self::new(assets, folder, &config).map_err(assets.blame(file))?;
        // Its `uuids` holds only the ids that the other tables repeat.
        bundle.ids = bundle.paths.keys().cloned().collect();
        let import = path::join(folder, "res/import");
        for shard in names_in(assets, &import)? {
            let names = names_in(assets, &path::join(&import, &shard))?;
            bundle.ids.extend(names.iter().filter_map(|name| Some(name.split_once('.')?.0.to_owned())));
        }
        bundle.packs.iter().for_each(|(pack, _)| _ = bundle.ids.remove(pack));
        Ok(bundle)
    }

    fn new(assets: &Assets, folder: &str, config: &Json) -> Result<Self> {
        let budget = &assets.load().budget;
        let id = |named: &Json| {
            budget.charge("its assets", 256)?;
            // Pack ids can be all digits, and have nine.
            let place = position(named).filter(|_| string(named).len() < 9);
            let id = string(place.map_or(named, |place| &config["uuids"][place]));
            let unusable =
                || Error::malformed(format!("{:.60} is not the id of an asset", named.to_string()));
            Some(id).filter(|id| id.len() < 100).map(long_id).filter(|id| is_plain(id)).ok_or_else(unusable)
        };
        // An entry that names no asset can be about none.
        let known = |named: &Json| match id(named) {
            Err(error) if error.kind() == ErrorKind::Malformed => Ok(None),
            id => id.map(Some),
        };
        let all = |listed: &mut dyn Iterator<Item = &Json>| -> Result<Vec<String>> {
            listed.map(|named| known(named).map(Option::unwrap_or_default)).collect()
        };
        let shelf = |key: &str| {
            let base = config[format!("{key}Base")].as_str().unwrap_or(key);
            if path::leaves_folder(base) || base.len() > 200 {
                return Err(Error::new(
                    ErrorKind::Forbidden,
                    format!("its `{key}Base` leads out of the bundle"),
                ));
            }
            let versions = items(&config["versions"][key]);
            let suffixes = versions.iter().skip(1).step_by(2).map(|suffix| string(suffix).to_owned());
            let suffixes = all(&mut versions.iter().step_by(2))?.into_iter().zip(suffixes);
            Ok(Shelf { base: base.to_owned(), suffixes: suffixes.filter(|pair| is_plain(&pair.1)).collect() })
        };

        let mut ids: BTreeSet<String> = all(&mut items(&config["uuids"]).iter())?.into_iter().collect();
        let mut packs = Vec::new();
        for (pack, packed) in members(&config["packs"]) {
            ids.remove(pack);
            packs.push((pack.clone(), all(&mut items(packed).iter())?));
        }
        ids.remove("");
        all(&mut items(&config["redirect"]).iter().step_by(2))?.iter().for_each(|id| _ = ids.remove(id));
        let (mut paths, mut ccons) = (HashMap::new(), HashMap::new());
        for (named, listed) in members(&config["paths"]) {
            let type_name = position(&listed[1]).map_or(&listed[1], |place| &config["types"][place]);
            let entry = (tidy_name(string(&listed[0])), kind_of(string(type_name)));
            paths.extend(known(&named.as_str().into())?.map(|id| (id, entry)));
        }
        for (extension, is_binary) in [(".ccon", false), (".cconb", true)] {
            let listed = all(&mut items(&config["extensionMap"][extension]).iter())?;
            ccons.extend(listed.into_iter().map(|id| (id, is_binary)));
        }
        let name = Some(tidy_name(string(&config["name"]))).filter(|name| !name.is_empty());
        Ok(Self {
            name: name.unwrap_or_else(|| own_name(assets, folder)),
            folder: folder.to_owned(),
            deps: items(&config["deps"])
                .iter()
                .map(string)
                .filter(|name| is_plain(name))
                .map(Into::into)
                .collect(),
            import: shelf("import")?,
            native: shelf("native")?,
            zip: zip(assets, folder, config)?,
            ids,
            packs,
            paths,
            ccons,
        })
    }

    /// The file that describes an asset or holds a pack, and whether it is CCON.
    pub(super) fn description(&self, assets: &Assets, id: &str) -> Result<(Stored, bool)> {
        let ccon = self.ccons.get(id);
        let extensions = if ccon == Some(&true) { &[".cconb", ".bin"][..] } else { &[".json"] };
        Ok((self.file(assets, &self.import, id, extensions)?.1, ccon.is_some()))
    }

    /// An asset's own file, with the place among `extensions` of the first that is there.
    pub(super) fn native(&self, assets: &Assets, id: &str, extensions: &[&str]) -> Result<(usize, Stored)> {
        self.file(assets, &self.native, id, extensions)
    }

    fn file(&self, assets: &Assets, shelf: &Shelf, id: &str, extensions: &[&str]) -> Result<(usize, Stored)> {
        let shard = id.get(..2).filter(|_| is_plain(id));
        let shard = shard.ok_or_else(|| Error::malformed(format!("{id:.60?} is not the id of an asset")))?;
        let suffix = shelf.suffixes.get(id).map_or(String::new(), |suffix| format!(".{suffix}"));
        let name = |extension: &str| path::join(&shelf.base, &format!("{shard}/{id}{suffix}{extension}"));
        let is_extension =
            |(_, extension): &(usize, &&str)| extension.strip_prefix('.').is_some_and(is_plain);
        for (place, name) in
            extensions.iter().enumerate().filter(is_extension).map(|(at, end)| (at, name(end)))
        {
            if let Some(zip) = self.zip.as_ref().filter(|zip| zip.contains(&name)) {
                return Ok((place, Stored::Zipped(Arc::clone(zip), name)));
            } else if let Some(file) = assets.find_as_written(&path::join(&self.folder, &name))? {
                assets.keep_input(&file);
                return Ok((place, Stored::File(file)));
            }
        }
        let missing = path::join(&self.folder, &name(&tidy_name(extensions.first().unwrap_or(&""))));
        Err(assets.blame(&missing)(Error::new(ErrorKind::NotFound, "the build lacks this file")))
    }
}

/// A bundle that says it is zipped may have been unzipped since.
fn zip(assets: &Assets, folder: &str, config: &Json) -> Result<Option<Arc<Archive>>> {
    let name = match string(&config["zipVersion"]) {
        _ if !flag(&config["isZip"]) => return Ok(None),
        version if is_plain(version) => format!("res.{version}.zip"),
        _ => "res.zip".to_owned(),
    };
    let open = |file: String| Archive::open(&file, assets).map(Arc::new).map_err(assets.blame(&file));
    assets.find_as_written(&path::join(folder, &name))?.map(open).transpose()
}

/// Earlier builds can leave their configs behind. The build's settings name the hash of the current one.
fn current_config(assets: &Assets, folder: &str, warnings: &mut Vec<String>) -> Result<String> {
    let mut names = config_names(assets, folder)?;
    if names.len() > 1 {
        let bundle = own_name(assets, folder);
        for file in survivable(settings_files(assets, &path::join(folder, "../..")))?.unwrap_or_default() {
            let settings = survivable(settings::read(assets, &file))?.unwrap_or_default();
            let hashes = [&settings["bundleVers"], &settings["assets"]["bundleVers"]];
            let endings = hashes.map(|hashes| format!("config.{}.json", string(&hashes[&bundle])));
            if let Some(current) =
                names.iter().find(|name| endings.iter().any(|ending| name.ends_with(ending)))
            {
                return Ok(current.clone());
            }
        }
        let (shown, last) = (assets.source().display(folder), &names[names.len() - 1]);
        warnings.push(format!("{shown}: no settings say which of its configs is current, so {last} is read"));
    }
    Ok(names.pop().unwrap_or_default())
}
