//! Colours, spacing and the few widgets that every panel uses.

use eframe::egui::{
    Button, Color32, Context, CornerRadius, Frame, Margin, Response, RichText, Stroke, TextEdit, TextStyle,
    Theme, Ui, vec2,
};

pub(super) const ACCENT: Color32 = Color32::from_rgb(255, 190, 84);
pub(super) const ERROR: Color32 = Color32::from_rgb(255, 120, 110);
pub(super) const TEXT: Color32 = Color32::from_rgb(222, 224, 232);
pub(super) const FAINT: Color32 = Color32::from_rgb(146, 151, 168);
pub(super) const WELL: Color32 = Color32::from_rgb(20, 21, 27);
pub(super) const RAISED: Color32 = Color32::from_rgb(47, 50, 62);
const PANEL: Color32 = Color32::from_rgb(31, 33, 41);
pub(super) const ROW_HEIGHT: f32 = 22.0;

pub(super) fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        for (text, size) in [
            (TextStyle::Body, 13.5),
            (TextStyle::Button, 13.5),
            (TextStyle::Small, 11.5),
            (TextStyle::Heading, 16.0),
        ] {
            style.text_styles.entry(text).and_modify(|font| font.size = size);
        }
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = ROW_HEIGHT;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        visuals.weak_text_color = Some(FAINT);
        visuals.selection.bg_fill = Color32::from_rgb(92, 68, 30);
        visuals.selection.stroke = Stroke::new(1.0, ACCENT);
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = RAISED;
        let lit = Color32::from_rgb(63, 67, 83);
        for (widget, fill) in [
            (&mut widgets.noninteractive, PANEL),
            (&mut widgets.inactive, RAISED),
            (&mut widgets.open, RAISED),
            (&mut widgets.hovered, lit),
            (&mut widgets.active, lit),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, TEXT);
            widget.corner_radius = CornerRadius::same(4);
        }
    });
}

pub(super) fn bar() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(10, 8))
}

pub(super) fn side() -> Frame {
    Frame::new().fill(PANEL).inner_margin(10)
}

pub(super) fn dialog() -> Frame {
    side().inner_margin(16).corner_radius(8.0)
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text.to_uppercase()).small().color(FAINT).extra_letter_spacing(0.8));
}

/// One line of a list, with a faint note at its right end.
pub(super) fn row(ui: &mut Ui, selected: bool, name: &str, note: impl Into<RichText>) -> Response {
    let button = Button::selectable(selected, name).right_text(note.into().small()).truncate();
    ui.add(button.min_size(vec2(ui.available_width(), ROW_HEIGHT)))
}

pub(super) fn note(text: impl Into<String>) -> RichText {
    RichText::new(text).color(FAINT)
}

pub(super) fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn search_box(ui: &mut Ui, text: &mut String, hint: &str) {
    ui.add(TextEdit::singleline(text).hint_text(hint).margin(vec2(6.0, 4.0)).desired_width(f32::INFINITY));
}

/// A search box for a short list. Returns the test that a name must pass.
pub(super) fn filter(ui: &mut Ui, text: &mut String, hint: &str) -> impl Fn(&str) -> bool + use<> {
    search_box(ui, text, hint);
    crate::model::matcher(text)
}

/// A scrolling list that makes only the rows in view, and brings row `reveal` into view.
pub(super) fn list(
    ui: &mut Ui,
    id: &str,
    height: f32,
    count: usize,
    reveal: Option<usize>,
    mut show: impl FnMut(&mut Ui, usize),
) {
    const GAP: f32 = 1.0;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = GAP;
        let area =
            eframe::egui::ScrollArea::vertical().id_salt(id).max_height(height).auto_shrink([false, true]);
        area.show_rows(ui, ROW_HEIGHT, count, |ui, rows| {
            if let Some(wanted) = reveal {
                let top = ui.cursor().top() + (wanted as f32 - rows.start as f32) * (ROW_HEIGHT + GAP);
                let place =
                    eframe::egui::Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + ROW_HEIGHT);
                ui.scroll_to_rect(place.expand2(vec2(0.0, 2.0 * ROW_HEIGHT)), None);
            }
            rows.for_each(|row| show(ui, row));
        });
    });
}
