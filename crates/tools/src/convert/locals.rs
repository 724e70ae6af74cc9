//! The local values that put a bone at a place in the world, by the rules of 3.8 and later.

use glam::{Affine2, Mat2, Vec2};
use marionet_spine::data::{AttachmentKind, Inherit, Local, RigData};

use super::skins::rigid_points;

/// However short a bone is, a game may hang something this long on it.
pub(super) const LEAST_REACH: f32 = 64.0;

/// A bone in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Placed {
    /// `None` for a root.
    pub(super) parent: Option<Affine2>,
    pub(super) world: Affine2,
}

impl Placed {
    /// The local values that give this place. Of the many that do, those closest to `near`, whose mode they keep.
    pub(super) fn local(&self, near: &Local) -> Local {
        let parent = self.parent.unwrap_or_default();
        let to_parent = inverse(parent.matrix2);
        let position =
            to_parent.map_or(near.position, |to| to * (self.world.translation - parent.translation));
        let heading = to_parent.map_or(near.rotation, |to| degrees(to * self.world.x_axis));
        let Some(to_basis) = inverse(self.basis(near.inherit, heading)) else {
            return Local { position, ..*near };
        };
        let own = to_basis * self.world.matrix2;
        let (rotation, scale_x) = polar(own.x_axis, near.rotation + near.shear.x);
        let (upward, scale_y) = polar(own.y_axis, rotation + 90.0 + near.shear.y - near.shear.x);
        let (scale, shear) = (Vec2::new(scale_x, scale_y), Vec2::new(0.0, upward - 90.0 - rotation));
        Local { position, rotation, scale, shear, inherit: near.inherit }
    }

    /// How far from its place `local` would put a point within `reach` of the bone.
    pub(super) fn miss(&self, local: &Local, reach: f32) -> f32 {
        let axis =
            |degrees: f32, scale: f32| Vec2::from_angle((local.rotation + degrees).to_radians()) * scale;
        let own =
            Mat2::from_cols(axis(local.shear.x, local.scale.x), axis(90.0 + local.shear.y, local.scale.y));
        let origin = self.parent.unwrap_or_default().transform_point2(local.position);
        let matrix = self.basis(local.inherit, local.rotation) * own;
        distance(&Affine2::from_mat2_translation(matrix, origin), &self.world, reach)
    }

    /// What the local matrix is multiplied by.
    pub(super) fn basis(&self, mode: Inherit, rotation: f32) -> Mat2 {
        let Some(Affine2 { matrix2: parent, .. }) = self.parent else { return Mat2::IDENTITY };
        let upright = |x_axis: Vec2, height: f32, undone: f32| {
            Mat2::from_cols(x_axis, height * x_axis.perp()) * Mat2::from_angle(-undone)
        };
        match mode {
            Inherit::OnlyTranslation => Mat2::IDENTITY,
            Inherit::NoRotationOrReflection => {
                let height =
                    parent.determinant().abs() / parent.x_axis.length_squared().max(f32::MIN_POSITIVE);
                upright(parent.x_axis, height, parent.x_axis.to_angle())
            }
            Inherit::NoScale | Inherit::NoScaleOrReflection => {
                let is_mirrored = mode == Inherit::NoScale && parent.determinant() < 0.0;
                let heading = (parent * Vec2::from_angle(rotation.to_radians())).normalize_or_zero();
                upright(heading, if is_mirrored { -1.0 } else { 1.0 }, rotation.to_radians())
            }
            _ => parent,
        }
    }
}

/// How far apart two transforms put a point within `reach` of their origin.
pub(super) fn distance(first: &Affine2, second: &Affine2, reach: f32) -> f32 {
    first.translation.distance(second.translation) + reach * magnification(first.matrix2 - second.matrix2)
}

pub(super) fn magnification(matrix: Mat2) -> f32 {
    matrix.x_axis.length().max(matrix.y_axis.length())
}

/// Whether it flattens everything to a line or a point.
pub(super) fn is_collapsed(matrix: Mat2) -> bool {
    matrix.determinant().abs() <= (1e-5 * magnification(matrix).powi(2)).max(1e-12)
}

fn inverse(matrix: Mat2) -> Option<Mat2> {
    (!is_collapsed(matrix)).then(|| matrix.inverse()).filter(Mat2::is_finite)
}

fn degrees(vector: Vec2) -> f32 {
    vector.to_angle().to_degrees()
}

/// An angle within a quarter turn of `near`, and the signed length along it.
fn polar(vector: Vec2, near: f32) -> (f32, f32) {
    if vector.length() < 1e-6 {
        return (near, 0.0);
    }
    let half_turns = ((near - degrees(vector)) / 180.0).round();
    (
        degrees(vector) + 180.0 * half_turns,
        if half_turns % 2.0 == 0.0 { vector.length() } else { -vector.length() },
    )
}

/// For each bone, about how far in its own space lies the furthest thing that it carries.
pub(super) fn reaches(rig: &RigData) -> Vec<f32> {
    let mut reaches: Vec<f32> = rig.bones.iter().map(|bone| bone.length.max(LEAST_REACH)).collect();
    let mut carry = |bone: usize, reach: f32| reaches[bone] = reaches[bone].max(reach);
    for &(key, id) in rig.skins.iter().flat_map(|skin| &skin.entries) {
        let (bone, attachment) =
            (rig.slots[rig.placeholders[key.index()].slot.index()].bone, &rig.attachments[id.index()]);
        if let AttachmentKind::Region { rectangle, .. } = &attachment.kind {
            carry(
                bone.index(),
                rectangle.center.length() + (rectangle.size * rectangle.scale).length() / 2.0,
            );
        }
        let Some(vertices) = attachment.vertices() else { continue };
        rigid_points(vertices).iter().for_each(|point| carry(bone.index(), point.length()));
        vertices.pulls().iter().for_each(|(_, pull)| carry(pull.bone.index(), pull.position.length()));
    }
    for (index, bone) in rig.bones.iter().enumerate().rev() {
        let reach = bone.setup.position.length() + reaches[index] * bone.setup.scale.abs().max_element();
        bone.parent.inspect(|parent| reaches[parent.index()] = reaches[parent.index()].max(reach));
    }
    reaches
}
