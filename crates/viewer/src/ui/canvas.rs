//! The middle of the window: the scene, and zooming, panning and picking in it.

use eframe::egui::emath::GuiRounding;
use eframe::egui::{self, Color32, Painter, Pos2, Response, Sense, Ui};
use marionet::glam::{Affine2, Vec2};
use marionet::{Color, Frame, Rect, View};

use super::{App, marks, theme};
use crate::model::{Camera, Contents, Notice, short_name};

/// Scrolling this many points zooms by a factor of e.
const SCROLL_FOR_ZOOM: f32 = 300.0;

/// Converts between the scene and the window.
#[derive(Clone, Copy)]
struct Lens {
    camera: Camera,
    middle: Pos2,
}

impl Lens {
    fn place(self, position: Pos2) -> Vec2 {
        y_up(position - self.middle)
    }

    fn position(self, point: Vec2) -> Pos2 {
        let place = self.camera.to_canvas(point);
        self.middle + egui::vec2(place.x, -place.y)
    }

    fn area(self, bounds: Rect) -> egui::Rect {
        egui::Rect::from_two_pos(self.position(bounds.min), self.position(bounds.max))
    }
}

fn y_up(way: egui::Vec2) -> Vec2 {
    Vec2::new(way.x, -way.y)
}

impl App {
    pub(super) fn canvas(&mut self, ui: &mut Ui) {
        let area = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
        let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
        let lens = self.steer(ui, &response);
        let painter = ui.painter_at(area);
        painter.rect_filled(area, 0.0, theme::WELL);
        if !matches!(self.session.contents(), Contents::Nothing) && area.size().min_elem() >= 1.0 {
            let figures = self.paint_scene(ui, area, lens);
            let pointer = response.hover_pos().filter(|_| !response.dragged());
            let point = pointer.map(|position| lens.camera.to_scene(lens.place(position)));
            self.pick_slot(&painter, lens, point, response.clicked());
            self.pick_frame(&painter, lens, point, &response);
            figures.into_iter().for_each(|figures| marks::caption(&painter, figures));
        }
        self.notices(ui, area);
    }

    fn steer(&mut self, ui: &Ui, response: &Response) -> Lens {
        let camera = &mut self.look.camera;
        let shown_zoom = camera.zoom;
        let size = Vec2::new(response.rect.width(), response.rect.height());
        camera.follow(self.session.subject(), size);
        if response.dragged() {
            camera.pan(y_up(response.drag_delta()));
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        }
        let factor =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / SCROLL_FOR_ZOOM).exp());
        if let Some(position) = response.hover_pos().filter(|_| factor != 1.0) {
            camera.zoom_about(y_up(position - response.rect.center()), factor);
        }
        if camera.zoom != shown_zoom {
            // The toolbar has been drawn already.
            ui.ctx().request_repaint();
        }
        Lens { camera: camera.on_whole_pixels(size, ui.pixels_per_point()), middle: response.rect.center() }
    }

    /// Returns the frame's figures.
    fn paint_scene(&mut self, ui: &Ui, area: egui::Rect, lens: Lens) -> Option<String> {
        let bounded =
            lens.area(self.session.subject()).round_to_pixels(ui.pixels_per_point()).intersect(area);
        let (own_background, shown) = match self.session.contents() {
            Contents::Scene(_, view) => (view.background(), bounded),
            Contents::Frames(_) => (Color::TRANSPARENT, bounded),
            _ => (Color::TRANSPARENT, area),
        };
        let background = self.look.background.map_or(own_background, Color::premultiplied);
        let painter = ui.painter_at(shown);
        if background.a < 255 {
            marks::chequerboard(&painter, area, 12.0, marks::CHEQUERS);
        }
        if matches!(self.session.contents(), Contents::Skeleton(_)) {
            marks::axes(&painter, lens.position(Vec2::ZERO));
        }
        let pixels = (area.size() * ui.pixels_per_point()).round();
        let view = View::new(pixels.x as u32, pixels.y as u32).with_background(background);
        let view = view.looking_at(lens.camera.center, lens.camera.zoom * ui.pixels_per_point());
        match self.surface.paint(ui.ctx(), &mut self.session.player.scene, &view, &self.look) {
            Ok(painted) => {
                for texture in painted.textures {
                    painter.image(texture, area, marks::WHOLE_TEXTURE, Color32::WHITE);
                }
                Some(painted.figures)
            }
            Err(error) => {
                self.session.notice = Some(Notice::Failed(error));
                None
            }
        }
    }

    fn pick_slot(&mut self, painter: &Painter, lens: Lens, point: Option<Vec2>, clicked: bool) {
        let session = &mut self.session;
        let under_pointer = point.and_then(|point| session.slot_at(point));
        if clicked {
            session.current = under_pointer.as_ref().map_or(session.current, |(character, _)| *character);
            session.slot = under_pointer.clone().map(|(_, slot)| slot);
            self.scratch.reveal_slot = true;
            painter.ctx().request_repaint();
        }
        let hovered = under_pointer.or_else(|| self.scratch.hovered_slot.take());
        let selected = session.slot.clone().map(|slot| (session.current, slot));
        for (marked, color) in [(hovered, theme::TEXT), (selected, theme::ACCENT)] {
            if let Some((character, slot)) = marked
                && let Some(bounds) = session.slot_bounds(character, &slot)
            {
                marks::named_box(painter, lens.area(bounds), &slot, color);
            }
        }
    }

    fn pick_frame(&mut self, painter: &Painter, lens: Lens, point: Option<Vec2>, response: &Response) {
        let Contents::Frames(frames) = self.session.contents() else { return };
        let Some(selected) = frames.get(self.session.entry()).filter(|_| frames.len() > 1) else { return };
        if self.session.is_alone() {
            return;
        }
        let on_page = || frames.iter().enumerate().filter(|(_, frame)| frame.texture() == selected.texture());
        on_page().for_each(|(_, frame)| marks::thin_box(painter, lens.area(place_on_page(frame))));
        let hovered =
            point.and_then(|point| on_page().find(|(_, frame)| place_on_page(frame).contains(point)));
        for (frame, color) in
            hovered.map(|(_, frame)| (frame, theme::TEXT)).into_iter().chain([(selected, theme::ACCENT)])
        {
            marks::named_box(painter, lens.area(place_on_page(frame)), short_name(frame.name()), color);
        }
        if let Some((entry, _)) = hovered.filter(|_| response.clicked()) {
            self.session.show_entry(entry, false);
            self.scratch.reveal_entry = true;
            painter.ctx().request_repaint();
        }
    }
}

/// In scene space, where the page has its bottom left at the origin.
fn place_on_page(frame: &Frame) -> Rect {
    let size = frame.texture().size().as_vec2();
    let scale = size / frame.region().page_size.unwrap_or(size);
    let flip = Affine2::from_cols(Vec2::X * scale.x, Vec2::NEG_Y * scale.y, Vec2::Y * size.y);
    frame.region().page_rect().transformed(&flip)
}
