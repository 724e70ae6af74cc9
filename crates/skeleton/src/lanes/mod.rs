//! Numbers in lanes: the same quantity of 1, 4 or 8 characters, worked on by one instruction.
//!
//! Every operation here is one that IEEE 754 defines to the bit. None is fused, estimated or taken from
//! the C library, so code that is generic over [`Lanes`] gives a character the same bits at any width.
//!
//! AVX2 is chosen at run time, and only code that is inlined into [`Lanes::apart`] may use it. That is
//! why generic functions and their closures are marked `#[inline(always)]`.

mod angles;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod geometry;
mod pair;
mod portable;
mod set;

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};
use std::sync::OnceLock;

use glam::Vec4;

pub(crate) use angles::{
    angle, angles, direction, floor, fold, local_matrix, unit, whole_turn, wrap_high, wrap_low,
};
pub(crate) use geometry::{Affine, Matrix, Vector};
pub(crate) use portable::X1;
use portable::X4;
pub(crate) use set::LaneSet;

/// The lanes of the widest type.
pub(crate) const MOST_LANES: usize = 8;

/// The outcome of a comparison, for each number.
pub(crate) trait Mask:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
}

impl<T: Copy + BitAnd<Output = T> + BitOr<Output = T> + Not<Output = T>> Mask for T {}

/// A mask with one answer for each character.
pub(crate) trait LaneMask: Mask {
    fn of(lanes: LaneSet) -> Self;
    fn lanes(self) -> LaneSet;
}

/// Some numbers that are all treated alike.
pub(crate) trait Real:
    'static
    + Copy
    + From<f32>
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
{
    type Mask: Mask;

    fn below(self, other: impl Into<Self>) -> Self::Mask;
    fn at_most(self, other: impl Into<Self>) -> Self::Mask;
    fn equals(self, other: impl Into<Self>) -> Self::Mask;
    fn select(mask: Self::Mask, if_set: impl Into<Self>, otherwise: impl Into<Self>) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    /// Negated where `sign` has its sign bit set.
    fn times_sign(self, sign: Self) -> Self;
    /// Negated where `other` has its lowest bit set.
    fn negated_if_odd(self, other: Self) -> Self;

    #[inline(always)]
    fn above(self, other: impl Into<Self>) -> Self::Mask {
        other.into().below(self)
    }

    #[inline(always)]
    fn at_least(self, other: impl Into<Self>) -> Self::Mask {
        other.into().at_most(self)
    }

    #[inline(always)]
    fn differs(self, other: impl Into<Self>) -> Self::Mask {
        !self.equals(other)
    }

    /// `limit` if either is NaN.
    #[inline(always)]
    fn min(self, limit: impl Into<Self>) -> Self {
        let limit = limit.into();
        Self::select(self.below(limit), self, limit)
    }

    /// `limit` if either is NaN.
    #[inline(always)]
    fn max(self, limit: impl Into<Self>) -> Self {
        let limit = limit.into();
        Self::select(self.above(limit), self, limit)
    }

    /// Exactly `to` at a mix of 1.
    #[inline(always)]
    fn lerp(self, to: Self, mix: Self) -> Self {
        Self::select(mix.equals(1.0), to, self + mix * (to - self))
    }

    /// `self / divisor`, or 0 for a divisor that is all but 0.
    #[inline(always)]
    fn ratio(self, divisor: Self) -> Self {
        Self::select(divisor.abs().above(1e-20), self / divisor, 0.0)
    }
}

/// One number for each of [`WIDTH`](Self::WIDTH) characters.
pub(crate) trait Lanes: Real<Mask: LaneMask> {
    const WIDTH: usize;
    /// Four numbers for each character, such as a matrix. A lone character fills a vector with them, and
    /// so loses little by sharing its code with crowds.
    type Four: Real;
    /// The same lanes in 64 bits.
    type Double: Real;

    fn from_fn(number: impl Fn(usize) -> f32) -> Self;
    fn lane(self, lane: usize) -> f32;
    /// For each character, its own number from the item that its `index` names. `table` is not empty.
    fn pick(table: &[Self], index: Self) -> Self;

    fn pack(parts: [Self; 4]) -> Self::Four;
    fn unpack(four: Self::Four) -> [Self; 4];
    fn select_four(mask: Self::Mask, if_set: Self::Four, otherwise: Self::Four) -> Self::Four;
    /// Takes four numbers from each character.
    fn gather(four_of: impl Fn(usize) -> Vec4) -> Self::Four;
    /// Each character's four numbers, by lane.
    fn scatter(four: Self::Four) -> [Vec4; MOST_LANES];

    fn widen(self) -> Self::Double;
    fn narrow(double: Self::Double) -> Self;

    /// Runs `work` as a function of its own, compiled for this type's instructions.
    fn apart<T>(work: impl FnOnce() -> T) -> T;

    /// The same four numbers for each character.
    #[inline(always)]
    fn spread(four: Vec4) -> Self::Four {
        Self::pack([four.x.into(), four.y.into(), four.z.into(), four.w.into()])
    }
}

/// Work that can be done at any width.
pub(crate) trait Job {
    fn run<L: Lanes>(self);
}

/// How many lanes to fill before a job is run.
pub(crate) fn widest() -> usize {
    #[cfg(target_arch = "x86_64")]
    let available = if is_x86_feature_detected!("avx2") { 8 } else { 4 };
    #[cfg(not(target_arch = "x86_64"))]
    let available = 4;
    forced_width().map_or(available, |width| width.min(available))
}

/// Runs a job in the narrowest type that has `lanes` lanes, which are at most [`widest`].
pub(crate) fn run(lanes: usize, job: impl Job) {
    match forced_width().unwrap_or(lanes) {
        ..=1 => job.run::<X1>(),
        #[cfg(target_arch = "x86_64")]
        5.. if is_x86_feature_detected!("avx2") => avx2::run(job),
        _ => job.run::<X4>(),
    }
}

/// `MARIONET_LANES` makes even a lone character take that width, so that checks can try each.
fn forced_width() -> Option<usize> {
    static WIDTH: OnceLock<Option<usize>> = OnceLock::new();
    *WIDTH.get_or_init(|| {
        let width = std::env::var("MARIONET_LANES").ok()?.parse().ok();
        width.filter(|width| [1, 4, 8].contains(width))
    })
}

/// Declares the smallest operations. A debug build calls them, or a solver's frame would overflow the stack.
macro_rules! primitives {
    ($($function:item)*) => {$(
        #[cfg_attr(debug_assertions, inline)]
        #[cfg_attr(not(debug_assertions), inline(always))]
        $function
    )*};
}

/// Implements `+`, `-`, `*` and `/` for a type and whatever converts to it, given how to do each.
macro_rules! arithmetic {
    ([$($generics:tt)*] $type:ty, |$a:ident, $b:ident| [$add:expr, $sub:expr, $mul:expr, $div:expr $(,)?]) => {
        super::arithmetic!(@one [$($generics)*] $type, Add, add, $a, $b, $add);
        super::arithmetic!(@one [$($generics)*] $type, Sub, sub, $a, $b, $sub);
        super::arithmetic!(@one [$($generics)*] $type, Mul, mul, $a, $b, $mul);
        super::arithmetic!(@one [$($generics)*] $type, Div, div, $a, $b, $div);
    };
    (@one [$($generics:tt)*] $type:ty, $trait:ident, $method:ident, $a:ident, $b:ident, $body:expr) => {
        impl<Other: Into<$type>, $($generics)*> std::ops::$trait<Other> for $type {
            type Output = Self;

            super::primitives! {
                fn $method(self, other: Other) -> Self {
                    let ($a, $b): (Self, Self) = (self, other.into());
                    $body
                }
            }
        }
    };
}

use {arithmetic, primitives};
