//! What stored version 1 files may hold though JSON forbids it.

/// `text` with these rewritten as JSON: a Windows path's lone backslashes, control characters and halves of
/// surrogate pairs in strings, numbers such as `007` and `1.`, and zero bytes at the end.
pub(crate) fn standardize(text: &str) -> String {
    let (mut rest, mut is_in_string) = (text.trim_end_matches(|last| last <= ' '), false);
    let mut standard = String::with_capacity(rest.len());
    while let Some(first) = rest.chars().next() {
        let (length, replacement) = match first {
            '\\' if is_in_string => escape(rest),
            '\0'..' ' if is_in_string => (1, Some(format!("\\u{:04x}", u32::from(first)))),
            '0'..='9' | '-' if !is_in_string => number(rest),
            _ => (first.len_utf8(), None),
        };
        is_in_string ^= first == '"';
        standard.push_str(replacement.as_deref().unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
    standard
}

/// The length of the escape that `text` starts with, and what must replace it.
fn escape(text: &str) -> (usize, Option<String>) {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    match (text.as_bytes().get(1), unit(0), unit(6)) {
        (_, Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => (12, None),
        (_, Some(0xD800..0xE000), _) => (6, Some(char::REPLACEMENT_CHARACTER.into())),
        (Some(letter), ..) if br#""\/bfnrtu"#.contains(letter) => (2, None),
        _ => (1, Some(r"\\".into())),
    }
}

/// A number in quotes reads as a number or as a name, just as the bare one would.
fn number(text: &str) -> (usize, Option<String>) {
    let length = text.bytes().take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)).count();
    let digits = &text[..length];
    let is_odd =
        digits.parse::<f64>().is_ok_and(f64::is_finite) && serde_json::from_str::<f64>(digits).is_err();
    (length, is_odd.then(|| format!("\"{digits}\"")))
}
