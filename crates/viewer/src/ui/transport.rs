//! The bottom bar: play, pause, scrub and speed.

use eframe::egui::{Align, Button, DragValue, Layout, Response, RichText, Shape, Slider, Stroke, Ui, vec2};

use super::{App, STEP_SECONDS, theme};

/// An icon's part with no tip.
const BAR: f32 = 0.0;

impl App {
    pub(super) fn transport(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let player = &mut self.session.player;
            if icon_button(ui, 28.0, &[(-4.0, BAR), (5.0, -8.0)]).on_hover_text("Step back (Left)").clicked()
            {
                player.step(-STEP_SECONDS);
            }
            let play_or_pause: &[_] =
                if player.playing { &[(-3.0, BAR), (3.0, BAR)] } else { &[(-4.0, 10.0)] };
            if icon_button(ui, 40.0, play_or_pause).on_hover_text("Play or pause (Space)").clicked() {
                player.toggle();
            }
            if icon_button(ui, 28.0, &[(-5.0, 8.0), (4.0, BAR)]).on_hover_text("Step on (Right)").clicked() {
                player.step(STEP_SECONDS);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let looping = self.session.player.is_looping();
                if ui.selectable_label(looping, "Loop").clicked() {
                    self.session.set_looping(!looping);
                }
                let player = &mut self.session.player;
                let speed = DragValue::new(&mut player.speed).range(0.05..=8.0).speed(0.01).fixed_decimals(2);
                ui.add(speed.suffix("×")).on_hover_text("Speed: drag, or click to type");
                let (mut time, duration) = (player.time(), player.duration());
                ui.label(
                    RichText::new(format!("{time:.2} / {duration:.2} s")).monospace().color(theme::FAINT),
                );
                ui.spacing_mut().slider_width = (ui.available_width() - 6.0).max(20.0);
                let scrub = Slider::new(&mut time, 0.0..=duration.max(f64::EPSILON))
                    .show_value(false)
                    .smart_aim(false);
                let scrub = ui.add_enabled(duration > 0.0, scrub);
                if scrub.is_pointer_button_down_on() || scrub.clicked() {
                    player.step(time - player.time());
                }
            });
        });
    }
}

/// The built-in font lacks these symbols. Each part is an upright line this far from the middle, and
/// how far from it an arrow's tip lies.
fn icon_button(ui: &mut Ui, width: f32, parts: &[(f32, f32)]) -> Response {
    let button = ui.add(Button::new("").min_size(vec2(width, 24.0)));
    for &(offset, tip) in parts {
        let (base, half) = (button.rect.center() + vec2(offset, 0.0), vec2(0.0, 5.5));
        ui.painter().add(if tip == BAR {
            Shape::line_segment([base - half, base + half], Stroke::new(2.5, theme::TEXT))
        } else {
            Shape::convex_polygon(
                vec![base - half, base + vec2(tip, 0.0), base + half],
                theme::TEXT,
                Stroke::NONE,
            )
        });
    }
    button
}
