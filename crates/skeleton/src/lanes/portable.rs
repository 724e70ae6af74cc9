//! The widths that every target has: one lane, and four in glam's vector, which is SSE2, NEON or
//! WebAssembly SIMD.

use std::ops::Neg;

use glam::{BVec4A, Mat4, Vec4};

use super::pair::{Pair, Quad};
use super::{LaneMask, LaneSet, Lanes, MOST_LANES, Real, arithmetic, primitives};

#[derive(Clone, Copy)]
pub(crate) struct X1(pub(crate) f32);

#[derive(Clone, Copy)]
pub(crate) struct Double(f64);

#[derive(Clone, Copy)]
pub(crate) struct X4(pub(crate) Vec4);

macro_rules! scalar {
    ($name:ident($float:ty), $bits:ty) => {
        impl From<f32> for $name {
            #[inline(always)]
            fn from(number: f32) -> Self {
                Self(number.into())
            }
        }

        arithmetic!([] $name, |a, b| [Self(a.0 + b.0), Self(a.0 - b.0), Self(a.0 * b.0), Self(a.0 / b.0)]);

        impl Neg for $name {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self(-self.0)
            }
        }

        impl Real for $name {
            type Mask = bool;

            primitives! {
                fn below(self, other: impl Into<Self>) -> bool {
                    self.0 < other.into().0
                }

                fn at_most(self, other: impl Into<Self>) -> bool {
                    self.0 <= other.into().0
                }

                fn equals(self, other: impl Into<Self>) -> bool {
                    self.0 == other.into().0
                }

                fn select(mask: bool, if_set: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
                    if mask { if_set.into() } else { otherwise.into() }
                }

                fn abs(self) -> Self {
                    Self(self.0.abs())
                }

                fn sqrt(self) -> Self {
                    Self(self.0.sqrt())
                }

                fn times_sign(self, sign: Self) -> Self {
                    Self(<$float>::from_bits(self.0.to_bits() ^ sign.0.to_bits() & 1 << (<$bits>::BITS - 1)))
                }

                fn negated_if_odd(self, other: Self) -> Self {
                    Self(<$float>::from_bits(self.0.to_bits() ^ other.0.to_bits() << (<$bits>::BITS - 1)))
                }
            }
        }
    };
}

scalar!(X1(f32), u32);
scalar!(Double(f64), u64);

impl LaneMask for bool {
    primitives! {
        fn of(lanes: LaneSet) -> Self {
            lanes.any()
        }

        fn lanes(self) -> LaneSet {
            LaneSet(self.into())
        }
    }
}

impl Lanes for X1 {
    const WIDTH: usize = 1;
    type Four = X4;
    type Double = Double;

    primitives! {
        fn from_fn(number: impl Fn(usize) -> f32) -> Self {
            Self(number(0))
        }

        fn lane(self, _: usize) -> f32 {
            self.0
        }

        fn pick(table: &[Self], index: Self) -> Self {
            table[(index.0 as u32 as usize).min(table.len() - 1)]
        }

        fn pack([a, b, c, d]: [Self; 4]) -> X4 {
            X4(Vec4::new(a.0, b.0, c.0, d.0))
        }

        fn unpack(X4(four): X4) -> [Self; 4] {
            [Self(four.x), Self(four.y), Self(four.z), Self(four.w)]
        }

        fn select_four(mask: bool, if_set: X4, otherwise: X4) -> X4 {
            if mask { if_set } else { otherwise }
        }

        fn gather(four_of: impl Fn(usize) -> Vec4) -> X4 {
            X4(four_of(0))
        }

        fn scatter(four: X4) -> [Vec4; MOST_LANES] {
            [four.0; MOST_LANES]
        }

        fn widen(self) -> Double {
            self.0.into()
        }

        fn narrow(double: Double) -> Self {
            Self(double.0 as f32)
        }
    }

    #[inline(never)]
    fn apart<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}

impl X4 {
    /// Flips the sign of each number whose counterpart in `other`, shifted up by `SHIFT` bits, has its sign set.
    #[inline(always)]
    #[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "compilers take the plain loop apart"))]
    fn flipped<const SHIFT: i32>(self, other: Self) -> Self {
        let (own, other) = (self.0.to_array(), other.0.to_array());
        Self(Vec4::from_array(cfg_select! {
            target_arch = "x86_64" => {{
                use std::arch::x86_64::*;
                // SAFETY: every x86-64 processor has SSE2.
                bytemuck::cast(unsafe {
                    let signs = _mm_castsi128_ps(_mm_slli_epi32::<SHIFT>(bytemuck::cast(other)));
                    _mm_xor_ps(bytemuck::cast(own), _mm_and_ps(signs, _mm_set1_ps(-0.0)))
                })
            }}
            all(target_arch = "wasm32", target_feature = "simd128") => {{
                use std::arch::wasm32::*;
                let signs = v128_and(u32x4_shl(bytemuck::cast(other), SHIFT as u32), f32x4_splat(-0.0));
                bytemuck::cast(v128_xor(bytemuck::cast(own), signs))
            }}
            _ => {
                std::array::from_fn(|at| f32::from_bits(own[at].to_bits() ^ other[at].to_bits() << SHIFT & 1 << 31))
            }
        }))
    }
}

impl From<f32> for X4 {
    #[inline(always)]
    fn from(number: f32) -> Self {
        Self(Vec4::splat(number))
    }
}

arithmetic!([] X4, |a, b| [Self(a.0 + b.0), Self(a.0 - b.0), Self(a.0 * b.0), Self(a.0 / b.0)]);

impl Neg for X4 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Real for X4 {
    type Mask = BVec4A;

    primitives! {
        fn below(self, other: impl Into<Self>) -> BVec4A {
            self.0.cmplt(other.into().0)
        }

        fn at_most(self, other: impl Into<Self>) -> BVec4A {
            self.0.cmple(other.into().0)
        }

        fn equals(self, other: impl Into<Self>) -> BVec4A {
            self.0.cmpeq(other.into().0)
        }

        fn select(mask: BVec4A, if_set: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
            Self(Vec4::select(mask, if_set.into().0, otherwise.into().0))
        }

        // The test below holds glam to the same rule for NaN and zeros.
        fn min(self, limit: impl Into<Self>) -> Self {
            Self(self.0.min(limit.into().0))
        }

        fn max(self, limit: impl Into<Self>) -> Self {
            Self(self.0.max(limit.into().0))
        }

        fn abs(self) -> Self {
            Self(self.0.abs())
        }

        fn sqrt(self) -> Self {
            Self(self.0.sqrt())
        }

        fn times_sign(self, sign: Self) -> Self {
            self.flipped::<0>(sign)
        }

        fn negated_if_odd(self, other: Self) -> Self {
            self.flipped::<31>(other)
        }
    }
}

impl LaneMask for BVec4A {
    primitives! {
        fn of(lanes: LaneSet) -> Self {
            Self::new(lanes.has(0), lanes.has(1), lanes.has(2), lanes.has(3))
        }

        fn lanes(self) -> LaneSet {
            LaneSet(self.bitmask() as u8)
        }
    }
}

impl Lanes for X4 {
    const WIDTH: usize = 4;
    type Four = Quad<Self>;
    type Double = Quad<Double>;

    primitives! {
        fn from_fn(number: impl Fn(usize) -> f32) -> Self {
            Self(Vec4::new(number(0), number(1), number(2), number(3)))
        }

        fn lane(self, lane: usize) -> f32 {
            self.0[lane]
        }

        fn pick(table: &[Self], index: Self) -> Self {
            Self::from_fn(|lane| table[(index.lane(lane) as u32 as usize).min(table.len() - 1)].lane(lane))
        }

        fn pack(parts: [Self; 4]) -> Quad<Self> {
            Quad::of(parts)
        }

        fn unpack(four: Quad<Self>) -> [Self; 4] {
            four.parts()
        }

        fn select_four(mask: BVec4A, if_set: Quad<Self>, otherwise: Quad<Self>) -> Quad<Self> {
            Quad::select(Quad::of([mask; 4]), if_set, otherwise)
        }

        fn gather(four_of: impl Fn(usize) -> Vec4) -> Quad<Self> {
            let parts = Mat4::from_cols(four_of(0), four_of(1), four_of(2), four_of(3)).transpose();
            Quad::of([Self(parts.x_axis), Self(parts.y_axis), Self(parts.z_axis), Self(parts.w_axis)])
        }

        fn scatter(Pair(Pair(a, b), Pair(c, d)): Quad<Self>) -> [Vec4; MOST_LANES] {
            let Mat4 { x_axis, y_axis, z_axis, w_axis } = Mat4::from_cols(a.0, b.0, c.0, d.0).transpose();
            [x_axis, y_axis, z_axis, w_axis, x_axis, y_axis, z_axis, w_axis]
        }

        fn widen(self) -> Quad<Double> {
            Quad::of([self.0.x.into(), self.0.y.into(), self.0.z.into(), self.0.w.into()])
        }

        fn narrow(Pair(Pair(a, b), Pair(c, d)): Quad<Double>) -> Self {
            Self(Vec4::new(a.0 as f32, b.0 as f32, c.0 as f32, d.0 as f32))
        }
    }

    #[inline(never)]
    fn apart<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_lanes_treat_nan_and_zeros_as_one_does() {
        let numbers = [f32::NAN, 0.0, -0.0, 1.0, -2.5, f32::INFINITY];
        for (a, b) in numbers.iter().flat_map(|&a| numbers.map(|b| (a, b))) {
            let (four, one) = (X4::from(a), X1(a));
            let wide = [four.min(b), four.max(b), four.times_sign(b.into()), -four]
                .map(|result| result.lane(3).to_bits());
            assert_eq!(
                wide,
                [one.min(b), one.max(b), one.times_sign(b.into()), -one].map(|result| result.0.to_bits()),
                "{a}, {b}"
            );
        }
    }
}
