//! Which characters of a batch something applies to.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

use super::LaneMask;

/// A bit for each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LaneSet(pub(super) u8);

impl LaneSet {
    pub(crate) const NONE: Self = Self(0);

    /// The lanes below `count`.
    #[inline]
    pub(crate) fn first(count: usize) -> Self {
        Self(((1u32 << count) - 1) as u8)
    }

    #[inline]
    pub(crate) fn only(lane: usize) -> Self {
        Self(1 << lane)
    }

    #[inline]
    pub(crate) fn any(self) -> bool {
        self.0 != 0
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub(crate) fn has(self, lane: usize) -> bool {
        self.0 >> lane & 1 != 0
    }

    /// Those of them for which `mask` is set.
    #[inline(always)]
    pub(crate) fn with(self, mask: impl LaneMask) -> Self {
        self & mask.lanes()
    }

    #[inline(always)]
    pub(crate) fn mask<M: LaneMask>(self) -> M {
        M::of(self)
    }

    #[inline]
    pub(crate) fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let lane = self.any().then(|| self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(lane)
        })
    }

    #[inline]
    pub(crate) fn filter(self, keeps: impl Fn(usize) -> bool) -> Self {
        Self(self.iter().fold(0, |bits, lane| bits | u8::from(keeps(lane)) << lane))
    }

    /// Takes out the first lane and all whose key is the same, so that they can be worked on together.
    #[inline]
    pub(crate) fn take_group<K>(
        &mut self,
        key_of: impl Fn(usize) -> K,
        is_same: impl Fn(&K, &K) -> bool,
    ) -> Option<(K, Self)> {
        let first = self.iter().next()?;
        let key = key_of(first);
        let group =
            Self::only(first) | (*self - Self::only(first)).filter(|lane| is_same(&key_of(lane), &key));
        *self -= group;
        Some((key, group))
    }
}

impl BitAnd for LaneSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for LaneSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for LaneSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOrAssign for LaneSet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl SubAssign for LaneSet {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
