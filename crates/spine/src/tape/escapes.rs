//! Backslashes in names and strings.

use marionet_core::Result;

use super::Span;
use super::parse::Parser;

impl Parser<'_, '_> {
    /// The text from `start` to `end`, with each escape replaced by what it stands for.
    pub(super) fn unescaped(&mut self, start: usize, end: usize) -> Result<Span> {
        let text = self.tape.text;
        let mut rest = &text[start..end];
        if !rest.as_bytes().contains(&b'\\') {
            return Ok(Span::between(start, end));
        }
        if self.tape.unescaped.capacity() == 0 {
            self.tape.memory.push(self.budget.reserve("its JSON", (text.len() - start) as u64)?);
            self.tape.unescaped.reserve_exact(text.len() - start);
        }
        let first = self.tape.unescaped.len();
        while let Some((plain, after)) = rest.split_once('\\') {
            let fault = || self.unexpected(end - after.len() + 1, "four hexadecimal digits");
            let (character, length) = escape(after).ok_or_else(fault)?;
            self.tape.unescaped.push_str(plain);
            self.tape.unescaped.push(character);
            rest = &after[length..];
        }
        self.tape.unescaped.push_str(rest);
        Ok(Span::between(text.len() + first, text.len() + self.tape.unescaped.len()))
    }
}

/// What the text after a backslash stands for, and how many bytes of it that takes.
fn escape(after: &str) -> Option<(char, usize)> {
    let character = match after.as_bytes().first() {
        Some(&byte @ (b'"' | b'\\' | b'/')) => char::from(byte),
        Some(b'b') => '\u{8}',
        Some(b'f') => '\u{c}',
        Some(b'n') => '\n',
        Some(b'r') => '\r',
        Some(b't') => '\t',
        Some(b'u') => return unicode_escape(after),
        // A Windows path typed by hand: the backslash stands for itself.
        _ => return Some(('\\', 0)),
    };
    Some((character, 1))
}

fn unicode_escape(after: &str) -> Option<(char, usize)> {
    let unit_at = |at: usize| u16::from_str_radix(after.get(at..at + 4)?, 16).ok();
    let second = unit_at(7).filter(|_| after.get(5..7) == Some("\\u"));
    let decoded = char::decode_utf16([unit_at(1)?, second.unwrap_or(0)]).next().and_then(Result::ok);
    let character = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
    Some((character, 6 * character.len_utf16() - 1))
}
