//! The left panel: characters, animations and skins, or an atlas's frames.

use std::sync::Arc;

use eframe::egui::{Checkbox, ComboBox, DragValue, Ui};
use marionet::Rig;

use super::{App, theme};
use crate::model::Contents;

/// With no more names than this, a search box is only in the way.
const FEW: usize = 20;

impl App {
    pub(super) fn browser(&mut self, ui: &mut Ui) {
        let Some(rig) = self.session.skeleton().map(|skeleton| Arc::clone(skeleton.rig())) else {
            return self.entries(ui);
        };
        if self.session.characters.len() > 1 {
            self.characters(ui);
        }
        let passes = (rig.animations().len() + rig.skins().len() > FEW)
            .then(|| theme::filter(ui, &mut self.scratch.list_filter, "Find an animation or skin"));
        let passes = |name: &str| passes.as_ref().is_none_or(|passes| passes(name));
        let skins: Vec<_> = rig
            .skins()
            .filter(|skin| !skin.is_default() && passes(skin.name()))
            .map(|skin| skin.name())
            .collect();
        let skins_height = if skins.is_empty() { 0.0 } else { (skins.len() + 3) as f32 * theme::ROW_HEIGHT };
        self.animations(
            ui,
            &rig,
            ui.available_height() - skins_height.min(ui.available_height() / 2.0) - 3.0 * theme::ROW_HEIGHT,
            passes,
        );
        self.second_track(ui, &rig);
        if !skins.is_empty() {
            self.skins(ui, &skins);
        }
    }

    /// Moves up or down the animations or the frames.
    pub(super) fn step_list(&mut self, by: isize) {
        let moved = |place: usize, count: usize| place.saturating_add_signed(by).min(count.saturating_sub(1));
        self.scratch.reveal_entry = true;
        if let Some(rig) = self.session.skeleton().map(|skeleton| Arc::clone(skeleton.rig())) {
            let names: Vec<_> = animation_rows(&rig).map(|(name, _)| name).collect();
            let playing = self.playing();
            let place = names.iter().position(|name| *name == playing.as_deref()).unwrap_or(0);
            self.session.play(names[moved(place, names.len())]);
        } else {
            let entry = moved(self.session.entry(), self.session.contents().entries().len());
            self.session.show_entry(entry, self.session.is_alone());
        }
    }

    fn playing(&self) -> Option<String> {
        Some(self.session.skeleton()?.playing(0)?.name().to_owned())
    }

    fn characters(&mut self, ui: &mut Ui) {
        theme::heading(ui, "Characters");
        let session = &mut self.session;
        theme::list(ui, "characters", 140.0, session.characters.len(), None, |ui, place| {
            if theme::row(ui, place == session.current, &session.characters[place].label, "").clicked() {
                session.current = place;
                session.select(None);
            }
        });
        ui.add_space(8.0);
    }

    fn animations(&mut self, ui: &mut Ui, rig: &Rig, height: f32, passes: impl Fn(&str) -> bool) {
        theme::heading(ui, "Animations");
        let rows: Vec<_> = animation_rows(rig).filter(|(name, _)| name.is_none_or(&passes)).collect();
        let playing = self.playing();
        let selected = rows.iter().position(|(name, _)| *name == playing.as_deref());
        let reveal = selected.filter(|_| std::mem::take(&mut self.scratch.reveal_entry));
        theme::list(ui, "animations", height - theme::ROW_HEIGHT, rows.len(), reveal, |ui, place| {
            let (name, seconds) = rows[place];
            let note = theme::note(name.map_or(String::new(), |_| format!("{seconds:.2} s")));
            if theme::row(ui, selected == Some(place), name.unwrap_or("Setup pose"), note).clicked() {
                self.session.play(name);
                self.session.player.playing = true;
            }
        });
    }

    fn second_track(&mut self, ui: &mut Ui, rig: &Rig) {
        const NOTHING: &str = "Nothing";
        let Some(character) = self.session.character() else { return };
        let before = (character.second.clone(), character.second_weight);
        let (mut second, mut weight) = before.clone();
        ui.add_space(8.0);
        theme::heading(ui, "Second track");
        ui.horizontal(|ui| {
            let list = ComboBox::from_id_salt("second").selected_text(before.0.as_deref().unwrap_or(NOTHING));
            let list = list.width(ui.available_width() - 58.0).height(420.0).truncate().show_ui(ui, |ui| {
                for (name, _) in animation_rows(rig) {
                    ui.selectable_value(&mut second, name.map(str::to_owned), name.unwrap_or(NOTHING));
                }
            });
            list.response.on_hover_text("Plays over the first: aiming while running");
            let control = DragValue::new(&mut weight).range(0.0..=1.0).speed(0.01).fixed_decimals(2);
            ui.add_enabled(second.is_some(), control).on_hover_text("How strongly it overrides the first");
        });
        if (&second, weight) != (&before.0, before.1) {
            self.session.play_second(second, weight);
        }
    }

    fn skins(&mut self, ui: &mut Ui, skins: &[&str]) {
        ui.add_space(8.0);
        theme::heading(ui, "Skins");
        let worn: Vec<String> =
            self.session.skeleton().iter().flat_map(|skeleton| skeleton.skins()).map(str::to_owned).collect();
        theme::list(ui, "skins", ui.available_height(), skins.len(), None, |ui, place| {
            let name = skins[place];
            let mut is_worn = worn.iter().any(|skin| skin == name);
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                ui.spacing_mut().interact_size.x = 0.0;
                let tick = ui.add(Checkbox::without_text(&mut is_worn));
                let ticked = tick.on_hover_text("Wear it with the others").changed();
                if theme::row(ui, false, name, "").on_hover_text(format!("Wear only {name}")).clicked() {
                    self.session.set_skins(vec![name.to_owned()]);
                } else if ticked {
                    let others = worn.iter().filter(|skin| *skin != name).cloned();
                    self.session.set_skins(others.chain(is_worn.then(|| name.to_owned())).collect());
                }
            });
        });
    }

    fn entries(&mut self, ui: &mut Ui) {
        let contents = self.session.contents();
        let kind = if matches!(contents, Contents::Frames(_)) { "frame" } else { "animation" };
        theme::heading(ui, &theme::counted(contents.entries().len(), kind));
        let search = &mut self.scratch.entry_search;
        theme::search_box(ui, &mut search.text, "Find by name");
        let shown = search.hits(self.session.edition, contents.entries().enumerate());
        let selected = shown.binary_search(&self.session.entry()).ok();
        let reveal = selected.filter(|_| std::mem::take(&mut self.scratch.reveal_entry));
        let mut clicked = None;
        theme::list(ui, "entries", ui.available_height(), shown.len(), reveal, |ui, place| {
            let entry = shown[place];
            let (name, note) = match contents {
                Contents::Frames(frames) => {
                    let size = frames[entry].size();
                    (frames[entry].name(), format!("{}×{}", size.x, size.y))
                }
                Contents::Animations(animations) => {
                    (animations[entry].name(), format!("{:.2} s", animations[entry].duration()))
                }
                _ => return,
            };
            if theme::row(ui, selected == Some(place), name, theme::note(note)).clicked() {
                clicked = Some(entry);
            }
        });
        if let Some(entry) = clicked {
            self.session.show_entry(entry, self.session.is_alone());
        }
    }
}

/// The setup pose, which has no name, then each animation with its seconds.
fn animation_rows(rig: &Rig) -> impl Iterator<Item = (Option<&str>, f64)> {
    std::iter::once((None, 0.0))
        .chain(rig.animations().map(|animation| (Some(animation.name()), animation.duration())))
}
