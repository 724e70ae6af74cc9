//! The slower sampler that takes whatever the others cannot: repeating, thin and huge textures, and
//! coordinates of any size or none. It works them out in `f64` and fetches each texel by itself.

use glam::DVec2;
use marionet_core::{Filter, Image, Sampling};

use super::texels::{Source, Texels, Weights, gather, sample_all};
use crate::kernels::blend::Sink;
use crate::kernels::channels::Channels;
use crate::kernels::groups::{Group, Rows, TEXEL};
use crate::kernels::lanes::{Lanes, MOST_PIXELS};
use crate::shape::{Plane, larger, round_wrapping, smaller};

/// As [`sample`](super::sample), for groups that all take their coordinates from `texels`.
#[inline(always)]
pub(in crate::kernels) fn sample_anywhere<L: Lanes>(
    image: &Image,
    sampling: Sampling,
    texels: &Plane<DVec2>,
    rows: Rows,
    groups: &[Group],
    sink: impl Sink<L>,
) {
    sample_all(Anywhere { image: Texels::of(image), sampling, texels: *texels, rows }, groups, sink);
}

struct Anywhere<'a> {
    image: Texels<'a>,
    sampling: Sampling,
    texels: Plane<DVec2>,
    rows: Rows,
}

impl Source for Anywhere<'_> {
    #[inline(always)]
    fn levels<L: Lanes>(&self, group: &Group) -> Channels<L> {
        let Self { image, sampling, texels, rows } = *self;
        let (column, row) = rows.place_of(group);
        let start = texels.at(0.0, row.into());
        let x = Taps::<L>::new(start.x, texels.across.x, column, image.width, sampling.repeat_x);
        let y = Taps::<L>::new(start.y, texels.across.y, column, image.height, sampling.repeat_y);
        let width = L::splat32(image.width);
        let (top, bottom) = (y.first.mul32(width), y.second.mul32(width));
        let top_left = gather(image, &top.add32(x.first));
        if sampling.filter == Filter::Nearest {
            return Channels::levels(top_left);
        }
        let left = top_left.interleave8(gather(image, &bottom.add32(x.first)));
        let right = gather(image, &top.add32(x.second)).interleave8(gather(image, &bottom.add32(x.second)));
        Weights::new([x.fraction, y.fraction]).mix(left, right)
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
    /// For the pixels from `column` on, where column 0 has the coordinate `start`.
    #[inline(always)]
    fn new(start: f64, step: f64, column: u32, size: u32, repeats: bool) -> Self {
        let (size, last) = (f64::from(size), f64::from(size - 1));
        let (period, per_period, after_last) =
            if repeats { (size, size.recip(), 0.0) } else { (0.0, 0.0, last) };
        let highest = if repeats { size.next_down() } else { last };
        let [mut first, mut second, mut fraction] = [[0; MOST_PIXELS]; 3];
        for lane in 0..L::PIXELS {
            let free = start + step * (f64::from(column) + lane as f64);
            let place = smaller(larger(free - (free * per_period).floor() * period, 0.0), highest);
            let whole = place.floor();
            first[lane] = round_wrapping(whole);
            second[lane] = round_wrapping(if whole < last { whole + 1.0 } else { after_last });
            fraction[lane] = round_wrapping((place - whole) * (TEXEL - 1.0));
        }
        Self { first: L::read(&first), second: L::read(&second), fraction: L::read(&fraction) }
    }
}
