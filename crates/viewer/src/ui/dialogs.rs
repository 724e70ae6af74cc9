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
    Browse,
    Picture,
    LoadOutfit,
    SaveOutfit,
    Export,
}

impl Errand {
    fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a file",
            Self::Browse => "Browse a folder",
            Self::Picture => "Choose a picture or an atlas",
            Self::LoadOutfit => "Load an outfit",
            Self::SaveOutfit => "Save the outfit",
            Self::Export => "Export to",
        }
    }

    fn writes(self) -> bool {
        matches!(self, Self::SaveOutfit | Self::Export)
    }
}

#[derive(Debug)]
pub(super) struct Prompt {
    errand: Errand,
    path: String,
}

impl App {
    pub(super) fn ask_for_file(&mut self, errand: Errand) {
        let Some(path) = self.suggestion(errand) else { return };
        let dialog = FileDialog::new().set_title(errand.title()).set_directory(marionet::path::folder(&path));
        let asked = Instant::now();
        let answer = match errand {
            _ if self.surface.is_none() => None,
            _ if errand.writes() => dialog.set_file_name(marionet::path::file_name(&path)).save_file(),
            Errand::Browse => dialog.pick_folder(),
            _ => dialog.pick_file(),
        };
        match answer {
            Some(file) => self.finish(errand, &file),
            None if asked.elapsed() < FASTEST_CANCEL => self.prompt = Some(Prompt { errand, path }),
            None => {}
        }
    }

    /// Where to start. It ends in `/` unless there is a name to offer. `None` if there is nothing to save.
    fn suggestion(&self, errand: Errand) -> Option<String> {
        let browsed = self.session.gallery.source().filter(|_| self.session.browsing);
        let folder = absolute(&Path::new(".").join(browsed.unwrap_or(self.session.folder())));
        let stem = |name: &str| short_name(name).split('.').next().unwrap_or_default().to_owned();
        let name = match errand {
            Errand::SaveOutfit => match self.session.character()? {
                character if character.saved_as.is_some() => return character.saved_as.clone(),
                character => format!("{}.outfit.json", stem(&character.label)),
            },
            Errand::Export => {
                // With the stem alone, a PNG would have the name of the atlas's page.
                let playing = self.session.skeleton().and_then(|skeleton| skeleton.playing(0));
                let what =
                    playing.map_or("export".into(), |playing| playing.name().replace(['/', '\\', '%'], "-"));
                format!("{}-{what}{}", stem(self.session.file()), self.export.ending())
            }
            _ => String::new(),
        };
        Some(format!("{}/{name}", folder.trim_end_matches('/')))
    }

    pub(super) fn path_prompt(&mut self, ui: &Ui) {
        let Some(mut prompt) = self.prompt.take() else { return };
        let modal = Modal::new(Id::NULL.with("path")).frame(theme::dialog()).show(ui.ctx(), |ui| {
            ui.heading(prompt.errand.title());
            ui.add(TextEdit::singleline(&mut prompt.path).desired_width(520.0).margin(6)).request_focus();
            if prompt.errand.writes() && Path::new(&prompt.path).is_file() {
                ui.colored_label(theme::ACCENT, "There is a file of this name already.");
            }
            let entered = ui.input(|input| input.key_pressed(Key::Enter));
            ui.horizontal(|ui| (ui.button("OK").clicked() || entered, ui.button("Cancel").clicked())).inner
        });
        let (accepted, cancelled) = modal.inner;
        if accepted {
            self.finish(prompt.errand, Path::new(prompt.path.trim()));
        } else if !cancelled && !modal.should_close() {
            self.prompt = Some(prompt);
        }
    }

    fn finish(&mut self, errand: Errand, file: &Path) {
        let file = absolute(file);
        self.session.notice = None;
        match errand {
            Errand::Open | Errand::Browse => self.session.open(&file),
            Errand::Picture => self.session.take_file(&file),
            Errand::LoadOutfit => self.session.wear(Some(file)),
            Errand::SaveOutfit => self.session.save_outfit(&file),
            Errand::Export => self.start_export(&file),
        }
    }
}
