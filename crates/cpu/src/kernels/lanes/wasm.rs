//! What WebAssembly's simd128 does in fewer steps than the portable operations can say.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::portable::Portable;

/// Widens and then multiplies. The instruction that does both takes engines on x86 three of their own.
#[inline(always)]
pub(super) fn mix_rows(top: Portable, bottom: Portable, weights: [Portable; 2]) -> [Portable; 2] {
    let [top, bottom, low, high]: [v128; 4] = cast([top, bottom, weights[0], weights[1]]);
    let mix = |top, bottom, weight| {
        u16x8_add(u16x8_mul(top, u16x8_sub(u16x8_splat(128), weight)), u16x8_mul(bottom, weight))
    };
    cast([
        mix(u16x8_extend_low_u8x16(top), u16x8_extend_low_u8x16(bottom), low),
        mix(u16x8_extend_high_u8x16(top), u16x8_extend_high_u8x16(bottom), high),
    ])
}
