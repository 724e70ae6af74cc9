//! What part of a scene is looked at, and on how many pixels.

use glam::{Affine2, UVec2, Vec2};

use crate::{Color, PixelRect, Rect};

/// A canvas and a camera.
///
/// There are three spaces. *Scene* space is in points, y up. *Canvas* space is the same as seen through
/// the camera, from the canvas's bottom left. *Pixels* run from the canvas's top left, y down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    size: Vec2,
    pixel_ratio: f32,
    camera: Affine2,
    background: Color,
}

impl View {
    /// A transparent canvas of this many points, one pixel to a point, with the scene's origin at its
    /// bottom left.
    pub fn new(width: u32, height: u32) -> Self {
        let size = UVec2::new(width, height).as_vec2();
        Self { size, pixel_ratio: 1.0, camera: Affine2::IDENTITY, background: Color::TRANSPARENT }
    }

    /// Sets the pixels to a point, for dense screens and larger pictures.
    #[must_use]
    pub fn with_pixel_ratio(self, pixel_ratio: f32) -> Self {
        Self { pixel_ratio, ..self }
    }

    /// Sets the bytes that the canvas is cleared to. A translucent colour should be premultiplied.
    #[must_use]
    pub fn with_background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// Sets the transform from scene space to canvas space.
    #[must_use]
    pub fn with_camera(self, camera: Affine2) -> Self {
        Self { camera, ..self }
    }

    /// Puts the scene's point `center` in the middle of the canvas, magnified by `zoom`.
    #[must_use]
    pub fn looking_at(self, center: Vec2, zoom: f32) -> Self {
        let shift = self.size / 2.0 - center * zoom;
        self.with_camera(Affine2::from_cols(Vec2::X * zoom, Vec2::Y * zoom, shift))
    }

    /// Shows all of `area` of the scene, as large as fits and centred.
    #[must_use]
    pub fn fitting(self, area: Rect) -> Self {
        let zoom = (self.size / area.size()).min_element();
        self.looking_at(area.center(), if zoom.is_finite() { zoom } else { 1.0 })
    }

    /// Size of the canvas in points.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// Size of the canvas in pixels.
    pub fn pixel_size(&self) -> UVec2 {
        (self.size * self.pixel_ratio).round().as_uvec2()
    }

    /// Pixels to a point.
    pub fn pixel_ratio(&self) -> f32 {
        self.pixel_ratio
    }

    /// The bytes that the canvas is cleared to.
    pub fn background(&self) -> Color {
        self.background
    }

    /// The transform from scene space to canvas space.
    pub fn camera(&self) -> Affine2 {
        self.camera
    }

    /// The transform from scene space to pixels.
    pub fn scene_to_pixels(&self) -> Affine2 {
        let bottom_left = Vec2::new(0.0, self.pixel_size().y as f32);
        Affine2::from_cols(Vec2::X * self.pixel_ratio, Vec2::NEG_Y * self.pixel_ratio, bottom_left)
            * self.camera
    }

    /// The point of the scene that is shown at a place in pixels, such as the mouse's.
    pub fn point_at(&self, pixel: Vec2) -> Vec2 {
        self.scene_to_pixels().inverse().transform_point2(pixel)
    }

    /// The pixels of the canvas that a scissor rectangle in scene space lets through.
    pub fn scissor_pixels(&self, scissor: Rect) -> PixelRect {
        let area = scissor.transformed(&self.scene_to_pixels());
        let min = area.min.round().as_uvec2().min(self.pixel_size());
        let size = area.max.round().as_uvec2().min(self.pixel_size()).saturating_sub(min);
        PixelRect::new(min.x, min.y, size.x, size.y)
    }
}

impl Default for View {
    fn default() -> Self {
        Self::new(0, 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_point_looked_at_lands_on_the_middle_pixel() {
        let view = View::new(100, 50).with_pixel_ratio(2.0).looking_at(Vec2::new(7.0, 9.0), 3.0);
        assert_eq!(view.scene_to_pixels().transform_point2(Vec2::new(7.0, 9.0)), Vec2::new(100.0, 50.0));
        assert_eq!(view.scene_to_pixels().transform_point2(Vec2::new(8.0, 10.0)), Vec2::new(106.0, 44.0));
        assert!(view.point_at(Vec2::new(106.0, 44.0)).abs_diff_eq(Vec2::new(8.0, 10.0), 1e-5));
    }

    #[test]
    fn a_scissor_is_flipped_and_kept_on_the_canvas() {
        let pixels = View::new(100, 50).scissor_pixels(Rect::new(-10.0, 10.0, 30.0, 100.0));
        assert_eq!(pixels, PixelRect::new(0, 0, 20, 40));
    }
}
