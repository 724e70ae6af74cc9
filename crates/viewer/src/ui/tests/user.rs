//! Stands for a person at the window: reads the text on it, and uses the pointer and the keys.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{
    Context, DroppedFile, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, ViewportCommand,
    ViewportEvent, ViewportId, pos2, vec2,
};
use marionet::glam::Vec2;
use marionet::{Color, CpuPainter, View};

use crate::Options;
use crate::model::tests::Art;
use crate::ui::App;
use crate::ui::handles::Handles;

const SCREEN: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1280.0, 780.0));
const FRAME_SECONDS: f64 = 1.0 / 30.0;

pub(super) struct User {
    pub(super) app: App,
    /// What the window has been told to do.
    pub(super) commands: Vec<ViewportCommand>,
    context: Context,
    input: RawInput,
    modifiers: Modifiers,
    time: f64,
    texts: Vec<(String, Rect)>,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl User {
    pub(super) fn start(options: &Options) -> Self {
        let context = Context::default();
        let app = App::new(&context, None, options);
        context.all_styles_mut(|style| style.animation_time = 0.0);
        let (commands, input, modifiers, texts) = Default::default();
        let mut user = Self { app, commands, context, input, modifiers, time: 0.0, texts };
        user.wait();
        user
    }

    pub(super) fn open(art: &Art, name: &str) -> Self {
        Self::start(&Options { input: Some(art.file(name).into()), ..Options::default() })
    }

    pub(super) fn frame(&mut self) {
        self.time += FRAME_SECONDS;
        let input =
            RawInput { screen_rect: Some(SCREEN), time: Some(self.time), ..std::mem::take(&mut self.input) };
        let mut output = self.context.run_ui(input, |ui| self.app.frame(ui));
        self.commands
            .extend(output.viewport_output.values_mut().flat_map(|viewport| viewport.commands.drain(..)));
        let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
            Shape::Text(text) => {
                let area = text.galley.rect.translate(text.pos.to_vec2());
                clipped.clip_rect.contains(area.center()).then(|| (text.galley.text().to_owned(), area))
            }
            _ => None,
        });
        self.texts = texts.collect();
        output.drop_without_applying_deltas();
    }

    /// Until the other threads have nothing left to do.
    pub(super) fn wait(&mut self) {
        let started = Instant::now();
        let mut quiet_frames = 0;
        while quiet_frames < 3 {
            assert!(started.elapsed() < Duration::from_secs(300), "the viewer stays busy");
            self.frame();
            quiet_frames += 1;
            if self.app.session.is_busy() || self.app.thumbnails.counts().1 > 0 {
                quiet_frames = 0;
                std::thread::sleep(Duration::from_millis(20));
            }
        }
    }

    fn send(&mut self, event: Event) {
        self.input.events.push(event);
        self.frame();
    }

    pub(super) fn sees(&self, text: &str) -> bool {
        self.texts.iter().any(|(shown, _)| shown.contains(text))
    }

    /// The topmost place that says exactly this.
    #[track_caller]
    pub(super) fn find(&self, text: &str) -> Pos2 {
        let found = self.texts.iter().rfind(|(shown, _)| shown == text);
        let all = || self.texts.iter().map(|(shown, _)| shown).collect::<Vec<_>>();
        found.unwrap_or_else(|| panic!("no {text:?} among {:?}", all())).1.center()
    }

    pub(super) fn hold(&mut self, modifiers: Modifiers) {
        self.modifiers = modifiers;
        self.send(Event::ModifiersChanged(modifiers));
    }

    pub(super) fn move_to(&mut self, position: Pos2) {
        self.send(Event::PointerMoved(position));
    }

    pub(super) fn button(&mut self, pos: Pos2, pressed: bool) {
        self.move_to(pos);
        self.send(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: self.modifiers,
        });
    }

    pub(super) fn click_at(&mut self, position: Pos2) {
        self.button(position, true);
        self.button(position, false);
        self.wait();
    }

    #[track_caller]
    pub(super) fn click(&mut self, text: &str) {
        self.click_at(self.find(text));
    }

    pub(super) fn drag(&mut self, from: Pos2, to: Pos2) {
        self.button(from, true);
        self.move_to(from.lerp(to, 0.5));
        self.button(to, false);
        self.wait();
    }

    pub(super) fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.hold(modifiers);
        for pressed in [true, false] {
            self.send(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        }
        self.hold(Modifiers::NONE);
    }

    pub(super) fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    /// In place of what the focused box holds.
    pub(super) fn write(&mut self, text: &str) {
        self.press(Modifiers::COMMAND, Key::A);
        self.send(Event::Text(text.into()));
        self.wait();
    }

    /// Answers the box that asks for a path.
    pub(super) fn enter(&mut self, path: &str) {
        self.wait();
        self.write(path);
        self.key(Key::Enter);
        self.wait();
    }

    pub(super) fn drop_files(&mut self, files: &[&str]) {
        self.input.dropped_files = files.iter().map(|file| Arc::new(Dropped(file.into())) as _).collect();
        self.wait();
    }

    pub(super) fn close_window(&mut self) {
        self.input.viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
        self.wait();
    }

    pub(super) fn select(&mut self, slot: &str) {
        self.key(Key::Escape);
        let (box_place, text) = (self.find("SLOTS") + vec2(100.0, 26.0), format!("{slot} "));
        self.click_at(box_place);
        self.write(&text);
        self.click(slot);
    }

    pub(super) fn position(&self, point: Vec2) -> Pos2 {
        self.app.look.lens.position(point)
    }

    pub(super) fn handles(&self) -> Handles {
        Handles::new(&self.app.session.outline().expect("there are no handles"), self.app.look.lens)
    }

    /// Where on the screen the scene has exactly this colour. It is painted at half the screen's resolution.
    pub(super) fn area_of(&mut self, color: Color) -> Rect {
        const SIDE: u32 = 400;
        let lens = self.app.look.lens;
        let view = View::new(SIDE, SIDE).looking_at(lens.camera.center, lens.camera.zoom / 2.0);
        let picture =
            CpuPainter::new().paint(self.app.session.player.scene.draw(&view)).unwrap().into_image();
        let found = (0..).zip(picture.pixels()).filter(|(_, pixel)| **pixel == color);
        found.fold(Rect::NOTHING, |area, (place, _): (u32, _)| {
            let pixel = vec2((place % SIDE) as f32, (place / SIDE) as f32);
            let corner = lens.canvas.center() + pixel * 2.0 - vec2(SIDE as f32, SIDE as f32);
            area.union(Rect::from_min_size(corner, vec2(2.0, 2.0)))
        })
    }
}
