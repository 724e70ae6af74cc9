//! The pixels that a region of a baked Spine atlas must hold.

use glam::{Affine2, UVec2, Vec2, Vec4};
use marionet_core::{Color, Frame, Image, Limits, Rect, Result};
use marionet_skeleton::Layer;

use super::texels::Texels;

/// The pixels round a region that filtering reads.
pub(super) const RIM: f32 = 1.0;

/// A region before it is packed.
#[derive(Debug, PartialEq)]
pub(super) struct Tile {
    /// Premultiplied: what is kept, and the rim.
    pub(super) image: Image,
    /// The part of the picture that is kept. Runtimes draw it there even if that is outside the picture.
    pub(super) kept: Rect,
    pub(super) source_size: Vec2,
}

/// What the meshes that use a region need of it. Regions need nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MeshNeeds {
    /// Fractions of the picture that they show, which must hold no neighbour.
    pub(super) reach: Option<Rect>,
    pub(super) ignores_trim: bool,
}

impl MeshNeeds {
    fn pixels(self, source_size: Vec2) -> Option<Rect> {
        let reach = self.reach?.intersection(Rect::new(0.0, 0.0, 1.0, 1.0));
        Some(whole_pixels(reach.transformed(&Affine2::from_scale(source_size))))
    }
}

impl Tile {
    pub(super) fn clear() -> Self {
        Self { image: Image::new(3, 3), kept: Rect::new(0.0, 0.0, 1.0, 1.0), source_size: Vec2::ONE }
    }

    /// `color` gives the pixel with a given centre, 0 to 255.
    fn painted(kept: Rect, source_size: Vec2, color: impl Fn(Vec2) -> Vec4) -> Result<Self> {
        let size = grown(kept, RIM).size().round().as_uvec2();
        Limits::default().check_texture(size.x, size.y)?;
        let image = Image::from_fn(size.x, size.y, |x, y| {
            let color = color(kept.min - RIM + UVec2::new(x, y).as_vec2() + 0.5);
            Color::from((color + 0.5).to_array().map(|channel| channel as u8))
        });
        Ok(Self { image, kept, source_size })
    }

    /// The frame as it lies on its page, rim and all. `None` if the page has no pixels.
    pub(super) fn copied(frame: &Frame, meshes: MeshNeeds) -> Option<Result<Self>> {
        let (page, to_uv) = (Texels::of(frame.texture(), 0)?, frame.picture_to_uv());
        let own = whole_pixels(frame.region().kept_rect());
        let kept = meshes
            .pixels(frame.size())
            .filter(|_| !meshes.ignores_trim)
            .map_or(own, |shown| shown.union(own));
        Some(Self::painted(kept, frame.size(), |point| {
            if grown(own, RIM).contains(point) {
                page.sample(to_uv.transform_point2(point))
            } else {
                Vec4::ZERO
            }
        }))
    }

    /// The layers over one another, as sharp as the sharpest. `None` if one has no pixels.
    pub(super) fn composed(layers: &[Layer], dye: Vec4, meshes: MeshNeeds) -> Option<Result<Self>> {
        let pictures: Vec<Picture> = layers.iter().map(Picture::new).collect::<Option<_>>()?;
        let Some(size) = pictures.iter().map(Picture::resolution).reduce(Vec2::max) else {
            return Some(Ok(Self::clear()));
        };
        let placed: Vec<Placed<'_>> = pictures.iter().map(|picture| picture.placed(size)).collect();
        let kept = match meshes.pixels(size) {
            Some(_) if meshes.ignores_trim => Rect { min: Vec2::ZERO, max: size },
            Some(shown) => shown,
            None => whole_pixels(placed.iter().map(|layer| layer.extent).reduce(Rect::union)?),
        };
        let dye = dye * Vec4::new(dye.w, dye.w, dye.w, 1.0);
        Some(Self::painted(kept, size, |point| {
            // The rim repeats the edge, as a loose picture's does.
            let point = point.min(kept.max - 0.5).max(kept.min + 0.5);
            let colors = placed.iter().map(|layer| layer.color(point));
            dye * colors.fold(Vec4::ZERO, |under, over| over + under * (1.0 - over.w / 255.0))
        }))
    }
}

/// A layer on a texture of its own.
struct Picture {
    texels: Texels,
    /// From texture coordinates to fractions of the box.
    to_box: Affine2,
    /// The texture coordinates within which it may be visible.
    visible: Rect,
    is_confined: bool,
    /// The resolution that the box deserves.
    deserved: Vec2,
}

/// The same, measured in a tile's pixels.
struct Placed<'a> {
    texels: &'a Texels,
    to_uv: Affine2,
    /// The picture's width and height.
    span: Vec2,
    extent: Rect,
}

impl Picture {
    fn new(Layer { frame, to_box, is_confined, resolution }: &Layer) -> Option<Self> {
        let loose = if frame.is_whole_texture() { frame.clone() } else { frame.loose(None)? };
        let kept =
            grown(frame.region().kept_rect(), 0.5).transformed(&Affine2::from_scale(frame.size().recip()));
        Some(Self {
            texels: Texels::of(loose.texture(), 0)?,
            to_box: *to_box * Affine2::from_scale(frame.size()),
            visible: kept.intersection(Rect::new(0.0, 0.0, 1.0, 1.0)),
            is_confined: *is_confined,
            deserved: *resolution,
        })
    }

    /// The size of box at which its texels are pixels. The margins round a centred picture come
    /// out whole, so that it is not blurred by half a pixel.
    fn resolution(&self) -> Vec2 {
        let to_texels = Affine2::from_scale(self.texels.size()) * self.to_box.inverse();
        let (exact, own) =
            (Vec2::new(to_texels.x_axis.length(), to_texels.y_axis.length()), self.texels.size());
        // Rounding moves edges by part of a pixel, which would show in a coarse picture on a large box.
        let fills_box = self.to_box.abs_diff_eq(Affine2::IDENTITY, 1e-4);
        let zoom = if fills_box { 1.0 } else { (self.deserved / exact).min_element().round().max(1.0) };
        (own * zoom + 2.0 * ((exact - own) * zoom / 2.0).round()).max(Vec2::ONE)
    }

    fn placed(&self, size: Vec2) -> Placed<'_> {
        let to_tile = Affine2::from_scale(size) * self.to_box;
        let extent = self.visible.transformed(&to_tile);
        Placed {
            texels: &self.texels,
            to_uv: to_tile.inverse(),
            span: Vec2::new(to_tile.x_axis.length(), to_tile.y_axis.length()),
            extent: if self.is_confined {
                extent.intersection(Rect { min: Vec2::ZERO, max: size })
            } else {
                extent
            },
        }
    }
}

impl Placed<'_> {
    fn color(&self, point: Vec2) -> Vec4 {
        if !grown(self.extent, 0.49).contains(point) {
            return Vec4::ZERO;
        }
        let uv = self.to_uv.transform_point2(point);
        let coverage = (uv.min(1.0 - uv) * self.span + 0.5).clamp(Vec2::ZERO, Vec2::ONE);
        self.texels.sample(uv) * coverage.element_product()
    }
}

fn grown(area: Rect, by: f32) -> Rect {
    Rect { min: area.min - by, max: area.max + by }
}

/// The pixels that `area` touches by more than rounding, and at least one.
fn whole_pixels(area: Rect) -> Rect {
    let min = (area.min + 0.01).floor();
    Rect { min, max: (area.max - 0.01).ceil().max(min + 1.0) }
}
