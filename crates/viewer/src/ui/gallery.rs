//! A whole folder as thumbnails, with search.

use eframe::egui::{Align, Key, Layout, Panel, TextEdit, Ui, vec2};
use marionet::AssetKind;

use super::tiles::Tiles;
use super::{App, theme};
use crate::model::{Listing, Search};

const TILE: f32 = 148.0;

#[derive(Debug, Default)]
pub(super) struct Gallery {
    search: Search<(u64, Option<AssetKind>)>,
    kind: Option<AssetKind>,
    /// The folder that the search was typed for.
    folder: String,
    /// Whether it was shown in the last frame too.
    pub(super) is_showing: bool,
}

impl App {
    pub(super) fn gallery(&mut self, ui: &mut Ui) {
        let area = ui.available_rect_before_wrap();
        match self.session.gallery.listing.clone() {
            Some(listing) => self.tiles(ui, &listing),
            None if self.session.gallery.is_busy() => {
                ui.centered_and_justified(|ui| ui.label(theme::note("Looking through the folder…")));
            }
            None => {}
        }
        self.notice(&mut super::notices::over(ui, area));
    }

    fn tiles(&mut self, ui: &mut Ui, listing: &std::sync::Arc<Listing>) {
        if self.gallery.folder != listing.source {
            self.gallery = Gallery { folder: listing.source.clone(), ..Gallery::default() };
        }
        let bar = Panel::top("search").frame(eframe::egui::Frame::NONE).show_separator_line(false);
        let is_entered = bar.show(ui, |ui| self.search_bar(ui, listing)).inner;
        let Gallery { search, kind, .. } = &mut self.gallery;
        let id = format!("{} {kind:?} {}", listing.source, search.text);
        let entries = listing
            .entries
            .iter()
            .enumerate()
            .filter(|(_, entry)| kind.is_none_or(|kind| kind == entry.kind));
        let shown =
            search.hits((listing.edition, *kind), entries.map(|(place, entry)| (place, entry.name.as_str())));
        if shown.is_empty() {
            let cause = if listing.entries.is_empty() {
                "This folder holds nothing to show."
            } else {
                "Nothing has that name."
            };
            ui.centered_and_justified(|ui| ui.label(theme::note(cause)));
            return;
        }
        let tiles =
            Tiles { listing, shown, side: TILE, has_captions: true, marked: Some(self.session.file()) };
        let first = is_entered.then(|| &listing.entries[shown[0]]);
        if let Some(key) = tiles.show(ui, &id, &mut self.thumbnails).or(first).map(|entry| entry.key.clone())
        {
            self.session.open(&key);
        }
    }

    /// Returns whether Enter was pressed in it.
    fn search_bar(&mut self, ui: &mut Ui, listing: &Listing) -> bool {
        let gallery = &mut self.gallery;
        let bar = ui.horizontal(|ui| {
            let edit = TextEdit::singleline(&mut gallery.search.text).hint_text("Search by name or folder");
            let edit = ui.add(edit.margin(vec2(6.0, 4.0)).desired_width(220.0));
            if !std::mem::replace(&mut gallery.is_showing, true) {
                edit.request_focus();
            }
            ui.selectable_value(&mut gallery.kind, None, format!("All {}", listing.entries.len()));
            for (kind, name) in Listing::KINDS.into_iter().filter(|(kind, _)| listing.count(*kind) > 0) {
                ui.selectable_value(&mut gallery.kind, Some(kind), format!("{name} {}", listing.count(kind)));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let refresh = eframe::egui::Button::new("Refresh");
                if ui.add_enabled(!self.session.gallery.is_busy(), refresh).clicked() {
                    self.session.browse(&listing.source);
                }
            });
            edit.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
        });
        ui.add_space(8.0);
        bar.inner
    }
}
