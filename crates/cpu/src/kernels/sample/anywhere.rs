//! The slower sampler that takes whatever the others cannot: repeating, thin and huge textures, and
//! coordinates of any size or none. It works them out in `f64` and fetches each texel by itself.

use glam::DVec2;
use marionet_core::{Filter, Image, Sampling};

use super::texels::{Source, Texels, Weights, gather, sample_all};
use crate::kernels::channels::Channels;
use crate::kernels::lanes::{Lanes, MOST_PIXELS};
use crate::kernels::stamps::{Face, Stamp, Stamps, TEXEL};
use crate::kernels::tiles::{COLUMNS, Grid, ROWS};
use crate::shape::{Plane, larger, round_wrapping, smaller};

/// As [`sample`](super::sample), for stamps that all take their coordinates from `texels`.
#[inline(always)]
pub(in crate::kernels) fn sample_anywhere<L: Lanes>(
    image: &Image,
    sampling: Sampling,
    texels: &Plane<DVec2>,
    grid: Grid,
    stamps: Stamps<'_>,
    fragments: &mut [Channels<L>],
) {
    sample_all(Anywhere { image: Texels::of(image), sampling, texels: *texels, grid }, stamps, fragments);
}

struct Anywhere<'a> {
    image: Texels<'a>,
    sampling: Sampling,
    texels: Plane<DVec2>,
    grid: Grid,
}

impl Source for Anywhere<'_> {
    #[inline(always)]
    fn levels<L: Lanes>(&self, stamp: &Stamp, _: &Face, part: usize) -> Channels<L> {
        let Self { image, sampling, texels, grid } = *self;
        let (left, top) = grid.corner_of(stamp.tile);
        let mut places = [[0.0; MOST_PIXELS]; 2];
        for (lane, pixel) in (part * L::PIXELS..).take(L::PIXELS).enumerate() {
            let (column, row) =
                (f64::from(left) + f64::from(COLUMNS.0[pixel]), f64::from(top) + f64::from(ROWS.0[pixel]));
            [places[0][lane], places[1][lane]] = texels.at(column, row).to_array();
        }
        let x = Taps::<L>::new(&places[0], image.width, sampling.repeat_x);
        let y = Taps::<L>::new(&places[1], image.height, sampling.repeat_y);
        let width = L::splat32(image.width);
        let (top, bottom) = (y.first.mul32(width), y.second.mul32(width));
        let top_left = gather(image, &top.add32(x.first));
        if sampling.filter == Filter::Nearest {
            return Channels::levels(top_left);
        }
        let left = [top_left, gather(image, &bottom.add32(x.first))];
        let right = [gather(image, &top.add32(x.second)), gather(image, &bottom.add32(x.second))];
        Weights::new([x.fraction, y.fraction]).mix_corners(left, right)
    }
}

/// For each pixel, the texels on either side of it along one axis.
struct Taps<L> {
    first: L,
    second: L,
    /// Of the way from the first to the second, in 16 bits.
    fraction: L,
}

impl<L: Lanes> Taps<L> {
    #[inline(always)]
    fn new(places: &[f64], size: u32, repeats: bool) -> Self {
        let (size, last) = (f64::from(size), f64::from(size - 1));
        let (period, per_period, after_last) =
            if repeats { (size, size.recip(), 0.0) } else { (0.0, 0.0, last) };
        let highest = if repeats { size.next_down() } else { last };
        let [mut first, mut second, mut fraction] = [[0; MOST_PIXELS]; 3];
        for (lane, &free) in places[..L::PIXELS].iter().enumerate() {
            let place = smaller(larger(free - (free * per_period).floor() * period, 0.0), highest);
            let whole = place.floor();
            first[lane] = round_wrapping(whole);
            second[lane] = round_wrapping(if whole < last { whole + 1.0 } else { after_last });
            fraction[lane] = round_wrapping((place - whole) * (TEXEL - 1.0));
        }
        Self { first: L::read(&first), second: L::read(&second), fraction: L::read(&fraction) }
    }
}
