//! The catalog of a built game: what its bundles describe, under the names that people gave it.

use std::collections::{BTreeMap, HashMap, HashSet};

use marionet_core::{Error, ErrorKind, Filter, Result, Sampling};
use serde_json::Value as Json;

use super::bundle::Bundle;
use super::catalog::{Body, Catalog, Entry, Link, Picture, tidy_name, without_extension};
use super::clip::CreatorClip;
use super::document::{
    Described, Document, Reader, SKELETON_JSON, id_of, items, kind_of, members, number, string, type_of,
};
use super::layout::is_bundle;
use super::stored::Stored;
use super::{frame, survivable};
use crate::source::path;
use crate::{AssetKind, Assets};

/// By the number that a variant has for them.
const EXTENSIONS: [&str; 8] = [".png", ".jpg", ".jpeg", ".bmp", ".webp", ".pvr", ".pkm", ".astc"];
const BEST_FIRST: [&str; 8] = [".png", ".bmp", ".webp", ".astc", ".pkm", ".pvr", ".jpg", ".jpeg"];
/// The format codes of PVRTC 2, PVRTC 4 and ETC1 with alpha below the colour.
const STACKED: [&str; 3] = ["1024", "1025", "1026"];

/// Reads the bundles in these folders, and of their neighbours those that they depend on.
pub(super) fn of_bundles(assets: &Assets, root: &str, folders: Vec<String>) -> Result<Catalog> {
    let mut build = Build::new(assets, Catalog::new(root, false, folders.clone()));
    let (wanted, mut tried) = (folders.len(), HashSet::<String>::from_iter(folders.iter().cloned()));
    let (mut folders, mut bundles) = (folders, Vec::new());
    while let Some(folder) = folders.get(bundles.len()).cloned() {
        let bundle = survivable(Bundle::open(assets, &folder, &mut build.catalog.warnings))?;
        for neighbour in bundle.iter().flat_map(|bundle| &bundle.deps) {
            let neighbour = path::join(&folder, &format!("../{neighbour}"));
            if tried.insert(neighbour.clone()) && survivable(is_bundle(assets, &neighbour))? == Ok(true) {
                folders.push(neighbour);
            }
        }
        bundles.push(bundle);
    }
    for (place, bundle) in bundles.into_iter().enumerate() {
        build.is_listed = place < wanted;
        build.add_bundle(bundle)?;
    }
    build.finish()
}

pub(super) fn of_legacy(assets: &Assets, root: &str) -> Result<Catalog> {
    let folders = ["res/import", "res/raw-assets"].map(|folder| path::join(root, folder));
    let mut build = Build::new(assets, Catalog::new(root, false, folders.into()));
    build.add_bundle(survivable(Bundle::legacy(assets, root))?)?;
    build.finish()
}

struct Build<'a> {
    assets: &'a Assets,
    catalog: Catalog,
    /// Whether the bundle that is being read was asked for.
    is_listed: bool,
    described: HashSet<String>,
    /// These wait for their names until all atlases are known.
    frames: Vec<Entry>,
    /// The id of each 3.x texture, that of its image, and how it is sampled.
    textures: Vec<(String, String, Sampling)>,
}

impl<'a> Build<'a> {
    fn new(assets: &'a Assets, catalog: Catalog) -> Self {
        let (described, frames, textures) = Default::default();
        Self { assets, catalog, is_listed: true, described, frames, textures }
    }

    fn add_bundle(&mut self, bundle: Result<Bundle>) -> Result<()> {
        let bundle = match bundle {
            Ok(bundle) => bundle,
            Err(error) => {
                self.catalog.failures.push(error);
                return Ok(());
            }
        };
        // An asset may be in several packs, so a fault counts only if none of them gives it.
        let mut faults = BTreeMap::new();
        for (pack, packed) in &bundle.packs {
            let read = survivable(self.add_pack(&bundle, pack, packed, &mut faults))?;
            for id in packed.iter().filter(|id| !id.is_empty() && !self.described.contains(*id)) {
                if let Err(error) = &read {
                    faults.entry(id.clone()).or_insert_with(|| error.clone());
                }
            }
        }
        let packed: HashSet<&String> = bundle.packs.iter().flat_map(|(_, packed)| packed).collect();
        for id in bundle.ids.iter().filter(|id| !packed.contains(id)) {
            let is_unwanted = matches!(bundle.paths.get(id), Some((_, None)));
            if !is_unwanted && !self.described.contains(id) {
                faults
                    .extend(survivable(self.add_single(&bundle, id))?.err().map(|error| (id.clone(), error)));
            }
        }
        faults.retain(|id, _| !self.described.contains(id));
        self.add_faults(&bundle, faults)
    }

    /// An asset whose type is known carries its own fault. The others' are told once for each file.
    fn add_faults(&mut self, bundle: &Bundle, faults: BTreeMap<String, Error>) -> Result<()> {
        let (mut told, mut missing) = (HashSet::new(), Vec::new());
        for (id, error) in faults {
            match bundle.paths.get(&id) {
                Some((_, None)) => {}
                // A 3.x texture holds only settings, and its frames go on to its image.
                Some((_, Some(kind))) if *kind != AssetKind::Texture || !id.contains('@') => {
                    self.add(bundle, &id, *kind, "", "", Err(error))?;
                }
                _ if !self.is_listed || !told.insert(error.file().map(str::to_owned)) => {}
                _ if error.kind() == ErrorKind::NotFound => missing.push(error),
                _ => self.catalog.failures.push(error),
            }
        }
        self.catalog.warnings.extend(missing.first().and_then(Error::file).map(|first| {
            format!(
                "the bundle {:?} lacks {} of the files that it lists, such as {first}",
                bundle.name,
                missing.len()
            )
        }));
        Ok(())
    }

    fn add_pack(
        &mut self,
        bundle: &Bundle,
        pack: &str,
        packed: &[String],
        faults: &mut BTreeMap<String, Error>,
    ) -> Result<()> {
        let assets = self.assets;
        let (file, reader) = (bundle.description(assets, pack)?.0, Reader::new(assets));
        let (bytes, blame) = (file.read(assets)?, file.blame(assets));
        let mut count = 0;
        let add = |place: usize, described: Described| {
            let too_many =
                || Error::malformed(format!("it holds more than the {} assets listed", packed.len()));
            let id = packed.get(place).ok_or_else(too_many)?;
            count += 1;
            if !id.is_empty() && !self.described.contains(id) {
                let added =
                    survivable(described.and_then(|document| self.add_document(bundle, id, document)))?;
                faults.extend(added.err().map(|error| (id.clone(), blame(error))));
            }
            Ok(())
        };
        reader.parse_built(&bytes).and_then(|json| reader.pack(json.root(), add)).map_err(&blame)?;
        if (1..packed.len()).contains(&count) {
            return Err(blame(Error::malformed(format!(
                "it holds {count} of the {} assets listed",
                packed.len()
            ))));
        }
        Ok(())
    }

    fn add_single(&mut self, bundle: &Bundle, id: &str) -> Result<()> {
        let assets = self.assets;
        let ((file, is_ccon), reader) = (bundle.description(assets, id)?, Reader::new(assets));
        let bytes = file.read(assets)?;
        let described = match is_ccon {
            true => reader.ccon(&bytes),
            false => reader.parse_built(&bytes).and_then(|json| reader.single(json.root())),
        };
        described.and_then(|document| self.add_document(bundle, id, document)).map_err(file.blame(assets))
    }

    fn add_document(&mut self, bundle: &Bundle, id: &str, document: Option<Document>) -> Result<()> {
        if let Some(document) = document {
            self.add_described(bundle, id, &document)?;
        }
        self.described.insert(id.to_owned());
        Ok(())
    }

    fn add_described(&mut self, bundle: &Bundle, id: &str, document: &Document) -> Result<()> {
        let (assets, root) = (self.assets, document.root());
        let (content, name) = (&root["content"], string(&root["_name"]));
        let Some(kind) = kind_of(type_of(root)) else { return Ok(()) };
        let (name, extension, body) = match type_of(root) {
            "cc.Texture2D" if content.is_object() => {
                let image = id_of(&content["mipmaps"][0]);
                let sampling = sampling(string(&content["base"]).split(',').skip(1), "1", "0");
                self.textures.extend(image.map(|image| (id.to_owned(), image, sampling)));
                return Ok(());
            }
            "cc.Texture2D" | "cc.ImageAsset" => return self.add_picture(bundle, id, content),
            "cc.SpriteFrame" => (string(&content["name"]), "", sprite_frame(root, assets)),
            "cc.SpriteAtlas" => {
                let name = content["name"].as_str().unwrap_or(name.strip_suffix(".plist").unwrap_or(name));
                (name, ".plist", self.sheet(document))
            }
            "cc.AnimationClip" => match CreatorClip::read(document, &assets.load().budget).transpose() {
                Some(clip) => (name, ".anim", clip.map(Body::Clip)),
                None => return Ok(()),
            },
            "sp.SkeletonData" => return self.add_skeleton(bundle, id, document),
            _ => {
                let pages =
                    id_of(&root["_texture"]).map(|id| (String::new(), Link::Id(id))).into_iter().collect();
                let text = Stored::text(string(&root["_atlasJson"]), assets);
                (name, ".json", text.map(|text| Body::AtlasText { text, pages }))
            }
        };
        self.add(bundle, id, kind, name, extension, body)
    }

    fn sheet(&self, document: &Document) -> Result<Body> {
        let root = document.root();
        let newer =
            items(&root["content"]["spriteFrames"]).as_chunks().0.iter().map(|[name, id]| (string(name), id));
        let older = members(document.follow(&root["_spriteFrames"])).map(|(name, id)| (name.as_str(), id));
        let frames: Vec<_> = newer
            .chain(older)
            .filter_map(|(name, id)| Some((tidy_name(name), Link::Id(id_of(id)?))))
            .collect();
        self.assets.load().budget.charge("its atlases", 640 * frames.len() as u64)?;
        Ok(Body::Sheet(frames))
    }

    fn add_picture(&mut self, bundle: &Bundle, id: &str, content: &Json) -> Result<()> {
        const MOST_VARIANTS: usize = 32;
        let mut fields = content["fmt"].as_str().unwrap_or(string(content)).split(',');
        let variants = fields.next().unwrap_or_default().split('_').take(MOST_VARIANTS).map(|variant| {
            let (stated, code) = variant.split_once('@').unwrap_or((variant, ""));
            let numbered = stated.parse().ok().and_then(|number: usize| EXTENSIONS.get(number).copied());
            (numbered.unwrap_or(if stated.is_empty() { ".png" } else { stated }), STACKED.contains(&code))
        });
        let mut variants: Vec<(&str, bool)> = variants.collect();
        variants.sort_by_key(|variant| {
            BEST_FIRST.iter().position(|best| *best == variant.0).unwrap_or(usize::MAX)
        });
        let mut extensions: Vec<&str> = variants.iter().map(|variant| variant.0).collect();
        let body = bundle.native(self.assets, id, &extensions).map(|(chosen, file)| {
            extensions[..=chosen].rotate_right(1);
            Body::Picture(Picture {
                file,
                variants: extensions.iter().map(|extension| tidy_name(extension)).collect(),
                has_alpha_below: variants[chosen].1,
                is_upside_down: false,
                sampling: sampling(fields.skip(1), "9728", "10497"),
            })
        });
        let extension = if body.is_ok() { extensions[0] } else { ".png" };
        self.add(bundle, id, AssetKind::Texture, "", extension, body)
    }

    fn add_skeleton(&mut self, bundle: &Bundle, id: &str, document: &Document) -> Result<()> {
        let (assets, root) = (self.assets, document.root());
        let (file, extension) = match (string(&root[SKELETON_JSON]), string(&root["_native"])) {
            ("", "") => (Err(Error::malformed("its description holds no skeleton")), ".json"),
            ("", native) => (bundle.native(assets, id, &[native, ".bin"]).map(|found| found.1), ".skel"),
            (json, _) => (Stored::text(json, assets), ".json"),
        };
        let scale = number(&root["scale"]).unwrap_or(1.0) as f32;
        let (name, text) = (string(&root["_name"]), string(&root["_atlasText"]));
        let atlas = (!text.trim().is_empty()).then(|| self.catalog.entries.len() + 1);
        let body = file.map(|file| Body::Skeleton { file, atlas, scale });
        let entry = self.entry(bundle, id, AssetKind::Skeleton, name, extension, body)?;
        let budget = &assets.load().budget;
        if atlas.is_none() {
            return self.catalog.add(entry, budget).map(drop);
        }
        let [names, textures] = ["textureNames", "textures"].map(|key| items(document.follow(&root[key])));
        budget.charge("its atlases", 640 * textures.len() as u64)?;
        let pages = textures.iter().enumerate().map(|(page, texture)| {
            (tidy_name(names.get(page).map_or("", string)), Link::Id(id_of(texture).unwrap_or_default()))
        });
        let body = Stored::text(text, assets).map(|text| Body::AtlasText { text, pages: pages.collect() });
        let key = format!("{}.atlas", without_extension(&entry.key));
        let atlas = Entry { key, id: entry.id.clone(), kind: AssetKind::Atlas, body, ..entry };
        self.catalog.add(entry, budget)?;
        self.catalog.add(atlas, budget).map(drop)
    }

    fn add(
        &mut self,
        bundle: &Bundle,
        id: &str,
        kind: AssetKind,
        name: &str,
        extension: &str,
        body: Result<Body>,
    ) -> Result<()> {
        let (entry, budget) =
            (self.entry(bundle, id, kind, name, extension, body)?, &self.assets.load().budget);
        if kind != AssetKind::Frame {
            return self.catalog.add(entry, budget).map(drop);
        }
        budget.charge("its frames", 1024)?;
        self.frames.push(entry);
        Ok(())
    }

    /// `name` is what its description calls it.
    fn entry(
        &self,
        bundle: &Bundle,
        id: &str,
        kind: AssetKind,
        name: &str,
        extension: &str,
        body: Result<Body>,
    ) -> Result<Entry> {
        let path = bundle.paths.get(id).map_or("", |listed| listed.0.as_str());
        let path = path.strip_suffix("/spriteFrame").filter(|_| kind == AssetKind::Frame).unwrap_or(path);
        let (name, listed) = (tidy_name(name), path::file_name(path));
        let names = if matches!(kind, AssetKind::Skeleton | AssetKind::Animations) {
            [path::file_name(&name), listed]
        } else {
            [listed, &name]
        };
        let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or(id);
        let extension = match (extension, kind) {
            ("", AssetKind::Skeleton) => ".json",
            ("", AssetKind::Atlas) => ".plist",
            ("", AssetKind::Animations) => ".anim",
            ("", AssetKind::Texture) => ".png",
            _ => extension,
        };
        let key = path::tidy(&format!("{}/{}/{name}{extension}", bundle.name, path::folder(path)));
        let entry = Entry::new(key, id, kind, survivable(body)?);
        Ok(Entry { has_path: !path.is_empty(), is_listed: self.is_listed, ..entry })
    }

    fn finish(mut self) -> Result<Catalog> {
        let catalog = &mut self.catalog;
        for (texture, image, sampling) in &self.textures {
            let image = catalog.add_alias(texture, image).map(|place| &mut catalog.entries[place].body);
            if let Some(Ok(Body::Picture(picture))) = image {
                picture.sampling = *sampling;
            }
        }
        catalog.settle_keys(0);

        // A frame's own name may be its atlas's, so the name that an atlas gives it comes first.
        let mut in_atlases = HashMap::new();
        for atlas in &catalog.entries {
            let Ok(Body::Sheet(frames)) = &atlas.body else { continue };
            for (name, link) in frames.iter().filter(|(name, _)| !name.is_empty()) {
                let Link::Id(id) = link else { continue };
                in_atlases.entry(id).or_insert((without_extension(&atlas.key), name));
            }
        }
        for frame in &mut self.frames {
            frame.key = match in_atlases.get(&frame.id) {
                Some((_, name)) if frame.has_path => {
                    format!("{}/{}", path::folder(&frame.key), path::file_name(name))
                }
                Some((atlas, name)) => format!("{atlas}/{name}"),
                None => continue,
            };
        }
        let (first, budget) = (catalog.entries.len(), &self.assets.load().budget);
        self.frames.into_iter().try_for_each(|frame| catalog.add(frame, budget).map(drop))?;
        catalog.settle_keys(first);
        Ok(self.catalog)
    }
}

fn sprite_frame(root: &Json, assets: &Assets) -> Result<Body> {
    let textures = [&root["_textureSetter"], &root["_textureSource"], &root["content"]["texture"]];
    let texture =
        textures.into_iter().find_map(id_of).ok_or_else(|| Error::malformed("it names no texture"))?;
    let region = frame::of_content(&root["content"], assets.limits())?;
    let mesh = region.mesh.as_ref().map_or(0, |mesh| 16 * mesh.positions().len() + 4 * mesh.indices().len());
    assets.load().budget.charge("its meshes", mesh as u64)?;
    Ok(Body::Frame { picture: Link::Id(texture), region })
}

/// From the fields that start with the magnifying filter, and this version's codes for nearest and for repeat.
fn sampling<'a>(mut fields: impl Iterator<Item = &'a str>, nearest: &str, repeat: &str) -> Sampling {
    let mut sampling = Sampling::default();
    if fields.next() == Some(nearest) {
        sampling.filter = Filter::Nearest;
    }
    [sampling.repeat_x, sampling.repeat_y] = [(); 2].map(|()| fields.next() == Some(repeat));
    sampling
}
