//! Zooming and panning.

use marionet::Rect;
use marionet::glam::Vec2;

const ZOOMS: (f32, f32) = (0.005, 64.0);
/// A tiny picture is not blown up further than this to fill the window.
const MOST_FITTED_ZOOM: f32 = 4.0;
const MARGIN: f32 = 28.0;

/// Places are in points from the middle of the canvas, y up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Camera {
    pub(crate) center: Vec2,
    pub(crate) zoom: f32,
    /// Whether it keeps the whole subject in view, as it does until the user moves it.
    pub(crate) fitting: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { center: Vec2::ZERO, zoom: 1.0, fitting: true }
    }
}

impl Camera {
    pub(crate) fn follow(&mut self, subject: Rect, canvas_size: Vec2) {
        if self.fitting {
            let room = (canvas_size - 2.0 * MARGIN).max(Vec2::ONE);
            self.zoom =
                (room / subject.size().max(Vec2::splat(1e-3))).min_element().clamp(ZOOMS.0, MOST_FITTED_ZOOM);
            self.center = subject.center();
        }
    }

    /// With the scene's origin on a pixel's corner, so that at actual size no texel is blurred over four.
    pub(crate) fn on_whole_pixels(self, canvas_size: Vec2, pixel_ratio: f32) -> Self {
        let origin = (self.to_canvas(Vec2::ZERO) + canvas_size / 2.0) * pixel_ratio;
        Self { center: self.center + (origin - origin.round()) / (self.zoom * pixel_ratio), ..self }
    }

    pub(crate) fn to_scene(self, place: Vec2) -> Vec2 {
        self.center + place / self.zoom
    }

    pub(crate) fn to_canvas(self, point: Vec2) -> Vec2 {
        (point - self.center) * self.zoom
    }

    pub(crate) fn pan(&mut self, by: Vec2) {
        self.center -= by / self.zoom;
        self.fitting = false;
    }

    /// What is at `place` stays there.
    pub(crate) fn zoom_about(&mut self, place: Vec2, factor: f32) {
        let held = self.to_scene(place);
        self.zoom = (self.zoom * factor).clamp(ZOOMS.0, ZOOMS.1);
        self.center = held - place / self.zoom;
        self.fitting = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_fits_the_subject_until_the_user_zooms_about_a_point() {
        let mut camera = Camera::default();
        let (subject, canvas) = (Rect::new(0.0, 0.0, 100.0, 400.0), Vec2::splat(200.0 + 2.0 * MARGIN));
        camera.follow(subject, canvas);
        assert_eq!(camera.to_canvas(Vec2::new(100.0, 400.0)), Vec2::new(25.0, 100.0));
        camera.zoom_about(Vec2::new(25.0, 100.0), 4.0);
        camera.follow(subject, canvas);
        assert_eq!((camera.zoom, camera.to_scene(Vec2::new(25.0, 100.0))), (2.0, Vec2::new(100.0, 400.0)));
    }
}
