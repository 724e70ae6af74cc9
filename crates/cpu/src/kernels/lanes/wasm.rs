//! What WebAssembly's simd128 does in fewer steps than the portable operations can say.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::portable::Portable;

/// Widens and multiplies in one instruction for each row.
#[inline(always)]
pub(super) fn mix_rows(top: Portable, bottom: Portable, weights: [Portable; 2]) -> [Portable; 2] {
    let [top, bottom, low, high]: [v128; 4] = cast([top, bottom, weights[0], weights[1]]);
    let of_bottom = u8x16_narrow_i16x8(low, high);
    let of_top = u8x16_sub(u8x16_splat(128), of_bottom);
    cast([
        u16x8_add(u16x8_extmul_low_u8x16(top, of_top), u16x8_extmul_low_u8x16(bottom, of_bottom)),
        u16x8_add(u16x8_extmul_high_u8x16(top, of_top), u16x8_extmul_high_u8x16(bottom, of_bottom)),
    ])
}
