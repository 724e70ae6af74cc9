//! From `FOLDER#NAME` to an asset, through the catalogs that have been read.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use marionet_core::{Budget, Error, ErrorKind, Result, did_you_mean};

use super::asset::CreatorAsset;
use super::catalog::{Catalog, Entry};
use super::layout::Layout;
use super::{build, project};
use crate::pictures::MOST_SPLITS;
use crate::source::path;
use crate::{AssetFiles, AssetKind, Assets, on_budget};

/// The catalogs that have been read, by the folder that was named, and the bytes that they hold.
#[derive(Default)]
pub(crate) struct Catalogs(Mutex<(HashMap<String, Arc<Catalog>>, u64)>);

impl Catalogs {
    fn kept(&self) -> MutexGuard<'_, (HashMap<String, Arc<Catalog>>, u64)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn clear(&self) {
        *self.kept() = Default::default();
    }
}

/// Which asset a short name means, where several kinds have it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Any,
    Picture,
}

impl Wanted {
    /// Lower is better.
    pub(super) fn rank(self, kind: AssetKind) -> u8 {
        match kind {
            AssetKind::Frame if self == Self::Picture => 0,
            AssetKind::Texture if self == Self::Picture => 1,
            AssetKind::Skeleton => 2,
            AssetKind::Animations => 3,
            AssetKind::Atlas => 4,
            AssetKind::Frame => 5,
            _ => 6,
        }
    }
}

impl Assets {
    /// The asset that a tidy path means, if it names one as `FOLDER#NAME`.
    pub(crate) fn find_in_creator(&self, tidy: &str, wanted: Wanted) -> Result<Option<CreatorAsset>> {
        let Some((catalog, name)) = self.split_creator_key(tidy)? else { return Ok(None) };
        let place = catalog.find(name, wanted, &self.load().budget).map_err(self.blame(tidy))?;
        Ok(place.map(|place| CreatorAsset { catalog, place }))
    }

    /// The asset at a path that has been located, unless that is a file's.
    pub(crate) fn creator_asset(&self, located: &str) -> Result<Option<CreatorAsset>> {
        let Some((catalog, key)) = self.split_creator_key(located)? else { return Ok(None) };
        Ok(catalog.with_key(key).map(|place| CreatorAsset { catalog, place }))
    }

    /// Where the source itself is a project or a build, its assets need no `#` before their names.
    pub(crate) fn find_in_creator_source(&self, name: &str, wanted: Wanted) -> Result<Option<CreatorAsset>> {
        if name.contains('#') || path::leaves_folder(name) {
            return Ok(None);
        }
        self.find_in_creator(&format!("#{}", path::tidy(name)), wanted)
    }

    /// The error for a key whose folder is Creator's, and has no such asset.
    pub(crate) fn not_in_creator(&self, tidy: &str) -> Option<Error> {
        let explain = || {
            let Some((catalog, name)) = self.split_creator_key(tidy)? else { return Ok(None) };
            self.load().budget.work("looking for it", 2000 * catalog.entries.len() as u64)?;
            let names = catalog
                .entries
                .iter()
                .map(|entry| if name.contains('/') { &entry.key } else { Entry::name(entry) });
            let folder = Some(self.source().display(&catalog.root)).filter(|shown| !shown.is_empty());
            let listing = format!("`marionet inspect {}` lists them all", folder.as_deref().unwrap_or("."));
            let unread = catalog.failures.first().map(|first| {
                format!(
                    "it may be in {}, which cannot be read: {}",
                    first.file().unwrap_or("a file"),
                    first.message()
                )
            });
            let error =
                self.blame(tidy)(Error::new(ErrorKind::NotFound, "the game has no asset of this name"));
            Ok(Some(
                [did_you_mean(name, BTreeSet::from_iter(names)), unread, Some(listing)]
                    .into_iter()
                    .flatten()
                    .fold(error, Error::with_help),
            ))
        };
        explain().unwrap_or_else(Some)
    }

    fn split_creator_key<'k>(&self, tidy: &'k str) -> Result<Option<(Arc<Catalog>, &'k str)>> {
        for (split, _) in tidy.match_indices('#').take(MOST_SPLITS) {
            if let Some(catalog) = self.in_one_load().catalog(&path::tidy(&tidy[..split]))? {
                return Ok(Some((catalog, tidy[split + 1..].trim_start_matches('/'))));
            }
        }
        Ok(None)
    }

    /// A load pays once for each catalog that it uses, whether or not that had been read before.
    fn catalog(&self, folder: &str) -> Result<Option<Arc<Catalog>>> {
        let load = self.load();
        let open = || {
            let kept = |folder: &str| self.shared.listings.catalogs.kept().0.get(folder).cloned();
            let catalog = match kept(folder) {
                Some(catalog) => catalog,
                None => match Layout::of(self, folder)? {
                    None => return Ok(None),
                    Some(Layout::Project(root)) if kept(&root).is_some() => return self.catalog(&root),
                    Some(layout) => self.read_catalog(folder, layout)?,
                },
            };
            let [bytes, steps] = catalog.cost;
            let charged =
                load.budget.charge("its assets", bytes).and_then(|()| load.budget.work("its assets", steps));
            charged.map(|()| Some(catalog)).map_err(self.blame(folder))
        };
        load.once(|seen| &mut seen.catalogs, folder, open)
    }

    /// Reads a catalog on a budget of its own, so that what it holds does not depend on who asked first.
    pub(super) fn read_catalog(&self, folder: &str, layout: Layout) -> Result<Arc<Catalog>> {
        let budget = Budget::with_cancel(self.limits(), self.cancel.clone());
        let assets = &on_budget(self, &budget);
        let catalog = match layout {
            Layout::Project(root) => project::read(assets, &root),
            Layout::Bundles(folders) => build::of_bundles(assets, folder, folders),
            Layout::Legacy => build::of_legacy(assets, folder),
        };
        let (mut catalog, most) = (catalog.map_err(self.blame(folder))?, self.limits().memory_bytes);
        catalog.cost = [budget.bytes_left(), budget.steps_left()].map(|left| most - left);
        let catalog = Arc::new(catalog);
        let (kept, bytes) = &mut *self.shared.listings.catalogs.kept();
        if *bytes + catalog.cost[0] > self.options().cache_bytes.map_or(most, |cap| cap as u64) {
            (*kept, *bytes) = Default::default();
        }
        *bytes += catalog.cost[0];
        kept.insert(catalog.root.clone(), Arc::clone(&catalog));
        Ok(catalog)
    }
}
