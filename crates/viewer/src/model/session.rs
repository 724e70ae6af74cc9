//! The open file together with the user's choices.

use std::collections::VecDeque;

use marionet::glam::Vec2;
use marionet::{AssetOptions, Assets, Error, MemorySource, Rect, RigOptions, Scene, Skeleton};

use super::attire::Attire;
use super::catalog::Catalog;
use super::character::Character;
use super::document::{Contents, Document};
use super::export::Exporter;
use super::history::History;
use super::opening::{Departure, Loading};
use super::player::Player;
use super::watch::Watch;
use crate::Options;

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
    pub(super) slot: Option<String>,
    /// Which of the slot's swaps and overlays is adjusted. `None` is the top one that shows.
    pub(crate) picture: Option<usize>,
    /// Whether the next picture is added to the slot, and replaces nothing.
    pub(crate) adding_overlay: bool,
    /// The folder that is browsed, and whether that is what the window shows.
    pub(crate) gallery: Catalog,
    pub(crate) browsing: bool,
    /// Pictures on offer for swaps.
    pub(crate) shelf: Catalog,
    /// Files to take in turn, each when the one before has opened.
    pub(crate) dropped: VecDeque<String>,
    pub(crate) departure: Option<Departure>,
    /// Goes up with each file that is opened.
    pub(crate) opened: u64,
    /// Changes each time that files are read again.
    pub(crate) edition: u64,
    pub(super) assets: Assets,
    pub(super) file: String,
    pub(super) folder: String,
    pub(super) asset_options: AssetOptions,
    pub(super) rig_options: RigOptions,
    /// The command line's, until there is something to apply them to.
    pub(super) first_choices: Option<Options>,
    pub(super) loading: Option<Loading>,
    pub(super) document: Document,
    pub(super) exporter: Exporter,
    pub(super) history: History<Vec<Attire>>,
    pub(super) entry: usize,
    pub(super) alone: bool,
    /// Choices that the file no longer allows.
    stale_choices: Vec<Error>,
    idle_settings: Vec<String>,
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
            picture: None,
            adding_overlay: false,
            gallery: Catalog::default(),
            browsing: false,
            shelf: Catalog::default(),
            dropped: VecDeque::new(),
            departure: None,
            opened: 0,
            edition: 0,
            assets: Assets::new(MemorySource::new()),
            file: String::new(),
            folder: String::new(),
            asset_options: options.assets.clone(),
            rig_options: RigOptions::default(),
            first_choices: None,
            loading: None,
            document: Document::default(),
            exporter: Exporter::default(),
            history: History::default(),
            entry: 0,
            alone: false,
            stale_choices: Vec::new(),
            idle_settings: Vec::new(),
            subject: Rect::new(-100.0, -100.0, 200.0, 200.0),
        };
        session.start(options);
        session
    }

    /// Makes the scene again from the file and the choices.
    pub(super) fn rebuild(&mut self) {
        self.stale_choices.clear();
        self.idle_settings.clear();
        let mut scene = self.document.contents.scene(self.entry, self.alone).unwrap_or_else(|error| {
            self.stale_choices.push(error);
            Scene::new()
        });
        for character in &self.characters {
            if let Ok(mut node) = scene.node_mut(character.node)
                && let Ok(skeleton) = node.skeleton()
            {
                self.stale_choices.extend(character.apply(skeleton, &self.assets, self.player.looping));
                self.idle_settings.extend(skeleton.dress_warnings());
            }
        }
        self.player.load(scene);
    }

    /// Makes room for a picture that has grown. One that has shrunk does not make the view jump.
    fn widen(&mut self) {
        let before = self.subject;
        self.measure();
        self.subject = self.subject.union(before);
    }

    pub(crate) fn measure(&mut self) {
        let sprite_box = self.player.scene.nodes().next().map(|node| node.bounds());
        let subject = match self.contents() {
            Contents::Scene(_, view) => Some(Rect { min: Vec2::ZERO, max: view.size() }),
            Contents::Frames(_) => sprite_box,
            _ => self.player.reach(),
        };
        self.subject = subject.unwrap_or(self.subject);
    }

    /// Changes the current character's choices. A change that cannot be applied is undone and reported.
    pub(super) fn choose(&mut self, change: impl FnOnce(&mut Character)) {
        let Some(character) = self.characters.get_mut(self.current) else { return };
        let (before, known_faults) = (character.clone(), self.stale_choices.clone());
        change(character);
        let reframes = (&character.animation, &character.second, &character.attire.skins)
            != (&before.animation, &before.second, &before.attire.skins);
        self.rebuild();
        if let Some(error) = self.stale_choices.iter().find(|error| !known_faults.contains(error)) {
            self.notice = Some(Notice::Failed(error.clone()));
            self.characters[self.current] = before;
            self.rebuild();
        } else if reframes {
            self.measure();
        }
    }

    /// Makes one step to undo of all changes since the last call, such as those of a whole drag.
    pub(crate) fn end_step(&mut self) {
        if self.history.record(self.attires()) {
            self.widen();
        }
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub(crate) fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub(crate) fn undo(&mut self) {
        self.travel(History::undo);
    }

    pub(crate) fn redo(&mut self) {
        self.travel(History::redo);
    }

    fn travel(&mut self, step: fn(&mut History<Vec<Attire>>) -> Option<&Vec<Attire>>) {
        self.end_step();
        let Some(attires) = step(&mut self.history) else { return };
        for (character, attire) in self.characters.iter_mut().zip(attires) {
            character.attire.clone_from(attire);
        }
        self.rebuild();
        self.widen();
    }

    pub(super) fn attires(&self) -> Vec<Attire> {
        self.characters.iter().map(|character| character.attire.clone()).collect()
    }

    /// `None` is the setup pose.
    pub(crate) fn play(&mut self, animation: Option<&str>) {
        self.player.seek(0.0);
        self.choose(|character| character.animation = Some(animation.map(str::to_owned)));
    }

    /// Plays an animation over the first, with a weight from 0 to 1.
    pub(crate) fn play_second(&mut self, animation: Option<String>, weight: f32) {
        self.choose(|character| (character.second, character.second_weight) = (animation, weight));
    }

    pub(crate) fn set_skins(&mut self, skins: Vec<String>) {
        self.choose(|character| character.attire.skins = Some(skins));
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

    /// Selects a slot of the current character, or none.
    pub(crate) fn select(&mut self, slot: Option<String>) {
        (self.slot, self.picture, self.adding_overlay) = (slot, None, false);
    }

    pub(crate) fn slot(&self) -> Option<&str> {
        self.slot.as_deref()
    }

    /// An asset key. Empty while only a folder is open.
    pub(crate) fn file(&self) -> &str {
        &self.file
    }

    /// Where the open file lies on disk. Empty for the demo.
    pub(crate) fn folder(&self) -> &str {
        &self.folder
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
        let written = self.document.warnings.iter().chain(&self.idle_settings).cloned();
        written.chain(self.stale_choices.iter().map(Error::to_string))
    }

    pub(crate) fn character(&self) -> Option<&Character> {
        self.characters.get(self.current)
    }

    /// The current character as it is posed now.
    pub(crate) fn skeleton(&self) -> Option<&Skeleton> {
        self.player.scene.node(self.character()?.node).ok()?.skeleton()
    }
}
