//! Sequences of integers whose range need not be a power of two.
//!
//! Each integer is a digit in base 1, 3 or 5 above some plain bits. Five base-3 digits share 8 bits, and
//! three base-5 digits share 7, spread out between the plain bits.

use crate::blocks::repeat_bits;

/// The integers below `base << bits`.
#[derive(Clone, Copy)]
pub(super) struct Range {
    base: u32,
    bits: u32,
}

/// Every range, from 2 values to 256.
pub(super) const RANGES: [Range; 21] = {
    let mut ranges = [Range { base: 1, bits: 1 }; 21];
    let (mut index, mut values) = (0, 2_u32);
    while index < ranges.len() {
        let bits = values.trailing_zeros();
        if values >> bits <= 5 {
            ranges[index] = Range { base: values >> bits, bits };
            index += 1;
        }
        values += 1;
    }
    ranges
};

impl Range {
    pub(super) fn bits_for(self, count: u32) -> u32 {
        let digits = match self.base {
            3 => (8 * count).div_ceil(5),
            5 => (7 * count).div_ceil(3),
            _ => 0,
        };
        count * self.bits + digits
    }

    /// Fills `values` from the low bits of `stream`.
    pub(super) fn read(self, mut stream: u128, values: &mut [u8]) {
        let shares: &[u32] = match self.base {
            3 => &[2, 2, 1, 2, 1],
            5 => &[3, 2, 2],
            _ => &[0],
        };
        let mut take = |count: u32| {
            let taken = stream as u32 & ((1 << count) - 1);
            stream >>= count;
            taken
        };
        for group in values.chunks_mut(shares.len()) {
            let (mut packed, mut filled) = (0, 0);
            for (value, &share) in group.iter_mut().zip(shares) {
                *value = take(self.bits) as u8;
                packed |= take(share) << filled;
                filled += share;
            }
            let digits = match self.base {
                3 => base_3_digits(packed),
                5 => base_5_digits(packed),
                _ => continue,
            };
            group.iter_mut().zip(digits).for_each(|(value, digit)| *value |= (digit << self.bits) as u8);
        }
    }

    /// A colour from 0 to 255.
    pub(super) fn to_color(self, value: u8) -> i32 {
        let upper = self.upper_plain_bits(value);
        let (step, offset) = match (self.base, self.bits) {
            (1, _) => return repeat_bits(value.into(), self.bits, 8),
            (3, 1) => (204, 0),
            (3, 2) => (93, upper * 0b1_0001_0110),
            (3, 3) => (44, upper << 7 | upper << 2 | upper),
            (3, 4) => (22, upper << 6 | upper),
            (3, 5) => (11, upper << 5 | upper >> 2),
            (3, _) => (5, upper << 4 | upper >> 4),
            (_, 1) => (113, 0),
            (_, 2) => (54, upper * 0b1_0000_1100),
            (_, 3) => (26, upper << 7 | upper << 1 | upper >> 1),
            (_, 4) => (13, upper << 6 | upper >> 1),
            _ => (6, upper << 5 | upper >> 3),
        };
        self.spread(value, step, offset, 255)
    }

    /// A weight from 0 to 64.
    pub(super) fn to_weight(self, value: u8) -> u8 {
        let upper = self.upper_plain_bits(value);
        let weight = match (self.base, self.bits) {
            (1, _) => repeat_bits(value.into(), self.bits, 6),
            (_, 0) => return value * (64 / (self.base as u8 - 1)),
            (3, 1) => self.spread(value, 50, 0, 63),
            (3, 2) => self.spread(value, 23, upper * 0b100_0101, 63),
            (3, _) => self.spread(value, 11, upper << 5 | upper, 63),
            (_, 1) => self.spread(value, 28, 0, 63),
            _ => self.spread(value, 13, upper * 0b100_0010, 63),
        };
        weight as u8 + u8::from(weight > 32)
    }

    fn upper_plain_bits(self, value: u8) -> i32 {
        (i32::from(value) & ((1 << self.bits) - 1)) >> 1
    }

    /// The digit and the upper plain bits measure from one end of `0..=most`; the lowest bit says which.
    fn spread(self, value: u8, step: i32, offset: i32, most: i32) -> i32 {
        let distance = (i32::from(value >> self.bits) * step + offset) >> 2;
        if value & 1 == 0 { distance } else { most - distance }
    }
}

fn base_3_digits(packed: u32) -> [u32; 5] {
    let (low, [fourth, fifth]) = match (packed >> 2 & 7, packed >> 5 & 3) {
        (7, _) => (packed >> 5 << 2 | packed & 3, [2, 2]),
        (_, 3) => (packed & 31, [packed >> 7, 2]),
        (_, fourth) => (packed & 31, [fourth, packed >> 7]),
    };
    match (low & 3, low >> 2 & 3) {
        (3, first) => [first.min(2), low >> 4, 2, fourth, fifth],
        (first, 3) => [first, 2, 2, fourth, fifth],
        (first, second) => [first, second, low >> 4, fourth, fifth],
    }
}

fn base_5_digits(packed: u32) -> [u32; 5] {
    let (low, third) = match (packed >> 1 & 3, packed >> 5) {
        (3, 0) => return [4, 4, if packed & 1 == 1 { 4 } else { packed >> 3 & 3 }, 0, 0],
        (3, top) => (packed & 0b11001 | (!top & 3) << 1, 4),
        (_, top) => (packed & 31, top),
    };
    if low & 7 == 5 { [low >> 3, 4, third, 0, 0] } else { [low & 7, low >> 3, third, 0, 0] }
}
