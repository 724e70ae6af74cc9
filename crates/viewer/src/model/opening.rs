//! Opening and reloading files, which are read on another thread.

use marionet::path;
use marionet::{AssetKind, Assets, InputGuard, Result, RigOptions};

use super::catalog::{is_folder, new_edition};
use super::character::Character;
use super::document::Document;
use super::files::{absolute, folder_on_disk};
use super::history::History;
use super::task::Task;
use super::watch::WatchedFiles;
use super::{Contents, Notice, Session};
use crate::Options;

const DEMO: &str = "demo.scene.json";

pub(super) type Loading = Task<(Assets, Result<Document>)>;

/// What would throw unsaved work away, and so waits for the user's word.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Departure {
    Open(String),
    Quit,
}

impl Session {
    /// Starts on what the command line names.
    pub(super) fn start(&mut self, options: &Options) {
        let input = options.input.as_deref().map_or(DEMO.into(), absolute);
        if is_folder(&input) {
            self.browse(&input);
        } else {
            self.open_with(input, rig_options(options));
        }
        self.first_choices =
            Some(options.clone()).filter(|options| !self.browsing || chooses_anything(options));
    }

    /// Takes up what other threads have finished, and starts what was waiting for it.
    pub(crate) fn update(&mut self) {
        self.take_listings();
        self.take_export();
        if let Some((assets, document)) = Task::finish(&mut self.loading) {
            self.take_document(assets, document);
        }
        if self.is_loading() {
            return;
        }
        if self.file.is_empty() && self.first_choices.is_some() {
            self.open_first_listed();
        } else if let Some(options) = self.first_choices.take() {
            self.choose_from(&options);
        } else if self.watch.take_change() {
            self.reload();
        }
        while !self.is_loading()
            && self.departure.is_none()
            && let Some(file) = self.dropped.pop_front()
        {
            self.take_file(&file);
        }
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// Whether [`update`](Self::update) has more to do.
    pub(crate) fn is_busy(&self) -> bool {
        self.is_loading()
            || self.gallery.is_busy()
            || self.shelf.is_busy()
            || self.export_progress().is_some()
    }

    /// Options for a skeleton, given with a folder, are for the first thing in it.
    fn open_first_listed(&mut self) {
        let Some(listing) = self.gallery.listing.clone() else { return };
        let is_drawable = |kind| matches!(kind, AssetKind::Skeleton | AssetKind::Scene);
        let drawable = listing.entries.iter().filter(|entry| is_drawable(entry.kind));
        match (drawable.min_by_key(|entry| &entry.name).or(listing.entries.first()), &self.first_choices) {
            (Some(entry), Some(options)) => self.open_with(entry.key.clone(), rig_options(options)),
            _ => self.first_choices = None,
        }
    }

    /// Opens a file or an asset key, or browses a folder. With unsaved work, it only sets `departure`.
    pub(crate) fn open(&mut self, key: &str) {
        if is_folder(key) {
            self.browse(key);
        } else if key == self.file && !matches!(self.contents(), Contents::Nothing) {
            self.browsing = false;
        } else if self.has_unsaved_work() {
            self.departure = Some(Departure::Open(key.to_owned()));
        } else {
            self.open_with(key.to_owned(), RigOptions::default());
        }
    }

    pub(crate) fn has_unsaved_work(&self) -> bool {
        self.characters.iter().any(Character::has_unsaved_work)
    }

    /// Counts all work as saved.
    pub(crate) fn give_up_work(&mut self) {
        for character in &mut self.characters {
            character.saved = character.attire.outfit.clone();
        }
    }

    fn open_with(&mut self, file: String, rig_options: RigOptions) {
        self.watch.clear();
        (self.folder, self.file, self.rig_options) = (folder_on_disk(&file).to_owned(), file, rig_options);
        (self.document, self.characters, self.shelf, self.history, self.notice) = Default::default();
        (self.current, self.entry, self.alone, self.browsing) = (0, 0, false, false);
        self.select(None);
        self.player.seek(0.0);
        self.player.playing = true;
        self.rebuild();
        self.reload();
    }

    /// Reads everything again. If that fails, what was shown stays.
    pub(crate) fn reload(&mut self) {
        let files = WatchedFiles::new(&self.folder, Some(self.watch.clone()));
        let assets = Assets::with_options(files, self.asset_options.clone()).with_guard(InputGuard::new());
        let (file, rig_options) = (self.file.clone(), self.rig_options.clone());
        let outfits: Vec<_> =
            self.characters.iter().map(|character| character.attire.outfit.clone()).collect();
        self.loading = Some(Task::start(move |cancel| {
            let mut assets = assets.with_cancel(cancel);
            let document = Document::load(&mut assets, &file, &rig_options);
            // Decoded here, they are in the cache when they are worn.
            outfits.iter().flat_map(|outfit| outfit.picture_keys()).for_each(|key| _ = assets.picture(key));
            (assets, document)
        }));
    }

    fn take_document(&mut self, assets: Assets, document: Result<Document>) {
        let is_first = matches!(self.contents(), Contents::Nothing);
        self.notice = match &document {
            Ok(_) => (!is_first).then(|| Notice::Done("Reloaded".into())),
            Err(error) => Some(Notice::Failed(error.clone())),
        };
        if document.is_err() && !is_first {
            return;
        }
        let entry_name = self.contents().entries().nth(self.entry).map(str::to_owned);
        (self.assets, self.document, self.edition) = (assets, document.unwrap_or_default(), new_edition());
        let entry = self.contents().entries().position(|name| Some(name) == entry_name.as_deref());
        self.entry = entry.unwrap_or(0);
        if is_first {
            self.alone = self.document.is_one_frame;
            self.opened += 1;
        }
        self.find_characters();
        self.rebuild();
        self.measure();
        self.restock();
    }

    /// Keeps the choices of each character whose label is still there.
    fn find_characters(&mut self) {
        let scene = self.document.contents.scene(0, false).unwrap_or_default();
        let labels =
            |characters: &[Character]| Vec::from_iter(characters.iter().map(|one| one.label.clone()));
        let old_labels = labels(&self.characters);
        let mut known = std::mem::take(&mut self.characters);
        for (node, skeleton) in scene.nodes().filter_map(|node| Some((node, node.skeleton()?))) {
            let label = node.name().unwrap_or_else(|| path::file_name(skeleton.rig().name())).to_owned();
            let mut character = match known.iter().position(|character| character.label == label) {
                Some(place) => Character { node: node.id(), ..known.remove(place) },
                None if matches!(self.contents(), Contents::Skeleton(_)) => {
                    Character::new(node.id(), label).with_first_look(skeleton)
                }
                None => Character::new(node.id(), label),
            };
            let was_saved = !character.has_unsaved_work();
            if let Err(error) = character.attire.read_again(skeleton, &self.assets) {
                self.notice = Some(Notice::Failed(error));
            }
            if was_saved {
                character.saved = character.attire.outfit.clone();
            }
            self.characters.push(character);
        }
        self.current = self.current.min(self.characters.len().saturating_sub(1));
        if labels(&self.characters) != old_labels {
            self.history = History::starting_at(self.attires());
        }
    }
}

fn rig_options(options: &Options) -> RigOptions {
    let mut rig_options = RigOptions::default();
    rig_options.atlas = options.atlas.as_deref().map(absolute);
    rig_options.premultiplied_alpha = options.premultiplied_alpha;
    rig_options
}

fn chooses_anything(options: &Options) -> bool {
    let Options { animation, outfit, skins, swaps, .. } = options;
    animation.is_some()
        || outfit.is_some()
        || !(skins.is_empty() && swaps.is_empty())
        || rig_options(options) != RigOptions::default()
}
