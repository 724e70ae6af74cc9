//! A scrolling grid of thumbnails, of which only the rows in view are made.

use std::sync::Arc;

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Color32, FontId, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};
use marionet::path;
use marionet::tools::thumbnail;

use super::theme;
use super::thumbnails::Thumbnails;
use crate::model::{Entry, Listing};

const PADDING: f32 = 5.0;
const LINE_HEIGHT: f32 = 16.0;

pub(super) struct Tiles<'a> {
    pub(super) listing: &'a Arc<Listing>,
    /// Places in the listing.
    pub(super) shown: &'a [usize],
    pub(super) side: f32,
    pub(super) has_captions: bool,
    /// The key of the one to ring.
    pub(super) marked: Option<&'a str>,
}

impl<'a> Tiles<'a> {
    /// Returns the one that was clicked. Each `id` is scrolled by itself.
    pub(super) fn show(&self, ui: &mut Ui, id: &str, thumbnails: &mut Thumbnails) -> Option<&'a Entry> {
        let gap = ui.spacing().item_spacing.x;
        let columns = ((ui.available_width() + gap) / (self.side + gap)).max(1.0) as usize;
        let size =
            vec2(self.side, self.side + if self.has_captions { 2.0 * LINE_HEIGHT + PADDING } else { 0.0 });
        let mut clicked = None;
        let area = ScrollArea::vertical().id_salt(id).auto_shrink(false);
        area.show_rows(ui, size.y, self.shown.len().div_ceil(columns), |ui, rows| {
            for row in self.shown.chunks(columns).skip(rows.start).take(rows.len()) {
                ui.horizontal(|ui| {
                    for &place in row {
                        if self.tile(ui, size, place, thumbnails) {
                            clicked = Some(&self.listing.entries[place]);
                        }
                    }
                });
            }
        });
        clicked
    }

    fn tile(&self, ui: &mut Ui, size: Vec2, place: usize, thumbnails: &mut Thumbnails) -> bool {
        let entry = &self.listing.entries[place];
        let tile = ui.allocate_response(size, Sense::click());
        let ring =
            if self.marked == Some(&entry.key) { Stroke::new(2.0, theme::ACCENT) } else { Stroke::NONE };
        ui.painter().rect(tile.rect, 5.0, ui.style().interact(&tile).bg_fill, ring, StrokeKind::Inside);
        let square = Rect::from_min_size(tile.rect.min, Vec2::splat(self.side)).shrink(PADDING);
        let prepare = || {
            let listing = Arc::clone(self.listing);
            move |side| {
                let Entry { key, error, .. } = &listing.entries[place];
                error.clone().map_or_else(|| thumbnail(&listing.assets, key, side), Err)
            }
        };
        let error = thumbnails.show(ui, square, (self.listing.edition, &entry.key), prepare);
        if self.has_captions {
            let name_color = if error.is_some() { theme::ERROR } else { theme::TEXT };
            caption(ui, square, 0.0, path::file_name(&entry.name), name_color);
            caption(ui, square, 1.0, path::folder(&entry.name), theme::FAINT);
        }
        let tile = tile.on_hover_ui(|ui| {
            ui.label(&entry.name);
            if let Some(error) = error {
                ui.colored_label(theme::ERROR, error.message());
            }
        });
        tile.clicked()
    }
}

fn caption(ui: &Ui, picture: Rect, line: f32, text: &str, color: Color32) {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), FontId::proportional(12.0), color);
    job.wrap = TextWrapping::truncate_at_width(picture.width());
    let text = ui.painter().layout_job(job);
    let corner =
        pos2(picture.center().x - text.size().x / 2.0, picture.bottom() + PADDING + line * LINE_HEIGHT);
    ui.painter().galley(corner, text, color);
}
