//! Where a new picture lies on the attachment that it dresses.

use glam::{Affine2, UVec2, Vec2};
use marionet_core::Frame;

use super::swap::{Fit, Placing};
use crate::rig::{Attachment, AttachmentKind, Copies, Rectangle, is_whole_texture};

/// An atlas frame up to this size is never reduced, since a copy would not batch with its page.
const LARGEST_SHARED_FRAME: f32 = 512.0;
/// A reduced picture keeps this many mipmap levels above its slot's resolution, for close-ups.
const SPARE_LEVELS: u32 = 2;

/// The box of an attachment's own, untrimmed picture.
#[derive(Clone, Copy, Debug)]
pub(super) struct Room {
    /// Before `scale`. Never negative.
    size: Vec2,
    scale: Vec2,
    /// How many pixels the box deserves: those of its own picture, and at least one for each unit.
    pub(super) resolution: Vec2,
    /// For a region: from the box, centred and with y up, to the slot's bone.
    pub(super) to_bone: Option<Affine2>,
}

/// A picture in a [`Room`].
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub(super) frame: Frame,
    pub(super) room: Room,
    /// From the picture's pixels to the box, centred and with y up.
    pub(super) to_room: Affine2,
    pub(super) extent: Extent,
}

/// Whose outline a picture is drawn in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extent {
    /// Its own, wherever that lies.
    Picture,
    /// The attachment's, which it fills.
    Attachment,
    /// What the two share.
    Overlap,
}

impl Room {
    /// The box of `base`, whose own picture is `own`. Where there is none, `picture` brings its own.
    pub(super) fn new(base: Option<&Attachment>, own: Option<&Frame>, picture: &Frame) -> Self {
        let sized = |frame: &Frame, to_bone| Self {
            size: frame.size(),
            scale: Vec2::ONE,
            resolution: frame.size(),
            to_bone,
        };
        let placed = |mirror, degrees: f32, center| {
            Some(Affine2::from_scale_angle_translation(mirror, degrees.to_radians(), center))
        };
        match base.map(|base| &base.kind) {
            Some(&AttachmentKind::Region {
                rectangle: Rectangle { center, rotation, scale, size }, ..
            }) => Self {
                size: size.abs(),
                scale: scale.abs(),
                resolution: own.map_or(Vec2::ZERO, Frame::size).max((size * scale).abs()),
                to_bone: placed((size * scale).signum(), rotation, center),
            },
            // A mesh has no size but that of its picture.
            Some(AttachmentKind::Mesh { .. }) => {
                sized(own.filter(|own| own.size().min_element() > 0.0).unwrap_or(picture), None)
            }
            Some(&AttachmentKind::Point { position, rotation }) => {
                sized(picture, placed(Vec2::ONE, rotation, position))
            }
            _ => sized(picture, Some(Affine2::IDENTITY)),
        }
    }

    /// From fractions of the box, measured from its top left, to its centred space.
    fn spread(&self) -> Affine2 {
        centered(self.size * self.scale, Vec2::ONE)
    }
}

/// Centres a picture of `size`, turns y up and makes each pixel `pixel` large.
fn centered(pixel: Vec2, size: Vec2) -> Affine2 {
    Affine2::from_scale(pixel * Vec2::new(1.0, -1.0)) * Affine2::from_translation(size / -2.0)
}

impl Layout {
    /// `replaces` is false for a picture that is added.
    pub(super) fn new(frame: Frame, placing: Placing, room: Room, replaces: bool) -> Self {
        let (placing, extent) = match room.to_bone {
            _ if placing.fit == Fit::Cover => (placing, Extent::Overlap),
            Some(_) => (placing, Extent::Picture),
            None if replaces => (Placing { fit: Fit::Stretch, ..Placing::default() }, Extent::Attachment),
            None => (placing, Extent::Overlap),
        };
        let pixel = placing.fit.pixel_size(frame.size(), room.size) * room.scale * placing.scale;
        let adjust = Affine2::from_angle_translation(-placing.rotation.to_radians(), placing.offset);
        Self { to_room: adjust * centered(pixel, frame.size()), frame, room, extent }
    }

    /// From fractions of the box to the picture's pixels.
    pub(super) fn box_to_picture(&self) -> Affine2 {
        if self.extent == Extent::Attachment {
            return Affine2::from_scale(self.frame.size());
        }
        self.to_room.inverse() * self.room.spread()
    }

    /// Whether the picture has an area, and a place that numbers can hold.
    pub(super) fn is_drawable(&self) -> bool {
        self.to_room.is_finite() && self.to_room.matrix2.determinant().is_normal()
    }

    /// How often each of the picture's axes can be halved before it is coarser than the box.
    fn excess(&self) -> UVec2 {
        let to_resolution = Affine2::from_scale(self.room.resolution) * self.box_to_picture().inverse();
        let pixel = Vec2::new(to_resolution.x_axis.length(), to_resolution.y_axis.length());
        // Art at just twice the resolution is left alone: bilinear filtering reads every texel of it.
        (pixel.recip() * 0.99).as_uvec2().map(|ratio| ratio.max(1).ilog2())
    }

    /// The frame to draw: for a picture far larger than its box, a smaller copy with mipmaps.
    /// The number is the mipmap level that is nearest the box's resolution.
    pub(super) fn filtered_frame(&self, copies: &Copies) -> (Frame, u32) {
        let excess = self.excess();
        let is_shared =
            !is_whole_texture(&self.frame) && self.frame.size().max_element() <= LARGEST_SHARED_FRAME;
        let spare = excess.min_element().min(SPARE_LEVELS);
        let copy =
            (excess != UVec2::ZERO && !is_shared).then(|| copies.of(&self.frame, Some(excess - spare)));
        copy.flatten().map_or_else(|| (self.frame.clone(), 0), |copy| (copy, spare))
    }

    /// The frame with no more detail than the box can use, for a page without mipmaps.
    pub(super) fn coarse_frame(&self, copies: &Copies) -> Frame {
        let excess = Some(self.excess()).filter(|&excess| excess != UVec2::ZERO);
        excess.and_then(|excess| copies.of(&self.frame, Some(excess))).unwrap_or_else(|| self.frame.clone())
    }
}
