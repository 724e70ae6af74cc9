//! The samplers that take one texel for a pixel.

use super::texels::{Footprint, Source, Texels, fill, gather, locate};
use crate::kernels::channels::Channels;
use crate::kernels::lanes::Lanes;
use crate::kernels::stamps::{Face, Stamp, Stamps};

#[inline(always)]
pub(super) fn sample<L: Lanes>(
    image: Texels<'_>,
    stamps: Stamps<'_>,
    footprints: &mut [Footprint],
    fragments: &mut [Channels<L>],
) {
    L::compile(
        #[inline(always)]
        move || {
            let (image, stamps) = (image, stamps);
            for (stamp, footprint) in stamps.list.iter().zip(&mut *footprints) {
                for part in 0..L::PARTS {
                    let coordinates = stamps.face_of(stamp).coordinates::<L>(&stamp.texel, part);
                    footprint.offsets.set_part(part, locate(coordinates, image, 0).1);
                }
            }
            fill(
                stamps,
                footprints.iter(),
                fragments,
                #[inline(always)]
                |_, _, footprint, part| Channels::levels(gather(image, &footprint.offsets.part(part))),
            );
        },
    );
}

/// A texture that is upright and unscaled, so that a row of a tile is one load.
pub(super) struct Copied<'a>(pub(super) Texels<'a>);

impl Source for Copied<'_> {
    #[inline(always)]
    fn levels<L: Lanes>(&self, stamp: &Stamp, face: &Face, part: usize) -> Channels<L> {
        let (image, width) = (self.0, self.0.width as usize);
        let [x, y] = face.corner(stamp.texel).map(|coordinate| (coordinate >> 16) as isize);
        // A tile that hangs over a side takes texels of another row, for pixels that are not painted.
        let first = (y + (part * L::BLOCKS) as isize) * width as isize + x;
        match image.pixels.get(first as usize..).filter(|rest| rest.len() >= (L::BLOCKS - 1) * width + 4) {
            #[expect(unsafe_code, reason = "one check serves all rows")]
            // SAFETY: `rest` reaches to the end of the last block.
            Some(rest) => Channels::levels(unsafe { L::load_blocks(rest.as_ptr(), |row| row * width) }),
            None => {
                std::hint::cold_path();
                Channels::levels(gather(
                    image,
                    &locate(face.coordinates::<L>(&stamp.texel, part), image, 0).1,
                ))
            }
        }
    }
}
