//! The strings in which plists hold numbers, pairs and rectangles. One of the wrong shape is all zeros.

use glam::Vec2;

/// The longest decimal number that `text` starts with, or 0.
pub(crate) fn leading_number(text: &str) -> f32 {
    let text = text.trim_ascii_start();
    let bytes = text.as_bytes();
    let after_sign = |at: usize| at + usize::from(matches!(bytes.get(at), Some(b'+' | b'-')));
    let after_digits = |at: usize| at + bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = after_digits(after_sign(0));
    if bytes.get(end) == Some(&b'.') {
        end = after_digits(end + 1);
    }
    if matches!(bytes.get(end), Some(b'e' | b'E')) {
        let exponent = after_sign(end + 1);
        if after_digits(exponent) > exponent {
            end = after_digits(exponent);
        }
    }
    text[..end].parse().unwrap_or(0.0)
}

/// `{a,b}`, if `text` holds that, and what follows it.
fn take_pair(text: &str) -> Option<(Vec2, &str)> {
    let (before, rest) = text.split_once('}')?;
    let (_, inside) = before.split_once('{')?;
    let (first, second) = inside.split_once(',')?;
    let is_pair = !first.is_empty() && !second.is_empty() && !second.contains(',') && !inside.contains('{');
    is_pair.then(|| (Vec2::new(leading_number(first), leading_number(second)), rest))
}

/// `{a,b}`
pub(crate) fn pair(text: &str) -> Option<Vec2> {
    take_pair(text).map(|(pair, _)| pair)
}

/// `{{x,y},{w,h}}`, as its corner and its size.
pub(crate) fn rectangle(text: &str) -> Option<(Vec2, Vec2)> {
    let (corner, rest) = take_pair(text.split_once('{')?.1)?;
    let (size, rest) = take_pair(rest.trim_ascii_start().strip_prefix(',')?)?;
    rest.contains('}').then_some((corner, size))
}

/// Integers between white space, up to the first text that is not one.
pub(crate) fn integers(text: &str) -> Vec<i32> {
    let mut integers = Vec::new();
    for word in text.split_ascii_whitespace() {
        let sign = usize::from(word.starts_with(['+', '-']));
        let end = sign + word.bytes().skip(sign).take_while(u8::is_ascii_digit).count();
        let Ok(integer) = word[..end].parse() else { break };
        integers.push(integer);
        if end < word.len() {
            break;
        }
    }
    integers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_its_longest_leading_number() {
        for (text, value) in [
            ("{+1.5,-2e1}", [1.5, -20.0]),
            ("{a,2px}", [0.0, 2.0]),
            ("{ ,2}", [0.0, 2.0]),
            ("size {.5, 3e} px", [0.5, 3.0]),
            ("{1.23456789e2,7.}", [123.456_79, 7.0]),
        ] {
            assert_eq!(pair(text), Some(value.into()), "{text}");
        }
        assert_eq!(rectangle("{ { 1 , 2 } , { 3 , 4 } }"), Some((Vec2::new(1.0, 2.0), Vec2::new(3.0, 4.0))));
    }

    #[test]
    fn other_shapes_hold_nothing() {
        for text in ["", "1,2", "{1}", "{,2}", "{1,2,3}", "{{1,2},{3,4}", "{{1,2},{3}}", "}1,2{"] {
            assert_eq!((pair(text), rectangle(text)), (None, None), "{text}");
        }
    }

    #[test]
    fn a_list_ends_at_the_first_text_that_is_not_an_integer() {
        assert_eq!(integers(" 1\n-2\t+3 x 4"), [1, -2, 3]);
        assert_eq!(integers("1 2.5 3"), [1, 2]);
    }
}
