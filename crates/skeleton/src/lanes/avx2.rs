//! Eight lanes, in AVX2.
//!
//! The types here cannot be named outside this file, and [`run`] hands them out only to a processor that
//! has AVX2. So wherever one is in use, the instructions are there.

#![expect(unsafe_code, reason = "AVX2 is chosen at run time")]

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, Neg, Not};

use glam::Vec4;

use super::pair::{Pair, Quad};
use super::{Job, LaneMask, LaneSet, Lanes, MOST_LANES, Real, arithmetic, primitives};

pub(super) fn run(job: impl Job) {
    assert!(is_x86_feature_detected!("avx2"));
    job.run::<X8>();
}

/// Runs instructions that touch no memory.
macro_rules! avx2 {
    ($instructions:expr) => {
        // SAFETY: the processor has AVX2, as the top of this file explains.
        unsafe { $instructions }
    };
}

/// Declares a vector and its mask, given the instructions for its kind of number.
macro_rules! vector {
    ($name:ident, $mask:ident, $register:ty, [$splat:ident, $add:ident, $sub:ident, $mul:ident, $div:ident],
     [$sqrt:ident, $min:ident, $max:ident, $compare:ident, $blend:ident, $and:ident, $or:ident, $xor:ident, $and_not:ident],
     |$number:ident| $lowest_bit_as_sign:expr) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        struct $name($register);

        #[derive(Clone, Copy)]
        struct $mask($register);

        impl From<f32> for $name {
            primitives! {
                fn from(number: f32) -> Self {
                    Self(avx2!($splat(number.into())))
                }
            }
        }

        arithmetic!([] $name, |a, b| [
            Self(avx2!($add(a.0, b.0))),
            Self(avx2!($sub(a.0, b.0))),
            Self(avx2!($mul(a.0, b.0))),
            Self(avx2!($div(a.0, b.0))),
        ]);

        impl Neg for $name {
            type Output = Self;

            primitives! {
                fn neg(self) -> Self {
                    Self(avx2!($xor(self.0, $splat(-0.0))))
                }
            }
        }

        impl Real for $name {
            type Mask = $mask;

            primitives! {
                fn below(self, other: impl Into<Self>) -> $mask {
                    $mask(avx2!($compare::<_CMP_LT_OQ>(self.0, other.into().0)))
                }

                fn at_most(self, other: impl Into<Self>) -> $mask {
                    $mask(avx2!($compare::<_CMP_LE_OQ>(self.0, other.into().0)))
                }

                fn equals(self, other: impl Into<Self>) -> $mask {
                    $mask(avx2!($compare::<_CMP_EQ_OQ>(self.0, other.into().0)))
                }

                fn select(mask: $mask, if_set: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
                    Self(avx2!($blend(otherwise.into().0, if_set.into().0, mask.0)))
                }

                fn min(self, limit: impl Into<Self>) -> Self {
                    Self(avx2!($min(self.0, limit.into().0)))
                }

                fn max(self, limit: impl Into<Self>) -> Self {
                    Self(avx2!($max(self.0, limit.into().0)))
                }

                fn abs(self) -> Self {
                    Self(avx2!($and_not($splat(-0.0), self.0)))
                }

                fn sqrt(self) -> Self {
                    Self(avx2!($sqrt(self.0)))
                }

                fn times_sign(self, sign: Self) -> Self {
                    Self(avx2!($xor(self.0, $and(sign.0, $splat(-0.0)))))
                }

                fn negated_if_odd(self, Self($number): Self) -> Self {
                    Self(avx2!($xor(self.0, $lowest_bit_as_sign)))
                }
            }
        }

        impl BitAnd for $mask {
            type Output = Self;

            primitives! {
                fn bitand(self, other: Self) -> Self {
                    Self(avx2!($and(self.0, other.0)))
                }
            }
        }

        impl BitOr for $mask {
            type Output = Self;

            primitives! {
                fn bitor(self, other: Self) -> Self {
                    Self(avx2!($or(self.0, other.0)))
                }
            }
        }

        impl Not for $mask {
            type Output = Self;

            primitives! {
                fn not(self) -> Self {
                    Self(avx2!($xor(self.0, $compare::<_CMP_TRUE_UQ>(self.0, self.0))))
                }
            }
        }
    };
}

vector!(
    X8,
    Mask8,
    __m256,
    [_mm256_set1_ps, _mm256_add_ps, _mm256_sub_ps, _mm256_mul_ps, _mm256_div_ps],
    [
        _mm256_sqrt_ps,
        _mm256_min_ps,
        _mm256_max_ps,
        _mm256_cmp_ps,
        _mm256_blendv_ps,
        _mm256_and_ps,
        _mm256_or_ps,
        _mm256_xor_ps,
        _mm256_andnot_ps
    ],
    |number| _mm256_castsi256_ps(_mm256_slli_epi32::<31>(_mm256_castps_si256(number)))
);

vector!(
    Doubles,
    DoubleMask,
    __m256d,
    [_mm256_set1_pd, _mm256_add_pd, _mm256_sub_pd, _mm256_mul_pd, _mm256_div_pd],
    [
        _mm256_sqrt_pd,
        _mm256_min_pd,
        _mm256_max_pd,
        _mm256_cmp_pd,
        _mm256_blendv_pd,
        _mm256_and_pd,
        _mm256_or_pd,
        _mm256_xor_pd,
        _mm256_andnot_pd
    ],
    |number| _mm256_castsi256_pd(_mm256_slli_epi64::<63>(_mm256_castpd_si256(number)))
);

impl LaneMask for Mask8 {
    primitives! {
        fn of(lanes: LaneSet) -> Self {
            let to_sign = bytemuck::cast([31, 30, 29, 28, 27, 26, 25, 24i32]);
            // Blends and bit masks look at the sign alone.
            Self(avx2!(_mm256_castsi256_ps(_mm256_sllv_epi32(_mm256_set1_epi32(lanes.0.into()), to_sign))))
        }

        fn lanes(self) -> LaneSet {
            LaneSet(avx2!(_mm256_movemask_ps(self.0)) as u8)
        }
    }
}

/// Hides where a vector came from. The compiler would take a transposition apart, for three times the work.
#[inline]
#[target_feature(enable = "avx2")]
fn opaque(mut vector: __m256) -> __m256 {
    // SAFETY: there is no instruction in it.
    unsafe {
        std::arch::asm!("/* {0} */", inout(ymm_reg) vector, options(pure, nomem, nostack, preserves_flags))
    };
    vector
}

primitives! {
    /// Transposes the low halves as one 4×4 matrix, and the high halves as another.
    fn transpose([a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
        avx2!({
            let (first, second) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
            let (third, fourth) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
            [
                _mm256_shuffle_ps::<0x44>(first, second),
                _mm256_shuffle_ps::<0xee>(first, second),
                _mm256_shuffle_ps::<0x44>(third, fourth),
                _mm256_shuffle_ps::<0xee>(third, fourth),
            ]
        })
    }

    fn join(low: Vec4, high: Vec4) -> __m256 {
        avx2!(_mm256_set_m128(bytemuck::cast(high.to_array()), bytemuck::cast(low.to_array())))
    }

    fn halves(vector: __m256) -> [Vec4; 2] {
        let vector = avx2!(opaque(vector));
        let (low, high) = avx2!((_mm256_castps256_ps128(vector), _mm256_extractf128_ps::<1>(vector)));
        [Vec4::from_array(bytemuck::cast(low)), Vec4::from_array(bytemuck::cast(high))]
    }
}

impl Lanes for X8 {
    const WIDTH: usize = 8;
    type Four = Quad<Self>;
    type Double = Pair<Doubles>;

    primitives! {
        fn from_fn(number: impl Fn(usize) -> f32) -> Self {
            Self(bytemuck::cast(std::array::from_fn::<f32, 8, _>(number)))
        }

        fn lane(self, lane: usize) -> f32 {
            bytemuck::cast::<_, [f32; 8]>(self.0)[lane]
        }

        fn pick(table: &[Self], index: Self) -> Self {
            assert!(!table.is_empty());
            let last = (table.len() - 1).min(i32::MAX as usize / 8) as i32;
            let item = avx2!(_mm256_min_epu32(_mm256_cvttps_epi32(index.0), _mm256_set1_epi32(last)));
            let place = avx2!(_mm256_or_si256(_mm256_slli_epi32::<3>(item), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)));
            // SAFETY: each place is one of the eight numbers of an item that is at most the table's last.
            Self(unsafe { _mm256_i32gather_ps::<4>(table.as_ptr().cast(), place) })
        }

        fn pack(parts: [Self; 4]) -> Quad<Self> {
            Quad::of(parts)
        }

        fn unpack(four: Quad<Self>) -> [Self; 4] {
            four.parts()
        }

        fn select_four(mask: Mask8, if_set: Quad<Self>, otherwise: Quad<Self>) -> Quad<Self> {
            Quad::select(Quad::of([mask; 4]), if_set, otherwise)
        }

        fn gather(four_of: impl Fn(usize) -> Vec4) -> Quad<Self> {
            let [a, b, c, d] = transpose([
                join(four_of(0), four_of(4)),
                join(four_of(1), four_of(5)),
                join(four_of(2), four_of(6)),
                join(four_of(3), four_of(7)),
            ]);
            Quad::of([Self(a), Self(b), Self(c), Self(d)])
        }

        fn scatter(Pair(Pair(a, b), Pair(c, d)): Quad<Self>) -> [Vec4; MOST_LANES] {
            let [a, b, c, d] = transpose([a.0, b.0, c.0, d.0]);
            let ([a, e], [b, f], [c, g], [d, h]) = (halves(a), halves(b), halves(c), halves(d));
            [a, b, c, d, e, f, g, h]
        }

        fn widen(self) -> Pair<Doubles> {
            let (low, high) = avx2!((_mm256_castps256_ps128(self.0), _mm256_extractf128_ps::<1>(self.0)));
            avx2!(Pair(Doubles(_mm256_cvtps_pd(low)), Doubles(_mm256_cvtps_pd(high))))
        }

        fn narrow(Pair(low, high): Pair<Doubles>) -> Self {
            Self(avx2!(_mm256_set_m128(_mm256_cvtpd_ps(high.0), _mm256_cvtpd_ps(low.0))))
        }
    }

    // This function lacks AVX2, so the one inside cannot be inlined into it.
    #[inline(never)]
    fn apart<T>(work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        avx2!(with_avx2(work))
    }
}
