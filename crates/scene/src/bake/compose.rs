//! The pixels that a region of a baked Spine atlas must hold.

use glam::{Affine2, UVec2, Vec2, Vec4};
use marionet_core::{Budget, Color, Frame, Image, Limits, Rect, Result};
use marionet_skeleton::Layer;

use super::texels::{Texels, charge_picture};

/// The pixels round a region that filtering reads.
pub(super) const RIM: f32 = 1.0;
/// The fewest pixels along a box whose picture does not lie on whole ones.
const COARSEST_BOX: f32 = 128.0;
const STEPS_FOR_A_SAMPLE: u64 = 16;

/// The limits on one picture, and what the whole bake has left.
pub(super) type Bounds<'a> = (&'a Limits, &'a Budget);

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

    /// `color` gives the pixel with a given centre, 0 to 255, from so many layers.
    fn painted(
        kept: Rect,
        source_size: Vec2,
        layers: usize,
        (limits, budget): Bounds<'_>,
        color: impl Fn(Vec2) -> Vec4,
    ) -> Result<Self> {
        let size = kept.grown(RIM).size().round().as_uvec2();
        limits.check_texture(size.x, size.y)?;
        charge_picture(size, STEPS_FOR_A_SAMPLE * layers as u64, budget)?;
        let image = Image::from_fn(size.x, size.y, |x, y| {
            let color = color(kept.min - RIM + UVec2::new(x, y).as_vec2() + 0.5);
            Color::from((color + 0.5).to_array().map(|channel| channel as u8))
        });
        Ok(Self { image, kept, source_size })
    }

    /// The frame as it lies on its page, rim and all. `None` if the page has no pixels.
    pub(super) fn copied(frame: &Frame, meshes: MeshNeeds, bounds: Bounds<'_>) -> Option<Result<Self>> {
        let (page, to_uv) = (Texels::of(frame.texture(), 0)?, frame.picture_to_uv());
        let own = whole_pixels(frame.region().kept_rect());
        let kept = meshes
            .pixels(frame.size())
            .filter(|_| !meshes.ignores_trim)
            .map_or(own, |shown| shown.union(own));
        Some(Self::painted(kept, frame.size(), 1, bounds, |point| {
            if own.grown(RIM).contains(point) {
                page.sample(to_uv.transform_point2(point))
            } else {
                Vec4::ZERO
            }
        }))
    }

    /// The layers over one another, as sharp as the sharpest. `None` if one has no pixels.
    pub(super) fn composed(
        layers: &[Layer],
        dye: Vec4,
        meshes: MeshNeeds,
        bounds: Bounds<'_>,
    ) -> Option<Result<Self>> {
        // Each layer may be cut from its page first.
        let mut cut_out = layers.iter().filter(|layer| layer.has_neighbours());
        if let Err(error) =
            cut_out.try_for_each(|layer| charge_picture(layer.frame.size().as_uvec2(), 1, bounds.1))
        {
            return Some(Err(error));
        }
        let pictures: Vec<Picture<'_>> = layers.iter().map(Picture::new).collect::<Option<_>>()?;
        let Some(size) = pictures.iter().map(Picture::resolution).reduce(Vec2::max) else {
            return Some(Ok(Self::clear()));
        };
        // Where one layer ends over another, filtering would smear the edge across a coarse box.
        let size = if pictures.len() > 1 {
            size * (COARSEST_BOX / size.max_element()).round().max(1.0)
        } else {
            size
        };
        let placed: Vec<Placed<'_>> = pictures.iter().map(|picture| picture.placed(size)).collect();
        let kept = match meshes.pixels(size) {
            Some(_) if meshes.ignores_trim => Rect { min: Vec2::ZERO, max: size },
            Some(shown) => shown,
            None => whole_pixels(placed.iter().map(|layer| layer.extent).reduce(Rect::union)?),
        };
        let dye = dye * Vec4::new(dye.w, dye.w, dye.w, 1.0);
        Some(Self::painted(kept, size, placed.len(), bounds, |point| {
            let colors = placed.iter().map(|layer| layer.color(point, kept));
            dye * colors.fold(Vec4::ZERO, |under, over| over + under * (1.0 - over.w / 255.0))
        }))
    }
}

/// A layer and its pixels.
struct Picture<'a> {
    layer: &'a Layer,
    texels: Texels,
    /// From the picture's pixels to the coordinates of `texels`.
    to_uv: Affine2,
}

/// The same, measured in a tile's pixels.
struct Placed<'a> {
    picture: &'a Picture<'a>,
    to_picture: Affine2,
    /// The size of one of the picture's pixels.
    pixel: Vec2,
    extent: Rect,
}

impl<'a> Picture<'a> {
    fn new(layer: &'a Layer) -> Option<Self> {
        let frame = layer.apart()?;
        Some(Self { layer, texels: Texels::of(frame.texture(), 0)?, to_uv: frame.picture_to_uv() })
    }

    /// The size of box at which the picture's texels are pixels, or a whole number of them.
    fn resolution(&self) -> Vec2 {
        let Layer { frame, to_box, resolution, .. } = self.layer;
        let to_texels = Affine2::from_scale(self.texels.size()) * self.to_uv;
        let (exact, own) =
            (axis_lengths(&(to_texels * to_box.inverse())), axis_lengths(&to_texels) * frame.size());
        let is_whole = |pair: Vec2| pair.abs_diff_eq(pair.round(), 0.01);
        if is_whole(exact) && is_whole(to_box.translation * exact) {
            return exact.round().max(Vec2::ONE);
        }
        // Rounding moves edges by part of a pixel, which would show in a coarse box.
        let zoom =
            (*resolution / exact).min_element().max(COARSEST_BOX / exact.max_element()).round().max(1.0);
        // Whole margins round a centred picture keep it from being blurred by half a pixel.
        ((own * zoom).round() + 2.0 * ((exact - own) * zoom / 2.0).round()).max(Vec2::ONE)
    }

    fn placed(&self, size: Vec2) -> Placed<'_> {
        let Layer { frame, to_box, is_confined, is_own, .. } = self.layer;
        let to_tile = Affine2::from_scale(size) * *to_box;
        // Filtering spreads a loose picture into its clear margins.
        let visible = frame.region().kept_rect().grown(if *is_own { 0.0 } else { 0.5 });
        let extent = visible.intersection(Rect { min: Vec2::ZERO, max: frame.size() }).transformed(&to_tile);
        let extent =
            if *is_confined { extent.intersection(Rect { min: Vec2::ZERO, max: size }) } else { extent };
        Placed { picture: self, to_picture: to_tile.inverse(), pixel: axis_lengths(&to_tile), extent }
    }
}

impl Placed<'_> {
    /// The colour at `point` of a tile that keeps the pixels in `kept`.
    fn color(&self, point: Vec2, kept: Rect) -> Vec4 {
        let Picture { layer, texels, to_uv } = self.picture;
        // In the rim, a region shows what lay beside it, and a loose picture repeats its edge.
        let inner = point.min(kept.max - 0.5).max(kept.min + 0.5);
        if layer.is_own && self.extent.grown(RIM).contains(point) {
            return texels.sample((*to_uv * self.to_picture).transform_point2(point));
        }
        if layer.is_own || !self.extent.grown(0.49).contains(inner) {
            return Vec4::ZERO;
        }
        let place = self.to_picture.transform_point2(inner);
        let coverage =
            (place.min(layer.frame.size() - place) * self.pixel + 0.5).clamp(Vec2::ZERO, Vec2::ONE);
        texels.sample(to_uv.transform_point2(place)) * coverage.element_product()
    }
}

fn axis_lengths(transform: &Affine2) -> Vec2 {
    Vec2::new(transform.x_axis.length(), transform.y_axis.length())
}

/// The pixels that `area` touches by more than rounding, and at least one.
fn whole_pixels(area: Rect) -> Rect {
    let min = (area.min + 0.01).floor();
    Rect { min, max: (area.max - 0.01).ceil().max(min + 1.0) }
}
