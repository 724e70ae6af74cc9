//! Finding where things end. Most names and numbers are short, so eight bytes are tested at once.

const ONES: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = 0x80 * ONES;

/// The eight bytes from `at`, the first one lowest.
#[inline(always)]
pub(super) fn eight_at(bytes: &[u8], at: usize) -> Option<u64> {
    bytes.get(at..at + 8)?.first_chunk().copied().map(u64::from_le_bytes)
}

/// The lowest bit of the result is in the first byte that is `byte`.
#[inline(always)]
fn equal(eight: u64, byte: u8) -> u64 {
    let differences = eight ^ (u64::from(byte) * ONES);
    differences.wrapping_sub(ONES) & !differences & HIGH_BITS
}

/// Where among eight bytes the first quote or backslash is, or 8.
#[inline(always)]
pub(super) fn first_stop(eight: u64) -> usize {
    (equal(eight, b'"') | equal(eight, b'\\')).trailing_zeros() as usize / 8
}

/// The next quote or backslash, or the end.
#[inline(always)]
pub(super) fn plain_text_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(eight) = eight_at(bytes, at) {
        if let stop @ ..8 = first_stop(eight) {
            return at + stop;
        }
        at += 8;
    }
    (at..bytes.len()).find(|&at| matches!(bytes[at], b'"' | b'\\')).unwrap_or(bytes.len())
}

/// The number at `at` and its end, if it is a plain decimal of up to seven characters after its sign, as nearly all
/// in an export are. Its digits and their power of ten are exact in an `f32`, so one division gives the very
/// number that `std` does. All others are left to `std`, whose parser takes a third of a whole load if it is
/// given these too.
#[inline(always)]
pub(super) fn short_decimal(bytes: &[u8], at: usize) -> Option<(f32, usize)> {
    const POWERS_OF_TEN: [f32; 8] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];
    let is_negative = bytes.get(at) == Some(&b'-');
    let start = at + usize::from(is_negative);
    let eight = eight_at(bytes, start)?;
    let digits = eight ^ (u64::from(b'0') * ONES);
    let others = (digits.wrapping_add((0x80 - 10) * ONES) | digits) & HIGH_BITS;
    let first_other = |others: u64| others.trailing_zeros() / 8;
    let byte = |place: u32| eight.wrapping_shr(8 * place) as u8;

    let whole = first_other(others);
    let has_point = byte(whole) == b'.';
    let length = first_other(others & others.wrapping_sub(has_point.into()));
    if whole == 0 || length == 8 || byte(length) | 0x20 == b'e' {
        return None;
    }
    let (count, before_point) = (length - u32::from(has_point), (1 << (8 * whole)) - 1);
    let joined = (digits & before_point) | (digits >> 8 & !before_point);
    let size =
        digits_to_integer(joined << (64 - 8 * count)) as f32 / POWERS_OF_TEN[(count - whole) as usize % 8];
    Some((f32::from_bits(size.to_bits() | u32::from(is_negative) << 31), start + length as usize))
}

/// Reads short decimals that are each followed by a comma, while `numbers` has room. Returns where it stopped.
#[inline(never)]
pub(super) fn read_short_decimals(bytes: &[u8], mut at: usize, numbers: &mut Vec<f32>) -> usize {
    while numbers.len() < numbers.capacity()
        && let Some((number, end)) = short_decimal(bytes, at)
        && bytes.get(end) == Some(&b',')
    {
        numbers.push(number);
        at = end + 1;
    }
    at
}

/// Joins eight digits, the first one lowest, into pairs, then fours, then one number.
#[inline(always)]
fn digits_to_integer(digits: u64) -> i32 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i32
}

/// The end of the characters that can belong to a number.
pub(super) fn number_end(bytes: &[u8], at: usize) -> usize {
    at + bytes[at..]
        .iter()
        .take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E'))
        .count()
}

/// The end of the comment that starts at `at`, if one does.
pub(crate) fn comment_end(bytes: &[u8], at: usize) -> Option<usize> {
    let length = match bytes.get(at..)? {
        [b'/', b'/', rest @ ..] => rest.iter().position(|byte| b"\n\r".contains(byte)),
        [b'/', b'*', rest @ ..] => rest.windows(2).position(|pair| pair == b"*/").map(|length| length + 2),
        _ => return None,
    };
    Some(length.map_or(bytes.len(), |length| at + 2 + length))
}

/// The end of white space and comments.
pub(crate) fn blank_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        at = bytes.len() - bytes[at..].trim_ascii_start().len();
        let Some(end) = comment_end(bytes, at) else { return at };
        at = end;
    }
}

/// Whether the first member's name has no quotes, as in the editor's "JavaScript" and "Minimal" formats.
pub(super) fn has_unquoted_names(bytes: &[u8]) -> bool {
    let opener = blank_end(bytes, 0);
    bytes.get(opener) == Some(&b'{')
        && bytes.get(blank_end(bytes, opener + 1)).is_some_and(u8::is_ascii_alphabetic)
}
