//! Two of a kind, from which types wider than a register are built. The compiler drops any half that is
//! unused or repeated, so rearranging the parts costs nothing.

use std::ops::{BitAnd, BitOr, Neg, Not};

use super::{Mask, Real, arithmetic, primitives};

#[derive(Clone, Copy)]
pub(crate) struct Pair<T>(pub(super) T, pub(super) T);

pub(super) type Quad<T> = Pair<Pair<T>>;

impl<T> Quad<T> {
    primitives! {
        pub(super) fn of([a, b, c, d]: [T; 4]) -> Self {
            Pair(Pair(a, b), Pair(c, d))
        }

        pub(super) fn parts(self) -> [T; 4] {
            let Pair(Pair(a, b), Pair(c, d)) = self;
            [a, b, c, d]
        }
    }
}

impl<T: Real> From<f32> for Pair<T> {
    primitives! {
        fn from(number: f32) -> Self {
            Self(number.into(), number.into())
        }
    }
}

arithmetic!([T: Real] Pair<T>, |a, b| [
    Pair(a.0 + b.0, a.1 + b.1),
    Pair(a.0 - b.0, a.1 - b.1),
    Pair(a.0 * b.0, a.1 * b.1),
    Pair(a.0 / b.0, a.1 / b.1),
]);

impl<T: Real> Neg for Pair<T> {
    type Output = Self;

    primitives! {
        fn neg(self) -> Self {
            Self(-self.0, -self.1)
        }
    }
}

impl<T: Real> Real for Pair<T> {
    type Mask = Pair<T::Mask>;

    primitives! {
        fn below(self, other: impl Into<Self>) -> Self::Mask {
            let other = other.into();
            Pair(self.0.below(other.0), self.1.below(other.1))
        }

        fn at_most(self, other: impl Into<Self>) -> Self::Mask {
            let other = other.into();
            Pair(self.0.at_most(other.0), self.1.at_most(other.1))
        }

        fn equals(self, other: impl Into<Self>) -> Self::Mask {
            let other = other.into();
            Pair(self.0.equals(other.0), self.1.equals(other.1))
        }

        fn select(mask: Self::Mask, if_set: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
            let (if_set, otherwise) = (if_set.into(), otherwise.into());
            Self(T::select(mask.0, if_set.0, otherwise.0), T::select(mask.1, if_set.1, otherwise.1))
        }

        fn min(self, limit: impl Into<Self>) -> Self {
            let limit = limit.into();
            Self(self.0.min(limit.0), self.1.min(limit.1))
        }

        fn max(self, limit: impl Into<Self>) -> Self {
            let limit = limit.into();
            Self(self.0.max(limit.0), self.1.max(limit.1))
        }

        fn abs(self) -> Self {
            Self(self.0.abs(), self.1.abs())
        }

        fn sqrt(self) -> Self {
            Self(self.0.sqrt(), self.1.sqrt())
        }

        fn times_sign(self, sign: Self) -> Self {
            Self(self.0.times_sign(sign.0), self.1.times_sign(sign.1))
        }

        fn negated_if_odd(self, other: Self) -> Self {
            Self(self.0.negated_if_odd(other.0), self.1.negated_if_odd(other.1))
        }
    }
}

impl<M: Mask> BitAnd for Pair<M> {
    type Output = Self;

    primitives! {
        fn bitand(self, other: Self) -> Self {
            Self(self.0 & other.0, self.1 & other.1)
        }
    }
}

impl<M: Mask> BitOr for Pair<M> {
    type Output = Self;

    primitives! {
        fn bitor(self, other: Self) -> Self {
            Self(self.0 | other.0, self.1 | other.1)
        }
    }
}

impl<M: Mask> Not for Pair<M> {
    type Output = Self;

    primitives! {
        fn not(self) -> Self {
            Self(!self.0, !self.1)
        }
    }
}
