//! The panels, and what keys and dropped files do.

mod browser;
mod canvas;
mod dialogs;
mod frame_details;
mod marks;
mod notices;
mod shelf;
mod slots;
mod surface;
mod theme;
mod thumbnails;
mod toolbar;
mod transport;

use std::time::Duration;

use eframe::egui::{self, CentralPanel, Key, Modifiers, Panel, Ui};
use marionet::{Color, Error, ErrorKind, Result};

use crate::Options;
use crate::model::{Camera, Contents, Session, absolute, short_name};
use dialogs::{Errand, Prompt};
use surface::Surface;
use thumbnails::Thumbnails;

const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// One step of the arrow keys.
const STEP_SECONDS: f64 = 1.0 / 30.0;
/// After a stall, such as a file dialog, the animation goes on from where it was.
const LONGEST_FRAME_SECONDS: f32 = 0.25;

/// How the scene is looked at.
#[derive(Debug, Default)]
struct Look {
    camera: Camera,
    /// `None` is the file's own. Straight alpha; a chequerboard shows through.
    background: Option<Color>,
    wireframe: bool,
    bones: bool,
    overdraw: bool,
}

/// What lasts only as long as one file is open.
#[derive(Debug, Default)]
struct Scratch {
    opened: u64,
    list_filter: String,
    slot_filter: String,
    shelf_filter: String,
    hovered_slot: Option<(usize, String)>,
    /// The selection was made elsewhere, so its list should scroll to it.
    reveal_entry: bool,
    reveal_slot: bool,
    /// The notice on show, and since when.
    notice_since: Option<(crate::model::Notice, f64)>,
}

pub(crate) struct App {
    session: Session,
    look: Look,
    scratch: Scratch,
    surface: Surface,
    thumbnails: Thumbnails,
    prompt: Option<Prompt>,
}

impl App {
    pub(crate) fn new(context: &eframe::CreationContext<'_>, options: Options) -> Result<Self> {
        let no_gpu = || Error::new(ErrorKind::Device, "the window has no GPU device");
        let surface = Surface::new(context.wgpu_render_state.clone().ok_or_else(no_gpu)?)?;
        theme::apply(&context.egui_ctx);
        let session = Session::new(&options);
        let (watch, waker) = (session.watch.clone(), context.egui_ctx.clone());
        std::thread::spawn(move || {
            while !watch.is_abandoned() {
                std::thread::sleep(POLL_INTERVAL);
                if watch.poll() {
                    waker.request_repaint();
                }
            }
        });
        let look = Look { background: options.background, ..Look::default() };
        Ok(Self {
            session,
            look,
            surface,
            scratch: Scratch::default(),
            thumbnails: Thumbnails::default(),
            prompt: None,
        })
    }

    fn take_input(&mut self, ui: &Ui) {
        let dropped: Vec<_> =
            ui.input(|input| input.raw.dropped_files.iter().map(|file| absolute(file.path())).collect());
        dropped.iter().for_each(|file| self.session.take_file(file));
        if ui.ctx().text_edit_focused() || self.prompt.is_some() {
            return;
        }
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        let plain = |key| pressed(Modifiers::NONE, key);
        for (key, errand) in [(Key::O, Errand::Open), (Key::S, Errand::SaveOutfit)] {
            if pressed(Modifiers::COMMAND, key) {
                self.ask_for_file(errand);
            }
        }
        let Self { look, session, .. } = self;
        look.wireframe ^= plain(Key::W);
        look.bones ^= plain(Key::B);
        look.overdraw ^= plain(Key::O);
        look.camera.fitting |= plain(Key::F);
        if plain(Key::Num1) {
            look.camera.zoom_about(Default::default(), look.camera.zoom.recip());
        }
        if plain(Key::R) {
            session.reload();
        }
        if plain(Key::Space) {
            session.player.toggle();
        }
        if plain(Key::Escape) {
            (session.slot, session.notice) = (None, None);
        }
        let way = |back, on| isize::from(plain(on)) - isize::from(plain(back));
        let (across, down) = (way(Key::ArrowLeft, Key::ArrowRight), way(Key::ArrowUp, Key::ArrowDown));
        if across != 0 {
            session.player.step(across as f64 * STEP_SECONDS);
        }
        if down != 0 {
            self.step_list(down);
        }
    }

    fn greet_new_file(&mut self, ui: &Ui) {
        self.scratch = Scratch { opened: self.session.opened, reveal_entry: true, ..Scratch::default() };
        self.look.camera = Camera::default();
        self.look.bones |=
            self.session.skeleton().is_some_and(|skeleton| skeleton.rig().textures().is_empty());
        let title = format!("{} – Marionet", short_name(self.session.file()));
        ui.ctx().send_viewport_cmd(egui::ViewportCommand::Title(title));
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.session.reload_if_changed();
        self.take_input(ui);
        if self.scratch.opened != self.session.opened {
            self.greet_new_file(ui);
        }
        self.session.player.advance(ui.input(|input| input.stable_dt.min(LONGEST_FRAME_SECONDS)).into());
        self.thumbnails.start_frame();
        self.scratch.hovered_slot = None;

        Panel::top("toolbar").frame(theme::bar()).show(ui, |ui| self.toolbar(ui));
        let is_atlas = matches!(self.session.contents(), Contents::Frames(_));
        let has_characters = !self.session.characters.is_empty();
        if has_characters || self.session.contents().entries().len() > usize::from(is_atlas) {
            Panel::left("browser")
                .frame(theme::side())
                .default_size(220.0)
                .size_range(170.0..=420.0)
                .show(ui, |ui| self.browser(ui));
        }
        if has_characters || is_atlas {
            let panel =
                Panel::right("details").frame(theme::side()).default_size(296.0).size_range(280.0..=520.0);
            panel.show(ui, |ui| if is_atlas { self.frame_details(ui) } else { self.slots(ui) });
        }
        if has_characters || self.session.player.duration() > 0.0 {
            Panel::bottom("transport").frame(theme::bar()).show(ui, |ui| self.transport(ui));
        }
        CentralPanel::no_frame().show(ui, |ui| self.canvas(ui));
        self.path_prompt(ui);
        if self.session.player.is_moving() || self.scratch.opened != self.session.opened {
            ui.ctx().request_repaint();
        }
    }
}
