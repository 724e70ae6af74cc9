//! The catalog of a project: the files of its `assets` folder, as their `.meta` files describe them.

use std::collections::{HashMap, HashSet};

use marionet_atlas::AtlasFile;
use marionet_core::file_name::{PICTURE_EXTENSIONS, is_picture_name, strip_ending};
use marionet_core::{Error, ErrorKind, Filter, Result, Sampling, text};
use serde_json::Value as Json;

use super::catalog::{Body, Catalog, Entry, Link, Picture, tidy_name, without_extension};
use super::clip::CreatorClip;
use super::document::{Reader, flag, id_of, items, members, number, string};
use super::layout::names_in;
use super::stored::Stored;
use super::{frame, survivable};
use crate::source::path;
use crate::{AssetFiles, AssetKind, Assets};

/// Besides pictures, the files whose metas can matter.
const ENDINGS: [&str; 7] = [".psd", ".plist", ".json", ".skel", ".anim", ".atlas", ".txt"];
const ATLAS_ENDINGS: [&str; 4] = [".atlas", ".txt", ".atlas.txt", ""];

pub(super) fn read(assets: &Assets, root: &str) -> Result<Catalog> {
    let catalog = Catalog::new(root, true, vec![root.to_owned()]);
    let (files, skeletons, by_address) = Default::default();
    let mut project = Project { assets, catalog, files, skeletons, by_address };
    for file in files_with_metas(assets, root)? {
        let meta = path::join(root, &format!("{file}.meta"));
        let added = survivable(project.add_file(&file, &meta).map_err(assets.blame(&meta)))?;
        project.catalog.failures.extend(added.err());
    }
    project.finish()
}

/// Their paths below `root`.
fn files_with_metas(assets: &Assets, root: &str) -> Result<Vec<String>> {
    let (mut files, mut visited, mut waiting) = (Vec::new(), HashSet::new(), vec![String::new()]);
    while let Some(below) = waiting.pop() {
        let folder = path::join(root, &below);
        let names = names_in(assets, &folder)?;
        let real = || assets.source().disk_path(&folder)?.canonicalize().ok();
        if names.is_empty() || real().is_some_and(|real| !visited.insert(real)) {
            continue;
        }
        assets.limits().check_nesting(below.split('/').count()).map_err(assets.blame(&folder))?;
        for name in names.iter().filter(|name| !name.ends_with(".meta")) {
            let inner = path::join(&below, name);
            if survivable(assets.find_as_written(&path::join(root, &inner)))? == Ok(None) {
                waiting.push(inner);
            } else if (is_picture_name(name) || strip_ending(name, &ENDINGS).is_some() || !name.contains('.'))
                && names.binary_search(&format!("{name}.meta")).is_ok()
            {
                files.push(inner);
            }
        }
    }
    files.sort_unstable();
    Ok(files)
}

/// 3.x keeps in `userData` what 2.x has at the top.
fn settings_of(meta: &Json) -> &Json {
    meta.get("userData").filter(|settings| settings.is_object()).unwrap_or(meta)
}

/// The sub-metas that are frames, with their keys.
fn frames_of(meta: &Json) -> impl Iterator<Item = (&String, &Json)> {
    members(&meta["subMetas"]).filter(|(_, sub)| !settings_of(sub)["rawWidth"].is_null())
}

struct Project<'a> {
    assets: &'a Assets,
    catalog: Catalog,
    /// The path of each file below the root, by its id.
    files: HashMap<String, String>,
    /// These wait until all files are known.
    skeletons: Vec<PendingSkeleton>,
    /// The places of frames that name their picture as `db://assets/PATH`, with that path.
    by_address: Vec<(usize, String)>,
}

struct PendingSkeleton {
    file: String,
    id: String,
    atlas: Option<String>,
    pages: Vec<(String, Link)>,
    scale: f32,
}

impl Project<'_> {
    fn stored(&self, file: &str) -> Stored {
        let file = path::join(&self.catalog.root, file);
        self.assets.keep_input(&file);
        Stored::File(file)
    }

    fn add(&mut self, key: &str, id: &str, kind: AssetKind, body: Result<Body>) -> Result<usize> {
        self.catalog.add(Entry::new(key.to_owned(), id, kind, survivable(body)?), &self.assets.load().budget)
    }

    fn add_file(&mut self, file: &str, meta: &str) -> Result<()> {
        let (bytes, reader) = (self.assets.read_from_source(meta)?, Reader::new(self.assets));
        let meta = reader.tree(reader.parse(&bytes)?.root())?;
        let id = id_of(&meta["uuid"]).ok_or_else(|| Error::malformed("it has no `uuid`"))?;
        self.files.entry(id.clone()).or_insert_with(|| file.to_owned());
        let (settings, ends_in) = (settings_of(&meta), |ending| strip_ending(file, &[ending]).is_some());
        if is_picture_name(file) || ends_in(".psd") {
            self.add_picture(file, &id, &meta)?;
        } else if ends_in(".plist") && frames_of(&meta).next().is_some() {
            self.add_plist(file, &id, &meta)?;
        } else if ends_in(".anim") {
            if let Some(clip) = self.clip(file).transpose() {
                self.add(file, &id, AssetKind::Animations, clip.map(Body::Clip))?;
            }
        } else if matches!(string(&meta["importer"]), "spine" | "spine-data") || meta["textures"].is_array() {
            let textures = items(&meta["textures"]);
            self.assets.load().budget.charge("its atlases", 256 * textures.len() as u64)?;
            let page = |texture| (String::new(), Link::Id(id_of(texture).unwrap_or_default()));
            let (pages, atlas) = (textures.iter().map(page).collect(), id_of(&settings["atlasUuid"]));
            let scale = number(&settings["scale"]).unwrap_or(1.0) as f32;
            self.skeletons.push(PendingSkeleton { file: file.to_owned(), id, atlas, pages, scale });
        }
        Ok(())
    }

    fn add_picture(&mut self, file: &str, id: &str, meta: &Json) -> Result<()> {
        let (settings, texture) = (settings_of(meta), &meta["subMetas"]["6c48a"]["userData"]);
        let mut sampling = Sampling::default();
        if settings["filterMode"] == "point" || texture["magfilter"] == "nearest" {
            sampling.filter = Filter::Nearest;
        }
        [sampling.repeat_x, sampling.repeat_y] = ["wrapModeS", "wrapModeT"]
            .map(|key| settings["wrapMode"] == "repeat" || texture[key] == "repeat");
        let picture = Picture {
            file: self.stored(file),
            variants: Vec::new(),
            has_alpha_below: false,
            is_upside_down: flag(&settings["flipVertical"]),
            sampling,
        };
        let place = self.add(file, id, AssetKind::Texture, Ok(Body::Picture(picture)))?;
        // A sub-meta can outlive a change of type.
        let has_frame = matches!(string(&settings["type"]), "sprite" | "sprite-frame" | "");
        let Some((_, sub)) = frames_of(meta).next().filter(|_| has_frame) else { return Ok(()) };
        let stem = strip_ending(file, &PICTURE_EXTENSIONS).unwrap_or(without_extension(file));
        self.add_frame(stem, sub, Link::Place(place)).map(drop)
    }

    fn add_frame(&mut self, key: &str, sub: &Json, picture: Link) -> Result<usize> {
        let region = frame::of_meta(settings_of(sub), self.assets.limits());
        let mesh = region
            .iter()
            .flat_map(|region| &region.mesh)
            .map(|mesh| mesh.positions().len() + mesh.indices().len());
        self.assets.load().budget.charge("its meshes", 16 * mesh.sum::<usize>() as u64)?;
        let body = region.map(|region| Body::Frame { picture, region });
        self.add(key, &id_of(&sub["uuid"]).unwrap_or_default(), AssetKind::Frame, body)
    }

    fn add_plist(&mut self, file: &str, id: &str, meta: &Json) -> Result<()> {
        let polygons = survivable(self.polygons(file))?.unwrap_or_else(|error| {
            let shown = self.assets.source().display(&path::join(&self.catalog.root, file));
            self.catalog.warnings.push(format!("{shown}: {}; its .meta stands in", error.message()));
            HashMap::new()
        });
        let mut frames = Vec::new();
        for (key, sub) in frames_of(meta) {
            let settings = settings_of(sub);
            let name = sub["name"].as_str().unwrap_or(strip_ending(key, &PICTURE_EXTENSIONS).unwrap_or(key));
            let name =
                Some(tidy_name(name)).filter(|name| !name.is_empty()).unwrap_or_else(|| "unnamed".into());
            let pages =
                [&settings["imageUuidOrDatabaseUri"], &settings["rawTextureUuid"], &meta["rawTextureUuid"]];
            let picture = Link::Id(pages.into_iter().find_map(id_of).unwrap_or_default());
            let place = self.add_frame(&format!("{}/{name}", without_extension(file)), sub, picture)?;
            let address = string(pages[0]).strip_prefix("db://assets/");
            self.by_address.extend(address.map(|address| (place, tidy_name(address))));
            if let Ok(Body::Frame { region, .. }) = &mut self.catalog.entries[place].body {
                region.mesh = polygons.get(&name.replace('/', "-")).cloned().or(region.mesh.take());
            }
            frames.push((name, Link::Place(place)));
        }
        frames.sort_by(|one, other| one.0.cmp(&other.0));
        self.add(file, id, AssetKind::Atlas, Ok(Body::Sheet(frames))).map(drop)
    }

    /// The meshes of a plist's polygon frames, which its meta leaves out, by the names that 2.x gives them.
    fn polygons(&self, file: &str) -> Result<HashMap<String, std::sync::Arc<marionet_core::RegionMesh>>> {
        let bytes = self.stored(file).read(self.assets)?;
        if !text::decode_lossy(&bytes).0.contains("verticesUV") {
            return Ok(HashMap::new());
        }
        self.assets.load().budget.charge("its meshes", 2 * bytes.len() as u64)?;
        let frames = AtlasFile::read(&bytes, self.assets.limits())?.frames.into_iter().filter_map(|frame| {
            let name = strip_ending(&frame.name, &PICTURE_EXTENSIONS).unwrap_or(&frame.name);
            Some((name.replace('/', "-"), frame.region.mesh?))
        });
        Ok(frames.collect())
    }

    fn clip(&self, file: &str) -> Result<Option<CreatorClip>> {
        let (stored, reader) = (self.stored(file), Reader::new(self.assets));
        let read = || {
            let bytes = stored.read(self.assets)?;
            let json = reader.parse(&bytes)?;
            // A model's clips are large, and have none.
            if !json.root().json().contains("spriteFrame") {
                return Ok(None);
            }
            let document = reader.single(json.root())?;
            document.map_or(Ok(None), |document| CreatorClip::read(&document, &self.assets.load().budget))
        };
        read().map_err(stored.blame(self.assets))
    }

    /// The path below the root of a skeleton's atlas.
    fn atlas_of(&self, skeleton: &PendingSkeleton) -> Result<Option<String>> {
        if let Some(named) = skeleton.atlas.as_ref().and_then(|id| self.files.get(id)) {
            return Ok(Some(named.clone()));
        }
        for name in ATLAS_ENDINGS.map(|ending| format!("{}{ending}", without_extension(&skeleton.file))) {
            match self.assets.find_as_written(&path::join(&self.catalog.root, &name)) {
                Ok(Some(_)) if name != skeleton.file => return Ok(Some(name)),
                Err(error) if error.kind() != ErrorKind::Forbidden => return Err(error),
                _ => {}
            }
        }
        Ok(None)
    }

    fn finish(mut self) -> Result<Catalog> {
        let ids: HashMap<String, String> =
            self.files.iter().map(|(id, file)| (file.clone(), id.clone())).collect();
        let mut atlases = HashMap::new();
        for skeleton in std::mem::take(&mut self.skeletons) {
            let mut atlas = None;
            if let Some(file) = self.atlas_of(&skeleton)? {
                if !atlases.contains_key(&file) {
                    let body = Body::AtlasText { text: self.stored(&file), pages: skeleton.pages };
                    let id = ids.get(&file).map_or("", String::as_str);
                    atlases.insert(file.clone(), self.add(&file, id, AssetKind::Atlas, Ok(body))?);
                }
                atlas = atlases.get(&file).copied();
            }
            let body = Body::Skeleton { file: self.stored(&skeleton.file), atlas, scale: skeleton.scale };
            self.add(&skeleton.file, &skeleton.id, AssetKind::Skeleton, Ok(body))?;
        }
        for (place, address) in self.by_address {
            if let (Ok(Body::Frame { picture, .. }), Some(id)) =
                (&mut self.catalog.entries[place].body, ids.get(&address))
            {
                *picture = Link::Id(id.clone());
            }
        }
        // A file keeps its own path as its key.
        self.catalog.entries.iter_mut().for_each(|entry| entry.has_path = entry.kind != AssetKind::Frame);
        self.catalog.settle_keys(0);
        Ok(self.catalog)
    }
}
