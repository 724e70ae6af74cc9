//! A vector's worth of pixels at 16 bits a channel.
//!
//! There are two scales. A *level* is a byte times 128, which filtering gives and which rounds to a byte
//! with a shift. A *factor* runs to 2¹⁵ − 1, so that a level scaled by a factor is a level again. Seven
//! bits below the byte keep a fragment unrounded until it is blended, as a GPU does.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use marionet_core::Color;
use wide::{u8x16, u16x8};

use super::lanes::Lanes;

pub(super) const FULL_LEVEL: i16 = 255 * 128;
pub(super) const FULL_FACTOR: i16 = i16::MAX;
/// A full level times a full factor: the highest alpha of a fragment, which is always tinted. Blending must keep
/// nothing at all of what lies behind that, or leaving hidden stamps out would change the picture.
pub(super) const OPAQUE: i16 = FULL_LEVEL - 1;

/// The channels of one pixel, as 64 bits with red lowest.
pub(super) const COLOR_BITS: u64 = 0xFFFF_FFFF_FFFF;
pub(super) const ALPHA_BITS: u64 = !COLOR_BITS;

/// A colour's channels as factors.
#[inline(always)]
pub(super) fn factors_of(color: Color) -> u64 {
    let bytes = bytemuck::cast::<_, u8x16>([color; 4]);
    bytemuck::cast::<_, [u64; 2]>(bytemuck::cast::<_, u16x8>(bytes.interleave_low(bytes)) >> 1)[0]
}

/// The first two pixels of each block, and the last two.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Channels<L>(pub(super) [L; 2]);

impl<L: Lanes> Channels<L> {
    /// The same channels in every pixel.
    #[inline(always)]
    pub(super) fn splat(pixel: u64) -> Self {
        Self([L::splat64(pixel); 2])
    }

    /// The same value in every channel.
    #[inline(always)]
    pub(super) fn all(value: i16) -> Self {
        Self([L::splat16(value); 2])
    }

    #[inline(always)]
    pub(super) fn levels(pixels: L) -> Self {
        Self(L::zeroed().interleave8(pixels)).halved()
    }

    #[inline(always)]
    pub(super) fn factors(pixels: L) -> Self {
        Self(pixels.interleave8(pixels)).halved()
    }

    /// The low 16 bits of each 32-bit lane, in all channels of its pixel.
    #[inline(always)]
    pub(super) fn spread(lanes: L) -> Self {
        Self([
            lanes.shuffle8([0, 1, 0, 1, 0, 1, 0, 1, 4, 5, 4, 5, 4, 5, 4, 5]),
            lanes.shuffle8([8, 9, 8, 9, 8, 9, 8, 9, 12, 13, 12, 13, 12, 13, 12, 13]),
        ])
    }

    /// Rounds levels to bytes.
    #[inline(always)]
    pub(super) fn to_pixels(self) -> L {
        let [low, high] = (self * Self::all(256)).0;
        low.narrow(high)
    }

    /// From levels.
    #[inline(always)]
    pub(super) fn to_factors(self) -> Self {
        self + Self([self.0[0].shift_right16::<8>(), self.0[1].shift_right16::<8>()])
    }

    /// Each pixel's alpha in all its channels.
    #[inline(always)]
    pub(super) fn alphas(self) -> Self {
        const ORDER: [u8; 16] = [6, 7, 6, 7, 6, 7, 6, 7, 14, 15, 14, 15, 14, 15, 14, 15];
        Self([self.0[0].shuffle8(ORDER), self.0[1].shuffle8(ORDER)])
    }

    /// Levels with their colour multiplied by their alpha.
    #[inline(always)]
    pub(super) fn premultiplied(self) -> Self {
        self * (self.alphas().to_factors() | Self::splat(ALPHA_BITS) & Self::all(FULL_FACTOR))
    }

    #[inline(always)]
    pub(super) fn min(self, other: Self) -> Self {
        Self([self.0[0].min16(other.0[0]), self.0[1].min16(other.0[1])])
    }

    #[inline(always)]
    pub(super) fn max(self, other: Self) -> Self {
        Self([self.0[0].max16(other.0[0]), self.0[1].max16(other.0[1])])
    }

    #[inline(always)]
    fn halved(self) -> Self {
        Self([self.0[0].shift_right16::<1>(), self.0[1].shift_right16::<1>()])
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $lanewise:ident),*) => {$(
        impl<L: Lanes> $operator for Channels<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self([self.0[0].$lanewise(other.0[0]), self.0[1].$lanewise(other.0[1])])
            }
        }
    )*};
}

operators!(Add add add16, Sub sub sub16, Mul mul scale16, BitAnd bitand bitand, BitOr bitor bitor, BitXor bitxor bitxor);
