//! Asking for a file: with the system's dialog, or with a box of our own where there is none.

use std::path::Path;
use std::time::{Duration, Instant};

use eframe::egui::{Id, Key, Modal, TextEdit, Ui};
use rfd::FileDialog;

use super::{App, theme};
use crate::model::{absolute, short_name};

/// A missing dialog answers as a cancelled one does, but sooner than a person could.
const FASTEST_CANCEL: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Errand {
    Open,
    Picture,
    LoadOutfit,
    SaveOutfit,
}

impl Errand {
    fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a file",
            Self::Picture => "Choose a picture or an atlas",
            Self::LoadOutfit => "Load an outfit",
            Self::SaveOutfit => "Save the outfit",
        }
    }
}

#[derive(Debug)]
pub(super) struct Prompt {
    errand: Errand,
    path: String,
}

impl App {
    pub(super) fn ask_for_file(&mut self, errand: Errand) {
        let folder = absolute(&Path::new(".").join(self.session.folder()));
        let name = match (errand, self.session.characters.get(self.session.current)) {
            (Errand::SaveOutfit, None) => return,
            (Errand::SaveOutfit, Some(character)) => match &character.outfit_file {
                Some(file) => short_name(file).to_owned(),
                None => {
                    format!("{}.outfit.json", character.label.split(['.', '/']).next().unwrap_or_default())
                }
            },
            _ => String::new(),
        };
        let dialog = FileDialog::new().set_title(errand.title()).set_directory(&folder);
        let asked = Instant::now();
        let answer = if errand == Errand::SaveOutfit {
            dialog.set_file_name(&name).save_file()
        } else {
            dialog.pick_file()
        };
        match answer {
            Some(file) => self.finish(errand, &file),
            None if asked.elapsed() < FASTEST_CANCEL => {
                self.prompt = Some(Prompt { errand, path: format!("{folder}/{name}") })
            }
            None => {}
        }
    }

    pub(super) fn path_prompt(&mut self, ui: &Ui) {
        let Some(mut prompt) = self.prompt.take() else { return };
        let modal =
            Modal::new(Id::NULL.with("path")).frame(theme::side().corner_radius(8.0)).show(ui.ctx(), |ui| {
                ui.heading(prompt.errand.title());
                ui.add(TextEdit::singleline(&mut prompt.path).desired_width(520.0).margin(6)).request_focus();
                if prompt.errand == Errand::SaveOutfit && Path::new(&prompt.path).is_file() {
                    ui.colored_label(theme::ACCENT, "There is a file of this name already.");
                }
                let entered = ui.input(|input| input.key_pressed(Key::Enter));
                ui.horizontal(|ui| (ui.button("OK").clicked() || entered, ui.button("Cancel").clicked()))
                    .inner
            });
        let (accepted, cancelled) = modal.inner;
        if accepted {
            self.finish(prompt.errand, Path::new(prompt.path.trim()));
            ui.ctx().request_repaint();
        } else if !cancelled && !modal.should_close() {
            self.prompt = Some(prompt);
        }
    }

    fn finish(&mut self, errand: Errand, file: &Path) {
        let file = absolute(file);
        self.session.notice = None;
        match errand {
            Errand::Open => self.session.open(&file),
            Errand::Picture => self.session.take_file(&file),
            Errand::LoadOutfit => self.session.wear(Some(file)),
            Errand::SaveOutfit => self.session.save_outfit(&file),
        }
    }
}
