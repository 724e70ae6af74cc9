//! Finding the file that a path means, and reading it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use marionet_core::{Error, ErrorKind, Result, did_you_mean};

#[cfg(feature = "creator")]
use crate::creator::{Catalogs, Wanted};
use crate::load::Load;
use crate::source::{Listing, no_such_file, path};
use crate::{AssetFiles, Assets};

/// Each level may cost a listing, and no real path has so many.
const MOST_LEVELS_SEARCHED: usize = 64;
const MOST_LISTINGS_KEPT: usize = 256;
/// Steps of work to ask a file system about one name.
const STEPS_FOR_A_NAME: u64 = 250;

/// What is known of folders.
#[derive(Default)]
pub(crate) struct Listings {
    /// The latest listing of each, with its [revision](crate::Source::revision).
    names: Mutex<HashMap<String, KeptListing>>,
    #[cfg(feature = "creator")]
    pub(crate) catalogs: Catalogs,
}

type KeptListing = (Option<u64>, Arc<Listing>);

impl Listings {
    fn kept(&self) -> MutexGuard<'_, HashMap<String, KeptListing>> {
        self.names.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Assets {
    /// The path of the file that `path` means, allowing for backslashes and another letter case.
    pub fn locate(&self, path: &str) -> Result<String> {
        let assets = self.in_one_load();
        if let Some(found) = assets.find(path)? {
            return Ok(found);
        }
        #[cfg(feature = "creator")]
        if let Some(asset) = assets.find_in_creator_source(path, Wanted::Any)? {
            return Ok(asset.key());
        }
        Err(assets.not_found(path))
    }

    /// The bytes of a file.
    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.read_located(&self.locate(path)?)
    }

    pub(crate) fn read_located(&self, path: &str) -> Result<Vec<u8>> {
        let load = self.load();
        if let Some(page) = load.seen().undecoded.get(path) {
            return Ok(page.file.clone());
        }
        #[cfg(feature = "creator")]
        if let Some(asset) = self.creator_asset(path)? {
            return asset.read(self);
        }
        self.read_from_source(path)
    }

    /// Every read goes through here, or the guard and the budget would miss it.
    pub(crate) fn read_from_source(&self, path: &str) -> Result<Vec<u8>> {
        let load = self.load();
        load.budget.check_cancel()?;
        self.keep_input(path);
        let (mut limits, room) = (self.limits().clone(), load.budget.bytes_left());
        let is_short_of_room = room < limits.unpacked_bytes;
        limits.unpacked_bytes = limits.unpacked_bytes.min(room);
        let file = self.source().read(path, &limits).map_err(|error| {
            let is_for_room = is_short_of_room && error.kind() == ErrorKind::LimitExceeded;
            let refusal = is_for_room.then(|| load.budget.charge("reading it", room + 1).err()).flatten();
            refusal.map_or(error, self.blame(path))
        })?;
        load.budget.work("reading it", file.len() as u64 / 4).map_err(self.blame(path))?;
        Ok(file)
    }

    /// As [`locate`](Self::locate), with `None` for a file that is not there.
    pub(crate) fn find(&self, path: &str) -> Result<Option<String>> {
        let (assets, tidy) = (self.in_one_load(), path::tidy(path));
        if assets.has_file(&tidy)? {
            return Ok(Some(tidy));
        }
        #[cfg(feature = "creator")]
        if let Some(asset) = assets.find_in_creator(&tidy, Wanted::Any)? {
            return Ok(Some(asset.key()));
        }
        if tidy.split('/').count() > MOST_LEVELS_SEARCHED {
            return Ok(None);
        }
        let load = assets.load();
        // An old listing is good enough to find a file that is there, but not to tell that there is none.
        let kept = |folder: &str| self.shared.listings.kept().get(folder).map(|(_, kept)| Arc::clone(kept));
        let by_old = assets.respelled(&tidy, &|folder| Ok(kept(folder).unwrap_or_default()));
        if let Ok(found) = by_old
            && assets.has_file(&found)?
        {
            return Ok(Some(found));
        }
        let found = assets.respelled(&tidy, &|folder| assets.listing(&load, folder))?;
        Ok(assets.has_file(&found)?.then_some(found))
    }

    /// As [`find`](Self::find), but only in the letter case given, which needs no folder to be listed.
    pub(crate) fn find_as_written(&self, path: &str) -> Result<Option<String>> {
        let tidy = path::tidy(path);
        Ok(self.has_file(&tidy)?.then_some(tidy))
    }

    /// The error for a file that [`find`](Self::find) did not find.
    pub(crate) fn not_found(&self, path: &str) -> Error {
        let (load, tidy) = (self.load(), path::tidy(path));
        #[cfg(feature = "creator")]
        if let Some(error) = self.not_in_creator(&tidy) {
            return error;
        }
        let explain = || {
            if !self.listing(&load, &tidy)?.names().is_empty() {
                return Err(self.blame(&tidy)(Error::invalid_argument("this is a folder, not a file")));
            }
            let neighbours = self.listing(&load, path::folder(&tidy))?;
            load.budget.work("looking for it", neighbours.names().len() as u64 * STEPS_FOR_A_NAME)?;
            Ok(did_you_mean(path::file_name(&tidy), neighbours.names().iter().map(String::as_str)))
        };
        match explain() {
            Ok(Some(help)) => no_such_file(self.source(), &tidy).with_help(help),
            Ok(None) => no_such_file(self.source(), &tidy),
            Err(error) => error,
        }
    }

    /// What is in a folder now. It is listed once in a load, and not at all while its revision stays.
    pub(crate) fn listing(&self, load: &Load, folder: &str) -> Result<Arc<Listing>> {
        let list = || {
            load.budget.work("looking for files", steps_to_reach(folder))?;
            let revision = self.source().revision(folder);
            if let Some((listed_at, listing)) = self.shared.listings.kept().get(folder)
                && revision.is_some()
                && revision == *listed_at
            {
                return Ok(Arc::clone(listing));
            }
            let listing = Arc::new(Listing::new(self.source().list(folder)));
            load.budget.work("looking for files", listing.names().len() as u64 * STEPS_FOR_A_NAME)?;
            let mut kept = self.shared.listings.kept();
            if listing.names().is_empty() {
                kept.remove(folder);
            } else {
                if kept.len() >= MOST_LISTINGS_KEPT {
                    kept.clear();
                }
                kept.insert(folder.to_owned(), (revision, Arc::clone(&listing)));
            }
            Ok(listing)
        };
        load.once(|seen| &mut seen.listings, folder, list)
    }

    /// What is cached counts, so that the source need not have the file any more.
    fn has_file(&self, tidy: &str) -> Result<bool> {
        let load = self.load();
        load.budget.work("looking for files", tidy.len() as u64)?;
        if self.held().knows(tidy) {
            return Ok(true);
        }
        let ask = || {
            load.budget.work("looking for files", steps_to_reach(tidy))?;
            self.source().contains(tidy)
        };
        load.once(|seen| &mut seen.files, tidy, ask)
    }

    /// A tidy path with each part in the letter case of its listing. Parts that are in none stay.
    fn respelled(&self, tidy: &str, listing: &dyn Fn(&str) -> Result<Arc<Listing>>) -> Result<String> {
        let (mut folder, name) = (path::folder(tidy).to_owned(), path::file_name(tidy));
        if name.is_empty() {
            return Ok(tidy.to_owned());
        }
        if listing(&folder)?.names().is_empty() {
            folder = self.respelled(&folder, listing)?;
        }
        let listing = listing(&folder)?;
        let stored = listing.spelling(name).map_err(|error| self.blame(&path::join(&folder, name))(error))?;
        Ok(path::join(&folder, stored))
    }
}

/// A confined folder looks at each part of a path in turn.
fn steps_to_reach(path: &str) -> u64 {
    path.split('/').count() as u64 * (STEPS_FOR_A_NAME + path.len() as u64)
}
