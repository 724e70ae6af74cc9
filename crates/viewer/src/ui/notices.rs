//! Errors, warnings and hints, laid over the top of the canvas.

use eframe::egui::{
    Align, Align2, Color32, FontId, Frame, Label, Layout, Rect, RichText, ScrollArea, Stroke, Ui, UiBuilder,
};

use super::App;
use super::theme::{self, ERROR};
use crate::model::{Contents, Notice};

const SUCCESS: Color32 = Color32::from_rgb(120, 215, 150);
const SUCCESS_SECONDS: f64 = 2.0;
/// A longer text stays for longer.
const LETTERS_A_SECOND: f64 = 15.0;

impl App {
    pub(super) fn notices(&mut self, ui: &mut Ui, area: Rect) {
        self.hint(ui, area);
        let ui = &mut over(ui, area);
        self.notice(ui);
        self.warnings(ui);
    }

    pub(super) fn notice(&mut self, ui: &mut Ui) {
        self.expire_notice(ui);
        if let Some(progress) = self.session.export_progress() {
            plate(ui, theme::FAINT, |ui| self.export_progress(ui, progress));
        }
        match self.session.notice.clone() {
            Some(Notice::Done(text)) => {
                plate(ui, SUCCESS, |ui| _ = ui.label(RichText::new(text).color(SUCCESS)))
            }
            Some(Notice::Failed(error)) => plate(ui, ERROR, |ui| {
                let place =
                    [error.file(), error.place()].into_iter().flatten().collect::<Vec<_>>().join(", ");
                if !place.is_empty() {
                    ui.label(RichText::new(place).color(ERROR));
                }
                ui.add(Label::new(error.message()).wrap());
                if let Some(help) = error.help() {
                    ui.add(Label::new(theme::note(help)).wrap());
                }
                let is_all_there_is =
                    matches!(self.session.contents(), Contents::Nothing) && !self.session.browsing;
                if !is_all_there_is && ui.button("Dismiss").clicked() {
                    self.session.notice = None;
                }
            }),
            None => {}
        }
    }

    fn warnings(&self, ui: &mut Ui) {
        let warnings: Vec<_> = self.session.warnings().collect();
        if !warnings.is_empty() {
            let title = if warnings.len() == 1 {
                "1 warning".to_owned()
            } else {
                format!("{} warnings", warnings.len())
            };
            plate(ui, theme::ACCENT, |ui| {
                let header = eframe::egui::CollapsingHeader::new(RichText::new(title).color(theme::ACCENT));
                header.id_salt(self.session.opened).default_open(true).show_unindented(ui, |ui| {
                    ScrollArea::vertical().max_height(120.0).show(ui, |ui| {
                        for warning in &warnings {
                            ui.add(Label::new(warning).wrap());
                        }
                    });
                });
            });
        }
    }

    fn hint(&self, ui: &Ui, area: Rect) {
        let is_dragging = ui.input(|input| !input.raw.hovered_files.is_empty());
        let text = match self.session.slot() {
            Some(slot) if is_dragging => format!("Drop a picture to swap it into {slot}"),
            _ if is_dragging => "Drop to open".to_owned(),
            _ if !matches!(self.session.contents(), Contents::Nothing) => return,
            _ if self.session.is_loading() => format!("Opening {}…", self.subject_name()),
            _ => "Drop a skeleton, a scene, an atlas, a picture or a folder here".to_owned(),
        };
        ui.painter().rect_filled(area, 0.0, theme::WELL.gamma_multiply(0.7));
        ui.painter().text(
            area.center(),
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(18.0),
            theme::TEXT,
        );
    }

    /// Errors stay until they are dismissed; good news goes by itself.
    fn expire_notice(&mut self, ui: &Ui) {
        let now = ui.input(|input| input.time);
        let (notice, since) = (&mut self.session.notice, &mut self.scratch.notice_since);
        if notice.as_ref() != since.as_ref().map(|(shown, _)| shown) {
            *since = notice.clone().map(|notice| (notice, now));
        }
        if let Some((Notice::Done(text), shown_at)) = &*since {
            let left = shown_at + SUCCESS_SECONDS + text.len() as f64 / LETTERS_A_SECOND - now;
            ui.ctx().request_repaint_after_secs(left.max(0.0) as f32);
            notice.take_if(|_| left <= 0.0);
        }
    }
}

/// A place for plates at the top of an area.
pub(super) fn over(ui: &mut Ui, area: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(area.shrink(10.0)).layout(Layout::top_down(Align::Min)))
}

fn plate(ui: &mut Ui, color: Color32, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new()
        .fill(theme::WELL.gamma_multiply(0.95))
        .stroke(Stroke::new(1.0, color.gamma_multiply(0.6)));
    frame.corner_radius(6.0).inner_margin(9).show(ui, contents);
}
