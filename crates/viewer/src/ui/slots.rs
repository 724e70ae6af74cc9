//! The right panel for a skeleton: its slots, and what is done to the selected one.

use std::sync::Arc;

use eframe::egui::{Align, Button, Frame, Label, Layout, Panel, RichText, ScrollArea, Ui};
use marionet::{Color, Rig};

use super::dialogs::Errand;
use super::{App, theme};
use crate::model::short_name;

/// What the controls leave to the shelf in a low window, where they scroll.
const LEAST_SHELF: f32 = 140.0;

impl App {
    pub(super) fn slots(&mut self, ui: &mut Ui) {
        let Some(rig) = self.session.skeleton().map(|skeleton| Arc::clone(skeleton.rig())) else { return };
        Panel::bottom("outfit")
            .frame(Frame::NONE)
            .show_separator_line(false)
            .show(ui, |ui| self.outfit_buttons(ui));
        let selected = self.session.slot().filter(|slot| rig.slot(*slot).is_ok()).map(str::to_owned);
        let share = if selected.is_some() { 0.16 } else { 0.86 };
        self.slot_list(ui, &rig, (ui.available_height() - 50.0) * share);
        ui.separator();
        match selected {
            Some(slot) => {
                let controls = ScrollArea::vertical().id_salt("controls").auto_shrink([false, true]);
                controls.max_height(ui.available_height() - LEAST_SHELF).show(ui, |ui| {
                    self.slot_controls(ui, &slot);
                    self.picture_controls(ui, &rig, &slot);
                });
                ui.separator();
                self.shelf(ui);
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
        let selected = names.iter().position(|name| Some(*name) == self.session.slot());
        let reveal = selected.filter(|_| std::mem::take(&mut self.scratch.reveal_slot));
        theme::list(ui, "slots", height, names.len(), reveal, |ui, place| {
            let name = names[place];
            let row = theme::row(ui, selected == Some(place), name, self.slot_note(name));
            if row.hovered() {
                self.scratch.hovered_slot = Some((self.session.current, name.to_owned()));
            }
            if row.clicked() {
                self.session.select((selected != Some(place)).then(|| name.to_owned()));
                self.scratch.reveal_slot = true;
            }
        });
    }

    fn slot_note(&self, slot: &str) -> RichText {
        let Some((character, skeleton)) = self.session.character().zip(self.session.skeleton()) else {
            return RichText::default();
        };
        let worn = skeleton.worn_pictures(slot).unwrap_or_default();
        let changes = [
            (character.attire.is_hidden(slot), "hidden"),
            (worn.iter().any(|picture| !picture.is_overlay), "swapped"),
            (!worn.is_empty(), "overlaid"),
            (character.attire.dye(slot) != Color::WHITE, "dyed"),
        ];
        match changes.into_iter().find(|(applies, _)| *applies) {
            Some((_, change)) => RichText::new(change).color(theme::ACCENT),
            None => theme::note(if skeleton.attachment(slot).is_ok_and(|shown| shown.is_some()) {
                ""
            } else {
                "empty"
            }),
        }
    }

    fn slot_controls(&mut self, ui: &mut Ui, slot: &str) {
        let Some(attire) = self.session.character().map(|character| &character.attire) else { return };
        let (mut hidden, dye) = (attire.is_hidden(slot), attire.dye(slot));
        let is_changed = hidden || dye != Color::WHITE || !self.session.worn_pictures().is_empty();
        ui.add(Label::new(RichText::new(slot).heading().color(theme::ACCENT)).truncate());
        ui.horizontal(|ui| {
            if ui.checkbox(&mut hidden, "Hide").changed() {
                self.session.set_hidden(slot, hidden);
            }
            let mut rgb = [dye.r, dye.g, dye.b];
            if ui.color_edit_button_srgb(&mut rgb).changed() {
                self.session.set_dye(slot, Color { a: dye.a, ..Color::from(rgb) });
            }
            ui.label("Dye");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.add_enabled(is_changed, Button::new("Restore")).clicked() {
                    self.session.restore_slot();
                }
            });
        });
    }

    fn outfit_buttons(&mut self, ui: &mut Ui) {
        let Some(character) = self.session.character() else { return };
        let (worn_file, has_items) =
            (character.attire.outfit_file.clone(), character.attire.outfit.items().len() > 0);
        ui.separator();
        ui.horizontal(|ui| {
            let undo = ui.add_enabled(self.session.can_undo(), Button::new("Undo"));
            if undo.on_hover_text("Ctrl+Z").clicked() {
                self.session.undo();
            }
            let redo = ui.add_enabled(self.session.can_redo(), Button::new("Redo"));
            if redo.on_hover_text("Ctrl+Shift+Z").clicked() {
                self.session.redo();
            }
            if let Some(file) = &worn_file {
                ui.add(Label::new(theme::note(format!("Wearing {}", short_name(file)))).truncate());
            }
        });
        ui.horizontal(|ui| {
            if ui.button("Save outfit…").on_hover_text("Skins and changes to slots (Ctrl+S)").clicked() {
                self.ask_for_file(Errand::SaveOutfit);
            }
            if ui.button("Load…").clicked() {
                self.ask_for_file(Errand::LoadOutfit);
            }
            if ui.add_enabled(has_items || worn_file.is_some(), Button::new("Restore all")).clicked() {
                self.session.wear(None);
            }
        });
    }
}
