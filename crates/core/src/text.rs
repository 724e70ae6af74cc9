//! Text files as editors really save them.

use std::borrow::Cow;

use crate::{Error, Result};

/// The text of a file: UTF-8, or UTF-16 where a byte-order mark says so.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, is_damaged) = decode_lossy(bytes);
    if !is_damaged {
        return Ok(text);
    }
    let line = line_at(text.as_bytes(), text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
    Err(Error::malformed("the text is not UTF-8 or UTF-16")
        .at(format!("line {line}"))
        .with_help("save the file as UTF-8"))
}

/// As [`decode`], with U+FFFD for what is not text, and whether there was any such.
pub fn decode_lossy(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    (text, is_damaged)
}

/// Each byte as the character of that number, which loses nothing. It is for plists that are not UTF-8.
pub fn decode_latin1(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::mem::decode_latin1(bytes)
}

/// `line 3`, or `line 1, column 5000` where lines are too long to search by eye.
pub fn place(text: &str, offset: usize) -> String {
    let line = line_at(text.as_bytes(), offset);
    let before = &text[..text.floor_char_boundary(offset)];
    let column = before.chars().rev().take_while(|letter| !matches!(letter, '\n' | '\r')).count() + 1;
    if column > 80 { format!("line {line}, column {column}") } else { format!("line {line}") }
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
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), marked.as_bytes(), &little, &big] {
            assert_eq!(decode(bytes).unwrap(), text);
        }
    }

    #[test]
    fn another_encoding_is_refused_with_its_line() {
        assert_eq!(decode(b"a\r\nb\rcaf\xE9\n").unwrap_err().place(), Some("line 3"));
    }
}
