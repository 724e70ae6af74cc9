//! The two colours of each partition.

use glam::IVec4;

use super::layout::{Layout, MOST_COLOR_VALUES, values_for};

/// A partition of high dynamic range has none.
pub(super) fn read(block: u128, layout: &Layout) -> [Option<[IVec4; 2]>; 4] {
    let mut stored = [0; MOST_COLOR_VALUES];
    layout.color_range.read(block >> layout.color_start, &mut stored[..layout.color_values]);
    let mut stored = stored.into_iter().map(|value| layout.color_range.to_color(value));
    let mut endpoints = [None; 4];
    for (pair, &mode) in endpoints.iter_mut().zip(&layout.endpoint_modes[..layout.partitions]) {
        let mut values = [0; 8];
        values[..values_for(mode)].iter_mut().zip(&mut stored).for_each(|(value, stored)| *value = stored);
        *pair =
            decode(mode, values).map(|pair| pair.map(|color| color.clamp(IVec4::ZERO, IVec4::splat(255))));
    }
    endpoints
}

fn decode(mode: u32, values: [i32; 8]) -> Option<[IVec4; 2]> {
    let even = IVec4::new(values[0], values[2], values[4], values[6]);
    let odd = IVec4::new(values[1], values[3], values[5], values[7]);
    let grey = |grey_and_alpha: IVec4| IVec4::splat(grey_and_alpha.x).with_w(grey_and_alpha.y);
    let pair = match mode {
        0 | 4 => [even, odd].map(grey),
        1 => {
            let low = values[0] >> 2 | values[1] & 0xC0;
            [low, low + (values[1] & 0x3F)].map(IVec4::splat)
        }
        5 => base_and_offset(even, odd).map(grey),
        6 | 10 => {
            let high = IVec4::new(values[0], values[1], values[2], values[5]);
            [((high * values[3]) >> 8_i32).with_w(values[4]), high]
        }
        8 | 12 => in_order([even, odd]),
        9 | 13 => in_order(base_and_offset(even, odd)),
        _ => return None,
    };
    let has_alpha = matches!(mode, 4 | 5 | 10 | 12 | 13);
    Some(if has_alpha { pair } else { pair.map(|color| color.with_w(255)) })
}

/// The offset lends its top bit to the base, and keeps six bits with a sign.
fn base_and_offset(base: IVec4, offset: IVec4) -> [IVec4; 2] {
    let base = base >> 1_i32 | offset & 0x80;
    [base, base + ((offset << 25_i32) >> 26_i32)]
}

/// Endpoints that are stored brighter first have had red and green stretched away from blue.
fn in_order([first, second]: [IVec4; 2]) -> [IVec4; 2] {
    if second.truncate().element_sum() >= first.truncate().element_sum() {
        return [first, second];
    }
    [second, first].map(|color| color.with_x((color.x + color.z) >> 1).with_y((color.y + color.z) >> 1))
}
