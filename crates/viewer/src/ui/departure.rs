//! Asking before unsaved work is lost.

use eframe::egui::{Id, Modal, Ui, ViewportCommand};

use super::dialogs::Errand;
use super::{App, theme};
use crate::model::Departure;

impl App {
    pub(super) fn departure_dialog(&mut self, ui: &Ui) {
        if ui.input(|input| input.viewport().close_requested()) && self.session.has_unsaved_work() {
            ui.ctx().send_viewport_cmd(ViewportCommand::CancelClose);
            self.session.departure = Some(Departure::Quit);
        }
        if self.session.departure.is_none() || self.prompt.is_some() {
            return;
        }
        match self.session.characters.iter().position(|character| character.has_unsaved_work()) {
            Some(unsaved) => self.ask_to_save(ui, unsaved),
            None => match self.session.departure.take() {
                Some(Departure::Open(key)) => self.session.open(&key),
                _ => ui.ctx().send_viewport_cmd(ViewportCommand::Close),
            },
        }
    }

    fn ask_to_save(&mut self, ui: &Ui, unsaved: usize) {
        let modal = Modal::new(Id::NULL.with("departure")).frame(theme::dialog()).show(ui.ctx(), |ui| {
            ui.heading("The outfit is not saved");
            ui.label(format!("What {} wears would be lost.", self.session.characters[unsaved].label));
            ui.horizontal(|ui| ["Save it…", "Discard it", "Cancel"].map(|answer| ui.button(answer).clicked()))
                .inner
        });
        let [saves, discards, cancels] = modal.inner;
        if saves {
            self.session.current = unsaved;
            self.ask_for_file(Errand::SaveOutfit);
        } else if discards {
            self.session.give_up_work();
        } else if cancels || modal.should_close() {
            self.session.departure = None;
            self.session.dropped.clear();
        }
    }
}
