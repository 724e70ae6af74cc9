//! The right panel for a skeleton: its slots, and what is done to the selected one.

use std::sync::Arc;

use eframe::egui::{Button, ComboBox, DragValue, Frame, Grid, Panel, RichText, Ui};
use marionet::{Color, Fit, Rig};

use super::dialogs::Errand;
use super::{App, theme};
use crate::model::{SlotEdit, short_name};

const FITS: [Fit; 4] = [Fit::Contain, Fit::Cover, Fit::Stretch, Fit::Natural];

impl App {
    pub(super) fn slots(&mut self, ui: &mut Ui) {
        let Some(rig) = self.session.skeleton().map(|skeleton| Arc::clone(skeleton.rig())) else { return };
        Panel::bottom("outfit")
            .frame(Frame::NONE)
            .show_separator_line(false)
            .show(ui, |ui| self.outfit_buttons(ui));
        let selected = self.session.slot.clone().filter(|slot| rig.slot(slot).is_ok());
        let share = if selected.is_some() { 0.24 } else { 0.86 };
        self.slot_list(ui, &rig, (ui.available_height() - 50.0) * share);
        ui.separator();
        match selected {
            Some(slot) => {
                self.slot_editor(ui, &rig, &slot);
                ui.separator();
                self.shelf(ui, &slot);
            }
            None => {
                _ = ui.label(theme::note(
                    "Select a slot here, or click a part of the character, to swap its picture.",
                ))
            }
        }
    }

    /// Frontmost first, as in a list of layers.
    fn slot_list(&mut self, ui: &mut Ui, rig: &Rig, height: f32) {
        theme::heading(ui, "Slots");
        let passes = theme::filter(ui, &mut self.scratch.slot_filter, "Find a slot");
        let mut names: Vec<_> = rig.slots().map(|slot| slot.name()).filter(|name| passes(name)).collect();
        names.reverse();
        let selected = names.iter().position(|name| Some(*name) == self.session.slot.as_deref());
        let reveal = selected.filter(|_| std::mem::take(&mut self.scratch.reveal_slot));
        theme::list(ui, "slots", height, names.len(), reveal, |ui, place| {
            let name = names[place];
            let row = theme::row(ui, selected == Some(place), name, self.slot_note(name));
            if row.hovered() {
                self.scratch.hovered_slot = Some((self.session.current, name.to_owned()));
            }
            if row.clicked() {
                self.session.slot = (selected != Some(place)).then(|| name.to_owned());
                self.scratch.reveal_slot = true;
            }
        });
    }

    fn slot_note(&self, slot: &str) -> RichText {
        let changed = |text: &str| RichText::new(text).color(theme::ACCENT);
        match self.session.edit_of(slot) {
            Some(SlotEdit { hidden: true, .. }) => changed("hidden"),
            Some(SlotEdit { picture: Some(_), .. }) => changed("swapped"),
            Some(_) => changed("changed"),
            None => {
                let shown =
                    self.session.skeleton().and_then(|skeleton| skeleton.attachment(slot).ok().flatten());
                theme::note(if shown.is_some() { "" } else { "empty" })
            }
        }
    }

    fn slot_editor(&mut self, ui: &mut Ui, rig: &Rig, slot: &str) {
        let before = self.session.edit_of(slot).cloned().unwrap_or_default();
        let mut edit = before.clone();
        ui.add(eframe::egui::Label::new(RichText::new(slot).heading().color(theme::ACCENT)).truncate());
        ui.horizontal(|ui| {
            ui.checkbox(&mut edit.hidden, "Hide");
            let mut dye = [edit.dye.r, edit.dye.g, edit.dye.b];
            ui.color_edit_button_srgb(&mut dye);
            edit.dye = Color::from(dye);
            ui.label("Dye");
            if ui.add_enabled(before != SlotEdit::default(), Button::new("Restore")).clicked() {
                edit = SlotEdit::default();
            }
        });
        // The controls stay in place, so that the shelf does not jump under the pointer.
        ui.add_enabled_ui(edit.picture.is_some(), |ui| {
            let attachments: Vec<_> = rig.slot(slot).iter().flat_map(|slot| slot.attachments()).collect();
            Grid::new("placing")
                .num_columns(2)
                .spacing([10.0, 5.0])
                .show(ui, |ui| placing(ui, &mut edit, &attachments));
        });
        if edit != before {
            self.session.edit(slot, edit);
        }
    }

    fn outfit_buttons(&mut self, ui: &mut Ui) {
        let character = &self.session.characters[self.session.current];
        let (worn_file, has_edits) = (character.outfit_file.clone(), !character.edits.is_empty());
        ui.separator();
        if let Some(file) = &worn_file {
            ui.label(theme::note(format!("Wearing {}", short_name(file))));
        }
        ui.horizontal(|ui| {
            if ui.button("Save outfit…").on_hover_text("Skins and changes to slots (Ctrl+S)").clicked() {
                self.ask_for_file(Errand::SaveOutfit);
            }
            if ui.button("Load…").clicked() {
                self.ask_for_file(Errand::LoadOutfit);
            }
            if ui.add_enabled(has_edits || worn_file.is_some(), Button::new("Restore all")).clicked() {
                self.session.wear(None);
            }
        });
    }
}

fn placing(ui: &mut Ui, edit: &mut SlotEdit, attachments: &[&str]) {
    const ALL: &str = "whatever it shows";
    const OVERLAY: &str = "nothing: add on top";
    ui.label(theme::note("Replace"));
    let mut target = (edit.overlay, edit.attachment.as_deref());
    let label = if edit.overlay { OVERLAY } else { target.1.unwrap_or(ALL) };
    ComboBox::from_id_salt("replace").selected_text(label).width(180.0).truncate().show_ui(ui, |ui| {
        ui.selectable_value(&mut target, (false, None), ALL);
        for &attachment in attachments {
            ui.selectable_value(&mut target, (false, Some(attachment)), format!("only {attachment}"));
        }
        ui.selectable_value(&mut target, (true, None), OVERLAY);
    });
    (edit.overlay, edit.attachment) = (target.0, target.1.map(str::to_owned));
    ui.end_row();

    ui.label(theme::note("Size"));
    ui.horizontal(|ui| {
        ComboBox::from_id_salt("fit").selected_text(edit.fit.name()).show_ui(ui, |ui| {
            for fit in FITS {
                ui.selectable_value(&mut edit.fit, fit, fit.name());
            }
        });
        ui.add(DragValue::new(&mut edit.scale).range(0.01..=100.0).speed(0.01).fixed_decimals(2).suffix("×"));
    });
    ui.end_row();

    ui.label(theme::note("Place"));
    ui.horizontal(|ui| {
        ui.add(DragValue::new(&mut edit.offset.x).range(-1e5..=1e5).max_decimals(1).prefix("x "));
        ui.add(DragValue::new(&mut edit.offset.y).range(-1e5..=1e5).max_decimals(1).prefix("y "));
        ui.add(DragValue::new(&mut edit.rotation).range(-360.0..=360.0).max_decimals(1).suffix("°"));
    });
    ui.end_row();
}
