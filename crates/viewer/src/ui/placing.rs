//! The controls for the selected slot's pictures: which one, what it replaces, and how it is placed.

use eframe::egui::{Button, ComboBox, DragValue, Grid, Ui};
use marionet::glam::Vec2;
use marionet::{Fit, Order, Pivot, Placing, Rig, WornPicture};

use super::{App, theme};
use crate::model::{Role, short_name, shows_mesh};

const FITS: [Fit; 4] = [Fit::Contain, Fit::Cover, Fit::Stretch, Fit::Natural];
/// Whether it is rigid and whether it extends, with a name and what it is for.
const ON_A_MESH: [((bool, bool), &str, &str); 3] = [
    ((true, false), "Rigid", "Whole and unbent, following one bone: a weapon or a head"),
    ((false, true), "Extend", "Bends, and the mesh grows to hold it: longer hair"),
    ((false, false), "Outline", "Bends, and ends at the old outline: a repainted part"),
];
const FARTHEST: f32 = 1e5;
const FIRST_BOX: Vec2 = Vec2::splat(100.0);

impl App {
    /// The controls are there without a picture too, so that the shelf does not jump under the pointer.
    pub(super) fn picture_controls(&mut self, ui: &mut Ui, rig: &Rig, slot: &str) {
        self.picture_chooser(ui);
        let Some(skeleton) = self.session.skeleton() else { return };
        let (is_mesh, is_bare) = (shows_mesh(skeleton, slot), !skeleton.can_swap(slot).unwrap_or(true));
        let picture = self.session.selected_picture().map(|(_, picture)| picture);
        let before =
            picture.as_ref().map(|picture| (Role::of(picture), picture.placing.clone())).unwrap_or_default();
        let (mut role, mut placing) = before.clone();
        let is_shown = picture.as_ref().is_some_and(|picture| picture.to_skeleton.is_some());
        let bends = picture.as_ref().is_some_and(|picture| picture.bends);
        ui.add_enabled_ui(picture.is_some(), |ui| {
            Grid::new("placing").num_columns(2).spacing([8.0, 4.0]).show(ui, |ui| {
                row(ui, "Replace", |ui| role_control(ui, &mut role, rig, slot));
                if is_mesh {
                    row(ui, "Mesh", |ui| mesh_control(ui, &mut placing));
                } else if is_bare {
                    row(ui, "Box", |ui| box_control(ui, &mut placing.box_size));
                }
                row(ui, "Size", |ui| size_control(ui, &mut placing));
                row(ui, "Place", |ui| place_control(ui, &mut placing));
                row(ui, "Grip", |ui| self.grip_control(ui, &mut placing, is_shown));
                row(ui, "Bone", |ui| {
                    _ = ui.add_enabled_ui(!bends, |ui| bone_control(ui, &mut placing.bone, rig))
                });
                row(ui, "Draw", |ui| order_control(ui, &mut placing.order, rig, slot));
            });
        });
        if role != before.0 {
            self.session.set_role(role);
        } else if placing != before.1 {
            self.session.set_placing(placing);
        }
    }

    fn picture_chooser(&mut self, ui: &mut Ui) {
        let session = &mut self.session;
        let worn: Vec<String> = session.worn_pictures().iter().map(describe).collect();
        let selected = session.selected_picture().map(|(index, _)| index);
        ui.horizontal(|ui| {
            let text = selected.map_or("Its own picture", |index| &worn[index]);
            ui.add_enabled_ui(selected.is_some(), |ui| {
                choice(ui, "worn", text, ui.available_width() - 128.0, |ui| {
                    for (index, text) in worn.iter().enumerate().rev() {
                        ui.selectable_value(&mut session.picture, Some(index), text);
                    }
                });
                if ui.button("×").on_hover_text("Take it off (Delete)").clicked() {
                    session.remove_picture();
                }
            });
            let add = Button::new("Add overlay").selected(session.adding_overlay);
            session.adding_overlay ^= ui.add(add).on_hover_text("The next picture is added on top").clicked();
        });
    }

    fn grip_control(&mut self, ui: &mut Ui, placing: &mut Placing, is_shown: bool) {
        let set = ui.add_enabled(is_shown, Button::new("Set grip").selected(self.scratch.setting_grip));
        self.scratch.setting_grip ^=
            set.on_hover_text("Then click the point that goes on the bone (G)").clicked();
        let text = match placing.pivot {
            None => "none".to_owned(),
            Some(Pivot::At(pixel)) => format!("{:.0}, {:.0}", pixel.x, pixel.y),
            Some(_) => "its anchor".to_owned(),
        };
        let before = placing.pivot;
        choice(ui, "pivot", &text, ui.available_width(), |ui| {
            ui.selectable_value(&mut placing.pivot, None, "none");
            ui.selectable_value(&mut placing.pivot, Some(Pivot::Anchor), "its anchor");
        });
        if placing.pivot != before {
            // It was measured from somewhere else.
            placing.offset = Vec2::ZERO;
        }
    }
}

fn describe(picture: &WornPicture) -> String {
    let name = short_name(picture.key.as_deref().unwrap_or(picture.frame.name()));
    if picture.is_overlay { format!("+ {name}") } else { name.to_owned() }
}

fn row(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui)) {
    ui.label(theme::note(name));
    ui.horizontal(controls);
    ui.end_row();
}

fn choice(ui: &mut Ui, id: &str, text: &str, width: f32, options: impl FnOnce(&mut Ui)) {
    ui.allocate_ui(eframe::egui::vec2(width, theme::ROW_HEIGHT), |ui| {
        ComboBox::from_id_salt(id)
            .selected_text(text)
            .width(width)
            .height(420.0)
            .truncate()
            .show_ui(ui, options);
    });
}

fn role_control(ui: &mut Ui, role: &mut Role, rig: &Rig, slot: &str) {
    let describe = |role: &Role| match (role.is_overlay, &role.attachment) {
        (false, None) => "whatever it shows".to_owned(),
        (false, Some(attachment)) => format!("only {attachment}"),
        (true, None) => "nothing: add on top".to_owned(),
        (true, Some(attachment)) => format!("nothing: add to {attachment}"),
    };
    choice(ui, "replace", &describe(role), ui.available_width(), |ui| {
        for is_overlay in [false, true] {
            let attachments = rig.slot(slot).into_iter().flat_map(|slot| slot.attachments());
            for attachment in std::iter::once(None).chain(attachments.map(|name| Some(name.to_owned()))) {
                let option = Role { is_overlay, attachment };
                let text = describe(&option);
                ui.selectable_value(role, option, text);
            }
        }
    });
}

fn mesh_control(ui: &mut Ui, placing: &mut Placing) {
    for (mode, name, purpose) in ON_A_MESH {
        if ui.selectable_label((placing.rigid, placing.extend) == mode, name).on_hover_text(purpose).clicked()
        {
            (placing.rigid, placing.extend) = mode;
            // What bends follows the mesh's own bones.
            placing.bone.take_if(|_| !placing.rigid);
        }
    }
}

/// A value from a file may lie outside the range, and is left as it is until it is edited.
fn number(value: &mut f32, most: f32) -> DragValue<'_> {
    DragValue::new(value).range(-most..=most).clamp_existing_to_range(false).max_decimals(1)
}

fn box_control(ui: &mut Ui, size: &mut Option<Vec2>) {
    let mut has_box = size.is_some();
    ui.checkbox(&mut has_box, "Fit in").on_hover_text("Without a box it has its natural size");
    *size = has_box.then(|| size.unwrap_or(FIRST_BOX));
    if let Some(size) = size {
        ui.add(number(&mut size.x, FARTHEST).range(1.0..=FARTHEST).prefix("w "));
        ui.add(number(&mut size.y, FARTHEST).range(1.0..=FARTHEST).prefix("h "));
    }
}

fn size_control(ui: &mut Ui, placing: &mut Placing) {
    choice(ui, "fit", placing.fit.name(), 88.0, |ui| {
        for fit in FITS {
            ui.selectable_value(&mut placing.fit, fit, fit.name());
        }
    });
    // One number for both axes, which keeps their proportions and any mirroring.
    let before = placing.scale.y.abs();
    let mut scale = before;
    let control = number(&mut scale, 100.0).range(0.01..=100.0).speed(0.01).fixed_decimals(2).suffix("×");
    if ui.add(control).changed() {
        placing.scale = if before > 0.0 { placing.scale / before * scale } else { Vec2::splat(scale) };
    }
    if ui.add(Button::new("Mirror").selected(placing.scale.x < 0.0)).clicked() {
        placing.scale.x = -placing.scale.x;
    }
}

fn place_control(ui: &mut Ui, placing: &mut Placing) {
    ui.add(number(&mut placing.offset.x, FARTHEST).prefix("x "));
    ui.add(number(&mut placing.offset.y, FARTHEST).prefix("y "));
    ui.add(number(&mut placing.rotation, 360.0).suffix("°"));
}

fn bone_control(ui: &mut Ui, bone: &mut Option<String>, rig: &Rig) {
    const USUAL: &str = "as the old picture";
    choice(ui, "bone", &bone.clone().unwrap_or(USUAL.into()), ui.available_width(), |ui| {
        ui.selectable_value(bone, None, USUAL);
        for name in rig.bones().map(|bone| bone.name()) {
            ui.selectable_value(bone, Some(name.to_owned()), name);
        }
    });
}

/// Lists the slots frontmost first, as the panel does.
fn order_control(ui: &mut Ui, order: &mut Option<Order>, rig: &Rig, slot: &str) {
    const WAYS: [&str; 3] = ["in its slot", "behind", "in front of"];
    let (mut way, mut other) = match order {
        Some(Order::Before(other)) => (1, other.clone()),
        Some(Order::After(other)) => (2, other.clone()),
        _ => (0, slot.to_owned()),
    };
    let names: Vec<&str> = rig.slots().map(|slot| slot.name()).collect();
    choice(ui, "order", WAYS[way], 100.0, |ui| {
        for (option, name) in WAYS.into_iter().enumerate() {
            if ui.selectable_value(&mut way, option, name).changed() && other == slot {
                let own = names.iter().position(|name| *name == slot).unwrap_or_default();
                let neighbour = if way == 1 { own.saturating_sub(1) } else { own + 1 };
                other = names.get(neighbour).copied().unwrap_or(slot).to_owned();
            }
        }
    });
    if way > 0 {
        choice(ui, "beside", &other.clone(), ui.available_width(), |ui| {
            for &name in names.iter().rev().filter(|name| **name != slot) {
                ui.selectable_value(&mut other, name.to_owned(), name);
            }
        });
    }
    *order = match way {
        1 => Some(Order::Before(other)),
        2 => Some(Order::After(other)),
        _ => None,
    };
}
