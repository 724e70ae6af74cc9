//! What the keyboard does.

use eframe::egui::{Key, Modifiers, Popup, Ui};
use marionet::glam::Vec2;

use super::dialogs::Errand;
use super::{App, STEP_SECONDS};

const SCALE_STEP: f32 = 1.05;

/// Shift and Alt may be down too.
fn pressed(ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
    ui.input_mut(|input| input.consume_key(modifiers, key))
}

/// -1, 0 or 1, from a pair of opposite keys.
fn way(ui: &Ui, modifiers: Modifiers, back: &[Key], on: &[Key]) -> f32 {
    let any = |keys: &[Key]| f32::from(keys.iter().any(|&key| pressed(ui, modifiers, key)));
    any(on) - any(back)
}

impl App {
    pub(super) fn take_keys(&mut self, ui: &Ui) {
        if self.has_dialog() || Popup::is_any_open(ui.ctx()) {
            return;
        }
        if self.scratch.hold.is_some() {
            if let Some(hold) = self.scratch.hold.take_if(|_| pressed(ui, Modifiers::NONE, Key::Escape)) {
                self.session.cancel_drag(hold);
            }
            return;
        }
        self.file_keys(ui);
        if ui.ctx().text_edit_focused() {
            return;
        }
        if !self.session.browsing {
            self.dressing_keys(ui);
            self.looking_keys(ui);
        } else if pressed(ui, Modifiers::NONE, Key::Escape) {
            self.session.toggle_browsing();
        }
    }

    fn file_keys(&mut self, ui: &Ui) {
        for (key, errand) in [(Key::O, Errand::Open), (Key::S, Errand::SaveOutfit)] {
            if pressed(ui, Modifiers::COMMAND, key) {
                self.ask_for_file(errand);
            }
        }
        if pressed(ui, Modifiers::COMMAND, Key::B) {
            self.session.toggle_browsing();
        }
        self.export.is_open |= pressed(ui, Modifiers::COMMAND, Key::E) && self.can_export();
    }

    fn dressing_keys(&mut self, ui: &Ui) {
        let (session, plain) = (&mut self.session, |key| pressed(ui, Modifiers::NONE, key));
        if pressed(ui, Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)
            || pressed(ui, Modifiers::COMMAND, Key::Y)
        {
            session.redo();
        }
        if pressed(ui, Modifiers::COMMAND, Key::Z) {
            session.undo();
        }
        if plain(Key::Delete) {
            session.remove_picture();
        }
        self.scratch.setting_grip ^= plain(Key::G);
        if plain(Key::Escape) && !std::mem::take(&mut self.scratch.setting_grip) {
            session.select(None);
            session.notice = None;
        }
        let (units, degrees) =
            if ui.input(|input| input.modifiers.shift) { (10.0, 15.0) } else { (1.0, 1.0) };
        let across = way(ui, Modifiers::COMMAND, &[Key::ArrowLeft], &[Key::ArrowRight]);
        let up = way(ui, Modifiers::COMMAND, &[Key::ArrowDown], &[Key::ArrowUp]);
        let turn_keys =
            [[Key::OpenBracket, Key::OpenCurlyBracket], [Key::CloseBracket, Key::CloseCurlyBracket]];
        let turn = way(ui, Modifiers::NONE, &turn_keys[0], &turn_keys[1]);
        let growth = way(ui, Modifiers::NONE, &[Key::Minus], &[Key::Plus, Key::Equals]);
        session.nudge(Vec2::new(across, up) * units, turn * degrees, SCALE_STEP.powf(growth));
    }

    fn looking_keys(&mut self, ui: &Ui) {
        let plain = |key| pressed(ui, Modifiers::NONE, key);
        let Self { look, session, .. } = self;
        look.wireframe ^= plain(Key::W);
        look.bones ^= plain(Key::B);
        look.bone_names ^= plain(Key::N);
        look.overdraw ^= plain(Key::O);
        if plain(Key::F) {
            look.camera.fitting = true;
            session.measure();
        }
        if plain(Key::Num1) {
            look.camera.zoom_about(Vec2::ZERO, look.camera.zoom.recip());
        }
        if plain(Key::R) {
            session.reload();
        }
        if plain(Key::Space) {
            session.player.toggle();
        }
        let across = way(ui, Modifiers::NONE, &[Key::ArrowLeft], &[Key::ArrowRight]);
        if across != 0.0 {
            session.player.step(f64::from(across) * STEP_SECONDS);
        }
        let down = way(ui, Modifiers::NONE, &[Key::ArrowUp], &[Key::ArrowDown]);
        if down != 0.0 {
            self.step_list(down as isize);
        }
    }
}
