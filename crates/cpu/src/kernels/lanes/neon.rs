//! What NEON does in fewer steps than the portable operations can say.

#![expect(unsafe_code, reason = "NEON's intrinsics are unsafe to call")]

use std::arch::aarch64::*;

use bytemuck::cast;

use super::portable::Portable;

/// Widens, multiplies and adds in one instruction for each row.
#[inline(always)]
pub(super) fn mix_rows(top: Portable, bottom: Portable, weights: [Portable; 2]) -> [Portable; 2] {
    let [top, bottom, low, high]: [uint8x16_t; 4] = cast([top, bottom, weights[0], weights[1]]);
    // SAFETY: this module is only compiled for targets that have NEON.
    unsafe {
        let of_bottom = vuzp1q_u8(low, high);
        let of_top = vsubq_u8(vdupq_n_u8(128), of_bottom);
        let low = vmull_u8(vget_low_u8(top), vget_low_u8(of_top));
        let low = vmlal_u8(low, vget_low_u8(bottom), vget_low_u8(of_bottom));
        cast([low, vmlal_high_u8(vmull_high_u8(top, of_top), bottom, of_bottom)])
    }
}
