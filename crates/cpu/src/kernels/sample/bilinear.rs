//! Bilinear filtering with clamped edges, at any angle and scale.

#![expect(unsafe_code, reason = "texels are read without bounds checks, at coordinates that were clamped")]

use super::texels::{Footprint, Texels, Weights, fill, locate};
use crate::kernels::channels::Channels;
use crate::kernels::lanes::Lanes;
use crate::kernels::stamps::{FARTHEST_TEXEL, Stamps};

#[inline(always)]
pub(super) fn sample<L: Lanes>(
    image: Texels<'_>,
    stamps: Stamps<'_>,
    footprints: &mut [Footprint],
    fragments: &mut [Channels<L>],
) {
    let sides = 2..=FARTHEST_TEXEL as u32;
    assert!(sides.contains(&image.width) && sides.contains(&image.height));
    L::compile(
        #[inline(always)]
        move || {
            let (image, stamps) = (image, stamps);
            for (stamp, footprint) in stamps.list.iter().zip(&mut *footprints) {
                let face = stamps.face_of(stamp);
                for part in 0..L::PARTS {
                    let (coordinates, offsets) = locate(face.coordinates::<L>(&stamp.texel, part), image, 1);
                    let Weights { right, rows } = Weights::new(coordinates);
                    footprint.offsets.set_part(part, offsets);
                    footprint.right.set_part(part, right);
                    footprint.rows.set_part(part, rows);
                }
            }
            fill(
                stamps,
                footprints.iter(),
                fragments,
                #[inline(always)]
                |_, _, footprint, part| {
                    let offsets = &footprint.offsets.0[part * L::PIXELS..];
                    // SAFETY: `locate` gave the offsets a margin of 1.
                    let (first, last) = unsafe { (pair(image, offsets, 0), pair(image, offsets, 2)) };
                    Weights { right: footprint.right.part(part), rows: footprint.rows.part(part) }
                        .mix_pairs(first, last)
                },
            );
        },
    );
}

/// The top and the bottom row of texels, for pixels `lane` and `lane + 1` of each block.
///
/// Each load takes 4 texels for the 2 that it needs, as that is cheaper than joining halves. The top
/// row's spare texels come after and the bottom row's before, so none lies outside the image.
///
/// # Safety
///
/// The image is at least 2 wide, and each offset is that of a texel outside its last row and column.
#[inline(always)]
unsafe fn pair<L: Lanes>(image: Texels<'_>, offsets: &[u32], lane: usize) -> [L; 2] {
    let offset = |lane: usize| move |block: usize| offsets[4 * block + lane] as usize;
    // SAFETY: an offset is at most `length − width − 2`, and a load ends at most `width + 2` texels later.
    unsafe {
        let top = image.pixels.as_ptr();
        let bottom = top.add(image.width as usize - 2);
        let above = L::load_blocks(top, offset(lane)).interleave32(L::load_blocks(top, offset(lane + 1)));
        let below =
            L::load_blocks(bottom, offset(lane)).interleave32(L::load_blocks(bottom, offset(lane + 1)));
        [above[0], below[1]]
    }
}
