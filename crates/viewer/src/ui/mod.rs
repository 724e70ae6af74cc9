//! The window's contents: one frame of input and panels.

mod bone_names;
mod browser;
mod canvas;
mod departure;
mod dialogs;
mod export;
mod frame_details;
mod gallery;
mod handles;
mod keys;
mod lens;
mod marks;
mod notices;
mod placing;
mod shelf;
mod slots;
mod surface;
#[cfg(test)]
mod tests;
mod theme;
mod thumbnails;
mod tiles;
mod toolbar;
mod transport;

use std::time::{Duration, Instant};

use eframe::egui::{self, CentralPanel, Context, Panel, Ui};
use marionet::{Color, Error, ErrorKind, Result};

use crate::Options;
use crate::model::{Camera, Contents, Hold, Search, Session, absolute, short_name};
use dialogs::Prompt;
use export::ExportDialog;
use gallery::Gallery;
use handles::Pointer;
use lens::Lens;
use surface::Surface;
use thumbnails::Thumbnails;

/// How often the window looks whether another thread has finished.
const BUSY_INTERVAL: Duration = Duration::from_millis(30);
/// Where thousands of files are watched, the pause is this many times as long as the poll.
const POLL_PAUSE: u32 = 20;
const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// One step of the arrow keys.
const STEP_SECONDS: f64 = 1.0 / 30.0;
/// After a stall, such as a file dialog, the animation goes on from where it was.
const LONGEST_FRAME_SECONDS: f32 = 0.25;

/// How the scene is looked at.
#[derive(Debug, Default)]
struct Look {
    camera: Camera,
    /// As the canvas was last shown.
    lens: Lens,
    /// `None` is the file's own. Straight alpha; a chequerboard shows through.
    background: Option<Color>,
    wireframe: bool,
    bones: bool,
    bone_names: bool,
    overdraw: bool,
}

/// What lasts only as long as one file is open.
#[derive(Debug, Default)]
struct Scratch {
    opened: u64,
    list_filter: String,
    slot_filter: String,
    entry_search: Search,
    shelf_search: Search,
    /// The picture that is being dragged.
    hold: Option<Hold>,
    /// Whether the present press took hold of one, even if Escape has let go since.
    drags_picture: bool,
    /// Whether the next click on the canvas sets the picture's grip.
    setting_grip: bool,
    pointer: Pointer,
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
    /// `None` without a window. The scene is then not painted, and files are asked for by path.
    surface: Option<Surface>,
    thumbnails: Thumbnails,
    gallery: Gallery,
    export: ExportDialog,
    prompt: Option<Prompt>,
    title: String,
}

impl App {
    pub(crate) fn in_window(context: &eframe::CreationContext<'_>, options: &Options) -> Result<Self> {
        let no_gpu = || Error::new(ErrorKind::Device, "the window has no GPU device");
        let surface = Surface::new(context.wgpu_render_state.clone().ok_or_else(no_gpu)?)?;
        Ok(Self::new(&context.egui_ctx, Some(surface), options))
    }

    fn new(context: &Context, surface: Option<Surface>, options: &Options) -> Self {
        theme::apply(context);
        let session = Session::new(options);
        let (watch, waker) = (session.watch.clone(), context.clone());
        std::thread::spawn(move || {
            while !watch.is_abandoned() {
                let started = Instant::now();
                if watch.poll() {
                    waker.request_repaint();
                }
                std::thread::sleep(POLL_INTERVAL.max(started.elapsed() * POLL_PAUSE));
            }
        });
        Self {
            session,
            look: Look { background: options.background, ..Look::default() },
            scratch: Scratch::default(),
            surface,
            thumbnails: Thumbnails::new(context),
            gallery: Gallery::default(),
            export: ExportDialog::default(),
            prompt: None,
            title: String::new(),
        }
    }

    fn frame(&mut self, ui: &mut Ui) {
        ui.input(|input| {
            self.session.dropped.extend(input.raw.dropped_files.iter().map(|file| absolute(file.path())))
        });
        self.session.update();
        self.take_keys(ui);
        if self.scratch.opened != self.session.opened {
            self.greet_new_file();
        }
        Panel::top("toolbar").frame(theme::bar()).show(ui, |ui| self.toolbar(ui));
        if self.session.browsing {
            CentralPanel::no_frame().frame(theme::side()).show(ui, |ui| self.gallery(ui));
        } else {
            self.gallery.is_showing = false;
            self.file_panels(ui);
        }
        self.path_prompt(ui);
        self.export_dialog(ui);
        self.departure_dialog(ui);
        self.end_frame(ui);
    }

    fn file_panels(&mut self, ui: &mut Ui) {
        if !self.is_held_still() {
            self.session.player.advance(ui.input(|input| input.stable_dt.min(LONGEST_FRAME_SECONDS)).into());
        }
        self.scratch.hovered_slot = None;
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
                Panel::right("details").frame(theme::side()).default_size(320.0).size_range(310.0..=560.0);
            panel.show(ui, |ui| if is_atlas { self.frame_details(ui) } else { self.slots(ui) });
        }
        if has_characters || self.session.player.duration() > 0.0 {
            Panel::bottom("transport").frame(theme::bar()).show(ui, |ui| self.transport(ui));
        }
        CentralPanel::no_frame().show(ui, |ui| self.canvas(ui));
    }

    fn end_frame(&mut self, ui: &Ui) {
        // A drag, or a number that is being typed, is one step however many frames it takes.
        if !ui.input(|input| input.pointer.any_down()) && !ui.ctx().text_edit_focused() {
            self.session.end_step();
        }
        self.thumbnails.end_frame();
        let title = format!(
            "{}{} – Marionet",
            self.subject_name(),
            if self.session.has_unsaved_work() { " *" } else { "" }
        );
        if title != self.title {
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        let is_moving = self.session.player.is_moving() && !self.session.browsing && !self.is_held_still();
        // What input has changed in this frame is missing from the panels that were drawn before it.
        if is_moving || ui.input(|input| !input.events.is_empty()) {
            ui.ctx().request_repaint();
        } else if self.session.is_busy() {
            ui.ctx().request_repaint_after(BUSY_INTERVAL);
        }
    }

    /// The file or folder on show.
    fn subject_name(&self) -> &str {
        let browsed = self.session.gallery.source().filter(|_| self.session.browsing);
        short_name(browsed.unwrap_or(self.session.file()))
    }

    fn has_dialog(&self) -> bool {
        self.prompt.is_some() || self.export.is_open || self.session.departure.is_some()
    }

    fn is_held_still(&self) -> bool {
        self.has_dialog() || self.scratch.setting_grip || self.scratch.pointer == Pointer::Taken
    }

    fn greet_new_file(&mut self) {
        self.scratch = Scratch { opened: self.session.opened, reveal_entry: true, ..Scratch::default() };
        self.look.camera = Camera::default();
        self.look.bones |=
            self.session.skeleton().is_some_and(|skeleton| skeleton.rig().textures().is_empty());
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }
}
