//! JSON text to a [`Tape`].
//!
//! Each step takes the offset where it starts and returns where it ends, which keeps that in a register.

use marionet_core::{Budget, Error, ErrorKind, Limits, Reserved, Result, text};

use super::scan::{
    blank_end, comment_end, eight_at, first_stop, has_unquoted_names, number_end, plain_text_end,
    read_short_decimals, short_decimal,
};
use super::{Key, Kind, Node, Span, Tag, Tape, to_number};

/// Shallow enough for the smallest stacks, however high the caller's limit is.
const MAX_DEPTH: usize = 512;

pub(super) fn parse<'a>(text: &'a str, limits: &Limits, budget: &Budget) -> Result<Tape<'a>> {
    // Spans are 32-bit, and unescaped strings are addressed as if they followed the text.
    if text.len() > (u32::MAX / 2) as usize {
        return Err(Error::new(ErrorKind::LimitExceeded, "JSON text cannot be longer than 2 GiB"));
    }
    let mut tape = Tape { text, ..Tape::default() };
    grow(&mut tape.nodes, text.len() / 20, budget, &mut tape.memory)?;
    grow(&mut tape.numbers, text.len() / 8, budget, &mut tape.memory)?;
    let mut parser = Parser { limits, budget, is_lenient: has_unquoted_names(text.as_bytes()), tape };
    parser.document().map(|()| parser.tape)
}

#[cold]
fn grow<T>(list: &mut Vec<T>, least: usize, budget: &Budget, memory: &mut Vec<Reserved>) -> Result<()> {
    let more = list.capacity().max(least).max(16);
    memory.push(budget.reserve("its JSON", more as u64 * size_of::<T>() as u64)?);
    list.reserve_exact(more);
    Ok(())
}

pub(super) struct Parser<'a, 'l> {
    limits: &'l Limits,
    pub(super) budget: &'l Budget,
    /// Whether it is in one of the editor's own formats. Standard JSON is held to the standard, so that a lost
    /// quote or comma is a fault on its line and not a member with an odd name.
    is_lenient: bool,
    pub(super) tape: Tape<'a>,
}

impl Parser<'_, '_> {
    fn document(&mut self) -> Result<()> {
        let start = self.skip_blanks(0);
        let end = self.value(start, Key::element(start), 0)?;
        let mut at = self.skip_blanks(end);
        // C programs and some archives leave zero bytes after the text.
        at += self.bytes()[at..].iter().take_while(|&&byte| byte <= b' ').count();
        if at < self.bytes().len() { Err(self.unexpected(at, "the end of the file")) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> &[u8] {
        self.tape.text.as_bytes()
    }

    /// 0 at the end.
    #[inline(always)]
    pub(super) fn byte(&self, at: usize) -> u8 {
        self.bytes().get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn skip_blanks(&self, at: usize) -> usize {
        match self.byte(at) {
            ..=b' ' | b'/' => self.skip_some_blanks(at),
            _ => at,
        }
    }

    #[inline(never)]
    fn skip_some_blanks(&self, at: usize) -> usize {
        let bytes = self.bytes();
        if self.is_lenient {
            blank_end(bytes, at)
        } else {
            bytes.len() - bytes[at..].trim_ascii_start().len()
        }
    }

    #[cold]
    fn placed(&self, at: usize, fault: Error) -> Error {
        fault.at(text::place(self.tape.text, at))
    }

    #[cold]
    pub(super) fn unexpected(&self, at: usize, wanted: &str) -> Error {
        let fault = match self.tape.text.get(at..).and_then(|rest| rest.chars().next()) {
            None => Error::malformed(format!("the file is cut short: expected {wanted}")),
            Some(_) if comment_end(self.bytes(), at).is_some() => {
                Error::malformed("JSON cannot hold comments").with_help("remove the comment")
            }
            Some('\0') => Error::malformed(format!("expected {wanted}, found a zero byte"))
                .with_help("save the file as UTF-8"),
            Some(found) => Error::malformed(format!("expected {wanted}, found {found:?}")),
        };
        self.placed(at, fault)
    }

    #[inline(always)]
    fn push(&mut self, key: Key, kind: Kind, payload: Span) -> Result<()> {
        let Tape { nodes, memory, .. } = &mut self.tape;
        if nodes.len() == nodes.capacity() {
            grow(nodes, 0, self.budget, memory)?;
        }
        nodes.push(Node { key, payload, size: 1, kind });
        Ok(())
    }

    #[inline(always)]
    fn value(&mut self, at: usize, key: Key, depth: usize) -> Result<usize> {
        let (kind, (payload, end)) = match self.byte(at) {
            b'"' => (Kind::Text, self.quoted(at)?),
            b'{' => return self.object(at, key, depth + 1),
            b'[' => return self.array(at, key, depth + 1),
            b'0'..=b'9' | b'-' if !self.is_lenient => {
                let (number, end) = self.number(at);
                (Kind::Number, (Span { start: at as u32, len: number.to_bits() }, end))
            }
            _ => return self.unquoted_value(at, key),
        };
        self.push(key, kind, payload).map(|()| end)
    }

    /// `true`, `false` or `null`, or in the editor's formats anything up to the next separator.
    fn unquoted_value(&mut self, at: usize, key: Key) -> Result<usize> {
        let bytes = self.bytes();
        let ends_value = |&end: &usize| match bytes[end] {
            b',' | b'}' | b']' | b'\n' | b'\r' => true,
            _ if self.is_lenient => comment_end(bytes, end).is_some(),
            byte => !byte.is_ascii_alphabetic(),
        };
        let word = bytes[at..(at..bytes.len()).find(ends_value).unwrap_or(bytes.len())].trim_ascii_end();
        let end = at + word.len();
        let kind = match word {
            b"true" => Kind::True,
            b"false" => Kind::False,
            b"null" => Kind::Null,
            [b'0'..=b'9' | b'-', ..] if number_end(bytes, at) == end => Kind::Number,
            [_, ..] if self.is_lenient => Kind::Text,
            _ => return Err(self.unexpected(if end == bytes.len() { end } else { at }, "a value")),
        };
        let payload = match kind {
            Kind::Number => Span { start: at as u32, len: self.any_number(at).0.to_bits() },
            _ => self.unescaped(at, end)?,
        };
        self.push(key, kind, payload).map(|()| end)
    }

    /// NaN for what only looks like a number, such as a version. That is a fault once it is used as one.
    #[inline(always)]
    fn number(&self, at: usize) -> (f32, usize) {
        short_decimal(self.bytes(), at).unwrap_or_else(|| self.any_number(at))
    }

    #[inline(never)]
    fn any_number(&self, at: usize) -> (f32, usize) {
        let end = number_end(self.bytes(), at);
        (to_number(&self.tape.text[at..end]).map_or(f32::NAN, |number| number as f32), end)
    }

    #[inline(always)]
    fn quoted(&mut self, quote: usize) -> Result<(Span, usize)> {
        let start = quote + 1;
        let end = plain_text_end(self.bytes(), start);
        if self.byte(end) == b'"' {
            Ok((Span::between(start, end), end + 1))
        } else {
            self.escaped(start, end)
        }
    }

    #[cold]
    fn escaped(&mut self, start: usize, mut end: usize) -> Result<(Span, usize)> {
        while self.byte(end) == b'\\' {
            end = plain_text_end(self.bytes(), end + 2);
        }
        if self.byte(end) != b'"' {
            return Err(self.unexpected(end, "a closing '\"'"));
        }
        Ok((self.unescaped(start, end)?, end + 1))
    }

    /// A member's name and its colon.
    #[inline(always)]
    fn key(&mut self, at: usize) -> Result<(Key, usize)> {
        if let Some([b'"', after @ ..]) = self.bytes().get(at..at + 11)
            && let Some(letters) = eight_at(after, 0)
            && let length @ ..8 = first_stop(letters)
            && after[length..].starts_with(b"\":")
        {
            let name = Span::between(at + 1, at + 1 + length);
            return Ok((Key { tag: Tag::new(letters, length), name }, at + length + 3));
        }
        self.any_key(at)
    }

    #[inline(never)]
    fn any_key(&mut self, at: usize) -> Result<(Key, usize)> {
        let (key, end) = if self.byte(at) == b'"' {
            let (name, end) = self.quoted(at)?;
            let tag = Tag::within(self.bytes(), name).unwrap_or_else(|| Tag::of(self.tape.string(name)));
            (Key { tag, name }, end)
        } else {
            self.unquoted_key(at)?
        };
        let colon = self.skip_blanks(end);
        if self.byte(colon) == b':' { Ok((key, colon + 1)) } else { Err(self.unexpected(colon, "':'")) }
    }

    /// The editor leaves a name unquoted even if it ends in a space, so only the tag is trimmed.
    fn unquoted_key(&mut self, at: usize) -> Result<(Key, usize)> {
        if !self.is_lenient || matches!(self.byte(at), b':' | b',' | b'}' | 0) {
            return Err(
                self.unexpected(at, if self.is_lenient { "a name" } else { "a name in double quotes" })
            );
        }
        let end = at + self.bytes()[at..].iter().take_while(|byte| !b":\n\r".contains(byte)).count();
        let name = self.unescaped(at, end)?;
        Ok((Key { tag: Tag::of(self.tape.string(name).trim_ascii_end()), name }, end))
    }

    fn object(&mut self, opener: usize, key: Key, depth: usize) -> Result<usize> {
        let index = self.open(opener, key, Kind::Object, depth)?;
        let (mut at, mut count, mut filter) = (self.skip_blanks(opener + 1), 0, 0);
        let mut is_open = self.byte(at) != b'}';
        while is_open {
            let (key, end) = self.key(at)?;
            let end = self.value(self.skip_blanks(end), key, depth)?;
            (count, filter) = (count + 1, filter | key.tag.filter_bit());
            (at, is_open) = self.next_child(end, b'}')?;
        }
        self.close(at, index, Span { start: filter, len: count })
    }

    fn array(&mut self, opener: usize, key: Key, depth: usize) -> Result<usize> {
        let index = self.open(opener, key, Kind::Array, depth)?;
        let (mut at, mut count) = (self.skip_blanks(opener + 1), 0);
        // In the editor's formats, `[1, 2]` can be a list of names.
        if !self.is_lenient
            && let Some((numbers, closer)) = self.numbers(at)?
        {
            self.tape.nodes[index].kind = Kind::Numbers;
            return self.close(closer, index, numbers);
        }
        let mut is_open = self.byte(at) != b']';
        while is_open {
            let end = self.value(at, Key::element(at), depth)?;
            count += 1;
            (at, is_open) = self.next_child(end, b']')?;
        }
        self.close(at, index, Span { start: 0, len: count })
    }

    #[inline(always)]
    fn open(&mut self, at: usize, key: Key, kind: Kind, depth: usize) -> Result<usize> {
        if depth > self.limits.nesting.min(MAX_DEPTH) {
            let too_deep =
                Error::new(ErrorKind::LimitExceeded, format!("values are nested over {MAX_DEPTH} deep"));
            return Err(self.placed(at, self.limits.check_nesting(depth).err().unwrap_or(too_deep)));
        }
        self.push(key, kind, Span::default()).map(|()| self.tape.nodes.len() - 1)
    }

    /// After a child that ends at `end`: where the next one starts and `true`, or where the closer is.
    #[inline(always)]
    fn next_child(&self, end: usize, closer: u8) -> Result<(usize, bool)> {
        match self.bytes().get(end..end + 2) {
            Some([b',', b'"' | b'{']) => return Ok((end + 1, true)),
            Some(&[byte, _]) if byte == closer => return Ok((end, false)),
            _ => {}
        }
        let at = self.skip_blanks(end);
        match self.byte(at) {
            b',' => {
                let next = self.skip_blanks(at + 1);
                Ok((next, !(self.is_lenient && self.byte(next) == closer)))
            }
            byte if byte == closer => Ok((at, false)),
            _ if self.is_lenient && self.bytes()[end..at].iter().any(|byte| b"\n\r".contains(byte)) => {
                Ok((at, true))
            }
            _ => Err(self.unexpected(at, if closer == b'}' { "',' or '}'" } else { "',' or ']'" })),
        }
    }

    #[inline(always)]
    fn close(&mut self, closer: usize, index: usize, payload: Span) -> Result<usize> {
        let counted = self.limits.check_count("values in one list", payload.len as usize);
        counted.map_err(|fault| self.placed(closer, fault))?;
        let size = (self.tape.nodes.len() - index) as u32;
        let node = &mut self.tape.nodes[index];
        (node.payload, node.size) = (payload, size);
        Ok(closer + 1)
    }

    /// Reads the elements of an array up to its closer, if all are sound numbers. Any other is left unread.
    #[inline(always)]
    fn numbers(&mut self, mut at: usize) -> Result<Option<(Span, usize)>> {
        let first = self.tape.numbers.len();
        while matches!(self.byte(at), b'0'..=b'9' | b'-') {
            let after_run = read_short_decimals(self.tape.text.as_bytes(), at, &mut self.tape.numbers);
            at = self.skip_blanks(after_run);
            let (number, end) = self.number(at);
            if number.is_nan() || !matches!(self.byte(at), b'0'..=b'9' | b'-') {
                break;
            }
            let Tape { numbers, memory, .. } = &mut self.tape;
            if numbers.len() == numbers.capacity() {
                grow(numbers, 0, self.budget, memory)?;
            }
            numbers.push(number);
            at = self.skip_blanks(end);
            match self.byte(at) {
                b',' => at = self.skip_blanks(at + 1),
                b']' => return Ok(Some((Span::between(first, self.tape.numbers.len()), at))),
                _ => break,
            }
        }
        self.tape.numbers.truncate(first);
        Ok(None)
    }
}
