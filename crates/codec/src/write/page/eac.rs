//! The alpha half of an ETC2 block: a base, and one of sixteen tables of eight steps, scaled.

use crate::blocks::etc::ALPHA_STEPS;

/// The block for sixteen alphas, which are listed column by column.
pub(super) fn encode(alphas: [u8; 16]) -> u64 {
    /// The only table with a step of zero.
    const FLAT_TABLE: usize = 13;
    let (least, most) = alphas.iter().fold((255, 0), |(least, most), &a| (least.min(a), most.max(a)));
    let (least, most) = (i32::from(least), i32::from(most));
    let mut best = fit(alphas, (least + most + 1) / 2, 1, FLAT_TABLE);
    for (table, steps) in ALPHA_STEPS.iter().enumerate() {
        let reach = -i32::from(steps[3]);
        let near = (most - least) / (2 * reach - 1);
        for scale in near.max(1)..=(near + 2).min(15) {
            // Centred, or with an outermost step on the least or the most.
            for base in [(least + most + scale) / 2, least + reach * scale, most - (reach - 1) * scale] {
                if best.0 == 0 {
                    return best.1;
                }
                best = best.min(fit(alphas, base.clamp(0, 255), scale, table));
            }
        }
    }
    best.1
}

/// The error and the block.
fn fit(alphas: [u8; 16], base: i32, scale: i32, table: usize) -> (i32, u64) {
    /// Specks in the clear and holes in the solid show most.
    const WEIGHT_OF_ENDS: i32 = 8;
    let levels: [i32; 8] = std::array::from_fn(|choice| {
        let down = i32::from(ALPHA_STEPS[table][choice % 4]);
        (base + scale * if choice < 4 { down } else { -down - 1 }).clamp(0, 255)
    });
    let (mut error, mut block) = (0, (base << 8 | scale << 4) as u64 | table as u64);
    for alpha in alphas {
        let mut nearest = (i32::MAX, 0);
        for (choice, level) in levels.iter().enumerate() {
            nearest = nearest.min(((level - i32::from(alpha)).abs(), choice));
        }
        error += nearest.0 * nearest.0 * if matches!(alpha, 0 | 255) { WEIGHT_OF_ENDS } else { 1 };
        block = block << 3 | nearest.1 as u64;
    }
    (error, block)
}
