//! Bilinear filtering with clamped edges, where most of a frame's time goes.
//!
//! Rows are mixed first, by one instruction that multiplies bytes and adds pairs. Its weights have 7 bits,
//! so a sample is off by at most one level, and that only between black and white. Columns get 15 bits.

#![expect(unsafe_code, reason = "texels are read without bounds checks, at coordinates that were clamped")]

use super::texels::{Footprint, Texels, Weights, locate};
use crate::kernels::blend::Sink;
use crate::kernels::channels::Channels;
use crate::kernels::groups::{FARTHEST_TEXEL, Group};
use crate::kernels::lanes::Lanes;

#[inline(always)]
pub(super) fn sample<L: Lanes>(
    image: Texels<'_>,
    groups: &[Group],
    footprints: &mut [Footprint<L>],
    sink: impl Sink<L>,
) {
    let sides = 2..=FARTHEST_TEXEL as u32;
    assert!(sides.contains(&image.width) && sides.contains(&image.height));
    L::compile(
        #[inline(always)]
        move || {
            for (group, footprint) in groups.iter().zip(&mut *footprints) {
                sink.prepare(group);
                let (coordinates, offsets) = locate(group, image, 1);
                *footprint = Footprint { offsets, weights: Weights::new(coordinates) };
            }
            let mut sink = sink;
            for (group, footprint) in groups.iter().zip(&*footprints) {
                let offsets = footprint.offsets.as_u32s();
                // SAFETY: `locate` gave the offsets a margin of 1.
                let ([left, right], [next_left, next_right]) =
                    unsafe { (columns(image, offsets, 0), columns(image, offsets, 2)) };
                let levels = footprint.weights.mix([left, next_left], [right, next_right]);
                sink.put(group, levels * Channels::splat(group.tint));
            }
        },
    );
}

/// The left and the right column of texels, for pixels `lane` and `lane + 1` of each block.
///
/// Each load takes 4 texels for the 2 that it needs, as that is cheaper than joining halves. The top
/// row's spare texels come after and the bottom row's before, so none lies outside the image.
///
/// # Safety
///
/// The image is at least 2 wide, and each offset is that of a texel outside its last row and column.
#[inline(always)]
unsafe fn columns<L: Lanes>(image: Texels<'_>, offsets: &[u32], lane: usize) -> [L; 2] {
    // SAFETY: an offset is at most `length − width − 2`, and a load ends at most `width + 2` texels later.
    unsafe {
        let top = image.pixels.as_ptr();
        let bottom = top.add(image.width as usize - 2);
        let above = L::load_blocks(top, offsets, lane).interleave32(L::load_blocks(top, offsets, lane + 1));
        let below =
            L::load_blocks(bottom, offsets, lane).interleave32(L::load_blocks(bottom, offsets, lane + 1));
        above[0].interleave8(below[1])
    }
}
