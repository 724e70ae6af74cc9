//! How the 128 bits of a block are shared out.

use glam::UVec2;

use super::field;
use super::sequence::{RANGES, Range};

pub(super) const MOST_COLOR_VALUES: usize = 18;

pub(super) struct Layout {
    /// Weights across and down.
    pub(super) grid: UVec2,
    pub(super) weight_range: Range,
    /// The channel that has weights of its own.
    pub(super) second_plane_channel: Option<usize>,
    pub(super) partitions: usize,
    /// How each partition's endpoints are coded.
    pub(super) endpoint_modes: [u32; 4],
    pub(super) color_start: u32,
    pub(super) color_values: usize,
    pub(super) color_range: Range,
}

impl Layout {
    /// `None` for an illegal block.
    pub(super) fn read(block: u128, size: UVec2) -> Option<Self> {
        let (grid, weight_range, two_planes) = weight_mode(block)?;
        let weights = grid.element_product() << u32::from(two_planes);
        let weight_bits = weight_range.bits_for(weights);
        let partitions = field(block, 11, 2) + 1;
        let legal = grid.cmple(size).all() && weights <= 64 && (24..=96).contains(&weight_bits);
        if !legal || (two_planes && partitions == 4) {
            return None;
        }
        // Weights grow down from the top bit. Whatever did not fit in the header lies just below them.
        let mut color_end = 128 - weight_bits;
        let endpoint_modes = endpoint_modes(block, partitions, &mut color_end);
        let second_plane_channel = two_planes.then(|| {
            color_end -= 2;
            field(block, color_end, 2) as usize
        });
        let color_start = if partitions == 1 { 17 } else { 29 };
        let partitions = partitions as usize;
        let color_values = endpoint_modes[..partitions].iter().map(|&mode| values_for(mode)).sum();
        let room = color_end.checked_sub(color_start).filter(|_| color_values <= MOST_COLOR_VALUES)?;
        let color_range = *RANGES[4..].iter().rfind(|range| range.bits_for(color_values as u32) <= room)?;
        Some(Self {
            grid,
            weight_range,
            second_plane_channel,
            partitions,
            endpoint_modes,
            color_start,
            color_values,
            color_range,
        })
    }
}

/// How many values an endpoint mode takes.
pub(super) fn values_for(mode: u32) -> usize {
    (mode as usize / 4 + 1) * 2
}

/// The weights' grid and range, and whether there are two planes of them.
fn weight_mode(block: u128) -> Option<(UVec2, Range, bool)> {
    let (a, b) = (field(block, 5, 2), field(block, 7, 2));
    let (mut precise, mut two_planes) = (field(block, 9, 1), field(block, 10, 1) == 1);
    let (range, grid) = match (field(block, 0, 2), field(block, 2, 2)) {
        (0, 0) => return None,
        (0, range) => match (b, a) {
            (0, _) => (range, [12, a + 2]),
            (1, _) => (range, [a + 2, 12]),
            (2, _) => {
                (precise, two_planes) = (0, false);
                (range, [a + 6, field(block, 9, 2) + 6])
            }
            (_, 0) => (range, [6, 10]),
            (_, 1) => (range, [10, 6]),
            _ => return None,
        },
        (range, 0) => (range, [b + 4, a + 2]),
        (range, 1) => (range, [b + 8, a + 2]),
        (range, 2) => (range, [a + 2, b + 8]),
        (range, _) if b < 2 => (range, [a + 2, b + 6]),
        (range, _) => (range, [b, a + 2]),
    };
    let range = RANGES[(2 * range + field(block, 4, 1) - 2 + 6 * precise) as usize];
    Some((grid.into(), range, two_planes))
}

/// Lowers `end` past the bits that it reads there.
fn endpoint_modes(block: u128, partitions: u32, end: &mut u32) -> [u32; 4] {
    if partitions == 1 {
        return [field(block, 13, 4); 4];
    }
    let Some(lowest_class) = field(block, 23, 2).checked_sub(1) else {
        return [field(block, 25, 4); 4];
    };
    let overflow = 3 * partitions - 4;
    *end -= overflow;
    let coded = field(block, 25, 4) | field(block, *end, overflow) << 4;
    [0, 1, 2, 3]
        .map(|index| (lowest_class + (coded >> index & 1)) << 2 | coded >> (partitions + 2 * index) & 3)
}
