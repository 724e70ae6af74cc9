//! What the samplers share: finding texels, weighing them, and the loop over groups.

use bytemuck::Zeroable;
use marionet_core::{Color, Image};

use crate::kernels::blend::Sink;
use crate::kernels::channels::Channels;
use crate::kernels::groups::Group;
use crate::kernels::lanes::{Lanes, MOST_PIXELS};

/// An image's fields as values, which a loop can keep in registers.
#[derive(Clone, Copy)]
pub(super) struct Texels<'a> {
    pub(super) pixels: &'a [Color],
    pub(super) width: u32,
    pub(super) height: u32,
}

impl<'a> Texels<'a> {
    pub(super) fn of(image: &'a Image) -> Self {
        Self { pixels: image.pixels(), width: image.width(), height: image.height() }
    }
}

/// Where a group's samples lie. A loop of its own works this out, so that the loads do not wait for it.
#[derive(Clone, Copy, Zeroable)]
pub(in crate::kernels) struct Footprint<L> {
    /// Of each pixel's texel, or the top left of its four.
    pub(super) offsets: L,
    pub(super) weights: Weights<L>,
}

/// How the four texels round each pixel are mixed, in the low half of its lane.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Weights<L> {
    /// The right column's factor.
    right: L,
    /// A byte each for the top and the bottom row. They add up to −128, since a byte cannot hold 128.
    rows: L,
}

impl<L: Lanes> Weights<L> {
    /// From coordinates whose low 16 bits are the fraction.
    #[inline(always)]
    pub(super) fn new([x, y]: [L; 2]) -> Self {
        let whole = L::splat16(128);
        let bottom = y.shift_right16::<1>().scale16(whole);
        Self { right: x.shift_right16::<1>(), rows: (bottom ^ whole).sub16(bottom.shift_left16::<8>()) }
    }

    /// Mixes two columns of texels, in each of which the top and the bottom row's bytes alternate.
    #[inline(always)]
    pub(super) fn mix(self, left: [L; 2], right: [L; 2]) -> Channels<L> {
        let rows = Channels::spread(self.rows).0;
        let minus_left = Channels([left[0].dot8(rows[0]), left[1].dot8(rows[1])]);
        let minus_right = Channels([right[0].dot8(rows[0]), right[1].dot8(rows[1])]);
        (minus_left - minus_right) * Channels::spread(self.right) - minus_left
    }
}

/// A sampler that needs no loop of its own.
pub(super) trait Source {
    fn levels<L: Lanes>(&self, group: &Group) -> Channels<L>;
}

#[inline(always)]
pub(super) fn sample_all<L: Lanes>(source: impl Source, groups: &[Group], sink: impl Sink<L>) {
    L::compile(
        #[inline(always)]
        move || {
            let mut sink = sink;
            for group in groups {
                sink.put(group, source.levels(group) * Channels::splat(group.tint));
            }
        },
    );
}

/// Each pixel's coordinates, kept `margin` texels from the right and bottom, and its texel's offset.
#[inline(always)]
pub(super) fn locate<L: Lanes>(group: &Group, image: Texels<'_>, margin: u32) -> ([L; 2], L) {
    let (last_x, last_y) = (((image.width - margin) << 16) - 1, ((image.height - margin) << 16) - 1);
    let x = L::ramp(group.texel[0], group.step[0]).clamp32(L::zeroed(), L::splat32(last_x));
    let y = L::ramp(group.texel[1], group.step[1]).clamp32(L::zeroed(), L::splat32(last_y));
    ([x, y], y.shift_right32::<16>().mul32(L::splat32(image.width)).add32(x.shift_right32::<16>()))
}

/// The texel at each offset.
#[inline(always)]
pub(super) fn gather<L: Lanes>(image: Texels<'_>, offsets: &L) -> L {
    let mut found = [Color::TRANSPARENT; MOST_PIXELS];
    for (found, &offset) in found.iter_mut().zip(offsets.as_u32s()) {
        *found = image.pixels[offset as usize];
    }
    L::read(&found)
}
