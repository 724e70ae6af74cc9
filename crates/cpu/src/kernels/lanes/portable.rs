//! Lanes in whatever the target always has: NEON, WebAssembly's simd128, SSE2 or plain integers.

use bytemuck::cast;
use marionet_core::Color;
use wide::{i16x8, i32x4, u8x16, u16x8, u32x4};

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
use super::neon::mix_rows;
use super::vector::Lanes;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use super::wasm::mix_rows;

pub(super) const NAME: &str = if cfg!(all(target_arch = "aarch64", target_feature = "neon")) {
    "neon"
} else if cfg!(target_feature = "simd128") {
    "simd128"
} else if cfg!(target_feature = "sse2") {
    "sse2"
} else {
    "scalar"
};

pub(super) type Portable = u32x4;

/// Defines a method of two vectors by what it does to lanes of another type.
macro_rules! lanewise {
    ($($name:ident: $lanes:ty = |$a:ident, $b:ident| $result:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            let ($a, $b): ($lanes, $lanes) = (cast(self), cast(other));
            cast($result)
        }
    )*};
}

#[cfg(not(any(
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128")
)))]
#[inline(always)]
fn mix_rows(top: Portable, bottom: Portable, weights: [Portable; 2]) -> [Portable; 2] {
    let (top, bottom) = (top.interleave8(Portable::ZERO), bottom.interleave8(Portable::ZERO));
    [0, 1].map(|half| {
        let [top, bottom, weight]: [i16x8; 3] = cast([top[half], bottom[half], weights[half]]);
        cast(top * (i16x8::splat(128) - weight) + bottom * weight)
    })
}

impl Lanes for Portable {
    const MIX_IS_NEGATIVE: bool = false;

    #[inline(never)]
    fn compile(work: impl FnOnce()) {
        work();
    }

    #[inline(always)]
    fn splat32(value: u32) -> Self {
        Self::splat(value)
    }

    #[inline(always)]
    fn splat64(value: u64) -> Self {
        cast([value; 2])
    }

    #[inline(always)]
    #[expect(unsafe_code, reason = "a bounds check would cost more than the load")]
    unsafe fn load_blocks(texels: *const Color, offset: impl Fn(usize) -> usize) -> Self {
        // SAFETY: the caller says that these 16 bytes are readable.
        unsafe { texels.add(offset(0)).cast::<Self>().read_unaligned() }
    }

    lanewise! {
        add32: u32x4 = |a, b| a + b;
        mul32: u32x4 = |a, b| a * b;
        min32: i32x4 = |a, b| a.min(b);
        max32: i32x4 = |a, b| a.max(b);
        sub32: u32x4 = |a, b| a - b;
        add16: i16x8 = |a, b| a.saturating_add(b);
        sub16: i16x8 = |a, b| a - b;
        scale16: i16x8 = |a, b| a.mul_scale_round(b);
        min16: i16x8 = |a, b| a.min(b);
        max16: i16x8 = |a, b| a.max(b);
        narrow: i16x8 = |a, b| u8x16::narrow_i16x8(a, b);
        sub8: u8x16 = |a, b| a.saturating_sub(b);
        min8: u8x16 = |a, b| a.min(b);
        look_up8: u8x16 = |a, b| a.shuffle(b);
    }

    #[inline(always)]
    fn row_weights(self) -> Self {
        self
    }

    #[inline(always)]
    fn mix_rows(top: Self, bottom: Self, weights: [Self; 2]) -> [Self; 2] {
        mix_rows(top, bottom, weights)
    }

    #[inline(always)]
    fn splat_block(bytes: [u8; 16]) -> Self {
        cast(bytes)
    }

    #[inline(always)]
    fn shuffle32(self, order: [u8; 4]) -> Self {
        Self::from_array(order.map(|lane| self.as_array()[usize::from(lane)]))
    }

    #[inline(always)]
    fn shift_right32<const BITS: i32>(self) -> Self {
        self >> BITS
    }

    #[inline(always)]
    fn shift_left32<const BITS: i32>(self) -> Self {
        self << BITS
    }

    #[inline(always)]
    fn shift_right16<const BITS: i32>(self) -> Self {
        cast(cast::<_, u16x8>(self) >> BITS)
    }

    #[inline(always)]
    fn interleave8(self, other: Self) -> [Self; 2] {
        let (a, b): (u8x16, u8x16) = (cast(self), cast(other));
        [cast(a.interleave_low(b)), cast(a.interleave_high(b))]
    }

    #[inline(always)]
    fn interleave32(self, other: Self) -> [Self; 2] {
        [self.interleave_low(other), self.interleave_high(other)]
    }

    #[inline(always)]
    fn shuffle8(self, order: [u8; 16]) -> Self {
        cast(cast::<_, u8x16>(self).shuffle(u8x16::from_array(order)))
    }

    #[inline(always)]
    fn select(bits: u16, part: usize, chosen: Self, other: Self) -> Self {
        (Self::splat(bits.into()) & Self::pixel_bits(part)).simd_eq(Self::ZERO).bitselect(other, chosen)
    }
}
