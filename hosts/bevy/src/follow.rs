//! Entities that ride on bones.

use bevy::prelude::*;
use marionet::Error;

use crate::Character;

/// Keeps a child of a [`Character`] on one of its bones.
///
/// It sets the child's x, y, rotation and scale. The child's z stays, and puts it before or behind the character.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility)]
pub struct FollowBone {
    bone: String,
    /// So that a fault is logged once, and not in every frame.
    has_failed: bool,
}

impl FollowBone {
    /// Follows the bone of this name.
    pub fn new(bone: impl Into<String>) -> Self {
        Self { bone: bone.into(), has_failed: false }
    }
}

pub(crate) fn follow_bones(
    mut followers: Query<(Entity, &mut FollowBone, Option<&ChildOf>, &mut Transform)>,
    characters: Query<&Character>,
) {
    for (entity, mut follower, parent, mut transform) in &mut followers {
        let bone =
            match parent.and_then(|parent| characters.get(parent.parent()).ok()).map(Character::skeleton) {
                Some(Some(skeleton)) => skeleton.bone_world(&follower.bone),
                Some(None) => continue,
                None => Err(Error::invalid_argument("it is not the child of a Character")),
            };
        let had_failed = std::mem::replace(&mut follower.bypass_change_detection().has_failed, bone.is_err());
        match bone {
            Ok(bone) => {
                let along = bone.matrix2.x_axis;
                // A Transform has no shear, so this keeps the bone's direction, length and area.
                let across = along.normalize_or(marionet::glam::Vec2::X).perp_dot(bone.matrix2.y_axis);
                transform.set_if_neq(Transform {
                    translation: Vec3::new(bone.translation.x, bone.translation.y, transform.translation.z),
                    rotation: Quat::from_rotation_z(along.to_angle()),
                    scale: Vec3::new(along.length(), across, transform.scale.z),
                });
            }
            Err(error) if !had_failed => {
                error!("{entity} cannot follow the bone {:?}: {error}", follower.bone)
            }
            Err(_) => {}
        }
    }
}
