//! Binding a rig's attachments to frames.

use std::borrow::Cow;
use std::collections::BTreeSet;

use glam::{Affine2, Mat2, Vec2, Vec4};
use marionet_core::{Error, ErrorKind, Frame, Rect, Result, Texture};

use super::{Attachment, AttachmentKind, Rectangle, Rig, Switches};
use crate::math::{ratio, rotation};
use crate::skin::PairTransform;

/// A frame, fitted to one attachment.
#[derive(Clone, Debug)]
pub(crate) struct Picture {
    pub(crate) frame: Frame,
    /// The frame's, one pointer nearer.
    pub(crate) texture: Texture,
    pub(crate) fit: Fit,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Fit {
    Quad(Quad),
    /// From a mesh's own 0 to 1 coordinates to texture coordinates.
    Mesh(PairTransform),
}

/// Four corners in pairs: bottom left and top left, then top right and bottom right.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quad {
    /// In the space of the slot's bone.
    pub(crate) corners: [Vec4; 2],
    pub(crate) uvs: [Vec4; 2],
}

/// More missing regions than this are counted instead of named. [`Rig::missing_regions`] has all.
const MOST_NAMED: usize = 200;

/// From 0 to 1 across a region's untrimmed picture, top left first, to the space of the slot's bone.
pub(crate) fn picture_to_bone(rectangle: &Rectangle) -> Affine2 {
    let extent = rectangle.size * rectangle.scale * Vec2::new(1.0, -1.0);
    let matrix = rotation(rectangle.rotation) * Mat2::from_diagonal(extent);
    Affine2::from_mat2_translation(matrix, rectangle.center - matrix * Vec2::splat(0.5))
}

impl Quad {
    /// The part `area` of a picture, under one map to bone space and one to texture coordinates.
    pub(crate) fn new(area: Rect, to_bone: &Affine2, to_uv: &Affine2) -> Self {
        let Rect { min, max } = area;
        let pairs = [Vec4::new(min.x, max.y, min.x, min.y), Vec4::new(max.x, min.y, max.x, max.y)];
        let mapped = |transform| pairs.map(|pair| PairTransform::new(transform).apply(pair));
        Self { corners: mapped(to_bone), uvs: mapped(to_uv) }
    }
}

impl Picture {
    /// The kept part of `frame`, whose untrimmed picture fills `rectangle`.
    pub(crate) fn on_rectangle(frame: Frame, rectangle: &Rectangle) -> Self {
        let to_bone =
            picture_to_bone(rectangle) * Affine2::from_scale(frame.size().map(|side| ratio(1.0, side)));
        let fit = Fit::Quad(Quad::new(frame.region().kept_rect(), &to_bone, &frame.picture_to_uv()));
        Self { texture: frame.texture().clone(), frame, fit }
    }

    pub(crate) fn on_mesh(frame: Frame, switches: &Switches) -> Self {
        let region = frame.region();
        let to_picture = if switches.meshes_ignore_trim {
            Affine2::from_mat2_translation(Mat2::from_diagonal(region.size), region.trim)
        } else {
            Affine2::from_scale(frame.size())
        };
        let fit = Fit::Mesh(PairTransform::new(&(frame.picture_to_uv() * to_picture)));
        Self { texture: frame.texture().clone(), frame, fit }
    }
}

impl Attachment {
    fn bind(&mut self, switches: &Switches, lookup: &mut dyn FnMut(&str) -> Option<Frame>) {
        let pictures = self.region_names().map(|name| {
            let frame = lookup(&name)?;
            Some(match &self.kind {
                AttachmentKind::Region { rectangle, .. } => Picture::on_rectangle(frame, rectangle),
                _ => Picture::on_mesh(frame, switches),
            })
        });
        self.pictures = pictures.collect();
    }
}

impl Rig {
    /// Gives each region and mesh the frame that `lookup` finds for its region name, in place of
    /// any that it had.
    ///
    /// # Errors
    ///
    /// Names the regions that were not found. All others are bound even so: ignore the error to
    /// draw the rig without the missing parts.
    pub fn bind(&mut self, mut lookup: impl FnMut(&str) -> Option<Frame>) -> Result<()> {
        self.attachments.iter_mut().for_each(|attachment| attachment.bind(&self.switches, &mut lookup));
        let missing = self.missing_regions();
        if missing.is_empty() { Ok(()) } else { Err(lacking(&missing).in_file(&*self.name)) }
    }

    /// The names of all atlas regions that the rig can show, sorted.
    pub fn region_names(&self) -> Vec<String> {
        sorted(self.attachments.iter().flat_map(|attachment| attachment.region_names()))
    }

    /// Those of them that no frame is bound to.
    pub fn missing_regions(&self) -> Vec<String> {
        sorted(self.attachments.iter().flat_map(|attachment| {
            let pictures = &attachment.pictures;
            let names = attachment.region_names().enumerate();
            names.filter(|(frame, _)| pictures.get(*frame).is_none_or(Option::is_none)).map(|(_, name)| name)
        }))
    }

    /// The textures of the bound frames, each once.
    pub fn textures(&self) -> Vec<Texture> {
        let mut seen = BTreeSet::new();
        let pictures = self.attachments.iter().flat_map(|attachment| attachment.pictures.iter().flatten());
        pictures
            .map(|picture| &picture.texture)
            .filter(|texture| seen.insert(texture.id()))
            .cloned()
            .collect()
    }
}

fn sorted<'a>(names: impl Iterator<Item = Cow<'a, str>>) -> Vec<String> {
    let mut names: Vec<String> = names.map(Cow::into_owned).collect();
    names.sort_unstable();
    names.dedup();
    names
}

fn lacking(missing: &[String]) -> Error {
    let mut names =
        missing.iter().take(MOST_NAMED).map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ");
    if missing.len() > MOST_NAMED {
        names += &format!(" and {} more", missing.len() - MOST_NAMED);
    }
    let cause = match missing.len() {
        1 => format!("the atlas lacks the region {names}"),
        count => format!("the atlas lacks {count} regions: {names}"),
    };
    Error::new(ErrorKind::UnknownName, cause)
}
