//! What is drawn under and over the scene.

use eframe::egui::{
    Color32, ColorImage, FontId, Id, Painter, Pos2, Rect, Stroke, StrokeKind, TextureHandle, TextureOptions,
    pos2, vec2,
};

use super::theme;

pub(super) const CHEQUERS: [Color32; 2] = [Color32::from_rgb(58, 60, 70), Color32::from_rgb(50, 52, 61)];
pub(super) const WHOLE_TEXTURE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

pub(super) fn chequerboard(painter: &Painter, area: Rect, square: f32, [light, dark]: [Color32; 2]) {
    let (context, id) = (painter.ctx(), Id::NULL.with(("chequers", light, dark)));
    let tile = context.data(|data| data.get_temp::<TextureHandle>(id)).unwrap_or_else(|| {
        let pixels = ColorImage::new([2, 2], vec![light, dark, dark, light]);
        let tile = context.load_texture("chequers", pixels, TextureOptions::NEAREST_REPEAT);
        context.data_mut(|data| data.insert_temp(id, tile.clone()));
        tile
    });
    painter.image(
        tile.id(),
        area,
        Rect::from_min_size(Pos2::ZERO, area.size() / (2.0 * square)),
        Color32::WHITE,
    );
}

/// A box with a name tag, which stands out on any background.
pub(super) fn named_box(painter: &Painter, area: Rect, name: &str, color: Color32) {
    // An empty slot is only a point.
    let area = area.union(Rect::from_center_size(area.center(), vec2(10.0, 10.0)));
    painter.rect_stroke(area, 2.0, Stroke::new(3.0, Color32::from_black_alpha(110)), StrokeKind::Middle);
    painter.rect_stroke(area, 2.0, Stroke::new(1.5, color), StrokeKind::Middle);
    let text = painter.layout_no_wrap(name.to_owned(), FontId::proportional(12.0), Color32::BLACK);
    let size = text.size() + vec2(10.0, 4.0);
    let corner = (area.left_top() - vec2(1.0, size.y + 2.0)).max(painter.clip_rect().min);
    if painter.clip_rect().intersects(area) {
        painter.rect_filled(Rect::from_min_size(corner, size), 3.0, color);
        painter.galley(corner + vec2(5.0, 2.0), text, Color32::BLACK);
    }
}

pub(super) fn thin_box(painter: &Painter, area: Rect) {
    painter.rect_stroke(area, 0.0, Stroke::new(1.0, theme::FAINT.gamma_multiply(0.5)), StrokeKind::Inside);
}

/// The lines through a skeleton's origin.
pub(super) fn axes(painter: &Painter, origin: Pos2) {
    let stroke = Stroke::new(1.0, theme::FAINT.gamma_multiply(0.3));
    painter.hline(painter.clip_rect().x_range(), origin.y, stroke);
    painter.vline(origin.x, painter.clip_rect().y_range(), stroke);
}

/// Faint text on a dark plate, in the bottom left corner.
pub(super) fn caption(painter: &Painter, text: String) {
    let text = painter.layout_no_wrap(text, FontId::proportional(12.0), theme::FAINT);
    let corner = painter.clip_rect().left_bottom() + vec2(12.0, -8.0 - text.size().y);
    let plate = Rect::from_min_size(corner, text.size()).expand2(vec2(6.0, 3.0));
    painter.rect_filled(plate, 4.0, theme::WELL.gamma_multiply(0.85));
    painter.galley(corner, text, theme::FAINT);
}
