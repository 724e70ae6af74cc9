//! Reading and moving bones and constraints from the game.

use glam::{Affine2, Vec2};
use marionet_core::Result;

use crate::math::{invert, tame_f32, tame_vector};
use crate::rig::{ConstraintId, ConstraintKind, FromIndex, PhysicsSetting, Row};
use crate::{BoneId, BonePose, Find, Skeleton, SlotId};

/// A bone whose local values can be changed in a chain.
///
/// A value lasts until an animation keys it, and shows from the next pose on. To override keys,
/// change it between [`Skeleton::animate`] and [`Skeleton::update_world`].
#[derive(Debug)]
pub struct BoneMut<'a> {
    row: &'a mut Row,
    parent: Affine2,
}

impl Skeleton {
    /// From a bone's space to skeleton space, as last posed.
    pub fn bone_world(&self, bone: impl Find<BoneId>) -> Result<Affine2> {
        Ok(self.bone_worlds()[self.rig.find::<BoneId>(bone)?.index()])
    }

    /// The same for the bone that a slot hangs on.
    pub fn slot_world(&self, slot: impl Find<SlotId>) -> Result<Affine2> {
        self.bone_world(self.rig.slot(slot)?.bone())
    }

    /// False for a bone that belongs to a skin which is not worn, or that does not exist.
    pub fn is_bone_active(&self, bone: impl Find<BoneId>) -> bool {
        self.rig.find(bone).is_ok_and(|bone| self.plan.has_bone(bone))
    }

    /// A bone's local values as animations and the game set them, before constraints.
    pub fn bone_pose(&self, bone: impl Find<BoneId>) -> Result<BonePose> {
        Ok(BonePose::of(&self.numbers().bones[self.rig.find::<BoneId>(bone)?.index()].local()))
    }

    /// A bone, to change its local values.
    pub fn bone_mut(&mut self, bone: impl Find<BoneId>) -> Result<BoneMut<'_>> {
        self.own_bones();
        let bone = self.rig.bone(bone)?;
        let parent =
            bone.parent().map_or(self.root.transform(), |parent| self.solution.worlds[parent.index()]);
        self.is_edited = true;
        Ok(BoneMut { row: self.pose.numbers.bone_mut(bone.id()), parent })
    }

    /// Holds a bone's origin at a point of skeleton space from the next pose on, whatever its keys
    /// say and wherever its parent goes. This is how an IK target follows the pointer.
    pub fn pin_bone(&mut self, bone: impl Find<BoneId>, point: Vec2) -> Result<()> {
        let bone = self.rig.find(bone)?;
        self.unpin_bone(bone)?;
        self.root.pins.push((bone, tame_vector(point)));
        Ok(())
    }

    /// Gives a pinned bone back to its animations.
    pub fn unpin_bone(&mut self, bone: impl Find<BoneId>) -> Result<()> {
        let bone = self.rig.find(bone)?;
        self.root.pins.retain(|pin| pin.0 != bone);
        Ok(())
    }

    /// Sets all mixes of the constraints of that name: 0 is off and 1 fully on. It lasts until an
    /// animation keys them.
    pub fn set_constraint_mix(&mut self, name: &str, mix: f32) -> Result<()> {
        self.own_bones();
        self.rig.find::<ConstraintId>(name)?;
        for (index, data) in self.rig.constraints.iter().enumerate().filter(|(_, data)| *data.name == *name) {
            let (first, count) = match data.kind {
                ConstraintKind::Ik(_) => (Row::IK_MIX, 1),
                ConstraintKind::Transform(_) | ConstraintKind::Mapped(_) => (0, 6),
                ConstraintKind::Path(_) => (Row::PATH_MIXES, 3),
                ConstraintKind::Physics(_) => (PhysicsSetting::Mix as usize, 1),
                ConstraintKind::Slider(_) => (Row::SLIDER_MIX, 1),
            };
            self.pose.numbers.constraint_mut(ConstraintId::new(index)).0[first..first + count]
                .fill(tame_f32(mix));
        }
        self.is_edited = true;
        Ok(())
    }

    /// Sets the time of a slider that no bone drives. It lasts until an animation keys it.
    pub fn set_slider_time(&mut self, name: &str, seconds: f32) -> Result<()> {
        self.own_bones();
        let sliders = || {
            let all = self.rig.constraints.iter().enumerate();
            all.filter(|(_, data)| matches!(data.kind, ConstraintKind::Slider(_)))
                .map(|(index, data)| (index, &*data.name))
        };
        let Some((index, _)) = sliders().find(|slider| slider.1 == name) else {
            return Err(self.rig.unknown("slider", name, &mut sliders().map(|slider| slider.1)));
        };
        self.pose.numbers.constraint_mut(ConstraintId::new(index)).0[Row::SLIDER_TIME] = tame_f32(seconds);
        Ok(())
    }

    /// Returns bones and constraints to the setup pose. Pins stay.
    pub fn reset_bones(&mut self) {
        self.own_bones();
        self.pose.reset_bones(&self.rig);
        self.is_edited = false;
        self.refresh();
    }
}

impl BoneMut<'_> {
    /// In the parent's space.
    pub fn position(self, x: f32, y: f32) -> Self {
        self.row.set_pair(Row::POSITION, tame_vector(Vec2::new(x, y)));
        self
    }

    /// Sets the position that puts it at a point of skeleton space, with its parent as last posed.
    pub fn move_to(self, point: Vec2) -> Self {
        let Vec2 { x, y } = invert(self.parent.matrix2) * (point - self.parent.translation);
        self.position(x, y)
    }

    /// Degrees, counter-clockwise from the parent's x axis.
    pub fn rotation(self, degrees: f32) -> Self {
        self.row.0[Row::ROTATION] = tame_f32(degrees);
        self
    }

    /// Along the bone, and across it.
    pub fn scale(self, x: f32, y: f32) -> Self {
        self.row.set_pair(Row::SCALE, tame_vector(Vec2::new(x, y)));
        self
    }

    /// Degrees by which each axis is turned further.
    pub fn shear(self, x: f32, y: f32) -> Self {
        self.row.set_pair(Row::SHEAR, tame_vector(Vec2::new(x, y)));
        self
    }
}
