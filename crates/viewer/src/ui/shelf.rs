//! The grid of pictures that a slot can wear.

use eframe::egui::{ComboBox, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2};

use super::dialogs::Errand;
use super::{App, theme};
use crate::model::{Shelf, short_name};

const CELL: f32 = 62.0;
/// With no more pictures than this, a search box is only in the way.
const FEW: usize = 24;

impl App {
    pub(super) fn shelf(&mut self, ui: &mut Ui, slot: &str) {
        ui.horizontal(|ui| {
            self.shelf_sources(ui);
            if ui.button("File…").on_hover_text("A picture or an atlas. Or drop one on the window").clicked()
            {
                self.ask_for_file(Errand::Picture);
            }
        });
        let Some(shelf) = self.session.shelf.take() else { return };
        let chosen = self.picture_grid(ui, &shelf, slot);
        self.session.shelf = Some(shelf);
        if let Some(key) = chosen {
            self.session.notice = None;
            self.session.swap(slot, &key);
        }
    }

    fn shelf_sources(&mut self, ui: &mut Ui) {
        let folder = self.session.folder().to_owned();
        let label = |source: &str| {
            if source == folder { "Pictures in this folder" } else { short_name(source) }.to_owned()
        };
        let current = self.session.shelf.as_ref().map(|shelf| shelf.source.clone()).unwrap_or_default();
        let sources = ComboBox::from_id_salt("shelf").selected_text(label(&current));
        sources.width(ui.available_width() - 64.0).truncate().show_ui(ui, |ui| {
            for source in self.session.shelf_sources() {
                if ui.selectable_label(source == current, label(&source)).clicked() {
                    self.session.stock(&source);
                }
            }
        });
    }

    /// Returns the key of the picture that was clicked.
    fn picture_grid(&mut self, ui: &mut Ui, shelf: &Shelf, slot: &str) -> Option<String> {
        let passes = (shelf.pictures.len() > FEW)
            .then(|| theme::filter(ui, &mut self.scratch.shelf_filter, "Find a picture"));
        let shown = shelf
            .pictures
            .iter()
            .filter(|(key, _)| passes.as_ref().is_none_or(|passes| passes(short_name(key))));
        let shown: Vec<_> = shown.collect();
        let worn = self.session.edit_of(slot).and_then(|edit| edit.picture.as_ref());
        let gap = ui.spacing().item_spacing.x;
        let columns = ((ui.available_width() + gap) / (CELL + gap)).max(1.0) as usize;
        let mut chosen = None;
        let area = ScrollArea::vertical().id_salt("pictures").auto_shrink(false);
        area.show_rows(ui, CELL, shown.len().div_ceil(columns), |ui, rows| {
            for row in shown.chunks(columns).skip(rows.start).take(rows.len()) {
                ui.horizontal(|ui| {
                    for (key, frame) in row {
                        let cell = ui
                            .allocate_response(Vec2::splat(CELL), Sense::click())
                            .on_hover_text(short_name(key));
                        let ring =
                            if worn == Some(key) { Stroke::new(2.0, theme::ACCENT) } else { Stroke::NONE };
                        ui.painter().rect(
                            cell.rect,
                            5.0,
                            ui.style().interact(&cell).bg_fill,
                            ring,
                            StrokeKind::Inside,
                        );
                        let load = || frame.clone().or_else(|| self.session.picture(key).ok());
                        self.thumbnails.show(ui, cell.rect.shrink(5.0), key, self.session.loads, load);
                        if cell.clicked() {
                            chosen = Some(key.clone());
                        }
                    }
                });
            }
        });
        chosen
    }
}
