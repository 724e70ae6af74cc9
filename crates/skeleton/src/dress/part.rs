//! Fitting one picture to an attachment.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};
use marionet_core::{Frame, Rect};

use super::cut::Surface;
use super::grow::Growth;
use super::layout::{Extent, Layout};
use super::rest::Site;
use super::reweigh::reweighed;
use super::sheet::{Beyond, Mapping, Sheet};
use crate::math::ratio;
use crate::rig::{
    Attachment, AttachmentKind, Body, Cut, CutKey, CutMesh, Mesh, Rig, Shape, Triangles, Vertices,
    picture_to_bone,
};

/// Spine's own packer trims a mesh's picture to its hull, rounded by up to this many pixels.
const HULL_ROUNDING: f32 = 1.0;
/// Each frame of a sequence gets a cut of its own, so a mesh with more indices in all is left whole.
const MOST_CUT_INDICES: u64 = 1 << 20;

/// One picture of a dressed slot.
#[derive(Debug)]
pub(super) struct Part {
    pub(super) shape: Shape,
    /// The mipmap level of its texture that suits its slot.
    pub(super) level: u32,
    /// Whether its texture is one of the rig's [`Copies`].
    pub(super) is_copy: bool,
}

impl Part {
    /// The picture of `layout` on `base`, unless nothing of it shows.
    pub(super) fn fitted(
        layout: &Layout,
        site: Site<'_>,
        base: Option<&Attachment>,
        color: Vec4,
    ) -> Option<Self> {
        if !layout.is_drawable() {
            return None;
        }
        let copies = &site.rig.copies;
        let (frame, level) = layout.filtered_frame(copies);
        let sheet = Sheet::new(frame, copies);
        let to_picture = layout.box_to_picture();
        let (body, to_uv) = match (layout.room.to_bone, base.map(|base| (base, &base.kind))) {
            (None, Some((base, AttachmentKind::Mesh { mesh, .. }))) => {
                let beyond = if layout.extent == Extent::Attachment { Beyond::Edge } else { Beyond::Nothing };
                let growing = (layout.extent == Extent::Picture).then_some((site, layout.room.size));
                on_mesh(&sheet, base, mesh, to_picture, beyond, growing)
            }
            (to_bone, _) => {
                let spread =
                    if layout.extent == Extent::Picture { whole(layout.frame()) } else { to_picture };
                on_quad(&sheet, spread, to_bone? * layout.to_room)
            }
        }?;
        let texture = sheet.frame().texture();
        let (bone, beside) = (layout.room.bone, layout.fitting.beside);
        Some(Self {
            shape: Shape { bone, beside, ..Shape::new(body, texture, to_uv, color) },
            level,
            is_copy: texture != layout.frame().texture(),
        })
    }
}

/// An attachment's own picture, fitted when it is first asked for. `None` if no atlas gave it one, and
/// `Some(None)` if nothing of it shows.
#[inline(always)]
pub(crate) fn own_shape<'a>(
    rig: &Rig,
    attachment: &'a Attachment,
    frame: usize,
) -> Option<&'a Option<Arc<Shape>>> {
    let picture = attachment.pictures.get(frame)?.as_ref()?;
    Some(picture.shape.get_or_init(|| fit_own(rig, attachment, &picture.frame).map(Arc::new)))
}

/// It is drawn as Spine draws it, unless that would show its neighbours on the page.
#[cold]
fn fit_own(rig: &Rig, attachment: &Attachment, frame: &Frame) -> Option<Shape> {
    let (art, region) = (attachment.art()?, frame.region());
    let plain =
        |body, to_picture| Shape::new(body, frame.texture(), frame.picture_to_uv() * to_picture, art.color);
    let cut = |cut: &dyn Fn(&Sheet) -> Option<(Body, Affine2)>| {
        let sheet = Sheet::new(frame.clone(), &rig.copies);
        cut(&sheet).map(|(body, to_uv)| Shape::new(body, sheet.frame().texture(), to_uv, art.color))
    };
    match &attachment.kind {
        AttachmentKind::Region { rectangle, .. } => {
            let to_bone =
                picture_to_bone(rectangle) * Affine2::from_scale(frame.size().map(|side| ratio(1.0, side)));
            if rig.cuts_to_frames && region.mesh.is_some() {
                return cut(&|sheet| on_quad(sheet, whole(frame), to_bone));
            }
            Some(plain(Body::quad(region.kept_rect(), &to_bone), Affine2::IDENTITY))
        }
        AttachmentKind::Mesh { mesh, .. } => {
            let to_picture = if rig.switches.meshes_ignore_trim {
                Affine2::from_translation(region.trim) * Affine2::from_scale(region.size)
            } else {
                whole(frame)
            };
            let is_affordable =
                mesh.triangles.len() as u64 * u64::from(art.frame_count()) <= MOST_CUT_INDICES;
            if rig.cuts_to_frames
                && is_affordable
                && (region.mesh.is_some() || overruns(mesh, &to_picture, frame))
            {
                return cut(&|sheet| on_mesh(sheet, attachment, mesh, to_picture, Beyond::Edge, None));
            }
            Some(plain(Body::Mesh(Arc::clone(mesh)), to_picture))
        }
        _ => None,
    }
}

/// Whether a mesh reaches into a margin that was trimmed from its picture.
fn overruns(mesh: &Mesh, to_picture: &Affine2, frame: &Frame) -> bool {
    let (picture, kept) =
        (Rect { min: Vec2::ZERO, max: frame.size() }, frame.region().kept_rect().grown(HULL_ROUNDING));
    let is_in_margin = |point: Vec2| !kept.contains(point.max(picture.min).min(picture.max));
    mesh.uvs().iter().any(|&uv| is_in_margin(to_picture.transform_point2(uv)))
}

/// From fractions of a picture to its pixels.
fn whole(frame: &Frame) -> Affine2 {
    Affine2::from_scale(frame.size())
}

/// A body and its map to texture coordinates. A mesh that needs no cut costs just what the rig's own picture does.
/// With `growing`, its slot and the size of its own picture, it is grown to hold the new one.
fn on_mesh(
    sheet: &Sheet,
    base: &Attachment,
    mesh: &Arc<Mesh>,
    to_picture: Affine2,
    beyond: Beyond,
    growing: Option<(Site<'_>, Vec2)>,
) -> Option<(Body, Affine2)> {
    let key = CutKey::new(sheet.frame(), to_picture, beyond == Beyond::Edge, growing.map(|(_, size)| size));
    if let Some(cut) = base.recent_cuts.get(&key) {
        return Some((Body::Cut(cut), Affine2::IDENTITY));
    }
    let grown = |(site, size)| {
        let wanted = Rect { min: Vec2::ZERO, max: sheet.frame().size() }.transformed(&to_picture.inverse());
        Growth::new(site, base, wanted, size)
    };
    let mut growth = growing.and_then(grown).unwrap_or_default();
    let points = mesh.uvs().iter().chain(&growth.uvs).map(|&uv| to_picture.transform_point2(uv)).collect();
    // Where a bend folds the new part over the mesh, it goes behind.
    let faces = growth.faces.drain(..).chain(mesh.triangles.chunks(3).map(Vec::from)).collect();
    let mut surface = Surface::new(points, faces);
    surface.is_changed = !growth.points.is_empty();
    let mapping = sheet.cut(&mut surface, beyond);
    if let Some(to_uv) = mapping.uniform_over(&surface).filter(|_| !surface.is_changed) {
        return Some((Body::Mesh(Arc::clone(mesh)), to_uv * to_picture));
    }
    let (mut used, mut indices) = surface.triangulate();
    let undeformed = reweighed(&mesh.vertices, &growth, &surface.made, &mut used, &mut indices);
    let cut = textured(&surface, &mapping, &used, &indices)?;
    let source = CutMesh {
        mesh: Arc::clone(mesh),
        grown: growth.points.into(),
        made: surface.made.into(),
        used: used.into(),
    };
    let cut = Arc::new(Cut { undeformed, source: Some(source), ..cut });
    base.recent_cuts.keep(key, &cut);
    Some((Body::Cut(cut), Affine2::IDENTITY))
}

/// The same for the unit square under `to_picture`. `to_bone` starts from the picture's pixels.
fn on_quad(sheet: &Sheet, to_picture: Affine2, to_bone: Affine2) -> Option<(Body, Affine2)> {
    let corners = [Vec2::Y, Vec2::ZERO, Vec2::X, Vec2::ONE].map(|corner| to_picture.transform_point2(corner));
    let mut surface = Surface::new(corners.into(), vec![vec![0, 1, 2, 3]]);
    let mapping = sheet.cut(&mut surface, Beyond::Nothing);
    if let (Some(to_uv), [face]) = (mapping.uniform_over(&surface), &surface.faces[..])
        && let Ok(face) = <[u32; 4]>::try_from(&face[..])
    {
        return Some((Body::quad_at(face.map(|corner| surface.points[corner as usize]), &to_bone), to_uv));
    }
    let (used, indices) = surface.triangulate();
    let in_bone = |&point: &u32| to_bone.transform_point2(surface.points[point as usize]).to_array();
    let vertices = Vertices::rigid(used.iter().map(in_bone).collect::<Vec<_>>().as_flattened());
    let cut = Cut { undeformed: Some(vertices), ..textured(&surface, &mapping, &used, &indices)? };
    Some((Body::Cut(cut.into()), Affine2::IDENTITY))
}

/// A cut of the `used` points of `surface`, which still lacks their positions. `None` if nothing is left.
fn textured(surface: &Surface, mapping: &Mapping, used: &[u32], indices: &[u32]) -> Option<Cut> {
    let triangles = Triangles::new(indices, used.len()).filter(|triangles| !triangles.is_empty())?;
    let (mut uvs, opacities): (Vec<_>, Vec<_>) =
        used.iter().map(|&point| mapping.at(surface.points[point as usize])).unzip();
    uvs.resize(used.len().next_multiple_of(4), Vec2::ZERO);
    let faded = (0..).zip(opacities).filter(|&(_, opacity)| opacity < 1.0).collect();
    Some(Cut { uvs: uvs.as_chunks().0.into(), triangles, faded, undeformed: None, source: None })
}
