//! Lanes in AVX-512, AVX2 and SSE4.1, chosen at run time.
//!
//! The three types are private, and only [`Detected::run`] hands one to other code. So any code that has
//! such a type runs on a processor that has its instructions.

#![expect(unsafe_code, reason = "these instructions are not on every processor")]

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::{Pod, Zeroable, cast};
use marionet_core::Color;

use super::vector::{Job, Lanes};

/// Proof that the processor has these instructions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detected(Width);

#[derive(Clone, Copy, Debug)]
enum Width {
    Avx512,
    Avx2,
    Sse4,
}

impl Detected {
    /// Best first.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let has_avx512 = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2");
        let widths = [
            (Width::Avx512, has_avx512),
            (Width::Avx2, is_x86_feature_detected!("avx2")),
            (Width::Sse4, is_x86_feature_detected!("sse4.1")),
        ];
        widths.into_iter().filter_map(|(width, is_there)| is_there.then_some(Self(width)))
    }

    pub(super) fn name(self) -> &'static str {
        match self.0 {
            Width::Avx512 => "avx512",
            Width::Avx2 => "avx2",
            Width::Sse4 => "sse4.1",
        }
    }

    pub(super) fn run(self, job: impl Job) {
        match self.0 {
            Width::Avx512 => run_in::<Avx512>(job),
            Width::Avx2 => run_in::<Avx2>(job),
            Width::Sse4 => run_in::<Sse4>(job),
        }
    }
}

fn run_in<L: Lanes>(job: impl Job) {
    L::compile(
        #[inline(always)]
        || job.run::<L>(),
    );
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

/// Defines the methods that differ only in the feature, and the intrinsic that multiplies bytes and adds pairs.
macro_rules! compile_for {
    ($feature:literal, $dot:ident) => {
        const MIX_IS_NEGATIVE: bool = true;

        /// A byte each for the top and the bottom row. They add up to −128, since a byte cannot hold 128.
        #[inline(always)]
        fn row_weights(self) -> Self {
            (self ^ Self::splat16(128)).sub16(self.shift_left32::<8>())
        }

        #[inline(always)]
        fn mix_rows(top: Self, bottom: Self, weights: [Self; 2]) -> [Self; 2] {
            let [low, high] = top.interleave8(bottom);
            // SAFETY: this type is only used where its instructions were detected.
            unsafe { [Self($dot(low.0, weights[0].0)), Self($dot(high.0, weights[1].0))] }
        }

        #[inline(always)]
        fn prefetch<T>(items: &[T], index: usize) {
            // SAFETY: a prefetch reads nothing and cannot fault.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast()) }
        }

        #[inline(always)]
        fn prefetch_for_later<T>(items: &[T], index: usize) {
            // SAFETY: as above.
            unsafe { _mm_prefetch::<_MM_HINT_T1>(items.as_ptr().wrapping_add(index).cast()) }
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

register!(Avx512(__m512i): BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512);

/// As [`shuffle256`].
#[inline]
#[target_feature(enable = "avx512bw")]
fn shuffle512(bytes: __m512i, order: __m512i) -> __m512i {
    let result;
    // SAFETY: the instruction is enabled, and touches only these registers.
    unsafe {
        std::arch::asm!(
            "vpshufb {}, {}, {}",
            lateout(zmm_reg) result,
            in(zmm_reg) bytes,
            in(zmm_reg) order,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    result
}

impl Lanes for Avx512 {
    compile_for!("avx512bw,avx512dq,avx512vl,bmi1,bmi2", _mm512_maddubs_epi16);

    #[inline(always)]
    unsafe fn load_blocks(texels: *const Color, offset: impl Fn(usize) -> usize) -> Self {
        // SAFETY: the caller says that all four blocks are readable.
        unsafe {
            let low = Avx2::load_blocks(texels, &offset);
            let high = Avx2::load_blocks(texels, |block| offset(2 + block));
            Self(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low.0), high.0))
        }
    }

    #[inline(always)]
    unsafe fn load_halves(low: *const Color, high: *const Color) -> Self {
        // SAFETY: the caller says that both halves are readable.
        unsafe {
            let (low, high) = (_mm256_loadu_si256(low.cast()), _mm256_loadu_si256(high.cast()));
            Self(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high))
        }
    }

    intrinsics! {
        fn splat32(value: u32) -> Self = _mm512_set1_epi32(value as i32);
        fn splat64(value: u64) -> Self = _mm512_set1_epi64(value as i64);
        fn add32(self, other: Self) -> Self = _mm512_add_epi32(self.0, other.0);
        fn mul32(self, other: Self) -> Self = _mm512_mullo_epi32(self.0, other.0);
        fn splat_block(bytes: [u8; 16]) -> Self = _mm512_broadcast_i32x4(cast(bytes));
        fn min32(self, other: Self) -> Self = _mm512_min_epi32(self.0, other.0);
        fn max32(self, other: Self) -> Self = _mm512_max_epi32(self.0, other.0);
        fn sub32(self, other: Self) -> Self = _mm512_sub_epi32(self.0, other.0);
        fn shift_right32<const BITS>(self) -> Self = _mm512_srl_epi32(self.0, _mm_cvtsi32_si128(BITS));
        fn shift_left32<const BITS>(self) -> Self = _mm512_sll_epi32(self.0, _mm_cvtsi32_si128(BITS));
        fn add16(self, other: Self) -> Self = _mm512_adds_epi16(self.0, other.0);
        fn sub16(self, other: Self) -> Self = _mm512_sub_epi16(self.0, other.0);
        fn scale16(self, other: Self) -> Self = _mm512_mulhrs_epi16(self.0, other.0);
        fn min16(self, other: Self) -> Self = _mm512_min_epi16(self.0, other.0);
        fn max16(self, other: Self) -> Self = _mm512_max_epi16(self.0, other.0);
        fn shift_right16<const BITS>(self) -> Self = _mm512_srl_epi16(self.0, _mm_cvtsi32_si128(BITS));
        fn sub8(self, other: Self) -> Self = _mm512_subs_epu8(self.0, other.0);
        fn min8(self, other: Self) -> Self = _mm512_min_epu8(self.0, other.0);
        fn narrow(self, other: Self) -> Self = _mm512_packus_epi16(self.0, other.0);
        fn interleave8(self, other: Self) -> [Self; 2] =
            [_mm512_unpacklo_epi8(self.0, other.0), _mm512_unpackhi_epi8(self.0, other.0)];
        fn interleave32(self, other: Self) -> [Self; 2] =
            [_mm512_unpacklo_epi32(self.0, other.0), _mm512_unpackhi_epi32(self.0, other.0)];
        fn shuffle8(self, order: [u8; 16]) -> Self = shuffle512(self.0, cast([order; 4]));
        fn look_up8(self, order: Self) -> Self = _mm512_shuffle_epi8(self.0, order.0);
        fn select(bits: u16, _part: usize, chosen: Self, other: Self) -> Self = _mm512_mask_blend_epi32(bits, other.0, chosen.0);
        fn pick(self, table: [Self; 2]) -> Self = _mm512_permutex2var_epi32(table[0].0, self.0, table[1].0);
    }
}

register!(Avx2(__m256i): BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);

/// A byte shuffle that the compiler cannot see into, as it would otherwise make two word shuffles of some.
#[inline]
#[target_feature(enable = "avx2")]
fn shuffle256(bytes: __m256i, order: __m256i) -> __m256i {
    let result;
    // SAFETY: the instruction is enabled, and touches only these registers.
    unsafe {
        std::arch::asm!(
            "vpshufb {}, {}, {}",
            lateout(ymm_reg) result,
            in(ymm_reg) bytes,
            in(ymm_reg) order,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    result
}

impl Lanes for Avx2 {
    compile_for!("avx2", _mm256_maddubs_epi16);

    #[inline(always)]
    unsafe fn load_blocks(texels: *const Color, offset: impl Fn(usize) -> usize) -> Self {
        let (low, high) = (offset(0), offset(1));
        // SAFETY: the caller says that both blocks are readable.
        Self(unsafe { _mm256_loadu2_m128i(texels.add(high).cast(), texels.add(low).cast()) })
    }

    intrinsics! {
        fn splat32(value: u32) -> Self = _mm256_set1_epi32(value as i32);
        fn splat64(value: u64) -> Self = _mm256_set1_epi64x(value as i64);
        fn add32(self, other: Self) -> Self = _mm256_add_epi32(self.0, other.0);
        fn mul32(self, other: Self) -> Self = _mm256_mullo_epi32(self.0, other.0);
        fn splat_block(bytes: [u8; 16]) -> Self = _mm256_broadcastsi128_si256(cast(bytes));
        fn min32(self, other: Self) -> Self = _mm256_min_epi32(self.0, other.0);
        fn max32(self, other: Self) -> Self = _mm256_max_epi32(self.0, other.0);
        fn sub32(self, other: Self) -> Self = _mm256_sub_epi32(self.0, other.0);
        fn shift_right32<const BITS>(self) -> Self = _mm256_srli_epi32::<BITS>(self.0);
        fn shift_left32<const BITS>(self) -> Self = _mm256_slli_epi32::<BITS>(self.0);
        fn add16(self, other: Self) -> Self = _mm256_adds_epi16(self.0, other.0);
        fn sub16(self, other: Self) -> Self = _mm256_sub_epi16(self.0, other.0);
        fn scale16(self, other: Self) -> Self = _mm256_mulhrs_epi16(self.0, other.0);
        fn min16(self, other: Self) -> Self = _mm256_min_epi16(self.0, other.0);
        fn max16(self, other: Self) -> Self = _mm256_max_epi16(self.0, other.0);
        fn shift_right16<const BITS>(self) -> Self = _mm256_srli_epi16::<BITS>(self.0);
        fn sub8(self, other: Self) -> Self = _mm256_subs_epu8(self.0, other.0);
        fn min8(self, other: Self) -> Self = _mm256_min_epu8(self.0, other.0);
        fn narrow(self, other: Self) -> Self = _mm256_packus_epi16(self.0, other.0);
        fn interleave8(self, other: Self) -> [Self; 2] =
            [_mm256_unpacklo_epi8(self.0, other.0), _mm256_unpackhi_epi8(self.0, other.0)];
        fn interleave32(self, other: Self) -> [Self; 2] =
            [_mm256_unpacklo_epi32(self.0, other.0), _mm256_unpackhi_epi32(self.0, other.0)];
        fn shuffle8(self, order: [u8; 16]) -> Self = shuffle256(self.0, cast([order; 2]));
        fn look_up8(self, order: Self) -> Self = _mm256_shuffle_epi8(self.0, order.0);
        fn select(bits: u16, part: usize, chosen: Self, other: Self) -> Self = {
            let own_bits = Self::splat16(bits as i16) & Self::pixel_bits(part);
            _mm256_blendv_epi8(chosen.0, other.0, _mm256_cmpeq_epi32(own_bits.0, Self::zeroed().0))
        };
    }
}

register!(Sse4(__m128i): BitAnd bitand _mm_and_si128, BitOr bitor _mm_or_si128, BitXor bitxor _mm_xor_si128);

impl Lanes for Sse4 {
    compile_for!("sse4.1", _mm_maddubs_epi16);

    #[inline(always)]
    unsafe fn load_blocks(texels: *const Color, offset: impl Fn(usize) -> usize) -> Self {
        // SAFETY: the caller says that these 16 bytes are readable.
        Self(unsafe { _mm_loadu_si128(texels.add(offset(0)).cast()) })
    }

    intrinsics! {
        fn splat32(value: u32) -> Self = _mm_set1_epi32(value as i32);
        fn splat64(value: u64) -> Self = _mm_set1_epi64x(value as i64);
        fn add32(self, other: Self) -> Self = _mm_add_epi32(self.0, other.0);
        fn mul32(self, other: Self) -> Self = _mm_mullo_epi32(self.0, other.0);
        fn splat_block(bytes: [u8; 16]) -> Self = _mm_loadu_si128(bytes.as_ptr().cast());
        fn min32(self, other: Self) -> Self = _mm_min_epi32(self.0, other.0);
        fn max32(self, other: Self) -> Self = _mm_max_epi32(self.0, other.0);
        fn sub32(self, other: Self) -> Self = _mm_sub_epi32(self.0, other.0);
        fn shift_right32<const BITS>(self) -> Self = _mm_srli_epi32::<BITS>(self.0);
        fn shift_left32<const BITS>(self) -> Self = _mm_slli_epi32::<BITS>(self.0);
        fn add16(self, other: Self) -> Self = _mm_adds_epi16(self.0, other.0);
        fn sub16(self, other: Self) -> Self = _mm_sub_epi16(self.0, other.0);
        fn scale16(self, other: Self) -> Self = _mm_mulhrs_epi16(self.0, other.0);
        fn min16(self, other: Self) -> Self = _mm_min_epi16(self.0, other.0);
        fn max16(self, other: Self) -> Self = _mm_max_epi16(self.0, other.0);
        fn shift_right16<const BITS>(self) -> Self = _mm_srli_epi16::<BITS>(self.0);
        fn sub8(self, other: Self) -> Self = _mm_subs_epu8(self.0, other.0);
        fn min8(self, other: Self) -> Self = _mm_min_epu8(self.0, other.0);
        fn narrow(self, other: Self) -> Self = _mm_packus_epi16(self.0, other.0);
        fn interleave8(self, other: Self) -> [Self; 2] =
            [_mm_unpacklo_epi8(self.0, other.0), _mm_unpackhi_epi8(self.0, other.0)];
        fn interleave32(self, other: Self) -> [Self; 2] =
            [_mm_unpacklo_epi32(self.0, other.0), _mm_unpackhi_epi32(self.0, other.0)];
        fn shuffle8(self, order: [u8; 16]) -> Self = _mm_shuffle_epi8(self.0, cast(order));
        fn look_up8(self, order: Self) -> Self = _mm_shuffle_epi8(self.0, order.0);
        fn select(bits: u16, part: usize, chosen: Self, other: Self) -> Self = {
            let own_bits = Self::splat16(bits as i16) & Self::pixel_bits(part);
            _mm_blendv_epi8(chosen.0, other.0, _mm_cmpeq_epi32(own_bits.0, Self::zeroed().0))
        };
    }
}
