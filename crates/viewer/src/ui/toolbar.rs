//! The top bar: the file, and how it is looked at.

use eframe::egui::{Align, Button, Color32, Label, Layout, Stroke, Ui, vec2};
use marionet::Color;

use super::dialogs::Errand;
use super::{App, marks, theme};

const BACKGROUNDS: [(&str, Color); 4] = [
    ("Transparent", Color::TRANSPARENT),
    ("Black", Color::BLACK),
    ("Grey", Color::rgb(128, 128, 128)),
    ("White", Color::WHITE),
];

impl App {
    pub(super) fn toolbar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if ui.button("Open…").on_hover_text("Ctrl+O, or drop a file on the window").clicked() {
                self.ask_for_file(Errand::Open);
            }
            let can_leave = !(self.session.browsing && self.session.file().is_empty());
            let browse = ui.add_enabled(can_leave, Button::new("Browse").selected(self.session.browsing));
            if browse.on_hover_text("The folder as thumbnails (Ctrl+B)").clicked() {
                self.session.toggle_browsing();
            }
            if self.session.browsing {
                if ui.button("Folder…").on_hover_text("Browse another, or drop one on the window").clicked()
                {
                    self.ask_for_file(Errand::Browse);
                }
                ui.add(Label::new(self.session.gallery.source().unwrap_or_default()).truncate());
                return;
            }
            let export = ui.add_enabled(self.can_export(), Button::new("Export…"));
            self.export.is_open |= export.on_hover_text("As a picture or an animation (Ctrl+E)").clicked();
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.zoom_controls(ui);
                ui.separator();
                ui.toggle_value(&mut self.look.overdraw, "Overdraw")
                    .on_hover_text("How often each pixel is painted (O)");
                ui.toggle_value(&mut self.look.bone_names, "Names")
                    .on_hover_text("Bones with their names (N)");
                ui.toggle_value(&mut self.look.bones, "Bones").on_hover_text("B");
                ui.toggle_value(&mut self.look.wireframe, "Wireframe").on_hover_text("W");
                ui.separator();
                self.backgrounds(ui);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(self.subject_name()).truncate()).on_hover_text(self.session.file());
                });
            });
        });
    }

    fn zoom_controls(&mut self, ui: &mut Ui) {
        let camera = &mut self.look.camera;
        if ui.selectable_label(camera.fitting, "Fit").on_hover_text("Show all of it (F)").clicked() {
            camera.fitting = true;
            self.session.measure();
        }
        let percent = Button::new(format!("{:.0}%", camera.zoom * 100.0)).frame_when_inactive(false);
        if ui
            .add(percent.min_size(vec2(56.0, 0.0)))
            .on_hover_text("Actual size (1). Scroll to zoom, drag to pan")
            .clicked()
        {
            camera.zoom_about(Default::default(), camera.zoom.recip());
        }
    }

    /// Laid out from the right.
    fn backgrounds(&mut self, ui: &mut Ui) {
        let background = &mut self.look.background;
        let Color { r, g, b, .. } =
            background.filter(|color| color.a > 0).unwrap_or(Color::rgb(70, 130, 110));
        let mut custom = [r, g, b];
        if ui.color_edit_button_srgb(&mut custom).on_hover_text("Any colour").changed() {
            *background = Some(custom.into());
        }
        for (name, color) in BACKGROUNDS.into_iter().rev() {
            let swatch =
                ui.allocate_response(vec2(20.0, 20.0), eframe::egui::Sense::click()).on_hover_text(name);
            marks::chequerboard(ui.painter(), swatch.rect, 5.0, [Color32::GRAY, Color32::DARK_GRAY]);
            let ring = if *background == Some(color) {
                Stroke::new(2.0, theme::ACCENT)
            } else {
                Stroke::new(1.0, theme::RAISED)
            };
            let fill = Color32::from_rgba_premultiplied(color.r, color.g, color.b, color.a);
            ui.painter().rect(swatch.rect, 1.0, fill, ring, eframe::egui::StrokeKind::Outside);
            if swatch.clicked() {
                *background = Some(color);
            }
        }
        if ui
            .selectable_label(background.is_none(), "Auto")
            .on_hover_text("The file's own background")
            .clicked()
        {
            *background = None;
        }
        ui.label(theme::note("Background"));
    }
}
