//! What a folder or an atlas holds, listed on another thread.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use marionet::tools::{Job, list_assets};
use marionet::{AssetKind, Assets, CancelToken, Error, Result};

use super::files::{ATLAS_ENDINGS, has_ending};
use super::task::Task;
use super::watch::WatchedFiles;
use super::{Notice, Session};

/// What thumbnails of a folder keep of its textures and rigs.
const CACHE_BYTES: usize = 256 << 20;

#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) key: String,
    /// Its path below the folder.
    pub(crate) name: String,
    /// `Unknown` if it is known to be unreadable.
    pub(crate) kind: AssetKind,
    pub(crate) error: Option<Error>,
}

#[derive(Debug)]
pub(crate) struct Listing {
    pub(crate) source: String,
    pub(crate) edition: u64,
    /// What its keys are for.
    pub(crate) assets: Assets,
    /// By kind, then by name.
    pub(crate) entries: Vec<Entry>,
}

/// A listing, or the work on one.
#[derive(Debug, Default)]
pub(crate) struct Catalog {
    pub(crate) listing: Option<Arc<Listing>>,
    task: Option<Task<Result<Listing>>>,
    was_asked_for: bool,
}

/// A number that tells what was read at one time from all that was read at another.
pub(super) fn new_edition() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

impl Listing {
    /// The kinds in their order, each with its name.
    pub(crate) const KINDS: [(AssetKind, &str); 7] = [
        (AssetKind::Skeleton, "Skeletons"),
        (AssetKind::Scene, "Scenes"),
        (AssetKind::Animations, "Clips"),
        (AssetKind::Atlas, "Atlases"),
        (AssetKind::Frame, "Frames"),
        (AssetKind::Texture, "Pictures"),
        (AssetKind::Unknown, "Unreadable"),
    ];

    pub(crate) fn count(&self, kind: AssetKind) -> usize {
        let start = |place| self.entries.partition_point(|entry| rank(entry.kind) < place);
        start(rank(kind) + 1) - start(rank(kind))
    }

    fn of_folder(assets: Assets, folder: &str, cancel: &CancelToken) -> Result<Self> {
        let listed = list_assets(&assets, folder, &Job::new().with_cancel(cancel.clone()))?.into_iter();
        let mut entries: Vec<Entry> = listed
            .map(|asset| {
                let kind = if asset.error.is_some() { AssetKind::Unknown } else { asset.kind };
                Entry { key: asset.key, name: asset.name, kind, error: asset.error }
            })
            .collect();
        entries.sort_by_key(|entry| rank(entry.kind));
        Ok(Self { source: folder.to_owned(), edition: new_edition(), assets, entries })
    }

    fn of_atlas(assets: Assets, atlas: &str) -> Result<Self> {
        let entry = |name: &str| Entry {
            key: format!("{atlas}#{name}"),
            name: name.to_owned(),
            kind: AssetKind::Frame,
            error: None,
        };
        let entries = assets.atlas_frames(atlas)?.iter().map(|frame| entry(frame.name())).collect();
        Ok(Self { source: atlas.to_owned(), edition: new_edition(), assets, entries })
    }
}

fn rank(kind: AssetKind) -> usize {
    Listing::KINDS.iter().position(|(known, _)| *known == kind).unwrap_or(Listing::KINDS.len())
}

impl Catalog {
    pub(crate) fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub(crate) fn source(&self) -> Option<&str> {
        Some(&self.listing.as_ref()?.source)
    }

    fn start(&mut self, list: impl FnOnce(CancelToken) -> Result<Listing> + Send + 'static) {
        (self.task, self.was_asked_for) = (Some(Task::start(list)), true);
    }

    fn update(&mut self) -> Result<()> {
        if let Some(listing) = Task::finish(&mut self.task) {
            self.listing = Some(Arc::new(listing?));
        }
        Ok(())
    }
}

/// The demo's folder has no name.
pub(super) fn is_folder(key: &str) -> bool {
    key.is_empty() || (marionet::path::is_absolute(key) && Path::new(key).is_dir())
}

impl Session {
    /// Shows a folder's thumbnails. What is open stays open behind them.
    pub(crate) fn browse(&mut self, folder: &str) {
        let (assets, folder) = (self.assets_for_listing(folder), folder.to_owned());
        self.gallery.listing.take_if(|listing| listing.source != folder);
        self.gallery.start(move |cancel| Listing::of_folder(assets, &folder, &cancel));
        self.browsing = true;
    }

    /// Goes from the open file to the folder that was browsed last, or else to the file's own, and back.
    pub(crate) fn toggle_browsing(&mut self) {
        if self.browsing {
            self.browsing = self.file().is_empty();
        } else if self.gallery.listing.is_some() || self.gallery.is_busy() {
            self.browsing = true;
        } else {
            let folder = self.folder.clone();
            self.browse(&folder);
        }
    }

    /// Where pictures for swaps can come from: the browsed folder, the atlases beside the open file, and its folder.
    pub(crate) fn shelf_sources(&self) -> Vec<String> {
        let mut atlases = self.assets.source().list(self.folder());
        atlases.retain(|name| has_ending(name, &ATLAS_ENDINGS));
        // The skeleton's own parts are the least likely to be wanted.
        atlases.sort_by_cached_key(|name| (!has_ending(name, &["plist"]), name.clone()));
        let browsed = self.gallery.source().map(str::to_owned);
        let own = Some(self.folder().to_owned()).filter(|own| Some(own) != browsed.as_ref());
        let atlases = atlases.iter().map(|name| marionet::path::join(self.folder(), name));
        browsed.into_iter().chain(atlases).chain(own).collect()
    }

    /// Offers the pictures of an atlas or a folder for swaps.
    pub(crate) fn stock(&mut self, source: &str) {
        self.stock_first_of(source.to_owned(), Vec::new());
    }

    /// Nothing is listed until there is a slot to dress.
    pub(crate) fn stock_if_empty(&mut self) {
        if !self.shelf.was_asked_for {
            let mut sources = self.shelf_sources();
            self.stock_first_of(sources.remove(0), sources);
        }
    }

    /// An atlas is watched, so it may be what has changed.
    pub(super) fn restock(&mut self) {
        if let Some(atlas) = self.shelf.source().filter(|source| !is_folder(source)).map(str::to_owned) {
            self.stock(&atlas);
        }
    }

    fn stock_first_of(&mut self, source: String, others: Vec<String>) {
        if self.gallery.source() == Some(&source) {
            self.shelf = Catalog { listing: self.gallery.listing.clone(), task: None, was_asked_for: true };
            return;
        }
        let (watched, unwatched) = (self.assets.clone(), self.assets_for_listing(self.folder()));
        self.shelf.start(move |cancel| {
            let list = |source: &str| match is_folder(source) {
                true => Listing::of_folder(unwatched.clone(), source, &cancel),
                false => Listing::of_atlas(watched.clone(), source),
            };
            others.iter().fold(list(&source), |listed, other| listed.or_else(|_| list(other)))
        });
    }

    pub(super) fn take_listings(&mut self) {
        if let Err(error) = self.gallery.update().and(self.shelf.update()) {
            self.notice = Some(Notice::Failed(error));
        }
    }

    /// They watch nothing, and keep only so much.
    pub(super) fn assets_for_listing(&self, folder: &str) -> Assets {
        let mut options = self.asset_options.clone();
        options.cache_bytes.get_or_insert(CACHE_BYTES);
        Assets::with_options(WatchedFiles::new(folder, None), options)
    }
}
