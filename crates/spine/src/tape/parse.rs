//! JSON text to a [`Tape`].

use marionet_core::{Error, ErrorKind, Limits, Result};

use super::{Kind, Node, Span, Tape, line_of};

/// Shallow enough for the smallest stacks, however high the caller's limit is.
const MAX_DEPTH: usize = 512;

/// Every power of ten that an `f64` holds exactly and that a 15-digit number can need.
const POWERS_OF_TEN: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

pub(super) fn parse<'a>(text: &'a str, limits: &Limits) -> Result<Tape<'a>> {
    // Spans are 32-bit, and unescaped strings are addressed as if they followed the text.
    if text.len() > (u32::MAX / 2) as usize {
        return Err(Error::new(ErrorKind::LimitExceeded, "JSON text cannot be longer than 2 GiB"));
    }
    let tape = Tape {
        text,
        unescaped: String::new(),
        nodes: Vec::with_capacity(text.len() / 20),
        numbers: Vec::with_capacity(text.len() / 8),
    };
    let mut parser = Parser { bytes: text.as_bytes(), at: 0, tape, limits };
    parser.document().map_err(|fault| fault.at(line_of(text, parser.at)))?;
    Ok(parser.tape)
}

struct Parser<'a, 'l> {
    limits: &'l Limits,
    bytes: &'a [u8],
    at: usize,
    tape: Tape<'a>,
}

impl Parser<'_, '_> {
    fn document(&mut self) -> Result<()> {
        self.value(None, 0)?;
        // C programs and some archives leave zero bytes after the text.
        while self.at < self.bytes.len() && self.bytes[self.at] <= b' ' {
            self.at += 1;
        }
        if self.at < self.bytes.len() { Err(self.unexpected("the end of the file")) } else { Ok(()) }
    }

    /// The present byte, or 0 at the end.
    #[inline]
    fn byte(&self) -> u8 {
        self.bytes.get(self.at).copied().unwrap_or(0)
    }

    /// Skips white space and returns the byte after it.
    #[inline]
    fn peek(&mut self) -> u8 {
        loop {
            match self.byte() {
                byte if byte > b' ' => return byte,
                b' ' | b'\t' | b'\n' | b'\r' => self.at += 1,
                byte => return byte,
            }
        }
    }

    #[cold]
    fn unexpected(&self, wanted: &str) -> Error {
        match self.tape.text.get(self.at..).and_then(|rest| rest.chars().next()) {
            Some(found) => Error::malformed(format!("expected {wanted}, found {found:?}")),
            None => Error::malformed(format!("the file is cut short: expected {wanted}")),
        }
    }

    #[inline]
    fn value(&mut self, key: Option<Span>, depth: usize) -> Result<()> {
        let first = self.peek();
        let key = key.unwrap_or(Span::new(self.at, 0));
        let (kind, payload) = match first {
            b'0'..=b'9' | b'-' => {
                let start = self.at as u32;
                (Kind::Number, Span { start, len: self.number()?.to_bits() })
            }
            b'"' => (Kind::Text, self.string()?),
            b'{' | b'[' => return self.container(first, key, depth),
            b't' => self.word("true", Kind::True)?,
            b'f' => self.word("false", Kind::False)?,
            b'n' => self.word("null", Kind::Null)?,
            _ => return Err(self.unexpected("a value")),
        };
        self.tape.nodes.push(Node { key, payload, size: 1, kind });
        Ok(())
    }

    fn word(&mut self, word: &str, kind: Kind) -> Result<(Kind, Span)> {
        if !self.bytes[self.at..].starts_with(word.as_bytes()) {
            return Err(self.unexpected("a value"));
        }
        self.at += word.len();
        Ok((kind, Span::default()))
    }

    fn container(&mut self, opener: u8, key: Span, depth: usize) -> Result<()> {
        self.limits.check_nesting(depth + 1)?;
        if depth >= MAX_DEPTH {
            return Err(Error::new(
                ErrorKind::LimitExceeded,
                format!("values are nested over {MAX_DEPTH} deep"),
            ));
        }
        self.at += 1;
        let (kind, closer) = if opener == b'{' { (Kind::Object, b'}') } else { (Kind::Array, b']') };
        if kind == Kind::Array
            && let Some(payload) = self.numbers()?
        {
            self.limits.check_count("numbers in one list", payload.len as usize)?;
            self.tape.nodes.push(Node { key, payload, size: 1, kind: Kind::Numbers });
            return Ok(());
        }
        let index = self.tape.nodes.len();
        self.tape.nodes.push(Node { key, payload: Span::default(), size: 1, kind });
        let mut count = 0;
        if self.peek() != closer {
            loop {
                let key = if kind == Kind::Object { Some(self.key()?) } else { None };
                self.value(key, depth + 1)?;
                count += 1;
                match self.peek() {
                    b',' => self.at += 1,
                    byte if byte == closer => break,
                    _ => {
                        return Err(self.unexpected(if closer == b'}' {
                            "',' or '}'"
                        } else {
                            "',' or ']'"
                        }));
                    }
                }
            }
        }
        self.limits.check_count("values in one list", count as usize)?;
        self.at += 1;
        let size = (self.tape.nodes.len() - index) as u32;
        let node = &mut self.tape.nodes[index];
        (node.payload.len, node.size) = (count, size);
        Ok(())
    }

    #[inline]
    fn key(&mut self) -> Result<Span> {
        if self.peek() != b'"' {
            return Err(self.unexpected("a name in double quotes"));
        }
        let key = self.string()?;
        if self.peek() != b':' {
            return Err(self.unexpected("':'"));
        }
        self.at += 1;
        Ok(key)
    }

    /// Reads an array that holds numbers and nothing else. Any other is left unread.
    fn numbers(&mut self) -> Result<Option<Span>> {
        let (opening, first) = (self.at, self.tape.numbers.len());
        while matches!(self.peek(), b'0'..=b'9' | b'-') {
            let number = self.number()?;
            self.tape.numbers.push(number);
            let separator = self.peek();
            self.at += 1;
            match separator {
                b',' => {}
                b']' => return Ok(Some(Span::new(first, self.tape.numbers.len() - first))),
                _ => break,
            }
        }
        self.at = opening;
        self.tape.numbers.truncate(first);
        Ok(None)
    }

    /// Up to 15 digits and their power of ten are both exact in an `f64`, so one division rounds correctly.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn number(&mut self) -> Result<f32> {
        let (bytes, start) = (self.bytes, self.at);
        let negative = bytes.get(start) == Some(&b'-');
        let first_digit = start + usize::from(negative);
        let mut mantissa = 0;
        let point = add_digits(bytes, first_digit, &mut mantissa);
        let has_fraction = bytes.get(point) == Some(&b'.');
        let end = if has_fraction { add_digits(bytes, point + 1, &mut mantissa) } else { point };
        let decimals = end - point - usize::from(has_fraction);
        let digits = point - first_digit + decimals;
        if !(1..POWERS_OF_TEN.len()).contains(&digits) || matches!(bytes.get(end), Some(b'e' | b'E')) {
            return self.long_number();
        }
        self.at = end;
        let size = (mantissa as f64 / POWERS_OF_TEN[decimals]) as f32;
        Ok(if negative { -size } else { size })
    }

    #[cold]
    fn long_number(&mut self) -> Result<f32> {
        let text = super::number_text(&self.tape.text[self.at..]);
        let Ok(number) = text.parse::<f64>() else { return Err(self.unexpected("a number")) };
        if !(number as f32).is_finite() {
            return Err(Error::malformed(format!("the number {text:.40} is too large")));
        }
        self.at += text.len();
        Ok(number as f32)
    }

    #[inline]
    fn string(&mut self) -> Result<Span> {
        let start = self.at + 1;
        self.at = start;
        self.skip_plain_text();
        if self.byte() != b'"' {
            return self.escaped_string(start);
        }
        self.at += 1;
        Ok(Span::new(start, self.at - 1 - start))
    }

    #[inline]
    fn skip_plain_text(&mut self) {
        let rest = &self.bytes[self.at..];
        self.at += rest.iter().position(|&byte| byte == b'"' || byte == b'\\').unwrap_or(rest.len());
    }

    #[cold]
    fn escaped_string(&mut self, mut plain_from: usize) -> Result<Span> {
        let start = self.tape.unescaped.len();
        loop {
            self.tape.unescaped.push_str(&self.tape.text[plain_from..self.at]);
            match self.byte() {
                b'"' => break,
                b'\\' => self.at += 1,
                _ => return Err(self.unexpected("a closing '\"'")),
            }
            let character = self.escape()?;
            self.tape.unescaped.push(character);
            plain_from = self.at;
            self.skip_plain_text();
        }
        self.at += 1;
        Ok(Span::new(self.bytes.len() + start, self.tape.unescaped.len() - start))
    }

    fn escape(&mut self) -> Result<char> {
        let character = match self.byte() {
            byte @ (b'"' | b'\\' | b'/') => char::from(byte),
            b'b' => '\u{8}',
            b'f' => '\u{c}',
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            b'u' => return self.unicode_escape(),
            // A Windows path typed by hand: the backslash stands for itself.
            _ => return Ok('\\'),
        };
        self.at += 1;
        Ok(character)
    }

    fn unicode_escape(&mut self) -> Result<char> {
        let text = self.tape.text;
        let unit_at = |at: usize| u16::from_str_radix(text.get(at..at + 4)?, 16).ok();
        self.at += 1;
        let first = unit_at(self.at).ok_or_else(|| self.unexpected("four hexadecimal digits"))?;
        self.at += 4;
        let second = unit_at(self.at + 2).filter(|_| self.bytes[self.at..].starts_with(b"\\u"));
        let decoded = char::decode_utf16([first, second.unwrap_or(0)]).next().and_then(Result::ok);
        let character = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
        self.at += 6 * (character.len_utf16() - 1);
        Ok(character)
    }
}

/// Appends the digits from `at` on to `mantissa`, and returns where they end.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn add_digits(bytes: &[u8], mut at: usize, mantissa: &mut i64) -> usize {
    while let Some(digit @ 0..=9) = bytes.get(at).map(|byte| byte.wrapping_sub(b'0')) {
        *mantissa = mantissa.wrapping_mul(10).wrapping_add(i64::from(digit));
        at += 1;
    }
    at
}
