//! DXT, and ATC, which shares its alpha halves. A half is one little-endian word.

use glam::IVec3;
use marionet_core::Color;

use super::{bits, opaque, repeat_bits};

/// Five bits of blue, `green_bits` of green and five of red, from bit `lowest` up.
fn endpoint(block: u64, lowest: u32, green_bits: u32) -> IVec3 {
    let channel = |from, count| repeat_bits(bits(block, lowest + from, count), count, 8);
    IVec3::new(channel(5 + green_bits, 5), channel(5, green_bits), channel(0, 5))
}

fn paint(block: u64, palette: [Color; 4], texels: &mut [Color]) {
    for (index, texel) in (0..16).zip(texels) {
        *texel = palette[bits(block, 32 + 2 * index, 2) as usize];
    }
}

/// `hole` is DXT1's fourth colour in blocks whose endpoints ascend.
pub(super) fn color(block: u64, hole: Option<Color>, texels: &mut [Color]) {
    let (first, second) = (endpoint(block, 0, 6), endpoint(block, 16, 6));
    let palette = match hole.filter(|_| bits(block, 0, 16) <= bits(block, 16, 16)) {
        Some(hole) => [opaque(first), opaque(second), opaque((first + second) / 2), hole],
        None => [first, second, (2 * first + second) / 3, (first + 2 * second) / 3].map(opaque),
    };
    paint(block, palette, texels);
}

pub(super) fn atc_color(block: u64, texels: &mut [Color]) {
    let (first, second) = (endpoint(block, 0, 5), endpoint(block, 16, 6));
    let palette = match bits(block, 15, 1) {
        0 => [first, (5 * first + 3 * second) / 8, (3 * first + 5 * second) / 8, second],
        _ => [IVec3::ZERO, first - second / 4, first, second],
    };
    paint(block, palette.map(opaque), texels);
}

pub(super) fn explicit_alpha(block: u64, texels: &mut [Color]) {
    for (index, texel) in (0..16).zip(texels) {
        texel.a = repeat_bits(bits(block, 4 * index, 4), 4, 8) as u8;
    }
}

pub(super) fn interpolated_alpha(block: u64, texels: &mut [Color]) {
    let (first, second) = (bits(block, 0, 8), bits(block, 8, 8));
    let steps = if first > second { 7 } else { 5 };
    for (index, texel) in (0..16).zip(texels) {
        texel.a = match bits(block, 16 + 3 * index, 3) {
            0 => first,
            1 => second,
            choice if choice <= steps => (first * (steps + 1 - choice) + second * (choice - 1)) / steps,
            6 => 0,
            _ => 255,
        } as u8;
    }
}
