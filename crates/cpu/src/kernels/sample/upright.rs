//! Bilinear filtering for a picture that is scaled or moved, but not turned.
//!
//! All rows of a tile then take the same columns of the texture, and a whole row of tiles takes the same rows.
//! So each is worked out once, and one load serves two pixels.

use glam::DVec2;

use super::texels::{Texels, Weights, below};
use crate::kernels::channels::Channels;
use crate::kernels::lanes::Lanes;
use crate::kernels::stamps::{FARTHEST_TEXEL, Stamps};
use crate::kernels::tiles::Tile;
use crate::shape::Plane;

/// Texels in one load.
const LOAD: u32 = 4;

/// Whether this sampler can take a shape with these coordinates, on a texture of this size.
#[inline(always)]
pub(in crate::kernels) fn fits_upright(texels: &Plane<DVec2>, size: DVec2) -> bool {
    texels.across.y == 0.0
        && texels.down.x == 0.0
        && texels.across.x.abs() <= f64::from(LOAD - 2)
        && size.x >= f64::from(LOAD)
}

#[inline(always)]
pub(super) fn sample<L: Lanes>(image: Texels<'_>, stamps: Stamps<'_>, fragments: &mut [Channels<L>]) {
    let farthest = FARTHEST_TEXEL as u32;
    assert!((LOAD..=farthest).contains(&image.width) && (2..=farthest).contains(&image.height));
    L::compile(
        #[inline(always)]
        move || {
            let (image, stamps) = (image, stamps);
            let (mut last, [mut row_starts, mut row_weights]) = (None, [Tile([0; 16]); 2]);
            for (stamp, fragments) in stamps.list.iter().zip(fragments.chunks_exact_mut(L::PARTS)) {
                L::prefetch(stamps.tiles, stamp.tile as usize);
                let face = stamps.face_of(stamp);
                if last.replace((stamp.face, stamp.texel[1])) != Some((stamp.face, stamp.texel[1])) {
                    for part in 0..L::PARTS {
                        let y = below(face.coordinates::<L>(&stamp.texel, part)[1], image.height - 1);
                        row_starts.set_part(part, y.shift_right32::<16>().mul32(L::splat32(image.width)));
                        row_weights.set_part(part, Weights::new([y, y]).rows);
                    }
                }
                let columns = Columns::new(face.coordinates::<L>(&stamp.texel, 0)[0], image.width);
                for (part, fragment) in fragments.iter_mut().enumerate() {
                    let starts = &row_starts.0[part * L::PIXELS..];
                    #[expect(unsafe_code, reason = "a bounds check would cost more than the load")]
                    // SAFETY: each row was kept above the image's last, and `columns` is for this image.
                    let (first, last) =
                        unsafe { (columns.pair(image, starts, 0), columns.pair(image, starts, 1)) };
                    let weights = Weights { right: columns.right, rows: row_weights.part(part) };
                    *fragment = weights.mix_pairs(first, last) * Channels::splat(face.tint);
                }
            }
        },
    );
}

/// The columns of the texture that a tile's first two pixels take, and its last two.
struct Columns<L> {
    /// Where each pair's load starts.
    starts: [usize; 2],
    /// What puts a load's texels as [`Weights::mix_pairs`] wants them.
    orders: [L; 2],
    /// As in [`Weights`].
    right: L,
}

impl<L: Lanes> Columns<L> {
    #[inline(always)]
    fn new(x: L, width: u32) -> Self {
        let x = below(x, width - 1);
        // A column fits in 15 bits.
        let columns = x.shift_right32::<16>();
        let partners = columns.shuffle8([4, 5, 6, 7, 0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11]);
        let starts = columns.min16(partners).min16(L::splat32(width - LOAD));
        // Pixels that are not painted can be any distance apart.
        let skipped = columns.sub32(starts).min16(L::splat32(LOAD - 2)).shift_left32::<2>();
        let bytes = L::splat_block([0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7, 4, 5, 6, 7]);
        let orders = [
            skipped.shuffle8([0, 0, 0, 0, 4, 4, 4, 4, 0, 0, 0, 0, 4, 4, 4, 4]).add32(bytes),
            skipped.shuffle8([8, 8, 8, 8, 12, 12, 12, 12, 8, 8, 8, 8, 12, 12, 12, 12]).add32(bytes),
        ];
        let starts = [starts.as_u32s()[0] as usize, starts.as_u32s()[2] as usize];
        Self { starts, orders, right: Weights::new([x, x]).right }
    }

    /// The top and the bottom row of texels, for one pair of each block.
    ///
    /// # Safety
    ///
    /// It was made for this image, and each of `row_starts` is the offset of a row other than its last.
    #[inline(always)]
    #[expect(unsafe_code, reason = "a bounds check would cost more than the load")]
    unsafe fn pair(&self, image: Texels<'_>, row_starts: &[u32], pair: usize) -> [L; 2] {
        let row = |block: usize| row_starts[4 * block] as usize;
        // SAFETY: a load starts at least 4 texels before the end of its row.
        unsafe {
            let top = image.pixels.as_ptr().add(self.starts[pair]);
            let (top, bottom) =
                (L::load_blocks(top, row), L::load_blocks(top.add(image.width as usize), row));
            [top.look_up8(self.orders[pair]), bottom.look_up8(self.orders[pair])]
        }
    }
}
