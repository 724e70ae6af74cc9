//! Skeleton files: finding the atlas and binding its pictures.

use std::collections::HashMap;
use std::sync::Arc;

use marionet_atlas::{AtlasFile, AtlasFrame};
use marionet_codec::AlphaPolicy;
use marionet_core::{AlphaMode, Error, ErrorKind, Remedy, Result, Texture, gather};
use marionet_skeleton::{Rig, read_rig};

use crate::held::{Asset, CachedRig};
use crate::parsed_atlas::pages_under;
use crate::source::path;
use crate::{AssetFiles, Assets};

/// How [`Assets::rig_with`] finds a skeleton's pictures.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RigOptions {
    /// The atlas. By default, the one beside the skeleton that has its name or the end of it, or the only one there.
    pub atlas: Option<String>,
    /// Whether the pages are premultiplied. By default the atlas's `pma` says; an old atlas goes by
    /// `-pma` in its name, and else by its pixels.
    pub premultiplied_alpha: Option<bool>,
    /// Draw the rest when regions or pages are missing. [`Rig::missing_regions`] lists what is left out.
    pub allow_missing: bool,
    /// Load no page whose size the atlas states. The rig can be posed and emitted, but not painted.
    pub without_pixels: bool,
}

const ATLAS_ENDINGS: [&str; 3] = [".atlas", ".atlas.txt", ".atlas.bytes"];

impl Assets {
    /// A Spine skeleton of any version from 2.1 to 4.3, JSON or binary, with its atlas and
    /// those of its pages that the skeleton has a picture on.
    pub fn rig(&self, path: &str) -> Result<Arc<Rig>> {
        self.rig_with(path, &RigOptions::default())
    }

    /// As [`rig`](Self::rig), with options.
    pub fn rig_with(&self, path: &str, options: &RigOptions) -> Result<Arc<Rig>> {
        let assets = self.in_one_load();
        let (load, path) = (assets.load(), assets.locate(path)?);
        let mut options = options.clone();
        // One atlas has many spellings. A rig stays cached even if its atlas has gone.
        options.atlas = options.atlas.map(|atlas| assets.find(&atlas).ok().flatten().unwrap_or(atlas));
        let cached = self.held().rig(&path, &options);
        if let Some(CachedRig { rig, bytes, .. }) = cached {
            // On its own it has passed these limits before.
            if self.load.is_some() {
                load.charge_rig(&rig, bytes).map_err(self.blame(&path))?;
            }
            return Ok(rig);
        }
        let room = load.budget.bytes_left();
        let (mut rig, file_size) = assets.read_rig(&path)?;
        let bytes = room.saturating_sub(load.budget.bytes_left());
        assets.bind(&mut rig, &path, &options)?;
        let rig = Arc::new(rig);
        load.charge_rig(&rig, 0).map_err(self.blame(&path))?;
        let mut held = self.held();
        // Another thread may have loaded it meanwhile.
        if let Some(cached) = held.rig(&path, &options) {
            return Ok(cached.rig);
        }
        held.keep(&path, Asset::Rig(CachedRig { rig: Arc::clone(&rig), options, file_size, bytes }));
        Ok(rig)
    }

    /// A skeleton without its pictures, for its names, durations and bones. It is not cached.
    pub fn bare_rig(&self, path: &str) -> Result<Rig> {
        Ok(self.in_one_load().read_rig(path)?.0)
    }

    /// The rig, and the size of its file.
    fn read_rig(&self, path: &str) -> Result<(Rig, usize)> {
        let file = self.read(path)?;
        Ok((read_rig(&self.source().display(path), &file, self.limits(), &self.load().budget)?, file.len()))
    }

    /// Forgets a skeleton file's rig even if it is in use, so that the next load reads the file again.
    /// Returns whether there was one.
    pub fn remove_rig(&self, path: &str) -> bool {
        self.find(path).ok().flatten().is_some_and(|path| self.held().remove_at(&path, Asset::is_rig) > 0)
    }

    /// Frees the rigs that only the cache holds, and returns how many. Their pages stay.
    pub fn remove_unused_rigs(&self) -> usize {
        self.held().remove(|asset| asset.is_rig() && asset.is_unused())
    }

    /// The path of the atlas that belongs to a skeleton. `skeleton` has been located.
    pub(crate) fn atlas_beside(&self, skeleton: &str) -> Result<String> {
        #[cfg(feature = "creator")]
        if let Some(asset) = self.creator_asset(skeleton)? {
            let lacking =
                || self.blame(skeleton)(Error::new(ErrorKind::NotFound, "it was built without an atlas"));
            return match (asset.atlas(), asset.own_file()) {
                (Some(atlas), _) => Ok(atlas.key()),
                (None, Some(file)) => self.atlas_beside(file),
                (None, None) => Err(lacking().with_remedy(Remedy::NameAtlas)),
            };
        }
        for stem in stems(path::file_name(skeleton)) {
            for name in
                ["", "-pma"].iter().flat_map(|pma| ATLAS_ENDINGS.map(|end| format!("{stem}{pma}{end}")))
            {
                if let Some(found) = self.find(&path::beside(skeleton, &name))? {
                    return Ok(found);
                }
            }
        }
        let load = self.load();
        let listing = self.listing(&load, path::folder(skeleton))?;
        load.budget.work("looking for its atlas", 4 * listing.names().len() as u64)?;
        let is_atlas = |name: &&str| {
            let end = |length: usize| &name.as_bytes()[name.len().saturating_sub(length)..];
            ATLAS_ENDINGS.iter().any(|ending| end(ending.len()).eq_ignore_ascii_case(ending.as_bytes()))
        };
        let all: Vec<&str> = listing.names().iter().map(String::as_str).filter(is_atlas).collect();
        // `a.atlas` and `a-pma.atlas` hold the same pictures.
        let is_twin =
            |name: &str| name.contains("-pma") && all.binary_search(&&*name.replacen("-pma", "", 1)).is_ok();
        let atlases: Vec<&str> = all.iter().copied().filter(|name| !is_twin(name)).collect();
        // A character's second skeleton, such as `dorm-hero` beside `hero`, may have no atlas of its own.
        let ends_the_name = |atlas: &&&str| {
            let stem = atlas.rsplit_once(".atlas").map_or("", |(stem, _)| stem);
            !stem.is_empty() && stems(path::file_name(skeleton)).any(|own| own.ends_with(stem))
        };
        if let Some(shared) = atlases.iter().filter(ends_the_name).max_by_key(|atlas| atlas.len()) {
            return Ok(path::beside(skeleton, shared));
        }
        let error = match atlases.as_slice() {
            [only] => return Ok(path::beside(skeleton, only)),
            [] => Error::new(ErrorKind::NotFound, "there is no atlas beside it")
                .with_help("say which atlas to use"),
            _ => Error::new(ErrorKind::NotFound, "no atlas beside it has its name")
                .with_help(format!("say which atlas to use: {}", all.join(", "))),
        };
        Err(self.blame(skeleton)(error.with_remedy(Remedy::NameAtlas)))
    }

    fn bind(&self, rig: &mut Rig, skeleton: &str, options: &RigOptions) -> Result<()> {
        let names = rig.region_names();
        let atlas_path = match &options.atlas {
            Some(given) => self.locate(given)?,
            None if names.is_empty() => return Ok(()),
            None => self.atlas_beside(skeleton)?,
        };
        let atlas = self.parsed_atlas(&atlas_path)?;
        let named = |name: &str| atlas.find_region(name);
        let regions: Vec<(&str, &AtlasFrame)> =
            names.iter().filter_map(|name| Some((name.as_str(), named(name)?))).collect();
        let used = pages_under(regions.iter().map(|(_, frame)| *frame));
        let pages =
            self.rig_pages(&atlas_path, &atlas.file, &used, options).map_err(self.blame(&atlas_path))?;

        let (load, mut frames) = (self.load(), HashMap::new());
        for (name, frame) in regions {
            if let Some(page) = &pages[used.partition_point(|page| *page < frame.page)] {
                frames.insert(
                    name,
                    atlas.charged_frame_on(frame, page, &load.budget).map_err(self.blame(skeleton))?,
                );
            }
        }
        match rig.bind(|name| frames.get(name).cloned()) {
            Err(error) if !options.allow_missing => {
                Err(error.with_remedy(Remedy::AllowMissing).with_help(format!(
                    "the atlas is {}; allow missing pictures to draw the rest",
                    self.source().display(&atlas_path)
                )))
            }
            _ => Ok(()),
        }
    }

    /// The pages at these places. As the options allow, one may be a stand-in, or `None` for missing.
    fn rig_pages(
        &self,
        atlas_path: &str,
        atlas: &AtlasFile,
        used: &[usize],
        options: &RigOptions,
    ) -> Result<Vec<Option<Texture>>> {
        if !options.allow_missing && !options.without_pixels {
            let pages = self.pages(atlas_path, atlas, used, options.premultiplied_alpha)?;
            return gather(pages.iter().map(|page| self.load_page(page).map(Some)));
        }
        gather(used.iter().map(|&index| {
            let stated = &atlas.pages[index];
            if let Some(size) = stated.size.filter(|_| options.without_pixels) {
                let given = options.premultiplied_alpha.or(stated.premultiplied);
                let premultiplied =
                    self.page_recipe(atlas_path, atlas, index, given).alpha == AlphaPolicy::Premultiplied;
                let alpha = if premultiplied { AlphaMode::Premultiplied } else { AlphaMode::Straight };
                let stand_in = Texture::external(&stated.file, index as u64, size.x, size.y, alpha);
                stand_in.set_sampling(stated.sampling);
                return Ok(Some(stand_in));
            }
            match self.page(atlas_path, atlas, index, options.premultiplied_alpha) {
                Err(error) if options.allow_missing && error.kind() == ErrorKind::NotFound => Ok(None),
                page => self.load_page(&page?).map(Some),
            }
        }))
    }
}

/// `hero-pro.skel.bytes` gives `hero-pro.skel`, `hero-pro` and `hero`. The Spine editor's examples end in
/// `-pro` or `-ess`, and their atlases do not.
fn stems(file_name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(file_name), |name| {
        let shorter = name.rsplit_once('.').map(|(stem, _)| stem);
        shorter.or_else(|| name.strip_suffix("-pro")).or_else(|| name.strip_suffix("-ess"))
    })
    .skip(usize::from(file_name.contains('.')))
}
