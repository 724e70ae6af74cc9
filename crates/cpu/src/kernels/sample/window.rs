//! Bilinear filtering for vectors of a whole tile, unless the picture is much reduced.
//!
//! All texels of a stamp then lie in a window of 8 × 8, which 8 loads bring into 4 vectors, where fetching each
//! pixel's own takes 32. Every pixel mixes an even row of the window with an odd one. So the even rows are one
//! table and the odd rows another, and each corner of all 16 pixels is one look-up.

#![expect(unsafe_code, reason = "texels are read without bounds checks, in a window that was clamped")]

use bytemuck::{Pod, Zeroable};
use glam::DVec2;

use super::texels::{Texels, Weights, below, fill};
use crate::kernels::channels::Channels;
use crate::kernels::lanes::Lanes;
use crate::kernels::stamps::{CHUNK, FARTHEST_TEXEL, Face, Stamps, reach};
use crate::shape::Plane;

const SIDE: u32 = 8;

/// Whether this sampler can take a shape with these coordinates, on a texture of this size.
#[inline(always)]
pub(in crate::kernels) fn fits_window<L: Lanes>(texels: &Plane<DVec2>, size: DVec2) -> bool {
    // The first coordinate can be nearly a texel into the window, and the filter takes one more after the last.
    L::PARTS == 1 && reach(texels) <= f64::from(SIDE - 2) && size.cmpge(DVec2::splat(SIDE.into())).all()
}

#[inline(always)]
pub(super) fn sample<L: Lanes>(image: Texels<'_>, stamps: Stamps<'_>, fragments: &mut [Channels<L>]) {
    let sides = SIDE..=FARTHEST_TEXEL as u32;
    assert!(sides.contains(&image.width) && sides.contains(&image.height));
    L::compile(
        #[inline(always)]
        move || {
            let (image, stamps) = (image, stamps);
            let mut windows = [Window::zeroed(); CHUNK];
            L::map_blocks(
                stamps.list,
                &mut windows,
                #[inline(always)]
                |stamps| place_windows(stamps, image),
            );
            fill(
                stamps,
                windows.iter(),
                fragments,
                #[inline(always)]
                // SAFETY: `place_windows` keeps each window within the image.
                |_, face, window, _| unsafe { levels(image, window, face) },
            );
        },
    );
}

/// Where a stamp's window lies.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Window {
    /// The stamp's coordinates in the window.
    texel: [i32; 2],
    /// Of the window's top left texel in the image, twice.
    offset: [u32; 2],
}

/// From a stamp in each block to its [`Window`]. Wherever a pixel is off the image, the window is at that edge.
#[inline(always)]
fn place_windows<L: Lanes>(stamps: L, image: Texels<'_>) -> L {
    let last = L::splat_words([(image.width - SIDE) << 16, (image.height - SIDE) << 16, 0, 0]);
    let corner = stamps.clamp32(L::zeroed(), last).shift_right32::<16>();
    let terms = corner.mul32(L::splat_words([1, image.width, 0, 0]));
    let inside = stamps.sub32(corner.shift_left32::<16>()) & L::splat_words([u32::MAX, u32::MAX, 0, 0]);
    inside | terms.shuffle32([2, 2, 0, 0]).add32(terms.shuffle32([2, 2, 1, 1]))
}

/// # Safety
///
/// The window lies within the image.
#[inline(always)]
unsafe fn levels<L: Lanes>(image: Texels<'_>, window: &Window, face: &Face) -> Channels<L> {
    // SAFETY: each load takes one row of the window.
    let (even_rows, odd_rows) = unsafe {
        let first = image.pixels.as_ptr().add(window.offset[0] as usize);
        let row = |row: usize| first.add(row * image.width as usize);
        (
            [L::load_halves(row(0), row(2)), L::load_halves(row(4), row(6))],
            [L::load_halves(row(1), row(3)), L::load_halves(row(5), row(7))],
        )
    };
    let [x, y] = face.coordinates::<L>(&window.texel, 0);
    let (x, y) = (below(x, SIDE - 1), below(y, SIDE - 1));
    let (column, quarter_rows) = (x.shift_right32::<16>(), y.shift_right32::<14>());
    let (one, row_of_table) = (L::splat32(1), L::splat32(3 * SIDE));
    let odd = quarter_rows & row_of_table | column;
    let even = quarter_rows.add32(L::splat32(4)) & row_of_table | column;

    // With the row's lowest bit as its sign, the fraction is how far the pixel is from its even row.
    let from_even = y.shift_right32::<1>().scale16(L::splat16(128));
    let rows = from_even.max16(L::zeroed().sub16(from_even)).row_weights();
    Weights { right: x.shift_right16::<1>(), rows }.mix_corners(
        [even.pick(even_rows), odd.pick(odd_rows)],
        [even.add32(one).pick(even_rows), odd.add32(one).pick(odd_rows)],
    )
}
