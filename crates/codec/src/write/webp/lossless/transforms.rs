//! Reversible changes that leave mostly small numbers. Two of them have settings for each tile.

use std::ops::Range;

use super::Pixel;

pub(super) const TILE_BITS: u32 = 3;
const TILE: usize = 1 << TILE_BITS;
// The format's numbers for the predictors that are tried. Others gain little for their time.
const LEFT: u8 = 1;
const ABOVE: u8 = 2;
const AVERAGE: u8 = 7;
const NEARER: u8 = 11;
const GRADIENT: u8 = 12;
const PREDICTORS: [u8; 5] = [LEFT, ABOVE, AVERAGE, NEARER, GRADIENT];

/// Roughly the bits that a difference takes, in sixths.
const COSTS: [u8; 256] = {
    let mut costs = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        let size = (byte as u8).cast_signed().unsigned_abs() as u64 + 1;
        costs[byte] = size.pow(6).ilog2() as u8;
        byte += 1;
    }
    costs
};

pub(super) fn subtract_green(pixels: &mut [Pixel]) {
    for [r, g, b, _] in pixels {
        (*r, *b) = (r.wrapping_sub(*g), b.wrapping_sub(*g));
    }
}

/// The rows of each tile, as ranges of pixels.
fn tiles(pixels: usize, width: usize) -> impl Iterator<Item = impl Iterator<Item = Range<usize>> + Clone> {
    let corners = (0..pixels)
        .step_by(width * TILE)
        .flat_map(move |top| (0..width).step_by(TILE).map(move |left| (top, left)));
    corners.map(move |(top, left)| {
        (top..pixels).step_by(width).take(TILE).map(move |row| row + left..row + width.min(left + TILE))
    })
}

/// Replaces each pixel by how it differs from a guess made from its neighbours. Returns each tile's predictor.
pub(super) fn predict(pixels: &mut [Pixel], width: usize) -> Vec<Pixel> {
    let original = pixels.to_vec();
    let mut chosen = PREDICTORS[0];
    let mut settings = Vec::new();
    for rows in tiles(pixels.len(), width) {
        let cost = |predictor: u8| -> u32 {
            let mut cost = 0;
            for row in rows.clone() {
                differences(&original, width, row, predictor, |_, difference| {
                    cost += difference.iter().map(|&byte| u32::from(COSTS[usize::from(byte)])).sum::<u32>();
                });
            }
            cost
        };
        // The last tile's predictor wins a tie, which keeps the settings small and flat areas quick.
        let (kept, mut least) = (chosen, cost(chosen));
        for predictor in PREDICTORS.into_iter().filter(|&predictor| predictor != kept) {
            if let Some(lower) = (least > 0).then(|| cost(predictor)).filter(|&cost| cost < least) {
                (chosen, least) = (predictor, lower);
            }
        }
        for row in rows {
            differences(&original, width, row, chosen, |at, difference| pixels[at] = difference);
        }
        settings.push([0, chosen, 0, 255]);
    }
    settings
}

/// Gives the place of each pixel of a row, and how it differs from its prediction.
#[inline]
fn differences(
    pixels: &[Pixel],
    width: usize,
    mut row: Range<usize>,
    predictor: u8,
    mut put: impl FnMut(usize, Pixel),
) {
    let mut put_after =
        |at: usize, guess: Pixel| put(at, each(|channel| pixels[at][channel].wrapping_sub(guess[channel])));
    // The first column and the first row have one neighbour each.
    if row.start.is_multiple_of(width) {
        put_after(row.start, row.start.checked_sub(width).map_or([0, 0, 0, 255], |above| pixels[above]));
        row.start += 1;
    }
    if row.end <= width {
        return row.for_each(|at| put_after(at, pixels[at - 1]));
    }
    for at in row {
        let (left, above, corner) = (pixels[at - 1], pixels[at - width], pixels[at - width - 1]);
        let guess = match predictor {
            LEFT => left,
            ABOVE => above,
            AVERAGE => each(|c| left[c].midpoint(above[c])),
            NEARER if distance(above, corner) < distance(left, corner) => left,
            NEARER => above,
            _ => each(|c| {
                (i16::from(left[c]) + i16::from(above[c]) - i16::from(corner[c])).clamp(0, 255) as u8
            }),
        };
        put_after(at, guess);
    }
}

#[inline]
fn each(channel: impl FnMut(usize) -> u8) -> Pixel {
    std::array::from_fn(channel)
}

#[inline]
fn distance(a: Pixel, b: Pixel) -> u32 {
    (0..4).map(|channel| u32::from(a[channel].abs_diff(b[channel]))).sum()
}

/// Takes from red and blue what green, and for blue also red, tell of them. Returns each tile's multipliers.
pub(super) fn decorrelate(pixels: &mut [Pixel], width: usize) -> Vec<Pixel> {
    let mut chosen = [0; 3];
    let mut settings = Vec::new();
    let mut tile = Vec::new();
    for rows in tiles(pixels.len(), width) {
        tile.clear();
        tile.extend(rows.clone().flat_map(|row| &pixels[row]).filter(|pixel| pixel[..3] != [0; 3]));
        let cost = |multipliers: &[i8; 3]| -> u32 {
            let each = tile.iter().map(|&pixel| apply(pixel, *multipliers));
            each.map(|[r, _, b, _]| u32::from(COSTS[usize::from(r)] + COSTS[usize::from(b)])).sum()
        };
        // New settings have to be stored, so they must gain more than they cost.
        const SETTINGS_COST: u32 = 60;
        let candidates = [(chosen, 0), ([0; 3], SETTINGS_COST / 4), (fit(&tile), SETTINGS_COST)];
        chosen = candidates
            .into_iter()
            .min_by_key(|(multipliers, extra)| cost(multipliers) + extra)
            .map_or(chosen, |best| best.0);
        rows.for_each(|row| pixels[row].iter_mut().for_each(|pixel| *pixel = apply(*pixel, chosen)));
        let [green_to_red, green_to_blue, red_to_blue] = chosen.map(i8::cast_unsigned);
        settings.push([red_to_blue, green_to_blue, green_to_red, 255]);
    }
    settings
}

/// The multipliers are in 32nds.
#[inline]
fn apply([r, g, b, a]: Pixel, [green_to_red, green_to_blue, red_to_blue]: [i8; 3]) -> Pixel {
    let part = |multiplier: i8, of: u8| ((i16::from(multiplier) * i16::from(of.cast_signed())) >> 5) as u8;
    [
        r.wrapping_sub(part(green_to_red, g)),
        g,
        b.wrapping_sub(part(green_to_blue, g)).wrapping_sub(part(red_to_blue, r)),
        a,
    ]
}

/// The multipliers that leave the least squares.
fn fit(tile: &[Pixel]) -> [i8; 3] {
    let dot = |first: usize, second: usize| -> i64 {
        tile.iter()
            .map(|pixel| i64::from(pixel[first].cast_signed()) * i64::from(pixel[second].cast_signed()))
            .sum()
    };
    // A little is added, so that red and green that move as one still have a solution.
    let (rr, gg) = (dot(0, 0) + 16, dot(1, 1) + 16);
    let (rg, rb, gb) = (dot(0, 1), dot(0, 2), dot(1, 2));
    let determinant = rr * gg - rg * rg;
    let ratio = |above: i64, below: i64| (64 * above + below).div_euclid(2 * below).clamp(-128, 127) as i8;
    [ratio(rg, gg), ratio(gb * rr - rb * rg, determinant), ratio(rb * gg - gb * rg, determinant)]
}
