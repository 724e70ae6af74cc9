//! The colour modes that ETC2 adds to ETC1: T and H for two hues in one block, and planar for gradients.
//!
//! A mode is told by which channel of ETC1's differential colour overflows, and has spare bits to bring that about.

use glam::{IVec3, Vec3};
use marionet_core::Color;

use crate::blocks::etc::{color, h_palette, t_palette};

/// Row by row.
type Texels = [IVec3; 16];

const DIFFERENTIAL: u64 = 1 << 33;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    T,
    H,
    Planar,
}

/// The best block for `texels`, which may be the one that the ETC1 encoder made of them.
pub(super) fn improve(etc1: u64, texels: [Color; 16]) -> u64 {
    /// Two levels in each channel, which the other modes' coarse colours seldom beat.
    const GOOD_ENOUGH: i32 = 16 * 3 * 4;
    let texels = texels.map(rgb);
    let mut best = (error(etc1, &texels), etc1);
    if best.0 <= GOOD_ENOUGH {
        return etc1;
    }
    let planar = in_mode(planar(&texels), Mode::Planar);
    best = best.min((error(planar, &texels), planar));
    // The modes vary each colour's brightness, so texels are also told apart by their hue alone.
    let hues = texels.map(|texel| 3 * texel - texel.element_sum());
    for [one, other] in [&texels, &hues].map(|apart_by| two_colors(&texels, apart_by)) {
        for (first, second) in [(one, other), (other, one)] {
            for distance in 0..8 {
                let (t, h) = (t_colors(first, second, distance), h_colors(first, second, distance));
                for (colors, palette, mode) in [(t, t_palette(t), Mode::T), (h, h_palette(h), Mode::H)] {
                    let (error, choices) = choose(palette, &texels);
                    if error < best.0 {
                        best = (error, in_mode(colors | choices, mode));
                    }
                }
            }
        }
    }
    best.1
}

fn rgb(color: Color) -> IVec3 {
    IVec3::new(color.r.into(), color.g.into(), color.b.into())
}

fn error(block: u64, texels: &Texels) -> i32 {
    let mut decoded = [Color::BLACK; 16];
    color(block, false, &mut decoded);
    decoded.iter().zip(texels).map(|(&decoded, &texel)| rgb(decoded).distance_squared(texel)).sum()
}

/// The error, and the bits that give each texel its nearest colour.
fn choose(palette: [IVec3; 4], texels: &Texels) -> (i32, u64) {
    let palette = palette.map(|color| color.clamp(IVec3::ZERO, IVec3::splat(255)));
    let (mut error, mut choices) = (0, 0);
    for (at, texel) in texels.iter().enumerate() {
        let mut nearest = (i32::MAX, 0);
        for (choice, color) in (0..4_u64).zip(palette) {
            nearest = nearest.min((color.distance_squared(*texel), choice));
        }
        error += nearest.0;
        choices |= ((nearest.1 >> 1) << 16 | nearest.1 & 1) << (at % 4 * 4 + at / 4);
    }
    (error, choices)
}

/// The means of two groups of texels, in four bits for each channel. The groups grow from two far apart.
fn two_colors(texels: &Texels, apart_by: &Texels) -> [[u64; 3]; 2] {
    const ROUNDS: usize = 3;
    let farthest =
        |from: IVec3| apart_by.iter().copied().max_by_key(|to| to.distance_squared(from)).unwrap_or(from);
    let first = farthest(apart_by[0]);
    let mut centres = [first, farthest(first)];
    let means = |of: &Texels, centres: [IVec3; 2]| {
        let mut sums = [(IVec3::ZERO, 0); 2];
        for (value, place) in of.iter().zip(apart_by) {
            let sum = &mut sums
                [usize::from(place.distance_squared(centres[1]) < place.distance_squared(centres[0]))];
            *sum = (sum.0 + *value, sum.1 + 1);
        }
        sums.map(|(sum, count): (IVec3, i32)| sum / count.max(1))
    };
    (1..ROUNDS).for_each(|_| centres = means(apart_by, centres));
    means(texels, centres).map(|mean| ((mean + 8) / 17).to_array().map(|level| level as u64))
}

fn t_colors([r, g, b]: [u64; 3], [r2, g2, b2]: [u64; 3], distance: u64) -> u64 {
    let lone = (r >> 2) << 59 | (r & 3) << 56 | g << 52 | b << 48;
    lone | r2 << 44 | g2 << 40 | b2 << 36 | (distance >> 1) << 34 | (distance & 1) << 32
}

/// The order of the two colours takes the place of the distance's lowest bit.
fn h_colors([r, g, b]: [u64; 3], [r2, g2, b2]: [u64; 3], distance: u64) -> u64 {
    let first = r << 59 | (g >> 1) << 56 | (g & 1) << 52 | (b >> 3) << 51 | (b & 7) << 47;
    first | r2 << 43 | g2 << 39 | b2 << 35 | (distance >> 2) << 34 | (distance >> 1 & 1) << 32
}

/// The plane of least squares, as its colours at the first texel, four texels across and four down.
fn planar(texels: &Texels) -> u64 {
    /// The squares of all sixteen texels' distances from the middle, along one axis.
    const SPREAD: f32 = 20.0;
    const LEVELS: Vec3 = Vec3::new(63.0, 127.0, 63.0);
    let weighted =
        |weight: fn(usize) -> f32| -> Vec3 { (0..16).map(|at| texels[at].as_vec3() * weight(at)).sum() };
    let across = weighted(|at| (at % 4) as f32 - 1.5) / SPREAD;
    let down = weighted(|at| (at / 4) as f32 - 1.5) / SPREAD;
    let origin = weighted(|_| 1.0 / 16.0) - 1.5 * (across + down);
    let [[r, g, b], [rh, gh, bh], [rv, gv, bv]] = [origin, origin + 4.0 * across, origin + 4.0 * down]
        .map(|color| (color / 255.0 * LEVELS).round().min(LEVELS).to_array().map(|level| level as u64));
    let origin =
        r << 57 | (g >> 6) << 56 | (g & 63) << 49 | (b >> 5) << 48 | (b >> 3 & 3) << 43 | (b & 7) << 39;
    origin | (rh >> 1) << 34 | (rh & 1) << 32 | gh << 25 | bh << 19 | rv << 13 | gv << 6 | bv
}

/// Sets the spare bits so that the block is read in this mode.
fn in_mode(fields: u64, mode: Mode) -> u64 {
    let spare: &[u32] = match mode {
        Mode::T => &[63, 62, 61, 58],
        Mode::H => &[63, 55, 54, 53, 50],
        Mode::Planar => &[63, 55, 47, 46, 45, 42],
    };
    let read_as = |block: u64| {
        let overflows = |byte: u8| !(0..32).contains(&((byte >> 3) as i8 + ((byte << 5) as i8 >> 5)));
        let mut channels = [Mode::T, Mode::H, Mode::Planar].into_iter().zip(block.to_be_bytes());
        channels.find_map(|(mode, byte)| overflows(byte).then_some(mode))
    };
    let with = |set: u64| {
        (0..).zip(spare).fold(fields | DIFFERENTIAL, |block, (at, bit)| block | (set >> at & 1) << bit)
    };
    let mut blocks = (0..1 << spare.len()).map(with);
    blocks
        .find(|&block| read_as(block) == Some(mode))
        .expect("the format leaves enough spare bits for any fields")
}
