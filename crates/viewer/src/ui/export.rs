//! Asking what to export, and showing how far it has come.

use eframe::egui::{DragValue, Grid, Id, Modal, ProgressBar, Ui};

use super::dialogs::Errand;
use super::{App, theme};
use crate::model::{Contents, ExportSettings};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Format {
    name: &'static str,
    /// What follows the file's stem.
    ending: &'static str,
    is_still: bool,
}

const FORMATS: [Format; 10] = [
    Format { name: "PNG", ending: ".png", is_still: true },
    Format { name: "JPEG", ending: ".jpg", is_still: true },
    Format { name: "Layered PSD", ending: ".psd", is_still: true },
    Format { name: "GIF", ending: ".gif", is_still: false },
    Format { name: "WebP", ending: ".webp", is_still: false },
    Format { name: "APNG", ending: ".apng", is_still: false },
    Format { name: "MP4", ending: ".mp4", is_still: false },
    Format { name: "WebM", ending: ".webm", is_still: false },
    Format { name: "MOV", ending: ".mov", is_still: false },
    Format { name: "Numbered PNGs", ending: "-%04d.png", is_still: false },
];

#[derive(Debug)]
pub(super) struct ExportDialog {
    pub(super) is_open: bool,
    format: Format,
    scale: f32,
    fps: f64,
}

impl Default for ExportDialog {
    fn default() -> Self {
        Self { is_open: false, format: FORMATS[0], scale: 1.0, fps: 30.0 }
    }
}

impl ExportDialog {
    pub(super) fn ending(&self) -> &'static str {
        self.format.ending
    }

    fn controls(&mut self, ui: &mut Ui, moves: bool) {
        if !moves && !self.format.is_still {
            self.format = FORMATS[0];
        }
        for (is_still, what) in [(true, "This moment"), (false, "The animation")] {
            ui.label(theme::note(what));
            ui.horizontal(|ui| {
                if !(is_still || moves) {
                    ui.disable();
                }
                for format in FORMATS.into_iter().filter(|format| format.is_still == is_still) {
                    ui.selectable_value(&mut self.format, format, format.name);
                }
            });
            ui.end_row();
        }
        ui.label(theme::note("Size"));
        ui.add(DragValue::new(&mut self.scale).range(0.01..=16.0).speed(0.01).fixed_decimals(2).suffix("×"));
        ui.end_row();
        ui.label(theme::note("Frames a second"));
        ui.add_enabled(
            !self.format.is_still,
            DragValue::new(&mut self.fps).range(1.0..=120.0).max_decimals(0),
        );
        ui.end_row();
    }
}

impl App {
    pub(super) fn can_export(&self) -> bool {
        let is_exporting = self.session.export_progress().is_some();
        !(self.session.browsing || is_exporting || matches!(self.session.contents(), Contents::Nothing))
    }

    pub(super) fn export_dialog(&mut self, ui: &Ui) {
        if !self.export.is_open {
            return;
        }
        let moves = self.session.player.duration() > 0.0;
        let modal = Modal::new(Id::NULL.with("export")).frame(theme::dialog()).show(ui.ctx(), |ui| {
            ui.heading("Export");
            Grid::new("export")
                .num_columns(2)
                .spacing([14.0, 6.0])
                .show(ui, |ui| self.export.controls(ui, moves));
            ui.label(theme::note("It gets the background that is chosen in the toolbar."));
            ui.horizontal(|ui| (ui.button("Save as…").clicked(), ui.button("Cancel").clicked())).inner
        });
        let (accepted, cancelled) = modal.inner;
        self.export.is_open = !(accepted || cancelled || modal.should_close());
        if accepted {
            self.ask_for_file(Errand::Export);
        }
    }

    pub(super) fn start_export(&mut self, file: &str) {
        let ExportDialog { format, scale, fps, .. } = self.export;
        self.session.export(
            file,
            ExportSettings { still: format.is_still, scale, fps, background: self.look.background },
        );
    }

    pub(super) fn export_progress(&mut self, ui: &mut Ui, progress: f32) {
        ui.horizontal(|ui| {
            ui.label("Exporting");
            ui.add(ProgressBar::new(progress).desired_width(200.0).show_percentage());
            if ui.button("Stop").clicked() {
                self.session.stop_export();
            }
        });
    }
}
