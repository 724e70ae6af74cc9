//! The stage for what a plain tint cannot do: two-colour tints, gradients, and late premultiplying.

use glam::DVec4;
use marionet_core::{Color, Vertex};

use super::channels::{COLOR_BITS, Channels, FULL_FACTOR, FULL_LEVEL, factors_of};
use super::lanes::Lanes;
use super::stamps::Stamp;
use super::tiles::{Grid, ramp};
use crate::shape::Shape;

/// A gradient's factors carry this many more bits, so that steps add up across a whole canvas.
const EXTRA_BITS: i32 = 15;
const FULL_GRADIENT: u32 = (FULL_FACTOR as u32) << EXTRA_BITS;

/// How untinted samples become fragments.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shading {
    light: Tint,
    dark: Tint,
    premultiply: bool,
}

impl Shading {
    pub(super) fn new(shape: &Shape, corners: [&Vertex; 4], premultiply: bool) -> Self {
        let (light, dark) = (
            Tint::new(shape, corners.map(|corner| corner.color)),
            Tint::new(shape, corners.map(|corner| corner.dark)),
        );
        Self { light, dark, premultiply }
    }

    #[inline(always)]
    pub(super) fn shade<L: Lanes>(&self, stamps: &[Stamp], grid: Grid, fragments: &mut [Channels<L>]) {
        L::compile(
            #[inline(always)]
            move || {
                let full = Channels::all(FULL_LEVEL);
                for (stamp, fragments) in stamps.iter().zip(fragments.chunks_exact_mut(L::PARTS)) {
                    let corner = grid.corner_of(stamp.tile);
                    for (part, fragment) in fragments.iter_mut().enumerate() {
                        let sample = if self.premultiply { fragment.premultiplied() } else { *fragment };
                        let (light, dark) =
                            (self.light.factors(corner, part), self.dark.factors(corner, part));
                        let white = full - (full - sample.alphas()) * dark.alphas();
                        let shadow = (white - sample) * (dark & Channels::splat(COLOR_BITS));
                        *fragment = (sample * light + shadow).max(Channels::all(0)).min(full);
                    }
                }
            },
        );
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Tint {
    Even(u64),
    /// Each channel's plane. The sums wrap, and come out right wherever the shape is.
    Gradient {
        origin: [u32; 4],
        across: [u32; 4],
        down: [u32; 4],
    },
}

impl Tint {
    fn new(shape: &Shape, colors: [Color; 4]) -> Self {
        if colors == [colors[0]; 4] {
            return Self::Even(factors_of(colors[0]));
        }
        let scale = f64::from(FULL_GRADIENT) / 255.0;
        let plane =
            shape.plane(colors.map(|color| DVec4::from_array(color.to_array().map(f64::from)) * scale));
        let [origin, across, down] = [plane.origin, plane.across, plane.down]
            .map(|part| part.to_array().map(|value| value as i64 as u32));
        Self::Gradient { origin, across, down }
    }

    #[inline(always)]
    fn factors<L: Lanes>(&self, (column, row): (u32, u32), part: usize) -> Channels<L> {
        let (origin, across, down) = match self {
            Self::Even(factors) => return Channels::splat(*factors),
            Self::Gradient { origin, across, down } => (origin, across, down),
        };
        let mut planar = [L::zeroed(); 4];
        for (channel, factors) in planar.iter_mut().enumerate() {
            let change = across[channel].wrapping_mul(column).wrapping_add(down[channel].wrapping_mul(row));
            let values =
                ramp::<L>(origin[channel].wrapping_add(change), across[channel], down[channel], part);
            *factors = values.clamp32(L::zeroed(), L::splat32(FULL_GRADIENT)).shift_right32::<EXTRA_BITS>();
        }
        let [red, green, blue, alpha] = planar;
        Channels((red | green.shift_left32::<16>()).interleave32(blue | alpha.shift_left32::<16>()))
    }
}
