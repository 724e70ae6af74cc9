//! The numbers that animations and the game write to bones and constraints.

use std::ops::{BitOr, BitOrAssign};

use glam::{Vec2, Vec4};

use crate::rig::{BoneData, BoneId, ConstraintId, ConstraintKind, IkFlags, Inherit, Local, Rig};

#[derive(Debug, Default)]
pub(crate) struct Numbers {
    pub(crate) bones: Vec<Row>,
    pub(crate) constraints: Vec<Row>,
    /// For each bone, then each constraint. Whoever writes a number says so here, since the solver does
    /// not look at those that are as they were set up.
    pub(crate) changes: Vec<Changes>,
}

/// A bone's local values, or a constraint's settings. The constants say which number is which; a transform
/// constraint has its six mixes, and a physics constraint its seven settings.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(crate) struct Row(pub(crate) [f32; 8]);

/// The ways in which a row may differ from the plainest case.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Changes(pub(crate) u8);

impl Changes {
    /// A bone's position, or any setting of a constraint.
    pub(crate) const MOVED: Self = Self(1);
    /// A bone's rotation, scale or shear.
    pub(crate) const TURNED: Self = Self(2);
    /// The bone is a root, or may not inherit everything.
    pub(crate) const INHERIT: Self = Self(4);
    /// Its inherit mode or its flips may not be those that it was set up with.
    pub(crate) const INHERIT_KEYED: Self = Self(8);
    /// Lists of them are padded to whole groups of this many.
    const GROUP: usize = 16;

    #[inline(always)]
    pub(crate) fn has_any(self, wanted: Self) -> bool {
        self.0 & wanted.0 != 0
    }

    /// Adds each of `more` to its counterpart.
    #[inline(always)]
    pub(crate) fn merge(changes: &mut [Self], more: &[Self]) {
        let word = |group: [Self; Self::GROUP]| bytemuck::cast::<_, u128>(group);
        for (group, &more) in changes.as_chunks_mut().0.iter_mut().zip(more.as_chunks().0) {
            *group = bytemuck::cast(word(*group) | word(more));
        }
    }
}

impl BitOr for Changes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Changes {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Row {
    /// x, then y, as for the next two.
    pub(crate) const SCALE: usize = 0;
    pub(crate) const SHEAR: usize = 2;
    pub(crate) const POSITION: usize = 4;
    pub(crate) const ROTATION: usize = 6;
    /// As bits: the mode in the lowest byte, and the two flips above it.
    const INHERIT: usize = 7;
    const FLIP_X: u32 = 1 << 8;

    /// Mix, softness, bend as 1 or -1, then compress and stretch as 1 or 0.
    pub(crate) const IK_MIX: usize = 0;
    const IK_FLAGS: usize = 2;
    /// Rotate, x, y.
    pub(crate) const PATH_MIXES: usize = 0;
    pub(crate) const PATH_POSITION: usize = 3;
    pub(crate) const PATH_SPACING: usize = 4;
    pub(crate) const SLIDER_MIX: usize = 0;
    pub(crate) const SLIDER_TIME: usize = 1;

    fn of(numbers: &[f32]) -> Self {
        let mut row = Self::default();
        row.0[..numbers.len()].copy_from_slice(numbers);
        row
    }

    fn of_bone(BoneData { setup, flips, .. }: &BoneData) -> Self {
        let Local { scale, shear, position, rotation, inherit } = *setup;
        let mut row = Self::of(&[scale.x, scale.y, shear.x, shear.y, position.x, position.y, rotation]);
        row.set_inherit(inherit);
        (0..).zip(*flips).for_each(|(axis, is_flipped)| row.set_flip(axis, is_flipped));
        row
    }

    fn of_constraint(kind: &ConstraintKind) -> Self {
        match kind {
            ConstraintKind::Ik(ik) => {
                let mut row = Self::of(&[ik.mix, ik.softness]);
                row.set_ik_flags(ik.flags);
                row
            }
            ConstraintKind::Transform(transform) => Self::of(&transform.mixes),
            ConstraintKind::Mapped(mapped) => Self::of(&mapped.mixes),
            ConstraintKind::Path(path) => {
                Self::of(&[path.mixes[0], path.mixes[1], path.mixes[2], path.position, path.spacing])
            }
            ConstraintKind::Physics(physics) => Self::of(&physics.settings),
            ConstraintKind::Slider(slider) => Self::of(&[slider.mix, slider.time]),
        }
    }

    /// The four numbers from `first` on.
    #[inline(always)]
    pub(crate) fn four(&self, first: usize) -> Vec4 {
        Vec4::from_slice(&self.0[first..])
    }

    pub(crate) fn set_pair(&mut self, first: usize, pair: Vec2) {
        pair.write_to_slice(&mut self.0[first..]);
    }

    pub(crate) fn local(&self) -> Local {
        let pair = |first: usize| Vec2::from_slice(&self.0[first..]);
        Local {
            scale: pair(Self::SCALE),
            shear: pair(Self::SHEAR),
            position: pair(Self::POSITION),
            rotation: self.0[Self::ROTATION],
            inherit: self.inherit(),
        }
    }

    #[inline]
    pub(crate) fn inherit(&self) -> Inherit {
        match self.0[Self::INHERIT].to_bits() as u8 {
            1 => Inherit::OnlyTranslation,
            2 => Inherit::NoRotationOrReflection,
            3 => Inherit::NoScale,
            4 => Inherit::NoScaleOrReflection,
            5 => Inherit::EarlyNoScale,
            6 => Inherit::EarlyNoScaleOrReflection,
            7 => Inherit::RotationAlone,
            8 => Inherit::ScaleAlone,
            9 => Inherit::Neither,
            _ => Inherit::Normal,
        }
    }

    pub(crate) fn set_inherit(&mut self, inherit: Inherit) {
        self.0[Self::INHERIT] = f32::from_bits(inherit as u32);
    }

    /// For each axis, -1 if the bone is flipped in it, else 1.
    #[inline]
    pub(crate) fn flips(&self) -> Vec2 {
        let sign =
            |axis: u8| if self.0[Self::INHERIT].to_bits() & Self::FLIP_X << axis != 0 { -1.0 } else { 1.0 };
        Vec2::new(sign(0), sign(1))
    }

    pub(crate) fn set_flip(&mut self, axis: u8, is_flipped: bool) {
        let (bits, flip) = (self.0[Self::INHERIT].to_bits(), Self::FLIP_X << axis);
        self.0[Self::INHERIT] = f32::from_bits(if is_flipped { bits | flip } else { bits & !flip });
    }

    #[inline]
    pub(crate) fn set_ik_flags(&mut self, flags: IkFlags) {
        let bend = if flags.bend_positive { 1.0 } else { -1.0 };
        self.0[Self::IK_FLAGS..][..3].copy_from_slice(&[bend, flags.compress.into(), flags.stretch.into()]);
    }
}

impl Numbers {
    pub(super) fn setup(rig: &Rig) -> Self {
        let rows = rig.bones.len() + rig.constraints.len();
        let is_plain = |bone: &BoneData| bone.parent.is_some() && bone.setup.inherit == Inherit::Normal;
        let bones =
            rig.bones.iter().map(|bone| if is_plain(bone) { Changes::default() } else { Changes::INHERIT });
        Self {
            bones: rig.bones.iter().map(Row::of_bone).collect(),
            constraints: rig.constraints.iter().map(|data| Row::of_constraint(&data.kind)).collect(),
            changes: bones
                .chain(std::iter::repeat(Changes::default()))
                .take(rows.next_multiple_of(Changes::GROUP))
                .collect(),
        }
    }

    pub(crate) fn bone_mut(&mut self, bone: BoneId) -> &mut Row {
        self.changes[bone.index()] |= Changes::MOVED | Changes::TURNED;
        &mut self.bones[bone.index()]
    }

    pub(crate) fn constraint_mut(&mut self, id: ConstraintId) -> &mut Row {
        self.changes[self.bones.len() + id.index()] |= Changes::MOVED;
        &mut self.constraints[id.index()]
    }
}

impl Clone for Numbers {
    fn clone(&self) -> Self {
        Self {
            bones: self.bones.clone(),
            constraints: self.constraints.clone(),
            changes: self.changes.clone(),
        }
    }

    /// Reuses the memory, which a derived one would not.
    fn clone_from(&mut self, source: &Self) {
        self.bones.clone_from(&source.bones);
        self.constraints.clone_from(&source.constraints);
        self.changes.clone_from(&source.changes);
    }
}
