//! ASTC, in its two-dimensional, low-dynamic-range profile.
//!
//! A block has up to four partitions, each with two endpoint colours, and a grid of weights that is
//! stretched over its texels.

mod endpoints;
mod layout;
mod sequence;

use glam::{IVec4, UVec2};
use marionet_core::Color;

use self::layout::Layout;

pub(super) const MOST_TEXELS: usize = 144;
/// What the standard says to show for a block that is illegal or of high dynamic range.
const ERROR_COLOR: Color = Color::rgb(255, 0, 255);

/// A size of block.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Footprint {
    pub(crate) size: UVec2,
    pub(super) name: &'static str,
}

macro_rules! footprints {
    ($($width:literal x $height:literal),*) => {
        [$(Footprint { size: UVec2::new($width, $height), name: concat!("ASTC ", $width, "x", $height) }),*]
    };
}

/// In the order in which OpenGL, Vulkan and PVR number them.
pub(crate) static FOOTPRINTS: [Footprint; 14] = footprints![
    4 x 4, 5 x 4, 5 x 5, 6 x 5, 6 x 6, 8 x 5, 8 x 6, 8 x 8, 10 x 5, 10 x 6, 10 x 8, 10 x 10, 12 x 10, 12 x 12
];

/// `count` bits of `block`, at most 32, from bit `lowest` up.
#[inline]
fn field(block: u128, lowest: u32, count: u32) -> u32 {
    (block >> lowest & ((1 << count) - 1)) as u32
}

pub(super) fn decode(block: u128, size: UVec2, texels: &mut [Color]) {
    const ONE_COLOR: u32 = 0x1FC;
    if field(block, 0, 9) == ONE_COLOR {
        return texels.fill(single_color(block).unwrap_or(ERROR_COLOR));
    }
    let Some(layout) = Layout::read(block, size) else {
        return texels.fill(ERROR_COLOR);
    };
    let endpoints = endpoints::read(block, &layout);
    let weights = WeightGrid::read(block, &layout, size);
    let partitioning = Partitioning::new(field(block, 13, 10), layout.partitions, texels.len());
    for (y, row) in (0..).zip(texels.chunks_exact_mut(size.x as usize)) {
        for (x, texel) in (0..).zip(row) {
            let place = UVec2::new(x, y);
            let mut weight = IVec4::splat(weights.at(place, 0));
            if let Some(channel) = layout.second_plane_channel {
                weight[channel] = weights.at(place, 1);
            }
            *texel = endpoints[partitioning.of(place)].map_or(ERROR_COLOR, |[low, high]| {
                let sixteen_bits = ((low * (64 - weight) + high * weight) * 257 + 32) >> 6_i32;
                sixteen_bits.to_array().map(|channel| (channel >> 8) as u8).into()
            });
        }
    }
}

fn single_color(block: u128) -> Option<Color> {
    let extent = [12, 25, 38, 51].map(|lowest| field(block, lowest, 13));
    let extent_is_legal = extent == [0x1FFF; 4] || (extent[0] < extent[1] && extent[2] < extent[3]);
    (field(block, 9, 3) == 0b110 && extent_is_legal)
        .then(|| [72, 88, 104, 120].map(|lowest| field(block, lowest, 8) as u8).into())
}

/// Weights from 0 to 64. With two planes they alternate.
struct WeightGrid {
    /// Padded, since a sample on the last row or column reads past it with a share of zero.
    weights: [u8; 96],
    planes: usize,
    width: usize,
    /// From a texel to its place in the grid, with ten bits of fraction.
    scale: UVec2,
}

impl WeightGrid {
    fn read(block: u128, layout: &Layout, size: UVec2) -> Self {
        let planes = if layout.second_plane_channel.is_some() { 2 } else { 1 };
        let mut weights = [0; 96];
        let stored = &mut weights[..layout.grid.element_product() as usize * planes];
        layout.weight_range.read(block.reverse_bits(), stored);
        stored.iter_mut().for_each(|weight| *weight = layout.weight_range.to_weight(*weight));
        let scale = (1024 + size / 2) / (size - 1) * (layout.grid - 1);
        Self { weights, planes, width: layout.grid.x as usize, scale }
    }

    #[inline]
    fn at(&self, texel: UVec2, plane: usize) -> i32 {
        let place = (texel * self.scale + 32) >> 6_u32;
        let first = (place.y >> 4) as usize * self.width + (place.x >> 4) as usize;
        let weight = |step: usize| i32::from(self.weights[(first + step) * self.planes + plane]);
        let [right, down] = (place & 15).as_ivec2().to_array();
        let both = (right * down + 8) >> 4;
        let upper = weight(0) * (16 - right - down + both) + weight(1) * (right - both);
        (upper + weight(self.width) * (down - both) + weight(self.width + 1) * both + 8) >> 4
    }
}

/// The pattern that a seed stands for: each partition has a ramp, and the highest at a texel wins.
struct Partitioning {
    /// The slope and the height at the origin.
    ramps: [(UVec2, u32); 4],
    count: usize,
}

impl Partitioning {
    fn new(seed: u32, count: usize, texels: usize) -> Self {
        let random = hash(seed + (count as u32 - 1) * 1024);
        let shifts = UVec2::new(if seed & 2 == 0 { 5 } else { 4 }, if count == 3 { 6 } else { 5 });
        let shifts = if seed & 1 == 1 { shifts } else { UVec2::new(shifts.y, shifts.x) };
        let zoom = if texels < 31 { 2 } else { 1 };
        let ramps = [0, 1, 2, 3].map(|partition: u32| {
            let nibbles = UVec2::new(random >> (8 * partition), random >> (8 * partition + 4)) & 15;
            (((nibbles * nibbles) >> shifts) * zoom, random >> (14 - 4 * partition))
        });
        Self { ramps, count }
    }

    #[inline]
    fn of(&self, texel: UVec2) -> usize {
        let height = |&partition: &usize| (self.ramps[partition].0.dot(texel) + self.ramps[partition].1) & 63;
        // Reversed, because a tie goes to the first.
        (0..self.count).rev().max_by_key(height).unwrap_or(0)
    }
}

fn hash(mut value: u32) -> u32 {
    value ^= value >> 15;
    value = value.wrapping_mul(0xEEDE_0891);
    value ^= value >> 5;
    value = value.wrapping_add(value << 16);
    value ^= value >> 7;
    value ^= value >> 3;
    value ^= value << 6;
    value ^ value >> 17
}
