//! WebP's lossless bit stream.
//!
//! The `image-webp` crate can write one too, but with a single predictor and no back-references or colour
//! cache, which makes painted frames about a third larger.

mod bits;
mod prefix_code;
mod tokens;
mod transforms;

use self::bits::Bits;
use self::prefix_code::PrefixCode;
use self::tokens::Token;
use self::transforms::TILE_BITS;

/// Red, green, blue and alpha, or what a transform has made of them.
type Pixel = [u8; 4];

const CACHE_BITS: u32 = 10;
const LENGTH_SYMBOLS: usize = 24;
const DISTANCE_SYMBOLS: usize = 40;

/// `width` and the height are from 1 to 16,384.
pub(super) fn encode(pixels: &[Pixel], width: usize) -> Vec<u8> {
    let predicted = encode_with(pixels, width, true);
    // Pixel art repeats itself exactly, and prediction would hide that.
    let plain = has_few_colors(pixels).then(|| encode_with(pixels, width, false));
    plain.filter(|plain| plain.len() < predicted.len()).unwrap_or(predicted)
}

fn has_few_colors(pixels: &[Pixel]) -> bool {
    let mut colors = std::collections::BTreeSet::new();
    pixels.chunk_by(|a, b| a == b).all(|run| !colors.insert(run[0]) || colors.len() <= 256)
}

fn encode_with(pixels: &[Pixel], width: usize, predict: bool) -> Vec<u8> {
    const SIGNATURE: u32 = 0x2F;
    // Each is a set bit and then the transform's number.
    const PREDICTOR: u32 = 0b001;
    const CROSS_COLOR: u32 = 0b011;
    const SUBTRACT_GREEN: u32 = 0b101;
    let mut bits = Bits::default();
    bits.push(SIGNATURE, 8);
    bits.push(width as u32 - 1, 14);
    bits.push((pixels.len() / width) as u32 - 1, 14);
    // Whether there is alpha, and version 0.
    bits.push(pixels.iter().any(|pixel| pixel[3] != 255).into(), 4);
    let mut pixels = pixels.to_vec();
    if predict {
        bits.push(SUBTRACT_GREEN, 3);
        transforms::subtract_green(&mut pixels);
        let predictors = transforms::predict(&mut pixels, width);
        let multipliers = transforms::decorrelate(&mut pixels, width);
        for (transform, tiles) in [(PREDICTOR, predictors), (CROSS_COLOR, multipliers)] {
            bits.push(transform, 3);
            bits.push(TILE_BITS - 2, 3);
            // No colour cache.
            bits.push(0, 1);
            write_image(&mut bits, &tiles, width.div_ceil(1 << TILE_BITS), 0);
        }
    }
    // No more transforms; a colour cache; one set of codes for the whole picture.
    bits.push(0b10 | CACHE_BITS << 2, 7);
    write_image(&mut bits, &pixels, width, CACHE_BITS);
    bits.finish()
}

fn write_image(bits: &mut Bits, pixels: &[Pixel], width: usize, cache_bits: u32) {
    let tokens = tokens::find(pixels, width, cache_bits);
    let cache_symbols = if cache_bits == 0 { 0 } else { 1 << cache_bits };
    let mut counts = [256 + LENGTH_SYMBOLS + cache_symbols, 256, 256, 256, DISTANCE_SYMBOLS]
        .map(|symbols| vec![0; symbols]);
    for &token in &tokens {
        spell(token, |code, symbol, _| counts[code][symbol] += 1);
    }
    let codes = counts.map(|counts| PrefixCode::write_new(bits, &counts));
    for &token in &tokens {
        spell(token, |code, symbol, (extra, extra_bits)| {
            codes[code].write(bits, symbol);
            bits.push(extra, extra_bits);
        });
    }
}

/// Gives each of a token's symbols, with the number of its code and the plain bits that follow it.
#[inline]
fn spell(token: Token, mut put: impl FnMut(usize, usize, (u32, u32))) {
    match token {
        Token::Literal([r, g, b, a]) => {
            [g, r, b, a].into_iter().enumerate().for_each(|(code, value)| put(code, value.into(), (0, 0)));
        }
        Token::Cached(slot) => put(0, 256 + LENGTH_SYMBOLS + usize::from(slot), (0, 0)),
        Token::Copy { length, distance_code } => {
            let (symbol, extra) = split_number(length.into());
            put(0, 256 + symbol, extra);
            let (symbol, extra) = split_number(distance_code);
            put(4, symbol, extra);
        }
    }
}

/// A number from 1 up, as a symbol for its top two bits, and its other bits.
fn split_number(number: u32) -> (usize, (u32, u32)) {
    let value = number - 1;
    let extra_bits = value.max(2).ilog2() - 1;
    ((2 * extra_bits + (value >> extra_bits)) as usize, (value & ((1 << extra_bits) - 1), extra_bits))
}
