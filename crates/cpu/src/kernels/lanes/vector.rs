//! The vector operations that the kernels are written in.

use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::Pod;
use marionet_core::Color;

/// The most pixels in any vector.
pub(in crate::kernels) const MOST_PIXELS: usize = 16;

/// One vector register: one, two or four *blocks* of 16 bytes. A method's number is the bits in a lane.
/// Only [`pick`](Self::pick) moves anything between blocks, since that is slow on AVX2.
pub(in crate::kernels) trait Lanes:
    Pod + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// 32-bit lanes.
    const PIXELS: usize = size_of::<Self>() / 4;
    const BLOCKS: usize = Self::PIXELS / 4;
    /// Vectors in a tile. A block is a row of the tile.
    const PARTS: usize = MOST_PIXELS / Self::PIXELS;
    /// Whether [`mix_rows`](Self::mix_rows) gives minus the mix.
    const MIX_IS_NEGATIVE: bool;

    /// Runs `work`, which must be inlined, as a function of its own that may use these instructions.
    fn compile(work: impl FnOnce());

    fn splat32(value: u32) -> Self;
    fn splat64(value: u64) -> Self;
    /// The same bytes in every block.
    fn splat_block(bytes: [u8; 16]) -> Self;

    /// For each block, the 4 texels from `texels + offset(block)` on.
    ///
    /// # Safety
    ///
    /// They must all be readable.
    #[expect(unsafe_code, reason = "a bounds check would cost more than the load")]
    unsafe fn load_blocks(texels: *const Color, offset: impl Fn(usize) -> usize) -> Self;

    /// Wraps.
    fn add32(self, other: Self) -> Self;
    /// Wraps.
    fn mul32(self, other: Self) -> Self;
    /// Signed.
    fn min32(self, other: Self) -> Self;
    /// Signed.
    fn max32(self, other: Self) -> Self;
    /// Wraps.
    fn sub32(self, other: Self) -> Self;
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

    /// Unsigned, and saturates.
    fn sub8(self, other: Self) -> Self;
    /// Unsigned.
    fn min8(self, other: Self) -> Self;

    /// From the bottom row's share, out of 128, in the low half of each 32-bit lane, to what
    /// [`mix_rows`](Self::mix_rows) takes in each 16-bit lane.
    fn row_weights(self) -> Self;
    /// Mixes each byte of `top` with that of `bottom`, into 16 bits: the low half of each block, then the high.
    fn mix_rows(top: Self, bottom: Self, weights: [Self; 2]) -> [Self; 2];

    /// Signed 16-bit lanes to bytes, saturating: `self`'s, then `other`'s.
    fn narrow(self, other: Self) -> Self;
    /// Alternate lanes of the two, from their low halves and from their high halves.
    fn interleave8(self, other: Self) -> [Self; 2];
    /// As [`interleave8`](Self::interleave8).
    fn interleave32(self, other: Self) -> [Self; 2];
    /// Byte `i` of each block becomes its byte `order[i]`.
    fn shuffle8(self, order: [u8; 16]) -> Self;
    /// The same with an order for each block, whose bytes are below 16.
    fn look_up8(self, order: Self) -> Self;
    /// `chosen` for the pixels of this part of a tile whose bit is set, and `other` for the rest.
    fn select(bits: u16, part: usize, chosen: Self, other: Self) -> Self;

    /// For each 32-bit lane, the lane of `table` that it names. With 16 lanes this is one instruction.
    #[inline(always)]
    fn pick(mut self, table: [Self; 2]) -> Self {
        for lane in bytemuck::cast_slice_mut::<_, u32>(std::slice::from_mut(&mut self)) {
            *lane = bytemuck::cast_slice(&table)[*lane as usize];
        }
        self
    }

    /// Half a vector from `low` on, and half from `high` on.
    ///
    /// # Safety
    ///
    /// They must be readable.
    #[inline(always)]
    #[expect(unsafe_code, reason = "a bounds check would cost more than the load")]
    unsafe fn load_halves(low: *const Color, high: *const Color) -> Self {
        let (mut both, half) = ([Color::TRANSPARENT; MOST_PIXELS], Self::PIXELS / 2);
        // SAFETY: the caller says that both are readable, and `both` holds any vector.
        unsafe {
            low.copy_to(both.as_mut_ptr(), half);
            high.copy_to(both.as_mut_ptr().add(half), half);
        }
        Self::read(&both)
    }

    /// Asks for `items[index]`, which need not exist, to be brought into the cache.
    #[inline(always)]
    fn prefetch<T>(_items: &[T], _index: usize) {}

    /// The same, but no nearer than the second-level cache.
    #[inline(always)]
    fn prefetch_for_later<T>(_items: &[T], _index: usize) {}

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

    /// Signed.
    #[inline(always)]
    fn clamp32(self, low: Self, high: Self) -> Self {
        self.max32(low).min32(high)
    }

    /// Lane `i` of each block becomes its lane `order[i]`.
    #[inline(always)]
    fn shuffle32(self, order: [u8; 4]) -> Self {
        self.look_up8(Self::splat_words(order.map(|lane| u32::from(lane) * 0x0404_0404 + 0x0302_0100)))
    }

    /// Maps items that are each a block, to the start of `results`.
    #[inline(always)]
    fn map_blocks<T: Pod, U: Pod>(items: &[T], results: &mut [U], map: impl Fn(Self) -> Self) {
        let whole = items.len() / Self::BLOCKS * Self::BLOCKS;
        for (items, results) in items.chunks_exact(Self::BLOCKS).zip(results.chunks_exact_mut(Self::BLOCKS)) {
            map(Self::read(items)).write(results);
        }
        for (item, result) in items[whole..].iter().zip(&mut results[whole..]) {
            let mapped = map(Self::splat_block(bytemuck::cast(*item)));
            *result = bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&mapped)[..size_of::<U>()]);
        }
    }

    /// The same lanes in every block.
    #[inline(always)]
    fn splat_words(words: [u32; 4]) -> Self {
        Self::splat_block(bytemuck::cast(words))
    }

    /// The bit of each pixel in this part of a tile.
    #[inline(always)]
    fn pixel_bits(part: usize) -> Self {
        Self::read(&std::array::from_fn::<u32, MOST_PIXELS, _>(|pixel| 1 << pixel)[part * Self::PIXELS..])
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
