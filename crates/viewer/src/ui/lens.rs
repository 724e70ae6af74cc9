//! Converting between the scene and the window.

use eframe::egui::{self, Pos2};
use marionet::Rect;
use marionet::glam::Vec2;

use crate::model::Camera;

#[derive(Clone, Copy, Debug)]
pub(super) struct Lens {
    pub(super) camera: Camera,
    pub(super) canvas: egui::Rect,
}

impl Default for Lens {
    fn default() -> Self {
        Self { camera: Camera::default(), canvas: egui::Rect::ZERO }
    }
}

impl Lens {
    pub(super) fn point(self, position: Pos2) -> Vec2 {
        self.camera.to_scene(y_up(position - self.canvas.center()))
    }

    pub(super) fn position(self, point: Vec2) -> Pos2 {
        let place = self.camera.to_canvas(point);
        self.canvas.center() + egui::vec2(place.x, -place.y)
    }

    pub(super) fn area(self, bounds: Rect) -> egui::Rect {
        egui::Rect::from_two_pos(self.position(bounds.min), self.position(bounds.max))
    }
}

pub(super) fn y_up(way: egui::Vec2) -> Vec2 {
    Vec2::new(way.x, -way.y)
}
