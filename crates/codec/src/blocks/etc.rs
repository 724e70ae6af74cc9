//! ETC1 and ETC2. A block is one big-endian word, and numbers its texels column by column.

use glam::IVec3;
use marionet_core::Color;

use super::{bits, opaque, repeat_bits};

/// The smaller and the larger step away from a half's colour, for each table.
const STEPS: [[i32; 2]; 8] = [[2, 8], [5, 17], [9, 29], [13, 42], [18, 60], [24, 80], [33, 106], [47, 183]];
const DISTANCES: [i32; 8] = [3, 6, 11, 16, 23, 32, 41, 64];
/// The four downward steps of each alpha table. The upward ones are each `−step − 1`.
pub(crate) const ALPHA_STEPS: [[i8; 4]; 16] = [
    [-3, -6, -9, -15],
    [-3, -7, -10, -13],
    [-2, -5, -8, -13],
    [-2, -4, -6, -13],
    [-3, -6, -8, -12],
    [-3, -7, -9, -11],
    [-4, -7, -8, -11],
    [-3, -5, -8, -11],
    [-2, -6, -8, -10],
    [-2, -5, -8, -10],
    [-2, -4, -8, -10],
    [-2, -5, -7, -10],
    [-3, -4, -7, -10],
    [-1, -2, -3, -10],
    [-4, -6, -8, -9],
    [-3, -5, -7, -9],
];

/// ETC2 adds its modes where ETC1's differential colour would overflow, so one decoder reads both.
/// With `punch_through`, the differential bit says instead whether the block is opaque.
pub(crate) fn color(block: u64, punch_through: bool, texels: &mut [Color]) {
    let flag = bits(block, 33, 1) == 1;
    let has_holes = punch_through && !flag;
    let channels = |lowest: u32, count| IVec3::from([16, 8, 0].map(|byte| bits(block, lowest + byte, count)));
    let base = channels(43, 5);
    let second = base + ((channels(40, 3) << 29_i32) >> 29_i32);
    let halves = |colors: [IVec3; 2], width| {
        [(colors[0], 37), (colors[1], 34)].map(|(color, table)| {
            let [small, large] = STEPS[bits(block, table, 3) as usize];
            [if has_holes { 0 } else { small }, large, -small, -large].map(|step| widen(color, width) + step)
        })
    };
    let palettes = match second.to_array().map(|channel| (0..32).contains(&channel)) {
        _ if !flag && !punch_through => halves([channels(44, 4), channels(40, 4)], 4),
        [false, _, _] => [t_palette(block); 2],
        [_, false, _] => [h_palette(block); 2],
        [_, _, false] => return planar(block, texels),
        _ => halves([base, second], 5),
    };
    let mut palettes = palettes.map(|palette| palette.map(opaque));
    if has_holes {
        palettes.iter_mut().for_each(|palette| palette[2] = Color::TRANSPARENT);
    }
    let stacked = bits(block, 32, 1) == 1;
    for (index, texel) in (0..16).zip(texels) {
        let (x, y) = (index % 4, index / 4);
        let choice = bits(block, 16 + 4 * x + y, 1) << 1 | bits(block, 4 * x + y, 1);
        *texel = palettes[if stacked { y / 2 } else { x / 2 } as usize][choice as usize];
    }
}

fn widen(color: IVec3, width: u32) -> IVec3 {
    color.map(|channel| repeat_bits(channel, width, 8))
}

/// One lone colour, and three in a line.
pub(crate) fn t_palette(block: u64) -> [IVec3; 4] {
    let field = |lowest, count| bits(block, lowest, count);
    let lone = widen(IVec3::new(field(59, 2) << 2 | field(56, 2), field(52, 4), field(48, 4)), 4);
    let middle = widen(IVec3::new(field(44, 4), field(40, 4), field(36, 4)), 4);
    let distance = DISTANCES[(field(34, 2) << 1 | field(32, 1)) as usize];
    [lone, middle + distance, middle, middle - distance]
}

/// Two pairs of colours. The order of the pairs holds the distance's lowest bit.
pub(crate) fn h_palette(block: u64) -> [IVec3; 4] {
    let field = |lowest, count| bits(block, lowest, count);
    let first = IVec3::new(field(59, 4), field(56, 3) << 1 | field(52, 1), field(51, 1) << 3 | field(47, 3));
    let second = IVec3::new(field(43, 4), field(39, 4), field(35, 4));
    let descending = i32::from(first.to_array() >= second.to_array());
    let distance = DISTANCES[(field(34, 1) << 2 | field(32, 1) << 1 | descending) as usize];
    let (first, second) = (widen(first, 4), widen(second, 4));
    [first + distance, first - distance, second + distance, second - distance]
}

/// A gradient through the colours at the origin, four texels right and four texels down.
fn planar(block: u64, texels: &mut [Color]) {
    let field = |lowest, count| bits(block, lowest, count);
    let color = |r, g, b| IVec3::new(repeat_bits(r, 6, 8), repeat_bits(g, 7, 8), repeat_bits(b, 6, 8));
    let origin_blue = field(48, 1) << 5 | field(43, 2) << 3 | field(39, 3);
    let origin = color(field(57, 6), field(56, 1) << 6 | field(49, 6), origin_blue);
    let right = color(field(34, 5) << 1 | field(32, 1), field(25, 7), field(19, 6));
    let down = color(field(13, 6), field(6, 7), field(0, 6));
    for (index, texel) in (0..16_i32).zip(texels) {
        *texel =
            opaque((index % 4 * (right - origin) + index / 4 * (down - origin) + 4 * origin + 2) >> 2_i32);
    }
}

/// The alpha half of an ETC2 RGBA block.
pub(super) fn alpha(block: u64, texels: &mut [Color]) {
    let (base, scale, steps) =
        (bits(block, 56, 8), bits(block, 52, 4), ALPHA_STEPS[bits(block, 48, 4) as usize]);
    for (index, texel) in (0..16).zip(texels) {
        let choice = bits(block, 45 - 3 * (index % 4 * 4 + index / 4), 3) as usize;
        let down = i32::from(steps[choice % 4]);
        texel.a = (base + scale * if choice < 4 { down } else { -down - 1 }).clamp(0, 255) as u8;
    }
}
