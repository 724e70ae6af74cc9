//! Where a new picture lies on the attachment that it dresses.

use std::sync::Arc;

use glam::{Affine2, UVec2, Vec2};
use marionet_core::Frame;

use super::placing::Fitting;
use super::rest::{Site, has_area};
use super::{Fit, Placing};
use crate::rig::{Attachment, AttachmentKind, BoneId, Copies, Mesh, Rectangle, is_whole_texture};

/// An atlas frame up to this size is never reduced, since a copy would not batch with its page.
const LARGEST_SHARED_FRAME: f32 = 512.0;
/// A reduced picture keeps this many mipmap levels above its slot's resolution, for close-ups.
const SPARE_LEVELS: u32 = 2;

/// The box of an attachment's own, untrimmed picture.
#[derive(Clone, Copy, Debug)]
pub(super) struct Room {
    /// Before `scale`. Never negative.
    pub(super) size: Vec2,
    scale: Vec2,
    /// How many pixels the box deserves: those of its own picture, and at least one for each unit.
    pub(super) resolution: Vec2,
    /// From the box, centred and with y up, to the bone. `None` if it bends with a mesh.
    pub(super) to_bone: Option<Affine2>,
    /// That bone, if it is not the slot's.
    pub(super) bone: Option<BoneId>,
}

/// A picture in a [`Room`].
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub(super) fitting: Arc<Fitting>,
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
    /// The box of `base`, whose own picture is `own`. Where there is none, the new picture brings its own.
    fn new(site: Site<'_>, base: Option<&Attachment>, own: Option<&Frame>, fitting: &Fitting) -> Self {
        let Fitting { frame: picture, placing, bone, .. } = fitting;
        let bone = bone.filter(|&bone| bone != site.bone());
        let sized = |size, to_bone| Self { size, scale: Vec2::ONE, resolution: size, to_bone, bone };
        let bare_size = placing.box_size.unwrap_or(fitting.size);
        let placed = |mirror, degrees: f32, center| {
            let to_slot = Affine2::from_scale_angle_translation(mirror, degrees.to_radians(), center);
            Some(base.zip(bone).map_or(to_slot, |(base, bone)| {
                let rest = site.rest(base, bone);
                let rebased = rest[bone.index()].inverse() * rest[site.bone().index()] * to_slot;
                if has_area(&rebased) { rebased } else { to_slot }
            }))
        };
        match base.map(|base| (base, &base.kind)) {
            Some((
                _,
                &AttachmentKind::Region { rectangle: Rectangle { center, rotation, scale, size }, .. },
            )) => Self {
                size: size.abs(),
                scale: scale.abs(),
                resolution: own.map_or(Vec2::ZERO, Frame::size).max((size * scale).abs()),
                to_bone: placed((size * scale).signum(), rotation, center),
                bone,
            },
            Some((base, AttachmentKind::Mesh { mesh, .. })) => {
                // A mesh has no size but that of its picture.
                let pixels = own.filter(|own| own.size().min_element() > 0.0).unwrap_or(picture).size();
                if placing.rigid {
                    Self::unbent(site, base, mesh, fitting.bone, pixels)
                } else {
                    Self { bone: None, ..sized(pixels, None) }
                }
            }
            Some((_, &AttachmentKind::Point { position, rotation })) => {
                sized(bare_size, placed(Vec2::ONE, rotation, position))
            }
            _ => sized(bare_size, Some(Affine2::IDENTITY)),
        }
    }

    /// The rectangle nearest to where a mesh has its picture of so many `pixels`.
    fn unbent(site: Site<'_>, base: &Attachment, mesh: &Mesh, bone: Option<BoneId>, pixels: Vec2) -> Self {
        let bone = bone.unwrap_or_else(|| site.heaviest_bone(mesh));
        let to_bone =
            site.mesh_to_bone(base, mesh, bone).unwrap_or_else(|| centered(pixels, Vec2::splat(0.5)));
        let (right, up) = (to_bone.x_axis, -to_bone.y_axis);
        let (size, mirror) = (Vec2::new(right.length(), up.length()), right.perp_dot(up).signum());
        // Where the two sides disagree on the angle, the longer one counts for more.
        let angle = (right - up.perp() * mirror).to_angle();
        let center = to_bone.transform_point2(Vec2::splat(0.5));
        Self {
            size,
            scale: Vec2::ONE,
            resolution: pixels.max(size),
            to_bone: Some(Affine2::from_scale_angle_translation(Vec2::new(1.0, mirror), angle, center)),
            bone: Some(bone).filter(|&bone| bone != site.bone()),
        }
    }

    /// Where a pivot lands, in the box's centred space: on the bone, or on a point attachment.
    pub(super) fn origin(&self, site: Site<'_>, base: Option<&Attachment>, fitting: &Fitting) -> Vec2 {
        let from_bone = match (self.to_bone, base.map(|base| (base, &base.kind))) {
            (_, Some((_, AttachmentKind::Point { .. }))) if fitting.bone.is_none() => None,
            (None, Some((base, AttachmentKind::Mesh { mesh, .. }))) => {
                let bone = fitting.bone.unwrap_or_else(|| site.heaviest_bone(mesh));
                site.mesh_to_bone(base, mesh, bone).map(|to_bone| self.spread() * to_bone.inverse())
            }
            (to_bone, _) => to_bone.map(|to_bone| to_bone.inverse()),
        };
        from_bone.map_or(Vec2::ZERO, |from_bone| from_bone.translation)
    }

    /// From fractions of the box, measured from its top left, to its centred space.
    pub(super) fn spread(&self) -> Affine2 {
        centered(self.size * self.scale, Vec2::splat(0.5))
    }
}

/// Puts the origin at `center`, turns y up and makes each pixel `pixel` large.
fn centered(pixel: Vec2, center: Vec2) -> Affine2 {
    Affine2::from_scale(pixel * Vec2::new(1.0, -1.0)) * Affine2::from_translation(-center)
}

impl Layout {
    /// A picture on `base`, whose own picture is `own`. `replaces` is false for one that is added.
    pub(super) fn new(
        site: Site<'_>,
        base: Option<&Attachment>,
        own: Option<&Frame>,
        fitting: &Arc<Fitting>,
        replaces: bool,
    ) -> Self {
        let (room, placing) = (Room::new(site, base, own, fitting), &fitting.placing);
        let is_moved = placing.pivot.is_some() || placing.is_adjusted() && !fitting.skips_meshes;
        let (fit, extent) = match room.to_bone {
            None if placing.extend => (placing.fit, Extent::Picture),
            _ if placing.fit == Fit::Cover => (Fit::Cover, Extent::Overlap),
            Some(_) => (placing.fit, Extent::Picture),
            None if !replaces => (placing.fit, Extent::Overlap),
            None => (Fit::Stretch, if is_moved { Extent::Overlap } else { Extent::Attachment }),
        };
        let unmoved = Placing::default();
        let &Placing { offset, rotation, scale, .. } =
            if extent == Extent::Attachment { &unmoved } else { placing };
        let origin = if placing.pivot.is_some() { room.origin(site, base, fitting) } else { Vec2::ZERO };
        let own_pixel = fitting.size / fitting.frame.size();
        let pixel = fit.pixel_size(fitting.size, room.size) * own_pixel * room.scale * scale;
        let adjust = Affine2::from_angle_translation(-rotation.to_radians(), origin + offset);
        Self { to_room: adjust * centered(pixel, fitting.grip()), fitting: Arc::clone(fitting), room, extent }
    }

    pub(super) fn frame(&self) -> &Frame {
        &self.fitting.frame
    }

    /// Its settings, without those that a version 1 file leaves out here.
    pub(super) fn placing(&self) -> Placing {
        let placing = self.fitting.placing.clone();
        if self.extent == Extent::Attachment {
            return Placing { offset: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE, ..placing };
        }
        placing
    }

    /// From fractions of the box to the picture's pixels.
    pub(super) fn box_to_picture(&self) -> Affine2 {
        if self.extent == Extent::Attachment {
            return Affine2::from_scale(self.frame().size());
        }
        self.to_room.inverse() * self.room.spread()
    }

    /// Whether the picture has an area, and a place that numbers can hold.
    pub(super) fn is_drawable(&self) -> bool {
        has_area(&self.to_room)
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
            !is_whole_texture(self.frame()) && self.frame().size().max_element() <= LARGEST_SHARED_FRAME;
        let spare = excess.min_element().min(SPARE_LEVELS);
        let copy =
            (excess != UVec2::ZERO && !is_shared).then(|| copies.of(self.frame(), Some(excess - spare)));
        copy.flatten().map_or_else(|| (self.frame().clone(), 0), |copy| (copy, spare))
    }

    /// The frame with no more detail than the box can use, for a page without mipmaps.
    pub(super) fn coarse_frame(&self, copies: &Copies) -> Frame {
        let excess = Some(self.excess()).filter(|&excess| excess != UVec2::ZERO);
        excess
            .and_then(|excess| copies.of(self.frame(), Some(excess)))
            .unwrap_or_else(|| self.frame().clone())
    }
}
