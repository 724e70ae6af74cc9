//! Lanes in AVX2 and SSE4.1, chosen at run time.
//!
//! The two types are private, and only [`Detected::run`] hands one to other code. So any code that has
//! such a type runs on a processor that has its instructions.

#![expect(unsafe_code, reason = "these instructions are not on every processor")]

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::{Pod, Zeroable, cast};
use marionet_core::Color;

use super::vector::{Job, Lanes};

/// Proof that the processor has SSE4.1, and perhaps AVX2.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detected {
    avx2: bool,
}

impl Detected {
    /// Best first.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let avx2 = is_x86_feature_detected!("avx2").then_some(Self { avx2: true });
        avx2.into_iter().chain(is_x86_feature_detected!("sse4.1").then_some(Self { avx2: false }))
    }

    pub(super) fn name(self) -> &'static str {
        if self.avx2 { "avx2" } else { "sse4.1" }
    }

    pub(super) fn run(self, job: impl Job) {
        if self.avx2 {
            Avx2::compile(
                #[inline(always)]
                || job.run::<Avx2>(),
            );
        } else {
            Sse4::compile(
                #[inline(always)]
                || job.run::<Sse4>(),
            );
        }
    }
}

/// Defines methods that each come down to intrinsics.
macro_rules! intrinsics {
    ($(fn $name:ident $(<const $bits:ident>)? ($($parameters:tt)*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name $(<const $bits: i32>)? ($($parameters)*) -> $result {
            // SAFETY: this type is only used where its instructions were detected.
            unsafe { cast($body) }
        }
    )*};
}

/// Defines a type whose operators are the given intrinsics.
macro_rules! register {
    ($name:ident($register:ty): $($operator:ident $method:ident $intrinsic:ident),*) => {
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(transparent)]
        struct $name($register);
        $(impl $operator for $name {
            type Output = Self;
            intrinsics! { fn $method(self, other: Self) -> Self = $intrinsic(self.0, other.0); }
        })*
    };
}

/// Defines the methods that differ only in the name of the feature.
macro_rules! compile_for {
    ($feature:literal) => {
        #[inline(always)]
        fn prefetch<T>(items: &[T], index: usize) {
            // SAFETY: a prefetch reads nothing and cannot fault.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast()) }
        }

        #[inline(always)]
        fn compile(work: impl FnOnce()) {
            #[target_feature(enable = $feature)]
            fn with_feature(work: impl FnOnce()) {
                work();
            }
            // Rust ignores `inline(never)` beside `target_feature`, but not on a caller that lacks it.
            #[inline(never)]
            fn apart(work: impl FnOnce()) {
                // SAFETY: this type is only used where its instructions were detected.
                unsafe { with_feature(work) }
            }
            apart(work);
        }
    };
}

register!(Avx2(__m256i): BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);

/// Hides a constant from the compiler, which would otherwise turn one byte shuffle into two word shuffles.
#[inline]
#[target_feature(enable = "avx2")]
fn opaque(mut value: __m256i) -> __m256i {
    // SAFETY: there is no instruction.
    unsafe {
        std::arch::asm!("/* {} */", inout(ymm_reg) value, options(pure, nomem, nostack, preserves_flags))
    };
    value
}

impl Lanes for Avx2 {
    compile_for!("avx2");

    #[inline(always)]
    unsafe fn load_blocks(texels: *const Color, offsets: &[u32], lane: usize) -> Self {
        let (low, high) = (offsets[lane] as usize, offsets[4 + lane] as usize);
        // SAFETY: the caller says that both blocks are readable.
        Self(unsafe { _mm256_loadu2_m128i(texels.add(high).cast(), texels.add(low).cast()) })
    }

    intrinsics! {
        fn splat32(value: u32) -> Self = _mm256_set1_epi32(value as i32);
        fn splat64(value: u64) -> Self = _mm256_set1_epi64x(value as i64);
        fn add32(self, other: Self) -> Self = _mm256_add_epi32(self.0, other.0);
        fn mul32(self, other: Self) -> Self = _mm256_mullo_epi32(self.0, other.0);
        fn clamp32(self, low: Self, high: Self) -> Self = _mm256_min_epi32(_mm256_max_epi32(self.0, low.0), high.0);
        fn greater32(self, other: Self) -> Self = _mm256_cmpgt_epi32(self.0, other.0);
        fn shift_right32<const BITS>(self) -> Self = _mm256_srli_epi32::<BITS>(self.0);
        fn shift_left32<const BITS>(self) -> Self = _mm256_slli_epi32::<BITS>(self.0);
        fn add16(self, other: Self) -> Self = _mm256_adds_epi16(self.0, other.0);
        fn sub16(self, other: Self) -> Self = _mm256_sub_epi16(self.0, other.0);
        fn scale16(self, other: Self) -> Self = _mm256_mulhrs_epi16(self.0, other.0);
        fn min16(self, other: Self) -> Self = _mm256_min_epi16(self.0, other.0);
        fn max16(self, other: Self) -> Self = _mm256_max_epi16(self.0, other.0);
        fn shift_right16<const BITS>(self) -> Self = _mm256_srli_epi16::<BITS>(self.0);
        fn shift_left16<const BITS>(self) -> Self = _mm256_slli_epi16::<BITS>(self.0);
        fn dot8(self, weights: Self) -> Self = _mm256_maddubs_epi16(self.0, weights.0);
        fn narrow(self, other: Self) -> Self = _mm256_packus_epi16(self.0, other.0);
        fn interleave8(self, other: Self) -> [Self; 2] =
            [_mm256_unpacklo_epi8(self.0, other.0), _mm256_unpackhi_epi8(self.0, other.0)];
        fn interleave32(self, other: Self) -> [Self; 2] =
            [_mm256_unpacklo_epi32(self.0, other.0), _mm256_unpackhi_epi32(self.0, other.0)];
        fn shuffle8(self, order: [u8; 16]) -> Self = _mm256_shuffle_epi8(self.0, opaque(cast([order; 2])));
        fn select(self, chosen: Self, other: Self) -> Self = _mm256_blendv_epi8(other.0, chosen.0, self.0);
    }
}

register!(Sse4(__m128i): BitAnd bitand _mm_and_si128, BitOr bitor _mm_or_si128, BitXor bitxor _mm_xor_si128);

impl Lanes for Sse4 {
    compile_for!("sse4.1");

    #[inline(always)]
    unsafe fn load_blocks(texels: *const Color, offsets: &[u32], lane: usize) -> Self {
        // SAFETY: the caller says that these 16 bytes are readable.
        Self(unsafe { _mm_loadu_si128(texels.add(offsets[lane] as usize).cast()) })
    }

    intrinsics! {
        fn splat32(value: u32) -> Self = _mm_set1_epi32(value as i32);
        fn splat64(value: u64) -> Self = _mm_set1_epi64x(value as i64);
        fn add32(self, other: Self) -> Self = _mm_add_epi32(self.0, other.0);
        fn mul32(self, other: Self) -> Self = _mm_mullo_epi32(self.0, other.0);
        fn clamp32(self, low: Self, high: Self) -> Self = _mm_min_epi32(_mm_max_epi32(self.0, low.0), high.0);
        fn greater32(self, other: Self) -> Self = _mm_cmpgt_epi32(self.0, other.0);
        fn shift_right32<const BITS>(self) -> Self = _mm_srli_epi32::<BITS>(self.0);
        fn shift_left32<const BITS>(self) -> Self = _mm_slli_epi32::<BITS>(self.0);
        fn add16(self, other: Self) -> Self = _mm_adds_epi16(self.0, other.0);
        fn sub16(self, other: Self) -> Self = _mm_sub_epi16(self.0, other.0);
        fn scale16(self, other: Self) -> Self = _mm_mulhrs_epi16(self.0, other.0);
        fn min16(self, other: Self) -> Self = _mm_min_epi16(self.0, other.0);
        fn max16(self, other: Self) -> Self = _mm_max_epi16(self.0, other.0);
        fn shift_right16<const BITS>(self) -> Self = _mm_srli_epi16::<BITS>(self.0);
        fn shift_left16<const BITS>(self) -> Self = _mm_slli_epi16::<BITS>(self.0);
        fn dot8(self, weights: Self) -> Self = _mm_maddubs_epi16(self.0, weights.0);
        fn narrow(self, other: Self) -> Self = _mm_packus_epi16(self.0, other.0);
        fn interleave8(self, other: Self) -> [Self; 2] =
            [_mm_unpacklo_epi8(self.0, other.0), _mm_unpackhi_epi8(self.0, other.0)];
        fn interleave32(self, other: Self) -> [Self; 2] =
            [_mm_unpacklo_epi32(self.0, other.0), _mm_unpackhi_epi32(self.0, other.0)];
        fn shuffle8(self, order: [u8; 16]) -> Self = _mm_shuffle_epi8(self.0, cast(order));
        fn select(self, chosen: Self, other: Self) -> Self = _mm_blendv_epi8(other.0, chosen.0, self.0);
    }
}
