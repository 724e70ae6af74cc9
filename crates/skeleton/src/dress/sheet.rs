//! Drawing a frame from its atlas page so that it looks like its loose picture.
//!
//! A loose picture has clear margins and clamps at its edges. On a page, other pictures lie there
//! instead, and filtering reads half a texel beyond any edge. So the surface is cut to what was packed.
//! Where the page does not already hold the right texels round that, a thin rim is cut as well, whose
//! texture coordinates stay on the edge texels and whose opacity fades as the margin would have it.
//!
//! No pixels are copied, so parts of one atlas still batch, and a texture of the host's works too.

use glam::{Affine2, Vec2};
use marionet_core::{AlphaMode, Color, Filter, Frame, Image, Rect, Texture};

use super::cut::{HalfPlane, Surface};
use crate::rig::{Copies, is_whole_texture};

/// Painters round texture coordinates, so a neighbour is kept this part of a texel further off.
const SAFETY: f32 = 1.0 / 64.0;

/// What a surface shows where it reaches beyond the untrimmed picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Beyond {
    /// The picture's edge, drawn out.
    Edge,
    Nothing,
}

/// A frame, measured in the pixels of its untrimmed picture.
#[derive(Debug)]
pub(super) struct Sheet {
    frame: Frame,
    to_uv: Affine2,
    kept: Rect,
    /// The size of one of the page's texels, which is 1 unless the page was resized.
    texel: Vec2,
    /// A polygon frame's triangles.
    mask: Option<Vec<[Vec2; 3]>>,
}

/// One of the four edges of what was packed.
#[derive(Clone, Copy, Debug)]
struct Side {
    /// Its depth is 0 on the edge.
    edge: HalfPlane,
    /// The depth at which the surface ends, if it does.
    end: Option<f32>,
    /// Texture coordinates stay at least this deep.
    clamp: f32,
    /// Whether opacity falls to 0 between `clamp` and `end`.
    fades: bool,
}

/// How each point of a surface that was cut to a [`Sheet`] is drawn.
#[derive(Debug)]
pub(super) struct Mapping {
    to_uv: Affine2,
    sides: Vec<Side>,
}

impl Sheet {
    pub(super) fn new(frame: Frame, copies: &Copies) -> Self {
        let sheet = Self::in_place(frame);
        // No cut can keep filtering from a neighbour that touches a slanted edge, but a copy can.
        match sheet.outline_touches_others().then(|| copies.of(&sheet.frame, None)).flatten() {
            Some(copy) => Self::in_place(copy),
            None => sheet,
        }
    }

    fn in_place(frame: Frame) -> Self {
        let (mut to_uv, mut kept, mut mask) = (frame.picture_to_uv(), frame.region().kept_rect(), None);
        if let Some(mesh) = &frame.region().mesh {
            let uvs: Vec<Vec2> = frame.mesh_uvs().collect();
            let corners = |points: &[Vec2], triangle: &[u32; 3]| triangle.map(|index| points[index as usize]);
            let spanned = |[a, b, c]: [Vec2; 3]| Affine2::from_cols(b - a, c - a, a);
            let area = |triangle: &&[u32; 3]| {
                spanned(corners(mesh.positions(), triangle)).matrix2.determinant().abs()
            };
            let triangles = mesh.indices().as_chunks().0;
            // A plist rounds a frame's offset but not its vertices, so go by those.
            if let Some(largest) =
                triangles.iter().max_by(|a, b| area(a).total_cmp(&area(b))).filter(|t| area(t) > 0.0)
            {
                to_uv =
                    spanned(corners(&uvs, largest)) * spanned(corners(mesh.positions(), largest)).inverse();
            }
            kept = Rect::around(mesh.positions().iter().copied()).unwrap_or_default();
            mask = Some(triangles.iter().map(|triangle| corners(mesh.positions(), triangle)).collect());
        }
        let texels = frame.texture().size().as_vec2();
        let texel = Vec2::new((to_uv.x_axis * texels).length(), (to_uv.y_axis * texels).length()).recip();
        Self { frame, to_uv, kept, texel, mask }
    }

    pub(super) fn frame(&self) -> &Frame {
        &self.frame
    }

    fn texture(&self) -> &Texture {
        self.frame.texture()
    }

    /// Cuts `surface`, whose points are in this picture's pixels, to what may be drawn.
    pub(super) fn cut(&self, surface: &mut Surface, beyond: Beyond) -> Mapping {
        let sampling = self.texture().sampling();
        let clamps_by_itself = is_whole_texture(&self.frame) && !sampling.repeat_x && !sampling.repeat_y;
        if clamps_by_itself && beyond == Beyond::Edge {
            return Mapping { to_uv: self.to_uv, sides: Vec::new() };
        }
        if !(self.kept.size().min_element() > 0.0 && self.texel.is_finite()) {
            surface.mask(&[]);
        } else if let Some(triangles) = &self.mask {
            surface.mask(triangles);
        }
        let data = self.texture().data();
        let sides = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|inwards| {
            let is_sound = clamps_by_itself
                || data.levels().first().is_some_and(|page| self.rim_is_sound(page, inwards));
            self.side(inwards, is_sound, beyond)
        });
        for side in sides {
            side.end.inspect(|&end| surface.keep(side.at_depth(end)));
        }
        for side in sides {
            surface.crease(side.at_depth(side.clamp));
        }
        Mapping { to_uv: self.to_uv, sides: sides.into() }
    }

    fn edge(area: Rect, inwards: Vec2) -> HalfPlane {
        HalfPlane { normal: inwards, offset: inwards.dot(area.min).min(inwards.dot(area.max)) }
    }

    /// Whether a clear margin was trimmed from that side.
    fn has_margin(&self, inwards: Vec2) -> bool {
        let picture = Rect { min: Vec2::ZERO, max: self.frame.size() };
        Self::edge(self.kept, inwards).offset - Self::edge(picture, inwards).offset > 0.75
    }

    fn side(&self, inwards: Vec2, is_sound: bool, beyond: Beyond) -> Side {
        let texel = self.texel.dot(inwards.abs());
        let is_filtered = self.texture().sampling().filter != Filter::Nearest;
        let reach = if is_filtered { 0.5 * texel } else { 0.0 };
        let on_edge_texels = (reach + SAFETY * texel).min(self.kept.size().dot(inwards.abs()) / 2.0);
        let (end, sound_clamp) = if self.has_margin(inwards) {
            let end = if is_sound { SAFETY * texel - reach } else { -reach }.min(0.0);
            (Some(end), end)
        } else {
            ((beyond == Beyond::Nothing).then_some(0.0), 0.0)
        };
        Side {
            edge: Self::edge(self.kept, inwards),
            end,
            clamp: if is_sound { sound_clamp } else { on_edge_texels },
            fades: !is_sound && is_filtered && self.has_margin(inwards),
        }
    }

    /// The page's texel under `point`, with every invisible colour as one.
    fn page_texel(&self, page: &Image, point: Vec2) -> Option<Color> {
        let (size, sampling) = (self.texture().size(), self.texture().sampling());
        let place = self.to_uv.transform_point2(point) * size.as_vec2();
        let clamped = place.clamp(Vec2::ZERO, size.as_vec2() - 0.01);
        let wraps =
            (sampling.repeat_x && clamped.x != place.x) || (sampling.repeat_y && clamped.y != place.y);
        let texel = page.pixel(clamped.x as u32, clamped.y as u32).filter(|_| !wraps)?;
        let is_invisible = texel.a == 0 && self.texture().alpha_mode() != AlphaMode::Premultiplied;
        Some(if is_invisible { Color::TRANSPARENT } else { texel })
    }

    /// What the loose picture has at `point`, which is at most a texel outside what was packed.
    fn loose_texel(&self, page: &Image, point: Vec2) -> Option<Color> {
        let mut inside = point;
        for inwards in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            if Self::edge(self.kept, inwards).depth(point) < 0.0 {
                if self.has_margin(inwards) {
                    return Some(Color::TRANSPARENT);
                }
                inside += inwards * self.texel;
            }
        }
        self.page_texel(page, inside)
    }

    /// Whether the texels just outside one side, corners included, are those of the loose picture.
    fn rim_is_sound(&self, page: &Image, inwards: Vec2) -> bool {
        let ring = Rect { min: self.kept.min - self.texel / 2.0, max: self.kept.max + self.texel / 2.0 };
        let along = Vec2::ONE - inwards.abs();
        let start =
            if inwards.min_element() < 0.0 { ring.min * along - ring.max * inwards } else { ring.min };
        let steps = (ring.size() / self.texel).dot(along).round();
        steps <= page.width().max(page.height()) as f32 + 1.0
            && (0..=steps as u32).all(|step| {
                let point = start + along * self.texel * step as f32;
                self.page_texel(page, point).is_some_and(|texel| Some(texel) == self.loose_texel(page, point))
            })
    }

    /// Whether filtering along a polygon frame's outline would pick up something that is not its own.
    fn outline_touches_others(&self) -> bool {
        const MOST_TESTS: f32 = (1 << 24) as f32;
        let data = self.texture().data();
        let (Some(mask), Some(page)) = (&self.mask, data.levels().first()) else { return false };
        let edges = || mask.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let length: f32 = edges().map(|(from, to)| from.distance(to) + 1.0).sum();
        if length.is_nan() || length * mask.len() as f32 > MOST_TESTS {
            return true;
        }
        let triangles: Vec<_> = mask.iter().copied().filter_map(HalfPlane::around).collect();
        let is_own = |point| triangles.iter().any(|sides| sides.iter().all(|side| side.depth(point) >= 0.0));
        let is_foreign = |point: Vec2| {
            let center = self.kept.min + (((point - self.kept.min) / self.texel).floor() + 0.5) * self.texel;
            self.kept.contains(center)
                && self.page_texel(page, center) != Some(Color::TRANSPARENT)
                && !is_own(center)
        };
        let outline = edges().filter(|&(from, to)| {
            let (middle, across) = (from.midpoint(to), (to - from).perp().normalize_or_zero() * 0.05);
            !(is_own(middle + across) && is_own(middle - across))
        });
        let reach = [[-0.49, -0.49], [0.49, -0.49], [-0.49, 0.49], [0.49, 0.49]]
            .map(|way| Vec2::from(way) * self.texel);
        outline.into_iter().any(|(from, to)| {
            let steps = (from.distance(to) * 2.0).ceil().max(1.0);
            let mut points = (0..=steps as u32).map(|step| from.lerp(to, step as f32 / steps));
            points.any(|point| reach.iter().any(|&way| is_foreign(point + way)))
        })
    }
}

impl Side {
    fn at_depth(self, depth: f32) -> HalfPlane {
        HalfPlane { offset: self.edge.offset + depth, ..self.edge }
    }
}

impl Mapping {
    /// The one map to texture coordinates that serves all of `surface`, if it has no rim.
    pub(super) fn uniform_over(&self, surface: &Surface) -> Option<Affine2> {
        let is_within = |point| self.sides.iter().all(|side| side.at_depth(side.clamp).depth(point) >= 0.0);
        surface
            .faces
            .iter()
            .flatten()
            .all(|&corner| is_within(surface.points[corner as usize]))
            .then_some(self.to_uv)
    }

    /// The texture coordinates and the opacity at `point`.
    pub(super) fn at(&self, mut point: Vec2) -> (Vec2, f32) {
        let mut opacity = 1.0;
        for side in &self.sides {
            let outside = -side.at_depth(side.clamp).depth(point).min(0.0);
            point += side.edge.normal * outside;
            if let Some(end) = side.end.filter(|_| side.fades) {
                opacity *= (1.0 - outside / (side.clamp - end)).max(0.0);
            }
        }
        (self.to_uv.transform_point2(point), opacity)
    }
}
