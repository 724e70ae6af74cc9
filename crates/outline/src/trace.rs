//! Tracing an image, a rectangle, a region or a frame.

use glam::{DAffine2, DVec2, UVec2};
use marionet_core::{Error, Frame, Image, PixelRect, Region, Result};

use crate::Outline;
use crate::cover::{self, Lattice};
use crate::flip::flip_slivers;
use crate::mask::Mask;
use crate::triangulate::triangulate;

/// Vertices lie on a lattice of this many steps to a pixel, on which `f32` and the geometry are exact.
const FINE_STEPS: i32 = 16;
const LONGEST_SIDE: u32 = 1 << 20;
/// A rectangle covers any picture; a triangle that stays inside it may not.
const FEWEST_VERTICES: u32 = 4;

/// How closely to trace.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceOptions {
    /// About how far, in pixels, the outline may stray outwards. More gives fewer vertices. Default 2.
    ///
    /// The outline also keeps half a pixel clear of every visible one, which bilinear filtering needs.
    pub epsilon: f32,
    /// In place of `epsilon`: use at most this many vertices, 4 or more, and as little area as can be found.
    /// The outline may then touch the edges of visible pixels.
    pub max_vertices: Option<u32>,
    /// A pixel is visible when its alpha byte, 0 to 255, is above this. Default 0.05, as in Cocos2d-x.
    pub threshold: f32,
    /// Whether holes are cut out where they are large enough to pay for their vertices. Default true.
    pub holes: bool,
    /// Whether vertices must lie on the corners of pixels, as a plist needs. Default false.
    pub whole_pixels: bool,
}

impl Default for TraceOptions {
    fn default() -> Self {
        Self { epsilon: 2.0, max_vertices: None, threshold: 0.05, holes: true, whole_pixels: false }
    }
}

impl TraceOptions {
    /// The defaults, with another [`epsilon`](Self::epsilon).
    pub fn with_epsilon(epsilon: f32) -> Self {
        Self { epsilon, ..Self::default() }
    }

    /// The defaults, with [`max_vertices`](Self::max_vertices).
    pub fn with_max_vertices(max_vertices: u32) -> Self {
        Self { max_vertices: Some(max_vertices), ..Self::default() }
    }

    fn check(&self) -> Result<()> {
        let cause = match *self {
            Self { epsilon, .. } if !(0.0..=f32::MAX).contains(&epsilon) => {
                format!("epsilon is {epsilon}, but must be 0 or more")
            }
            Self { threshold, .. } if threshold.is_nan() => "the threshold is not a number".to_owned(),
            Self { max_vertices: Some(most @ ..FEWEST_VERTICES), .. } => {
                format!("{most} vertices cannot cover every picture; allow {FEWEST_VERTICES} or more")
            }
            _ => return Ok(()),
        };
        Err(Error::invalid_argument(cause))
    }
}

/// Triangles round the visible pixels of an image.
///
/// ```
/// # use marionet_core::{Color, Image};
/// # use marionet_outline::{TraceOptions, trace};
/// let wedge = Image::from_fn(100, 100, |x, y| if x < y { Color::WHITE } else { Color::TRANSPARENT });
/// let outline = trace(&wedge, &TraceOptions::default())?;
/// assert!(outline.vertices().len() <= 5 && outline.saved() > 0.45);
/// # Ok::<(), marionet_core::Error>(())
/// ```
pub fn trace(image: &Image, options: &TraceOptions) -> Result<Outline> {
    trace_rect(image, PixelRect::new(0, 0, image.width(), image.height()), options)
}

/// As [`trace`], reading only `rect`. Vertices are measured from its top left.
pub fn trace_rect(image: &Image, rect: PixelRect, options: &TraceOptions) -> Result<Outline> {
    let PixelRect { x, y, width, height } = rect;
    trace_region(image, &Region::new(x as f32, y as f32, width as f32, height as f32), options)
}

/// As [`trace_region`], on a frame's texture. Fails for a texture whose pixels the host keeps.
pub fn trace_frame(frame: &Frame, options: &TraceOptions) -> Result<Outline> {
    let data = frame.texture().data();
    let no_pixels = || Error::invalid_argument(format!("frame {:?} has no pixels to trace", frame.name()));
    trace_region(data.levels().first().ok_or_else(no_pixels)?, frame.region(), options)
}

/// As [`trace`], for the picture that `region` marks on `page`. The outline stays within what was packed.
///
/// A polygon frame gives its own mesh, since the rest of its rectangle may belong to its neighbours.
pub fn trace_region(page: &Image, region: &Region, options: &TraceOptions) -> Result<Outline> {
    options.check()?;
    let page_size = UVec2::new(page.width(), page.height());
    if page_size.max_element() > LONGEST_SIDE {
        return Err(Error::invalid_argument(format!("{page:?} is too large to trace")));
    }
    let scale = region.page_size.map_or(DVec2::ONE, |stated| page_size.as_dvec2() / stated.as_dvec2());
    let unit = if options.whole_pixels { 1 } else { FINE_STEPS };
    let steps = f64::from(unit);
    let on_page = |corner: glam::Vec2| (corner.as_dvec2() * scale).max(DVec2::ZERO).min(page_size.as_dvec2());
    let min = (on_page(region.page_rect().min) * steps).ceil().as_ivec2();
    let max = (on_page(region.page_rect().max) * steps).floor().as_ivec2();
    let mut outline =
        Outline { vertices: Vec::new(), indices: Vec::new(), size: region.source_size, visible_pixels: 0 };
    if min.cmpge(max).any() || options.threshold >= 255.0 {
        return Ok(outline);
    }

    let first = min / unit;
    let size = ((max + unit - 1) / unit - first).as_uvec2();
    let area = PixelRect::new(first.x as u32, first.y as u32, size.x, size.y);
    let mask = Mask::of_visible(page, area, (options.threshold.floor() + 1.0) as u8);
    outline.visible_pixels = mask.count();
    if let Some(mesh) = &region.mesh {
        (outline.vertices, outline.indices) = (mesh.positions().to_vec(), mesh.indices().to_vec());
    } else if outline.visible_pixels > 0 {
        let lattice = Lattice { unit, bounds: [min - first * unit, max - first * unit] };
        let rings = match options.max_vertices {
            Some(budget) => cover::with_budget(mask, lattice, budget as usize, options.holes),
            None => cover::within(&mask, lattice, options.epsilon.into(), options.holes),
        };
        let places = rings.concat();
        outline.indices = triangulate(&rings, &places).into_flattened();
        flip_slivers(&places, &mut outline.indices);
        let to_picture = (DAffine2::from_scale(scale) * region.picture_to_page().as_daffine2()).inverse();
        let on_page = places.iter().map(|place| first.as_dvec2() + place.as_dvec2() / steps);
        outline.vertices = on_page.map(|place| to_picture.transform_point2(place).as_vec2()).collect();
    }
    Ok(outline)
}
