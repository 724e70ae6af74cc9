//! One pass over the text that builds nothing, and finds bad syntax and whatever is over a limit.

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;

use marionet_core::{Error, ErrorKind, Limits, Result, text};
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// Shallow enough for the smallest stacks, however high the caller's limit is.
const MOST_NESTING: usize = 512;

pub(crate) fn check(text: &str, limits: &Limits) -> Result<()> {
    let exceeded = Cell::new(None);
    let mut parser = serde_json::Deserializer::from_str(text);
    parser.disable_recursion_limit();
    let walked = Walk { limits, exceeded: &exceeded, depth: 1 }.deserialize(&mut parser);
    walked.and_then(|()| parser.end()).map_err(|fault| {
        let line_start: usize =
            text.split_inclusive('\n').take(fault.line().saturating_sub(1)).map(str::len).sum();
        let offset = text.floor_char_boundary((line_start + fault.column()).saturating_sub(1));
        exceeded.take().unwrap_or_else(|| syntax_error(&fault, &text[offset..])).at(text::place(text, offset))
    })
}

fn syntax_error(fault: &serde_json::Error, rest: &str) -> Error {
    // The place that `serde_json` appends counts bytes, and only lines that end in LF.
    let cause =
        fault.to_string().replace(&format!(" at line {} column {}", fault.line(), fault.column()), "");
    if fault.is_eof() {
        Error::malformed("the file is cut short")
    } else if rest.starts_with(['/', '#']) {
        Error::malformed(format!("{cause}, found a comment")).with_help("JSON cannot hold comments")
    } else {
        Error::malformed(format!("this is not valid JSON: {cause}"))
    }
}

#[derive(Clone, Copy)]
struct Walk<'a> {
    limits: &'a Limits,
    /// The parser's own error type can carry only text.
    exceeded: &'a Cell<Option<Error>>,
    depth: usize,
}

impl Walk<'_> {
    /// Walks a list or an object. `next` takes one value from it, and says whether there was one.
    fn container<E: de::Error>(self, mut next: impl FnMut(Self) -> Result<bool, E>) -> Result<(), E> {
        let stop = |error| {
            self.exceeded.set(Some(error));
            E::custom("over a limit")
        };
        self.limits.check_nesting(self.depth).map_err(stop)?;
        if self.depth > MOST_NESTING {
            let cause = format!("values are nested over {MOST_NESTING} deep");
            return Err(stop(Error::new(ErrorKind::LimitExceeded, cause)));
        }
        let mut count = 0;
        while next(Self { depth: self.depth + 1, ..self })? {
            count += 1;
        }
        self.limits.check_count("values in one list", count).map_err(stop)
    }
}

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($method:ident($($scalar:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $scalar)?) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value")
    }

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        self.container(|inner| Ok(list.next_element_seed(inner)?.is_some()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        self.container(|inner| Ok(object.next_entry_seed(PhantomData::<IgnoredAny>, inner)?.is_some()))
    }
}
