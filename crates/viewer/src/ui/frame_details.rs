//! The right panel for an atlas or a picture: the selected frame and its page.

use eframe::egui::{Align, Grid, Label, Layout, RichText, Sense, Ui, Vec2};
use marionet::export::Export;
use marionet::{AlphaMode, Frame, Image, Result, Scene, Turn, View};

use super::{App, marks, theme};
use crate::model::{Contents, short_name};

const PREVIEW: f32 = 220.0;
const SUPERSAMPLING: u32 = 4;

impl App {
    pub(super) fn frame_details(&mut self, ui: &mut Ui) {
        let Contents::Frames(frames) = self.session.contents() else { return };
        let entry = self.session.entry();
        let Some(frame) = frames.get(entry).cloned() else {
            ui.label(theme::note("It has no frames."));
            return;
        };
        let is_whole_page = frames.len() == 1 && frame.name() == frame.texture().name();
        let name = if is_whole_page { short_name(frame.name()) } else { frame.name() };
        ui.add(Label::new(RichText::new(name).heading().color(theme::ACCENT)).wrap());
        if !is_whole_page {
            self.preview(ui, &frame, entry);
            ui.add_space(6.0);
            table(ui, "Frame", frame_facts(&frame));
        }
        ui.add_space(6.0);
        table(ui, "Texture", texture_facts(&frame));
    }

    fn preview(&mut self, ui: &mut Ui, frame: &Frame, entry: usize) {
        ui.with_layout(Layout::top_down(Align::Center), |ui| {
            let (place, _) = ui.allocate_exact_size(Vec2::splat(PREVIEW), Sense::hover());
            marks::chequerboard(ui.painter(), place, 10.0, marks::CHEQUERS);
            let prepare = || {
                let frame = frame.clone();
                move |side| small_picture(frame, side)
            };
            self.thumbnails.show(ui, place.shrink(6.0), (self.session.edition, &entry.to_string()), prepare);
        });
        ui.horizontal(|ui| {
            ui.label(theme::note("Show it"));
            for (alone, label) in [(false, "on its page"), (true, "alone")] {
                if ui.selectable_label(self.session.is_alone() == alone, label).clicked() {
                    self.session.show_entry(entry, alone);
                    self.look.camera.fitting = true;
                }
            }
        });
    }
}

/// The frame without its clear margins. It is not looked up by name, which frames may share.
fn small_picture(frame: Frame, side: u32) -> Result<Image> {
    let mut scene = Scene::new();
    scene.add(frame);
    let view = View::new(side, side).fitting(scene.bounds().unwrap_or_default());
    Export::new(view).with_supersampling(SUPERSAMPLING).picture(&mut scene)
}

fn table(ui: &mut Ui, title: &str, facts: Vec<(&str, String)>) {
    theme::heading(ui, title);
    Grid::new(title).num_columns(2).min_col_width(74.0).min_row_height(16.0).show(ui, |ui| {
        for (name, value) in facts {
            ui.label(theme::note(name));
            ui.add(Label::new(value).truncate());
            ui.end_row();
        }
    });
}

fn frame_facts(frame: &Frame) -> Vec<(&'static str, String)> {
    let region = frame.region();
    let turn = match region.turn {
        Turn::None => "no",
        Turn::Clockwise => "clockwise",
        Turn::Half => "upside down",
        Turn::CounterClockwise => "counter-clockwise",
    };
    let mut facts = vec![
        ("Size", format!("{}×{}", region.source_size.x, region.source_size.y)),
        (
            "Trimmed to",
            format!("{}×{} at {}, {}", region.size.x, region.size.y, region.trim.x, region.trim.y),
        ),
        ("On the page", format!("{}, {}", region.origin.x, region.origin.y)),
        ("Turned", turn.to_owned()),
    ];
    facts.extend(region.anchor.map(|anchor| ("Anchor", format!("{}, {}", anchor.x, anchor.y))));
    facts
        .extend(region.mesh.as_ref().map(|mesh| ("Mesh", format!("{} triangles", mesh.indices().len() / 3))));
    facts
}

fn texture_facts(frame: &Frame) -> Vec<(&'static str, String)> {
    let (texture, data) = (frame.texture(), frame.texture().data());
    let alpha = match data.alpha_mode() {
        AlphaMode::Straight => "straight",
        AlphaMode::Premultiplied => "premultiplied",
        _ => "in a separate file",
    };
    let mut facts = vec![
        ("File", short_name(texture.name()).to_owned()),
        ("Size", format!("{}×{}", data.size().x, data.size().y)),
        ("Alpha", alpha.to_owned()),
    ];
    facts.extend((data.levels().len() > 1).then(|| ("Mipmaps", format!("{} levels", data.levels().len()))));
    facts
}
