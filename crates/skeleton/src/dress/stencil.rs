//! What a painter needs to know of an attachment.

use glam::Vec2;
use marionet_core::Frame;

use super::grow::outline;
use crate::{AttachmentInfo, Rig};

/// An attachment's pictures, as a swap that is stretched over it must have them to look the same.
#[derive(Debug)]
pub struct Stencil {
    /// One for each frame of a sequence. `None` where the atlas lacks it.
    pub frames: Vec<Option<Frame>>,
    /// The edges of a mesh's outline, in fractions of the picture from its top left.
    pub outline: Vec<[Vec2; 2]>,
}

/// The stencil of one of the rig's attachments.
pub fn stencil(rig: &Rig, info: AttachmentInfo<'_>) -> Stencil {
    let mesh = info.attachment.mesh();
    let spanned = |frame: &Frame| {
        let mut region = frame.region().clone();
        if mesh.is_some() && rig.switches.meshes_ignore_trim {
            (region.trim, region.source_size) = (Vec2::ZERO, region.size);
        }
        Frame::new(frame.name(), frame.texture().clone(), region)
    };
    let frames = info.attachment.pictures.iter().map(|picture| Some(spanned(&picture.as_ref()?.frame)));
    let edges = mesh
        .into_iter()
        .flat_map(|mesh| outline(mesh).into_iter().map(|edge| edge.map(|end| mesh.uvs()[end as usize])));
    Stencil { frames: frames.collect(), outline: edges.collect() }
}
