//! Decimal numbers in text.

/// As `str::parse`, but the words `inf` and `NaN` may be refused.
///
/// The standard parser brings a 10 KB table, which WebAssembly is spared because it is downloaded.
pub fn parse(text: &str) -> Option<f64> {
    if cfg!(target_family = "wasm") { parse_without_table(text) } else { text.parse().ok() }
}

/// Works in 120 bits or more, so it rounds as the standard one does unless 30 digits fail to break a tie.
fn parse_without_table(text: &str) -> Option<f64> {
    const FULL: u128 = 1 << 120;
    let (sign, text) = match text.strip_prefix('-') {
        Some(rest) => (-1.0, rest),
        None => (1.0, text.strip_prefix('+').unwrap_or(text)),
    };
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let (mut mantissa, mut tens) = (0u128, i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64);
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(10)?);
        if mantissa < FULL {
            mantissa = mantissa * 10 + digit;
        } else {
            tens += 1;
        }
    }
    let mut twos = 0;
    // Beyond this any mantissa gives zero or infinity.
    for _ in 0..tens.abs().min(400) {
        let zeros = mantissa.leading_zeros() as i32;
        let shift = if tens < 0 { zeros.min(127) } else { zeros - 4 };
        mantissa = if shift < 0 { mantissa >> -shift } else { mantissa << shift };
        mantissa = if tens < 0 { mantissa / 10 } else { mantissa * 10 };
        twos -= shift;
    }
    let factor = if twos < 0 { 0.5 } else { 2.0 };
    Some((0..twos.abs().min(1400)).fold(sign * mantissa as f64, |number, _| number * factor))
}

#[cfg(test)]
mod tests {
    use super::parse_without_table;

    #[test]
    fn both_parsers_read_the_same_numbers_and_refuse_the_same_text() {
        let odd =
            "0 -0 +1 .5 5. 1e3 1E-3 1e+300 1e999 1e-999 0e999 9007199254740993 0.1 . - e5 1e 1x 1.2.3 --1";
        let mut texts: Vec<String> = odd.split(' ').chain([""]).map(String::from).collect();
        for step in 1..4000 {
            let number = f64::from(step).sqrt() * 1.17f64.powi(step - 2000);
            texts.extend([format!("{number}"), format!("{:e}", -number), format!("{number:.45e}")]);
        }
        for text in texts {
            let standard = text.parse().ok().map(f64::to_bits);
            assert_eq!(parse_without_table(&text).map(f64::to_bits), standard, "{text}");
        }
    }
}
