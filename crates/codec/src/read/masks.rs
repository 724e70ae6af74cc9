//! Uncompressed pixels of any layout, described by a bit mask for each channel.

use marionet_core::Color;

use crate::pixel_format::widen;

/// Where the channels lie in a little-endian pixel. Grey has three equal masks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Masks {
    /// Of one pixel, 1 to 4.
    pub(super) bytes: usize,
    /// Red, green, blue and alpha. A missing colour is 0, and missing alpha is opaque.
    pub(super) channels: [u32; 4],
}

impl Masks {
    pub(super) const BGRA8888: Self = Self::new(4, [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000]);
    pub(super) const I8: Self = Self::new(1, [0xFF, 0xFF, 0xFF, 0]);
    pub(super) const AI88: Self = Self::new(2, [0xFF, 0xFF, 0xFF, 0xFF00]);

    pub(super) const fn new(bytes: usize, channels: [u32; 4]) -> Self {
        Self { bytes, channels }
    }

    pub(super) fn has_alpha(self) -> bool {
        self.channels[3] != 0
    }

    /// Works out once what each stored value of each channel becomes.
    pub(super) fn reader(self) -> PixelReader {
        let channels = std::array::from_fn(|channel| {
            let mask = self.channels[channel];
            if mask == 0 {
                return ChannelReader { shift: 0, bytes: [if channel == 3 { 255 } else { 0 }; 256] };
            }
            let top = 32 - mask.leading_zeros();
            let bits = (top - mask.trailing_zeros()).min(8);
            let bytes = std::array::from_fn(|value| widen(value as u32 & ((1 << bits) - 1), bits));
            ChannelReader { shift: top - bits, bytes }
        });
        PixelReader { pixel_bytes: self.bytes, channels }
    }
}

pub(super) struct PixelReader {
    pixel_bytes: usize,
    channels: [ChannelReader; 4],
}

struct ChannelReader {
    shift: u32,
    bytes: [u8; 256],
}

impl PixelReader {
    /// Converts as many pixels as both slices hold.
    pub(super) fn read(&self, stored: &[u8], pixels: &mut [Color]) {
        for (pixel, stored) in pixels.iter_mut().zip(stored.chunks_exact(self.pixel_bytes)) {
            let word = stored.iter().rev().fold(0_u32, |word, &byte| word << 8 | u32::from(byte));
            *pixel = self
                .channels
                .each_ref()
                .map(|channel| channel.bytes[(word >> channel.shift) as usize & 255])
                .into();
        }
    }
}
