//! The vector operations that the kernels are written in.

use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::Pod;
use marionet_core::Color;

/// The most pixels in any vector.
pub(in crate::kernels) const MOST_PIXELS: usize = 8;

/// One vector register: one or two *blocks* of 16 bytes. A method's number is the bits in a lane.
/// Nothing moves between blocks, since that is slow on AVX2.
pub(in crate::kernels) trait Lanes:
    Pod + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// 32-bit lanes.
    const PIXELS: usize = size_of::<Self>() / 4;

    /// Runs `work`, which must be inlined, as a function of its own that may use these instructions.
    fn compile(work: impl FnOnce());

    fn splat32(value: u32) -> Self;
    fn splat64(value: u64) -> Self;

    /// For each block, the 4 texels from `texels + offsets[4 × block + lane]` on.
    ///
    /// # Safety
    ///
    /// They must all be readable.
    #[expect(unsafe_code, reason = "a bounds check would cost more than the load")]
    unsafe fn load_blocks(texels: *const Color, offsets: &[u32], lane: usize) -> Self;

    /// Wraps.
    fn add32(self, other: Self) -> Self;
    /// Wraps.
    fn mul32(self, other: Self) -> Self;
    /// Signed.
    fn clamp32(self, low: Self, high: Self) -> Self;
    /// Signed. All ones where true.
    fn greater32(self, other: Self) -> Self;
    /// Unsigned.
    fn shift_right32<const BITS: i32>(self) -> Self;
    fn shift_left32<const BITS: i32>(self) -> Self;

    /// Signed, and saturates.
    fn add16(self, other: Self) -> Self;
    /// Wraps.
    fn sub16(self, other: Self) -> Self;
    /// `self × other / 2¹⁵`, signed and rounded.
    fn scale16(self, other: Self) -> Self;
    /// Signed.
    fn min16(self, other: Self) -> Self;
    /// Signed.
    fn max16(self, other: Self) -> Self;
    /// Unsigned.
    fn shift_right16<const BITS: i32>(self) -> Self;
    fn shift_left16<const BITS: i32>(self) -> Self;

    /// Multiplies unsigned bytes by signed `weights` and adds each pair into 16 bits, which must hold it.
    fn dot8(self, weights: Self) -> Self;
    /// Signed 16-bit lanes to bytes, saturating: `self`'s, then `other`'s.
    fn narrow(self, other: Self) -> Self;
    /// Alternate lanes of the two, from their low halves and from their high halves.
    fn interleave8(self, other: Self) -> [Self; 2];
    /// As [`interleave8`](Self::interleave8).
    fn interleave32(self, other: Self) -> [Self; 2];
    /// Byte `i` of each block becomes its byte `order[i]`.
    fn shuffle8(self, order: [u8; 16]) -> Self;
    /// `chosen` where `self` is all ones, and `other` where it is all zeros.
    fn select(self, chosen: Self, other: Self) -> Self;

    /// Asks for `items[index]`, which need not exist, to be brought into the cache.
    #[inline(always)]
    fn prefetch<T>(_items: &[T], _index: usize) {}

    /// The first vector's worth of `items`.
    #[inline(always)]
    fn read<T: Pod>(items: &[T]) -> Self {
        bytemuck::pod_read_unaligned(&bytemuck::cast_slice(items)[..size_of::<Self>()])
    }

    #[inline(always)]
    fn write<T: Pod>(self, items: &mut [T]) {
        bytemuck::cast_slice_mut(items)[..size_of::<Self>()].copy_from_slice(bytemuck::bytes_of(&self));
    }

    #[inline(always)]
    fn as_u32s(&self) -> &[u32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    /// Each 32-bit lane's own number.
    #[inline(always)]
    fn count_up() -> Self {
        Self::read(&[0u32, 1, 2, 3, 4, 5, 6, 7])
    }

    /// `start`, `start + step`, and so on, wrapping.
    #[inline(always)]
    fn ramp(start: u32, step: u32) -> Self {
        Self::splat32(step).mul32(Self::count_up()).add32(Self::splat32(start))
    }

    #[inline(always)]
    fn splat16(value: i16) -> Self {
        Self::splat32(u32::from(value as u16) * 0x1_0001)
    }
}

/// Work that can be done in any instruction set.
pub(in crate::kernels) trait Job {
    /// Must be inlined.
    fn run<L: Lanes>(self);
}
