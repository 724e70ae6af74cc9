//! The middle of the window: the scene, and zooming, panning and picking in it.

use eframe::egui::emath::GuiRounding;
use eframe::egui::{self, Color32, Painter, Response, Sense, Ui};
use marionet::glam::{Affine2, Vec2};
use marionet::{Color, Frame, Rect, View};

use super::handles::Pointer;
use super::lens::{Lens, y_up};
use super::{App, marks, theme};
use crate::model::{Contents, Notice, short_name};

/// Scrolling this many points zooms by a factor of e.
const SCROLL_FOR_ZOOM: f32 = 300.0;

/// On an atlas's page, frames smaller than this many points are not outlined.
const LEAST_OUTLINED: f32 = 6.0;

impl App {
    pub(super) fn canvas(&mut self, ui: &mut Ui) {
        let area = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
        let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
        // By the lens of the last frame, which is what the user aimed through.
        self.scratch.pointer = self.work_handles(ui, &response, self.look.lens);
        let lens = self.steer(ui, &response);
        self.look.lens = lens;
        let painter = ui.painter_at(area);
        painter.rect_filled(area, 0.0, theme::WELL);
        if !matches!(self.session.contents(), Contents::Nothing) && area.size().min_elem() >= 1.0 {
            let figures = self.paint_scene(ui, area, lens);
            let pointer =
                response.hover_pos().filter(|_| !response.dragged() && self.scratch.pointer == Pointer::Free);
            let point = pointer.map(|position| lens.point(position));
            self.pick_slot(&painter, lens, point, response.clicked());
            self.pick_frame(&painter, lens, point, &response);
            if self.look.bones || self.look.bone_names {
                self.bone_names(&painter, lens, pointer);
            }
            self.advice()
                .map(str::to_owned)
                .or(figures)
                .into_iter()
                .for_each(|text| marks::caption(&painter, text));
        }
        self.notices(ui, area);
    }

    fn advice(&self) -> Option<&'static str> {
        if self.session.adding_overlay {
            return Some("Choose the picture to add on top");
        }
        let (_, picture) = self.session.selected_picture()?;
        Some(match picture.to_skeleton {
            None => "This picture does not show in this pose",
            Some(_) if self.scratch.setting_grip => {
                "Click the point that goes on the blue mark, or drag that point to where it belongs"
            }
            Some(_) => "Drag the picture to move it, a corner to scale it and the knob to turn it",
        })
    }

    fn steer(&mut self, ui: &Ui, response: &Response) -> Lens {
        let camera = &mut self.look.camera;
        let shown_zoom = camera.zoom;
        let size = Vec2::new(response.rect.width(), response.rect.height());
        camera.follow(self.session.subject(), size);
        if response.dragged() && !self.scratch.drags_picture {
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
        Lens { camera: camera.on_whole_pixels(size, ui.pixels_per_point()), canvas: response.rect }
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
        match self.surface.as_mut()?.paint(ui.ctx(), &mut self.session.player.scene, &view, &self.look) {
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
        if let Some(point) = point.filter(|_| clicked) {
            self.session.select_at(point);
            self.scratch.reveal_slot = true;
        }
        let selected = self.session.slot().map(|slot| (self.session.current, slot.to_owned()));
        let hovered =
            point.and_then(|point| self.session.slot_at(point)).or_else(|| self.scratch.hovered_slot.take());
        let mark = |marked: Option<(usize, String)>, color| {
            if let Some((character, slot)) = marked
                && let Some(bounds) = self.session.slot_bounds(character, &slot)
            {
                marks::named_box(painter, lens.area(bounds), &slot, color);
            }
        };
        mark(hovered.filter(|hovered| Some(hovered) != selected.as_ref()), theme::TEXT);
        if !self.paint_handles(painter, lens) {
            mark(selected, theme::ACCENT);
        }
    }

    fn pick_frame(&mut self, painter: &Painter, lens: Lens, point: Option<Vec2>, response: &Response) {
        let Contents::Frames(frames) = self.session.contents() else { return };
        let Some(selected) = frames.get(self.session.entry()) else { return };
        if self.session.is_alone() || selected.name() == selected.texture().name() {
            return;
        }
        let on_page = || frames.iter().enumerate().filter(|(_, frame)| frame.texture() == selected.texture());
        let areas = on_page().map(|(_, frame)| lens.area(place_on_page(frame)));
        let seen = areas
            .filter(|area| area.size().max_elem() >= LEAST_OUTLINED && painter.clip_rect().intersects(*area));
        seen.for_each(|area| marks::thin_box(painter, area));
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
