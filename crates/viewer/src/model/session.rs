//! The open file together with the user's choices.

use std::path::Path;

use marionet::glam::Vec2;
use marionet::path;
use marionet::tools::{find_drawable, is_picture_name};
use marionet::{AssetKind, AssetOptions, Assets, Error, MemorySource, Rect, RigOptions, Scene, Skeleton};

use super::character::Character;
use super::document::{Contents, Document};
use super::files::{ATLAS_ENDINGS, SKELETON_ENDINGS, absolute, has_ending};
use super::player::Player;
use super::wardrobe::Shelf;
use super::watch::{Watch, WatchedFiles};
use crate::Options;

const DEMO: &str = "demo.scene.json";

/// The outcome of the last thing that was done.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Notice {
    Done(String),
    Failed(Error),
}

#[derive(Debug)]
pub(crate) struct Session {
    pub(crate) watch: Watch,
    pub(crate) player: Player,
    pub(crate) notice: Option<Notice>,
    /// The skeletons of the scene, and which of them the panels show.
    pub(crate) characters: Vec<Character>,
    pub(crate) current: usize,
    pub(crate) slot: Option<String>,
    pub(crate) shelf: Option<Shelf>,
    /// Goes up with each file that is opened.
    pub(crate) opened: u64,
    /// Goes up each time that files are read again.
    pub(crate) loads: u64,
    pub(super) assets: Assets,
    file: String,
    asset_options: AssetOptions,
    rig_options: RigOptions,
    document: Document,
    /// Choices that the file no longer allows.
    stale_choices: Vec<Error>,
    entry: usize,
    alone: bool,
    subject: Rect,
}

impl Session {
    pub(crate) fn new(options: &Options) -> Self {
        let mut session = Self {
            watch: Watch::default(),
            player: Player::default(),
            notice: None,
            characters: Vec::new(),
            current: 0,
            slot: None,
            shelf: None,
            opened: 0,
            loads: 0,
            assets: Assets::new(MemorySource::new()),
            file: String::new(),
            asset_options: options.assets.clone(),
            rig_options: RigOptions::default(),
            document: Document::default(),
            stale_choices: Vec::new(),
            entry: 0,
            alone: false,
            subject: Rect::default(),
        };
        let mut rig_options = RigOptions::default();
        rig_options.atlas = options.atlas.as_deref().map(absolute);
        rig_options.premultiplied_alpha = options.premultiplied_alpha;
        session.open_with(options.input.as_deref().map_or(DEMO.into(), absolute), rig_options);
        session.choose_from(options);
        session
    }

    pub(crate) fn open(&mut self, file: &str) {
        self.open_with(file.to_owned(), RigOptions::default());
    }

    fn open_with(&mut self, file: String, rig_options: RigOptions) {
        self.watch.clear();
        (self.file, self.rig_options) = (file, rig_options);
        if path::is_absolute(&self.file) && Path::new(&self.file).is_dir() {
            self.assets = self.new_assets();
            // What `render` would draw comes first, and then anything else that shows.
            let drawable = find_drawable(&self.assets, &self.file).into_iter();
            let mut inside: Vec<String> = drawable.map(|(name, _)| path::join(&self.file, &name)).collect();
            inside.extend(self.files_in(&self.file));
            let viewable = |file: &&String| {
                !matches!(self.assets.identify(file), Ok(AssetKind::Unknown | AssetKind::Outfit))
            };
            self.file = inside.iter().find(viewable).unwrap_or(&self.file).clone();
            self.watch.clear();
        }
        (self.document, self.characters, self.slot, self.shelf) = Default::default();
        (self.current, self.entry, self.alone) = (0, 0, false);
        self.opened += 1;
        self.player.seek(0.0);
        self.player.playing = true;
        self.load();
    }

    /// Reads everything again. If that fails, what was shown stays.
    pub(crate) fn reload(&mut self) {
        if self.load() {
            self.notice = Some(Notice::Done("Reloaded".into()));
        }
    }

    pub(crate) fn reload_if_changed(&mut self) {
        if self.watch.take_change() {
            self.reload();
        }
    }

    fn new_assets(&self) -> Assets {
        let demo = if path::is_absolute(&self.file) { MemorySource::new() } else { marionet::demo::source() };
        let files = WatchedFiles { watch: self.watch.clone(), home: self.folder().to_owned(), demo };
        Assets::with_options(files, self.asset_options.clone())
    }

    fn load(&mut self) -> bool {
        let mut assets = self.new_assets();
        let loaded = Document::load(&mut assets, &self.file, &self.rig_options);
        self.notice = loaded.as_ref().err().cloned().map(Notice::Failed);
        if loaded.is_ok() || matches!(self.document.contents, Contents::Nothing) {
            let entry_name = self.contents().entries().get(self.entry).map(|name| (*name).to_owned());
            (self.assets, self.document) = (assets, loaded.unwrap_or_default());
            let entries = self.contents().entries();
            self.entry = entries.iter().position(|name| Some(*name) == entry_name.as_deref()).unwrap_or(0);
            self.loads += 1;
            self.find_characters();
            self.rebuild();
            self.measure();
            self.restock();
        }
        !matches!(self.notice, Some(Notice::Failed(_)))
    }

    /// Keeps the choices of each character whose label is still there.
    fn find_characters(&mut self) {
        let scene = self.document.contents.scene(0, false).unwrap_or_default();
        let mut known = std::mem::take(&mut self.characters);
        for (node, skeleton) in scene.nodes().filter_map(|node| Some((node, node.skeleton()?))) {
            let label = node.name().unwrap_or_else(|| path::file_name(skeleton.rig().name())).to_owned();
            let character = match known.iter().position(|character| character.label == label) {
                Some(place) => Character { node: node.id(), ..known.remove(place) },
                None if matches!(self.contents(), Contents::Skeleton(_)) => {
                    first_look(skeleton, Character::new(node.id(), label))
                }
                None => Character::new(node.id(), label),
            };
            self.characters.push(character);
        }
        self.current = self.current.min(self.characters.len().saturating_sub(1));
    }

    /// Makes the scene again from the file and the choices.
    fn rebuild(&mut self) {
        self.stale_choices.clear();
        let mut scene = self.document.contents.scene(self.entry, self.alone).unwrap_or_else(|error| {
            self.stale_choices.push(error);
            Scene::new()
        });
        for character in &self.characters {
            if let Ok(mut node) = scene.node_mut(character.node)
                && let Ok(skeleton) = node.skeleton()
            {
                self.stale_choices.extend(character.apply(skeleton, &self.assets, self.player.looping));
            }
        }
        self.player.load(scene);
    }

    fn measure(&mut self) {
        let sprite_box = self.player.scene.nodes().next().map(|node| node.bounds());
        let subject = match self.contents() {
            Contents::Scene(_, view) => Some(Rect { min: Vec2::ZERO, max: view.size() }),
            Contents::Frames(_) => sprite_box,
            _ => self.player.reach(),
        };
        self.subject = subject.unwrap_or(Rect::new(-100.0, -100.0, 200.0, 200.0));
    }

    /// Changes the current character's choices. A change that cannot be applied is undone and reported.
    pub(super) fn choose(&mut self, change: impl FnOnce(&mut Character)) {
        let Some(character) = self.characters.get_mut(self.current) else { return };
        let (before, known_faults) = (character.clone(), self.stale_choices.clone());
        change(character);
        let reframes = (&character.animation, &character.skins) != (&before.animation, &before.skins);
        self.rebuild();
        if let Some(error) = self.stale_choices.iter().find(|error| !known_faults.contains(error)) {
            self.notice = Some(Notice::Failed(error.clone()));
            self.characters[self.current] = before;
            self.rebuild();
        } else if reframes {
            self.measure();
        }
    }

    /// `None` is the setup pose.
    pub(crate) fn play(&mut self, animation: Option<&str>) {
        self.player.seek(0.0);
        self.choose(|character| character.animation = Some(animation.map(str::to_owned)));
    }

    pub(crate) fn set_skins(&mut self, skins: Vec<String>) {
        self.choose(|character| character.skins = Some(skins));
    }

    pub(crate) fn set_looping(&mut self, looping: bool) {
        self.player.looping = looping;
        self.rebuild();
    }

    /// Selects a frame or a frame animation, and whether a frame is shown alone or on its page.
    pub(crate) fn show_entry(&mut self, entry: usize, alone: bool) {
        (self.entry, self.alone) = (entry, alone);
        self.player.seek(0.0);
        self.rebuild();
        self.measure();
    }

    /// Gives the skeleton another atlas.
    pub(super) fn set_atlas(&mut self, atlas: &str) {
        self.rig_options.atlas = Some(atlas.to_owned());
        self.load();
    }

    pub(crate) fn file(&self) -> &str {
        &self.file
    }

    /// Empty for the demo.
    pub(crate) fn folder(&self) -> &str {
        path::folder(&self.file)
    }

    pub(crate) fn contents(&self) -> &Contents {
        &self.document.contents
    }

    pub(crate) fn entry(&self) -> usize {
        self.entry
    }

    pub(crate) fn is_alone(&self) -> bool {
        self.alone
    }

    /// What the camera should fit, in scene space.
    pub(crate) fn subject(&self) -> Rect {
        self.subject
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.document.warnings.iter().cloned().chain(self.stale_choices.iter().map(Error::to_string))
    }

    /// The current character as it is posed now.
    pub(crate) fn skeleton(&self) -> Option<&Skeleton> {
        self.player.scene.node(self.characters.get(self.current)?.node).ok()?.skeleton()
    }

    /// The files of a folder that look as if they open: skeletons and scenes, then atlases, then pictures.
    pub(crate) fn files_in(&self, folder: &str) -> Vec<String> {
        let rank = |name: &str| {
            let kinds = [
                has_ending(name, &SKELETON_ENDINGS),
                has_ending(name, &ATLAS_ENDINGS),
                is_picture_name(name),
            ];
            kinds.iter().position(|&is_of_kind| is_of_kind)
        };
        let mut names: Vec<_> = self
            .assets
            .source()
            .list(folder)
            .into_iter()
            .filter_map(|name| Some((rank(&name)?, name)))
            .collect();
        names.sort_unstable();
        names.iter().map(|(_, name)| path::join(folder, name)).collect()
    }
}

/// A skeleton opened by itself plays something, and wears a skin if it would show little without one.
fn first_look(skeleton: &Skeleton, character: Character) -> Character {
    let rig = skeleton.rig();
    let usual =
        |name: &str| ["idle", "walk", "run"].into_iter().position(|usual| name.eq_ignore_ascii_case(usual));
    let moving = rig
        .animations()
        .min_by_key(|animation| (usual(animation.name()).unwrap_or(usize::MAX), animation.duration() <= 0.0));
    let fullest = rig.skins().min_by_key(|skin| std::cmp::Reverse(skin.attachments().count()));
    Character {
        animation: moving.map(|animation| Some(animation.name().to_owned())),
        skins: fullest.filter(|skin| !skin.is_default()).map(|skin| vec![skin.name().to_owned()]),
        ..character
    }
}
