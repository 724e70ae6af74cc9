//! PVRTC1: two small images, each stretched over the whole texture, and a weight between them for each texel.

use glam::{IVec2, IVec4, UVec2};
use marionet_core::{Error, Image, Result};

use super::{bits, repeat_bits};

/// Eighths of the second image, for each two-bit code.
const WEIGHTS: [i32; 4] = [0, 3, 5, 8];

struct Texture {
    /// Row by row. The low half of each holds its weights, and the high half its mode and two colours.
    blocks: Vec<u64>,
    grid: UVec2,
    block_size: UVec2,
}

pub(super) fn decode(stored: &[u8], grid: UVec2, block_size: UVec2, image: &mut Image) -> Result<()> {
    if !grid.x.is_power_of_two() || !grid.y.is_power_of_two() {
        let (width, height) = (image.width(), image.height());
        return Err(Error::malformed(format!(
            "PVRTC needs sides that are powers of two, not {width}×{height}"
        )));
    }
    let (stored, _) = stored.as_chunks::<8>();
    let places = (0..grid.y).flat_map(|y| (0..grid.x).map(move |x| UVec2::new(x, y)));
    let blocks = places.map(|place| u64::from_le_bytes(stored[morton_index(place, grid)])).collect();
    let texture = Texture { blocks, grid, block_size };
    for y in 0..image.height() {
        for (x, pixel) in (0..).zip(image.row_mut(y)) {
            *pixel = texture.texel(IVec2::new(x, y as i32)).to_array().map(|channel| channel as u8).into();
        }
    }
    Ok(())
}

/// Interleaves the bits that both sides have, and puts the longer side's other bits on top.
fn morton_index(place: UVec2, grid: UVec2) -> usize {
    let shared = grid.min_element().ilog2();
    let pair = |bit: u32| ((place.x >> bit & 1) << 1 | place.y >> bit & 1) << (2 * bit);
    ((0..shared).map(pair).sum::<u32>() | (place.x | place.y) >> shared << (2 * shared)) as usize
}

impl Texture {
    /// The block that holds a texel, and the texel's place in it. The texture wraps round.
    fn locate(&self, texel: IVec2) -> (u64, UVec2) {
        let texel = texel.as_uvec2() & (self.grid * self.block_size - 1);
        let (column, row) = (texel.x >> self.block_size.x.ilog2(), texel.y / 4);
        (self.blocks[(row * self.grid.x + column) as usize], texel & (self.block_size - 1))
    }

    fn texel(&self, texel: IVec2) -> IVec4 {
        let [first, second] = self.stretched_colors(texel);
        let (weight, is_hole) =
            if self.block_size.x == 4 { self.weight_4bpp(texel) } else { (self.weight_2bpp(texel), false) };
        let color = (first * (8 - weight) + second * weight) >> 3_i32;
        if is_hole { color.with_w(0) } else { color }
    }

    /// Both images at a texel, blended between the centres of the four blocks round it.
    fn stretched_colors(&self, texel: IVec2) -> [IVec4; 2] {
        let size = self.block_size.as_ivec2();
        let corner = texel - size / 2;
        let far = corner & (size - 1);
        let mut sums = [IVec4::ZERO; 2];
        for step in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let (block, _) = self.locate(corner + step * size);
            let share = (step * far + (1 - step) * (size - far)).element_product();
            sums[0] += color(block, 32, 1) * share;
            sums[1] += color(block, 48, 0) * share;
        }
        // Each sum is a 5-bit colour or a 4-bit alpha with this many bits of fraction.
        let fraction = size.element_product().ilog2();
        sums.map(|sum| {
            let alpha = (sum.w >> (fraction - 4)) + (sum.w >> fraction);
            ((sum >> (fraction - 3)) + (sum >> (fraction + 2))).with_w(alpha)
        })
    }

    fn weight_4bpp(&self, texel: IVec2) -> (i32, bool) {
        let (block, place) = self.locate(texel);
        let code = bits(block, 2 * (4 * place.y + place.x), 2) as usize;
        if bits(block, 32, 1) == 0 { (WEIGHTS[code], false) } else { ([0, 4, 4, 8][code], code == 2) }
    }

    /// A block has a bit for each texel, or two bits for each texel of a chequerboard; the rest are averaged.
    fn weight_2bpp(&self, texel: IVec2) -> i32 {
        let (block, place) = self.locate(texel);
        if bits(block, 32, 1) == 0 || (place.x + place.y) % 2 == 0 {
            return self.stored_weight_2bpp(texel);
        }
        let along =
            |axis: IVec2| self.stored_weight_2bpp(texel - axis) + self.stored_weight_2bpp(texel + axis);
        match (bits(block, 0, 1), bits(block, 20, 1)) {
            (0, _) => (along(IVec2::X) + along(IVec2::Y) + 2) / 4,
            (_, 0) => (along(IVec2::X) + 1) / 2,
            _ => (along(IVec2::Y) + 1) / 2,
        }
    }

    fn stored_weight_2bpp(&self, texel: IVec2) -> i32 {
        let (block, place) = self.locate(texel);
        let index = 8 * place.y + place.x;
        if bits(block, 32, 1) == 0 {
            return 8 * bits(block, index, 1);
        }
        // Two texels lend their low bit to say which way to average.
        let lowest = index & !1;
        let lent = lowest == 0 || (lowest == 20 && bits(block, 0, 1) == 1);
        if lent { 8 * bits(block, lowest + 1, 1) } else { WEIGHTS[bits(block, lowest, 2) as usize] }
    }
}

/// A 16-bit colour as five bits of each colour and four of alpha. `lent` low bits of blue serve as the mode.
#[inline]
fn color(block: u64, lowest: u32, lent: u32) -> IVec4 {
    let channel = |from, count| repeat_bits(bits(block, lowest + from, count), count, 5);
    if bits(block, lowest + 15, 1) == 1 {
        IVec4::new(channel(10, 5), channel(5, 5), channel(lent, 5 - lent), 15)
    } else {
        IVec4::new(channel(8, 4), channel(4, 4), channel(lent, 4 - lent), bits(block, lowest + 12, 3) << 1)
    }
}
