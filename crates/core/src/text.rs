//! Text files as editors really save them.

use std::borrow::Cow;

use crate::{Error, Result};

/// The text of a UTF-8 or UTF-16 file, without its byte-order mark.
///
/// UTF-16 without a mark is told by the zero half of its first character, which in all our formats is ASCII.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0x7F, 0, _, _, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7F, _, _, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => Ok(text.trim_start_matches('\u{FEFF}').into()),
            Err(fault) => Err(Error::malformed("the text is not UTF-8 or UTF-16")
                .at(format!("line {}", line_at(bytes, fault.valid_up_to())))
                .with_help("save the file as UTF-8")),
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>> {
    let (pairs, odd_byte) = bytes.as_chunks();
    match char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>() {
        Ok(text) if odd_byte.is_empty() => Ok(text.into()),
        _ => Err(Error::malformed("the UTF-16 text is damaged or cut short")),
    }
}

/// The line, counted from 1, that the byte at `offset` is on. Lines end with LF, CR LF or CR.
pub fn line_at(bytes: &[u8], offset: usize) -> usize {
    let ends_line =
        |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
    1 + (0..offset.min(bytes.len())).filter(ends_line).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "{\"名\": 1}";
        let marked = format!("\u{FEFF}{text}");
        for source in [text, &marked] {
            let little: Vec<u8> = source.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = source.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [source.as_bytes(), &little, &big] {
                assert_eq!(decode(bytes).unwrap(), text);
            }
        }
    }

    #[test]
    fn another_encoding_is_refused_with_its_line() {
        assert_eq!(decode(b"a\r\nb\rcaf\xE9\n").unwrap_err().place(), Some("line 3"));
    }
}
