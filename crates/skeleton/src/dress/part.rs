//! One picture of a dressed slot, ready to draw.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4, Vec4Swizzles};
use marionet_core::{Frame, Rect, Texture, Triangles, Vertex};

use super::cut::{Between, Surface};
use super::layout::{Extent, Layout};
use super::recent_cuts::CutKey;
use super::reweigh::reweighed;
use super::sheet::{Beyond, Mapping, Sheet};
use crate::draw::{Drawable, Shown, Sink, from_bytes, to_bytes};
use crate::rig::{Attachment, Fit, Mesh, Picture, Quad};
use crate::skin::PairTransform;

#[derive(Debug)]
pub(super) struct Part {
    /// Multiplies the slot's colour.
    color: Vec4,
    /// The mipmap level of its texture that suits its slot.
    pub(super) level: u32,
    shape: Shape,
}

#[derive(Debug)]
enum Shape {
    /// A quad or the whole mesh, which costs just what the rig's own picture does.
    Plain(Picture),
    Cut(Arc<Pieces>),
}

/// What is left of a quad or a mesh once it is cut to its frame.
#[derive(Clone, Debug)]
pub(super) struct Pieces {
    /// Its fit leaves `uvs` as they are.
    picture: Picture,
    triangles: Triangles,
    positions: Positions,
    uvs: Box<[Vec2]>,
    /// The vertices that are not opaque, with their opacity.
    faded: Box<[(u32, f32)]>,
    /// All of the above as an ordinary mesh, which holds while no deform key bends it.
    undeformed: Option<Mesh>,
}

#[derive(Clone, Debug)]
enum Positions {
    /// In the space of the slot's bone.
    Rigid(Box<[Vec2]>),
    /// The mesh's vertices are followed by the `made` ones, and of all those the `used` are drawn.
    Skinned { made: Box<[Between]>, used: Box<[u32]> },
}

impl Part {
    pub(super) fn plain(picture: Picture, color: Vec4) -> Self {
        Self { color, level: 0, shape: Shape::Plain(picture) }
    }

    /// The picture of `layout` on `base`, unless nothing of it shows.
    pub(super) fn fitted(layout: &Layout, base: Option<&Attachment>, color: Vec4) -> Option<Self> {
        if !layout.is_drawable() {
            return None;
        }
        let (frame, level) = layout.filtered_frame();
        let sheet = Sheet::new(frame);
        let shape = match base.filter(|base| base.mesh().is_some()) {
            Some(base) => on_mesh(layout, &sheet, base),
            None => on_quad(layout, &sheet),
        };
        Some(Self { color, level, shape: shape? })
    }

    #[inline(always)]
    pub(super) fn draw(&self, shown: &Shown<'_>, sink: &mut Sink<'_>) {
        if let Some(drawable) = self.drawable(shown) {
            shown.draw(drawable, sink);
        } else if let Shape::Cut(pieces) = &self.shape {
            pieces.draw(shown, self.color, sink);
        }
    }

    /// `None` for pieces that are no ordinary quad or mesh.
    #[inline(always)]
    pub(super) fn drawable<'a>(&'a self, shown: &Shown<'a>) -> Option<Drawable<'a>> {
        let (picture, mesh) = match &self.shape {
            Shape::Plain(picture) => (picture, shown.attachment.and_then(|base| base.mesh())),
            Shape::Cut(pieces) => {
                (&pieces.picture, Some(pieces.undeformed.as_ref().filter(|_| shown.pose.deform.is_empty())?))
            }
        };
        Some(Drawable { picture, color: &self.color, mesh })
    }

    pub(super) fn texture(&self) -> &Texture {
        match &self.shape {
            Shape::Plain(picture) => &picture.texture,
            Shape::Cut(pieces) => &pieces.picture.texture,
        }
    }

    /// The texture coordinates that it reaches.
    pub(super) fn reach(&self, base: Option<&Attachment>) -> Option<Rect> {
        match &self.shape {
            Shape::Plain(Picture { fit: Fit::Quad(quad), .. }) => {
                Rect::around(quad.uvs.iter().flat_map(|pair| [pair.xy(), pair.zw()]))
            }
            Shape::Plain(Picture { fit: Fit::Mesh(to_uv), .. }) => {
                Rect::around(base?.mesh()?.uvs().iter().map(|uv| to_uv.apply(Vec4::from((*uv, *uv))).xy()))
            }
            Shape::Cut(pieces) => Rect::around(pieces.uvs.iter().copied()),
        }
    }

    /// Takes its texels from `page` from now on, at the coordinates that `to_page` gives.
    pub(super) fn move_to(&mut self, page: &Texture, to_page: &Affine2) {
        match &mut self.shape {
            Shape::Plain(picture) => {
                picture.texture = page.clone();
                match &mut picture.fit {
                    Fit::Quad(quad) => {
                        quad.uvs = quad.uvs.map(|pair| PairTransform::new(to_page).apply(pair))
                    }
                    Fit::Mesh(to_uv) => *to_uv = PairTransform::new(&(*to_page * to_uv.to_affine())),
                }
            }
            Shape::Cut(pieces) => {
                let pieces = Arc::make_mut(pieces);
                pieces.picture.texture = page.clone();
                let undeformed =
                    pieces.undeformed.iter_mut().flat_map(|mesh| mesh.uv_fours.as_flattened_mut());
                pieces.uvs.iter_mut().chain(undeformed).for_each(|uv| *uv = to_page.transform_point2(*uv));
            }
        }
    }
}

fn picture(frame: &Frame, fit: Fit) -> Picture {
    Picture { frame: frame.clone(), texture: frame.texture().clone(), fit }
}

fn on_mesh(layout: &Layout, sheet: &Sheet, base: &Attachment) -> Option<Shape> {
    let mesh = base.mesh()?;
    let to_picture = layout.box_to_picture();
    let beyond = if layout.extent == Extent::Attachment { Beyond::Edge } else { Beyond::Nothing };
    let key = CutKey::new(sheet.frame(), to_picture, beyond);
    if let Some(pieces) = base.recent_cuts.get(&key) {
        return Some(Shape::Cut(pieces));
    }
    let points = mesh.uvs().iter().map(|&uv| to_picture.transform_point2(uv)).collect();
    let mut surface = Surface::new(points, mesh.triangles.chunks(3).map(Vec::from).collect());
    let mapping = sheet.cut(&mut surface, beyond);
    if let Some(to_uv) = mapping.uniform_over(&surface).filter(|_| !surface.is_changed) {
        return Some(Shape::Plain(picture(
            sheet.frame(),
            Fit::Mesh(PairTransform::new(&(to_uv * to_picture))),
        )));
    }
    let skinned =
        |used: Vec<u32>| Positions::Skinned { made: surface.made.as_slice().into(), used: used.into() };
    let mut pieces = Pieces::new(sheet, &surface, &mapping, skinned)?;
    if let (Positions::Skinned { made, used }, []) = (&pieces.positions, &*pieces.faded) {
        pieces.undeformed = reweighed(&mesh.vertices, made, used, &pieces.uvs, &pieces.triangles);
    }
    let pieces = Arc::new(pieces);
    base.recent_cuts.keep(key, &pieces);
    Some(Shape::Cut(pieces))
}

fn on_quad(layout: &Layout, sheet: &Sheet) -> Option<Shape> {
    let to_picture = match layout.extent {
        Extent::Picture => Affine2::from_scale(layout.frame.size()),
        Extent::Attachment | Extent::Overlap => layout.box_to_picture(),
    };
    let corners = [Vec2::Y, Vec2::ZERO, Vec2::X, Vec2::ONE].map(|corner| to_picture.transform_point2(corner));
    let mut surface = Surface::new(corners.into(), vec![vec![0, 1, 2, 3]]);
    let mapping = sheet.cut(&mut surface, Beyond::Nothing);
    let to_bone = layout.room.to_bone? * layout.to_room;
    if let (Some(to_uv), [face]) = (mapping.uniform_over(&surface), &surface.faces[..])
        && let Ok(face) = <[u32; 4]>::try_from(&face[..])
    {
        let [a, b, c, d] = face.map(|corner| surface.points[corner as usize]);
        let pairs = |map| [(a, b), (c, d)].map(|pair| PairTransform::new(map).apply(pair.into()));
        let quad = Quad { corners: pairs(&to_bone), uvs: pairs(&to_uv) };
        return Some(Shape::Plain(picture(sheet.frame(), Fit::Quad(quad))));
    }
    let in_bone = |&point: &u32| to_bone.transform_point2(surface.points[point as usize]);
    Pieces::new(sheet, &surface, &mapping, |used| Positions::Rigid(used.iter().map(in_bone).collect()))
        .map(|pieces| Shape::Cut(pieces.into()))
}

impl Pieces {
    fn new(
        sheet: &Sheet,
        surface: &Surface,
        mapping: &Mapping,
        positions: impl FnOnce(Vec<u32>) -> Positions,
    ) -> Option<Self> {
        let (used, indices) = surface.triangulate();
        let triangles = Triangles::new(&indices, used.len()).filter(|triangles| !triangles.is_empty())?;
        let (uvs, opacities): (Vec<_>, Vec<_>) =
            used.iter().map(|&point| mapping.at(surface.points[point as usize])).unzip();
        let faded = (0..).zip(opacities).filter(|&(_, opacity)| opacity < 1.0).collect();
        Some(Self {
            picture: picture(sheet.frame(), Fit::Mesh(PairTransform::new(&Affine2::IDENTITY))),
            triangles,
            positions: positions(used),
            uvs: uvs.into(),
            faded,
            undeformed: None,
        })
    }

    #[inline(never)]
    fn draw(&self, shown: &Shown<'_>, color: Vec4, sink: &mut Sink<'_>) {
        match (&self.positions, shown.attachment.and_then(|base| base.mesh())) {
            (Positions::Rigid(points), _) => {
                let transform = sink.placement.transform * *shown.world;
                self.emit(shown, color, sink, points.iter().map(|&point| transform.transform_point2(point)));
            }
            (Positions::Skinned { made, used }, Some(mesh)) => sink.with_points(|sink, points| {
                shown.skinning().place(&mesh.vertices, points);
                let transform = sink.placement.transform;
                points.iter_mut().for_each(|point| *point = transform.transform_point2(*point));
                made.iter().for_each(|between| points.push(between.among(points)));
                self.emit(shown, color, sink, used.iter().map(|&point| points[point as usize]));
            }),
            (Positions::Skinned { .. }, None) => {}
        }
    }

    /// `positions` are in scene space.
    #[inline(always)]
    fn emit(
        &self,
        shown: &Shown<'_>,
        color: Vec4,
        sink: &mut Sink<'_>,
        positions: impl Iterator<Item = Vec2> + Clone,
    ) {
        let Some(paint) = sink.paint(shown, Some(&self.picture.texture), color) else { return };
        let (color, dark) = (sink.tint().color, sink.tint().dark);
        sink.triangles(paint, &self.triangles, |vertices| {
            for ((vertex, position), &uv) in vertices.iter_mut().zip(positions.clone()).zip(&self.uvs) {
                *vertex = Vertex { position: position.into(), uv: uv.into(), color, dark };
            }
            for &(index, opacity) in &self.faded {
                let rgb = if marionet_core::premultiplied_texture(&self.picture.texture)
                    .alpha_mode()
                    .samples_premultiplied()
                {
                    opacity
                } else {
                    1.0
                };
                let vertex = &mut vertices[index as usize];
                vertex.color = to_bytes(from_bytes(color) * Vec4::new(rgb, rgb, rgb, opacity));
                vertex.dark = to_bytes(from_bytes(dark) * Vec4::new(rgb, rgb, rgb, 1.0));
            }
        });
    }
}
