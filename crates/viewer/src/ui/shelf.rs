//! The grid of pictures that a slot can wear.

use eframe::egui::{ComboBox, Ui};
use marionet::AssetKind;

use super::dialogs::Errand;
use super::tiles::Tiles;
use super::{App, theme};
use crate::model::short_name;

const TILE: f32 = 66.0;
/// With no more pictures than this, a search box is only in the way.
const FEW: usize = 12;

impl App {
    pub(super) fn shelf(&mut self, ui: &mut Ui) {
        self.session.stock_if_empty();
        ui.horizontal(|ui| {
            self.shelf_sources(ui);
            if ui.button("File…").on_hover_text("A picture or an atlas. Or drop one on the window").clicked()
            {
                self.ask_for_file(Errand::Picture);
            }
        });
        if self.session.shelf.is_busy() {
            ui.label(theme::note("Looking for pictures…"));
            return;
        }
        let Some(listing) = self.session.shelf.listing.clone() else { return };
        let search = &mut self.scratch.shelf_search;
        if listing.entries.len() > FEW || !search.text.is_empty() {
            theme::search_box(ui, &mut search.text, "Find a picture");
        }
        let id = format!("{} {}", listing.source, search.text);
        let entries = listing.entries.iter().enumerate();
        let pictures =
            entries.filter(|(_, entry)| matches!(entry.kind, AssetKind::Frame | AssetKind::Texture));
        let shown = search.hits(listing.edition, pictures.map(|(place, entry)| (place, entry.name.as_str())));
        if shown.is_empty() {
            ui.label(theme::note("No picture was found."));
        }
        let worn = self.session.selected_picture().and_then(|(_, picture)| picture.key);
        let tiles =
            Tiles { listing: &listing, shown, side: TILE, has_captions: false, marked: worn.as_deref() };
        if let Some(entry) = tiles.show(ui, &id, &mut self.thumbnails) {
            self.session.notice = None;
            self.session.put_on(&entry.key);
        }
    }

    fn shelf_sources(&mut self, ui: &mut Ui) {
        let folders = [Some(self.session.folder()), self.session.gallery.source()]
            .map(|folder| folder.map(str::to_owned));
        let label = |source: &str| match short_name(source) {
            "" => "All pictures".to_owned(),
            name if folders.iter().flatten().any(|folder| folder == source) => {
                format!("All pictures in {name}")
            }
            name => name.to_owned(),
        };
        let current = self.session.shelf.source().map(str::to_owned);
        let sources =
            ComboBox::from_id_salt("shelf").selected_text(current.as_deref().map_or(String::new(), label));
        sources.width(ui.available_width() - 64.0).truncate().show_ui(ui, |ui| {
            for source in self.session.shelf_sources() {
                if ui.selectable_label(Some(&source) == current.as_ref(), label(&source)).clicked() {
                    self.session.stock(&source);
                }
            }
        });
    }
}
